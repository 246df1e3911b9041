// C += A^T * B on one 8x24 tile in f16, as a contraction over two steps of K. Measured at K = 128.
// A step of K needs 24 fmla by lane and 4 loads.
// CPU: neoverse-n1
// NEEDS: vector=128*24 load=128*4+24 store=24
// LLVM: before=@contract_outerproduct passes=default<O3>,function(scalarizer<min-bits=128>),default<O3>

#matmul_tn = {
  indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @kernel(%a: memref<?x8xf16>, %b: memref<?x24xf16>, %c: memref<8x24xf16>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0.0 : f16
  %depth = memref.dim %a, %c0 : memref<?x8xf16>
  %init = vector.transfer_read %c[%c0, %c0], %pad {in_bounds = [true, true]} : memref<8x24xf16>, vector<8x24xf16>
  %sum = scf.for %k = %c0 to %depth step %c2 iter_args(%acc = %init) -> (vector<8x24xf16>) {
    %lhs = vector.transfer_read %a[%k, %c0], %pad {in_bounds = [true, true]} : memref<?x8xf16>, vector<2x8xf16>
    %rhs = vector.transfer_read %b[%k, %c0], %pad {in_bounds = [true, true]} : memref<?x24xf16>, vector<2x24xf16>
    %next = vector.contract #matmul_tn %lhs, %rhs, %acc : vector<2x8xf16>, vector<2x24xf16> into vector<8x24xf16>
    scf.yield %next : vector<8x24xf16>
  }
  vector.transfer_write %sum, %c[%c0, %c0] {in_bounds = [true, true]} : vector<8x24xf16>, memref<8x24xf16>
  return
}
