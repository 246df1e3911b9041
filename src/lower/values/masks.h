// Most masks are boxes: the lanes below one bound in each dimension. Ops ask for the bounds, and seldom need the lanes.
//
//   vector.create_mask %rows, %columns      1 1 1 0
//                                           1 1 1 0       with bounds 2 and 3
//                                           0 0 0 0
#pragma once

#include "lower/lowering.h"

// masks.c

// Whether `mask` is a box by its making; if so, its bounds.
bool find_mask_bounds(Lowering *l, const Value *mask, LirValue *bounds);

// Whether a bound is known to leave out no lane of this dimension.
bool reaches_end(Lowering *l, const Type *type, int dim, LirValue bound);

// The lanes of the box. Only the dimensions whose bits are set have bounds.
Val mask_below_along(Lowering *l, const Type *type, const LirValue *bounds, uint64_t dims);
static inline Val mask_below(Lowering *l, const Type *type, const LirValue *bounds) {
    return mask_below_along(l, type, bounds, UINT64_MAX);
}

// The mask of the vector.mask around the op at hand, or NULL.
const Value *outer_mask(const Lowering *l);

// If the arith.select at hand picks by a box, and nothing sees what it picks outside, binds its result and gives true.
bool lower_needless_select(Lowering *l);

// unused.c

// Whether nothing can see the lanes of `value` that a mask leaves out along one of its dimensions.
bool hides_only_unused(const Value *mask, int mask_dim, const Value *value, int dim);

// The same for the lanes that a vector.transfer_read pads along a dimension of its result.
bool pads_only_unused(const Op *read, int dim);

// Of the op at hand, which goes lane by lane: how far along a dimension anything can see its results.
LirValue used_length(Lowering *l, int dim);
