// The graph has a node for each op and argument, an edge for each use, and a box for each op with regions.
// RUN: vrw-opt %s --emit=dot | FileCheck %s
// RUN: %if dot %{ vrw-opt %s --emit=dot | dot -Tsvg 2>&1 | FileCheck %s --check-prefix=DRAWN --implicit-check-not=Warning %}

// CHECK:     subgraph cluster_op1 {
// CHECK:     label="func.func @\"say \\22hi\\22 &amp;lt;\"\l"
// CHECK:     op1_0_0_arg0 [{{.*}}label="%v: vector<4xf32>\l"]
// CHECK:     op3 [{{.*}}label="%less = arith.subf %v, %one fastmath<nnan>\l  : vector<4xf32>\l"]
// CHECK-DAG: op1_0_0_arg0 -> op3
// CHECK-DAG: op2 -> op3 [color=gray80]
// CHECK-DAG: op4 -> op1_0_1 [style=dashed]
// DRAWN:     func.func @&quot;say \22hi\22 &amp;lt;&quot;
// DRAWN:     </svg>
func.func @"say \"hi\" &lt;"(%v: vector<4xf32>) -> vector<4xf32> {
  %one = arith.constant dense<1.0> : vector<4xf32>
  %less = arith.subf %v, %one fastmath<nnan> : vector<4xf32>
  cf.br ^exit
^exit:
  return %less : vector<4xf32>
}
