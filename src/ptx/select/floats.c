// Arithmetic on floats, and conversions among them.
//
//   v3 = fmul.f32 v1, v2, may fuse         fma.rn.f32 %r5, %r1, %r2, %r4
//   v5 = fadd.f32 v3, v4, may fuse
//
// f16 and bf16 are always computed as pairs, also where only the low one is wanted.
#include "ptx/select/select.h"

LirValue ptx_float(PtxSelector *s, LirType type, double value) {
    return lir_constant(&s->rebuild->builder, type, float_from_double(lane_format(type.lane), value));
}

// An addition, subtraction or multiplication as an `fma` that rounds alike; or 0 for another opcode.
static LirValue as_fma(PtxSelector *s, int op, LirType type, const LirValue *x) {
    switch (op) {
    case LIR_FADD: return ptx_float_op(s, LIR_FMA, type, LIR_VALUES(x[0], ptx_float(s, type, 1), x[1]));
    case LIR_FSUB: return ptx_float_op(s, LIR_FMA, type, LIR_VALUES(x[1], ptx_float(s, type, -1), x[0]));
    case LIR_FMUL: return ptx_float_op(s, LIR_FMA, type, LIR_VALUES(x[0], x[1], ptx_float(s, type, -0.0)));
    default: return 0;
    }
}

LirValue ptx_float_op(PtxSelector *s, int op, LirType type, LirValues operands) {
    bool has_only_fma = type.lane == LANE_BF16 && ptx_generation(s->old->target) < FIRST_WITH_BF16_ARITHMETIC;
    if (has_only_fma) {
        LirValue result = as_fma(s, op, type, operands.at);
        if (result) return result;
    }

    LirValue args[3];
    for (int i = 0; i < operands.count; i++) {
        args[i] = operands.at[i];
        if (is_half(type.lane)) args[i] = ptx_register(s, args[i]);
    }
    return ptx_emit(s, (LirInst){(uint16_t)op, type, type.lane, .count = (uint16_t)operands.count, .args = args});
}

static LirValue negated(PtxSelector *s, LirType type, LirValue x) {
    return ptx_float_op(s, LIR_FNEG, type, LIR_VALUES(x));
}

static bool changes_only_sign(const LirInst *inst) { return inst->op == LIR_FNEG || inst->op == LIR_FABS; }

// `neg` and `abs` may give any NaN for a NaN, so they serve only as operands of arithmetic, where they are free.
static LirValue arithmetic_operand(PtxSelector *s, const LirInst *inst, int index) {
    const LirInst *maker = old_inst(s, inst->args[index]);
    if (!changes_only_sign(maker) || !lir_same_type(maker->type, inst->type)) return ptx_operand(s, inst, index);
    return ptx_float_op(s, maker->op, inst->type, LIR_VALUES(ptx_operand(s, maker, 0)));
}

// Anywhere else they are logic on the sign bits.
static LirValue change_sign_bits(PtxSelector *s, const LirInst *inst) {
    int bits = lane_bits(inst->type.lane);
    uint64_t signs = 1ULL << (bits - 1);
    if (bits < 32) signs = in_each_lane(signs, bits);

    LirType type = ptx_register_type(inst->type);
    LirValue value = ptx_operand(s, inst, 0);
    LirBuilder *builder = &s->rebuild->builder;
    if (inst->op == LIR_FNEG)
        return ptx_emit(s, (LirInst){LIR_XOR, type, LIR_ARGS(value, lir_constant(builder, type, signs))});
    return ptx_emit(s, (LirInst){LIR_AND, type, LIR_ARGS(value, lir_constant(builder, type, ~signs))});
}

// Whether an operand of a sum is a product that may fuse with it, and that nothing else needs.
static bool can_fuse(const PtxSelector *s, const LirInst *sum, int index) {
    const LirInst *product = old_inst(s, sum->args[index]);
    if (product->op != LIR_FMUL || !lir_same_type(product->type, sum->type)) return false;
    return sum->may_fuse && product->may_fuse && s->uses[sum->args[index]].count == 1;
}

static LirValue fuse(PtxSelector *s, const LirInst *sum, int index) {
    const LirInst *product = old_inst(s, sum->args[index]);
    LirValue a = arithmetic_operand(s, product, 0);
    LirValue b = arithmetic_operand(s, product, 1);
    LirValue c = arithmetic_operand(s, sum, 1 - index);
    if (sum->op == LIR_FSUB && index == 0) c = negated(s, sum->type, c); // a * b - c
    if (sum->op == LIR_FSUB && index == 1) a = negated(s, sum->type, a); // c - a * b
    return ptx_float_op(s, LIR_FMA, sum->type, LIR_VALUES(a, b, c));
}

LirValue ptx_narrow_pair(PtxSelector *s, LirLane lane, LirValue low, LirValue high) {
    return ptx_emit(s, (LirInst){PTX_NARROW_PAIR, LIR_TYPE(FORM_VECTOR, lane), LANE_F32, LIR_ARGS(low, high)});
}

static LirValue widen_f16(PtxSelector *s, LirType type, LirValue pair, int half) {
    if (half) pair = ptx_word_op_with(s, LIR_LSHR, pair, 16);
    return ptx_emit(s, (LirInst){PTX_WIDEN_F16, type, LIR_ARGS(ptx_register(s, pair))});
}

