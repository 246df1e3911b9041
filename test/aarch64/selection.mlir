// Fused forms, address forms and shuffles come out as a careful hand would write them.
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers | FileCheck %s

// CHECK-LABEL: multiply_add_and_choose:
// CHECK:      madd [[SUM:x[0-9]+]], x0, x1, x2
// CHECK-NEXT: cmn [[SUM]], #5
// CHECK-NEXT: csel x0, {{.*}}, lt
// CHECK-NEXT: ret
func.func @multiply_add_and_choose(%a: i64, %b: i64, %c: i64) -> i64 {
  %bound = arith.constant -5 : i64
  %product = arith.muli %a, %b : i64
  %sum = arith.addi %product, %c : i64
  %is_low = arith.cmpi slt, %sum, %bound : i64
  %result = arith.select %is_low, %a, %sum : i64
  return %result : i64
}

// CHECK-LABEL: floats_fuse_only_if_allowed:
// CHECK:      fmul
// CHECK-NEXT: fadd
// CHECK-NEXT: fmla
func.func @floats_fuse_only_if_allowed(%a: vector<4xf32>, %b: vector<4xf32>, %c: vector<4xf32>) -> vector<4xf32> {
  %product = arith.mulf %a, %b : vector<4xf32>
  %sum = arith.addf %product, %c : vector<4xf32>
  %square = arith.mulf %b, %b fastmath<contract> : vector<4xf32>
  %result = arith.addf %square, %sum fastmath<contract> : vector<4xf32>
  return %result : vector<4xf32>
}

// CHECK-LABEL: load_and_extend:
// CHECK:      ldrsh x0, [x0, x1, lsl #1]
// CHECK-NEXT: ret
func.func @load_and_extend(%m: memref<100xi16>, %i: index) -> i64 {
  %x = memref.load %m[%i] : memref<100xi16>
  %wide = arith.extsi %x : i16 to i64
  return %wide : i64
}

// A lane is loaded again only while no store can have changed it.
// CHECK-LABEL: lanes_around_a_store:
// CHECK:      ldr q[[ALL:[0-9]+]], [x0]
// CHECK-NEXT: ldr w{{[0-9]+}}, [x0, #4]
// CHECK-NEXT: mul
// CHECK-NEXT: str
// CHECK-NEXT: umov w0, v[[ALL]].s[2]
func.func @lanes_around_a_store(%from: memref<4xi32>, %to: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %all = vector.load %from[%c0] : memref<4xi32>, vector<4xi32>
  %before = vector.extract %all[1] : i32 from vector<4xi32>
  %square = arith.muli %before, %before : i32
  memref.store %square, %to[] : memref<i32>
  %after = vector.extract %all[2] : i32 from vector<4xi32>
  return %after : i32
}

// A lane of 16 bits must lie in v0 to v15.
// CHECK-LABEL: widening_by_lane:
// CHECK:     smlal2 v0.4s, v1.8h, v{{([0-9]|1[0-5])}}.h[3]
// CHECK-NEXT: ret
func.func @widening_by_lane(%acc: vector<4xi32>, %a: vector<8xi16>, %b: vector<8xi16>) -> vector<4xi32> {
  %doubled = arith.addi %b, %b : vector<8xi16>
  %high = vector.extract_strided_slice %a {offsets = [4], sizes = [4], strides = [1]} : vector<8xi16> to vector<4xi16>
  %lane = vector.shuffle %doubled, %doubled [3, 3, 3, 3] : vector<8xi16>, vector<8xi16>
  %x = arith.extsi %high : vector<4xi16> to vector<4xi32>
  %y = arith.extsi %lane : vector<4xi16> to vector<4xi32>
  %product = arith.muli %x, %y : vector<4xi32>
  %sum = arith.addi %acc, %product : vector<4xi32>
  return %sum : vector<4xi32>
}

// CHECK-LABEL: one_instruction_each:
// CHECK:      trn2 v{{[0-9]+}}.4s, v0.4s, v1.4s
// CHECK:      rev64 v{{[0-9]+}}.4s, v1.4s
// CHECK:      ext v{{[0-9]+}}.16b, v0.16b, v1.16b, #12
// CHECK-NOT:  tbl
// CHECK:      ret
func.func @one_instruction_each(%a: vector<4xf32>, %b: vector<4xf32>) -> vector<4xf32> {
  %odd = vector.shuffle %a, %b [1, 5, -1, 7] : vector<4xf32>, vector<4xf32>
  %swapped = vector.shuffle %a, %b [5, 4, 7, 6] : vector<4xf32>, vector<4xf32>
  %slid = vector.shuffle %a, %b [3, 4, 5, 6] : vector<4xf32>, vector<4xf32>
  %sum = arith.addf %odd, %swapped : vector<4xf32>
  %result = arith.addf %sum, %slid : vector<4xf32>
  return %result : vector<4xf32>
}

// Twice the registers that there are pass through without a spill, in two rounds of zips.
// CHECK-LABEL: transpose:
// CHECK-NOT:       {{(ldr|str) q[0-9]+, \[sp|tbl|ins}}
// CHECK-COUNT-128: zip
// CHECK-NOT:       {{zip|(ldr|str) q[0-9]+, \[sp|tbl|ins}}
// CHECK:           ret
func.func @transpose(%in: memref<16x16xf32> {llvm.noalias}, %out: memref<16x16xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %tile = vector.transfer_read %in[%c0, %c0], %pad : memref<16x16xf32>, vector<16x16xf32>
  %turned = vector.transpose %tile, [1, 0] : vector<16x16xf32> to vector<16x16xf32>
  vector.transfer_write %turned, %out[%c0, %c0] : vector<16x16xf32>, memref<16x16xf32>
  return
}

// CHECK-LABEL: halves_are_stored_apart:
// CHECK:     fcvtn v
// CHECK-NOT: {{fcvtn2|dup}}
// CHECK:     fcvtn v
// CHECK-NOT: {{fcvtn2|dup}}
// CHECK:     ret
func.func @halves_are_stored_apart(%from: memref<2x4xf32>, %to: memref<2x100xf16>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %wide = vector.transfer_read %from[%c0, %c0], %pad {in_bounds = [true, true]} : memref<2x4xf32>, vector<2x4xf32>
  %narrow = arith.truncf %wide : vector<2x4xf32> to vector<2x4xf16>
  vector.transfer_write %narrow, %to[%c0, %c0] {in_bounds = [true, true]} : vector<2x4xf16>, memref<2x100xf16>
  return
}
