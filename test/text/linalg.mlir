// A module with linalg and tensor ops goes from mlir-opt through vrw-opt and back, and is rewritten on the way.
// REQUIRES: mlir-opt
// RUN: mlir-opt %s --mlir-print-op-generic > %t.generic
// RUN: mlir-opt %s > %t.expected
// RUN: vrw-opt %t.generic --allow-unregistered-dialect | mlir-opt | diff %t.expected -
// RUN: vrw-opt %t.generic --allow-unregistered-dialect --cse | mlir-opt | FileCheck %s
// RUN: exits-with 1 vrw-opt %s 2>&1 | FileCheck %s --check-prefix=CUSTOM

// CUSTOM: error: unknown op 'tensor.empty'{{.*}} mlir-opt --mlir-print-op-generic FILE | vrw-opt --allow-unregistered-dialect
// CHECK:      linalg.matmul
// CHECK:      linalg.generic
// CHECK-NEXT: ^bb0
// CHECK-NEXT:   %[[SQUARE:.*]] = arith.mulf
// CHECK-NEXT:   arith.addf %[[SQUARE]], %[[SQUARE]]
// CHECK:      tensor.pad
func.func @layer(%a: tensor<?x8xf32>, %b: tensor<8x4xf32>, %rows: index) -> (tensor<?x6xf32>, vector<4xf32>) {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty(%rows) : tensor<?x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %product = linalg.matmul ins(%a, %b : tensor<?x8xf32>, tensor<8x4xf32>) outs(%zeros : tensor<?x4xf32>) -> tensor<?x4xf32>
  %squares = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%product : tensor<?x4xf32>) outs(%empty : tensor<?x4xf32>) {
  ^bb0(%x: f32, %out: f32):
    %square = arith.mulf %x, %x : f32
    %same = arith.mulf %x, %x : f32
    %sum = arith.addf %square, %same : f32
    linalg.yield %sum : f32
  } -> tensor<?x4xf32>
  %padded = tensor.pad %squares low[0, 1] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : tensor<?x4xf32> to tensor<?x6xf32>
  %row = tensor.extract_slice %padded[0, 1] [1, 4] [1, 1] : tensor<?x6xf32> to tensor<4xf32>
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %row[%c0], %zero {in_bounds = [true]} : tensor<4xf32>, vector<4xf32>
  return %padded, %v : tensor<?x6xf32>, vector<4xf32>
}
