#include "lower/flow/blocks.h"

#include "lir/analysis/facts.h"
#include "lir/analysis/sums.h"
#include "lower/memory/memref.h"
#include "lower/values/registers.h"
#include "lower/values/whole_rows.h"

enum { MAX_UNROLLED_LANES = 16 };

// Masks are mostly used as conditions, so they cross as such.
static Extension carried_extension(const Type *type, Layout layout) {
    return has_bools(type) ? condition_extension(layout) : EXTEND_NONE;
}

static LirValues carried_registers(Lowering *l, Val val, const Type *type) {
    if (val.type->kind == TYPE_MEMREF) return memref_words(l, val);
    val = with_rows_padded(l, val, type);
    Layout layout = resting_layout(l, val.type);
    return (LirValues){registers_of(l, val, layout, carried_extension(val.type, layout)),
                       register_count(val.type, layout)};
}

static LirType carried_type(Lowering *l, const Type *type) {
    return type->kind == TYPE_MEMREF ? LIR_I64 : resting_layout(l, type).type;
}

static Val val_of_carried(Lowering *l, const Type *type, LirValue *registers) {
    if (type->kind == TYPE_MEMREF) return memref_of_words(l, type, registers, ANY_OBJECT);
    Layout layout = resting_layout(l, type);
    return val_of_registers(l, type, layout, registers, carried_extension(type, layout));
}

static LirEdge *edge_of(const Lowering *l, Arrival arrival) {
    return &l->builder.fn->blocks.at[arrival.block].edges[arrival.edge];
}

// The values are put in registers at the end of the block that they come from.
static LirValues arriving_registers(Lowering *l, Arrival arrival, const Label *to, int position) {
    int current = l->builder.block;
    l->builder.block = arrival.block;
    LirValues registers = carried_registers(l, arrival.vals.at[position], to->types[position]);
    l->builder.block = current;
    return registers;
}

static void connect_back(Lowering *l, Arrival arrival, const Label *to) {
    LirEdge edge = {to->block};
    for (int i = 0; i < arrival.vals.count; i++) {
        LirValues registers = arriving_registers(l, arrival, to, i);
        for (int r = 0; r < registers.count; r++) array_push(l->arena, &edge.args, registers.at[r]);
    }
    *edge_of(l, arrival) = edge;
}

static void add_edge(Lowering *l, Label *to, Vals vals) {
    Arrival arrival = {l->builder.block,
                       l->builder.fn->blocks.at[l->builder.block].edge_count++,
                       {COPY_ARRAY(l->arena, Val, vals.at, vals.count), vals.count}};
    if (to->block)
        connect_back(l, arrival, to);
    else
        array_push(l->arena, &to->arrivals, arrival);
}

void jump(Lowering *l, Label *to, Vals vals) {
    add_edge(l, to, vals);
    lir_exit(&l->builder, (LirInst){LIR_JUMP});
}

void branch(Lowering *l, LirValue condition, Label *taken, Vals taken_vals, Label *other, Vals other_vals) {
    add_edge(l, taken, taken_vals);
    add_edge(l, other, other_vals);
    lir_exit(&l->builder, (LirInst){LIR_BRANCH, LIR_ARGS(condition)});
}

// The op that made a descriptor writes it anew on the next trip, so a parameter needs its own. It is copied twice,
// since parameters may trade descriptors.
static void give_own_descriptors(Lowering *l, Val *params, int count) {
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < count; i++)
            if (is_unranked(params[i].type)) params[i] = with_own_descriptor(l, params[i]);
}

// A register that is the same on every way in needs no parameter, unless more ways are to come.
static Val joined(Lowering *l, const Label *label, int position, bool expects_more) {
    int ways = label->arrivals.count;
    LirValues *arriving = NEW_ARRAY(l->arena, LirValues, ways);
    for (int i = 0; i < ways; i++) arriving[i] = arriving_registers(l, label->arrivals.at[i], label, position);

    const Type *type = label->types[position];
    LirType register_type = carried_type(l, type);
    LirValue *registers = COPY_ARRAY(l->arena, LirValue, arriving[0].at, arriving[0].count);
    for (int r = 0; r < arriving[0].count; r++) {
        bool differs = expects_more;
        for (int i = 1; i < ways; i++) differs |= arriving[i].at[r] != registers[r];
        if (!differs) continue;
        registers[r] = lir_new_param(l->builder.fn, label->block, register_type);
        for (int i = 0; i < ways; i++)
            array_push(l->arena, &edge_of(l, label->arrivals.at[i])->args, arriving[i].at[r]);
    }
    return val_of_carried(l, type, registers);
}

