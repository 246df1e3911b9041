// Follows a value's operands a few ops back. Whatever is not understood has the whole range of its type.
#include "dialect/range.h"

#include "dialect/vector.h"

enum { MAX_DEPTH = 6 };

static IntRange range_of_constant(const Attr *constant, int width) {
    IntRange range = {INT64_MAX, INT64_MIN};
    for (int64_t i = 0; i < (constant->kind == ATTR_DENSE && !constant->splat ? constant->type->lanes : 1); i++) {
        int64_t lane = sign_extend(attr_lane(constant, i), width);
        range = (IntRange){min64(range.low, lane), max64(range.high, lane)};
    }
    return range;
}

static IntRange range_within(const Value *value, int depth) {
    const Op *op = value->op;
    int width = scalar_of(value->type)->width;
    if (!width) return (IntRange){0, 0};
    IntRange whole = signed_range(width);
    const Attr *constant = value_constant(value);
    if (constant && (constant->kind == ATTR_INTEGER || constant->kind == ATTR_DENSE))
        return range_of_constant(constant, width);
    if (!op || depth == MAX_DEPTH) return whole;
    if (op->kind == ARITH_EXTSI || only_picks_lanes(op)) return range_within(op_operand(op, 0), depth + 1);

    uint64_t bits;
    switch (op->kind) {
    case ARITH_EXTUI: {
        IntRange source = range_within(op_operand(op, 0), depth + 1);
        return source.low >= 0 ? source : unsigned_range(scalar_of(op_operand(op, 0)->type)->width);
    }
    case ARITH_ANDI:
        if (!value_is_splat(op_operand(op, 1), &bits) || sign_extend(bits, width) < 0) return whole;
        return (IntRange){0, (int64_t)bits};
    case ARITH_SHRUI:
    case ARITH_SHRSI:
        if (!value_is_splat(op_operand(op, 1), &bits) || !bits || bits >= (uint64_t)width) return whole;
        return (op->kind == ARITH_SHRUI ? unsigned_range : signed_range)(width - (int)bits);
    case ARITH_ADDI:
    case ARITH_SUBI: {
        IntRange a = range_within(op_operand(op, 0), depth + 1), b = range_within(op_operand(op, 1), depth + 1);
        __int128 low = op->kind == ARITH_ADDI ? (__int128)a.low + b.low : (__int128)a.low - b.high;
        __int128 high = op->kind == ARITH_ADDI ? (__int128)a.high + b.high : (__int128)a.high - b.low;
        return low >= whole.low && high <= whole.high ? (IntRange){(int64_t)low, (int64_t)high} : whole;
    }
    default: return whole;
    }
}

IntRange range_of(const Value *value) { return range_within(value, 0); }
