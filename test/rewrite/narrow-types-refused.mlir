// What --emulate-narrow-types says of each access, and what it cannot pack.
// RUN: vrw-opt %s --emulate-narrow-types --remarks --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-remark @+1 {{now takes or gives packed bytes}}
func.func @remarks(%m: memref<16xf4E2M1FN>, %i: index) {
  %c2 = arith.constant 2 : index
  %even = arith.muli %i, %c2 : index
  // expected-remark @+1 {{becomes a load of bytes}}
  %v = vector.load %m[%even] : memref<16xf4E2M1FN>, vector<4xf4E2M1FN>
  // expected-remark @+1 {{takes a slow way}}
  vector.store %v, %m[%i] : memref<16xf4E2M1FN>, vector<4xf4E2M1FN>
  %x = vector.extract %v[0] : f4E2M1FN from vector<4xf4E2M1FN>
  // expected-remark @+1 {{changes a part of a byte atomically}}
  memref.store %x, %m[%i] : memref<16xf4E2M1FN>
  return
}

// -----

// expected-remark @+1 {{now takes or gives packed bytes}}
func.func @unknown(%m: memref<16xi4>) {
  // expected-error @+1 {{cannot work on memref<16xi4> once its elements are packed}}
  "shop.fill"(%m) : (memref<16xi4>) -> ()
  return
}

// -----

// expected-remark @+1 {{now takes or gives packed bytes}}
func.func @scalable_rows(%m: memref<?x8xi4>, %i: index) -> vector<[2]x8xi4> {
  // expected-remark @+2 {{only its last dimension in memory may be scalable}}
  // expected-error @+1 {{once its elements are packed}}
  %v = vector.load %m[%i, %i] : memref<?x8xi4>, vector<[2]x8xi4>
  return %v : vector<[2]x8xi4>
}
