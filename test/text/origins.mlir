// An op's location survives the rewrites, follows its diagnostics as a note, and is its line for a debugger.

// RUN: vrw-opt %s --lower-vector-transpose --remarks --mlir-print-debuginfo --mlir-print-local-scope 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t
// CHECK: vector.shuffle {{.*}} loc("turn"(callsite("layer.py":7:1 at "model.py":5:13)))
// REMARK: origins.mlir:{{.*}}: remark: 'vector.transpose'
// REMARK: layer.py:7:1: note: it comes from "turn"

// RUN: sed 's/arith.mulf/arith.muli/' %s | not vrw-opt 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: error: 'arith.muli' op
// ERROR: model.py:6:2: note: it comes from here
// ERROR-NOT: ^

// RUN: vrw-opt %s --emit=aarch64 -g | FileCheck %s --check-prefix=LINES
// RUN: vrw-opt %s --emit=ptx -g | FileCheck %s --check-prefix=LINES
// LINES: .file 1 "{{.*}}origins.mlir"
// LINES: .file 2 "model.py"
// LINES: .file 3 "layer.py"
// LINES: .loc 2 6 2
// LINES: mul

// Aliases that go round in a circle, or stand for a huge tree, are refused only when they are to be printed.
// RUN: echo '#a = loc("n"(#a)) func.func private @f() loc(#a)' > %t.circle
// RUN: vrw-opt %t.circle -o /dev/null
// RUN: not vrw-opt %t.circle --mlir-print-debuginfo 2>&1 | grep 'error: this is nested more than'
// RUN: awk 'BEGIN {print "#l0 = loc(unknown)"; for (i = 0; i < 99; i++) print "#l" i + 1 " = loc(callsite(#l" i " at #l" i "))"; \
// RUN:   print "func.func private @f() loc(#l99)"}' > %t.tree
// RUN: vrw-opt %t.tree --mlir-print-debuginfo | grep -c callsite | grep -x 99
// RUN: not vrw-opt %t.tree --mlir-print-debuginfo --mlir-print-local-scope 2>&1 | grep 'too many to spell out'

#model = loc("model.py":5:13)
func.func @f(%x: vector<2x4xf32>, %out: memref<4x2xf32>) {
  %squares = arith.mulf %x, %x : vector<2x4xf32> loc(fused[unknown, "model.py":6:2])
  %turned = vector.transpose %squares, [1, 0] : vector<2x4xf32> to vector<4x2xf32> loc(#turn)
  %c0 = arith.constant 0 : index
  vector.store %turned, %out[%c0, %c0] : memref<4x2xf32>, vector<4x2xf32>
  return
}
#turn = loc("turn"(callsite("layer.py":7:1 at #model)))
