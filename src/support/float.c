// All rounding is done by round_to_format, on an exact integer and a power of two.
#include "support/float.h"

#include <math.h>

// clang-format off
const FloatLayout float_layouts[FLOAT_OTHER] = {
    [FLOAT_F16]         = {"f16",           16,  5, 10, SPECIALS_IEEE,     15},
    [FLOAT_BF16]        = {"bf16",          16,  8,  7, SPECIALS_IEEE,     127},
    [FLOAT_F32]         = {"f32",           32,  8, 23, SPECIALS_IEEE,     127},
    [FLOAT_F64]         = {"f64",           64, 11, 52, SPECIALS_IEEE,     1023},
    [FLOAT_E5M2]        = {"f8E5M2",         8,  5,  2, SPECIALS_IEEE,     15},
    [FLOAT_E4M3]        = {"f8E4M3",         8,  4,  3, SPECIALS_IEEE,     7},
    [FLOAT_E3M4]        = {"f8E3M4",         8,  3,  4, SPECIALS_IEEE,     3},
    [FLOAT_E4M3FN]      = {"f8E4M3FN",       8,  4,  3, ALL_ONES_IS_NAN,   7},
    [FLOAT_E5M2FNUZ]    = {"f8E5M2FNUZ",     8,  5,  2, MINUS_ZERO_IS_NAN, 16},
    [FLOAT_E4M3FNUZ]    = {"f8E4M3FNUZ",     8,  4,  3, MINUS_ZERO_IS_NAN, 8},
    [FLOAT_E4M3B11FNUZ] = {"f8E4M3B11FNUZ",  8,  4,  3, MINUS_ZERO_IS_NAN, 11},
    [FLOAT_E2M3]        = {"f6E2M3FN",       6,  2,  3, ALL_ARE_FINITE,    1},
    [FLOAT_E3M2]        = {"f6E3M2FN",       6,  3,  2, ALL_ARE_FINITE,    3},
    [FLOAT_E2M1]        = {"f4E2M1FN",       4,  2,  1, ALL_ARE_FINITE,    1},
    [FLOAT_E8M0]        = {"f8E8M0FNU",      8,  8,  0, ALL_ONES_IS_NAN,   127},
};
// clang-format on

static int fraction_bits(FloatFormat format) { return float_layouts[format].fraction_bits; }
static FloatSpecials specials(FloatFormat format) { return float_layouts[format].specials; }

// All bits but the sign.
static uint64_t size_mask(FloatFormat format) {
    return low_mask(float_layouts[format].exponent_bits + fraction_bits(format));
}

static int least_normal_exponent(FloatFormat format) {
    bool has_subnormals = format != FLOAT_E8M0;
    return has_subnormals - float_layouts[format].bias;
}

uint64_t float_largest(FloatFormat format) {
    switch (specials(format)) {
    case SPECIALS_IEEE: return size_mask(format) - (1ULL << fraction_bits(format));
    case ALL_ONES_IS_NAN: return size_mask(format) - 1;
    default: return size_mask(format);
    }
}

uint64_t float_overflow(FloatFormat format) { return float_largest(format) + (specials(format) != ALL_ARE_FINITE); }

uint64_t float_nan(FloatFormat format) {
    if (specials(format) != SPECIALS_IEEE) return float_overflow(format);
    uint64_t quiet = 1ULL << (fraction_bits(format) - 1);
    return float_overflow(format) | quiet;
}

uint64_t float_neutral(FloatFormat format, bool is_minimum, bool ignores_nans) {
    if (ignores_nans && specials(format) != ALL_ARE_FINITE) return float_nan(format);
    if (format == FLOAT_E8M0 && !is_minimum) return 0;
    uint64_t size = specials(format) == SPECIALS_IEEE ? float_overflow(format) : float_largest(format);
    return float_with_sign(format, size, !is_minimum);
}

double float_least_normal(FloatFormat format) { return ldexp(1, least_normal_exponent(format)); }

bool float_holds_all(FloatFormat wide, FloatFormat narrow) {
    if (specials(wide) != SPECIALS_IEEE || fraction_bits(wide) < fraction_bits(narrow)) return false;
    bool reaches_as_high = float_to_double(wide, float_largest(wide)) >= float_to_double(narrow, float_largest(narrow));
    return reaches_as_high && float_to_double(wide, 1) <= float_to_double(narrow, 1);
}

bool float_is_negative(FloatFormat format, uint64_t bits) { return bits > size_mask(format); }

uint64_t float_with_sign(FloatFormat format, uint64_t bits, bool negative) {
    uint64_t size = bits & size_mask(format);
    bool has_no_twin = format == FLOAT_E8M0 || (specials(format) == MINUS_ZERO_IS_NAN && !size);
    if (has_no_twin) return bits;
    return size | (uint64_t)negative << (float_width(format) - 1);
}

typedef union {
    uint64_t bits;
    double value;
} Double;

typedef union {
    uint32_t bits;
    float value;
} Single;

static double half_to_double(uint64_t bits) {
    uint64_t sign = bits >> 15 << 63, exponent = bits >> 10 & 31, fraction = bits & 1023;
    if (!exponent) return (sign ? -0x1p-24 : 0x1p-24) * (double)fraction;
    uint64_t biased = exponent == 31 ? 2047 : exponent - 15 + 1023;
    return (Double){.bits = sign | biased << 52 | fraction << 42}.value;
}

