// Parameters have the source's names as far as C allows, and are const where nothing can write through them.
// RUN: rm -f %t.h && vrw-opt %s --emit=aarch64 --bare-pointers -o %t.s --header=%t.h
// RUN: FileCheck %s --input-file=%t.h
// RUN: cc -fsyntax-only -Wall -Wextra -Werror -include errno.h -include complex.h -x c %t.h
// RUN: vrw-opt %s --emit=header --bare-pointers | cmp - %t.h

// The names outlast the rewrites.
// RUN: vrw-opt %s --canonicalize --cse --emulate-narrow-types --emit=header --bare-pointers | cmp - %t.h

// A failure on either side leaves both files as they were.
// RUN: rm -rf %t && mkdir %t && echo old > %t/k.s && echo old > %t/k.h
// RUN: exits-with 1 vrw-opt %s --emit=aarch64 -o %t/k.s --header=%t/missing/k.h
// RUN: echo 'func.func @a.b() { return }' | exits-with 1 vrw-opt --emit=aarch64 -o %t/k.s --header=%t/k.h
// RUN: exits-with 1 vrw-opt %s --emit=aarch64 -o /dev/full --header=%t/k.h
// RUN: cat %t/k.s %t/k.h | grep -c -x old | grep -x 2 && ls -A %t | count 2

// RUN: exits-with 2 vrw-opt %s --header=%t/k.h 2>&1 | grep 'goes with the assembly'
// RUN: exits-with 2 vrw-opt %s --emit=aarch64 -o %t/k.h --header=%t/k.h 2>&1 | grep 'the same file'

// CHECK:      // func.func @names(
// CHECK-NEXT: //     %a: memref<?xi8>,
// CHECK:      //     %7: i8) -> (i8, i8)
// CHECK-NEXT: void names(
// CHECK-NEXT:   int8_t *result0,
// CHECK-NEXT:   int8_t *result1,
// CHECK-NEXT:   const int8_t *a_allocated, const int8_t *a_aligned, int64_t a_offset,
// CHECK-NEXT:   int64_t a_size0, int64_t a_stride0,
// CHECK-NEXT:   int8_t a_offset_7,
// CHECK-NEXT:   int8_t result0_8,
// CHECK-NEXT:   int8_t arg_errno,
// CHECK-NEXT:   int8_t arg_I,
// CHECK-NEXT:   int8_t arg_int8_t,
// CHECK-NEXT:   int8_t arg___x86_64,
// CHECK-NEXT:   int8_t arg7);
func.func @names(%a: memref<?xi8>, %a.offset: i8, %result0: i8, %errno: i8, %I: i8, %int8_t: i8, %__x86_64: i8, %7: i8)
    -> (i8, i8) {
  return %errno, %I : i8, i8
}

func.func private @external(memref<4xf32>)
func.func private @copy(%from: memref<4xf32>, %to: memref<4xf32>) {
  memref.copy %from, %to : memref<4xf32> to memref<4xf32>
  return
}

// CHECK:      int64_t through_views_and_calls(
// CHECK-NEXT:   const float *source,
// CHECK-NEXT:   {{^ *}}float *target,
// CHECK-NEXT:   {{^ *}}float *lent,
// CHECK-NEXT:   {{^ *}}float *counted);
func.func @through_views_and_calls(%source: memref<2x2xf32>, %target: memref<2x2xf32>, %lent: memref<4xf32>,
                                   %counted: memref<4xf32>) -> index {
  %from = memref.collapse_shape %source [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  %to = memref.collapse_shape %target [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  call @copy(%from, %to) : (memref<4xf32>, memref<4xf32>) -> ()
  call @external(%lent) : (memref<4xf32>) -> ()
  %address = memref.extract_aligned_pointer_as_index %counted : memref<4xf32> -> index
  return %address : index
}

// The buffers change places in each trip, so both are written.
// CHECK:      void through_a_loop(
// CHECK-NEXT:   const float *table,
// CHECK-NEXT:   {{^ *}}float *ping,
// CHECK-NEXT:   {{^ *}}float *pong,
func.func @through_a_loop(%table: memref<f32>, %ping: memref<f32>, %pong: memref<f32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%t = %table, %a = %ping, %b = %pong)
      -> (memref<f32>, memref<f32>, memref<f32>) {
    %x = memref.load %t[] : memref<f32>
    memref.store %x, %a[] : memref<f32>
    scf.yield %t, %b, %a : memref<f32>, memref<f32>, memref<f32>
  }
  return
}

// CHECK:      void through_branches(
// CHECK-NEXT:   const void *from,
// CHECK-NEXT:   {{^ *}}void *to,
// CHECK-NEXT:   {{^ *}}void *kept);
llvm.func @through_branches(%from: !llvm.ptr, %to: !llvm.ptr, %kept: !llvm.ptr) {
  llvm.br ^next(%from, %to : !llvm.ptr, !llvm.ptr)
^next(%p: !llvm.ptr, %q: !llvm.ptr):
  %second = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  %where = llvm.load %second : !llvm.ptr -> !llvm.ptr
  llvm.store %where, %q : !llvm.ptr, !llvm.ptr
  llvm.store %kept, %where : !llvm.ptr, !llvm.ptr
  llvm.return
}
