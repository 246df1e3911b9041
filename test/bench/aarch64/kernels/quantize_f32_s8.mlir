// Scales f32 to bytes, rounding to even and clamping, 32 at a time. Measured at 4096 elements.
// A step needs 8 loads, 8 fmul, 8 fcvtns, 12 sqxtn, which take the pipes of shifts, and 2 stores.
// NEEDS: vector=128*8 convert=128*8 shift=128*12 load=128*8 store=128*2
// LLVM: llvm=unroll-runtime,unroll-count=4

func.func @kernel(%x: memref<?xf32>, %scale: f32, %y: memref<?xi8>) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %gain = arith.constant 256.0 : f32
  %lowest = arith.constant dense<-128> : vector<32xi32>
  %highest = arith.constant dense<127> : vector<32xi32>
  %length = memref.dim %x, %c0 : memref<?xf32>
  %factor = arith.mulf %scale, %gain : f32
  %factors = vector.broadcast %factor : f32 to vector<32xf32>
  scf.for %i = %c0 to %length step %c32 {
    %real = vector.load %x[%i] : memref<?xf32>, vector<32xf32>
    %scaled = arith.mulf %real, %factors : vector<32xf32>
    %rounded = math.roundeven %scaled : vector<32xf32>
    %whole = arith.fptosi %rounded : vector<32xf32> to vector<32xi32>
    %lowered = arith.minsi %whole, %highest : vector<32xi32>
    %clamped = arith.maxsi %lowered, %lowest : vector<32xi32>
    %bytes = arith.trunci %clamped : vector<32xi32> to vector<32xi8>
    vector.store %bytes, %y[%i] : memref<?xi8>, vector<32xi8>
  }
  return
}
