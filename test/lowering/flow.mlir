// What is done to loops, joins, switches and calls, and where it must not be.
// RUN: vrw-opt %s --emit=aarch64 --print-after-all -o %t.s 2>&1 | low-ir-after carrying sums | FileCheck %s

// CHECK-LABEL: @join_takes_only_what_changed
// CHECK:       {{^\^[1-9][0-9]*\(%[0-9]+:i32\):}}
func.func @join_takes_only_what_changed(%test: i1, %kept: i32, %x: i32) -> i32 {
  %r:2 = scf.if %test -> (i32, i32) {
    %square = arith.muli %x, %x : i32
    scf.yield %kept, %square : i32, i32
  } else {
    scf.yield %kept, %x : i32, i32
  }
  %difference = arith.subi %r#0, %r#1 : i32
  return %difference : i32
}

// The loop carries its count and the product.
// CHECK-LABEL: @loop_takes_only_what_changes
// CHECK:       {{^\^[1-9][0-9]*\(%[0-9]+:i64, %[0-9]+:i32\):}}
func.func @loop_takes_only_what_changes(%n: index, %x: i32) -> i32 {
  %r:2 = affine.for %i = 0 to %n iter_args(%kept = %x, %product = %x) -> (i32, i32) {
    %next = arith.muli %product, %kept : i32
    affine.yield %kept, %next : i32, i32
  }
  return %r#1 : i32
}

// CHECK-LABEL: @lanes_are_summed_after_the_loop
// CHECK:       load
// CHECK-NOT:   reduce
// CHECK:       branch
// CHECK:       reduce
func.func @lanes_are_summed_after_the_loop(%m: memref<?x4xi32>, %n: index, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %r = affine.for %i = 0 to %n iter_args(%sum = %start) -> i32 {
    %row = vector.load %m[%i, %c0] : memref<?x4xi32>, vector<4xi32>
    %next = vector.reduction <add>, %row, %sum : vector<4xi32> into i32
    affine.yield %next : i32
  }
  return %r : i32
}

// CHECK-LABEL: @not_if_each_trip_shows_its_sum
// CHECK:       reduce
// CHECK:       store
// CHECK:       branch
func.func @not_if_each_trip_shows_its_sum(%m: memref<?x4xi32>, %n: index, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %r = affine.for %i = 0 to %n iter_args(%sum = %start) -> i32 {
    %row = vector.load %m[%i, %c0] : memref<?x4xi32>, vector<4xi32>
    %next = vector.reduction <add>, %row, %sum : vector<4xi32> into i32
    memref.store %next, %m[%i, %c0] : memref<?x4xi32>
    affine.yield %next : i32
  }
  return %r : i32
}

// CHECK-LABEL:   @nor_floats_whose_order_is_fixed
// CHECK:         load
// CHECK-COUNT-4: f32 = fadd
// CHECK:         branch
func.func @nor_floats_whose_order_is_fixed(%m: memref<?x4xf32>, %n: index, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %r = affine.for %i = 0 to %n iter_args(%sum = %start) -> f32 {
    %row = vector.load %m[%i, %c0] : memref<?x4xf32>, vector<4xf32>
    %next = vector.reduction <add>, %row, %sum : vector<4xf32> into f32
    affine.yield %next : f32
  }
  return %r : f32
}

// The loop over whole tiles is one block. The last tile is read in pieces.
// CHECK-LABEL: @split_at_the_last_whole_tile
// CHECK:       {{^\^}}[[LOOP:[1-9][0-9]*]](%
// CHECK-NEXT:  load {{.*}} size 16
// CHECK-NOT:   {{^\^}}
// CHECK:       branch {{.*}} ^[[LOOP]](
// CHECK:       load {{.*}} size 8
func.func @split_at_the_last_whole_tile(%m: memref<?xi32>, %start: vector<4xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %n = memref.dim %m, %c0 : memref<?xi32>
  %r = affine.for %i = 0 to %n step 4 iter_args(%sum = %start) -> vector<4xi32> {
    %tile = vector.transfer_read %m[%i], %pad : memref<?xi32>, vector<4xi32>
    %next = arith.muli %sum, %tile : vector<4xi32>
    affine.yield %next : vector<4xi32>
  }
  return %r : vector<4xi32>
}

