// RUN: vrw-opt %s --emit=ptx --split-input-file --verify-diagnostics -o %t

func.func @some_threads(%x: f32) -> f32 {
  // expected-error @below {{if all do, say `uniform`}}
  %sum = gpu.all_reduce add %x {} : (f32) -> f32
  return %sum : f32
}
// -----
func.func @large_cluster(%x: f32) -> f32 {
  // expected-error @below {{its cluster does not fit in a warp of 32 threads}}
  %sum = gpu.subgroup_reduce add %x cluster(size = 16, stride = 4) : (f32) -> f32
  return %sum : f32
}
// -----
func.func @tall_f64(%a: vector<2x1xf64>, %b: vector<1x1xf64>, %c: vector<2x2xf64>) {
  // expected-error @below {{16 rows of f64 need --mcpu=sm_90 or later}}
  %d = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 4]} : (vector<2x1xf64>, vector<1x1xf64>, vector<2x2xf64>) -> vector<2x2xf64>
  return
}
// -----
func.func @whole_f32(%a: vector<2x1xf32>, %b: vector<1x1xf32>, %c: vector<2x2xf32>) {
  // expected-error @below {{cannot be compiled without tf32Enabled}}
  %d = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 4]} : (vector<2x1xf32>, vector<1x1xf32>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}
// -----
func.func @short_f16(%a: vector<1x2xf16>, %c: vector<1x2xf32>) {
  // expected-error @below {{no tensor core has its mmaShape for f16}}
  %d = nvgpu.mma.sync(%a, %a, %c) {mmaShape = [8, 8, 8]} : (vector<1x2xf16>, vector<1x2xf16>, vector<1x2xf32>) -> vector<1x2xf32>
  return
}
// -----
func.func @sums_of_bf16(%a: vector<2x2xbf16>, %b: vector<1x2xbf16>) {
  // expected-error @below {{no tensor core sums products of bf16 in bf16}}
  %d = nvgpu.mma.sync(%a, %b, %a) {mmaShape = [16, 8, 8]} : (vector<2x2xbf16>, vector<1x2xbf16>, vector<2x2xbf16>) -> vector<2x2xbf16>
  return
}
// -----
func.func @three_tiles(%m: memref<256xf16, 3>, %i: index) {
  // expected-error @below {{it must load 1, 2 or 4 tiles}}
  %0 = nvgpu.ldmatrix %m[%i] {numTiles = 3 : i32, transpose = false} : memref<256xf16, 3> -> vector<3x2xf16>
  return
}
// -----
func.func @padded_nibbles(%m: memref<256xi4, 3>, %i: index) {
  // expected-error @below {{move bytes and vector.bitcast them}}
  %0 = nvgpu.ldmatrix %m[%i] {numTiles = 1 : i32, transpose = false} : memref<256xi4, 3> -> vector<1x8xi4>
  return
}
// -----
func.func @within_shared(%m: memref<256xf32, 3>, %i: index) {
  // expected-error @below {{it can copy only from global memory}}
  %0 = nvgpu.device_async_copy %m[%i], %m[%i], 4 : memref<256xf32, 3> to memref<256xf32, 3>
  return
}
