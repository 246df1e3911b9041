// C += A * B^T on one 8x12 tile of bytes packed in fours, for a CPU with dot products but no i8mm. Measured at K = 512.
// A step needs 24 sdot by lane and 5 loads.
// CPU: neoverse-n1
// NEEDS: vector=128*24 load=128*5+24 store=24
// LLVM: before=@contract_outerproduct passes=default<O3>,function(scalarizer<min-bits=128>),default<O3>

#matmul_nt = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @kernel(%a: memref<?x8x4xi8>, %b: memref<?x12x4xi8>, %c: memref<8x12xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i8
  %pad_acc = arith.constant 0 : i32
  %steps = memref.dim %a, %c0 : memref<?x8x4xi8>
  %init = vector.transfer_read %c[%c0, %c0], %pad_acc {in_bounds = [true, true]} : memref<8x12xi32>, vector<8x12xi32>
  %sum = scf.for %s = %c0 to %steps step %c1 iter_args(%acc = %init) -> (vector<8x12xi32>) {
    %lhs = vector.transfer_read %a[%s, %c0, %c0], %pad {in_bounds = [true, true]} : memref<?x8x4xi8>, vector<8x4xi8>
    %rhs = vector.transfer_read %b[%s, %c0, %c0], %pad {in_bounds = [true, true]} : memref<?x12x4xi8>, vector<12x4xi8>
    %lhs_wide = arith.extsi %lhs : vector<8x4xi8> to vector<8x4xi32>
    %rhs_wide = arith.extsi %rhs : vector<12x4xi8> to vector<12x4xi32>
    %next = vector.contract #matmul_nt %lhs_wide, %rhs_wide, %acc : vector<8x4xi32>, vector<12x4xi32> into vector<8x12xi32>
    scf.yield %next : vector<8x12xi32>
  }
  vector.transfer_write %sum, %c[%c0, %c0] {in_bounds = [true, true]} : vector<8x12xi32>, memref<8x12xi32>
  return
}
