// Sixteen tokens by q4_0 weights that were repacked for MMLA, in tiles of 16x4. Measured at K = 512, N = 8.
// A block of weights interleaves four columns of q4_0: four f16 scales, then 2 runs of 8 bytes for each column. The nibbles
// are signed; the low ones are weights 0 to 15 and the high ones 16 to 31.
// A block of activations interleaves four rows of q8_0: four f16 scales, then 4 runs of 8 values for each row.
// LIBRARY: 1474 ggml_gemm_q4_0_4x8_q8_0 (ggml d99724f2)

#tiles = {
  indexing_maps = [affine_map<(g, m, n, p, k) -> (g, p, m, k)>, affine_map<(g, m, n, p, k) -> (p, n, k)>,
                   affine_map<(g, m, n, p, k) -> (g, m, n)>],
  iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]
}
#each_group = affine_map<(g, b, byte) -> (g, byte)>

func.func @kernel(%w: memref<?x?x72xi8>, %a: memref<4x?x136xi8>, %out: memref<16x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %pad = arith.constant 0 : i8
  %four = arith.constant dense<4> : vector<2x4x8xi8>
  %zero = arith.constant dense<0> : vector<4x4x4xi32>
  %zero_f32 = arith.constant dense<0.0> : vector<16x4xf32>
  %panels = memref.dim %w, %c0 : memref<?x?x72xi8>
  %blocks = memref.dim %w, %c1 : memref<?x?x72xi8>
  scf.for %panel = %c0 to %panels step %c1 {
    %sums = scf.for %b = %c0 to %blocks step %c1 iter_args(%total = %zero_f32) -> (vector<16x4xf32>) {
      %flat = vector.load %w[%panel, %b, %c8] : memref<?x?x72xi8>, vector<64xi8>
      %packed = vector.shape_cast %flat : vector<64xi8> to vector<2x4x8xi8>
      %raised = arith.shli %packed, %four : vector<2x4x8xi8>
      %low = arith.shrsi %raised, %four : vector<2x4x8xi8>
      %high = arith.shrsi %packed, %four : vector<2x4x8xi8>
      %weights = vector.shuffle %low, %high [0, 1, 2, 3] : vector<2x4x8xi8>, vector<2x4x8xi8>
      %groups = vector.transfer_read %a[%c0, %b, %c8], %pad {in_bounds = [true, true], permutation_map = #each_group}
          : memref<4x?x136xi8>, vector<4x128xi8>
      %values = vector.shape_cast %groups : vector<4x128xi8> to vector<4x4x4x8xi8>
      %w_wide = arith.extsi %weights : vector<4x4x8xi8> to vector<4x4x8xi32>
      %a_wide = arith.extsi %values : vector<4x4x4x8xi8> to vector<4x4x4x8xi32>
      %tiles = vector.contract #tiles %a_wide, %w_wide, %zero : vector<4x4x4x8xi32>, vector<4x4x8xi32> into vector<4x4x4xi32>
      %dots = vector.shape_cast %tiles : vector<4x4x4xi32> to vector<16x4xi32>

      %dw_bytes = vector.load %w[%panel, %b, %c0] : memref<?x?x72xi8>, vector<8xi8>
      %da_bytes = vector.transfer_read %a[%c0, %b, %c0], %pad {in_bounds = [true, true], permutation_map = #each_group}
          : memref<4x?x136xi8>, vector<4x8xi8>
      %dw_half = vector.bitcast %dw_bytes : vector<8xi8> to vector<4xf16>
      %da_groups = vector.bitcast %da_bytes : vector<4x8xi8> to vector<4x4xf16>
      %da_half = vector.shape_cast %da_groups : vector<4x4xf16> to vector<16xf16>
      %dw = arith.extf %dw_half : vector<4xf16> to vector<4xf32>
      %da = arith.extf %da_half : vector<16xf16> to vector<16xf32>
      %scales = vector.outerproduct %da, %dw : vector<16xf32>, vector<4xf32>
      %real = arith.sitofp %dots : vector<16x4xi32> to vector<16x4xf32>
      %next = vector.fma %real, %scales, %total : vector<16x4xf32>
      scf.yield %next : vector<16x4xf32>
    }
    %column = arith.muli %panel, %c4 : index
    vector.transfer_write %sums, %out[%c0, %column] {in_bounds = [true, true]} : vector<16x4xf32>, memref<16x?xf32>
  }
  return
}
