// A row of q8_0 weights by a row of q8_0 activations, on an in-order core. Measured at K = 4096.
// q8_0: an f16 scale, then 32 values.
// CPU: cortex-a55
// LIBRARY: 1887 ggml_vec_dot_q8_0_q8_0 (ggml d99724f2)

#lanes = {
  indexing_maps = [affine_map<(h, i, k) -> (h, i, k)>, affine_map<(h, i, k) -> (h, i, k)>, affine_map<(h, i, k) -> (i)>],
  iterator_types = ["reduction", "parallel", "reduction"]
}

func.func @kernel(%x: memref<?x34xi8>, %y: memref<?x34xi8>, %out: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant dense<0> : vector<4xi32>
  %zero_f32 = arith.constant dense<0.0> : vector<4xf32>
  %blocks = memref.dim %x, %c0 : memref<?x34xi8>
  %sums = scf.for %b = %c0 to %blocks step %c1 iter_args(%total = %zero_f32) -> (vector<4xf32>) {
    %weights = vector.load %x[%b, %c2] : memref<?x34xi8>, vector<32xi8>
    %values = vector.load %y[%b, %c2] : memref<?x34xi8>, vector<32xi8>
    %w = vector.shape_cast %weights : vector<32xi8> to vector<2x4x4xi8>
    %a = vector.shape_cast %values : vector<32xi8> to vector<2x4x4xi8>
    %w_wide = arith.extsi %w : vector<2x4x4xi8> to vector<2x4x4xi32>
    %a_wide = arith.extsi %a : vector<2x4x4xi8> to vector<2x4x4xi32>
    %dots = vector.contract #lanes %w_wide, %a_wide, %zero : vector<2x4x4xi32>, vector<2x4x4xi32> into vector<4xi32>

    %dx_bytes = vector.load %x[%b, %c0] : memref<?x34xi8>, vector<2xi8>
    %dy_bytes = vector.load %y[%b, %c0] : memref<?x34xi8>, vector<2xi8>
    %dx_lane = vector.bitcast %dx_bytes : vector<2xi8> to vector<1xf16>
    %dy_lane = vector.bitcast %dy_bytes : vector<2xi8> to vector<1xf16>
    %dx_half = vector.extract %dx_lane[0] : f16 from vector<1xf16>
    %dy_half = vector.extract %dy_lane[0] : f16 from vector<1xf16>
    %dx = arith.extf %dx_half : f16 to f32
    %dy = arith.extf %dy_half : f16 to f32
    %d = arith.mulf %dx, %dy : f32
    %scale = vector.broadcast %d : f32 to vector<4xf32>
    %real = arith.sitofp %dots : vector<4xi32> to vector<4xf32>
    %next = vector.fma %real, %scale, %total : vector<4xf32>
    scf.yield %next : vector<4xf32>
  }
  %sum = vector.reduction <add>, %sums fastmath<reassoc> : vector<4xf32> into f32
  memref.store %sum, %out[%c0] : memref<1xf32>
  return
}
