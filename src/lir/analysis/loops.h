// A loop of the usual shape, whether it was written with scf or with branches:
//
//   ^before:   jump ^header(%first)                  the only way in, and where invariants go
//   ^header(%counter):
//   ...
//   ^latch:    %next = add %counter, %step
//              branch ^header(%next), ^after         the only way back
#pragma once

#include "lir/lir.h"

typedef struct {
    int before, header, latch;
    LirEdge *entry, *back;
    LirEdge *exit; // the latch's other edge, or NULL

    LirValue counter, step; // words; 0 if no parameter goes up by the same on every trip
    int counter_position;
} LirLoop;

// Whether such a loop starts at this block. The flow must have been analysed.
bool lir_find_loop(const LirFunction *fn, int header, LirLoop *loop);

static inline bool lir_is_invariant(const LirFunction *fn, const LirLoop *loop, LirValue value) {
    return lir_inst(fn, value)->block < loop->header;
}

// How many of the values that it carries lie in vector registers, as floats do too.
int lir_carried_vectors(const LirFunction *fn, const LirLoop *loop);
