// A value may depend on itself in a block that is never reached, in a graph region, and so in an unknown op.
// Every step ends on such input, and gives text that reads back.
// DEFINE: %{opt} = vrw-opt --allow-unregistered-dialect
// DEFINE: %{steps} = --enable-arm-i8mm --enable-arm-bf16 --lower-vector-transpose --bubble-vector-bitcast \
// DEFINE:   --arm-sve-legalize-vector-storage --llvm-optimize-for-nvvm-target --canonicalize --cse
// RUN: %{opt} %S/Inputs/cycles.mlir --cse %{steps} --verify-rewrites | %{opt} --run | FileCheck %s --check-prefix=RUNS
// RUN: %{opt} %S/Inputs/cycles.mlir --run | FileCheck %s --check-prefix=RUNS
// RUN: %{opt} %S/Inputs/cycles.mlir --emit=dot -o /dev/null
// RUN: %if qemu %{ same-as-interpreter %S/Inputs/cycles.mlir -- --mcpu=neoverse-v1 %}
// RUNS: ( 7, 2 )

// RUN: %{opt} %s --cse %{steps} | %{opt} | FileCheck %s
// RUN: not %{opt} %s --run 2>&1 | FileCheck %s --check-prefix=STOPS
// RUN: not %{opt} %s --emit=aarch64 --mcpu=neoverse-v1 2>&1 | FileCheck %s --check-prefix=NO-CODE

// CHECK:      vector.transpose %1
// CHECK-NEXT: vector.transpose %0
// NO-CODE: :[[@LINE+1]]:{{.*}} cannot be compiled outside a function
%a = vector.transpose %b, [1, 0] : vector<2x2xi8> to vector<2x2xi8>
%b = vector.transpose %a, [1, 0] : vector<2x2xi8> to vector<2x2xi8>

// CHECK-LABEL: func @main
// CHECK:         arith.negf
// CHECK:         scf.if
// CHECK:           arith.xori
// CHECK:         memref.cast
// CHECK:         vector.contract
func.func @main() {
  // STOPS: :[[@LINE+1]]:{{.*}} has no meaning in the interpreter
  "test.graph"() ({
    %x = arith.negf %x : f32
    %true = arith.constant true
    %flag = scf.if %flag -> i1 {
      %not = arith.xori %flag, %true : i1
      scf.yield %not : i1
    } else {
      scf.yield %flag : i1
    }
    %m = memref.cast %m : memref<2xi32> to memref<2xi32>
    %sum = vector.contract {
      indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
      iterator_types = ["reduction"]
    } %v, %v, %sum : vector<8xi32>, vector<8xi32> into i32
    %v = vector.broadcast %sum : i32 to vector<8xi32>
  }) : () -> ()
  return
}
