// Which function runs, and what becomes of its results and of its output.
// RUN: exits-with 3 vrw-opt %s --run | FileCheck %s --check-prefix=MAIN
// RUN: vrw-opt %s --run=results --vscale=3 | FileCheck %s --check-prefix=RESULTS --match-full-lines
// RUN: exits-with 1 vrw-opt %s --run=stops 2>&1 | FileCheck %s --check-prefix=STOPS
// RUN: exits-with 1 vrw-opt %s --run=absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: exits-with 1 vrw-opt %s --run=result 2>&1 | FileCheck %s --check-prefix=MISTYPED

// ABSENT: error: there is no function @absent to run
// MISTYPED: there is no function @result to run (did you mean @results?)

// MAIN-NOT: func
// MAIN: from main
func.func @main() -> i32 {
  vector.print str "from main\n"
  %status = arith.constant 3 : i32
  return %status : i32
}

// RESULTS: 1.5
// RESULTS-NEXT: ( 0, 1, 2 )
func.func @results() -> (f32, vector<[1]xindex>) {
  %x = arith.constant 1.5 : f32
  %steps = vector.step : vector<[1]xindex>
  return %x, %steps : f32, vector<[1]xindex>
}

// STOPS: before the error
// STOPS-NEXT: entry.mlir:[[@LINE+3]]:3: error: 'ub.unreachable' op is reached
func.func @stops() {
  vector.print str "before the error\n"
  ub.unreachable
}
