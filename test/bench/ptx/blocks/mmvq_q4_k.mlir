// y = W x, with W in Q4_K blocks of 256 weights and x in Q8_1 blocks of 32. A block of W has two f16 factors, 12 bytes
// that hold a six-bit scale and minimum for each 32 weights, and 128 bytes of nibbles. Sixteen threads share it.
// BUDGET: 420
!w = memref<?x?x144xi8>
!x = memref<?x36xi8>
#rows = {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
         iterator_types = ["parallel", "reduction"]}
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @mmvq_q4_k(%weights: !w, %x: !x, %y: memref<?xf32>)
        workgroup(%partial: memref<4xf32, #gpu.address_space<workgroup>> {llvm.align = 16})
        kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c8 = arith.constant 8 : index
      %zero = arith.constant 0.0 : f32
      %no_sums = arith.constant dense<0> : vector<2xi32>
      %ones = arith.constant dense<1> : vector<2x8xi32>
      %shifts = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0], [4, 4, 4, 4, 4, 4, 4, 4]]> : vector<2x8xi8>
      %nibble = arith.constant dense<15> : vector<2x8xi8>
      %six_bits = arith.constant dense<63> : vector<4xi8>
      %low_bits = arith.constant dense<15> : vector<4xi8>
      %top_bits = arith.constant dense<48> : vector<4xi8>
      %by_two = arith.constant dense<2> : vector<4xi8>
      %by_half = arith.constant dense<[0, 0, 4, 4]> : vector<4xi8>
      %thread = gpu.thread_id x
      %row = gpu.block_id x
      %blocks = memref.dim %weights, %c1 : !w
      %first = affine.apply affine_map<(t) -> (t floordiv 16)>(%thread)
      %pair = affine.apply affine_map<(t) -> ((t mod 16) floordiv 4)>(%thread)
      %at_w0 = affine.apply affine_map<(t, j) -> (16 + j * 32 + (t mod 4) * 4)>(%thread, %pair)
      %at_w1 = affine.apply affine_map<(a) -> (a + 16)>(%at_w0)
      %at_x0 = affine.apply affine_map<(t) -> (4 + (t mod 4) * 4)>(%thread)
      %at_x1 = affine.apply affine_map<(a) -> (a + 16)>(%at_x0)
      %at_scales = affine.apply affine_map<(j) -> (4 + (j mod 2) * 2)>(%pair)
      %at_mins = affine.apply affine_map<(a) -> (a + 4)>(%at_scales)
      %at_rest = affine.apply affine_map<(a) -> (a + 8)>(%at_scales)
      %is_early = arith.cmpi ult, %pair, %c2 : index
      %own = scf.for %b = %first to %blocks step %c8 iter_args(%acc = %zero) -> f32 {
        %q0 = vector.load %weights[%row, %b, %at_w0] {alignment = 4} : !w, vector<4xi8>
        %q1 = vector.load %weights[%row, %b, %at_w1] {alignment = 4} : !w, vector<4xi8>
        %q = vector.shuffle %q0, %q1 [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xi8>, vector<4xi8>
        %twice = vector.broadcast %q : vector<8xi8> to vector<2x8xi8>
        %shifted = arith.shrui %twice, %shifts : vector<2x8xi8>
        %w = arith.andi %shifted, %nibble : vector<2x8xi8>

        // Two scales, then two minimums. Those of the last four groups are pieced together.
        %s = vector.load %weights[%row, %b, %at_scales] {alignment = 2} : !w, vector<2xi8>
        %m = vector.load %weights[%row, %b, %at_mins] {alignment = 2} : !w, vector<2xi8>
        %r = vector.load %weights[%row, %b, %at_rest] {alignment = 2} : !w, vector<2xi8>
        %sm = vector.shuffle %s, %m [0, 1, 2, 3] : vector<2xi8>, vector<2xi8>
        %rr = vector.shuffle %r, %r [0, 1, 0, 1] : vector<2xi8>, vector<2xi8>
        %early = arith.andi %sm, %six_bits : vector<4xi8>
        %rr_down = arith.shrui %rr, %by_half : vector<4xi8>
        %sm_down = arith.shrui %sm, %by_two : vector<4xi8>
        %late_low = arith.andi %rr_down, %low_bits : vector<4xi8>
        %late_top = arith.andi %sm_down, %top_bits : vector<4xi8>
        %late = arith.ori %late_low, %late_top : vector<4xi8>
        %chosen = arith.select %is_early, %early, %late : vector<4xi8>
        %factors = arith.extui %chosen : vector<4xi8> to vector<4xi32>

        %b0 = affine.apply affine_map<(b, j) -> (b * 8 + j * 2)>(%b, %pair)
        %b1 = affine.apply affine_map<(b) -> (b + 1)>(%b0)
        %x00 = vector.load %x[%b0, %at_x0] {alignment = 4} : !x, vector<4xi8>
        %x01 = vector.load %x[%b0, %at_x1] {alignment = 4} : !x, vector<4xi8>
        %x10 = vector.load %x[%b1, %at_x0] {alignment = 4} : !x, vector<4xi8>
        %x11 = vector.load %x[%b1, %at_x1] {alignment = 4} : !x, vector<4xi8>
        %x0 = vector.shuffle %x00, %x01 [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xi8>, vector<4xi8>
        %x1 = vector.shuffle %x10, %x11 [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xi8>, vector<4xi8>
        %flat = vector.shuffle %x0, %x1 [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] : vector<8xi8>, vector<8xi8>
        %xs = vector.shape_cast %flat : vector<16xi8> to vector<2x8xi8>
        %w_wide = arith.extui %w : vector<2x8xi8> to vector<2x8xi32>
        %x_wide = arith.extsi %xs : vector<2x8xi8> to vector<2x8xi32>
        %dots = vector.contract #rows %w_wide, %x_wide, %no_sums : vector<2x8xi32>, vector<2x8xi32> into vector<2xi32>
        %x_sums = vector.contract #rows %ones, %x_wide, %no_sums : vector<2x8xi32>, vector<2x8xi32> into vector<2xi32>
        %sums = vector.shuffle %dots, %x_sums [0, 1, 2, 3] : vector<2xi32>, vector<2xi32>
        %weighted = arith.muli %sums, %factors : vector<4xi32>
        %terms = arith.sitofp %weighted : vector<4xi32> to vector<4xf32>

        %h0 = vector.load %x[%b0, %c0] {alignment = 4} : !x, vector<2xi8>
        %h1 = vector.load %x[%b1, %c0] {alignment = 4} : !x, vector<2xi8>
        %hw = vector.load %weights[%row, %b, %c0] {alignment = 4} : !w, vector<4xi8>
        %hx = vector.shuffle %h0, %h1 [0, 1, 2, 3] : vector<2xi8>, vector<2xi8>
        %heads = vector.shuffle %hx, %hw [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xi8>, vector<4xi8>
        %halves = vector.bitcast %heads : vector<8xi8> to vector<4xf16>
        %floats = arith.extf %halves : vector<4xf16> to vector<4xf32>
        %d0, %d1, %of_scales, %of_mins = vector.to_elements %floats : vector<4xf32>
        %t:4 = vector.to_elements %terms : vector<4xf32>
        %plus0 = arith.mulf %d0, %t#0 : f32
        %plus = math.fma %d1, %t#1, %plus0 : f32
        %minus0 = arith.mulf %d0, %t#2 : f32
        %minus = math.fma %d1, %t#3, %minus0 : f32
        %negated = arith.negf %of_mins : f32
        %raised = math.fma %of_scales, %plus, %acc : f32
        %next = math.fma %negated, %minus, %raised : f32
        scf.yield %next : f32
      }
      %of_warp = gpu.subgroup_reduce add %own uniform : (f32) -> f32
      %lane = gpu.lane_id
      %warp = affine.apply affine_map<(t) -> (t floordiv 32)>(%thread)
      %leads_warp = arith.cmpi eq, %lane, %c0 : index
      scf.if %leads_warp {
        memref.store %of_warp, %partial[%warp] : memref<4xf32, #gpu.address_space<workgroup>>
      }
      gpu.barrier
      %leads_block = arith.cmpi eq, %thread, %c0 : index
      scf.if %leads_block {
        %all = vector.load %partial[%c0] {alignment = 16}
          : memref<4xf32, #gpu.address_space<workgroup>>, vector<4xf32>
        %sum = vector.reduction <add>, %all : vector<4xf32> into f32
        memref.store %sum, %y[%row] : memref<?xf32>
      }
      gpu.return
    }
  }
}
