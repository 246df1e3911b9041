// The planner finds products of bytes however they are spelt, and only where every bit of the sum stays the same.
// RUN: vrw-opt %s --emit=aarch64 --mcpu=neoverse-n1 --print-after-all -o %t.s 2>&1 | low-ir-after carrying sums \
// RUN:   | FileCheck %s

// CHECK-LABEL: @multiplied_and_summed
// CHECK:       sdot
func.func @multiplied_and_summed(%a: vector<16xi8>, %b: vector<16xi8>) -> i32 {
  %x = arith.extsi %a : vector<16xi8> to vector<16xi32>
  %y = arith.extsi %b : vector<16xi8> to vector<16xi32>
  %products = arith.muli %x, %y : vector<16xi32>
  %sum = vector.reduction <add>, %products : vector<16xi32> into i32
  return %sum : i32
}

// CHECK-LABEL: @not_if_the_products_wrapped
// CHECK:       v.i8 = mul
func.func @not_if_the_products_wrapped(%a: vector<16xi8>, %b: vector<16xi8>) -> i32 {
  %products = arith.muli %a, %b : vector<16xi8>
  %wide = arith.extsi %products : vector<16xi8> to vector<16xi32>
  %sum = vector.reduction <add>, %wide : vector<16xi32> into i32
  return %sum : i32
}

// CHECK-LABEL: @nor_if_a_factor_has_nine_bits
// CHECK-NOT:   dot
func.func @nor_if_a_factor_has_nine_bits(%a: vector<8xi16>, %b: vector<8xi8>) -> i32 {
  %bits = arith.constant dense<511> : vector<8xi32>
  %wide = arith.extui %a : vector<8xi16> to vector<8xi32>
  %x = arith.andi %wide, %bits : vector<8xi32>
  %y = arith.extsi %b : vector<8xi8> to vector<8xi32>
  %products = arith.muli %x, %y : vector<8xi32>
  %sum = vector.reduction <add>, %products : vector<8xi32> into i32
  return %sum : i32
}

// CHECK-LABEL:   @zero_point_is_taken_out
// CHECK-COUNT-2: = udot
func.func @zero_point_is_taken_out(%a: vector<16xi8>, %b: vector<16xi8>, %point: i32) -> i32 {
  %points = vector.broadcast %point : i32 to vector<16xi32>
  %codes = arith.extui %a : vector<16xi8> to vector<16xi32>
  %x = arith.subi %codes, %points : vector<16xi32>
  %y = arith.extui %b : vector<16xi8> to vector<16xi32>
  %products = arith.muli %x, %y : vector<16xi32>
  %sum = vector.reduction <add>, %products : vector<16xi32> into i32
  return %sum : i32
}

// CHECK-LABEL: @not_if_it_differs_along_the_sum
// CHECK-NOT:   = {{[su]+}}dot
func.func @not_if_it_differs_along_the_sum(%a: vector<16xi8>, %b: vector<16xi8>, %c: vector<16xi8>) -> i32 {
  %points = arith.extui %c : vector<16xi8> to vector<16xi32>
  %codes = arith.extui %a : vector<16xi8> to vector<16xi32>
  %x = arith.subi %codes, %points : vector<16xi32>
  %y = arith.extui %b : vector<16xi8> to vector<16xi32>
  %products = arith.muli %x, %y : vector<16xi32>
  %sum = vector.reduction <add>, %products : vector<16xi32> into i32
  return %sum : i32
}

// CHECK-LABEL: @nibbles_stay_at_the_top
// CHECK-NOT:   ashr
// CHECK:       sdot
// CHECK:       v.i32 = ashr
func.func @nibbles_stay_at_the_top(%packed: vector<16xi8>, %b: vector<4x8xi8>) -> vector<4xf32> {
  %zero = arith.constant dense<0> : vector<4xi32>
  %nibbles = vector.bitcast %packed : vector<16xi8> to vector<32xi4>
  %rows = vector.shape_cast %nibbles : vector<32xi4> to vector<4x8xi4>
  %x = arith.extsi %rows : vector<4x8xi4> to vector<4x8xi32>
  %y = arith.extsi %b : vector<4x8xi8> to vector<4x8xi32>
  %products = arith.muli %x, %y : vector<4x8xi32>
  %sums = vector.multi_reduction <add>, %products, %zero [1] : vector<4x8xi32> to vector<4xi32>
  %real = arith.sitofp %sums : vector<4xi32> to vector<4xf32>
  return %real : vector<4xf32>
}

