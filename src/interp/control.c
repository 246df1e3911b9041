// Branches, regions, loops and calls. Each op only passes values on and sets the machine's `next`.
// A loop keeps its state in the arguments of its body, and the terminator of a region asks its parent what comes next.
#include "dialect/function.h"
#include "dialect/nest.h"
#include "dialect/vector.h"
#include "interp/memory.h"
#include "interp/print.h"
#include "interp/scalar.h"
#include "interp/window.h"

static Uses drop_front(Uses uses, int count) { return (Uses){uses.at + count, uses.count - count}; }

// Values are passed through the spare lanes, as a block may hand its own arguments back in another order.
static const LaneValue *collect(Machine *m, Uses values) {
    int64_t count = 0;
    for (int i = 0; i < values.count; i++) count += lane_count(m, values.at[i].value->type);
    LaneValue *lanes = spare_lanes(m, count), *next = lanes;
    for (int i = 0; i < values.count; i++) {
        const Value *value = values.at[i].value;
        copy_value(m, next, lanes_of(m, value), value->type);
        next += lane_count(m, value->type);
    }
    return lanes;
}

static const LaneValue *assign(Machine *m, const Value *value, const LaneValue *lanes) {
    copy_value(m, lanes_of(m, value), lanes, value->type);
    return lanes + lane_count(m, value->type);
}

// Goes to a block, and gives `lanes` to its arguments from `first` on.
static void enter(Machine *m, const Block *block, int first, const LaneValue *lanes) {
    for (int i = first; i < block->arguments.count; i++) lanes = assign(m, block->arguments.at[i], lanes);
    m->next = block->first;
}

// Goes on after an op, and gives `lanes` to its results.
static void leave(Machine *m, const Op *op, const LaneValue *lanes) {
    for (int i = 0; i < op->result_count; i++) lanes = assign(m, op_result(op, i), lanes);
    m->next = op->next;
}

static bool condition_holds(Machine *m, const Op *op) {
    return decisive_bits(m, *operand_lanes(m, op, 0), "the condition of a branch");
}

// Branches

static void branch(Machine *m, const Op *op, int successor) {
    enter(m, op_successors(op)[successor], 0, collect(m, op_successor_operands(op, successor)));
}

static void run_br(Machine *m, const Op *op) { branch(m, op, 0); }
static void run_cond_br(Machine *m, const Op *op) { branch(m, op, condition_holds(m, op) ? 0 : 1); }

// A switch finds its case in a table, which is made when it first runs. Cases count from 1, and 0 is the default.
typedef struct {
    uint64_t flag;
    int number;
} SwitchEntry;

static bool has_flag(const void *item, const void *flag) {
    return ((const SwitchEntry *)item)->flag == *(const uint64_t *)flag;
}

static const SwitchEntry *find_case(const Table *cases, uint64_t flag) {
    return table_find(cases, hash_word(0, flag), has_flag, &flag);
}

static Table *table_of_cases(Machine *m, const Op *op) {
    Arena *arena = &m->ctx->scratch;
    Table *cases = NEW(arena, Table);
    bool has_regions = op->kind == SCF_INDEX_SWITCH;
    const Attr *flags = op_attr(op, has_regions ? "cases" : "case_values");
    for (int i = 1; i < (has_regions ? op->region_count : op->successor_count); i++) {
        SwitchEntry each = {has_regions ? (uint64_t)flags->ints.at[i - 1] : attr_lane(flags, i - 1), i};
        if (!find_case(cases, each.flag))
            table_add(arena, cases, hash_word(0, each.flag), COPY_ARRAY(arena, SwitchEntry, &each, 1));
    }
    return cases;
}

static int chosen_case(Machine *m, const Op *op) {
    uint64_t flag = decisive_bits(m, *operand_lanes(m, op, 0), "the flag of a branch");
    void **cases = &m->prepared.at[op->number];
    if (!*cases) *cases = table_of_cases(m, op);
    const SwitchEntry *chosen = find_case(*cases, flag);
    return chosen ? chosen->number : 0;
}

