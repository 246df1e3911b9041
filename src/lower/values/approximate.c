// The transcendental functions on a GPU, which has no libm: formulas over its approximate instructions, for ops whose
// `afn` flag allows that. They keep three to six digits, in f32 and f64 alike.
#include <math.h>

#include "lower/values/compute.h"

static const double pi = 3.14159265358979324, ln2 = 0.693147180559945309;

typedef Span(const double) Coefficients;
#define COEFFICIENTS(...) SPAN_OF(Coefficients, const double, __VA_ARGS__)

static Val plus(Lowering *l, Val x, double term) { return APPLY(l, LIR_FADD, x, float_val(l, x.type, term)); }
static Val taken_from(Lowering *l, double whole, Val x) { return APPLY(l, LIR_FSUB, float_val(l, x.type, whole), x); }
static Val size_of(Lowering *l, Val x) { return APPLY(l, LIR_FABS, x); }
static Val root(Lowering *l, Val x) { return APPLY(l, LIR_FSQRT, x); }
static Val is_below(Lowering *l, Val x, double limit) { return compared(l, LIR_FGT, float_val(l, x.type, limit), x); }
static Val equals(Lowering *l, Val x, double value) { return compared(l, LIR_FEQ, x, float_val(l, x.type, value)); }

// x * (c0 + c1 * y + c2 * y^2 + ...)
static Val series(Lowering *l, Val x, Val y, Coefficients c) {
    Val sum = float_val(l, x.type, c.at[c.count - 1]);
    for (int i = c.count - 2; i >= 0; i--) sum = APPLY(l, LIR_FMA, sum, y, float_val(l, x.type, c.at[i]));
    return APPLY(l, LIR_FMUL, x, sum);
}

static Val in_f32(Lowering *l, LirOp op, Val x) {
    return to_format(l, APPLY(l, op, to_format(l, x, FLOAT_F32)), scalar_of(x.type)->format);
}

// The 16th root of any f64 is within the range of f32.
static int roots_needed(Val x) { return width_of(x.type) == 64 ? 4 : 0; }

static Val power_of_two(Lowering *l, Val x) {
    int roots = roots_needed(x);
    Val power = in_f32(l, LIR_APPROX_EXP2, roots ? times(l, x, 1.0 / (1 << roots)) : x);
    for (int i = 0; i < roots; i++) power = APPLY(l, LIR_FMUL, power, power);
    return power;
}

// `factor` times the logarithm to base 2. Near 1 the instruction's error is absolute, and roots would multiply it.
static Val logarithm(Lowering *l, Val x, double factor) {
    int roots = roots_needed(x);
    Val log = in_f32(l, LIR_APPROX_LOG2, x);
    if (roots) {
        for (int i = 0; i < roots; i++) x = root(l, x);
        Val far = times(l, in_f32(l, LIR_APPROX_LOG2, x), 1 << roots);
        log = chosen(l, is_below(l, size_of(l, log), 1), log, far);
    }
    return factor == 1 ? log : times(l, log, factor);
}

static Val exponential(Lowering *l, Val x) { return power_of_two(l, times(l, x, 1 / ln2)); }

static Val exp_less_one(Lowering *l, Val x) {
    Val near_zero = series(l, x, x, COEFFICIENTS(1, 1. / 2, 1. / 6, 1. / 24));
    return chosen(l, is_below(l, size_of(l, x), 0.125), near_zero, plus(l, exponential(l, x), -1));
}

static Val log_of_one_plus(Lowering *l, Val x) {
    Val near_zero = series(l, x, x, COEFFICIENTS(1, -1. / 2, 1. / 3, -1. / 4, 1. / 5));
    return chosen(l, is_below(l, size_of(l, x), 0.125), near_zero, logarithm(l, plus(l, x, 1), ln2));
}

// (f(x) - f(-x)) / 2
static Val odd_part(Lowering *l, Val (*f)(Lowering *, Val), Val x) {
    return times(l, APPLY(l, LIR_FSUB, f(l, x), f(l, APPLY(l, LIR_FNEG, x))), 0.5);
}

static Val inverse_sinh(Lowering *l, Val x) {
    Val size = size_of(l, x), square = APPLY(l, LIR_FMUL, x, x);
    Val root_less_one = APPLY(l, LIR_FDIV, square, plus(l, root(l, plus(l, square, 1)), 1));
    Val small = log_of_one_plus(l, APPLY(l, LIR_FADD, size, root_less_one));
    return with_sign_of(l, chosen(l, is_below(l, size, 1e4), small, plus(l, logarithm(l, size, ln2), ln2)), x);
}

