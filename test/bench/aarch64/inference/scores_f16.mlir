// One query by each key of an f16 cache, summed in f32 and scaled. A head has 128 values. Measured at 32 keys.

func.func @kernel(%query: memref<128xf16> {llvm.noalias}, %keys: memref<?x128xf16> {llvm.noalias},
                  %scores: memref<?xf32> {llvm.noalias}, %scale: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c128 = arith.constant 128 : index
  %zero = arith.constant dense<0.0> : vector<16xf32>
  %count = memref.dim %keys, %c0 : memref<?x128xf16>
  scf.for %key = %c0 to %count step %c1 {
    %sums = scf.for %i = %c0 to %c128 step %c16 iter_args(%acc = %zero) -> (vector<16xf32>) {
      %q_half = vector.load %query[%i] : memref<128xf16>, vector<16xf16>
      %k_half = vector.load %keys[%key, %i] : memref<?x128xf16>, vector<16xf16>
      %q = arith.extf %q_half : vector<16xf16> to vector<16xf32>
      %k = arith.extf %k_half : vector<16xf16> to vector<16xf32>
      %next = vector.fma %q, %k, %acc : vector<16xf32>
      scf.yield %next : vector<16xf32>
    }
    %sum = vector.reduction <add>, %sums fastmath<reassoc> : vector<16xf32> into f32
    %score = arith.mulf %sum, %scale : f32
    memref.store %score, %scores[%key] : memref<?xf32>
  }
  return
}
