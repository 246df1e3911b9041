// REQUIRES: ptxas
// RUN: run-ptx %s --kernel where i*6 --blocks 2 --threads 3 | FileCheck %s --check-prefix=WHERE
// RUN: run-ptx %s --kernel reverse f*8 --blocks 2 --threads 4 | FileCheck %s --check-prefix=REVERSE
// RUN: run-ptx %s --kernel shuffles i*16 b*16 4 --threads 4 | FileCheck %s --check-prefix=SHUFFLES
// RUN: run-ptx %s --kernel backwards b*4 0xffffffff --threads 4 | FileCheck %s --check-prefix=BACKWARDS
// RUN: vrw-opt %s --emit=ptx | FileCheck %s --check-prefix=STAY
// RUN: run-ptx %s --kernel warp_sum d*64 --threads 64 | FileCheck %s --check-prefix=SUM
// RUN: run-ptx %s --kernel scalars f*3 0xfd 0x3e00 1 | FileCheck %s --check-prefix=SCALARS
// RUN: run-ptx %s --kernel asserts 1
// RUN: not run-ptx %s --kernel asserts 0 2>&1 | FileCheck %s --check-prefix=TRAP

gpu.module @kernels {
  // WHERE: argument 0: 2300 2301 2302 2310 2311 2312
  gpu.func @where(%out: memref<2x3xi32>) kernel {
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %threads = gpu.block_dim x
    %blocks = gpu.grid_dim x
    %digits = affine.apply affine_map<(a, b, c, d) -> (a * 1000 + b * 100 + c * 10 + d)>(%blocks, %threads, %block, %thread)
    %number = arith.index_cast %digits : index to i32
    memref.store %number, %out[%block, %thread] : memref<2x3xi32>
    gpu.return
  }

  // REVERSE: argument 0: 3 2 1 0 7 6 5 4
  gpu.func @reverse(%data: memref<2x4xf32>)
      workgroup(%tile: memref<4xf32, #gpu.address_space<workgroup>>)
      private(%own: memref<4xf32, #gpu.address_space<private>>) kernel {
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %mirror = affine.apply affine_map<(i) -> (3 - i)>(%thread)
    %x = memref.load %data[%block, %thread] : memref<2x4xf32>
    memref.store %x, %tile[%thread] : memref<4xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    %y = memref.load %tile[%mirror] : memref<4xf32, #gpu.address_space<workgroup>>
    memref.store %y, %own[%mirror] : memref<4xf32, #gpu.address_space<private>>
    %z = memref.load %own[%mirror] : memref<4xf32, #gpu.address_space<private>>
    memref.store %z, %data[%block, %thread] : memref<2x4xf32>
    gpu.return
  }

  // Each thread's row holds what xor, up, down and idx gave it. Past the ends it keeps its own value.
  // SHUFFLES: argument 0: 1 0 1 1 0 0 2 1 3 1 3 1 2 2 3 1
  // SHUFFLES: argument 1: 1 0 1 1 1 1 1 1 1 1 1 1 1 1 0 1
  gpu.func @shuffles(%values: memref<4x4xi32>, %valid: memref<4x4xi8>, %width: i32) kernel {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %thread = gpu.thread_id x
    %own = arith.index_cast %thread : index to i32
    %xor:2 = gpu.shuffle xor %own, %one, %width : i32
    %up:2 = gpu.shuffle up %own, %one, %width : i32
    %down:2 = gpu.shuffle down %own, %one, %width : i32
    %idx:2 = gpu.shuffle idx %own, %one, %width : i32
    %row = vector.from_elements %xor#0, %up#0, %down#0, %idx#0 : vector<4xi32>
    vector.store %row, %values[%thread, %c0] : memref<4x4xi32>, vector<4xi32>
    %flags = vector.from_elements %xor#1, %up#1, %down#1, %idx#1 : vector<4xi1>
    %bytes = arith.extui %flags : vector<4xi1> to vector<4xi8>
    vector.store %bytes, %valid[%thread, %c0] : memref<4x4xi8>, vector<4xi8>
    gpu.return
  }

  // The instruction takes -1 for 31, so no thread gets its neighbour's value.
  // BACKWARDS: argument 0: 0 0 0 0
  gpu.func @backwards(%valid: memref<4xi8>, %offset: i32) kernel {
    %width = arith.constant 4 : i32
    %thread = gpu.thread_id x
    %up:2 = gpu.shuffle up %offset, %offset, %width : i32
    %down:2 = gpu.shuffle down %offset, %offset, %width : i32
    %either = arith.ori %up#1, %down#1 : i1
    %byte = arith.extui %either : i1 to i8
    memref.store %byte, %valid[%thread] : memref<4xi8>
    gpu.return
  }

  // Other threads wait for a shuffle, so it is not shared, hoisted or dropped, though MLIR calls it pure.
  // STAY-LABEL: .entry shuffles_stay(
  // STAY:       shfl.sync.idx
  // STAY:       [[LOOP:\$block[0-9]+]]:{{[[:space:]]+}}shfl.sync.idx
  // STAY:       bra [[LOOP]];
  gpu.func @shuffles_stay(%x: i32, %count: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %before:2 = gpu.shuffle idx %x, %x, %x : i32
    scf.for %i = %c0 to %count step %c1 {
      %within:2 = gpu.shuffle idx %x, %x, %x : i32
    }
    gpu.return
  }

  // SUM: argument 0:{{( 496){32}( 1520){32}$}}
  gpu.func @warp_sum(%data: memref<64xf64>) kernel {
    %thread = gpu.thread_id x
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %five = arith.constant 5 : i32
    %warp = arith.constant 32 : i32
    %x = memref.load %data[%thread] : memref<64xf64>
    %total = scf.for %step = %zero to %five step %one iter_args(%sum = %x) -> f64 : i32 {
      %distance = arith.shli %one, %step : i32
      %other, %valid = gpu.shuffle xor %sum, %distance, %warp : f64
      %next = arith.addf %sum, %other : f64
      scf.yield %next : f64
    }
    memref.store %total, %data[%thread] : memref<64xf64>
    gpu.return
  }

  // A kernel's narrow parameters take only their own bytes.
  // SCALARS: argument 0: -3 1.5 1
  gpu.func @scalars(%out: memref<3xf32>, %byte: i8, %half: f16, %flag: i1) kernel {
    %c0 = arith.constant 0 : index
    %a = arith.sitofp %byte : i8 to f32
    %b = arith.extf %half : f16 to f32
    %c = arith.uitofp %flag : i1 to f32
    %all = vector.from_elements %a, %b, %c : vector<3xf32>
    vector.store %all, %out[%c0] : memref<3xf32>, vector<3xf32>
    gpu.return
  }

  // TRAP: trap
  gpu.func @asserts(%holds: i1) kernel {
    cf.assert %holds, "it must hold"
    gpu.return
  }
}
