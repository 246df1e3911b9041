// The words in which the inline math functions are written. Each works on whole values, scalar, fixed or scalable, so
// one formula serves every shape and every target, and gives the same bits in each shape.
//
// On a CPU a formula works in f32, from a polynomial. A GPU has instructions that estimate exp2, log2, sin, cos and
// tanh, and its formulas start from those, in f32 or f64. docs/math.md gives the errors.
#pragma once

#include "lower/values/compute.h"

static const double pi = 3.14159265358979324, ln2 = 0.693147180559945309;

enum { F32_FRACTION_BITS = 23, F32_BIAS = 127 };

// Adding this to an f32 below 2^22 rounds it to a whole number, and leaves that number in the low bits of the sum.
static const double rounder = 0x1.8p23;

// Arithmetic

#define sum_of(l, a, b) APPLY(l, LIR_FADD, a, b)
#define difference_of(l, a, b) APPLY(l, LIR_FSUB, a, b)
#define product_of(l, a, b) APPLY(l, LIR_FMUL, a, b)
#define quotient_of(l, a, b) APPLY(l, LIR_FDIV, a, b)
#define fused(l, a, b, c) APPLY(l, LIR_FMA, a, b, c) // a * b + c, rounded once

Val plus(Lowering *l, Val x, double term);
Val taken_from(Lowering *l, double whole, Val x);
Val doubled(Lowering *l, Val x);
Val squared(Lowering *l, Val x);
Val size_of(Lowering *l, Val x);
Val negated(Lowering *l, Val x);
Val root_of(Lowering *l, Val x);

// x + y * factor, rounded once.
Val plus_multiple(Lowering *l, Val x, Val y, double factor);

// x * factor + term, rounded once.
Val times_plus(Lowering *l, Val x, double factor, double term);

// A NaN passes through these.
Val at_most(Lowering *l, Val x, double limit);
Val at_least(Lowering *l, Val x, double limit);

// Conditions. None holds for a NaN.

Val is_below(Lowering *l, Val x, double limit);
Val is_above(Lowering *l, Val x, double limit);
Val equals(Lowering *l, Val x, double number);

// `number` where the condition holds, and x elsewhere.
Val replaced_where(Lowering *l, Val condition, double number, Val x);

// Polynomials

typedef Span(const double) Coefficients; // from the lowest power
#define COEFFICIENTS(...) \
    { (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double) }

typedef struct {
    Coefficients for_singles, for_halves;
} Polynomial;

extern const Polynomial exp_polynomial, exp2_polynomial, expm1_polynomial, log_polynomial, sin_polynomial,
    atan_polynomial, erf_polynomial, erfc_polynomial;

// Whether the op at hand will round its result to 16 bits or fewer.
static inline bool is_for_halves(const Lowering *l) { return width_of(result_type(l)) <= 16; }

// P(x)
Val evaluated(Lowering *l, const Polynomial *p, Val x);

// x + x^2 P(x), the form of a function that is nearly x near 0.
Val near_identity(Lowering *l, const Polynomial *p, Val x);

// x + x^3 P(x^2), the same for an odd function. It keeps the sign of a zero.
Val odd_near_identity(Lowering *l, const Polynomial *p, Val x);

// estimate.c: a GPU's instructions

bool has_estimates(const Lowering *l);

// The opcode is one from LIR_APPROX_EXP2 to LIR_APPROX_TANH. x is f32 or f64.
Val estimated(Lowering *l, LirOp op, Val x);

// The functions

// exponential.c
Val exp_of(Lowering *l, Val x);
Val exp2_of(Lowering *l, Val x);
Val exp2_of_sum(Lowering *l, Val x, Val tiny); // `tiny` is the part of the exponent that x is too coarse to hold
Val expm1_of(Lowering *l, Val x);
Val sinh_of(Lowering *l, Val x);
Val cosh_of(Lowering *l, Val x);
Val tanh_of(Lowering *l, Val x);
Val erf_of(Lowering *l, Val x);
Val erfc_of(Lowering *l, Val x);

// logarithm.c
Val log_of(Lowering *l, Val x, double ln_of_base);
Val log1p_of(Lowering *l, Val x);
Val pow_of(Lowering *l, Val x, Val y);
Val cbrt_of(Lowering *l, Val x);
Val asinh_of(Lowering *l, Val x);
Val acosh_of(Lowering *l, Val x);
Val atanh_of(Lowering *l, Val x);

// trigonometric.c
Val sin_of(Lowering *l, Val x);
Val cos_of(Lowering *l, Val x);
Val tan_of(Lowering *l, Val x);
Val asin_of(Lowering *l, Val x);
Val acos_of(Lowering *l, Val x);
Val atan2_of(Lowering *l, Val y, Val x);
