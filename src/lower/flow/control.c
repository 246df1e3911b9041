// Regions of several blocks, and the ops of scf and affine that hold regions.
#include "lower/flow/control.h"

#include "dialect/llvm.h"
#include "dialect/vector.h"
#include "ir/dominance.h"
#include "lower/flow/call.h"
#include "lower/memory/memref.h"
#include "lower/values/compute.h"

// A loop with constant bounds is unrolled if it has no more trips, and then makes no more ops.
enum { MAX_UNROLLED_TRIPS = 8, MAX_UNROLLED_OPS = 128, LANES_OF_ONE_OP = 256 };

// They are the last ones, as a loop binds its counters itself.
static void bind_arguments(Lowering *l, const Block *block, Vals vals) {
    for (int i = 0; i < vals.count; i++)
        bind_value(l, block->arguments.at[block->arguments.count - vals.count + i], vals.at[i]);
}

// Gives the operands of its terminator.
static Vals lower_block(Lowering *l, const Block *block, Vals arguments) {
    const Op *around = l->op;
    bind_arguments(l, block, arguments);
    lower_ops(l, block);
    l->op = around;
    return vals_of(l, op_all_operands(block->last));
}

// Goes to `label` if `flag` is `number`, and else goes on.
static void branch_if_equal(Lowering *l, Val flag, uint64_t number, Label *label, Vals vals) {
    Label next = {0};
    branch(l, condition_of(l, compared_to(l, LIR_EQ, flag, number)), label, vals, &next, (Vals){0});
    enter(l, &next);
}

static Vals successor_vals(Lowering *l, int successor) { return vals_of(l, op_successor_operands(l->op, successor)); }

static void lower_terminator(Lowering *l, const Op *op, Label *labels, Label *yield) {
    begin_op(l, op);
    switch (op_meaning(op)) {
    case CF_SWITCH:
        for (int i = 1; i < op->successor_count; i++)
            branch_if_equal(l, operand(l, 0), attr_lane(op_attr(op, "case_values"), i - 1),
                            &labels[op_successors(op)[i]->number], successor_vals(l, i));
        // fall through
    case CF_BR: jump(l, &labels[op_successors(op)[0]->number], successor_vals(l, 0)); break;
    case CF_COND_BR: {
        LirValue condition = condition_of(l, operand(l, 0));
        Vals if_true = successor_vals(l, 0);
        branch(l, condition, &labels[op_successors(op)[0]->number], if_true, &labels[op_successors(op)[1]->number],
               successor_vals(l, 1));
        break;
    }
    case GPU_YIELD:
    case SCF_YIELD: jump(l, yield, all_operands(l)); break;
    case GPU_RETURN:
    case FUNC_RETURN: return_values(l, all_operands(l)); break;
    case UB_UNREACHABLE: lir_exit(&l->builder, (LirInst){LIR_TRAP}); break;
    default: lower_fail(l, "cannot be compiled");
    }
}

void lower_region(Lowering *l, const Region *region, Vals arguments, Label *yield) {
    Dominance order = dominance_of(l->arena, region);
    Label *labels = NEW_ARRAY(l->arena, Label, order.count);
    bool *is_jumped_back_to = NEW_ARRAY(l->arena, bool, order.count);
    for (int b = 0; b < order.count; b++)
        for (int i = 0; i < order.blocks[b]->last->successor_count; i++) {
            int target = op_successors(order.blocks[b]->last)[i]->number;
            is_jumped_back_to[target] |= target <= b;
        }
    for (int b = 0; b < order.count; b++) {
        if (b) arguments = (is_jumped_back_to[b] ? enter_loop : enter)(l, &labels[b]);
        bind_arguments(l, order.blocks[b], arguments);
        lower_ops(l, order.blocks[b]);
        lower_terminator(l, order.blocks[b]->last, labels, yield);
    }
}

static Vals lower_execute_region(Lowering *l, const Op *op) {
    Label start = {0}, yield = {0};
    bool yields = false;
    Dominance order = dominance_of(l->arena, &op_regions(op)[0]);
    for (int b = 0; b < order.count; b++) yields |= order.blocks[b]->last->kind == SCF_YIELD;
    if (!yields) {
        // What follows can never run. An edge that is never taken spares every other step from having to know that.
        Val *nothing = NEW_ARRAY(l->arena, Val, op->result_count);
        for (int i = 0; i < op->result_count; i++) nothing[i] = poison_val(l, op_result(op, i)->type);
        branch(l, truth(l, true), &start, (Vals){0}, &yield, (Vals){nothing, op->result_count});
        enter(l, &start);
    }
    lower_region(l, &op_regions(op)[0], (Vals){0}, &yield);
    return enter(l, &yield);
}

