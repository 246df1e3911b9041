// Conditions. The neutral IR holds one in a word, as 0 or 1; PTX has predicate registers.
//
//   v3 = compare.slt v1, v2        setp.lt.s32 %p0, %r1, %r2
//                                  selp.b32 %r3, 1, 0, %p0       swept, unless something needs the number
//   v6 = select v3, v4, v5         selp.b32 %r6, %r4, %r5, %p0
//
// So each comparison makes both forms, and a user that wants the predicate looks through the word.
#include "ptx/select/select.h"

LirValue ptx_condition(PtxSelector *s, LirValue predicate) {
    return ptx_emit(s, (LirInst){PTX_FROM_PREDICATE, LIR_I32, LIR_ARGS(predicate)});
}

// The predicate that a new word was made from, or 0.
static LirValue predicate_behind(const PtxSelector *s, LirValue word) {
    return ptx_operand_if(s, word, PTX_FROM_PREDICATE);
}

LirValue ptx_predicate(PtxSelector *s, LirValue condition) {
    LirValue predicate = predicate_behind(s, condition);
    if (predicate) return predicate;
    LirValue zero = ptx_word(s, 0);
    return ptx_emit(s, (LirInst){PTX_SETP, PTX_PREDICATE, LANE_I32, LIR_ARGS(condition, zero), .imm = LIR_NE});
}

// A pair of halves is compared into a mask, with no predicate.
LirValue ptx_select_compare(PtxSelector *s, const LirInst *inst) {
    if (inst->type.form == FORM_VECTOR) return ptx_select_as(s, inst, LIR_COMPARE, inst->type);
    LirValue predicate = ptx_compare_narrowed(s, inst);
    if (!predicate) predicate = ptx_select_as(s, inst, PTX_SETP, PTX_PREDICATE);
    return ptx_condition(s, predicate);
}

static PtxOp on_predicates(LirOp op) {
    if (op == LIR_AND) return PTX_PREDICATE_AND;
    if (op == LIR_OR) return PTX_PREDICATE_OR;
    return PTX_PREDICATE_XOR;
}

static bool flips_lowest_bit(const PtxSelector *s, const LirInst *inst) {
    uint64_t constant;
    return inst->op == LIR_XOR && lir_constant_lane(s->old, inst->args[1], 32, &constant) && constant == 1;
}

// Logic on conditions stays in predicates.
LirValue ptx_select_logic(PtxSelector *s, const LirInst *inst) {
    LirValue a = predicate_behind(s, ptx_operand(s, inst, 0));
    LirValue b = predicate_behind(s, ptx_operand(s, inst, 1));
    if (a && b) {
        LirValue combined = ptx_emit(s, (LirInst){on_predicates(inst->op), PTX_PREDICATE, LIR_ARGS(a, b)});
        return ptx_condition(s, combined);
    }
    if (a && flips_lowest_bit(s, inst)) {
        LirValue opposite = ptx_emit(s, (LirInst){PTX_PREDICATE_NOT, PTX_PREDICATE, LIR_ARGS(a)});
        return ptx_condition(s, opposite);
    }
    return ptx_select_as(s, inst, inst->op, inst->type);
}

LirValue ptx_select_choice(PtxSelector *s, const LirInst *inst) {
    LirValue condition = ptx_operand(s, inst, 0);
    LirValue yes = ptx_operand(s, inst, 1);
    LirValue no = ptx_operand(s, inst, 2);
    if (inst->type.form == FORM_VECTOR) return ptx_lop3(s, LOP_CHOICE, condition, yes, no);

    LirValue predicate = ptx_predicate(s, condition);
    return ptx_emit(s, (LirInst){LIR_SELECT, ptx_register_type(inst->type), LIR_ARGS(predicate, yes, no)});
}
