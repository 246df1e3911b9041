// The folders of arith and math. The bitcast rewrite has nothing to do here, so only the driver's folding shows.
// RUN: vrw-opt %s --bubble-vector-bitcast --verify-rewrites | FileCheck %s

// CHECK-LABEL: func @divisions_round_as_named
// CHECK-DAG:     %[[TRUNC:.*]] = arith.constant dense<[2, -2, -2, 2]>
// CHECK-DAG:     %[[CEIL:.*]] = arith.constant dense<[3, -2, -2, 3]>
// CHECK-DAG:     %[[FLOOR:.*]] = arith.constant dense<[2, -3, -3, 2]>
// CHECK-DAG:     %[[REST:.*]] = arith.constant dense<[1, -1, 1, -1]>
// CHECK:         return %[[TRUNC]], %[[CEIL]], %[[FLOOR]], %[[REST]] :
func.func @divisions_round_as_named() -> (vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>) {
  %a = arith.constant dense<[7, -7, 7, -7]> : vector<4xi8>
  %b = arith.constant dense<[3, 3, -3, -3]> : vector<4xi8>
  %0 = arith.divsi %a, %b : vector<4xi8>
  %1 = arith.ceildivsi %a, %b : vector<4xi8>
  %2 = arith.floordivsi %a, %b : vector<4xi8>
  %3 = arith.remsi %a, %b : vector<4xi8>
  return %0, %1, %2, %3 : vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>
}

// CHECK-LABEL: func @narrow_integers_wrap
// CHECK:         return %c-7_i4, %c-1_i4, %c3_i4, %true, %c1_i4 :
func.func @narrow_integers_wrap() -> (i4, i4, i4, i1, i4) {
  %two = arith.constant 2 : i4
  %seven = arith.constant 7 : i4
  %minus = arith.constant -3 : i4
  %0 = arith.addi %seven, %two : i4
  %1 = arith.shrsi %minus, %two : i4
  %2 = arith.shrui %minus, %two : i4
  %3 = arith.cmpi ugt, %minus, %seven : i4
  %4 = math.ctlz %seven : i4
  return %0, %1, %2, %3, %4 : i4, i4, i4, i1, i4
}

// CHECK-LABEL: func @undefined_results_stay
// CHECK:         arith.divui
// CHECK-NEXT:    arith.divsi
// CHECK-NEXT:    arith.shli
// CHECK-NEXT:    arith.fptosi
// CHECK-NEXT:    arith.subf
func.func @undefined_results_stay() -> (i64, i64, i64, i8, f32) {
  %zero = arith.constant 0 : i64
  %minus = arith.constant -1 : i64
  %lowest = arith.constant -9223372036854775808 : i64
  %big = arith.constant 128.0 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %0 = arith.divui %minus, %zero : i64
  %1 = arith.divsi %lowest, %minus : i64
  %2 = arith.shli %lowest, %minus : i64
  %3 = arith.fptosi %big : f32 to i8
  %4 = arith.subf %infinity, %infinity : f32
  return %0, %1, %2, %3, %4 : i64, i64, i64, i8, f32
}

// CHECK-LABEL: func @huge_splats_cost_nothing
// CHECK-NEXT:    arith.constant dense<9> : vector<100000x[100000]xi32>
// CHECK-NEXT:    return
func.func @huge_splats_cost_nothing() -> vector<100000x[100000]xi32> {
  %a = arith.constant dense<-3> : vector<100000x[100000]xi8>
  %0 = arith.extsi %a : vector<100000x[100000]xi8> to vector<100000x[100000]xi32>
  %1 = arith.muli %0, %0 : vector<100000x[100000]xi32>
  return %1 : vector<100000x[100000]xi32>
}

// CHECK-LABEL: func @identities
// CHECK:         return %arg0, %arg0, %c0_i16, %c-32768_i16 :
func.func @identities(%x: i16, %y: i16) -> (i16, i16, i16, i16) {
  %zero = arith.constant 0 : i16
  %ones = arith.constant -1 : i16
  %lowest = arith.constant -32768 : i16
  %0 = arith.addi %zero, %x : i16
  %1 = arith.andi %0, %ones : i16
  %2 = arith.addi %y, %x : i16
  %3 = arith.subi %2, %y : i16
  %4 = arith.xori %y, %y : i16
  %5 = arith.minsi %x, %lowest : i16
  return %1, %3, %4, %5 : i16, i16, i16, i16
}

