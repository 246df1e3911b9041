// REQUIRES: ptxas
// RUN: run-ptx %s | FileCheck %s
// RUN: run-ptx %s --mcpu=sm_90 | FileCheck %s

// `neg` and `abs` may change a NaN's other bits.
// CHECK: ( -4194303, 2143289345 )
func.func private @signs_of_a_nan(%bits: i32) {
  %nan = arith.bitcast %bits : i32 to f32
  %negated = arith.negf %nan : f32
  %size = math.absf %negated : f32
  %both = vector.from_elements %negated, %size : vector<2xf32>
  %words = arith.bitcast %both : vector<2xf32> to vector<2xi32>
  vector.print %words : vector<2xi32>
  return
}

// (1 + 2^-12)^2 has a last term that only a fused subtraction would find.
// CHECK: 0{{$}}
func.func private @no_fusion(%x: f32, %rounded_square: f32) {
  %square = arith.mulf %x, %x : f32
  %rest = arith.subf %square, %rounded_square : f32
  vector.print %rest : f32
  return
}

// sm_80 computes bf16 with `fma` alone, which must keep the signs of zeros.
// CHECK: ( -0, 0, 0, 256 )
// CHECK: ( 0, -0, 6, 255 )
// CHECK: ( 0, -0, -9, 256 )
func.func private @bf16(%a: vector<4xbf16>, %b: vector<4xbf16>) {
  %sum = arith.addf %a, %b : vector<4xbf16>
  vector.print %sum : vector<4xbf16>
  %difference = arith.subf %a, %b : vector<4xbf16>
  vector.print %difference : vector<4xbf16>
  %product = arith.mulf %a, %b : vector<4xbf16>
  vector.print %product : vector<4xbf16>
  return
}

// CHECK: ( 1, nan, -0, 2 )
// CHECK: ( 1, 3, 0, 5 )
// CHECK: ( 0, 1, 0, 1 )
// CHECK: ( 1, nan, nan, 0.399902 )
func.func private @f16(%a: vector<4xf16>, %b: vector<4xf16>) {
  %least = arith.minimumf %a, %b : vector<4xf16>
  vector.print %least : vector<4xf16>
  %most = arith.maxnumf %a, %b : vector<4xf16>
  vector.print %most : vector<4xf16>
  %less = arith.cmpf ult, %a, %b : vector<4xf16>
  vector.print %less : vector<4xi1>
  %quotient = arith.divf %a, %b : vector<4xf16>
  vector.print %quotient : vector<4xf16>
  return
}

// Through f32, these would round twice and come out as 1.
// CHECK: 1.00098
// CHECK: 1.00781
func.func private @one_rounding(%x: f64, %y: f64) {
  %half = arith.truncf %x : f64 to f16
  vector.print %half : f16
  %brain = arith.truncf %y : f64 to bf16
  vector.print %brain : bf16
  return
}

// A conversion takes over the truncation of `round`, also through a select. It must not where the float is used too.
// CHECK: ( 0, 1, -3, 7 )
// CHECK: ( 0, 1, -3, 8388609 )
// CHECK: ( 0, 1, -3, 8.38861e+06 )
func.func private @rounded_to_integers(%x: vector<4xf32>, %is_kept: vector<4xi1>) {
  %nearest = math.round %x : vector<4xf32>
  %other = arith.constant dense<7.9> : vector<4xf32>
  %chosen = arith.select %is_kept, %nearest, %other : vector<4xi1>, vector<4xf32>
  %of_chosen = arith.fptosi %chosen : vector<4xf32> to vector<4xi32>
  %of_nearest = arith.fptosi %nearest : vector<4xf32> to vector<4xi32>
  vector.print %of_chosen : vector<4xi32>
  vector.print %of_nearest : vector<4xi32>
  vector.print %nearest : vector<4xf32>
  return
}

func.func @main() {
  %nan = arith.constant 0x7fc00001 : i32
  call @signs_of_a_nan(%nan) : (i32) -> ()
  %x = arith.constant 0x3f800800 : f32
  %square = arith.constant 0x3f801000 : f32
  call @no_fusion(%x, %square) : (f32, f32) -> ()
  %a = arith.constant dense<[-0.0, -0.0, 3.0, 256.0]> : vector<4xbf16>
  %b = arith.constant dense<[-0.0, 0.0, -3.0, 1.0]> : vector<4xbf16>
  call @bf16(%a, %b) : (vector<4xbf16>, vector<4xbf16>) -> ()
  %c = arith.constant dense<[1.0, 0x7e00, -0.0, 2.0]> : vector<4xf16>
  %d = arith.constant dense<[1.0, 3.0, 0.0, 5.0]> : vector<4xf16>
  call @f16(%c, %d) : (vector<4xf16>, vector<4xf16>) -> ()
  %above_f16_tie = arith.constant 0x3FF0020000000001 : f64
  %above_bf16_tie = arith.constant 0x3FF0100000000001 : f64
  call @one_rounding(%above_f16_tie, %above_bf16_tie) : (f64, f64) -> ()
  %near_ties = arith.constant dense<[0.49999997, 0.5, -2.5, 8388609.0]> : vector<4xf32>
  %is_kept = vector.constant_mask [3] : vector<4xi1>
  call @rounded_to_integers(%near_ties, %is_kept) : (vector<4xf32>, vector<4xi1>) -> ()
  return
}
