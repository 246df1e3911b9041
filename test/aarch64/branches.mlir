// Control flow as a careful hand would write it: no jump to a jump, and no move on the way into, round or out of a loop.
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers | FileCheck %s --implicit-check-not='mov v' --implicit-check-not=cset

// The sums have their registers before the test that may skip the loop.
// CHECK-LABEL: may_run_no_trip:
// CHECK-COUNT-2: movi
// CHECK-NOT:   movi
// CHECK:       b.le [[AFTER:.L[0-9_]+]]
// CHECK-NOT:   movi
// CHECK:       [[LOOP:.L[0-9_]+]]:
// CHECK:       subs
// CHECK-NEXT:  b.hi [[LOOP]]
// CHECK:       [[AFTER]]:
// CHECK-NEXT:  stp
func.func @may_run_no_trip(%m: memref<4096xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant dense<0.0> : vector<8xf32>
  %sums = scf.for %i = %c0 to %n step %c8 iter_args(%acc = %zero) -> vector<8xf32> {
    %x = vector.load %m[%i] : memref<4096xf32>, vector<8xf32>
    %next = vector.fma %x, %x, %acc : vector<8xf32>
    scf.yield %next : vector<8xf32>
  }
  vector.store %sums, %m[%c0] : memref<4096xf32>, vector<8xf32>
  return
}

// CHECK-LABEL: in_a_nest:
// CHECK:       fmla
// CHECK:       stp
func.func @in_a_nest(%m: memref<64x64xf32>, %rows: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %start = vector.load %m[%c0, %c0] : memref<64x64xf32>, vector<8xf32>
  %sums = scf.for %i = %c0 to %rows step %c1 iter_args(%outer = %start) -> vector<8xf32> {
    %row = scf.for %j = %c0 to %columns step %c8 iter_args(%acc = %outer) -> vector<8xf32> {
      %x = vector.load %m[%i, %j] : memref<64x64xf32>, vector<8xf32>
      %next = vector.fma %x, %x, %acc : vector<8xf32>
      scf.yield %next : vector<8xf32>
    }
    scf.yield %row : vector<8xf32>
  }
  vector.store %sums, %m[%c0, %c0] : memref<64x64xf32>, vector<8xf32>
  return
}

// CHECK-LABEL: passes_empty_blocks:
// CHECK:       cmp x0, x1
// CHECK-NEXT:  ccmp x1, #3, #{{[0-9]+}}, lt
// CHECK-NEXT:  b.ne [[END:.L[0-9_]+]]
// CHECK-NEXT:  str x0, [x2]
// CHECK-NEXT:  [[END]]:
// CHECK-NEXT:  ret
func.func @passes_empty_blocks(%a: i64, %b: i64, %m: memref<i64>) {
  %c3 = arith.constant 3 : i64
  %is_less = arith.cmpi slt, %a, %b : i64
  %is_three = arith.cmpi eq, %b, %c3 : i64
  %both = arith.andi %is_less, %is_three : i1
  cf.cond_br %both, ^first, ^skip
^first:
  cf.br ^store
^skip:
  cf.br ^end
^store:
  memref.store %a, %m[] : memref<i64>
  cf.br ^end
^end:
  return
}
