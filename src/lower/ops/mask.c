// The ops that make masks from bounds, and vector.mask. Each op that can be masked asks for its own mask.
#include "lower/values/compute.h"
#include "lower/values/masks.h"
#include "lower/values/move.h"

static Val mask_of_bounds(Lowering *l, const Type *type) {
    LirValue bounds[MAX_RANK];
    find_mask_bounds(l, op_result(l->op, 0), bounds);
    return retyped(l, mask_below(l, type->rank ? type : flat_type(l, 1, false, type), bounds), type);
}

static void lower_masked_region(Lowering *l, const Op *op) {
    Val mask = operand(l, 0), pass_thru = named_operand(l, "pass_thru");
    const Block *body = op_body(op, 0);
    lower_ops(l, body);
    begin_op(l, op);
    Vals results = vals_of(l, op_all_operands(body->last));
    if (!pass_thru.type) {
        bind_results(l, op, results);
        return;
    }
    int along[MAX_RANK];
    for (int d = 0; d < rank_of(pass_thru.type); d++) along[d] = mask_dim_of_result(op, d);
    Val is_on = rearranged(l, mask, with_ints(l, pass_thru.type, 1), along, NULL);
    set_result(l, chosen(l, is_on, results.at[0], pass_thru));
}

bool lower_mask(Lowering *l, int kind) {
    switch (kind) {
    case VECTOR_MASK: lower_masked_region(l, l->op); return true;
    case VECTOR_CREATE_MASK:
    case VECTOR_CONSTANT_MASK: return set_result(l, mask_of_bounds(l, result_type(l)));
    default: return false;
    }
}