// CHECK-LABEL: @not_if_all_tiles_are_whole
// CHECK:       load {{.*}} size 16
// CHECK-NOT:   load
// CHECK:       return
func.func @not_if_all_tiles_are_whole(%m: memref<256xi32>, %start: vector<4xi32>) -> vector<4xi32> {
  %pad = arith.constant 0 : i32
  %r = affine.for %i = 0 to 256 step 4 iter_args(%sum = %start) -> vector<4xi32> {
    %tile = vector.transfer_read %m[%i], %pad : memref<256xi32>, vector<4xi32>
    %next = arith.muli %sum, %tile : vector<4xi32>
    affine.yield %next : vector<4xi32>
  }
  return %r : vector<4xi32>
}

// The first test halves the cases.
// CHECK-LABEL: @switch_is_a_search
// CHECK:       compare %{{[0-9]+}}, 500 #
func.func @switch_is_a_search(%x: i32) -> i32 {
  cf.switch %x : i32, [default: ^other, 100: ^a, 200: ^b, 300: ^a, 400: ^b, 500: ^a, 600: ^b, 700: ^a, 800: ^b]
^a:
  %square = arith.muli %x, %x : i32
  return %square : i32
^b:
  %twice = arith.addi %x, %x : i32
  return %twice : i32
^other:
  return %x : i32
}

func.func private @square(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  return %square : i32
}

// CHECK-LABEL: @helper_is_inlined
// CHECK-NOT:   call
// CHECK:       mul
func.func @helper_is_inlined(%x: i32) -> i32 {
  %r = call @square(%x) : (i32) -> i32
  return %r : i32
}

func.func private @with_dot_products(%acc: vector<4xi32>, %x: vector<16xi8>) -> vector<4xi32> {
  %r = arm_neon.intr.sdot %acc, %x, %x : vector<16xi8>, vector<16xi8> to vector<4xi32>
  return %r : vector<4xi32>
}

// CHECK-LABEL: @not_if_it_needs_more_features
// CHECK:       call {{.*}} @with_dot_products
func.func @not_if_it_needs_more_features(%acc: vector<4xi32>, %x: vector<16xi8>) -> vector<4xi32> {
  %r = call @with_dot_products(%acc, %x) : (vector<4xi32>, vector<16xi8>) -> vector<4xi32>
  return %r : vector<4xi32>
}

// CHECK-LABEL: @nor_if_it_is_public
// CHECK:       call {{.*}} @helper_is_inlined
func.func @nor_if_it_is_public(%x: i32) -> i32 {
  %r = call @helper_is_inlined(%x) : (i32) -> i32
  return %r : i32
}

// CHECK-LABEL: @while_stays_in_bounds
// CHECK:       load {{.*}} size 16
// CHECK-NOT:   load
func.func @while_stays_in_bounds(%m: memref<256xi32>, %start: vector<4xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %end = arith.constant 256 : index
  %pad = arith.constant 0 : i32
  %r:2 = scf.while (%i = %c0, %product = %start) : (index, vector<4xi32>) -> (index, vector<4xi32>) {
    %goes_on = arith.cmpi slt, %i, %end : index
    scf.condition(%goes_on) %i, %product : index, vector<4xi32>
  } do {
  ^bb0(%i: index, %product: vector<4xi32>):
    %tile = vector.transfer_read %m[%i], %pad : memref<256xi32>, vector<4xi32>
    %next = arith.muli %tile, %product : vector<4xi32>
    %further = arith.addi %i, %c4 : index
    scf.yield %further, %next : index, vector<4xi32>
  }
  return %r#1 : vector<4xi32>
}

// CHECK-LABEL: @so_does_a_length_that_was_rounded_down
// CHECK:       load {{.*}} size 16
// CHECK-NOT:   load
func.func @so_does_a_length_that_was_rounded_down(%m: memref<?xi32>, %start: vector<4xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %high_bits = arith.constant -4 : index
  %n = memref.dim %m, %c0 : memref<?xi32>
  %whole = arith.andi %n, %high_bits : index
  %r = affine.for %i = 0 to %whole step 4 iter_args(%product = %start) -> vector<4xi32> {
    %tile = vector.transfer_read %m[%i], %pad : memref<?xi32>, vector<4xi32>
    %next = arith.muli %tile, %product : vector<4xi32>
    affine.yield %next : vector<4xi32>
  }
  return %r : vector<4xi32>
}
