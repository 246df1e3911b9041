// GELU by its form with tanh, on a row of f16 of any length. Measured at 1,021 lanes.
// CPU: cortex-a55

func.func @kernel(%x: memref<?xf16>, %y: memref<?xf16>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %pad = arith.constant 0.0 : f16
  %half = arith.constant dense<0.5> : vector<8xf32>
  %linear = arith.constant dense<0.7978846> : vector<8xf32>
  %cubic = arith.constant dense<0.0356774> : vector<8xf32>
  %length = memref.dim %x, %c0 : memref<?xf16>
  scf.for %i = %c0 to %length step %c8 {
    %narrow = vector.transfer_read %x[%i], %pad : memref<?xf16>, vector<8xf16>
    %v = arith.extf %narrow : vector<8xf16> to vector<8xf32>
    %square = arith.mulf %v, %v : vector<8xf32>
    %factor = vector.fma %square, %cubic, %linear : vector<8xf32>
    %inner = arith.mulf %factor, %v : vector<8xf32>
    %t = math.tanh %inner fastmath<afn> : vector<8xf32>
    %halved = arith.mulf %v, %half : vector<8xf32>
    %result = vector.fma %halved, %t, %halved : vector<8xf32>
    %rounded = arith.truncf %result : vector<8xf32> to vector<8xf16>
    vector.transfer_write %rounded, %y[%i] : vector<8xf16>, memref<?xf16>
  }
  return
}
