#include "lower/flow/survey.h"

#include "dialect/function.h"
#include "ir/op_info.h"

// A move costs no instruction, but time to compile. About this many products of bytes take one instruction.
enum { LANES_OF_ONE_MOVE = 256, PRODUCTS_OF_ONE_INSTRUCTION = 16 };

// A loop with constant bounds is unrolled if it has no more trips than this, and then weighs no more. One that carries
// nothing gains less, since its trips share no work. Where registers are many, so is all that can overlap.
typedef struct {
    int trips, weight;
} UnrollLimits;
static const UnrollLimits carrying_limits = {8, 640};
static const UnrollLimits plain_limits = {8, 128};
static const UnrollLimits limits_with_many_registers = {32, 512};

// Calls that nest deeper, as recursion does, make a body too heavy.
enum { MAX_CALL_DEPTH = 6 };

static bool only_moves(const Op *op) {
    switch (op_meaning(op)) {
    case ARITH_CONSTANT:
    case ARITH_EXTSI:
    case ARITH_EXTUI:
    case ARITH_TRUNCI:
    case VECTOR_BITCAST:
    case VECTOR_CONSTANT_MASK:
    case VECTOR_CREATE_MASK:
    case VECTOR_INSERT:
    case VECTOR_INSERT_STRIDED_SLICE: return true;
    default: return only_picks_lanes(op) || op->region_count || op_has(op, TERMINATOR);
    }
}

// Of its largest vector; a read's may be a small one, repeated.
static int64_t weight_of(const Lowering *l, const Op *op) {
    const int64_t most = (int64_t)TOO_HEAVY * LANES_OF_ONE_MOVE;
    int64_t weight = 1;
    if (op->kind == VECTOR_CONTRACT) {
        Contraction nest = contraction_of(op);
        for (int loop = 0; loop < nest.loop_count; loop++) weight = min64(weight * min64(nest.sizes[loop], most), most);
        weight = divide_up(weight, PRODUCTS_OF_ONE_INSTRUCTION);
    }
    bool counts_registers = l->target->has_integer_vectors && !only_moves(op);
    for (int i = 0, count = op_type_count(op); i < count; i++) {
        const Type *type = op_type_at(op, i);
        if (!is_vector(type)) continue;
        int64_t lanes = type->lanes == DYNAMIC ? most : min64(type->lanes, most);
        int64_t registers = divide_up(lanes * min64(width_of(type), 64), 8L * MAX_VECTOR_BYTES);
        weight = max64(weight, counts_registers ? registers : divide_up(lanes, LANES_OF_ONE_MOVE));
    }
    return weight;
}

static bool may_overhang(const Op *transfer) {
    for (int d = 0; d < transfer_map(transfer)->results.count; d++)
        if (!transfer_in_bounds(transfer, d)) return true;
    return false;
}

static void note_op(const Lowering *l, BodySurvey *survey, const Op *op) {
    survey->weight += weight_of(l, op);
    survey->is_convergent |= op_has(op, CONVERGENT);
    for (int i = 0; i < op->result_count; i++) {
        const Type *type = op->results[i].type;
        if (type->scalable)
            survey->has_several_predicates |= type->lanes > 8 * MAX_VECTOR_BYTES / container_of(width_of(type));
    }
    switch (op_meaning(op)) {
    case AFFINE_MIN:
    case ARITH_MINSI:
    case ARITH_MINUI:
    case ARITH_SELECT: survey->has_bounds |= op->results[0].type->kind == TYPE_INDEX; break;
    case VECTOR_STEP:
    case VECTOR_CREATE_MASK: survey->has_bounds = true; break;
    case VECTOR_TRANSFER_READ: survey->has_bounds |= may_overhang(op); break;
    case VECTOR_TRANSFER_WRITE:
        survey->has_bounds |= may_overhang(op);
        // fall through
    case MEMREF_STORE:
    case AFFINE_STORE:
    case AFFINE_VECTOR_STORE:
    case VECTOR_MASKEDSTORE:
    case VECTOR_STORE: survey->has_writes = true; break;
    case LLVM_ALLOCA:
    case MEMREF_ALLOCA: survey->needs_own_frame = true; break;
    case FUNC_CALL:
    case LLVM_CALL: survey->needs_own_frame |= must_be_tail_call(op); break;
    default: break;
    }
}