static double size_of_small(FloatFormat format, uint64_t size) {
    if (size > float_largest(format)) {
        bool is_infinity = specials(format) == SPECIALS_IEEE && size == float_overflow(format);
        return is_infinity ? INFINITY : NAN;
    }
    int exponent = (int)(size >> fraction_bits(format)) - float_layouts[format].bias;
    double fraction = ldexp((double)zero_extend(size, fraction_bits(format)), -fraction_bits(format));
    bool is_subnormal = exponent < least_normal_exponent(format);
    return is_subnormal ? ldexp(fraction, exponent + 1) : ldexp(1 + fraction, exponent);
}

static double small_to_double(FloatFormat format, uint64_t bits) {
    if (specials(format) == MINUS_ZERO_IS_NAN && bits == float_nan(format)) return NAN;
    double size = size_of_small(format, bits & size_mask(format));
    return float_is_negative(format, bits) ? -size : size;
}

double float_to_double(FloatFormat format, uint64_t bits) {
    switch (format) {
    case FLOAT_F16: return half_to_double(bits);
    case FLOAT_BF16: return (Single){.bits = (uint32_t)bits << 16}.value;
    case FLOAT_F32: return (Single){.bits = (uint32_t)bits}.value;
    case FLOAT_F64: return (Double){.bits = bits}.value;
    default: return small_to_double(format, bits);
    }
}

// `dropped` is what did not fit, as a fraction of 2^64.
static bool rounds_away_from_zero(Rounding rounding, bool negative, uint64_t kept, uint64_t dropped) {
    const uint64_t half = 1ULL << 63;
    switch (rounding) {
    case ROUND_NEAREST_EVEN: return dropped > half || (dropped == half && kept & 1);
    case ROUND_NEAREST_AWAY: return dropped >= half;
    case ROUND_DOWN: return dropped && negative;
    case ROUND_UP: return dropped && !negative;
    default: return false;
    }
}

// The float for magnitude * 2^scale.
static uint64_t round_to_format(FloatFormat format, bool negative, uint64_t magnitude, int scale, Rounding rounding) {
    if (!magnitude) return float_with_sign(format, 0, negative);
    if (format == FLOAT_E8M0) negative = false;

    // Subnormals share the smallest exponent.
    int exponent = (int)max64(scale + log2_floor(magnitude), least_normal_exponent(format));
    int excess = exponent - fraction_bits(format) - scale;
    uint64_t kept = 0, dropped = 1;
    if (excess <= 0) {
        kept = magnitude << -excess;
        dropped = 0;
    } else if (excess <= 64) {
        kept = magnitude >> (excess - 1) >> 1;
        dropped = magnitude << (64 - excess);
    }
    kept += rounds_away_from_zero(rounding, negative, kept, dropped);
    if (!kept) return float_with_sign(format, 0, negative);

    // The hidden one of a normal number adds itself to the exponent's field, as does a carry out of the mantissa.
    uint64_t size = ((uint64_t)(exponent + float_layouts[format].bias - 1) << fraction_bits(format)) + kept;
    if (size > float_largest(format)) {
        bool goes_outward = rounds_away_from_zero(rounding, negative, 1, UINT64_MAX);
        size = goes_outward ? float_overflow(format) : float_largest(format);
    }
    return float_with_sign(format, size, negative);
}

// With the sign and as much of the payload as fit.
static uint64_t narrowed_nan(FloatFormat format, bool negative, uint64_t fraction) {
    if (specials(format) == ALL_ARE_FINITE) return float_nan(format);
    uint64_t payload = specials(format) == SPECIALS_IEEE ? fraction >> (52 - fraction_bits(format)) : 0;
    return float_with_sign(format, float_nan(format) | payload, negative);
}

uint64_t float_from_double_rounded(FloatFormat format, double value, Rounding rounding) {
    uint64_t bits = (Double){.value = value}.bits, fraction = bits & low_mask(52);
    if (format == FLOAT_F64) return bits;
    bool negative = bits >> 63;
    if (isinf(value)) return float_with_sign(format, float_overflow(format), negative);
    if (isnan(value)) return narrowed_nan(format, negative, fraction);
    int exponent = (int)(bits >> 52 & 2047);
    if (!exponent) return round_to_format(format, negative, fraction, -1074, rounding);
    return round_to_format(format, negative, fraction | 1ULL << 52, exponent - 1075, rounding);
}

uint64_t float_from_double(FloatFormat format, double value) {
    if (format == FLOAT_F32) return (Single){.value = (float)value}.bits;
    return float_from_double_rounded(format, value, ROUND_NEAREST_EVEN);
}

uint64_t float_from_int(FloatFormat format, int64_t value) {
    return round_to_format(format, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0, ROUND_NEAREST_EVEN);
}

uint64_t float_from_uint(FloatFormat format, uint64_t value) {
    return round_to_format(format, false, value, 0, ROUND_NEAREST_EVEN);
}

double add_rounded_to_odd(double a, double b) {
    Double sum = {.value = a + b};
    double b_part = sum.value - a, error = (a - (sum.value - b_part)) + (b - b_part); // exact (Knuth's two-sum)
    if (isfinite(sum.value) && error != 0 && !(sum.bits & 1)) return nextafter(sum.value, copysign(INFINITY, error));
    return sum.value;
}

uint64_t float_fma(FloatFormat format, uint64_t a, uint64_t b, uint64_t c) {
    double x = float_to_double(format, a), y = float_to_double(format, b), z = float_to_double(format, c);
    // A double holds the product of two narrower floats exactly.
    return float_from_double(format, format == FLOAT_F64 ? fma(x, y, z) : add_rounded_to_odd(x * y, z));
}
