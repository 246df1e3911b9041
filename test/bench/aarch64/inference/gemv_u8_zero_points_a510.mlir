// Four rows of asymmetric u8 weights by a row of such activations, summed lane by lane. Measured at K = 1024.
// CPU: cortex-a510

func.func @kernel(%w: memref<4x?xi8>, %a: memref<?xi8>, %points: memref<5xi8>, %out: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %pad = arith.constant 0 : i8
  %zero = arith.constant dense<0> : vector<4xi32>
  %length = memref.dim %a, %c0 : memref<?xi8>
  %w_point_bytes = vector.load %points[%c0] : memref<5xi8>, vector<4xi8>
  %w_point_row = arith.extui %w_point_bytes : vector<4xi8> to vector<4xi32>
  %w_point_column = vector.shape_cast %w_point_row : vector<4xi32> to vector<4x1xi32>
  %w_points = vector.broadcast %w_point_column : vector<4x1xi32> to vector<4x16xi32>
  %a_point_byte = memref.load %points[%c4] : memref<5xi8>
  %a_point = arith.extui %a_point_byte : i8 to i32
  %a_points = vector.broadcast %a_point : i32 to vector<16xi32>
  %sums = scf.for %k = %c0 to %length step %c16 iter_args(%acc = %zero) -> vector<4xi32> {
    %w_bytes = vector.transfer_read %w[%c0, %k], %pad {in_bounds = [true, true]} : memref<4x?xi8>, vector<4x16xi8>
    %a_bytes = vector.load %a[%k] : memref<?xi8>, vector<16xi8>
    %w_codes = arith.extui %w_bytes : vector<4x16xi8> to vector<4x16xi32>
    %a_codes = arith.extui %a_bytes : vector<16xi8> to vector<16xi32>
    %weights = arith.subi %w_codes, %w_points : vector<4x16xi32>
    %row = arith.subi %a_codes, %a_points : vector<16xi32>
    %values = vector.broadcast %row : vector<16xi32> to vector<4x16xi32>
    %products = arith.muli %weights, %values : vector<4x16xi32>
    %next = vector.multi_reduction <add>, %products, %acc [1] : vector<4x16xi32> to vector<4xi32>
    scf.yield %next : vector<4xi32>
  }
  vector.store %sums, %out[%c0] : memref<4xi32>, vector<4xi32>
  return
}
