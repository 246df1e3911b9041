// What the folders share. They run under every rewrite, whose text must be MLIR's, so beyond computing constants they
// do no more than MLIR's folders. They are exact, but that they may replace poison by a value.
#pragma once

#include "dialect/vector.h"
#include "ir/op_def.h"

enum {
    MAX_FOLDED_LANES = 4096, // of a constant that is no splat
    MAX_FOLDED_CHAIN = 256,  // ops that are searched for a lane, so that time stays linear in the ops
};

static inline bool is_poison(const Value *value) { return defined_by(value, UB_POISON); }

// The constant that `value` is, if attr_lane can read it: its lanes are numbers of at most 64 bits.
const Attr *value_numbers(const Value *value);

// A lane of an operand that is such a constant.
static inline uint64_t operand_lane(const Op *op, int operand, int64_t lane) {
    return attr_lane(value_constant(op_operand(op, operand)), lane);
}

// The same for floats.
double operand_number(const Op *op, int operand, int64_t lane);

// Rounds to the result's format. False for a NaN, whose bits would be the host's and not the target's.
bool round_to_result(const Op *op, double number, uint64_t *bits);

// The width of the result's lanes, and of the first operand's.
static inline int result_width(const Op *op) { return scalar_of(op_result(op, 0)->type)->width; }
static inline int operand_width(const Op *op) { return scalar_of(op_operand(op, 0)->type)->width; }

// These fold only if the result's type can have such a constant.
Fold fold_to_splat(Context *ctx, const Op *op, uint64_t bits);
Fold fold_to_splat_of(Context *ctx, const Op *op, const Value *source); // if `source` is a scalar or a splat

// Works out a lane of the result from constant operands; false if it has no certain value.
typedef bool LaneRule(const Op *op, int64_t lane, uint64_t *bits);

// These fold only if all operands are constants. The second is for elementwise ops, which keep splats and poison.
Fold fold_by_lane(Context *ctx, const Op *op, LaneRule *rule);
Fold fold_elementwise(Context *ctx, const Op *op, LaneRule *rule);

// Makes the op read what the op that defines its first operand reads.
Fold fold_past_producer(Op *op);

// Puts a new op before `op`, and gives its result. Only a folder that must keep `op` valid needs this.
Value *insert_before(Context *ctx, Op *op, OpSpec spec);

// Swaps the two operands if only the first is a constant.
bool move_constant_right(Op *op);