bool is_worth_unrolling(const Lowering *l, const Block *body, BodySurvey survey, int64_t trips) {
    if (trips <= 1) return true;
    UnrollLimits most = body->arguments.count > 1 ? carrying_limits : plain_limits;
    if (l->target->has_many_registers) most = limits_with_many_registers;
    return !survey.loop_depth && trips <= most.trips && trips * survey.weight <= most.weight;
}

int64_t trip_count(int64_t lower, int64_t upper, int64_t step) {
    if (lower < 0 || upper < 0 || step <= 0) return UNKNOWN_TRIPS;
    return upper <= lower ? 0 : (upper - lower - 1) / step + 1;
}

static bool is_constant_map(const Op *op, const char *name, int64_t *number) {
    const AffineMap *map = op_attr(op, name)->map;
    *number = map->results.at[0]->value;
    return map->results.count == 1 && map->results.at[0]->kind == AFFINE_EXPR_CONSTANT;
}

// Of a loop whose bounds are written as constants.
static int64_t written_trip_count(const Op *op) {
    int64_t bounds[3];
    if (op->kind == AFFINE_FOR) {
        bool is_plain =
            is_constant_map(op, "lowerBoundMap", &bounds[0]) && is_constant_map(op, "upperBoundMap", &bounds[1]);
        return is_plain ? trip_count(bounds[0], bounds[1], op_int(op, "step")) : UNKNOWN_TRIPS;
    }
    for (int i = 0; i < COUNT_OF(bounds); i++)
        if (op->kind != SCF_FOR || !value_is_splat(op_operand(op, i), (uint64_t *)&bounds[i])) return UNKNOWN_TRIPS;
    return trip_count(bounds[0], bounds[1], bounds[2]);
}

static bool is_loop(const Op *op) {
    return op->kind == SCF_FOR || op->kind == AFFINE_FOR || op->kind == SCF_WHILE || op->kind == SCF_PARALLEL;
}

static void survey_region(Lowering *l, BodySurvey *survey, const Region *region, int calls);

// A loop that will be unrolled counts as its copies.
static void survey_loop(Lowering *l, BodySurvey *survey, const Op *loop, int calls) {
    BodySurvey before = *survey;
    survey->loop_depth = 0;
    for (int i = 0; i < loop->region_count; i++) survey_region(l, survey, &op_regions(loop)[i], calls);
    BodySurvey body = {survey->weight - before.weight, survey->loop_depth};
    int64_t trips = written_trip_count(loop);
    bool is_unrolled = trips != UNKNOWN_TRIPS && is_worth_unrolling(l, op_body(loop, 0), body, trips);
    if (is_unrolled && trips > 1) survey->weight += (trips - 1) * body.weight;
    survey->loop_depth = (int)max64(before.loop_depth, body.loop_depth + !is_unrolled);
}

static void survey_callee(Lowering *l, BodySurvey *survey, const Op *call, int calls) {
    const Op *callee = symbol_lookup(&l->symbols, call, op_attr(call, "callee"));
    survey->is_convergent |= l->target->has_kernels; // for all that is known of it
    if (function_is_public(callee)) return;
    if (calls == MAX_CALL_DEPTH)
        survey->weight = TOO_HEAVY;
    else
        survey_region(l, survey, op_regions(callee), calls + 1);
}

static void survey_region(Lowering *l, BodySurvey *survey, const Region *region, int calls) {
    for_each_block (block, region) {
        for_each_op (op, block) {
            if (survey->weight >= TOO_HEAVY) return;
            note_op(l, survey, op);
            if (is_loop(op)) survey_loop(l, survey, op, calls);
            for (int i = 0; i < op->region_count && !is_loop(op); i++)
                survey_region(l, survey, &op_regions(op)[i], calls);
            if (op_meaning(op) == FUNC_CALL) survey_callee(l, survey, op, calls);
        }
    }
}

BodySurvey survey_of(Lowering *l, const Region *body) {
    BodySurvey survey = {0};
    survey_region(l, &survey, body, 0);
    return survey;
}
