// RUN: vrw-opt %s --canonicalize --verify-rewrites | FileCheck %s

// CHECK-LABEL: func @constants_decide
// CHECK-NEXT:    %[[R:.*]] = arith.muli %arg0, %arg0
// CHECK-NEXT:    return %[[R]]
func.func @constants_decide(%x: i32) -> i32 {
  %false = arith.constant false
  %c7 = arith.constant 7 : index
  %r = scf.if %false -> i32 {
    scf.yield %x : i32
  } else {
    %inner = scf.index_switch %c7 -> i32
    case 2 {
      scf.yield %x : i32
    }
    case 7 {
      %square = scf.execute_region -> i32 {
        %product = arith.muli %x, %x : i32
        scf.yield %product : i32
      }
      scf.yield %square : i32
    }
    default {
      scf.yield %x : i32
    }
    scf.yield %inner : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @passing_on_is_a_select
// CHECK-NEXT:    arith.select %arg0, %arg1, %arg2
// CHECK-NEXT:    scf.if %arg0 {
func.func @passing_on_is_a_select(%p: i1, %a: i32, %b: i32) -> i32 {
  %r = scf.if %p -> i32 {
    vector.print %a : i32
    scf.yield %a : i32
  } else {
    scf.yield %b : i32
  }
  return %r : i32
}

// From 100 to -56 is no trip at all if the bounds are signed, and one if they are not.
// CHECK-LABEL: func @short_loops
// CHECK-NOT:     scf.for
// CHECK:         %[[R:.*]] = arith.subi %arg0, %c100_i8
// CHECK-NEXT:    return %[[R]]
func.func @short_loops(%x: i8) -> i8 {
  %from = arith.constant 100 : i8
  %to = arith.constant -56 : i8
  %never = scf.for %i = %from to %to step %from iter_args(%v = %x) -> i8 : i8 {
    %next = arith.muli %v, %i : i8
    scf.yield %next : i8
  }
  %once = scf.for unsigned %i = %from to %to step %from iter_args(%v = %never) -> i8 : i8 {
    %next = arith.subi %v, %i : i8
    scf.yield %next : i8
  }
  return %once : i8
}

// CHECK-LABEL: func @only_what_changes_is_carried
// CHECK:         %[[R:.*]] = scf.for {{.*}} iter_args(%[[SUM:.*]] = %arg1) -> (i32)
// CHECK-NEXT:      arith.addi %[[SUM]], %arg0
// CHECK:         return %arg0, %[[R]]
func.func @only_what_changes_is_carried(%x: i32, %y: i32, %z: f32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %r:3 = scf.for %i = %c0 to %c5 step %c1 iter_args(%same = %x, %unread = %z, %sum = %y) -> (i32, f32, i32) {
    %next = arith.addi %sum, %same : i32
    %float = arith.sitofp %next : i32 to f32
    scf.yield %same, %float, %next : i32, f32, i32
  }
  return %r#0, %r#2 : i32, i32
}

// CHECK-LABEL: func @blocks_merge
// CHECK-NEXT:    return %arg0
// CHECK-NEXT:  }
func.func @blocks_merge(%x: i32) -> i32 {
  %true = arith.constant true
  %three = arith.constant 3 : i32
  cf.assert %true, "holds"
  cf.cond_br %true, ^choose(%three : i32), ^loop(%x : i32)
^loop(%i: i32):
  %next = arith.addi %i, %three : i32
  cf.br ^loop(%next : i32)
^choose(%flag: i32):
  cf.switch %flag : i32, [default: ^done(%three : i32), 3: ^done(%x : i32)]
^done(%r: i32):
  return %r : i32
}

// CHECK-LABEL: func @masks_that_decide_nothing
// CHECK-NOT:     memref.alloc
// CHECK:         %[[READ:.*]] = vector.transfer_read %arg0[%c0], %arg2 {in_bounds = [true]} :
// CHECK-NEXT:    %[[SUM:.*]] = vector.reduction <add>, %[[READ]]
// CHECK-NEXT:    return %arg1, %[[SUM]]
func.func @masks_that_decide_nothing(%m: memref<4xi8>, %v: vector<4xi8>, %pad: i8) -> (vector<4xi8>, i8) {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %none = vector.create_mask %c0 : vector<4xi1>
  %all = vector.create_mask %c9 : vector<4xi1>
  %unread = memref.alloc() : memref<i8>
  memref.store %pad, %unread[] : memref<i8>
  memref.dealloc %unread : memref<i8>
  vector.maskedstore %m[%c0], %none, %v : memref<4xi8>, vector<4xi1>, vector<4xi8>
  %passed = vector.maskedload %m[%c0], %none, %v : memref<4xi8>, vector<4xi1>, vector<4xi8> into vector<4xi8>
  %read = vector.transfer_read %m[%c0], %pad, %all : memref<4xi8>, vector<4xi8>
  %sum = vector.mask %all { vector.reduction <add>, %read : vector<4xi8> into i8 } : vector<4xi1> -> i8
  return %passed, %sum : vector<4xi8>, i8
}

// CHECK-LABEL: func @own_mask_outlives_a_full_one_around_it
// CHECK-NOT:     vector.mask
// CHECK:         vector.transfer_read %arg0[%c0], %arg2, %arg1
func.func @own_mask_outlives_a_full_one_around_it(%m: memref<4xi8>, %own: vector<4xi1>, %pad: i8) -> vector<4xi8> {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<4xi1>
  %r = vector.mask %all {
    vector.transfer_read %m[%c0], %pad, %own : memref<4xi8>, vector<4xi8>
  } : vector<4xi1> -> vector<4xi8>
  return %r : vector<4xi8>
}

// CHECK-LABEL: func @copy_keeps_the_casts_that_make_it_valid
// CHECK:         memref.copy %{{.*}} : memref<?xi8> to memref<?xi8>
// CHECK:         memref.copy %arg0, %arg2 : memref<4xi8> to memref<?xi8>
func.func @copy_keeps_the_casts_that_make_it_valid(%a: memref<4xi8>, %b: memref<8xi8>, %c: memref<?xi8>, %never: i1) {
  %four = memref.cast %a : memref<4xi8> to memref<?xi8>
  %eight = memref.cast %b : memref<8xi8> to memref<?xi8>
  scf.if %never {
    memref.copy %four, %eight : memref<?xi8> to memref<?xi8>
    memref.copy %four, %c : memref<?xi8> to memref<?xi8>
  }
  return
}

// CHECK-LABEL: func @empty_memref_may_come_back_in_another_shape
// CHECK:         %[[EXPANDED:.*]] = memref.expand_shape
// CHECK-NEXT:    return %[[EXPANDED]]
func.func @empty_memref_may_come_back_in_another_shape(%m: memref<0x?xi8>, %n: index) -> memref<0x?xi8> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<0x?xi8> into memref<?xi8>
  %back = memref.expand_shape %flat [[0, 1]] output_shape [0, %n] : memref<?xi8> into memref<0x?xi8>
  return %back : memref<0x?xi8>
}

// %a and %b feed the result, and %c is read. %d and %e only feed each other.
// CHECK-LABEL: func @carried_values_that_only_move
// CHECK:         scf.for {{.*}} iter_args(%[[A:.*]] = %arg1, %[[B:.*]] = %arg2, %[[C:.*]] = %arg1) -> (i8, i8, i8) {
// CHECK-NEXT:      %[[NEW:.*]] = math.absi %[[C]]
// CHECK-NEXT:      scf.yield %[[B]], %[[NEW]], %[[A]] :
func.func @carried_values_that_only_move(%n: index, %x: i8, %y: i8) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:5 = scf.for %i = %c0 to %n step %c1 iter_args(%d = %x, %a = %x, %b = %y, %e = %y, %c = %x) -> (i8, i8, i8, i8, i8) {
    %new = math.absi %c : i8
    scf.yield %e, %b, %new, %d, %a : i8, i8, i8, i8, i8
  }
  return %r#1 : i8
}

// %c never changes, so neither does %b, nor then %a. %d starts as another value.
// CHECK-LABEL: func @invariance_spreads
// CHECK:         %[[D:.*]] = scf.for {{.*}} -> (i8) {
// CHECK:         return %arg1, %[[D]]
func.func @invariance_spreads(%n: index, %x: i8, %y: i8) -> (i8, i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:4 = scf.for %i = %c0 to %n step %c1 iter_args(%d = %y, %a = %x, %b = %x, %c = %x) -> (i8, i8, i8, i8) {
    scf.yield %a, %b, %c, %c : i8, i8, i8, i8
  }
  return %r#1, %r#0 : i8, i8
}

// CHECK-LABEL: func @a_nest_goes_with_its_last_write
// CHECK-NEXT:    return
func.func @a_nest_goes_with_its_last_write(%m: memref<i8>, %x: i8, %p: i1) {
  %false = arith.constant false
  scf.if %p {
    scf.if %p {
      scf.if %false {
        memref.store %x, %m[] : memref<i8>
      }
    }
  }
  return
}
