// Making a function anew through the builder, which is how every step after lowering changes one.
#include "lir/builder.h"

LirValue lir_mapped(LirRebuild *r, LirValue old) {
    if (r->mapped[old]) return r->mapped[old];
    assert(lir_inst(r->old, old)->block == NO_BLOCK);
    LirValue value = r->translate(r, old);
    if (lir_inst(r->builder.fn, value)->block == NO_BLOCK) r->mapped[old] = value;
    return value;
}

LirValue lir_copy(LirRebuild *r, LirValue old) {
    LirInst inst = *lir_inst(r->old, old);
    if (inst.op == LIR_SAME) return lir_mapped(r, inst.args[0]);
    LirValue few[MAX_VECTOR_BYTES];
    LirValue *args = inst.count <= COUNT_OF(few) ? few : NEW_ARRAY(r->old->arena, LirValue, inst.count);
    for (int i = 0; i < inst.count; i++) args[i] = lir_mapped(r, inst.args[i]);
    inst.args = args;
    if (inst.op != LIR_LANES) return lir_emit(&r->builder, inst);

    LirByte bytes[MAX_VECTOR_BYTES] = {0};
    for (int i = 0, size = lir_pick_count(r->old, &inst); i < size; i++)
        if (inst.picks[i].source != PICK_UNDEFINED) bytes[i] = (LirByte){args[inst.picks[i].source], inst.picks[i].at};
    return lir_lanes(&r->builder, inst.type, bytes);
}

static void translate(LirRebuild *r, LirValue old) {
    r->builder.loc = lir_inst(r->old, old)->loc;
    r->mapped[old] = r->translate(r, old);
}

static void rebuild_block(LirRebuild *r, int number) {
    LirFunction *fn = r->builder.fn;
    const LirBlock *old = &r->old->blocks.at[number];
    LirBlock *block = &fn->blocks.at[number];
    r->builder.block = number;
    array_reserve(fn->arena, &block->insts, old->insts.count + 1);
    for (int i = 0; i < old->params.count; i++) {
        const LirInst *param = lir_inst(r->old, old->params.at[i]);
        LirValue copy = lir_new_param(fn, number, param->type);
        lir_inst(fn, copy)->promise = param->promise;
        r->mapped[old->params.at[i]] = copy;
    }
    for (int i = 0; i < old->insts.count; i++) translate(r, old->insts.at[i]);

    for (int e = 0; e < old->edge_count; e++) {
        const LirList *args = &old->edges[e].args;
        array_reserve(fn->arena, &block->edges[e].args, args->count);
        for (int i = 0; i < args->count; i++) array_push(fn->arena, &block->edges[e].args, lir_mapped(r, args->at[i]));
    }
    translate(r, old->exit);
    block->exit = array_pop(&block->insts);
    assert(block->exit == r->mapped[old->exit]);
}

LirFunction *lir_rebuild(const LirFunction *old, LirTranslate *translation, void *user) {
    LirFunction *fn = lir_new_function(old->arena, old->target, old->symbol);
    fn->dominance = old->dominance;
    fn->knowledge->is_ignored = old->knowledge->is_ignored;
    array_reserve(fn->arena, &fn->insts, old->insts.count);
    for (int i = 0; i < old->slots.count; i++) array_push(fn->arena, &fn->slots, old->slots.at[i]);
    array_reserve(fn->arena, &fn->blocks, old->blocks.count);
    for (int i = 0; i < old->blocks.count; i++) {
        LirBlock block = old->blocks.at[i];
        block.params = block.insts = block.edges[0].args = block.edges[1].args = (LirList){0};
        array_push(fn->arena, &fn->blocks, block);
    }
    LirRebuild r = {.builder = {.fn = fn, .knows_flow = true},
                    .old = old,
                    .translate = translation,
                    .user = user,
                    .mapped = NEW_ARRAY(fn->arena, LirValue, old->insts.count)};
    table_reserve(fn->arena, &r.builder.shared, old->insts.count / 2); // many are dead
    for (int i = 0; i < old->blocks.count; i++) rebuild_block(&r, i);
    lir_sweep(fn);
    return fn;
}

static void count_uses(LirUses *uses, const LirValue *values, int count, LirValue user) {
    for (int i = 0; i < count; i++) uses[values[i]] = (LirUses){uses[values[i]].count + 1, user};
}

LirUses *lir_count_uses(const LirFunction *fn) {
    LirUses *uses = NEW_ARRAY(fn->arena, LirUses, fn->insts.count);
    for (const LirBlock *block = fn->blocks.at; block < fn->blocks.at + fn->blocks.count; block++) {
        for (int i = 0; i <= block->insts.count; i++) {
            LirValue user = i < block->insts.count ? block->insts.at[i] : block->exit;
            count_uses(uses, lir_inst(fn, user)->args, lir_inst(fn, user)->count, user);
        }
        for (int e = 0; e < block->edge_count; e++)
            count_uses(uses, block->edges[e].args.at, block->edges[e].args.count, block->exit);
    }
    return uses;
}
