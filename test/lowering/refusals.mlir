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

// expected-error @+1 {{may be at most 2 MiB}}
memref.global @aligned : memref<4xi8> = dense<1> {alignment = 0x4000000000000000}

// -----

func.func @aligned_stack(%n: index) {
  // expected-error @+1 {{may be at most 2 MiB}}
  %m = memref.alloca(%n) {alignment = 0x400000} : memref<?xi8>
  return
}

// -----

func.func @aligned_heap() {
  // expected-error @+1 {{may be at most 2 MiB}}
  %m = memref.alloc() {alignment = 0x4000000000000000} : memref<4xi8>
  return
}

// -----

// LLVM passes this pointer in x8.
// expected-error @+1 {{llvm.sret is not supported}}
llvm.func @returns_in_memory(%result: !llvm.ptr {llvm.sret = i64}) {
  llvm.return
}

// -----

llvm.func @copies_its_argument(%callee: !llvm.ptr, %p: !llvm.ptr) {
  // expected-error @+1 {{llvm.byval is not supported}}
  llvm.call %callee(%p) : !llvm.ptr, (!llvm.ptr {llvm.byval = i64}) -> ()
  llvm.return
}

// -----

// expected-error @+1 {{its calling convention is not C's}}
llvm.func preserve_allcc @keeps_all_registers() {
  llvm.return
}

// -----

// expected-error @+1 {{arm_streaming is not supported}}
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
  %m = memref.alloc(%n) : memref<?xi8>
  return
}
module {
  // expected-error @+1 {{other ops here call the C library's malloc}}
  func.func @malloc() { return }
}

// -----

// expected-error @+1 {{its calling convention is not C's}}
func.func @keeps_more_registers() attributes {CConv = #llvm.cconv<preserve_mostcc>} {
  return
}

// -----

// expected-error @+1 {{"aarch64_pstate_sm_enabled" in passthrough is not supported}}
llvm.func @streams() attributes {passthrough = ["nounwind", "aarch64_pstate_sm_enabled"]} {
  llvm.return
}

// -----

// expected-error @+1 {{instrument_function_entry is not supported}}
llvm.func @traced() attributes {instrument_function_entry = "mcount"} {
  llvm.return
}

// -----

func.func @of_a_known_dialect(%x: i32) -> i32 {
  // expected-error @+1 {{llvm.saturates is not supported}}
  %y = arith.addi %x, %x {llvm.saturates} : i32
  return %y : i32
}

// -----

// expected-error @+1 {{llvm.module_asm is not supported}}
module attributes {llvm.module_asm = [".globl elsewhere"]} {
}

// -----

// expected-error @+1 {{index does not have 64 bits}}
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32 : i32>>} {
}

// -----

// expected-error @+1 {{pointers do not have 64 bits}}
module attributes {llvm.data_layout = "e-m:e-p:32:32-i64:64"} {
}

// -----

// expected-error @+1 {{it is big-endian}}
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 64 : i32, "dlti.endianness" = "big">} {
}

// -----

llvm.func @wide(%v: vector<8xi32>) {
  // expected-error @+1 {{a musttail call must pass all its values in registers}}
  llvm.call musttail @wide(%v) : (vector<8xi32>) -> ()
  llvm.return
}

// -----

llvm.func @goes_on(%x: i32) -> i32 {
  // expected-error @+1 {{a musttail call must be followed by a return of its result}}
  %y = llvm.call musttail @goes_on(%x) : (i32) -> i32
  llvm.return %x : i32
}

// -----

func.func private @bare(memref<4xi8>) attributes {llvm.bareptr}
func.func @loses_the_convention() -> ((memref<4xi8>) -> ()) {
  // expected-error @+1 {{an indirect call would not know of llvm.bareptr}}
  %f = func.constant @bare : (memref<4xi8>) -> ()
  return %f : (memref<4xi8>) -> ()
}

// -----

func.func @rows_of_three(%m: memref<2x3xi32>) {
  // expected-error @+1 {{pad their rows differently}}
  %v = vector.type_cast %m : memref<2x3xi32> to memref<vector<2x3xi32>>
  return
}
