// The Neoverse N1 loads neighbouring vectors in pairs. The later cores gain nothing by that.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --mcpu=neoverse-n1 | FileCheck %s
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --mcpu=neoverse-v2 | FileCheck %s --check-prefix=V2
// RUN: same-as-interpreter %s -- --mcpu=neoverse-n1
// V2-NOT: ldp q
!blocks = memref<40x40xi32>

// The pointer moves past each block's header, to where a pair's offset can reach.
// CHECK-LABEL: after_a_header:
// CHECK:      add [[VALUES:x[0-9]+]], x0, #4
// CHECK:      ldp q{{[0-9]+}}, q{{[0-9]+}}, [[[VALUES]], #0]
// CHECK-NEXT: ldp q{{[0-9]+}}, q{{[0-9]+}}, [[[VALUES]], #32]
// CHECK-NEXT: ldp q{{[0-9]+}}, q{{[0-9]+}}, [[[VALUES]], #64]
// CHECK-NEXT: ldr q{{[0-9]+}}, [[[VALUES]], #96]
// CHECK:      ldr w{{[0-9]+}}, [[[VALUES]], #-4]
func.func @after_a_header(%m: !blocks, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = affine.for %b = 0 to 40 iter_args(%sum = %start) -> i32 {
    %values = vector.load %m[%b, %c1] : !blocks, vector<28xi32>
    %mixed = vector.reduction <xor>, %values, %sum : vector<28xi32> into i32
    %scale = memref.load %m[%b, %c0] : !blocks
    %next = arith.muli %mixed, %scale : i32
    affine.yield %next : i32
  }
  return %total : i32
}

// CHECK-LABEL: not_if_the_offsets_disagree:
// CHECK:      ldr q{{[0-9]+}}, [x0, #4]
// CHECK:      ldp q{{[0-9]+}}, q{{[0-9]+}}, [x0, #128]
func.func @not_if_the_offsets_disagree(%m: !blocks, %start: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %total = affine.for %b = 0 to 40 iter_args(%sum = %start) -> i32 {
    %seven = vector.load %m[%b, %c1] : !blocks, vector<28xi32>
    %two = vector.load %m[%b, %c32] : !blocks, vector<8xi32>
    %first = vector.reduction <xor>, %seven, %sum : vector<28xi32> into i32
    %both = vector.reduction <add>, %two, %first : vector<8xi32> into i32
    affine.yield %both : i32
  }
  return %total : i32
}

memref.global "private" @numbers : !blocks = dense<0>
func.func @main() {
  %m = memref.get_global @numbers : !blocks
  affine.for %i = 0 to 1600 {
    %x = arith.index_cast %i : index to i32
    %square = arith.muli %x, %x : i32
    %odd = arith.subi %square, %x : i32
    %number = arith.xori %odd, %x : i32
    affine.store %number, %m[%i floordiv 40, %i mod 40] : !blocks
  }
  %one = arith.constant 1 : i32
  %first = call @after_a_header(%m, %one) : (!blocks, i32) -> i32
  %second = call @not_if_the_offsets_disagree(%m, %one) : (!blocks, i32) -> i32
  vector.print %first : i32
  vector.print %second : i32
  return
}
