// A callee may rely on an extension that only the call can ask for.
// RUN: vrw-opt %s --emit=aarch64 | FileCheck %s

// CHECK-DAG: sbfx w0, w{{[0-9]+}}, #0, #8
// CHECK-DAG: ubfx w1, w{{[0-9]+}}, #0, #16
// CHECK:     blr
llvm.func @forward(%a: i8, %b: i16, %callee: !llvm.ptr) {
  llvm.call %callee(%a, %b) : !llvm.ptr, (i8 {llvm.signext}, i16 {llvm.zeroext}) -> ()
  llvm.return
}
