// RUN: vrw-opt %s --split-input-file --arm-sve-legalize-vector-storage --remarks --verify-diagnostics | FileCheck %s

func.func private @keep(memref<vector<[4]xf32>>, memref<vector<4xf32>>)

// CHECK-LABEL: func @slots
// CHECK-NEXT:    memref.alloca() {alignment = 16 : i64} : memref<vector<[4]xf32>>
// CHECK-NEXT:    memref.alloca() : memref<vector<4xf32>>
func.func @slots() {
  // expected-remark @+1 {{is aligned to 16 bytes}}
  %scalable = memref.alloca() : memref<vector<[4]xf32>>
  %fixed = memref.alloca() : memref<vector<4xf32>>
  call @keep(%scalable, %fixed) : (memref<vector<[4]xf32>>, memref<vector<4xf32>>) -> ()
  return
}

// CHECK-LABEL: func @mask_on_the_heap
// CHECK-NEXT:    %[[BUFFER:.*]] = memref.alloc() : memref<vector<2x[16]xi1>>
// CHECK-NEXT:    %[[WIDE:.*]] = arm_sve.convert_to_svbool %arg0
// CHECK-NEXT:    memref.store %[[WIDE]], %[[BUFFER]][]
// CHECK-NEXT:    %[[ROWS:.*]] = vector.type_cast %[[BUFFER]] : {{.*}} to memref<2xvector<[16]xi1>>
// CHECK-NEXT:    %[[ROW:.*]] = memref.load %[[ROWS]][%arg1]
// CHECK-NEXT:    arm_sve.convert_from_svbool %[[ROW]] : vector<[2]xi1>
// CHECK-NEXT:    memref.dealloc %[[BUFFER]]
func.func @mask_on_the_heap(%mask: vector<2x[2]xi1>, %i: index) -> vector<[2]xi1> {
  // expected-remark @+1 {{now holds whole predicates}}
  %buffer = memref.alloc() : memref<vector<2x[2]xi1>>
  memref.store %mask, %buffer[] : memref<vector<2x[2]xi1>>
  %rows = vector.type_cast %buffer : memref<vector<2x[2]xi1>> to memref<2xvector<[2]xi1>>
  %row = memref.load %rows[%i] : memref<2xvector<[2]xi1>>
  memref.dealloc %buffer : memref<vector<2x[2]xi1>>
  return %row : vector<[2]xi1>
}

// CHECK-LABEL: func @row_index_is_scaled
// CHECK:         %[[FLAT:.*]] = memref.collapse_shape %arg0 {{.*}} into memref<?x?xi16, strided<[?, 1], offset: 3>>
// CHECK-NEXT:    %[[ROW:.*]] = arith.minsi %arg1, %c1152921504606846976
// CHECK-NEXT:    %[[AT:.*]] = arith.muli %[[ROW]], %c4
// CHECK-NEXT:    vector.transfer_read %[[FLAT]][%arg1, %[[AT]]], %arg2 : {{.*}} vector<[8]xi16>
func.func @row_index_is_scaled(%m: memref<?x?x4xi16, strided<[?, 4, 1], offset: 3>>, %i: index, %pad: i16) -> vector<[2]x4xi16> {
  %c0 = arith.constant 0 : index
  // expected-remark @+1 {{now reads its rows as one scalable dimension}}
  %r = vector.transfer_read %m[%i, %i, %c0], %pad : memref<?x?x4xi16, strided<[?, 4, 1], offset: 3>>, vector<[2]x4xi16>
  return %r : vector<[2]x4xi16>
}

// CHECK-LABEL: func @reads_that_stay
// CHECK-NOT:     collapse_shape
func.func @reads_that_stay(%m: memref<?x4xi8>, %gaps: memref<?x4xi8, strided<[8, 1]>>, %mask: vector<[2]x4xi1>, %i: index, %pad: i8)
    -> (vector<[2]x4xi8>, vector<[2]x4xi8>, vector<[2]x4xi8>, vector<[2]x4xi8>) {
  // expected-remark @+1 {{it must read whole rows}}
  %shifted = vector.transfer_read %m[%i, %i], %pad : memref<?x4xi8>, vector<[2]x4xi8>
  // expected-remark @+1 {{must follow one another in memory}}
  %apart = vector.transfer_read %gaps[%i, %i], %pad {in_bounds = [true, true]} : memref<?x4xi8, strided<[8, 1]>>, vector<[2]x4xi8>
  // expected-remark @+1 {{a mask cannot be collapsed}}
  %masked = vector.mask %mask { vector.transfer_read %m[%i, %i], %pad : memref<?x4xi8>, vector<[2]x4xi8> } : vector<[2]x4xi1> -> vector<[2]x4xi8>
  // expected-remark @+1 {{it must not permute or broadcast}}
  %turned = vector.transfer_read %m[%i, %i], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<?x4xi8>, vector<[2]x4xi8>
  return %shifted, %apart, %masked, %turned : vector<[2]x4xi8>, vector<[2]x4xi8>, vector<[2]x4xi8>, vector<[2]x4xi8>
}

// -----

func.func @escaping_mask() -> memref<vector<[4]xi1>> {
  // expected-error @+1 {{the buffer escapes}}
  %buffer = memref.alloc() : memref<vector<[4]xi1>>
  // expected-note @+1 {{'func.return' uses it here}}
  return %buffer : memref<vector<[4]xi1>>
}

// -----

// CHECK-LABEL: func @affine_accesses
// CHECK:         affine.store {{.*}} : memref<1xvector<[16]xi1>>
// CHECK-NEXT:    affine.load {{.*}} : memref<1xvector<[16]xi1>>
// CHECK-NEXT:    arm_sve.convert_from_svbool
func.func @affine_accesses(%mask: vector<[4]xi1>) -> vector<[4]xi1> {
  // expected-remark @+2 {{is aligned to 2 bytes}}
  // expected-remark @+1 {{now holds whole predicates}}
  %slot = memref.alloca() : memref<1xvector<[4]xi1>>
  affine.store %mask, %slot[0] : memref<1xvector<[4]xi1>>
  %again = affine.load %slot[0] : memref<1xvector<[4]xi1>>
  return %again : vector<[4]xi1>
}
