// RUN: vrw-opt %s --split-input-file --verify-diagnostics

func.func @bits_of_floats(%x: f32) {
  // expected-error @below {{expects a kind that combines f32}}
  %0 = gpu.subgroup_reduce xor %x : (f32) -> f32
  return
}
// -----
func.func @odd_cluster(%x: f32) {
  // expected-error @below {{expects its cluster_size to be a power of two, but found 6}}
  %0 = gpu.subgroup_reduce add %x cluster(size = 6) : (f32) -> f32
  return
}
// -----
func.func @no_kind_and_no_body(%x: f32) {
  // expected-error @below {{expects either a kind, such as add, or a body}}
  %0 = gpu.all_reduce %x {} : (f32) -> f32
  return
}
// -----
func.func @yields_another_type(%x: f32) {
  // expected-error @below {{expects what its body yields to match its result (f32), but found (i1)}}
  %0 = gpu.all_reduce %x {
  ^bb0(%a: f32, %b: f32):
    %less = arith.cmpf olt, %a, %b : f32
    gpu.yield %less : i1
  } : (f32) -> f32
  return
}
// -----
func.func @lane_is_missing(%x: f32) {
  // expected-error @below {{expects a lane after specific_lane}}
  %0 = gpu.subgroup_broadcast %x, specific_lane : f32
  return
}
// -----
func.func @integer_sum_of_floats(%x: f32, %m: memref<f32>) {
  // expected-error @below {{expects a kind that combines f32}}
  %0 = memref.atomic_rmw addi %x, %m[] : (f32, memref<f32>) -> f32
  return
}
// -----
func.func @fragment_of_another_depth(%a: vector<4x2xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf32>) {
  // expected-error @below {{expects A to have the shape 2x2, but found vector<4x2xf16>}}
  %0 = nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 8]}
    : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
  return
}
// -----
func.func @tiles_from_global_memory(%m: memref<64xf16>, %i: index) {
  // expected-error @below {{expects its source in workgroup memory}}
  %0 = nvgpu.ldmatrix %m[%i] {numTiles = 1 : i32, transpose = false} : memref<64xf16> -> vector<1x2xf16>
  return
}
// -----
func.func @copy_of_six_bytes(%from: memref<64xf16>, %to: memref<64xf16, 3>, %i: index) {
  // expected-error @below {{expects to copy 4, 8 or 16 bytes}}
  %0 = nvgpu.device_async_copy %from[%i], %to[%i], 3 : memref<64xf16> to memref<64xf16, 3>
  return
}
