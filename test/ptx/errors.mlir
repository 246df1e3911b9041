// What PTX cannot do is a located error.
// RUN: vrw-opt %s --emit=ptx --split-input-file --verify-diagnostics -o /dev/null

// expected-error @+1 {{PTX cannot spell this public name}}
func.func @layer.0() {
  return
}

// -----

// expected-error @+1 {{PTX cannot spell this public name}}
func.func @WARP_SZ() {
  return
}

// -----

func.func @prints(%x: i32) {
  // expected-error @+1 {{PTX}}
  vector.print %x : i32
  return
}

// -----

func.func @heap() -> memref<4xf32> {
  // expected-error @+1 {{PTX}}
  %m = memref.alloc() : memref<4xf32>
  return %m : memref<4xf32>
}

// -----

func.func @scalable(%x: f32) -> f32 {
  // expected-error @+1 {{scalable}}
  %v = vector.broadcast %x : f32 to vector<[4]xf32>
  %sum = vector.reduction <add>, %v : vector<[4]xf32> into f32
  return %sum : f32
}

// -----

func.func @indirect(%f: () -> ()) {
  // expected-error @+1 {{PTX}}
  call_indirect %f() : () -> ()
  return
}

// -----

func.func @inexact(%x: f32) -> f32 {
  // expected-error @+1 {{afn}}
  %y = math.exp %x : f32
  return %y : f32
}

// -----

llvm.func @kernel() attributes {nvvm.kernel} {
  llvm.return
}
llvm.func @caller() {
  // expected-error @+1 {{only a host can start a kernel}}
  llvm.call @kernel() : () -> ()
  llvm.return
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{this needs 65536 bytes of workgroup memory, and a GPU allows 49152}}
  gpu.func @two_tiles(%i: index) workgroup(%a: memref<8192xf32, 3>, %b: memref<8192xf32, 3>) kernel {
    %x = memref.load %a[%i] : memref<8192xf32, 3>
    memref.store %x, %b[%i] : memref<8192xf32, 3>
    gpu.return
  }
}

// -----

// expected-error @+1 {{workgroup memory cannot have an initial value}}
memref.global @tile : memref<4xf32, 3> = dense<1.0>

// -----

// expected-error @+1 {{workgroup memory cannot have an initial value}}
memref.global @tile : memref<4xf32, 3> = dense<0.0>

// -----

gpu.module @kernels {
  // expected-error @+1 {{needs the space #gpu.address_space<workgroup>}}
  gpu.func @not_shared() workgroup(%tile: memref<4xf32>) kernel {
    gpu.return
  }
}

// -----

// expected-error @+1 {{a global cannot lie in a thread's private memory}}
memref.global @own : memref<4xf32, #gpu.address_space<private>> = uninitialized

// -----

// expected-error @+1 {{a kernel cannot have a result}}
llvm.func @answers(%x: i32) -> i32 attributes {nvvm.kernel} {
  llvm.return %x : i32
}

// -----

// expected-error @+1 {{llvm.byval}}
llvm.func @by_value(%p: !llvm.ptr {llvm.byval = i32}) attributes {nvvm.kernel} {
  llvm.return
}

// -----

llvm.func @log(i32, ...)
llvm.func @logs(%x: i32) {
  // expected-error @+1 {{PTX has no variadic functions}}
  llvm.call @log(%x) vararg(!llvm.func<void (i32, ...)>) : (i32) -> ()
  llvm.return
}

// -----

// expected-error @+1 {{bytes of constant memory in all}}
memref.global constant @table : memref<65537xi8, 4> = dense<1>

// -----

// expected-error @+1 {{can start only as zeros}}
memref.global @ones : memref<1000000000xi8> = dense<1>

// -----

func.func @writes_constants(%table: memref<f32, 4>, %x: f32) {
  // expected-error @+1 {{constant memory cannot be written}}
  memref.store %x, %table[] : memref<f32, 4>
  return
}

// -----

// expected-error @+1 {{bytes of stack}}
func.func @deep(%i: index) -> i8 {
  %own = memref.alloca() : memref<1000000xi8>
  %x = memref.load %own[%i] : memref<1000000xi8>
  return %x : i8
}

// -----

gpu.module @first {
  func.func private @f()
  func.func @caller() {
    call @f() : () -> ()
    return
  }
}
gpu.module @second {
  // expected-error @+1 {{another module has this name for something else}}
  func.func @f() {
    return
  }
}

// -----

// expected-error @+1 {{nvvm.cluster_dim needs --mcpu=sm_90 or later}}
llvm.func @clustered() attributes {nvvm.kernel, nvvm.cluster_dim = array<i32: 2, 1, 1>} {
  llvm.return
}

// -----

// expected-error @+1 {{nvvm.reqntid must come to between 1 and 1024}}
llvm.func @crowded() attributes {nvvm.kernel, nvvm.reqntid = array<i32: 64, 32>} {
  llvm.return
}

// -----

// expected-error @+1 {{nvvm.blocksareclusters is not supported}}
llvm.func @counts_clusters() attributes {nvvm.kernel, nvvm.blocksareclusters} {
  llvm.return
}

// -----

func.func @launches(%n: index) {
  // expected-error @+1 {{with mlir-opt --gpu-kernel-outlining}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  return
}

// -----

gpu.module @kernels {}

func.func @launches_beside_a_module(%n: index) {
  // expected-warning @+1 {{this kernel is left out}}
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    gpu.terminator
  }
  return
}
