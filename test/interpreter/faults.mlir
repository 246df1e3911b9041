// What a program may not do is an error at the op, with the values involved.
// RUN: vrw-opt %s --run --split-input-file --verify-diagnostics

func.func @divide(%a: vector<2xi32>, %b: vector<2xi32>) -> vector<2xi32> {
  // expected-error @+1 {{'arith.divsi' op divides -8 by zero}}
  %r = arith.divsi %a, %b : vector<2xi32>
  return %r : vector<2xi32>
}
func.func @main() {
  %a = arith.constant dense<[7, -8]> : vector<2xi32>
  %b = arith.constant dense<[1, 0]> : vector<2xi32>
  // expected-note @+1 {{called from here}}
  %r = call @divide(%a, %b) : (vector<2xi32>, vector<2xi32>) -> vector<2xi32>
  return
}

// -----

func.func @main() {
  %least = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  // expected-error @+1 {{divides -128 by -1, which overflows}}
  %r = arith.remsi %least, %minus : i8
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %poison = ub.poison : index
  // expected-error @+1 {{has poison as its divisor}}
  %r = arith.divui %c1, %poison : index
  return
}

// -----

func.func @main() {
  %zero = arith.constant 0 : i8
  %minus = arith.constant -2 : i8
  // expected-error @+1 {{raises 0 to the power -2}}
  %r = math.ipowi %zero, %minus : i8
  return
}

// -----

func.func @main() {
  %c4 = arith.constant 4 : index
  %minus_one = arith.constant -1 : index
  // expected-error @+1 {{divides 4 by -1, but an affine divisor must be positive}}
  %r = affine.apply affine_map<()[a, b] -> (a mod b)>()[%c4, %minus_one]
  return
}

// -----

func.func @main() {
  %byte = arith.constant 1 : i8
  %shifted = arith.shli %byte, %byte overflow<nsw> : i8
  %far = arith.constant 8 : i8
  %poison = arith.shli %shifted, %far : i8
  %condition = arith.cmpi eq, %poison, %byte : i8
  // expected-error @+1 {{has poison as the condition of a branch}}
  scf.if %condition {
  }
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<i1>
  %never_written = memref.load %m[] : memref<i1>
  // expected-error @+1 {{has poison as the condition of a branch}}
  cf.cond_br %never_written, ^end, ^end
^end:
  return
}

// -----

func.func @main() {
  %poison = ub.poison : i32
  // expected-error @+1 {{has poison as the flag of a branch}}
  cf.switch %poison : i32, [default: ^end]
^end:
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %poison = ub.poison : index
  // expected-error @+1 {{has poison as a bound or step of its loop}}
  scf.for %i = %c0 to %poison step %c1 {
  }
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.subi %c1, %c1 : index
  // expected-error @+1 {{has step 0, which is not positive}}
  scf.for %i = %c0 to %c1 step %zero {
  }
  return
}

// -----

func.func @main() {
  %poison = ub.poison : () -> ()
  // expected-error @+1 {{has poison as its callee}}
  func.call_indirect %poison() : () -> ()
  return
}

// -----

func.func @main() {
  %false = arith.constant false
  // expected-error @+1 {{'cf.assert' op fails: 100% wrong}}
  cf.assert %false, "100% wrong"
  return
}

// -----

func.func @main() {
  // expected-error @+1 {{'ub.unreachable' op is reached}}
  ub.unreachable
}

// -----

// The element lies in the buffer, but not in the view.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %byte = arith.constant 1 : i8
  %m = memref.alloca() : memref<4x4xi8>
  %tile = memref.subview %m[1, 0] [2, 2] [1, 1] : memref<4x4xi8> to memref<2x2xi8, strided<[4, 1], offset: 4>>
  // expected-error @+1 {{writes element [0, 2] of a memref with offset = 4 sizes = [2, 2] strides = [4, 1]}}
  memref.store %byte, %tile[%c0, %c2] : memref<2x2xi8, strided<[4, 1], offset: 4>>
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloca() : memref<4x4xi8>
  // expected-error @+1 {{is out of bounds: it reads element [3, 4] of}}
  %r = vector.load %m[%c3, %c1] : memref<4x4xi8>, vector<4xi8>
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %byte = arith.constant 1 : i8
  %m = memref.alloca() : memref<4x4xi8>
  // expected-error @+1 {{is out of bounds: it reads element [0, 4] of}}
  %r = vector.transfer_read %m[%c0, %c1], %byte {in_bounds = [true]} : memref<4x4xi8>, vector<4xi8>
  return
}

