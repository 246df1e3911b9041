// What a loop carries leaves it as a parameter, even where only one edge leads on. The passes that change what is
// carried then need change only that edge, and no later user.
//
//   branch ^loop(%next), ^after             branch ^loop(%next), ^after(%next)
//   ^after:  use %next              =>      ^after(%result):  use %result
#include "lir/analysis/chains.h"
#include "lir/passes/passes.h"

enum { MAX_CARRIED = 256 }; // only bounds the time

typedef struct {
    LirFunction *fn;
    LirValue *results; // for each value: the parameter as which it leaves its loop, or 0. NULL until there is one
    int count;         // of the values that it covers
} LoopResults;

static void use_results(const LoopResults *r, int block, LirValue *values, int count) {
    for (LirValue *value = values; value < values + count; value++)
        while (*value < r->count && r->results[*value]) {
            LirValue result = r->results[*value];
            if (!lir_dominates(r->fn, lir_inst(r->fn, result)->block, block)) break;
            *value = result;
        }
}

static void use_results_in_block(const LoopResults *r, int number) {
    const LirBlock *block = &r->fn->blocks.at[number];
    for (int i = 0; i <= block->insts.count; i++) {
        LirInst *inst = lir_inst(r->fn, i < block->insts.count ? block->insts.at[i] : block->exit);
        use_results(r, number, inst->args, inst->count);
    }
    for (int e = 0; e < block->edge_count; e++)
        use_results(r, number, block->edges[e].args.at, block->edges[e].args.count);
}

static void note_result(LoopResults *r, LirValue value, LirValue result) {
    if (value >= r->count) {
        LirValue *more = NEW_ARRAY(r->fn->arena, LirValue, 2 * r->fn->insts.count);
        for (int i = 0; i < r->count; i++) more[i] = r->results[i];
        *r = (LoopResults){r->fn, more, 2 * r->fn->insts.count};
    }
    r->results[value] = result;
}

// Counters and pointers stay as they are.
static void pass_results(LoopResults *r, const LirLoop *loop) {
    LirFunction *fn = r->fn;
    if (fn->blocks.at[loop->exit->target].predecessors.count != 1 || loop->back->args.count > MAX_CARRIED) return;
    for (int i = 0; i < loop->back->args.count; i++) {
        LirValue value = loop->back->args.at[i];
        LirType type = lir_type(fn, value);
        bool is_passed = lir_position_in(loop->exit, value) >= 0;
        if (is_passed || lir_same_type(type, LIR_I64) || lir_is_invariant(fn, loop, value)) continue;
        note_result(r, value, lir_add_param(fn, loop->exit, value, value, type));
    }
}

void lir_pass_loop_results(LirFunction *fn) {
    LoopResults r = {fn};
    LirLoop loop;
    for (int b = 0; b < fn->blocks.count && fn->target->has_integer_vectors; b++) {
        if (r.results) use_results_in_block(&r, b);
        int header = fn->blocks.at[b].loop;
        bool is_latch = header != NO_BLOCK && fn->blocks.at[header].loop_end == b && lir_find_loop(fn, header, &loop);
        if (is_latch && lir_has_plain_exit(fn, &loop)) pass_results(&r, &loop);
    }
}
