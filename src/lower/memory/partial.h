// Reading and writing the lanes of a vector that a mask or the end of a memref leaves.
// No byte that is masked off or out of bounds is ever touched.
#pragma once

#include "lower/memory/access.h"

// A vector's place in memory.
typedef struct {
    const Type *type;
    Address start;
    LirValue strides[MAX_RANK]; // in bytes
    LirValue bounds[MAX_RANK];  // lanes from there on are left out
    Val mask;                   // so are those that are off in it, if there is one
} Tile;

// Its bounds are its sizes, and its strides are still to be set.
Tile *new_tile(Lowering *l, const Type *type, Address start);

// A mask of the tile's shape. One that was made from bounds only tightens the tile's.
void mask_tile(Lowering *l, Tile *tile, const Value *mask);

// Lanes that are left out are those of `fallback`, which may be a scalar.
Val read_tile(Lowering *l, const Tile *tile, Val fallback);
void write_tile(Lowering *l, const Tile *tile, Val val);

// One element, if the condition holds.
Val load_if(Lowering *l, LirValue condition, Address address, Val fallback);
void store_if(Lowering *l, LirValue condition, Val scalar, Address address);
