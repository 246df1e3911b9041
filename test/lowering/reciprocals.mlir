// Under `arcp`, divisions that can share a reciprocal are multiplications. The divisors here make both ways exact.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 | FileCheck %s
// RUN: same-as-interpreter %s
!row = vector<8xf32>

// CHECK-LABEL: by_one_number:
// CHECK:       fdiv s
// CHECK-NOT:   fdiv
// CHECK:       .cfi_endproc
func.func @by_one_number(%x: !row, %divisor: f32) -> !row {
  %divisors = vector.broadcast %divisor : f32 to !row
  %r = arith.divf %x, %divisors fastmath<arcp> : !row
  return %r : !row
}

// CHECK-LABEL: by_what_no_trip_changes:
// CHECK-COUNT-2: fdiv v
// CHECK:       .L{{.*}}:
// CHECK-NOT:   fdiv
// CHECK:       .cfi_endproc
func.func @by_what_no_trip_changes(%x: !row, %divisors: !row, %n: index) -> !row {
  %r = affine.for %i = 0 to %n iter_args(%y = %x) -> !row {
    %next = arith.divf %y, %divisors fastmath<arcp> : !row
    affine.yield %next : !row
  }
  return %r : !row
}

// CHECK-LABEL: by_a_constant:
// CHECK-NOT:   fdiv
// CHECK:       .cfi_endproc
func.func @by_a_constant(%x: !row) -> !row {
  %six = arith.constant dense<6.0> : !row
  %r = arith.divf %x, %six fastmath<arcp> : !row
  return %r : !row
}

// CHECK-LABEL: not_if_its_reciprocal_is_subnormal:
// CHECK:       fdiv
func.func @not_if_its_reciprocal_is_subnormal(%x: f32) -> f32 {
  %huge = arith.constant 3.0e38 : f32
  %r = arith.divf %x, %huge fastmath<arcp> : f32
  return %r : f32
}

// CHECK-LABEL: nor_for_one_division:
// CHECK-NOT:   fmul
// CHECK:       .cfi_endproc
func.func @nor_for_one_division(%x: !row, %divisors: !row) -> !row {
  %r = arith.divf %x, %divisors fastmath<arcp> : !row
  return %r : !row
}

// CHECK-LABEL: nor_without_the_flag:
// CHECK-NOT:   fmul
// CHECK:       .cfi_endproc
func.func @nor_without_the_flag(%x: !row, %divisor: f32) -> !row {
  %divisors = vector.broadcast %divisor : f32 to !row
  %r = arith.divf %x, %divisors fastmath<reassoc, contract, afn> : !row
  return %r : !row
}

func.func @main() {
  %x = arith.constant dense<[0.0, -0.0, 6.0, -12.0, 24.0, 1.5, 96.0, 0.75]> : !row
  %powers = arith.constant dense<[1.0, 2.0, -4.0, 0.5, 8.0, -0.25, 16.0, 2.0]> : !row
  %four = arith.constant 4.0 : f32
  %three = arith.constant 3 : index
  %0 = call @by_one_number(%x, %four) : (!row, f32) -> !row
  %1 = call @by_what_no_trip_changes(%x, %powers, %three) : (!row, !row, index) -> !row
  %2 = call @by_a_constant(%x) : (!row) -> !row
  vector.print %0 : !row
  vector.print %1 : !row
  vector.print %2 : !row
  return
}
