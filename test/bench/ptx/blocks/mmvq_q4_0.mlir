// y = W x, with W in Q4_0 blocks (an f16 scale, 16 bytes of nibbles) and x in Q8_1 blocks (scale, scaled sum, 32 bytes).
// A thread block takes one row, and two threads share each block of weights.
// BUDGET: 233
module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func private @warp_sum(%value: f32) -> f32 {
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %c5 = arith.constant 5 : i32
      %warp = arith.constant 32 : i32
      %total = scf.for %step = %c0 to %c5 step %c1 iter_args(%sum = %value) -> f32 : i32 {
        %by = arith.shli %c1, %step : i32
        %other, %valid = gpu.shuffle xor %sum, %by, %warp : f32
        %next = arith.addf %sum, %other : f32
        scf.yield %next : f32
      }
      return %total : f32
    }
    gpu.func @mmvq_q4_0(%weights: memref<?x?x18xi8>, %x: memref<?x36xi8>, %y: memref<?xf32>)
        workgroup(%partial: memref<4xf32, #gpu.address_space<workgroup>> {llvm.align = 16})
        kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c64 = arith.constant 64 : index
      %zero = arith.constant 0.0 : f32
      %minus4 = arith.constant -4.0 : f32
      %fifteen = arith.constant dense<15> : vector<8xi8>
      %four = arith.constant dense<4> : vector<8xi8>
      %thread = gpu.thread_id x
      %row = gpu.block_id x
      %blocks = memref.dim %weights, %c1 : memref<?x?x18xi8>
      %first = affine.apply affine_map<(t) -> (t floordiv 2)>(%thread)
      %at_w = affine.apply affine_map<(t) -> (2 + (t mod 2) * 8)>(%thread)
      %at_low = affine.apply affine_map<(t) -> (4 + (t mod 2) * 8)>(%thread)
      %at_high = affine.apply affine_map<(t) -> (20 + (t mod 2) * 8)>(%thread)
      %own = scf.for %b = %first to %blocks step %c64 iter_args(%acc = %zero) -> f32 {
        %packed = vector.load %weights[%row, %b, %at_w] {alignment = 2} : memref<?x?x18xi8>, vector<8xi8>
        %x_low = vector.load %x[%b, %at_low] {alignment = 4} : memref<?x36xi8>, vector<8xi8>
        %x_high = vector.load %x[%b, %at_high] {alignment = 4} : memref<?x36xi8>, vector<8xi8>
        %low = arith.andi %packed, %fifteen : vector<8xi8>
        %high = arith.shrui %packed, %four : vector<8xi8>
        %w0 = arith.extui %low : vector<8xi8> to vector<8xi32>
        %w1 = arith.extui %high : vector<8xi8> to vector<8xi32>
        %x0 = arith.extsi %x_low : vector<8xi8> to vector<8xi32>
        %x1 = arith.extsi %x_high : vector<8xi8> to vector<8xi32>
        %p0 = arith.muli %w0, %x0 : vector<8xi32>
        %p1 = arith.muli %w1, %x1 : vector<8xi32>
        %half = vector.reduction <add>, %p0 : vector<8xi32> into i32
        %dot = vector.reduction <add>, %p1, %half : vector<8xi32> into i32
        %w_head = vector.load %weights[%row, %b, %c0] {alignment = 2} : memref<?x?x18xi8>, vector<2xi8>
        %x_head = vector.load %x[%b, %c0] {alignment = 4} : memref<?x36xi8>, vector<4xi8>
        %w_halves = vector.bitcast %w_head : vector<2xi8> to vector<1xf16>
        %x_halves = vector.bitcast %x_head : vector<4xi8> to vector<2xf16>
        %w_floats = arith.extf %w_halves : vector<1xf16> to vector<1xf32>
        %x_floats = arith.extf %x_halves : vector<2xf16> to vector<2xf32>
        %w_scale = vector.extract %w_floats[0] : f32 from vector<1xf32>
        %x_scale, %x_sum = vector.to_elements %x_floats : vector<2xf32>
        // The zero point is 8, and each of the two threads takes half of it away.
        %dot_f = arith.sitofp %dot : i32 to f32
        %scaled = arith.mulf %dot_f, %x_scale : f32
        %centred = math.fma %x_sum, %minus4, %scaled : f32
        %next = math.fma %w_scale, %centred, %acc : f32
        scf.yield %next : f32
      }
      %of_warp = func.call @warp_sum(%own) : (f32) -> f32
      %lane = affine.apply affine_map<(t) -> (t mod 32)>(%thread)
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
