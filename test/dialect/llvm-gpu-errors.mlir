// RUN: vrw-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected types that LLVM can pass, found index}}
llvm.func @takes_index(index)
// -----
// expected-error @below {{has no body, so its linkage must be external or extern_weak}}
llvm.func internal @declared()
// -----
// expected-error @below {{expects llvm.noalias on a pointer, but found it on i32}}
llvm.func @noalias_integer(i32 {llvm.noalias})
// -----
// expected-error @below {{expects an integer for llvm.align, but found unit}}
func.func private @align_without_number(memref<f32> {llvm.align})
// -----
llvm.func @calls_with_too_few(%n: i32) {
  // expected-error @below {{expects its operands to match the callee's inputs (i32), but found ()}}
  llvm.call @calls_with_too_few() : () -> ()
  llvm.return
}
// -----
llvm.func @variadic(%n: i32, ...) {
  // expected-error @below {{calls a variadic function, so it needs vararg(type)}}
  llvm.call @variadic(%n, %n) : (i32, i32) -> ()
  llvm.return
}
// -----
llvm.func @double_for_float() {
  // expected-error @below {{cannot make f32 of 1.000000e+00 : f64}}
  %0 = llvm.mlir.constant(1.0) : f32
  llvm.return
}
// -----
llvm.func @extension_narrows(%n: i32) {
  // expected-error @below {{expects a result with wider elements, but found i32 to i8}}
  %0 = llvm.sext %n : i32 to i8
  llvm.return
}
// -----
llvm.func @shuffle_of_scalable(%v: vector<[4]xi32>) {
  // expected-error @below {{expects a mask of zeros for scalable vectors}}
  %0 = llvm.shufflevector %v, %v [0, 1] : vector<[4]xi32>
  llvm.return
}
// -----
llvm.func @indexes_into_scalar(%p: !llvm.ptr) {
  // expected-error @below {{cannot index f32 with 2 indices}}
  %0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, f32
  llvm.return
}
// -----
llvm.func @one_pointer_of_many_indices(%p: !llvm.ptr, %i: vector<4xi8>) {
  // expected-error @below {{vector<4x!llvm.ptr>}}
  %0 = llvm.getelementptr %p[%i] : (!llvm.ptr, vector<4xi8>) -> !llvm.ptr, f32
  llvm.return
}
// -----
llvm.func @one_pointer_of_many_bases(%p: vector<2x!llvm.ptr>) {
  // expected-error @below {{vector<2x!llvm.ptr>}}
  %0 = llvm.getelementptr %p[1] : (vector<2x!llvm.ptr>) -> !llvm.ptr, f32
  llvm.return
}
// -----
llvm.func @indices_of_another_shape(%p: vector<2x!llvm.ptr>, %i: vector<4xi8>) {
  // expected-error @below {{expects vectors of one shape}}
  %0 = llvm.getelementptr %p[%i] : (vector<2x!llvm.ptr>, vector<4xi8>) -> vector<2x!llvm.ptr>, f32
  llvm.return
}
// -----
llvm.func @pointer_into_another_space(%p: !llvm.ptr<3>) {
  // expected-error @below {{!llvm.ptr<3>}}
  %0 = llvm.getelementptr %p[1] : (!llvm.ptr<3>) -> !llvm.ptr<1>, f32
  llvm.return
}
// -----
llvm.func @atomic_without_alignment(%p: !llvm.ptr) {
  // expected-error @below {{is atomic, so it needs an alignment}}
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32
  llvm.return
}
// -----
// expected-error @below {{cannot have nvvm.kernel, which belongs on an llvm.func}}
func.func private @kernel() attributes {nvvm.kernel}
// -----
gpu.module @m {
  // expected-error @below {{is a kernel, so it cannot have results}}
  gpu.func @kernel(%n: i32) -> i32 kernel {
    gpu.return %n : i32
  }
}
// -----
gpu.module @m {
  // expected-error @below {{expects a memref in workgroup memory}}
  gpu.func @elsewhere() workgroup(%m: memref<4xf32, #gpu.address_space<global>>) kernel {
    gpu.return
  }
}
