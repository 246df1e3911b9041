// Which blocks get a new order, and which of several is kept.
#include "lir/regalloc/schedule.h"

#include "lir/regalloc/dependences.h"

enum { FOR_CONSTANTS = 4 }; // registers that a block may need beyond its peak, which leaves constants out

// No one rule orders every block well. A product with scales, for one, fits only if it finishes a few rows before it
// starts on the next. So a block that still does not fit is tried with its results in groups of each of these sizes.
// The first is the best alone: a 32x32x32 product lacks half as many registers with it as with one group.
static const int group_sizes[] = {4, ONE_GROUP, 2, 8, 1};

enum { MAX_RETRIED = 768 }; // instructions of a block that is tried more than once: a bound on compile time

// How many registers an order lacks, summed over its instructions.
typedef struct {
    int64_t total;
    bool in_class[CLASS_COUNT];
} Shortage;

static Shortage shortage(BlockGraph *g) {
    int spare[CLASS_COUNT];
    count_spare_registers(g, spare);
    restart_graph(g);
    Shortage lacking = {0};
    for (int i = 0; i < g->order.count; i++) {
        LirValue value = g->order.at[i];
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

// Leaves the best order in the graph, and gives whether that is a new one.
static bool fit_in_registers(BlockGraph *g, Shortage lacking) {
    LirList given = g->order;
    LirList best = given;
    int64_t least = lacking.total;
    int tries = given.count <= MAX_RETRIED ? COUNT_OF(group_sizes) : 1;
    for (int i = 0; i < tries && least; i++) {
        g->order = given;
        order_for_registers(g, lacking.in_class, group_sizes[i]);
        int64_t total = shortage(g).total;
        if (total >= least) continue;
        least = total;
        best = g->order;
    }
    g->order = best;
    return least < lacking.total;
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
    Shortage lacking = shortage(g);
    if (!lacking.total && !g->machine->is_in_order) return false;

    find_lazy_instructions(g);
    add_ordering_edges(g);
    bool has_changed = lacking.total && fit_in_registers(g, lacking);
    if (g->machine->is_in_order) {
        order_for_latency(g);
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
