// Locations print as mlir-opt prints them, in each form, and read back the same.
// REQUIRES: mlir-opt
// DEFINE: %{flags} =
// DEFINE: %{alike} = mlir-opt %s --mlir-print-debuginfo %{flags} > %t && vrw-opt %s --mlir-print-debuginfo %{flags} | diff %t -
// RUN: %{alike}
// RUN: mlir-opt %t --mlir-print-debuginfo > %t.again && vrw-opt %t --mlir-print-debuginfo | diff %t.again -
// REDEFINE: %{flags} = --mlir-print-op-generic
// RUN: %{alike}
// REDEFINE: %{flags} = --mlir-print-local-scope
// RUN: %{alike}
// REDEFINE: %{flags} = --cse
// RUN: %{alike}
#a = loc("alias.py":1:1)
func.func private @decl(i32 loc("d.py":1:1)) loc("decl")
func.func @f(%x: f32 {a.b} loc("m.py":3:9), %n: index, %m: memref<4xf32, affine_map<(d0)->(d0+1)>>) -> f32 {
  %a = arith.addf %x, %x : f32 loc(callsite("l.py":7:1 to :9 at callsite(#a at "n"("m.py":5))))
  %b = arith.addf %x, %x : f32 loc(fused<"meta">["a.py":1:1 to 3:4, unknown, fused["b.py":2:2, "a.py":1:1], "b.py":2:2])
  %c = arith.addf %x, %x : f32 loc(#later)
  %d = arith.addf %x, %x : f32 loc(fused[])
  %e = arith.addf %x, %x : f32 loc("n"(unknown))
  %f = arith.addf %x, %x : f32 loc(fused<"alone">[])
  %g = arith.addf %x, %x : f32 loc(fused<"m">[fused<"m">["a.py":1:1 to 1:1, "q":1:2 to 1:5], fused<"k">["c":1:1]])
  %r = scf.for %i = %n to %n step %n iter_args(%s = %x) -> f32 { scf.yield %s : f32 } loc("for")
  scf.for %i = %n to %n step %n { } loc("for2")
  scf.while (%w = %x) : (f32) -> f32 { %t = arith.constant true scf.condition(%t) %w : f32 } do { ^bb0(%y: f32 loc("y")): scf.yield %y : f32 }
  cf.br ^next(%x : f32) loc(#a)
^next(%z: f32 loc("n"("z":1:1))):
  %v = arith.constant dense<true> : vector<2xi1>
  %q = vector.broadcast %z : f32 to vector<2xf32>
  %u = vector.mask %v { vector.reduction <add>, %q : vector<2xf32> into f32 loc("inner") } : vector<2xi1> -> f32 loc("mask")
  return %z : f32
} loc("func")
gpu.module @g { gpu.func @k(%a: f32 loc("a")) workgroup(%w: memref<2xf32,3> loc("w")) kernel { gpu.return } }
#later = loc("later.py":9:9)

