// What MLIR's own passes make of a kernel goes through, stage by stage.
// REQUIRES: mlir-opt
// DEFINE: %{passes} =
// DEFINE: %{same} = mlir-opt %s %{passes} --mlir-print-op-generic -o %t.in \
// DEFINE:   && mlir-opt %t.in -o %t.wanted && vrw-opt %t.in --allow-unregistered-dialect | mlir-opt | diff %t.wanted -
// RUN: %{same}
// REDEFINE: %{passes} = --convert-linalg-to-affine-loops --affine-loop-tile=tile-size=8
// RUN: %{same}
// REDEFINE: %{passes} = --convert-linalg-to-affine-loops --affine-super-vectorize=virtual-vector-size=4 --lower-affine
// RUN: %{same}
// REDEFINE: %{passes} = --convert-linalg-to-parallel-loops --scf-parallel-loop-tiling=parallel-loop-tile-sizes=4,4 \
// REDEFINE:   --expand-strided-metadata --convert-scf-to-cf
// RUN: %{same}
// REDEFINE: %{passes} = --convert-linalg-to-loops --expand-strided-metadata --lower-affine --convert-scf-to-cf \
// REDEFINE:   --convert-to-llvm --reconcile-unrealized-casts
// RUN: %{same}
// REDEFINE: %{passes} = --convert-linalg-to-parallel-loops --gpu-map-parallel-loops --convert-parallel-loops-to-gpu \
// REDEFINE:   --gpu-kernel-outlining
// RUN: %{same}
// REDEFINE: %{passes} = --convert-linalg-to-parallel-loops --gpu-map-parallel-loops --convert-parallel-loops-to-gpu \
// REDEFINE:   --gpu-kernel-outlining --lower-affine --convert-scf-to-cf --nvvm-attach-target --convert-gpu-to-nvvm
// RUN: %{same}
memref.global "private" constant @weights : memref<16x16xf32> = dense<0.5> {alignment = 64}

func.func @layer(%in: memref<?x32xf32> {llvm.noalias}, %out: memref<16x16xf32>, %row: index)
    attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0.0 : f32
  %weights = memref.get_global @weights : memref<16x16xf32>
  %tile = memref.subview %in[%row, 8] [16, 16] [1, 1] : memref<?x32xf32> to memref<16x16xf32, strided<[32, 1], offset: ?>>
  %sums = memref.alloc() : memref<16x16xf32>
  linalg.fill ins(%zero : f32) outs(%sums : memref<16x16xf32>)
  linalg.matmul ins(%tile, %weights : memref<16x16xf32, strided<[32, 1], offset: ?>>, memref<16x16xf32>)
                outs(%sums : memref<16x16xf32>)
  linalg.exp ins(%sums : memref<16x16xf32>) outs(%out : memref<16x16xf32>)
  memref.dealloc %sums : memref<16x16xf32>
  return
}
