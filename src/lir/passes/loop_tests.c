// A counter that only decides when its loop ends gives way to a pointer that moves in step with it:
//
//   loop(i, p):  load p                             end = first p + (n - first i) * 4
//                again if i + 1 < n      becomes    loop(p):  load p
//                with i + 1, p + 4                            again if p + 4 < end
//
// That saves an addition of 64 bits on each trip. It is right only if `end` does not wrap. It cannot where every trip
// is made and accesses memory at the pointer, since no memory is that large.
#include "lir/analysis/facts.h"
#include "lir/builder.h"
#include "lir/passes/passes.h"

// With steps and offsets below this, a pointer into shared memory stays within a word that has a sign.
enum { MAX_DISTANCE = 1 << 28 };

// A counter that starts within so many bits cannot wrap in as many trips as memory has bytes.
enum { MAX_START_BITS = 48 };

// Only a bound on compile time: the test before a loop is looked for this many blocks up.
enum { MAX_BLOCKS_UP = 4 };

// A parameter of a loop's first block that goes up by a constant on each trip.
typedef struct {
    LirValue param, first, next;
    int64_t step; // 0 if it is no such parameter
} LirProgression;

typedef struct {
    LirProgression counter, pointer;
    bool is_shared; // the pointer's memory
} LirNewTest;

static LirProgression progression_at(const LirFunction *fn, int header, int position) {
    LirProgression found = {fn->blocks.at[header].params.at[position],
                            lir_incoming_edge(fn, header, 0)->args.at[position],
                            lir_incoming_edge(fn, header, 1)->args.at[position]};
    const LirInst *next = lir_inst(fn, found.next);
    bool adds_to_param = next->op == LIR_ADD && lir_same_type(next->type, LIR_I64) && next->args[0] == found.param;
    uint64_t step;
    if (adds_to_param && lir_constant_lane(fn, next->args[1], 64, &step) && step < MAX_DISTANCE)
        found.step = (int64_t)step;
    return found;
}

// The comparison a < b that a block branches on, or NULL.
static const LirInst *test_of(const LirFunction *fn, int block) {
    const LirInst *exit = lir_inst(fn, fn->blocks.at[block].exit);
    if (exit->op != LIR_BRANCH) return NULL;
    const LirInst *test = lir_inst(fn, exit->args[0]);
    return test->op == LIR_COMPARE && test->from == LANE_I64 && test->imm == LIR_SLT ? test : NULL;
}

// Whether control comes to a loop only if a < b. Folding may have turned that round, as b > a.
static bool is_entered_only_if_below(const LirFunction *fn, int header, LirValue a, LirValue b) {
    if (lir_word_facts(fn, a).high < lir_word_facts(fn, b).low) return true;
    int block = fn->blocks.at[header].dominator;
    for (int up = 0; up < MAX_BLOCKS_UP && block > 0; up++) {
        const LirBlock *before = &fn->blocks.at[fn->blocks.at[block].dominator];
        bool is_only_if_true =
            fn->blocks.at[block].predecessors.count == 1 && before->edge_count == 2 && before->edges[0].target == block;
        const LirInst *test = is_only_if_true ? lir_inst(fn, lir_inst(fn, before->exit)->args[0]) : NULL;
        if (test && test->op == LIR_COMPARE && test->from == LANE_I64) {
            if (test->imm == LIR_SLT && test->args[0] == a && test->args[1] == b) return true;
            if (test->imm == LIR_SGT && test->args[0] == b && test->args[1] == a) return true;
        }
        block = fn->blocks.at[block].dominator;
    }
    return false;
}

// Whether an innermost loop is left only at its end. A call might never return.
static bool makes_every_trip(const LirFunction *fn, int header) {
    int last = fn->blocks.at[header].loop_end;
    for (int b = header; b <= last; b++) {
        const LirBlock *block = &fn->blocks.at[b];
        if (block->loop != header || block->edge_count == 0) return false;
        for (int e = 0; e < block->edge_count && b < last; e++)
            if (block->edges[e].target > last) return false;
        for (int i = 0; i < block->insts.count; i++)
            if (lir_inst(fn, block->insts.at[i])->op == LIR_CALL) return false;
    }
    return true;
}

// For each value of a loop: an access at that address which every trip makes, or NULL.
static void find_sure_accesses(const LirFunction *fn, int header, const LirInst **access_at) {
    int last = fn->blocks.at[header].loop_end;
    for (int b = header; b <= last; b++) {
        const LirList *insts = &fn->blocks.at[b].insts;
        for (int i = 0; i < insts->count && lir_dominates(fn, b, last); i++) {
            const LirInst *inst = lir_inst(fn, insts->at[i]);
            bool is_access = inst->op == LIR_LOAD || inst->op == LIR_STORE;
            if (is_access && inst->imm > -MAX_DISTANCE && inst->imm < MAX_DISTANCE) access_at[inst->args[0]] = inst;
        }
    }
}

