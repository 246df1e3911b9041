// A sum of products as steps along its reduction loops. Each step multiplies whole vectors.
//
//   across                                       deep
//   acc[m, 0..3] += a[m, k] * b[k, 0..3]         parts[m, n, 0..3] += a[m, k..k+3] * b[n, k..k+3]
//                                                and at the end, acc[m, n] += the sum of parts[m, n, *]
//
// Across, a repeated lane becomes an instruction "by lane". Deep spares a transposition where both factors lie along
// k, and is the only way along a scalable k. Either may take k two or four at a time, with dot products.
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"
#include "lower/values/whole_rows.h"

typedef struct {
    SumOfProducts whole;
    SumOfProducts step; // the same with the size of one step along `inner`
    StepWay way;
    int inner;      // the reduction loop along which a step takes several places, or NO_LOOP
    LoopList loops; // of a step's vectors: the result's, and then `inner`
    LoopList reductions;
} StepPlan;

// The reduction loop that is scalable, or lies side by side in a factor, or failing that is the longest.
static int best_reduction_loop(const SumOfProducts *p) {
    enum { LEAST_RUN = 4 };
    if (p->scalable & p->reductions) return __builtin_ctzll(p->scalable & p->reductions);
    int best = NO_LOOP;
    for (int loop = 0; loop < p->loop_count; loop++)
        if (is_reduction(p, loop) && (best == NO_LOOP || p->sizes[loop] > p->sizes[best])) best = loop;
    for (int i = 1; i >= 0; i--) {
        int loop = last_loop(&p->factors[i]);
        if (loop != NO_LOOP && is_reduction(p, loop) && p->sizes[loop] >= LEAST_RUN) best = loop;
    }
    return best;
}

static int64_t result_lanes(const SumOfProducts *p) {
    int64_t lanes = 1;
    for (int i = 0; i < p->results.count; i++) lanes *= p->sizes[p->results.at[i]];
    return lanes;
}

// A scalable register of sums must be full.
static bool fills_scalable_sums(const SumOfProducts *p, int group) {
    int loop = __builtin_ctzll(p->scalable);
    return p->sizes[loop] % (is_reduction(p, loop) ? 4 * group : 4) == 0;
}

// The length of the result's rows when they are padded; 0 if they need not be.
static int64_t padded_row(Lowering *l, const SumOfProducts *p) {
    const Type *type = type_along(l, p, &p->results, p->element);
    return with_whole_rows(l, type) == type ? 0 : last_dim_size(with_whole_rows(l, type));
}

static bool has_fixed_vector_of_sums(const Lowering *l, const SumOfProducts *p) {
    return !p->scalable && l->target->has_integer_vectors && result_lanes(p) > 1;
}

static bool has_factors_for(Lowering *l, const SumOfProducts *p, ByteFactors bytes, StepWay way) {
    switch (way.takes) {
    case BF16_FACTORS: return can_multiply_bf16(l, p);
    case BYTE_FACTORS:
        if (way.group > 1) return bytes.fit && has_dots(l, p, way.group);
        return bytes.fit && has_fixed_vector_of_sums(l, p);
    default: return true;
    }
}

bool can_go_by_steps(Lowering *l, const SumOfProducts *p, ByteFactors bytes, StepWay way) {
    if (!has_factors_for(l, p, bytes, way)) return false;
    if (way.pads_rows) return !p->scalable && padded_row(l, p);
    int loop = best_reduction_loop(p);
    if (way.group > 1) {
        if (!runs_along(&p->factors[0], loop) || !runs_along(&p->factors[1], loop)) return false;
        if (p->scalable && !fills_scalable_sums(p, way.group)) return false;
    }
    if (p->scalable) return way.is_deep == ((p->scalable & p->reductions) != 0);
    if (!way.is_deep) return true;

    if (loop == NO_LOOP || p->sizes[loop] <= way.group || !l->target->has_integer_vectors) return false;
    bool lies_along = last_loop(&p->factors[0]) == loop || last_loop(&p->factors[1]) == loop;
    return lies_along && result_lanes(p) * p->sizes[loop] <= MAX_LOWERED_LANES;
}

// Puts the loops that steps go along first, so that a factor is transposed once, and while its lanes are narrow.
static Factor in_step_order(Lowering *l, const StepPlan *plan, Factor factor) {
    const SumOfProducts *p = &plan->whole;
    if (factor.val.type->scalable) return with_scalable_last(l, p, factor);
    if (!plan->loops.count || !runs_along(&factor, plan->loops.at[plan->loops.count - 1])) return factor;
    LoopList order = {0};
    for (int d = 0; d < factor.loops.count; d++) {
        int loop = factor.loops.at[d];
        if (loop != NO_LOOP && is_reduction(p, loop) && loop != plan->inner) add_loop(&order, loop);
    }
    for (int d = 0; d < plan->loops.count; d++)
        if (runs_along(&factor, plan->loops.at[d])) add_loop(&order, plan->loops.at[d]);
    return (Factor){factor_along(l, p, &factor, &order, NULL), order};
}

