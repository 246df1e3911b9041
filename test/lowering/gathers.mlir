// Which way each gather and scatter takes. The profile `gathers` of random-programs runs them all.
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --remarks --verify-diagnostics | FileCheck %s --check-prefixes=CHECK,NEON
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --mcpu=neoverse-v2 | FileCheck %s --check-prefixes=CHECK,SVE

memref.global "private" constant @levels : memref<16xi8> = dense<[-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113]>

// CHECK-LABEL: {{^}}consecutive:
// CHECK-NOT: ld
// CHECK: ldr q0, [
// CHECK-NEXT: ret
func.func @consecutive(%m: memref<?xf32>, %first: i32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<4xi1>
  %none = ub.poison : vector<4xf32>
  %steps = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %firsts = vector.broadcast %first : i32 to vector<4xi32>
  %indices = arith.addi %steps, %firsts : vector<4xi32>
  %r = vector.gather %m[%c0] [%indices], %all, %none : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %r : vector<4xf32>
}

// After 127 comes -128, which is in bounds from the middle of the memref.
// CHECK-LABEL: {{^}}may_wrap:
// NEON-COUNT-4: ldr s
// SVE: ld1w {{.*}}, sxtw #2]
func.func @may_wrap(%m: memref<400xf32>, %first: i8) -> vector<4xf32> {
  %middle = arith.constant 200 : index
  %all = arith.constant dense<true> : vector<4xi1>
  %none = ub.poison : vector<4xf32>
  %steps = arith.constant dense<[0, 1, 2, 3]> : vector<4xi8>
  %firsts = vector.broadcast %first : i8 to vector<4xi8>
  %indices = arith.addi %steps, %firsts : vector<4xi8>
  // expected-remark @+1 {{moves one lane at a time; consecutive indices, a small table or a CPU with SVE avoid that}}
  %r = vector.gather %m[%middle] [%indices], %all, %none : memref<400xf32>, vector<4xi8>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  return %r : vector<4xf32>
}

// CHECK-LABEL: {{^}}equal:
// CHECK: ld1rh
// CHECK-NEXT: ret
func.func @equal(%m: memref<?xf16>, %place: index) -> vector<[8]xf16> {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<[8]xi1>
  %none = ub.poison : vector<[8]xf16>
  %indices = vector.broadcast %place : index to vector<[8]xindex>
  %r = vector.gather %m[%c0] [%indices], %all, %none : memref<?xf16>, vector<[8]xindex>, vector<[8]xi1>, vector<[8]xf16> into vector<[8]xf16>
  return %r : vector<[8]xf16>
}

// CHECK-LABEL: {{^}}constant_table:
// CHECK-NOT: levels
// CHECK: tbl v0.16b, {v{{[0-9]+}}.16b}, v0.16b
// CHECK-NEXT: ret
func.func @constant_table(%codes: vector<16xi8>) -> vector<16xi8> {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<16xi1>
  %levels = memref.get_global @levels : memref<16xi8>
  %r = vector.gather %levels[%c0] [%codes], %all, %codes : memref<16xi8>, vector<16xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
  return %r : vector<16xi8>
}

// CHECK-LABEL: {{^}}from_a_vector:
// CHECK-NOT: sp
// CHECK: tbl v0.16b, {v0.16b}, v1.16b
// CHECK-NEXT: ret
func.func @from_a_vector(%table: vector<16xi8>, %codes: vector<16xi8>) -> vector<16xi8> {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<16xi1>
  %scratch = memref.alloca() : memref<16xi8>
  vector.store %table, %scratch[%c0] : memref<16xi8>, vector<16xi8>
  %r = vector.gather %scratch[%c0] [%codes], %all, %codes : memref<16xi8>, vector<16xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
  return %r : vector<16xi8>
}

// Only the mask of five bits keeps the indices within the row.
// CHECK-LABEL: {{^}}row_of_codebooks:
// CHECK: tbl
// CHECK: tbx
// NEON: ldr b
// SVE: ld1b {{.*}}, sxtw]
func.func @row_of_codebooks(%books: memref<?x32xi8>, %row: index, %codes: vector<16xi8>) -> vector<16xi8> {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<16xi1>
  %five_bits = arith.constant dense<31> : vector<16xi8>
  %within = arith.andi %codes, %five_bits : vector<16xi8>
  %a = vector.gather %books[%row, %c0] [%within], %all, %codes : memref<?x32xi8>, vector<16xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
  // expected-remark @+1 {{moves one lane at a time}}
  %b = vector.gather %books[%row, %c0] [%a], %all, %codes : memref<?x32xi8>, vector<16xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
  return %b : vector<16xi8>
}

// Indices that were extended are used as they were.
// CHECK-LABEL: {{^}}scalable:
// CHECK-NOT: unpk
// CHECK: ld1w {z{{[0-9]+}}.s}, p0/z, [x1, z0.s, sxtw #2]
// CHECK: st1w {z{{[0-9]+}}.s}, p0, [x1, z1.s, sxtw #2]
func.func @scalable(%m: memref<?xf32>, %from: vector<[4]xi32>, %to: vector<[4]xi32>, %mask: vector<[4]xi1>) {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0.0> : vector<[4]xf32>
  %wide = arith.index_cast %from : vector<[4]xi32> to vector<[4]xindex>
  %r = vector.gather %m[%c0] [%wide], %mask, %zeros : memref<?xf32>, vector<[4]xindex>, vector<[4]xi1>, vector<[4]xf32> into vector<[4]xf32>
  vector.scatter %m[%c0] [%to], %mask, %r : memref<?xf32>, vector<[4]xi32>, vector<[4]xi1>, vector<[4]xf32>
  return
}

// Two lanes to a register are loaded faster than they are gathered, unless each would need a test.
// CHECK-LABEL: {{^}}doublewords:
// CHECK-NOT: ld1d
// CHECK: ldr d
// SVE: ld1d
func.func @doublewords(%m: memref<?xf64>, %first: vector<2xi64>, %then: vector<2xi64>, %mask: vector<2xi1>) -> vector<2xf64> {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<2xi1>
  %zeros = arith.constant dense<0.0> : vector<2xf64>
  // expected-remark @+1 {{moves one lane at a time}}
  %a = vector.gather %m[%c0] [%first], %all, %zeros : memref<?xf64>, vector<2xi64>, vector<2xi1>, vector<2xf64> into vector<2xf64>
  // expected-remark @+1 {{moves one lane at a time}}
  %b = vector.gather %m[%c0] [%then], %mask, %a : memref<?xf64>, vector<2xi64>, vector<2xi1>, vector<2xf64> into vector<2xf64>
  return %b : vector<2xf64>
}
