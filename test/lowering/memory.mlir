// What the passes over memory do, and where they must not. Each function is seen after its loads have been hoisted.
// RUN: vrw-opt %s --emit=aarch64 --print-after-all -o %t.s 2>&1 | low-ir-after hoisting loads | FileCheck %s

// CHECK-LABEL: @store_is_forwarded
// CHECK:       store
// CHECK-NOT:   load
func.func @store_is_forwarded(%m: memref<8xi32>, %i: index, %x: i32) -> i32 {
  memref.store %x, %m[%i] : memref<8xi32>
  %y = memref.load %m[%i] : memref<8xi32>
  return %y : i32
}

// CHECK-LABEL: @not_past_what_may_overlap
// CHECK:       store
// CHECK:       store
// CHECK:       load
func.func @not_past_what_may_overlap(%m: memref<8xi32>, %other: memref<8xi32>, %i: index, %x: i32, %z: i32) -> i32 {
  memref.store %x, %m[%i] : memref<8xi32>
  memref.store %z, %other[%i] : memref<8xi32>
  %y = memref.load %m[%i] : memref<8xi32>
  return %y : i32
}

// CHECK-LABEL: @but_past_what_is_apart
// CHECK-NOT:   load
func.func @but_past_what_is_apart(%m: memref<8xi32> {llvm.noalias}, %other: memref<8xi32>, %i: index, %x: i32) -> i32 {
  memref.store %x, %m[%i] : memref<8xi32>
  memref.store %x, %other[%i] : memref<8xi32>
  %y = memref.load %m[%i] : memref<8xi32>
  return %y : i32
}

// CHECK-LABEL: @load_is_shared
// CHECK:       load
// CHECK-NOT:   load
func.func @load_is_shared(%m: memref<8xi32>, %i: index) -> i32 {
  %x = memref.load %m[%i] : memref<8xi32>
  %y = memref.load %m[%i] : memref<8xi32>
  %product = arith.muli %x, %y : i32
  return %product : i32
}

// CHECK-LABEL: @not_across_a_call
// CHECK:       load
// CHECK:       call
// CHECK:       load
func.func private @anything()
func.func @not_across_a_call(%m: memref<8xi32>, %i: index) -> i32 {
  %x = memref.load %m[%i] : memref<8xi32>
  call @anything() : () -> ()
  %y = memref.load %m[%i] : memref<8xi32>
  %product = arith.muli %x, %y : i32
  return %product : i32
}

// CHECK-LABEL: @store_is_dead
// CHECK:       store
// CHECK-NOT:   store
// CHECK:       return
func.func @store_is_dead(%m: memref<8xi32>, %i: index, %x: i32, %y: i32) {
  memref.store %x, %m[%i] : memref<8xi32>
  memref.store %y, %m[%i] : memref<8xi32>
  return
}

// CHECK-LABEL: @not_if_it_may_be_read
// CHECK:       store
// CHECK:       load
// CHECK:       store
func.func @not_if_it_may_be_read(%m: memref<8xi32>, %i: index, %j: index, %x: i32) {
  memref.store %x, %m[%i] : memref<8xi32>
  %y = memref.load %m[%j] : memref<8xi32>
  memref.store %y, %m[%i] : memref<8xi32>
  return
}

// CHECK-LABEL: @buffer_is_registers
// CHECK-NOT:   {{load|store}}
func.func @buffer_is_registers(%x: i32, %n: index) -> i32 {
  %buffer = memref.alloca() : memref<i32>
  memref.store %x, %buffer[] : memref<i32>
  affine.for %i = 0 to %n {
    %old = memref.load %buffer[] : memref<i32>
    %new = arith.muli %old, %x : i32
    memref.store %new, %buffer[] : memref<i32>
  }
  %last = memref.load %buffer[] : memref<i32>
  return %last : i32
}

// CHECK-LABEL: @not_if_it_escapes
// CHECK:       store
// CHECK:       call
// CHECK:       load
func.func private @keeps(memref<i32>)
func.func @not_if_it_escapes(%x: i32) -> i32 {
  %buffer = memref.alloca() : memref<i32>
  memref.store %x, %buffer[] : memref<i32>
  call @keeps(%buffer) : (memref<i32>) -> ()
  %last = memref.load %buffer[] : memref<i32>
  return %last : i32
}

// CHECK-LABEL: @so_is_scratch_from_the_heap
// CHECK-NOT:   {{load|store|call}}
func.func @so_is_scratch_from_the_heap(%x: i32) -> i32 {
  %buffer = memref.alloc() : memref<i32>
  memref.store %x, %buffer[] : memref<i32>
  %last = memref.load %buffer[] : memref<i32>
  memref.dealloc %buffer : memref<i32>
  return %last : i32
}

// CHECK-LABEL: @not_if_it_is_returned
// CHECK:       @malloc
func.func @not_if_it_is_returned() -> memref<?xi32> {
  %buffer = memref.alloc() : memref<4xi32>
  %view = memref.cast %buffer : memref<4xi32> to memref<?xi32>
  return %view : memref<?xi32>
}

