// LLVM's globals, stack, pointer casts and intrinsics, just as printed: directly, and through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: vrw-opt %s | grep . | diff %t -
// RUN: vrw-opt %s --mlir-print-op-generic | vrw-opt | grep . | diff %t -
module {
  llvm.mlir.global internal constant @levels(dense<[-127, -40, 13, 113]> : tensor<4xi8>) {addr_space = 0 : i32} : !llvm.array<4 x i8>
  llvm.mlir.global external @s("abc\00") {addr_space = 0 : i32}
  llvm.mlir.global weak hidden thread_local unnamed_addr constant @w(1 : i32) {addr_space = 3 : i32, alignment = 8 : i64, dso_local, externally_initialized, section = "x"} : i32
  llvm.mlir.global external @e() {addr_space = 0 : i32} : !llvm.array<2 x array<3 x f32>>
  llvm.mlir.global private @r() {addr_space = 0 : i32} : !llvm.array<2 x vector<4xf32>> {
    %0 = llvm.mlir.zero : !llvm.array<2 x vector<4xf32>>
    llvm.return %0 : !llvm.array<2 x vector<4xf32>>
  }
  llvm.func @l(%arg0: i64, %arg1: i1, %arg2: vector<4xi16>) {
    %0 = llvm.mlir.addressof @e {a} : !llvm.ptr
    %1 = llvm.alloca %arg0 x i8 {alignment = 16 : i64} : (i64) -> !llvm.ptr
    %2 = llvm.alloca %arg0 x i8 : (i64) -> !llvm.ptr
    %3 = llvm.alloca inalloca %arg0 x !llvm.array<2 x ptr> : (i64) -> !llvm.ptr<5>
    %4 = llvm.ptrtoint %1 : !llvm.ptr to i32
    %5 = llvm.inttoptr %arg0 dereferenceable<bytes = 4> {a} : i64 to !llvm.ptr
    %6 = llvm.load %5 dereferenceable<bytes = 4, mayBeNull = true> : !llvm.ptr -> !llvm.ptr
    llvm.intr.assume %arg1 : i1
    llvm.intr.assume %arg1 ["align"(%1, %arg0 : !llvm.ptr, i64), "cold"()] : i1 {a}
    %7 = llvm.intr.sadd.sat(%arg2, %arg2) {a} : (vector<4xi16>, vector<4xi16>) -> vector<4xi16>
    %8 = llvm.intr.uadd.sat(%arg0, %arg0) : (i64, i64) -> i64
    %9 = llvm.intr.ssub.sat(%arg0, %arg0) : (i64, i64) -> i64
    %10 = llvm.intr.usub.sat(%arg0, %arg0) : (i64, i64) -> i64
    %11 = llvm.getelementptr %0[0, %arg0, 2] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x array<3 x f32>>
    %12 = llvm.inline_asm has_side_effects is_align_stack tail_call_kind = <tail> asm_dialect = intel operand_attrs = [{a}] {b} "foo", "=r,r" %arg0 : (i64) -> i32
    llvm.inline_asm "nop", ""  : () -> ()
    llvm.inline_asm asm_dialect = att "nop", ""  : () -> ()
    llvm.return
  }
}
