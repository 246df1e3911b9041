// One token by repacked q4_0 weights, on a core with dot products but no MMLA. Measured at K = 1024, N = 16.
// A block interleaves four columns of q4_0: four f16 scales, then 4 runs of 4 bytes for each column. The nibbles are signed;
// the low ones are weights 0 to 15 and the high ones 16 to 31. The activations are q8_0.
// CPU: neoverse-n1
// LIBRARY: 1718 ggml_gemv_q4_0_4x4_q8_0 (ggml d99724f2)

#columns = {
  indexing_maps = [affine_map<(p, n, k) -> (p, k)>, affine_map<(p, n, k) -> (p, n, k)>, affine_map<(p, n, k) -> (n)>],
  iterator_types = ["reduction", "parallel", "reduction"]
}

func.func @kernel(%w: memref<?x?x72xi8>, %a: memref<?x34xi8>, %out: memref<?x4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %c18 = arith.constant 18 : index
  %four = arith.constant dense<4> : vector<4x4x4xi8>
  %zero = arith.constant dense<0> : vector<4xi32>
  %zero_f32 = arith.constant dense<0.0> : vector<4xf32>
  %panels = memref.dim %w, %c0 : memref<?x?x72xi8>
  %blocks = memref.dim %w, %c1 : memref<?x?x72xi8>
  scf.for %panel = %c0 to %panels step %c1 {
    %sums = scf.for %b = %c0 to %blocks step %c1 iter_args(%total = %zero_f32) -> (vector<4xf32>) {
      %flat = vector.load %w[%panel, %b, %c8] : memref<?x?x72xi8>, vector<64xi8>
      %packed = vector.shape_cast %flat : vector<64xi8> to vector<4x4x4xi8>
      %raised = arith.shli %packed, %four : vector<4x4x4xi8>
      %low = arith.shrsi %raised, %four : vector<4x4x4xi8>
      %high = arith.shrsi %packed, %four : vector<4x4x4xi8>
      %first_flat = vector.load %a[%b, %c2] : memref<?x34xi8>, vector<16xi8>
      %second_flat = vector.load %a[%b, %c18] : memref<?x34xi8>, vector<16xi8>
      %first = vector.shape_cast %first_flat : vector<16xi8> to vector<4x4xi8>
      %second = vector.shape_cast %second_flat : vector<16xi8> to vector<4x4xi8>
      %low_wide = arith.extsi %low : vector<4x4x4xi8> to vector<4x4x4xi32>
      %high_wide = arith.extsi %high : vector<4x4x4xi8> to vector<4x4x4xi32>
      %first_wide = arith.extsi %first : vector<4x4xi8> to vector<4x4xi32>
      %second_wide = arith.extsi %second : vector<4x4xi8> to vector<4x4xi32>
      %part = vector.contract #columns %first_wide, %low_wide, %zero : vector<4x4xi32>, vector<4x4x4xi32> into vector<4xi32>
      %dots = vector.contract #columns %second_wide, %high_wide, %part : vector<4x4xi32>, vector<4x4x4xi32> into vector<4xi32>

      %dw_bytes = vector.load %w[%panel, %b, %c0] : memref<?x?x72xi8>, vector<8xi8>
      %da_bytes = vector.load %a[%b, %c0] : memref<?x34xi8>, vector<2xi8>
      %dw_half = vector.bitcast %dw_bytes : vector<8xi8> to vector<4xf16>
      %da_lane = vector.bitcast %da_bytes : vector<2xi8> to vector<1xf16>
      %da_half = vector.broadcast %da_lane : vector<1xf16> to vector<4xf16>
      %dw = arith.extf %dw_half : vector<4xf16> to vector<4xf32>
      %da = arith.extf %da_half : vector<4xf16> to vector<4xf32>
      %scales = arith.mulf %dw, %da : vector<4xf32>
      %real = arith.sitofp %dots : vector<4xi32> to vector<4xf32>
      %next = vector.fma %real, %scales, %total : vector<4xf32>
      scf.yield %next : vector<4xf32>
    }
    vector.store %sums, %out[%panel, %c0] : memref<?x4xf32>, vector<4xf32>
  }
  return
}
