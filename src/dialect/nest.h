// Ops that count along several dimensions at once: scf.forall, affine.parallel, and the (de)linearization of indices.
#pragma once

#include "dialect/memory.h"

typedef enum { LOWER_BOUND, UPPER_BOUND, STEP } LoopPart;

// An entry for each dimension of an scf.forall.
MixedList forall_list(const Op *forall, LoopPart part);

// A bound of one dimension of an affine.parallel: the greatest or least of the map's results.
typedef struct {
    AffineMap map;
    Uses operands;
} AffineBound;
AffineBound parallel_bound(const Op *parallel, LoopPart part, int dim);

// What an affine.parallel does with the values that it yields for one result. `combiner` is the kind of an op of arith,
// or 0 if the last value is the result.
typedef struct {
    int combiner;
    uint64_t start;
} Reduction;
Reduction parallel_reduction(const Op *parallel, int result);

// The sizes of an affine.linearize_index or delinearize_index. The outermost, which changes nothing, may be left out.
static inline MixedList index_basis(const Op *op) { return op_mixed_list(op, "static_basis", "basis"); }
