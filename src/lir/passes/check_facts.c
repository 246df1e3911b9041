// For tests: turns each fact into a test at run time, since a wrong one is a miscompile that may seldom show.
//
//   %b = and %a, 15      =>     %b = and %a, 15
//                               store (0 <= %b && %b <= 15 ? slot : null), %b
//
// So a false fact is a fault, and no block is added. The new function ignores facts, or its tests would fold away.
#include "lir/analysis/facts.h"
#include "lir/builder.h"
#include "lir/passes/passes.h"

static LirValue compare_to(LirBuilder *b, LirValue word, LirCondition condition, uint64_t number) {
    LirValue constant = lir_constant(b, LIR_I64, number);
    return lir_emit(b, (LirInst){LIR_COMPARE, LIR_I32, LANE_I64, LIR_ARGS(word, constant), .imm = condition});
}

static LirValue lane_obeys(LirBuilder *b, LirValue value, int at, IntFacts facts) {
    LirPick pick = {0, (uint8_t)at};
    LirValue lane = lir_emit(b, (LirInst){LIR_SFIELD, LIR_I64, LIR_ARGS(value), .imm = facts.width, .picks = &pick});
    LirValue known = lir_binary(b, LIR_AND, LIR_I64, lane, lir_constant(b, LIR_I64, facts.zeros | facts.ones));
    LirValue above_low = lir_binary(b, LIR_SUB, LIR_I64, lane, lir_constant(b, LIR_I64, (uint64_t)facts.low));
    LirValue is_in_range = compare_to(b, above_low, LIR_ULE, (uint64_t)facts.high - (uint64_t)facts.low);
    return lir_binary(b, LIR_AND, LIR_I32, is_in_range, compare_to(b, known, LIR_EQ, facts.ones));
}

// Of a scalable register, the first 16 bytes are tested.
static LirValue first_bytes(LirBuilder *b, LirValue value) {
    if (lir_type(b->fn, value).form != FORM_SCALABLE) return value;
    LirByte bytes[MAX_VECTOR_BYTES];
    for (int i = 0; i < MAX_VECTOR_BYTES; i++) bytes[i] = (LirByte){value, i};
    return lir_lanes(b, LIR_TYPE(FORM_VECTOR, LANE_I8), bytes);
}

static void check(LirRebuild *r, LirValue old, LirValue value) {
    LirBuilder *b = &r->builder;
    const LirInst *inst = lir_inst(r->old, old);
    bool has_lanes = inst->type.form != FORM_NONE && inst->type.form != FORM_PREDICATE && inst->op != LIR_LANES;
    if (!has_lanes || inst->block == NO_BLOCK) return;
    LirLaneFacts facts = lir_lane_facts(r->old, old, inst->type);
    if (facts_say_nothing(facts.of_each)) return;

    LirValue lanes = first_bytes(b, value);
    LirValue holds = lir_constant(b, LIR_I32, 1);
    for (int byte = 0; byte < lir_bytes(r->old->target, inst->type); byte += lane_bytes(inst->type.lane))
        if (facts.bytes >> byte & 1)
            holds = lir_binary(b, LIR_AND, LIR_I32, holds, lane_obeys(b, lanes, 8 * byte, facts.of_each));

    LirValue slot = lir_emit(b, (LirInst){LIR_SLOT, LIR_I64, .imm = r->old->slots.count - 1});
    LirValue null = lir_constant(b, LIR_I64, 0);
    LirValue place = lir_emit(b, (LirInst){LIR_SELECT, LIR_I64, LIR_ARGS(holds, slot, null)});
    LirAccess access = {.size = 4, .alignment = 4, .is_volatile = true, .object = COMMON_OBJECT};
    lir_emit(b, (LirInst){LIR_STORE, LIR_I32, LIR_ARGS(place, holds), .access = access});
}

static LirValue copy_and_check(LirRebuild *r, LirValue old) {
    r->builder.fn->knowledge->is_ignored = true;
    const LirInst *inst = lir_inst(r->old, old);
    if (inst->block == NO_BLOCK) return lir_copy(r, old);

    const LirBlock *block = &r->old->blocks.at[inst->block];
    bool starts_block = old == (block->insts.count ? block->insts.at[0] : block->exit);
    for (int i = 0; starts_block && i < block->params.count; i++)
        check(r, block->params.at[i], lir_mapped(r, block->params.at[i]));
    LirValue value = lir_copy(r, old);
    check(r, old, value);
    return value;
}

LirFunction *lir_check_facts(LirFunction *fn) {
    array_push(fn->arena, &fn->slots, (LirSlot){4, 4});
    return lir_rebuild(fn, copy_and_check, NULL);
}