static void prepare_factors(Lowering *l, StepPlan *plan, ByteFactors bytes) {
    SumOfProducts *p = &plan->whole;
    for (int side = 0; side < 2; side++) {
        Factor *factor = &p->factors[side];
        FactorForm form = plan->way.takes;
        if (form == BYTE_FACTORS) factor->val = dot_bytes(l, p, bytes, plan->way.group, side);
        if (form == BF16_FACTORS) factor->val = as_bf16(l, factor->val);

        uint64_t padding = form == BF16_FACTORS ? bf16_padding(side == 0) : 0;
        if (plan->way.group > 1)
            *factor = resized_along(l, p, *factor, plan->inner, p->sizes[plan->inner], padding);
        else
            *factor = in_step_order(l, plan, *factor);
        if (form == WIDENED_FACTORS) factor->val = widened(l, p, factor->val);
    }
}

static StepPlan *plan_steps(Lowering *l, const SumOfProducts *given, StepWay way) {
    StepPlan *plan = NEW(l->arena, StepPlan);
    *plan = (StepPlan){*given, *given, way, NO_LOOP, scalable_last(given, given->results), reduction_loops(given)};
    if (way.group == 1 && !way.is_deep) return plan;

    int inner = plan->inner = best_reduction_loop(given);
    add_loop(&plan->loops, inner);
    int64_t size = plan->whole.sizes[inner] = round_up(given->sizes[inner], way.group);
    int64_t one_register = (int64_t)way.group * tightest_layout(l, flat_type(l, 2, false, given->element)).per_register;
    if (!way.is_deep)
        plan->step.sizes[inner] = way.group;
    else
        plan->step.sizes[inner] = size % one_register || given->scalable ? size : one_register;
    return plan;
}

// Moves `place` on to the next step; false after the last.
static bool next_step(const StepPlan *plan, int64_t *place) {
    const SumOfProducts *p = &plan->whole;
    for (int i = plan->reductions.count - 1; i >= 0; i--) {
        int loop = plan->reductions.at[i];
        place[loop] += loop == plan->inner ? plan->step.sizes[loop] : 1;
        if (place[loop] < p->sizes[loop]) return true;
        place[loop] = 0;
    }
    return false;
}

static Val add_step(Lowering *l, const StepPlan *plan, const int64_t *place, Val a, Val b, Val sums) {
    const SumOfProducts *p = &plan->whole;
    if (plan->way.takes == BF16_FACTORS) return add_bf16_pairs(l, a, b, sums);
    Val next = multiply_add(l, p->kind, a, b, sums);
    if (!p->mask.val.type) return next;
    return chosen(l, factor_along(l, &plan->step, &p->mask, &plan->loops, place), next, sums);
}

static Val take_steps(Lowering *l, const StepPlan *plan, ByteFactors bytes, Val start) {
    const SumOfProducts *p = &plan->whole;
    ByteSums sums = {bytes, plan->way.group, start};
    int64_t place[MAX_RANK] = {0};
    do {
        Val a = factor_along(l, &plan->step, &p->factors[0], &plan->loops, place);
        Val b = factor_along(l, &plan->step, &p->factors[1], &plan->loops, place);
        if (plan->way.takes == BYTE_FACTORS)
            add_dots(l, &sums, a, b);
        else
            sums.total = add_step(l, plan, place, a, b, sums.total);
    } while (next_step(plan, place));
    return finished_sums(l, &sums);
}

static Outcome go_by_padded_rows(Lowering *l, const SumOfProducts *given) {
    SumOfProducts *p = COPY_ARRAY(l->arena, SumOfProducts, given, 1);
    int loop = p->results.at[p->results.count - 1];
    p->sizes[loop] = padded_row(l, given);
    Factor *operands[] = {&p->factors[0], &p->factors[1], &p->acc, &p->mask};
    for (int i = 0; i < COUNT_OF(operands); i++) {
        if (!runs_along(operands[i], loop)) continue;
        const Type *type = with_dim_size(l->ctx, operands[i]->val.type, dim_of(operands[i], loop), p->sizes[loop]);
        operands[i]->val = with_rows_padded(l, operands[i]->val, type);
    }
    Outcome outcome = go_by_steps(l, p, (ByteFactors){0}, (StepWay){WIDENED_FACTORS, 1});
    outcome.result.val = with_rows_cut(l, outcome.result.val, type_along(l, given, &given->results, given->element));
    return outcome;
}

Outcome go_by_steps(Lowering *l, const SumOfProducts *given, ByteFactors bytes, StepWay way) {
    if (way.pads_rows) return go_by_padded_rows(l, given);
    StepPlan *plan = plan_steps(l, given, way);
    prepare_factors(l, plan, bytes);
    LoopList results = scalable_last(given, given->results);
    Val acc = given->acc.val.type ? factor_along(l, given, &given->acc, &results, NULL) : NO_VAL;
    if (!way.is_deep) return (Outcome){{take_steps(l, plan, bytes, acc), results}};

    const Type *type = type_along(l, &plan->step, &plan->loops, given->element);
    type = with_last_dim(l->ctx, type, last_dim_size(type) / way.group);
    bool needs_a_start = way.group > 1 || given->mask.val.type;
    l->may_fuse = true; // with what a loop adds the first products to
    l->may_reorder = true;
    Val parts = take_steps(l, plan, bytes, needs_a_start ? neutral_val(l, given->kind, type) : NO_VAL);
    l->may_fuse = false;
    Val totals = retyped(l, reduced(l, given->kind, parts, 1ULL << (type->rank - 1)), acc.type);
    Val result = combined(l, given->kind, acc, totals);
    l->may_reorder = false;
    return (Outcome){{result, results}, parts};
}
