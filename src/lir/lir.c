// Small questions about values.
#include "lir/lir.h"

bool lir_is_all_zeros(const LirSymbol *data) {
    for (int i = 0; i < data->contents.count; i++)
        if (data->contents.at[i]) return false;
    return true;
}

bool lir_has_effect(const LirFunction *fn, const LirInst *inst) {
    int flags = lir_op_info(fn, inst->op).flags;
    return flags & (LIR_WRITES | LIR_FENCE) || (flags & LIR_READS && inst->access.is_volatile);
}

bool lir_same_file(const LirTarget *target, LirType made, LirType read) {
    if (made.form >= FORM_SCALABLE || read.form >= FORM_SCALABLE) return made.form == read.form;
    if (target->has_one_register_file) return (lir_bytes(target, made) == 8) == (lir_bytes(target, read) == 8);
    return lir_is_int_scalar(made) == lir_is_int_scalar(read);
}

bool lir_constant_lane(const LirFunction *fn, LirValue value, int bits, uint64_t *lane) {
    const LirInst *inst = lir_inst(fn, value);
    if (inst->op != LIR_CONST) return false;
    uint64_t word = (uint64_t)inst->imm;
    int made = inst->type.form == FORM_VECTOR ? 8 * fn->target->vector_bytes : lane_bits(inst->type.lane);
    if (inst->type.form == FORM_PREDICATE) {
        *lane = word;
        return !word || made <= bits;
    }
    if (inst->type.form == FORM_SCALABLE)
        for (; made < 64; made *= 2) word |= word << made;
    *lane = zero_extend(word, bits);
    if (lir_is_int_scalar(inst->type) && !fn->target->has_one_register_file)
        return true; // such a register is never read as lanes
    for (int at = bits; at < made && at < 64; at += bits)
        if (zero_extend(word >> at, bits) != *lane) return false;
    return made <= 64 || inst->high == word;
}

uint64_t lir_neutral_integer(LirOp op, int width) {
    switch (op) {
    case LIR_MUL: return 1;
    case LIR_AND:
    case LIR_UMIN: return low_mask(width);
    case LIR_SMIN: return low_mask(width - 1);
    case LIR_SMAX: return 1ULL << (width - 1);
    default: return 0;
    }
}

uint64_t lir_neutral_float(LirOp op, FloatFormat format) {
    if (op == LIR_FADD) return float_from_double(format, -0.0);
    if (op == LIR_FMUL) return float_from_double(format, 1);
    return float_neutral(format, op == LIR_FMINNUM || op == LIR_FMINIMUM, op == LIR_FMINNUM || op == LIR_FMAXNUM);
}

bool lir_is_difference(const LirFunction *fn, LirValue value, LirValue a, LirValue b) {
    const LirInst *inst = lir_inst(fn, value);
    uint64_t taken, added;
    bool is_constant = lir_constant_lane(fn, b, 64, &taken);
    if (value == a) return is_constant && !taken;
    if (!lir_same_type(inst->type, LIR_I64) || inst->count != 2 || inst->args[0] != a) return false;
    if (inst->op == LIR_SUB) return inst->args[1] == b;
    return inst->op == LIR_ADD && is_constant && lir_constant_lane(fn, inst->args[1], 64, &added) && added == -taken;
}
