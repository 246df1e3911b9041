// Which blocks get a new order, and whether it is kept.
#include "lir/regalloc/schedule.h"

#include "lir/regalloc/dependences.h"

enum { FOR_CONSTANTS = 4 }; // registers that a block may need beyond its peak, which leaves constants out

// How many registers an order lacks, summed over its instructions.
typedef struct {
    int64_t total;
    bool in_class[CLASS_COUNT];
} Shortage;

static Shortage shortage(BlockGraph *g, const LirList *order) {
    int spare[CLASS_COUNT];
    count_spare_registers(g, spare);
    restart_graph(g);
    Shortage lacking = {0};
    for (int i = 0; i < order->count; i++) {
        LirValue value = order->at[i];
        for_each_edge_in (edge, g, value)
            if (is_operand(edge) && !--g->nodes[edge->from].uses_left) spare[class_of(g->fn, edge->from)]++;
        if (makes_value(g, value)) spare[class_of(g->fn, value)]--;
        for (int c = 0; c < CLASS_COUNT; c++) {
            if (spare[c] >= 0) continue;
            lacking.total -= spare[c];
            lacking.in_class[c] = true;
        }
    }
    return lacking;
}

// The instructions that are remade come first, as their place means nothing.
static void install_order(BlockGraph *g) {
    LirList *insts = &g->fn->blocks.at[g->block].insts;
    int remade = 0;
    for (int i = 0; i < insts->count; i++)
        if (is_remade(g->live, insts->at[i])) insts->at[remade++] = insts->at[i];
    for (int i = 0; i < g->order.count; i++) insts->at[remade + i] = g->order.at[i];
}

static bool schedule_block(BlockGraph *g) {
    add_operand_edges(g);
    Shortage lacking = shortage(g, &g->order);
    if (!lacking.total && !g->machine->is_in_order) return false;

    const int *lazy_depths = find_lazy_depths(g);
    add_ordering_edges(g);
    bool has_changed = false;
    if (lacking.total) {
        LirList order = order_for_registers(g, lazy_depths, lacking.in_class);
        has_changed = shortage(g, &order).total < lacking.total;
        if (has_changed) g->order = order;
    }
    if (g->machine->is_in_order) {
        g->order = order_for_latency(g);
        has_changed = true;
    }
    if (has_changed) install_order(g);
    return has_changed;
}

static bool may_lack_registers(const LirMachine *machine, const BlockLife *block) {
    for (int c = 0; c < CLASS_COUNT; c++)
        if (block->peak[c] + FOR_CONSTANTS > register_count(machine, c)) return true;
    return false;
}

bool lir_schedule(LirFunction *fn, const LirMachine *machine, const Liveness *live) {
    ArenaMark mark = arena_mark(fn->arena);
    ScheduleNode *nodes = NULL; // until a block needs them
    bool has_changed = false;
    for (int b = 0; b < fn->blocks.count; b++) {
        if (!machine->is_in_order && !may_lack_registers(machine, &live->blocks[b])) continue;
        if (!nodes) nodes = NEW_ARRAY(fn->arena, ScheduleNode, fn->insts.count);
        ArenaMark block_mark = arena_mark(fn->arena);
        has_changed |= schedule_block(&(BlockGraph){fn, machine, live, b, nodes});
        arena_release(fn->arena, block_mark);
    }
    arena_release(fn->arena, mark);
    return has_changed;
}
