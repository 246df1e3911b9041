// Arithmetic that the IR must spell on wide lanes, but that Neon does on narrow ones: products that keep their high
// half, shifts that round, and sums that saturate.
//
//   min((extend(a) * extend(b) + 2^30) >> 31, 2^31 - 1)        extend(sqrdmulh a, b)
//
// Each rule is exact on its own, and gives a narrow result that is extended again. The next rule sees that extension
// among the new instructions, so rules chain, and a narrowing at the end cancels it. The two halves of a narrow
// register are extended apart, but the builder shares the one instruction that serves both.
#include "aarch64/select/choices.h"

enum { EACH_LANE = -1 }; // in place of a byte's position: each lane has its own

// A wide value, as the extension of half of a new register.
typedef struct {
    LirValue narrow; // 0 if it is no such thing
    uint64_t half;
} A64Half;

static LirType narrow_type(LirType wide) { return LIR_TYPE(FORM_VECTOR, int_lane(lane_bits(wide.lane) / 2)); }

static LirValue extend(const A64Selector *s, A64Half value, LirType wide, bool is_signed) {
    A64Op op = is_signed ? A64_SXTL : A64_UXTL;
    return emit(s, (LirInst){op, wide, narrow_type(wide).lane, LIR_ARGS(value.narrow), .high = value.half});
}

static bool is_made_as(const A64Selector *s, LirValue value, A64Op op, LirType type) {
    return new_inst(s, value)->op == op && lir_same_type(new_inst(s, value)->type, type);
}

static A64Half extended_by(const A64Selector *s, LirValue value, A64Op op, LirType wide) {
    if (!is_made_as(s, value, op, wide)) return (A64Half){0};
    return (A64Half){new_inst(s, value)->args[0], new_inst(s, value)->high};
}

LirByte before_extension(const A64Selector *s, LirByte byte) {
    const LirInst *inst = new_inst(s, byte.value);
    if (inst->op != A64_SXTL && inst->op != A64_UXTL) return byte;
    int size = lane_bytes(inst->from);
    int lane = byte.byte / (2 * size);
    int in_lane = byte.byte % (2 * size);
    if (in_lane >= size) return byte;
    return (LirByte){inst->args[0], MAX_VECTOR_BYTES / 2 * (int)inst->high + lane * size + in_lane};
}

// If an old value has the same number in each lane, the low half of that in each narrow lane. Else 0.
static LirValue narrow_splat(const A64Selector *s, LirValue old, LirType wide) {
    LirType narrow = narrow_type(wide);
    uint64_t constant;
    if (lir_constant_lane(s->old, old, lane_bits(wide.lane), &constant)) return new_constant(s, narrow, constant);
    LirByte lane;
    if (!repeats_lane(s, old, lane_bytes(wide.lane), &lane)) return 0;

    LirValue source = mapped(s, lane.value);
    if (!lir_is_int_scalar(new_inst(s, source)->type))
        return emit(s, (LirInst){A64_DUP, narrow, LIR_ARGS(source), .imm = lane.byte / lane_bytes(narrow.lane)});
    return lane.byte ? 0 : emit(s, (LirInst){A64_DUP_GENERAL, narrow, LIR_ARGS(source)});
}

// Products

// extend(a) times a number that would fit the narrow lanes too.
LirValue multiply_long_by_splat(const A64Selector *s, const A64Match *m) {
    LirType wide = old_type(s, m->root);
    const LirInst *product = old_inst(s, m->root);
    LirValue factor = m->operands[1];
    LirValue widened = product->args[product->args[0] == factor];
    bool is_signed = old_inst(s, widened)->op == LIR_SWIDEN;
    if (!facts_fit(old_facts(s, factor, wide), lane_bits(m->from), is_signed)) return 0;
    LirValue splat = narrow_splat(s, factor, wide);
    if (!splat) return 0;
    LirValue narrow = mapped(s, m->operands[0]);
    return emit(
        s, (LirInst){is_signed ? A64_SMULL : A64_UMULL, wide, m->from, LIR_ARGS(narrow, splat), .high = m->half == 1});
}

