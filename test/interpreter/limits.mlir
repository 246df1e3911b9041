// What the interpreter cannot do is an error that says so.
// RUN: vrw-opt %s --run --vscale=16 --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @forever() {
  // expected-error @+1 {{overflows the interpreter's stack: it calls @forever with 200000 calls still active}}
  call @forever() : () -> ()
  return
}
func.func @main() {
  // expected-note @+1 {{called from here}}
  call @forever() : () -> ()
  return
}

// -----

func.func @main() {
  // expected-error @+1 {{vector<[1024]x[32]xi8> has more than the interpreter's 4194304 lanes}}
  %v = arith.constant dense<0> : vector<[1024]x[32]xi8>
  return
}

// -----

// expected-error @+1 {{its values need more than the interpreter's 16777216 lanes}}
func.func @main() {
  %a = ub.poison : vector<4194304xf32>
  %b = ub.poison : vector<4194304xf32>
  %c = math.fma %a, %a, %b : vector<4194304xf32>
  %d = math.fma %a, %b, %c : vector<4194304xf32>
  %e = math.fma %b, %c, %d : vector<4194304xf32>
  %f = math.fma %a, %d, %e : vector<4194304xf32>
  return
}

// -----

func.func @main() {
  // expected-error @+1 {{needs 1073741824 bytes with 0 in use, and the interpreter has 256 MiB}}
  %m = memref.alloc() : memref<1024x1024x1024xi8>
  return
}

// -----

func.func @main() {
  %huge = arith.constant 4611686018427387904 : index
  // expected-error @+1 {{needs over 9223372036854775807 bytes}}
  %m = memref.alloc(%huge, %huge) : memref<?x?xi32>
  return
}

// -----

func.func @main() {
  // expected-error @+1 {{the interpreter has no values of type tensor<2xi8>}}
  %t = arith.constant dense<0> : tensor<2xi8>
  return
}

// -----

func.func @main() {
  %byte = arith.constant 1 : i8
  // expected-error @+1 {{no values of type i128}}
  %wide = arith.extui %byte : i8 to i128
  return
}

// -----

func.func @main() {
  // expected-error @+1 {{no values of type memref<4xi8, affine_map}}
  %m = memref.alloca() : memref<4xi8, affine_map<(i) -> (i floordiv 2)>>
  return
}

// -----

func.func @main() {
  // expected-error @+1 {{'shop.order' op has no meaning in the interpreter}}
  "shop.order"() : () -> ()
  return
}

// -----

func.func @main() {
  // expected-error @+1 {{'gpu.thread_id' op has no meaning in the interpreter}}
  %id = gpu.thread_id x
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %m = memref.alloca() : memref<8xi4>
  // expected-error @+1 {{memref of i4, whose elements are padded: load bytes and vector.bitcast them}}
  %r = vector.load %m[%c0] : memref<8xi4>, vector<8xi4>
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<8xi32>
  // expected-error @+1 {{cannot run on memrefs}}
  %r = arith.index_cast %m : memref<8xi32> to memref<8xindex>
  return
}

// -----

memref.global @elsewhere : memref<i8>
func.func @main() {
  // expected-error @+1 {{@elsewhere is defined outside the module}}
  %m = memref.get_global @elsewhere : memref<i8>
  return
}

// -----

func.func private @puts()
func.func @main() {
  // expected-error @+1 {{calls @puts, which has no body and is not built into the interpreter}}
  call @puts() : () -> ()
  return
}

// -----

func.func private @rtclock() -> f32
func.func @main() {
  // expected-error @+1 {{calls @rtclock as () -> f32, but the one that is built in is () -> f64}}
  %r = call @rtclock() : () -> f32
  return
}

// -----

// expected-error @+1 {{there is no --input for %argc: i32}}
func.func @main(%argc: i32) {
  return
}

// -----

// expected-error @+1 {{cannot be run, as it has no body}}
func.func private @main()

// -----

func.func @main() {
  %m = memref.alloca() : memref<2x3xi32>
  // expected-error @+1 {{pad their rows differently}}
  %v = vector.type_cast %m : memref<2x3xi32> to memref<vector<2x3xi32>>
  return
}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  // expected-error @+1 {{index does not have 64 bits}}
  func.func @main() {
    return
  }
}
