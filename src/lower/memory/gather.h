// vector.gather and scatter, and vector.expandload and compressstore: lanes that each have an address of their own.
#pragma once

#include "lower/memory/partial.h"

// Each lane that is on lies some way along the memref's last dimension, from the place `origin`.
typedef struct {
    Val memref;
    const LirValue *origin;
    Val indices; // how far; NO_VAL if each lane that is on lies just after the one before
    Tile *tile;  // has the vector's type, the address of `origin`, and the lanes that are on, but no strides
} Scattered;

Val gather(Lowering *l, Scattered lanes, Val pass_through);
void scatter(Lowering *l, Scattered lanes, Val val);

// A scalable row whose lanes lie `stride` bytes apart. It stores `val` if there is one, and else loads.
Val move_strided_row(Lowering *l, const Type *type, Val val, Address start, LirValue stride, Val mask);

// table.c. A gather from a small memref, as a look-up in registers; NO_VAL if that cannot be or does not pay.
// Lanes that are off are anything.
Val gathered_from_table(Lowering *l, const Scattered *lanes);

// Whether the target gathers and scatters a vector of this type with instructions of its own.
static inline bool has_gathers(const Lowering *l, const Type *type) {
    return type->scalable || l->target->has_predicated_vectors;
}

static inline bool has_every_lane_on(Lowering *l, const Tile *tile) {
    return !tile->mask.type && !bounded_dims(l, tile);
}
