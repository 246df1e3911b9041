// A loop gives back the stack that each trip takes.
// REQUIRES: ptxas
// RUN: run-ptx %s | FileCheck %s
// RUN: grep -v vector.print %s | vrw-opt --emit=ptx | FileCheck %s --check-prefix=PTX

// PTX: stacksave.u64
// PTX: stackrestore.u64
// PTX: alloca.u64
func.func @sum(%trips: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.for %i = %c0 to %trips step %c1 iter_args(%so_far = %c0) -> index {
    %m = memref.alloca(%trips) : memref<?xindex>
    memref.store %so_far, %m[%c0] : memref<?xindex>
    memref.store %i, %m[%i] : memref<?xindex>
    %x = memref.load %m[%c0] : memref<?xindex>
    %next = arith.addi %x, %i : index
    scf.yield %next : index
  }
  return %sum : index
}

func.func @main() {
  %trips = arith.constant 20 : index
  %sum = call @sum(%trips) : (index) -> index
  // CHECK: 190
  vector.print %sum : index
  return
}
