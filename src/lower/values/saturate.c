// A clamp that is followed by a narrowing becomes saturating narrowings.
//
//   trunci (minsi (maxsi %x, -128), 100) : i32 to i8    is    smin (saturate (saturate %x)), 100
//
// What is left of the clamp works on the narrow lanes. A clamp of floats before a conversion goes the same way.
#include <math.h>

#include "lower/values/compute.h"
#include "lower/values/origins.h"

// min(max(source, low), high), in either order. A bound that is missing is infinite.
typedef struct {
    Val source;
    double low, high;
} Clamp;

// If the source is made by `op` with a constant, that becomes the bound, and the other operand the source.
static bool take_bound(Lowering *l, Clamp *clamp, LirOp op, double *bound) {
    Val operands[2];
    uint64_t bits;
    if (!isinf(*bound) || !is_made_by(l, clamp->source, op, operands)) return false;
    bool is_second = is_splat(l, operands[1], &bits);
    if (!is_second && !is_splat(l, operands[0], &bits)) return false;

    const Type *element = scalar_of(clamp->source.type);
    double number =
        has_floats(element) ? float_to_double(element->format, bits) : (double)sign_extend(bits, element->width);
    bool needs_no_sign = lir_op_is(op, LIR_READS_ZEROS);
    if (!isfinite(number) || (needs_no_sign && (number < 0 || facts_about(l, operands[!is_second]).low < 0)))
        return false;
    *bound = number;
    clamp->source = operands[!is_second];
    return true;
}

// A NaN passes through LIR_FMINIMUM and LIR_FMAXIMUM, and so still converts to poison.
static Clamp find_clamp(Lowering *l, Val val) {
    Clamp clamp = {val, -INFINITY, INFINITY};
    bool is_float = has_floats(val.type);
    while (take_bound(l, &clamp, is_float ? LIR_FMINIMUM : LIR_SMIN, &clamp.high) ||
           take_bound(l, &clamp, is_float ? LIR_FMAXIMUM : LIR_SMAX, &clamp.low) ||
           take_bound(l, &clamp, LIR_UMIN, &clamp.high))
        continue;

    // A clamp from below is folded away, or never written, where nothing can be negative.
    if (!is_float && isinf(clamp.low) && isfinite(clamp.high) && facts_about(l, clamp.source).low >= 0) clamp.low = 0;
    return clamp;
}

// The range of the narrow integers, which have a sign if the clamp needs one.
static double lowest(Clamp clamp, int width) { return clamp.low < 0 ? -ldexp(1, width - 1) : 0; }
static double highest(Clamp clamp, int width) { return ldexp(1, width - (clamp.low < 0)) - 1; }

static bool lies_within(Clamp clamp, int width) {
    bool are_whole = clamp.low == floor(clamp.low) && clamp.high == floor(clamp.high);
    return are_whole && clamp.low <= clamp.high && clamp.low >= lowest(clamp, width) &&
           clamp.high <= highest(clamp, width);
}

static bool can_saturate(Lowering *l, int from, const Type *type) {
    int to = width_of(type);
    if (type->scalable || from != container_of(from) || to != container_of(to) || to >= from) return false;
    Layout layout = tightest_layout(l, type);
    return layout.type.form == FORM_VECTOR && target_has(l, LIR_SATURATE_SS, layout.type, layout.type.lane + 1);
}

static Val saturated(Lowering *l, Val val, Clamp clamp, const Type *type) {
    int to = width_of(type);
    bool is_signed = clamp.low < 0;
    for (int width = width_of(val.type) / 2; width >= to; width /= 2) {
        bool drops_sign = width == to && !is_signed;
        val = narrowed(l, drops_sign ? LIR_SATURATE_SU : LIR_SATURATE_SS, val, with_ints(l, type, width));
    }
    if (clamp.low > lowest(clamp, to))
        val = apply_constant(l, is_signed ? LIR_SMAX : LIR_UMAX, val, (uint64_t)(int64_t)clamp.low);
    if (clamp.high < highest(clamp, to))
        val = apply_constant(l, is_signed ? LIR_SMIN : LIR_UMIN, val, (uint64_t)(int64_t)clamp.high);
    return val;
}

// NO_VAL if there is no clamp that fits the type. A conversion saturates too, so it may come before the clamp.
static Val narrowed_clamp(Lowering *l, Val clamped, const Type *type) {
    bool is_float = has_floats(clamped.type);
    const Type *wide = is_float ? with_ints(l, type, (int)max64(32, width_of(clamped.type))) : clamped.type;
    if (!can_saturate(l, width_of(wide), type)) return NO_VAL;
    Clamp clamp = find_clamp(l, clamped);
    if (!lies_within(clamp, width_of(type))) return NO_VAL;
    return saturated(l, is_float ? floats_to_ints(l, clamp.source, wide, EXTEND_SIGN) : clamp.source, clamp, type);
}

Val truncated(Lowering *l, Val integers, const Type *type) {
    if (!can_saturate(l, width_of(integers.type), type)) return resized(l, integers, type, EXTEND_NONE);
    Val source = unextended(l, integers, &(Extension){0});
    Val floats;
    Val result = narrowed_clamp(l, is_made_by(l, source, LIR_FPTOSI, &floats) ? floats : source, type);
    return result.type ? result : resized(l, integers, type, EXTEND_NONE);
}

Val quantized(Lowering *l, Val floats, const Type *type, Extension extension) {
    Val result = narrowed_clamp(l, floats, type);
    return result.type ? result : floats_to_ints(l, floats, type, extension);
}
