// What is wrong with a text or its constraints is a located error.
// RUN: vrw-opt %s --emit=aarch64 --split-input-file --verify-diagnostics -o /dev/null

func.func @f(%i: i64) {
  // expected-error @+1 {{has the unknown constraint 'm'; AArch64 has r, w, x, y,}}
  llvm.inline_asm "", "m" %i : (i64) -> ()
  return
}

// -----

func.func @f(%i: i64) {
  // expected-error @+1 {{has the unknown constraint '{x0}}
  llvm.inline_asm "", "{x0}" %i : (i64) -> ()
  return
}

// -----

func.func @f(%wide: vector<8xi32>) {
  // expected-error @+1 {{cannot put vector<8xi32> in one register of the constraint 'w'}}
  llvm.inline_asm "", "w" %wide : (vector<8xi32>) -> ()
  return
}

// -----

func.func @f(%wide: vector<8xi32>) {
  // expected-error @+1 {{cannot put vector<8xi32> in the register of its result}}
  %0 = llvm.inline_asm "", "=w,0" %wide : (vector<8xi32>) -> i64
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs a constraint for its result first}}
  %0 = llvm.inline_asm "", "r" : () -> i64
  return
}

// -----

func.func @f(%i: i64) {
  // expected-error @+1 {{needs a constraint for its result and for each operand: 2, not 1}}
  %0 = llvm.inline_asm "", "=r" %i : (i64) -> i64
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has more constraints that start with '=' than results}}
  %0 = llvm.inline_asm "", "=r,=r" : () -> i64
  return
}

// -----

func.func @f(%i: i64) {
  // expected-error @+1 {{has an operand '0' with no result to be tied to}}
  %0 = llvm.inline_asm "", "=r,0,0" %i, %i : (i64, i64) -> i64
  return
}

// -----

func.func @f(%i: i64) {
  // expected-error @+1 {{needs a constant integer for the constraint 'i'}}
  llvm.inline_asm "", "i" %i : (i64) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has the constraint 'r' after those of its result and operands}}
  llvm.inline_asm "", "r" : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{cannot clobber 'x29' on AArch64}}
  llvm.inline_asm "", "~{x29}" : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{names $1 in its text, but its result and operands number only 1}}
  %0 = llvm.inline_asm "mov $0, $1", "=r" : () -> i64
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has a '$' in its text that starts none of}}
  %0 = llvm.inline_asm "mov ${0, 1", "=r" : () -> i64
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has the modifier 's', which does not suit the constraint of $0}}
  %0 = llvm.inline_asm "fmov ${0:s}, 1.0", "=r" : () -> i64
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has a zero byte in its asm_string}}
  llvm.inline_asm "nop\00", "" : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{is in Intel's syntax}}
  llvm.inline_asm asm_dialect = intel "nop", "" : () -> ()
  return
}

// -----

func.func @f(%i: i64) {
  // expected-error @+1 {{may read at most 8 registers}}
  llvm.inline_asm "", "r,r,r,r,r,r,r,r,r" %i, %i, %i, %i, %i, %i, %i, %i, %i
    : (i64, i64, i64, i64, i64, i64, i64, i64, i64) -> ()
  return
}

// -----

func.func @f(%i: i64) {
  // expected-error @+1 {{leave too few registers}}
  llvm.inline_asm "", "y,~{v0},~{v1},~{v2},~{v3},~{v4},~{v5},~{v6},~{v7}" %i : (i64) -> ()
  return
}