// The counter that a loop tests, if that is all that it is for and it needs 64 bits. Else its step is 0.
static LirProgression idle_counter(const LirFunction *fn, int header, const LirInst *test, const LirUses *uses) {
    for (int i = 0; i < fn->blocks.at[header].params.count; i++) {
        LirProgression counter = progression_at(fn, header, i);
        if (counter.next != test->args[0] || !counter.step) continue;
        bool is_idle = uses[counter.param].count == 1 && uses[counter.next].count == 2;
        bool is_narrow = facts_fit(lir_word_facts(fn, counter.next), 32, true);
        bool cannot_wrap = facts_fit(lir_word_facts(fn, counter.first), MAX_START_BITS, true);
        if (is_idle && !is_narrow && cannot_wrap) return counter;
    }
    return (LirProgression){0};
}

// Its pointer's step is 0 if the loop keeps its test. Shared memory goes first, as its addresses have only 32 bits.
static LirNewTest plan_test(const LirFunction *fn, int header, const LirUses *uses, const LirInst **access_at) {
    const LirBlock *start = &fn->blocks.at[header];
    const LirBlock *end = &fn->blocks.at[start->loop_end];
    const LirInst *test = test_of(fn, start->loop_end);
    LirNewTest plan = {0};
    bool has_one_way_in = start->predecessors.count == 2 && start->predecessors.at[0] == start->dominator;
    if (!test || !has_one_way_in || end->edges[0].target != header || end->edges[1].target <= start->loop_end)
        return plan;

    LirValue bound = test->args[1];
    plan.counter = idle_counter(fn, header, test, uses);
    if (!plan.counter.step || lir_inst(fn, bound)->block >= header) return plan;
    if (!is_entered_only_if_below(fn, header, plan.counter.first, bound) || !makes_every_trip(fn, header)) return plan;

    find_sure_accesses(fn, header, access_at);
    for (int i = 0; i < start->params.count && !plan.is_shared; i++) {
        LirProgression pointer = progression_at(fn, header, i);
        const LirInst *access = access_at[pointer.param];
        if (!access || !pointer.step || pointer.step % plan.counter.step) continue;
        plan.pointer = pointer;
        plan.is_shared = access->access.space == SPACE_SHARED;
    }
    return plan;
}

static LirValue emit_words(LirRebuild *r, LirOp op, LirValue a, LirValue b) {
    return lir_emit(&r->builder, (LirInst){op, LIR_I64, LIR_ARGS(a, b)});
}

static LirValue low_half(LirRebuild *r, LirValue word) {
    return lir_lanes(&r->builder, LIR_I32, (LirByte[]){{word, 0}, {word, 1}, {word, 2}, {word, 3}});
}

// The builder moves what is the same on every trip out of the loop.
static LirValue translate(LirRebuild *r, LirValue old) {
    const LirNewTest *plan = ((const LirNewTest **)r->user)[old];
    if (!plan) return lir_copy(r, old);

    LirValue bound = lir_mapped(r, lir_inst(r->old, old)->args[1]);
    LirValue span = emit_words(r, LIR_SUB, bound, lir_mapped(r, plan->counter.first));
    LirValue scale = lir_constant(&r->builder, LIR_I64, (uint64_t)(plan->pointer.step / plan->counter.step));
    LirValue bytes = emit_words(r, LIR_MUL, span, scale);
    LirValue end = emit_words(r, LIR_ADD, lir_mapped(r, plan->pointer.first), bytes);
    LirValue step = lir_constant(&r->builder, LIR_I64, (uint64_t)plan->pointer.step);
    LirValue next = emit_words(r, LIR_ADD, lir_mapped(r, plan->pointer.param), step);
    if (plan->is_shared) {
        next = low_half(r, next);
        end = low_half(r, end);
    }
    LirLane lane = lir_type(r->builder.fn, next).lane;
    return lir_emit(&r->builder, (LirInst){LIR_COMPARE, LIR_I32, lane, LIR_ARGS(next, end), .imm = LIR_SLT});
}

LirFunction *lir_test_pointers(LirFunction *fn) {
    const LirUses *uses = NULL;
    const LirInst **access_at = NULL;
    const LirNewTest **plans = NULL; // by the comparison that each replaces
    for (int b = 0; b < fn->blocks.count; b++) {
        if (fn->blocks.at[b].loop != b) continue;
        if (!uses) {
            uses = lir_count_uses(fn);
            access_at = NEW_ARRAY(fn->arena, const LirInst *, fn->insts.count);
        }
        LirNewTest plan = plan_test(fn, b, uses, access_at);
        if (!plan.pointer.step) continue;
        if (!plans) plans = NEW_ARRAY(fn->arena, const LirNewTest *, fn->insts.count);
        LirValue test = lir_inst(fn, fn->blocks.at[fn->blocks.at[b].loop_end].exit)->args[0];
        plans[test] = COPY_ARRAY(fn->arena, LirNewTest, &plan, 1);
    }
    return plans ? lir_rebuild(fn, translate, plans) : fn;
}
