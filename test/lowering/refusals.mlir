// What cannot be compiled is an error at its op, which says why.
// RUN: vrw-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect --emit=aarch64

// expected-error @+1 {{tensors must be bufferized first}}
func.func @tensor(%t: tensor<4xf32>) {
  return
}

// -----

func.func @wide(%x: i64) {
  // expected-error @+1 {{integers must have 1 to 64 bits}}
  %wide = arith.extsi %x : i64 to i128
  return
}

// -----

func.func @two_scalable_dimensions(%x: f32) {
  // expected-error @+1 {{no register has two scalable dimensions}}
  %tile = vector.broadcast %x : f32 to vector<[4]x[4]xf32>
  return
}

// -----

func.func @too_many_lanes(%x: i8) {
  // expected-error @+1 {{at most 65536 lanes}}
  %all = vector.broadcast %x : i8 to vector<65537xi8>
  return
}

// -----

func.func @padded_elements(%m: memref<8xi4>, %i: index) {
  // expected-error @+1 {{load bytes and vector.bitcast them}}
  %v = vector.load %m[%i] : memref<8xi4>, vector<8xi4>
  return
}

// -----

func.func @unknown() {
  // expected-error @+1 {{its meaning is not known}}
  "other.op"() : () -> ()
  return
}

// -----

func.func @thread() {
  // expected-error @+1 {{it needs a GPU}}
  %id = gpu.thread_id x
  return
}

// -----

// expected-error @+1 {{call the C library's expf; give it another name}}
func.func @expf(%x: f32) -> f32 {
  %y = math.exp %x : f32
  return %y : f32
}

// -----

module @a {
  func.func @f() {
    return
  }
}
module @b {
  // expected-error @+1 {{another symbol is also called f}}
  func.func @f() {
    return
  }
}

// -----

// expected-error @+1 {{its alignment may be at most 2 MiB}}
memref.global @aligned : memref<4xi8> = dense<1> {alignment = 0x4000000000000000}

// -----

func.func @aligned_stack(%n: index) {
  // expected-error @+1 {{its alignment may be at most 2 MiB}}
  %m = memref.alloca(%n) {alignment = 0x400000} : memref<?xi8>
  return
}

// -----

func.func @aligned_heap() {
  // expected-error @+1 {{its alignment may be at most 2 MiB}}
  %m = memref.alloc() {alignment = 0x4000000000000000} : memref<4xi8>
  return
}

// -----

func.func @passed_through_a_broadcast(%m: memref<4xi32>, %i: index, %pad: i32, %mask: vector<4xi1>, %old: vector<8x4xi32>) {
  // expected-error @+1 {{its mask must have the shape and order of the lanes that are passed through}}
  %r = vector.mask %mask, %old {
    vector.transfer_read %m[%i], %pad {permutation_map = affine_map<(i) -> (0, i)>} : memref<4xi32>, vector<8x4xi32>
  } : vector<4xi1> -> vector<8x4xi32>
  return
}

// -----

func.func @passed_through_a_transpose(%m: memref<2x2xi8>, %i: index, %pad: i8, %mask: vector<2x2xi1>, %old: vector<2x2xi8>) {
  // expected-error @+1 {{its mask must have the shape and order of the lanes that are passed through}}
  %r = vector.mask %mask, %old {
    vector.transfer_read %m[%i, %i], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x2xi8>, vector<2x2xi8>
  } : vector<2x2xi1> -> vector<2x2xi8>
  return
}

// -----

// LLVM passes this pointer in x8.
// expected-error @+1 {{llvm.sret changes how argument 0 is passed}}
llvm.func @returns_in_memory(%result: !llvm.ptr {llvm.sret = i64}) {
  llvm.return
}

// -----

llvm.func @copies_its_argument(%callee: !llvm.ptr, %p: !llvm.ptr) {
  // expected-error @+1 {{llvm.byval changes how argument 0 is passed}}
  llvm.call %callee(%p) : !llvm.ptr, (!llvm.ptr {llvm.byval = i64}) -> ()
  llvm.return
}

// -----

// expected-error @+1 {{its calling convention is not C's}}
llvm.func preserve_allcc @keeps_all_registers() {
  llvm.return
}

// -----

// expected-error @+1 {{arm_streaming needs SME}}
func.func private @streams() attributes {arm_streaming}
func.func @calls_into_another_mode() {
  call @streams() : () -> ()
  return
}

// -----

// A declaration that comes first does not hide the clash.
func.func private @twice()
func.func @caller() {
  call @twice() : () -> ()
  return
}
module {
  func.func @twice() { return }
}
module {
  // expected-error @+1 {{another symbol is also called twice}}
  func.func @twice() { return }
}

// -----

func.func private @malloc(index) -> !llvm.ptr
func.func @allocates_both_ways(%n: index) {
  %p = call @malloc(%n) : (index) -> !llvm.ptr
  %m = memref.alloc() : memref<i8>
  return
}
module {
  // expected-error @+1 {{other ops here call the C library's malloc}}
  func.func @malloc() { return }
}
