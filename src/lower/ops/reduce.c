// vector.reduction and multi_reduction. A lane that is masked off takes the value that changes nothing.
#include "dialect/llvm.h"
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/masks.h"
#include "lower/values/move.h"
#include "lower/values/spread.h"

// The source with its dimensions in the order of its core's, or as they are. `order` gets the first's for each.
static Val in_own_order(Lowering *l, const Value *source, int *order) {
    Spread spread = spread_of(l, source);
    const Type *type = source->type;
    int count = 0;
    for (int d = 0; d < type->rank; d++)
        if (spread.along[d] == REPEATED && !is_scalable_dim(type, d)) order[count++] = d;
    for (int core_dim = 0; core_dim < rank_of(spread.core.type); core_dim++)
        for (int d = 0; d < type->rank; d++)
            if (spread.along[d] == core_dim) order[count++] = d;
    if (count < type->rank) order[count] = fixed_rank(type);

    int64_t dims[MAX_RANK];
    for (int d = 0; d < type->rank; d++) dims[d] = order[d];
    type = vector_permuted(l->ctx, type, (Ints){dims, type->rank});
    return spread_out(l, spread_further(l, spread, type, order), type);
}

// The lanes that count, in the same order; NO_VAL for all. Along a dimension that is kept, it may not matter.
static Val counted_lanes(Lowering *l, const Type *type, const int *order, uint64_t reduced_dims) {
    const Value *mask = outer_mask(l);
    if (!mask) return NO_VAL;
    type = with_ints(l, type, 1);
    LirValue given[MAX_RANK], bounds[MAX_RANK];
    if (!type->rank) return retyped(l, val_of(l, mask), type);
    if (!find_mask_bounds(l, mask, given))
        return spread_out(l, spread_further(l, spread_of(l, mask), type, order), type);

    uint64_t dims = 0;
    for (int d = 0; d < type->rank; d++) {
        bounds[d] = given[order[d]];
        int result_dim = __builtin_popcountll(~reduced_dims & low_mask(order[d]));
        bool matters =
            reduced_dims >> order[d] & 1 || !hides_only_unused(mask, order[d], op_result(l->op, 0), result_dim);
        if (matters && !reaches_end(l, type, d, bounds[d])) dims |= 1ULL << d;
    }
    return dims ? mask_below_along(l, type, bounds, dims) : NO_VAL;
}

static Val masked_source(Lowering *l, CombiningKind kind, uint64_t dims, int *order) {
    Val source = in_own_order(l, op_value(l->op, "source"), order);
    Val counts = counted_lanes(l, source.type, order, dims);
    return counts.type ? chosen(l, counts, source, neutral_val(l, kind, source.type)) : source;
}

static bool reduce_in_any_order(Lowering *l, CombiningKind kind, uint64_t dims, Val acc) {
    const Type *type = result_type(l);
    int order[MAX_RANK];
    Val source = masked_source(l, kind, dims, order);
    uint64_t own_dims = 0;
    int along[MAX_RANK];
    int64_t kept_dims[MAX_RANK];
    int kept = 0;
    for (int d = 0; d < source.type->rank; d++) {
        own_dims |= (dims >> order[d] & 1) << d;
        if (dims >> order[d] & 1) continue;
        kept_dims[kept] = __builtin_popcountll(~dims & low_mask(order[d]));
        along[kept_dims[kept]] = kept;
        kept++;
    }
    l->may_reorder = true;
    const Type *own_type = is_vector(type) ? vector_permuted(l->ctx, type, (Ints){kept_dims, kept}) : type;
    Val total = spread_out(l, (Spread){retyped(l, reduced(l, kind, source, own_dims), own_type), along}, type);
    return set_result(l, acc.type ? combined(l, kind, acc, total) : total);
}

// Without `reassoc`, floats are added or multiplied in turn.
static bool lower_vector_reduction(Lowering *l, CombiningKind kind) {
    const Type *type = result_type(l);
    Val acc = named_operand(l, "acc");
    bool rounds = has_floats(type) && kind <= COMBINE_MUL;
    if (rounds && !acc.type) acc = float_val(l, type, kind == COMBINE_MUL);
    if (rounds && !(op_fast_math(l->op) & FAST_REASSOC)) {
        Val source = masked_source(l, kind, UINT64_MAX, &(int){0});
        return set_result(l, kind == COMBINE_ADD ? sum_in_order(l, acc, source) : fold_in_order(l, kind, acc, source));
    }
    return lower_as_sum_of_products(l, UINT64_MAX) || reduce_in_any_order(l, kind, UINT64_MAX, acc);
}

static bool lower_multi_reduction(Lowering *l, CombiningKind kind) {
    Ints list = op_ints(l->op, "reduction_dims");
    uint64_t dims = 0;
    for (int i = 0; i < list.count; i++) dims |= 1ULL << list.at[i];
    return lower_as_sum_of_products(l, dims) || reduce_in_any_order(l, kind, dims, named_operand(l, "acc"));
}

bool lower_reduction(Lowering *l, int kind) {
    switch (kind) {
    case VECTOR_REDUCTION: return lower_vector_reduction(l, combining_kind(l));
    case VECTOR_MULTI_REDUCTION: return lower_multi_reduction(l, combining_kind(l));
    default: return false;
    }
}
