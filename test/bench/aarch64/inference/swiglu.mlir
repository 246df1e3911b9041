// The gate of a feed-forward layer: x / (1 + exp(-x)) * gate. The length is a multiple of 8. Measured at 512.
// Under `afn` the exponential may be off by 4 ulps, and may be infinite where it would be above 2^127.
// LIBRARY: 1138 ggml_vec_swiglu_f32 (ggml d99724f2)

func.func @kernel(%x: memref<?xf32> {llvm.noalias}, %gate: memref<?xf32> {llvm.noalias}, %y: memref<?xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %one = arith.constant dense<1.0> : vector<8xf32>
  %length = memref.dim %x, %c0 : memref<?xf32>
  scf.for %i = %c0 to %length step %c8 {
    %values = vector.load %x[%i] : memref<?xf32>, vector<8xf32>
    %gates = vector.load %gate[%i] : memref<?xf32>, vector<8xf32>
    %negated = arith.negf %values : vector<8xf32>
    %powers = math.exp %negated fastmath<afn, contract> : vector<8xf32>
    %divisors = arith.addf %powers, %one fastmath<contract> : vector<8xf32>
    %silu = arith.divf %values, %divisors fastmath<afn, arcp> : vector<8xf32>
    %results = arith.mulf %silu, %gates : vector<8xf32>
    vector.store %results, %y[%i] : memref<?xf32>, vector<8xf32>
  }
  return
}
