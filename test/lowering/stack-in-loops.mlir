// A loop needs no more stack for running longer, and a buffer that it carries stays whole.
// REQUIRES: qemu
// RUN: env QEMU_STACK_SIZE=1M same-as-interpreter %s
// RUN: vrw-opt %s --run | FileCheck %s

func.func @keep(%m: memref<?xindex>, %x: index) -> index {
  %c0 = arith.constant 0 : index
  %old = memref.load %m[%c0] : memref<?xindex>
  memref.store %x, %m[%c0] : memref<?xindex>
  return %old : index
}

// The loop also carries a memref, but never the new one.
func.func @dynamic(%trips: index, %size: index, %outer: memref<?xindex>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%carried = %outer) -> memref<?xindex> {
    %m = memref.alloca(%size) : memref<?xindex>
    memref.store %i, %m[%c0] : memref<?xindex>
    %x = func.call @keep(%m, %c0) : (memref<?xindex>, index) -> index
    memref.store %x, %carried[%c0] : memref<?xindex>
    scf.yield %outer : memref<?xindex>
  }
  %r = memref.load %last[%c0] : memref<?xindex>
  return %r : index
}

func.func @yielded(%trips: index, %size: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.while (%i = %c0, %sum = %c0) : (index, index) -> (index, index) {
    %goes_on = arith.cmpi slt, %i, %trips : index
    scf.condition(%goes_on) %i, %sum : index, index
  } do {
  ^trip(%i: index, %sum: index):
    %is_odd = arith.index_cast %i : index to i1
    %m = scf.if %is_odd -> memref<?xindex> {
      %fixed = memref.alloca() : memref<128xindex>
      %any = memref.cast %fixed : memref<128xindex> to memref<?xindex>
      scf.yield %any : memref<?xindex>
    } else {
      %sized = memref.alloca(%size) : memref<?xindex>
      scf.yield %sized : memref<?xindex>
    }
    memref.store %c1, %m[%c0] : memref<?xindex>
    %x = func.call @keep(%m, %i) : (memref<?xindex>, index) -> index
    %next = arith.addi %i, %c1 : index
    %more = arith.addi %sum, %x : index
    scf.yield %next, %more : index, index
  }
  return %r#1 : index
}

// Each trip reads the buffer of the trip before, after it has filled its own.
func.func @carried(%trips: index, %size: index, %outer: memref<?xindex>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^trip(%c0, %c0, %outer : index, index, memref<?xindex>)
^trip(%i: index, %sum: index, %before: memref<?xindex>):
  %m = memref.alloca(%size) : memref<?xindex>
  memref.store %i, %m[%c0] : memref<?xindex>
  %x = func.call @keep(%before, %c0) : (memref<?xindex>, index) -> index
  %more = arith.addi %sum, %x : index
  %next = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi slt, %next, %trips : index
  cf.cond_br %goes_on, ^trip(%next, %more, %m : index, index, memref<?xindex>), ^end
^end:
  return %more : index
}

func.func @same(%m: memref<*xindex>) -> memref<*xindex> {
  return %m : memref<*xindex>
}

// The descriptors of the last two trips are carried, and trade places.
func.func @unranked(%trips: index, %outer: memref<?xindex>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %start = memref.cast %outer : memref<?xindex> to memref<*xindex>
  %r:3 = scf.for %i = %c0 to %trips step %c1 iter_args(%a = %start, %b = %start, %sum = %c0)
      -> (memref<*xindex>, memref<*xindex>, index) {
    %size = arith.andi %i, %c7 : index
    %view = memref.subview %outer[0] [%size] [1] : memref<?xindex> to memref<?xindex, strided<[1]>>
    %any = memref.cast %view : memref<?xindex, strided<[1]>> to memref<*xindex>
    %new = func.call @same(%any) : (memref<*xindex>) -> memref<*xindex>
    %old_size = memref.dim %b, %c0 : memref<*xindex>
    %term = arith.muli %old_size, %size : index
    %more = arith.addi %sum, %term : index
    scf.yield %new, %a, %more : memref<*xindex>, memref<*xindex>, index
  }
  return %r#2 : index
}

func.func @main() {
  %few = arith.constant 10 : index
  %many = arith.constant 4000 : index
  %very_many = arith.constant 40000 : index
  %size = arith.constant 128 : index
  %outer = memref.alloca(%size) : memref<?xindex>
  %a = call @dynamic(%many, %size, %outer) : (index, index, memref<?xindex>) -> index
  %b = call @yielded(%many, %size) : (index, index) -> index
  %c = call @carried(%few, %size, %outer) : (index, index, memref<?xindex>) -> index
  %d = call @unranked(%very_many, %outer) : (index, memref<?xindex>) -> index
  %all = vector.from_elements %a, %b, %c, %d : vector<4xindex>
  // CHECK: ( 3999, 4000, 4035, 460121 )
  vector.print %all : vector<4xindex>
  return
}
