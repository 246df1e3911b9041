// Facts about the neutral opcodes, and small questions about values.
#include "lir/lir.h"

enum {
    LANEWISE = LIR_BY_LANE,
    SYMMETRIC = LIR_BY_LANE | LIR_COMMUTES,
    ANY_EFFECT = LIR_READS | LIR_WRITES | LIR_FENCE
};

// clang-format off
const LirNeutralOp lir_neutral_ops[LIR_FIRST_TARGET_OP] = {
    [LIR_NOTHING] = {"nothing"}, [LIR_PARAM] = {"param", LIR_PINNED}, [LIR_UNDEF] = {"undef"}, [LIR_CONST] = {"const"},
    [LIR_SLOT] = {"slot"}, [LIR_ADDRESS] = {"address", LIR_HAS_SYMBOL},
    [LIR_LANES] = {"lanes", LIR_HAS_PICKS},
    [LIR_SFIELD] = {"sfield", LIR_HAS_PICKS}, [LIR_UFIELD] = {"ufield", LIR_HAS_PICKS},

    [LIR_ADD] = {"add", SYMMETRIC}, [LIR_SUB] = {"sub", LANEWISE}, [LIR_MUL] = {"mul", SYMMETRIC},
    [LIR_SDIV] = {"sdiv", LANEWISE}, [LIR_UDIV] = {"udiv", LANEWISE},
    [LIR_AND] = {"and", SYMMETRIC}, [LIR_OR] = {"or", SYMMETRIC}, [LIR_XOR] = {"xor", SYMMETRIC},
    [LIR_SHL] = {"shl", LANEWISE}, [LIR_LSHR] = {"lshr", LANEWISE}, [LIR_ASHR] = {"ashr", LANEWISE},
    [LIR_SMIN] = {"smin", SYMMETRIC}, [LIR_SMAX] = {"smax", SYMMETRIC},
    [LIR_UMIN] = {"umin", SYMMETRIC}, [LIR_UMAX] = {"umax", SYMMETRIC},
    [LIR_ABS] = {"abs", LANEWISE}, [LIR_CLZ] = {"clz", LANEWISE}, [LIR_POPCOUNT] = {"popcount", LANEWISE},
    [LIR_SMULH] = {"smulh", SYMMETRIC}, [LIR_UMULH] = {"umulh", SYMMETRIC},

    [LIR_FADD] = {"fadd", SYMMETRIC}, [LIR_FSUB] = {"fsub", LANEWISE}, [LIR_FMUL] = {"fmul", SYMMETRIC},
    [LIR_FDIV] = {"fdiv", LANEWISE}, [LIR_FMA] = {"fma", SYMMETRIC}, [LIR_FNEG] = {"fneg", LANEWISE},
    [LIR_FABS] = {"fabs", LANEWISE}, [LIR_FSQRT] = {"fsqrt", LANEWISE},
    [LIR_FMINNUM] = {"fminnum", SYMMETRIC}, [LIR_FMAXNUM] = {"fmaxnum", SYMMETRIC},
    [LIR_FMINIMUM] = {"fminimum", SYMMETRIC}, [LIR_FMAXIMUM] = {"fmaximum", SYMMETRIC},
    [LIR_FLOOR] = {"floor", LANEWISE}, [LIR_CEIL] = {"ceil", LANEWISE}, [LIR_TRUNC] = {"trunc", LANEWISE},
    [LIR_ROUNDEVEN] = {"roundeven", LANEWISE}, [LIR_ROUND] = {"round", LANEWISE},
    [LIR_APPROX_RCP] = {"approx_rcp", LANEWISE}, [LIR_APPROX_RSQRT] = {"approx_rsqrt", LANEWISE},
    [LIR_APPROX_EXP2] = {"approx_exp2", LANEWISE}, [LIR_APPROX_LOG2] = {"approx_log2", LANEWISE},
    [LIR_APPROX_SIN] = {"approx_sin", LANEWISE}, [LIR_APPROX_COS] = {"approx_cos", LANEWISE},
    [LIR_APPROX_TANH] = {"approx_tanh", LANEWISE},

    [LIR_COMPARE] = {"compare", LANEWISE}, [LIR_SELECT] = {"select", LANEWISE},
    [LIR_SITOFP] = {"sitofp", LANEWISE}, [LIR_UITOFP] = {"uitofp", LANEWISE},
    [LIR_FPTOSI] = {"fptosi", LANEWISE}, [LIR_FPTOUI] = {"fptoui", LANEWISE}, [LIR_FCONVERT] = {"fconvert", LANEWISE},
    [LIR_SWIDEN] = {"swiden"}, [LIR_UWIDEN] = {"uwiden"}, [LIR_FWIDEN] = {"fwiden"}, [LIR_FNARROW] = {"fnarrow"},
    [LIR_SATURATE_SS] = {"saturate_ss"}, [LIR_SATURATE_SU] = {"saturate_su"},
    [LIR_REDUCE] = {"reduce"}, [LIR_FADD_IN_ORDER] = {"fadd_in_order"},
    [LIR_SADD_PAIRS] = {"sadd_pairs", LANEWISE}, [LIR_UADD_PAIRS] = {"uadd_pairs", LANEWISE},
    [LIR_SDOT] = {"sdot", LANEWISE}, [LIR_UDOT] = {"udot", LANEWISE}, [LIR_USDOT] = {"usdot", LANEWISE},
    [LIR_SMMLA] = {"smmla"}, [LIR_UMMLA] = {"ummla"}, [LIR_USMMLA] = {"usmmla"}, [LIR_BFMMLA] = {"bfmmla"},

    [LIR_VSCALE] = {"vscale"}, [LIR_SPLAT] = {"splat"}, [LIR_IOTA] = {"iota"}, [LIR_WHILE] = {"while"},
    [LIR_REPEAT] = {"repeat"}, [LIR_ZIP] = {"zip"}, [LIR_UNZIP] = {"unzip"},

    [LIR_LOAD] = {"load", LIR_READS}, [LIR_STORE] = {"store", LIR_WRITES}, [LIR_PREFETCH] = {"prefetch", LIR_FENCE},
    [LIR_ALLOCA] = {"alloca", LIR_FENCE}, [LIR_CALL] = {"call", ANY_EFFECT | LIR_HAS_SYMBOL},
    [LIR_STACK_POINTER] = {"stack_pointer", LIR_FENCE}, [LIR_RESTORE_STACK] = {"restore_stack", ANY_EFFECT},
    [LIR_GRID] = {"grid"}, [LIR_BARRIER] = {"barrier", ANY_EFFECT}, [LIR_WARP_SHUFFLE] = {"warp_shuffle", LIR_FENCE},

    [LIR_JUMP] = {"jump", LIR_FENCE}, [LIR_BRANCH] = {"branch", LIR_FENCE},
    [LIR_RETURN] = {"return", LIR_FENCE}, [LIR_TRAP] = {"trap", LIR_FENCE},
};
// clang-format on

