// Regions of several blocks, and the ops of scf and affine that hold regions.
#include "lower/flow/control.h"

#include "dialect/llvm.h"
#include "dialect/vector.h"
#include "ir/dominance.h"
#include "lower/flow/call.h"
#include "lower/memory/memref.h"
#include "lower/values/compute.h"

// They are the last ones, as a loop binds its counters itself.
static void bind_arguments(Lowering *l, const Block *block, Vals vals) {
    for (int i = 0; i < vals.count; i++)
        bind_value(l, block->arguments.at[block->arguments.count - vals.count + i], vals.at[i]);
}

Vals lower_block(Lowering *l, const Block *block, Vals arguments) {
    const Op *around = l->op;
    bind_arguments(l, block, arguments);
    lower_ops(l, block);
    l->op = around;
    return vals_of(l, op_all_operands(block->last));
}

static Vals successor_vals(Lowering *l, int successor) { return vals_of(l, op_successor_operands(l->op, successor)); }

// Its first successor is the default.
static void lower_switch(Lowering *l, const Op *op, Label *labels) {
    SwitchCase *cases = NEW_ARRAY(l->arena, SwitchCase, op->successor_count);
    for (int i = 0; i < op->successor_count; i++) {
        cases[i] = (SwitchCase){.label = &labels[op_successors(op)[i]->number], .vals = successor_vals(l, i)};
        if (i) cases[i].number = (int64_t)attr_lane(op_attr(op, "case_values"), i - 1);
    }
    switch_on(l, operand(l, 0), cases + 1, op->successor_count - 1, cases);
}

static void lower_return(Lowering *l) {
    if (l->return_label)
        jump(l, l->return_label, all_operands(l));
    else
        return_values(l, all_operands(l));
}

static void lower_terminator(Lowering *l, const Op *op, Label *labels, Label *yield) {
    begin_op(l, op);
    switch (op_meaning(op)) {
    case CF_SWITCH: lower_switch(l, op, labels); break;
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
    case FUNC_RETURN: lower_return(l); break;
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
    Label start = {0};
    Label yield = {0};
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

static Vals lower_arm_of_if(Lowering *l, const Op *op, LirValue condition, bool holds) {
    const Block *arm = op_body(op, !holds);
    if (!arm) return (Vals){0};
    const LirAssumption *outside = l->builder.assumed;
    assume_condition(l, condition, holds);
    Vals results = lower_block(l, arm, (Vals){0});
    l->builder.assumed = outside;
    return results;
}

static Vals lower_if(Lowering *l, const Op *op, LirValue condition) {
    if (condition == truth(l, true) || condition == truth(l, false))
        return lower_arm_of_if(l, op, condition, condition == truth(l, true));
    Label otherwise = {0};
    go_on_if(l, condition, &otherwise, (Vals){0});
    Vals results = lower_arm_of_if(l, op, condition, true);
    if (!op_body(op, 1)) return rejoin(l, &otherwise, results);

    Label after = {0};
    jump(l, &after, results);
    enter(l, &otherwise);
    return rejoin(l, &after, lower_arm_of_if(l, op, condition, false));
}

static LirValue is_in_set(Lowering *l, const Attr *set, Uses operands) {
    LirValues constraints = affine_results(l, set->map, operands);
    LirValue holds = truth(l, true);
    for (int i = 0; i < constraints.count; i++)
        holds = both(l, holds, word_compare(l, set->ints.at[i] ? LIR_EQ : LIR_SGE, constraints.at[i], word(l, 0)));
    return holds;
}

static Vals lower_index_switch(Lowering *l, const Op *op) {
    Ints numbers = op_ints(op, "cases");
    int count = numbers.count + 1; // the first region is the default
    Label *labels = NEW_ARRAY(l->arena, Label, count);
    SwitchCase *cases = NEW_ARRAY(l->arena, SwitchCase, count);
    for (int i = 0; i < count; i++) cases[i] = (SwitchCase){i ? numbers.at[i - 1] : 0, &labels[i]};
    switch_on(l, operand(l, 0), cases + 1, numbers.count, cases);

    Label join = {0};
    for (int region = 0; region < count; region++) {
        if (!labels[region].arrivals.count) continue;
        enter(l, &labels[region]);
        jump(l, &join, lower_block(l, op_body(op, region), (Vals){0}));
    }
    return enter(l, &join);
}

static Vals lower_while(Lowering *l, const Op *op) {
    Label before = {0};
    Label after = {0};
    Label exit = {0};
    Vals inits = all_operands(l);
    jump(l, &before, inits);
    Vals carried = enter_loop(l, &before);
    find_counter_of_while(l, op, inits, carried);
    Vals tested = lower_block(l, op_body(op, 0), carried);
    Vals passed = {tested.at + 1, tested.count - 1};
    LirValue goes_on = condition_of(l, tested.at[0]);
    branch(l, goes_on, &after, passed, &exit, passed);

    const LirAssumption *outside = l->builder.assumed;
    passed = enter(l, &after);
    assume_condition(l, goes_on, true);
    jump(l, &before, lower_block(l, op_body(op, 1), passed));
    l->builder.assumed = outside;
    return enter_loop(l, &exit);
}

static Vals lower_scf_for(Lowering *l, const Op *op) {
    Extension extension = op_attr(op, "unsignedCmp") ? EXTEND_ZERO : EXTEND_SIGN;
    LirValue bounds[3];
    for (int i = 0; i < 3; i++) bounds[i] = word_of(l, operand(l, i), extension);
    ForLoop loop = {op_body(op, 0), {bounds[0], bounds[1], bounds[2]}, extension};
    return lower_for(l, loop, vals_of(l, op_group(op, "inits")));
}

static Vals lower_affine_for(Lowering *l, const Op *op) {
    LirValue lower = affine_extreme(l, LIR_SMAX, op_attr(op, "lowerBoundMap")->map, op_group(op, "lower"));
    LirValue upper = affine_extreme(l, LIR_SMIN, op_attr(op, "upperBoundMap")->map, op_group(op, "upper"));
    Bounds bounds = {lower, upper, word(l, op_int(op, "step"))};
    return lower_for(l, (ForLoop){op_body(op, 0), bounds, EXTEND_SIGN}, vals_of(l, op_group(op, "inits")));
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
