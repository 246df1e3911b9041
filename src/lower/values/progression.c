// Vector arithmetic is done again on words, where lir/analysis/sums.h can take the difference of two lanes. What is
// emitted for that and not used is swept away.
//
// The words agree with narrow lanes only in their low bits. So wherever lanes are extended, facts must show that they
// have not wrapped.
#include "lower/values/progression.h"

#include "lir/analysis/sums.h"
#include "lower/values/origins.h"

// A vectorizer's index adds one term for each dimension. This only bounds the time.
enum { MAX_DEPTH = 8 };

enum { MAX_VSCALE = 16 };

typedef struct {
    LirValue first; // 0 if the lanes are no progression
    int64_t step;
} Progression;

#define NO_PROGRESSION ((Progression){0})

// Whether a - b is a constant; if so, that constant.
static bool differ_by_constant(Lowering *l, LirValue a, LirValue b, int64_t *difference) {
    LirSum sum = lir_sum_of(l->builder.fn, word_sub(l, a, b));
    *difference = (int64_t)sum.constant;
    return !sum.count;
}

static bool fits(Lowering *l, LirValue word, int width, Extension extension) {
    return facts_fit(lir_facts_here(&l->builder, word), width, extension == EXTEND_SIGN);
}

static LirValue low_bits_extended(Lowering *l, LirValue word, int width, Extension extension) {
    if (fits(l, word, width, extension)) return word;
    return word_of(l, val_of_register(l, integer_type(l->ctx, width), word), extension);
}

// The same lanes, extended from `width` bits. Those of a step so large that they would wrap are no progression.
static Progression extended(Lowering *l, Progression p, int64_t lanes, int width, Extension extension) {
    if (!p.first || width == 64) return p;
    p = (Progression){low_bits_extended(l, p.first, width, extension), sign_extend((uint64_t)p.step, width)};
    int64_t span;
    if (__builtin_mul_overflow(p.step, lanes - 1, &span)) return NO_PROGRESSION;
    return fits(l, word_plus(l, p.first, span), width, extension) ? p : NO_PROGRESSION;
}

static bool is_linear(LirOp op) { return op == LIR_ADD || op == LIR_SUB || op == LIR_MUL || op == LIR_SHL; }

// Fixed vectors

// A word with the low `width` bits of a lane.
static LirValue word_behind(Lowering *l, Lane lane, int width, int depth) {
    Val scalar = traced(l, (Val){integer_type(l->ctx, width), .lanes = &lane});
    lane = scalar.lanes[0];
    if (!lane.value || !depth) return word_of(l, scalar, EXTEND_SIGN);
    if (lane.width < width) {
        LirValue narrow = word_behind(l, (Lane){lane.value, lane.at, lane.width}, lane.width, depth - 1);
        return low_bits_extended(l, narrow, lane.width, lane.extension);
    }

    LirInst maker = *lir_inst(l->builder.fn, lane.value);
    if (lir_same_type(maker.type, LIR_I64) && !lane.at) return lane.value;
    uint8_t bits = (uint8_t)lane_bits(maker.type.lane);
    bool is_low_part_of_lane = maker.type.form != FORM_SCALABLE && lane.at % bits == 0 && width <= bits;
    if (!is_linear(maker.op) || !is_low_part_of_lane) return word_of(l, scalar, EXTEND_SIGN);

    LirValue left = word_behind(l, (Lane){maker.args[0], lane.at, bits}, bits, depth - 1);
    LirValue right = word_behind(l, (Lane){maker.args[1], lane.at, bits}, bits, depth - 1);
    return word_op(l, maker.op, left, right);
}

static Progression of_lanes(Lowering *l, const Lane *lanes, int count, int width) {
    Progression p = {word_behind(l, lanes[0], width, MAX_DEPTH)};
    for (int i = 1; i < count; i++) {
        int64_t distance;
        if (!differ_by_constant(l, word_behind(l, lanes[i], width, MAX_DEPTH), p.first, &distance))
            return NO_PROGRESSION;
        if (i == 1) p.step = distance;
        if ((uint64_t)distance != (uint64_t)p.step * (uint64_t)i) return NO_PROGRESSION;
    }
    return p;
}

// Scalable vectors. `per_register` is the lanes of a register at vscale 1.

static LirValue after_registers(Lowering *l, Progression p, int64_t registers, int per_register) {
    return word_add(l, p.first, word_times(l, scaled(l, registers * per_register, true), p.step));
}

static bool is_continued_by(Lowering *l, Progression p, int64_t registers, int per_register, Progression next) {
    if (!p.first || !next.first || next.step != p.step) return false;
    int64_t gap;
    return differ_by_constant(l, next.first, after_registers(l, p, registers, per_register), &gap) && !gap;
}

