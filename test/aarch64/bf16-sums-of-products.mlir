// A sum of bf16 products becomes bfmmla even where no contraction spells it. That rounds in its own way, so it must be
// asked for: a CPU that has the instruction is not enough.
// RUN: vrw-opt %s --emit=aarch64 --mcpu=neoverse-v2 --enable-arm-bf16 | FileCheck %s --check-prefix=ASKED
// RUN: vrw-opt %s --emit=aarch64 --mcpu=neoverse-v2 | FileCheck %s --implicit-check-not=bfmmla

// CHECK-LABEL: product:
// ASKED-LABEL: product:
// ASKED:         bfmmla
func.func @product(%a: memref<2x4xbf16>, %b: memref<2x4xbf16>, %c: memref<2x2xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : bf16
  %rows = vector.transfer_read %a[%c0, %c0], %pad
      {in_bounds = [true, true, true], permutation_map = affine_map<(m, k) -> (m, 0, k)>}
      : memref<2x4xbf16>, vector<2x2x4xbf16>
  %columns = vector.transfer_read %b[%c0, %c0], %pad
      {in_bounds = [true, true, true], permutation_map = affine_map<(n, k) -> (0, n, k)>}
      : memref<2x4xbf16>, vector<2x2x4xbf16>
  %x = arith.extf %rows : vector<2x2x4xbf16> to vector<2x2x4xf32>
  %y = arith.extf %columns : vector<2x2x4xbf16> to vector<2x2x4xf32>
  %products = arith.mulf %x, %y fastmath<contract> : vector<2x2x4xf32>
  %start = vector.load %c[%c0, %c0] : memref<2x2xf32>, vector<2x2xf32>
  %sums = vector.multi_reduction <add>, %products, %start [2] : vector<2x2x4xf32> to vector<2x2xf32>
  vector.store %sums, %c[%c0, %c0] : memref<2x2xf32>, vector<2x2xf32>
  return
}
