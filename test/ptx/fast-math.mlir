// What the flags allow, and no more.
// RUN: vrw-opt %s --emit=ptx | FileCheck %s

gpu.module @kernels {
  // CHECK-LABEL: ) fused(
  // CHECK:       fma.rn.f32
  // CHECK-NOT:   mul
  func.func @fused(%a: f32, %b: f32, %c: f32) -> f32 {
    %product = arith.mulf %a, %b fastmath<contract> : f32
    %rest = arith.subf %c, %product fastmath<contract> : f32
    return %rest : f32
  }

  // CHECK-LABEL: ) apart(
  // CHECK:       mul.rn.f32
  // CHECK-NEXT:  add.rn.f32
  func.func @apart(%a: f32, %b: f32, %c: f32) -> f32 {
    %product = arith.mulf %a, %b : f32
    %sum = arith.addf %product, %c fastmath<contract> : f32
    return %sum : f32
  }

  // CHECK-LABEL: ) quotients(
  // CHECK:       div.full.f32
  // CHECK-NEXT:  div.rn.f32
  // CHECK:       div.rn.f64
  func.func @quotients(%a: f32, %b: f32, %c: f64) -> f64 {
    %near = arith.divf %a, %b fastmath<afn> : f32
    %exact = arith.divf %near, %b fastmath<contract, nnan> : f32
    %wide = arith.extf %exact : f32 to f64
    %of_wide = arith.divf %wide, %c fastmath<afn> : f64
    return %of_wide : f64
  }

  // CHECK-LABEL: ) approximate(
  // CHECK:       mul.rn.f32
  // CHECK-NEXT:  ex2.approx.f32
  // CHECK-NEXT:  rsqrt.approx.f32
  // CHECK-NEXT:  tanh.approx.f32
  func.func @approximate(%x: f32) -> f32 {
    %exp = math.exp %x fastmath<afn> : f32
    %root = math.rsqrt %exp fastmath<afn> : f32
    %tanh = math.tanh %root fastmath<afn> : f32
    return %tanh : f32
  }
}
