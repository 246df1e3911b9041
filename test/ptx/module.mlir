// The header, names, linkage and line numbers.
// REQUIRES: ptxas
// RUN: vrw-opt %s --emit=ptx -o %t.ptx && ptxas -arch=sm_80 -c %t.ptx -o %t.o && FileCheck %s < %t.ptx
// CHECK:      .version 7.3
// CHECK-NEXT: .target sm_80
// CHECK-NEXT: .address_size 64

// RUN: vrw-opt %s --emit=ptx --mcpu=sm_89 -o %t.ptx && ptxas -arch=sm_89 -c %t.ptx -o %t.o
// RUN: vrw-opt %s --emit=ptx --mcpu=sm_90a -o %t.ptx && ptxas -arch=sm_90a -c %t.ptx -o %t.o
// RUN: vrw-opt %s --emit=ptx --mcpu=sm_100 -o %t.ptx && ptxas -arch=sm_100 -c %t.ptx -o %t.o
// RUN: vrw-opt %s --emit=ptx --mcpu=sm_120f -o %t.ptx && ptxas -arch=sm_120f -c %t.ptx -o %t.o
// RUN: exits-with 2 vrw-opt %s --emit=ptx --mcpu=sm_75 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: exits-with 2 vrw-opt %s --emit=ptx --mcpu=neoverse-v2 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: unknown {{.*}}sm_

// RUN: vrw-opt %s --emit=ptx --symbol-suffix=_v2 | FileCheck %s --check-prefix=SUFFIX
// SUFFIX: .extern .func (.param .b32 $result) elsewhere(
// SUFFIX: .visible .entry kernel_v2(

// RUN: vrw-opt %s --emit=ptx -g -o %t.ptx && ptxas -arch=sm_80 -c -lineinfo %t.ptx -o %t.o
// RUN: FileCheck %s --check-prefix=LINES < %t.ptx
// LINES: .file 1 "{{.*}}module.mlir"

// Only what is in a gpu.module is compiled.
// CHECK-NOT: on_the_host
func.func @on_the_host() {
  return
}

gpu.module @kernels {
  // CHECK: {{^}}.func $$layer$2e0$2f$2a$0a(
  func.func private @"layer.0/*\n"() {
    return
  }

  // CHECK: .extern .func (.param .b32 $result) elsewhere(
  // CHECK-NEXT: .param .b32 $param0, .param .align 2 .b8 $param1[2]);
  func.func private @elsewhere(i8, f16) -> f32

  // A memref is its allocated pointer, aligned pointer, offset, size and stride.
  // CHECK: .visible .entry kernel(
  // CHECK-NEXT: .param .b64 $param0, .param .b64 $param1, .param .b64 $param2, .param .b64 $param3, .param .b64 $param4,
  // CHECK-NEXT: .param .b8 $param5, .param .b16 $param6)
  // CHECK-NEXT: .maxntid 128, 2, 1
  gpu.func @kernel(%out: memref<?xf32>, %byte: i8, %half: f16) kernel
      attributes {known_block_size = array<i32: 128, 2, 1>} {
    %i = gpu.thread_id x
    func.call @"layer.0/*\n"() : () -> ()
    %x = func.call @elsewhere(%byte, %half) : (i8, f16) -> f32
    // LINES:      .loc 1 [[@LINE+2]] 5
    // LINES:      st.global
    memref.store %x, %out[%i] : memref<?xf32>
    gpu.return
  }

  // Workgroup memory of no size is what the launch asks for.
  // CHECK: .extern .shared .align 16 .b8 launched[];
  memref.global "private" @launched : memref<0xi8, 3> {alignment = 16}
  gpu.func @dynamic(%size: index, %x: f32) kernel {
    %c0 = arith.constant 0 : index
    %i = gpu.thread_id x
    %bytes = memref.get_global @launched : memref<0xi8, 3>
    %floats = memref.view %bytes[%c0][%size] : memref<0xi8, 3> to memref<?xf32, 3>
    memref.store %x, %floats[%i] : memref<?xf32, 3>
    gpu.return
  }

  // Another compiler's function may give the generic address of any memory.
  // CHECK: .visible .entry foreign(
  // CHECK: st.b32
  llvm.func @place() -> !llvm.ptr
  llvm.func @foreign(%x: i32) attributes {nvvm.kernel} {
    %p = llvm.call @place() : () -> !llvm.ptr
    llvm.store %x, %p : i32, !llvm.ptr
    llvm.return
  }

  // CHECK: .visible .entry exactly()
  // CHECK-NEXT: .reqntid 64
  llvm.func @exactly() attributes {nvvm.kernel, nvvm.reqntid = array<i32: 64>, nvvm.maxntid = array<i32: 64>} {
    llvm.return
  }
}
