// Moves a load out of a loop, if its address never changes and nothing in the loop can write there.
//
//   ^loop:                          %w = load %weights
//     %w = load %weights     =>   ^loop:
//     store %out, ...               store %out, ...
//
// Only loads in the loop's first block move, since only they are sure to run.
#include "lir/analysis/loops.h"
#include "lir/analysis/memory.h"
#include "lir/builder.h"
#include "lir/passes/passes.h"

// A loop that writes to more objects counts as writing anywhere. That only bounds the time.
enum { MAX_WRITTEN = 8 };

// The vectors that a loop holds from trip to trip. More would be spilled, and so be loaded in each trip all the same.
enum { MAX_HELD = 24 };

typedef struct {
    int count;
    int objects[MAX_WRITTEN];
} WrittenObjects;

static void note_write(WrittenObjects *written, int object) {
    for (int i = 0; i < written->count; i++)
        if (written->objects[i] == object) return;
    if (written->count == MAX_WRITTEN)
        written->objects[0] = ANY_OBJECT;
    else
        written->objects[written->count++] = object;
}

static void note_writes_of(const LirFunction *fn, const LirBlock *block, WrittenObjects *written) {
    for (int i = 0; i < block->insts.count; i++) {
        const LirInst *inst = lir_inst(fn, block->insts.at[i]);
        if (lir_op_is(inst->op, LIR_WRITES))
            note_write(written, lir_is_access(fn, inst) ? inst->access.object : ANY_OBJECT);
    }
}

static bool can_move(const LirFunction *fn, const LirLoop *loop, const WrittenObjects *written, const LirInst *inst) {
    if (inst->op != LIR_LOAD || inst->access.is_volatile) return false;
    for (int i = 0; i < inst->count; i++)
        if (!lir_is_invariant(fn, loop, inst->args[i])) return false;
    for (int i = 0; i < written->count; i++)
        if (lir_objects_may_overlap(inst->access.object, written->objects[i])) return false;
    return true;
}

static void move_loads(LirFunction *fn, const LirLoop *loop, const WrittenObjects *written) {
    LirBlock *before = &fn->blocks.at[loop->before];
    LirList *insts = &fn->blocks.at[loop->header].insts;
    if (before->edge_count != 1) return;
    int room = fn->target->has_many_registers ? insts->count : MAX_HELD - lir_carried_vectors(fn, loop);
    int kept = 0;
    for (int i = 0; i < insts->count; i++) {
        LirInst *inst = lir_inst(fn, insts->at[i]);
        bool is_vector = !lir_is_int_scalar(inst->type);
        if (can_move(fn, loop, written, inst) && (!is_vector || room > 0)) {
            room -= is_vector;
            inst->block = loop->before;
            array_push(fn->arena, &before->insts, insts->at[i]);
        } else {
            insts->at[kept++] = insts->at[i];
        }
    }
    insts->count = kept;
}

// From the last block to the first, so that a loop has been seen whole when its first block comes.
void lir_hoist_loads(LirFunction *fn) {
    WrittenObjects *in_loop = NEW_ARRAY(fn->arena, WrittenObjects, fn->blocks.count);
    for (int b = fn->blocks.count - 1; b > 0; b--) {
        const LirBlock *block = &fn->blocks.at[b];
        if (block->loop == NO_BLOCK) continue;
        note_writes_of(fn, block, &in_loop[block->loop]);
        if (block->loop != b) continue;

        for (int i = 0; i < in_loop[b].count && block->outer_loop != NO_BLOCK; i++)
            note_write(&in_loop[block->outer_loop], in_loop[b].objects[i]);
        LirLoop loop;
        if (lir_find_loop(fn, b, &loop)) move_loads(fn, &loop, &in_loop[b]);
    }
}
