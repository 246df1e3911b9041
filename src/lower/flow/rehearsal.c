#include "lower/flow/rehearsal.h"

Rehearsal *rehearse(Lowering *l, ForLoop loop, Vals inits) {
    LirFunction *fn = l->builder.fn;
    Rehearsal *rehearsal = NEW(l->arena, Rehearsal);
    rehearsal->before = l->builder.block;
    rehearsal->first = fn->insts.count;
    l->rehearsal = rehearsal;
    l->builder.invariants_go_to = &rehearsal->before;

    Loop counted;
    begin_loop(l, &counted, loop.bounds, loop.extension == EXTEND_SIGN ? LIR_SLT : LIR_ULT, inits);
    rehearsal->header = counted.header.block;
    rehearsal->index = counted.index;
    lower_trip(l, loop, counted.index, counted.carried);
    rehearsal->latch = l->builder.block;
    rehearsal->end = fn->insts.count;

    l->rehearsal = NULL;
    l->builder.invariants_go_to = NULL;
    l->builder.assumed = counted.assumed_outside;
    l->builder.block = rehearsal->before;
    fn->blocks.at[rehearsal->before].edge_count = 0;
    return rehearsal;
}

// The instructions are wiped, or the builder would share them with new ones in blocks of the same numbers.
void end_rehearsal(Lowering *l, const Rehearsal *rehearsal) {
    LirFunction *fn = l->builder.fn;
    for (LirValue value = rehearsal->first; value < rehearsal->end; value++)
        if (!is_invariant(l, rehearsal, value)) *lir_inst(fn, value) = (LirInst){LIR_NOTHING, .block = NO_BLOCK};
    fn->blocks.count = rehearsal->before + 1;
}

// Blocks are in reverse post-order, so a way round this one is an edge that jumps over it.
bool runs_on_every_trip(const Lowering *l, const Rehearsal *rehearsal, int block) {
    const LirBlock *blocks = l->builder.fn->blocks.at;
    for (const LirBlock *earlier = &blocks[rehearsal->header]; earlier < &blocks[block]; earlier++)
        for (int e = 0; e < earlier->edge_count; e++)
            if (earlier->edges[e].target > block) return false;
    return true;
}
