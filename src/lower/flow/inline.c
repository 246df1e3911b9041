// A small private function is lowered in the place of each call, so that a helper costs nothing and hides nothing.
//
//   %y = call @square(%x)     is     %y = arith.muli %x, %x
#include "dialect/function.h"
#include "ir/dominance.h"
#include "lower/flow/control.h"
#include "lower/flow/survey.h"

// A call spills every vector register, so a body must be far larger than this before the call is lost in it. The bound
// keeps the code within a constant factor of the input.
enum { MAX_INLINED_WEIGHT = 400 };

static bool forbids_inlining(const Op *function) {
    return function_attr(function, "no_inline") || function_passthrough(function, "noinline") ||
           function_attr(function, "optimize_none") || function_attr(function, "section");
}

// They hold only during a call, and would be lost.
static bool has_promises_of_its_own(const Op *function) {
    for (int i = 0; i < function_signature(function)->inputs.count; i++)
        if (function_argument_attr(function, i, "llvm.noalias") || function_argument_attr(function, i, "llvm.align"))
            return true;
    return false;
}

// A function with more features may be called only after a test of the CPU, which its code must not get ahead of.
static bool needs_more_features(Lowering *l, const Op *function) {
    if (!l->options->target_of) return false;
    return l->options->target_of(l->options->pipeline.user, function)->features & ~l->target->features;
}

static bool returns_somewhere(Lowering *l, const Op *function) {
    Dominance order = dominance_of(l->arena, op_regions(function));
    for (int b = 0; b < order.count; b++) {
        int kind = op_meaning(order.blocks[b]->last);
        if (kind == FUNC_RETURN || kind == GPU_RETURN) return true;
    }
    return false;
}

static bool judge(Lowering *l, const Op *callee) {
    if (!op_body(callee, 0) || function_is_public(callee) || function_is_kernel(callee)) return false;
    bool has_more_arguments = op_body(callee, 0)->arguments.count > function_signature(callee)->inputs.count;
    if (has_more_arguments || forbids_inlining(callee) || has_promises_of_its_own(callee)) return false;
    BodySurvey survey = survey_of(l, op_regions(callee));
    if (survey.weight > MAX_INLINED_WEIGHT || survey.needs_own_frame) return false;
    return !needs_more_features(l, callee) && returns_somewhere(l, callee);
}

bool is_to_be_inlined(Lowering *l, const Op *callee) {
    bool passes_more = l->op->operand_count > function_signature(callee)->inputs.count;
    if (passes_more || op_attr(l->op, "no_inline") || must_be_tail_call(l->op)) return false;
    bool *verdict = map_get(&l->inlining, callee);
    if (!verdict) {
        verdict = COPY_ARRAY(l->arena, bool, &(bool){judge(l, callee)}, 1);
        map_put(l->arena, &l->inlining, callee, verdict);
    }
    return *verdict;
}

Vals lower_inlined(Lowering *l, const Op *callee, Vals arguments) {
    const Op *call = l->op;
    Label *callers_return = l->return_label;
    Label after = {0};
    l->return_label = &after;
    lower_region(l, op_regions(callee), arguments, NULL);
    l->return_label = callers_return;
    begin_op(l, call);
    return enter(l, &after);
}