// Saturation

// What a wide instruction on two extended halves is, once its result is clamped to the narrow lanes.
typedef struct {
    uint16_t wide, narrow;
    bool is_signed;
} A64SaturatingForm;

static const A64SaturatingForm saturating_sums[] = {
    {A64_SADDL, A64_SQADD, true},
    {A64_SSUBL, A64_SQSUB, true},
    {A64_UADDL, A64_UQADD, false},
    {A64_USUBL, A64_UQSUB, false},
};

// (a * b) >> (bits - 1) is the high half of twice the product.
static A64Half saturated_product(const A64Selector *s, LirValue value, LirType wide) {
    LirType narrow = narrow_type(wide);
    bool rounds = is_made_as(s, value, A64_SRSHR, wide);
    if (!rounds && !is_made_as(s, value, A64_SSHR, wide)) return (A64Half){0};
    if (new_inst(s, value)->imm != lane_bits(narrow.lane) - 1 || narrow.lane == LANE_I8) return (A64Half){0};

    LirValue shifted = new_inst(s, value)->args[0];
    bool is_by_lane = is_made_as(s, shifted, A64_SMULL_LANE, wide);
    if (!is_by_lane && !is_made_as(s, shifted, A64_SMULL, wide)) return (A64Half){0};
    static const uint16_t ops[2][2] = {{A64_SQDMULH, A64_SQDMULH_LANE}, {A64_SQRDMULH, A64_SQRDMULH_LANE}};
    LirInst product = *new_inst(s, shifted);
    LirInst high = {ops[rounds][is_by_lane], narrow, LIR_ARGS(product.args[0], product.args[1]), .imm = product.imm};
    return (A64Half){emit(s, high), product.high};
}

// A new wide value, clamped to what the narrow lanes hold with or without a sign, if one instruction at most does that.
static A64Half saturated(const A64Selector *s, LirValue value, LirType wide, bool is_signed) {
    A64Half plain = extended_by(s, value, is_signed ? A64_SXTL : A64_UXTL, wide);
    if (plain.narrow) return plain;
    for (int i = 0; i < COUNT_OF(saturating_sums); i++) {
        A64SaturatingForm form = saturating_sums[i];
        if (form.is_signed != is_signed || !is_made_as(s, value, form.wide, wide)) continue;
        LirInst sum = *new_inst(s, value);
        return (A64Half){emit(s, (LirInst){form.narrow, narrow_type(wide), LIR_ARGS(sum.args[0], sum.args[1])}),
                         sum.high};
    }
    return is_signed ? saturated_product(s, value, wide) : (A64Half){0};
}

// An old value, and constant bounds that have been put on it.
typedef struct {
    LirValue source;
    int64_t low, high;
} A64Clamp;

// Takes one minimum or maximum from around the clamp's source.
static bool peel_bound(const A64Selector *s, A64Clamp *clamp, LirType type) {
    const LirInst *inst = old_inst(s, clamp->source);
    bool is_bound = inst->op == LIR_SMIN || inst->op == LIR_SMAX || inst->op == LIR_UMIN;
    uint64_t bits;
    if (!is_bound || !lir_same_type(inst->type, type)) return false;
    if (!lir_constant_lane(s->old, inst->args[1], lane_bits(type.lane), &bits)) return false;
    int64_t bound = sign_extend(bits, lane_bits(type.lane));
    if (inst->op == LIR_UMIN && (bound < 0 || old_facts(s, inst->args[0], type).low < 0)) return false;

    int64_t *side = inst->op == LIR_SMAX ? &clamp->low : &clamp->high;
    if (*side != INT64_MIN && *side != INT64_MAX) return false;
    *side = bound;
    clamp->source = inst->args[0];
    return true;
}

