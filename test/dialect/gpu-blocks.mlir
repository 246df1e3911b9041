// The ops of whole thread blocks, written just as they print: directly, and after a trip through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: vrw-opt %s | grep . | diff %t -
// RUN: vrw-opt %s --mlir-print-op-generic | vrw-opt | grep . | diff %t -
module {
  gpu.module @k {
    gpu.func @f(%arg0: f32, %arg1: i32, %arg2: vector<4xf16>, %arg3: memref<8xf32>, %arg4: memref<64x64xf16>, %arg5: memref<64x64xf16, 3>, %arg6: index, %arg7: vector<4x2xf16>, %arg8: vector<2x2xf16>, %arg9: vector<2x2xf32>, %arg10: vector<4x1xf32>, %arg11: vector<2x1xf32>) kernel {
      %0 = gpu.lane_id
      %1 = gpu.lane_id upper_bound 32
      %global_id_x = gpu.global_id  x
      %global_id_y = gpu.global_id  y upper_bound 100
      %2 = gpu.subgroup_id : index
      %3 = gpu.subgroup_id upper_bound 4 {my.note} : index
      %4 = gpu.subgroup_size : index
      %5 = gpu.num_subgroups upper_bound 4 : index
      %6 = gpu.subgroup_broadcast %arg0,  first_active_lane : f32
      %7 = gpu.subgroup_broadcast %arg2,  specific_lane %arg1 {my.note} : vector<4xf16>
      %8 = gpu.subgroup_reduce  add %arg0 : (f32) -> f32
      %9 = gpu.subgroup_reduce  maxnumf %arg2 uniform cluster(size = 4, stride = 2) {my.note} : (vector<4xf16>) -> vector<4xf16>
      %10 = gpu.subgroup_reduce  maxnumf %arg2 cluster(size = 4) : (vector<4xf16>) -> vector<4xf16>
      %11 = gpu.all_reduce  add %arg0 uniform {
      } {my.note} : (f32) -> f32
      %12 = gpu.all_reduce  %arg0 {
      ^bb0(%arg12: f32, %arg13: f32):
        %26 = arith.addf %arg12, %arg13 : f32
        gpu.yield {my.note} %26 : f32
      } : (f32) -> f32
      %13 = gpu.dynamic_shared_memory {my.note} : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.printf "hello\0A"
      gpu.printf "%d %f\0A" {my.note}, %arg1, %arg0 : i32, f32
      %14 = memref.atomic_rmw addf %arg0, %arg3[%arg6] {my.note} : (f32, memref<8xf32>) -> f32
      %memspacecast = memref.memory_space_cast %arg3 {my.note} : memref<8xf32> to memref<8xf32, 1>
      %15 = nvgpu.ldmatrix %arg5[%arg6, %arg6] {numTiles = 4 : i32, transpose = false} : memref<64x64xf16, 3> -> vector<4x2xf16>
      %16 = nvgpu.mma.sync(%arg7, %arg8, %arg9) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
      %17 = nvgpu.mma.sync(%arg10, %arg11, %arg9) {mmaShape = [16, 8, 8], tf32Enabled} : (vector<4x1xf32>, vector<2x1xf32>, vector<2x2xf32>) -> vector<2x2xf32>
      %18 = nvgpu.device_async_copy %arg4[%arg6, %arg6], %arg5[%arg6, %arg6], 8 {bypassL1} : memref<64x64xf16> to memref<64x64xf16, 3>
      %19 = nvgpu.device_async_copy %arg4[%arg6, %arg6], %arg5[%arg6, %arg6], 4, %arg6 : memref<64x64xf16> to memref<64x64xf16, 3>
      %20 = nvgpu.device_async_create_group %18, %19 {my.note}
      %21 = nvgpu.device_async_create_group 
      nvgpu.device_async_wait %20 {numGroups = 1 : i32}
      nvgpu.device_async_wait %20
      %22 = nvvm.read.ptx.sreg.laneid : i32
      %23 = nvvm.read.ptx.sreg.laneid : i32
      nvvm.barrier0 {my.note}
      nvvm.bar.warp.sync %arg1 {my.note} : i32
      %24 = nvvm.shfl.sync  bfly %arg1, %arg0, %arg1, %arg1 {my.note} : f32 -> f32
      %25 = nvvm.shfl.sync  idx %arg1, %arg1, %arg1, %arg1 {return_value_and_is_valid} : i32 -> !llvm.struct<(i32, i1)>
      gpu.return
    }
  }
}
