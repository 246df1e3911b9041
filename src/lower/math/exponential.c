// exp, and the functions that are made of it.
//
//   x = n ln 2 + r,  n whole and |r| <= ln 2 / 2,   so   exp(x) = 2^n (1 + (exp(r) - 1))
//
// 2^n is n shifted into the exponent's field, and exp(r) - 1 is a polynomial. The largest finite results have n = 128,
// and 2^128 is no f32. So the formulas make half of the result, and doubling it overflows exactly when it should.
#include "lower/math/formula.h"

typedef struct {
    Val n, r;
    Val half_scale; // 2^(n - 1), but 0 for n = -126
} Split;

// With this added, the low bits of a number are the exponent's field of `half_scale`.
static double biased_rounder(void) { return rounder + F32_BIAS - 1; }

// `biased` is n + biased_rounder(). r is the caller's to set.
static Split split_at(Lowering *l, Val biased) {
    Val n = plus(l, biased, -biased_rounder());
    Val field = apply_constant(l, LIR_SHL, bits_of(l, biased), F32_FRACTION_BITS);
    return (Split){.n = n, .half_scale = retyped(l, field, biased.type)};
}

// For a small x, where ln 2 as one f32 is near enough.
static Split rough_split(Lowering *l, Val x) {
    Split split = split_at(l, times_plus(l, x, 1 / ln2, biased_rounder()));
    split.r = plus_multiple(l, x, split.n, -ln2);
    return split;
}

// For any x. The limits keep n from -126 to 128; at them, the results are already 0 and infinity.
static Split full_split(Lowering *l, Val x) {
    Split split = rough_split(l, at_least(l, at_most(l, x, 89), -87.5));
    double left_out = ln2 - (float)ln2;
    if (!is_for_halves(l)) split.r = plus_multiple(l, split.r, split.n, -left_out);
    return split;
}

// 2^n (1 + excess)
static Val scaled_back(Lowering *l, Split split, Val excess) {
    return doubled(l, fused(l, split.half_scale, excess, split.half_scale));
}

Val exp_of(Lowering *l, Val x) {
    if (has_estimates(l)) return exp2_of(l, times(l, x, 1 / ln2));
    Split split = full_split(l, x);
    return scaled_back(l, split, near_identity(l, &exp_polynomial, split.r));
}

Val exp2_of_sum(Lowering *l, Val x, Val tiny) {
    x = at_least(l, at_most(l, x, 128.25), -126);
    Split split = split_at(l, plus(l, x, biased_rounder()));
    Val r = difference_of(l, x, split.n);
    if (tiny.type) r = sum_of(l, r, tiny);
    return scaled_back(l, split, product_of(l, r, evaluated(l, &exp2_polynomial, r)));
}

Val exp2_of(Lowering *l, Val x) {
    return has_estimates(l) ? estimated(l, LIR_APPROX_EXP2, x) : exp2_of_sum(l, x, NO_VAL);
}

// (exp(x) - 1) / 2. Where n = 0 the two halves cancel exactly, so a small result keeps all its digits.
static Val half_expm1(Lowering *l, Split split) {
    Val excess = near_identity(l, &expm1_polynomial, split.r);
    return fused(l, split.half_scale, excess, plus(l, split.half_scale, -0.5));
}

static Val estimated_expm1(Lowering *l, Val x) {
    Val is_small = is_below(l, size_of(l, x), ln2 / 2);
    Val of_small = near_identity(l, &expm1_polynomial, x);
    return chosen(l, is_small, of_small, plus(l, exp_of(l, x), -1));
}

Val expm1_of(Lowering *l, Val x) {
    Val result = has_estimates(l) ? estimated_expm1(l, x) : doubled(l, half_expm1(l, full_split(l, x)));
    return with_sign_of(l, result, x); // for -0
}

// With a = exp(|x| / 2), which is finite wherever the result is:  cosh(x) = a^2 / 2 + 1 / (2 a^2).
Val cosh_of(Lowering *l, Val x) {
    Val a = exp_of(l, times(l, size_of(l, x), 0.5));
    Val rising = product_of(l, times(l, a, 0.5), a);
    Val falling = quotient_of(l, float_val(l, x.type, 0.25), rising);
    return sum_of(l, rising, falling);
}

// With h = (exp(|x|) - 1) / 2, made from half of |x| as in cosh:  sinh(|x|) = h + h / (2 h + 1).
Val sinh_of(Lowering *l, Val x) {
    Val of_half = expm1_of(l, times(l, size_of(l, x), 0.5));
    Val h = product_of(l, of_half, times_plus(l, of_half, 0.5, 1));
    Val finite_h = at_most(l, h, 0x1p100);
    Val rest = quotient_of(l, finite_h, times_plus(l, finite_h, 2, 1));
    return with_sign_of(l, sum_of(l, h, rest), x);
}

// With h = (exp(2 |x|) - 1) / 2:  tanh(|x|) = h / (h + 1), which is never above 1, and is 1 from |x| = 10 on.
Val tanh_of(Lowering *l, Val x) {
    if (has_estimates(l)) return estimated(l, LIR_APPROX_TANH, x);
    Val size = at_most(l, size_of(l, x), 10);
    Val h = half_expm1(l, rough_split(l, doubled(l, size)));
    return with_sign_of(l, quotient_of(l, h, plus(l, h, 1)), x);
}

// 1 - erf(|x|) is the exponential of a polynomial. This needs no division and no cases, and is 1 from |x| = 4 on.
Val erf_of(Lowering *l, Val x) {
    Val size = at_most(l, size_of(l, x), 4);
    Val exponent = product_of(l, size, evaluated(l, &erf_polynomial, size));
    if (has_estimates(l)) return with_sign_of(l, estimated_expm1(l, exponent), x);
    return with_sign_of(l, doubled(l, half_expm1(l, rough_split(l, exponent))), x);
}

// exp(-a^2). Rounding a^2 would cost up to 64 ulps, so what the rounding loses is put back:  exp(-e) = 1 - e.
static Val gaussian(Lowering *l, Val a) {
    Val minus_a = negated(l, a);
    Val exponent = product_of(l, minus_a, a);
    Val lost = fused(l, a, a, exponent);
    Val rough = exp_of(l, exponent);
    return product_of(l, rough, taken_from(l, 1, lost));
}

Val erfc_of(Lowering *l, Val x) {
    Val size = at_most(l, size_of(l, x), 28); // from here on, even an f64 result is 0
    Val t = quotient_of(l, float_val(l, x.type, 2), plus(l, size, 2));
    Val factor = product_of(l, t, evaluated(l, &erfc_polynomial, t));
    Val tail = product_of(l, gaussian(l, size), factor);
    return chosen(l, is_below(l, x, 0), taken_from(l, 2, tail), tail);
}
