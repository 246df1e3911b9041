// Where poison comes from, and that it stays in its lane.
// RUN: vrw-opt %s --run | FileCheck %s --match-full-lines
!v = vector<4xi8>

func.func @flags(%a: !v, %b: !v) {
  %0 = arith.addi %a, %b overflow<nsw> : !v
  vector.print %0 : !v // CHECK: ( poison, 0, 6, -120 )
  %1 = arith.addi %a, %b overflow<nuw> : !v
  vector.print %1 : !v // CHECK-NEXT: ( -128, poison, 6, -120 )
  %2 = arith.subi %b, %a overflow<nuw> : !v
  vector.print %2 : !v // CHECK-NEXT: ( poison, poison, poison, poison )
  %3 = arith.muli %a, %b overflow<nsw> : !v
  vector.print %3 : !v // CHECK-NEXT: ( 127, -1, 8, poison )
  %4 = arith.shli %a, %b overflow<nsw> : !v
  vector.print %4 : !v // CHECK-NEXT: ( poison, -2, 16, poison )
  %5 = arith.shrui %a, %b exact : !v
  vector.print %5 : !v // CHECK-NEXT: ( poison, poison, 1, poison )
  %6 = arith.divsi %b, %a exact : !v
  vector.print %6 : !v // CHECK-NEXT: ( poison, -1, poison, poison )
  %7 = arith.trunci %a overflow<nsw> : !v to vector<4xi4>
  vector.print %7 : vector<4xi4> // CHECK-NEXT: ( poison, -1, 4, poison )
  %8 = llvm.or disjoint %a, %b : !v
  vector.print %8 : !v // CHECK-NEXT: ( poison, poison, 6, -120 )
  %9 = llvm.zext nneg %a : !v to vector<4xi16>
  vector.print %9 : vector<4xi16> // CHECK-NEXT: ( 127, poison, 4, poison )
  return
}

func.func @floats(%x: vector<4xf32>) {
  %0 = arith.fptosi %x : vector<4xf32> to !v
  vector.print %0 : !v // CHECK-NEXT: ( -128, poison, poison, poison )
  %1 = arith.negf %x fastmath<nnan> : vector<4xf32>
  vector.print %1 : vector<4xf32> // CHECK-NEXT: ( 128.9, -128, -inf, poison )
  %2 = arith.addf %x, %x fastmath<ninf> : vector<4xf32>
  vector.print %2 : vector<4xf32> // CHECK-NEXT: ( -257.8, 256, poison, nan )
  return
}

func.func @spreading(%a: !v, %c4: index) {
  %c0 = arith.constant 0 : index
  %v = vector.shuffle %a, %a [0, -1, 2, 3] : !v, !v
  %0 = arith.muli %v, %a : !v
  vector.print %0 : !v // CHECK-NEXT: ( 1, poison, 16, 0 )
  %1 = vector.bitcast %v : !v to vector<2xi16>
  vector.print %1 : vector<2xi16> // CHECK-NEXT: ( poison, -32764 )
  %others = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %2 = arith.select %others, %v, %a : vector<4xi1>, !v
  vector.print %2 : !v // CHECK-NEXT: ( 127, -1, 4, -128 )
  %3 = vector.reduction <add>, %v : !v into i8
  vector.print %3 : i8 // CHECK-NEXT: poison
  %4 = vector.mask %others { vector.reduction <add>, %v : !v into i8 } : vector<4xi1> -> i8
  vector.print %4 : i8 // CHECK-NEXT: 3
  %5 = vector.extract %a[%c4] : i8 from !v
  vector.print %5 : i8 // CHECK-NEXT: poison
  %6 = vector.insert %4, %a[%c4] : i8 into !v
  vector.print %6 : !v // CHECK-NEXT: ( poison, poison, poison, poison )

  // Memory keeps it too, also in lanes that share a byte, and what was never written prints alike.
  %m = memref.alloca() : memref<5xi8>
  vector.store %v, %m[%c0] : memref<5xi8>, !v
  %7 = vector.load %m[%c0] : memref<5xi8>, vector<5xi8>
  vector.print %7 : vector<5xi8> // CHECK-NEXT: ( 127, poison, 4, -128, poison )
  %bits = arith.trunci %v : !v to vector<4xi1>
  %slot = memref.alloca() : memref<vector<4xi1>>
  memref.store %bits, %slot[] : memref<vector<4xi1>>
  %8 = memref.load %slot[] : memref<vector<4xi1>>
  vector.print %8 : vector<4xi1> // CHECK-NEXT: ( 1, poison, 0, 0 )
  return
}

func.func @main() {
  %a = arith.constant dense<[127, -1, 4, -128]> : !v
  %b = arith.constant dense<[1, 1, 2, 8]> : !v
  call @flags(%a, %b) : (!v, !v) -> ()
  %x = arith.constant dense<[-128.9, 128.0, 0x7F800000, 0x7FC00000]> : vector<4xf32>
  call @floats(%x) : (vector<4xf32>) -> ()
  %c4 = arith.constant 4 : index
  call @spreading(%a, %c4) : (!v, index) -> ()
  return
}
