// A block's exit. PTX has no block parameters, so an edge sets their registers with moves before it goes:
//
//   branch v5, block1(v4), block2          mov.b32 %r1, %r4;
//                                          @%p0 bra $block1;
//                                          $block2:
#include "ptx/emit/body.h"

enum { OWN = 0, SPARE = 1 }; // of a parameter's two registers

static void print_guard(const PtxPrinter *p, LirValue predicate, bool wanted) {
    put_string(p->out, wanted ? "    @" : "    @!");
    ptx_print_register(p, predicate, 0);
    put_string(p->out, " ");
}

void ptx_start_guarded_line(const PtxPrinter *p) {
    if (p->guard)
        print_guard(p, p->guard, true);
    else
        put_string(p->out, "    ");
}

static void start_move(const PtxPrinter *p, LirValue to, int index) {
    ptx_start_guarded_line(p);
    put_string(p->out, is_wide(lir_type(p->fn, to)) ? "mov.b64 " : "mov.b32 ");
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
        if (args[i] == params[i] || p->sharing[params[i]].set_for == edge) continue;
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

// Of a branch's two edges, one gets a guarded `bra`, and the other follows it.
static int guarded_edge(const PtxPrinter *p, int number) {
    const LirEdge *edges = p->fn->blocks.at[number].edges;
    bool true_falls_through = edges[IF_TRUE].target == number + 1;
    bool false_goes_back = edges[IF_FALSE].target <= number;
    return true_falls_through || false_goes_back ? IF_FALSE : IF_TRUE;
}

// The edge whose moves a block makes before it branches, and so whichever way it goes; or NULL.
static const LirEdge *early_edge(const PtxPrinter *p, int number) {
    const LirBlock *block = &p->fn->blocks.at[number];
    if (block->edge_count < 2) return NULL;
    int guarded = guarded_edge(p, number);
    if (!can_move_early(p, number, &block->edges[guarded], &block->edges[!guarded])) return NULL;
    return &block->edges[guarded];
}

// The four edges around a loop that is tested at its bottom, and perhaps once before it.
typedef struct {
    const LirEdge *enter, *repeat, *leave;
    const LirEdge *skip; // only if its moves are made on the way to `enter` too; else NULL
} PtxLoopEdges;

// False if the loop has another shape, or if more edges lead to the block after it.
static bool find_loop_edges(const PtxPrinter *p, int header, PtxLoopEdges *edges) {
    const LirFunction *fn = p->fn;
    const LirBlock *start = &fn->blocks.at[header];
    int last = start->loop_end;
    const LirEdge *repeat = early_edge(p, last);
    if (!repeat || repeat->target != header || start->predecessors.count != 2) return false;
    *edges =
        (PtxLoopEdges){lir_incoming_edge(fn, header, 0), repeat, &fn->blocks.at[last].edges[!guarded_edge(p, last)]};

    const LirBlock *after = &fn->blocks.at[edges->leave->target];
    if (after->predecessors.count == 1) return true;
    int test = after->predecessors.at[0];
    int before = start->predecessors.at[0];
    if (after->predecessors.count > 2 || test >= header) return false;
    const LirEdge *skip = lir_incoming_edge(fn, edges->leave->target, 0);
    if (skip == early_edge(p, test) && lir_dominates(fn, test, before)) edges->skip = skip;
    return true;
}

// The moves that repeat a loop come before its branch, so what leaves it is already in the loop's registers. ptxas
// does not remove the copies to a second set.
static void share_in_loop(PtxPrinter *p, PtxLoopEdges edges, int *position_of) {
    const LirValue *inner = p->fn->blocks.at[edges.repeat->target].params.at;
    const LirValue *outer = p->fn->blocks.at[edges.leave->target].params.at;
    for (int i = 0; i < edges.repeat->args.count; i++) position_of[edges.repeat->args.at[i]] = i + 1;

    for (int j = 0; j < edges.leave->args.count; j++) {
        LirValue carried = edges.leave->args.at[j];
        int i = position_of[carried] - 1;
        if (i < 0 || is_wide(lir_type(p->fn, inner[i])) != is_wide(lir_type(p->fn, outer[j]))) continue;
        position_of[carried] = 0;
        p->sharing[outer[j]] = (PtxSharing){inner[i], edges.leave};
        bool starts_alike = edges.skip && edges.skip->args.at[j] == edges.enter->args.at[i];
        if (starts_alike) p->sharing[inner[i]].set_for = edges.enter;
    }
    for (int i = 0; i < edges.repeat->args.count; i++) position_of[edges.repeat->args.at[i]] = 0;
}

void ptx_share_registers(PtxPrinter *p) {
    int *position_of = NEW_ARRAY(p->fn->arena, int, p->fn->insts.count); // among the arguments that repeat, plus 1
    for (int b = 0; b < p->fn->blocks.count; b++) {
        PtxLoopEdges edges;
        if (p->fn->blocks.at[b].loop == b && find_loop_edges(p, b, &edges)) share_in_loop(p, edges, position_of);
        if (ptx_guard_of(p->fn, b)) ptx_share_with_guarded_loads(p, b);
    }
}

// A loop should end in its guarded `bra`: if that has to step around its moves, ptxas peels off a trip.
static void print_branch(const PtxPrinter *p, int number) {
    const LirBlock *block = &p->fn->blocks.at[number];
    LirValue predicate = lir_inst(p->fn, block->exit)->args[0];
    bool guards_true = guarded_edge(p, number) == IF_TRUE;
    const LirEdge *guarded = &block->edges[guarded_edge(p, number)];
    const LirEdge *other = &block->edges[!guarded_edge(p, number)];

    if (ptx_guard_of(p->fn, number + 1)) {
        print_moves(p, guarded);
        return;
    }
    if (early_edge(p, number)) {
        print_moves(p, guarded);
        print_guard(p, predicate, guards_true);
        put_format(p->out, "bra $block%d;\n", guarded->target);
    } else {
        print_guard(p, predicate, !guards_true);
        put_format(p->out, "bra $edge%d;\n", number);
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
