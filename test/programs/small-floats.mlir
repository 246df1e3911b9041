// Small floats are stored, moved, passed and reduced like any other.
// RUN: vrw-opt %s --run | FileCheck %s

memref.global "private" @weights : memref<4xf8E4M3FN> = dense<[1.0, -3.0, 448.0, 0.005859375]>

func.func @pick(%which: i1, %a: vector<4xf6E2M3FN>, %b: f6E2M3FN) -> vector<4xf6E2M3FN> {
  %all = vector.broadcast %b : f6E2M3FN to vector<4xf6E2M3FN>
  %r = arith.select %which, %a, %all : vector<4xf6E2M3FN>
  return %r : vector<4xf6E2M3FN>
}

func.func @moving() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %weights = memref.get_global @weights : memref<4xf8E4M3FN>
  %last = memref.load %weights[%c3] : memref<4xf8E4M3FN>
  memref.store %last, %weights[%c0] : memref<4xf8E4M3FN>
  %row = vector.load %weights[%c0] : memref<4xf8E4M3FN>, vector<4xf8E4M3FN>
  // CHECK: ( 0.00585938, -3, 448, 0.00585938 )
  vector.print %row : vector<4xf8E4M3FN>

  %false = arith.constant false
  %some = arith.constant dense<[0.125, -7.5, 1.0, -0.0]> : vector<4xf6E2M3FN>
  %one = vector.extract %some[1] : f6E2M3FN from vector<4xf6E2M3FN>
  %picked = call @pick(%false, %some, %one) : (i1, vector<4xf6E2M3FN>, f6E2M3FN) -> vector<4xf6E2M3FN>
  %mixed = vector.shuffle %some, %picked [3, 0, 4] : vector<4xf6E2M3FN>, vector<4xf6E2M3FN>
  // CHECK-NEXT: ( -0, 0.125, -7.5 )
  vector.print %mixed : vector<3xf6E2M3FN>
  %whole = arith.fptosi %mixed : vector<3xf6E2M3FN> to vector<3xi8>
  // CHECK-NEXT: ( 0, 0, -7 )
  vector.print %whole : vector<3xi8>
  return
}

// These formats have no infinity, or no NaN either, to stand for the lanes that are off.
func.func @reducing() {
  %mask = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %fours = arith.constant dense<[-4.0, 6.0, -1.5, 3.0]> : vector<4xf4E2M1FN>
  %a = vector.mask %mask { vector.reduction <maxnumf>, %fours : vector<4xf4E2M1FN> into f4E2M1FN } : vector<4xi1> -> f4E2M1FN
  // CHECK-NEXT: -1.5
  vector.print %a : f4E2M1FN
  %eights = arith.constant dense<[16.0, -2.0, 1.0, 1.0]> : vector<4xf8E4M3FN>
  %b = vector.mask %mask { vector.reduction <minimumf>, %eights : vector<4xf8E4M3FN> into f8E4M3FN } : vector<4xi1> -> f8E4M3FN
  // CHECK-NEXT: {{^}}1{{$}}
  vector.print %b : f8E4M3FN

  // Each step rounds: 14 + 1 + 1.
  %sum = vector.reduction <add>, %eights : vector<4xf8E4M3FN> into f8E4M3FN
  // CHECK-NEXT: {{^}}16{{$}}
  vector.print %sum : f8E4M3FN

  %zero = arith.constant 0.0 : f32
  %dot = vector.contract {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]
  } %eights, %eights, %zero : vector<4xf8E4M3FN>, vector<4xf8E4M3FN> into f32
  // CHECK-NEXT: 262
  vector.print %dot : f32
  return
}

// In these formats the bits of -0 are the NaN.
func.func @zeros_without_a_sign() {
  %x = arith.constant dense<[0.0, 2.0]> : vector<2xf8E4M3FNUZ>
  %signs = arith.constant dense<-1.0> : vector<2xf8E4M3FNUZ>
  %negated = arith.negf %x : vector<2xf8E4M3FNUZ>
  // CHECK-NEXT: ( 0, -2 )
  vector.print %negated : vector<2xf8E4M3FNUZ>
  %copied = math.copysign %x, %signs : vector<2xf8E4M3FNUZ>
  // CHECK-NEXT: ( 0, -2 )
  vector.print %copied : vector<2xf8E4M3FNUZ>
  return
}

// Two blocks with a scale each. A scale of f32 gives only its exponent.
func.func @scaling() {
  %x = arith.constant dense<[[1.0, 5.0, -100.0], [1.0, 5.0, -100.0]]> : vector<2x3xf32>
  %pair = arith.constant dense<[[3.9], [-16.0]]> : vector<2x1xf32>
  %scales = vector.broadcast %pair : vector<2x1xf32> to vector<2x3xf32>
  %small = arith.scaling_truncf %x, %scales : vector<2x3xf32>, vector<2x3xf32> to vector<2x3xf4E2M1FN>
  // CHECK-NEXT: ( ( 0.5, 2, -6 ), ( 0, 0.5, -6 ) )
  vector.print %small : vector<2x3xf4E2M1FN>
  %back = arith.scaling_extf %small, %scales : vector<2x3xf4E2M1FN>, vector<2x3xf32> to vector<2x3xbf16>
  // CHECK-NEXT: ( ( 1, 4, -12 ), ( 0, 8, -96 ) )
  vector.print %back : vector<2x3xbf16>
  return
}

func.func @main() {
  call @moving() : () -> ()
  call @reducing() : () -> ()
  call @zeros_without_a_sign() : () -> ()
  call @scaling() : () -> ()
  return
}
