// C = A W for 16 rows of f16 and four-bit weights with zero point 8 and a scale for each 64 of a column.
// A thread block makes 128 columns, and a warp 32. While one 16x64 tile of A is used, the next is on its way.
// W is stored as the tensor cores want it: [tile of K][warp of the grid][step of 16][lane] holds two words, which are
// that lane's fragments for four tiles of 8 columns, with the nibbles of a word in the order 0, 2, 4, 6, 1, 3, 5, 7.
// BUDGET: 778
!a = memref<16x?xf16>
!w = memref<?x8x4x32x2xi32>
!scales = memref<?x8x8x4xf16>
!c = memref<2x8x256xf16>
!tiles = memref<2x16x72xf16, #gpu.address_space<workgroup>>
!sums = vector<2x2xf32>
#fragment = affine_map<(half, row, column) -> (half, column)>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @gemm_w4a16(%a: !a, %weights: !w, %scales: !scales, %c: !c) workgroup(%tiles: !tiles {llvm.align = 16})
        kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %eight = arith.constant dense<8.0> : vector<16xf16>
      %nothing = arith.constant dense<0.0> : !sums
      %thread = gpu.thread_id x
      %block = gpu.block_id x
      %count = memref.dim %weights, %c0 : !w
      %lane = affine.apply affine_map<(t) -> (t mod 32)>(%thread)
      %warp = affine.apply affine_map<(b, t) -> (b * 4 + t floordiv 32)>(%block, %thread)
      %group = affine.apply affine_map<(l) -> (l floordiv 4)>(%lane)
      %copy_row = affine.apply affine_map<(t) -> (t floordiv 8)>(%thread)
      %copy_column = affine.apply affine_map<(t) -> ((t mod 8) * 8)>(%thread)
      %read_row = affine.apply affine_map<(l) -> (l mod 16)>(%lane)
      %first = nvgpu.device_async_copy %a[%copy_row, %copy_column], %tiles[%c0, %copy_row, %copy_column], 8 {bypassL1}
        : !a to !tiles
      %first_group = nvgpu.device_async_create_group %first
      %sums:4 = scf.for %tile = %c0 to %count step %c1
          iter_args(%o0 = %nothing, %o1 = %nothing, %o2 = %nothing, %o3 = %nothing) -> (!sums, !sums, !sums, !sums) {
        %next = arith.addi %tile, %c1 : index
        %has_next = arith.cmpi ult, %next, %count : index
        scf.if %has_next {
          %k = affine.apply affine_map<(n, c) -> (n * 64 + c)>(%next, %copy_column)
          %spare = affine.apply affine_map<(n) -> (n mod 2)>(%next)
          %copy = nvgpu.device_async_copy %a[%copy_row, %k], %tiles[%spare, %copy_row, %copy_column], 8 {bypassL1}
            : !a to !tiles
        }
        %latest = nvgpu.device_async_create_group
        nvgpu.device_async_wait %latest {numGroups = 1 : i32}
        gpu.barrier
        %ready = affine.apply affine_map<(n) -> (n mod 2)>(%tile)
        %four = vector.load %scales[%tile, %warp, %group, %c0] {alignment = 8} : !scales, vector<4xf16>
        %scale = vector.shuffle %four, %four [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3] : vector<4xf16>, vector<4xf16>
        %inner:4 = scf.for %step = %c0 to %c4 step %c1
            iter_args(%s0 = %o0, %s1 = %o1, %s2 = %o2, %s3 = %o3) -> (!sums, !sums, !sums, !sums) {
          %read_column = affine.apply affine_map<(s, l) -> (s * 16 + (l floordiv 16) * 8)>(%step, %lane)
          %lhs = nvgpu.ldmatrix %tiles[%ready, %read_row, %read_column] {numTiles = 4 : i32, transpose = false}
            : !tiles -> vector<4x2xf16>
          %words = vector.load %weights[%tile, %warp, %step, %lane, %c0] {alignment = 8} : !w, vector<2xi32>
          %stored = vector.bitcast %words : vector<2xi32> to vector<16xi4>
          %nibbles = vector.shuffle %stored, %stored [0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15]
            : vector<16xi4>, vector<16xi4>
          %q = arith.uitofp %nibbles : vector<16xi4> to vector<16xf16>
          %centred = arith.subf %q, %eight : vector<16xf16>
          %scaled = arith.mulf %centred, %scale : vector<16xf16>
          %rhs = vector.shape_cast %scaled : vector<16xf16> to vector<4x2x2xf16>
          %b0 = vector.extract %rhs[0] : vector<2x2xf16> from vector<4x2x2xf16>
          %b1 = vector.extract %rhs[1] : vector<2x2xf16> from vector<4x2x2xf16>
          %b2 = vector.extract %rhs[2] : vector<2x2xf16> from vector<4x2x2xf16>
          %b3 = vector.extract %rhs[3] : vector<2x2xf16> from vector<4x2x2xf16>
          %n0 = nvgpu.mma.sync(%lhs, %b0, %s0) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, !sums) -> !sums
          %n1 = nvgpu.mma.sync(%lhs, %b1, %s1) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, !sums) -> !sums
          %n2 = nvgpu.mma.sync(%lhs, %b2, %s2) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, !sums) -> !sums
          %n3 = nvgpu.mma.sync(%lhs, %b3, %s3) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, !sums) -> !sums
          scf.yield %n0, %n1, %n2, %n3 : !sums, !sums, !sums, !sums
        }
        gpu.barrier
        scf.yield %inner#0, %inner#1, %inner#2, %inner#3 : !sums, !sums, !sums, !sums
      }
      %out = memref.assume_alignment %c, 16 : !c
      %at0 = affine.apply affine_map<(w, l) -> (w * 32 + (l mod 4) * 2 + 0)>(%warp, %lane)
      %h0 = arith.truncf %sums#0 : !sums to vector<2x2xf16>
      vector.transfer_write %h0, %out[%c0, %group, %at0] {in_bounds = [true, true], permutation_map = #fragment}
        : vector<2x2xf16>, !c
      %at1 = affine.apply affine_map<(w, l) -> (w * 32 + (l mod 4) * 2 + 8)>(%warp, %lane)
      %h1 = arith.truncf %sums#1 : !sums to vector<2x2xf16>
      vector.transfer_write %h1, %out[%c0, %group, %at1] {in_bounds = [true, true], permutation_map = #fragment}
        : vector<2x2xf16>, !c
      %at2 = affine.apply affine_map<(w, l) -> (w * 32 + (l mod 4) * 2 + 16)>(%warp, %lane)
      %h2 = arith.truncf %sums#2 : !sums to vector<2x2xf16>
      vector.transfer_write %h2, %out[%c0, %group, %at2] {in_bounds = [true, true], permutation_map = #fragment}
        : vector<2x2xf16>, !c
      %at3 = affine.apply affine_map<(w, l) -> (w * 32 + (l mod 4) * 2 + 24)>(%warp, %lane)
      %h3 = arith.truncf %sums#3 : !sums to vector<2x2xf16>
      vector.transfer_write %h3, %out[%c0, %group, %at3] {in_bounds = [true, true], permutation_map = #fragment}
        : vector<2x2xf16>, !c
      gpu.return
    }
  }
}
