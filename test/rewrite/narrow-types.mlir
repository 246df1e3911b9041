// --emulate-narrow-types. Each function is also run before and after, on the same elements.
// RUN: vrw-opt %s --emulate-narrow-types --verify-each --verify-rewrites 2>&1 | FileCheck %s --implicit-check-not=warning \
// RUN:   --implicit-check-not='memref<{{[^>]*}}i{{[24]}}'

// CHECK: memref.global "private" @table : memref<3xi8> = dense<[33, -61, 5]>
// CHECK: memref.global "private" constant @ones : memref<2xi8> = dense<85>
memref.global "private" @table : memref<5xi4> = dense<[1, 2, 3, -4, 5]>
memref.global "private" constant @ones : memref<2x4xi2> = dense<1>

// CHECK-LABEL: @whole_bytes(%arg0: memref<?xi8>, %arg1: memref<64xi8>)
// CHECK:       scf.for
// CHECK:         %[[BYTES:.*]] = vector.load %arg0[%{{.*}}] : memref<?xi8>, vector<16xi8>
// CHECK-NOT:     scf.if
// CHECK:         vector.store %{{.*}}, %arg1[%{{.*}}] : memref<64xi8>, vector<8xi8>
// CHECK:       return
func.func @whole_bytes(%from: memref<?x2x16xi4>, %to: memref<4x32xi4>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %pad = arith.constant 0 : i4
  %rows = memref.dim %from, %c0 : memref<?x2x16xi4>
  %last = arith.subi %rows, %c1 : index
  scf.for %j = %c0 to %c32 step %c16 {
    %v = vector.transfer_read %from[%last, %c0, %c0], %pad {in_bounds = [true, true]} : memref<?x2x16xi4>, vector<2x16xi4>
    %tile = memref.subview %to[1, %j] [2, 16] [1, 1] : memref<4x32xi4> to memref<2x16xi4, strided<[32, 1], offset: ?>>
    vector.store %v, %tile[%c0, %c0] : memref<2x16xi4, strided<[32, 1], offset: ?>>, vector<2x16xi4>
  }
  return
}

// An index that may be odd must not be taken for an even one.
// CHECK-LABEL: @anywhere(%arg0: memref<?x?xi8, strided<[?, 1], offset: ?>>, %arg1: memref<8xi8>
// CHECK:       vector.shuffle
// CHECK:       memref.atomic_rmw andi
func.func @anywhere(%m: memref<?x?xi4, strided<[?, 1], offset: ?>>, %pairs: memref<31xi2>, %i: index, %j: index)
    -> (vector<2x4xi4>, vector<5xi2>) {
  %v = vector.load %m[%i, %j] : memref<?x?xi4, strided<[?, 1], offset: ?>>, vector<2x4xi4>
  %row = vector.extract_strided_slice %v {offsets = [1, 1], sizes = [1, 3], strides = [1, 1]} : vector<2x4xi4> to vector<1x3xi4>
  vector.store %row, %m[%j, %i] : memref<?x?xi4, strided<[?, 1], offset: ?>>, vector<1x3xi4>
  %w = vector.load %pairs[%i] : memref<31xi2>, vector<5xi2>
  vector.store %w, %pairs[%j] : memref<31xi2>, vector<5xi2>
  return %v, %w : vector<2x4xi4>, vector<5xi2>
}

// CHECK-LABEL: @elements
func.func @elements(%m: memref<3x5xui4>, %one: memref<i2>, %i: index, %j: index) -> (i4, i2) {
  %x = memref.load %m[%i, %j] : memref<3x5xui4>
  affine.store %x, %m[1, symbol(%j) + 1] : memref<3x5xui4>
  memref.prefetch %m[%i, %j], read, locality<3>, data : memref<3x5xui4>
  %table = memref.get_global @table : memref<5xi4>
  %y = memref.load %table[%i] : memref<5xi4>
  memref.store %y, %table[%j] : memref<5xi4>
  %ones = memref.get_global @ones : memref<2x4xi2>
  %z = affine.load %ones[1, symbol(%i)] : memref<2x4xi2>
  %old = vector.load %one[] : memref<i2>, vector<i2>
  memref.store %z, %one[] : memref<i2>
  %before = vector.extract %old[] : i2 from vector<i2>
  return %y, %before : i4, i2
}

// CHECK-LABEL: @masked
func.func @masked(%m: memref<?xi4>, %mask: vector<7xi1>, %others: vector<7xi4>, %i: index, %j: index) -> vector<7xi4> {
  %v = vector.maskedload %m[%i], %mask, %others : memref<?xi4>, vector<7xi1>, vector<7xi4> into vector<7xi4>
  vector.maskedstore %m[%j], %mask, %others : memref<?xi4>, vector<7xi1>, vector<7xi4>
  return %v : vector<7xi4>
}

