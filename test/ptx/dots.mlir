// Sums of small products become dp4a, however they are written.
// REQUIRES: ptxas
// RUN: run-ptx %s | FileCheck %s --check-prefix=VALUES
// RUN: sed '/^func.func @main/,$d' %s | vrw-opt --emit=ptx | FileCheck %s

// CHECK-LABEL: ) reduction(
// CHECK: dp4a.u32.s32
// CHECK-COUNT-3: mad.lo
// CHECK-NOT: mul
func.func @reduction(%first: i64, %second: i64, %start: i32) -> i32 {
  %both = vector.from_elements %first, %second : vector<2xi64>
  %bytes = vector.bitcast %both : vector<2xi64> to vector<16xi8>
  %a = vector.shuffle %bytes, %bytes [0, 1, 2, 3, 4, 5, 6] : vector<16xi8>, vector<16xi8>
  %b = vector.shuffle %bytes, %bytes [8, 9, 10, 11, 12, 13, 14] : vector<16xi8>, vector<16xi8>
  %x = arith.extsi %a : vector<7xi8> to vector<7xi32>
  %y = arith.extui %b : vector<7xi8> to vector<7xi32>
  %products = arith.muli %x, %y : vector<7xi32>
  %sum = vector.reduction <add>, %products, %start : vector<7xi32> into i32
  return %sum : i32
}

// CHECK-LABEL: ) without_products(
// CHECK: dp4a.s32.s32 {{.*}}, 0x1010101
func.func @without_products(%word: i32) -> i32 {
  %one = vector.broadcast %word : i32 to vector<1xi32>
  %bytes = vector.bitcast %one : vector<1xi32> to vector<4xi8>
  %x = arith.extsi %bytes : vector<4xi8> to vector<4xi32>
  %sum = vector.reduction <add>, %x : vector<4xi32> into i32
  return %sum : i32
}

// Signed nibbles stay at the top of their bytes: a mask for the high ones, a shift and a mask for the low.
// CHECK-LABEL: ) nibbles(
// CHECK-NOT: mad
// CHECK: shl.b32
// CHECK-COUNT-2: dp4a.s32.s32
// CHECK: shr.s32 {{.*}}, 4;
func.func @nibbles(%word: i32, %wide: i64, %start: i32) -> i32 {
  %one = vector.broadcast %word : i32 to vector<1xi32>
  %a = vector.bitcast %one : vector<1xi32> to vector<8xi4>
  %other = vector.broadcast %wide : i64 to vector<1xi64>
  %b = vector.bitcast %other : vector<1xi64> to vector<8xi8>
  %x = arith.extsi %a : vector<8xi4> to vector<8xi32>
  %y = arith.extsi %b : vector<8xi8> to vector<8xi32>
  %sum = vector.contract {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
    iterator_types = ["reduction"], kind = #vector.kind<add>
  } %x, %y, %start : vector<8xi32>, vector<8xi32> into i32
  return %sum : i32
}

// A word of weights that comes from two halves is put together once, for both of its nibbles.
// CHECK-LABEL: ) from_halves(
// CHECK: prmt
// CHECK-NOT: prmt
// CHECK: dp4a
// CHECK-NOT: prmt
// CHECK: dp4a
// CHECK-NOT: prmt
// CHECK: ret;
func.func @from_halves(%first: i16, %second: i16, %word: i32) -> i32 {
  %fifteen = arith.constant dense<15> : vector<4xi8>
  %four = arith.constant dense<4> : vector<4xi8>
  %halves = vector.from_elements %first, %second : vector<2xi16>
  %packed = vector.bitcast %halves : vector<2xi16> to vector<4xi8>
  %low = arith.andi %packed, %fifteen : vector<4xi8>
  %high = arith.shrui %packed, %four : vector<4xi8>
  %one = vector.broadcast %word : i32 to vector<1xi32>
  %bytes = vector.bitcast %one : vector<1xi32> to vector<4xi8>
  %x = arith.extsi %bytes : vector<4xi8> to vector<4xi32>
  %w0 = arith.extui %low : vector<4xi8> to vector<4xi32>
  %w1 = arith.extui %high : vector<4xi8> to vector<4xi32>
  %p0 = arith.muli %w0, %x : vector<4xi32>
  %p1 = arith.muli %w1, %x : vector<4xi32>
  %half = vector.reduction <add>, %p0 : vector<4xi32> into i32
  %sum = vector.reduction <add>, %p1, %half : vector<4xi32> into i32
  return %sum : i32
}

// Fields of three bits, some of which lie across two bytes.
func.func @across_bytes(%word: i32) -> i32 {
  %up = arith.constant dense<[29, 26, 23, 20, 17, 14, 11, 8]> : vector<8xi32>
  %down = arith.constant dense<29> : vector<8xi32>
  %copies = vector.broadcast %word : i32 to vector<8xi32>
  %at_top = arith.shli %copies, %up : vector<8xi32>
  %x = arith.shrsi %at_top, %down : vector<8xi32>
  %sum = vector.reduction <add>, %x : vector<8xi32> into i32
  return %sum : i32
}

func.func @main() {
  %most = arith.constant 2147483647 : i32
  %word = arith.constant 0x8f17e388 : i32
  %wide = arith.constant 0x80ff017f02fe8080 : i64
  // VALUES: 2147466250
  %0 = call @reduction(%wide, %wide, %most) : (i64, i64, i32) -> i32
  vector.print %0 : i32
  // VALUES: -239
  %1 = call @without_products(%word) : (i32) -> i32
  vector.print %1 : i32
  // VALUES: -2147479696
  %2 = call @nibbles(%word, %wide, %most) : (i32, i64, i32) -> i32
  vector.print %2 : i32
  // VALUES: -6
  %3 = call @across_bytes(%word) : (i32) -> i32
  vector.print %3 : i32
  // (1 + 2) * 1 + (3 + 4) * 2 + (5 + 6) * 3 + (7 + 15) * -1
  // VALUES: 28
  %first_half = arith.constant 0x4321 : i16
  %second_half = arith.constant 0xf765 : i16
  %factors = arith.constant 0xff030201 : i32
  %of_halves = call @from_halves(%first_half, %second_half, %factors) : (i16, i16, i32) -> i32
  vector.print %of_halves : i32
  return
}
