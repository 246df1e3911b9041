// What a loop does with its sums, and where it must leave them as they are.
// RUN: vrw-opt %s --emit=aarch64 --mcpu=neoverse-v2 --print-after-all -o %t.s 2>&1 | low-ir-after unrolling \
// RUN:   | FileCheck %s
!rows = memref<?x32xi32>
!floats = memref<?x32xf32>
#dot = {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
        iterator_types = ["reduction"]}

// The loop's last branch comes before the first sum across lanes.
// CHECK-LABEL: @scaled_and_subtracted
// CHECK-NOT:   reduce
// CHECK:       branch
// CHECK-NOT:   reduce
// CHECK:       branch
// CHECK:       reduce
// CHECK-NOT:   branch
// CHECK:       return
func.func @scaled_and_subtracted(%m: !rows, %n: index, %start: i32, %factor: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %total = affine.for %i = 0 to %n iter_args(%sum = %start) -> i32 {
    %first = vector.load %m[%i, %c0] : !rows, vector<16xi32>
    %second = vector.load %m[%i, %c16] : !rows, vector<16xi32>
    %more = vector.reduction <add>, %first, %sum : vector<16xi32> into i32
    %offset = vector.reduction <add>, %second : vector<16xi32> into i32
    %scaled = arith.muli %offset, %factor : i32
    %next = arith.subi %more, %scaled : i32
    affine.yield %next : i32
  }
  return %total : i32
}

// CHECK-LABEL: @not_if_the_factor_changes
// CHECK:       reduce
// CHECK:       branch
// CHECK:       return
func.func @not_if_the_factor_changes(%m: !rows, %n: index, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %total = affine.for %i = 0 to %n iter_args(%sum = %start) -> i32 {
    %row = vector.load %m[%i, %c0] : !rows, vector<32xi32>
    %factor = arith.index_cast %i : index to i32
    %offset = vector.reduction <add>, %row : vector<32xi32> into i32
    %scaled = arith.muli %offset, %factor : i32
    %next = arith.addi %sum, %scaled : i32
    affine.yield %next : i32
  }
  return %total : i32
}

// CHECK-LABEL: @nor_if_the_sum_is_subtracted
// CHECK:       reduce
// CHECK:       branch
// CHECK:       return
func.func @nor_if_the_sum_is_subtracted(%m: !rows, %n: index, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %total = affine.for %i = 0 to %n iter_args(%sum = %start) -> i32 {
    %row = vector.load %m[%i, %c0] : !rows, vector<32xi32>
    %term = vector.reduction <add>, %row : vector<32xi32> into i32
    %next = arith.subi %term, %sum : i32
    affine.yield %next : i32
  }
  return %total : i32
}

// CHECK-LABEL: @a_long_chain_is_split
// CHECK:       [[FIRST:%[0-9]+]]:v.f32 = fadd
// CHECK-NOT:   [[FIRST]]{{[^0-9]}}
// CHECK:       v.f32 = fma
// CHECK-NOT:   [[FIRST]]{{[^0-9]}}
// CHECK:       v.f32 = fma
func.func @a_long_chain_is_split(%m: !floats, %n: index, %start: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %total = affine.for %i = 0 to %n iter_args(%sum = %start) -> f32 {
    %row = vector.load %m[%i, %c0] : !floats, vector<32xf32>
    %next = vector.contract #dot %row, %row, %sum : vector<32xf32>, vector<32xf32> into f32
    affine.yield %next : f32
  }
  return %total : f32
}

// CHECK-LABEL: @not_if_its_order_is_given
// CHECK-NOT:   fadd
// CHECK:       return
func.func @not_if_its_order_is_given(%m: !floats, %n: index, %start: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %total = affine.for %i = 0 to %n iter_args(%sum = %start) -> vector<4xf32> {
    %first = vector.load %m[%i, %c0] : !floats, vector<4xf32>
    %second = vector.load %m[%i, %c4] : !floats, vector<4xf32>
    %more = vector.fma %first, %first, %sum : vector<4xf32>
    %next = vector.fma %second, %second, %more : vector<4xf32>
    affine.yield %next : vector<4xf32>
  }
  return %total : vector<4xf32>
}

// The loop has only products: the tile's, and those that sum up the right side's rows.
// CHECK-LABEL:   @zero_point_of_a_tile
// CHECK:         ^2(
// CHECK-NOT:     {{= (mul|lanes|add %[0-9]+, %[0-9]+)}}
// CHECK:         branch
// CHECK:         v.i32 = mul
#tile = {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                          affine_map<(m, n, k) -> (m, n)>], iterator_types = ["parallel", "parallel", "reduction"]}
func.func @zero_point_of_a_tile(%m: memref<?x8x8xi8>, %n: index, %point: i32, %start: vector<8x8xi32>) -> vector<8x8xi32> {
  %c0 = arith.constant 0 : index
  %points = vector.broadcast %point : i32 to vector<8x8xi32>
  %total = affine.for %i = 0 to %n iter_args(%sums = %start) -> vector<8x8xi32> {
    %bytes = vector.load %m[%i, %c0, %c0] : memref<?x8x8xi8>, vector<8x8xi8>
    %right = arith.extsi %bytes : vector<8x8xi8> to vector<8x8xi32>
    %left = arith.subi %right, %points : vector<8x8xi32>
    %next = vector.contract #tile %left, %right, %sums : vector<8x8xi32>, vector<8x8xi32> into vector<8x8xi32>
    affine.yield %next : vector<8x8xi32>
  }
  return %total : vector<8x8xi32>
}

// A sum that the source keeps in memory is put off as one that it carries.
// CHECK-LABEL: @kept_in_memory
// CHECK-NOT:   reduce
// CHECK:       branch
// CHECK-NOT:   reduce
// CHECK:       branch
// CHECK:       reduce
// CHECK:       return
func.func @kept_in_memory(%m: !rows {llvm.noalias}, %n: index, %total: memref<i32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to %n {
    %row = vector.load %m[%i, %c0] : !rows, vector<32xi32>
    %sum = memref.load %total[] : memref<i32>
    %next = vector.reduction <add>, %row, %sum : vector<32xi32> into i32
    memref.store %next, %total[] : memref<i32>
  }
  return
}
