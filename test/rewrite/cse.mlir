// RUN: vrw-opt %s --cse --verify-rewrites | FileCheck %s

// CHECK-LABEL: func @operands_commute_where_the_op_does
// CHECK-NEXT:    arith.addi
// CHECK-NEXT:    arith.addi {{.*}} overflow<nsw>
// CHECK-NEXT:    arith.subi
// CHECK-NEXT:    arith.subi
// CHECK-NEXT:    return %0, %0, %1, %2, %3
func.func @operands_commute_where_the_op_does(%a: i8, %b: i8) -> (i8, i8, i8, i8, i8) {
  %0 = arith.addi %a, %b : i8
  %1 = arith.addi %b, %a : i8
  %2 = arith.addi %a, %b overflow<nsw> : i8
  %3 = arith.subi %a, %b : i8
  %4 = arith.subi %b, %a : i8
  return %0, %1, %2, %3, %4 : i8, i8, i8, i8, i8
}

// CHECK-LABEL: func @a_write_parts_reads
// CHECK:         return %0, %0, %1
func.func @a_write_parts_reads(%m: memref<i8>, %n: memref<i8>, %p: i1, %x: i8) -> (i8, i8, i8) {
  %0 = memref.load %m[] : memref<i8>
  %1 = memref.load %m[] : memref<i8>
  scf.if %p {
    memref.store %x, %n[] : memref<i8>
  }
  %2 = memref.load %m[] : memref<i8>
  return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: func @only_dominators_are_shared
// CHECK:         arith.muli
// CHECK:       ^bb1:
// CHECK-NEXT:    arith.xori %0
// CHECK:       ^bb2:
// CHECK-NEXT:    arith.xori %0
func.func @only_dominators_are_shared(%a: i8, %p: i1) -> i8 {
  %0 = arith.muli %a, %a : i8
  cf.cond_br %p, ^left, ^right
^left:
  %1 = arith.muli %a, %a : i8
  %2 = arith.xori %1, %a : i8
  return %2 : i8
^right:
  %3 = arith.xori %0, %a : i8
  return %3 : i8
}

// CHECK-LABEL: func @masks_count
// CHECK:         vector.reduction
// CHECK-NEXT:    vector.mask %arg1 { vector.reduction
// CHECK-NEXT:    return %0, %1, %1
func.func @masks_count(%v: vector<4xi8>, %mask: vector<4xi1>) -> (i8, i8, i8) {
  %0 = vector.reduction <add>, %v : vector<4xi8> into i8
  %1 = vector.mask %mask { vector.reduction <add>, %v : vector<4xi8> into i8 } : vector<4xi1> -> i8
  %2 = vector.mask %mask { vector.reduction <add>, %v : vector<4xi8> into i8 } : vector<4xi1> -> i8
  return %0, %1, %2 : i8, i8, i8
}

// Equal regions are shared at any depth. Those that are wired differently, or use another value from outside, are not.
// CHECK-LABEL: func @regions_are_compared_whole
// CHECK:         %[[FIRST:.*]] = scf.for
// CHECK:         %[[SWAPPED:.*]] = scf.for
// CHECK:         %[[OTHER:.*]] = scf.for
// CHECK:         scf.if
// CHECK-NEXT:      vector.print %[[FIRST]]
// CHECK:         return %[[FIRST]], %[[SWAPPED]], %[[OTHER]]
func.func @regions_are_compared_whole(%n: i8, %x: i8, %y: i8, %p: i1) -> (i8, i8, i8) {
  %one = arith.constant 1 : i8
  %first = scf.for %i = %one to %n step %one iter_args(%sum = %x) -> i8 : i8 {
    %term = arith.muli %i, %x : i8
    %next = arith.subi %sum, %term : i8
    scf.yield %next : i8
  }
  %swapped = scf.for %i = %one to %n step %one iter_args(%sum = %x) -> i8 : i8 {
    %term = arith.muli %i, %x : i8
    %next = arith.subi %term, %sum : i8
    scf.yield %next : i8
  }
  %other = scf.for %i = %one to %n step %one iter_args(%sum = %x) -> i8 : i8 {
    %term = arith.muli %i, %y : i8
    %next = arith.subi %sum, %term : i8
    scf.yield %next : i8
  }
  scf.if %p {
    %same = scf.for %i = %one to %n step %one iter_args(%sum = %x) -> i8 : i8 {
      %term = arith.muli %x, %i : i8
      %next = arith.subi %sum, %term : i8
      scf.yield %next : i8
    }
    vector.print %same : i8
  }
  return %first, %swapped, %other : i8, i8, i8
}

// CHECK-LABEL: func @a_write_counts_at_any_depth
// CHECK:         memref.load
// CHECK:         memref.store
// CHECK:         memref.load
func.func @a_write_counts_at_any_depth(%m: memref<i8>, %x: i8, %p: i1) -> (i8, i8) {
  %before = memref.load %m[] : memref<i8>
  scf.if %p {
    scf.execute_region {
      cf.br ^store
    ^store:
      memref.store %x, %m[] : memref<i8>
      scf.yield
    }
  }
  %after = memref.load %m[] : memref<i8>
  return %before, %after : i8, i8
}
