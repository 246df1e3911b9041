// The first call of a function with SVE's convention asks libc for the features, and loses no register over that.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 --dispatch=generic,neoverse-v2 -o %t.s
// RUN: run-aarch64 --vscale 4 -march=armv8.2-a+sve %t.s %S/Inputs/dispatch-sve.c
// RUN: grep -x '.\.variant_pcs masked_sum' %t.s

// Even the version for `generic` needs SVE, so another machine gets a message in place of an illegal instruction.
// RUN: echo 'long lanes(void); int main(void) { return lanes(); }' > %t.c
// RUN: not run-aarch64 --cpu neoverse-n1 %t.s %t.c 2>&1 | grep '^lanes: this machine has the features of none'

// So does a function that comes to such code through its calls, but not one that stands beside it.
// RUN: echo 'long outer(void); int main(void) { return outer(); }' > %t.c
// RUN: not run-aarch64 --cpu neoverse-n1 %t.s %t.c 2>&1 | grep '^outer: this machine has the features of none'
// RUN: echo 'int plain(int); int main(void) { return plain(0); }' > %t.c
// RUN: run-aarch64 --cpu cortex-a53 %t.s %t.c

func.func @outer() -> index {
  %lanes = call @inner() : () -> index
  return %lanes : index
}

func.func private @inner() -> index attributes {no_inline} {
  %lanes = call @lanes() : () -> index
  return %lanes : index
}

func.func @plain(%x: i32) -> i32 {
  return %x : i32
}

func.func @masked_sum(%mask: vector<[4]xi1>, %a: vector<[4]xi32>, %b: vector<[4]xi32>) -> vector<[4]xi32> {
  %sum = arith.addi %a, %b : vector<[4]xi32>
  %result = arith.select %mask, %sum, %a : vector<[4]xi1>, vector<[4]xi32>
  return %result : vector<[4]xi32>
}

func.func @lanes() -> index {
  %vscale = vector.vscale
  return %vscale : index
}
