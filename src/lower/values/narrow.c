// Doing work in narrower lanes than the ops say, where that gives the same result.
//
// A sum of extended lanes is worked out before it is extended. A clamp that is followed by a narrowing becomes
// saturating narrowings, and what is left of the clamp then works on the narrow lanes.
#include <math.h>

#include "dialect/llvm.h"
#include "dialect/range.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"

enum { MAX_DEPTH = 3 };

static bool is_extension(const Op *op) { return op && (op->kind == ARITH_EXTSI || op->kind == ARITH_EXTUI); }

static bool is_sum_of_extension(const Op *op) {
    return op && (op->kind == ARITH_ADDI || op->kind == ARITH_SUBI) &&
           (is_extension(op_operand(op, 0)->op) || is_extension(op_operand(op, 1)->op));
}

// The low bits of a value, made again from what it was extended from. If nothing else needs the wide value, it dies.
static Val low_bits(Lowering *l, const Value *value, int width, int depth) {
    const Op *op = depth < MAX_DEPTH ? value->op : NULL;
    const Type *type = with_ints(l, value->type, width);
    if (is_extension(op))
        return resized(l, val_of(l, op_operand(op, 0)), type, op->kind == ARITH_EXTSI ? EXTEND_SIGN : EXTEND_ZERO);
    if (op && op->kind == VECTOR_BROADCAST)
        return broadcast_val(l, low_bits(l, op_operand(op, 0), width, depth + 1), type);
    if (!is_sum_of_extension(op)) return resized(l, val_of(l, value), type, EXTEND_NONE);
    Val a = low_bits(l, op_operand(op, 0), width, depth + 1), b = low_bits(l, op_operand(op, 1), width, depth + 1);
    return APPLY(l, op->kind == ARITH_ADDI ? LIR_ADD : LIR_SUB, a, b);
}

Val narrow_sum(Lowering *l) {
    const Value *sum = op_result(l->op, 0);
    if (is_sum_of_extension(l->op) && lane_count(sum->type) > 1 && !sum->type->scalable &&
        l->target->has_integer_vectors) {
        IntRange range = range_of(sum);
        for (int width = 8; width < width_of(sum->type); width *= 2)
            if (range_holds(signed_range(width), range))
                return resized(l, low_bits(l, sum, width, 0), sum->type, EXTEND_SIGN);
    }
    return APPLY(l, op_meaning(l->op) == ARITH_ADDI ? LIR_ADD : LIR_SUB, operand(l, 0), operand(l, 1));
}

// min(max(source, low), high), in either order. A bound that is missing is infinite.
typedef struct {
    const Value *source;
    double low, high;
} Clamp;

static bool constant_number(const Value *value, double *number) {
    uint64_t bits;
    if (!value_is_splat(value, &bits)) return false;
    const Type *type = scalar_of(value->type);
    *number = has_floats(type) ? float_to_double(type->format, bits) : (double)sign_extend(bits, type->width);
    return true;
}

// A NaN passes through these, and so still converts to poison.
static Clamp find_clamp(const Value *value) {
    Clamp clamp = {value, -INFINITY, INFINITY};
    for (const Op *op; (op = clamp.source->op);) {
        bool is_least = op->kind == ARITH_MINSI || op->kind == ARITH_MINIMUMF;
        double *bound = is_least ? &clamp.high : &clamp.low;
        bool is_missing = *bound == (is_least ? INFINITY : -INFINITY);
        if ((!is_least && op->kind != ARITH_MAXSI && op->kind != ARITH_MAXIMUMF) || !is_missing) break;
        bool is_first = constant_number(op_operand(op, 0), bound);
        if (!is_first && !constant_number(op_operand(op, 1), bound)) break;
        clamp.source = op_operand(op, is_first);
    }
    return clamp;
}

static double lowest(Clamp clamp, int width) { return clamp.low < 0 ? -ldexp(1, width - 1) : 0; }
static double highest(Clamp clamp, int width) { return ldexp(1, width - (clamp.low < 0)) - 1; }

static bool can_saturate(Lowering *l, Clamp clamp, int from, const Type *type) {
    int to = width_of(type);
    Layout layout = tightest_layout(l, type);
    bool are_whole = clamp.low == floor(clamp.low) && clamp.high == floor(clamp.high);
    return from == container_of(from) && to == container_of(to) && to < from && are_whole && clamp.low <= clamp.high &&
           clamp.low >= lowest(clamp, to) && clamp.high <= highest(clamp, to) && layout.type.form == FORM_VECTOR &&
           target_has(l, LIR_SATURATE_SS, layout.type, layout.type.lane + 1);
}

static Val saturated(Lowering *l, Val val, Clamp clamp, const Type *type) {
    int to = width_of(type);
    bool is_signed = clamp.low < 0;
    for (int width = width_of(val.type) / 2; width >= to; width /= 2)
        val = narrowed(l, width > to || is_signed ? LIR_SATURATE_SS : LIR_SATURATE_SU, val, with_ints(l, type, width));
    if (clamp.low > lowest(clamp, to))
        val = apply_constant(l, is_signed ? LIR_SMAX : LIR_UMAX, val, (uint64_t)(int64_t)clamp.low);
    if (clamp.high < highest(clamp, to))
        val = apply_constant(l, is_signed ? LIR_SMIN : LIR_UMIN, val, (uint64_t)(int64_t)clamp.high);
    return val;
}

static const Type *wide_enough_for(Lowering *l, const Type *floats) {
    return with_ints(l, floats, (int)max64(32, width_of(floats)));
}

// Conversion saturates, so it may come before the clamp.
static Val narrowed_clamp(Lowering *l, const Value *clamped, const Type *type) {
    Clamp clamp = find_clamp(clamped);
    const Type *wide = has_floats(clamped->type) ? wide_enough_for(l, clamped->type) : clamped->type;
    if (!can_saturate(l, clamp, width_of(wide), type)) return NO_VAL;
    Val source = val_of(l, clamp.source);
    return saturated(l, has_floats(source.type) ? floats_to_ints(l, source, wide, EXTEND_SIGN) : source, clamp, type);
}

Val truncated(Lowering *l, const Value *integers, const Type *type) {
    const Op *conversion = defined_by(integers, ARITH_FPTOSI);
    Val val = narrowed_clamp(l, conversion ? op_operand(conversion, 0) : integers, type);
    if (val.type) return val;
    // A lane map has not yet paid for its extension, but a scalable vector has.
    return type->scalable ? low_bits(l, integers, width_of(type), 0)
                          : resized(l, val_of(l, integers), type, EXTEND_NONE);
}

Val quantized(Lowering *l, const Value *floats, const Type *type, Extension extension) {
    Val val = narrowed_clamp(l, floats, type);
    return val.type ? val : floats_to_ints(l, val_of(l, floats), type, extension);
}
