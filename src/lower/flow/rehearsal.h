// To see how a loop is best lowered, it is first lowered plainly, looked at, and thrown away.
//
// What is looked at is the low IR, so it does not matter how the ops spell an address or a bound. Whatever does not
// change from trip to trip is made before the loop, where it can still be used afterwards.
#pragma once

#include "lower/flow/control.h"
#include "lower/memory/partial.h"

// A read or write of a tile, and the instructions that it became.
typedef struct {
    const Op *op;
    const Tile *tile;
    bool is_write;
    int block;
    LirValue first, end;
} TileAccess;

typedef struct Rehearsal {
    int before;          // the block that the loop would follow
    int header, latch;   // its first block and its last
    LirValue first, end; // all its instructions are among these
    LirValue index;      // its counter
    Array(TileAccess) accesses;
} Rehearsal;

// Nothing may be emitted between these two, but in the block `before`.
Rehearsal *rehearse(Lowering *l, ForLoop loop, Vals inits);
void end_rehearsal(Lowering *l, const Rehearsal *rehearsal);

static inline bool is_invariant(const Lowering *l, const Rehearsal *rehearsal, LirValue value) {
    return lir_inst(l->builder.fn, value)->block <= rehearsal->before;
}

// Whether every trip that ends goes through this block.
bool runs_on_every_trip(const Lowering *l, const Rehearsal *rehearsal, int block);
