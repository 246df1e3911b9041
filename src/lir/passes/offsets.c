// A loop's pointer is moved to where its vectors start. Offsets that are multiples of a vector's size reach further,
// and let two accesses become one.
//
//   ^loop(%block):                   ^loop(%values):       which starts as %block + 4
//     load %block                      load %values - 4
//     load %block + 4          =>      load %values
//     load %block + 20                 load %values + 16
#include "lir/analysis/loops.h"
#include "lir/analysis/memory.h"
#include "lir/builder.h"
#include "lir/passes/passes.h"

// With fewer, the Neoverse N1's model gains nothing by the pairs, and the benchmark's short loops lose the addition.
enum { LEAST_VECTORS = 6 };

// What is known of a value as an address.
typedef struct {
    int accesses;
    int vectors;       // those that move a whole one
    int64_t remainder; // of their offsets, by its size
    bool do_not_agree; // on that
    int64_t moved_by;
} PointerUse;

static bool is_access(const LirInst *inst) { return inst->op == LIR_LOAD || inst->op == LIR_STORE; }

static void note_access(const LirFunction *fn, const LirInst *access, PointerUse *use) {
    int size = fn->target->vector_bytes;
    use->accesses++;
    use->do_not_agree |= access->type.form == FORM_SCALABLE || lir_has_predicate(access); // which have no such offset
    if (access->access.size != size) return;
    int64_t remainder = access->imm & (size - 1);
    use->do_not_agree |= use->vectors++ && remainder != use->remainder;
    use->remainder = remainder;
}

// Gives whether it moved any.
static bool move_pointers(LirFunction *fn, const LirLoop *loop, PointerUse *pointers, const LirUses **uses) {
    bool has_moved = false;
    for (int i = 0; i < loop->back->args.count; i++) {
        LirValue pointer = fn->blocks.at[loop->header].params.at[i];
        PointerUse *use = &pointers[pointer];
        if (use->vectors < LEAST_VECTORS || !use->remainder || use->do_not_agree) continue;
        if (!*uses) *uses = lir_count_uses(fn);

        LirValue next = loop->back->args.at[i];
        const LirInst *bump = lir_inst(fn, next);
        bool is_bumped = bump->op == LIR_ADD && bump->args[0] == pointer && lir_same_type(bump->type, LIR_I64);
        if (!is_bumped || (*uses)[next].count != 1 || (*uses)[pointer].count != use->accesses + 1) continue;

        LirBuilder before = {fn, loop->before, bump->loc};
        LirValue distance = lir_constant(&before, LIR_I64, (uint64_t)use->remainder);
        loop->entry->args.at[i] = lir_binary(&before, LIR_ADD, LIR_I64, loop->entry->args.at[i], distance);
        use->moved_by = use->remainder;
        has_moved = true;
    }
    return has_moved;
}

void lir_align_offsets(LirFunction *fn) {
    if (!fn->target->has_indexed_addresses) return;
    PointerUse *pointers = NULL; // until an access needs them
    for (const LirBlock *block = fn->blocks.at; block < fn->blocks.at + fn->blocks.count; block++)
        for (int i = 0; i < block->insts.count && block->loop != NO_BLOCK; i++) {
            const LirInst *inst = lir_inst(fn, block->insts.at[i]);
            if (!is_access(inst)) continue;
            if (!pointers) pointers = NEW_ARRAY(fn->arena, PointerUse, fn->insts.count);
            note_access(fn, inst, &pointers[inst->args[0]]);
        }

    const LirUses *uses = NULL;
    bool has_moved = false;
    LirLoop loop;
    for (int b = 0; b < fn->blocks.count && pointers; b++)
        if (lir_find_loop(fn, b, &loop)) has_moved |= move_pointers(fn, &loop, pointers, &uses);

    for (const LirBlock *block = fn->blocks.at; block < fn->blocks.at + fn->blocks.count && has_moved; block++)
        for (int i = 0; i < block->insts.count; i++) {
            LirInst *inst = lir_inst(fn, block->insts.at[i]);
            if (is_access(inst))
                inst->imm = (int64_t)((uint64_t)inst->imm - (uint64_t)pointers[inst->args[0]].moved_by);
        }
}
