// log, and the functions that are made of it.
//
//   x = 2^n (1 + f),  n whole and 1 + f from sqrt(1/2) to sqrt(2),   so   log(x) = n ln 2 + log(1 + f)
//
// n and f are cut from the bits of x, and log(1 + f) is a polynomial.
#include <math.h>

#include "lower/math/formula.h"

enum { BITS_OF_ONE = 0x3f800000, BITS_OF_ROOT_OF_HALF = 0x3f3504f3 };

typedef struct {
    Val n_as_integer, n, f;
} Parts;

// The bits that a positive x would have if there were no subnormals, and exponents could be negative instead.
static Val normalized_bits(Lowering *l, Val x) {
    Val bits = bits_of(l, x);
    if (scalar_of(result_type(l))->format == FLOAT_F16) return bits; // every f16 is a normal f32

    Val raised = bits_of(l, times(l, x, 1 << F32_FRACTION_BITS));
    Val lowered = apply_constant(l, LIR_SUB, raised, F32_FRACTION_BITS << F32_FRACTION_BITS);
    return chosen(l, is_below(l, x, 0x1p-126), lowered, bits);
}

static Parts parts_of(Lowering *l, Val bits) {
    Val distance = apply_constant(l, LIR_SUB, bits, BITS_OF_ROOT_OF_HALF);
    Val n = apply_constant(l, LIR_ASHR, distance, F32_FRACTION_BITS);
    Val fraction = apply_constant(l, LIR_AND, distance, low_mask(F32_FRACTION_BITS));
    Val mantissa_bits = apply_constant(l, LIR_ADD, fraction, BITS_OF_ROOT_OF_HALF);
    Val mantissa = retyped(l, mantissa_bits, with_floats(l, bits.type, FLOAT_F32));
    return (Parts){n, ints_to_floats(l, n, FLOAT_F32, EXTEND_SIGN), plus(l, mantissa, -1)};
}

static Val log_of_parts(Lowering *l, Parts parts, double ln_of_base) {
    Val small = near_identity(l, &log_polynomial, parts.f);
    if (ln_of_base == ln2) return plus_multiple(l, parts.n, small, 1 / ln2);
    if (ln_of_base != 1) small = times(l, small, 1 / ln_of_base);
    return plus_multiple(l, small, parts.n, ln2 / ln_of_base);
}

// The parts of a negative number, a zero, an infinity or a NaN mean nothing. This puts their logarithms right.
static Val with_special_cases(Lowering *l, Val log, Val x) {
    log = replaced_where(l, is_below(l, x, 0), NAN, log);
    log = replaced_where(l, equals(l, x, 0), -INFINITY, log);
    return chosen(l, is_below(l, x, INFINITY), log, x);
}

Val log_of(Lowering *l, Val x, double ln_of_base) {
    if (has_estimates(l)) {
        Val log2 = estimated(l, LIR_APPROX_LOG2, x);
        return ln_of_base == ln2 ? log2 : times(l, log2, ln2 / ln_of_base);
    }
    Val log = log_of_parts(l, parts_of(l, normalized_bits(l, x)), ln_of_base);
    int flags = op_fast_math(l->op);
    bool is_all_finite = flags & FAST_NNAN && flags & FAST_NINF;
    return is_all_finite ? log : with_special_cases(l, log, x);
}

static Val estimated_log1p(Lowering *l, Val x) {
    Val is_small = is_below(l, size_of(l, x), 0.25);
    Val of_small = near_identity(l, &log_polynomial, x);
    return chosen(l, is_small, of_small, log_of(l, plus(l, x, 1), 1));
}

// 2^-n, or 0 where that is no normal number.
static Val inverse_scale(Lowering *l, Parts parts) {
    Val field = apply_constant(l, LIR_SHL, parts.n_as_integer, F32_FRACTION_BITS);
    Val bits = APPLY(l, LIR_SUB, constant_val(l, field.type, BITS_OF_ONE), field);
    return retyped(l, apply_constant(l, LIR_SMAX, bits, 0), parts.f.type);
}

// Adding 1 loses the low bits of x, so they are put back into f.
static Val polynomial_log1p(Lowering *l, Val x) {
    Val sum = plus(l, x, 1);
    Val lost = difference_of(l, x, plus(l, sum, -1));
    Parts parts = parts_of(l, bits_of(l, sum));
    parts.f = fused(l, lost, inverse_scale(l, parts), parts.f);
    return with_special_cases(l, log_of_parts(l, parts, 1), sum);
}

