// A sum of bf16 products becomes bfmmla or bfdot even where no contraction spells it. They round in their own way, so
// they must be asked for: a CPU that has the instructions is not enough.
// RUN: vrw-opt %s --emit=aarch64 --mcpu=neoverse-v2 --enable-arm-bf16 | FileCheck %s --check-prefix=ASKED
// RUN: vrw-opt %s --emit=aarch64 --mcpu=neoverse-v2 | FileCheck %s --implicit-check-not='{{bfmmla|bfdot}}'
// RUN: vrw-opt %s --emit=aarch64 --mcpu=neoverse-n1 | FileCheck %s --check-prefix=LACKING
// LACKING-NOT: bfml

// Text has no bfdot, so there the rewrite takes a vector too.
// RUN: vrw-opt %s --enable-arm-bf16 | FileCheck %s --check-prefix=TEXT
// TEXT-LABEL: @matrix_times_vector
// TEXT:       arm_neon.intr.bfmmla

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

// CHECK-LABEL:   matrix_times_vector:
// CHECK-NOT:       zip
// CHECK-COUNT-8:   bfmlal{{[bt]}}
// ASKED-LABEL:   matrix_times_vector:
// ASKED-NOT:       zip
// ASKED-COUNT-4:   bfdot
func.func @matrix_times_vector(%a: vector<4x8xbf16>, %b: vector<8xbf16>, %c: vector<4xf32>) -> vector<4xf32> {
  %sums = vector.contract {
    indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
    iterator_types = ["parallel", "reduction"]
  } %a, %b, %c : vector<4x8xbf16>, vector<8xbf16> into vector<4xf32>
  return %sums : vector<4xf32>
}
