// An i0 is always 0. So x - 0 still fits a signed byte, where x - y for any wider y would not.
// RUN: vrw-opt %s --enable-arm-i8mm | FileCheck %s --implicit-check-not=vector.contract
// CHECK: arm_neon.intr.smmla

#matmul = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
func.func @less_nothing(%a: vector<2x8xi8>, %nothing: vector<2x8xi0>, %c: vector<2x2xi32>) -> vector<2x2xi32> {
  %x = arith.extsi %a : vector<2x8xi8> to vector<2x8xi32>
  %zero = arith.extsi %nothing : vector<2x8xi0> to vector<2x8xi32>
  %y = arith.subi %x, %zero : vector<2x8xi32>
  %r = vector.contract #matmul %x, %y, %c : vector<2x8xi32>, vector<2x8xi32> into vector<2x2xi32>
  return %r : vector<2x2xi32>
}
