// A load of global memory that no thread of a kernel writes may use `ld.global.nc`, whose cache never learns of writes.
// ptxas may then also move it past stores and barriers.
//
//   gpu.func @f(%in: memref<?xf32> {llvm.noalias}, %out: memref<?xf32>) kernel        loads of %in are `.nc`
//
// Every thread runs the same code, at other indices. So only whole objects count, and neither addresses nor order.
#include "lir/analysis/memory.h"
#include "ptx/select/select.h"

// A kernel that writes to more objects counts as writing anywhere. That only bounds the time.
enum { MAX_WRITTEN = 16 };

static void note_write(PtxSelector *s, int object) {
    for (int i = 0; i < s->written.count; i++)
        if (s->written.at[i] == object) return;
    if (s->written.count == MAX_WRITTEN)
        s->written.at[0] = ANY_OBJECT;
    else
        array_push(s->old->arena, &s->written, object);
}

static void note_writes_of(PtxSelector *s, const LirInst *inst) {
    switch (inst->op) {
    case LIR_STORE:
    case LIR_ATOMIC:
    case LIR_COMPARE_SWAP: {
        int space = ptx_space_of(s, inst);
        if (space == SPACE_GLOBAL || space == SPACE_GENERIC) note_write(s, inst->access.object);
        break;
    }
    // These order accesses, but write no global memory.
    case LIR_BARRIER:
    case LIR_WARP_BARRIER:
    case LIR_START_COPY:
    case LIR_START_UNCACHED_COPY:
    case LIR_END_COPY_GROUP:
    case LIR_WAIT_FOR_COPIES:
    case LIR_RESTORE_STACK: break;
    default:
        if (lir_op_is(inst->op, LIR_WRITES)) note_write(s, ANY_OBJECT);
    }
}

void ptx_find_writes(PtxSelector *s) {
    if (!s->old->symbol->is_kernel) note_write(s, ANY_OBJECT); // its callers may write anything
    for (int b = 0; b < s->old->blocks.count; b++) {
        const LirList *insts = &s->old->blocks.at[b].insts;
        for (int i = 0; i < insts->count; i++) note_writes_of(s, old_inst(s, insts->at[i]));
    }
}

bool ptx_is_read_only(const PtxSelector *s, const LirInst *load) {
    if (load->access.is_volatile || ptx_space_of(s, load) != SPACE_GLOBAL) return false;
    for (int i = 0; i < s->written.count; i++)
        if (lir_objects_may_overlap(load->access.object, s->written.at[i])) return false;
    return true;
}
