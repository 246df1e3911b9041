// An 8x4 tile with 4-bit weights and f32 scales for each block of 32 along K. Measured at K = 1024.
// In a block, byte k of half h holds weight 8h + k in its low nibble and weight 16 + 8h + k in its high one.
// A block needs 32 smmla, 4 shifts and 4 masks to unpack, and for each of 8 registers scvtf, fmul and fmla.
// FLAGS: --enable-arm-i8mm
// NEEDS: vector=32*52 shift=32*4 convert=32*8 load=32*23 store=8
// LLVM: before=test-vector-transfer-flatten-patterns,@narrow_types
// LLVM: after=@narrow_types
// LLVM: llvm=unroll-runtime,unroll-count=4

#matmul_nt = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @kernel(%a: memref<?x4x8x8xi8>, %a_scale: memref<?x8xf32>, %w: memref<?x2x4x8xi8>, %w_scale: memref<?x4xf32>,
                  %c: memref<8x4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i8
  %pad_f32 = arith.constant 0.0 : f32
  %zero = arith.constant dense<0> : vector<8x4xi32>
  %zero_f32 = arith.constant dense<0.0> : vector<8x4xf32>
  %blocks = memref.dim %a, %c0 : memref<?x4x8x8xi8>
  %sum = scf.for %block = %c0 to %blocks step %c1 iter_args(%total = %zero_f32) -> (vector<8x4xf32>) {
    %dots = scf.for %h = %c0 to %c2 step %c1 iter_args(%acc = %zero) -> (vector<8x4xi32>) {
      %bytes = vector.transfer_read %w[%block, %h, %c0, %c0], %pad {in_bounds = [true, true]} : memref<?x2x4x8xi8>, vector<4x8xi8>
      %nibbles = vector.bitcast %bytes : vector<4x8xi8> to vector<4x16xi4>
      %low, %high = vector.deinterleave %nibbles : vector<4x16xi4> -> vector<4x8xi4>
      %later = arith.addi %h, %c2 : index
      %first = vector.transfer_read %a[%block, %h, %c0, %c0], %pad {in_bounds = [true, true]} : memref<?x4x8x8xi8>, vector<8x8xi8>
      %second = vector.transfer_read %a[%block, %later, %c0, %c0], %pad {in_bounds = [true, true]} : memref<?x4x8x8xi8>, vector<8x8xi8>
      %low_wide = arith.extsi %low : vector<4x8xi4> to vector<4x8xi32>
      %high_wide = arith.extsi %high : vector<4x8xi4> to vector<4x8xi32>
      %first_wide = arith.extsi %first : vector<8x8xi8> to vector<8x8xi32>
      %second_wide = arith.extsi %second : vector<8x8xi8> to vector<8x8xi32>
      %part = vector.contract #matmul_nt %first_wide, %low_wide, %acc : vector<8x8xi32>, vector<4x8xi32> into vector<8x4xi32>
      %next = vector.contract #matmul_nt %second_wide, %high_wide, %part : vector<8x8xi32>, vector<4x8xi32> into vector<8x4xi32>
      scf.yield %next : vector<8x4xi32>
    }
    %row_scales = vector.transfer_read %a_scale[%block, %c0], %pad_f32 {in_bounds = [true]} : memref<?x8xf32>, vector<8xf32>
    %column_scales = vector.transfer_read %w_scale[%block, %c0], %pad_f32 {in_bounds = [true]} : memref<?x4xf32>, vector<4xf32>
    %scales = vector.outerproduct %row_scales, %column_scales : vector<8xf32>, vector<4xf32>
    %real = arith.sitofp %dots : vector<8x4xi32> to vector<8x4xf32>
    %next_total = vector.fma %real, %scales, %total : vector<8x4xf32>
    scf.yield %next_total : vector<8x4xf32>
  }
  vector.transfer_write %sum, %c[%c0, %c0] {in_bounds = [true, true]} : vector<8x4xf32>, memref<8x4xf32>
  return
}
