// A loop gives back the stack that its last trip took.
//
//   ^loop:                       jump ^loop(stack_pointer)
//     %p = alloca %n             ^loop(%top):
//     ...                 =>       restore_stack %top
//     branch ^loop                 %p = alloca %n
//                                  branch ^loop(%top)
//
// That happens as the next trip starts, so what the last trip took may still be used after the loop.
#include "lir/builder.h"
#include "lir/passes/passes.h"

enum { TAKES_STACK = 1, KEEPS_STACK = 2 };

static int stack_use_of(const LirFunction *fn, const LirBlock *block) {
    int use = 0;
    for (int i = 0; i < block->insts.count; i++) {
        const LirInst *inst = lir_inst(fn, block->insts.at[i]);
        if (inst->op == LIR_ALLOCA) use |= inst->outlives_trip ? KEEPS_STACK : TAKES_STACK;
    }
    return use;
}

static void restore_on_each_trip(LirFunction *fn, int header) {
    const LirBlock *block = &fn->blocks.at[header];
    LirValue top = lir_new_param(fn, header, LIR_I64);
    Loc loc = lir_inst(fn, top)->loc;
    for (int i = 0; i < block->predecessors.count; i++) {
        int from = block->predecessors.at[i];
        bool comes_round = lir_dominates(fn, header, from);
        LirValue arg =
            comes_round ? top : lir_emit(&(LirBuilder){fn, from, loc}, (LirInst){LIR_STACK_POINTER, LIR_I64});
        array_push(fn->arena, &lir_incoming_edge(fn, header, i)->args, arg);
    }
    LirList first = {0};
    LirValue restore = lir_new_inst(fn, &(LirInst){LIR_RESTORE_STACK, LIR_ARGS(top), .block = header, .loc = loc});
    array_push(fn->arena, &first, restore);
    lir_prepend(fn, header, first);
}

void lir_release_stack(LirFunction *fn) {
    uint8_t *use_in_loop = NEW_ARRAY(fn->arena, uint8_t, fn->blocks.count);
    for (int b = fn->blocks.count - 1; b > 0; b--) {
        const LirBlock *block = &fn->blocks.at[b];
        if (block->loop == NO_BLOCK) continue;
        use_in_loop[block->loop] |= stack_use_of(fn, block);
        if (block->loop != b) continue;
        if (block->outer_loop != NO_BLOCK) use_in_loop[block->outer_loop] |= use_in_loop[b];
        if (use_in_loop[b] == TAKES_STACK) restore_on_each_trip(fn, b);
    }
}
