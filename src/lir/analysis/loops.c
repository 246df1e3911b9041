#include "lir/analysis/loops.h"

static void find_counter(const LirFunction *fn, LirLoop *loop) {
    const LirList *params = &fn->blocks.at[loop->header].params;
    for (int i = 0; i < params->count; i++) {
        const LirInst *next = lir_inst(fn, loop->back->args.at[i]);
        bool are_words = lir_same_type(next->type, LIR_I64) && lir_same_type(lir_type(fn, params->at[i]), LIR_I64);
        bool is_bumped = next->op == LIR_ADD && next->args[0] == params->at[i];
        if (!are_words || !is_bumped || !lir_is_invariant(fn, loop, next->args[1])) continue;
        loop->counter = params->at[i];
        loop->step = next->args[1];
        loop->counter_position = i;
        return;
    }
}

bool lir_find_loop(const LirFunction *fn, int header, LirLoop *loop) {
    const LirBlock *block = &fn->blocks.at[header];
    if (block->loop != header || block->predecessors.count != 2) return false;
    int before = block->predecessors.at[0];
    int latch = block->predecessors.at[1];
    bool has_one_way_in = before == block->dominator && fn->blocks.at[before].loop == block->outer_loop;
    if (!has_one_way_in || latch != block->loop_end) return false;

    *loop = (LirLoop){before, header, latch, lir_incoming_edge(fn, header, 0), lir_incoming_edge(fn, header, 1)};
    LirBlock *last = &fn->blocks.at[latch];
    if (last->edge_count == 2) loop->exit = &last->edges[loop->back == &last->edges[0]];
    find_counter(fn, loop);
    return true;
}

int lir_carried_vectors(const LirFunction *fn, const LirLoop *loop) {
    const LirList *params = &fn->blocks.at[loop->header].params;
    int count = 0;
    for (int i = 0; i < params->count; i++) count += !lir_is_int_scalar(lir_type(fn, params->at[i]));
    return count;
}
