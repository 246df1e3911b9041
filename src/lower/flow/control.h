// Lowering regions, and the ops that hold them.
#pragma once

#include "lower/flow/blocks.h"

// control.c

// Lowers a region whose entry goes on in the current block. Its scf.yields jump to `yield`.
void lower_region(Lowering *l, const Region *region, Vals arguments, Label *yield);

// Lowers a region's one block, and gives the operands of its terminator. These are the last of its arguments.
Vals lower_block(Lowering *l, const Block *block, Vals arguments);

// counted.c

typedef struct {
    const Block *body; // whose first argument is the counter
    Bounds bounds;     // words, extended as `extension` says, which is how the counter then is too
    Extension extension;
} ForLoop;

Vals lower_for(Lowering *l, ForLoop loop, Vals inits);

// Lowers the body once, for this value of the counter.
Vals lower_trip(Lowering *l, ForLoop loop, LirValue index, Vals carried);

// switch.c

typedef struct {
    int64_t number;
    Label *label;
    Vals vals;
    int position; // for switch_on's own use
} SwitchCase;

// Ends the block with a jump to the first case whose number is the flag's. It reorders the cases.
void switch_on(Lowering *l, Val flag, SwitchCase *cases, int count, const SwitchCase *otherwise);

// inline.c

// Whether the call at hand is to be replaced by the body of its callee.
bool is_to_be_inlined(Lowering *l, const Op *callee);
Vals lower_inlined(Lowering *l, const Op *callee, Vals arguments);

// while_counter.c

// If one of the values that an scf.while carries is a counter, promises its facts.
void find_counter_of_while(Lowering *l, const Op *loop, Vals inits, Vals carried);