static Progression combined_by(Lowering *l, LirOp op, Progression a, Progression b) {
    if (!a.first || !b.first) return NO_PROGRESSION;
    LirValue first = word_op(l, op, a.first, b.first);
    if (!a.step && !b.step) return (Progression){first};

    // A sum adds the steps, and a product with a constant multiplies them.
    bool is_sum = op == LIR_ADD || op == LIR_SUB;
    if (!is_sum && b.step) return NO_PROGRESSION;
    LirValue step = word_op(l, op, word(l, a.step), is_sum ? word(l, b.step) : b.first);
    Progression result = {first};
    return is_known(l, step, &result.step) ? result : NO_PROGRESSION;
}

static Progression of_register(Lowering *l, LirValue value, int bits, int depth) {
    LirInst maker = *lir_inst(l->builder.fn, value);
    uint64_t constant;
    if (lir_constant_lane(l->builder.fn, value, bits, &constant))
        return (Progression){word(l, sign_extend(constant, bits))};
    int maker_bits = lane_bits(maker.type.lane);
    int per_register = 8 * MAX_VECTOR_BYTES / bits;
    if (!depth || maker_bits != bits) return NO_PROGRESSION;

    if (maker.op == LIR_IOTA) return (Progression){word(l, 0), 1};
    if (maker.op == LIR_SPLAT)
        return (Progression){word_behind(l, (Lane){maker.args[0], 0, (uint8_t)bits}, bits, depth - 1)};
    if (is_linear(maker.op)) {
        Progression left = of_register(l, maker.args[0], bits, depth - 1);
        return combined_by(l, maker.op, left, of_register(l, maker.args[1], bits, depth - 1));
    }
    if (maker.op == LIR_SWIDEN || maker.op == LIR_UWIDEN) {
        Extension extension = maker.op == LIR_SWIDEN ? EXTEND_SIGN : EXTEND_ZERO;
        Progression narrow = of_register(l, maker.args[0], bits / 2, depth - 1);
        Progression both_halves = extended(l, narrow, 2L * per_register * MAX_VSCALE, bits / 2, extension);
        if (both_halves.first) both_halves.first = after_registers(l, both_halves, maker.imm, per_register);
        return both_halves;
    }
    bool is_truncation = maker.op == LIR_UNZIP && !maker.imm && bits < 64;
    if (!is_truncation) return NO_PROGRESSION;
    Progression low = of_register(l, maker.args[0], 2 * bits, depth - 1);
    Progression high = of_register(l, maker.args[1], 2 * bits, depth - 1);
    return is_continued_by(l, low, 1, per_register / 2, high) ? low : NO_PROGRESSION;
}

static Progression of_registers(Lowering *l, const LirValue *registers, int count, int per_register) {
    if (per_register == 1) return NO_PROGRESSION; // its lanes do not fill a register
    int bits = 8 * MAX_VECTOR_BYTES / per_register;
    Progression p = of_register(l, registers[0], bits, MAX_DEPTH);
    for (int r = 1; r < count; r++)
        if (!is_continued_by(l, p, r, per_register, of_register(l, registers[r], bits, MAX_DEPTH)))
            return NO_PROGRESSION;
    return p;
}

// Rows

static Progression of_row(Lowering *l, Val integers, ptrdiff_t row) {
    int length = (int)last_dim_size(integers.type);
    if (!integers.type->scalable) return of_lanes(l, integers.lanes + row * length, length, width_of(integers.type));
    int count = length / integers.per_register;
    return of_registers(l, integers.registers + row * count, count, integers.per_register);
}

static Progression of_extended_row(Lowering *l, Val integers, int row, bool ignores_negatives) {
    const Type *type = integers.type;
    Progression p = of_row(l, integers, row);
    int64_t lanes = last_dim_size(type) * (type->scalable ? MAX_VSCALE : 1);

    // Lanes that count up past the largest integer are negative, and too few to come back to zero.
    bool wraps_harmlessly = ignores_negatives && p.step == 1 && width_of(type) >= 32;
    return extended(l, p, wraps_harmlessly ? 1 : lanes, width_of(type), EXTEND_SIGN);
}

bool find_row_progressions(Lowering *l, Val integers, bool ignores_negatives, RowProgressions *found) {
    const Type *type = integers.type;
    if (has_bools(type) || (type->scalable && !is_scalable_dim(type, type->rank - 1))) return false;
    int rows = lane_count(type) / (int)last_dim_size(type);
    LirValue *firsts = NEW_ARRAY(l->arena, LirValue, rows);
    for (int row = 0; row < rows; row++) {
        Progression p = of_extended_row(l, integers, row, ignores_negatives);
        if (!p.first || (row && p.step != found->step)) return false;
        firsts[row] = p.first;
        found->step = p.step;
    }
    found->firsts = firsts;
    return true;
}
