// Arithmetic on floats, and conversions among them.
#include "ptx/select/select.h"

LirValue ptx_float(Selector *s, LirType type, double value) {
    return lir_constant(&s->rebuild->builder, type, float_from_double(lane_format(type.lane), value));
}

LirValue ptx_float_op(Selector *s, int op, LirType type, LirValues operands) {
    const LirValue *x = operands.at;
    if (type.lane == LANE_BF16 && ((const PtxTarget *)s->old->target)->generation < 90) { // it has only `fma`
        if (op == LIR_FADD) return ptx_float_op(s, LIR_FMA, type, LIR_VALUES(x[0], ptx_float(s, type, 1), x[1]));
        if (op == LIR_FSUB) return ptx_float_op(s, LIR_FMA, type, LIR_VALUES(x[1], ptx_float(s, type, -1), x[0]));
        if (op == LIR_FMUL) return ptx_float_op(s, LIR_FMA, type, LIR_VALUES(x[0], x[1], ptx_float(s, type, -0.0)));
    }
    LirValue args[3];
    for (int i = 0; i < operands.count; i++) args[i] = is_half(type.lane) ? ptx_register(s, x[i]) : x[i];
    return ptx_emit(s, (LirInst){(uint16_t)op, type, type.lane, .count = (uint16_t)operands.count, .args = args});
}

static LirValue negated(Selector *s, LirType type, LirValue x) {
    return ptx_float_op(s, LIR_FNEG, type, LIR_VALUES(x));
}

// `neg` and `abs` may give any NaN for a NaN, so they serve only as operands of arithmetic, where they are free.
static LirValue arithmetic_operand(Selector *s, const LirInst *inst, int index) {
    const LirInst *made = old_inst(s, inst->args[index]);
    if ((made->op != LIR_FNEG && made->op != LIR_FABS) || !lir_same_type(made->type, inst->type))
        return ptx_operand(s, inst, index);
    return ptx_float_op(s, made->op, inst->type, LIR_VALUES(ptx_operand(s, made, 0)));
}

static LirValue change_sign_bits(Selector *s, const LirInst *inst) {
    int bits = lane_bits(inst->type.lane);
    uint64_t signs = bits == 64 ? 1ULL << 63 : in_each_lane(1ULL << (bits - 1), bits);
    LirType type = bits == 64 ? LIR_I64 : LIR_I32;
    LirValue mask = lir_constant(&s->rebuild->builder, type, inst->op == LIR_FNEG ? signs : ~signs);
    return ptx_emit(s,
                    (LirInst){inst->op == LIR_FNEG ? LIR_XOR : LIR_AND, type, LIR_ARGS(ptx_operand(s, inst, 0), mask)});
}

// A sum or difference together with a product that nothing else needs, if both allow it; or 0.
static LirValue fuse(Selector *s, const LirInst *inst) {
    for (int i = 0; i < 2 && inst->may_fuse; i++) {
        const LirInst *product = old_inst(s, inst->args[i]);
        if (product->op != LIR_FMUL || !product->may_fuse || !lir_same_type(product->type, inst->type) ||
            s->uses[inst->args[i]].count > 1)
            continue;
        LirValue a = arithmetic_operand(s, product, 0), b = arithmetic_operand(s, product, 1);
        LirValue c = arithmetic_operand(s, inst, 1 - i);
        if (inst->op == LIR_FSUB && i) a = negated(s, inst->type, a);
        if (inst->op == LIR_FSUB && !i) c = negated(s, inst->type, c);
        return ptx_float_op(s, LIR_FMA, inst->type, LIR_VALUES(a, b, c));
    }
    return 0;
}

LirValue ptx_narrow_pair(Selector *s, LirLane lane, LirValue low, LirValue high) {
    return ptx_emit(s, (LirInst){PTX_NARROW_PAIR, LIR_TYPE(FORM_VECTOR, lane), LANE_F32, LIR_ARGS(low, high)});
}

static LirValue widen_f16(Selector *s, LirType type, LirValue pair, int half) {
    if (half) pair = ptx_word_op(s, LIR_LSHR, pair, ptx_word(s, 16));
    return ptx_emit(s, (LirInst){PTX_WIDEN_F16, type, LIR_ARGS(ptx_register(s, pair))});
}

// An f32 that rounds to the right f16, for any two f16 and a reciprocal within an ulp: the estimate, corrected once.
// A residual of zero or NaN means that the estimate is exact or special, and a correction would spoil its sign or
// its infinity.
static LirValue f16_quotient(Selector *s, const LirInst *inst, int half) {
    LirValue a = widen_f16(s, PTX_F32, ptx_operand(s, inst, 0), half);
    LirValue b = widen_f16(s, PTX_F32, ptx_operand(s, inst, 1), half);
    LirValue inverse = ptx_float_op(s, LIR_APPROX_RCP, PTX_F32, LIR_VALUES(b));
    LirValue estimate = ptx_float_op(s, LIR_FMUL, PTX_F32, LIR_VALUES(a, inverse));
    LirValue residual = ptx_float_op(s, LIR_FMA, PTX_F32, LIR_VALUES(estimate, negated(s, PTX_F32, b), a));
    LirValue corrected = ptx_float_op(s, LIR_FMA, PTX_F32, LIR_VALUES(residual, inverse, estimate));
    LirValue size = ptx_float_op(s, LIR_FABS, PTX_F32, LIR_VALUES(residual));
    LirValue is_off =
        ptx_emit(s, (LirInst){PTX_SETP, PTX_PREDICATE, LANE_F32, LIR_ARGS(size, ptx_word(s, 0)), .imm = LIR_FGT});
    return ptx_emit(s, (LirInst){LIR_SELECT, LIR_I32, LIR_ARGS(is_off, corrected, estimate)});
}

static LirValue divide_f16(Selector *s, const LirInst *inst) {
    LirValue low = f16_quotient(s, inst, 0);
    return ptx_narrow_pair(s, LANE_F16, low, inst->type.form == FORM_VECTOR ? f16_quotient(s, inst, 1) : low);
}

LirValue ptx_select_float(Selector *s, const LirInst *inst) {
    if (inst->op == LIR_FNEG || inst->op == LIR_FABS) return change_sign_bits(s, inst);
    if (inst->op == LIR_FDIV && inst->type.lane == LANE_F16) return divide_f16(s, inst);
    if (inst->op == LIR_FADD || inst->op == LIR_FSUB) {
        LirValue joined = ptx_select_conversion(s, inst);
        if (joined || (joined = fuse(s, inst))) return joined;
    }
    LirValue operands[3];
    for (int i = 0; i < inst->count; i++) operands[i] = arithmetic_operand(s, inst, i);
    return ptx_float_op(s, inst->op, inst->type, (LirValues){operands, inst->count});
}

LirValue ptx_select_fconvert(Selector *s, const LirInst *inst) {
    LirValue x = ptx_operand(s, inst, 0);
    if (inst->from == LANE_F16) return widen_f16(s, inst->type, x, 0);
    if (inst->from == LANE_F32 && is_half(inst->type.lane)) return ptx_narrow_pair(s, inst->type.lane, x, x);
    PtxOp op = inst->from == LANE_F32 ? PTX_WIDEN_F32 : inst->type.lane == LANE_F32 ? PTX_NARROW_F64 : PTX_F64_TO_F16;
    return ptx_emit(s, (LirInst){op, inst->type, inst->from, LIR_ARGS(x)});
}
