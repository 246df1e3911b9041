// The ops that make masks from bounds, and vector.mask. Each op that can be masked asks for its own mask.
#include "lower/values/compute.h"
#include "lower/values/masks.h"
#include "lower/values/move.h"
#include "lower/values/spread.h"

bool lower_needless_select(Lowering *l) {
    const Value *mask = op_operand(l->op, 0);
    LirValue bounds[MAX_RANK];
    if (!rank_of(mask->type) || !find_mask_bounds(l, mask, bounds)) return false;
    for (int d = 0; d < mask->type->rank; d++)
        if (!reaches_end(l, mask->type, d, bounds[d]) && !hides_only_unused(mask, d, op_result(l->op, 0), d))
            return false;
    return set_spread_result(l, spread_of(l, op_operand(l->op, 1)));
}

// Its core has only the dimensions that are cut, with a scalable one last.
static Spread mask_of_bounds(Lowering *l, const Type *type) {
    LirValue bounds[MAX_RANK];
    find_mask_bounds(l, op_result(l->op, 0), bounds);
    int *along = NEW_ARRAY(l->arena, int, type->rank);
    if (!type->rank) return (Spread){retyped(l, mask_below(l, flat_type(l, 1, false, type), bounds), type), along};

    int64_t shape[MAX_RANK];
    LirValue core_bounds[MAX_RANK];
    int rank = 0;
    uint64_t scalable = 0;
    for (int wants_scalable = 0; wants_scalable < 2; wants_scalable++) {
        for (int d = 0; d < type->rank; d++) {
            if (is_scalable_dim(type, d) != wants_scalable) continue;
            bool is_cut = !reaches_end(l, type, d, bounds[d]);
            along[d] = is_cut ? rank : REPEATED;
            if (!is_cut) continue;
            scalable |= (uint64_t)wants_scalable << rank;
            shape[rank] = type->shape[d];
            core_bounds[rank++] = bounds[d];
        }
    }
    return (Spread){mask_below(l, vector_type(l->ctx, (Ints){shape, rank}, scalable, l->i1), core_bounds), along};
}

static void lower_masked_region(Lowering *l, const Op *op) {
    Val pass_thru = named_operand(l, "pass_thru");
    const Block *body = op_body(op, 0);
    lower_ops(l, body);
    begin_op(l, op);
    if (!pass_thru.type) {
        for (int i = 0; i < op->result_count; i++) op_result(op, i)->number = op_operand(body->last, i)->number;
        return;
    }
    int along[MAX_RANK];
    for (int d = 0; d < rank_of(pass_thru.type); d++) along[d] = mask_dim_of_result(op, d);
    Val is_on = rearranged(l, operand(l, 0), with_ints(l, pass_thru.type, 1), along, NULL);
    set_result(l, chosen(l, is_on, val_of(l, op_operand(body->last, 0)), pass_thru));
}

bool lower_mask(Lowering *l, int kind) {
    switch (kind) {
    case VECTOR_MASK: lower_masked_region(l, l->op); return true;
    case VECTOR_CREATE_MASK:
    case VECTOR_CONSTANT_MASK: return set_spread_result(l, mask_of_bounds(l, result_type(l)));
    default: return false;
    }
}
