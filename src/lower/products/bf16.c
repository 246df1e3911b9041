// Products of bf16, summed in pairs into lanes of f32. No factor is widened.
//
//   bfmlalb, bfmlalt      acc[0] += a[0] * b[0];  acc[0] += a[1] * b[1]      each is an ordinary fma
//   bfdot                 acc[0] += a[0] * b[0] + a[1] * b[1]                rounds as bfmmla does, so only if asked
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/origins.h"

// An f32 whose low half is zeros is a bf16.
static bool is_bf16(Lowering *l, Val factor) {
    if (is_float(scalar_of(factor.type), FLOAT_BF16)) return true;
    return is_float(scalar_of(factor.type), FLOAT_F32) && facts_multiple(facts_about(l, factor), 1 << 16) == 1 << 16;
}

bool can_multiply_bf16(Lowering *l, const SumOfProducts *p) {
    bool sums_into_f32 = is_float(p->element, FLOAT_F32) && p->kind == COMBINE_ADD && p->reductions;
    if (!sums_into_f32 || p->mask.val.type) return false;
    if (!target_has(l, LIR_BFDOT, LIR_TYPE(FORM_VECTOR, LANE_F32), LANE_BF16)) return false;
    return is_bf16(l, p->factors[0].val) && is_bf16(l, p->factors[1].val);
}

Val as_bf16(Lowering *l, Val factor) {
    if (width_of(factor.type) == 16) return factor;
    return retyped(l, high_halves(l, bits_of(l, factor)), with_floats(l, factor.type, FLOAT_BF16));
}

Val add_bf16_pairs(Lowering *l, Val a, Val b, Val acc) {
    if (l->options->allows_bf16_rounding) return accumulated(l, LIR_BFDOT, acc, VALS(a, b));
    acc = accumulated(l, LIR_BFMLA_EVEN, acc, VALS(a, b));
    return accumulated(l, LIR_BFMLA_ODD, acc, VALS(a, b));
}
