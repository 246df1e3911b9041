// What stands for an opcode that a target lacks. Each needs only what a target has wherever it can compare and select.
//
//   smin a, b   is   select (a < b), a, b
#include "lir/rules/rules.h"

// `first` `condition` `second` ? `then` : `otherwise`
static LirValue choose(LirBuilder *b, LirType type, LirValue first, LirCondition condition, LirValue second,
                       LirValue then, LirValue otherwise) {
    LirInst compare = {LIR_COMPARE, lir_condition_type(type), type.lane, LIR_ARGS(first, second), .imm = condition};
    LirValue holds = lir_emit(b, compare);
    return lir_emit(b, (LirInst){LIR_SELECT, type, LIR_ARGS(holds, then, otherwise)});
}

LirValue extreme_by_select(LirBuilder *b, const LirInst *inst) {
    static const uint8_t first_wins[] = {
        [LIR_SMIN] = LIR_SLT, [LIR_SMAX] = LIR_SGT, [LIR_UMIN] = LIR_ULT, [LIR_UMAX] = LIR_UGT};
    LirValue first = inst->args[0];
    LirValue second = inst->args[1];
    return choose(b, inst->type, first, first_wins[inst->op], second, first, second);
}

LirValue abs_by_select(LirBuilder *b, const LirInst *inst) {
    LirValue number = inst->args[0];
    LirValue zero = lir_constant(b, inst->type, 0);
    LirValue negated = lir_binary(b, LIR_SUB, inst->type, zero, number);
    return choose(b, inst->type, number, LIR_SLT, zero, negated, number);
}

// They differ only where an operand is a NaN, and there a sum is one too.
LirValue minimum_by_minnum(LirBuilder *b, const LirInst *inst) {
    LirValue first = inst->args[0];
    LirValue second = inst->args[1];
    LirValue of_numbers =
        lir_binary(b, inst->op == LIR_FMINIMUM ? LIR_FMINNUM : LIR_FMAXNUM, inst->type, first, second);
    LirValue nan = lir_binary(b, LIR_FADD, inst->type, first, second);
    return choose(b, inst->type, first, LIR_FUNORDERED, second, nan, of_numbers);
}

// The fraction is exact, and twice it is 1 or more just where the number rounds away from zero.
// For an infinity it is a NaN.
LirValue round_by_trunc(LirBuilder *b, const LirInst *inst) {
    LirType type = inst->type;
    LirValue whole = lir_emit(b, (LirInst){LIR_TRUNC, type, LIR_ARGS(inst->args[0])});
    LirValue fraction = lir_binary(b, LIR_FSUB, type, inst->args[0], whole);
    LirValue twice = lir_binary(b, LIR_FADD, type, fraction, fraction);
    LirValue step = lir_emit(b, (LirInst){LIR_TRUNC, type, LIR_ARGS(twice)});
    LirValue further = lir_binary(b, LIR_FADD, type, whole, step);
    LirValue size = lir_emit(b, (LirInst){LIR_FABS, type, LIR_ARGS(step)});
    return choose(b, type, size, LIR_FGT, lir_constant(b, type, 0), further, whole);
}
