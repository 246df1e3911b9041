// What is kept as it is written still means the same in the output.
// RUN: vrw-opt %s --allow-unregistered-dialect | FileCheck %s

#shift = affine_map<(i) -> (i + 1)>
!byte = i8

// No alias is left in it, as the definitions are not printed again.
// CHECK: {a = #t.layout<affine_map<(d0) -> (d0 + 1)>, "#shift", i8, #t.other>}
"t.op"() {a = #t.layout<#shift, "#shift", !byte, #t.other>} : () -> ()

// CHECK: {a = 0.1 : tf32, b = sparse<[1], [2.0]> : tensor<4xf32>, c = distinct[7]<1>, d = loc("a":1:2)}
"t.op"() {a = 0.1 : tf32, b = sparse<[1], [2.0]> : tensor<4xf32>, c = distinct[7]<1>, d = loc("a":1:2)} : () -> ()

// CHECK: dense_resource<weights> : tensor<1xi32>
// CHECK: weights: "0x0400000007000000"
// CHECK: #-}
%w = arith.constant dense_resource<weights> : tensor<1xi32>
{-#
  dialect_resources: { builtin: { weights: "0x0400000007000000" } }
#-}
