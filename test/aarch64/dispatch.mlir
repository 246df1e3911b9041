// One object for several CPUs. The caller prints which version it got, and checks that every argument arrives.
// REQUIRES: qemu
// DEFINE: %{cpus} = generic,neoverse-n1,cortex-x2+nosve,neoverse-v2
// DEFINE: %{link} = aarch64-linux-gnu-gcc -O1 -no-pie -Wall -Werror -pthread -I%t %S/Inputs/dispatch.c -o %t/program
// DEFINE: %{qemu} = qemu-aarch64 -L /usr/aarch64-linux-gnu
// RUN: mkdir -p %t && vrw-opt %s --emit=aarch64 --bare-pointers --dispatch=%{cpus} --enable-arm-bf16 -o %t/k.s --header=%t/k.h
// RUN: FileCheck %s --input-file=%t/k.s
// RUN: %{link} %t/k.s

// DEFINE: %{version} = llvm-symbolizer --obj=%t/program
// RUN: %{qemu} -cpu cortex-a53 %t/program | %{version} | grep -x where.generic
// RUN: %{qemu} -cpu a64fx %t/program | %{version} | grep -x where.generic
// RUN: %{qemu} -cpu neoverse-n1 %t/program | %{version} | grep -x where.neoverse_n1
// RUN: %{qemu} -cpu max,sve=off %t/program | %{version} | grep -x where.cortex_x2_nosve
// RUN: %{qemu} -cpu max %t/program | %{version} | grep -x where.neoverse_v2

// RUN: vrw-opt %s --emit=aarch64 --bare-pointers --dispatch=neoverse-n1 -o %t/n1.s && %{link} %t/n1.s
// RUN: not --crash %{qemu} -cpu cortex-a53 %t/program 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: {{^}}sum: this machine has the features of none of its versions: neoverse-n1{{$}}

// A shared library needs no relocations in its code, and keeps its landing pads.
// RUN: clang --target=aarch64-linux-gnu -c %t/k.s -o %t/k.o
// RUN: aarch64-linux-gnu-gcc -shared -nostartfiles -Wl,-z,text,-z,force-bti,--fatal-warnings %t/k.o -o %t/k.so

// Every Mac has what the M1 has, so that is not asked for.
// RUN: vrw-opt %s --emit=aarch64 --target=arm64-apple-macos --dispatch=apple-m1,apple-m2 -o %t/mac.s
// RUN: FileCheck %s --input-file=%t/mac.s --check-prefix=MAC --implicit-check-not=hw.optional
// RUN: clang --target=arm64-apple-macos -c %t/mac.s -o %t/mac.o
// MAC: bl _sysctlbyname
// MAC: "hw.optional.arm.FEAT_I8MM"
// MAC: "hw.optional.arm.FEAT_BF16"

// RUN: exits-with 2 vrw-opt %s --emit=aarch64 --dispatch=generic,sm_90 2>&1 | grep "unknown AArch64 CPU 'sm_90'"
// RUN: exits-with 2 vrw-opt %s --emit=aarch64 --dispatch=generic,generic 2>&1 | grep twice
// RUN: exits-with 2 vrw-opt %s --emit=aarch64 --dispatch=generic --mcpu=generic 2>&1 | grep "no 'mcpu'"
// RUN: exits-with 2 vrw-opt %s --emit=ptx --dispatch=generic 2>&1 | grep 'goes with --emit=aarch64'
// RUN: vrw-opt %s --emit=aarch64 --dispatch=neoverse-n1,generic -o %t/o.s 2>&1 | grep 'neoverse-n1 never runs'
// RUN: sed s/@sum/@abort/ %s | exits-with 1 vrw-opt --emit=aarch64 --dispatch=generic 2>&1 | grep "library's abort"
// RUN: sed s/@product/@sum.generic/ %s | exits-with 1 vrw-opt --emit=aarch64 --dispatch=generic 2>&1 | grep 'end like this'

// CHECK-LABEL: product.generic:
// CHECK-NOT:     bfmmla
// CHECK-LABEL: product.cortex_x2_nosve:
// CHECK:         bfmmla
// CHECK-LABEL: {{^}}product:
// CHECK-NEXT:    .cfi_startproc
// CHECK-NEXT:    bti c
// CHECK-NEXT:    adrp x16,
// CHECK-NEXT:    ldr x17,
// CHECK-NEXT:    br x17
func.func @product(%a: memref<2x4xbf16>, %c: memref<2x2xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant dense<0.0> : vector<2x2xf32>
  %x = vector.load %a[%c0, %c0] : memref<2x4xbf16>, vector<2x4xbf16>
  %p = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %x, %x, %zero : vector<2x4xbf16>, vector<2x4xbf16> into vector<2x2xf32>
  vector.store %p, %c[%c0, %c0] : memref<2x2xf32>, vector<2x2xf32>
  return
}

// The last of each kind of register, and the stack.
func.func @sum(%a0: i64, %a1: i64, %a2: i64, %a3: i64, %a4: i64, %a5: i64, %a6: i64, %a7: i64, %a8: i64,
               %f0: f64, %f1: f64, %f2: f64, %f3: f64, %f4: f64, %f5: f64, %f6: f64, %v7: vector<2xf64>) -> f64 {
  %ints = vector.from_elements %a0, %a1, %a2, %a3, %a4, %a5, %a6, %a7, %a8 : vector<9xi64>
  %floats = vector.from_elements %f0, %f1, %f2, %f3, %f4, %f5, %f6 : vector<7xf64>
  %whole = vector.reduction <add>, %ints : vector<9xi64> into i64
  %first = arith.sitofp %whole : i64 to f64
  %second = vector.reduction <add>, %floats, %first : vector<7xf64> into f64
  %all = vector.reduction <add>, %v7, %second : vector<2xf64> into f64
  return %all : f64
}

memref.global @calls : memref<i32> = dense<5>

func.func @where() -> i64 {
  %calls = memref.get_global @calls : memref<i32>
  %one = arith.constant 1 : i32
  %old = memref.atomic_rmw addi %one, %calls[] : (i32, memref<i32>) -> i32
  %here = llvm.inline_asm has_side_effects "adr $0, .", "=r" : () -> i64
  return %here : i64
}

func.func @address_of_where() -> (() -> i64) {
  %f = constant @where : () -> i64
  return %f : () -> i64
}