// CHECK-LABEL: func @constant_moves_right
// CHECK:         arith.cmpi sgt, %arg0, %c5_i8
func.func @constant_moves_right(%x: i8) -> i1 {
  %five = arith.constant 5 : i8
  %0 = arith.cmpi slt, %five, %x : i8
  return %0 : i1
}

// Only -0 is neutral in a sum, and it is the smaller zero.
// CHECK-LABEL: func @signed_zeros
// CHECK-DAG:     %[[PLUS:.*]] = arith.constant 0.0
// CHECK-DAG:     %[[MINUS:.*]] = arith.constant -0.0
// CHECK:         %[[SUM:.*]] = arith.addf %arg0, %[[PLUS]]
// CHECK:         return %arg0, %[[SUM]], %[[MINUS]], %[[PLUS]] :
func.func @signed_zeros(%x: f32) -> (f32, f32, f32, f32) {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %0 = arith.addf %x, %minus : f32
  %1 = arith.addf %x, %plus : f32
  %2 = arith.minimumf %plus, %minus : f32
  %3 = arith.maximumf %minus, %plus : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CHECK-LABEL: func @floats_round_in_their_own_format
// CHECK-DAG:     %[[SUM:.*]] = arith.constant 2.052000e+03 : f16
// CHECK-DAG:     %[[EVEN:.*]] = arith.constant 2.560000e+02 : bf16
// CHECK:         return %[[SUM]], %[[EVEN]], %true :
func.func @floats_round_in_their_own_format() -> (f16, bf16, i1) {
  %a = arith.constant 2050.0 : f16
  %one = arith.constant 1.0 : f16
  %nan = arith.constant 0x7E00 : f16
  %n = arith.constant 257 : i32
  %0 = arith.addf %a, %one : f16
  %1 = arith.sitofp %n : i32 to bf16
  %2 = arith.cmpf ult, %nan, %one : f16
  return %0, %1, %2 : f16, bf16, i1
}

// CHECK-LABEL: func @casts_in_steps
// CHECK-NEXT:    %0 = arith.extsi %arg0 : i4 to i8
// CHECK-NEXT:    %1 = arith.extsi %arg0 : i4 to i32
// CHECK-NEXT:    %2 = arith.extui %0 : i8 to i32
// CHECK-NEXT:    return %1, %2, %arg0 :
func.func @casts_in_steps(%x: i4) -> (i32, i32, i4) {
  %0 = arith.extsi %x : i4 to i8
  %1 = arith.extsi %0 : i8 to i32
  %2 = arith.extui %0 : i8 to i32
  %3 = arith.trunci %1 : i32 to i4
  return %1, %2, %3 : i32, i32, i4
}

// 256 truncates to 0 and then to 0, but in one step it would overflow.
// CHECK-LABEL: func @promise_covers_one_step
// CHECK-NEXT:    %0 = arith.trunci %arg0 : i32 to i8
// CHECK-NEXT:    arith.trunci %0 overflow<nuw> : i8 to i4
func.func @promise_covers_one_step(%x: i32) -> i4 {
  %0 = arith.trunci %x : i32 to i8
  %1 = arith.trunci %0 overflow<nuw> : i8 to i4
  return %1 : i4
}

// CHECK-LABEL: func @selects_and_poison
// CHECK-NEXT:    %0 = ub.poison : i8
// CHECK-NEXT:    return %arg1, %arg1, %0 :
func.func @selects_and_poison(%p: i1, %x: i8, %y: i8) -> (i8, i8, i8) {
  %false = arith.constant false
  %poison = ub.poison : i8
  %0 = arith.select %false, %y, %x : i8
  %1 = arith.select %p, %poison, %x : i8
  %2 = arith.muli %x, %poison : i8
  return %0, %1, %2 : i8, i8, i8
}

// CHECK-LABEL: func @types_that_are_text_only
// CHECK:         arith.muli
// CHECK-NEXT:    arith.extf
func.func @types_that_are_text_only() -> (i128, f32) {
  %a = arith.constant 4294967296 : i128
  %b = arith.constant 1.5 : tf32
  %0 = arith.muli %a, %a : i128
  %1 = arith.extf %b : tf32 to f32
  return %0, %1 : i128, f32
}