// CHECK-LABEL: @not_if_the_sum_has_no_room
// CHECK:       v.i8 = ashr
// CHECK:       sdot
// CHECK-NOT:   ashr
// CHECK:       return
func.func @not_if_the_sum_has_no_room(%packed: vector<16xi8>, %b: vector<4x8xi8>, %acc: vector<4xi32>) -> vector<4xf32> {
  %nibbles = vector.bitcast %packed : vector<16xi8> to vector<32xi4>
  %rows = vector.shape_cast %nibbles : vector<32xi4> to vector<4x8xi4>
  %x = arith.extsi %rows : vector<4x8xi4> to vector<4x8xi32>
  %y = arith.extsi %b : vector<4x8xi8> to vector<4x8xi32>
  %products = arith.muli %x, %y : vector<4x8xi32>
  %sums = vector.multi_reduction <add>, %products, %acc [1] : vector<4x8xi32> to vector<4xi32>
  %real = arith.sitofp %sums : vector<4xi32> to vector<4xf32>
  return %real : vector<4xf32>
}

// CHECK-LABEL: @lanes_that_are_only_summed
// CHECK:       sdot
func.func @lanes_that_are_only_summed(%m: memref<?x16xi8>, %n: index, %start: vector<16xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %sums = affine.for %i = 0 to %n iter_args(%acc = %start) -> vector<16xi32> {
    %row = vector.load %m[%i, %c0] : memref<?x16xi8>, vector<16xi8>
    %x = arith.extsi %row : vector<16xi8> to vector<16xi32>
    %squares = arith.muli %x, %x : vector<16xi32>
    %next = arith.addi %acc, %squares : vector<16xi32>
    affine.yield %next : vector<16xi32>
  }
  %sum = vector.reduction <add>, %sums : vector<16xi32> into i32
  return %sum : i32
}

// CHECK-LABEL: @not_if_they_are_seen_apart
// CHECK-NOT:   = {{[su]+}}dot
func.func @not_if_they_are_seen_apart(%m: memref<?x16xi8>, %n: index, %start: vector<16xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %sums = affine.for %i = 0 to %n iter_args(%acc = %start) -> vector<16xi32> {
    %row = vector.load %m[%i, %c0] : memref<?x16xi8>, vector<16xi8>
    %x = arith.extsi %row : vector<16xi8> to vector<16xi32>
    %squares = arith.muli %x, %x : vector<16xi32>
    %next = arith.addi %acc, %squares : vector<16xi32>
    affine.yield %next : vector<16xi32>
  }
  %most = vector.reduction <maxsi>, %sums : vector<16xi32> into i32
  return %most : i32
}

// CHECK-LABEL: @chosen_before_widening
// CHECK:       v.i8 = select
func.func @chosen_before_widening(%a: vector<16xi8>, %b: vector<16xi8>) -> vector<16xi32> {
  %test = arith.cmpi eq, %a, %b : vector<16xi8>
  %x = arith.extsi %a : vector<16xi8> to vector<16xi32>
  %seven = arith.constant dense<7> : vector<16xi32>
  %r = arith.select %test, %seven, %x : vector<16xi1>, vector<16xi32>
  return %r : vector<16xi32>
}

// CHECK-LABEL: @not_if_a_byte_is_too_small
// CHECK:       v.i32 = select
func.func @not_if_a_byte_is_too_small(%a: vector<16xi8>, %b: vector<16xi8>) -> vector<16xi32> {
  %test = arith.cmpi eq, %a, %b : vector<16xi8>
  %x = arith.extsi %a : vector<16xi8> to vector<16xi32>
  %large = arith.constant dense<200> : vector<16xi32>
  %r = arith.select %test, %large, %x : vector<16xi1>, vector<16xi32>
  return %r : vector<16xi32>
}

// The other factor is unzipped once, and no row is zipped.
// CHECK-LABEL:   @nibbles_stay_apart
// CHECK-NOT:     [a0 b0 a1 b1
// CHECK:         [a0 a2 a4 a6
// CHECK-NOT:     [a0 b0 a1 b1
// CHECK:         return
func.func @nibbles_stay_apart(%w: memref<64xi8>, %b: vector<32xi8>, %acc: vector<4xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %packed = vector.load %w[%c0] : memref<64xi8>, vector<64xi8>
  %nibbles = vector.bitcast %packed : vector<64xi8> to vector<128xi4>
  %rows = vector.shape_cast %nibbles : vector<128xi4> to vector<4x32xi4>
  %wide = arith.extsi %rows : vector<4x32xi4> to vector<4x32xi8>
  %sums = vector.contract {
    indexing_maps = [affine_map<(n, k) -> (n, k)>, affine_map<(n, k) -> (k)>, affine_map<(n, k) -> (n)>],
    iterator_types = ["parallel", "reduction"]
  } %wide, %b, %acc : vector<4x32xi8>, vector<32xi8> into vector<4xi32>
  return %sums : vector<4xi32>
}

