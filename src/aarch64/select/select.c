// Sends each neutral instruction to the table, or to the file that knows its kind.
#include "aarch64/select/select.h"

LirValue emit(const Selector *s, LirInst inst) {
    LirValue args[MAX_REGISTER_OPERANDS];
    if (inst.type.form == FORM_SCALABLE && a64_instruction(inst.op)->flags & MERGES) {
        inst.args = memcpy(args, inst.args, inst.count * sizeof *args);
        args[inst.count++] = all_true(s);
    }
    return lir_emit(&s->rebuild->builder, inst);
}

bool has_constant(const Selector *s, const LirInst *inst, LirOp op, LirType type, uint64_t expected) {
    uint64_t lane;
    return inst->op == op && lir_same_type(inst->type, type) &&
           lir_constant_lane(s->old, inst->args[1], lane_bits(type.lane), &lane) && lane == expected;
}

bool a64_has(const LirTarget *target, LirOp op, LirType type, int detail) {
    unsigned features = target->features;
    if (op == LIR_SFIELD || op == LIR_UFIELD) return lir_is_int_scalar(type);
    if (op == LIR_COMPARE) return detail != LANE_BF16 && (detail != LANE_F16 || features & FEATURE_FP16);
    if (type.form == FORM_SCALAR && (op == LIR_SELECT || op == LIR_POPCOUNT)) return true;
    return table_has(features, op, type, detail);
}

// Only vectors have an instruction for it.
static LirValue select_scalar_popcount(const Selector *s, const LirInst *inst) {
    LirType lanes = LIR_TYPE(FORM_VECTOR, inst->type.lane);
    LirValue bits = emit(s, (LirInst){A64_TO_VECTOR, lanes, LIR_ARGS(mapped(s, inst->args[0]))});
    LirValue counts = emit(s, (LirInst){lanes.lane == LANE_I64 ? A64_CNT_64 : A64_CNT_32, lanes, LIR_ARGS(bits)});
    return emit(s, (LirInst){A64_UMOV, inst->type, lanes.lane, LIR_ARGS(counts)});
}

// `dup` reaches only the first four pieces of 16 bytes.
static LirValue select_repeat(const Selector *s, const LirInst *inst) {
    LirValue source = mapped(s, inst->args[0]);
    bool has_more = lir_type(s->old, inst->args[0]).form == FORM_SCALABLE;
    if ((uint64_t)inst->imm >= (has_more ? 16 : 1)) return new_constant(s, inst->type, 0);
    if (inst->imm < 4) return emit(s, (LirInst){A64_DUP_QUAD, inst->type, LIR_ARGS(source), .imm = inst->imm});
    LirType words = LIR_TYPE(FORM_SCALABLE, LANE_I64);
    LirValue indices = emit(s, (LirInst){A64_INDEX, words});
    indices = emit(s, (LirInst){A64_SVE_AND_IMM, words, LIR_ARGS(indices), .imm = 1});
    indices = emit(s, (LirInst){A64_SVE_ADD_IMM, words, LIR_ARGS(indices), .imm = 2 * inst->imm});
    return emit(s, (LirInst){A64_TBL, words, LIR_ARGS(source, indices)});
}

// Two shifts extend the sign of each byte's low nibble, but so do a mask and a look-up, which leave free the two pipes
// that shifts share. Their constants pay only in a loop.
static LirValue select_low_nibbles(const Selector *s, const LirInst *inst) {
    LirType bytes = LIR_TYPE(FORM_VECTOR, LANE_I8);
    if (!has_constant(s, inst, LIR_ASHR, bytes, 4) || s->old->blocks.at[inst->block].loop == NO_BLOCK) return 0;
    const LirInst *raised = old_inst(s, inst->args[0]);
    if (!has_constant(s, raised, LIR_SHL, bytes, 4) || s->uses[inst->args[0]].count > 1) return 0;
    LirValue table = lir_emit(&s->rebuild->builder,
                              (LirInst){LIR_CONST, bytes, .imm = 0x0706050403020100, .high = 0xfffefdfcfbfaf9f8});
    LirValue mask = new_constant(s, bytes, 15);
    LirValue nibbles = emit(s, (LirInst){A64_AND, bytes, LIR_ARGS(mapped(s, raised->args[0]), mask)});
    return emit(s, (LirInst){A64_TBL, bytes, LIR_ARGS(table, nibbles)});
}

// The operation is (load, instruction, store) << 3 | cache level << 1 | is streamed.
static LirValue select_prefetch(const Selector *s, const LirInst *inst) {
    int locality = (int)inst->imm & 3, kind = inst->imm & PREFETCH_OF_CODE ? 1 : inst->imm & PREFETCH_FOR_WRITE ? 2 : 0;
    int operation = kind << 3 | (locality ? (3 - locality) << 1 : 1);
    return emit(s, (LirInst){A64_PRFM, LIR_ARGS(mapped(s, inst->args[0])), .imm = operation});
}

static LirValue translate(LirRebuild *rebuild, LirValue old) {
    Selector *s = rebuild->user;
    if (!s->rebuild) {
        s->rebuild = rebuild;
        fetch_stack_params(s);
    }
    const LirInst *inst = old_inst(s, old);
    s->epoch += inst->op > LIR_LOAD; // stores, calls and exits
    s->facts[old].epoch = s->epoch;
    LirValue loaded = select_as_load(s, old);
    if (loaded) return loaded;
    switch (inst->op) {
    case LIR_UNDEF:
    case LIR_CONST:
    case LIR_SLOT:
    case LIR_ADDRESS:
    case LIR_ALLOCA:
    case LIR_JUMP:
    case LIR_RETURN:
    case LIR_TRAP: return lir_copy(rebuild, old);
    case LIR_LANES: return select_lanes(s, inst, inst->type);
    case LIR_SFIELD:
    case LIR_UFIELD: return select_field(s, inst);
    case LIR_COMPARE: return select_compare(s, inst);
    case LIR_BRANCH: return select_branch(s, inst);
    case LIR_REPEAT: return select_repeat(s, inst);
    case LIR_LOAD: return select_load(s, old);
    case LIR_STORE: return select_store(s, old);
    case LIR_PREFETCH: return select_prefetch(s, inst);
    case LIR_CALL: return select_call(s, inst);
    case LIR_STACK_POINTER: return emit(s, (LirInst){A64_FROM_SP, LIR_I64});
    case LIR_RESTORE_STACK: return emit(s, (LirInst){A64_TO_SP, LIR_ARGS(mapped(s, inst->args[0]))});
    default: break;
    }
    if (inst->type.form == FORM_SCALAR && inst->op == LIR_SELECT) return select_scalar_select(s, inst);
    if (inst->type.form == FORM_SCALAR && inst->op == LIR_POPCOUNT) return select_scalar_popcount(s, inst);
    LirValue value = select_low_nibbles(s, inst);
    if (!value) value = select_by_table(s, old);
    assert(value);
    return value;
}

LirFunction *a64_select(const LirFunction *fn) {
    Selector s = {.old = fn,
                  .features = fn->target->features,
                  .uses = lir_count_uses(fn),
                  .facts = NEW_ARRAY(fn->arena, Facts, fn->insts.count)};
    survey_accesses(&s);
    return lir_rebuild(fn, translate, &s);
}
