// A tile of 16x4 with a scale for each row and column, a bias and a clamp, on an in-order core with MMLA. Measured at K = 512.
// The layouts are KleidiAI's qai8dxp4x8 and qsi8cxp4x8: a panel of four rows or columns holds runs of 8 values for each.
// Rows end with 4 negated zero points (i32) and 4 scales; columns with 4 sums (i32), 4 scales and 4 biases.
// CPU: cortex-a510
// FLAGS: --enable-arm-i8mm
// LIBRARY: 1422 kai_run_matmul_clamp_f32_qai8dxp4x8_qsi8cxp4x8_16x4_neon_i8mm (KleidiAI 495f652)

#matmul_nt = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @kernel(%a: memref<4x?xi8>, %w: memref<?xi8>, %out: memref<16x4xf32>, %least: f32, %most: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %pad = arith.constant 0 : i8
  %zero = arith.constant dense<0> : vector<16x4xi32>
  %panel_bytes = memref.dim %a, %c1 : memref<4x?xi8>
  %end = arith.subi %panel_bytes, %c32 : index
  %dots = scf.for %at = %c0 to %end step %c32 iter_args(%acc = %zero) -> (vector<16x4xi32>) {
    %panels = vector.transfer_read %a[%c0, %at], %pad {in_bounds = [true, true]} : memref<4x?xi8>, vector<4x32xi8>
    %flat = vector.load %w[%at] : memref<?xi8>, vector<32xi8>
    %values = vector.shape_cast %panels : vector<4x32xi8> to vector<16x8xi8>
    %weights = vector.shape_cast %flat : vector<32xi8> to vector<4x8xi8>
    %a_wide = arith.extsi %values : vector<16x8xi8> to vector<16x8xi32>
    %w_wide = arith.extsi %weights : vector<4x8xi8> to vector<4x8xi32>
    %next = vector.contract #matmul_nt %a_wide, %w_wide, %acc : vector<16x8xi32>, vector<4x8xi32> into vector<16x4xi32>
    scf.yield %next : vector<16x4xi32>
  }
  %end_16 = arith.addi %end, %c16 : index
  %offset_bytes = vector.transfer_read %a[%c0, %end], %pad {in_bounds = [true, true]} : memref<4x?xi8>, vector<4x16xi8>
  %row_scale_bytes = vector.transfer_read %a[%c0, %end_16], %pad {in_bounds = [true, true]} : memref<4x?xi8>, vector<4x16xi8>
  %offset_panels = vector.bitcast %offset_bytes : vector<4x16xi8> to vector<4x4xi32>
  %row_scale_panels = vector.bitcast %row_scale_bytes : vector<4x16xi8> to vector<4x4xf32>
  %offsets = vector.shape_cast %offset_panels : vector<4x4xi32> to vector<16xi32>
  %row_scales = vector.shape_cast %row_scale_panels : vector<4x4xf32> to vector<16xf32>
  %sum_bytes = vector.load %w[%end] : memref<?xi8>, vector<16xi8>
  %column_scale_bytes = vector.load %w[%end_16] : memref<?xi8>, vector<16xi8>
  %bias_bytes = vector.load %w[%panel_bytes] : memref<?xi8>, vector<16xi8>
  %sums = vector.bitcast %sum_bytes : vector<16xi8> to vector<4xi32>
  %column_scales = vector.bitcast %column_scale_bytes : vector<16xi8> to vector<4xf32>
  %bias_row = vector.bitcast %bias_bytes : vector<16xi8> to vector<4xf32>
  %centred = vector.outerproduct %offsets, %sums, %dots : vector<16xi32>, vector<4xi32>
  %real = arith.sitofp %centred : vector<16x4xi32> to vector<16x4xf32>
  %scales = vector.outerproduct %row_scales, %column_scales : vector<16xf32>, vector<4xf32>
  %bias = vector.broadcast %bias_row : vector<4xf32> to vector<16x4xf32>
  %result = vector.fma %real, %scales, %bias : vector<16x4xf32>
  %floor = vector.broadcast %least : f32 to vector<16x4xf32>
  %ceiling = vector.broadcast %most : f32 to vector<16x4xf32>
  %above = arith.maximumf %result, %floor : vector<16x4xf32>
  %clamped = arith.minimumf %above, %ceiling : vector<16x4xf32>
  vector.transfer_write %clamped, %out[%c0, %c0] {in_bounds = [true, true]} : vector<16x4xf32>, memref<16x4xf32>
  return
}