// The block with parameters is the loop.
// CHECK-LABEL: @load_is_hoisted
// CHECK:       load
// CHECK:       {{^\^[0-9]+\(%}}
// CHECK-NOT:   load
func.func @load_is_hoisted(%scale: memref<i32> {llvm.noalias}, %m: memref<?xi32>, %n: index) {
  affine.for %i = 0 to %n {
    %x = memref.load %scale[] : memref<i32>
    memref.store %x, %m[%i] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @not_if_the_loop_may_write_it
// CHECK-NOT:   load
// CHECK:       {{^\^[1-9][0-9]*\(%}}
// CHECK:       load
func.func @not_if_the_loop_may_write_it(%scale: memref<i32>, %m: memref<?xi32>, %n: index) {
  affine.for %i = 0 to %n {
    %x = memref.load %scale[] : memref<i32>
    %square = arith.muli %x, %x : i32
    memref.store %square, %m[%i] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @but_none_writes_a_constant
// CHECK:       load
// CHECK:       {{^\^[0-9]+\(%}}
// CHECK-NOT:   load
memref.global constant @fixed : memref<4xf32>
func.func @but_none_writes_a_constant(%m: memref<?x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %fixed = memref.get_global @fixed : memref<4xf32>
  affine.for %i = 0 to %n {
    %x = vector.load %fixed[%c0] : memref<4xf32>, vector<4xf32>
    vector.store %x, %m[%i, %c0] : memref<?x4xf32>, vector<4xf32>
  }
  return
}

// CHECK-LABEL:    @nor_more_than_registers_hold
// CHECK-COUNT-24: load
// CHECK-NOT:      load
// CHECK:          {{^\^[0-9]+\(%}}
// CHECK-COUNT-8:  load
func.func @nor_more_than_registers_hold(%row: memref<128xf32> {llvm.noalias}, %m: memref<?x128xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to %n {
    %x = vector.load %row[%c0] : memref<128xf32>, vector<128xf32>
    vector.store %x, %m[%i, %c0] : memref<?x128xf32>, vector<128xf32>
  }
  return
}

// CHECK-LABEL: @nor_from_under_a_test
// CHECK:       {{^\^[1-9][0-9]*\(%}}
// CHECK:       branch
// CHECK:       load
func.func @nor_from_under_a_test(%scale: memref<i32> {llvm.noalias}, %m: memref<?xi32>, %n: index, %first: index) {
  affine.for %i = 0 to %n {
    %is_wanted = arith.cmpi sge, %i, %first : index
    scf.if %is_wanted {
      %x = memref.load %scale[] : memref<i32>
      memref.store %x, %m[%i] : memref<?xi32>
    }
  }
  return
}

// CHECK-LABEL: @accumulator_stays_in_a_register
// CHECK:       load
// CHECK:       {{^\^}}[[LOOP:[1-9][0-9]*]]({{.*}}v.{{.*}}):
// CHECK:       load
// CHECK-NOT:   {{load|store}}
// CHECK:       branch {{.*}} ^[[LOOP]](
// CHECK:       store
// CHECK-NOT:   load
func.func @accumulator_stays_in_a_register(%sum: memref<4xf32> {llvm.noalias}, %m: memref<?x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to %n {
    %old = vector.load %sum[%c0] : memref<4xf32>, vector<4xf32>
    %row = vector.load %m[%i, %c0] : memref<?x4xf32>, vector<4xf32>
    %new = arith.addf %old, %row : vector<4xf32>
    vector.store %new, %sum[%c0] : memref<4xf32>, vector<4xf32>
  }
  return
}

// Where it may overlap what the loop reads, the loop as it was written stays too.
// CHECK-LABEL:   @after_a_test_for_overlap
// CHECK-COUNT-2: fadd
func.func @after_a_test_for_overlap(%sum: memref<4xf32>, %m: memref<?x4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to %n {
    %old = vector.load %sum[%c0] : memref<4xf32>, vector<4xf32>
    %row = vector.load %m[%i, %c0] : memref<?x4xf32>, vector<4xf32>
    %new = arith.addf %old, %row : vector<4xf32>
    vector.store %new, %sum[%c0] : memref<4xf32>, vector<4xf32>
  }
  return
}

// So for a global that may be written: the caller may have passed that very one.
// CHECK-LABEL:   @also_with_a_global
// CHECK-COUNT-2: fadd
memref.global @rows : memref<1000x4xf32>
func.func @also_with_a_global(%sum: memref<4xf32>, %n: index) {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @rows : memref<1000x4xf32>
  affine.for %i = 0 to %n {
    %old = vector.load %sum[%c0] : memref<4xf32>, vector<4xf32>
    %row = vector.load %m[%i, %c0] : memref<1000x4xf32>, vector<4xf32>
    %new = arith.addf %old, %row : vector<4xf32>
    vector.store %new, %sum[%c0] : memref<4xf32>, vector<4xf32>
  }
  return
}
