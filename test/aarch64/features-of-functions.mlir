// An Arm op or a scalable type gives its feature to its own function alone, so the fallback beside it still runs.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 -o %t.s && FileCheck %s --check-prefix=ASM <%t.s
// RUN: clang --target=aarch64-linux-gnu -c %t.s -o %t.o
// RUN: run-aarch64 --cpu cortex-a53 %t.s | FileCheck %s
// RUN: vrw-opt %s --emit=aarch64 --mcpu=neoverse-n1 --verify-diagnostics | run-aarch64 --cpu neoverse-n1 | FileCheck %s
// RUN: vrw-opt %s --emit=aarch64 --mcpu=neoverse-v2+nosve+noi8mm --verify-diagnostics -O3 -o /dev/null
// RUN: vrw-opt %s --emit=aarch64 --mcpu=cortex-a53+i8mm+sve 2>&1 -o /dev/null | count 0
// RUN: vrw-opt %s --emit=aarch64 --mcpu=a64fx --enable-arm-i8mm 2>&1 -o /dev/null | grep 'warning: a64fx lacks i8mm'
// RUN: vrw-opt %s --emit=aarch64 --mcpu=neoverse-v2 | FileCheck %s --check-prefix=OWN

// ASM:      .arch armv8.2-a+i8mm
// ASM:      with_i8mm:
// expected-warning @+1 {{lacks i8mm, which this function needs}}
func.func private @with_i8mm(%acc: vector<4xi32>, %a: vector<16xi8>) -> vector<4xi32> {
  %r = arm_neon.intr.smmla %acc, %a, %a : vector<16xi8> to vector<4xi32>
  return %r : vector<4xi32>
}

// ASM:      .arch armv8.2-a+fp16+sve
// ASM:      with_sve:
// expected-warning @+1 {{lacks sve, which this function needs}}
func.func @with_sve() -> index {
  %vscale = vector.vscale
  return %vscale : index
}

#rows_by_rows = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

// ASM:      .arch armv8-a{{$}}
// ASM:      fallback:
// OWN:      fallback:
// OWN:      smmla
func.func @fallback(%acc: vector<2x2xi32>, %a: vector<2x8xi8>, %half: f16) -> (vector<2x2xi32>, f16) {
  %r = vector.contract #rows_by_rows %a, %a, %acc : vector<2x8xi8>, vector<2x8xi8> into vector<2x2xi32>
  %square = arith.mulf %half, %half : f16
  return %r, %square : vector<2x2xi32>, f16
}

// OWN:      .arch armv8.2-a+fp16{{$}}
// OWN:      names_its_cpu:
// OWN-NOT:  {{smmla|sdot}}
// OWN:      .size
func.func @names_its_cpu(%acc: vector<2x2xi32>, %a: vector<2x8xi8>) -> vector<2x2xi32>
    attributes {target_cpu = "cortex-a55", passthrough = [["target-features", "+neon,-dotprod"]]} {
  %r = vector.contract #rows_by_rows %a, %a, %acc : vector<2x8xi8>, vector<2x8xi8> into vector<2x2xi32>
  return %r : vector<2x2xi32>
}

func.func @main() {
  %acc = arith.constant dense<1> : vector<2x2xi32>
  %a = arith.constant dense<-3> : vector<2x8xi8>
  %half = arith.constant 1.5 : f16
  %r, %square = call @fallback(%acc, %a, %half) : (vector<2x2xi32>, vector<2x8xi8>, f16) -> (vector<2x2xi32>, f16)
  // CHECK: ( ( 73, 73 ), ( 73, 73 ) )
  vector.print %r : vector<2x2xi32>
  // CHECK: 2.25
  vector.print %square : f16
  return
}
