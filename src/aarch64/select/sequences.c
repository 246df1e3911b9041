// The rows of choices.c that take several instructions, or that must look closer than a pattern can.
#include "aarch64/select/choices.h"

#define NEON_WORDS LIR_TYPE(FORM_VECTOR, LANE_I64)

static LirValue operand(const A64Selector *s, const A64Match *m, int position) {
    return mapped(s, m->operands[position]);
}

static LirValue multiply_in_general(const A64Selector *s, LirValue left, LirValue right, int byte) {
    LirValue left_lane = lane_in_general(s, left, byte, 8);
    LirValue right_lane = lane_in_general(s, right, byte, 8);
    return emit(s, (LirInst){A64_MUL, LIR_I64, LIR_ARGS(left_lane, right_lane)});
}

// Neon cannot multiply lanes of 64 bits.
LirValue multiply_64_by_lanes(const A64Selector *s, const A64Match *m) {
    LirValue left = operand(s, m, 0);
    LirValue right = operand(s, m, 1);
    LirValue low = multiply_in_general(s, left, right, 0);
    LirValue high = multiply_in_general(s, left, right, 8);
    LirValue first = emit(s, (LirInst){A64_TO_VECTOR, NEON_WORDS, LIR_ARGS(low)});
    return emit(s, (LirInst){A64_INS_GENERAL, NEON_WORDS, LIR_ARGS(first, high), .high = 1});
}

// Only Neon's bytes have an instruction for it. Neighbouring counts are then added until the lanes are wide enough.
LirValue count_bits(const A64Selector *s, const A64Match *m) {
    LirType type = old_type(s, m->root);
    LirValue value = operand(s, m, 0);
    if (type.form == FORM_SCALAR) value = emit(s, (LirInst){A64_TO_VECTOR, NEON_WORDS, LIR_ARGS(value)});
    value = emit(s, (LirInst){A64_CNT, NEON_BYTES, LIR_ARGS(value)});
    for (int bits = 8; bits < lane_bits(type.lane); bits *= 2)
        value =
            emit(s, (LirInst){A64_UADDLP, LIR_TYPE(FORM_VECTOR, int_lane(2 * bits)), int_lane(bits), LIR_ARGS(value)});
    return type.form == FORM_SCALAR ? lane_in_general(s, value, 0, lane_bytes(type.lane)) : value;
}

LirValue add_four_floats(const A64Selector *s, const A64Match *m) {
    LirType type = old_type(s, m->root);
    LirValue four = operand(s, m, 0);
    LirValue two = emit(s, (LirInst){A64_FADDP, type, LIR_ARGS(four, four)});
    return emit(s, (LirInst){A64_FADD_LOW_PAIR, type, LIR_ARGS(two)});
}

// A scalable register has 2 * vscale lanes of 64 bits.
LirValue emit_vscale(const A64Selector *s) {
    LirValue twice = emit(s, (LirInst){A64_CNT_LANES, LIR_I64, LANE_I64});
    return emit(s, (LirInst){A64_LSR_IMM, LIR_I64, LIR_ARGS(twice), .imm = 1});
}

LirValue make_vscale(const A64Selector *s, const A64Match *m) {
    (void)m;
    return emit_vscale(s);
}

// One instruction counts the lanes of up to 16 registers: vscale * 12 is `cntw x0, all, mul #3`.
LirValue multiple_of_vscale(const A64Selector *s, const A64Match *m) {
    enum { MAX_REGISTERS = 16 };
    int64_t factor = old_inst(s, m->root)->op == LIR_SHL ? (int64_t)(1ULL << m->imm) : m->imm;
    for (int bits = 8; bits <= 64; bits *= 2) {
        int lanes = 128 / bits;
        if (factor <= 0 || factor % lanes || factor / lanes > MAX_REGISTERS) continue;
        A64Op op = factor == lanes ? A64_CNT_LANES : A64_CNT_MULTIPLE;
        return emit(s, (LirInst){op, LIR_I64, int_lane(bits), .imm = factor / lanes});
    }
    return 0;
}

