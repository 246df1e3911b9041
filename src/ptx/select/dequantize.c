// Small integers to floats.
//
// A conversion instruction has a quarter of the throughput of logic, so none is used. Instead a field is put in the
// fraction of a float whose exponent makes the field's lowest bit worth 1, and that float's value is subtracted:
//   0x6400 | x  is the f16  1024 + x        0x5400 | x << 4  is the f16  64 + x
// Flipping the top bit of a signed field adds half of its range, which is subtracted with the rest. Each step is exact.
#include <math.h>

#include "ptx/select/fields.h"

// Each lane of `value`, times `scale` and less its bias, is the lane's field.
typedef struct {
    LirValue value;
    double scale, bias[2];
} Biased;

// A byte is one bit too many for the fraction of a bf16. But the first 256 bf16 are evenly spaced, so under an
// exponent of zero it is the float x * 2^-133. It takes two multiplications to undo that.
static bool needs_subnormals(LirLane lane, int width) { return lane == LANE_BF16 && width == 8; }

static bool fits_fraction(LirLane lane, const Fields *fields) {
    return fields->lanes[0].width <= fraction_bits(lane) || needs_subnormals(lane, fields->lanes[0].width);
}

// Whole bytes of one word that must be moved anyway need no mask: the same `prmt` puts the exponents above them.
static LirValue under_exponents(Selector *s, const Fields *fields, LirByte *bytes, uint32_t exponents) {
    int width = fields->lanes[0].width;
    LirValue word = bytes[0].value;
    if (fields->lanes[0].is_signed)
        word = ptx_word_op(s, LIR_XOR, word, ptx_word(s, in_each_lane(1U << (width - 1), width)));
    for (int i = 0; i < 4; i++)
        bytes[i] =
            i % (4 / fields->count) < width / 8 ? (LirByte){word, bytes[i].byte} : (LirByte){ptx_word(s, exponents), i};
    return ptx_permute(s, bytes);
}

// A word in which each lane is that of `exponents` with its field, made unsigned, put in.
static LirValue insert_fields(Selector *s, const Fields *fields, LirByte *bytes, uint32_t exponents) {
    const Field *first = &fields->lanes[0], *last = &fields->lanes[fields->count - 1];
    LirValue moved = ptx_permute(s, bytes), word = bytes[0].value;
    bool are_bytes = (first->width == 8 || first->width == 16) && !first->at && !last->at;
    if (are_bytes && word && word != moved && word == bytes[2 * (fields->count - 1)].value)
        return under_exponents(s, fields, bytes, exponents);
    uint32_t mask = 0, signs = 0;
    for (int i = 0; i < fields->count; i++) {
        int at = 16 * i + fields->lanes[i].at;
        mask |= (uint32_t)low_mask(first->width) << at;
        signs |= (uint32_t)first->is_signed << (at + first->width - 1);
    }
    LirValue kept = ptx_word(s, mask);
    return ptx_lop3(s, (LOP_A & LOP_B) ^ LOP_C, moved, kept, ptx_word(s, exponents | signs));
}

static Biased biased_fields(Selector *s, Fields fields, LirType type) {
    Field first = fields.lanes[0];
    if (type.lane == LANE_F32 && first.is_signed && first.at % 32 + first.width == 32 && first.width != 8 &&
        first.width < 23) {
        // Shifting a field down from the top of its word and adding to it is one machine instruction.
        double bias = 0x1.8p23;
        return (Biased){ptx_word_op(s, LIR_ADD, ptx_extract(s, first), ptx_float(s, type, bias)), 1, {bias}};
    }
    bool is_subnormal = needs_subnormals(type.lane, first.width);
    // Bytes all go to the bottom, so that they need only one exponent between them.
    int fraction = fraction_bits(type.lane), room = first.width == 8 ? 8 : (int)min64(fraction, 32);
    LirByte bytes[4];
    ptx_move_to_lanes(s, &fields, is_half(type.lane) ? 16 : 32, room, bytes);

    Biased biased = {.scale = is_subnormal ? 0x1p6 : 1};
    uint64_t exponents = 0;
    for (int i = 0; i < fields.count; i++) {
        double base = is_subnormal ? 0 : ldexp(1, fraction - fields.lanes[i].at);
        exponents |= float_from_double(lane_format(type.lane), base) << 16 * i;
        biased.bias[i] = base + (first.is_signed ? ldexp(1, first.width - 1) : 0);
    }
    LirValue value = insert_fields(s, &fields, bytes, (uint32_t)exponents);
    if (is_wide(type))
        value = ptx_emit(s, (LirInst){PTX_JOIN_WORDS, type, LIR_ARGS(value, ptx_word(s, exponents >> 32))});
    biased.value =
        is_subnormal ? ptx_float_op(s, LIR_FMUL, type, LIR_VALUES(value, ptx_float(s, type, 0x1p127))) : value;
    return biased;
}

