// The output's name chooses no format, and gets a warning if it promises another.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: vrw-opt %s -o f.s 2>&1 | grep "warning: 'f.s' gets MLIR text; did you mean --emit=aarch64?"
// RUN: grep func.func f.s
// RUN: vrw-opt %s -o f.ptx 2>&1 | grep "warning: .* --emit=ptx"
// RUN: vrw-opt %s -o f.h 2>&1 | grep "warning: .* --emit=header"
// RUN: vrw-opt %s -o f.o 2>&1 | grep "warning: 'f.o' gets text, not machine code; --emit"
// RUN: vrw-opt %s -o f.o --emit=aarch64 2>&1 | grep "warning: 'f.o' gets text"

// RUN: vrw-opt %s -o f.s --emit=aarch64 2>&1 | count 0
// RUN: vrw-opt %s -o f.s.mlir 2>&1 | count 0
// RUN: vrw-opt %s -o f.s --run=f 2>&1 | count 0
func.func @f() {
  return
}
