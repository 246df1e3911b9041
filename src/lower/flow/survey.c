#include "lower/flow/survey.h"

#include "dialect/function.h"
#include "ir/op_info.h"

// Sixteen registers of bytes, or about as many products as sixteen dot products make.
enum { LANES_OF_ONE_OP = 256 };

// Calls that nest deeper, as recursion does, make a body too heavy.
enum { MAX_CALL_DEPTH = 6 };

// The lanes of an op's largest operand or result, or a contraction's products.
static int64_t lanes_of_work(const Op *op) {
    const int64_t most = (int64_t)TOO_HEAVY * LANES_OF_ONE_OP;
    int64_t work = 1;
    if (op->kind == VECTOR_CONTRACT) {
        Contraction nest = contraction_of(op);
        for (int loop = 0; loop < nest.loop_count; loop++) work = min64(work * min64(nest.sizes[loop], most), most);
    }
    for (int i = 0; i < op_type_count(op); i++)
        if (is_vector(op_type_at(op, i))) work = max64(work, min64(op_type_at(op, i)->lanes, most));
    return work;
}

static bool may_overhang(const Op *transfer) {
    for (int d = 0; d < transfer_map(transfer)->results.count; d++)
        if (!transfer_in_bounds(transfer, d)) return true;
    return false;
}

static void note_op(BodySurvey *survey, const Op *op) {
    int64_t weight = divide_up(lanes_of_work(op), LANES_OF_ONE_OP);
    survey->weight += weight;
    survey->unrolled_weight += weight;
    survey->is_convergent |= op_has(op, CONVERGENT);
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

static bool is_loop(const Op *op) {
    return op->kind == SCF_FOR || op->kind == AFFINE_FOR || op->kind == SCF_WHILE || op->kind == SCF_PARALLEL;
}

// The bound of an scf.for or affine.for, if it is written as a constant.
static bool find_bound(const Op *loop, int operand, const char *map_name, int64_t *bound) {
    if (loop->kind == SCF_FOR) return value_is_splat(op_operand(loop, operand), (uint64_t *)bound);
    const AffineMap *map = op_attr(loop, map_name)->map;
    *bound = map->results.at[0]->value;
    return map->results.count == 1 && map->results.at[0]->kind == AFFINE_EXPR_CONSTANT;
}

// How often an op runs its regions, or TOO_HEAVY if that is not plain to see.
static int64_t written_trips(const Op *op) {
    if (!is_loop(op)) return 1;
    if (op->kind != SCF_FOR && op->kind != AFFINE_FOR) return TOO_HEAVY;
    int64_t lower, upper;
    int64_t step = op_int(op, "step");
    if (!find_bound(op, 0, "lowerBoundMap", &lower) || !find_bound(op, 1, "upperBoundMap", &upper)) return TOO_HEAVY;
    if (op->kind == SCF_FOR && !find_bound(op, 2, NULL, &step)) return TOO_HEAVY;
    if (lower < 0 || upper <= lower || step <= 0) return TOO_HEAVY;
    return min64((upper - lower - 1) / step + 1, TOO_HEAVY);
}

static void survey_region(Lowering *l, BodySurvey *survey, const Region *region, int loops, int calls);

static void survey_regions_of(Lowering *l, BodySurvey *survey, const Op *op, int loops, int calls) {
    int64_t before = survey->unrolled_weight;
    for (int i = 0; i < op->region_count; i++) survey_region(l, survey, &op_regions(op)[i], loops + is_loop(op), calls);
    survey->unrolled_weight = min64(before + written_trips(op) * (survey->unrolled_weight - before), TOO_HEAVY);
}

static void survey_callee(Lowering *l, BodySurvey *survey, const Op *call, int loops, int calls) {
    const Op *callee = symbol_lookup(&l->symbols, call, op_attr(call, "callee"));
    survey->is_convergent |= l->target->has_kernels; // for all that is known of it
    if (function_is_public(callee)) return;
    if (calls == MAX_CALL_DEPTH)
        survey->weight = survey->unrolled_weight = TOO_HEAVY;
    else
        survey_region(l, survey, op_regions(callee), loops, calls + 1);
}

static void survey_region(Lowering *l, BodySurvey *survey, const Region *region, int loops, int calls) {
    survey->loop_depth = (int)max64(survey->loop_depth, loops);
    for_each_block (block, region) {
        for_each_op (op, block) {
            if (survey->weight >= TOO_HEAVY) return;
            note_op(survey, op);
            if (op->region_count) survey_regions_of(l, survey, op, loops, calls);
            if (op_meaning(op) == FUNC_CALL) survey_callee(l, survey, op, loops, calls);
        }
    }
}

BodySurvey survey_of(Lowering *l, const Region *body) {
    BodySurvey survey = {0};
    survey_region(l, &survey, body, 0, 0);
    return survey;
}
