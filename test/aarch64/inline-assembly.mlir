// Each kind of operand, and what may and may not be done to a text.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 --mattr=+sve --check-allocator -o %t.s
// RUN: FileCheck %s --check-prefix=CODE < %t.s
// RUN: run-aarch64 --vscale 2 %t.s | FileCheck %s

// An accumulator stays in its register.
// CODE-LABEL: distances:
// CODE:       .L{{.*}}:
// CODE-NOT:   mov
// CODE:       uaba v{{[0-9]+}}.4s
// CODE-NOT:   mov
// CODE:       b.
func.func @distances(%start: vector<4xi32>, %a: vector<4xi32>, %b: vector<4xi32>, %n: index) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %start) -> vector<4xi32> {
    %next = llvm.inline_asm "uaba $0.4s, $1.4s, $2.4s", "=w,w,w,0" %a, %b, %sum
      : (vector<4xi32>, vector<4xi32>, vector<4xi32>) -> vector<4xi32>
    scf.yield %next : vector<4xi32>
  }
  return %all : vector<4xi32>
}

// Only a text without effects goes away with its result.
// CODE-LABEL: unused:
// CODE-NOT:   mrs
// CODE:       mrs x{{[0-9]+}}, cntvct_el0
// CODE-NEXT:  dmb ish
// CODE-NEXT:  ret
func.func @unused() {
  %0 = llvm.inline_asm "mrs $0, cntfrq_el0", "=r" : () -> i64
  %1 = llvm.inline_asm has_side_effects "mrs $0, cntvct_el0", "=r" : () -> i64
  llvm.inline_asm "dmb ish", "" : () -> ()
  return
}

// A callee's registers, and the link register, are saved.
// CODE-LABEL: clobbers:
// CODE-DAG:   stp x29, x30
// CODE-DAG:   str x19
// CODE-DAG:   str d8
// CODE:       bl 1f
func.func @clobbers() {
  llvm.inline_asm "bl 1f\0A\091: mov x19, #0\0A\09movi v8.16b, #0", "~{lr},~{w19},~{q8},~{cc}" : () -> ()
  return
}

// It would trap if it ran, so it is not taken out of its branch or its loop.
func.func @guarded(%n: index, %is_safe: i1) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %null = arith.constant 0 : i64
  %all = scf.for %i = %c0 to %n step %c1 iter_args(%last = %null) -> i64 {
    %next = scf.if %is_safe -> i64 {
      %loaded = llvm.inline_asm "ldr $0, [$1]", "=r,r" %null : (i64) -> i64
      scf.yield %loaded : i64
    } else {
      scf.yield %last : i64
    }
    scf.yield %next : i64
  }
  return %all : i64
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %hundreds = arith.constant dense<100> : vector<4xi32>
  %a = arith.constant dense<[1, 2, 8, 64]> : vector<4xi32>
  %b = arith.constant dense<[3, 2, 3, 4]> : vector<4xi32>
  %sums = call @distances(%hundreds, %a, %b, %c3) : (vector<4xi32>, vector<4xi32>, vector<4xi32>, index) -> vector<4xi32>
  // CHECK: ( 106, 100, 115, 280 )
  vector.print %sums : vector<4xi32>

  call @unused() : () -> ()
  call @clobbers() : () -> ()
  %false = arith.constant false
  %nothing = call @guarded(%c3, %false) : (index, i1) -> i64
  // CHECK-NEXT: {{^}}0
  vector.print %nothing : i64

  // The bits above a narrow result are not trusted.
  %minus_one = llvm.inline_asm "mov $0, #-1", "=r" : () -> i32
  %wide = arith.extui %minus_one : i32 to i64
  // CHECK-NEXT: 4294967295
  vector.print %wide : i64

  // A constant is written into the text.
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %shifted = llvm.inline_asm "lsl ${0:w}, ${2:w}, #$1 // costs $$0", "=r,i,r" %five, %one : (i32, i32) -> i32
  // CHECK-NEXT: 32
  vector.print %shifted : i32

  // Floats and short vectors in general registers, and integers in vector ones.
  %half = arith.constant 0.5 : f32
  %doubled = llvm.inline_asm "add ${0:w}, ${1:w}, #0x800, lsl #12", "=r,r" %half : (f32) -> f32
  // CHECK-NEXT: {{^}}1{{$}}
  vector.print %doubled : f32
  %bytes = arith.constant dense<[1, 2, 3, 4]> : vector<4xi8>
  %reversed = llvm.inline_asm "rev ${0:w}, ${1:w}", "=r,r" %bytes : (vector<4xi8>) -> vector<4xi8>
  // CHECK-NEXT: ( 4, 3, 2, 1 )
  vector.print %reversed : vector<4xi8>
  %converted = llvm.inline_asm "scvtf ${0:s}, ${1:s}", "=w,w" %shifted : (i32) -> f32
  // CHECK-NEXT: 32
  vector.print %converted : f32

  // What it stores through a pointer is seen, and it sees what was stored.
  %place = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %five, %place : i32, !llvm.ptr
  %old = llvm.inline_asm "ldr ${0:w}, [$1]\0Astr ${2:w}, [$1]", "=&r,r,r" %place, %shifted : (!llvm.ptr, i32) -> i32
  %new = llvm.load %place : !llvm.ptr -> i32
  // CHECK-NEXT: 5
  // CHECK-NEXT: 32
  vector.print %old : i32
  vector.print %new : i32

  // Each copy of a text has labels of its own.
  %twice = llvm.inline_asm "b .Lover${:uid}\0Abrk #1\0A.Lover${:uid}: add $0, $0, $0", "=r,0" %wide : (i64) -> i64
  %four_times = llvm.inline_asm "b .Lover${:uid}\0Abrk #1\0A.Lover${:uid}: add $0, $0, $0", "=r,0" %twice : (i64) -> i64
  // CHECK-NEXT: 17179869180
  vector.print %four_times : i64

  // Scalable vectors and predicates. A predicate is read here with smaller lanes than its own.
  %mask = vector.create_mask %c3 : vector<[4]xi1>
  %steps = llvm.inline_asm "index $0.s, #10, #10", "=w" : () -> vector<[4]xi32>
  %negated = llvm.inline_asm "neg $0.s, $2/m, $0.s", "=w,0,@3Upl" %steps, %mask
    : (vector<[4]xi32>, vector<[4]xi1>) -> vector<[4]xi32>
  // CHECK-NEXT: ( -10, -20, -30, 40, 50, 60, 70, 80 )
  vector.print %negated : vector<[4]xi32>
  %two = llvm.inline_asm "ptrue $0.s, vl2", "=@3Upa" : () -> vector<[4]xi1>
  %others = arith.xori %two, %mask : vector<[4]xi1>
  %count = llvm.inline_asm "cntp $0, $1, $1.b", "=r,@3Upa" %others : (vector<[4]xi1>) -> i64
  // CHECK-NEXT: {{^}}1{{$}}
  vector.print %count : i64
  return
}
