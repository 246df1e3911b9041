// One dash works like two, a space like `=`, and no file like `-`.
// RUN: vrw-opt %s --emit=mlir --cse > %t.wanted
// RUN: FileCheck %s < %t.wanted
// RUN: vrw-opt -emit mlir -cse %s | diff - %t.wanted
// RUN: vrw-opt --cse < %s | diff - %t.wanted
// RUN: vrw-opt --cse - -o - < %s | diff - %t.wanted
// RUN: vrw-opt --cse --mlir-print-op-generic=false -- %s | diff - %t.wanted
// CHECK: return %0, %0

// RUN: vrw-opt %s --cse --canonicalize --cse --print-after-all -o %t 2>&1 | FileCheck %s --check-prefix=ORDER
// ORDER: IR Dump After cse
// ORDER: return %0, %0
// ORDER: IR Dump After canonicalize
// ORDER: IR Dump After cse

// RUN: vrw-opt %s --cse --stats -o %t 2>&1 | FileCheck %s --check-prefix=STATS
// STATS: {{[0-9]+}} microseconds in parsing
// STATS: {{[0-9]+}} microseconds in cse
// STATS: {{[0-9]+}} microseconds in emitting

// Lists of features add up, and an empty value is the default.
// RUN: vrw-opt %s --emit=aarch64 --mattr=+dotprod,+i8mm --mattr= '--mattr=+fp16, -i8mm' | FileCheck %s --check-prefix=LISTS
// LISTS: .arch {{[^+]*}}+fp16+dotprod{{$}}
// RUN: vrw-opt %s --emit=ptx --mcpu=neoverse-v2 --mcpu= --mattr= | grep '.target sm_80'

// RUN: vrw-opt --version | FileCheck %s --check-prefix=VERSION
// VERSION: vrw-opt {{[0-9]+\.[0-9]+\.[0-9]+$}}

// RUN: vrw-opt --help | FileCheck %s --check-prefix=HELP
// HELP: Usage: vrw-opt
// HELP: Rewrites, run in the order given:
// HELP: --lower-vector-transpose[=HOW]
// HELP: Examples:
func.func @f(%a: i32) -> (i32, i32) {
  %0 = arith.muli %a, %a : i32
  %1 = arith.muli %a, %a : i32
  return %0, %1 : i32, i32
}
