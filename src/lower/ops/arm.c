// The ops of arm_neon and arm_sve.
#include "lower/values/compute.h"

// clang-format off
static const uint8_t opcodes[OP_KIND_COUNT] = {
    [NEON_SMMLA] = LIR_SMMLA, [NEON_UMMLA] = LIR_UMMLA, [NEON_USMMLA] = LIR_USMMLA, [NEON_BFMMLA] = LIR_BFMMLA,
    [SVE_SMMLA] = LIR_SMMLA, [SVE_UMMLA] = LIR_UMMLA, [SVE_USMMLA] = LIR_USMMLA, [SVE_BFMMLA] = LIR_BFMMLA,
    [NEON_SDOT] = LIR_SDOT, [NEON_2D_SDOT] = LIR_SDOT, [SVE_SDOT] = LIR_SDOT, [SVE_UDOT] = LIR_UDOT,

    [SVE_MASKED_ADDI] = LIR_ADD, [SVE_MASKED_SUBI] = LIR_SUB, [SVE_MASKED_MULI] = LIR_MUL,
    [SVE_MASKED_DIVI_SIGNED] = LIR_SDIV, [SVE_MASKED_DIVI_UNSIGNED] = LIR_UDIV,
    [SVE_MASKED_ADDF] = LIR_FADD, [SVE_MASKED_SUBF] = LIR_FSUB, [SVE_MASKED_MULF] = LIR_FMUL, [SVE_MASKED_DIVF] = LIR_FDIV,
};
// clang-format on

static LirValue only_register(Lowering *l, Val val) {
    return *registers_of(l, val, tightest_layout(l, val.type), EXTEND_NONE);
}

static Val accumulate_products(Lowering *l, LirOp op) {
    Layout layout = tightest_layout(l, result_type(l));
    LirValue args[3];
    for (int i = 0; i < 3; i++) args[i] = only_register(l, operand(l, i));
    LirValue sum = emit(l, (LirInst){op, layout.type, lane_of(operand(l, 1).type), .count = 3, .args = args});
    return val_of_registers(l, result_type(l), layout, &sum, EXTEND_NONE);
}

static Val repeat_quadword(Lowering *l, Val source) {
    Layout layout = tightest_layout(l, source.type);
    LirValue whole = only_register(l, source);
    LirValue repeated = emit(l, (LirInst){LIR_REPEAT, layout.type, LIR_ARGS(whole), .imm = op_int(l->op, "lane")});
    return val_of_scalable(l, source.type, layout, &repeated);
}

// Each row is one predicate register, which is read with other lanes.
static Val reinterpret_predicates(Lowering *l, Val mask, const Type *type) {
    Layout from = condition_layout(tightest_layout(l, mask.type)), to = condition_layout(tightest_layout(l, type));
    Val result = val_of_scalable(l, type, to, registers_of(l, mask, from, EXTEND_NONE));
    for (int i = 0; i < register_count(type, to); i++)
        result.registers[i] = cleaned_predicate(l, from, result.registers[i]);
    return result;
}

// Lanes that are off keep the first operand.
static Val masked_arithmetic(Lowering *l, LirOp op) {
    return chosen(l, operand(l, 0), APPLY(l, op, operand(l, 1), operand(l, 2)), operand(l, 1));
}

static Val multiply_long(Lowering *l, const Type *type) {
    Val a = resized(l, operand(l, 0), type, EXTEND_SIGN), b = resized(l, operand(l, 1), type, EXTEND_SIGN);
    return APPLY(l, LIR_MUL, a, b);
}

bool lower_arm(Lowering *l, int kind) {
    if (kind < NEON_SMMLA || kind > SVE_MASKED_DIVF) return false;
    if (!l->target->has_arm_ops)
        lower_fail(l, "cannot be compiled: it is an instruction of Arm's, not of %s", l->target->name);
    if (kind >= SVE_MASKED_ADDI) return set_result(l, masked_arithmetic(l, opcodes[kind]));
    if (opcodes[kind]) return set_result(l, accumulate_products(l, opcodes[kind]));
    if (kind == NEON_SMULL) return set_result(l, multiply_long(l, result_type(l)));
    if (kind == SVE_DUPQ_LANE) return set_result(l, repeat_quadword(l, operand(l, 0)));
    return set_result(l, reinterpret_predicates(l, operand(l, 0), result_type(l)));
}
