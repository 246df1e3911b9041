// REQUIRES: ptxas
// RUN: vrw-opt %s --emit=ptx --bare-pointers | FileCheck %s
// RUN: run-ptx %s --kernel either i*2 0 | FileCheck %s --check-prefix=GLOBAL
// RUN: run-ptx %s --kernel either i*2 1 | FileCheck %s --check-prefix=STACK
// RUN: run-ptx %s --kernel tables i*4 --threads 4 | FileCheck %s --check-prefix=TABLES
// RUN: run-ptx %s --kernel dynamic_stack i*2 3 | FileCheck %s --check-prefix=DYNAMIC
// RUN: run-ptx %s --kernel aligned_arguments i*4 i*5 | FileCheck %s --check-prefix=ALIGNED
// RUN: run-ptx %s --kernel misaligned B*24 | FileCheck %s --check-prefix=MISALIGNED
// RUN: run-ptx %s --kernel misaligned_view B*24 | FileCheck %s --check-prefix=VIEW
// RUN: run-ptx %s --kernel shared_global i*4 --threads 4 | FileCheck %s --check-prefix=SHARED

gpu.module @kernels {
  // CHECK-LABEL: .entry as_wide_as_aligned(
  // CHECK:      ld.global.v4.b32 {{.*}}]
  // CHECK-NEXT: ld.global.v2.b32 {{.*}}+16]
  // CHECK-NEXT: ld.global.b32 {{.*}}+24]
  // CHECK-COUNT-3: st.global.v2.b32
  // CHECK-NEXT: st.global.b32
  gpu.func @as_wide_as_aligned(%from: memref<64xf32>, %to: memref<64xf32>, %i: index) kernel {
    %v = vector.load %from[%i] {alignment = 16} : memref<64xf32>, vector<7xf32>
    vector.store %v, %to[%i] {alignment = 8} : memref<64xf32>, vector<7xf32>
    gpu.return
  }

  // CHECK-LABEL: .entry never_wider(
  // CHECK-COUNT-4: ld.global.b16
  // CHECK-NOT:  .v2
  // CHECK-COUNT-4: st.global.b16
  gpu.func @never_wider(%from: memref<64xf16>, %to: memref<64xf16>, %i: index) kernel {
    %v = vector.load %from[%i] : memref<64xf16>, vector<4xf16>
    vector.store %v, %to[%i] : memref<64xf16>, vector<4xf16>
    gpu.return
  }

  // An alignment below the element's counts too, as in blocks of weights that follow an f16 scale.
  // CHECK-LABEL: .entry misaligned(
  // CHECK-COUNT-4: ld.global.b16
  // CHECK-COUNT-8: st.global.b8
  // MISALIGNED: argument 0: 0 1 2 3 4 5 6 7 8 9 10 11 12 2 3 4 5 6 7 8 9 21 22 23
  llvm.func @misaligned(%p: !llvm.ptr) attributes {nvvm.kernel} {
    %from = llvm.getelementptr %p[2] : (!llvm.ptr) -> !llvm.ptr, i8
    %to = llvm.getelementptr %p[13] : (!llvm.ptr) -> !llvm.ptr, i8
    %x = llvm.load %from {alignment = 2} : !llvm.ptr -> f64
    llvm.store %x, %to {alignment = 1} : f64, !llvm.ptr
    llvm.return
  }

  // VIEW: argument 0: 0 1 6 7 8 9 2 3 4 5 10 11 12 13 2 3 4 5 18 19 20 21 22 23
  gpu.func @misaligned_view(%bytes: memref<24xi8>) kernel {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %all = arith.constant dense<true> : vector<2xi1>
    %order = arith.constant dense<[1, 0]> : vector<2xi32>
    %words = memref.view %bytes[%c2][] : memref<24xi8> to memref<4xi32>
    %first = memref.load %words[%c0] {alignment = 2} : memref<4xi32>
    %swapped = vector.gather %words[%c0] [%order], %all, %order {alignment = 2}
      : memref<4xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
    vector.store %swapped, %words[%c0] {alignment = 2} : memref<4xi32>, vector<2xi32>
    memref.store %first, %words[%c3] {alignment = 2} : memref<4xi32>
    gpu.return
  }

  // A private declaration defines workgroup memory, which has no cache to be fetched into.
  // CHECK:     {{^}}.shared .align 4 .b8 tile[16];
  // CHECK:     .entry shared_global(
  // CHECK-NOT: prefetch
  // SHARED: argument 0: 3 2 1 0
  memref.global "private" @tile : memref<4xi32, 3>
  gpu.func @shared_global(%data: memref<4xi32>) kernel {
    %i = gpu.thread_id x
    %mirror = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %tile = memref.get_global @tile : memref<4xi32, 3>
    %x = memref.load %data[%i] : memref<4xi32>
    memref.store %x, %tile[%i] : memref<4xi32, 3>
    gpu.barrier
    memref.prefetch %tile[%mirror], read, locality<3>, data : memref<4xi32, 3>
    %y = memref.load %tile[%mirror] : memref<4xi32, 3>
    memref.store %y, %data[%i] : memref<4xi32>
    gpu.return
  }

  // CHECK-LABEL: .entry far_and_volatile(
  // CHECK: add.s64 {{.*}}, 0x400000000;
  // CHECK: ld.volatile.global.b32
  llvm.func @far_and_volatile(%p: !llvm.ptr<1>, %i: i64) attributes {nvvm.kernel} {
    %distance = llvm.mlir.constant(4294967296 : i64) : i64
    %far = llvm.getelementptr %p[%distance] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, i32
    %unused = llvm.load volatile %far : !llvm.ptr<1> -> i32
    llvm.return
  }

  // An address that may be the stack's stays generic, also when only a loop's later rounds make it so.
  // CHECK-LABEL: .entry either(
  // CHECK: st.local.b32
  // CHECK: ld.b32
  // CHECK: st.global.b32
  // GLOBAL: argument 0: 1 1
  // STACK:  argument 0: 7 1
  gpu.func @either(%data: memref<2xi32>, %last: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %seven = arith.constant 7 : i32
    %own = memref.alloca() : memref<2xi32>
    memref.store %seven, %own[%c1] : memref<2xi32>
    %end = arith.addi %last, %c1 : index
    %r:2 = scf.for %i = %c0 to %end step %c1 iter_args(%from = %data, %x = %seven) -> (memref<2xi32>, i32) {
      %read = memref.load %from[%c1] : memref<2xi32>
      scf.yield %own, %read : memref<2xi32>, i32
    }
    memref.store %r#1, %data[%c0] : memref<2xi32>
    gpu.return
  }

  // CHECK-DAG: .const .align {{.*}} .b8 squares[16] = {
  // CHECK-DAG: .visible .global .align {{.*}} .b8 hundreds[16] = {
  // CHECK-LABEL: .entry tables(
  // CHECK-DAG: ld.const.b32
  // CHECK-DAG: ld.global.b32
  // TABLES: argument 0: 100 101 104 109
  memref.global "private" constant @squares : memref<4xi32, 4> = dense<[0, 1, 4, 9]>
  memref.global @hundreds : memref<4xi32> = dense<100>
  gpu.func @tables(%out: memref<4xi32, 1>) kernel {
    %i = gpu.thread_id x
    %squares = memref.get_global @squares : memref<4xi32, 4>
    %hundreds = memref.get_global @hundreds : memref<4xi32>
    memref.prefetch %hundreds[%i], read, locality<3>, data : memref<4xi32>
    %a = memref.load %squares[%i] : memref<4xi32, 4>
    %b = memref.load %hundreds[%i] : memref<4xi32>
    %sum = arith.addi %a, %b : i32
    memref.store %sum, %out[%i] : memref<4xi32, 1>
    gpu.return
  }

  // CHECK-LABEL: .entry dynamic_stack(
  // CHECK: alloca.u64
  // DYNAMIC: argument 0: 1 1
  gpu.func @dynamic_stack(%data: memref<2xi32>, %size: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %own = memref.alloca(%size) : memref<?xi32>
    %last = arith.subi %size, %c1 : index
    %x = memref.load %data[%c1] : memref<2xi32>
    memref.store %x, %own[%last] : memref<?xi32>
    %c2 = arith.constant 2 : index
    %y = memref.load %own[%c2] : memref<?xi32>
    memref.store %y, %data[%c0] : memref<2xi32>
    gpu.return
  }

  // CHECK-LABEL: .entry aligned_arguments(
  // CHECK: ld.global.v4.b32
  // CHECK-COUNT-4: st.global.b32
  // ALIGNED: argument 1: 0 0 1 2 3
  gpu.func @aligned_arguments(%from: memref<4xi32> {llvm.align = 16}, %to: memref<5xi32> {llvm.align = 16}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %v = vector.load %from[%c0] : memref<4xi32>, vector<4xi32>
    vector.store %v, %to[%c1] : memref<5xi32>, vector<4xi32>
    gpu.return
  }

  // The address without its offset lies before the stack, where cvta is undefined.
  // CHECK-LABEL: .entry before_the_stack(
  // CHECK: add.s64 [[WHOLE:%rd[0-9]+]], %rd{{[0-9]+}}, 4000;
  // CHECK-NEXT: cvta.to.local.u64 %rd{{[0-9]+}}, [[WHOLE]];
  gpu.func @before_the_stack(%data: memref<i32>, %negative: index) kernel {
    %c1000 = arith.constant 1000 : index
    %own = memref.alloca() : memref<4xi32>
    %i = arith.addi %negative, %c1000 : index
    %x = memref.load %own[%i] : memref<4xi32>
    memref.store %x, %data[] : memref<i32>
    gpu.return
  }
}
