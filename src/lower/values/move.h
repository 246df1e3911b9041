// Moving lanes. In a fixed vector that only makes a new map. A scalable one moves whole rows of registers where it
// can, and otherwise goes through the stack.
#pragma once

#include "ir/op_info.h"
#include "lower/lowering.h"

enum { REPEATED = -1 };

// Every transpose, broadcast and slice: the result's dimension d runs along the source's dimension `along[d]`, or is
// REPEATED, from the place `offsets`, which may be NULL for the first. Either may be a scalar. The result is a copy.
Val rearranged(Lowering *l, Val source, const Type *type, const int *along, const int64_t *offsets);
Val broadcast_val(Lowering *l, Val source, const Type *type);
Val transposed(Lowering *l, Val source, Ints order);

// `along` for a vector.broadcast, transpose or shape_cast. False for a shape_cast that joins or cuts dimensions.
bool find_moved_dims(const Op *op, int *along);

// Whether each lane of the op's one result comes from the same lane of each operand.
static inline bool goes_lane_by_lane(const Op *op) { return op_has(op, ELEMENTWISE) && op->result_count == 1; }

// The part of this type that lies at `offsets`, along the source's last dimensions.
Val sliced(Lowering *l, Val source, const Type *type, const int64_t *offsets);
Val slice_along(Lowering *l, Val val, int dim, int64_t first, int64_t size);

// `dest` with `part` put at `offsets`, along its last dimensions. This may change `dest` itself if that is allowed.
Val overwritten(Lowering *l, Val dest, Val part, const int64_t *offsets, bool may_change_dest);

// A scalable vector of one dimension, with a scalar in one lane.
Val with_lane_set(Lowering *l, Val row, Val scalar, LirValue lane);

// 0, 1, 2, ... in a vector of one dimension.
Val iota(Lowering *l, const Type *type);

// weave.c

// Of flattened vectors: one of twice the lanes, and the even or the odd lanes.
Val interleaved(Lowering *l, Val even, Val odd);
Val deinterleaved(Lowering *l, Val val, int parity);

// Whether its dimensions can change places with the scalable one in registers.
bool is_weavable(const Type *type);

// `rearranged` where they must; NO_VAL if that cannot be done in registers.
Val rewoven(Lowering *l, Val source, const Type *type, const int *along, const int64_t *offsets);
