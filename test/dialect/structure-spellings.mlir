// Spellings that print in another way.
// RUN: vrw-opt %s | FileCheck %s

// CHECK: affine_map<(d0, d1)[s0] -> (d0 + d1 + 5, d0 * 5, d0 * s0, d0 mod 4, d0 * 2 + d1 floordiv 4, d1 mod 2, 0, -3)>
// CHECK: affine_set<(d0) : (-d0 + 16 >= 0, d0 - 3 == 0)>
func.func private @simplified() attributes {
  a = affine_map<(i, j)[n] -> (2 + j + 3 + i, i * 2 + 3 * i, n * i, i - (i floordiv 4) * 4, (i * 8 + j) floordiv 4,
                               (i * 4 + j mod 6) mod 2, (i * 6) mod 3, -5 floordiv 2)>,
  b = affine_set<(i) : (i <= 16, i == 3)>}

// CHECK-LABEL: func @defaults_and_implied_terminators
// CHECK-NEXT:    affine.for %{{.*}} = 0 to %arg0 {
// CHECK-NEXT:    }
// CHECK-NEXT:    scf.for {{.*}} step %arg0 {
// CHECK-NEXT:    }
// CHECK-NEXT:    scf.parallel
// CHECK-NEXT:      scf.reduce
// CHECK-NEXT:    }
// CHECK-NEXT:    memref.store %arg0, %arg1[] : memref<index>
// CHECK:         255: ^bb1
func.func @defaults_and_implied_terminators(%n: index loc("k.c":1:2), %m: memref<index>, %byte: i8) -> () {
  affine.for %i = affine_map<() -> (0)>() to min affine_map<()[n] -> (n)>()[%n] step 1 { affine.yield }
  scf.for %i = %n to %n step %n : index { scf.yield }
  scf.parallel (%i) = (%n) to (%n) step (%n) {}
  memref.store %n, %m[] {nontemporal = false} : memref<index>
  cf.switch %byte : i8, [default: ^exit, -1: ^exit]
^exit:
  func.return
}

// CHECK-LABEL: llvm.func @llvm_defaults(%arg0: i32) {
// CHECK-NEXT:    llvm.add %arg0, %arg0 : i32
// CHECK-NEXT:    llvm.mul %arg0, %arg0 overflow<nsw, nuw> : i32
// CHECK-NEXT:    llvm.call @llvm_defaults(%arg0) : (i32) -> ()
llvm.func external ccc @llvm_defaults(%n: i32) -> !llvm.void {
  %0 = llvm.add %n, %n overflow<none> : i32
  %1 = llvm.mul %n, %n overflow<nuw, nsw> : i32
  llvm.call ccc @llvm_defaults(%n) : (i32) -> ()
  llvm.return
}

// -----

// Blobs print in the order of their first use, and only if they are used.
memref.global @second : memref<2xi8> = dense_resource<b>
memref.global @first : memref<1xi8> = dense_resource<"a b">
memref.global @gone : memref<1xi8> = dense_resource<__elided__>
{-# dialect_resources: {builtin: {"a b": "0x01000000ff", unused: "0x0100000001", b: "0x01000000aB02"}} #-}

// -----

llvm.mlir.global @text("ab")
llvm.func @f(%n: i64) {
  %0 = llvm.alloca %n x !llvm.array< 2 x !llvm.array<3 x ptr> > {alignment = 0} : (i64) -> !llvm.ptr
  llvm.return
}
func.func @g(%n: index) {
  affine.parallel (%i, %j) = (%n, symbol(%n)) to (min(%n), %n + 1) step (1, 1) {}
  scf.forall (%i) = (0) to (%n) step (1) {}
  return
}
