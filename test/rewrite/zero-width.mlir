// An i0 is read and printed, and no more: nothing computes with one, and nothing that has one runs or compiles.
// RUN: vrw-opt %s --canonicalize --cse --enable-arm-i8mm --llvm-optimize-for-nvvm-target | FileCheck %s
// RUN: not vrw-opt %s --run=folds 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: not vrw-opt %s --emit=aarch64 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: not vrw-opt %s --emit=ptx 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: not vrw-opt %s --emit=header 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: error: {{.*}}i0

// CHECK-LABEL: @folds
// CHECK:       arith.divsi
// CHECK:       arith.shrsi
// CHECK:       arith.extsi
// CHECK:       vector.reduction
// CHECK:       llvm.sitofp
func.func @folds() -> (i32, i0, vector<4xf32>) {
  %zero = arith.constant 0 : i0
  %zeros = arith.constant dense<0> : vector<4xi0>
  %quotient = arith.divsi %zero, %zero : i0
  %shifted = arith.shrsi %zero, %quotient : i0
  %wide = arith.extsi %shifted : i0 to i32
  %sum = vector.reduction <add>, %zeros : vector<4xi0> into i0
  %floats = llvm.sitofp %zeros : vector<4xi0> to vector<4xf32>
  return %wide, %sum, %floats : i32, i0, vector<4xf32>
}

#matmul = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

// CHECK-LABEL:   @products
// CHECK-COUNT-2: vector.contract
func.func @products(%a: vector<2x8xi8>, %nothing: vector<2x8xi0>, %c: vector<2x2xi32>) -> vector<2x2xi32> {
  %x = arith.extsi %a : vector<2x8xi8> to vector<2x8xi32>
  %zeros = arith.extsi %nothing : vector<2x8xi0> to vector<2x8xi32>
  %y = arith.subi %x, %zeros : vector<2x8xi32>
  %first = vector.contract #matmul %x, %y, %c : vector<2x8xi32>, vector<2x8xi32> into vector<2x2xi32>
  %second = vector.contract #matmul %x, %zeros, %first : vector<2x8xi32>, vector<2x8xi32> into vector<2x2xi32>
  return %second : vector<2x2xi32>
}
