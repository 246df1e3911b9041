// Comparisons, and the selects and branches that absorb them. The flags are no value: each user compares for itself,
// but for a branch with no operands, which follows a `subs`.
#include "aarch64/immediates.h"
#include "aarch64/select/select.h"

static const uint8_t machine_conditions[] = {
    [LIR_EQ] = EQ,  [LIR_NE] = NE,  [LIR_SLT] = LT, [LIR_SGE] = GE,        [LIR_SGT] = GT,
    [LIR_SLE] = LE, [LIR_ULT] = LO, [LIR_UGE] = HS, [LIR_UGT] = HI,        [LIR_ULE] = LS,
    [LIR_FEQ] = EQ, [LIR_FGT] = GT, [LIR_FGE] = GE, [LIR_FUNORDERED] = VS,
};

static bool is_constant(const Selector *s, LirValue old, int bits, uint64_t expected) {
    uint64_t lane;
    return lir_constant_lane(s->old, old, bits, &lane) && lane == expected;
}

// Appends what a scalar comparison reads. With no second register, it compares with `imm`. The condition goes to
// `high`; if that was 1, its opposite does.
static void add_comparison(const Selector *s, LirInst *inst, const LirInst *compare) {
    int bits = lane_bits(compare->from);
    uint64_t right;
    inst->from = compare->from;
    inst->high ^= machine_conditions[compare->imm];
    inst->args[inst->count++] = mapped(s, compare->args[0]);
    if (lir_constant_lane(s->old, compare->args[1], bits, &right)) {
        inst->imm = sign_extend(right, bits);
        if (lane_is_float(compare->from) ? !right : is_add_immediate(right) || is_add_immediate(-(uint64_t)inst->imm))
            return;
    }
    inst->imm = 0;
    inst->args[inst->count++] = mapped(s, compare->args[1]);
}

static LirValue emit_on_condition(const Selector *s, LirInst inst, LirValue condition) {
    const LirInst *maker = old_inst(s, condition);
    if (has_constant(s, maker, LIR_XOR, LIR_I32, 1) && old_inst(s, maker->args[0])->op == LIR_COMPARE) {
        inst.high = 1;
        maker = old_inst(s, maker->args[0]);
    }
    if (maker->op == LIR_COMPARE) {
        add_comparison(s, &inst, maker);
    } else {
        inst.from = LANE_I32;
        inst.high = NE;
        inst.args[inst.count++] = mapped(s, condition);
    }
    return emit(s, inst);
}

// The new edge's argument that is the difference of what `compare` compares, and that nothing else needs.
static LirValue *difference_on_edge(const Selector *s, const LirInst *compare) {
    const LirBuilder *b = &s->rebuild->builder;
    const LirBlock *block = &s->old->blocks.at[b->block];
    for (int e = 0; e < block->edge_count && compare->op == LIR_COMPARE && compare->from == LANE_I64; e++) {
        for (int i = 0; i < block->edges[e].args.count; i++) {
            LirValue arg = block->edges[e].args.at[i];
            if (s->uses[arg].count == 1 && lir_is_difference(s->old, arg, compare->args[0], compare->args[1]))
                return &b->fn->blocks.at[b->block].edges[e].args.at[i];
        }
    }
    return NULL;
}

LirValue select_branch(const Selector *s, const LirInst *inst) {
    LirValue args[2];
    const LirInst *compare = old_inst(s, inst->args[0]);
    LirValue *difference = difference_on_edge(s, compare);
    if (difference) {
        LirInst subs = {A64_SUBS, LIR_I64, .args = args};
        add_comparison(s, &subs, compare);
        if (subs.count == 1) subs.op = A64_SUBS_IMM;
        *difference = emit(s, subs);
        return emit(s, (LirInst){A64_BRANCH, .high = subs.high});
    }
    return emit_on_condition(s, (LirInst){A64_BRANCH, .args = args}, inst->args[0]);
}

LirValue select_scalar_select(const Selector *s, const LirInst *inst) {
    LirValue if_true = mapped(s, inst->args[1]), if_false = mapped(s, inst->args[2]);
    LirValue args[MAX_REGISTER_OPERANDS] = {if_true, if_false};
    int op = lir_is_int_scalar(inst->type) ? A64_CSEL : A64_FCSEL;
    return emit_on_condition(s, (LirInst){(uint16_t)op, inst->type, .count = 2, .args = args}, inst->args[0]);
}

static LirValue compare_lanes(const Selector *s, const LirInst *inst, Condition condition, LirValue a, LirValue b) {
    int op = lane_is_float(inst->from) ? A64_FCM : A64_CM;
    return emit(s, (LirInst){(uint16_t)op, inst->type, inst->from, LIR_ARGS(a, b), .high = condition});
}

static LirValue inverted(const Selector *s, LirType type, LirValue mask) {
    return emit(s, (LirInst){A64_MVN, type, LIR_ARGS(mask)});
}

// Neon has only "equal" and the kinds of "greater", but with zero also "less".
static LirValue select_neon_compare(const Selector *s, const LirInst *inst) {
    Condition condition = machine_conditions[inst->imm];
    LirValue a = mapped(s, inst->args[0]), b = mapped(s, inst->args[1]);
    bool is_signed = inst->imm >= LIR_SLT && inst->imm <= LIR_SLE;
    if ((is_signed || inst->imm == LIR_EQ) && is_constant(s, inst->args[1], lane_bits(inst->from), 0))
        return emit(s, (LirInst){A64_CM_ZERO, inst->type, inst->from, LIR_ARGS(a), .high = condition});
    switch (condition) {
    case NE: return inverted(s, inst->type, compare_lanes(s, inst, EQ, a, b));
    case LT: return compare_lanes(s, inst, GT, b, a);
    case LE: return compare_lanes(s, inst, GE, b, a);
    case LO: return compare_lanes(s, inst, HI, b, a);
    case LS: return compare_lanes(s, inst, HS, b, a);
    case VS: {
        LirValue a_is_number = compare_lanes(s, inst, EQ, a, a), b_is_number = compare_lanes(s, inst, EQ, b, b);
        return inverted(s, inst->type, emit(s, (LirInst){A64_AND, inst->type, LIR_ARGS(a_is_number, b_is_number)}));
    }
    default: return compare_lanes(s, inst, condition, a, b);
    }
}

LirValue select_compare(const Selector *s, const LirInst *inst) {
    if (inst->type.form == FORM_VECTOR) return select_neon_compare(s, inst);
    if (inst->type.form == FORM_SCALAR) {
        LirValue args[2];
        LirInst set = {A64_CSET, inst->type, .args = args};
        add_comparison(s, &set, inst);
        return emit(s, set);
    }
    LirValue a = mapped(s, inst->args[0]), b = mapped(s, inst->args[1]);
    uint16_t op = lane_is_float(inst->from) ? A64_SVE_FCM : A64_SVE_CMP;
    Condition condition = inst->imm == LIR_FUNORDERED ? UO : machine_conditions[inst->imm];
    return emit(s, (LirInst){op, LIR_TYPE(FORM_PREDICATE, inst->from), LIR_ARGS(a, b, all_true(s)), .high = condition});
}