static LirValue constant_of(Selector *s, LirType type, double low, double high) {
    uint64_t bits = float_from_double(lane_format(type.lane), low);
    if (type.form == FORM_VECTOR) bits |= float_from_double(lane_format(type.lane), high) << 16;
    return lir_emit(&s->rebuild->builder, (LirInst){LIR_CONST, type, .imm = (int64_t)bits});
}

static double constant_lane(const LirInst *constant, LirLane lane, int byte) {
    return float_to_double(lane_format(lane), zero_extend((uint64_t)constant->imm >> 8 * byte, lane_bits(lane)));
}

// Floats that are known to be integers no larger than `bound`, to be added or subtracted. Value 0 stands for zeros.
typedef struct {
    LirOp op;
    LirValue value;
    double bound;
} ZeroPoint;

// The zero point joins the bias if their sum is exact, and then costs nothing. A scale never can: it would round.
static LirValue convert_exactly(Selector *s, Fields fields, LirType type, ZeroPoint zero) {
    Biased biased = biased_fields(s, fields, type);
    bool joins = zero.value && fmax(biased.bias[0], biased.bias[1]) + zero.bound <= ldexp(2, fraction_bits(type.lane));
    const LirInst *known = joins && new_inst(s, zero.value)->op == LIR_CONST ? new_inst(s, zero.value) : NULL;
    for (int i = 0; known && i < fields.count; i++)
        biased.bias[i] += (zero.op == LIR_FSUB ? 1 : -1) * constant_lane(known, type.lane, 2 * i);
    LirValue addend = constant_of(s, type, -biased.bias[0], -biased.bias[1]);
    if (joins && !known) addend = ptx_float_op(s, (int)zero.op, type, LIR_VALUES(addend, zero.value));

    LirValue scale = ptx_float(s, type, biased.scale);
    LirValue result = biased.scale == 1 ? ptx_float_op(s, LIR_FADD, type, LIR_VALUES(biased.value, addend))
                                        : ptx_float_op(s, LIR_FMA, type, LIR_VALUES(biased.value, scale, addend));
    return zero.value && !joins ? ptx_float_op(s, (int)zero.op, type, LIR_VALUES(result, zero.value)) : result;
}

static double bound_of(const Selector *s, const Fields *fields) {
    int64_t bound = 0;
    for (int i = 0; i < fields->count; i++) {
        Range range = ptx_range_of(s, fields->lanes[i]);
        bound = max64(bound, max64(-range.least, range.most));
    }
    return (double)bound;
}

// The instruction, for a field too wide for an f32's fraction. On the way to a bf16 it rounds to odd, so that only
// the second rounding counts. An f16 has overflowed before the first loses anything.
static LirValue convert_word(Selector *s, Field field, LirLane goal) {
    LirValue word = ptx_extract(s, field);
    if (goal != LANE_BF16)
        return ptx_emit(s, (LirInst){field.is_signed ? LIR_SITOFP : LIR_UITOFP, PTX_F32, LANE_I32, LIR_ARGS(word)});
    uint16_t chop = field.is_signed ? PTX_CHOP_SIGNED : PTX_CHOP_UNSIGNED,
             undo = field.is_signed ? LIR_FPTOSI : LIR_FPTOUI;
    LirValue chopped = ptx_emit(s, (LirInst){chop, PTX_F32, LIR_ARGS(word)});
    LirValue lost = ptx_word_op(s, LIR_XOR, word, ptx_emit(s, (LirInst){undo, LIR_I32, LANE_F32, LIR_ARGS(chopped)}));
    return ptx_word_op(s, LIR_OR, chopped, ptx_word_op(s, LIR_UMIN, lost, ptx_word(s, 1)));
}

