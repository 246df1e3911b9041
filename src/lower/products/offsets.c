// A byte less its zero point needs nine bits, and so fits no dot product. The zero point is taken out of the sum:
//
//   sum of (a - zero) * b      =      sum of a * b  -  zero * (sum of b)
//
// Both sums on the right are of bytes. If b has a zero point too, each of them is taken apart again.
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/origins.h"

enum { LEAST_DEPTH = 4 }; // one dot product

// A factor that is `bytes` + `offset`, where the offset runs along no reduction loop.
typedef struct {
    Factor bytes, offset;
} OffsetFactor;

static LoopList loops_of(const SumOfProducts *p, const Factor *factor, bool keeps_reductions) {
    LoopList loops = {0};
    for (int d = 0; d < factor->loops.count; d++) {
        int loop = factor->loops.at[d];
        if (loop != NO_LOOP && (keeps_reductions || !is_reduction(p, loop))) add_loop(&loops, loop);
    }
    return loops;
}

static bool are_same(Val a, Val b) {
    if (a.type->scalable) {
        size_t size = (size_t)register_count(a.type, own_layout(a)) * sizeof(LirValue);
        return a.per_register == b.per_register && !memcmp(a.registers, b.registers, size);
    }
    for (int i = 0; i < lane_count(a.type); i++)
        if (!is_same_lane(a.lanes[i], b.lanes[i])) return false;
    return true;
}

// Makes the factor run along these loops only, unless it changes along another.
static bool keep_only(Lowering *l, const SumOfProducts *p, Factor *factor, LoopList kept) {
    LoopList all = loops_of(p, factor, true);
    Factor first = {factor_along(l, p, factor, &kept, NULL), kept};
    Val repeated = factor_along(l, p, &first, &all, NULL);
    if (!are_same(factor_along(l, p, factor, &all, NULL), repeated)) return false;
    *factor = first;
    return true;
}

// Gives false if the factor changes along some reduction loop.
static bool drop_reduction_loops(Lowering *l, const SumOfProducts *p, Factor *factor) {
    uint64_t bits;
    if (is_splat(l, factor->val, &bits)) {
        *factor = (Factor){constant_val(l, p->element, bits)};
        return true;
    }
    if (p->scalable & p->reductions) return false;
    factor->val = traced(l, factor->val);
    if (!p->scalable && keep_only(l, p, factor, (LoopList){0})) return true;
    return keep_only(l, p, factor, loops_of(p, factor, false));
}

static bool find_offset(Lowering *l, const SumOfProducts *p, Factor factor, OffsetFactor *parts) {
    Val terms[2];
    bool subtracts = find_exact_operands(l, factor.val, LIR_SUB, terms);
    if (!subtracts && !find_exact_operands(l, factor.val, LIR_ADD, terms)) return false;
    for (int first = 0; first < (subtracts ? 1 : 2); first++) {
        *parts = (OffsetFactor){{terms[first], factor.loops}, {terms[!first], factor.loops}};
        if (!fits_byte(l, parts->bytes.val) || !drop_reduction_loops(l, p, &parts->offset)) continue;
        Val zero = constant_val(l, parts->offset.val.type, 0);
        if (subtracts) parts->offset.val = APPLY(l, LIR_SUB, zero, parts->offset.val);
        return true;
    }
    return false;
}

static bool could_take_dots(Lowering *l, const SumOfProducts *p) {
    if (!is_integer(p->element, 32) || p->kind != COMBINE_ADD || p->mask.val.type || !has_dots(l, p, 4)) return false;
    for (int loop = 0; loop < p->loop_count; loop++) {
        bool is_shared = runs_along(&p->factors[0], loop) && runs_along(&p->factors[1], loop);
        if (is_reduction(p, loop) && is_shared && p->sizes[loop] >= LEAST_DEPTH) return true;
    }
    return false;
}

// The factor, added up along the reduction loops.
static Factor sums_of(Lowering *l, const SumOfProducts *given, Factor factor) {
    SumOfProducts p = *given;
    LoopList reduced = {0};
    p.results = scalable_last(given, loops_of(given, &factor, false));
    for (int loop = 0; loop < p.loop_count; loop++) {
        if (is_reduction(&p, loop)) {
            add_loop(&reduced, loop);
        } else if (!runs_along(&factor, loop)) {
            p.sizes[loop] = 1;
            p.scalable &= ~(1ULL << loop);
        }
    }
    reduced = scalable_last(&p, reduced);
    p.factors[0] = factor;
    p.factors[1] = (Factor){constant_val(l, type_along(l, &p, &reduced, p.element), 1), reduced};
    p.acc = (Factor){constant_val(l, p.element, 0)};
    return lower_product(l, &p);
}

bool lower_without_offsets(Lowering *l, const SumOfProducts *given, Factor *result) {
    if (!could_take_dots(l, given)) return false;
    OffsetFactor parts;
    int side = -1;
    for (int i = 0; i < 2; i++) {
        if (fits_byte(l, given->factors[i].val)) continue;
        if (!find_offset(l, given, given->factors[i], &parts)) return false;
        side = i;
    }
    if (side < 0) return false;

    SumOfProducts bytes = *given;
    bytes.factors[side] = parts.bytes;
    SumOfProducts correction = *given;
    correction.acc = lower_product(l, &bytes);
    correction.factors[side] = parts.offset;
    correction.factors[!side] = sums_of(l, given, given->factors[!side]);
    for (int loop = 0; loop < given->loop_count; loop++)
        if (is_reduction(given, loop)) correction.sizes[loop] = 1;
    correction.scalable &= ~given->reductions;
    correction.reductions = 0;
    *result = lower_product(l, &correction);
    return true;
}