static Vals lower_arm_of_if(Lowering *l, const Op *op, int region) {
    return op_body(op, region) ? lower_block(l, op_body(op, region), (Vals){0}) : (Vals){0};
}

static Vals lower_if(Lowering *l, const Op *op, LirValue condition) {
    if (condition == truth(l, true) || condition == truth(l, false))
        return lower_arm_of_if(l, op, condition == truth(l, false));
    Fork fork = begin_fork(l, condition);
    else_fork(l, &fork, lower_arm_of_if(l, op, 0));
    return end_fork(l, &fork, lower_arm_of_if(l, op, 1));
}

static LirValue is_in_set(Lowering *l, const Attr *set, Uses operands) {
    LirValues constraints = affine_results(l, set->map, operands);
    LirValue holds = truth(l, true);
    for (int i = 0; i < constraints.count; i++)
        holds = both(l, holds, word_compare(l, set->ints.at[i] ? LIR_EQ : LIR_SGE, constraints.at[i], word(l, 0)));
    return holds;
}

static Vals lower_index_switch(Lowering *l, const Op *op) {
    Ints cases = op_ints(op, "cases");
    Label *labels = NEW_ARRAY(l->arena, Label, cases.count), join = {0};
    for (int i = 0; i < cases.count; i++)
        branch_if_equal(l, operand(l, 0), (uint64_t)cases.at[i], &labels[i], (Vals){0});
    for (int region = 0; region <= cases.count; region++) {
        if (region) enter(l, &labels[region - 1]);
        jump(l, &join, lower_block(l, op_body(op, region), (Vals){0}));
    }
    return enter(l, &join);
}

static Vals lower_while(Lowering *l, const Op *op) {
    Label before = {0}, after = {0}, exit = {0};
    jump(l, &before, all_operands(l));
    Vals tested = lower_block(l, op_body(op, 0), enter_loop(l, &before));
    Vals passed = {tested.at + 1, tested.count - 1};
    branch(l, condition_of(l, tested.at[0]), &after, passed, &exit, passed);
    jump(l, &before, lower_block(l, op_body(op, 1), enter(l, &after)));
    return enter_loop(l, &exit);
}

// The lanes of an op's largest operand or result, or a contraction's products, up to a bound.
static int64_t work_of(const Op *op, int64_t most) {
    int64_t work = 1;
    if (op->kind == VECTOR_CONTRACT) {
        Contraction nest = contraction_of(op);
        for (int loop = 0; loop < nest.loop_count; loop++) work = min64(work * min64(nest.sizes[loop], most), most);
    }
    for (int i = 0; i < op_type_count(op); i++)
        if (is_vector(op_type_at(op, i))) work = max64(work, min64(op_type_at(op, i)->lanes, most));
    return work;
}

// Counts a body's ops, and a large one as several. A body that holds a loop is too large for any budget.
static void weigh(void *weight, Op *op) {
    bool is_loop = op->kind == SCF_FOR || op->kind == AFFINE_FOR || op->kind == SCF_WHILE || op->kind == SCF_PARALLEL;
    int64_t budget = (int64_t)MAX_UNROLLED_OPS * LANES_OF_ONE_OP;
    *(int64_t *)weight += divide_up(is_loop ? budget : work_of(op, budget), LANES_OF_ONE_OP);
}

// The trips of a loop that is to be unrolled; else -1.
static int64_t unrolled_trips(Lowering *l, const Block *body, Bounds bounds) {
    int64_t lower, upper, step, weight = 0;
    if (!is_known(l, bounds.lower, &lower) || !is_known(l, bounds.upper, &upper) || !is_known(l, bounds.step, &step))
        return -1;
    if (lower < 0 || upper < 0 || step <= 0) return -1;
    int64_t trips = upper <= lower ? 0 : (upper - lower - 1) / step + 1;
    if (trips <= 1) return trips;
    if (trips > MAX_UNROLLED_TRIPS) return -1;
    for_each_op (op, body) op_walk(op, weigh, &weight);
    return trips * weight <= MAX_UNROLLED_OPS ? trips : -1;
}