static Vals enter_with_params(Lowering *l, Label *label, bool expects_more) {
    label->block = l->builder.block = lir_new_block(l->builder.fn);
    for (int i = 0; i < label->arrivals.count; i++) *edge_of(l, label->arrivals.at[i]) = (LirEdge){label->block};
    Vals model = label->arrivals.at[0].vals;
    Val *params = NEW_ARRAY(l->arena, Val, model.count);
    label->types = NEW_ARRAY(l->arena, const Type *, model.count);
    for (int i = 0; i < model.count; i++) {
        label->types[i] = kept_type(l, model.at[i]);
        params[i] = with_rows_cut(l, joined(l, label, i, expects_more), model.at[i].type);
    }
    give_own_descriptors(l, params, model.count);
    return (Vals){params, model.count};
}

Vals enter_loop(Lowering *l, Label *label) { return enter_with_params(l, label, true); }

Vals enter(Lowering *l, Label *label) {
    if (label->arrivals.count > 1) return enter_with_params(l, label, false);
    // With one way in, the values need no parameters, and a jump from the last block needs no new one.
    Arrival only = label->arrivals.at[0];
    LirFunction *fn = l->builder.fn;
    if (only.block == fn->blocks.count - 1 && fn->blocks.at[only.block].edge_count == 1) {
        fn->blocks.at[only.block].edge_count = 0;
        l->builder.block = only.block;
    } else {
        l->builder.block = lir_new_block(fn);
        *edge_of(l, only) = (LirEdge){l->builder.block};
    }
    return only.vals;
}

void go_on_if(Lowering *l, LirValue condition, Label *otherwise, Vals vals) {
    if (condition == truth(l, true)) return;
    Label next = {0};
    branch(l, condition, &next, (Vals){0}, otherwise, vals);
    enter(l, &next);
}

Vals rejoin(Lowering *l, Label *label, Vals vals) {
    jump(l, label, vals);
    return enter(l, label);
}

// That `greater` - `lesser` is `least` or more, if that difference cannot wrap.
static void assume_gap(Lowering *l, LirValue greater, LirValue lesser, int least) {
    IntFacts high = lir_facts_here(&l->builder, greater);
    IntFacts low = lir_facts_here(&l->builder, lesser);
    int64_t most, bound;
    if (facts_are_exact(low) && !__builtin_add_overflow(low.low, least, &bound))
        lir_assume(&l->builder, greater, bound, high.high);
    else if (facts_are_exact(high) && !__builtin_sub_overflow(high.high, least, &bound))
        lir_assume(&l->builder, lesser, low.low, bound);
    else if (!__builtin_sub_overflow(high.high, low.low, &most))
        lir_assume(&l->builder, word_sub(l, greater, lesser), least, most);
}

void assume_condition(Lowering *l, LirValue condition, bool holds) {
    LirInst inst = *lir_inst(l->builder.fn, condition);
    if (inst.op != LIR_COMPARE || inst.type.form != FORM_SCALAR || inst.from != LANE_I64) return;
    switch (inst.imm ^ !holds) {
    case LIR_SLT: assume_gap(l, inst.args[1], inst.args[0], 1); break;
    case LIR_SLE: assume_gap(l, inst.args[1], inst.args[0], 0); break;
    case LIR_SGT: assume_gap(l, inst.args[0], inst.args[1], 1); break;
    case LIR_SGE: assume_gap(l, inst.args[0], inst.args[1], 0); break;
    default: break;
    }
}

Fork begin_fork(Lowering *l, LirValue condition) {
    Fork fork = {0};
    Label taken = {0};
    branch(l, condition, &taken, (Vals){0}, &fork.other, (Vals){0});
    enter(l, &taken);
    return fork;
}

void else_fork(Lowering *l, Fork *fork, Vals vals) {
    jump(l, &fork->join, vals);
    enter(l, &fork->other);
}

Vals end_fork(Lowering *l, Fork *fork, Vals vals) {
    jump(l, &fork->join, vals);
    return enter(l, &fork->join);
}

void trap_unless(Lowering *l, LirValue condition) {
    Label holds = {0};
    Label fails = {0};
    branch(l, condition, &holds, (Vals){0}, &fails, (Vals){0});
    enter(l, &fails);
    lir_exit(&l->builder, (LirInst){LIR_TRAP});
    enter(l, &holds);
}

static Vals with_counters(Lowering *l, LirValue index, LirValue left, Vals rest) {
    Val *all = NEW_ARRAY(l->arena, Val, rest.count + 2);
    all[0] = val_of_index(l, index);
    all[1] = val_of_index(l, left);
    for (int i = 0; i < rest.count; i++) all[i + 2] = rest.at[i];
    return (Vals){all, rest.count + 2};
}

