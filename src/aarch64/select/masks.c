// Comparing the lanes of vectors, which gives a mask: lanes of all ones or all zeros on Neon, and a predicate on SVE.
#include "aarch64/select/select.h"

A64Condition machine_condition(LirCondition condition) {
    static const uint8_t conditions[] = {
        [LIR_EQ] = EQ,  [LIR_NE] = NE,  [LIR_SLT] = LT, [LIR_SGE] = GE,        [LIR_SGT] = GT,
        [LIR_SLE] = LE, [LIR_ULT] = LO, [LIR_UGE] = HS, [LIR_UGT] = HI,        [LIR_ULE] = LS,
        [LIR_FEQ] = EQ, [LIR_FGT] = GT, [LIR_FGE] = GE, [LIR_FUNORDERED] = VS,
    };
    return conditions[condition];
}

static LirValue compare_lanes(const A64Selector *s, const LirInst *inst, A64Condition condition, LirValue a,
                              LirValue b) {
    A64Op op = lane_is_float(inst->from) ? A64_FCM : A64_CM;
    return emit(s, (LirInst){op, inst->type, inst->from, LIR_ARGS(a, b), .high = condition});
}

static LirValue inverted(const A64Selector *s, LirType type, LirValue mask) {
    return emit(s, (LirInst){A64_MVN, type, LIR_ARGS(mask)});
}

// Only a NaN differs from itself.
static LirValue either_is_nan(const A64Selector *s, const LirInst *inst, LirValue a, LirValue b) {
    LirValue a_is_number = compare_lanes(s, inst, EQ, a, a);
    LirValue b_is_number = compare_lanes(s, inst, EQ, b, b);
    LirValue both = emit(s, (LirInst){A64_AND, inst->type, LIR_ARGS(a_is_number, b_is_number)});
    return inverted(s, inst->type, both);
}

// Neon has only "equal" and the kinds of "greater", but for signed integers and zero also "less".
static LirValue neon_compare(const A64Selector *s, const LirInst *inst, LirValue a, LirValue b) {
    A64Condition condition = machine_condition(inst->imm);
    bool has_form_for_zero =
        condition == EQ || condition == LT || condition == LE || condition == GT || condition == GE;
    if (has_form_for_zero && !lane_is_float(inst->from) && is_constant(s, inst->args[1], lane_bits(inst->from), 0))
        return emit(s, (LirInst){A64_CM_ZERO, inst->type, inst->from, LIR_ARGS(a), .high = condition});

    switch (condition) {
    case NE: return inverted(s, inst->type, compare_lanes(s, inst, EQ, a, b));
    case LT: return compare_lanes(s, inst, GT, b, a);
    case LE: return compare_lanes(s, inst, GE, b, a);
    case LO: return compare_lanes(s, inst, HI, b, a);
    case LS: return compare_lanes(s, inst, HS, b, a);
    case VS: return either_is_nan(s, inst, a, b);
    default: return compare_lanes(s, inst, condition, a, b);
    }
}

LirValue select_lanes_compare(const A64Selector *s, const LirInst *inst) {
    LirValue a = mapped(s, inst->args[0]);
    LirValue b = mapped(s, inst->args[1]);
    if (inst->type.form == FORM_VECTOR) return neon_compare(s, inst, a, b);

    A64Op op = lane_is_float(inst->from) ? A64_SVE_FCM : A64_SVE_CMP;
    A64Condition condition = inst->imm == LIR_FUNORDERED ? UO : machine_condition(inst->imm);
    return emit(s, (LirInst){op, LIR_TYPE(FORM_PREDICATE, inst->from), LIR_ARGS(a, b, all_true(s)), .high = condition});
}