// The bounds are words, extended as `extension` says, which is how the counter then is too.
static Vals lower_for(Lowering *l, const Block *body, Bounds bounds, Extension extension, Vals carried) {
    Value *counter = body->arguments.at[0];
    Layout words = {LIR_I64, 1};
    int64_t trips = unrolled_trips(l, body, bounds);
    for (int64_t trip = 0; trip < trips; trip++) {
        LirValue index = word_add(l, bounds.lower, word_times(l, bounds.step, trip));
        bind_value(l, counter, val_of_registers(l, counter->type, words, &index, extension));
        carried = lower_block(l, body, carried);
    }
    if (trips >= 0) return carried;
    Loop loop;
    begin_loop(l, &loop, bounds, extension == EXTEND_SIGN ? LIR_SLT : LIR_ULT, carried);
    bind_value(l, counter, val_of_registers(l, counter->type, words, &loop.index, extension));
    return end_loop(l, &loop, lower_block(l, body, loop.carried));
}

static Vals lower_scf_for(Lowering *l, const Op *op) {
    Extension extension = op_attr(op, "unsignedCmp") ? EXTEND_ZERO : EXTEND_SIGN;
    LirValue bounds[3];
    for (int i = 0; i < 3; i++) bounds[i] = word_of(l, operand(l, i), extension);
    return lower_for(l, op_body(op, 0), (Bounds){bounds[0], bounds[1], bounds[2]}, extension,
                     vals_of(l, op_group(op, "inits")));
}

static Vals lower_affine_for(Lowering *l, const Op *op) {
    LirValue lower = affine_extreme(l, LIR_SMAX, op_attr(op, "lowerBoundMap")->map, op_group(op, "lower"));
    LirValue upper = affine_extreme(l, LIR_SMIN, op_attr(op, "upperBoundMap")->map, op_group(op, "upper"));
    Bounds bounds = {lower, upper, word(l, op_int(op, "step"))};
    return lower_for(l, op_body(op, 0), bounds, EXTEND_SIGN, vals_of(l, op_group(op, "inits")));
}

static Vals lower_parallel(Lowering *l, const Op *op, int dim, Vals totals) {
    const Block *body = op_body(op, 0);
    int rank = body->arguments.count;
    if (rank > MAX_RANK) lower_fail(l, "cannot be compiled: it has more than %d dimensions", MAX_RANK);
    if (dim == rank) {
        Vals parts = lower_block(l, body, (Vals){0});
        Val *next = NEW_ARRAY(l->arena, Val, parts.count);
        for (int i = 0; i < parts.count; i++)
            next[i] = lower_block(l, op_body(body->last, i), VALS(totals.at[i], parts.at[i])).at[0];
        return (Vals){next, parts.count};
    }
    LirValue bounds[3];
    for (int i = 0; i < 3; i++) bounds[i] = index_of(l, op_operand(op, i * rank + dim));
    Loop loop;
    begin_loop(l, &loop, (Bounds){bounds[0], bounds[1], bounds[2]}, LIR_SLT, totals);
    bind_value(l, body->arguments.at[dim], val_of_index(l, loop.index));
    return end_loop(l, &loop, lower_parallel(l, op, dim + 1, loop.carried));
}

bool lower_structured(Lowering *l, int kind) {
    const Op *op = l->op;
    Vals results;
    switch (kind) {
    case SCF_FOR: results = lower_scf_for(l, op); break;
    case AFFINE_FOR: results = lower_affine_for(l, op); break;
    case SCF_IF: results = lower_if(l, op, condition_of(l, operand(l, 0))); break;
    case AFFINE_IF: results = lower_if(l, op, is_in_set(l, op_attr(op, "condition"), op_all_operands(op))); break;
    case SCF_WHILE: results = lower_while(l, op); break;
    case SCF_INDEX_SWITCH: results = lower_index_switch(l, op); break;
    case SCF_PARALLEL: results = lower_parallel(l, op, 0, vals_of(l, op_group(op, "inits"))); break;
    case SCF_EXECUTE_REGION: results = lower_execute_region(l, op); break;
    default: return false;
    }
    bind_results(l, op, results);
    return true;
}
