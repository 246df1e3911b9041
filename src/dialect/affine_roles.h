// What a value may stand for in an affine map. The operands of a map are its dimensions and then its symbols.
#pragma once

#include "ir/op.h"

// A symbol is the same throughout its function, and may serve as a dimension too.
typedef enum { NOT_AFFINE, DIMENSION, SYMBOL_VALUE } Role;

Role operand_role(const Use *use);

// There is an operand for each dimension and symbol of the map; and each also has the role that its place needs.
bool check_input_count(Context *ctx, const Op *op, const AffineMap *map, Uses inputs);
bool check_inputs(Context *ctx, const Op *op, const AffineMap *map, Uses inputs);
