// What a loop and its indices cost on a GPU, and where the cheaper forms would be wrong.
// REQUIRES: ptxas
// RUN: vrw-opt %s --emit=ptx --bare-pointers | FileCheck %s
// RUN: run-ptx %s --kernel sums f*16 14 --threads 4 | FileCheck %s --check-prefix=SUMS
// RUN: run-ptx %s --kernel sums f*16 0x8000000000000000 --threads 4 | FileCheck %s --check-prefix=NONE
// RUN: run-ptx %s --kernel fills_shared i*8 7 --threads 2 | FileCheck %s --check-prefix=SHARED
// RUN: run-ptx %s --kernel ends_early q*8 0x4000000000000000 | FileCheck %s --check-prefix=EARLY
// RUN: run-ptx %s --kernel small_indices q*16 --threads 4 --check-facts | FileCheck %s --check-prefix=SMALL
// RUN: run-ptx %s --kernel column q*32 q*4 5 2 | FileCheck %s --check-prefix=COLUMN

gpu.module @kernels {
  // The sum has one register from before the first test to the store. The pointer ends the loop, and no counter.
  // CHECK-LABEL: .entry sums
  // CHECK:         mov.b32 [[SUM:%r[0-9]+]], 0;
  // CHECK-NOT:     mov.b32
  // CHECK:         ld.global.b32 {{.*}}, [[[POINTER:%rd[0-9]+]]];
  // CHECK-NEXT:    add.rn.f32 [[NEXT:%r[0-9]+]], [[SUM]],
  // CHECK-NEXT:    add.s64 [[MOVED:%rd[0-9]+]], [[POINTER]], 16;
  // CHECK-NEXT:    setp.lt.s64 {{.*}}, [[MOVED]],
  // CHECK-NEXT:    mov.b32 [[SUM]], [[NEXT]];
  // CHECK-NOT:     mov.b32
  // CHECK:         st.global.b32 {{.*}}, [[SUM]];
  // SUMS: argument 0: 24 28 18 21 4 5
  // NONE: argument 0: 0 0 0 0 4 5
  gpu.func @sums(%data: memref<16xf32>, %count: index) kernel {
    %c4 = arith.constant 4 : index
    %zero = arith.constant 0.0 : f32
    %thread = gpu.thread_id x
    %sum = scf.for %i = %thread to %count step %c4 iter_args(%total = %zero) -> f32 {
      %x = memref.load %data[%i] : memref<16xf32>
      %next = arith.addf %total, %x : f32
      scf.yield %next : f32
    }
    memref.store %sum, %data[%thread] : memref<16xf32>
    gpu.return
  }

  // CHECK-LABEL: .entry fills_shared
  // CHECK:         st.shared
  // CHECK-NOT:     setp.lt.s64
  // CHECK:         setp.lt.s32
  // SHARED: argument 0: 5 6 2 3
  gpu.func @fills_shared(%data: memref<8xi32>, %count: index) workgroup(%tile: memref<8xi32, 3>) kernel {
    %c2 = arith.constant 2 : index
    %thread = gpu.thread_id x
    scf.for %i = %thread to %count step %c2 {
      %x = memref.load %data[%i] : memref<8xi32>
      memref.store %x, %tile[%i] : memref<8xi32, 3>
    }
    gpu.barrier
    %at = affine.apply affine_map<(t) -> (t + 5)>(%thread)
    %y = memref.load %tile[%at] : memref<8xi32, 3>
    memref.store %y, %data[%thread] : memref<8xi32>
    gpu.return
  }

  // This loop ends early, so its bound says nothing of memory. A pointer to its end would wrap round to its start.
  // EARLY: argument 0: 1 2 3 4 5 6 6 7
  gpu.func @ends_early(%data: memref<8xi64>, %count: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i64
    %last = arith.constant 5 : i64
    %has_any = arith.cmpi slt, %c0, %count : index
    cf.cond_br %has_any, ^start, ^end
  ^start:
    cf.br ^trip(%c0 : index)
  ^trip(%i: index):
    %x = memref.load %data[%i] : memref<8xi64>
    %y = arith.addi %x, %one : i64
    memref.store %y, %data[%i] : memref<8xi64>
    %is_found = arith.cmpi eq, %x, %last : i64
    cf.cond_br %is_found, ^end, ^on
  ^on:
    %next = arith.addi %i, %c1 : index
    %goes_on = arith.cmpi slt, %next, %count : index
    cf.cond_br %goes_on, ^trip(%next : index), ^end
  ^end:
    gpu.return
  }

  // What fits in a word is computed in one, with its sign if it has one. The last product does not fit.
  // CHECK-LABEL: .entry small_indices
  // CHECK-NOT:     {{div|shr|setp.*}}.{{[su]}}64
  // CHECK:         mul.wide.u32 {{.*}}, 0x7FFFFFFF;
  // SMALL: argument 0: -1 0 0 0 -1 0 0 2.14748365e+09 0 1 1 4.29496729e+09 0 1 1 6.44245094e+09
  gpu.func @small_indices(%out: memref<4x4xindex>) kernel {
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %large = arith.constant 0x7fffffff : index
    %thread = gpu.thread_id x
    %centred = arith.subi %thread, %c2 : index
    %half = affine.apply affine_map<(c) -> (c floordiv 2)>(%centred)
    %third = affine.apply affine_map<(t) -> ((t + 1) floordiv 3)>(%thread)
    %is_near = arith.cmpi ult, %centred, %c3 : index
    %near = arith.index_castui %is_near : i1 to index
    %product = arith.muli %thread, %large : index
    %row = vector.from_elements %half, %third, %near, %product : vector<4xindex>
    %c0 = arith.constant 0 : index
    vector.store %row, %out[%thread, %c0] : memref<4x4xindex>, vector<4xindex>
    gpu.return
  }

  // Rows of a dynamic stride are reached from one of them, whichever way they lie.
  // CHECK-LABEL: .entry column
  // CHECK:         mul.lo.s64 {{.*}}, -8;
  // CHECK:         mul.lo.s64 {{.*}}, 24;
  // COLUMN: argument 1: 6 11 26 3
  gpu.func @column(%data: memref<32xi64>, %out: memref<3xi64>, %stride: index, %row: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %matrix = memref.reinterpret_cast %data to offset: [0], sizes: [6, 5], strides: [%stride, 1]
      : memref<32xi64> to memref<6x5xi64, strided<[?, 1]>>
    %before = affine.load %matrix[symbol(%row) - 1, 1] : memref<6x5xi64, strided<[?, 1]>>
    %own = memref.load %matrix[%row, %c1] : memref<6x5xi64, strided<[?, 1]>>
    %after = affine.load %matrix[symbol(%row) + 3, 1] : memref<6x5xi64, strided<[?, 1]>>
    %all = vector.from_elements %before, %own, %after : vector<3xi64>
    vector.store %all, %out[%c0] : memref<3xi64>, vector<3xi64>
    gpu.return
  }
}
