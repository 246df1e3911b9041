// Unrolling a small loop. A core that does not reorder can overlap one trip with the next only if the scheduler has
// both in one block. Any core gains if the counting is a large part of a trip.
//
//   loop(left):                        test:  branch if four are left, many, one
//     ...                              many:  ... four times; branch if four more are left, many, rest
//     branch left > step, loop, exit   rest:  branch if any is left, one, done
//                                      one:   ... once; branch if any is left, one, done
//                                      done:  jump exit
//
// The old block becomes `done`, and its values become its parameters, so what follows the loop stays as it is.
// If the trips are known to be a multiple of the copies, `many` alone comes before it.
#include "lir/analysis/facts.h"
#include "lir/analysis/memory.h"
#include "lir/builder.h"
#include "lir/passes/passes.h"

enum { MAX_COPIES = 8 }; // with more, short loops would spend most of their trips in `one`

// The instructions that unrolling may add to one function. Beyond about this many, code outgrows the nearest cache.
enum { MAX_ADDED = 1 << 13 };

// The new blocks, in order, before the old one.
enum { TEST, MANY, REST, ONE, ADDED_BLOCKS };

typedef struct {
    int copies;  // 0 if the loop stays as it is
    int counter; // the position of the parameter that counts down
    uint64_t step;
    bool is_exact; // the copies divide the trips
} UnrollPlan;

typedef struct {
    LirBuilder builder;
    int done; // the old block's number
    LirBlock old;
    LirList values;   // of the old block
    LirValue *mapped; // for those: what stands for each in the copy at hand
} Unroller;

// Which loops

// Whether it ends in `branch left > step, itself(left - step), exit`, without a sign and for a constant step.
static bool counts_down(const LirFunction *fn, int number, UnrollPlan *plan) {
    const LirBlock *block = &fn->blocks.at[number];
    if (block->edge_count != 2 || block->edges[0].target != number || block->predecessors.count != 2) return false;
    const LirInst *test = lir_inst(fn, lir_inst(fn, block->exit)->args[0]);
    if (test->op != LIR_COMPARE || test->imm != LIR_UGT || test->from != LANE_I64) return false;
    if (!lir_constant_lane(fn, test->args[1], 64, &plan->step) || !plan->step || plan->step > UINT32_MAX) return false;

    for (plan->counter = 0; plan->counter < block->params.count; plan->counter++)
        if (block->params.at[plan->counter] == test->args[0])
            return lir_is_difference(fn, block->edges[0].args.at[plan->counter], test->args[0], test->args[1]);
    return false;
}

static UnrollPlan plan_for(const LirFunction *fn, int number) {
    const LirBlock *block = &fn->blocks.at[number];
    UnrollPlan plan = {0};
    if (block->insts.count > fn->target->small_loop_size || !counts_down(fn, number, &plan)) return plan;
    for (int i = 0; i < block->insts.count; i++) {
        int op = lir_inst(fn, block->insts.at[i])->op;
        if (lir_op_is(op, LIR_FENCE) && op != LIR_PREFETCH) return plan; // nothing would pass it
    }

    IntFacts left = lir_word_facts(fn, lir_incoming_edge(fn, number, 0)->args.at[plan.counter]);
    int64_t most_trips = left.low < 0 ? INT64_MAX : left.high / (int64_t)plan.step;
    int copies = (int)min64(fn->target->unrolled_size / block->insts.count, min64(MAX_COPIES, most_trips));
    if (copies < 2) return plan;

    // A divisor of the trips is worth up to half of the copies.
    bool has_known_trips = facts_are_exact(left) && left.low > 0 && left.low % (int64_t)plan.step == 0;
    for (plan.copies = copies; has_known_trips && plan.copies >= 2 && 2 * plan.copies >= copies; plan.copies--) {
        plan.is_exact = most_trips % plan.copies == 0;
        if (plan.is_exact) return plan;
    }
    plan.copies = 1 << log2_floor((uint64_t)copies);
    return plan;
}

static int added_blocks(UnrollPlan plan) {
    if (!plan.copies) return 0;
    return plan.is_exact ? 1 : ADDED_BLOCKS;
}

// Copies of the body

static LirValue mapped(const Unroller *u, LirValue old) { return u->mapped[old] ? u->mapped[old] : old; }

static LirList copy_of(const Unroller *u, LirList list) {
    return (LirList){COPY_ARRAY(u->builder.fn->arena, LirValue, list.at, list.count), list.count, list.count};
}

static LirList all_mapped(const Unroller *u, LirList old) {
    LirList list = copy_of(u, old);
    for (int i = 0; i < list.count; i++) list.at[i] = mapped(u, list.at[i]);
    return list;
}

