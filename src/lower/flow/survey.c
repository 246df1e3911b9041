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
    survey->weight += divide_up(lanes_of_work(op), LANES_OF_ONE_OP);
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

static void survey_region(Lowering *l, BodySurvey *survey, const Region *region, int loops, int calls);

static void survey_callee(Lowering *l, BodySurvey *survey, const Op *call, int loops, int calls) {
    const Op *callee = symbol_lookup(&l->symbols, call, op_attr(call, "callee"));
    survey->is_convergent |= l->target->has_kernels; // for all that is known of it
    if (function_is_public(callee)) return;
    if (calls == MAX_CALL_DEPTH)
        survey->weight = TOO_HEAVY;
    else
        survey_region(l, survey, op_regions(callee), loops, calls + 1);
}

static void survey_region(Lowering *l, BodySurvey *survey, const Region *region, int loops, int calls) {
    survey->loop_depth = (int)max64(survey->loop_depth, loops);
    for_each_block (block, region) {
        for_each_op (op, block) {
            if (survey->weight >= TOO_HEAVY) return;
            note_op(survey, op);
            for (int i = 0; i < op->region_count; i++)
                survey_region(l, survey, &op_regions(op)[i], loops + is_loop(op), calls);
            if (op_meaning(op) == FUNC_CALL) survey_callee(l, survey, op, loops, calls);
        }
    }
}

BodySurvey survey_of(Lowering *l, const Region *body) {
    BodySurvey survey = {0};
    survey_region(l, &survey, body, 0, 0);
    return survey;
}
