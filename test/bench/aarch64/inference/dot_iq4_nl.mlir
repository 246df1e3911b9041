// A row of iq4_nl weights by a row of q8_0 activations. Measured at K = 4096.
// iq4_nl is laid out as q4_0, but a nibble is an index into a table of 16 values. The dialect's only look-up is a gather.
// LIBRARY: 460 ggml_vec_dot_iq4_nl_q8_0 (ggml d99724f2)

#dot = {
  indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
  iterator_types = ["reduction"]
}

memref.global "private" constant @levels : memref<16xi8> = dense<[-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113]>

func.func @kernel(%x: memref<?x18xi8>, %y: memref<?x34xi8>, %out: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %fifteen = arith.constant dense<15> : vector<16xi8>
  %four = arith.constant dense<4> : vector<16xi8>
  %all = arith.constant dense<true> : vector<32xi1>
  %none = arith.constant dense<0> : vector<32xi8>
  %zero = arith.constant 0 : i32
  %zero_f32 = arith.constant 0.0 : f32
  %levels = memref.get_global @levels : memref<16xi8>
  %blocks = memref.dim %x, %c0 : memref<?x18xi8>
  %sum = scf.for %b = %c0 to %blocks step %c1 iter_args(%total = %zero_f32) -> (f32) {
    %packed = vector.load %x[%b, %c2] : memref<?x18xi8>, vector<16xi8>
    %low = arith.andi %packed, %fifteen : vector<16xi8>
    %high = arith.shrui %packed, %four : vector<16xi8>
    %half = vector.insert_strided_slice %low, %none {offsets = [0], strides = [1]} : vector<16xi8> into vector<32xi8>
    %codes = vector.insert_strided_slice %high, %half {offsets = [16], strides = [1]} : vector<16xi8> into vector<32xi8>
    %weights = vector.gather %levels[%c0] [%codes], %all, %none : memref<16xi8>, vector<32xi8>, vector<32xi1>, vector<32xi8> into vector<32xi8>
    %values = vector.load %y[%b, %c2] : memref<?x34xi8>, vector<32xi8>
    %w = arith.extsi %weights : vector<32xi8> to vector<32xi32>
    %a = arith.extsi %values : vector<32xi8> to vector<32xi32>
    %dot = vector.contract #dot %w, %a, %zero : vector<32xi32>, vector<32xi32> into i32

    %dx_bytes = vector.load %x[%b, %c0] : memref<?x18xi8>, vector<2xi8>
    %dy_bytes = vector.load %y[%b, %c0] : memref<?x34xi8>, vector<2xi8>
    %dx_lane = vector.bitcast %dx_bytes : vector<2xi8> to vector<1xf16>
    %dy_lane = vector.bitcast %dy_bytes : vector<2xi8> to vector<1xf16>
    %dx_half = vector.extract %dx_lane[0] : f16 from vector<1xf16>
    %dy_half = vector.extract %dy_lane[0] : f16 from vector<1xf16>
    %dx = arith.extf %dx_half : f16 to f32
    %dy = arith.extf %dy_half : f16 to f32
    %d = arith.mulf %dx, %dy : f32
    %real = arith.sitofp %dot : i32 to f32
    %next = math.fma %real, %d, %total fastmath<reassoc> : f32
    scf.yield %next : f32
  }
  memref.store %sum, %out[%c0] : memref<1xf32>
  return
}
