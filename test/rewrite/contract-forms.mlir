// Any sum of products is brought into MMLA's form. --verify-rewrites compares the values.
// RUN: vrw-opt %s --enable-arm-i8mm --enable-arm-bf16 --verify-rewrites 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=vector.contract --implicit-check-not=warning

#square_k_by_n = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
// Only its map tells this right side from an NxK one.
// CHECK-LABEL: func @square_k_by_n
// CHECK: vector.transpose %arg1
// CHECK-COUNT-4: arm_neon.intr.smmla
// CHECK-NOT: mmla
func.func @square_k_by_n(%a: vector<2x8xi8>, %b: vector<8x8xi8>, %c: vector<2x8xi32>) -> vector<2x8xi32> {
  %r = vector.contract #square_k_by_n %a, %b, %c : vector<2x8xi8>, vector<8x8xi8> into vector<2x8xi32>
  return %r : vector<2x8xi32>
}

#all_transposed = {
  indexing_maps = [affine_map<(k, n, m) -> (k, m)>, affine_map<(k, n, m) -> (k, n)>, affine_map<(k, n, m) -> (n, m)>],
  iterator_types = ["reduction", "parallel", "parallel"]
}
// CHECK-LABEL: func @all_transposed
// CHECK-COUNT-2: arm_neon.intr.smmla
// CHECK-NOT: mmla
func.func @all_transposed(%a: vector<8x4xi8>, %b: vector<8x2xi8>, %c: vector<2x4xi32>) -> vector<2x4xi32> {
  %r = vector.contract #all_transposed %a, %b, %c : vector<8x4xi8>, vector<8x2xi8> into vector<2x4xi32>
  return %r : vector<2x4xi32>
}

#odd_sizes = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
// CHECK-LABEL: func @odd_sizes
// CHECK-COUNT-12: arm_neon.intr.smmla
// CHECK-NOT: mmla
func.func @odd_sizes(%a: vector<3x9xi8>, %b: vector<5x9xi8>, %c: vector<3x5xi32>) -> vector<3x5xi32> {
  %r = vector.contract #odd_sizes %a, %b, %c : vector<3x9xi8>, vector<5x9xi8> into vector<3x5xi32>
  return %r : vector<3x5xi32>
}

#matrix_times_vector = {
  indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
  iterator_types = ["parallel", "reduction"]
}
// CHECK-LABEL: func @matrix_times_vector
// CHECK-COUNT-2: arm_neon.intr.smmla
// CHECK-NOT: mmla
func.func @matrix_times_vector(%a: vector<4x8xi8>, %b: vector<8xi8>, %c: vector<4xi32>) -> vector<4xi32> {
  %r = vector.contract #matrix_times_vector %a, %b, %c : vector<4x8xi8>, vector<8xi8> into vector<4xi32>
  return %r : vector<4xi32>
}

#dot_product = {
  indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
  iterator_types = ["reduction"]
}
// CHECK-LABEL: func @dot_product
// CHECK-COUNT-3: arm_neon.intr.smmla
// CHECK-NOT: mmla
func.func @dot_product(%a: vector<20xi8>, %b: vector<20xi8>, %c: i32) -> i32 {
  %r = vector.contract #dot_product %a, %b, %c : vector<20xi8>, vector<20xi8> into i32
  return %r : i32
}

#batch = {
  indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>,
                   affine_map<(b, m, n, k) -> (k, b, n)>,
                   affine_map<(b, m, n, k) -> (m, n, b)>],
  iterator_types = ["parallel", "parallel", "parallel", "reduction"]
}
// CHECK-LABEL: func @batch
// CHECK-COUNT-3: arm_neon.intr.smmla
// CHECK-NOT: mmla
func.func @batch(%a: vector<3x2x8xi8>, %b: vector<8x3x2xi8>, %c: vector<2x2x3xi32>) -> vector<2x2x3xi32> {
  %r = vector.contract #batch %a, %b, %c : vector<3x2x8xi8>, vector<8x3x2xi8> into vector<2x2x3xi32>
  return %r : vector<2x2x3xi32>
}

#mmt4d = {
  indexing_maps = [affine_map<(p, q, r, m, n, k) -> (p, r, m, k)>,
                   affine_map<(p, q, r, m, n, k) -> (q, r, n, k)>,
                   affine_map<(p, q, r, m, n, k) -> (p, q, m, n)>],
  iterator_types = ["parallel", "parallel", "reduction", "parallel", "parallel", "reduction"]
}
// CHECK-LABEL: func @mmt4d
// CHECK-COUNT-4: arm_neon.intr.smmla
// CHECK-NOT: mmla
func.func @mmt4d(%a: vector<2x2x2x4xi8>, %b: vector<1x2x4x4xi8>, %c: vector<2x1x2x4xi32>) -> vector<2x1x2x4xi32> {
  %r = vector.contract #mmt4d %a, %b, %c : vector<2x2x2x4xi8>, vector<1x2x4x4xi8> into vector<2x1x2x4xi32>
  return %r : vector<2x1x2x4xi32>
}

