// The Neoverse N1 loads neighbouring vectors in pairs. The later cores gain nothing by that.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --mcpu=neoverse-n1 | FileCheck %s
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --mcpu=neoverse-v2 | FileCheck %s --check-prefix=V2
// RUN: same-as-interpreter %s -- --mcpu=neoverse-n1
// V2-NOT: ldp q

// CHECK-LABEL: five_and_two:
// CHECK:      add x16, x0, #4
// CHECK-NEXT: ldp q{{[0-9]+}}, q{{[0-9]+}}, [x16, #0]
// CHECK-NEXT: ldp q{{[0-9]+}}, q{{[0-9]+}}, [x16, #32]
// CHECK-NEXT: ldr q{{[0-9]+}}, [x0, #68]
// CHECK:      ldp q{{[0-9]+}}, q{{[0-9]+}}, [x0, #96]
func.func @five_and_two(%m: memref<32xi32>) -> i32 {
  %c1 = arith.constant 1 : index
  %c24 = arith.constant 24 : index
  %five = vector.load %m[%c1] : memref<32xi32>, vector<20xi32>
  %two = vector.load %m[%c24] : memref<32xi32>, vector<8xi32>
  %first = vector.reduction <xor>, %five : vector<20xi32> into i32
  %both = vector.reduction <add>, %two, %first : vector<8xi32> into i32
  return %both : i32
}

memref.global "private" @numbers : memref<32xi32> = dense<0>
func.func @main() {
  %m = memref.get_global @numbers : memref<32xi32>
  affine.for %i = 0 to 32 {
    %x = arith.index_cast %i : index to i32
    %square = arith.muli %x, %x : i32
    memref.store %square, %m[%i] : memref<32xi32>
  }
  %result = call @five_and_two(%m) : (memref<32xi32>) -> i32
  vector.print %result : i32
  return
}
