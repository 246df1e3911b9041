// A core that does not reorder gets unrolled loops, and other work between each result and its use.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --mcpu=cortex-a55 | FileCheck %s
// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --mcpu=neoverse-n1 | FileCheck %s --check-prefix=BIG
// RUN: same-as-interpreter %s -- --mcpu=cortex-a55
// RUN: same-as-interpreter %s -- --mcpu=cortex-a510 --check-allocator

// CHECK-LABEL:   squares:
// CHECK:         ldr q
// CHECK-NOT:     {{mul|mla}}
// CHECK:         ldr q
// CHECK:         ldr q{{[0-9]+}}, [x{{[0-9]+}}, #112]
// CHECK:         b.hi
// BIG-LABEL:     squares:
// BIG:           ldr q
// BIG-NEXT:      mul
func.func @squares(%m: memref<128xi32>, %n: index) -> (vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant dense<0> : vector<4xi32>
  %sums = scf.for %i = %c0 to %n step %c4 iter_args(%acc = %zero) -> vector<4xi32> {
    %x = vector.load %m[%i] : memref<128xi32>, vector<4xi32>
    %square = arith.muli %x, %x : vector<4xi32>
    %next = arith.xori %acc, %square : vector<4xi32>
    scf.yield %next : vector<4xi32>
  }
  return %sums : vector<4xi32>
}

// The loads of later trips pass the stores of earlier ones, where those cannot be to the same memory.
// CHECK-LABEL: apart:
// CHECK-NOT:   str q
// CHECK:       ldr q{{[0-9]+}}, [x{{[0-9]+}}, #32]
// CHECK-LABEL: perhaps_not_apart:
// CHECK:       str q
// CHECK:       ldr q{{[0-9]+}}, [x{{[0-9]+}}, #16]
func.func @apart(%from: memref<128xi32> {llvm.noalias}, %to: memref<128xi32>, %n: index) {
  affine.for %i = 0 to %n step 4 {
    %x = vector.load %from[%i] : memref<128xi32>, vector<4xi32>
    %square = arith.muli %x, %x : vector<4xi32>
    vector.store %square, %to[%i] : memref<128xi32>, vector<4xi32>
  }
  return
}
func.func @perhaps_not_apart(%from: memref<128xi32>, %to: memref<128xi32>, %n: index) {
  affine.for %i = 0 to %n step 4 {
    %x = vector.load %from[%i] : memref<128xi32>, vector<4xi32>
    %square = arith.muli %x, %x : vector<4xi32>
    vector.store %square, %to[%i] : memref<128xi32>, vector<4xi32>
  }
  return
}

// A trip reads what the one before it wrote, and the counter is needed after the loop.
func.func @running_sum(%m: memref<128xi32>, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c1 to %n step %c1 iter_args(%unused = %c1) -> index {
    %before = arith.subi %i, %c1 : index
    %x = memref.load %m[%before] : memref<128xi32>
    %y = arith.index_cast %i : index to i32
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %m[%i] : memref<128xi32>
    scf.yield %i : index
  }
  return %last : index
}

// No instruction passes a call, so its loop stays as it is.
// CHECK-LABEL: main:
// CHECK:       bl running_sum
// CHECK-NOT:   bl running_sum
memref.global "private" @numbers : memref<128xi32> = dense<1>
func.func @main() {
  %m = memref.get_global @numbers : memref<128xi32>
  affine.for %n = 0 to 100 {
    %last = func.call @running_sum(%m, %n) : (memref<128xi32>, index) -> index
    %sums = func.call @squares(%m, %n) : (memref<128xi32>, index) -> vector<4xi32>
    vector.print %last : index
    vector.print %sums : vector<4xi32>
  }
  return
}