// `goal` is the lane that the result will be rounded to, if that is not its own.
static LirValue convert(Selector *s, Fields fields, LirType type, LirLane goal) {
    const Field *last = &fields.lanes[fields.count - 1];
    if (ptx_are_constant(s, &fields) && goal == type.lane)
        return constant_of(s, type, (double)ptx_range_of(s, fields.lanes[0]).least,
                           (double)ptx_range_of(s, *last).least);

    Fields a, b;
    LirOp op = ptx_split_sum(s, &fields, &a, &b);
    if (op && fits_fraction(type.lane, &a) && bound_of(s, &b) <= ldexp(2, fraction_bits(type.lane))) {
        ZeroPoint zero = {op == LIR_ADD ? LIR_FADD : LIR_FSUB, convert(s, b, type, type.lane), bound_of(s, &b)};
        if (goal == type.lane || bound_of(s, &a) + zero.bound <= 0x1p24) return convert_exactly(s, a, type, zero);
    }
    if (fits_fraction(type.lane, &fields)) return convert_exactly(s, fields, type, (ZeroPoint){0});
    if (type.lane == LANE_F32) return convert_word(s, *last, goal);
    LirValue low = convert(s, ptx_traced(s, (Fields){{fields.lanes[0]}, 1}), PTX_F32, goal);
    return ptx_narrow_pair(s, goal, low, convert(s, ptx_traced(s, (Fields){{*last}, 1}), PTX_F32, goal));
}

// A bound on the magnitude of one lane of an old value, if that is known to be an integer; else infinity.
static double integer_bound(const Selector *s, LirValue old, LirLane lane, int index) {
    int bits = lane_bits(lane);
    Field place = {old, index * bits, bits};
    if (old_inst(s, old)->op == LIR_LANES) place = ptx_traced(s, (Fields){{place}, 1}).lanes[0];
    const LirInst *source = old_inst(s, place.value);
    if (place.width != bits || place.at % bits || place.at >= 8 * lir_bytes(s->old->target, source->type))
        return INFINITY;
    Fields fields;
    if (source->type.lane == lane && ptx_is_conversion(s, source, &fields)) return bound_of(s, &fields);
    double value = source->op == LIR_CONST ? constant_lane(source, lane, place.at / 8) : NAN;
    return value == floor(value) ? fabs(value) : INFINITY;
}

// A sum or difference whose operand `index` is a conversion, and whose other one is a small integer; or 0.
static LirValue convert_with_zero_point(Selector *s, const LirInst *inst, int index) {
    LirType type = inst->type;
    const LirInst *converted = old_inst(s, inst->args[index]);
    Fields fields;
    if (!lir_same_type(converted->type, type) || !ptx_is_conversion(s, converted, &fields)) return 0;
    ZeroPoint zero = {inst->op, ptx_operand(s, inst, 1 - index)};
    for (int i = 0; i < fields.count; i++)
        zero.bound = fmax(zero.bound, integer_bound(s, inst->args[1 - index], type.lane, i));
    return fits_fraction(type.lane, &fields) && isfinite(zero.bound) ? convert_exactly(s, fields, type, zero) : 0;
}

LirValue ptx_select_conversion(Selector *s, const LirInst *inst) {
    Fields fields;
    if (ptx_is_conversion(s, inst, &fields)) return convert(s, fields, inst->type, inst->type.lane);
    LirValue joined = convert_with_zero_point(s, inst, 0);
    return joined || inst->op == LIR_FSUB ? joined : convert_with_zero_point(s, inst, 1);
}
