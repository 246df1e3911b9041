// Constants in resources; LLVM's globals, arrays, stack and pointer casts; and its saturating sums.
// RUN: vrw-opt %s --run | FileCheck %s --match-full-lines

memref.global "private" constant @weights : memref<2x2xi16> = dense_resource<weights>
llvm.mlir.global internal constant @same(dense_resource<weights> : tensor<2xi32>) : !llvm.array<2 x i32>
llvm.mlir.global internal constant @table(dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>)
  : !llvm.array<2 x array<3 x f32>>
llvm.mlir.global private constant @text("abc")
llvm.mlir.global weak hidden @counter(-3 : i64) : i32
llvm.mlir.global internal @zeros() : !llvm.array<2 x vector<4xi32>> {
  %0 = llvm.mlir.zero : !llvm.array<2 x vector<4xi32>>
  llvm.return %0 : !llvm.array<2 x vector<4xi32>>
}

func.func @resources() {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @weights : memref<2x2xi16>
  %v = vector.load %m[%c0, %c0] : memref<2x2xi16>, vector<2x2xi16>
  vector.print %v : vector<2x2xi16> // CHECK: ( ( 1, 0 ), ( -2, -1 ) )
  %bytes = arith.constant dense_resource<weights> : vector<8xi8>
  vector.print %bytes : vector<8xi8> // CHECK-NEXT: ( 1, 0, 0, 0, -2, -1, -1, -1 )
  %same = llvm.mlir.addressof @same : !llvm.ptr
  %words = llvm.load %same {alignment = 4} : !llvm.ptr -> vector<2xi32>
  vector.print %words : vector<2xi32> // CHECK-NEXT: ( 1, -2 )
  return
}

func.func @globals(%one: i64) {
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %at = llvm.getelementptr %table[0, %one, 2] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x array<3 x f32>>
  %last = llvm.load %at : !llvm.ptr -> f32
  vector.print %last : f32 // CHECK-NEXT: 6
  %text = llvm.mlir.addressof @text : !llvm.ptr
  %number = llvm.ptrtoint %text : !llvm.ptr to i64
  %next = llvm.add %number, %one : i64
  %second = llvm.inttoptr %next : i64 to !llvm.ptr
  %letter = llvm.load %second : !llvm.ptr -> i8
  vector.print %letter : i8 // CHECK-NEXT: 98
  %counter = llvm.mlir.addressof @counter : !llvm.ptr
  %count = llvm.load %counter : !llvm.ptr -> i32
  %zeros = llvm.mlir.addressof @zeros : !llvm.ptr
  %lane = llvm.getelementptr %zeros[0, 1, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x vector<4xi32>>
  llvm.store %count, %lane : i32, !llvm.ptr
  %all = llvm.load %zeros {alignment = 16} : !llvm.ptr -> vector<8xi32>
  vector.print %all : vector<8xi32> // CHECK-NEXT: ( 0, 0, 0, 0, 0, 0, -3, 0 )
  return
}

// Each trip's memory is its own, and outlasts the loop. A store through a number reaches the same memory.
func.func @stack(%trips: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  %first = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store %zero, %first : i64, !llvm.ptr
  %number = llvm.ptrtoint %first : !llvm.ptr to i64
  %alias = llvm.inttoptr %number : i64 to !llvm.ptr
  llvm.store %trips, %alias : i64, !llvm.ptr
  %seen = llvm.load %first : !llvm.ptr -> i64
  vector.print %seen : i64 // CHECK-NEXT: 20
  %positive = llvm.icmp "sgt" %trips, %zero : i64
  llvm.intr.assume %positive : i1
  %r:2 = scf.for %i = %zero to %trips step %one iter_args(%older = %first, %old = %first) -> (!llvm.ptr, !llvm.ptr) : i64 {
    %new = llvm.alloca %one x !llvm.array<3 x i64> : (i64) -> !llvm.ptr
    llvm.store %i, %new : i64, !llvm.ptr
    scf.yield %old, %new : !llvm.ptr, !llvm.ptr
  }
  %before_last = llvm.load %r#0 : !llvm.ptr -> i64
  vector.print %before_last : i64 // CHECK-NEXT: 18
  return
}

func.func @saturate(%a: vector<8xi8>, %b: vector<8xi8>) {
  %0 = llvm.intr.sadd.sat(%a, %b) : (vector<8xi8>, vector<8xi8>) -> vector<8xi8>
  vector.print %0 : vector<8xi8> // CHECK-NEXT: ( 127, -128, -1, -1, 127, -128, -128, 8 )
  %1 = llvm.intr.ssub.sat(%a, %b) : (vector<8xi8>, vector<8xi8>) -> vector<8xi8>
  vector.print %1 : vector<8xi8> // CHECK-NEXT: ( 0, 0, 127, -128, -127, 127, 127, 2 )
  %2 = llvm.intr.uadd.sat(%a, %b) : (vector<8xi8>, vector<8xi8>) -> vector<8xi8>
  vector.print %2 : vector<8xi8> // CHECK-NEXT: ( -2, -1, -1, -1, 127, -128, -1, 8 )
  %3 = llvm.intr.usub.sat(%a, %b) : (vector<8xi8>, vector<8xi8>) -> vector<8xi8>
  vector.print %3 : vector<8xi8> // CHECK-NEXT: ( 0, 0, 0, 1, 0, 0, 127, 2 )
  return
}

func.func @saturate_scalars(%a: i5, %wide: i64) {
  %0 = llvm.intr.sadd.sat(%a, %a) : (i5, i5) -> i5
  vector.print %0 : i5 // CHECK-NEXT: -16
  %1 = llvm.intr.uadd.sat(%a, %a) : (i5, i5) -> i5
  vector.print %1 : i5 // CHECK-NEXT: -1
  %2 = llvm.intr.sadd.sat(%wide, %wide) : (i64, i64) -> i64
  vector.print %2 : i64 // CHECK-NEXT: 9223372036854775807
  return
}

func.func @main() {
  call @resources() : () -> ()
  %one = arith.constant 1 : i64
  call @globals(%one) : (i64) -> ()
  %twenty = arith.constant 20 : i64
  call @stack(%twenty) : (i64) -> ()
  %a = arith.constant dense<[127, -128, 127, -128, 0, 0, -1, 5]> : vector<8xi8>
  %b = arith.constant dense<[127, -128, -128, 127, 127, -128, -128, 3]> : vector<8xi8>
  call @saturate(%a, %b) : (vector<8xi8>, vector<8xi8>) -> ()
  %small = arith.constant -9 : i5
  %wide = arith.constant 0x4000000000000000 : i64
  call @saturate_scalars(%small, %wide) : (i5, i64) -> ()
  return
}

{-# dialect_resources: { builtin: { weights: "0x0400000001000000FEFFFFFF" } } #-}
