// Small integers to floats.
//
// A conversion instruction has a quarter of the throughput of logic, so none is used. Instead a field is put in the
// fraction of a float whose exponent makes the field's lowest bit worth 1, and that float's value is subtracted:
//
//   0x6400 | x          is the f16  1024 + x
//   0x5400 | x << 4     is the f16    64 + x
//
// Flipping the top bit of a signed field adds half of its range, which is subtracted with the rest. Each step is exact.
#include <math.h>

#include "ptx/select/fields.h"

// Each lane of `value`, times `scale` and less its bias, is the lane's field.
typedef struct {
    LirValue value;
    double scale;
    double bias[2];
} PtxBiased;

// Floats that are known to be integers no larger than `bound`, to be added or subtracted. Value 0 stands for zeros.
typedef struct {
    LirOp op;
    LirValue value;
    double bound;
} PtxZeroPoint;

// Every integer up to this one is a float of the lane's type.
static double largest_exact_integer(LirLane lane) { return ldexp(2, fraction_bits(lane)); }

// A byte is one bit too many for the fraction of a bf16. But the first 256 bf16 are evenly spaced, so under an
// exponent of zero it is the float x * 2^-133. No bf16 is as large as 2^133, so two multiplications undo that.
static bool needs_subnormals(LirLane lane, int width) { return lane == LANE_BF16 && width == 8; }
static const double FIRST_SUBNORMAL_SCALE = 0x1p127, SECOND_SUBNORMAL_SCALE = 0x1p6;

static bool fits_fraction(LirLane lane, const PtxFields *fields) {
    int width = fields->lanes[0].width;
    return width <= fraction_bits(lane) || needs_subnormals(lane, width);
}

// Whether the fields are whole bytes or halves of one word, each of which goes to the bottom of its lane.
static bool are_bytes_of_one_word(const PtxFields *fields, const LirByte *bytes) {
    int last = fields->count - 1;
    int width = fields->lanes[0].width;
    bool are_whole = width == 8 || width == 16;
    bool are_at_bottom = fields->lanes[0].at == 0 && fields->lanes[last].at == 0;
    bool share_word = bytes[0].value && bytes[0].value == bytes[2 * (ptrdiff_t)last].value;
    return are_whole && are_at_bottom && share_word;
}

// Such fields need no mask: the `prmt` that moves them also puts the exponents above them.
static LirValue under_exponents(PtxSelector *s, const PtxFields *fields, LirByte *bytes, uint32_t exponents) {
    int width = fields->lanes[0].width;
    LirValue word = bytes[0].value;
    if (fields->lanes[0].is_signed) word = ptx_word_op_with(s, LIR_XOR, word, in_each_lane(1U << (width - 1), width));

    int lane_bytes = 4 / fields->count;
    for (int i = 0; i < 4; i++) {
        bool is_of_field = i % lane_bytes < width / 8;
        if (is_of_field)
            bytes[i].value = word;
        else
            bytes[i] = (LirByte){ptx_word(s, exponents), i};
    }
    return ptx_permute(s, bytes);
}

// A word in which each lane is that of `exponents` with its field, made unsigned, put in.
static LirValue insert_fields(PtxSelector *s, const PtxFields *fields, LirByte *bytes, uint32_t exponents) {
    LirValue moved = ptx_permute(s, bytes);
    bool had_to_move = moved != bytes[0].value;
    if (had_to_move && are_bytes_of_one_word(fields, bytes)) return under_exponents(s, fields, bytes, exponents);

    uint32_t mask = 0;
    uint32_t signs = 0;
    for (int i = 0; i < fields->count; i++) {
        PtxField field = fields->lanes[i];
        int at = 16 * i + field.at;
        mask |= (uint32_t)low_mask(field.width) << at;
        if (field.is_signed) signs |= 1U << (at + field.width - 1);
    }
    LirValue kept = ptx_word(s, mask);
    LirValue flipped = ptx_word(s, exponents | signs);
    return ptx_lop3(s, (LOP_A & LOP_B) ^ LOP_C, moved, kept, flipped);
}

