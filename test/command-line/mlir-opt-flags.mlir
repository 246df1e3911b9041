// The flags that vrw-opt shares with mlir-opt give the same text, on standard error too.
// REQUIRES: mlir-opt
// DEFINE: %{flags} =
// DEFINE: %{alike} = mlir-opt %s --mlir-disable-threading %{flags} > %t 2> %t.dumps && \
// DEFINE:   vrw-opt %s --mlir-disable-threading %{flags} 2> %t.ours | diff %t - && diff %t.dumps %t.ours

// REDEFINE: %{flags} = '--pass-pipeline=builtin.module( func.func(cse), cse )' --mlir-print-ir-before-all
// RUN: %{alike}
// REDEFINE: %{flags} = '--pass-pipeline=any(builtin.module(any(cse)), canonicalize{top-down max-iterations=2})' --verify-each
// RUN: %{alike}
// REDEFINE: %{flags} = --cse '--canonicalize=region-simplify=normal top-down=true' --mlir-print-ir-after=canonicalize
// RUN: %{alike}
// REDEFINE: %{flags} = --cse --mlir-print-ir-before=cse --mlir-print-ir-after-all --mlir-print-local-scope
// RUN: %{alike}
// REDEFINE: %{flags} = --transform-preload-library=transform-library-paths=%S/Inputs/library.mlir \
// REDEFINE:   '--transform-interpreter=entry-point=share debug-payload-root-tag="inner"'
// RUN: %{alike}

// RUN: printf -- '--cse\r\n  "--pass-pipeline=builtin.module( cse )" @%t.inner' > %t.flags
// RUN: printf -- '\357\273\277--mlir-print-op-generic' > %t.inner
// RUN: mlir-opt %s --cse --mlir-print-op-generic > %t && vrw-opt %s @%t.flags | diff %t -

// RUN: sed -n '/^func.func @f/,/^}/p' %s > %t.one
// RUN: mlir-opt %t.one --no-implicit-module '--pass-pipeline=func.func(cse)' > %t
// RUN: vrw-opt %t.one --no-implicit-module '--pass-pipeline=func.func(cse)' | diff %t -
// RUN: not vrw-opt %s --no-implicit-module 2>&1 | grep 'error: under --no-implicit-module, the input must be one op'

func.func @f(%a: index) -> (index, index) {
  %0 = affine.max affine_map<()[s0] -> (2, s0)>()[%a]
  %1 = affine.max affine_map<()[s0] -> (2, s0)>()[%a]
  return %0, %1 : index, index
}

module attributes {transform.target_tag = "inner"} {
  func.func @g(%a: i32) -> (i32, i32) {
    %0 = arith.muli %a, %a : i32
    %1 = arith.muli %a, %a : i32
    return %0, %1 : i32, i32
  }
}