// An access takes over what earlier copies have added to its pointer.
static void fold_offset(const LirFunction *fn, LirInst *access) {
    const LirInst *sum = lir_inst(fn, access->args[0]);
    uint64_t offset;
    if (sum->op != LIR_ADD || !lir_same_type(sum->type, LIR_I64) || !lir_constant_lane(fn, sum->args[1], 64, &offset))
        return;
    access->args[0] = sum->args[0];
    access->imm = (int64_t)((uint64_t)access->imm + offset);
}

static void copy_body(Unroller *u, LirList arguments) {
    LirFunction *fn = u->builder.fn;
    for (int i = 0; i < arguments.count; i++) u->mapped[u->old.params.at[i]] = arguments.at[i];
    for (int i = 0; i < u->old.insts.count; i++) {
        LirInst inst = *lir_inst(fn, u->old.insts.at[i]);
        inst.args = COPY_ARRAY(fn->arena, LirValue, inst.args, inst.count);
        for (int a = 0; a < inst.count; a++) inst.args[a] = mapped(u, inst.args[a]);
        if (inst.op == LIR_LOAD || inst.op == LIR_STORE) fold_offset(fn, &inst);
        u->builder.loc = inst.loc;
        u->mapped[u->old.insts.at[i]] = lir_emit(&u->builder, inst);
    }
}

// The new blocks

static LirList start_with_params(Unroller *u, int block) {
    LirFunction *fn = u->builder.fn;
    u->builder.block = block;
    for (int i = 0; i < u->old.params.count; i++) lir_new_param(fn, block, lir_type(fn, u->old.params.at[i]));
    return copy_of(u, fn->blocks.at[block].params);
}

static void end_with_branch(Unroller *u, LirValue condition, LirEdge if_true, LirEdge if_false) {
    u->builder.loc = lir_inst(u->builder.fn, u->old.exit)->loc;
    lir_exit(&u->builder, (LirInst){LIR_BRANCH, LIR_ARGS(condition)});
    LirBlock *block = &u->builder.fn->blocks.at[u->builder.block];
    block->edge_count = 2;
    block->edges[0] = if_true;
    block->edges[1] = if_false;
}

static LirValue compare(Unroller *u, LirCondition condition, LirValue left, uint64_t bound) {
    LirValue constant = lir_constant(&u->builder, LIR_I64, bound);
    return lir_emit(&u->builder, (LirInst){LIR_COMPARE, LIR_I32, LANE_I64, LIR_ARGS(left, constant), .imm = condition});
}

static LirValue plus(Unroller *u, LirValue value, uint64_t number) {
    LirValue constant = lir_constant(&u->builder, LIR_I64, number);
    return lir_binary(&u->builder, LIR_ADD, LIR_I64, value, constant);
}

static LirEdge edge_to_done(Unroller *u) { return (LirEdge){u->done, all_mapped(u, u->values)}; }

// Gives the arguments for the trip after them.
static LirList copy_bodies(Unroller *u, LirList arguments, int copies) {
    for (int copy = 0; copy < copies; copy++) {
        copy_body(u, arguments);
        arguments = all_mapped(u, u->old.edges[0].args);
    }
    return arguments;
}

// A loop whose trips are a multiple of its copies.
static void make_whole(Unroller *u, int block, UnrollPlan plan, int copies) {
    uint64_t all = plan.step * (uint64_t)copies;
    LirList params = start_with_params(u, block);
    LirList next = copy_bodies(u, params, copies);
    LirValue left = params.at[plan.counter];
    next.at[plan.counter] = plus(u, left, -all);
    end_with_branch(u, compare(u, LIR_UGT, left, all), (LirEdge){block, next}, edge_to_done(u));
}

