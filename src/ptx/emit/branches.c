// A block's exit. PTX has no block parameters, so an edge sets their registers with moves before it goes:
//
//   branch v5, block1(v4), block2          mov.b32 %r1, %r4;
//                                          @%p0 bra $block1;
//                                          $block2:
#include "ptx/emit/body.h"

enum { OWN = 0, SPARE = 1 }; // of a parameter's two registers

static void start_move(const PtxPrinter *p, LirValue to, int index) {
    put_string(p->out, is_wide(lir_type(p->fn, to)) ? "    mov.b64 " : "    mov.b32 ");
    ptx_print_register(p, to, index);
    put_string(p->out, ", ");
}

static bool is_param_of(const PtxPrinter *p, LirValue value, int block) {
    const LirInst *inst = lir_inst(p->fn, value);
    return inst->op == LIR_PARAM && inst->block == block;
}

// The moves happen at once, so a parameter that is also an argument goes through its spare register.
static void print_moves(const PtxPrinter *p, const LirEdge *edge) {
    const LirValue *params = p->fn->blocks.at[edge->target].params.at;
    const LirValue *args = edge->args.at;
    for (int i = 0; i < edge->args.count; i++) {
        if (args[i] == params[i] || !is_param_of(p, args[i], edge->target)) continue;
        start_move(p, args[i], SPARE);
        ptx_print_register(p, args[i], OWN);
        put_string(p->out, ";\n");
    }
    for (int i = 0; i < edge->args.count; i++) {
        if (args[i] == params[i]) continue;
        start_move(p, params[i], OWN);
        if (is_param_of(p, args[i], edge->target))
            ptx_print_register(p, args[i], SPARE);
        else
            ptx_print_value(p, args[i], LANE_I32);
        put_string(p->out, ";\n");
    }
}

static void print_edge(const PtxPrinter *p, const LirEdge *edge, int next_block) {
    print_moves(p, edge);
    if (edge->target != next_block) put_format(p->out, "    bra $block%d;\n", edge->target);
}

// Whether an edge's moves do no harm if the other edge is taken: the parameters that they set are dead there.
static bool can_move_early(const PtxPrinter *p, int from, const LirEdge *edge, const LirEdge *other) {
    if (edge->args.count == 0) return true;
    if (edge->target == other->target) return false;
    if (edge->target > from) return true;

    // It goes back to the start of a loop. The other must leave that for good, and need none of its parameters.
    const LirBlock *header = &p->fn->blocks.at[edge->target];
    if (header->loop_end != from || other->target <= from) return false;
    for (int i = 0; i < other->args.count; i++)
        if (is_param_of(p, other->args.at[i], edge->target)) return false;
    for (int i = 0; i < header->params.count; i++)
        if (p->used_until[header->params.at[i]] > from + 1) return false;
    return true;
}

static void print_guard(const PtxPrinter *p, LirValue predicate, bool wanted) {
    put_string(p->out, wanted ? "    @" : "    @!");
    ptx_print_register(p, predicate, 0);
}

// One edge gets a guarded `bra`, and the other follows it. A loop should end in that `bra`: if it has to step around
// its moves, ptxas peels off a trip.
static void print_branch(const PtxPrinter *p, int number) {
    const LirBlock *block = &p->fn->blocks.at[number];
    LirValue predicate = lir_inst(p->fn, block->exit)->args[0];
    const LirEdge *if_true = &block->edges[0];
    const LirEdge *if_false = &block->edges[1];
    bool true_falls_through = if_true->target == number + 1;
    bool false_goes_back = if_false->target <= number;
    bool guards_true = !true_falls_through && !false_goes_back;
    const LirEdge *guarded = guards_true ? if_true : if_false;
    const LirEdge *other = guards_true ? if_false : if_true;

    if (can_move_early(p, number, guarded, other)) {
        print_moves(p, guarded);
        print_guard(p, predicate, guards_true);
        put_format(p->out, " bra $block%d;\n", guarded->target);
    } else {
        print_guard(p, predicate, !guards_true);
        put_format(p->out, " bra $edge%d;\n", number);
        print_edge(p, guarded, NO_BLOCK);
        put_format(p->out, "$edge%d:\n", number);
    }
    print_edge(p, other, number + 1);
}

void ptx_print_exit(const PtxPrinter *p, int block) {
    const LirBlock *from = &p->fn->blocks.at[block];
    const LirInst *exit = lir_inst(p->fn, from->exit);
    switch (exit->op) {
    case LIR_JUMP: print_edge(p, &from->edges[0], block + 1); break;
    case LIR_BRANCH: print_branch(p, block); break;
    case LIR_TRAP: put_string(p->out, "    trap;\n    exit;\n"); break; // ptxas would let control pass a bare trap
    default: ptx_print_return(p, exit);
    }
}