// The counter is below the bound, and has the low bits of its start that no step changes.
static IntFacts facts_of_counter(Lowering *l, Bounds bounds) {
    IntFacts lower = lir_facts_here(&l->builder, bounds.lower);
    IntFacts upper = lir_facts_here(&l->builder, bounds.upper);
    IntFacts step = lir_word_facts(l->builder.fn, bounds.step);
    uint64_t kept = facts_multiple(step, 1ULL << 63) - 1;
    IntFacts bits = facts_of_bits(lower.zeros & kept, lower.ones & kept, 64);
    if (upper.high <= lower.low) return bits;

    uint64_t reach = (uint64_t)upper.high - 1 - (uint64_t)lower.low;
    if (facts_are_exact(lower) && facts_are_exact(step) && step.low > 0) reach -= reach % (uint64_t)step.low;
    return facts_both(bits, facts_between(lower.low, (int64_t)((uint64_t)lower.low + reach), 64));
}

// If both bounds and the step are multiples of some power of two, so is what is left.
static int least_gap(Lowering *l, Bounds bounds) {
    enum { MOST = 1 << 20 };
    uint64_t gap = MOST;
    LirValue words[] = {bounds.lower, bounds.upper, bounds.step};
    for (int i = 0; i < COUNT_OF(words); i++) gap = facts_multiple(lir_word_facts(l->builder.fn, words[i]), gap);
    return (int)gap;
}

// The test stands at the bottom, and once more before the loop, ahead of a block for what is hoisted.
void begin_loop(Lowering *l, Loop *loop, Bounds bounds, LirCondition is_below, Vals inits) {
    *loop = (Loop){.upper = bounds.upper, .step = bounds.step, .is_below = is_below};
    loop->assumed_outside = l->builder.assumed;
    go_on_if(l, word_compare(l, is_below, bounds.lower, loop->upper), &loop->exit, inits);
    jump(l, &loop->header, with_counters(l, bounds.lower, word_sub(l, loop->upper, bounds.lower), inits));
    Vals params = enter_loop(l, &loop->header);
    loop->index = params.at[0].lanes->value;
    loop->left = params.at[1].lanes->value;
    if (is_below == LIR_SLT) {
        lir_promise(l->builder.fn, loop->index, facts_of_counter(l, bounds));
        int64_t upper;
        if (!is_known(l, loop->upper, &upper)) assume_gap(l, loop->upper, loop->index, least_gap(l, bounds));
    }
    loop->carried = (Vals){params.at + 2, inits.count};
}

// A CPU counts down: one instruction then subtracts and compares, and the index dies if addresses do without it.
Vals end_loop(Lowering *l, Loop *loop, Vals next) {
    l->builder.loc = l->op->loc; // the counting is the loop's own, and not that of the last op in it
    LirValue index = word_add(l, loop->index, loop->step);
    LirValue left = word_sub(l, loop->left, loop->step);
    LirValue goes_on = !l->target->has_condition_flags ? word_compare(l, loop->is_below, index, loop->upper)
                                                       : word_compare(l, LIR_UGT, loop->left, loop->step);
    branch(l, goes_on, &loop->header, with_counters(l, index, left, next), &loop->exit, next);
    l->builder.assumed = loop->assumed_outside;
    return enter_loop(l, &loop->exit); // values leave as parameters, so that none is spilled inside for use outside
}

void begin_count(Lowering *l, Loop *loop, LirValue count, Vals inits) {
    begin_loop(l, loop, (Bounds){word(l, 0), count, word(l, 1)}, LIR_SLT, inits);
}

Walk begin_walk(const Type *type) { return (Walk){type, !type->scalable && lane_count(type) <= MAX_UNROLLED_LANES}; }

bool next_lane(Lowering *l, Walk *walk) {
    int started = walk->started++;
    if (walk->is_unrolled) {
        walk->lane = word(l, started);
        return started < lane_count(walk->type);
    }
    Vals carried = {&walk->carried, walk->carried.type != NULL};
    if (started) {
        carried = end_loop(l, &walk->loop, carried);
    } else {
        begin_count(l, &walk->loop, scaled(l, lane_count(walk->type), walk->type->scalable), carried);
        walk->lane = walk->loop.index;
        carried = walk->loop.carried;
    }
    if (carried.count) walk->carried = carried.at[0];
    return !started;
}

LirValue dim_stride(Lowering *l, const Type *type, int dim) {
    int64_t lanes = 1;
    for (int d = dim + 1; d < type->rank; d++) lanes *= type->shape[d];
    return scaled(l, lanes, type->scalable >> dim > 1);
}

LirValue walk_index(Lowering *l, const Walk *walk, int dim) {
    LirValue steps = word_op(l, LIR_UDIV, walk->lane, dim_stride(l, walk->type, dim));
    return dim ? word_remainder(l, steps, dim_size(l, walk->type, dim)) : steps;
}
