// Which accesses are guarded, cached as read-only, shared or unrolled, and where they must not be.
// REQUIRES: ptxas
// RUN: vrw-opt %s --emit=ptx --bare-pointers | FileCheck %s
// RUN: run-ptx %s --kernel guarded f*7 f*6 --threads 3 | FileCheck %s --check-prefix=GUARDED
// RUN: run-ptx %s --kernel far_from_the_end i*4 0x100000001 | FileCheck %s --check-prefix=FAR
// RUN: run-ptx %s --kernel unshared i*4 i*4 --threads 4 | FileCheck %s --check-prefix=UNSHARED
// RUN: run-ptx %s --kernel nest i*6 i*2 | FileCheck %s --check-prefix=NEST

gpu.module @kernels {
  // A load goes straight into the register that holds its padding.
  // CHECK-LABEL: .entry guarded
  // CHECK-NOT:     bra
  // CHECK:         mov.b32 [[LANE:%r[0-9]+]], 0xBF800000;
  // CHECK-NEXT:    @%p{{[0-9]+}} ld.global.b32 [[LANE]],
  // CHECK-NOT:     bra
  // CHECK:         @%p{{[0-9]+}} st.global.b32
  // CHECK-NOT:     bra
  // GUARDED: argument 0: 0 1 2 3 4 5 -1{{$}}
  gpu.func @guarded(%out: memref<7xf32>, %in: memref<6xf32>) kernel {
    %padding = arith.constant -1.0 : f32
    %thread = gpu.thread_id x
    %i = affine.apply affine_map<(t) -> (t * 4)>(%thread)
    %x = vector.transfer_read %in[%i], %padding : memref<6xf32>, vector<4xf32>
    vector.transfer_write %x, %out[%i] : vector<4xf32>, memref<7xf32>
    gpu.return
  }

  // All 64 bits of a bound count.
  // CHECK-LABEL: .entry far_from_the_end
  // CHECK-NOT:     min
  // FAR: argument 0: 9 9 9 9
  gpu.func @far_from_the_end(%out: memref<4xi32>, %count: index) kernel {
    %c0 = arith.constant 0 : index
    %nines = arith.constant dense<9> : vector<4xi32>
    %mask = vector.create_mask %count : vector<4xi1>
    vector.maskedstore %out[%c0], %mask, %nines : memref<4xi32>, vector<4xi1>, vector<4xi32>
    gpu.return
  }

  // CHECK-LABEL: .entry unshared
  // CHECK:         ld.global.nc.b32
  // CHECK:         ld.global.b32
  // UNSHARED: argument 1: 0 2 4 6
  gpu.func @unshared(%in: memref<4xi32> {llvm.noalias}, %out: memref<4xi32>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %in[%i] : memref<4xi32>
    %y = memref.load %out[%i] : memref<4xi32>
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %out[%i] : memref<4xi32>
    gpu.return
  }

  // CHECK-LABEL: .entry may_overlap
  // CHECK-NOT:     .nc
  gpu.func @may_overlap(%in: memref<4xi32>, %out: memref<4xi32>) kernel {
    %i = gpu.thread_id x
    %x = memref.load %in[%i] : memref<4xi32>
    memref.store %x, %out[%i] : memref<4xi32>
    gpu.return
  }

  // The store may go to either.
  // CHECK-LABEL: .entry writes_either
  // CHECK-NOT:     .nc
  gpu.func @writes_either(%a: memref<i32> {llvm.noalias}, %b: memref<i32> {llvm.noalias}, %is_a: i1) kernel {
    %x = memref.load %a[] : memref<i32>
    %either = arith.select %is_a, %a, %b : memref<i32>
    memref.store %x, %either[] : memref<i32>
    gpu.return
  }

  // CHECK-LABEL: .entry writes_in_assembly
  // CHECK-NOT:     .nc
  llvm.func @writes_in_assembly(%p: !llvm.ptr<1> {llvm.noalias}) attributes {nvvm.kernel} {
    %x = llvm.load %p : !llvm.ptr<1> -> i32
    llvm.inline_asm has_side_effects "red.global.add.u32 [$0], $1;", "l,r" %p, %x : (!llvm.ptr<1>, i32) -> ()
    llvm.return
  }

  // CHECK-LABEL: .entry writes_through_a_copy
  // CHECK-NOT:     .nc
  llvm.func @writes_through_a_copy(%p: !llvm.ptr {llvm.noalias}, %place: !llvm.ptr<3>) attributes {nvvm.kernel} {
    llvm.store %p, %place : !llvm.ptr, !llvm.ptr<3>
    nvvm.barrier0
    %copy = llvm.load %place : !llvm.ptr<3> -> !llvm.ptr
    %x = llvm.load %p : !llvm.ptr -> i32
    llvm.store %x, %copy : i32, !llvm.ptr
    llvm.return
  }

  // Another thread's atomic may have changed it, so each load stays, and sees that.
  // CHECK-LABEL: .entry changed_by_others
  // CHECK:         ld.global.b32
  // CHECK:         bar.sync
  // CHECK:         ld.global.b32
  // CHECK:         atom
  // CHECK:         ld.global.b32
  gpu.func @changed_by_others(%counts: memref<2xi32> {llvm.noalias}, %out: memref<3xi32> {llvm.noalias}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %first = memref.load %counts[%c0] : memref<2xi32>
    gpu.barrier
    %second = memref.load %counts[%c0] : memref<2xi32>
    %old = memref.atomic_rmw addi %second, %counts[%c1] : (i32, memref<2xi32>) -> i32
    %third = memref.load %counts[%c0] : memref<2xi32>
    %all = vector.from_elements %first, %second, %third : vector<3xi32>
    vector.store %all, %out[%c0] : memref<3xi32>, vector<3xi32>
    gpu.return
  }

  // Other threads see the sum at each barrier, so it cannot stay in a register.
  // CHECK-LABEL: .entry seen_at_barriers
  // CHECK:         $block
  // CHECK:         ld.shared
  // CHECK:         st.shared
  // CHECK:         bar.sync
  // CHECK:         bra
  gpu.func @seen_at_barriers(%count: index) workgroup(%sums: memref<32x2xi32, 3>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %thread = gpu.thread_id x
    scf.for %i = %c0 to %count step %c1 {
      %sum = vector.load %sums[%thread, %c0] : memref<32x2xi32, 3>, vector<2xi32>
      %twice = arith.addi %sum, %sum : vector<2xi32>
      vector.store %twice, %sums[%thread, %c0] : memref<32x2xi32, 3>, vector<2xi32>
      gpu.barrier
    }
    gpu.return
  }

  // A kernel that calls it may write that memory.
  // CHECK-LABEL: ) reads(
  // CHECK-NOT:     .nc
  func.func @reads(%in: memref<i32, 1> {llvm.noalias}) -> i32 {
    %x = memref.load %in[] : memref<i32, 1>
    return %x : i32
  }

  // CHECK-LABEL: .entry nest
  // CHECK-NOT:     {{bra|local}}
  // CHECK:         ret;
  // NEST: argument 1: 6 9
  gpu.func @nest(%in: memref<3x2xi32>, %out: memref<2xi32>) kernel {
    %c0 = arith.constant 0 : index
    %zeros = arith.constant dense<0> : vector<2xi32>
    %sums = memref.alloca() : memref<2xi32>
    vector.store %zeros, %sums[%c0] : memref<2xi32>, vector<2xi32>
    affine.for %row = 0 to 3 {
      affine.for %column = 0 to 2 {
        %x = memref.load %in[%row, %column] : memref<3x2xi32>
        %sum = memref.load %sums[%column] : memref<2xi32>
        %next = arith.addi %sum, %x : i32
        memref.store %next, %sums[%column] : memref<2xi32>
      }
    }
    %all = vector.load %sums[%c0] : memref<2xi32>, vector<2xi32>
    vector.store %all, %out[%c0] : memref<2xi32>, vector<2xi32>
    gpu.return
  }
}
