// The trip through generic form loses nothing: not the data of resources, nor what any kind of alias stands for.
// REQUIRES: mlir-opt
// DEFINE: %{mlir-opt} = mlir-opt --allow-unregistered-dialect
// RUN: %{mlir-opt} %s > %t.expected
// RUN: grep 0x040000000700000009000000 %t.expected
// RUN: %{mlir-opt} %s --mlir-print-op-generic | vrw-opt --allow-unregistered-dialect | %{mlir-opt} | diff %t.expected -
// RUN: %{mlir-opt} %s --mlir-print-op-generic --mlir-print-debuginfo | vrw-opt --allow-unregistered-dialect \
// RUN:   | %{mlir-opt} | diff %t.expected -

#rows = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>
#domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "f">
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#unrolled = #llvm.loop_annotation<unroll = <count = 4 : i32>, startLoc = loc(fused<#domain>["a.c":1:2])>
!wide = tuple<i1, i2, i3, i4, i5, i6, i7, i8, i9, i10, i11, i12, i13, i14, i15, i16, i17>

memref.global "private" constant @weights : memref<2xi32> = dense_resource<weights>

func.func @f(%sparse: tensor<8x8xf32, #rows>, %wide: !wide) -> tensor<2xi32> {
  %bias = arith.constant dense_resource<"the bias"> : tensor<2xi32>
  %sum = linalg.add ins(%bias, %bias : tensor<2xi32>, tensor<2xi32>) outs(%bias : tensor<2xi32>) -> tensor<2xi32>
  "t.op"() {from = loc(callsite("inner"("a#1.py":1:2) at fused["b.py":3:4, "c.py":5:6]))} : () -> ()
  return %sum : tensor<2xi32>
}

llvm.func @g(%p: !llvm.ptr) {
  %x = llvm.load %p {alias_scopes = [#scope]} : !llvm.ptr -> i32
  llvm.br ^end {loop_annotation = #unrolled}
^end:
  llvm.return
}

{-#
  dialect_resources: { builtin: { weights: "0x040000000700000009000000", "the bias": "0x040000000100000002000000" } },
  external_resources: { tool: { note: "#-} is no end here" } }
#-}
