// A branch around an access is printed as guards. The threads of a warp then never part, and ptxas may move a
// masked load as early as any other.
//
//   branch v1, block1, block2(v0)          mov.b32 %r2, %r0;
//   block1: v2 = load [v3]                 @%p0 ld.global.b32 %r2, [%rd3];
//           jump block2(v2)
//   block2(v4):
#include "ptx/emit/body.h"

// Skipping a block takes three machine instructions: to mark where the warp meets again, to branch, and to meet.
enum { MAX_GUARDED_ACCESSES = 3 };

// Arithmetic is not worth a guard: ptxas makes a select of it, to keep what its register held. Given the branch, it
// decides for itself.
static bool holds_only_accesses(const LirFunction *fn, const LirBlock *block) {
    int count = 0;
    for (int i = 0; i < block->insts.count; i++) {
        int op = ptx_op(lir_inst(fn, block->insts.at[i]));
        if (op == LIR_LOAD || op == LIR_STORE)
            count++;
        else if (op != LIR_RESULT)
            return false;
    }
    return count <= MAX_GUARDED_ACCESSES;
}

// Whether the block before it branches to it or to the one after it, where the two ways meet, and no others.
static bool is_only_skipped(const LirFunction *fn, int number) {
    const LirBlock *before = &fn->blocks.at[number - 1];
    const LirBlock *block = &fn->blocks.at[number];
    if (before->edge_count != 2 || block->edge_count != 1 || block->params.count) return false;

    bool is_entered_if_true = before->edges[IF_TRUE].target == number && block->predecessors.count == 1;
    bool ways_meet = before->edges[IF_FALSE].target == number + 1 && block->edges[0].target == number + 1;
    return is_entered_if_true && ways_meet && fn->blocks.at[number + 1].predecessors.count == 2;
}

LirValue ptx_guard_of(const LirFunction *fn, int number) {
    bool is_inner = number > 0 && number + 1 < fn->blocks.count;
    if (!is_inner || !is_only_skipped(fn, number) || !holds_only_accesses(fn, &fn->blocks.at[number])) return 0;
    return lir_inst(fn, fn->blocks.at[number - 1].exit)->args[0];
}

// A load leaves its registers alone if its guard is off. So they may be those of the parameters that it is passed to.
static bool can_load_in_place(const PtxPrinter *p, int number, LirValue value) {
    const LirInst *inst = lir_inst(p->fn, value);
    if (ptx_op(inst) == LIR_RESULT) inst = lir_inst(p->fn, inst->args[0]);
    return ptx_op(inst) == LIR_LOAD && inst->block == number;
}

void ptx_share_with_guarded_loads(PtxPrinter *p, int number) {
    const LirEdge *edge = &p->fn->blocks.at[number].edges[0];
    const LirValue *params = p->fn->blocks.at[edge->target].params.at;
    for (int i = 0; i < edge->args.count; i++) {
        LirValue loaded = edge->args.at[i];
        if (!can_load_in_place(p, number, loaded) || p->sharing[loaded].is_lent) continue;
        p->sharing[loaded].is_lent = true;
        p->sharing[params[i]] = (PtxSharing){loaded, edge};
    }
}
