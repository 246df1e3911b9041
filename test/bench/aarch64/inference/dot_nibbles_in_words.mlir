// 4-bit weights, eight to a word as GPTQ packs them, by bytes. They are unpacked in 32-bit lanes, as PyTorch code does.
// Measured at K = 1024.

func.func @kernel(%w: memref<?x4xi32>, %a: memref<?x32xi8>, %out: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %places = arith.constant dense<[0, 4, 8, 12, 16, 20, 24, 28]> : vector<8xi32>
  %nibble = arith.constant dense<15> : vector<4x8xi32>
  %point = arith.constant dense<8> : vector<4x8xi32>
  %shifts = vector.broadcast %places : vector<8xi32> to vector<4x8xi32>
  %count = memref.dim %w, %c0 : memref<?x4xi32>
  %total = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %zero) -> i32 {
    %words = vector.load %w[%i, %c0] : memref<?x4xi32>, vector<4xi32>
    %column = vector.shape_cast %words : vector<4xi32> to vector<4x1xi32>
    %copies = vector.broadcast %column : vector<4x1xi32> to vector<4x8xi32>
    %shifted = arith.shrui %copies, %shifts : vector<4x8xi32>
    %codes = arith.andi %shifted, %nibble : vector<4x8xi32>
    %centred = arith.subi %codes, %point : vector<4x8xi32>
    %weights = vector.shape_cast %centred : vector<4x8xi32> to vector<32xi32>
    %bytes = vector.load %a[%i, %c0] : memref<?x32xi8>, vector<32xi8>
    %values = arith.extsi %bytes : vector<32xi8> to vector<32xi32>
    %products = arith.muli %weights, %values : vector<32xi32>
    %next = vector.reduction <add>, %products, %sum : vector<32xi32> into i32
    scf.yield %next : i32
  }
  memref.store %total, %out[%c0] : memref<1xi32>
  return
}
