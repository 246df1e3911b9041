// Some verifiers look at how an operand was made. What folds find out about it must not leave the op invalid.
// RUN: vrw-opt %s --canonicalize | vrw-opt | FileCheck %s
// RUN: vrw-opt %s --enable-arm-i8mm | vrw-opt --run | FileCheck %s --check-prefix=RUNS
// RUN: %if mlir-opt %{ vrw-opt %s --canonicalize | mlir-opt -o /dev/null %}

// CHECK-LABEL: func @step_of_zero
// CHECK:         scf.parallel {{.*}} step (%c1)
func.func @step_of_zero(%end: index) {
  %c0 = arith.constant 0 : index
  %step = arith.subi %end, %end : index
  scf.parallel (%i) = (%c0) to (%end) step (%step) {
    vector.print %i : index
  }
  return
}

// CHECK-LABEL: func @symbol_that_is_a_counter
// CHECK:         affine.min
func.func @symbol_that_is_a_counter(%n: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 1 to 3 {
    %same = arith.addi %i, %c0 : index
    %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%same)
    %product = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%n)[%next]
    vector.print %product : index
  }
  return
}

// RUNS-NOT:  {{.}}
// RUNS:      10
// RUNS-NEXT: 15
func.func @main() {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  call @step_of_zero(%c0) : (index) -> ()
  call @symbol_that_is_a_counter(%c5) : (index) -> ()
  return
}
