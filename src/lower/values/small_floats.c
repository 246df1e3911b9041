// The floats of 8, 6 and 4 bits. Registers hold them as integers, and only the conversions here know what they mean.
//
// Widening moves the fields to their places in an f16, and a multiplication makes up for the other bias. That is exact,
// for subnormals too:
//
//   f8E4M3FN   s eeee fff     ->     f16   s 0eeee fff0000000     times 2^(15 - 7)
//
// Narrowing scales a number so that the last place of the result is worth 1, and rounds it to a whole number.
#include <math.h>

#include "lower/values/compute.h"
#include "lower/values/move.h"

enum { F32_FRACTION_BITS = 23, F32_BIAS = 127, F32_EXPONENT_FIELD = 0x7f800000 };

// Widening

// The format of 16 bits whose finite numbers have room for all the exponents of this one.
static FloatFormat carrier_of(FloatFormat format) {
    bool fits_f16 =
        float_layouts[format].exponent_bits < float_layouts[FLOAT_F16].exponent_bits || format == FLOAT_E5M2;
    return fits_f16 ? FLOAT_F16 : FLOAT_BF16;
}

static int distance_to_carrier(FloatFormat format) {
    return float_layouts[carrier_of(format)].fraction_bits - float_layouts[format].fraction_bits;
}

// The carrier's bits that hold the small float's exponent and fraction.
static uint64_t size_field(FloatFormat format) {
    return low_mask(float_layouts[format].exponent_bits + float_layouts[format].fraction_bits)
           << distance_to_carrier(format);
}

static Val in_carrier(Lowering *l, Val bits, FloatFormat format) {
    const Type *type = with_ints(l, bits.type, 16);
    if (format == FLOAT_E5M2 && !type->scalable) // it is the high byte of an f16
        return bitcast_val(l, interleaved(l, constant_val(l, bits.type, 0), bits), type);

    bool has_sign = format != FLOAT_E8M0;
    Val wide = resized(l, bits, type, has_sign ? EXTEND_SIGN : EXTEND_ZERO);
    Val moved = apply_constant(l, LIR_SHL, wide, (uint64_t)distance_to_carrier(format));
    if (has_sign) return apply_constant(l, LIR_AND, moved, 0x8000 | size_field(format));

    // Its least exponent stands for 2^-127, which the carrier has as a subnormal.
    return apply_constant(l, LIR_UMAX, moved, float_from_double(FLOAT_BF16, float_least_normal(format)));
}

// Infinities and NaNs would be finite in the carrier, which has more exponents.
static Val with_specials(Lowering *l, Val carried, FloatFormat format) {
    FloatFormat carrier = carrier_of(format);
    Val nan = constant_val(l, carried.type, float_nan(carrier));
    Val size = apply_constant(l, LIR_AND, carried, size_field(format));
    Val is_too_large = compared_to(l, LIR_UGT, size, float_largest(format) << distance_to_carrier(format));
    switch (float_layouts[format].specials) {
    case SPECIALS_IEEE:
        if (format == FLOAT_E5M2) return carried;
        return chosen(l, is_too_large, apply_constant(l, LIR_OR, carried, float_overflow(carrier)), carried);
    case ALL_ONES_IS_NAN: return chosen(l, is_too_large, nan, carried);
    case MINUS_ZERO_IS_NAN: return chosen(l, compared_to(l, LIR_EQ, carried, 0x8000), nan, carried);
    default: return carried;
    }
}

static Val widened_by_shifts(Lowering *l, Val small, FloatFormat to) {
    FloatFormat from = scalar_of(small.type)->format;
    FloatFormat carrier = carrier_of(from);
    Val bits = with_specials(l, in_carrier(l, bits_of(l, small), from), from);
    Val carried = retyped(l, bits, with_floats(l, small.type, carrier));
    int excess_bias = float_layouts[carrier].bias - float_layouts[from].bias;
    if (!excess_bias) return to_format(l, carried, to);

    // A multiplication of f16 takes half the instructions, where the target has one.
    bool stays_half = carrier == FLOAT_F16 && target_has(l, LIR_FMUL, tightest_layout(l, carried.type).type, 0);
    Val factor = stays_half ? carried : to_format(l, carried, FLOAT_F32);
    return to_format(l, times(l, factor, ldexp(1, excess_bias)), to);
}

