// The two sides of a copy may share no byte, unless every element is copied onto itself.
// RUN: vrw-opt %s --run --split-input-file --verify-diagnostics | FileCheck %s

!even = memref<3xi8, strided<[2]>>
!odd = memref<3xi8, strided<[2], offset: 1>>
memref.global @g : memref<6xi8> = dense<[1, 2, 3, 4, 5, 6]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @g : memref<6xi8>
  %even = memref.subview %m[0] [3] [2] : memref<6xi8> to !even
  %odd = memref.subview %m[1] [3] [2] : memref<6xi8> to !odd
  memref.copy %m, %m : memref<6xi8> to memref<6xi8>
  memref.copy %even, %odd : !even to !odd
  memref.copy %odd, %even : !odd to !even
  %all = vector.load %m[%c0] : memref<6xi8>, vector<6xi8>
  vector.print %all : vector<6xi8> // CHECK: ( 1, 1, 3, 3, 5, 5 )
  return
}

// -----

!later = memref<3xi32, strided<[1], offset: 2>>
func.func @main() {
  %m = memref.alloc() : memref<5xi32>
  %from = memref.subview %m[2] [3] [1] : memref<5xi32> to !later
  %to = memref.subview %m[0] [3] [1] : memref<5xi32> to memref<3xi32, strided<[1]>>
  // expected-error @+1 {{overlap: element [2] of the target, with offset = 0 sizes = [3] strides = [1], lies in the source}}
  memref.copy %from, %to : !later to memref<3xi32, strided<[1]>>
  return
}

// -----

// Only the diagonal stays where it is.
func.func @main() {
  %m = memref.alloc() : memref<2x2xf32>
  %t = memref.transpose %m (i, j) -> (j, i) : memref<2x2xf32> to memref<2x2xf32, strided<[1, 2]>>
  // expected-error @+1 {{copies between memrefs that overlap}}
  memref.copy %m, %t : memref<2x2xf32> to memref<2x2xf32, strided<[1, 2]>>
  return
}

// -----

// One byte in common is enough.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %bytes = memref.alloc() : memref<8xi8>
  %from = memref.view %bytes[%c0][] : memref<8xi8> to memref<i32>
  %to = memref.view %bytes[%c3][] : memref<8xi8> to memref<i32>
  // expected-error @+1 {{copies between memrefs that overlap}}
  memref.copy %from, %to : memref<i32> to memref<i32>
  return
}
