// The graph has the source's names, and an edge from each value that is carried to the argument that it becomes.
// RUN: vrw-opt %s --emit=dot --split-input-file | FileCheck %s

// CHECK: op2 [{{.*}}label="%last:2 = scf.for %n, %n, %n, %x, %y\l"]
// CHECK: op2_0_0_arg1 [{{.*}}label="%a: i32\l"]
// CHECK: op3 [{{.*}}label="%low, %7 = arith.mului_extended %a, %b
// CHECK: label="func.return %last#1 : i32\l"]
// CHECK: op1_0_0_arg2 -> op2_0_0_arg2 [{{.*}}style=bold]
// CHECK: op1_0_0_arg1 -> op2_0_0_arg1 [{{.*}}style=bold]
// CHECK: op2_0_0_arg1 -> op2_0_0_arg2 [{{.*}}constraint=false]
// CHECK: op3 -> op2_0_0_arg1 [{{.*}}constraint=false]
// CHECK-NOT: bold
// CHECK: }
func.func @counted(%n: index, %x: i32, %y: i32) -> i32 {
  %last:2 = scf.for %i = %n to %n step %n iter_args(%a = %x, %b = %y) -> (i32, i32) {
    %low ,
      %7= arith.mului_extended %a, %b : i32
    scf.yield %7, %a : i32, i32
  }
  return %last#1 : i32
}

// -----

// CHECK-LABEL: @others
// CHECK: op1_0_0_arg1 -> op2_0_0_arg0 [{{.*}}style=bold]
// CHECK: op2_0_0_arg0 -> op2_1_0_arg0 [{{.*}}style=bold
// CHECK: op2_1_0_arg0 -> op2_0_0_arg0 [{{.*}}constraint=false]
// CHECK: op2 -> op1_0_1_arg0 [{{.*}}style=bold]
// CHECK: op1_0_1_arg0 -> op1_0_1_arg0 [{{.*}}constraint=false]
func.func @others(%again: i1, %x: i32) {
  %r = scf.while (%before = %x) : (i32) -> i32 {
    scf.condition(%again) %before : i32
  } do {
  ^body(%after: i32):
    scf.yield %after : i32
  }
  cf.br ^forever(%r : i32)
^forever(%same: i32):
  cf.br ^forever(%same : i32)
}
