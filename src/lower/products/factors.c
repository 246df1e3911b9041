// Moving and shaping the factors of a sum of products, by the names of its loops rather than by dimensions.
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"
#include "lower/values/origins.h"

int dim_of(const Factor *factor, int loop) {
    for (int d = 0; d < factor->loops.count && loop != NO_LOOP; d++)
        if (factor->loops.at[d] == loop) return d;
    return REPEATED;
}

bool runs_along(const Factor *factor, int loop) { return dim_of(factor, loop) != REPEATED; }

int last_loop(const Factor *factor) {
    for (int d = factor->loops.count - 1; d >= 0; d--)
        if (!is_unit_dim(factor->val.type, d)) return factor->loops.at[d];
    return NO_LOOP;
}

const Type *type_along(Lowering *l, const SumOfProducts *p, const LoopList *loops, const Type *element) {
    int64_t shape[MAX_RANK + 1];
    uint64_t scalable = 0;
    for (int d = 0; d < loops->count; d++) {
        shape[d] = p->sizes[loops->at[d]];
        scalable |= (uint64_t)is_scalable_loop(p, loops->at[d]) << d;
    }
    return vector_type(l->ctx, (Ints){shape, loops->count}, scalable, scalar_of(element));
}

Val factor_along(Lowering *l, const SumOfProducts *p, const Factor *factor, const LoopList *loops,
                 const int64_t *place) {
    int along[MAX_RANK + 1];
    int64_t offsets[MAX_RANK];
    for (int d = 0; d < loops->count; d++) along[d] = dim_of(factor, loops->at[d]);
    for (int d = 0; d < factor->loops.count; d++)
        offsets[d] = place && factor->loops.at[d] != NO_LOOP ? place[factor->loops.at[d]] : 0;
    return rearranged(l, factor->val, type_along(l, p, loops, factor->val.type), along, offsets);
}

LoopList scalable_last(const SumOfProducts *p, LoopList loops) {
    LoopList order = {0};
    for (int wants_scalable = 0; wants_scalable < 2; wants_scalable++)
        for (int d = 0; d < loops.count; d++)
            if (loops.at[d] != NO_LOOP && is_scalable_loop(p, loops.at[d]) == wants_scalable)
                add_loop(&order, loops.at[d]);
    return order;
}

Factor with_scalable_last(Lowering *l, const SumOfProducts *p, Factor factor) {
    const Type *type = factor.val.type;
    if (!type->scalable || fixed_rank(type) == type->rank - 1) return factor;
    LoopList order = scalable_last(p, factor.loops);
    int along[MAX_RANK];
    int64_t shape[MAX_RANK];
    for (int d = 0; d < order.count; d++) {
        along[d] = dim_of(&factor, order.at[d]);
        shape[d] = type->shape[along[d]];
    }
    type = vector_type(l->ctx, (Ints){shape, order.count}, 1ULL << (order.count - 1), type->element);
    return (Factor){rearranged(l, factor.val, type, along, NULL), order};
}

Factor resized_along(Lowering *l, const SumOfProducts *p, Factor factor, int loop, int64_t size, uint64_t padding) {
    if (!runs_along(&factor, loop) || factor.val.type->shape[dim_of(&factor, loop)] == size) return factor;
    factor = with_scalable_last(l, p, factor);
    const Type *type = with_dim_size(l->ctx, factor.val.type, dim_of(&factor, loop), size);
    if (type->lanes < factor.val.type->lanes)
        factor.val = sliced(l, factor.val, type, NULL);
    else
        factor.val = overwritten(l, constant_val(l, type, padding), factor.val, NULL, true);
    return factor;
}

bool fits_byte(Lowering *l, Val val) {
    IntFacts facts = facts_about(l, val);
    return facts_fit(facts, 8, true) || facts_fit(facts, 8, false);
}

Val widened(Lowering *l, const SumOfProducts *p, Val factor) {
    return has_floats(p->element) ? to_format(l, factor, p->element->format) : settled(l, factor);
}

Val multiply_add(Lowering *l, CombiningKind kind, Val a, Val b, Val acc) {
    if (acc.type && has_floats(a.type) && kind == COMBINE_ADD) return APPLY(l, LIR_FMA, a, b, acc);
    Val product = combined(l, COMBINE_MUL, a, b);
    return acc.type ? combined(l, kind, acc, product) : product;
}
