// Comparing the lanes of vectors gives a mask: lanes of all ones or all zeros on Neon, and a predicate on SVE. There,
// most instructions can take the predicate that a select would use on their result:
//
//   select(p, acc + a * b, acc)          fmla acc, p/m, a, b
#include "aarch64/select/choices.h"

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

// Whether a lane is not zero. The instruction can mask it first.
static LirValue test_bits(const A64Selector *s, const LirInst *inst) {
    LirValue tested = inst->args[0];
    const LirInst *maker = old_inst(s, tested);
    bool is_masked = maker->op == LIR_AND && maker->type.form == FORM_VECTOR && has_one_use(s, tested);
    LirValue a = mapped(s, is_masked ? maker->args[0] : tested);
    LirValue b = mapped(s, is_masked ? maker->args[1] : tested);
    return emit(s, (LirInst){A64_CMTST, inst->type, inst->from, LIR_ARGS(a, b)});
}

// Neon has only "equal" and the kinds of "greater", but for signed integers and zero also "less".
static LirValue neon_compare(const A64Selector *s, const LirInst *inst, LirValue a, LirValue b) {
    A64Condition condition = machine_condition(inst->imm);
    bool is_with_zero = !lane_is_float(inst->from) && is_constant(s, inst->args[1], lane_bits(inst->from), 0);
    bool has_form_for_zero =
        condition == EQ || condition == LT || condition == LE || condition == GT || condition == GE;
    if (is_with_zero && has_form_for_zero)
        return emit(s, (LirInst){A64_CM_ZERO, inst->type, inst->from, LIR_ARGS(a), .high = condition});
    if (is_with_zero && condition == NE) return test_bits(s, inst);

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

// The form of an instruction that leaves its first operand in the lanes that are off, or 0.
static int merging_form(int op) {
    switch (op) {
    case A64_ADD: return A64_ADD_MERGING;
    case A64_SUB: return A64_SUB_MERGING;
    case A64_FADD: return A64_FADD_MERGING;
    case A64_FSUB: return A64_FSUB_MERGING;
    case A64_FMUL: return A64_FMUL_MERGING;
    default: break;
    }
    bool converts = a64_traits(op) & MERGES && a64_row(op)->work == WORK_CONVERT; // its lanes may be of two sizes
    return a64_traits(op) & MERGES && !converts ? op : 0;
}

LirValue merge_under_predicate(const A64Selector *s, const A64Match *m) {
    const LirInst *select = old_inst(s, m->root);
    LirValue predicate = mapped(s, select->args[0]);
    LirValue kept = mapped(s, select->args[2]);
    LirInst maker = *new_inst(s, mapped(s, select->args[1]));
    int op = merging_form(maker.op);
    bool has_same_lanes =
        maker.type.form == FORM_SCALABLE && lane_bits(maker.type.lane) == lane_bits(select->type.lane);
    if (!op || !has_same_lanes || maker.high == IS_MASKED) return 0;

    int count = op == maker.op ? maker.count - 1 : maker.count; // without an all-true predicate
    LirValue args[MAX_REGISTER_OPERANDS];
    memcpy(args, maker.args, (size_t)count * sizeof *args);
    if (op == A64_FMAD && args[2] == kept) {
        op = A64_FMLA;
        args[2] = args[0];
        args[0] = kept;
    }
    bool commutes =
        a64_traits(op) & COMMUTES || op == A64_ADD_MERGING || op == A64_FADD_MERGING || op == A64_FMUL_MERGING;
    if (commutes && args[1] == kept) {
        args[1] = args[0];
        args[0] = kept;
    }
    if (args[0] != kept) return 0;
    args[count++] = predicate;
    return lir_emit(&s->rebuild->builder,
                    (LirInst){op, maker.type, maker.from, .count = count, .args = args, .high = IS_MASKED});
}

LirValue select_lanes_compare(const A64Selector *s, const LirInst *inst) {
    LirValue a = mapped(s, inst->args[0]);
    LirValue b = mapped(s, inst->args[1]);
    if (inst->type.form == FORM_VECTOR) return neon_compare(s, inst, a, b);

    A64Op op = lane_is_float(inst->from) ? A64_SVE_FCM : A64_SVE_CMP;
    A64Condition condition = inst->imm == LIR_FUNORDERED ? UO : machine_condition(inst->imm);
    return emit(s, (LirInst){op, LIR_TYPE(FORM_PREDICATE, inst->from), LIR_ARGS(a, b, all_true(s)), .high = condition});
}