// But for the sign of a zero.
static Val unsigned_log1p(Lowering *l, Val x) {
    return has_estimates(l) ? estimated_log1p(l, x) : polynomial_log1p(l, x);
}

Val log1p_of(Lowering *l, Val x) { return with_sign_of(l, unsigned_log1p(l, x), x); }

// 2^(y log2(size)). The exponent may be over 100, where one f32 would leave the result 100 ulps off. So both it and the
// logarithm are kept as two: a rounded value, and what the rounding lost.
static Val pow_of_size(Lowering *l, Val size, Val y) {
    if (has_estimates(l)) return exp2_of(l, product_of(l, y, log_of(l, size, ln2)));

    Parts parts = parts_of(l, normalized_bits(l, size));
    Polynomial precise = {log_polynomial.for_singles, log_polynomial.for_singles}; // y multiplies its error
    Val small = near_identity(l, &precise, parts.f);
    Val log = plus_multiple(l, parts.n, small, 1 / ln2);
    Val exponent = product_of(l, y, with_special_cases(l, log, size));
    if (is_for_halves(l)) return exp2_of(l, exponent);

    Val lost_of_log = plus_multiple(l, difference_of(l, parts.n, log), small, 1 / ln2);
    Val lost = fused(l, y, lost_of_log, fused(l, y, log, negated(l, exponent)));
    Val is_in_range = is_below(l, size_of(l, exponent), 256); // beyond, `lost` may be large or a NaN
    return exp2_of_sum(l, exponent, chosen(l, is_in_range, lost, float_val(l, y.type, 0)));
}

static Val is_whole(Lowering *l, Val x) { return compared(l, LIR_FEQ, x, APPLY(l, LIR_TRUNC, x)); }

// The cases are those of C's pow.
Val pow_of(Lowering *l, Val x, Val y) {
    Val size = size_of(l, x);
    Val is_one = APPLY(l, LIR_OR, equals(l, y, 0), equals(l, size, 1));
    Val power = replaced_where(l, is_one, 1, pow_of_size(l, size, y));

    Val is_even = is_whole(l, times(l, y, 0.5));
    Val for_whole = chosen(l, is_even, power, with_sign_of(l, power, x));
    Val is_finite_and_negative = APPLY(l, LIR_AND, is_below(l, x, 0), is_above(l, x, -INFINITY));
    Val for_fraction = replaced_where(l, is_finite_and_negative, NAN, power);
    return chosen(l, is_whole(l, y), for_whole, for_fraction);
}

// A power, and then one step of Newton's method:  root + (size / root^2 - root) / 3.
Val cbrt_of(Lowering *l, Val x) {
    Val size = size_of(l, x);
    Val root = exp2_of(l, log_of(l, size, 3 * ln2));
    Val shortfall = difference_of(l, quotient_of(l, size, squared(l, root)), root);
    Val better = plus_multiple(l, root, shortfall, 1.0 / 3);
    Val is_own_root = compared(l, LIR_FUNORDERED, better, better); // a zero, an infinity or a NaN
    return chosen(l, is_own_root, x, with_sign_of(l, better, x));
}

// asinh(a) = log1p(a + a^2 / (1 + sqrt(1 + a^2))). Long before a^2 overflows, that is log(a) + ln 2.
Val asinh_of(Lowering *l, Val x) {
    Val size = size_of(l, x);
    Val square = squared(l, size);
    Val hypotenuse = root_of(l, plus(l, square, 1));
    Val excess = quotient_of(l, square, plus(l, hypotenuse, 1));
    Val is_large = is_above(l, size, 0x1p32);
    Val log = unsigned_log1p(l, chosen(l, is_large, size, sum_of(l, size, excess)));
    return with_sign_of(l, chosen(l, is_large, plus(l, log, ln2), log), x);
}

// acosh(x) = 2 asinh(sqrt((x - 1) / 2))
Val acosh_of(Lowering *l, Val x) {
    Val sinh_of_half = root_of(l, times_plus(l, x, 0.5, -0.5));
    return doubled(l, asinh_of(l, sinh_of_half));
}

// atanh(a) = log1p(2 a / (1 - a)) / 2
Val atanh_of(Lowering *l, Val x) {
    Val size = size_of(l, x);
    Val ratio = quotient_of(l, size, taken_from(l, 1, size));
    Val log = unsigned_log1p(l, doubled(l, ratio));
    return with_sign_of(l, times(l, log, 0.5), x);
}
