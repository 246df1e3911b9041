// One row of attention scores, whose length is a multiple of 16. Masked scores are minus infinity. Measured at 512.
// Under `afn` the exponential may be off by 4 ulps, and may be 0 where it would be below 2^-125.
// LIBRARY: 1446 ggml_vec_max_f32, ggml_vec_soft_max_f32 and ggml_vec_scale_f32 (ggml d99724f2)

func.func @kernel(%x: memref<?xf32> {llvm.noalias}, %y: memref<?xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %one = arith.constant 1.0 : f32
  %lowest = arith.constant dense<0xff800000> : vector<16xf32>
  %zero = arith.constant dense<0.0> : vector<16xf32>
  %length = memref.dim %x, %c0 : memref<?xf32>
  %peaks = scf.for %i = %c0 to %length step %c16 iter_args(%acc = %lowest) -> (vector<16xf32>) {
    %scores = vector.load %x[%i] : memref<?xf32>, vector<16xf32>
    %next = arith.maximumf %acc, %scores : vector<16xf32>
    scf.yield %next : vector<16xf32>
  }
  %peak = vector.reduction <maximumf>, %peaks : vector<16xf32> into f32
  %shift = vector.broadcast %peak : f32 to vector<16xf32>
  %sums = scf.for %i = %c0 to %length step %c16 iter_args(%acc = %zero) -> (vector<16xf32>) {
    %scores = vector.load %x[%i] : memref<?xf32>, vector<16xf32>
    %shifted = arith.subf %scores, %shift : vector<16xf32>
    %powers = math.exp %shifted fastmath<afn> : vector<16xf32>
    vector.store %powers, %y[%i] : memref<?xf32>, vector<16xf32>
    %next = arith.addf %acc, %powers : vector<16xf32>
    scf.yield %next : vector<16xf32>
  }
  %sum = vector.reduction <add>, %sums fastmath<reassoc> : vector<16xf32> into f32
  %inverse = arith.divf %one, %sum : f32
  %factor = vector.broadcast %inverse : f32 to vector<16xf32>
  scf.for %i = %c0 to %length step %c16 {
    %powers = vector.load %y[%i] : memref<?xf32>, vector<16xf32>
    %shares = arith.mulf %powers, %factor : vector<16xf32>
    vector.store %shares, %y[%i] : memref<?xf32>, vector<16xf32>
  }
  return
}
