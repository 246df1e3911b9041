// Four rows of bf16 weights by a row of such activations, summed in f32. Measured at K = 1024.
// FLAGS: --enable-arm-bf16

#matvec = {
  indexing_maps = [affine_map<(n, k) -> (n, k)>, affine_map<(n, k) -> (k)>, affine_map<(n, k) -> (n)>],
  iterator_types = ["parallel", "reduction"]
}

func.func @kernel(%w: memref<4x?xbf16>, %a: memref<?xbf16>, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %pad = arith.constant 0.0 : bf16
  %zero = arith.constant dense<0.0> : vector<4xf32>
  %length = memref.dim %a, %c0 : memref<?xbf16>
  %sums = scf.for %k = %c0 to %length step %c16 iter_args(%acc = %zero) -> vector<4xf32> {
    %w_halves = vector.transfer_read %w[%c0, %k], %pad {in_bounds = [true, true]} : memref<4x?xbf16>, vector<4x16xbf16>
    %a_halves = vector.load %a[%k] : memref<?xbf16>, vector<16xbf16>
    %weights = arith.extf %w_halves : vector<4x16xbf16> to vector<4x16xf32>
    %values = arith.extf %a_halves : vector<16xbf16> to vector<16xf32>
    %next = vector.contract #matvec %weights, %values, %acc : vector<4x16xf32>, vector<16xf32> into vector<4xf32>
    scf.yield %next : vector<4xf32>
  }
  vector.store %sums, %out[%c0] : memref<4xf32>, vector<4xf32>
  return
}
