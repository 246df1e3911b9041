// A row of q4_K weights by a row of q8_K activations. Measured at K = 4096.
// q4_K has 8 groups of 32: f16 d, f16 dmin, 12 bytes of 6-bit scales and minimums, and 4 runs of 32 bytes. Run j holds
// group 2j in its low nibbles and group 2j + 1 in its high ones. A weight is d * scale * nibble - dmin * minimum.
// q8_K: an f32 scale, 256 values, and the i16 sum of each 16 of them.
// LIBRARY: 360 ggml_vec_dot_q4_K_q8_K (ggml d99724f2)

#groups = {
  indexing_maps = [affine_map<(j, k) -> (j, k)>, affine_map<(j, k) -> (j, k)>, affine_map<(j, k) -> (j)>],
  iterator_types = ["parallel", "reduction"]
}

func.func @kernel(%x: memref<?x144xi8>, %y: memref<?x292xi8>, %out: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c12 = arith.constant 12 : index
  %c16 = arith.constant 16 : index
  %c260 = arith.constant 260 : index
  %mask4 = arith.constant dense<15> : vector<4xi8>
  %mask6 = arith.constant dense<63> : vector<4xi8>
  %by4 = arith.constant dense<4> : vector<4xi8>
  %by6 = arith.constant dense<6> : vector<4xi8>
  %fifteen = arith.constant dense<15> : vector<4x32xi8>
  %four = arith.constant dense<4> : vector<4x32xi8>
  %zeros = arith.constant dense<0> : vector<8xi32>
  %zero_f32 = arith.constant 0.0 : f32
  %blocks = memref.dim %x, %c0 : memref<?x144xi8>
  %sum = scf.for %b = %c0 to %blocks step %c1 iter_args(%total = %zero_f32) -> (f32) {
    // Groups 0 to 3 have a byte for each field. Groups 4 to 7 have a nibble, and the top two bits of those bytes.
    %s = vector.load %x[%b, %c4] : memref<?x144xi8>, vector<4xi8>
    %m = vector.load %x[%b, %c8] : memref<?x144xi8>, vector<4xi8>
    %rest = vector.load %x[%b, %c12] : memref<?x144xi8>, vector<4xi8>
    %s_first = arith.andi %s, %mask6 : vector<4xi8>
    %m_first = arith.andi %m, %mask6 : vector<4xi8>
    %s_low = arith.andi %rest, %mask4 : vector<4xi8>
    %m_low = arith.shrui %rest, %by4 : vector<4xi8>
    %s_top = arith.shrui %s, %by6 : vector<4xi8>
    %m_top = arith.shrui %m, %by6 : vector<4xi8>
    %s_high = arith.shli %s_top, %by4 : vector<4xi8>
    %m_high = arith.shli %m_top, %by4 : vector<4xi8>
    %s_last = arith.ori %s_low, %s_high : vector<4xi8>
    %m_last = arith.ori %m_low, %m_high : vector<4xi8>
    %s_all = vector.shuffle %s_first, %s_last [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xi8>, vector<4xi8>
    %m_all = vector.shuffle %m_first, %m_last [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xi8>, vector<4xi8>
    %scales = arith.extui %s_all : vector<8xi8> to vector<8xi32>
    %minimums = arith.extui %m_all : vector<8xi8> to vector<8xi32>

    %packed = vector.load %x[%b, %c16] : memref<?x144xi8>, vector<128xi8>
    %runs = vector.shape_cast %packed : vector<128xi8> to vector<4x32xi8>
    %low = arith.andi %runs, %fifteen : vector<4x32xi8>
    %high = arith.shrui %runs, %four : vector<4x32xi8>
    %codes = vector.shuffle %low, %high [0, 4, 1, 5, 2, 6, 3, 7] : vector<4x32xi8>, vector<4x32xi8>
    %flat = vector.load %y[%b, %c4] : memref<?x292xi8>, vector<256xi8>
    %values = vector.shape_cast %flat : vector<256xi8> to vector<8x32xi8>
    %w = arith.extui %codes : vector<8x32xi8> to vector<8x32xi32>
    %a = arith.extsi %values : vector<8x32xi8> to vector<8x32xi32>
    %dots = vector.contract #groups %w, %a, %zeros : vector<8x32xi32>, vector<8x32xi32> into vector<8xi32>
    %scaled = arith.muli %dots, %scales : vector<8xi32>
    %dot = vector.reduction <add>, %scaled : vector<8xi32> into i32

    %sum_bytes = vector.load %y[%b, %c260] : memref<?x292xi8>, vector<32xi8>
    %sum_halves = vector.bitcast %sum_bytes : vector<32xi8> to vector<16xi16>
    %sum_pairs = vector.shape_cast %sum_halves : vector<16xi16> to vector<8x2xi16>
    %sums = arith.extsi %sum_pairs : vector<8x2xi16> to vector<8x2xi32>
    %group_sums = vector.multi_reduction <add>, %sums, %zeros [1] : vector<8x2xi32> to vector<8xi32>
    %offsets = arith.muli %group_sums, %minimums : vector<8xi32>
    %offset = vector.reduction <add>, %offsets : vector<8xi32> into i32

    %dx_bytes = vector.load %x[%b, %c0] : memref<?x144xi8>, vector<4xi8>
    %dy_bytes = vector.load %y[%b, %c0] : memref<?x292xi8>, vector<4xi8>
    %dx_halves = vector.bitcast %dx_bytes : vector<4xi8> to vector<2xf16>
    %dy_lane = vector.bitcast %dy_bytes : vector<4xi8> to vector<1xf32>
    %dx = arith.extf %dx_halves : vector<2xf16> to vector<2xf32>
    %dy = vector.broadcast %dy_lane : vector<1xf32> to vector<2xf32>
    %both = arith.mulf %dx, %dy : vector<2xf32>
    %d = vector.extract %both[0] : f32 from vector<2xf32>
    %dmin = vector.extract %both[1] : f32 from vector<2xf32>
    %dot_real = arith.sitofp %dot : i32 to f32
    %offset_real = arith.sitofp %offset : i32 to f32
    %gain = arith.mulf %d, %dot_real fastmath<contract> : f32
    %loss = arith.mulf %dmin, %offset_real fastmath<contract> : f32
    %less = arith.subf %total, %loss fastmath<contract> : f32
    %next = arith.addf %less, %gain fastmath<contract> : f32
    scf.yield %next : f32
  }
  memref.store %sum, %out[%c0] : memref<1xf32>
  return
}
