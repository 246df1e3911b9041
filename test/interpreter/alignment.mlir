// A promise of alignment must hold by what compiled code guarantees of the buffer, not by luck.
// RUN: vrw-opt %s --run --split-input-file --verify-diagnostics | FileCheck %s

memref.global @g : memref<16xf32> = dense<1.0> {alignment = 32}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %plain = memref.alloca() : memref<8xf32>
  %0 = vector.load %plain[%c4] {alignment = 16} : memref<8xf32>, vector<4xf32>
  %asked = memref.alloc() {alignment = 128} : memref<8xf32>
  %1 = memref.assume_alignment %asked, 128 : memref<8xf32>
  %vectors = memref.alloc() : memref<2xvector<12xf32>>
  %2 = memref.load %vectors[%c1] {alignment = 64} : memref<2xvector<12xf32>>
  %g = memref.get_global @g : memref<16xf32>
  %3 = memref.load %g[%c0] {alignment = 32} : memref<16xf32>

  // A masked access speaks of its start, and a gather of each lane that is on. If none is, nothing is promised.
  %none = arith.constant dense<false> : vector<4xi1>
  %some = arith.constant dense<[false, true, false, true]> : vector<4xi1>
  %places = arith.constant dense<[0, 1, 2, 5]> : vector<4xi32>
  %4 = vector.maskedload %g[%c4], %some, %0 {alignment = 16} : memref<16xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %5 = vector.maskedload %g[%c1], %none, %0 {alignment = 16} : memref<16xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %6 = vector.expandload %g[%c4], %some, %0 {alignment = 16} : memref<16xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %7 = vector.gather %g[%c1] [%places], %some, %0 {alignment = 8}
    : memref<16xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>

  // A program may look at an address, and align a view for itself.
  %bytes = memref.alloc() : memref<128xi8>
  %address = memref.extract_aligned_pointer_as_index %bytes : memref<128xi8> -> index
  %c63 = arith.constant 63 : index
  %negated = arith.subi %c0, %address : index
  %skipped = arith.andi %negated, %c63 : index
  %view = memref.view %bytes[%skipped][] : memref<128xi8> to memref<16xf32>
  %8 = memref.assume_alignment %view, 64 : memref<16xf32>
  vector.print %skipped : index // CHECK: 48
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<8xf32>
  // expected-error @+1 {{promises an alignment of 16, but its address lies 4 bytes into a buffer that is aligned to 16}}
  %v = vector.load %m[%c1] {alignment = 16} : memref<8xf32>, vector<4xf32>
  return
}

// -----

func.func @main() {
  %c4 = arith.constant 4 : index
  %x = arith.constant 1.0 : f32
  %m = memref.alloca() : memref<8xf32>
  // expected-error @+1 {{promises an alignment of 32, but its address lies 16 bytes into a buffer that is aligned to 16}}
  memref.store %x, %m[%c4] {alignment = 32} : memref<8xf32>
  return
}

// -----

memref.global @g : memref<4xi16> = dense<1>
func.func @main() {
  %g = memref.get_global @g : memref<4xi16>
  // expected-error @+1 {{alignment of 4, but the first element lies 0 bytes into a buffer that is aligned to 2}}
  %a = memref.assume_alignment %g, 4 : memref<4xi16>
  return
}

// -----

func.func @main() {
  %m = memref.alloc() {alignment = 64} : memref<8xf32>
  %s = memref.subview %m[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  // expected-error @+1 {{alignment of 16, but the first element lies 8 bytes into}}
  %a = memref.assume_alignment %s, 16 : memref<4xf32, strided<[1], offset: 2>>
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<8xi32>
  %all = arith.constant dense<true> : vector<2xi1>
  %places = arith.constant dense<[0, 3]> : vector<2xi32>
  // expected-error @+1 {{alignment of 8, but its address lies 12 bytes into}}
  vector.scatter %m[%c0] [%places], %all, %places {alignment = 8} : memref<8xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32>
  return
}

// -----

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @main() {
  %size = llvm.mlir.constant(64 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  llvm.store %size, %p {alignment = 16} : i64, !llvm.ptr
  // expected-error @+1 {{alignment of 32, but its address lies 0 bytes into a buffer that is aligned to 16}}
  %x = llvm.load %p {alignment = 32} : !llvm.ptr -> i64
  llvm.return
}

// -----

func.func @kernel(%m: memref<4xf32> {llvm.align = 64}) {
  return
}
func.func @main() {
  %m = memref.alloc() : memref<4xf32>
  // expected-error @+1 {{'func.call' op promises an alignment of 64, but an argument lies 0 bytes into}}
  call @kernel(%m) : (memref<4xf32>) -> ()
  return
}

// -----

llvm.func @next(%p: !llvm.ptr) -> (!llvm.ptr {llvm.align = 8}) {
  %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i32
  // expected-error @+1 {{alignment of 8, but a result lies 4 bytes into}}
  llvm.return %q : !llvm.ptr
}
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @main() {
  %size = llvm.mlir.constant(64 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  // expected-note @+1 {{called from here}}
  %q = llvm.call @next(%p) : (!llvm.ptr) -> !llvm.ptr
  llvm.return
}
