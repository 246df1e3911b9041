// gemm_s8s8_8x8 as the linalg vectorizer leaves linalg.mmt4d: six iterators, three of them of size 1.
// Measured at K = 1024. A step needs 16 smmla and 8 loads.
// FLAGS: --enable-arm-i8mm
// NEEDS: vector=128*16 load=128*8+16 store=16
// LLVM: before=@unit_dims,canonicalize,@to_contract,canonicalize,test-vector-transfer-flatten-patterns

!panel = memref<1x?x8x8xi8>
!tile = memref<1x1x8x8xi32>
#mmt4d = {
  indexing_maps = [affine_map<(M, N, K, m, n, k) -> (M, K, m, k)>, affine_map<(M, N, K, m, n, k) -> (N, K, n, k)>,
                   affine_map<(M, N, K, m, n, k) -> (M, N, m, n)>],
  iterator_types = ["parallel", "parallel", "reduction", "parallel", "parallel", "reduction"],
  kind = #vector.kind<add>
}

func.func @kernel(%a: !panel, %b: !panel, %c: !tile) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = ub.poison : i8
  %pad_acc = ub.poison : i32
  %steps = memref.dim %a, %c1 : !panel
  %init = vector.transfer_read %c[%c0, %c0, %c0, %c0], %pad_acc {in_bounds = [true, true, true, true]} : !tile, vector<1x1x8x8xi32>
  %sum = scf.for %s = %c0 to %steps step %c1 iter_args(%acc = %init) -> (vector<1x1x8x8xi32>) {
    %lhs = vector.transfer_read %a[%c0, %s, %c0, %c0], %pad {in_bounds = [true, true, true, true]} : !panel, vector<1x1x8x8xi8>
    %rhs = vector.transfer_read %b[%c0, %s, %c0, %c0], %pad {in_bounds = [true, true, true, true]} : !panel, vector<1x1x8x8xi8>
    %lhs_wide = arith.extsi %lhs : vector<1x1x8x8xi8> to vector<1x1x8x8xi32>
    %rhs_wide = arith.extsi %rhs : vector<1x1x8x8xi8> to vector<1x1x8x8xi32>
    %next = vector.contract #mmt4d %lhs_wide, %rhs_wide, %acc : vector<1x1x8x8xi32>, vector<1x1x8x8xi32> into vector<1x1x8x8xi32>
    scf.yield %next : vector<1x1x8x8xi32>
  }
  vector.transfer_write %sum, %c[%c0, %c0, %c0, %c0] {in_bounds = [true, true, true, true]} : vector<1x1x8x8xi32>, !tile
  return
}
