// y += scales * (W x) in int8, with K split over the grid's y. A warp takes 2048 weights of one row.
// BUDGET: 59
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @split_k_s8(%weights: memref<?x4096xi8>, %scales: memref<?xf32>, %x: memref<4096xi8>, %y: memref<?xf32>)
        kernel attributes {known_block_size = array<i32: 32, 4, 1>} {
      %c0 = arith.constant 0 : index
      %c512 = arith.constant 512 : index
      %c2048 = arith.constant 2048 : index
      %zero = arith.constant 0 : i32
      %lane = gpu.thread_id x
      %warp = gpu.thread_id y
      %group = gpu.block_id x
      %part = gpu.block_id y
      %row = affine.apply affine_map<(g, w) -> (g * 4 + w)>(%group, %warp)
      %own = scf.for %step = %c0 to %c2048 step %c512 iter_args(%acc = %zero) -> i32 {
        %k = affine.apply affine_map<(p, s, l) -> (p * 2048 + s + l * 16)>(%part, %step, %lane)
        %w = vector.load %weights[%row, %k] {alignment = 16} : memref<?x4096xi8>, vector<16xi8>
        %a = vector.load %x[%k] {alignment = 16} : memref<4096xi8>, vector<16xi8>
        %w_wide = arith.extsi %w : vector<16xi8> to vector<16xi32>
        %a_wide = arith.extsi %a : vector<16xi8> to vector<16xi32>
        %products = arith.muli %w_wide, %a_wide : vector<16xi32>
        %next = vector.reduction <add>, %products, %acc : vector<16xi32> into i32
        scf.yield %next : i32
      }
      %dot = gpu.subgroup_reduce add %own uniform : (i32) -> i32
      %leads = arith.cmpi eq, %lane, %c0 : index
      scf.if %leads {
        %scale = memref.load %scales[%row] : memref<?xf32>
        %dot_f = arith.sitofp %dot : i32 to f32
        %term = arith.mulf %dot_f, %scale : f32
        %old = memref.atomic_rmw addf %term, %y[%row] : (f32, memref<?xf32>) -> f32
      }
      gpu.return
    }
  }
}
