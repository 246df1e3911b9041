// A loop of a few constant trips is unrolled only if its body is small, in lanes as well as in ops.
// RUN: vrw-opt %s --emit=aarch64 | FileCheck %s

// CHECK-LABEL: few_lanes:
// CHECK-NOT:     b.
// CHECK-COUNT-8: fmul
// CHECK-NEXT:    ret
func.func @few_lanes(%v: vector<4xf32>) -> vector<4xf32> {
  %r = affine.for %i = 0 to 8 iter_args(%x = %v) -> vector<4xf32> {
    %square = arith.mulf %x, %x : vector<4xf32>
    affine.yield %square : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// CHECK-LABEL: many_lanes:
// CHECK:         b.{{[a-z]+}}
func.func @many_lanes(%v: vector<4096xi8>) -> vector<4096xi8> {
  %r = affine.for %i = 0 to 8 iter_args(%x = %v) -> vector<4096xi8> {
    %square = arith.muli %x, %x : vector<4096xi8>
    affine.yield %square : vector<4096xi8>
  }
  return %r : vector<4096xi8>
}

// CHECK-LABEL: many_products:
// CHECK:         b.{{[a-z]+}}
!tile = vector<16x16xf32>
#matmul = {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>,
                            affine_map<(m, n, k) -> (m, n)>], iterator_types = ["parallel", "parallel", "reduction"]}
func.func @many_products(%a: !tile) -> !tile {
  %r = affine.for %i = 0 to 8 iter_args(%x = %a) -> !tile {
    %next = vector.contract #matmul %a, %x, %x : !tile, !tile into !tile
    affine.yield %next : !tile
  }
  return %r : !tile
}
