// A row of f32 to q8_0: for each 32 values an f16 scale, their largest magnitude over 127, then the rounded quotients.
// Measured at 2048 values.
// LIBRARY: 1450 quantize_row_q8_0 (ggml d99724f2)

func.func @kernel(%x: memref<?x32xf32> {llvm.noalias}, %y: memref<?x34xi8> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %largest = arith.constant 127.0 : f32
  %blocks = memref.dim %x, %c0 : memref<?x32xf32>
  scf.for %b = %c0 to %blocks step %c1 {
    %values = vector.load %x[%b, %c0] : memref<?x32xf32>, vector<32xf32>
    %magnitudes = math.absf %values : vector<32xf32>
    %peak = vector.reduction <maximumf>, %magnitudes : vector<32xf32> into f32
    %d = arith.divf %peak, %largest : f32
    %is_zero = arith.cmpf oeq, %d, %zero : f32
    %reciprocal = arith.divf %one, %d : f32
    %inverse = arith.select %is_zero, %zero, %reciprocal : f32
    %factor = vector.broadcast %inverse : f32 to vector<32xf32>
    %scaled = arith.mulf %values, %factor : vector<32xf32>
    %rounded = math.roundeven %scaled : vector<32xf32>
    %codes = arith.fptosi %rounded : vector<32xf32> to vector<32xi8>
    %d_half = arith.truncf %d : f32 to f16
    %d_lane = vector.broadcast %d_half : f16 to vector<1xf16>
    %d_bytes = vector.bitcast %d_lane : vector<1xf16> to vector<2xi8>
    vector.store %d_bytes, %y[%b, %c0] : memref<?x34xi8>, vector<2xi8>
    vector.store %codes, %y[%b, %c2] : memref<?x34xi8>, vector<32xi8>
  }
  return
}
