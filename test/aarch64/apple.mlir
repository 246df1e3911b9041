// Apple's arm64: its calling convention, and assembly that is Mach-O's.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 --target=arm64-apple-macos -g -o %t.s
// RUN: FileCheck %s --input-file=%t.s --implicit-check-not=.type --implicit-check-not=.size --implicit-check-not=bti
// RUN: clang --target=arm64-apple-macos -c %t.s -o %t.o
// RUN: llvm-nm -m %t.o | FileCheck %s --check-prefix=SYMBOLS
// RUN: vrw-opt %s --emit=header --target=arm64-apple-macos | FileCheck %s --check-prefix=HEADER

// The least Mac has more than the least phone.
// CHECK: .arch armv8.2-a+fp16+fp16fml+dotprod
// RUN: vrw-opt %s --emit=aarch64 --target=arm64-apple-ios | FileCheck %s --check-prefix=PHONE
// PHONE: .arch armv8-a

// RUN: exits-with 2 vrw-opt %s --emit=aarch64 --target=aarch64-pc-windows-msvc 2>&1 | FileCheck %s --check-prefix=OTHER
// RUN: exits-with 2 vrw-opt %s --emit=aarch64 --target=x86_64-linux-gnu 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: unknown target '{{.*}}': try aarch64-linux-gnu

// RUN: sed 's/alignment = 16384/alignment = 32768/' %s | exits-with 1 vrw-opt --emit=aarch64 --target=arm64-apple-macos 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALIGNED
// ALIGNED: error: this target cannot align a symbol to more than 16384 bytes
// RUN: sed 's/"__TEXT,__hot"/".text.hot"/' %s | exits-with 1 vrw-opt --emit=aarch64 --target=arm64-apple-macos 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SECTION
// SECTION: error: on this target a section is named with its segment

// SYMBOLS-DAG: (__DATA,__bss) external _zeros
// SYMBOLS-DAG: (undefined) external _theirs
// SYMBOLS-DAG: (__TEXT,__hot) weak private external __LINE__
memref.global @zeros : memref<100xi32> = dense<0> {alignment = 16384}
memref.global @theirs : memref<4xi32>
func.func private @takes_many(i64, i64, i64, i64, i64, i64, i64, i64, i8, i16, i32, i64)

// CHECK-LABEL: _packs_the_stack:
// CHECK-DAG:   strb w{{[0-9]+}}, [sp]
// CHECK-DAG:   strh w{{[0-9]+}}, [sp, #2]
// CHECK-DAG:   str w{{[0-9]+}}, [sp, #4]
// CHECK-DAG:   str x{{[0-9]+}}, [sp, #8]
// CHECK:       bl _takes_many
func.func @packs_the_stack(%a: i64, %b: i8, %c: i16, %d: i32) {
  call @takes_many(%a, %a, %a, %a, %a, %a, %a, %a, %b, %c, %d, %a) : (i64, i64, i64, i64, i64, i64, i64, i64, i8, i16, i32, i64) -> ()
  return
}

// CHECK-LABEL: _unnamed_go_on_the_stack:
// CHECK:       str d0, [sp]
// CHECK:       bl _printf
func.func @unnamed_go_on_the_stack(%x: f64) {
  vector.print %x : f64 punctuation <no_punctuation>
  return
}

// HEADER:      int8_t extends_its_result(
// HEADER-NEXT:   uint16_t
// CHECK-LABEL: _extends_its_result:
// CHECK:       sbfx w0, w0, #0, #8
func.func @extends_its_result(%x: i16 {llvm.zeroext}) -> i8 {
  %low = arith.trunci %x : i16 to i8
  return %low : i8
}

// CHECK-LABEL: _addresses:
// CHECK-DAG:   _zeros@PAGEOFF
// CHECK-DAG:   _theirs@GOTPAGEOFF
func.func @addresses(%i: index) {
  %from = memref.get_global @theirs : memref<4xi32>
  %to = memref.get_global @zeros : memref<100xi32>
  %x = memref.load %from[%i] : memref<4xi32>
  memref.store %x, %to[%i] : memref<100xi32>
  return
}

// Its assembly goes through the C preprocessor.
// CHECK: "__LINE__":
// CHECK: .subsections_via_symbols
llvm.func weak hidden @_LINE__() attributes {section = "__TEXT,__hot"} {
  llvm.return
}
