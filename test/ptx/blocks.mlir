// What the threads of a block do together, beyond the generated kernels of reductions.test.
// REQUIRES: ptxas
// RUN: vrw-opt %s --emit=ptx --bare-pointers | FileCheck %s
// RUN: run-ptx %s --kernel positions i*72 --blocks 2 --threads 9,4 | FileCheck %s --check-prefix=POSITIONS
// RUN: run-ptx %s --kernel histogram i*4 h*2 --blocks 2 --threads 40 | FileCheck %s --check-prefix=HISTOGRAM
// RUN: run-ptx %s --kernel copies i*16 i*8 --threads 4 | FileCheck %s --check-prefix=COPIES
// RUN: run-ptx %s --kernel transposed h*64 --threads 32 | FileCheck %s --check-prefix=TRANSPOSED
// RUN: run-ptx %s --kernel through_generic i*4 --threads 4 --shared 24 | FileCheck %s --check-prefix=GENERIC
// RUN: run-ptx %s --kernel rotate f*4 --threads 4 | FileCheck %s --check-prefix=ROTATE
// RUN: run-ptx %s --kernel prints 0xfd --threads 2 | FileCheck %s --check-prefix=PRINTS
// RUN: not run-ptx %s --kernel races i*1 --threads 64 2>&1 | FileCheck %s --check-prefix=RACES
// RUN: not run-ptx %s --kernel reads_too_early i*4 2>&1 | FileCheck %s --check-prefix=EARLY