// Whether the clamp does to its source's values what one between `low` and `high` would.
static bool acts_as(A64Clamp clamp, IntFacts source, int64_t low, int64_t high) {
    bool same_below = clamp.low == low || max64(clamp.low, low) <= source.low;
    bool same_above = clamp.high == high || min64(clamp.high, high) >= source.high;
    return same_below && same_above && clamp.low <= clamp.high;
}

// The clamp of a new value, which stands for the clamp's source; or 0.
static LirValue clamp_in_narrow_lanes(const A64Selector *s, A64Clamp clamp, LirValue value, LirType wide) {
    IntFacts facts = old_facts(s, clamp.source, wide);
    int bits = lane_bits(wide.lane) / 2;
    int64_t most = (int64_t)low_mask(bits - 1);
    bool is_signed = acts_as(clamp, facts, -most - 1, most);
    if (!is_signed && !acts_as(clamp, facts, 0, (int64_t)low_mask(bits))) return 0;
    A64Half half = saturated(s, value, wide, is_signed);
    return half.narrow ? extend(s, half, wide, is_signed) : 0;
}

LirValue saturate_by_clamp(const A64Selector *s, const A64Match *m) {
    LirType wide = old_type(s, m->root);
    A64Clamp clamp = {m->root, INT64_MIN, INT64_MAX};
    if (!peel_bound(s, &clamp, wide)) return 0;
    peel_bound(s, &clamp, wide);
    return clamp_in_narrow_lanes(s, clamp, mapped(s, clamp.source), wide);
}

// A narrowing can shift on the way, by no more than the narrow lanes' bits.
static LirInst narrowing_of(const A64Selector *s, LirValue *value, LirType narrow, bool is_signed) {
    static const uint16_t shifting[2][2] = {{A64_SQSHRUN, A64_SQRSHRUN}, {A64_SQSHRN, A64_SQRSHRN}};
    LirType wide = LIR_TYPE(FORM_VECTOR, int_lane(2 * lane_bits(narrow.lane)));
    const LirInst *maker = new_inst(s, *value);
    bool rounds = is_made_as(s, *value, A64_SRSHR, wide);
    bool shifts = rounds || is_made_as(s, *value, A64_SSHR, wide);
    if (!shifts || maker->imm > lane_bits(narrow.lane))
        return (LirInst){is_signed ? A64_SQXTN : A64_SQXTUN, narrow, wide.lane};
    *value = maker->args[0];
    return (LirInst){shifting[is_signed][rounds], narrow, wide.lane, .imm = maker->imm};
}

// The first operand makes the low half, and the second the high one.
LirValue saturate_and_narrow(const A64Selector *s, const A64Match *m) {
    const LirInst *old = old_inst(s, m->root);
    LirType wide = LIR_TYPE(FORM_VECTOR, old->from);
    bool is_signed = old->op == LIR_SATURATE_SS;
    LirValue first = mapped(s, old->args[0]);
    LirValue second = mapped(s, old->args[1]);
    bool has_second = new_inst(s, second)->op != LIR_UNDEF;

    A64Half low = saturated(s, first, wide, is_signed);
    A64Half high = has_second ? saturated(s, second, wide, is_signed) : (A64Half){low.narrow, 1};
    if (low.narrow && low.narrow == high.narrow && low.half == 0 && high.half == 1) return low.narrow;

    LirInst inst = narrowing_of(s, &first, old->type, is_signed);
    LirValue half_done = emit(s, (LirInst){inst.op, inst.type, inst.from, LIR_ARGS(first), .imm = inst.imm});
    if (!has_second) return half_done;
    inst = narrowing_of(s, &second, old->type, is_signed);
    return emit(s, (LirInst){inst.op, inst.type, inst.from, LIR_ARGS(half_done, second), .imm = inst.imm, .high = 1});
}

// Shifts

static bool is_shift_of_one(const A64Selector *s, LirValue value, LirType type) {
    const LirInst *inst = old_inst(s, value);
    return inst->op == LIR_SHL && lir_same_type(inst->type, type) &&
           is_constant(s, inst->args[0], lane_bits(type.lane), 1);
}

