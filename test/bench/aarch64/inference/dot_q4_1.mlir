// A row of q4_1 weights by a row of q8_1 activations, written with small functions. Measured at K = 4096.
// q4_1: an f16 scale, an f16 minimum, then 16 bytes with weights 0 to 15 in the low nibbles and 16 to 31 in the high ones.
// q8_1: an f16 scale, the f16 sum of the scaled values, then 32 values.
// LIBRARY: 497 ggml_vec_dot_q4_1_q8_1 (ggml d99724f2)

#lanes = {
  indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
  iterator_types = ["parallel", "reduction"]
}

func.func private @add_dots(%sums: vector<4xi32>, %codes: vector<16xi8>, %values: vector<16xi8>) -> vector<4xi32> {
  %w = vector.shape_cast %codes : vector<16xi8> to vector<4x4xi8>
  %a = vector.shape_cast %values : vector<16xi8> to vector<4x4xi8>
  %w_wide = arith.extsi %w : vector<4x4xi8> to vector<4x4xi32>
  %a_wide = arith.extsi %a : vector<4x4xi8> to vector<4x4xi32>
  %next = vector.contract #lanes %w_wide, %a_wide, %sums : vector<4x4xi32>, vector<4x4xi32> into vector<4xi32>
  return %next : vector<4xi32>
}

func.func private @two_halves(%bytes: vector<4xi8>) -> (f32, f32) {
  %halves = vector.bitcast %bytes : vector<4xi8> to vector<2xf16>
  %reals = arith.extf %halves : vector<2xf16> to vector<2xf32>
  %both:2 = vector.to_elements %reals : vector<2xf32>
  return %both#0, %both#1 : f32, f32
}

func.func @kernel(%x: memref<?x20xi8>, %y: memref<?x36xi8>, %out: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c20 = arith.constant 20 : index
  %fifteen = arith.constant dense<15> : vector<16xi8>
  %four = arith.constant dense<4> : vector<16xi8>
  %zero = arith.constant dense<0> : vector<4xi32>
  %zeros_f32 = arith.constant dense<0.0> : vector<4xf32>
  %zero_f32 = arith.constant 0.0 : f32
  %blocks = memref.dim %x, %c0 : memref<?x20xi8>
  %sums, %offset = scf.for %b = %c0 to %blocks step %c1 iter_args(%total = %zeros_f32, %offsets = %zero_f32) -> (vector<4xf32>, f32) {
    %packed = vector.load %x[%b, %c4] : memref<?x20xi8>, vector<16xi8>
    %low = arith.andi %packed, %fifteen : vector<16xi8>
    %high = arith.shrui %packed, %four : vector<16xi8>
    %first = vector.load %y[%b, %c4] : memref<?x36xi8>, vector<16xi8>
    %second = vector.load %y[%b, %c20] : memref<?x36xi8>, vector<16xi8>
    %part = func.call @add_dots(%zero, %low, %first) : (vector<4xi32>, vector<16xi8>, vector<16xi8>) -> vector<4xi32>
    %dots = func.call @add_dots(%part, %high, %second) : (vector<4xi32>, vector<16xi8>, vector<16xi8>) -> vector<4xi32>

    %x_head = vector.load %x[%b, %c0] : memref<?x20xi8>, vector<4xi8>
    %y_head = vector.load %y[%b, %c0] : memref<?x36xi8>, vector<4xi8>
    %dx, %minimum = func.call @two_halves(%x_head) : (vector<4xi8>) -> (f32, f32)
    %dy, %value_sum = func.call @two_halves(%y_head) : (vector<4xi8>) -> (f32, f32)
    %d = arith.mulf %dx, %dy : f32
    %scale = vector.broadcast %d : f32 to vector<4xf32>
    %real = arith.sitofp %dots : vector<4xi32> to vector<4xf32>
    %next = vector.fma %real, %scale, %total : vector<4xf32>
    %next_offsets = math.fma %minimum, %value_sum, %offsets : f32
    scf.yield %next, %next_offsets : vector<4xf32>, f32
  }
  %sum = vector.reduction <add>, %sums, %offset fastmath<reassoc> : vector<4xf32> into f32
  memref.store %sum, %out[%c0] : memref<1xf32>
  return
}
