// Every op of arith and ub, written just as it prints: directly, and after a trip through the generic form.
// RUN: grep -v '^//' %s > %t
// RUN: vrw-opt %s | grep . | diff %t -
// RUN: vrw-opt %s --mlir-print-op-generic | vrw-opt | grep . | diff %t -
module {
  func.func @constants() {
    %true = arith.constant true
    %c-7_i16 = arith.constant -7 : i16
    %c12 = arith.constant 12 : index
    %c36893488147419103232_i80 = arith.constant 36893488147419103232 : i80
    %cst = arith.constant {note} 2.500000e-01 : bf16
    %cst_0 = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi4>
    %cst_1 = arith.constant dense<1.500000e+00> : vector<[2]xf64>
    %0 = ub.poison : vector<3xf16>
    %1 = ub.poison {note} : index
    return
  }
  func.func @integers(%arg0: i16, %arg1: vector<3x[2]xi64>, %arg2: index) {
    %0 = arith.addi %arg0, %arg0 : i16
    %1 = arith.divui %arg0, %arg0 : i16
    %2 = arith.ceildivsi %arg0, %arg0 : i16
    %3 = arith.floordivsi %arg0, %arg0 : i16
    %4 = arith.remsi %arg0, %arg0 : i16
    %5 = arith.andi %arg0, %arg0 : i16
    %6 = arith.xori %arg0, %arg0 : i16
    %7 = arith.shrsi %arg0, %arg0 : i16
    %8 = arith.maxsi %arg0, %arg0 : i16
    %9 = arith.minui %arg0, %arg0 : i16
    %10 = arith.ceildivui %arg1, %arg1 : vector<3x[2]xi64>
    %11 = arith.remui %arg1, %arg1 : vector<3x[2]xi64>
    %12 = arith.ori %arg1, %arg1 : vector<3x[2]xi64>
    %13 = arith.maxui %arg1, %arg1 : vector<3x[2]xi64>
    %14 = arith.minsi %arg1, %arg1 : vector<3x[2]xi64>
    %15 = arith.subi %arg2, %arg2 overflow<nuw> : index
    %16 = arith.muli %arg0, %arg0 overflow<nsw, nuw> {note} : i16
    %17 = arith.shli %arg1, %arg1 overflow<nsw> : vector<3x[2]xi64>
    %18 = arith.divsi %arg0, %arg0 exact : i16
    %19 = arith.shrui %arg2, %arg2 exact {note} : index
    %sum, %overflow = arith.addui_extended %arg1, %arg1 : vector<3x[2]xi64>, vector<3x[2]xi1>
    %low, %high = arith.mulsi_extended %arg0, %arg0 : i16
    %low_0, %high_1 = arith.mului_extended %arg2, %arg2 : index
    %20 = arith.cmpi ule, %arg1, %arg1 : vector<3x[2]xi64>
    %21 = arith.cmpi ne, %arg2, %arg2 : index
    return
  }
  func.func @multiples_of_vscale() {
    %vscale = vector.vscale
    %c16 = arith.constant 16 : index
    %c16_vscale = arith.muli %vscale, %c16 : index
    %c16_vscale_0 = arith.muli %c16, %vscale : index
    %0 = arith.muli %vscale, %vscale : index
    return
  }
  func.func @floats(%arg0: f16, %arg1: vector<5xf32>, %arg2: tensor<2x?xf64>) {
    %0 = arith.addf %arg0, %arg0 : f16
    %1 = arith.remf %arg0, %arg0 : f16
    %2 = arith.maximumf %arg0, %arg0 : f16
    %3 = arith.minnumf %arg0, %arg0 : f16
    %4 = arith.subf %arg2, %arg2 : tensor<2x?xf64>
    %5 = arith.mulf %arg1, %arg1 fastmath<fast> : vector<5xf32>
    %6 = arith.divf %arg1, %arg1 fastmath<nsz,arcp> {note} : vector<5xf32>
    %7 = arith.minimumf %arg0, %arg0 fastmath<nnan> : f16
    %8 = arith.maxnumf %arg1, %arg1 : vector<5xf32>
    %9 = arith.negf %arg0 fastmath<ninf> : f16
    %10 = arith.cmpf une, %arg1, %arg1 fastmath<afn> : vector<5xf32>
    %11 = arith.cmpf false, %arg0, %arg0 : f16
    return
  }
  func.func @casts(%arg0: i16, %arg1: vector<[2]xi32>, %arg2: f32, %arg3: vector<2x2xf16>, %arg4: memref<6xi32>) {
    %0 = arith.extsi %arg0 : i16 to i17
    %1 = arith.extui %arg1 : vector<[2]xi32> to vector<[2]xi64>
    %2 = arith.trunci %arg1 overflow<nuw> : vector<[2]xi32> to vector<[2]xi1>
    %3 = arith.extf %arg3 : vector<2x2xf16> to vector<2x2xf32>
    %4 = arith.extf %arg2 fastmath<none> : f32 to f64
    %5 = arith.truncf %arg2 : f32 to bf16
    %6 = arith.truncf %arg2 toward_zero fastmath<contract> : f32 to f16
    %7 = arith.sitofp %arg0 : i16 to f16
    %8 = arith.uitofp %arg1 : vector<[2]xi32> to vector<[2]xf64>
    %9 = arith.fptosi %arg3 : vector<2x2xf16> to vector<2x2xi8>
    %10 = arith.fptoui %arg2 : f32 to i64
    %11 = arith.index_cast %arg4 : memref<6xi32> to memref<6xindex>
    %12 = arith.index_castui %arg0 : i16 to index
    %13 = arith.bitcast %arg1 : vector<[2]xi32> to vector<[2]xf32>
    return
  }
  func.func @scaling(%arg0: vector<4xf4E2M1FN>, %arg1: vector<4xf8E8M0FNU>, %arg2: f32) {
    %0 = arith.scaling_extf %arg0, %arg1 fastmath<nnan> : vector<4xf4E2M1FN>, vector<4xf8E8M0FNU> to vector<4xf32>
    %1 = arith.scaling_truncf %0, %arg1 : vector<4xf32>, vector<4xf8E8M0FNU> to vector<4xf6E2M3FN>
    %2 = arith.scaling_truncf %arg2, %arg2 toward_zero fastmath<fast> {note} : f32, f32 to f8E4M3FN
    return
  }
  func.func @selects(%arg0: i1, %arg1: vector<3xi1>, %arg2: vector<3xi8>, %arg3: memref<2xf32>) {
    %0 = arith.select %arg0, %arg3, %arg3 : memref<2xf32>
    %1 = arith.select %arg0, %arg2, %arg2 : vector<3xi8>
    %2 = arith.select %arg1, %arg2, %arg2 {note} : vector<3xi1>, vector<3xi8>
    return
  }
  func.func @never_returns() -> i8 {
    ub.unreachable
  }
}
