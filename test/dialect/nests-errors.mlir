// What the verifier refuses of nests, indices, LLVM's globals and the host's side of gpu. mlir-opt refuses each too.
// RUN: vrw-opt %s --split-input-file --verify-diagnostics

func.func @f(%n: index) {
  // expected-error @+1 {{the number of lower bounds and steps to be 1, but found 2}}
  scf.forall (%i, %j) in (%n) {}
  return
}
// -----
func.func @f(%x: f32) {
  // expected-error @+1 {{a kind of reduction that does not fit f32}}
  %r = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 { affine.yield %x : f32 }
  return
}
// -----
func.func @f() {
  // expected-error @+1 {{the number of lower and upper bounds to be 2, but found 1}}
  affine.parallel (%i, %j) = (0) to (4, 4) {}
  return
}
// -----
func.func @f(%n: index) {
  // expected-error @+1 {{the number of sizes to be 3, but found 1}}
  %r:3 = affine.delinearize_index %n into (4) : index, index, index
  return
}
// -----
func.func @f(%n: index) {
  // expected-error @+1 {{sizes that are positive, but found 0}}
  %r:2 = affine.delinearize_index %n into (4, 0) : index, index
  return
}
// -----
func.func @f(%n: i32) {
  // expected-error @+1 {{an index on one side and an integer on the other}}
  %r = index.casts %n : i32 to i64
  return
}
// -----
func.func @f(%n: i32) {
  %r = memref.alloca_scope -> (i64) {
    // expected-error @+1 {{the scope's results}}
    memref.alloca_scope.return %n : i32
  }
  return
}
// -----
// expected-error @+1 {{its string to have type !llvm.array<2 x i8>}}
llvm.mlir.global @text("ab") : !llvm.array<3 x i8>
// -----
llvm.mlir.global @shared() {addr_space = 3 : i32} : i32
llvm.func @f() {
  // expected-error @+1 {{a pointer into the address space of @shared}}
  %p = llvm.mlir.addressof @shared : !llvm.ptr
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{cannot index !llvm.array<2 x i8> with 3 indices}}
  %q = llvm.getelementptr %p[0, 1, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i8>
  llvm.return
}
// -----
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @k(%x: f32) kernel { gpu.return }
  }
  func.func @f(%n: index) {
    // expected-error @+1 {{its arguments to match the kernel's (f32), but found (index)}}
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%n : index)
    return
  }
}
// -----
func.func @f(%m: memref<4xf32>, %x: i32) {
  // expected-error @+1 {{its value to have type f32}}
  gpu.memset %m, %x : memref<4xf32>, i32
  return
}