// Shifting a signed field down from the top of its word and adding to it is one machine instruction. A byte is left
// to `prmt`, as its three neighbours are.
static bool is_cheaper_by_addition(PtxField field, LirType type) {
    bool is_at_top = field.at % 32 + field.width == 32;
    bool fits = field.width < fraction_bits(LANE_F32);
    return type.lane == LANE_F32 && field.is_signed && is_at_top && fits && field.width != 8;
}

// The bias lies halfway among the floats that are 1 apart, so the field may be negative.
static PtxBiased biased_by_addition(PtxSelector *s, PtxField field) {
    double bias = 0x1.8p23;
    LirValue sum = ptx_word_op(s, LIR_ADD, ptx_extract(s, field), ptx_float(s, PTX_F32, bias));
    return (PtxBiased){sum, .scale = 1, .bias = {bias}};
}

static PtxBiased biased_fields(PtxSelector *s, PtxFields fields, LirType type) {
    PtxField first = fields.lanes[0];
    if (is_cheaper_by_addition(first, type)) return biased_by_addition(s, first);

    // A field may lie anywhere in the fraction. But bytes all go to the bottom, so that one exponent serves them all.
    int fraction = fraction_bits(type.lane);
    int room = first.width == 8 ? 8 : (int)min64(fraction, 32);
    int bits = (int)min64(lane_bits(type.lane), 32);
    LirByte bytes[4];
    ptx_move_to_lanes(s, &fields, bits, room, bytes);

    bool is_subnormal = needs_subnormals(type.lane, first.width);
    PtxBiased biased = {.scale = 1};
    uint64_t exponents = 0;
    for (int i = 0; i < fields.count; i++) {
        double base = is_subnormal ? 0 : ldexp(1, fraction - fields.lanes[i].at);
        exponents |= float_from_double(lane_format(type.lane), base) << 16 * i;
        biased.bias[i] = base;
        if (first.is_signed) biased.bias[i] += ldexp(1, first.width - 1);
    }

    biased.value = insert_fields(s, &fields, bytes, (uint32_t)exponents);
    if (is_wide(type)) {
        LirValue high = ptx_word(s, exponents >> 32);
        biased.value = ptx_emit(s, (LirInst){PTX_JOIN_WORDS, type, LIR_ARGS(biased.value, high)});
    }
    if (is_subnormal) {
        LirValue scale = ptx_float(s, type, FIRST_SUBNORMAL_SCALE);
        biased.value = ptx_float_op(s, LIR_FMUL, type, LIR_VALUES(biased.value, scale));
        biased.scale = SECOND_SUBNORMAL_SCALE;
    }
    return biased;
}

// A scalar ignores `high`.
static LirValue constant_of(PtxSelector *s, LirType type, double low, double high) {
    uint64_t bits = float_from_double(lane_format(type.lane), low);
    if (type.form == FORM_VECTOR) bits |= float_from_double(lane_format(type.lane), high) << 16;
    return lir_emit(&s->rebuild->builder, (LirInst){LIR_CONST, type, .imm = (int64_t)bits});
}

static double constant_lane(const LirInst *constant, LirLane lane, int byte) {
    uint64_t bits = zero_extend((uint64_t)constant->imm >> 8 * byte, lane_bits(lane));
    return float_to_double(lane_format(lane), bits);
}

// What is added to take the bias off, and with it the zero point if there is one.
static LirValue addend_for(PtxSelector *s, PtxBiased biased, LirType type, PtxZeroPoint zero) {
    const LirInst *zero_inst = new_inst(s, zero.value);
    bool is_constant = zero_inst->op == LIR_CONST;
    if (is_constant) {
        double sign = zero.op == LIR_FSUB ? 1 : -1;
        biased.bias[0] += sign * constant_lane(zero_inst, type.lane, 0);
        if (type.form == FORM_VECTOR) biased.bias[1] += sign * constant_lane(zero_inst, type.lane, 2);
    }
    LirValue addend = constant_of(s, type, -biased.bias[0], -biased.bias[1]);
    if (is_constant || !zero.value) return addend;
    return ptx_float_op(s, (int)zero.op, type, LIR_VALUES(addend, zero.value));
}