LirValue repeat_quad(const A64Selector *s, const A64Match *m) {
    enum { MAX_QUADS = 16, QUADS_THAT_DUP_REACHES = 4 };
    const LirInst *inst = old_inst(s, m->root);
    LirValue source = operand(s, m, 0);
    uint64_t quads = old_type(s, m->operands[0]).form == FORM_SCALABLE ? MAX_QUADS : 1;
    if ((uint64_t)inst->imm >= quads) return new_constant(s, inst->type, 0);
    if (inst->imm < QUADS_THAT_DUP_REACHES)
        return emit(s, (LirInst){A64_DUP_QUAD, inst->type, LIR_ARGS(source), .imm = inst->imm});

    // The quad's two words are looked up in turn.
    LirType words = LIR_TYPE(FORM_SCALABLE, LANE_I64);
    LirValue indices = emit(s, (LirInst){A64_INDEX, words});
    indices = emit(s, (LirInst){A64_SVE_AND_IMM, words, LIR_ARGS(indices), .imm = 1});
    indices = emit(s, (LirInst){A64_SVE_ADD_IMM, words, LIR_ARGS(indices), .imm = 2 * inst->imm});
    return emit(s, (LirInst){A64_TBL, words, LIR_ARGS(source, indices)});
}

// Two shifts extend the sign of each byte's low nibble. So do a mask and a look-up, which leave free the pipes that
// shift. Their constants pay only in a loop.
LirValue look_up_low_nibbles(const A64Selector *s, const A64Match *m) {
    const LirInst *lowered = old_inst(s, m->root);
    const LirInst *raised = old_inst(s, lowered->args[0]);
    bool extends_nibble = has_constant(s, raised, LIR_SHL, NEON_BYTES, 4) && m->imm == 4;
    bool is_in_loop = s->old->blocks.at[lowered->block].loop != NO_BLOCK;
    if (!extends_nibble || !is_in_loop || !has_one_use(s, lowered->args[0])) return 0;

    LirValue table = new_bytes(s, 0x0706050403020100, 0xfffefdfcfbfaf9f8);
    LirValue mask = new_constant(s, NEON_BYTES, 15);
    LirValue nibbles = emit(s, (LirInst){A64_AND, NEON_BYTES, LIR_ARGS(operand(s, m, 0), mask)});
    return emit(s, (LirInst){A64_TBL, NEON_BYTES, LIR_ARGS(table, nibbles)});
}

// Neon has no minimum or maximum for lanes of 64 bits, but compares them.
LirValue extreme_of_words(const A64Selector *s, const A64Match *m) {
    int op = old_inst(s, m->root)->op;
    LirValue a = operand(s, m, 0);
    LirValue b = operand(s, m, 1);
    A64Condition greater = op == LIR_SMIN || op == LIR_SMAX ? GT : HI;
    LirValue a_is_greater = emit(s, (LirInst){A64_CM, NEON_WORDS, LANE_I64, LIR_ARGS(a, b), .high = greater});
    if (op == LIR_SMAX || op == LIR_UMAX) return emit(s, (LirInst){A64_BSL, NEON_WORDS, LIR_ARGS(a_is_greater, a, b)});
    return emit(s, (LirInst){A64_BSL, NEON_WORDS, LIR_ARGS(a_is_greater, b, a)});
}

// A conversion can divide by a power of two on the way.
static LirValue convert_fixed_point(const A64Selector *s, const A64Match *m, int64_t fraction_bits) {
    return emit(s, (LirInst){A64_SCVTF_FIXED, old_type(s, m->root), LIR_ARGS(operand(s, m, 0)), .imm = fraction_bits});
}

