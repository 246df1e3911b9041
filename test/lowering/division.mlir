// A vector is divided by a constant without a division, where that is exact for every dividend.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 | FileCheck %s
// RUN: same-as-interpreter %s
!row = vector<8xi32>

// CHECK-LABEL: by_constants:
// CHECK-NOT:   {{[su]div|umov}}
// CHECK:       .cfi_endproc
func.func @by_constants(%x: !row) -> !row {
  %bits = arith.constant dense<32767> : !row
  %three = arith.constant dense<3> : !row
  %large = arith.constant dense<16385> : !row
  %sixteen = arith.constant dense<16> : !row
  %small = arith.andi %x, %bits : !row
  %thirds = arith.divsi %small, %three : !row
  %rest = arith.remui %small, %large : !row
  %signed = arith.divsi %x, %sixteen : !row
  %signed_rest = arith.remsi %x, %sixteen : !row
  %0 = arith.addi %thirds, %rest : !row
  %1 = arith.muli %signed, %signed_rest : !row
  %2 = arith.xori %0, %1 : !row
  return %2 : !row
}

// CHECK-LABEL: not_if_the_dividend_is_large:
// CHECK:       udiv
func.func @not_if_the_dividend_is_large(%x: vector<4xi32>) -> vector<4xi32> {
  %seven = arith.constant dense<7> : vector<4xi32>
  %r = arith.divui %x, %seven : vector<4xi32>
  return %r : vector<4xi32>
}

// Every small dividend, and as many negative ones.
func.func @main() {
  %first = arith.constant dense<[-32768, -32767, -32766, -32765, -32764, -32763, -32762, -32761]> : !row
  %eight = arith.constant dense<8> : !row
  %odd = arith.constant dense<31> : !row
  %r:2 = affine.for %i = 0 to 8192 iter_args(%x = %first, %hash = %first) -> (!row, !row) {
    %y = func.call @by_constants(%x) : (!row) -> !row
    %mixed = arith.muli %hash, %odd : !row
    %next_hash = arith.addi %mixed, %y : !row
    %next = arith.addi %x, %eight : !row
    affine.yield %next, %next_hash : !row, !row
  }
  vector.print %r#1 : !row
  return
}
