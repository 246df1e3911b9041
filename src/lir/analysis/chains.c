#include "lir/analysis/chains.h"

bool lir_may_be_reordered(const LirInst *inst) {
    bool rounds = inst->op == LIR_FADD || inst->op == LIR_FMUL;
    return lir_op_is(inst->op, LIR_ASSOCIATES) || (rounds && inst->may_reorder);
}

bool lir_has_plain_exit(const LirFunction *fn, const LirLoop *loop) {
    if (!loop->exit) return false;
    int after = loop->exit->target;
    return after > loop->latch && fn->blocks.at[after].loop != after;
}

int lir_position_in(const LirEdge *edge, LirValue value) {
    for (int i = 0; i < edge->args.count; i++)
        if (edge->args.at[i] == value) return i;
    return -1;
}

// That of the chains which it could be a link of, or LIR_NOTHING.
static LirOp op_of_link(const LirInst *inst) {
    if (lir_accumulator(inst)) return lane_is_float(inst->type.lane) ? LIR_FADD : LIR_ADD;
    return lir_may_be_reordered(inst) ? inst->op : LIR_NOTHING;
}

// Adds the one user of `before` to the chain. Gives false if it has others, or if that is no link.
static bool add_link(const LirFunction *fn, LirChain *chain, LirValue before, LirUses uses) {
    const LirInst *inst = lir_inst(fn, uses.user);
    if (chain->count == MAX_LINKS || op_of_link(inst) != chain->op || !lir_same_type(inst->type, chain->type))
        return false;
    LirLink link = {uses.user};
    int count = 0;
    for (int i = 0; i < inst->count; i++) {
        if (inst->args[i] != before) continue;
        link.position = i;
        count++;
    }
    link.makes_quiet = count == 2 && (inst->op == LIR_FMINNUM || inst->op == LIR_FMAXNUM);
    if (count != uses.count || (count > 1 && !link.makes_quiet)) return false;
    chain->links[chain->count++] = link;
    return inst->op == chain->op || lir_accumulator(inst) == &inst->args[link.position];
}

bool lir_find_chain(const LirFunction *fn, LirLazyUses *uses, const LirLoop *loop, int position, LirChain *chain) {
    LirValue last = loop->back->args.at[position];
    chain->op = op_of_link(lir_inst(fn, last));
    chain->type = lir_type(fn, last);
    chain->param = fn->blocks.at[loop->header].params.at[position];
    chain->position = position;
    chain->exit_position = chain->op ? lir_position_in(loop->exit, last) : -1;
    chain->count = 0;
    if (chain->exit_position < 0) return false;

    if (!uses->of) *uses = (LirLazyUses){lir_count_uses(fn), fn->insts.count};
    if (chain->param >= uses->count || last >= uses->count || uses->of[last].count != 2) return false;
    for (LirValue value = chain->param; value != last; value = chain->links[chain->count - 1].value)
        if (!add_link(fn, chain, value, uses->of[value])) return false;
    return true;
}

void lir_relink(LirFunction *fn, LirLink link, LirValue before) {
    LirValue *args = lir_inst(fn, link.value)->args;
    args[link.position] = before;
    if (link.makes_quiet) args[0] = before;
}
