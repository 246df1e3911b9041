// The ops of arm_neon and arm_sve. Most stand for one instruction, whose operands each fit one register.
//
//   arm_neon.intr.smmla %sums, %a, %b      is      smmla %sums, %a, %b
//   arm_sve.masked.addf %mask, %a, %b      is      select %mask, (fadd %a, %b), %a
#include "lower/values/compute.h"

// clang-format off
static const uint8_t summing_opcodes[OP_KIND_COUNT] = {
    [NEON_SMMLA] = LIR_SMMLA,    [SVE_SMMLA] = LIR_SMMLA,
    [NEON_UMMLA] = LIR_UMMLA,    [SVE_UMMLA] = LIR_UMMLA,
    [NEON_USMMLA] = LIR_USMMLA,  [SVE_USMMLA] = LIR_USMMLA,
    [NEON_BFMMLA] = LIR_BFMMLA,  [SVE_BFMMLA] = LIR_BFMMLA,
    [NEON_SDOT] = LIR_SDOT,      [SVE_SDOT] = LIR_SDOT,
    [NEON_2D_SDOT] = LIR_SDOT,   [SVE_UDOT] = LIR_UDOT,
};

static const uint8_t masked_opcodes[OP_KIND_COUNT] = {
    [SVE_MASKED_ADDI] = LIR_ADD,            [SVE_MASKED_ADDF] = LIR_FADD,
    [SVE_MASKED_SUBI] = LIR_SUB,            [SVE_MASKED_SUBF] = LIR_FSUB,
    [SVE_MASKED_MULI] = LIR_MUL,            [SVE_MASKED_MULF] = LIR_FMUL,
    [SVE_MASKED_DIVI_SIGNED] = LIR_SDIV,    [SVE_MASKED_DIVF] = LIR_FDIV,
    [SVE_MASKED_DIVI_UNSIGNED] = LIR_UDIV,
};
// clang-format on

static LirValue only_register(Lowering *l, Val val) {
    return *registers_of(l, val, tightest_layout(l, val.type), EXTEND_NONE);
}

static Val sum_of_products(Lowering *l, LirOp op) {
    Layout layout = tightest_layout(l, result_type(l));
    LirValue sums = only_register(l, operand(l, 0));
    LirValue left = only_register(l, operand(l, 1));
    LirValue right = only_register(l, operand(l, 2));
    LirLane factors = lane_of(operand(l, 1).type);
    LirValue result = emit(l, (LirInst){op, layout.type, factors, LIR_ARGS(sums, left, right)});
    return val_of_registers(l, result_type(l), layout, &result, EXTEND_NONE);
}

// Lanes that are off keep the left operand.
static Val masked_arithmetic(Lowering *l, LirOp op) {
    Val mask = operand(l, 0);
    Val left = operand(l, 1);
    Val right = operand(l, 2);
    return chosen(l, mask, APPLY(l, op, left, right), left);
}

static Val widening_product(Lowering *l) {
    Val left = resized(l, operand(l, 0), result_type(l), EXTEND_SIGN);
    Val right = resized(l, operand(l, 1), result_type(l), EXTEND_SIGN);
    return APPLY(l, LIR_MUL, left, right);
}

static Val repeated_quadword(Lowering *l, Val source) {
    Layout layout = tightest_layout(l, source.type);
    LirValue whole = only_register(l, source);
    LirValue repeated = emit(l, (LirInst){LIR_REPEAT, layout.type, LIR_ARGS(whole), .imm = op_int(l->op, "lane")});
    return val_of_scalable(l, source.type, layout, &repeated);
}

static Layout predicate_layout(Lowering *l, const Type *mask) { return condition_layout(tightest_layout(l, mask)); }

// To or from svbool. Each row is one predicate register, which is then read with other lanes.
static Val reinterpreted_predicates(Lowering *l, Val mask, const Type *type) {
    Layout from = predicate_layout(l, mask.type);
    Layout to = predicate_layout(l, type);
    Val result = val_of_scalable(l, type, to, registers_of(l, mask, from, EXTEND_NONE));
    for (int i = 0; i < register_count(type, to); i++)
        result.registers[i] = cleaned_predicate(l, from, result.registers[i]);
    return result;
}

static Val arm_result(Lowering *l, int kind) {
    if (summing_opcodes[kind]) return sum_of_products(l, summing_opcodes[kind]);
    if (masked_opcodes[kind]) return masked_arithmetic(l, masked_opcodes[kind]);
    if (kind == NEON_SMULL) return widening_product(l);
    if (kind == SVE_DUPQ_LANE) return repeated_quadword(l, operand(l, 0));
    return reinterpreted_predicates(l, operand(l, 0), result_type(l));
}

bool lower_arm(Lowering *l, int kind) {
    bool is_arm_op = kind >= NEON_SMMLA && kind <= SVE_MASKED_DIVF;
    if (!is_arm_op) return false;
    if (!l->target->has_arm_ops)
        lower_fail(l, "cannot be compiled: it is an instruction of Arm's, not of %s", l->target->name);
    return set_result(l, arm_result(l, kind));
}
