module attributes {transform.with_named_sequence} {
  transform.named_sequence @share(%root: !transform.any_op {transform.readonly}) {
    transform.apply_cse to %root : !transform.any_op
    transform.yield
  }
}
