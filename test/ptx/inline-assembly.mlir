// Each constraint, a tied result, and a store through a pointer.
// REQUIRES: ptxas
// RUN: run-ptx %s --kernel each i*8 | FileCheck %s
// CHECK: argument 0: 23 1 9 8 7 1 77 77{{$}}

gpu.module @kernels {
  gpu.func @each(%words: !llvm.ptr) kernel {
    %place1 = llvm.getelementptr %words[1] : (!llvm.ptr) -> !llvm.ptr, i32
    %place2 = llvm.getelementptr %words[2] : (!llvm.ptr) -> !llvm.ptr, i32
    %place3 = llvm.getelementptr %words[3] : (!llvm.ptr) -> !llvm.ptr, i32
    %place4 = llvm.getelementptr %words[4] : (!llvm.ptr) -> !llvm.ptr, i32
    %place5 = llvm.getelementptr %words[5] : (!llvm.ptr) -> !llvm.ptr, i32
    %place6 = llvm.getelementptr %words[6] : (!llvm.ptr) -> !llvm.ptr, i32
    %place7 = llvm.getelementptr %words[7] : (!llvm.ptr) -> !llvm.ptr, i32
    %three = llvm.load %place3 : !llvm.ptr -> i32
    %four = llvm.load %place4 : !llvm.ptr -> i32
    %five = arith.constant 5 : i32

    // The tied operand is used again below.
    %sum = llvm.inline_asm "mad.lo.s32 $0, $2, $3, $0;", "=r,0,r,n" %three, %four, %five : (i32, i32, i32) -> i32
    llvm.store %sum, %words : i32, !llvm.ptr

    %is_less = llvm.inline_asm "setp.lt.s32 $0, $1, $2;", "=b,r,r" %three, %five : (i32, i32) -> i1
    %bit = llvm.inline_asm "selp.b32 $0, 1, 0, $1;", "=r,b" %is_less : (i1) -> i32
    llvm.store %bit, %place1 : i32, !llvm.ptr

    %float = arith.sitofp %three : i32 to f32
    %square = llvm.inline_asm "mul.f32 $0, $1, $1;", "=f,f" %float : (f32) -> f32
    %nine = arith.fptosi %square : f32 to i32
    llvm.store %nine, %place2 : i32, !llvm.ptr

    %short = arith.trunci %four : i32 to i16
    %twice = llvm.inline_asm "add.s16 $0, $1, $1;", "=h,h" %short : (i16) -> i16
    %eight = arith.extsi %twice : i16 to i32
    llvm.store %eight, %place3 : i32, !llvm.ptr

    %half = arith.constant 3.5 : f64
    %whole = llvm.inline_asm "add.f64 $0, $1, $1;", "=d,d" %half : (f64) -> f64
    %seven = arith.fptosi %whole : f64 to i32
    llvm.store %seven, %place4 : i32, !llvm.ptr

    %pair = vector.from_elements %three, %bit : vector<2xi32>
    %high = llvm.inline_asm "{\0A.reg .b32 low;\0Amov.b64 {low, $0}, $1;\0A}", "=r,l" %pair : (vector<2xi32>) -> i32
    llvm.store %high, %place5 : i32, !llvm.ptr

    llvm.inline_asm "st.b32 [$0], 77;", "l,~{memory}" %place6 : (!llvm.ptr) -> ()
    %stored = llvm.load %place6 : !llvm.ptr -> i32
    llvm.store %stored, %place7 : i32, !llvm.ptr
    gpu.return
  }
}
