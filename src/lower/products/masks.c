// A masked sum of products is mostly an unmasked one:
//
//   a bound on a reduction loop     cuts the factors if it is constant, and else puts zeros in them
//   a bound on any other loop       picks between the result and the accumulator once, unless nothing can tell
//
// Only a mask that is no box is looked at in every step.
#include "lower/values/masks.h"

#include "lir/analysis/sums.h"
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"
#include "lower/values/origins.h"

static LoopList loops_among(const SumOfProducts *p, uint64_t loops) {
    LoopList list = {0};
    for (int loop = 0; loop < p->loop_count; loop++)
        if (loops >> loop & 1) add_loop(&list, loop);
    return scalable_last(p, list);
}

// The box's shadow on some of the loops.
static Factor shadow_on(Lowering *l, const SumOfProducts *p, const LirValue *bounds, uint64_t loops) {
    LoopList list = loops_among(p, loops);
    LirValue own_bounds[MAX_RANK];
    for (int d = 0; d < list.count; d++) own_bounds[d] = bounds[list.at[d]];
    return (Factor){mask_below(l, type_along(l, p, &list, l->i1), own_bounds), list};
}

// `inside` where the box has a lane, and elsewhere `outside`, which has the same shape.
static Val chosen_by(Lowering *l, const Factor *shadow, Factor inside, Val outside) {
    int along[MAX_RANK];
    for (int d = 0; d < inside.loops.count; d++) along[d] = dim_of(shadow, inside.loops.at[d]);
    Val is_on = rearranged(l, shadow->val, with_ints(l, inside.val.type, 1), along, NULL);
    return chosen(l, is_on, inside.val, outside);
}

static void put_zeros_in(Lowering *l, SumOfProducts *p, int side, const Factor *shadow, uint64_t zero) {
    Factor *factor = &p->factors[side];
    *factor = with_scalable_last(l, p, *factor);
    const Type *type = factor->val.type;
    Extension extension = EXTEND_NONE;
    if (!has_floats(type)) factor->val = unextended(l, factor->val, &extension);
    factor->val = resized(l, chosen_by(l, shadow, *factor, constant_val(l, factor->val.type, zero)), type, extension);
}

// A zero in one integer factor is enough. Of floats, only -0.0 times +0.0 is sure to change no sum.
static bool put_zeros_along(Lowering *l, SumOfProducts *p, const LirValue *bounds, int loop) {
    bool runs[] = {runs_along(&p->factors[0], loop), runs_along(&p->factors[1], loop)};
    bool is_float = has_floats(p->element);
    if (p->kind != COMBINE_ADD || (is_float ? !runs[0] || !runs[1] : !runs[0] && !runs[1])) return false;
    if (is_float && (is_scalable_loop(p, loop) || has_small_floats(p->element)))
        return false; // a step takes a predicate for nothing

    Factor shadow = shadow_on(l, p, bounds, 1ULL << loop);
    if (is_float) {
        put_zeros_in(l, p, 0, &shadow, 1ULL << (width_of(p->factors[0].val.type) - 1));
        put_zeros_in(l, p, 1, &shadow, 0);
    } else {
        bool second_is_smaller = lane_count(p->factors[1].val.type) < lane_count(p->factors[0].val.type);
        put_zeros_in(l, p, !runs[0] || (runs[1] && second_is_smaller), &shadow, 0);
    }
    return true;
}

// Gives false if no product is left.
static bool cut_down(Lowering *l, SumOfProducts *p, const LirValue *bounds) {
    for (int loop = 0; loop < p->loop_count; loop++) {
        int64_t most = lir_facts_here(&l->builder, bounds[loop]).high;
        if (most <= 0) return false;
        if (!is_reduction(p, loop) || is_scalable_loop(p, loop) || most >= p->sizes[loop]) continue;
        for (int side = 0; side < 2; side++) p->factors[side] = resized_along(l, p, p->factors[side], loop, most, 0);
        p->sizes[loop] = most;
    }
    return true;
}

static uint64_t bounded_loops(Lowering *l, const SumOfProducts *p, const LirValue *bounds) {
    uint64_t loops = 0;
    for (int loop = 0; loop < p->loop_count; loop++) {
        const Type *line = flat_type(l, p->sizes[loop], is_scalable_loop(p, loop), l->i1);
        if (!reaches_end(l, line, 0, bounds[loop])) loops |= 1ULL << loop;
    }
    return loops;
}

static Factor lower_in_box(Lowering *l, SumOfProducts *p, const Value *mask, const LirValue *bounds) {
    if (!cut_down(l, p, bounds)) return p->acc;
    uint64_t bounded = bounded_loops(l, p, bounds);
    uint64_t in_each_step = 0;
    for (int loop = 0; loop < p->loop_count; loop++)
        if ((bounded & p->reductions) >> loop & 1 && !put_zeros_along(l, p, bounds, loop)) in_each_step |= 1ULL << loop;
    if (in_each_step) p->mask = shadow_on(l, p, bounds, in_each_step);
    Factor result = lower_product(l, p);

    uint64_t seen = bounded & ~p->reductions;
    for (int d = 0; d < p->results.count; d++)
        if (hides_only_unused(mask, p->results.at[d], op_result(l->op, 0), d)) seen &= ~(1ULL << p->results.at[d]);
    if (!seen) return result;
    Factor shadow = shadow_on(l, p, bounds, seen);
    result.val = chosen_by(l, &shadow, result, factor_along(l, p, &p->acc, &result.loops, NULL));
    return result;
}

Factor lower_masked_product(Lowering *l, SumOfProducts *p, const Value *mask) {
    LirValue bounds[MAX_RANK];
    bool has_step_type = !p->scalable || is_power_of_two(p->scalable);
    if (has_step_type && mask->type->rank && find_mask_bounds(l, mask, bounds)) return lower_in_box(l, p, mask, bounds);
    p->mask = factor_of(l, mask, NULL);
    return lower_product(l, p);
}
