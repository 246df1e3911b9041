// The output is what assemblers, linkers, unwinders and debuggers expect.
// REQUIRES: qemu
// RUN: rm -rf %t && mkdir %t
// RUN: vrw-opt %s --emit=aarch64 -g -o %t/ours.s
// RUN: clang --target=aarch64-linux-gnu -c %t/ours.s -o %t/clang.o
// RUN: aarch64-linux-gnu-gcc -c %t/ours.s -o %t/gnu.o
// RUN: llvm-readelf --symbols --notes --sections %t/gnu.o | FileCheck %s --check-prefix=ELF
// RUN: llvm-dwarfdump --debug-line %t/gnu.o | FileCheck %s --check-prefix=LINES
// RUN: llvm-dwarfdump --eh-frame %t/gnu.o | FileCheck %s --check-prefix=RETURN
// RUN: aarch64-linux-gnu-gcc -shared -Wl,-z,text -Wl,--fatal-warnings %t/gnu.o -o %t/libours.so
// RUN: aarch64-linux-gnu-gcc -O1 %S/Inputs/toolchain.c %t/libours.so -o %t/program
// RUN: qemu-aarch64 -L /usr/aarch64-linux-gnu %t/program | FileCheck %s
// RUN: vrw-opt %s --emit=aarch64 --symbol-suffix=_v2 | FileCheck %s --check-prefix=SUFFIX

// ELF:     .note.GNU-stack
// ELF-DAG: {{[1-9][0-9]*}} FUNC LOCAL DEFAULT {{[0-9]+}} with_large_frame
// ELF-DAG: {{[1-9][0-9]*}} FUNC GLOBAL DEFAULT {{[0-9]+}} count
// ELF-DAG: {{[1-9][0-9]*}} FUNC GLOBAL DEFAULT {{[0-9]+}} x0
// ELF-DAG: {{[1-9][0-9]*}} FUNC GLOBAL DEFAULT {{[0-9]+}} odd; name // 1
// ELF-DAG: 4 OBJECT GLOBAL DEFAULT {{[0-9]+}} counter
// ELF:     aarch64 feature: BTI, PAC, GCS

// At a `ret` the saved registers lie below sp, where a signal may overwrite them.
// RETURN:      CFA=W29+{{.*}} W30=
// RETURN:      CFA=WSP+{{.*}} W30=
// RETURN-NEXT: CFA=WSP: reg34=1{{$}}
// RETURN-NEXT: CFA=WSP: reg34=0{{$}}

// SUFFIX-DAG: .globl count_v2
// SUFFIX-DAG: .globl counter_v2
// SUFFIX-DAG: bl look_back{{$}}

memref.global @counter : memref<i32> = dense<40>
memref.global "private" constant @steps : memref<3xi32> = dense<[5, 2, 9]>
func.func private @look_back(memref<?xi8>)

// CHECK: counter 42 42
func.func @count(%which: index) -> i32 {
  %counter = memref.get_global @counter : memref<i32>
  %steps = memref.get_global @steps : memref<3xi32>
  %old = memref.load %counter[] : memref<i32>
  %step = memref.load %steps[%which] : memref<3xi32>
  // LINES: 0x{{[0-9a-f]+}} [[@LINE+1]] 10
  %new = arith.addi %old, %step : i32
  memref.store %new, %counter[] : memref<i32>
  return %new : i32
}

func.func private @with_large_frame() {
  %large = memref.alloca() : memref<100000xi8>
  %bytes = memref.cast %large : memref<100000xi8> to memref<?xi8>
  call @look_back(%bytes) : (memref<?xi8>) -> ()
  call @look_back(%bytes) : (memref<?xi8>) -> ()
  return
}

// CHECK-COUNT-3: unwound to main 1
func.func @x0(%size: index) {
  %bytes = memref.alloca(%size) : memref<?xi8>
  call @with_large_frame() : () -> ()
  call @look_back(%bytes) : (memref<?xi8>) -> ()
  return
}

func.func @"odd; name // 1"(%size: index) {
  call @x0(%size) : (index) -> ()
  return
}

// Names that an assembler could take for registers.
func.func private @NZCV() { return }
func.func private @fpcr() { return }
func.func private @vgx2() { return }
func.func private @w0_hi() { return }
func.func @keywords() {
  call @NZCV() : () -> ()
  call @fpcr() : () -> ()
  call @vgx2() : () -> ()
  call @w0_hi() : () -> ()
  return
}
