// Scalable floats that do not fill a register lie side by side when they overflow to the stack, as LLVM has them.
// REQUIRES: qemu, mlir-opt
// RUN: rm -rf %t && split-file %s %t
// DEFINE: %{llvm} = mlir-opt --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts | mlir-translate --mlir-to-llvmir \
// DEFINE:   | llc -mtriple=aarch64-linux-gnu -mattr=+sve
// RUN: cat %t/callee.mlir | %{llvm} -o %t/callee.s
// RUN: cat %t/caller.mlir | %{llvm} -o %t/caller.s
// RUN: vrw-opt %t/caller.mlir --emit=aarch64 | run-aarch64 --vscale 2 - %t/callee.s -march=armv8.2-a+sve
// RUN: vrw-opt %t/callee.mlir --emit=aarch64 | run-aarch64 --vscale 2 - %t/caller.s -march=armv8.2-a+sve

//--- callee.mlir
!z = vector<[4]xi32>
func.func @sum(%a: !z, %b: !z, %c: !z, %d: !z, %e: !z, %f: !z, %g: !z, %h: !z,
               %floats: vector<[2]xf32>, %halves: vector<[2]xf16>, %integers: vector<[2]xi32>) -> f32 {
  %x = arith.extf %halves : vector<[2]xf16> to vector<[2]xf32>
  %y = arith.sitofp %integers : vector<[2]xi32> to vector<[2]xf32>
  %xy = arith.mulf %x, %y : vector<[2]xf32>
  %cubes = arith.mulf %xy, %floats : vector<[2]xf32>
  %sum = vector.reduction <add>, %cubes : vector<[2]xf32> into f32
  return %sum : f32
}

//--- caller.mlir
!z = vector<[4]xi32>
func.func private @sum(!z, !z, !z, !z, !z, !z, !z, !z, vector<[2]xf32>, vector<[2]xf16>, vector<[2]xi32>) -> f32
func.func @main() -> i32 {
  %z = arith.constant dense<0> : !z
  %step = vector.step : vector<[2]xindex>
  %integers = arith.index_cast %step : vector<[2]xindex> to vector<[2]xi32>
  %floats = arith.sitofp %integers : vector<[2]xi32> to vector<[2]xf32>
  %halves = arith.truncf %floats : vector<[2]xf32> to vector<[2]xf16>
  %sum = call @sum(%z, %z, %z, %z, %z, %z, %z, %z, %floats, %halves, %integers)
    : (!z, !z, !z, !z, !z, !z, !z, !z, vector<[2]xf32>, vector<[2]xf16>, vector<[2]xi32>) -> f32
  %wanted = arith.constant 36.0 : f32
  %is_wrong = arith.cmpf une, %sum, %wanted : f32
  %status = arith.extui %is_wrong : i1 to i32
  return %status : i32
}