static void run_switch(Machine *m, const Op *op) { branch(m, op, chosen_case(m, op)); }

static void run_assert(Machine *m, const Op *op) {
    if (!condition_holds(m, op)) fault(m, "fails: %.*s", TEXT_ARG(op_attr(op, "msg")->text));
}

static void run_assume(Machine *m, const Op *op) {
    if (!decisive_bits(m, *operand_lanes(m, op, 0), "its condition")) fault(m, "assumes what does not hold");
}

static void run_unreachable(Machine *m, const Op *op) {
    (void)op;
    fault(m, "is reached");
}

// Regions that run once

static void enter_if_present(Machine *m, const Op *op, int region) {
    if (op_body(op, region)) m->next = op_body(op, region)->first;
}

static void run_region(Machine *m, const Op *op) { enter_if_present(m, op, 0); }
static void run_if(Machine *m, const Op *op) { enter_if_present(m, op, condition_holds(m, op) ? 0 : 1); }

static void run_affine_if(Machine *m, const Op *op) {
    const Attr *set = op_attr(op, "condition");
    bool holds = true;
    for (int i = 0; i < set->map->results.count; i++) {
        LaneValue lane = evaluate_affine(m, set->map, i, op_all_operands(op));
        int64_t value = (int64_t)decisive_bits(m, lane, "the condition of a branch");
        holds &= set->ints.at[i] ? value == 0 : value >= 0;
    }
    enter_if_present(m, op, holds ? 0 : 1);
}

static void run_index_switch(Machine *m, const Op *op) { enter_if_present(m, op, chosen_case(m, op)); }

// The op in a vector.mask has read the mask itself. Only the lanes that are passed through are left to do.
static void run_mask_yield(Machine *m, const Op *op) {
    const Op *masking = op_parent(op);
    leave(m, masking, collect(m, op_all_operands(op)));
    if (masking->operand_count == 1) return;
    Shape shape = shape_of(m, result_type(masking));
    Window given = window_of(m, op_operand(masking, 0)), mask = {given.first};
    for (int d = 0; d < shape.rank; d++) {
        int along = mask_dim_of_result(masking, d);
        mask.strides[d] = along < 0 ? 0 : given.strides[along];
    }
    LaneValue *result = result_lanes(m, masking);
    const LaneValue *passed = operand_lanes(m, masking, 1);
    int64_t position[MAX_RANK] = {0};
    do {
        LaneValue active = *window_at(&mask, shape.rank, position);
        if (!active.bits) *result = *passed;
        add_doubts(result, active.doubts);
        result++;
        passed++;
    } while (next_position(&shape, position));
}

// Counted loops

typedef struct {
    __int128 lower, upper, step;
} LoopBounds;

static __int128 bound(Machine *m, LaneValue lane, int width, bool is_unsigned) {
    uint64_t bits = decisive_bits(m, lane, "a bound or step of its loop");
    return is_unsigned ? (__int128)bits : sign_extend(bits, width);
}

static bool counts_unsigned(const Op *loop) { return loop->kind == SCF_FOR && op_attr(loop, "unsignedCmp"); }

