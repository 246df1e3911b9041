// What a kernel says of its launch, its memory and its accesses reaches the PTX.
// REQUIRES: ptxas
// RUN: vrw-opt %s --emit=ptx --mcpu=sm_90 -o %t.ptx && ptxas -arch=sm_90 -c %t.ptx -o %t.o
// RUN: FileCheck %s --implicit-check-not=launcher < %t.ptx

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // CHECK:       .shared .align 1024 .b8
    // CHECK-LABEL: .entry tiled(
    // CHECK-NEXT:  .maxntid 128, 1, 1
    // CHECK-NEXT:  .explicitcluster
    // CHECK-NEXT:  .reqnctapercluster 2, 1, 1
    // CHECK:       .local .align 64 .b8
    gpu.func @tiled() workgroup(%tile: memref<64xf32, 3> {llvm.align = 1024}) private(%own: memref<4xf32, 5> {llvm.align = 64})
        kernel attributes {known_block_size = array<i32: 128, 1, 1>, known_cluster_size = array<i32: 2, 1, 1>} {
      %i = gpu.thread_id x
      %x = memref.load %own[%i] : memref<4xf32, 5>
      memref.store %x, %tile[%i] : memref<64xf32, 3>
      gpu.return
    }

    // CHECK-LABEL: .weak .func replaceable(
    llvm.func weak @replaceable() {
      llvm.return
    }
  }

  // A kernel beside the module is compiled with what it calls, and the host's other functions are not.
  // CHECK-LABEL: .entry beside(
  // CHECK:       .minnctapersm 2
  // CHECK-NEXT:  .maxnreg 40
  // CHECK-NEXT:  .maxclusterrank 4
  llvm.func @beside(%p: !llvm.ptr)
      attributes {nvvm.kernel, nvvm.maxntid = array<i32: 64>, nvvm.maxnreg = 40, nvvm.minctasm = 2, nvvm.cluster_max_blocks = 4} {
    llvm.call @poll(%p) : (!llvm.ptr) -> ()
    llvm.return
  }

  // A volatile vector is one access, and two volatile scalars stay two.
  // CHECK-LABEL: .func poll(
  // CHECK:       ld.volatile.v4.b32
  // CHECK:       st.volatile.v4.b32
  // CHECK-COUNT-2: ld.volatile.b32
  llvm.func @poll(%p: !llvm.ptr) {
    %v = llvm.load volatile %p : !llvm.ptr -> vector<4xi32>
    llvm.store volatile %v, %p : vector<4xi32>, !llvm.ptr
    %next = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i32
    %a = llvm.load volatile %p {alignment = 8} : !llvm.ptr -> i32
    %b = llvm.load volatile %next : !llvm.ptr -> i32
    llvm.return
  }

  func.func @launcher() {
    vector.print str "on the host"
    return
  }
}