// CHECK-LABEL: @transfers
func.func @transfers(%m: memref<?x5xi4>, %mask: vector<2x3xi1>, %others: vector<3x4x2xi4>, %pad: i4, %i: index, %j: index)
    -> (vector<3x4x2xi4>, vector<4xi4>) {
  %v = vector.mask %mask, %others {
    vector.transfer_read %m[%i, %j], %pad {permutation_map = affine_map<(i, j) -> (j, 0, i)>, in_bounds = [false, true, false]}
      : memref<?x5xi4>, vector<3x4x2xi4>
  } : vector<2x3xi1> -> vector<3x4x2xi4>
  %column = vector.transfer_read %m[%j, %i], %pad {permutation_map = affine_map<(i, j) -> (i)>} : memref<?x5xi4>, vector<4xi4>
  %tile = vector.extract %others[0] : vector<4x2xi4> from vector<3x4x2xi4>
  vector.transfer_write %tile, %m[%j, %i] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<4x2xi4>, memref<?x5xi4>
  return %v, %column : vector<3x4x2xi4>, vector<4xi4>
}

// CHECK-LABEL: @scattered
func.func @scattered(%m: memref<64xi2>, %mask: vector<4xi1>, %at: vector<4xi4>, %others: vector<4xi2>) -> vector<4xi2> {
  %c9 = arith.constant 9 : index
  %v = vector.gather %m[%c9] [%at], %mask, %others : memref<64xi2>, vector<4xi4>, vector<4xi1>, vector<4xi2> into vector<4xi2>
  vector.compressstore %m[%c9], %mask, %v : memref<64xi2>, vector<4xi1>, vector<4xi2>
  vector.scatter %m[%c9] [%at], %mask, %others : memref<64xi2>, vector<4xi4>, vector<4xi1>, vector<4xi2>
  %w = vector.expandload %m[%c9], %mask, %v : memref<64xi2>, vector<4xi1>, vector<4xi2> into vector<4xi2>
  return %w : vector<4xi2>
}

// CHECK-LABEL: @scalable
// CHECK:       vector.maskedload {{.*}} into vector<[4]xi8>
func.func @scalable(%m: memref<?xi4>, %pad: i4, %i: index) {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0], %pad : memref<?xi4>, vector<[8]xi4>
  vector.transfer_write %v, %m[%i] : vector<[8]xi4>, memref<?xi4>
  return
}

// CHECK-LABEL: @make(%arg0: index, %arg1: memref<?x?xi8>) -> memref<?x?xi8>
// CHECK:       memref.alloc(%{{.*}}) : memref<?xi8>
func.func private @make(%n: index, %like: memref<?x?xi4>) -> memref<?x?xi4> {
  %m = memref.alloc(%n, %n) : memref<?x?xi4>
  %part = memref.subview %like[0, 1] [%n, %n] [1, 1] : memref<?x?xi4> to memref<?x?xi4, strided<[?, 1], offset: 1>>
  memref.copy %part, %m : memref<?x?xi4, strided<[?, 1], offset: 1>> to memref<?x?xi4>
  return %m : memref<?x?xi4>
}

func.func private @same(%m: memref<2x3xi4>) -> memref<2x3xi4> {
  return %m : memref<2x3xi4>
}

// CHECK-LABEL: @flow
// CHECK:       memref.alloca() : memref<3xi8>
// CHECK:       call @same(%{{.*}}) : (memref<3xi8>) -> memref<3xi8>
func.func @flow(%m: memref<4x4xi4>, %other: memref<2x3xi4>, %which: i1) -> memref<?x?xi4> {
  %c3 = arith.constant 3 : index
  %own = memref.alloca() : memref<2x3xi4>
  %aligned = memref.assume_alignment %m, 16 : memref<4x4xi4>
  %turned = memref.transpose %aligned (i, j) -> (j, i) : memref<4x4xi4> to memref<4x4xi4, strided<[1, 4]>>
  %corner = memref.subview %turned[1, 1] [2, 3] [1, 1] : memref<4x4xi4, strided<[1, 4]>> to memref<2x3xi4, strided<[1, 4], offset: 5>>
  memref.copy %corner, %own : memref<2x3xi4, strided<[1, 4], offset: 5>> to memref<2x3xi4>
  %chosen = scf.if %which -> memref<2x3xi4> {
    scf.yield %own : memref<2x3xi4>
  } else {
    scf.yield %other : memref<2x3xi4>
  }
  %back = call @same(%chosen) : (memref<2x3xi4>) -> memref<2x3xi4>
  %top = memref.subview %m[0, 1] [2, 3] [1, 1] : memref<4x4xi4> to memref<2x3xi4, strided<[4, 1], offset: 1>>
  memref.copy %back, %top : memref<2x3xi4> to memref<2x3xi4, strided<[4, 1], offset: 1>>
  %any = memref.cast %m : memref<4x4xi4> to memref<?x?xi4>
  %new = call @make(%c3, %any) : (index, memref<?x?xi4>) -> memref<?x?xi4>
  return %new : memref<?x?xi4>
}
