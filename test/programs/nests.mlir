// Nests of parallel loops, flat and nested indices, the index dialect, and scopes of the stack.
// RUN: vrw-opt %s --run | FileCheck %s --match-full-lines

func.func @forall(%n: index) {
  %m = memref.alloca() : memref<3x4xindex>
  scf.forall (%i, %j) in (3, 4) {
    memref.store %i, %m[%i, %j] : memref<3x4xindex>
  }
  scf.forall (%i, %j) = (1, 0) to (%n, 4) step (1, %n) {
    %flat = affine.linearize_index [%i, %j] by (3, 10) : index
    memref.store %flat, %m[%i, %j] : memref<3x4xindex>
  }
  scf.forall (%i, %j) = (0, %n) to (3, 2) step (1, 1) {
    vector.print str "never\n"
  }
  scf.forall () in () {
    vector.print str "once\n" // CHECK: once
  }
  %c0 = index.constant 0
  %all = vector.transfer_read %m[%c0, %c0], %c0 : memref<3x4xindex>, vector<3x4xindex>
  vector.print %all : vector<3x4xindex> // CHECK-NEXT: ( ( 0, 0, 0, 0 ), ( 10, 1, 1, 13 ), ( 20, 2, 2, 23 ) )
  return
}

func.func @parallel(%n: index) {
  %r:7 = affine.parallel (%i, %j) = (0, max(1, symbol(%n) - 1)) to (2, min(9, symbol(%n) * 2)) step (1, 2)
      reduce ("addi", "muli", "andi", "maximumf", "assign", "maxs", "minu") -> (i32, i32, i32, f32, index, si8, ui8) {
    %flat = affine.apply affine_map<(i, j) -> (i * 8 + j)>(%i, %j)
    %x = index.casts %flat : index to i32
    %negative = affine.apply affine_map<(x) -> (-x)>(%flat)
    %signed = index.casts %negative : index to si8
    %unsigned = index.castu %negative : index to ui8
    %y = index.casts %negative : index to i32
    %real = arith.sitofp %y : i32 to f32
    affine.yield %x, %x, %y, %real, %flat, %signed, %unsigned : i32, i32, i32, f32, index, si8, ui8
  }
  vector.print %r#0 : i32 // CHECK-NEXT: 28
  vector.print %r#1 : i32 // CHECK-NEXT: 960
  vector.print %r#2 : i32 // CHECK-NEXT: -12
  vector.print %r#3 : f32 // CHECK-NEXT: -2
  vector.print %r#4 : index // CHECK-NEXT: 12
  vector.print %r#5 : si8 // CHECK-NEXT: -2
  vector.print %r#6 : ui8 // CHECK-NEXT: 244
  %two = arith.constant 2.0 : f32
  %none = affine.parallel (%i) = (%n) to (0) reduce ("minimumf") -> f32 {
    affine.yield %two : f32
  }
  vector.print %none : f32 // CHECK-NEXT: inf
  %once = affine.parallel () = () to () reduce ("mulf") -> f32 {
    affine.yield %two : f32
  }
  vector.print %once : f32 // CHECK-NEXT: 2
  return
}

func.func @split(%flat: index, %n: index) {
  %at:3 = affine.delinearize_index %flat into (%n, 4) : index, index, index
  %back = affine.linearize_index [%at#0, %at#1, %at#2] by (%n, 4) : index
  %all = vector.from_elements %at#0, %at#1, %at#2, %back : vector<4xindex>
  %signed = arith.index_cast %all : vector<4xindex> to vector<4xi32>
  vector.print %signed : vector<4xi32>
  return
}

func.func @arithmetic(%a: index, %b: index) {
  %0 = index.add %a, %b
  %1 = index.sub %a, %b
  %2 = index.mul %a, %b
  %3 = index.divs %a, %b
  %4 = index.divu %a, %b
  %5 = index.ceildivs %a, %b
  %6 = index.ceildivu %a, %b
  %7 = index.floordivs %a, %b
  %8 = index.rems %a, %b
  %9 = index.remu %a, %b
  %10 = index.maxs %a, %b
  %11 = index.maxu %a, %b
  %12 = index.mins %a, %b
  %13 = index.minu %a, %b
  %14 = index.shl %a, %b
  %15 = index.shrs %a, %b
  %16 = index.shru %a, %b
  %17 = index.and %a, %b
  %18 = index.or %a, %b
  %19 = index.xor %a, %b
  %20 = index.sizeof
  %all = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20
    : vector<21xindex>
  %signed = arith.index_cast %all : vector<21xindex> to vector<21xi64>
  vector.print %signed : vector<21xi64>
  %below = index.cmp slt(%a, %b)
  %under = index.cmp ult(%a, %b)
  %true = index.bool.constant true
  %flags = vector.from_elements %below, %under, %true : vector<3xi1>
  vector.print %flags : vector<3xi1>
  return
}

// Together these would take 64 MB of stack.
func.func @scopes(%bytes: index) {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c64 = index.constant 64
  %one = arith.constant 1 : i8
  %sum = scf.for %i = %c0 to %c64 step %c1 iter_args(%total = %one) -> i8 {
    %got = memref.alloca_scope -> (i8) {
      %count = index.casts %bytes : index to i64
      %p = llvm.alloca %count x i8 : (i64) -> !llvm.ptr
      llvm.store volatile %one, %p : i8, !llvm.ptr
      %x = llvm.load volatile %p : !llvm.ptr -> i8
      memref.alloca_scope.return %x : i8
    }
    %next = arith.addi %total, %got : i8
    scf.yield %next : i8
  }
  vector.print %sum : i8
  return
}

func.func @main() {
  %c3 = index.constant 3
  call @forall(%c3) : (index) -> ()
  call @parallel(%c3) : (index) -> ()
  %c31 = index.constant 31
  %minus7 = index.constant -7
  call @split(%c31, %c3) : (index, index) -> () // CHECK-NEXT: ( 2, 1, 3, 31 )
  call @split(%minus7, %c3) : (index, index) -> () // CHECK-NEXT: ( -1, 1, 1, -7 )
  %c2 = index.constant 2
  call @arithmetic(%minus7, %c2) : (index, index) -> ()
  // CHECK-NEXT: ( -5, -9, -14, -3, 9223372036854775804, -3, 9223372036854775805, -4, -1, 1, 2, -7, -7, 2, -28, -2, 4611686018427387902, 0, -5, -5, 64 )
  // CHECK-NEXT: ( 1, 0, 1 )
  %megabyte = index.constant 1048576
  call @scopes(%megabyte) : (index) -> () // CHECK-NEXT: 65
  return
}