static LirValue without_bias(PtxSelector *s, PtxBiased biased, LirType type, PtxZeroPoint zero) {
    LirValue addend = addend_for(s, biased, type, zero);
    if (biased.scale == 1) return ptx_float_op(s, LIR_FADD, type, LIR_VALUES(biased.value, addend));
    LirValue scale = ptx_float(s, type, biased.scale);
    return ptx_float_op(s, LIR_FMA, type, LIR_VALUES(biased.value, scale, addend));
}

// The zero point joins the bias if their sum is exact, and then costs nothing. A scale never can: it would round.
static LirValue convert_exactly(PtxSelector *s, PtxFields fields, LirType type, PtxZeroPoint zero) {
    PtxBiased biased = biased_fields(s, fields, type);
    double largest_sum = fmax(biased.bias[0], biased.bias[1]) + zero.bound;
    if (!zero.value || largest_sum <= largest_exact_integer(type.lane)) return without_bias(s, biased, type, zero);

    LirValue converted = without_bias(s, biased, type, (PtxZeroPoint){0});
    return ptx_float_op(s, (int)zero.op, type, LIR_VALUES(converted, zero.value));
}

// The largest magnitude that any of the fields can have.
static double bound_of(const PtxSelector *s, const PtxFields *fields) {
    int64_t bound = 0;
    for (int i = 0; i < fields->count; i++) {
        IntFacts facts = ptx_facts_of(s, fields->lanes[i]);
        bound = max64(bound, max64(-facts.low, facts.high));
    }
    return (double)bound;
}

// A word as an f32 that is rounded to odd: towards zero, with the lowest bit set if anything was lost. Rounding that
// again gives what one rounding would.
static LirValue convert_to_odd(PtxSelector *s, LirValue word, bool is_signed) {
    PtxOp chop = is_signed ? PTX_CHOP_SIGNED : PTX_CHOP_UNSIGNED;
    LirOp undo = is_signed ? LIR_FPTOSI : LIR_FPTOUI;
    LirValue chopped = ptx_emit(s, (LirInst){chop, PTX_F32, LIR_ARGS(word)});
    LirValue kept = ptx_emit(s, (LirInst){undo, LIR_I32, LANE_F32, LIR_ARGS(chopped)});
    LirValue lost = ptx_word_op(s, LIR_XOR, word, kept);
    LirValue has_lost = ptx_word_op_with(s, LIR_UMIN, lost, 1);
    return ptx_word_op(s, LIR_OR, chopped, has_lost);
}

// The instruction, for a field too wide for an f32's fraction. Only a bf16 can be spoilt by rounding twice: an f16 has
// overflowed before the first rounding loses anything.
static LirValue convert_word(PtxSelector *s, PtxField field, LirLane goal) {
    LirValue word = ptx_extract(s, field);
    if (goal == LANE_BF16) return convert_to_odd(s, word, field.is_signed);
    LirOp op = field.is_signed ? LIR_SITOFP : LIR_UITOFP;
    return ptx_emit(s, (LirInst){op, PTX_F32, LANE_I32, LIR_ARGS(word)});
}

static LirValue convert(PtxSelector *s, PtxFields fields, LirType type, LirLane goal);