static LaneValue bound_lane(Machine *m, const Op *loop, LoopPart part, int dim) {
    switch (loop->kind) {
    case SCF_FOR: return *operand_lanes(m, loop, (int)part);
    case SCF_PARALLEL: return *operand_lanes(m, loop, (int)part * op_body(loop, 0)->arguments.count + dim);
    case SCF_FORALL: {
        MixedList list = forall_list(loop, part);
        const Value *given = mixed_operand(list, dim);
        return given ? *lanes_of(m, given) : (LaneValue){(uint64_t)list.constants.at[dim]};
    }
    case AFFINE_PARALLEL: {
        if (part == STEP) return (LaneValue){(uint64_t)op_ints(loop, "steps").at[dim]};
        AffineBound bound = parallel_bound(loop, part, dim);
        return evaluate_affine_extreme(m, &bound.map, bound.operands, part == LOWER_BOUND);
    }
    default:
        if (part == STEP) return (LaneValue){(uint64_t)op_int(loop, "step")};
        if (part == UPPER_BOUND)
            return evaluate_affine_extreme(m, op_attr(loop, "upperBoundMap")->map, op_group(loop, "upper"), false);
        return evaluate_affine_extreme(m, op_attr(loop, "lowerBoundMap")->map, op_group(loop, "lower"), true);
    }
}

static LoopBounds bounds_of(Machine *m, const Op *loop, int dim) {
    LaneValue lower = bound_lane(m, loop, LOWER_BOUND, dim), upper = bound_lane(m, loop, UPPER_BOUND, dim);
    LaneValue step = bound_lane(m, loop, STEP, dim);
    int width = op_body(loop, 0)->arguments.at[dim]->type->width;
    bool is_unsigned = counts_unsigned(loop);
    return (LoopBounds){bound(m, lower, width, is_unsigned), bound(m, upper, width, is_unsigned),
                        bound(m, step, width, is_unsigned)};
}

static void set_counter(Machine *m, const Value *counter, __int128 value) {
    *lanes_of(m, counter) = (LaneValue){zero_extend((uint64_t)value, counter->type->width)};
}

// These two give whether the counter is now within its range.
static bool start_counter(Machine *m, const Op *loop, int dim) {
    LoopBounds bounds = bounds_of(m, loop, dim);
    if (bounds.lower < bounds.upper && bounds.step <= 0)
        fault(m, "has step %lld, which is not positive", (long long)bounds.step);
    set_counter(m, op_body(loop, 0)->arguments.at[dim], bounds.lower);
    return bounds.lower < bounds.upper;
}

static bool advance_counter(Machine *m, const Op *loop, int dim) {
    const Value *counter = op_body(loop, 0)->arguments.at[dim];
    LoopBounds bounds = bounds_of(m, loop, dim);
    __int128 next = bound(m, *lanes_of(m, counter), counter->type->width, counts_unsigned(loop)) + bounds.step;
    set_counter(m, counter, next);
    return next < bounds.upper;
}

static void iterate(Machine *m, const Op *loop, bool again, const LaneValue *carried) {
    if (again)
        enter(m, op_body(loop, 0), 1, carried);
    else
        leave(m, loop, carried);
}

static void run_for(Machine *m, const Op *op) {
    iterate(m, op, start_counter(m, op, 0), collect(m, op_group(op, "inits")));
}

// Nests of parallel loops. Their trips run in order, and their results hold the running reductions.

static void start_nest(Machine *m, const Op *op) {
    const Block *body = op_body(op, 0);
    bool any = true;
    for (int d = 0; d < body->arguments.count; d++) any &= start_counter(m, op, d);
    m->next = any ? body->first : op->next;
}

static void end_trip_of_nest(Machine *m, const Op *loop) {
    leave_scope(m, loop);
    int d = op_body(loop, 0)->arguments.count - 1;
    for (; d >= 0 && !advance_counter(m, loop, d); d--) start_counter(m, loop, d);
    m->next = d >= 0 ? op_body(loop, 0)->first : loop->next;
}

static void run_in_parallel(Machine *m, const Op *op) {
    if (op_body(op, 0)->first) refuse(m, "cannot run: the ops in it have no meaning in the interpreter");
    end_trip_of_nest(m, op_parent(op));
}

static void run_affine_parallel(Machine *m, const Op *op) {
    for (int i = 0; i < op->result_count; i++) {
        Reduction reduction = parallel_reduction(op, i);
        LaneValue *total = lanes_of(m, op_result(op, i));
        for (int64_t lane = lane_count(m, op_result(op, i)->type); lane--;)
            total[lane] = reduction.combiner ? (LaneValue){reduction.start} : POISON_LANE;
    }
    start_nest(m, op);
}

