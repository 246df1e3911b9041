// A large constant and a switch's table are made once, and serve every trip and every call.
// RUN: vrw-opt %s --run | FileCheck %s --match-full-lines
!table = vector<16xindex>

// Neither kind of insert may work in the constant's own place.
func.func @look_up(%i: index) -> index {
  %table = arith.constant dense<[10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25]> : !table
  %entry = vector.extract %table[%i] : index from !table
  %changed = vector.insert %i, %table[1] : index into !table
  %zeros = arith.constant dense<0> : vector<16xi64>
  %c1 = arith.constant 1 : i64
  %old = llvm.extractelement %zeros[%c1 : i64] : vector<16xi64>
  %new = llvm.insertelement %c1, %zeros[%c1 : i64] : vector<16xi64>
  %nothing = arith.index_cast %old : i64 to index
  %sum = arith.addi %entry, %nothing : index
  return %sum : index
}

// Of two equal cases the first is taken.
func.func @choose(%flag: i8) -> i8 {
  %c1 = arith.constant 1 : i8
  %c2 = arith.constant 2 : i8
  %c3 = arith.constant 3 : i8
  cf.switch %flag : i8, [default: ^end(%c3 : i8), 0: ^end(%c1 : i8), -1: ^end(%c2 : i8), 0: ^end(%c3 : i8)]
^end(%chosen: i8):
  return %chosen : i8
}

func.func @main() {
  affine.for %i = -1 to 2 {
    %place = scf.index_switch %i -> index
    case -1 {
      %c15 = arith.constant 15 : index
      scf.yield %c15 : index
    }
    default {
      scf.yield %i : index
    }
    %entry = func.call @look_up(%place) : (index) -> index
    vector.print %entry : index punctuation <comma>
    %flag = arith.index_cast %i : index to i8
    %chosen = func.call @choose(%flag) : (i8) -> i8
    vector.print %chosen : i8
  }
  return
}
// CHECK:      25, 2
// CHECK-NEXT: 10, 1
// CHECK-NEXT: 11, 3
