// A matrix of any size in tiles of 4x8, with a scale for each row and column, a bias and a clamp. Measured at 7x20, K = 256.
// The layouts are KleidiAI's qai8dxp4x8 and qsi4cxp8x8.
// A panel of four rows: for each 32 of K, 4 runs of 8 values for each row; then 4 negated zero points (i32) and 4 scales.
// A panel of eight columns: for each 32 of K, 2 runs of 8 bytes for each column, with weights 0 to 15 in the low nibbles
// and 16 to 31 in the high ones; then 8 sums (i32), 8 scales and 8 biases. Sums and scales are for 16 times the weights.
// FLAGS: --enable-arm-i8mm
// LIBRARY: 730 kai_run_matmul_clamp_f32_qai8dxp4x8_qsi4cxp8x8_4x8x32_neon_i8mm (KleidiAI 495f652)

#matmul_nt = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @kernel(%a: memref<?x?xi8>, %w: memref<?x?xi8>, %out: memref<?x?xf32>, %least: f32, %most: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %four = arith.constant dense<4> : vector<8x8xi8>
  %top = arith.constant dense<0xf0> : vector<8x8xi8>
  %zero = arith.constant dense<0> : vector<4x8xi32>
  %floor = vector.broadcast %least : f32 to vector<4x8xf32>
  %ceiling = vector.broadcast %most : f32 to vector<4x8xf32>
  %row_panels = memref.dim %a, %c0 : memref<?x?xi8>
  %column_panels = memref.dim %w, %c0 : memref<?x?xi8>
  %panel_bytes = memref.dim %a, %c1 : memref<?x?xi8>
  %end = arith.subi %panel_bytes, %c32 : index
  %end_16 = arith.addi %end, %c16 : index
  %end_32 = arith.addi %end, %c32 : index
  %end_64 = arith.addi %end, %c64 : index
  scf.for %i = %c0 to %row_panels step %c1 {
    scf.for %j = %c0 to %column_panels step %c1 {
      %dots = scf.for %at = %c0 to %end step %c128 iter_args(%total = %zero) -> (vector<4x8xi32>) {
        %block = scf.for %h = %c0 to %c2 step %c1 iter_args(%acc = %total) -> (vector<4x8xi32>) {
          %w_at = affine.apply affine_map<(at, h) -> (at + 64 * h)>(%at, %h)
          %first_at = affine.apply affine_map<(at, h) -> (at + 32 * h)>(%at, %h)
          %second_at = affine.apply affine_map<(at, h) -> (at + 32 * h + 64)>(%at, %h)
          %w_flat = vector.load %w[%j, %w_at] : memref<?x?xi8>, vector<64xi8>
          %first_flat = vector.load %a[%i, %first_at] : memref<?x?xi8>, vector<32xi8>
          %second_flat = vector.load %a[%i, %second_at] : memref<?x?xi8>, vector<32xi8>
          %packed = vector.shape_cast %w_flat : vector<64xi8> to vector<8x8xi8>
          %first = vector.shape_cast %first_flat : vector<32xi8> to vector<4x8xi8>
          %second = vector.shape_cast %second_flat : vector<32xi8> to vector<4x8xi8>
          %low = arith.shli %packed, %four : vector<8x8xi8>
          %high = arith.andi %packed, %top : vector<8x8xi8>
          %low_wide = arith.extsi %low : vector<8x8xi8> to vector<8x8xi32>
          %high_wide = arith.extsi %high : vector<8x8xi8> to vector<8x8xi32>
          %first_wide = arith.extsi %first : vector<4x8xi8> to vector<4x8xi32>
          %second_wide = arith.extsi %second : vector<4x8xi8> to vector<4x8xi32>
          %part = vector.contract #matmul_nt %first_wide, %low_wide, %acc : vector<4x8xi32>, vector<8x8xi32> into vector<4x8xi32>
          %next = vector.contract #matmul_nt %second_wide, %high_wide, %part : vector<4x8xi32>, vector<8x8xi32> into vector<4x8xi32>
          scf.yield %next : vector<4x8xi32>
        }
        scf.yield %block : vector<4x8xi32>
      }
      %offset_bytes = vector.load %a[%i, %end] : memref<?x?xi8>, vector<16xi8>
      %row_scale_bytes = vector.load %a[%i, %end_16] : memref<?x?xi8>, vector<16xi8>
      %sum_bytes = vector.load %w[%j, %end] : memref<?x?xi8>, vector<32xi8>
      %column_scale_bytes = vector.load %w[%j, %end_32] : memref<?x?xi8>, vector<32xi8>
      %bias_bytes = vector.load %w[%j, %end_64] : memref<?x?xi8>, vector<32xi8>
      %offsets = vector.bitcast %offset_bytes : vector<16xi8> to vector<4xi32>
      %row_scales = vector.bitcast %row_scale_bytes : vector<16xi8> to vector<4xf32>
      %sums = vector.bitcast %sum_bytes : vector<32xi8> to vector<8xi32>
      %column_scales = vector.bitcast %column_scale_bytes : vector<32xi8> to vector<8xf32>
      %bias_row = vector.bitcast %bias_bytes : vector<32xi8> to vector<8xf32>
      %centred = vector.outerproduct %offsets, %sums, %dots : vector<4xi32>, vector<8xi32>
      %real = arith.sitofp %centred : vector<4x8xi32> to vector<4x8xf32>
      %scales = vector.outerproduct %row_scales, %column_scales : vector<4xf32>, vector<8xf32>
      %bias = vector.broadcast %bias_row : vector<8xf32> to vector<4x8xf32>
      %result = vector.fma %real, %scales, %bias : vector<4x8xf32>
      %above = arith.maximumf %result, %floor : vector<4x8xf32>
      %clamped = arith.minimumf %above, %ceiling : vector<4x8xf32>
      %row = arith.muli %i, %c4 : index
      %column = arith.muli %j, %c8 : index
      vector.transfer_write %clamped, %out[%row, %column] : vector<4x8xf32>, memref<?x?xf32>
    }
  }
  return
}
