// A row of q6_K weights by a row of q8_K activations, on a core with dot products but no MMLA. Measured at K = 4096.
// q6_K has 16 groups of 16: 128 bytes of low nibbles, 64 bytes of top bits, 16 signed scales, and an f16 d. Each half of
// a block is four runs of 32 weights: 64 bytes give their nibbles (low, low, high, high), and 32 bytes two bits of each.
// A weight is d * scale * (code - 32). The 32 is taken off through q8_K's sums of 16 values.
// CPU: neoverse-n1
// LIBRARY: 1342 ggml_vec_dot_q6_K_q8_K (ggml d99724f2)

#groups = {
  indexing_maps = [affine_map<(j, k) -> (j, k)>, affine_map<(j, k) -> (j, k)>, affine_map<(j, k) -> (j)>],
  iterator_types = ["parallel", "reduction"]
}

func.func @kernel(%x: memref<?x210xi8>, %y: memref<?x292xi8>, %out: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c192 = arith.constant 192 : index
  %c208 = arith.constant 208 : index
  %c260 = arith.constant 260 : index
  %fifteen = arith.constant dense<15> : vector<2x32xi8>
  %four = arith.constant dense<4> : vector<2x32xi8>
  %places = arith.constant dense<[[0], [2], [4], [6]]> : vector<4x1xi8>
  %three = arith.constant dense<3> : vector<4x32xi8>
  %up = arith.constant dense<4> : vector<4x32xi8>
  %zeros = arith.constant dense<0> : vector<8xi32>
  %bias = arith.constant 32 : i32
  %zero_f32 = arith.constant 0.0 : f32
  %shifts = vector.broadcast %places : vector<4x1xi8> to vector<4x32xi8>
  %blocks = memref.dim %x, %c0 : memref<?x210xi8>
  %sum = scf.for %b = %c0 to %blocks step %c1 iter_args(%total = %zero_f32) -> (f32) {
    %scaled = scf.for %h = %c0 to %c2 step %c1 iter_args(%acc = %zeros) -> (vector<8xi32>) {
      %nibbles_at = affine.apply affine_map<(h) -> (64 * h)>(%h)
      %tops_at = affine.apply affine_map<(h) -> (128 + 32 * h)>(%h)
      %scales_at = affine.apply affine_map<(h) -> (192 + 8 * h)>(%h)
      %values_at = affine.apply affine_map<(h) -> (4 + 128 * h)>(%h)
      %packed = vector.load %x[%b, %nibbles_at] : memref<?x210xi8>, vector<64xi8>
      %runs = vector.shape_cast %packed : vector<64xi8> to vector<2x32xi8>
      %low = arith.andi %runs, %fifteen : vector<2x32xi8>
      %high = arith.shrui %runs, %four : vector<2x32xi8>
      %nibbles = vector.shuffle %low, %high [0, 1, 2, 3] : vector<2x32xi8>, vector<2x32xi8>
      %top_bytes = vector.load %x[%b, %tops_at] : memref<?x210xi8>, vector<32xi8>
      %top_copies = vector.broadcast %top_bytes : vector<32xi8> to vector<4x32xi8>
      %top_shifted = arith.shrui %top_copies, %shifts : vector<4x32xi8>
      %top_bits = arith.andi %top_shifted, %three : vector<4x32xi8>
      %tops = arith.shli %top_bits, %up : vector<4x32xi8>
      %code_runs = arith.ori %nibbles, %tops : vector<4x32xi8>
      %codes = vector.shape_cast %code_runs : vector<4x32xi8> to vector<8x16xi8>
      %flat = vector.load %y[%b, %values_at] : memref<?x292xi8>, vector<128xi8>
      %values = vector.shape_cast %flat : vector<128xi8> to vector<8x16xi8>
      %w = arith.extsi %codes : vector<8x16xi8> to vector<8x16xi32>
      %a = arith.extsi %values : vector<8x16xi8> to vector<8x16xi32>
      %dots = vector.contract #groups %w, %a, %zeros : vector<8x16xi32>, vector<8x16xi32> into vector<8xi32>
      %scale_bytes = vector.load %x[%b, %scales_at] : memref<?x210xi8>, vector<8xi8>
      %scales = arith.extsi %scale_bytes : vector<8xi8> to vector<8xi32>
      %products = arith.muli %dots, %scales : vector<8xi32>
      %more = arith.addi %acc, %products : vector<8xi32>
      scf.yield %more : vector<8xi32>
    }
    %biased = vector.reduction <add>, %scaled : vector<8xi32> into i32

    %sum_bytes = vector.load %y[%b, %c260] : memref<?x292xi8>, vector<32xi8>
    %sum_halves = vector.bitcast %sum_bytes : vector<32xi8> to vector<16xi16>
    %all_scale_bytes = vector.load %x[%b, %c192] : memref<?x210xi8>, vector<16xi8>
    %sums = arith.extsi %sum_halves : vector<16xi16> to vector<16xi32>
    %all_scales = arith.extsi %all_scale_bytes : vector<16xi8> to vector<16xi32>
    %scaled_sums = arith.muli %sums, %all_scales : vector<16xi32>
    %offset = vector.reduction <add>, %scaled_sums : vector<16xi32> into i32
    %excess = arith.muli %offset, %bias : i32
    %dot = arith.subi %biased, %excess : i32

    %dx_bytes = vector.load %x[%b, %c208] : memref<?x210xi8>, vector<2xi8>
    %dy_bytes = vector.load %y[%b, %c0] : memref<?x292xi8>, vector<4xi8>
    %dx_lane = vector.bitcast %dx_bytes : vector<2xi8> to vector<1xf16>
    %dy_lane = vector.bitcast %dy_bytes : vector<4xi8> to vector<1xf32>
    %dx_half = vector.extract %dx_lane[0] : f16 from vector<1xf16>
    %dy = vector.extract %dy_lane[0] : f32 from vector<1xf32>
    %dx = arith.extf %dx_half : f16 to f32
    %d = arith.mulf %dx, %dy : f32
    %real = arith.sitofp %dot : i32 to f32
    %next = math.fma %real, %d, %total : f32
    scf.yield %next : f32
  }
  memref.store %sum, %out[%c0] : memref<1xf32>
  return
}