// sitofp(a - b) as sitofp(a) - sitofp(b), where b is then a zero point; or 0.
static LirValue convert_sum(PtxSelector *s, const PtxFields *sums, LirType type, LirLane goal) {
    PtxFields a;
    PtxFields b;
    LirOp op = ptx_split_sum(s, sums, &a, &b);
    if (op == LIR_NOTHING || !fits_fraction(type.lane, &a)) return 0;
    PtxZeroPoint zero = {op == LIR_ADD ? LIR_FADD : LIR_FSUB, .bound = bound_of(s, &b)};
    if (zero.bound > largest_exact_integer(type.lane)) return 0;
    zero.value = convert(s, b, type, type.lane);

    bool may_round = bound_of(s, &a) + zero.bound > largest_exact_integer(type.lane);
    bool would_round_twice = may_round && goal != type.lane;
    if (would_round_twice) return 0;
    return convert_exactly(s, a, type, zero);
}

static LirValue convert_to_f32(PtxSelector *s, PtxField field, LirLane goal) {
    return convert(s, (PtxFields){{ptx_traced_field(s, field)}, 1}, PTX_F32, goal);
}

// `goal` is the lane that the result will be rounded to, if that is not its own.
static LirValue convert(PtxSelector *s, PtxFields fields, LirType type, LirLane goal) {
    PtxField first = fields.lanes[0];
    PtxField last = fields.lanes[fields.count - 1];
    IntFacts of_first = ptx_facts_of(s, first);
    IntFacts of_last = ptx_facts_of(s, last);
    bool are_known = facts_are_exact(of_first) && facts_are_exact(of_last);
    if (are_known && goal == type.lane) return constant_of(s, type, (double)of_first.low, (double)of_last.low);

    LirValue of_sum = convert_sum(s, &fields, type, goal);
    if (of_sum) return of_sum;
    if (fits_fraction(type.lane, &fields)) return convert_exactly(s, fields, type, (PtxZeroPoint){0});
    if (type.lane == LANE_F32) return convert_word(s, first, goal);

    LirValue low = convert_to_f32(s, first, goal);
    LirValue high = convert_to_f32(s, last, goal);
    return ptx_narrow_pair(s, goal, low, high);
}

// A bound on the magnitude of one lane of an old value, if that is known to be an integer; else infinity.
static double integer_bound(const PtxSelector *s, LirValue old, LirLane lane, int index) {
    int bits = lane_bits(lane);
    PtxField place = {old, index * bits, bits};
    if (old_inst(s, old)->op == LIR_LANES) place = ptx_traced_field(s, place);
    const LirInst *source = old_inst(s, place.value);
    bool is_whole_lane = place.width == bits && place.at % bits == 0;
    bool was_made = place.at < 8 * lir_bytes(s->old->target, source->type);
    if (!is_whole_lane || !was_made) return INFINITY;

    PtxFields fields;
    if (source->type.lane == lane && ptx_is_conversion(s, source, &fields)) return bound_of(s, &fields);
    if (source->op != LIR_CONST) return INFINITY;
    double value = constant_lane(source, lane, place.at / 8);
    return value == floor(value) ? fabs(value) : INFINITY;
}

// A sum or difference whose operand `index` is a conversion, and whose other one is a small integer; or 0.
static LirValue convert_with_zero_point(PtxSelector *s, const LirInst *inst, int index) {
    LirType type = inst->type;
    const LirInst *converted = old_inst(s, inst->args[index]);
    PtxFields fields;
    if (!lir_same_type(converted->type, type) || !ptx_is_conversion(s, converted, &fields)) return 0;

    int other = 1 - index;
    PtxZeroPoint zero = {inst->op, ptx_operand(s, inst, other)};
    for (int i = 0; i < fields.count; i++)
        zero.bound = fmax(zero.bound, integer_bound(s, inst->args[other], type.lane, i));
    if (!fits_fraction(type.lane, &fields) || !isfinite(zero.bound)) return 0;
    return convert_exactly(s, fields, type, zero);
}

LirValue ptx_select_conversion(PtxSelector *s, const LirInst *inst) {
    PtxFields fields;
    if (ptx_is_conversion(s, inst, &fields)) return convert(s, fields, inst->type, inst->type.lane);

    LirValue result = convert_with_zero_point(s, inst, 0);
    if (!result && inst->op == LIR_FADD) result = convert_with_zero_point(s, inst, 1);
    return result;
}
