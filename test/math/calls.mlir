// Which ops call libm, what --remarks says of them, and that the calls give the interpreter's results in every shape.
// REQUIRES: qemu
// RUN: vrw-opt %s --emit=aarch64 --remarks 2> %t | FileCheck %s
// RUN: grep remark: %t | FileCheck %s --check-prefix=SAID --implicit-check-not='for each lane'
// RUN: same-as-interpreter --vscale 3 %s

// CHECK-LABEL: {{^}}strict:
// CHECK-COUNT-4: bl expf
func.func @strict(%x: vector<4xf32>) -> vector<4xf32> {
  // SAID: :[[@LINE+1]]:{{.*}}'math.exp' calls expf for each lane; fastmath<afn> would make it inline vector code
  %y = math.exp %x fastmath<nnan,ninf,contract> : vector<4xf32>
  return %y : vector<4xf32>
}

// CHECK-LABEL: {{^}}doubles:
// CHECK: bl log{{$}}
func.func @doubles(%x: vector<[2]xf64>) -> vector<[2]xf64> {
  // SAID: :[[@LINE+1]]:{{.*}}calls log for each lane; in f32, fastmath<afn> would
  %y = math.log %x fastmath<afn> : vector<[2]xf64>
  return %y : vector<[2]xf64>
}

// CHECK-LABEL: {{^}}many:
// CHECK-COUNT-2: bl powf
// CHECK-NOT: bl powf
func.func @many(%x: vector<3x6xf16>, %y: vector<3x6xf16>) -> vector<3x6xf16> {
  // SAID: :[[@LINE+1]]:{{.*}}calls powf for each lane
  %z = math.powf %x, %y : vector<3x6xf16>
  return %z : vector<3x6xf16>
}

// CHECK-LABEL: {{^}}small_exponents:
// CHECK-NOT: bl
// CHECK-COUNT-2: fmul
// CHECK-NOT: fmul
// CHECK: ret
func.func @small_exponents(%x: vector<2xf64>) -> (vector<2xf64>, vector<2xf64>) {
  %three = arith.constant dense<3.0> : vector<2xf64>
  %minus_two = arith.constant dense<-2.0> : vector<2xf64>
  %cube = math.powf %x, %three fastmath<afn> : vector<2xf64>
  %inverse_square = math.powf %x, %minus_two fastmath<afn> : vector<2xf64>
  return %cube, %inverse_square : vector<2xf64>, vector<2xf64>
}

// A promise of finite numbers leaves out the tests for zero, infinity and negative operands, but not for subnormals.
// CHECK-LABEL: {{^}}finite_log:
// CHECK: fcmgt
// CHECK-NOT: fcm
// CHECK: ret
func.func @finite_log(%x: vector<4xf32>) -> vector<4xf32> {
  %y = math.log2 %x fastmath<fast> : vector<4xf32>
  return %y : vector<4xf32>
}

// Only the lanes that are written need a call, so there is one, in loops. Where all lanes are seen, all get theirs.
// CHECK-LABEL: {{^}}ragged:
// CHECK-COUNT-1: bl cosf
// CHECK-NOT: bl cosf
// CHECK-COUNT-12: bl coshf
func.func @ragged(%m: memref<3x4xf32>, %rows: index, %columns: index) -> vector<3x4xf32> {
  %c0 = arith.constant 0 : index
  %padding = arith.constant 2.0 : f32
  %mask = vector.create_mask %rows, %columns : vector<3x4xi1>
  %x = vector.transfer_read %m[%c0, %c0], %padding, %mask {in_bounds = [true, true]} : memref<3x4xf32>, vector<3x4xf32>
  // SAID: :[[@LINE+1]]:{{.*}}calls cosf for each lane
  %written = math.cos %x : vector<3x4xf32>
  vector.transfer_write %written, %m[%c0, %c0], %mask {in_bounds = [true, true]} : vector<3x4xf32>, memref<3x4xf32>
  // SAID: :[[@LINE+1]]:{{.*}}calls coshf for each lane
  %returned = math.cosh %x : vector<3x4xf32>
  return %returned : vector<3x4xf32>
}

memref.global @tile : memref<3x4xf32> = dense<[[0.0, 0.5, 1.0, 1.5], [2.0, 2.5, 3.0, 3.5], [4.0, 4.5, 5.0, 5.5]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %tile = memref.get_global @tile : memref<3x4xf32>
  %returned = call @ragged(%tile, %c2, %c3) : (memref<3x4xf32>, index, index) -> vector<3x4xf32>
  vector.print %returned : vector<3x4xf32>
  %written = vector.load %tile[%c0, %c0] : memref<3x4xf32>, vector<3x4xf32>
  vector.print %written : vector<3x4xf32>

  %four = arith.constant dense<[0x00000001, 0.5, 2.0, 64.0]> : vector<4xf32>
  %powers = call @strict(%four) : (vector<4xf32>) -> vector<4xf32>
  vector.print %powers : vector<4xf32>
  %logs = call @finite_log(%four) : (vector<4xf32>) -> vector<4xf32>
  vector.print %logs : vector<4xf32>

  %steps = vector.step : vector<[2]xindex>
  %whole = arith.index_cast %steps : vector<[2]xindex> to vector<[2]xi64>
  %real = arith.sitofp %whole : vector<[2]xi64> to vector<[2]xf64>
  %wide_logs = call @doubles(%real) : (vector<[2]xf64>) -> vector<[2]xf64>
  vector.print %wide_logs : vector<[2]xf64>

  %row = arith.constant dense<[0.5, 1.0, 1.5, 2.0, 3.0, -2.0]> : vector<6xf16>
  %bases = vector.broadcast %row : vector<6xf16> to vector<3x6xf16>
  %column = arith.constant dense<[[2.0], [-1.0], [3.0]]> : vector<3x1xf16>
  %exponents = vector.broadcast %column : vector<3x1xf16> to vector<3x6xf16>
  %table = call @many(%bases, %exponents) : (vector<3x6xf16>, vector<3x6xf16>) -> vector<3x6xf16>
  vector.print %table : vector<3x6xf16>

  %pair = arith.constant dense<[-0.0, -4.0]> : vector<2xf64>
  %results:2 = call @small_exponents(%pair) : (vector<2xf64>) -> (vector<2xf64>, vector<2xf64>)
  vector.print %results#0 : vector<2xf64>
  vector.print %results#1 : vector<2xf64>
  return
}
