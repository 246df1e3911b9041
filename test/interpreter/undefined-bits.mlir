// Memory that was never written is undefined bit by bit. A lane with such a bit left in it prints as poison.
// RUN: vrw-opt %s --run | FileCheck %s --match-full-lines
// RUN: vrw-opt %s --canonicalize --cse --verify-rewrites --run 2>&1 | FileCheck %s --match-full-lines

func.func @new_word() -> i64 {
  %m = memref.alloca() : memref<i64>
  %word = memref.load %m[] : memref<i64>
  return %word : i64
}

func.func @fields(%old: i64) {
  %c8 = arith.constant 8 : i64
  %c56 = arith.constant 56 : i64
  %kept = arith.constant 0x00ffffffffffff00 : i64
  %fields = arith.constant 0x8100000000000035 : i64
  %cleared = arith.andi %old, %kept : i64
  %set = llvm.or disjoint %cleared, %fields : i64
  %m = memref.alloca() : memref<i64>
  %n = memref.alloca() : memref<i64>
  memref.store %set, %m[] : memref<i64>
  memref.copy %m, %n : memref<i64> to memref<i64>
  %word = memref.load %n[] : memref<i64>
  vector.print %word : i64 // CHECK: poison

  %low = arith.trunci %word : i64 to i8
  vector.print %low : i8 // CHECK-NEXT: 53
  %nine = arith.trunci %word : i64 to i9
  vector.print %nine : i9 // CHECK-NEXT: poison
  %top = arith.shrsi %word, %c56 : i64
  vector.print %top : i64 // CHECK-NEXT: -127
  %flipped = arith.xori %word, %fields : i64
  %raised = arith.shli %flipped, %c56 : i64
  vector.print %raised : i64 // CHECK-NEXT: 0
  %all = arith.ori %word, %kept : i64
  vector.print %all : i64 // CHECK-NEXT: -9079256848778920139

  %one = vector.broadcast %word : i64 to vector<1xi64>
  %bytes = vector.bitcast %one : vector<1xi64> to vector<8xi8>
  vector.print %bytes : vector<8xi8> // CHECK-NEXT: ( 53, poison, poison, poison, poison, poison, poison, -127 )

  // An extension defines its new bits, unless they copy a sign that is undefined.
  %half = arith.trunci %word : i64 to i16
  %c16 = arith.constant 16 : i64
  %zeros = arith.extui %half : i16 to i64
  %signs = arith.extsi %half : i16 to i64
  %above_zeros = arith.shrui %zeros, %c16 : i64
  %above_signs = arith.shrui %signs, %c16 : i64
  vector.print %above_zeros : i64 // CHECK-NEXT: 0
  vector.print %above_signs : i64 // CHECK-NEXT: poison

  // A select passes on the bits that it chooses, but none if its condition is undefined.
  %yes = arith.trunci %word : i64 to i1
  %unknown = arith.trunci %old : i64 to i1
  %chosen = arith.select %yes, %word, %old : i64
  %chosen_low = arith.trunci %chosen : i64 to i8
  vector.print %chosen_low : i8 // CHECK-NEXT: 53
  %either = arith.select %unknown, %c8, %word : i64
  %either_low = arith.trunci %either : i64 to i8
  vector.print %either_low : i8 // CHECK-NEXT: poison

  // Arithmetic leaves no bit defined.
  %sum = arith.addi %word, %word : i64
  %sum_top = arith.shrui %sum, %c56 : i64
  vector.print %sum_top : i64 // CHECK-NEXT: poison
  return
}

// No mask clears poison, in a value or in memory. A promise that undefined bits may break gives poison.
func.func @poison_is_more(%old: i64, %zero: i64, %one: i64, %poison: i64) {
  %m = memref.alloca() : memref<i64>
  memref.store %poison, %m[] : memref<i64>
  %stored = memref.load %m[] : memref<i64>
  %shifted = arith.shli %one, %old : i64
  %joined = llvm.or disjoint %old, %one : i64
  %undef = llvm.mlir.undef : i64
  %all = vector.from_elements %old, %undef, %stored, %shifted, %joined : vector<5xi64>
  %zeros = vector.broadcast %zero : i64 to vector<5xi64>
  %cleared = arith.andi %all, %zeros : vector<5xi64>
  vector.print %cleared : vector<5xi64> // CHECK-NEXT: ( 0, 0, poison, poison, poison )
  return
}

func.func @main() {
  %old = call @new_word() : () -> i64
  call @fields(%old) : (i64) -> ()
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %poison = ub.poison : i64
  call @poison_is_more(%old, %zero, %one, %poison) : (i64, i64, i64, i64) -> ()
  return
}