#sum_along_one_side = {
  indexing_maps = [affine_map<(m, n, k, l) -> (m, k, l)>,
                   affine_map<(m, n, k, l) -> (n, k)>,
                   affine_map<(m, n, k, l) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction", "reduction"]
}
// CHECK-LABEL: func @sum_along_one_side
// CHECK: arm_neon.intr.smmla
// CHECK-NOT: mmla
func.func @sum_along_one_side(%a: vector<2x4x2xi8>, %b: vector<2x4xi8>, %c: vector<2x2xi32>) -> vector<2x2xi32> {
  %r = vector.contract #sum_along_one_side %a, %b, %c : vector<2x4x2xi8>, vector<2x4xi8> into vector<2x2xi32>
  return %r : vector<2x2xi32>
}

#masked_rows = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
// The sums are whole, so only the result is masked.
// CHECK-LABEL: func @masked_rows
// CHECK-NOT: arith.select
// CHECK-COUNT-2: arm_neon.intr.smmla
// CHECK-NOT: mmla
// CHECK: arith.select %{{.*}}, %{{.*}}, %arg2
func.func @masked_rows(%a: vector<4x8xi8>, %b: vector<2x8xi8>, %c: vector<4x2xi32>) -> vector<4x2xi32> {
  %mask = vector.constant_mask [3, 2, 8] : vector<4x2x8xi1>
  %r = vector.mask %mask {
    vector.contract #masked_rows %a, %b, %c : vector<4x8xi8>, vector<2x8xi8> into vector<4x2xi32>
  } : vector<4x2x8xi1> -> vector<4x2xi32>
  return %r : vector<4x2xi32>
}

#masked_everywhere = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
// CHECK-LABEL: func @masked_everywhere
// CHECK-COUNT-8: arm_neon.intr.bfmmla
// CHECK-NOT: mmla
func.func @masked_everywhere(%a: vector<4x6xbf16>, %b: vector<6x4xbf16>, %c: vector<4x4xf32>, %i: index) -> vector<4x4xf32> {
  %mask = vector.create_mask %i, %i, %i : vector<4x4x6xi1>
  %r = vector.mask %mask {
    vector.contract #masked_everywhere %a, %b, %c : vector<4x6xbf16>, vector<6x4xbf16> into vector<4x4xf32>
  } : vector<4x4x6xi1> -> vector<4x4xf32>
  return %r : vector<4x4xf32>
}

#zero_point = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
// The difference lies between -15 and 15, though it is written in i32.
// CHECK-LABEL: func @zero_point
// CHECK: arith.trunci %{{.*}} : vector<2x8xi32> to vector<2x8xi8>
// CHECK: arm_neon.intr.smmla
func.func @zero_point(%a: vector<2x8xi8>, %w: vector<2x8xi4>, %zero: i4, %c: vector<2x2xi32>) -> vector<2x2xi32> {
  %lhs = arith.extsi %a : vector<2x8xi8> to vector<2x8xi32>
  %weights = arith.extui %w : vector<2x8xi4> to vector<2x8xi32>
  %wide_zero = arith.extui %zero : i4 to i32
  %zeros = vector.broadcast %wide_zero : i32 to vector<2x8xi32>
  %rhs = arith.subi %weights, %zeros : vector<2x8xi32>
  %r = vector.contract #zero_point %lhs, %rhs, %c : vector<2x8xi32>, vector<2x8xi32> into vector<2x2xi32>
  return %r : vector<2x2xi32>
}

// Lanes that were moved after their extension are moved before it instead.
// CHECK-LABEL: func @extended_and_then_moved
// CHECK-NOT: arith.{{extf|truncf}}
// CHECK: arm_neon.intr.bfmmla
func.func @extended_and_then_moved(%a: vector<3x4x2xbf16>, %b: bf16, %i: index, %c: vector<2x2xf32>) -> vector<2x2xf32> {
  %all = arith.extf %a : vector<3x4x2xbf16> to vector<3x4x2xf32>
  %one = vector.extract %all[%i] : vector<4x2xf32> from vector<3x4x2xf32>
  %x = vector.transpose %one, [1, 0] : vector<4x2xf32> to vector<2x4xf32>
  %wide = arith.extf %b : bf16 to f32
  %y = vector.broadcast %wide : f32 to vector<4x2xf32>
  %r = vector.contract #square_k_by_n %x, %y, %c : vector<2x4xf32>, vector<4x2xf32> into vector<2x2xf32>
  return %r : vector<2x2xf32>
}
