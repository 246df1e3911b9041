// RUN: vrw-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @sizes_that_are_known
// CHECK-DAG:     %[[RANK:.*]] = arith.constant 2 : index
// CHECK-DAG:     %[[STATIC:.*]] = arith.constant 8 : index
// CHECK:         %[[UNKNOWN:.*]] = memref.dim %arg0
// CHECK:         return %[[RANK]], %[[STATIC]], %arg1, %arg2, %[[UNKNOWN]] :
func.func @sizes_that_are_known(%m: memref<?x8xf32>, %n: index, %k: index) -> (index, index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cast = memref.cast %m : memref<?x8xf32> to memref<?x?xf32>
  %new = memref.alloc(%k, %n) : memref<?x?xf32>
  %row = memref.subview %m[0, 0] [1, %k] [1, 1] : memref<?x8xf32> to memref<?xf32, strided<[1]>>
  %0 = memref.rank %m : memref<?x8xf32>
  %1 = memref.dim %cast, %c1 : memref<?x?xf32>
  %2 = memref.dim %new, %c1 : memref<?x?xf32>
  %3 = memref.dim %row, %c0 : memref<?xf32, strided<[1]>>
  %4 = memref.dim %m, %c0 : memref<?x8xf32>
  return %0, %1, %2, %3, %4 : index, index, index, index, index
}

// CHECK-LABEL: func @a_stored_memref_keeps_its_cast
// CHECK:         %[[VALUE:.*]] = memref.cast %arg1
// CHECK-NEXT:    memref.store %[[VALUE]], %arg0[%arg2] : memref<2xmemref<?xf32>>
func.func @a_stored_memref_keeps_its_cast(%list: memref<2xmemref<?xf32>>, %m: memref<4xf32>, %i: index) {
  %any_list = memref.cast %list : memref<2xmemref<?xf32>> to memref<?xmemref<?xf32>>
  %any = memref.cast %m : memref<4xf32> to memref<?xf32>
  memref.store %any, %any_list[%i] : memref<?xmemref<?xf32>>
  return
}

// CHECK-LABEL: func @views_that_change_nothing
// CHECK-NEXT:    return %arg0 :
func.func @views_that_change_nothing(%m: memref<4x8xf32>) -> memref<4x8xf32> {
  %0 = memref.cast %m : memref<4x8xf32> to memref<?x?xf32>
  %1 = memref.cast %0 : memref<?x?xf32> to memref<4x8xf32>
  %2 = memref.collapse_shape %1 [[0, 1]] : memref<4x8xf32> into memref<32xf32>
  %3 = memref.expand_shape %2 [[0, 1]] output_shape [4, 8] : memref<32xf32> into memref<4x8xf32>
  %4 = memref.subview %3[0, 0] [4, 8] [1, 1] : memref<4x8xf32> to memref<4x8xf32>
  %5 = memref.transpose %4 (i, j) -> (i, j) : memref<4x8xf32> to memref<4x8xf32>
  %6 = builtin.unrealized_conversion_cast %5 : memref<4x8xf32> to !llvm.ptr
  %7 = builtin.unrealized_conversion_cast %6 : !llvm.ptr to memref<4x8xf32>
  return %7 : memref<4x8xf32>
}

// CHECK-LABEL: func @dynamic_sizes_may_be_shared_out_anew
// CHECK:         memref.collapse_shape
// CHECK:         memref.expand_shape
func.func @dynamic_sizes_may_be_shared_out_anew(%m: memref<?x?xf32>, %a: index, %b: index) -> memref<?x?xf32> {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [%a, %b] : memref<?xf32> into memref<?x?xf32>
  return %1 : memref<?x?xf32>
}

// CHECK-LABEL: func @maps_of_constants
// CHECK-DAG:     %[[FLOOR:.*]] = arith.constant -2 : index
// CHECK-DAG:     %[[LEAST:.*]] = arith.constant -7 : index
// CHECK-DAG:     %[[MOST:.*]] = arith.constant 1 : index
// CHECK:         %[[OPEN:.*]] = affine.min
// CHECK:         return %[[FLOOR]], %[[LEAST]], %[[MOST]], %arg0, %[[OPEN]] :
func.func @maps_of_constants(%n: index) -> (index, index, index, index, index) {
  %c = arith.constant -7 : index
  %0 = affine.apply affine_map<(i) -> (i floordiv 4)>(%c)
  %1 = affine.min affine_map<(i) -> (i ceildiv 4, i, i mod 4)>(%c)
  %2 = affine.max affine_map<(i) -> (i ceildiv 4, i mod 4, i)>(%c)
  %3 = affine.apply affine_map<(i)[n] -> (n)>(%c)[%n]
  %4 = affine.min affine_map<(i)[n] -> (i + 1, n)>(%c)[%n]
  return %0, %1, %2, %3, %4 : index, index, index, index, index
}

// CHECK-LABEL: func @a_negated_condition_swaps_the_regions
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      "second"
// CHECK-NEXT:    } else {
// CHECK-NEXT:      "first"
func.func @a_negated_condition_swaps_the_regions(%p: i1) {
  %true = arith.constant true
  %not = arith.xori %p, %true : i1
  scf.if %not {
    vector.print str "first"
  } else {
    vector.print str "second"
  }
  return
}

// CHECK-LABEL: llvm.func @constant_indices_move_into_the_address
// CHECK:         %[[FAR:.*]] = llvm.mlir.constant(4294967296 : i64)
// CHECK:         %[[LANE:.*]] = llvm.getelementptr %arg0[-1, %arg1]
// CHECK:         llvm.getelementptr %[[LANE]][%[[FAR]]]
llvm.func @constant_indices_move_into_the_address(%p: !llvm.ptr, %i: i32) -> !llvm.ptr {
  %zero = llvm.mlir.constant(0 : index) : i64
  %back = llvm.mlir.constant(255 : i32) : i8
  %far = llvm.mlir.constant(4294967296) : i64
  %0 = llvm.getelementptr %p[%zero] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %1 = llvm.getelementptr %0[%back, %i] : (!llvm.ptr, i8, i32) -> !llvm.ptr, vector<4xf32>
  %2 = llvm.getelementptr %1[%far] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.return %2 : !llvm.ptr
}

// CHECK-LABEL: llvm.func @an_index_of_no_bits_stays_an_operand
// CHECK:         llvm.getelementptr %arg0[%0]
llvm.func @an_index_of_no_bits_stays_an_operand(%p: !llvm.ptr) -> !llvm.ptr {
  %none = llvm.mlir.constant(0 : index) : i0
  %0 = llvm.getelementptr %p[%none] : (!llvm.ptr, i0) -> !llvm.ptr, f32
  llvm.return %0 : !llvm.ptr
}