// -----

// Padding covers the end of a dimension, not its start.
func.func @main() {
  %minus_one = arith.constant -1 : index
  %byte = arith.constant 1 : i8
  %m = memref.alloca() : memref<4xi8>
  // expected-error @+1 {{is out of bounds: it reads element [-1] of}}
  %r = vector.transfer_read %m[%minus_one], %byte : memref<4xi8>, vector<4xi8>
  return
}

// -----

func.func @main() {
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<4xi8>
  %steps = arith.constant dense<[1, 100]> : vector<2xi8>
  %all = arith.constant dense<true> : vector<2xi1>
  // expected-error @+1 {{is out of bounds: it writes element [101] of}}
  vector.scatter %m[%c1][%steps], %all, %steps : memref<4xi8>, vector<2xi8>, vector<2xi1>, vector<2xi8>
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<6xi8>
  %words = memref.view %m[%c0][] : memref<6xi8> to memref<2xi32>
  // expected-error @+1 {{it touches 4 bytes at offset 4 of a buffer of 6}}
  %r = memref.load %words[%c1] : memref<2xi32>
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<4xi8>
  %poison = ub.poison : index
  // expected-error @+1 {{has poison as an index}}
  %r = memref.load %m[%poison] : memref<4xi8>
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %byte = arith.constant 1 : i8
  %m = memref.alloca() : memref<4xi8>
  %mask = ub.poison : vector<4xi1>
  // expected-error @+1 {{has poison as a lane of its mask}}
  %r = vector.transfer_read %m[%c0], %byte, %mask : memref<4xi8>, vector<4xi8>
  return
}

// -----

func.func @main() {
  %m = ub.poison : memref<i8>
  // expected-error @+1 {{has poison as its memref}}
  %r = memref.load %m[] : memref<i8>
  return
}

// -----

// Another buffer has taken its room.
func.func @main() {
  %byte = arith.constant 1 : i8
  %m = memref.alloc() : memref<i8>
  memref.dealloc %m : memref<i8>
  %other = memref.alloc() : memref<i8>
  // expected-error @+1 {{uses the buffer at 0x180000010 after its dealloc}}
  memref.store %byte, %m[] : memref<i8>
  return
}

// -----

func.func @main() {
  %m = memref.alloc() : memref<i8>
  memref.dealloc %m : memref<i8>
  // expected-error @+1 {{after its dealloc}}
  memref.dealloc %m : memref<i8>
  return
}

// -----

func.func @escapes() -> memref<i8> {
  %m = memref.alloca() : memref<i8>
  return %m : memref<i8>
}
func.func @main() {
  %m = call @escapes() : () -> memref<i8>
  // expected-error @+1 {{after the end of its alloca's scope}}
  %r = memref.load %m[] : memref<i8>
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<i8>
  // expected-error @+1 {{frees a buffer on the stack}}
  memref.dealloc %m : memref<i8>
  return
}

// -----

memref.global constant @g : memref<i8> = dense<1>
func.func @main() {
  %byte = arith.constant 1 : i8
  %m = memref.get_global @g : memref<i8>
  // expected-error @+1 {{writes to a constant global}}
  memref.store %byte, %m[] : memref<i8>
  return
}

// -----

func.func @main() {
  %minus_one = arith.constant -1 : index
  // expected-error @+1 {{is given the negative size -1}}
  %m = memref.alloc(%minus_one) : memref<?xi8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %m = memref.alloca(%c3) : memref<?xi8>
  // expected-error @+1 {{gives a memref with offset = 0 sizes = [3] strides = [1], which is no memref<4xi8>}}
  %r = memref.cast %m : memref<?xi8> to memref<4xi8>
  return
}

