// Drops the loads whose bytes are in a register already, and the stores that nothing can see.
//
//   store %p, %a            store %p, %b
//   %x = load %p      =>    %x is %a
//   store %p, %b
//
// A block starts with what its only predecessor knew. Where paths join, and at a call or a barrier, all is forgotten.
#include "lir/analysis/memory.h"
#include "lir/builder.h"
#include "lir/passes/passes.h"

// How many accesses are looked back over. That bounds the time, and a value from further back would be spilled.
enum { WINDOW = 64 };

// A list of accesses, the latest first. Blocks share the tails.
typedef struct Earlier {
    LirValue access;
    const struct Earlier *before;
} Earlier;

static bool is_plain(const LirFunction *fn, const LirInst *inst) {
    return (inst->op == LIR_LOAD || inst->op == LIR_STORE) && !inst->access.is_volatile &&
           lir_moves_every_lane(fn, inst);
}

static bool move_alike(const LirInst *a, const LirInst *b) {
    return a->type.form == b->type.form && a->access.size == b->access.size && a->access.span == b->access.span;
}

// Part of what was loaded is better loaded again: that takes no vector pipe.
static bool has_bytes_of(const LirFunction *fn, const LirInst *earlier, const LirInst *load) {
    if (!lir_lies_within(load, earlier) || !is_plain(fn, earlier)) return false;
    if (earlier->op == LIR_STORE && load->type.form < FORM_SCALABLE) return true;
    return move_alike(earlier, load) && lir_same_file(fn->target, earlier->type, load->type);
}

static void take_bytes_from(LirFunction *fn, LirInst *load, LirValue access) {
    const LirInst *earlier = lir_inst(fn, access);
    load->args[0] = earlier->op == LIR_STORE ? earlier->args[1] : access;
    LirInst copy = {LIR_SAME, load->type, .count = 1, .block = load->block, .loc = load->loc, .args = load->args};
    if (load->type.form < FORM_SCALABLE) {
        LirPick *picks = NEW_ARRAY(fn->arena, LirPick, MAX_VECTOR_BYTES);
        int skipped = load->access.start - earlier->access.start;
        for (int i = 0; i < MAX_VECTOR_BYTES; i++)
            picks[i] = i < load->access.size ? (LirPick){0, (uint8_t)(skipped + i)} : (LirPick){PICK_UNDEFINED};
        copy.op = LIR_LANES;
        copy.picks = picks;
    }
    *load = copy;
}

// Gives whether the load is now a copy.
static bool forward_to(LirFunction *fn, LirInst *load, const Earlier *list) {
    for (int left = WINDOW; list && left--; list = list->before) {
        const LirInst *earlier = lir_inst(fn, list->access);
        if (has_bytes_of(fn, earlier, load)) {
            take_bytes_from(fn, load, list->access);
            return true;
        }
        if (lir_op_is(earlier->op, LIR_WRITES) && lir_may_overlap(earlier, load)) break;
    }
    return false;
}

// Only in its own block is a store sure to be followed by this one.
static void drop_overwritten(const LirFunction *fn, const LirInst *store, const Earlier *list, bool *is_dropped) {
    for (int left = WINDOW; list && left--; list = list->before) {
        const LirInst *earlier = lir_inst(fn, list->access);
        if (earlier->block != store->block) return;
        if (!lir_may_overlap(earlier, store)) continue;
        if (earlier->op != LIR_STORE) return;
        if (!earlier->access.is_volatile && lir_lies_within(earlier, store)) is_dropped[list->access] = true;
    }
}

static const Earlier *forward_in_block(LirFunction *fn, LirBlock *block, const Earlier *list, bool *is_dropped) {
    for (int i = 0; i < block->insts.count; i++) {
        LirInst *inst = lir_inst(fn, block->insts.at[i]);
        if (!lir_op_is(inst->op, LIR_READS | LIR_WRITES)) continue;
        if (!lir_is_access(fn, inst) || inst->access.is_volatile) {
            list = NULL;
            continue;
        }
        if (inst->op == LIR_LOAD && is_plain(fn, inst) && forward_to(fn, inst, list)) continue;
        if (inst->op == LIR_STORE && is_plain(fn, inst)) drop_overwritten(fn, inst, list, is_dropped);
        Earlier latest = {block->insts.at[i], list};
        list = COPY_ARRAY(fn->arena, Earlier, &latest, 1);
    }
    lir_drop_from(&block->insts, is_dropped);
    return list;
}

void lir_forward_stores(LirFunction *fn) {
    const Earlier **at_end = NEW_ARRAY(fn->arena, const Earlier *, fn->blocks.count);
    bool *is_dropped = NEW_ARRAY(fn->arena, bool, fn->insts.count);
    for (int b = 0; b < fn->blocks.count; b++) {
        LirBlock *block = &fn->blocks.at[b];
        const Earlier *inherited = block->predecessors.count == 1 ? at_end[block->predecessors.at[0]] : NULL;
        at_end[b] = forward_in_block(fn, block, inherited, is_dropped);
    }
}
