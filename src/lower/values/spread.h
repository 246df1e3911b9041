// A vectorizer repeats and transposes each operand to the shape of the whole loop nest, and only then computes:
//
//   %a = vector.broadcast %row : vector<8xi8> to vector<4x8xi8>
//   %b = arith.subi (arith.extsi %a), %zero_point : vector<4x8xi32>
//
// So a value remembers the core that it was spread from, and an op that goes lane by lane works on cores: here on 8
// lanes, not 32. A scalable value is not spread at all until something needs its registers.
#pragma once

#include "lower/lowering.h"

// The arguments of `rearranged`. The core's dimensions that none runs along have size 1.
typedef struct Spread {
    Val core;
    const int *along;
} Spread;

// A value that was not spread is its own core.
Spread spread_of(Lowering *l, const Value *value);

// Binds the result of the op at hand, and gives true.
bool set_spread_result(Lowering *l, Spread spread);

// A spread moved further: dimension d of `type` runs along dimension `along[d]` of what `spread` stands for.
Spread spread_further(Lowering *l, Spread spread, const Type *type, const int *along);

Val spread_out(Lowering *l, Spread spread, const Type *type);

// If the op at hand is better done on cores, has `lower` do it so, and gives true.
bool lower_on_cores(Lowering *l, void (*lower)(Lowering *l));
