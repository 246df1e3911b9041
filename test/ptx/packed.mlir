// Lanes of 8 and 16 bits share a word: no carry, borrow or shifted bit may reach a neighbour.
// REQUIRES: ptxas
// RUN: run-ptx %s | FileCheck %s

func.func private @bytes(%a: vector<6xi8>, %b: vector<6xi8>, %by: vector<6xi8>) {
  %three = arith.constant dense<3> : vector<6xi8>
  // CHECK: ( 0, -128, 0, -1, 0, -2 )
  %sum = arith.addi %a, %b : vector<6xi8>
  vector.print %sum : vector<6xi8>
  // CHECK: ( -2, 126, 0, 1, -86, 0 )
  %difference = arith.subi %a, %b : vector<6xi8>
  vector.print %difference : vector<6xi8>
  // CHECK: ( -8, -8, 0, 0, -88, -8 )
  %up = arith.shli %a, %three : vector<6xi8>
  vector.print %up : vector<6xi8>
  // CHECK: ( -1, 15, -16, 0, 10, -1 )
  %down = arith.shrsi %a, %three : vector<6xi8>
  vector.print %down : vector<6xi8>
  // CHECK: ( 1, 127, 16, 0, 42, 3 )
  %each = arith.shrui %a, %by : vector<6xi8>
  vector.print %each : vector<6xi8>
  // CHECK: ( -1, 127, -16, 0, 42, -1 )
  %each_signed = arith.shrsi %a, %by : vector<6xi8>
  vector.print %each_signed : vector<6xi8>
  return
}

func.func private @halfwords(%a: vector<4xi16>, %b: vector<4xi16>, %by: vector<4xi16>) {
  // CHECK: ( 0, -32768, 0, 256 )
  %sum = arith.addi %a, %b : vector<4xi16>
  vector.print %sum : vector<4xi16>
  // CHECK: ( -2, 32766, 0, 254 )
  %difference = arith.subi %a, %b : vector<4xi16>
  vector.print %difference : vector<4xi16>
  // CHECK: ( -32768, -2, -32768, -512 )
  %up = arith.shli %a, %by : vector<4xi16>
  vector.print %up : vector<4xi16>
  return
}

// A lane is extended even if only its upper byte is needed.
func.func @upper_byte(%a: i8, %b: i8) {
  %c0 = arith.constant 0 : index
  %place = memref.alloca() : memref<4xi8>
  %x = arith.extsi %a : i8 to i16
  %y = arith.extsi %b : i8 to i16
  %pair = vector.from_elements %x, %y : vector<2xi16>
  %bytes = vector.bitcast %pair : vector<2xi16> to vector<4xi8>
  %three = vector.shuffle %bytes, %bytes [-1, 1, 2, 3] : vector<4xi8>, vector<4xi8>
  vector.store %three, %place[%c0] : memref<4xi8>, vector<4xi8>
  %c1 = arith.constant 1 : index
  %kept = vector.load %place[%c1] : memref<4xi8>, vector<3xi8>
  // CHECK: ( -1, 5, 0 )
  vector.print %kept : vector<3xi8>
  return
}

func.func @by_constants(%a: vector<6xi8>, %c: vector<4xi16>) {
  %by = arith.constant dense<[7, 0, 3, 5, 1, 1]> : vector<6xi8>
  // CHECK: ( -128, 127, 0, 0, -86, -2 )
  %up = arith.shli %a, %by : vector<6xi8>
  vector.print %up : vector<6xi8>
  // CHECK: ( 1, 127, 16, 0, 42, 127 )
  %down = arith.shrui %a, %by : vector<6xi8>
  vector.print %down : vector<6xi8>
  %amounts = arith.constant dense<[15, 1, 9, 0]> : vector<4xi16>
  // CHECK: ( -1, 16383, -64, 255 )
  %signed = arith.shrsi %c, %amounts : vector<4xi16>
  vector.print %signed : vector<4xi16>
  return
}

func.func @main() {
  %a = arith.constant dense<[-1, 127, -128, 0, 85, -1]> : vector<6xi8>
  %b = arith.constant dense<[1, 1, -128, -1, -85, -1]> : vector<6xi8>
  %by = arith.constant dense<[7, 0, 3, 5, 1, 6]> : vector<6xi8>
  call @bytes(%a, %b, %by) : (vector<6xi8>, vector<6xi8>, vector<6xi8>) -> ()
  %c = arith.constant dense<[-1, 32767, -32768, 255]> : vector<4xi16>
  %d = arith.constant dense<[1, 1, -32768, 1]> : vector<4xi16>
  %amounts = arith.constant dense<[15, 1, 0, 9]> : vector<4xi16>
  call @halfwords(%c, %d, %amounts) : (vector<4xi16>, vector<4xi16>, vector<4xi16>) -> ()
  %negative = arith.constant -3 : i8
  %positive = arith.constant 5 : i8
  call @upper_byte(%negative, %positive) : (i8, i8) -> ()
  call @by_constants(%a, %c) : (vector<6xi8>, vector<4xi16>) -> ()
  return
}
