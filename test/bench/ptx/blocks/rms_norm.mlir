// out = x / sqrt(mean(x^2) + epsilon) * gain, in f32, for rows of f16. A thread block takes one row.
// BUDGET: 396
!rows = memref<?x?xf16>
!sums = memref<4xf32, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @rms_norm(%x: !rows, %gain: memref<?xf16>, %out: !rows, %inverse_count: f32, %epsilon: f32)
        workgroup(%partial: !sums {llvm.align = 16}) kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c1024 = arith.constant 1024 : index
      %zeros = arith.constant dense<0.0> : vector<8xf32>
      %thread = gpu.thread_id x
      %row = gpu.block_id x
      %count = memref.dim %x, %c1 : !rows
      %first = affine.apply affine_map<(t) -> (t * 8)>(%thread)
      %squares = scf.for %i = %first to %count step %c1024 iter_args(%acc = %zeros) -> vector<8xf32> {
        %halves = vector.load %x[%row, %i] {alignment = 16} : !rows, vector<8xf16>
        %v = arith.extf %halves : vector<8xf16> to vector<8xf32>
        %next = vector.fma %v, %v, %acc : vector<8xf32>
        scf.yield %next : vector<8xf32>
      }
      %own = vector.reduction <add>, %squares : vector<8xf32> into f32
      %i0 = arith.constant 0 : i32
      %i1 = arith.constant 1 : i32
      %i5 = arith.constant 5 : i32
      %i32 = arith.constant 32 : i32
      %of_warp = scf.for %step = %i0 to %i5 step %i1 iter_args(%sum = %own) -> f32 : i32 {
        %by = arith.shli %i1, %step : i32
        %other, %valid = gpu.shuffle xor %sum, %by, %i32 : f32
        %next = arith.addf %sum, %other : f32
        scf.yield %next : f32
      }
      %lane = affine.apply affine_map<(t) -> (t mod 32)>(%thread)
      %warp = affine.apply affine_map<(t) -> (t floordiv 32)>(%thread)
      %leads = arith.cmpi eq, %lane, %c0 : index
      scf.if %leads {
        memref.store %of_warp, %partial[%warp] : !sums
      }
      gpu.barrier
      %all = vector.load %partial[%c0] {alignment = 16} : !sums, vector<4xf32>
      %total = vector.reduction <add>, %all : vector<4xf32> into f32
      %mean = math.fma %total, %inverse_count, %epsilon : f32
      %factor = math.rsqrt %mean fastmath<afn> : f32
      %factors = vector.broadcast %factor : f32 to vector<8xf32>
      scf.for %i = %first to %count step %c1024 {
        %halves = vector.load %x[%row, %i] {alignment = 16} : !rows, vector<8xf16>
        %gains = vector.load %gain[%i] {alignment = 16} : memref<?xf16>, vector<8xf16>
        %v = arith.extf %halves : vector<8xf16> to vector<8xf32>
        %g = arith.extf %gains : vector<8xf16> to vector<8xf32>
        %unit = arith.mulf %v, %factors : vector<8xf32>
        %result = arith.mulf %unit, %g : vector<8xf32>
        %narrow = arith.truncf %result : vector<8xf32> to vector<8xf16>
        vector.store %narrow, %out[%row, %i] {alignment = 16} : !rows, vector<8xf16>
      }
      gpu.return
    }
  }
}
