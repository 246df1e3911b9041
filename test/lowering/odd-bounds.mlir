// REQUIRES: qemu
// RUN: same-as-interpreter %s
// RUN: vrw-opt %s --emit=aarch64 | FileCheck %s

// Zeros take no room in the object.
// CHECK:      .bss
// CHECK-NEXT: .balign 2097152
// CHECK:      .zero 4000000
memref.global "private" @zeros : memref<1000000xf32> = dense<0.0> {alignment = 0x200000}

// An infinite lower bound is a bound like any other.
func.func @clamped(%x: vector<4xf32>) -> vector<4xi8> {
  %zero = arith.constant dense<0.0> : vector<4xf32>
  %infinity = arith.constant dense<0x7F800000> : vector<4xf32>
  %hundred = arith.constant dense<100.0> : vector<4xf32>
  %positive = arith.maximumf %x, %zero : vector<4xf32>
  %infinite = arith.maximumf %positive, %infinity : vector<4xf32>
  %limited = arith.minimumf %infinite, %hundred : vector<4xf32>
  %r = arith.fptosi %limited : vector<4xf32> to vector<4xi8>
  return %r : vector<4xi8>
}

func.func @main() {
  %zeros = memref.get_global @zeros : memref<1000000xf32>
  %i = arith.constant 999996 : index
  %x = vector.load %zeros[%i] : memref<1000000xf32>, vector<4xf32>
  %r = call @clamped(%x) : (vector<4xf32>) -> vector<4xi8>
  vector.print %r : vector<4xi8>

  // The mask of a read that broadcasts only a unit dimension still has a lane for each of the result's.
  %mask = vector.constant_mask [3] : vector<4xi1>
  %pad = arith.constant 7.0 : f32
  %old = arith.constant dense<[[1.0, 2.0, 3.0, 4.0]]> : vector<1x4xf32>
  %read = vector.mask %mask, %old {
    vector.transfer_read %zeros[%i], %pad {permutation_map = affine_map<(i) -> (0, i)>} : memref<1000000xf32>, vector<1x4xf32>
  } : vector<4xi1> -> vector<1x4xf32>
  vector.print %read : vector<1x4xf32>
  return
}