static void reduce_yielded(Machine *m, const Op *loop, const LaneValue *yielded) {
    for (int i = 0; i < loop->result_count; i++) {
        const Value *total = op_result(loop, i);
        int combiner = parallel_reduction(loop, i).combiner;
        if (!combiner) {
            yielded = assign(m, total, yielded);
            continue;
        }
        Calculation calculation = plain_calculation(m, (OpKind)combiner, total->type, total->type);
        *lanes_of(m, total) = calculate(&calculation, *lanes_of(m, total), *yielded++);
    }
}

static void run_parallel(Machine *m, const Op *op) {
    leave(m, op, collect(m, op_group(op, "inits")));
    start_nest(m, op);
}

// Starts one region of an scf.reduce, or after the last the next iteration.
static void reduce_from(Machine *m, const Op *reduce, int region) {
    const Op *loop = op_parent(reduce);
    if (region < reduce->region_count) {
        Use pair[] = {{op_result(loop, region)}, {op_operand(reduce, region)}};
        enter(m, op_body(reduce, region), 0, collect(m, (Uses){pair, 2}));
        return;
    }
    end_trip_of_nest(m, loop);
}

static void run_reduce(Machine *m, const Op *op) { reduce_from(m, op, 0); }

static void run_reduce_return(Machine *m, const Op *op) {
    const Op *reduce = op_parent(op);
    int region = (int)(op->block->region - op_regions(reduce));
    assign(m, op_result(op_parent(reduce), region), operand_lanes(m, op, 0));
    reduce_from(m, reduce, region + 1);
}

static void run_while(Machine *m, const Op *op) { enter(m, op_body(op, 0), 0, collect(m, op_all_operands(op))); }

static void run_condition(Machine *m, const Op *op) {
    const LaneValue *lanes = collect(m, drop_front(op_all_operands(op), 1));
    if (condition_holds(m, op))
        enter(m, op_body(op_parent(op), 1), 0, lanes);
    else
        leave(m, op_parent(op), lanes);
}

static void run_yield(Machine *m, const Op *op) {
    const Op *parent = op_parent(op);
    const LaneValue *lanes = collect(m, op_all_operands(op)); // first, as the counter may be among them
    if (parent->kind == SCF_FOR || parent->kind == AFFINE_FOR) {
        leave_scope(m, parent);
        iterate(m, parent, advance_counter(m, parent, 0), lanes);
    } else if (parent->kind == SCF_WHILE) {
        enter(m, op_body(parent, 0), 0, lanes);
    } else if (parent->kind == AFFINE_PARALLEL) {
        reduce_yielded(m, parent, lanes);
        end_trip_of_nest(m, parent);
    } else {
        if (parent->kind == MEMREF_ALLOCA_SCOPE) leave_scope(m, parent);
        leave(m, parent, lanes);
    }
}

// Calls

// `llvm.align` speaks of a pointer, or of a memref's aligned pointer, which comes before its offset.
static void require_aligned_value(Machine *m, const Value *value, const Attr *promise, const char *subject) {
    if (promise && promise->kind == ATTR_INTEGER) require_aligned(m, *lanes_of(m, value), attr_int(promise), subject);
}

static bool is_address(const Value *value) {
    return value->type->kind == TYPE_MEMREF || value->type->kind == TYPE_POINTER;
}

// A function and a call of it may each have attributes for the arguments.
static void check_arguments(Machine *m, const Op *owner, Uses arguments) {
    for (int i = 0; i < arguments.count; i++) {
        const Value *argument = arguments.at[i].value;
        if (!is_address(argument)) continue;
        require_aligned_value(m, argument, function_argument_attr(owner, i, "llvm.align"), "an argument");
        if (function_argument_attr(owner, i, "llvm.byval"))
            refuse(m, "cannot run: the interpreter makes no copy for an argument that is llvm.byval");
    }
}