// Where the lowest byte of each lane comes from, if that is one place. Else the value itself.
static LirByte lowest_byte(const A64Selector *s, LirValue value, LirType type) {
    const LirInst *inst = old_inst(s, value);
    bool is_widened = (inst->op == LIR_UWIDEN || inst->op == LIR_SWIDEN) && lir_same_type(inst->type, type);
    LirByte byte = {value};
    if (type.form == FORM_VECTOR) {
        bool is_splat = is_widened ? repeats_lane(s, inst->args[0], lane_bytes(inst->from), &byte)
                                   : repeats_lane(s, value, lane_bytes(type.lane), &byte);
        if (!is_splat) return (LirByte){value, EACH_LANE};
    }
    inst = old_inst(s, byte.value);
    bool is_extended = (inst->op == LIR_UFIELD || inst->op == LIR_SFIELD) && inst->imm >= 8 && inst->picks[0].at == 0;
    return is_extended && byte.byte == 0 ? (LirByte){inst->args[0]} : byte;
}

// Of a shift's amount only that byte counts: with anything above it, the shift may give anything.
static bool is_same_amount(const A64Selector *s, LirValue value, LirType type, LirByte amount) {
    LirByte byte = lowest_byte(s, value, type);
    return byte.value == amount.value && byte.byte == amount.byte;
}

// Whether an old value is half of what a shift right by `amount` divides by: (1 << n) >> 1, or 1 << (n - 1).
static bool is_half_of_divisor(const A64Selector *s, LirValue value, LirValue amount, LirType type) {
    int bits = lane_bits(type.lane);
    uint64_t constant;
    if (lir_constant_lane(s->old, amount, bits, &constant))
        return constant && constant < (uint64_t)bits && is_constant(s, value, bits, 1ULL << (constant - 1));

    // It may have been worked out on a scalar, and then repeated.
    LirByte wanted = lowest_byte(s, amount, type);
    LirByte lane;
    if (repeats_lane(s, value, lane_bytes(type.lane), &lane) && lane.byte == 0) {
        value = lane.value;
        type.form = FORM_SCALAR;
    }
    const LirInst *inst = old_inst(s, value);
    if (has_constant(s, inst, LIR_LSHR, type, 1)) {
        LirValue divisor = inst->args[0];
        return is_shift_of_one(s, divisor, type) && is_same_amount(s, old_inst(s, divisor)->args[1], type, wanted);
    }
    if (!is_shift_of_one(s, value, type)) return false;
    const LirInst *less = old_inst(s, inst->args[1]);
    bool is_one_less = has_constant(s, less, LIR_ADD, type, low_mask(bits)) || has_constant(s, less, LIR_SUB, type, 1);
    return is_one_less && is_same_amount(s, less->args[0], type, wanted);
}

// The instruction adds with bits to spare, so it agrees with the IR only where the IR's sum does not wrap.
static bool has_room_to_round(const A64Selector *s, LirValue value, LirValue amount, LirType type, bool is_signed) {
    int bits = lane_bits(type.lane);
    uint64_t most_added = 1ULL << (bits - 2);
    uint64_t constant;
    if (lir_constant_lane(s->old, amount, bits, &constant)) most_added = 1ULL << (constant - 1);
    IntFacts facts = old_facts(s, value, type);
    if (!is_signed) return facts.low >= 0;
    return facts.high <= (int64_t)(low_mask(bits - 1) - most_added);
}

// The amounts of a shift, for the narrow lanes of this half; or 0. Only their low bytes count.
static LirValue narrow_amounts(const A64Selector *s, LirValue amount, LirType wide, uint64_t half) {
    LirValue splat = narrow_splat(s, amount, wide);
    if (splat) return splat;
    A64Half extended = extended_by(s, mapped(s, amount), A64_UXTL, wide);
    if (!extended.narrow) extended = extended_by(s, mapped(s, amount), A64_SXTL, wide);
    return extended.half == half ? extended.narrow : 0;
}

