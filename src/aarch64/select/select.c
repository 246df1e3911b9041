// Sends each neutral instruction to the table of choices, or to the file that knows its kind.
#include "aarch64/select/select.h"

LirValue emit(const A64Selector *s, LirInst inst) {
    LirValue args[MAX_REGISTER_OPERANDS];
    if (inst.type.form == FORM_SCALABLE && a64_traits(inst.op) & MERGES) {
        inst.args = memcpy(args, inst.args, inst.count * sizeof *args);
        args[inst.count++] = all_true(s);
    }
    return lir_emit(&s->rebuild->builder, inst);
}

bool is_constant(const A64Selector *s, LirValue old, int bits, uint64_t expected) {
    uint64_t lane;
    return lir_constant_lane(s->old, old, bits, &lane) && lane == expected;
}

bool has_constant(const A64Selector *s, const LirInst *inst, LirOp op, LirType type, uint64_t expected) {
    if (inst->op != op || !lir_same_type(inst->type, type)) return false;
    return is_constant(s, inst->args[1], lane_bits(type.lane), expected);
}

bool a64_has(const LirTarget *target, LirOp op, LirType type, int detail) {
    switch (op) {
    case LIR_SFIELD:
    case LIR_UFIELD: return lir_is_int_scalar(type);
    case LIR_COMPARE: return detail == LANE_F16 ? target->features & FEATURE_FP16 : detail != LANE_BF16;
    case LIR_COMPARE_SWAP: return true;
    default: return table_has(target->features, op, type, detail);
    }
}

// The operand of `prfm` has a kind, a level of the cache, and a bit for data that will not be used again.
static LirValue select_prefetch(const A64Selector *s, const LirInst *inst) {
    enum { FOR_LOAD = 0, FOR_CODE = 1 << 3, FOR_STORE = 2 << 3, STREAMED = 1, MOST_LOCAL = 3 };
    int kind = FOR_LOAD;
    if (inst->imm & PREFETCH_FOR_WRITE) kind = FOR_STORE;
    if (inst->imm & PREFETCH_OF_CODE) kind = FOR_CODE;
    int locality = (int)inst->imm & MOST_LOCAL;
    int policy = locality ? (MOST_LOCAL - locality) << 1 : STREAMED;
    return emit(s, (LirInst){A64_PRFM, LIR_ARGS(mapped(s, inst->args[0])), .imm = kind | policy});
}

// The machine's instruction has the same operands.
static LirValue select_scattered(const A64Selector *s, const LirInst *inst, A64Op op) {
    LirValue args[MAX_REGISTER_OPERANDS];
    for (int i = 0; i < inst->count; i++) args[i] = mapped(s, inst->args[i]);
    return emit(s, (LirInst){(uint16_t)op, inst->type, .count = inst->count, .args = args, .access = inst->access});
}

static LirValue select_instruction(const A64Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    switch (inst->op) {
    case LIR_UNDEF:
    case LIR_CONST:
    case LIR_SLOT:
    case LIR_ADDRESS:
    case LIR_ALLOCA:
    case LIR_COMPARE_SWAP:
    case LIR_ASM:
    case LIR_PURE_ASM:
    case LIR_JUMP:
    case LIR_RETURN:
    case LIR_TRAP: return lir_copy(s->rebuild, old);
    case LIR_LANES: {
        LirValue product = multiply_complex(s, old);
        return product ? product : select_lanes(s, inst, inst->type);
    }
    case LIR_SFIELD:
    case LIR_UFIELD: return select_field(s, inst);
    case LIR_COMPARE:
        return inst->type.form == FORM_SCALAR ? select_scalar_condition(s, old) : select_lanes_compare(s, inst);
    case LIR_BRANCH: return select_branch(s, inst);
    case LIR_LOAD: return select_load(s, old);
    case LIR_STORE: return select_store(s, old);
    case LIR_GATHER: return select_scattered(s, inst, A64_GATHER);
    case LIR_SCATTER: return select_scattered(s, inst, A64_SCATTER);
    case LIR_PREFETCH: return select_prefetch(s, inst);
    case LIR_CALL: return select_call(s, inst);
    case LIR_STACK_POINTER: return emit(s, (LirInst){A64_FROM_SP, LIR_I64});
    case LIR_RESTORE_STACK: return emit(s, (LirInst){A64_TO_SP, LIR_ARGS(mapped(s, inst->args[0]))});
    default: {
        LirValue value = select_by_table(s, old);
        assert(value);
        return value;
    }
    }
}

static LirValue translate(LirRebuild *rebuild, LirValue old) {
    A64Selector *s = rebuild->user;
    bool is_first = !s->rebuild;
    s->rebuild = rebuild;
    s->new_values = rebuild->mapped;
    if (is_first) fetch_stack_params(s);

    if (lir_op_is(old_inst(s, old)->op, LIR_WRITES | LIR_FENCE)) s->epoch++; // an exit is a fence too
    s->notes[old].epoch = s->epoch;
    LirValue loaded = select_as_load(s, old);
    return loaded ? loaded : select_instruction(s, old);
}

static void note_chosen_rows(const A64Selector *s, const LirFunction *selected, A64ChoiceSet *chosen) {
    const LirUses *uses = lir_count_uses(selected);
    for (LirValue old = 0; old < s->old->insts.count; old++) {
        LirValue value = s->new_values[old];
        bool is_kept = uses[value].count || lir_has_effect(selected, lir_inst(selected, value));
        if (is_kept) chosen->of_op[old_inst(s, old)->op] |= s->notes[old].choice;
    }
}

LirFunction *a64_select(const LirFunction *fn, A64ChoiceSet *chosen) {
    A64Selector s = {
        .old = fn,
        .features = fn->target->features,
        .uses = lir_count_uses(fn),
        .notes = NEW_ARRAY(fn->arena, A64ValueNotes, fn->insts.count),
    };
    survey_accesses(&s);
    LirFunction *selected = lir_rebuild(fn, translate, &s);
    forget_flag_operands(selected);
    if (chosen) note_chosen_rows(&s, selected, chosen);
    return selected;
}