// An f32 that rounds to the right f16, for any two f16 and a reciprocal within an ulp: the estimate, corrected once.
static LirValue f16_quotient(PtxSelector *s, const LirInst *inst, int half) {
    LirValue a = widen_f16(s, PTX_F32, ptx_operand(s, inst, 0), half);
    LirValue b = widen_f16(s, PTX_F32, ptx_operand(s, inst, 1), half);
    LirValue inverse = ptx_float_op(s, LIR_APPROX_RCP, PTX_F32, LIR_VALUES(b));
    LirValue estimate = ptx_float_op(s, LIR_FMUL, PTX_F32, LIR_VALUES(a, inverse));
    LirValue residual = ptx_float_op(s, LIR_FMA, PTX_F32, LIR_VALUES(estimate, negated(s, PTX_F32, b), a));
    LirValue corrected = ptx_float_op(s, LIR_FMA, PTX_F32, LIR_VALUES(residual, inverse, estimate));

    // A residual of zero or NaN means that the estimate is exact or special. A correction would spoil its sign or its
    // infinity.
    LirValue size = ptx_float_op(s, LIR_FABS, PTX_F32, LIR_VALUES(residual));
    LirValue zero = ptx_word(s, 0);
    LirValue is_off = ptx_emit(s, (LirInst){PTX_SETP, PTX_PREDICATE, LANE_F32, LIR_ARGS(size, zero), .imm = LIR_FGT});
    return ptx_emit(s, (LirInst){LIR_SELECT, LIR_I32, LIR_ARGS(is_off, corrected, estimate)});
}

static LirValue divide_f16(PtxSelector *s, const LirInst *inst) {
    LirValue low = f16_quotient(s, inst, 0);
    LirValue high = low;
    if (inst->type.form == FORM_VECTOR) high = f16_quotient(s, inst, 1);
    return ptx_narrow_pair(s, LANE_F16, low, high);
}

// Ties go away from zero. The half is added towards zero, so the float just below 0.5 does not become 1.
static LirValue select_round(PtxSelector *s, const LirInst *inst) {
    LirType type = inst->type;
    LirValue x = ptx_operand(s, inst, 0);
    LirValue half = ptx_float(s, type, 0.5);
    int top = is_wide(type);
    LirValue top_of_x = ptx_word_of(s, x, top);
    LirValue top_of_half = ptx_word_of(s, half, top);
    LirValue signed_half = ptx_lop3(s, (LOP_A & LOP_B) | LOP_C, top_of_x, ptx_word(s, 1U << 31), top_of_half);
    if (is_wide(type))
        signed_half = ptx_emit(s, (LirInst){PTX_JOIN_WORDS, type, LIR_ARGS(ptx_word(s, 0), signed_half)});
    LirValue sum = ptx_float_op(s, PTX_ADD_TOWARDS_ZERO, type, LIR_VALUES(x, signed_half));
    return ptx_float_op(s, LIR_TRUNC, type, LIR_VALUES(sum));
}

LirValue ptx_select_float(PtxSelector *s, const LirInst *inst) {
    if (inst->op == LIR_ROUND) return select_round(s, inst);
    if (changes_only_sign(inst)) return change_sign_bits(s, inst);
    if (inst->op == LIR_FDIV && inst->type.lane == LANE_F16) return divide_f16(s, inst);
    if (inst->op == LIR_FDIV && ptx_operand(s, inst, 0) == ptx_float(s, inst->type, 1))
        return ptx_float_op(s, PTX_RECIPROCAL, inst->type, LIR_VALUES(arithmetic_operand(s, inst, 1)));
    if (inst->op == LIR_FADD || inst->op == LIR_FSUB) {
        LirValue converted = ptx_select_conversion(s, inst);
        if (converted) return converted;
        for (int i = 0; i < 2; i++)
            if (can_fuse(s, inst, i)) return fuse(s, inst, i);
    }

    LirValue operands[3];
    for (int i = 0; i < inst->count; i++) operands[i] = arithmetic_operand(s, inst, i);
    return ptx_float_op(s, inst->op, inst->type, (LirValues){operands, inst->count});
}

// A new value from before it was truncated as a float of this lane, or itself.
static LirValue untruncated(const PtxSelector *s, LirValue value, LirLane lane) {
    LirValue before = ptx_operand_if(s, value, LIR_TRUNC);
    return before && new_inst(s, value)->type.lane == lane ? before : value;
}

// The conversion truncates anyway, so `math.round` before it need not. Quantising often has a select between the two.
LirValue ptx_select_to_integer(PtxSelector *s, const LirInst *inst) {
    LirValue x = untruncated(s, ptx_operand(s, inst, 0), inst->from);
    LirInst choice = *new_inst(s, x);
    if (ptx_op(&choice) == LIR_SELECT && s->uses[inst->args[0]].count == 1) {
        LirValue if_true = untruncated(s, choice.args[1], inst->from);
        LirValue if_false = untruncated(s, choice.args[2], inst->from);
        x = ptx_emit(s, (LirInst){LIR_SELECT, choice.type, choice.from, LIR_ARGS(choice.args[0], if_true, if_false)});
    }
    return ptx_emit(s, (LirInst){inst->op, inst->type, inst->from, LIR_ARGS(ptx_register(s, x))});
}

LirValue ptx_select_fconvert(PtxSelector *s, const LirInst *inst) {
    LirValue x = ptx_operand(s, inst, 0);
    if (inst->from == LANE_F16) return widen_f16(s, inst->type, x, 0);
    if (inst->from == LANE_F32 && is_half(inst->type.lane)) return ptx_narrow_pair(s, inst->type.lane, x, x);

    PtxOp op = PTX_F64_TO_F16;
    if (inst->type.lane == LANE_F64) op = PTX_WIDEN_F32;
    if (inst->type.lane == LANE_F32) op = PTX_NARROW_F64;
    return ptx_emit(s, (LirInst){op, inst->type, inst->from, LIR_ARGS(x)});
}