// -----

func.func @main() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloca(%c3) : memref<?xi8>
  %n = memref.alloca(%c4) : memref<?xi8>
  // expected-error @+1 {{copies a memref with offset = 0 sizes = [3] strides = [1] to one with offset = 0 sizes = [4]}}
  memref.copy %m, %n : memref<?xi8> to memref<?xi8>
  return
}

// -----

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloca(%c3) : memref<?xi8>
  // expected-error @+1 {{expands a dimension of 3 elements into 4}}
  %r = memref.expand_shape %m [[0, 1]] output_shape [%c2, 2] : memref<?xi8> into memref<?x2xi8>
  return
}

// -----

func.func @main() {
  %c4 = arith.constant 4 : index
  %m = memref.alloca()[%c4] : memref<2x3xi8, strided<[?, 1]>>
  // expected-error @+1 {{collapses dimensions that are not contiguous, in a memref with offset = 0 sizes = [2, 3] strides = [4, 1]}}
  %r = memref.collapse_shape %m [[0, 1]] : memref<2x3xi8, strided<[?, 1]>> into memref<6xi8, strided<[1]>>
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<3xi8>
  %dim = arith.addi %c1, %c0 : index
  // expected-error @+1 {{asks for dimension 1 of a memref of rank 1}}
  %r = memref.dim %m, %dim : memref<3xi8>
  return
}

// -----

func.func @main() {
  %null = llvm.mlir.zero : !llvm.ptr
  // expected-error @+1 {{uses address 0x0, which is in no buffer}}
  %r = llvm.load %null : !llvm.ptr -> i8
  return
}

// -----

llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
func.func @main() {
  %size = arith.constant 8 : i64
  %start = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %inside = llvm.getelementptr %start[1] : (!llvm.ptr) -> !llvm.ptr, i32
  // expected-error @+1 {{frees an address 4 bytes into its buffer}}
  llvm.call @free(%inside) : (!llvm.ptr) -> ()
  return
}

// -----

// A pointer cannot wander into the next buffer.
llvm.func @malloc(i64) -> !llvm.ptr
func.func @main() {
  %byte = arith.constant 1 : i8
  %size = arith.constant 8 : i64
  %far = arith.constant 4294967296 : i64
  %first = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %second = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  %strayed = llvm.getelementptr %first[%far] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  // expected-error @+1 {{has poison as its address}}
  llvm.store %byte, %strayed : i8, !llvm.ptr
  return
}

// -----

func.func @main() -> i32 {
  %poison = ub.poison : i32
  // expected-error @+1 {{has poison as the exit status}}
  return %poison : i32
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<i1>
  %unset = memref.load %m[] : memref<i1>
  // expected-error @+1 {{has poison as the condition of a branch: some of its bits were never written}}
  scf.if %unset {
  }
  return
}

// -----

// The callee's store must not reach the caller's memory.
llvm.func @change(%p: !llvm.ptr {llvm.byval = i64}, %x: i64) {
  llvm.store %x, %p : i64, !llvm.ptr
  llvm.return
}
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @main() {
  %size = llvm.mlir.constant(8 : i64) : i64
  %p = llvm.call @malloc(%size) : (i64) -> !llvm.ptr
  // expected-error @+1 {{makes no copy for an argument that is llvm.byval}}
  llvm.call @change(%p, %size) : (!llvm.ptr, i64) -> ()
  llvm.return
}

// -----

func.func @main() {
  %false = arith.constant false
  // expected-error @+1 {{assumes what does not hold}}
  llvm.intr.assume %false : i1
  return
}

// -----

func.func @main() {
  %m = memref.alloca_scope -> (memref<i32>) {
    %inner = memref.alloca() : memref<i32>
    memref.alloca_scope.return %inner : memref<i32>
  }
  // expected-error @+1 {{after the end of its alloca's scope}}
  %x = memref.load %m[] : memref<i32>
  return
}

// -----

func.func @main() {
  %zero = index.constant 0
  // expected-error @+1 {{has the size 0, which is not positive}}
  %r:2 = affine.delinearize_index %zero into (%zero) : index, index
  return
}