static Val widened_by_table(Lowering *l, Val small, FloatFormat to) {
    FloatFormat from = scalar_of(small.type)->format;
    const Type *element = float_type(l->ctx, to);
    Val table = new_lanes(l, flat_type(l, 1 << float_width(from), false, element));
    for (int i = 0; i < lane_count(table.type); i++)
        table.lanes[i] = *float_val(l, element, float_to_double(from, (uint64_t)i)).lanes;
    return looked_up(l, table, bits_of(l, small));
}

Val from_small_floats(Lowering *l, Val small, FloatFormat to) {
    int entries = 1 << width_of(small.type);
    bool fits_one_register = entries <= MAX_VECTOR_BYTES && !small.type->scalable;
    if (fits_one_register && can_look_up(l, with_floats(l, small.type, to), entries))
        return widened_by_table(l, small, to);
    return widened_by_shifts(l, small, to);
}

// Narrowing. Each function here takes f32, and gives the small floats' bits in lanes of 32.

static Val rounded_size(Lowering *l, Val x, Rounding rounding) {
    static const uint8_t ops[] = {[ROUND_NEAREST_EVEN] = LIR_ROUNDEVEN,
                                  [ROUND_DOWN] = LIR_FLOOR,
                                  [ROUND_UP] = LIR_CEIL,
                                  [ROUND_TO_ZERO] = LIR_TRUNC,
                                  [ROUND_NEAREST_AWAY] = LIR_ROUND};
    Val rounded = APPLY(l, ops[rounding], x);
    Val whole = floats_to_ints(l, rounded, with_ints(l, x.type, 32), EXTEND_SIGN);
    return APPLY(l, LIR_ABS, whole);
}

// The exponent and fraction, with no bound on the exponent. As in support/float.c, subnormals share the least exponent,
// and a hidden one or a carry adds itself to the exponent's field.
static Val unbounded_size(Lowering *l, Val x, FloatFormat format, Rounding rounding) {
    int fraction_bits = float_layouts[format].fraction_bits;
    uint64_t least = float_from_double(FLOAT_F32, float_least_normal(format));
    Val exponent = apply_constant(l, LIR_AND, bits_of(l, x), F32_EXPONENT_FIELD);
    exponent = apply_constant(l, LIR_UMAX, exponent, least);

    // 2^(fraction_bits - exponent). Taking a biased exponent from twice the bias negates it.
    uint64_t negator = (uint64_t)(2 * F32_BIAS + fraction_bits) << F32_FRACTION_BITS;
    Val scale = retyped(l, APPLY(l, LIR_SUB, constant_val(l, exponent.type, negator), exponent), x.type);
    Val mantissa = rounded_size(l, APPLY(l, LIR_FMUL, x, scale), rounding);

    Val above_least = apply_constant(l, LIR_SUB, exponent, least);
    Val field = apply_constant(l, LIR_LSHR, above_least, (uint64_t)(F32_FRACTION_BITS - fraction_bits));
    return APPLY(l, LIR_ADD, field, mantissa);
}

// A number that is too large becomes the largest one if it is rounded toward zero. An infinity never does.
static Val size_limit(Lowering *l, Val x, FloatFormat format, Rounding rounding) {
    const Type *type = with_ints(l, x.type, 32);
    Val overflow = constant_val(l, type, float_overflow(format));
    if (rounding == ROUND_NEAREST_EVEN || rounding == ROUND_NEAREST_AWAY) return overflow;

    Val goes_inward = compared(l, LIR_FGT, float_val(l, x.type, INFINITY), APPLY(l, LIR_FABS, x));
    if (rounding != ROUND_TO_ZERO) {
        Val is_on_that_side = compared_to(l, rounding == ROUND_UP ? LIR_SLT : LIR_SGE, bits_of(l, x), 0);
        goes_inward = APPLY(l, LIR_AND, goes_inward, is_on_that_side);
    }
    return chosen(l, goes_inward, constant_val(l, type, float_largest(format)), overflow);
}

