// Reading and writing a vector of which only a part may lie in memory, as at the edge of a matrix.
//
//   memory   a b c        vector<3x4>   a b c _       The bounds are 2 and 3. No byte beyond them is ever touched,
//            d e f                      d e f _       nor one that a mask leaves out.
//                                       _ _ _ _
#pragma once

#include "lower/memory/access.h"

// A vector's place in memory.
typedef struct {
    const Type *type;
    Address start;
    bool is_one_element;        // of its memref: a scalar, or a vector as LLVM lays it out. It has no strides or bounds
    bool has_distinct_elements; // it is known that no two lanes are one element
    LirValue *strides;          // in bytes
    LirValue *bounds;           // lanes from there on are left out. None is above the size of its dimension
    uint64_t unpadded_dims;     // a bit for each along which nothing can see the lanes beyond the bound
    Val mask;                   // so are those that are off in it, if there is one
} Tile;

static inline int tile_rank(const Tile *tile) { return tile->is_one_element ? 0 : tile->type->rank; }

// Its bounds are its sizes, and its strides are still to be set.
Tile *new_tile(Lowering *l, const Type *type, Address start);
Tile *new_element_tile(Lowering *l, const Type *type, Address start);

void bound_tile(Lowering *l, Tile *tile, int dim, LirValue bound);

// A mask of the tile's shape. One that was made from bounds only tightens the tile's.
void mask_tile(Lowering *l, Tile *tile, const Value *mask);

// Reorders the tile so, unless its rows are plain runs of memory as they are. `along` names some of its dimensions,
// and goes on doing so.
void put_scalable_dim_last(Lowering *l, Tile *tile, int *along, int count);

// For the op at hand. Lanes that are left out are those of `padding`, which may be a scalar, or NO_VAL for anything.
Val read_tile(Lowering *l, const Tile *tile, Val padding);
void write_tile(Lowering *l, const Tile *tile, Val val);

// The same, even if the tile is an accumulator.
Val read_memory(Lowering *l, const Tile *tile, Val padding);
void write_memory(Lowering *l, const Tile *tile, Val val);

// One element, if the condition holds.
Val load_if(Lowering *l, LirValue condition, Address address, Val fallback);
void store_if(Lowering *l, LirValue condition, Val scalar, Address address);

// For the files that move tiles.

// A bit for each dimension along which some lanes may be left out.
uint64_t bounded_dims(Lowering *l, const Tile *tile);

// Its bounds along these dimensions and its mask in one; NO_VAL if that leaves no lane out.
Val mask_of_tile(Lowering *l, const Tile *tile, uint64_t dims);

// rows.c: a row at a time, with predicates or in pieces. Lanes that are left out are zeros along `*zeroed_dims`.
bool can_move_by_rows(Lowering *l, const Tile *tile);
Val read_by_rows(Lowering *l, const Tile *tile, uint64_t *zeroed_dims);
void write_by_rows(Lowering *l, const Tile *tile, Val val);

// lane_walk.c: a lane at a time, which can do anything.
Val read_by_lanes(Lowering *l, const Tile *tile, Val padding);
void write_by_lanes(Lowering *l, const Tile *tile, Val val);
