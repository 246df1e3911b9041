// A row of MXFP4 weights by a row of q8_0 activations. Measured at K = 4096.
// MXFP4: a scale that is a power of two, then nibbles as in q4_0. Each is a float, which the table has doubled.

memref.global "private" constant @doubled : memref<16xi8> = dense<[0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12]>

func.func @kernel(%x: memref<?x17xi8>, %y: memref<?x34xi8>, %out: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %table = memref.get_global @doubled : memref<16xi8>
  %all = arith.constant dense<true> : vector<32xi1>
  %none = arith.constant dense<0> : vector<32xi8>
  %half = arith.constant dense<0.5> : vector<1xf32>
  %zero = arith.constant dense<0> : vector<4xi32>
  %zero_f32 = arith.constant dense<0.0> : vector<4xf32>
  %blocks = memref.dim %x, %c0 : memref<?x17xi8>
  %sums = scf.for %b = %c0 to %blocks step %c1 iter_args(%total = %zero_f32) -> (vector<4xf32>) {
    %packed = vector.load %x[%b, %c1] : memref<?x17xi8>, vector<16xi8>
    %nibbles = vector.bitcast %packed : vector<16xi8> to vector<32xi4>
    %pairs = vector.shape_cast %nibbles : vector<32xi4> to vector<16x2xi4>
    %halves = vector.transpose %pairs, [1, 0] : vector<16x2xi4> to vector<2x16xi4>
    %ordered = vector.shape_cast %halves : vector<2x16xi4> to vector<32xi4>
    %codes = arith.extui %ordered : vector<32xi4> to vector<32xi32>
    %bytes = vector.gather %table[%c0] [%codes], %all, %none : memref<16xi8>, vector<32xi32>, vector<32xi1>, vector<32xi8> into vector<32xi8>
    %weights = arith.extsi %bytes : vector<32xi8> to vector<32xi32>
    %values = vector.load %y[%b, %c2] : memref<?x34xi8>, vector<32xi8>
    %a = arith.extsi %values : vector<32xi8> to vector<32xi32>
    %products = arith.muli %weights, %a : vector<32xi32>
    %grouped = vector.shape_cast %products : vector<32xi32> to vector<2x4x4xi32>
    %dots = vector.multi_reduction <add>, %grouped, %zero [0, 2] : vector<2x4x4xi32> to vector<4xi32>

    %dx_byte = vector.load %x[%b, %c0] : memref<?x17xi8>, vector<1xi8>
    %dy_bytes = vector.load %y[%b, %c0] : memref<?x34xi8>, vector<2xi8>
    %dx_small = arith.bitcast %dx_byte : vector<1xi8> to vector<1xf8E8M0FNU>
    %dy_half = vector.bitcast %dy_bytes : vector<2xi8> to vector<1xf16>
    %dx_whole = arith.extf %dx_small : vector<1xf8E8M0FNU> to vector<1xf32>
    %dx = arith.mulf %dx_whole, %half : vector<1xf32>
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
