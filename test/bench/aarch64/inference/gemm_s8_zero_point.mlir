// An 8x8 tile of packed bytes, whose activations have a zero point that is only known at run time.
// Measured at K = 256.

#matmul = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @kernel(%a: memref<?x8x8xi8>, %w: memref<?x8x8xi8>, %out: memref<8x8xi32>, %point: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i8
  %zero = arith.constant dense<0> : vector<8x8xi32>
  %points = vector.broadcast %point : i32 to vector<8x8xi32>
  %count = memref.dim %a, %c0 : memref<?x8x8xi8>
  %sums = scf.for %k = %c0 to %count step %c1 iter_args(%acc = %zero) -> vector<8x8xi32> {
    %a_bytes = vector.transfer_read %a[%k, %c0, %c0], %pad {in_bounds = [true, true]} : memref<?x8x8xi8>, vector<8x8xi8>
    %w_bytes = vector.transfer_read %w[%k, %c0, %c0], %pad {in_bounds = [true, true]} : memref<?x8x8xi8>, vector<8x8xi8>
    %codes = arith.extsi %a_bytes : vector<8x8xi8> to vector<8x8xi32>
    %values = arith.subi %codes, %points : vector<8x8xi32>
    %weights = arith.extsi %w_bytes : vector<8x8xi8> to vector<8x8xi32>
    %next = vector.contract #matmul %values, %weights, %acc : vector<8x8xi32>, vector<8x8xi32> into vector<8x8xi32>
    scf.yield %next : vector<8x8xi32>
  }
  vector.transfer_write %sums, %out[%c0, %c0] {in_bounds = [true, true]} : vector<8x8xi32>, memref<8x8xi32>
  return
}
