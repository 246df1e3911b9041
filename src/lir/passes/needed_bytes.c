// Finds the bytes of each value that anything needs, and drops the rest.
//
//   %wide = lanes %a, %zeros [a0 .. a7 b8 .. b15]     Only the low half is stored, so %wide is just %a.
//   store %p, %wide size 8
//
// Padding, and the half of a tile that a vector times a matrix ignores, then cost no instructions.
#include "lir/builder.h"
#include "lir/passes/passes.h"

typedef struct {
    const LirFunction *fn;
    ByteSet *needed;
    int *position; // of a parameter in its block
    LirList pending;
    bool *is_pending;
} NeedSearch;

static void visit_later(NeedSearch *search, LirValue value) {
    if (!search->is_pending[value]) search->pending.at[search->pending.count++] = value;
    search->is_pending[value] = true;
}

static void need(NeedSearch *search, LirValue value, ByteSet bytes) {
    if (bytes & ~search->needed[value]) visit_later(search, value);
    search->needed[value] |= bytes;
}

static void need_arguments(NeedSearch *search, LirValue param) {
    const LirFunction *fn = search->fn;
    int block = lir_inst(fn, param)->block;
    for (int i = 0; i < fn->blocks.at[block].predecessors.count; i++)
        need(search, lir_incoming_edge(fn, block, i)->args.at[search->position[param]], search->needed[param]);
}

// Asks the opcode's rule, and gives false if it has none.
static bool ask_rule(const LirFunction *fn, const LirInst *inst, ByteSet result, ByteSet *operands) {
    LirNeeds *rule = lir_neutral_ops[inst->op].needs;
    if (!rule) return false;
    for (int i = 0; i < inst->count; i++) operands[i] = ALL_BYTES;
    rule(fn, inst, result, operands);
    return true;
}

static void need_operands(NeedSearch *search, LirValue value) {
    const LirInst *inst = lir_inst(search->fn, value);
    ByteSet result = search->needed[value];
    ByteSet operands[MAX_VECTOR_BYTES];
    if (ask_rule(search->fn, inst, result, operands)) {
        for (int i = 0; i < inst->count; i++) need(search, inst->args[i], operands[i]);
        return;
    }
    bool goes_by_lane = inst->type.form == FORM_VECTOR && lir_op_is(inst->op, LIR_BY_LANE);
    ByteSet each = goes_by_lane ? whole_lanes(result, lane_bytes(inst->type.lane)) : ALL_BYTES;
    for (int i = 0; i < inst->count; i++) need(search, inst->args[i], each);
}

// All values are visited from the last to the first, so that only a loop makes one come up twice.
static void start_from_effects(NeedSearch *search) {
    const LirFunction *fn = search->fn;
    for (const LirBlock *block = fn->blocks.at; block < fn->blocks.at + fn->blocks.count; block++) {
        for (int i = 0; i < block->params.count; i++) {
            search->position[block->params.at[i]] = i;
            visit_later(search, block->params.at[i]);
        }
        for (int i = 0; i < block->insts.count; i++) {
            LirValue value = block->insts.at[i];
            visit_later(search, value);
            if (lir_has_effect(fn, lir_inst(fn, value))) search->needed[value] = ALL_BYTES;
        }
        need(search, block->exit, ALL_BYTES);
    }
}

ByteSet *lir_needed_bytes(const LirFunction *fn) {
    NeedSearch search = {fn, NEW_ARRAY(fn->arena, ByteSet, fn->insts.count)};
    ArenaMark mark = arena_mark(fn->arena);
    search.position = NEW_ARRAY(fn->arena, int, fn->insts.count);
    search.is_pending = NEW_ARRAY(fn->arena, bool, fn->insts.count);
    array_reserve(fn->arena, &search.pending, fn->insts.count);

    start_from_effects(&search);
    while (search.pending.count) {
        LirValue value = array_pop(&search.pending);
        search.is_pending[value] = false;
        if (!search.needed[value]) continue;
        if (lir_inst(fn, value)->op == LIR_PARAM)
            need_arguments(&search, value);
        else
            need_operands(&search, value);
    }
    arena_release(fn->arena, mark);
    return search.needed;
}

static LirValue copy_needed_lanes(LirRebuild *r, const LirInst *inst, ByteSet needed) {
    LirValue args[MAX_VECTOR_BYTES];
    for (int i = 0; i < inst->count; i++) args[i] = lir_mapped(r, inst->args[i]);
    LirByte bytes[MAX_VECTOR_BYTES] = {0};
    for (int byte = 0, count = lir_pick_count(r->old, inst); byte < count; byte++) {
        LirPick pick = inst->picks[byte];
        if (needed >> byte & 1 && pick.source != PICK_UNDEFINED) bytes[byte] = (LirByte){args[pick.source], pick.at};
    }
    return lir_lanes(&r->builder, inst->type, bytes);
}

// Without its second operand, a narrowing is one instruction less, and a zip can cancel against half an unzip.
static LirValue copy_needed_pair(LirRebuild *r, LirValue old, ByteSet needed) {
    LirInst inst = *lir_inst(r->old, old);
    ByteSet operands[2];
    if (!ask_rule(r->old, &inst, needed, operands) || operands[1]) return lir_copy(r, old);
    LirValue args[] = {lir_mapped(r, inst.args[0]), lir_undefined(&r->builder, lir_type(r->old, inst.args[1]))};
    inst.args = args;
    return lir_emit(&r->builder, inst);
}

static LirValue copy_needed(LirRebuild *r, LirValue old) {
    const LirInst *inst = lir_inst(r->old, old);
    ByteSet needed = ((const ByteSet *)r->user)[old];
    if (!needed && inst->block != NO_BLOCK) return lir_undefined(&r->builder, inst->type);
    if (inst->op == LIR_LANES) return copy_needed_lanes(r, inst, needed);
    if (inst->op == LIR_ZIP || lir_op_is(inst->op, LIR_JOINS_HALVES)) return copy_needed_pair(r, old, needed);
    return lir_copy(r, old);
}

LirFunction *lir_keep_needed(const LirFunction *fn, ByteSet *needed) { return lir_rebuild(fn, copy_needed, needed); }
