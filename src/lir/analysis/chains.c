#include "lir/analysis/chains.h"

bool lir_has_plain_exit(const LirFunction *fn, const LirLoop *loop) {
    if (!loop->exit) return false;
    int after = loop->exit->target;
    return after > loop->latch && fn->blocks.at[after].loop != after;
}

static int position_in(const LirEdge *edge, LirValue value) {
    for (int i = 0; i < edge->args.count; i++)
        if (edge->args.at[i] == value) return i;
    return -1;
}

// 0 if it has several.
static LirValue only_user(const LirFunction *fn, LirUses uses, LirValue value) {
    const LirInst *user = lir_inst(fn, uses.user);
    int count = 0;
    for (int i = 0; i < user->count; i++) count += user->args[i] == value;
    return count == uses.count ? uses.user : 0;
}

bool lir_find_chain(const LirFunction *fn, LirLazyUses *uses, const LirLoop *loop, int position, LirChain *chain) {
    LirValue last = loop->back->args.at[position];
    chain->param = fn->blocks.at[loop->header].params.at[position];
    chain->count = 0;
    chain->exit_position = position_in(loop->exit, last);
    if (chain->exit_position < 0 || last == chain->param) return false;

    if (!uses->of) *uses = (LirLazyUses){lir_count_uses(fn), fn->insts.count};
    if (chain->param >= uses->count || last >= uses->count || uses->of[last].count != 2) return false;
    for (LirValue value = chain->param; value != last;) {
        value = only_user(fn, uses->of[value], value);
        if (!value || chain->count == MAX_LINKS) return false;
        chain->links[chain->count++] = value;
    }
    return true;
}
