// What a function says of its linking reaches the object, and hints change nothing.
// REQUIRES: qemu
// RUN: vrw-opt %s --allow-unregistered-dialect --emit=aarch64 -o %t.s
// RUN: clang --target=aarch64-linux-gnu -c %t.s -o %t.o && aarch64-linux-gnu-gcc -c %t.s -o %t.o
// RUN: llvm-readelf --sections --symbols %t.o | FileCheck %s --check-prefix=ELF --implicit-check-not=_mlir_ciface_
// RUN: env QEMU_STACK_SIZE=1M run-aarch64 --cpu max,pauth-impdef=on %t.s | FileCheck %s
// RUN: vrw-opt %s --allow-unregistered-dialect --emit=header | FileCheck %s --check-prefix=HEADER --implicit-check-not=strlen

// ELF:     .text.hot PROGBITS {{.*}} AX 0 0 256
// ELF-DAG: FUNC   LOCAL  DEFAULT   {{[0-9]+}} strlen
// ELF-DAG: FUNC   WEAK   DEFAULT   {{[0-9]+}} replaceable
// ELF-DAG: FUNC   GLOBAL HIDDEN    {{[0-9]+}} placed
// ELF-DAG: FUNC   GLOBAL PROTECTED {{[0-9]+}} count_down
// ELF-DAG: NOTYPE WEAK   DEFAULT   UND hook
// ELF-DAG: NOTYPE GLOBAL DEFAULT   UND abs
// ELF-DAG: OBJECT LOCAL  DEFAULT   {{[0-9]+}} scratch

// HEADER:      int32_t first(
// HEADER-NEXT:   const int32_t *m);

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 64 : i32, !llvm.ptr<270> = dense<32> : vector<4xi64>>,
                   llvm.data_layout = "e-p270:32:32-i64:64", llvm.target_triple = "aarch64-linux-gnu"} {
  memref.global "private" @scratch : memref<4xi32>

  func.func @strlen() attributes {llvm.linkage = #llvm.linkage<internal>} {
    return
  }
  llvm.func linkonce_odr @replaceable() attributes {llvm.emit_c_interface} {
    llvm.return
  }
  llvm.func hidden @placed(%p: !llvm.ptr {llvm.readonly, llvm.nocapture, shop.price = 3})
      attributes {section = ".text.hot", alignment = 256, passthrough = ["nofree", ["frame-pointer", "none"]], shop.open} {
    llvm.return
  }
  llvm.func extern_weak @hook()
  llvm.func available_externally @abs(%x: i32) -> i32 {
    llvm.return %x : i32
  }
  func.func @first(%m: memref<4xi32>) -> i32 attributes {llvm.bareptr} {
    %c0 = arith.constant 0 : index
    %x = memref.load %m[%c0] : memref<4xi32>
    return %x : i32
  }

  // It has a frame, and 200,000 of them would not fit on the stack.
  llvm.func protected @count_down(%left: i64, %sum: i64, %never: i1) -> i64 {
    %one = llvm.mlir.constant(1 : i64) : i64
    %is_done = llvm.icmp "slt" %left, %one : i64
    llvm.cond_br %is_done, ^done, ^more
  ^more:
    llvm.call @replaceable() : () -> ()
    %fewer = llvm.sub %left, %one : i64
    %larger = llvm.add %sum, %left : i64
    %r = llvm.call musttail @count_down(%fewer, %larger, %never) : (i64, i64, i1) -> i64
    llvm.return %r : i64
  ^done:
    llvm.cond_br %never, ^hooked, ^end
  ^hooked:
    llvm.call @hook() : () -> ()
    llvm.br ^end
  ^end:
    llvm.return %sum : i64
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %count = arith.constant 200000 : i64
    %false = arith.constant false
    %sum = llvm.call @count_down(%count, %count, %false) : (i64, i64, i1) -> i64
    // CHECK: 20000300000
    vector.print %sum : i64

    %negative = arith.constant -7 : i32
    %size = llvm.call @abs(%negative) : (i32) -> i32
    %scratch = memref.get_global @scratch : memref<4xi32>
    memref.store %size, %scratch[%c0] : memref<4xi32>
    %first = call @first(%scratch) : (memref<4xi32>) -> i32
    // CHECK-NEXT: {{^}}7
    vector.print %first : i32
    return
  }
}
