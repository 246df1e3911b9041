// Which bytes of each value anything needs. Padding, and the half of a tile that a vector times a matrix ignores, then
// cost no instructions.
#include "lir/builder.h"
#include "lir/passes/passes.h"

enum { ALL_BYTES = 0xffff };

typedef struct {
    const LirFunction *fn;
    ByteSet *needed;
    int *position; // of a parameter in its block
    LirList pending;
    bool *is_pending;
} Needs;

static void visit_later(Needs *n, LirValue value) {
    if (!n->is_pending[value]) n->pending.at[n->pending.count++] = value;
    n->is_pending[value] = true;
}

static void need(Needs *n, LirValue value, unsigned bytes) {
    if (bytes & ~n->needed[value]) visit_later(n, value);
    n->needed[value] |= (ByteSet)bytes;
}

static unsigned whole_lanes(unsigned bytes, int size) {
    for (unsigned lane = (1U << size) - 1; bytes != ALL_BYTES && lane < ALL_BYTES; lane <<= size)
        if (bytes & lane) bytes |= lane;
    return bytes;
}

static unsigned alternate_lanes(const LirInst *inst, int parity) {
    int size = lane_bits(inst->type.lane) / 8;
    return ALL_BYTES / ((1U << size) + 1) << parity * size;
}

// Lane (r, c) of a tile comes from half r of the first factor and half c of the second.
static void need_tile_operands(Needs *n, const LirInst *inst, unsigned bytes) {
    need(n, inst->args[0], whole_lanes(bytes, 4));
    need(n, inst->args[1], whole_lanes(bytes, 8));
    need(n, inst->args[2], (bytes & 0x0f0f ? 0x00ff : 0) | (bytes & 0xf0f0 ? 0xff00 : 0));
}

static void need_operands(Needs *n, LirValue value) {
    const LirFunction *fn = n->fn;
    const LirInst *inst = lir_inst(fn, value);
    unsigned bytes = n->needed[value];
    bool is_vector = inst->type.form == FORM_VECTOR;
    if (inst->op == LIR_PARAM) {
        for (int i = 0; i < fn->blocks.at[inst->block].predecessors.count; i++)
            need(n, lir_incoming_edge(fn, inst->block, i)->args.at[n->position[value]], bytes);
    } else if (inst->op == LIR_LANES) {
        ByteSet picked[MAX_VECTOR_BYTES] = {0};
        for (int i = 0, size = lir_pick_count(fn, inst); i < size; i++)
            if (bytes >> i & 1 && inst->picks[i].source != PICK_UNDEFINED)
                picked[inst->picks[i].source] |= 1U << inst->picks[i].at;
        for (int i = 0; i < inst->count; i++) need(n, inst->args[i], picked[i]);
    } else if (inst->type.form == FORM_SCALABLE && inst->op == LIR_UNZIP) {
        for (int i = 0; i < 2; i++) need(n, inst->args[i], alternate_lanes(inst, (int)inst->imm));
    } else if (inst->type.form == FORM_SCALABLE && inst->op == LIR_ZIP) {
        for (int i = 0; i < 2; i++) need(n, inst->args[i], bytes & alternate_lanes(inst, i) ? ALL_BYTES : 0);
    } else if (lir_is_mmla(inst->op)) {
        need_tile_operands(n, inst, bytes);
    } else if (is_vector && inst->op == LIR_STORE) {
        need(n, inst->args[0], ALL_BYTES);
        need(n, inst->args[1], (unsigned)low_mask(inst->access.size));
    } else {
        bool by_lane = is_vector && lir_op_info(fn, inst->op).flags & LIR_BY_LANE;
        bytes = by_lane ? whole_lanes(bytes, lane_bits(inst->type.lane) / 8) : ALL_BYTES;
        for (int i = 0; i < inst->count; i++) need(n, inst->args[i], bytes);
    }
}

ByteSet *lir_needed_bytes(const LirFunction *fn) {
    Needs n = {fn, NEW_ARRAY(fn->arena, ByteSet, fn->insts.count)};
    ArenaMark mark = arena_mark(fn->arena);
    n.position = NEW_ARRAY(fn->arena, int, fn->insts.count);
    n.is_pending = NEW_ARRAY(fn->arena, bool, fn->insts.count);
    array_reserve(fn->arena, &n.pending, fn->insts.count);
    // All are visited from the last to the first, so that only a loop makes one come up twice.
    for (const LirBlock *block = fn->blocks.at; block < fn->blocks.at + fn->blocks.count; block++) {
        for (int i = 0; i < block->params.count; i++) {
            n.position[block->params.at[i]] = i;
            visit_later(&n, block->params.at[i]);
        }
        for (int i = 0; i < block->insts.count; i++) {
            visit_later(&n, block->insts.at[i]);
            if (lir_has_effect(fn, lir_inst(fn, block->insts.at[i]))) n.needed[block->insts.at[i]] = ALL_BYTES;
        }
        need(&n, block->exit, ALL_BYTES);
    }
    while (n.pending.count) {
        LirValue value = array_pop(&n.pending);
        n.is_pending[value] = false;
        if (n.needed[value]) need_operands(&n, value);
    }
    arena_release(fn->arena, mark);
    return n.needed;
}

static LirValue copy_needed(LirRebuild *r, LirValue old) {
    const LirInst *inst = lir_inst(r->old, old);
    unsigned needed = ((const ByteSet *)r->user)[old];
    if (!needed && inst->block != NO_BLOCK) return lir_undefined(&r->builder, inst->type);
    if (inst->op == LIR_ZIP && inst->type.form == FORM_SCALABLE && !(needed & alternate_lanes(inst, 1))) {
        LirValue even = lir_mapped(r, inst->args[0]), odd = lir_undefined(&r->builder, inst->type);
        return lir_emit(&r->builder, (LirInst){LIR_ZIP, inst->type, LIR_ARGS(even, odd), .imm = inst->imm});
    }
    if (inst->op != LIR_LANES) return lir_copy(r, old);
    LirByte bytes[MAX_VECTOR_BYTES] = {0};
    LirValue args[MAX_VECTOR_BYTES];
    for (int i = 0; i < inst->count; i++) args[i] = lir_mapped(r, inst->args[i]);
    for (int i = 0, size = lir_pick_count(r->old, inst); i < size; i++) {
        LirPick pick = inst->picks[i];
        if (needed >> i & 1 && pick.source != PICK_UNDEFINED) bytes[i] = (LirByte){args[pick.source], pick.at};
    }
    return lir_lanes(&r->builder, inst->type, bytes);
}

LirFunction *lir_keep_needed(const LirFunction *fn, ByteSet *needed) { return lir_rebuild(fn, copy_needed, needed); }
