// The Neoverse N1 loads neighbouring vectors in pairs. The later cores gain nothing by that.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --mcpu=neoverse-n1 | FileCheck %s
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --mcpu=neoverse-v2 | FileCheck %s --check-prefix=V2
// RUN: same-as-interpreter %s -- --mcpu=neoverse-n1
// V2-NOT: ldp q

// CHECK-LABEL: seven_and_two:
// CHECK:      add x16, x0, #4
// CHECK-NEXT: ldp q{{[0-9]+}}, q{{[0-9]+}}, [x16, #0]
// CHECK-NEXT: ldp q{{[0-9]+}}, q{{[0-9]+}}, [x16, #32]
// CHECK-NEXT: ldp q{{[0-9]+}}, q{{[0-9]+}}, [x16, #64]
// CHECK-NEXT: ldr q{{[0-9]+}}, [x0, #100]
// CHECK:      ldp q{{[0-9]+}}, q{{[0-9]+}}, [x0, #128]
func.func @seven_and_two(%m: memref<40xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %seven = vector.load %m[%c1] : memref<40xi32>, vector<28xi32>
  %two = vector.load %m[%c32] : memref<40xi32>, vector<8xi32>
  %first = vector.reduction <xor>, %seven : vector<28xi32> into i32
  %both = vector.reduction <add>, %two, %first : vector<8xi32> into i32
  return %both : i32
}

memref.global "private" @numbers : memref<40xi32> = dense<0>
func.func @main() {
  %m = memref.get_global @numbers : memref<40xi32>
  affine.for %i = 0 to 40 {
    %x = arith.index_cast %i : index to i32
    %square = arith.muli %x, %x : i32
    memref.store %square, %m[%i] : memref<40xi32>
  }
  %result = call @seven_and_two(%m) : (memref<40xi32>) -> i32
  vector.print %result : i32
  return
}