static LirValue round_by_constant(const A64Selector *s, LirValue value, int64_t amount, LirType type, bool is_signed) {
    return emit(s, (LirInst){is_signed ? A64_SRSHR : A64_URSHR, type, LIR_ARGS(value), .imm = amount});
}

// A shift left by a negative amount goes right.
static LirValue round_by_lanes(const A64Selector *s, LirValue value, LirValue amounts, LirType type, bool is_signed) {
    LirValue negated = emit(s, (LirInst){A64_NEG, type, LIR_ARGS(amounts)});
    return emit(s, (LirInst){is_signed ? A64_SRSHL : A64_URSHL, type, LIR_ARGS(value, negated)});
}

// Half of a new sum of two extensions, rounded up; or 0.
static LirValue average(const A64Selector *s, LirValue sum, LirType wide, bool is_signed) {
    bool has_signs = is_signed && is_made_as(s, sum, A64_SADDL, wide);
    if (!has_signs && !is_made_as(s, sum, A64_UADDL, wide)) return 0;
    LirInst terms = *new_inst(s, sum);
    LirInst halved = {has_signs ? A64_SRHADD : A64_URHADD, narrow_type(wide), LIR_ARGS(terms.args[0], terms.args[1])};
    return extend(s, (A64Half){emit(s, halved), terms.high}, wide, has_signs);
}

// `value` is new, and `amount` old. The result of an extended value fits its narrow lanes too.
static LirValue emit_rounding_shift(const A64Selector *s, LirValue value, LirValue amount, LirType type,
                                    bool is_signed) {
    A64Half half = extended_by(s, value, is_signed ? A64_SXTL : A64_UXTL, type);
    uint64_t constant;
    if (lir_constant_lane(s->old, amount, lane_bits(type.lane), &constant)) {
        LirValue mean = constant == 1 ? average(s, value, type, is_signed) : 0;
        if (mean) return mean;
        if (!half.narrow || constant > (uint64_t)lane_bits(type.lane) / 2)
            return round_by_constant(s, value, (int64_t)constant, type, is_signed);
        half.narrow = round_by_constant(s, half.narrow, (int64_t)constant, narrow_type(type), is_signed);
        return extend(s, half, type, is_signed);
    }
    LirValue amounts = half.narrow ? narrow_amounts(s, amount, type, half.half) : 0;
    if (!amounts) return round_by_lanes(s, value, mapped(s, amount), type, is_signed);
    half.narrow = round_by_lanes(s, half.narrow, amounts, narrow_type(type), is_signed);
    return extend(s, half, type, is_signed);
}

// A product that cannot reach the one value that saturates needs no clamp to be the narrow instruction.
static LirValue narrow_if_it_fits(const A64Selector *s, LirValue old, LirValue value) {
    LirType type = old_type(s, old);
    if (type.lane == LANE_I8) return value;
    LirValue narrowed = clamp_in_narrow_lanes(s, (A64Clamp){old, INT64_MIN, INT64_MAX}, value, type);
    return narrowed ? narrowed : value;
}

// (x + half of the divisor) >> amount
LirValue shift_and_round(const A64Selector *s, const A64Match *m) {
    LirType type = old_type(s, m->root);
    bool is_signed = old_inst(s, m->root)->op == LIR_ASHR;
    LirValue amount = m->operands[2];
    for (int side = 0; side < 2; side++) {
        LirValue value = m->operands[side];
        if (!is_half_of_divisor(s, m->operands[1 - side], amount, type)) continue;
        if (!has_room_to_round(s, value, amount, type, is_signed)) continue;
        return narrow_if_it_fits(s, m->root, emit_rounding_shift(s, mapped(s, value), amount, type, is_signed));
    }
    return 0;
}

LirValue shift_product(const A64Selector *s, const A64Match *m) {
    const LirInst *old = old_inst(s, m->root);
    LirValue product = mapped(s, old->args[0]);
    return narrow_if_it_fits(s, m->root, emit(s, (LirInst){A64_SSHR, old->type, LIR_ARGS(product), .imm = m->imm}));
}
