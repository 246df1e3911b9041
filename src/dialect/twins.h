// Ops of llvm and index that mean the same as an op of another dialect, so that only that one needs a meaning.
#pragma once

#include "ir/op.h"

// The kind of the arith, math, vector, ub, cf or func op that means the same, and has the same operands, successors
// and `overflowFlags`, `value` or `callee`. Any other op gives its own kind.
// Unlike its twin, llvm.icmp, llvm.select and llvm.bitcast also take pointers, and llvm.bitcast may change the lanes.
int op_meaning(const Op *op);

// The IntPredicate or FloatPredicate of a comparison of any dialect.
int64_t op_predicate(const Op *op);
