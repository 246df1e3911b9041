// The low IR's invariants. A breach is our bug, so each is an assertion.
#include "lir/lir.h"

typedef struct {
    const LirFunction *fn;
    bool *is_defined; // by what has been walked so far
    int block;
} LirVerifier;

static void verify_use(const LirVerifier *v, LirValue value) {
    assert(value > 0 && value < v->fn->insts.count);
    const LirInst *inst = lir_inst(v->fn, value);
    assert(inst->type.form != FORM_NONE && inst->op != LIR_STORE && inst->op != LIR_SCATTER);
    assert(inst->block == NO_BLOCK || (v->is_defined[value] && lir_dominates(v->fn, inst->block, v->block)));
}

// Arithmetic reads registers of the file that it writes.
static void verify_files(const LirVerifier *v, const LirInst *inst) {
    if (!lir_op_is(inst->op, LIR_ARITHMETIC)) return;
    for (int i = 0; i < inst->count; i++)
        assert(lir_same_file(v->fn->target, lir_type(v->fn, inst->args[i]), inst->type));
}

static void verify_definition(LirVerifier *v, LirValue value) {
    const LirInst *inst = lir_inst(v->fn, value);
    assert(inst->block == v->block && !v->is_defined[value]);
    for (int i = 0; i < inst->count; i++) verify_use(v, inst->args[i]);
    verify_files(v, inst);
    v->is_defined[value] = true;
}

static void verify_edge(const LirVerifier *v, const LirEdge *edge) {
    assert(edge->target > 0 && edge->target < v->fn->blocks.count);
    const LirList *params = &v->fn->blocks.at[edge->target].params;
    assert(edge->args.count == params->count);
    for (int i = 0; i < params->count; i++) {
        verify_use(v, edge->args.at[i]);
        assert(lir_same_file(v->fn->target, lir_type(v->fn, edge->args.at[i]), lir_type(v->fn, params->at[i])));
    }
}

void lir_verify(const LirFunction *fn) {
    ArenaMark mark = arena_mark(fn->arena);
    LirVerifier v = {fn, NEW_ARRAY(fn->arena, bool, fn->insts.count)};
    for (int b = 0; b < fn->blocks.count; b++) {
        const LirBlock *block = &fn->blocks.at[b];
        assert(!b || (block->dominator != NO_BLOCK && block->dominator < b));
        v.block = b;
        for (int i = 0; i < block->params.count; i++) verify_definition(&v, block->params.at[i]);
        for (int i = 0; i < block->insts.count; i++) verify_definition(&v, block->insts.at[i]);
        verify_definition(&v, block->exit);
        for (int e = 0; e < block->edge_count; e++) verify_edge(&v, &block->edges[e]);
    }
    arena_release(fn->arena, mark);
}
