// What llvm.intr.assume promises is used after it, and nowhere else.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 | FileCheck %s
// RUN: same-as-interpreter %s

// The loop has no guard and no partial tile, so its own is the only branch. The call keeps it from being unrolled.
// CHECK-LABEL: whole_tiles:
// CHECK-NOT:   {{b\.|cbn?z|tbn?z}}
// CHECK:       {{^}}.L
// CHECK:       b.
// CHECK-NOT:   {{b\.|cbn?z|tbn?z}}
// CHECK:       .cfi_endproc
func.func @whole_tiles(%m: memref<?xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %pad = arith.constant 0 : i32
  %zeros = arith.constant dense<0> : vector<4xi32>
  %n = memref.dim %m, %c0 : memref<?xi32>
  %rest = arith.remsi %n, %c4 : index
  %is_multiple = arith.cmpi eq, %rest, %c0 : index
  %has_some = arith.cmpi sge, %n, %c4 : index
  %both = arith.andi %is_multiple, %has_some : i1
  llvm.intr.assume %both : i1
  %all = scf.for %i = %c0 to %n step %c4 iter_args(%sum = %zeros) -> vector<4xi32> {
    %tile = vector.transfer_read %m[%i], %pad : memref<?xi32>, vector<4xi32>
    %next = arith.addi %sum, %tile : vector<4xi32>
    func.call @nothing() : () -> ()
    scf.yield %next : vector<4xi32>
  }
  return %all : vector<4xi32>
}

func.func @nothing() {
  return
}

// CHECK-LABEL: unsigned_bound:
// CHECK-NOT:   cmp
// CHECK:       .cfi_endproc
func.func @unsigned_bound(%n: i32) -> i1 {
  %c0 = arith.constant 0 : index
  %hundred = arith.constant 100 : i32
  %is_small = llvm.icmp "ult" %n, %hundred : i32
  llvm.intr.assume %is_small : i1
  %index = arith.index_cast %n : i32 to index
  %is_natural = arith.cmpi sge, %index, %c0 : index
  return %is_natural : i1
}

// Each promise is false, and is on a path that is not taken.
func.func @elsewhere(%n: index, %never: i1) -> i1 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %is_positive = arith.cmpi sgt, %n, %c0 : index
  %is_absurd = arith.cmpi eq, %c0, %c1 : index
  scf.if %never {
    llvm.intr.assume %is_positive : i1
    llvm.intr.assume %is_absurd : i1
  }
  scf.while : () -> () {
    scf.condition(%never)
  } do {
    llvm.intr.assume %is_positive : i1
    scf.yield
  }
  scf.index_switch %n
  case 5 {
    llvm.intr.assume %is_positive : i1
    scf.yield
  }
  default {
  }
  cf.cond_br %never, ^promising, ^last
^promising:
  llvm.intr.assume %is_positive : i1
  cf.br ^last
^last:
  %is_natural = arith.cmpi sge, %n, %c0 : index
  return %is_natural : i1
}

// A large unsigned number is a negative one, and a multiple of 3 as an i8 need not be one with its sign.
func.func @misleading(%n: i8, %limit: i8) -> (i1, i1) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i8
  %three = arith.constant 3 : i8
  %is_below = arith.cmpi ult, %n, %limit : i8
  llvm.intr.assume %is_below : i1
  %rest = arith.remui %n, %three : i8
  %is_multiple = arith.cmpi eq, %rest, %zero : i8
  llvm.intr.assume %is_multiple : i1
  %index = arith.index_cast %n : i8 to index
  %is_natural = arith.cmpi sge, %index, %c0 : index
  %wide_rest = arith.remui %index, %c3 : index
  %is_wide_multiple = arith.cmpi eq, %wide_rest, %c0 : index
  return %is_natural, %is_wide_multiple : i1, i1
}

memref.global "private" @numbers : memref<12xi32> = dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]>

func.func @main() {
  %numbers = memref.get_global @numbers : memref<12xi32>
  %m = memref.cast %numbers : memref<12xi32> to memref<?xi32>
  %sums = call @whole_tiles(%m) : (memref<?xi32>) -> vector<4xi32>
  vector.print %sums : vector<4xi32>

  %seven = arith.constant 7 : i32
  %bounded = call @unsigned_bound(%seven) : (i32) -> i1
  vector.print %bounded : i1

  %negative = arith.constant -3 : index
  %false = arith.constant false
  %unharmed = call @elsewhere(%negative, %false) : (index, i1) -> i1
  vector.print %unharmed : i1

  %n = arith.constant 201 : i8
  %limit = arith.constant 250 : i8
  %answers:2 = call @misleading(%n, %limit) : (i8, i8) -> (i1, i1)
  vector.print %answers#0 : i1
  vector.print %answers#1 : i1
  return
}
