// Changing a function in place. That suits a pass that touches little: the next rebuild folds what it leaves.
#include "lir/builder.h"

LirValue lir_replace_param(LirFunction *fn, int block, int position, LirInst inst) {
    LirValue old = fn->blocks.at[block].params.at[position];
    inst.block = block;
    inst.loc = lir_inst(fn, old)->loc;
    LirValue param = lir_new_inst(fn, &inst);

    // The two trade places.
    inst = *lir_inst(fn, param);
    *lir_inst(fn, param) = *lir_inst(fn, old);
    *lir_inst(fn, old) = inst;
    fn->blocks.at[block].params.at[position] = param;
    return old;
}

LirValue lir_add_param(LirFunction *fn, const LirEdge *edge, LirValue arg, LirValue elsewhere, LirType type) {
    for (int i = 0; i < fn->blocks.at[edge->target].predecessors.count; i++) {
        LirEdge *incoming = lir_incoming_edge(fn, edge->target, i);
        array_push(fn->arena, &incoming->args, incoming == edge ? arg : elsewhere);
    }
    return lir_new_param(fn, edge->target, type);
}

void lir_prepend(LirFunction *fn, int block, LirList insts) {
    LirList *old = &fn->blocks.at[block].insts;
    for (int i = 0; i < old->count; i++) array_push(fn->arena, &insts, old->at[i]);
    *old = insts;
}

void lir_drop_from(LirList *list, const bool *is_dropped) {
    int kept = 0;
    for (int i = 0; i < list->count; i++)
        if (!is_dropped[list->at[i]]) list->at[kept++] = list->at[i];
    list->count = kept;
}

LirValue lir_replaced(LirValue *replacement, LirValue value) {
    LirValue last = value;
    while (replacement[last]) last = replacement[last];
    while (value != last) { // so that no chain is walked twice
        LirValue next = replacement[value];
        replacement[value] = last;
        value = next;
    }
    return last;
}

static void substitute_in(LirValue *values, int count, LirValue *replacement) {
    for (int i = 0; i < count; i++) values[i] = lir_replaced(replacement, values[i]);
}

void lir_substitute(LirFunction *fn, const LirValue *replacement, int count) {
    LirValue *all = NEW_ARRAY(fn->arena, LirValue, fn->insts.count);
    memcpy(all, replacement, (size_t)count * sizeof *all);
    for (LirBlock *block = fn->blocks.at; block < fn->blocks.at + fn->blocks.count; block++) {
        for (int i = 0; i <= block->insts.count; i++) {
            LirInst *inst = lir_inst(fn, i < block->insts.count ? block->insts.at[i] : block->exit);
            substitute_in(inst->args, inst->count, all);
        }
        for (int e = 0; e < block->edge_count; e++)
            substitute_in(block->edges[e].args.at, block->edges[e].args.count, all);
    }
}
