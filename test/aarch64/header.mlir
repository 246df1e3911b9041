// RUN: vrw-opt %s --split-input-file --verify-diagnostics --emit=header --bare-pointers --symbol-suffix=_v2 | FileCheck %s

// A header compiles alone, and may be included twice.
// RUN: echo "func.func @pair() -> (i8, f32) attributes {llvm.emit_c_interface} { %%a = ub.poison : i8 %%b = ub.poison : f32 return %%a, %%b : i8, f32 }" | vrw-opt --emit=header -o %t.h
// RUN: cc -fsyntax-only -Werror -include %t.h -x c %t.h

// CHECK-NOT: arm_neon.h
// CHECK:      // func.func @tile(%static: memref<8x8xi8>, %dynamic: memref<?xf32>, %flag: i1) -> f32
// CHECK-NEXT: float tile_v2(
// CHECK-NEXT:     const int8_t *arg_static,
// CHECK-NEXT:     const float *dynamic_allocated, const float *dynamic_aligned, int64_t dynamic_offset,
// CHECK-NEXT:     int64_t dynamic_size0, int64_t dynamic_stride0,
// CHECK-NEXT:     bool flag);
// CHECK-NOT: hidden
// CHECK-NOT: elsewhere
func.func @tile(%static: memref<8x8xi8>, %dynamic: memref<?xf32>, %flag: i1) -> f32 {
  %zero = arith.constant 0.0 : f32
  return %zero : f32
}
func.func private @hidden() {
  return
}
func.func private @elsewhere()

// -----

// expected-error @+1 {{has a name that C or C++ cannot declare}}
func.func @layer.0() {
  return
}

// -----

// expected-error @+1 {{uses the type i128, which cannot be compiled}}
func.func @wide(%x: i128) {
  return
}
