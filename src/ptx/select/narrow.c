// A GPU's registers have 32 bits, so arithmetic on an index costs two instructions or more. But most indices come from
// a thread's number, and are known to be small. Those are computed in one register:
//
//   %a = lshr.i64 %thread, 5          shr.u32 %r1, %r0, 5
//                                     cvt.u64.u32 %rd0, %r1        swept, if every user looks through it too
#include "lir/analysis/facts.h"
#include "ptx/select/select.h"

static bool fits_word(const PtxSelector *s, LirValue old, bool is_signed) {
    return facts_fit(lir_word_facts(s->old, old), 32, is_signed);
}

static bool operands_fit(const PtxSelector *s, const LirInst *inst, bool is_signed) {
    return fits_word(s, inst->args[0], is_signed) && fits_word(s, inst->args[1], is_signed);
}

static bool shifts_within_word(const PtxSelector *s, const LirInst *inst) {
    return facts_fit(lir_word_facts(s->old, inst->args[1]), 5, false);
}

// The opcode that gives the low word of the result from the low words of the operands; or LIR_NOTHING.
static LirOp on_low_words(const PtxSelector *s, const LirInst *inst) {
    LirOp op = inst->op;
    switch (op) {
    case LIR_ADD:
    case LIR_SUB:
    case LIR_MUL:
    case LIR_AND:
    case LIR_OR:
    case LIR_XOR: return op;
    case LIR_SHL: return shifts_within_word(s, inst) ? op : LIR_NOTHING;
    case LIR_LSHR:
    case LIR_ASHR:
        if (!shifts_within_word(s, inst)) return LIR_NOTHING;
        if (fits_word(s, inst->args[0], false)) return LIR_LSHR;
        return op == LIR_ASHR && fits_word(s, inst->args[0], true) ? op : LIR_NOTHING;
    case LIR_UDIV:
    case LIR_UMIN:
    case LIR_UMAX: return operands_fit(s, inst, false) ? op : LIR_NOTHING;
    case LIR_SDIV: // the least word divided by -1 is no word
        return operands_fit(s, inst, true) && lir_word_facts(s->old, inst->args[1]).low >= 0 ? op : LIR_NOTHING;
    case LIR_SMIN:
    case LIR_SMAX: return operands_fit(s, inst, true) ? op : LIR_NOTHING;
    default: return LIR_NOTHING;
    }
}

static LirValue low_word(PtxSelector *s, const LirInst *inst, int index) {
    return ptx_word_of(s, ptx_operand(s, inst, index), 0);
}

// Or 0, if the high words are needed for it.
static LirValue low_word_of_result(PtxSelector *s, const LirInst *inst) {
    if (inst->op == LIR_SELECT) {
        LirValue predicate = ptx_predicate(s, ptx_operand(s, inst, 0));
        return ptx_emit(
            s, (LirInst){LIR_SELECT, LIR_I32, LIR_ARGS(predicate, low_word(s, inst, 1), low_word(s, inst, 2))});
    }
    LirOp op = on_low_words(s, inst);
    return op ? ptx_word_op(s, op, low_word(s, inst, 0), low_word(s, inst, 1)) : 0;
}

static LirValue extended(PtxSelector *s, LirValue word, PtxOp extension) {
    return ptx_emit(s, (LirInst){extension, LIR_I64, LIR_ARGS(word)});
}

LirValue ptx_select_narrowed(PtxSelector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    bool is_computed = lir_op_is(inst->op, LIR_ARITHMETIC) || inst->op == LIR_SELECT;
    if (!is_computed || !lir_same_type(inst->type, LIR_I64)) return 0;
    bool is_unsigned = fits_word(s, old, false);
    if (!is_unsigned && !fits_word(s, old, true)) return 0;

    LirValue word = low_word_of_result(s, inst);
    if (!word) return 0;
    return extended(s, word, is_unsigned ? PTX_ZERO_EXTEND : PTX_SIGN_EXTEND);
}

LirValue ptx_narrow_factor(PtxSelector *s, LirValue old, bool is_signed) {
    LirValue value = lir_mapped(s->rebuild, old);
    if (fits_word(s, old, is_signed)) return ptx_word_of(s, value, 0);
    return ptx_operand_if(s, value, is_signed ? PTX_SIGN_EXTEND : PTX_ZERO_EXTEND);
}

// A tile's bound is min(left, size), and each lane compares it with a number below the size. `left` would give the same
// answer, and a minimum of 64 bits takes four instructions. Gives 0 for any other comparison.
static LirValue compare_without_minimum(PtxSelector *s, const LirInst *inst) {
    const LirInst *minimum = old_inst(s, inst->args[0]);
    bool is_signed_order = inst->imm == LIR_SGT || inst->imm == LIR_SGE || inst->imm == LIR_SLT || inst->imm == LIR_SLE;
    if (minimum->op != LIR_SMIN || !is_signed_order) return 0;
    if (lir_word_facts(s->old, minimum->args[1]).low <= lir_word_facts(s->old, inst->args[1]).high) return 0;
    LirValue left = ptx_operand(s, minimum, 0);
    LirValue right = ptx_operand(s, inst, 1);
    return ptx_emit(s, (LirInst){PTX_SETP, PTX_PREDICATE, LANE_I64, LIR_ARGS(left, right), .imm = inst->imm});
}

// Words with a sign keep both orders when they are extended. Those without keep only the one without.
LirValue ptx_compare_narrowed(PtxSelector *s, const LirInst *inst) {
    static const LirCondition without_sign[] = {
        [LIR_EQ] = LIR_EQ,   [LIR_NE] = LIR_NE,   [LIR_SLT] = LIR_ULT, [LIR_SGE] = LIR_UGE, [LIR_SGT] = LIR_UGT,
        [LIR_SLE] = LIR_ULE, [LIR_ULT] = LIR_ULT, [LIR_UGE] = LIR_UGE, [LIR_UGT] = LIR_UGT, [LIR_ULE] = LIR_ULE,
    };
    if (inst->from != LANE_I64) return 0;
    LirCondition condition = (LirCondition)inst->imm;
    if (!operands_fit(s, inst, true)) {
        if (!operands_fit(s, inst, false)) return compare_without_minimum(s, inst);
        condition = without_sign[condition];
    }
    LirInst compare = {PTX_SETP, PTX_PREDICATE, LANE_I32, LIR_ARGS(low_word(s, inst, 0), low_word(s, inst, 1)),
                       .imm = condition};
    return ptx_emit(s, compare);
}
