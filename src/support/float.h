// Floats of the formats that run and compile, held as their bits. Every conversion rounds once.
//
//   f8E4M3FN   0 1000 100   is   +1.100 (binary) * 2^(8 - bias)   =   3
#pragma once

#include "support/base.h"

// clang-format off
typedef enum {
    FLOAT_F16, FLOAT_BF16, FLOAT_F32, FLOAT_F64,

    // The small floats. f32 holds every value of each.
    FLOAT_E5M2, FLOAT_E4M3, FLOAT_E3M4, FLOAT_E4M3FN, FLOAT_E5M2FNUZ, FLOAT_E4M3FNUZ, FLOAT_E4M3B11FNUZ,
    FLOAT_E2M3, FLOAT_E3M2, FLOAT_E2M1,
    FLOAT_E8M0, // only an exponent: it has no sign, no zero and no subnormals

    FLOAT_OTHER // any format that is only read and printed. No function here takes it
} FloatFormat;
// clang-format on

// Which bit patterns are not numbers. Only IEEE's formats have infinities.
typedef enum { SPECIALS_IEEE, ALL_ONES_IS_NAN, MINUS_ZERO_IS_NAN, ALL_ARE_FINITE } FloatSpecials;

typedef struct {
    char name[14];
    uint8_t width, exponent_bits, fraction_bits;
    uint8_t specials; // a FloatSpecials
    int16_t bias;
} FloatLayout;
extern const FloatLayout float_layouts[FLOAT_OTHER];

// In the order of MLIR's arith::RoundingMode.
typedef enum { ROUND_NEAREST_EVEN, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO, ROUND_NEAREST_AWAY } Rounding;

static inline bool float_is_small(FloatFormat format) { return format > FLOAT_F64 && format < FLOAT_OTHER; }
static inline int float_width(FloatFormat format) { return float_layouts[format].width; }

// The bits of the mantissa, its hidden one included.
static inline int float_precision(FloatFormat format) { return float_layouts[format].fraction_bits + 1; }

// The bits of the largest finite number.
uint64_t float_largest(FloatFormat format);

// Those of what a larger number rounds to: infinity, or failing that a NaN, or failing that the largest.
uint64_t float_overflow(FloatFormat format);

// Those of a quiet NaN, or failing that, of the largest number.
uint64_t float_nan(FloatFormat format);

// Those of the value that changes no minimum, or no maximum: a NaN where those are ignored, else an end of the range.
uint64_t float_neutral(FloatFormat format, bool is_minimum, bool ignores_nans);

double float_least_normal(FloatFormat format);

// Whether `wide` has every value of `narrow`.
bool float_holds_all(FloatFormat wide, FloatFormat narrow);

// A value that has no negative twin stays as it is.
bool float_is_negative(FloatFormat format, uint64_t bits);
uint64_t float_with_sign(FloatFormat format, uint64_t bits, bool negative);

// Exact, but that a signalling NaN may become quiet.
double float_to_double(FloatFormat format, uint64_t bits);

// To nearest, ties to even. Rounding the double result of + - * / or sqrt gives the correctly rounded one.
uint64_t float_from_double(FloatFormat format, double value);
uint64_t float_from_double_rounded(FloatFormat format, double value, Rounding rounding);
uint64_t float_from_int(FloatFormat format, int64_t value);
uint64_t float_from_uint(FloatFormat format, uint64_t value);

// a + b, with its last bit set if it is inexact. Rounding that to a narrower format is like rounding the exact sum.
double add_rounded_to_odd(double a, double b);

// a * b + c
uint64_t float_fma(FloatFormat format, uint64_t a, uint64_t b, uint64_t c);