static Val narrowed_with_sign(Lowering *l, Val x, FloatFormat format, Rounding rounding) {
    FloatSpecials specials = float_layouts[format].specials;
    int width = float_width(format);
    Val limit = size_limit(l, x, format, rounding);
    Val size = APPLY(l, LIR_UMIN, unbounded_size(l, x, format, rounding), limit);

    Val top = apply_constant(l, LIR_LSHR, bits_of(l, x), (uint64_t)(32 - width));
    Val bits = APPLY(l, LIR_OR, size, apply_constant(l, LIR_AND, top, 1ULL << (width - 1)));
    if (specials == MINUS_ZERO_IS_NAN) bits = chosen(l, compared_to(l, LIR_EQ, size, 0), size, bits);

    bool nan_is_overflow = specials == ALL_ONES_IS_NAN || specials == MINUS_ZERO_IS_NAN;
    if (nan_is_overflow || op_fast_math(l->op) & FAST_NNAN) return bits;
    return chosen(l, compared(l, LIR_FUNORDERED, x, x), constant_val(l, bits.type, float_nan(format)), bits);
}

// f8E8M0FNU is the exponent's field of an f32, once the fraction has been rounded into it.
static Val narrowed_to_exponent(Lowering *l, Val x, Rounding rounding) {
    Val size = apply_constant(l, LIR_AND, bits_of(l, x), INT32_MAX);
    if (rounding == ROUND_DOWN || rounding == ROUND_TO_ZERO)
        return apply_constant(l, LIR_LSHR, size, F32_FRACTION_BITS);

    uint64_t carries = rounding == ROUND_UP ? low_mask(F32_FRACTION_BITS) : 1 << (F32_FRACTION_BITS - 1);
    Val exponent = apply_constant(l, LIR_LSHR, apply_constant(l, LIR_ADD, size, carries), F32_FRACTION_BITS);
    exponent = apply_constant(l, LIR_UMIN, exponent, float_nan(FLOAT_E8M0));

    // The least value, 2^-127, is a subnormal f32, so its neighbours do not follow that rule.
    uint64_t least = float_from_double(FLOAT_F32, float_least_normal(FLOAT_E8M0));
    Val is_least = compared_to(l, LIR_ULT, size, rounding == ROUND_UP ? least + 1 : least + least / 2);
    return chosen(l, is_least, constant_val(l, size.type, 0), exponent);
}

Val to_small_floats(Lowering *l, Val singles, FloatFormat to, Rounding rounding) {
    Val bits =
        to == FLOAT_E8M0 ? narrowed_to_exponent(l, singles, rounding) : narrowed_with_sign(l, singles, to, rounding);
    Val narrow = resized(l, bits, with_ints(l, singles.type, float_width(to)), EXTEND_NONE);
    return retyped(l, narrow, with_floats(l, singles.type, to));
}

// Scales

static Val exponent_as(Lowering *l, Val scale, FloatFormat format) {
    return to_format(l, to_format_rounded(l, scale, FLOAT_E8M0, ROUND_TO_ZERO), format);
}

// A whole block of lanes shares a scale. So each run of equal lanes is converted once, and repeated afterwards.
static Val exponents_by_runs(Lowering *l, Val scale, FloatFormat format) {
    int count = lane_count(scale.type);
    int runs = 0;
    Lane *firsts = NEW_ARRAY(l->arena, Lane, count);
    int *run_of = NEW_ARRAY(l->arena, int, count);
    for (int i = 0; i < count; i++) {
        if (!i || !is_same_lane(scale.lanes[i], scale.lanes[i - 1])) firsts[runs++] = scale.lanes[i];
        run_of[i] = runs - 1;
    }
    Val converted = exponent_as(l, (Val){flat_type(l, runs, false, scale.type), .lanes = firsts}, format);
    Val result = new_lanes(l, with_floats(l, scale.type, format));
    for (int i = 0; i < count; i++) result.lanes[i] = converted.lanes[run_of[i]];
    return result;
}

static Val scale_as(Lowering *l, Val scale, FloatFormat format) {
    if (has_small_floats(scale.type) && scalar_of(scale.type)->format != FLOAT_E8M0)
        lower_fail(l, "cannot be compiled: its scale must be f8E8M0FNU, or have 16 bits or more; "
                      "use arith.extf and mulf or divf");
    return scale.type->scalable ? exponent_as(l, scale, format) : exponents_by_runs(l, scale, format);
}

Val scaled_up(Lowering *l, Val floats, Val scale, FloatFormat format) {
    return APPLY(l, LIR_FMUL, to_format(l, floats, format), scale_as(l, scale, format));
}

Val scaled_down(Lowering *l, Val floats, Val scale, FloatFormat format, Rounding rounding) {
    Val quotient = APPLY(l, LIR_FDIV, floats, scale_as(l, scale, scalar_of(floats.type)->format));
    return to_format_rounded(l, quotient, format, rounding);
}
