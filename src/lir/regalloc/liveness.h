// How long values live, in time and memory that are linear in the function.
//
// Positions number the function in order: a block's parameters share one, and each instruction and exit has its own.
// A value's life is one interval, which takes in every loop that uses the value without defining it:
//
//   1        %a = ...        |
//   3   loop:                |
//   4        ... = %a        |     the next trip needs %a too,
//   5        branch loop     |     so its life ends here
#pragma once

#include <limits.h>

#include "lir/regalloc/machine.h"

enum { EVERYWHERE = -1, NEVER = INT_MAX };

typedef struct {
    int start;                // EVERYWHERE for a value that needs no operands, and so is made where it is needed
    int end;                  // 0 if it is never used
    int first_use, use_count; // in `uses`
    LirValue goal;            // the block parameter that it becomes, through any tied instructions
    RegisterSet unwanted;     // where some use of it would need a move
} Life;

typedef struct {
    int start, exit;
    int entering[CLASS_COUNT];  // values from earlier blocks whose lives cover `start`
    int peak[CLASS_COUNT];      // the most lives that cover one of its positions
    int loop_peak[CLASS_COUNT]; // likewise for the loop that it starts
} BlockLife;

typedef struct {
    const LirFunction *fn;
    Life *lives;
    BlockLife *blocks;
    int *uses;        // for each value the positions of its uses, in order, and then NEVER
    Array(int) calls; // their positions, and then NEVER; nothing outlives those on the way to a trap
    int position_count;
    RegisterSet clobbered[CLASS_COUNT]; // by inline assembly, anywhere in the function
} Liveness;

Liveness lir_liveness(const LirFunction *fn, const LirMachine *machine);

static inline bool is_remade(const Liveness *live, LirValue value) { return live->lives[value].start == EVERYWHERE; }

// The position of the last exit in the loop that this block starts.
static inline int loop_exit(const Liveness *live, int loop) {
    return live->blocks[live->fn->blocks.at[loop].loop_end].exit;
}

static inline bool is_live_into(const Liveness *live, LirValue value, int block) {
    int start = live->blocks[block].start;
    return live->lives[value].start < start && live->lives[value].end >= start;
}

static inline bool is_live_out_of(const Liveness *live, LirValue value, int block) {
    const LirBlock *from = &live->fn->blocks.at[block];
    for (int e = 0; e < from->edge_count; e++)
        if (is_live_into(live, value, from->edges[e].target)) return true;
    return false;
}
