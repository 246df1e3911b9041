// A row of q5_0 weights by a row of q8_0 activations. Measured at K = 4096.
// q5_0: an f16 scale, the fifth bit of each of 32 codes, then their nibbles as in q4_0. A weight is its code less 16.

func.func @kernel(%x: memref<?x22xi8>, %y: memref<?x34xi8>, %out: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %sixteen = arith.constant dense<16> : vector<32xi32>
  %zero = arith.constant dense<0> : vector<4xi32>
  %zero_f32 = arith.constant dense<0.0> : vector<4xf32>
  %blocks = memref.dim %x, %c0 : memref<?x22xi8>
  %sums = scf.for %b = %c0 to %blocks step %c1 iter_args(%total = %zero_f32) -> (vector<4xf32>) {
    %packed = vector.load %x[%b, %c6] : memref<?x22xi8>, vector<16xi8>
    %nibbles = vector.bitcast %packed : vector<16xi8> to vector<32xi4>
    %low, %high = vector.deinterleave %nibbles : vector<32xi4> -> vector<16xi4>
    %ordered = vector.shuffle %low, %high [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                           22, 23, 24, 25, 26, 27, 28, 29, 30, 31] : vector<16xi4>, vector<16xi4>
    %codes = arith.extui %ordered : vector<32xi4> to vector<32xi32>
    %bit_bytes = vector.load %x[%b, %c2] : memref<?x22xi8>, vector<4xi8>
    %is_large = vector.bitcast %bit_bytes : vector<4xi8> to vector<32xi1>
    %lowered = arith.subi %codes, %sixteen : vector<32xi32>
    %weights = arith.select %is_large, %codes, %lowered : vector<32xi1>, vector<32xi32>
    %values = vector.load %y[%b, %c2] : memref<?x34xi8>, vector<32xi8>
    %a = arith.extsi %values : vector<32xi8> to vector<32xi32>
    %products = arith.muli %weights, %a : vector<32xi32>
    %grouped = vector.shape_cast %products : vector<32xi32> to vector<2x4x4xi32>
    %dots = vector.multi_reduction <add>, %grouped, %zero [0, 2] : vector<2x4x4xi32> to vector<4xi32>

    %dx_bytes = vector.load %x[%b, %c0] : memref<?x22xi8>, vector<2xi8>
    %dy_bytes = vector.load %y[%b, %c0] : memref<?x34xi8>, vector<2xi8>
    %dx_half = vector.bitcast %dx_bytes : vector<2xi8> to vector<1xf16>
    %dy_half = vector.bitcast %dy_bytes : vector<2xi8> to vector<1xf16>
    %dx = arith.extf %dx_half : vector<1xf16> to vector<1xf32>
    %dy = arith.extf %dy_half : vector<1xf16> to vector<1xf32>
    %d = arith.mulf %dx, %dy : vector<1xf32>
    %scale = vector.broadcast %d : vector<1xf32> to vector<4xf32>
    %real = arith.sitofp %dots : vector<4xi32> to vector<4xf32>
    %next = vector.fma %real, %scale, %total : vector<4xf32>
    scf.yield %next : vector<4xf32>
  }
  %sum = vector.reduction <add>, %sums fastmath<reassoc> : vector<4xf32> into f32
  memref.store %sum, %out[%c0] : memref<1xf32>
  return
}
