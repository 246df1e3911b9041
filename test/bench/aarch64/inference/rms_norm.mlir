// A row over the root of its mean square, times a weight for each place. The length is a multiple of 16. Measured at 2048.

func.func @kernel(%x: memref<?xf32> {llvm.noalias}, %weight: memref<?xf32> {llvm.noalias}, %y: memref<?xf32> {llvm.noalias},
                  %epsilon: f32) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %zero = arith.constant dense<0.0> : vector<16xf32>
  %length = memref.dim %x, %c0 : memref<?xf32>
  %sums = scf.for %i = %c0 to %length step %c16 iter_args(%acc = %zero) -> (vector<16xf32>) {
    %values = vector.load %x[%i] : memref<?xf32>, vector<16xf32>
    %squares = arith.mulf %values, %values fastmath<fast> : vector<16xf32>
    %next = arith.addf %acc, %squares fastmath<fast> : vector<16xf32>
    scf.yield %next : vector<16xf32>
  }
  %sum = vector.reduction <add>, %sums fastmath<fast> : vector<16xf32> into f32
  %count = arith.index_cast %length : index to i64
  %count_real = arith.sitofp %count : i64 to f32
  %mean = arith.divf %sum, %count_real : f32
  %padded = arith.addf %mean, %epsilon : f32
  %inverse = math.rsqrt %padded : f32
  %factor = vector.broadcast %inverse : f32 to vector<16xf32>
  scf.for %i = %c0 to %length step %c16 {
    %values = vector.load %x[%i] : memref<?xf32>, vector<16xf32>
    %weights = vector.load %weight[%i] : memref<?xf32>, vector<16xf32>
    %normal = arith.mulf %values, %factor : vector<16xf32>
    %results = arith.mulf %normal, %weights : vector<16xf32>
    vector.store %results, %y[%i] : memref<?xf32>, vector<16xf32>
  }
  return
}
