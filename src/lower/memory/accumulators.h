// A tile that a loop reads and writes at one place stays in registers.
//
//   for k:                              c = read C[i, j]
//     c = read C[i, j]          =>      for k:  c += a * b
//     write c + a * b, C[i, j]          write c, C[i, j]
//
// The ops are sent to a slot in the tile's stead, and lir/passes/slots.c makes registers of that. So they may lie in
// any control flow. Nothing else in the loop may touch the tile: where that is not known, it is tested before the loop.
#pragma once

#include "lower/flow/rehearsal.h"

// Each pair in one buffer may need a test.
enum { MAX_ACCUMULATORS = 16 };

typedef struct {
    const Tile *tile;
    Address slot;
    const Type *kept_as; // there, perhaps with padded rows
    Array(const Op *) ops;
    bool is_read;
    bool is_always_written; // so that its memory is sure to be there, and to be the loop's to write
} Accumulator;

typedef struct Accumulators {
    int count;
    Accumulator at[MAX_ACCUMULATORS];
    LirValue are_apart;         // a condition: from each other, and from all else that the loop touches
    struct Accumulators *outer; // those of the loops around
} Accumulators;

// Whether a loop's body is worth a rehearsal: it has a write whose place does not plainly follow the counter.
bool may_write_one_place(const Block *body);

// NULL if there are none.
Accumulators *find_accumulators(Lowering *l, const Rehearsal *rehearsal);

// Between these two, accumulator_at_hand speaks for them.
void load_accumulators(Lowering *l, Accumulators *accumulators);
void store_accumulators(Lowering *l, const Accumulators *accumulators);

// The one that the op at hand reads or writes; NULL if its tile is in memory.
const Accumulator *accumulator_at_hand(const Lowering *l);
Val read_accumulator(Lowering *l, const Accumulator *accumulator);
void write_accumulator(Lowering *l, const Accumulator *accumulator, Val val);
