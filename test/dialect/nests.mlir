// scf.forall, memref.alloca_scope, and the affine ops on several dimensions, just as printed: directly, and through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: vrw-opt %s | grep . | diff %t -
// RUN: vrw-opt %s --mlir-print-op-generic | vrw-opt | grep . | diff %t -
module {
  func.func @forall(%arg0: index, %arg1: tensor<8xf32>) {
    scf.forall (%arg2, %arg3) in (4, %arg0) {
    } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
    scf.forall (%arg2, %arg3) = (0, %arg0) to (4, %arg0) step (1, %arg0) {
      %2 = arith.addi %arg2, %arg3 : index
    } {foo}
    scf.forall () in () {
    }
    %0 = scf.forall (%arg2) in (4) shared_outs(%arg3 = %arg1) -> (tensor<8xf32>) {
      scf.forall.in_parallel {
      }
    }
    %1:2 = scf.forall (%arg2) in (4) shared_outs(%arg3 = %arg1, %arg4 = %arg1) -> (tensor<8xf32>, tensor<8xf32>) {
      scf.forall.in_parallel {
      } {a}
    }
    return
  }
  func.func @aff(%arg0: index, %arg1: f32) {
    affine.parallel (%arg2, %arg3) = (0, max(%arg0, 2)) to (min(symbol(%arg0), 4, symbol(%arg0) * 2), symbol(%arg0) * 2) {
    }
    %0 = affine.parallel (%arg2) = (0) to (%arg0) step (2) reduce ("maximumf") -> (f32) {
      affine.yield %arg1 : f32
    } {a}
    affine.parallel () = () to () {
    }
    %1:2 = affine.delinearize_index %arg0 into (%arg0) {a} : index, index
    %2:2 = affine.delinearize_index %arg0 into (4, %arg0) : index, index
    %3 = affine.linearize_index disjoint [%arg0, %arg0] by (4) {a} : index
    %4 = affine.linearize_index [%arg0] by () : index
    %5 = memref.alloca_scope  -> (f32) {
      memref.alloca_scope.return %arg1 : f32
    } {a}
    memref.alloca_scope  {
    }
    return
  }
}