// A bf16 is the high half of its f32. All pipes can zip, and only half of them can shift.
LirValue zip_with_zeros(const A64Selector *s, const A64Match *m) {
    LirType halves = LIR_TYPE(FORM_VECTOR, LANE_I16);
    LirValue zeros = new_constant(s, halves, 0);
    return emit(s, (LirInst){A64_ZIP, halves, LIR_ARGS(zeros, operand(s, m, 0)), .high = old_inst(s, m->root)->imm});
}

// sitofp(x >> n), where the shift drops only zeros.
LirValue convert_shifted(const A64Selector *s, const A64Match *m) {
    uint64_t divisor = 1ULL << m->imm;
    IntFacts facts = old_facts(s, m->operands[0], LIR_TYPE(FORM_VECTOR, LANE_I32));
    return facts_multiple(facts, divisor) == divisor ? convert_fixed_point(s, m, m->imm) : 0;
}

// sitofp(x) * 2^-n. The product is exact, as no f32 that an integer gives is small enough to lose a bit.
LirValue convert_and_scale(const A64Selector *s, const A64Match *m) {
    enum { MANTISSA_BITS = 23, BIAS = 127, MAX_FRACTION_BITS = 32 };
    int64_t fraction_bits = BIAS - (m->imm >> MANTISSA_BITS);
    bool is_power_of_half = !zero_extend((uint64_t)m->imm, MANTISSA_BITS) && fraction_bits >= 1;
    return is_power_of_half && fraction_bits <= MAX_FRACTION_BITS ? convert_fixed_point(s, m, fraction_bits) : 0;
}

// An integer that lies in a vector, as a sum across lanes does, is converted there.
LirValue convert_lane(const A64Selector *s, const A64Match *m) {
    const LirInst *inst = old_inst(s, m->root);
    if (lane_bits(inst->from) != lane_bits(inst->type.lane)) return 0;
    LirValue integer = operand(s, m, 0);
    if (m->imm)
        integer = emit(s, (LirInst){A64_DUP, LIR_TYPE(FORM_VECTOR, inst->from), LIR_ARGS(integer), .imm = m->imm});
    return emit(s, (LirInst){inst->op == LIR_SITOFP ? A64_SCVTF_LANE : A64_UCVTF_LANE, inst->type, LIR_ARGS(integer)});
}

// The product of two f16 is exact, and so is -0 plus it. That spares widening them, unless others need that anyway.
LirValue multiply_halves(const A64Selector *s, const A64Match *m) {
    const LirInst *product = old_inst(s, m->root);
    if (!has_one_use(s, product->args[0]) && !has_one_use(s, product->args[1])) return 0;
    LirValue args[] = {minus_zeros(s, product->type), operand(s, m, 0), operand(s, m, 1)};
    return emit(s, (LirInst){A64_FMLAL, product->type, m->from, .count = 3, .args = args, .high = m->half == 1});
}

// A pair of bf16 is repeated, and the instruction wants only one of the two.
LirValue multiply_by_half_of_pair(const A64Selector *s, const A64Match *m) {
    const LirInst *inst = old_inst(s, m->root);
    bool is_odd = inst->op == LIR_BFMLA_ODD;
    LirValue args[] = {operand(s, m, 0), operand(s, m, 1), operand(s, m, 2)};
    A64Op op = is_odd ? A64_BFMLALT_LANE : A64_BFMLALB_LANE;
    return emit(s, (LirInst){op, inst->type, inst->from, .count = 3, .args = args, .imm = 2 * m->imm + is_odd});
}

// max(x, 0) clears x where its sign, spread over the register, is set; min(x, 0) keeps it there.
LirValue clamp_at_zero(const A64Selector *s, const A64Match *m) {
    const LirInst *inst = old_inst(s, m->root);
    LirValue x = operand(s, m, 0);
    A64Op op = inst->op == LIR_SMAX ? A64_BIC_ASR : A64_AND_ASR;
    return emit(s, (LirInst){op, inst->type, LIR_ARGS(x, x), .imm = lane_bits(inst->type.lane) - 1});
}
