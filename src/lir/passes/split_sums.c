// A loop that would wait for one long chain of additions keeps several sums, and adds them up at the end.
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
enum { PER_INTEGER_LINK = 6, PER_FLOAT_LINK = 12 };

static bool only_accumulates(const LirFunction *fn, const LirChain *chain, LirType type) {
    LirValue before = chain->param;
    for (int i = 0; i < chain->count; before = chain->links[i++]) {
        const LirInst *link = lir_inst(fn, chain->links[i]);
        const LirValue *accumulator = lir_accumulator(link);
        if (!accumulator || !lir_same_type(link->type, type)) return false;
        for (const LirValue *arg = link->args; arg < link->args + link->count; arg++)
            if ((*arg == before) != (arg == accumulator)) return false;
    }
    return true;
}

// Takes every `stride`-th link from `first` on as a chain of its own, which starts from `sum`. Gives its last.
static LirValue relink(LirFunction *fn, const LirChain *chain, int first, int stride, LirValue sum) {
    for (int i = first; i < chain->count; i += stride) {
        *lir_accumulator(lir_inst(fn, chain->links[i])) = sum;
        sum = chain->links[i];
    }
    return sum;
}

static void split_chain(LirFunction *fn, const LirLoop *loop, int position, const LirChain *chain, int sums) {
    LirType type = lir_type(fn, chain->links[0]);
    LirOp add = lane_is_float(type.lane) ? LIR_FADD : LIR_ADD;
    LirValue zero = lir_neutral_constant(&(LirBuilder){fn}, add, type);
    int after = loop->exit->target;

    LirValue last = relink(fn, chain, 0, sums, chain->param);
    loop->back->args.at[position] = loop->exit->args.at[chain->exit_position] = last;
    for (int first = 1; first < sums; first++) {
        LirValue param = lir_add_param(fn, loop->back, zero, zero, type);
        last = array_last(&loop->back->args) = relink(fn, chain, first, sums, param);

        LirValue part = lir_add_param(fn, loop->exit, last, zero, type);
        LirInst sum = {add, type, .may_reorder = add == LIR_FADD, LIR_ARGS(part, part)};
        LirValue total = lir_replace_param(fn, after, chain->exit_position, sum);
        lir_inst(fn, total)->args[0] = fn->blocks.at[after].params.at[chain->exit_position];
        LirList one = {0};
        array_push(fn->arena, &one, total);
        lir_prepend(fn, after, one);
    }
}

static int carried_vectors(const LirFunction *fn, const LirBlock *block) {
    int count = 0;
    for (int i = 0; i < block->params.count; i++) count += !lir_is_int_scalar(lir_type(fn, block->params.at[i]));
    return count;
}

// Widenings and multiplications mostly become part of the additions that use them.
static int size_of_trip(const LirFunction *fn, const LirBlock *block) {
    int size = 1; // the branch
    for (int i = 0; i < block->insts.count; i++) {
        int op = lir_inst(fn, block->insts.at[i])->op;
        size += op != LIR_SWIDEN && op != LIR_UWIDEN && op != LIR_FWIDEN && op != LIR_MUL && op != LIR_FMUL;
    }
    return size;
}

static void split_sums_of_loop(LirFunction *fn, const LirLoop *loop, LirLazyUses *uses) {
    const LirBlock *block = &fn->blocks.at[loop->header];
    int most = ENOUGH_SUMS / (int)max64(1, carried_vectors(fn, block));
    for (int i = 0, count = block->params.count; i < count && most > 1; i++) {
        const LirInst *last = lir_inst(fn, loop->back->args.at[i]);
        LirChain chain;
        if (last->type.form == FORM_SCALAR || !lir_accumulator(last)) continue;
        if (!lir_find_chain(fn, uses, loop, i, &chain) || !only_accumulates(fn, &chain, last->type)) continue;

        int wait = chain.count * (lane_is_float(last->type.lane) ? PER_FLOAT_LINK : PER_INTEGER_LINK);
        int sums = (int)min64(divide_up(wait, size_of_trip(fn, block)), min64(most, chain.count));
        if (sums > 1) split_chain(fn, loop, i, &chain, sums);
    }
}

void lir_split_sums(LirFunction *fn) {
    LirLazyUses uses = {0};
    LirLoop loop;
    for (int b = 0; b < fn->blocks.count && fn->target->has_integer_vectors; b++)
        if (lir_find_loop(fn, b, &loop) && loop.latch == b && lir_has_plain_exit(fn, &loop))
            split_sums_of_loop(fn, &loop, &uses);
}