bool lir_is_all_zeros(const LirSymbol *data) {
    for (int i = 0; i < data->contents.count; i++)
        if (data->contents.at[i]) return false;
    return true;
}

bool lir_has_effect(const LirFunction *fn, const LirInst *inst) {
    int flags = lir_op_info(fn, inst->op).flags;
    return flags & (LIR_WRITES | LIR_FENCE) || (flags & LIR_READS && inst->access.is_volatile);
}

bool lir_has_fixed_last(const LirFunction *fn, int block) {
    const LirList *insts = &fn->blocks.at[block].insts;
    return insts->count && lir_op_info(fn, lir_inst(fn, array_last(insts))->op).flags & LIR_STAYS_LAST;
}

bool lir_same_file(const LirTarget *target, LirType made, LirType read) {
    if (made.form >= FORM_SCALABLE || read.form >= FORM_SCALABLE) return made.form == read.form;
    if (target->is_gpu) return (lir_bytes(target, made) == 8) == (lir_bytes(target, read) == 8);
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
    if (lir_is_int_scalar(inst->type) && !fn->target->is_gpu) return true; // such a register is never read as lanes
    for (int at = bits; at < made && at < 64; at += bits)
        if (zero_extend(word >> at, bits) != *lane) return false;
    return made <= 64 || inst->high == word;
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

bool lir_may_overlap(const LirInst *a, const LirInst *b) {
    if (a->access.is_volatile && b->access.is_volatile) return true;
    if (a->access.object != b->access.object) return a->access.object == ANY_OBJECT || b->access.object == ANY_OBJECT;
    bool are_comparable = a->op < LIR_FIRST_TARGET_OP && b->op < LIR_FIRST_TARGET_OP && a->args[0] == b->args[0] &&
                          a->type.form < FORM_SCALABLE && b->type.form < FORM_SCALABLE &&
                          a->access.scaled_offset == b->access.scaled_offset;
    uint64_t distance = (uint64_t)b->imm - (uint64_t)a->imm;
    return !are_comparable || distance < a->access.size || -distance < b->access.size;
}
