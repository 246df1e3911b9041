// Two rows of q8_0 on a core without dot products, as a multiplication and a sum. Measured at K = 4096.
// CPU: cortex-a53

func.func @kernel(%x: memref<?x34xi8>, %y: memref<?x34xi8>, %out: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant dense<0> : vector<4xi32>
  %zero_f32 = arith.constant dense<0.0> : vector<4xf32>
  %blocks = memref.dim %x, %c0 : memref<?x34xi8>
  %sums = scf.for %b = %c0 to %blocks step %c1 iter_args(%total = %zero_f32) -> (vector<4xf32>) {
    %bytes = vector.load %x[%b, %c2] : memref<?x34xi8>, vector<32xi8>
    %weights = arith.extsi %bytes : vector<32xi8> to vector<32xi32>
    %values = vector.load %y[%b, %c2] : memref<?x34xi8>, vector<32xi8>
    %a = arith.extsi %values : vector<32xi8> to vector<32xi32>
    %products = arith.muli %weights, %a : vector<32xi32>
    %grouped = vector.shape_cast %products : vector<32xi32> to vector<2x4x4xi32>
    %dots = vector.multi_reduction <add>, %grouped, %zero [0, 2] : vector<2x4x4xi32> to vector<4xi32>

    %dx_bytes = vector.load %x[%b, %c0] : memref<?x34xi8>, vector<2xi8>
    %dy_bytes = vector.load %y[%b, %c0] : memref<?x34xi8>, vector<2xi8>
    %dx_half = vector.bitcast %dx_bytes : vector<2xi8> to vector<1xf16>
    %dy_half = vector.bitcast %dy_bytes : vector<2xi8> to vector<1xf16>
    %dx = arith.extf %dx_half : vector<1xf16> to vector<1xf32>
    %dy = arith.extf %dy_half : vector<1xf16> to vector<1xf32>
    %d = arith.mulf %dx, %dy : vector<1xf32>
    %scale = vector.broadcast %d : vector<1xf32> to vector<4xf32>
    %real = arith.sitofp %dots : vector<4xi32> to vector<4xf32>
    %next = vector.fma %real, %scale, %total : vector<4xf32>
    scf.yield %next : vector<4xf32>
  }
  %sum = vector.reduction <add>, %sums fastmath<reassoc> : vector<4xf32> into f32
  memref.store %sum, %out[%c0] : memref<1xf32>
  return
}
