// The softmax of each row of scores times a scale. A thread block keeps its row in dynamic shared memory.
// BUDGET: 395
!rows = memref<?x?xf32>
!kept = memref<?xf32, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @softmax(%scores: !rows, %out: !rows, %scale: f32)
        kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c128 = arith.constant 128 : index
      %zero = arith.constant 0.0 : f32
      %one = arith.constant 1.0 : f32
      %lowest = arith.constant 0xFF800000 : f32
      %thread = gpu.thread_id x
      %row = gpu.block_id x
      %count = memref.dim %scores, %c1 : !rows
      %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      %kept = memref.view %bytes[%c0][%count] : memref<?xi8, #gpu.address_space<workgroup>> to !kept
      %own_top = scf.for %i = %thread to %count step %c128 iter_args(%top = %lowest) -> f32 {
        %score = memref.load %scores[%row, %i] : !rows
        %value = arith.mulf %score, %scale : f32
        memref.store %value, %kept[%i] : !kept
        %next = arith.maxnumf %top, %value : f32
        scf.yield %next : f32
      }
      %top = gpu.all_reduce maxnumf %own_top uniform {} : (f32) -> f32
      %own_sum = scf.for %i = %thread to %count step %c128 iter_args(%sum = %zero) -> f32 {
        %value = memref.load %kept[%i] : !kept
        %below = arith.subf %value, %top : f32
        %power = math.exp %below fastmath<afn> : f32
        memref.store %power, %kept[%i] : !kept
        %next = arith.addf %sum, %power : f32
        scf.yield %next : f32
      }
      %sum = gpu.all_reduce add %own_sum uniform {} : (f32) -> f32
      %inverse = arith.divf %one, %sum : f32
      scf.for %i = %thread to %count step %c128 {
        %power = memref.load %kept[%i] : !kept
        %share = arith.mulf %power, %inverse : f32
        memref.store %share, %out[%row, %i] : !rows
      }
      gpu.return
    }
  }
}
