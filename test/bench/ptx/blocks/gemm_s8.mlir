// C = A B^T in int8. A thread block makes 64x64 of C from tiles in shared memory, and a warp 32x32.
// This is what `mlir-opt --convert-vector-to-gpu=use-nvgpu --canonicalize --cse` makes of 16x8x32 vector.contract ops.
// BUDGET: 224
!tile = memref<64x80xi8, #gpu.address_space<workgroup>>
!sums = vector<2x2xi32>
#map = affine_map<()[s0] -> (s0 floordiv 2)>
#map1 = affine_map<()[s0] -> (s0 * 32 - (s0 floordiv 2) * 64)>
#map2 = affine_map<()[s0, s1] -> (s1 * 64 + s0 floordiv 2)>
#map3 = affine_map<(d0)[s0] -> (d0 + s0 * 32 - (s0 floordiv 2) * 64)>
#map4 = affine_map<()[s0, s1] -> (s1 mod 16 + (s0 floordiv 64) * 32)>
#map5 = affine_map<()[s0] -> ((s0 floordiv 16) * 16)>
#map6 = affine_map<()[s0, s1] -> (s1 mod 16 + (s0 floordiv 64) * 32 + 16)>
#map7 = affine_map<()[s0, s1] -> (s1 mod 8 + (s0 floordiv 32) * 32 - ((s0 floordiv 32) floordiv 2) * 64)>
#map8 = affine_map<()[s0] -> ((s0 floordiv 8) * 16)>
#map9 = affine_map<()[s0, s1] -> (s1 mod 8 + (s0 floordiv 32) * 32 - ((s0 floordiv 32) floordiv 2) * 64 + 8)>
#map10 = affine_map<()[s0, s1] -> (s1 mod 8 + (s0 floordiv 32) * 32 - ((s0 floordiv 32) floordiv 2) * 64 + 16)>
#map11 = affine_map<()[s0, s1] -> (s1 mod 8 + (s0 floordiv 32) * 32 - ((s0 floordiv 32) floordiv 2) * 64 + 24)>
#map12 = affine_map<()[s0] -> ((s0 floordiv 16) * 16 + 32)>
#map13 = affine_map<()[s0] -> ((s0 floordiv 8) * 16 + 32)>
#map14 = affine_map<()[s0, s1] -> (s1 floordiv 4 + (s0 floordiv 64) * 32)>
#map15 = affine_map<()[s0, s1, s2] -> (s0 * 64 + s2 * 2 - (s2 floordiv 4) * 8 + (s1 floordiv 32) * 32 - ((s1 floordiv 32) floordiv 2) * 64)>
#map16 = affine_map<()[s0, s1] -> (s1 floordiv 4 + (s0 floordiv 64) * 32 + 8)>
#map17 = affine_map<()[s0, s1, s2] -> (s0 * 64 + s2 * 2 - (s2 floordiv 4) * 8 + (s1 floordiv 32) * 32 - ((s1 floordiv 32) floordiv 2) * 64 + 8)>
#map18 = affine_map<()[s0, s1, s2] -> (s0 * 64 + s2 * 2 - (s2 floordiv 4) * 8 + (s1 floordiv 32) * 32 - ((s1 floordiv 32) floordiv 2) * 64 + 16)>
#map19 = affine_map<()[s0, s1, s2] -> (s0 * 64 + s2 * 2 - (s2 floordiv 4) * 8 + (s1 floordiv 32) * 32 - ((s1 floordiv 32) floordiv 2) * 64 + 24)>
#map20 = affine_map<()[s0, s1] -> (s1 floordiv 4 + (s0 floordiv 64) * 32 + 16)>
#map21 = affine_map<()[s0, s1] -> (s1 floordiv 4 + (s0 floordiv 64) * 32 + 24)>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @gemm_s8(%arg0: memref<64x256xi8>, %arg1: memref<128x256xi8>, %arg2: memref<64x128xi32>)
        workgroup(%arg3 : !tile {llvm.align = 16}, %arg4 : !tile {llvm.align = 16})
        kernel attributes {known_block_size = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32} {
      %c0 = arith.constant 0 : index
      %c64 = arith.constant 64 : index
      %c256 = arith.constant 256 : index
      %cst = arith.constant dense<0> : !sums
      %thread_id_x = gpu.thread_id  x
      %block_id_x = gpu.block_id  x
      %assume_align = memref.assume_alignment %arg2, 16 : memref<64x128xi32>
      %0 = affine.apply #map()[%thread_id_x]
      %1 = affine.apply #map1()[%thread_id_x]
      %2 = affine.apply #map2()[%thread_id_x, %block_id_x]
      %3:8 = scf.for %arg5 = %c0 to %c256 step %c64 iter_args(%arg6 = %cst, %arg7 = %cst, %arg8 = %cst, %arg9 = %cst, %arg10 = %cst, %arg11 = %cst, %arg12 = %cst, %arg13 = %cst) -> (!sums, !sums, !sums, !sums, !sums, !sums, !sums, !sums) {
        %29 = affine.apply #map3(%arg5)[%thread_id_x]
        %30 = vector.load %arg0[%0, %29] {alignment = 16} : memref<64x256xi8>, vector<32xi8>
        %31 = vector.load %arg1[%2, %29] {alignment = 16} : memref<128x256xi8>, vector<32xi8>
        gpu.barrier
        vector.store %30, %arg3[%0, %1] {alignment = 16} : !tile, vector<32xi8>
        vector.store %31, %arg4[%0, %1] {alignment = 16} : !tile, vector<32xi8>
        gpu.barrier
        %32 = gpu.lane_id
        %33 = affine.apply #map4()[%thread_id_x, %32]
        %34 = affine.apply #map5()[%32]
        %35 = nvgpu.ldmatrix %arg3[%33, %34] {numTiles = 4 : i32, transpose = false} : !tile -> vector<4x4xi8>
        %36 = affine.apply #map6()[%thread_id_x, %32]
        %37 = nvgpu.ldmatrix %arg3[%36, %34] {numTiles = 4 : i32, transpose = false} : !tile -> vector<4x4xi8>
        %38 = affine.apply #map7()[%thread_id_x, %32]
        %39 = affine.apply #map8()[%32]
        %40 = nvgpu.ldmatrix %arg4[%38, %39] {numTiles = 2 : i32, transpose = false} : !tile -> vector<2x4xi8>
        %41 = affine.apply #map9()[%thread_id_x, %32]
        %42 = nvgpu.ldmatrix %arg4[%41, %39] {numTiles = 2 : i32, transpose = false} : !tile -> vector<2x4xi8>
        %43 = affine.apply #map10()[%thread_id_x, %32]
        %44 = nvgpu.ldmatrix %arg4[%43, %39] {numTiles = 2 : i32, transpose = false} : !tile -> vector<2x4xi8>
        %45 = affine.apply #map11()[%thread_id_x, %32]
        %46 = nvgpu.ldmatrix %arg4[%45, %39] {numTiles = 2 : i32, transpose = false} : !tile -> vector<2x4xi8>
        %47 = nvgpu.mma.sync(%35, %40, %arg6) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %48 = nvgpu.mma.sync(%35, %42, %arg7) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %49 = nvgpu.mma.sync(%35, %44, %arg8) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %50 = nvgpu.mma.sync(%35, %46, %arg9) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %51 = nvgpu.mma.sync(%37, %40, %arg10) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %52 = nvgpu.mma.sync(%37, %42, %arg11) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %53 = nvgpu.mma.sync(%37, %44, %arg12) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %54 = nvgpu.mma.sync(%37, %46, %arg13) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %55 = affine.apply #map12()[%32]
        %56 = nvgpu.ldmatrix %arg3[%33, %55] {numTiles = 4 : i32, transpose = false} : !tile -> vector<4x4xi8>
        %57 = nvgpu.ldmatrix %arg3[%36, %55] {numTiles = 4 : i32, transpose = false} : !tile -> vector<4x4xi8>
        %58 = affine.apply #map13()[%32]
        %59 = nvgpu.ldmatrix %arg4[%38, %58] {numTiles = 2 : i32, transpose = false} : !tile -> vector<2x4xi8>
        %60 = nvgpu.ldmatrix %arg4[%41, %58] {numTiles = 2 : i32, transpose = false} : !tile -> vector<2x4xi8>
        %61 = nvgpu.ldmatrix %arg4[%43, %58] {numTiles = 2 : i32, transpose = false} : !tile -> vector<2x4xi8>
        %62 = nvgpu.ldmatrix %arg4[%45, %58] {numTiles = 2 : i32, transpose = false} : !tile -> vector<2x4xi8>
        %63 = nvgpu.mma.sync(%56, %59, %47) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %64 = nvgpu.mma.sync(%56, %60, %48) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %65 = nvgpu.mma.sync(%56, %61, %49) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %66 = nvgpu.mma.sync(%56, %62, %50) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %67 = nvgpu.mma.sync(%57, %59, %51) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %68 = nvgpu.mma.sync(%57, %60, %52) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %69 = nvgpu.mma.sync(%57, %61, %53) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        %70 = nvgpu.mma.sync(%57, %62, %54) {mmaShape = [16, 8, 32]} : (vector<4x4xi8>, vector<2x4xi8>, !sums) -> !sums
        scf.yield %63, %64, %65, %66, %67, %68, %69, %70 : !sums, !sums, !sums, !sums, !sums, !sums, !sums, !sums
      }
      %4 = gpu.lane_id
      %5 = vector.extract %3#0[0] : vector<2xi32> from !sums
      %6 = affine.apply #map14()[%thread_id_x, %4]
      %7 = affine.apply #map15()[%block_id_x, %thread_id_x, %4]
      vector.store %5, %assume_align[%6, %7] : memref<64x128xi32>, vector<2xi32>
      %8 = vector.extract %3#0[1] : vector<2xi32> from !sums
      %9 = affine.apply #map16()[%thread_id_x, %4]
      vector.store %8, %assume_align[%9, %7] : memref<64x128xi32>, vector<2xi32>
      %10 = vector.extract %3#1[0] : vector<2xi32> from !sums
      %11 = affine.apply #map17()[%block_id_x, %thread_id_x, %4]
      vector.store %10, %assume_align[%6, %11] : memref<64x128xi32>, vector<2xi32>
      %12 = vector.extract %3#1[1] : vector<2xi32> from !sums
      vector.store %12, %assume_align[%9, %11] : memref<64x128xi32>, vector<2xi32>
      %13 = vector.extract %3#2[0] : vector<2xi32> from !sums
      %14 = affine.apply #map18()[%block_id_x, %thread_id_x, %4]
      vector.store %13, %assume_align[%6, %14] : memref<64x128xi32>, vector<2xi32>
      %15 = vector.extract %3#2[1] : vector<2xi32> from !sums
      vector.store %15, %assume_align[%9, %14] : memref<64x128xi32>, vector<2xi32>
      %16 = vector.extract %3#3[0] : vector<2xi32> from !sums
      %17 = affine.apply #map19()[%block_id_x, %thread_id_x, %4]
      vector.store %16, %assume_align[%6, %17] : memref<64x128xi32>, vector<2xi32>
      %18 = vector.extract %3#3[1] : vector<2xi32> from !sums
      vector.store %18, %assume_align[%9, %17] : memref<64x128xi32>, vector<2xi32>
      %19 = vector.extract %3#4[0] : vector<2xi32> from !sums
      %20 = affine.apply #map20()[%thread_id_x, %4]
      vector.store %19, %assume_align[%20, %7] : memref<64x128xi32>, vector<2xi32>
      %21 = vector.extract %3#4[1] : vector<2xi32> from !sums
      %22 = affine.apply #map21()[%thread_id_x, %4]
      vector.store %21, %assume_align[%22, %7] : memref<64x128xi32>, vector<2xi32>
      %23 = vector.extract %3#5[0] : vector<2xi32> from !sums
      vector.store %23, %assume_align[%20, %11] : memref<64x128xi32>, vector<2xi32>
      %24 = vector.extract %3#5[1] : vector<2xi32> from !sums
      vector.store %24, %assume_align[%22, %11] : memref<64x128xi32>, vector<2xi32>
      %25 = vector.extract %3#6[0] : vector<2xi32> from !sums
      vector.store %25, %assume_align[%20, %14] : memref<64x128xi32>, vector<2xi32>
      %26 = vector.extract %3#6[1] : vector<2xi32> from !sums
      vector.store %26, %assume_align[%22, %14] : memref<64x128xi32>, vector<2xi32>
      %27 = vector.extract %3#7[0] : vector<2xi32> from !sums
      vector.store %27, %assume_align[%20, %17] : memref<64x128xi32>, vector<2xi32>
      %28 = vector.extract %3#7[1] : vector<2xi32> from !sums
      vector.store %28, %assume_align[%22, %17] : memref<64x128xi32>, vector<2xi32>
      gpu.return
    }
  }
}