// `many` counts what is left beyond all but one of its copies, so that it too can end in one subtraction.
static void make_many(Unroller *u, int first, UnrollPlan plan) {
    uint64_t all = plan.step * (uint64_t)plan.copies;
    uint64_t all_but_one = all - plan.step;
    LirList next = start_with_params(u, first + TEST);
    LirEdge to_one = {first + ONE, copy_of(u, next)};
    LirValue left = next.at[plan.counter];
    next.at[plan.counter] = plus(u, left, -all_but_one);
    end_with_branch(u, compare(u, LIR_UGT, left, all_but_one), (LirEdge){first + MANY, next}, to_one);

    next = start_with_params(u, first + MANY);
    LirValue beyond = next.at[plan.counter];
    next.at[plan.counter] = plus(u, beyond, all_but_one);
    next = copy_bodies(u, next, plan.copies);
    next.at[plan.counter] = plus(u, beyond, -all);
    LirEdge to_rest = {first + REST, copy_of(u, next)};
    end_with_branch(u, compare(u, LIR_UGT, beyond, all), (LirEdge){first + MANY, next}, to_rest);

    // The last copy's values that go round the loop come as parameters, so that `many` is a loop like any other.
    next = start_with_params(u, first + REST);
    for (int i = 0; i < next.count; i++) {
        LirValue carried = u->old.edges[0].args.at[i];
        if (i != plan.counter && u->mapped[carried]) u->mapped[carried] = next.at[i];
    }
    left = plus(u, next.at[plan.counter], all_but_one);
    next.at[plan.counter] = left;
    LirValue has_any = compare(u, LIR_SGT, left, 0); // it is small, and may have gone below zero
    end_with_branch(u, has_any, (LirEdge){first + ONE, next}, edge_to_done(u));
}

static void make_done(Unroller *u) {
    int number = u->done;
    LirFunction *fn = u->builder.fn;
    for (int i = 0; i < u->values.count; i++) {
        LirInst *inst = lir_inst(fn, u->values.at[i]);
        *inst = (LirInst){LIR_PARAM, inst->type, .block = number, .loc = inst->loc};
        u->mapped[u->values.at[i]] = 0;
    }
    fn->blocks.at[number] = (LirBlock){.params = u->values, .edge_count = 1, .edges = {u->old.edges[1]}};
    u->builder.block = number;
    lir_exit(&u->builder, (LirInst){LIR_JUMP});
}

static void unroll(LirFunction *fn, int first, UnrollPlan plan, LirValue *mapped) {
    int done = first + added_blocks(plan);
    Unroller u = {{fn}, done, fn->blocks.at[done], .mapped = mapped};
    u.builder.loc = lir_inst(fn, u.old.exit)->loc;
    for (int i = 0; i < u.old.params.count; i++) array_push(fn->arena, &u.values, u.old.params.at[i]);
    for (int i = 0; i < u.old.insts.count; i++)
        if (!lir_op_is(lir_inst(fn, u.old.insts.at[i])->op, LIR_WRITES | LIR_FENCE))
            array_push(fn->arena, &u.values, u.old.insts.at[i]);
    if (plan.is_exact) {
        make_whole(&u, first, plan, plan.copies);
    } else {
        make_many(&u, first, plan);
        make_whole(&u, first + ONE, plan, 1);
    }
    fn->blocks.at[plan.is_exact ? first : first + MANY].copies = (uint8_t)plan.copies;
    make_done(&u);
}

// Puts empty blocks before each loop that has a plan. `starts` has the number that an edge to each old block now gets.
static void spread_blocks(LirFunction *fn, const UnrollPlan *plans, const int *starts) {
    const LirBlock *old = fn->blocks.at;
    int count = fn->blocks.count;
    memset(&fn->blocks, 0, sizeof fn->blocks);
    for (int b = 0; b < count; b++) {
        for (int i = 0; i < added_blocks(plans[b]); i++) lir_new_block(fn);
        LirBlock block = old[b];
        for (int e = 0; e < block.edge_count; e++) block.edges[e].target = starts[block.edges[e].target];
        array_push(fn->arena, &fn->blocks, block);
    }
    for (LirInst *inst = fn->insts.at; inst < fn->insts.at + fn->insts.count; inst++)
        if (inst->block != NO_BLOCK) inst->block = starts[inst->block + 1] - 1;
}

void lir_unroll_loops(LirFunction *fn) {
    if (!fn->target->unrolled_size) return;
    int count = fn->blocks.count;
    UnrollPlan *plans = NEW_ARRAY(fn->arena, UnrollPlan, count);
    int *starts = NEW_ARRAY(fn->arena, int, count + 1);
    for (int b = 0, added = 0; b < count; b++) {
        if (added < MAX_ADDED) plans[b] = plan_for(fn, b);
        added += plans[b].copies * fn->blocks.at[b].insts.count;
        starts[b + 1] = starts[b] + 1 + added_blocks(plans[b]);
    }
    if (starts[count] == count) return;

    spread_blocks(fn, plans, starts);
    LirValue *mapped = NEW_ARRAY(fn->arena, LirValue, fn->insts.count);
    for (int b = 0; b < count; b++)
        if (plans[b].copies) unroll(fn, starts[b], plans[b], mapped);
    lir_analyze_flow(fn);
    lir_sweep(fn);
    lir_locate_accesses(fn); // what held of two accesses in one trip does not hold between copies
}
