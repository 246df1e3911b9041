// The first call of a function with SVE's convention asks libc for the features, and loses no register over that.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 --dispatch=generic,neoverse-v2 -o %t.s
// RUN: run-aarch64 --vscale 4 -march=armv8.2-a+sve %t.s %S/Inputs/dispatch-sve.c
// RUN: grep -x '.\.variant_pcs masked_sum' %t.s

// Even the version for `generic` needs SVE, so another machine gets a message in place of an illegal instruction.
// RUN: echo 'long lanes(void); int main(void) { return lanes(); }' > %t.c
// RUN: not run-aarch64 --cpu neoverse-n1 %t.s %t.c 2>&1 | grep '^lanes: this machine has the features of none'

func.func @masked_sum(%mask: vector<[4]xi1>, %a: vector<[4]xi32>, %b: vector<[4]xi32>) -> vector<[4]xi32> {
  %sum = arith.addi %a, %b : vector<[4]xi32>
  %result = arith.select %mask, %sum, %a : vector<[4]xi1>, vector<[4]xi32>
  return %result : vector<[4]xi32>
}

func.func @lanes() -> index {
  %vscale = vector.vscale
  return %vscale : index
}