static void require_aligned_results(Machine *m, const Op *promiser, Uses results) {
    for (int i = 0; i < results.count; i++)
        if (is_address(results.at[i].value))
            require_aligned_value(m, results.at[i].value, function_result_attr(promiser, i, "llvm.align"), "a result");
}

static void call(Machine *m, const Op *op, const Op *function, Uses arguments) {
    check_arguments(m, function, arguments);
    check_arguments(m, op, arguments);
    const LaneValue *lanes = collect(m, arguments);
    if (!op_body(function, 0)) {
        call_external(m, function, lanes, op->result_count ? result_lanes(m, op) : NULL);
        return;
    }
    push_frame(m, function, op);
    enter(m, op_body(function, 0), 0, lanes);
}

static const Op *referenced_function(Machine *m, const Op *op, const char *name) {
    const Attr *reference = op_attr(op, name);
    const Op *function = reference ? symbol_lookup(m->symbols, op, reference) : NULL;
    if (!function || !is_function(function)) refuse(m, "cannot run: it names no function of the module");
    return function;
}

static void run_call(Machine *m, const Op *op) {
    call(m, op, referenced_function(m, op, "callee"), op_group(op, "operands"));
}

static void run_function_constant(Machine *m, const Op *op) {
    const Op *function = referenced_function(m, op, "value");
    *result_lanes(m, op) = (LaneValue){(uintptr_t)function};
}

static void run_call_indirect(Machine *m, const Op *op) {
    LaneValue callee = *operand_lanes(m, op, 0);
    decisive_bits(m, callee, "its callee");
    call(m, op, function_in(callee), drop_front(op_all_operands(op), 1));
}

static void run_return(Machine *m, const Op *op) {
    const Op *caller = m->frame->call;
    require_aligned_results(m, op_parent(op), op_all_operands(op));
    if (!caller) return;
    require_aligned_results(m, caller, op_all_operands(op));
    const LaneValue *lanes = collect(m, op_all_operands(op));
    leave_scope(m, op_parent(op));
    pop_frame(m);
    leave(m, caller, lanes);
}

Meaning *control_meaning(OpKind kind) {
    switch (kind) {
    case CF_BR: return run_br;
    case CF_COND_BR: return run_cond_br;
    case CF_SWITCH: return run_switch;
    case CF_ASSERT: return run_assert;
    case UB_UNREACHABLE: return run_unreachable;
    case LLVM_ASSUME: return run_assume;
    case SCF_EXECUTE_REGION:
    case MEMREF_ALLOCA_SCOPE:
    case VECTOR_MASK: return run_region;
    case VECTOR_YIELD: return run_mask_yield;
    case SCF_IF: return run_if;
    case AFFINE_IF: return run_affine_if;
    case SCF_INDEX_SWITCH: return run_index_switch;
    case SCF_FOR:
    case AFFINE_FOR: return run_for;
    case SCF_PARALLEL: return run_parallel;
    case SCF_FORALL: return start_nest;
    case SCF_IN_PARALLEL: return run_in_parallel;
    case AFFINE_PARALLEL: return run_affine_parallel;
    case SCF_REDUCE: return run_reduce;
    case SCF_REDUCE_RETURN: return run_reduce_return;
    case SCF_WHILE: return run_while;
    case SCF_CONDITION: return run_condition;
    case SCF_YIELD:
    case MEMREF_ALLOCA_SCOPE_RETURN:
    case AFFINE_YIELD: return run_yield;
    case FUNC_CALL: return run_call;
    case FUNC_CONSTANT: return run_function_constant;
    case FUNC_CALL_INDIRECT: return run_call_indirect;
    case FUNC_RETURN:
    case GPU_RETURN: return run_return;
    default: return NULL;
    }
}
