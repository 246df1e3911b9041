// An i1 in a memref has a byte to itself, for scalar and vector accesses alike.
// RUN: vrw-opt %s --run | FileCheck %s --match-full-lines

memref.global "private" @flags : memref<2x3xi1> = dense<[[true, false, true], [false, false, true]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %m = memref.get_global @flags : memref<2x3xi1>
  %mask = arith.constant dense<[false, true, true, true]> : vector<4xi1>
  %none = arith.constant dense<false> : vector<4xi1>
  %row = vector.mask %mask, %none { vector.transfer_read %m[%c0, %c0], %true : memref<2x3xi1>, vector<4xi1> }
    : vector<4xi1> -> vector<4xi1>
  vector.print %row : vector<4xi1> // CHECK: ( 0, 0, 1, 1 )
  vector.mask %mask { vector.transfer_write %mask, %m[%c1, %c0] : vector<4xi1>, memref<2x3xi1> } : vector<4xi1>
  %middle = memref.load %m[%c1, %c1] : memref<2x3xi1>
  vector.print %middle : i1 // CHECK-NEXT: 1
  memref.store %true, %m[%c0, %c1] : memref<2x3xi1>
  %all = vector.load %m[%c0, %c0] : memref<2x3xi1>, vector<2x3xi1>
  vector.print %all : vector<2x3xi1> // CHECK-NEXT: ( ( 1, 1, 1 ), ( 0, 1, 1 ) )
  return
}
