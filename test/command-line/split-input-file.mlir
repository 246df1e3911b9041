// Each piece stands alone, keeps the file's line numbers, and does not stop the others when it fails.
// RUN: exits-with 1 vrw-opt %s --split-input-file 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t
// RUN: printf 'module {}\n===\nmodule {}\n' | vrw-opt --split-input-file==== --emit=header | grep -cx '// -\{5\}' | grep -x 1
// CHECK:         @f()
// CHECK-COUNT-2: {{^// -{5}$}}
// CHECK-NEXT:    module
// CHECK-NEXT:    @f(i32)
// ------------ a ruler is no marker ------------
func.func private @f()

// -----

// ERROR: split-input-file.mlir:[[@LINE+1]]:1: error:
oops

// -----

func.func private @f(i32)