// The angle of the point (x, y). The polynomial is 4.4.49 of Abramowitz and Stegun, for the first octant.
static Val angle(Lowering *l, Val y, Val x) {
    Val height = size_of(l, y), width = size_of(l, x), is_steep = compared(l, LIR_FGT, height, width);
    Val slope = APPLY(l, LIR_FDIV, chosen(l, is_steep, width, height), chosen(l, is_steep, height, width));
    Val of_equals = chosen(l, equals(l, width, 0), width, float_val(l, x.type, 1)); // also of zeros and infinities
    slope = chosen(l, compared(l, LIR_FEQ, height, width), of_equals, slope);
    Val a = series(l, slope, APPLY(l, LIR_FMUL, slope, slope),
                   COEFFICIENTS(1, -0.3333314528, 0.1999355085, -0.1420889944, 0.1065626393, -0.0752896400,
                                0.0429096138, -0.0161657367, 0.0028662257));
    a = chosen(l, is_steep, taken_from(l, pi / 2, a), a);
    return with_sign_of(l, chosen(l, compared_to(l, LIR_SLT, bits_of(l, x), 0), taken_from(l, pi, a), a), y);
}

// The other leg of a right triangle whose hypotenuse is 1.
static Val other_leg(Lowering *l, Val x) { return root(l, APPLY(l, LIR_FMUL, taken_from(l, 1, x), plus(l, x, 1))); }

// erfc(|x|), by 7.1.26 of Abramowitz and Stegun.
static Val error_tail(Lowering *l, Val x) {
    Val t = APPLY(l, LIR_FDIV, float_val(l, x.type, 1), plus(l, times(l, size_of(l, x), 0.3275911), 1));
    Val sum = series(l, t, t, COEFFICIENTS(0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429));
    return APPLY(l, LIR_FMUL, sum, power_of_two(l, times(l, APPLY(l, LIR_FMUL, x, x), -1 / ln2)));
}

static Val error_function(Lowering *l, Val x) {
    Val tangent = times(l, x, 2 / sqrt(pi));
    Val near_zero = series(l, tangent, APPLY(l, LIR_FMUL, x, x), COEFFICIENTS(1, -1. / 3, 1. / 10));
    return chosen(l, is_below(l, size_of(l, x), 0.25), near_zero,
                  with_sign_of(l, taken_from(l, 1, error_tail(l, x)), x));
}

static Val is_whole(Lowering *l, Val x) { return compared(l, LIR_FEQ, x, APPLY(l, LIR_TRUNC, x)); }

static Val real_power(Lowering *l, Val x, Val y) {
    Val is_one = APPLY(l, LIR_OR, equals(l, y, 0), equals(l, size_of(l, x), 1));
    Val size = chosen(l, is_one, float_val(l, x.type, 1),
                      power_of_two(l, APPLY(l, LIR_FMUL, y, logarithm(l, size_of(l, x), 1))));
    Val of_whole = chosen(l, is_whole(l, times(l, y, 0.5)), size, with_sign_of(l, size, x));
    return chosen(l, is_whole(l, y), of_whole, chosen(l, is_below(l, x, 0), float_val(l, x.type, NAN), size));
}

Val approximated(Lowering *l, int kind, Vals operands) {
    Val x = operands.at[0];
    switch (kind) {
    case MATH_EXP2: return power_of_two(l, x);
    case MATH_EXP: return exponential(l, x);
    case MATH_EXPM1: return exp_less_one(l, x);
    case MATH_LOG2: return logarithm(l, x, 1);
    case MATH_LOG: return logarithm(l, x, ln2);
    case MATH_LOG10: return logarithm(l, x, log10(2));
    case MATH_LOG1P: return log_of_one_plus(l, x);
    case MATH_POWF: return real_power(l, x, operands.at[1]);
    case MATH_CBRT: return with_sign_of(l, power_of_two(l, logarithm(l, size_of(l, x), 1. / 3)), x);
    case MATH_SIN: return in_f32(l, LIR_APPROX_SIN, x);
    case MATH_COS: return in_f32(l, LIR_APPROX_COS, x);
    case MATH_TAN: return APPLY(l, LIR_FDIV, in_f32(l, LIR_APPROX_SIN, x), in_f32(l, LIR_APPROX_COS, x));
    case MATH_ASIN: return angle(l, x, other_leg(l, x));
    case MATH_ACOS: return angle(l, other_leg(l, x), x);
    case MATH_ATAN: return angle(l, x, float_val(l, x.type, 1));
    case MATH_ATAN2: return angle(l, x, operands.at[1]);
    case MATH_SINH: return odd_part(l, exp_less_one, x);
    case MATH_COSH: return times(l, APPLY(l, LIR_FADD, exponential(l, x), exponential(l, APPLY(l, LIR_FNEG, x))), 0.5);
    case MATH_TANH: return in_f32(l, LIR_APPROX_TANH, x);
    case MATH_ASINH: return inverse_sinh(l, x);
    case MATH_ACOSH: return times(l, inverse_sinh(l, root(l, times(l, plus(l, x, -1), 0.5))), 2);
    case MATH_ATANH: return odd_part(l, log_of_one_plus, x);
    case MATH_ERF: return error_function(l, x);
    case MATH_ERFC: return chosen(l, is_below(l, x, 0), taken_from(l, 2, error_tail(l, x)), error_tail(l, x));
    default: UNREACHABLE();
    }
}
