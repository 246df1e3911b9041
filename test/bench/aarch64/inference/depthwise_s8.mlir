// One output row of a 3x3 depthwise convolution in int8, channels last and a multiple of 16. Measured at 16 x 32 outputs.
// A sum is requantised in fixed point: the rounded high half of twice its product with the channel's multiplier, a rounding
// shift, the zero point, and a clamp.

func.func @kernel(%x: memref<3x?x?xi8> {llvm.noalias}, %w: memref<3x3x?xi8> {llvm.noalias}, %bias: memref<?xi32> {llvm.noalias},
                  %multiplier: memref<?xi32> {llvm.noalias}, %y: memref<?x?xi8> {llvm.noalias}, %shift: i32, %zero_point: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c16 = arith.constant 16 : index
  %one = arith.constant dense<1> : vector<16xi64>
  %half = arith.constant dense<0x40000000> : vector<16xi64>
  %fraction_bits = arith.constant dense<31> : vector<16xi64>
  %largest = arith.constant dense<0x7fffffff> : vector<16xi64>
  %least = arith.constant dense<-128> : vector<16xi32>
  %most = arith.constant dense<127> : vector<16xi32>
  %shift_wide = arith.extui %shift : i32 to i64
  %shifts = vector.broadcast %shift_wide : i64 to vector<16xi64>
  %unit = arith.shli %one, %shifts : vector<16xi64>
  %rounding = arith.shrui %unit, %one : vector<16xi64>
  %zero_points = vector.broadcast %zero_point : i32 to vector<16xi32>
  %width = memref.dim %y, %c0 : memref<?x?xi8>
  %channels = memref.dim %y, %c1 : memref<?x?xi8>
  scf.for %c = %c0 to %channels step %c16 {
    %start = vector.load %bias[%c] : memref<?xi32>, vector<16xi32>
    %factors = vector.load %multiplier[%c] : memref<?xi32>, vector<16xi32>
    scf.for %at = %c0 to %width step %c1 {
      %sums = scf.for %row = %c0 to %c3 step %c1 iter_args(%outer = %start) -> (vector<16xi32>) {
        %row_sums = scf.for %tap = %c0 to %c3 step %c1 iter_args(%acc = %outer) -> (vector<16xi32>) {
          %column = arith.addi %at, %tap : index
          %pixel = vector.load %x[%row, %column, %c] : memref<3x?x?xi8>, vector<16xi8>
          %weight = vector.load %w[%row, %tap, %c] : memref<3x3x?xi8>, vector<16xi8>
          %pixel_wide = arith.extsi %pixel : vector<16xi8> to vector<16xi32>
          %weight_wide = arith.extsi %weight : vector<16xi8> to vector<16xi32>
          %product = arith.muli %pixel_wide, %weight_wide : vector<16xi32>
          %next = arith.addi %acc, %product : vector<16xi32>
          scf.yield %next : vector<16xi32>
        }
        scf.yield %row_sums : vector<16xi32>
      }
      %sums_wide = arith.extsi %sums : vector<16xi32> to vector<16xi64>
      %factors_wide = arith.extsi %factors : vector<16xi32> to vector<16xi64>
      %full = arith.muli %sums_wide, %factors_wide : vector<16xi64>
      %nudged = arith.addi %full, %half : vector<16xi64>
      %top = arith.shrsi %nudged, %fraction_bits : vector<16xi64>
      %high = arith.minsi %top, %largest : vector<16xi64>
      %rounded = arith.addi %high, %rounding : vector<16xi64>
      %shifted = arith.shrsi %rounded, %shifts : vector<16xi64>
      %scaled = arith.trunci %shifted : vector<16xi64> to vector<16xi32>
      %centred = arith.addi %scaled, %zero_points : vector<16xi32>
      %above = arith.maxsi %centred, %least : vector<16xi32>
      %clamped = arith.minsi %above, %most : vector<16xi32>
      %bytes = arith.trunci %clamped : vector<16xi32> to vector<16xi8>
      vector.store %bytes, %y[%at, %c] : memref<?x?xi8>, vector<16xi8>
    }
  }
  return
}
