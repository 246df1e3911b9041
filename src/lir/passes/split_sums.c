// A loop that would wait for one long chain of additions keeps several sums, and adds them up at the end. The same goes
// for maxima and the like.
//
//   ^loop(%x):                         ^loop(%x, %y):
//     %x1 = sdot %x, %a, %b      =>      %x1 = sdot %x, %a, %b
//     %x2 = sdot %x1, %c, %d             %y1 = sdot %y, %c, %d
//   ^after(%x2)                        ^after:  add %x1, %y1
#include "lir/analysis/chains.h"
#include "lir/passes/passes.h"

// With this many sums, every pipe of the widest core has work in each cycle.
enum { ENOUGH_SUMS = 8 };

// While one link waits for that before it, a core could start about this many instructions.
static int wait_for_link(const LirFunction *fn, const LirChain *chain) {
    enum { PER_CYCLE = 6 };
    if (lir_inst(fn, chain->links[0].value)->op == LIR_BFDOT) return 3 * PER_CYCLE;
    return chain->op == LIR_ADD ? PER_CYCLE : 2 * PER_CYCLE;
}

// Takes every `stride`-th link from `first` on as a chain of its own, which starts from `sum`. Gives its last.
static LirValue relink(LirFunction *fn, const LirChain *chain, int first, int stride, LirValue sum) {
    for (int i = first; i < chain->count; i += stride) {
        lir_relink(fn, chain->links[i], sum);
        sum = chain->links[i].value;
    }
    return sum;
}

// After the loop, combines one more sum with the chain's own.
static void join_after_loop(LirFunction *fn, const LirLoop *loop, const LirChain *chain, LirValue other) {
    int after = loop->exit->target;
    LirInst join = {chain->op, chain->type, .may_reorder = lane_is_float(chain->type.lane), LIR_ARGS(0, other)};
    LirList total = {0};
    array_push(fn->arena, &total, lir_replace_param(fn, after, chain->exit_position, join));
    lir_inst(fn, total.at[0])->args[0] = fn->blocks.at[after].params.at[chain->exit_position];
    lir_prepend(fn, after, total);
}

static void split_chain(LirFunction *fn, const LirLoop *loop, const LirChain *chain, int sums) {
    LirValue nothing = lir_neutral_constant(&(LirBuilder){fn}, chain->op, chain->type);
    LirValue last = relink(fn, chain, 0, sums, chain->param);
    loop->back->args.at[chain->position] = loop->exit->args.at[chain->exit_position] = last;
    for (int first = 1; first < sums; first++) {
        last = relink(fn, chain, first, sums, lir_add_param(fn, loop->back, nothing, nothing, chain->type));
        array_last(&loop->back->args) = last;
        join_after_loop(fn, loop, chain, lir_add_param(fn, loop->exit, last, nothing, chain->type));
    }
}

static bool can_be_split(const LirChain *chain) {
    for (int i = 0; i < chain->count; i++)
        if (chain->links[i].makes_quiet) return false;
    return chain->type.form == FORM_VECTOR || chain->type.form == FORM_SCALABLE;
}

// Widenings and multiplications mostly become part of the additions that use them.
static int size_of_trip(const LirFunction *fn, const LirBlock *block) {
    int size = 1; // the branch
    for (int i = 0; i < block->insts.count; i++) {
        int op = lir_inst(fn, block->insts.at[i])->op;
        bool is_absorbed = lir_is_widening(op) || op == LIR_MUL || op == LIR_FMUL;
        size += !is_absorbed;
    }
    return size;
}

static void split_sums_of_loop(LirFunction *fn, const LirLoop *loop, LirLazyUses *uses) {
    const LirBlock *block = &fn->blocks.at[loop->header];
    int most = ENOUGH_SUMS / (int)max64(1, lir_carried_vectors(fn, loop));
    for (int i = 0, count = block->params.count; i < count && most > 1; i++) {
        LirChain chain;
        if (!lir_find_chain(fn, uses, loop, i, &chain) || !can_be_split(&chain)) continue;
        int wait = chain.count * wait_for_link(fn, &chain);
        int sums = (int)min64(divide_up(wait, size_of_trip(fn, block)), min64(most, chain.count));
        if (sums > 1) split_chain(fn, loop, &chain, sums);
    }
}

void lir_split_sums(LirFunction *fn) {
    LirLazyUses uses = {0};
    LirLoop loop;
    for (int b = 0; b < fn->blocks.count && fn->target->has_integer_vectors; b++)
        if (lir_find_loop(fn, b, &loop) && loop.latch == b && lir_has_plain_exit(fn, &loop))
            split_sums_of_loop(fn, &loop, &uses);
}