// CHECK-LABEL:   @both_terms_are_products
// CHECK-NOT:     = mul
// CHECK-COUNT-2: = sdot
// CHECK-NOT:     = mul
// CHECK:         return
func.func @both_terms_are_products(%a: vector<16xi8>, %b: vector<16xi8>) -> i32 {
  %x = arith.extsi %a : vector<16xi8> to vector<16xi32>
  %y = arith.extsi %b : vector<16xi8> to vector<16xi32>
  %first = arith.muli %x, %x : vector<16xi32>
  %second = arith.muli %x, %y : vector<16xi32>
  %both = arith.addi %first, %second : vector<16xi32>
  %sum = vector.reduction <add>, %both : vector<16xi32> into i32
  return %sum : i32
}

// CHECK-LABEL:   @small_products_meet_in_16_bits
// CHECK-COUNT-1: = sadd_pairs
// CHECK-NOT:     = sadd_pairs
// CHECK:         return
func.func @small_products_meet_in_16_bits(%a: vector<16xi8>, %b: vector<16xi8>) -> i32
    attributes {target_cpu = "cortex-a53"} {
  %seven_bits = arith.constant dense<127> : vector<16xi8>
  %codes = arith.andi %a, %seven_bits : vector<16xi8>
  %x = arith.extsi %codes : vector<16xi8> to vector<16xi32>
  %y = arith.extsi %b : vector<16xi8> to vector<16xi32>
  %products = arith.muli %x, %y : vector<16xi32>
  %sum = vector.reduction <add>, %products : vector<16xi32> into i32
  return %sum : i32
}

// -128 squared, twice, has no room.
// CHECK-LABEL:   @not_those_of_whole_bytes
// CHECK-COUNT-2: = sadd_pairs
func.func @not_those_of_whole_bytes(%a: vector<16xi8>, %b: vector<16xi8>) -> i32
    attributes {target_cpu = "cortex-a53"} {
  %x = arith.extsi %a : vector<16xi8> to vector<16xi32>
  %y = arith.extsi %b : vector<16xi8> to vector<16xi32>
  %products = arith.muli %x, %y : vector<16xi32>
  %sum = vector.reduction <add>, %products : vector<16xi32> into i32
  return %sum : i32
}

// CHECK-LABEL: @nibbles_of_words
// CHECK-NOT:   v.i32 = {{lshr|and}}
// CHECK:       return
func.func @nibbles_of_words(%words: vector<4xi32>) -> vector<8x4xi32> {
  %column = arith.constant dense<[[0], [4], [8], [12], [16], [20], [24], [28]]> : vector<8x1xi32>
  %distances = vector.broadcast %column : vector<8x1xi32> to vector<8x4xi32>
  %fifteen = arith.constant dense<15> : vector<8x4xi32>
  %copies = vector.broadcast %words : vector<4xi32> to vector<8x4xi32>
  %lowered = arith.shrui %copies, %distances : vector<8x4xi32>
  %nibbles = arith.andi %lowered, %fifteen : vector<8x4xi32>
  return %nibbles : vector<8x4xi32>
}

// CHECK-LABEL: @not_fields_that_cross_bytes
// CHECK:       v.i32 = lshr
func.func @not_fields_that_cross_bytes(%words: vector<4xi32>) -> vector<4x4xi32> {
  %column = arith.constant dense<[[0], [3], [6], [9]]> : vector<4x1xi32>
  %distances = vector.broadcast %column : vector<4x1xi32> to vector<4x4xi32>
  %seven = arith.constant dense<7> : vector<4x4xi32>
  %copies = vector.broadcast %words : vector<4xi32> to vector<4x4xi32>
  %lowered = arith.shrui %copies, %distances : vector<4x4xi32>
  %fields = arith.andi %lowered, %seven : vector<4x4xi32>
  return %fields : vector<4x4xi32>
}