!shared = memref<16xi32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  // Each thread writes its warp, its lane and the number of warps.
  // POSITIONS: argument 0: 2 12 22 32 42 52 62 72 82 2 12
  // POSITIONS-SAME: 92 102 {{.*}} 312 1002 1012 1022 1032
  gpu.func @positions(%out: memref<4x18xi32>) kernel {
    %x = gpu.global_id x
    %y = gpu.thread_id y
    %warp = gpu.subgroup_id : index
    %lane = gpu.lane_id
    %warps = gpu.num_subgroups : index
    %size = gpu.subgroup_size : index
    %digits = affine.apply affine_map<(w, l, n, s) -> (w * 1000 + l * 10 + n + s - 32)>(%warp, %lane, %warps, %size)
    %number = arith.index_cast %digits : index to i32
    memref.store %number, %out[%y, %x] : memref<4x18xi32>
    gpu.return
  }

  // CHECK-LABEL: .entry warp_sums
  // CHECK-NOT:     bra
  // CHECK-COUNT-5: shfl.sync.bfly
  // CHECK-NOT:     shfl
  // CHECK:         redux.sync.max.u32
  // CHECK-NOT:     {{bra|shfl|bar}}
  gpu.func @warp_sums(%f: memref<f32>, %i: memref<i32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %x = memref.load %f[] : memref<f32>
    %sum = gpu.subgroup_reduce add %x : (f32) -> f32
    memref.store %sum, %f[] : memref<f32>
    %n = memref.load %i[] : memref<i32>
    %most = gpu.subgroup_reduce maxui %n : (i32) -> i32
    memref.store %most, %i[] : memref<i32>
    gpu.return
  }

  // One barrier for each reduction, also in a loop if another barrier keeps the trips apart.
  // CHECK-LABEL: .entry block_sums
  // CHECK-COUNT-3: bar.sync 0
  // CHECK-NOT:     bar.sync
  gpu.func @block_sums(%f: memref<f32>, %count: index) kernel attributes {known_block_size = array<i32: 128, 1, 1>} {
    %x = memref.load %f[] : memref<f32>
    %first = gpu.all_reduce add %x {} : (f32) -> f32
    %last = affine.for %i = 0 to %count iter_args(%y = %first) -> f32 {
      %most = gpu.all_reduce maxnumf %y {} : (f32) -> f32
      %sum = gpu.all_reduce add %most {} : (f32) -> f32
      affine.yield %sum : f32
    }
    memref.store %last, %f[] : memref<f32>
    gpu.return
  }

  // CHECK-LABEL: .entry histogram
  // CHECK-NOT:     isspacep
  // CHECK:         atom.shared.add.u32
  // CHECK:         atom.global.cas.b32
  // CHECK:         atom.global.add.u32
  // HISTOGRAM: argument 0: 20 21 22 23
  // HISTOGRAM: argument 1: 0 39
  gpu.func @histogram(%counts: memref<4xi32>, %most: memref<2xi16>) workgroup(%own: !shared) kernel {
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %thread = gpu.thread_id x
    %bin = affine.apply affine_map<(t) -> (t mod 4)>(%thread)
    %leads = arith.cmpi eq, %thread, %bin : index
    scf.if %leads {
      memref.store %zero, %own[%bin] : !shared
    }
    nvvm.barrier0
    %before = memref.atomic_rmw addi %one, %own[%bin] : (i32, !shared) -> i32
    %number = arith.index_cast %thread : index to i16
    %less = memref.atomic_rmw maxs %number, %most[%c1] : (i16, memref<2xi16>) -> i16
    gpu.barrier
    scf.if %leads {
      %count = memref.load %own[%bin] : !shared
      %earlier = memref.atomic_rmw addi %count, %counts[%bin] : (i32, memref<4xi32>) -> i32
    }
    gpu.return
  }

  // Thread t reads t elements, and gets zeros for the rest. The loop carries a token, and no load passes the wait.
  // CHECK-LABEL: .entry copies
  // CHECK:         cp.async.cg.shared.global
  // CHECK:         cp.async.commit_group
  // CHECK:         cp.async.wait_group 0
  // CHECK:         ld.shared
  // COPIES: argument 0: 0 0 0 0 4 0 0 0 4 5 0 0 4 5 6 0
  gpu.func @copies(%out: memref<16xi32>, %in: memref<8xi32>) workgroup(%tile: !shared) kernel {
    %c4 = arith.constant 4 : index
    %thread = gpu.thread_id x
    %at = arith.muli %thread, %c4 : index
    %count = gpu.grid_dim x
    %none = nvgpu.device_async_create_group
    %last = affine.for %i = 0 to %count iter_args(%earlier = %none) -> !nvgpu.device.async.token {
      %copy = nvgpu.device_async_copy %in[%c4], %tile[%at], 4, %thread {bypassL1} : memref<8xi32> to !shared
      %group = nvgpu.device_async_create_group %copy
      affine.yield %group : !nvgpu.device.async.token
    }
    nvgpu.device_async_wait %last
    %row = vector.load %tile[%at] : !shared, vector<4xi32>
    vector.store %row, %out[%at] : memref<16xi32>, vector<4xi32>
    gpu.return
  }

  // TRANSPOSED: argument 0: 0 8 16 24 32 40 48 56 1 9 17 25
  gpu.func @transposed(%data: memref<32x2xi16>) workgroup(%tile: memref<64xi16, 3>) kernel {
    %c0 = arith.constant 0 : index
    %all = arith.constant -1 : i32
    %lane = gpu.lane_id
    %at = affine.apply affine_map<(l) -> (l * 2)>(%lane)
    %row = affine.apply affine_map<(l) -> (l mod 8 * 8)>(%lane)
    %pair = vector.load %data[%lane, %c0] : memref<32x2xi16>, vector<2xi16>
    vector.store %pair, %tile[%at] : memref<64xi16, 3>, vector<2xi16>
    nvvm.bar.warp.sync %all : i32
    %fragment = nvgpu.ldmatrix %tile[%row] {numTiles = 1 : i32, transpose = true} : memref<64xi16, 3> -> vector<1x2xi16>
    vector.store %fragment, %data[%lane, %c0] : memref<32x2xi16>, vector<1x2xi16>
    gpu.return
  }

  func.func @add_to(%any: memref<*xi32>, %i: index, %n: i32) {
    %row = memref.cast %any : memref<*xi32> to memref<?xi32>
    %old = memref.atomic_rmw addi %n, %row[%i] : (i32, memref<?xi32>) -> i32
    return
  }

  // One place, under three names: it gets 100, the bytes of the launch, and 1000.
  // GENERIC: argument 0: 1124 1124 1124 1124
  gpu.func @through_generic(%out: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %hundred = arith.constant 100 : i32
    %thousand = arith.constant 1000 : i32
    %thread = gpu.thread_id x
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %size = memref.dim %bytes, %c0 : memref<?xi8, #gpu.address_space<workgroup>>
    %size_word = arith.index_cast %size : index to i32
    %words = memref.view %bytes[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to !shared
    %generic = memref.memory_space_cast %words : !shared to memref<16xi32>
    memref.store %hundred, %words[%thread] : !shared
    %first = memref.load %generic[%thread] : memref<16xi32>
    %second = arith.addi %first, %size_word : i32
    memref.store %second, %generic[%thread] : memref<16xi32>
    %third = memref.load %words[%thread] : !shared
    memref.store %third, %words[%thread] : !shared
    %unranked = memref.cast %words : !shared to memref<*xi32, #gpu.address_space<workgroup>>
    %any = memref.memory_space_cast %unranked : memref<*xi32, #gpu.address_space<workgroup>> to memref<*xi32>
    func.call @add_to(%any, %thread, %thousand) : (memref<*xi32>, index, i32) -> ()
    %last = memref.load %words[%thread] : !shared
    memref.store %last, %out[%thread] : memref<4xi32>
    gpu.return
  }

  // ROTATE: argument 0: 1 2 3 3
  gpu.func @rotate(%data: memref<4xf32>) kernel {
    %one = arith.constant 1 : i32
    %last = arith.constant 3 : i32
    %members = arith.constant 15 : i32
    %lane = nvvm.read.ptx.sreg.laneid : i32
    %at = arith.index_cast %lane : i32 to index
    %own = memref.load %data[%at] : memref<4xf32>
    %next = nvvm.shfl.sync down %members, %own, %one, %last : f32 -> f32
    memref.store %next, %data[%at] : memref<4xf32>
    gpu.return
  }

  // PRINTS:      start
  // PRINTS-NEXT: -3 in thread 0: -3.0, 1
  // PRINTS-NEXT: start
  // PRINTS-NEXT: -3 in thread 1: -3.0, 1
  gpu.func @prints(%byte: i8) kernel {
    %thread = gpu.thread_id x
    %half = arith.sitofp %byte : i8 to f16
    %true = arith.constant true
    gpu.printf "start\n"
    gpu.printf "%d in thread %lld: %.1f, %d\n", %byte, %thread, %half, %true : i8, index, f16, i1
    gpu.return
  }

  // The simulator finds these two mistakes.
  // RACES: a race in shared memory
  gpu.func @races(%out: memref<1xi32>) workgroup(%tile: !shared) kernel {
    %c0 = arith.constant 0 : index
    %n = memref.load %out[%c0] : memref<1xi32>
    memref.store %n, %tile[%c0] : !shared
    gpu.barrier
    gpu.return
  }

  // EARLY: trap
  gpu.func @reads_too_early(%in: memref<4xi32>) workgroup(%tile: !shared) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i32
    %copy = nvgpu.device_async_copy %in[%c0], %tile[%c0], 1 : memref<4xi32> to !shared
    %group = nvgpu.device_async_create_group %copy
    nvgpu.device_async_wait %group {numGroups = 1 : i32}
    %n = memref.load %tile[%c0] : !shared
    %has_come = arith.cmpi eq, %n, %zero : i32
    cf.assert %has_come, "not yet"
    gpu.return
  }
}
