// With both Arm flags, in either order, each contraction gets one remark.
// RUN: vrw-opt %s --remarks --verify-diagnostics --enable-arm-i8mm --enable-arm-bf16 -o /dev/null
// RUN: vrw-opt %s --remarks --verify-diagnostics --enable-arm-bf16 --enable-arm-i8mm --emit=aarch64 -o /dev/null
// RUN: vrw-opt %s --remarks --verify-diagnostics --transform-interpreter -o /dev/null

#matmul = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @bytes(%a: vector<2x8xi8>, %c: vector<2x2xi32>) -> vector<2x2xi32> {
  // expected-remark @+1 {{becomes 1 smmla}}
  %r = vector.contract #matmul %a, %a, %c : vector<2x8xi8>, vector<2x8xi8> into vector<2x2xi32>
  return %r : vector<2x2xi32>
}

func.func @brain_floats(%a: vector<2x8xbf16>, %c: vector<2x2xf32>) -> vector<2x2xf32> {
  // expected-remark @+1 {{becomes 2 bfmmla}}
  %r = vector.contract #matmul %a, %a, %c : vector<2x8xbf16>, vector<2x8xbf16> into vector<2x2xf32>
  return %r : vector<2x2xf32>
}

func.func @words(%a: vector<2x8xi32>, %c: vector<2x2xi32>) -> vector<2x2xi32> {
  // expected-remark @+1 {{its left side must have 8 bits or fewer}}
  %r = vector.contract #matmul %a, %a, %c : vector<2x8xi32>, vector<2x8xi32> into vector<2x2xi32>
  return %r : vector<2x2xi32>
}

func.func @floats(%a: vector<2x8xf32>, %c: vector<2x2xf32>) -> vector<2x2xf32> {
  // expected-remark @+1 {{both sides must be bf16}}
  %r = vector.contract #matmul %a, %a, %c : vector<2x8xf32>, vector<2x8xf32> into vector<2x2xf32>
  return %r : vector<2x2xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.apply_patterns to %root {
      transform.apply_patterns.arm_neon.vector_contract_to_i8mm
      transform.apply_patterns.arm_neon.vector_contract_to_bfmmla
      transform.apply_patterns.arm_sve.vector_contract_to_i8mm
      transform.apply_patterns.arm_sve.vector_contract_to_bfmmla
    } : !transform.any_op
    transform.yield
  }
}

func.func @one_deep(%a: vector<2x1xbf16>, %c: vector<2x2xf32>) -> vector<2x2xf32> {
  // expected-remark @+1 {{its K is 1}}
  %r = vector.contract #matmul %a, %a, %c : vector<2x1xbf16>, vector<2x1xbf16> into vector<2x2xf32>
  return %r : vector<2x2xf32>
}
