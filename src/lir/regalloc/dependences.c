#include "lir/regalloc/dependences.h"

#include "lir/analysis/memory.h"

enum { MAX_PASSED = 128 }; // writes that a read is compared with: a bound on compile time

static void add_edge(BlockGraph *g, LirValue from, LirValue to, int operand) {
    ScheduleNode *source = &g->nodes[from];
    ScheduleNode *target = &g->nodes[to];
    array_push(g->fn->arena, &g->edges, (Dependence){from, to, source->edges_out, target->edges_in, operand});
    source->edges_out = target->edges_in = g->edges.count - 1;
}

// Operands

static void start_node(BlockGraph *g, LirValue value, int index) {
    bool reaches_exit = g->live->lives[value].end >= g->live->blocks[g->block].exit;
    bool outlives = reaches_exit && is_live_out_of(g->live, value, g->block);
    g->nodes[value] = (ScheduleNode){g->block + 1, index, .uses = outlives ? OUTLIVES : 0};
}

// Outside loops a constant is made just before its use, and takes no room to speak of. Gives false for such a one.
static bool add_use(BlockGraph *g, LirValue value, int count) {
    if (is_remade(g->live, value) && g->fn->blocks.at[g->block].loop == NO_BLOCK) return false;
    ScheduleNode *node = &g->nodes[value];
    if (node->block != g->block + 1) {
        start_node(g, value, -1);
        array_push(g->fn->arena, &g->inputs, value);
    }
    if (node->uses < OUTLIVES) node->uses += count;
    return true;
}

void add_operand_edges(BlockGraph *g) {
    const LirBlock *block = &g->fn->blocks.at[g->block];
    array_push(g->fn->arena, &g->edges, (Dependence){0});
    array_reserve(g->fn->arena, &g->order, block->insts.count);
    for (int i = 0; i < block->insts.count; i++) {
        LirValue value = block->insts.at[i];
        if (is_remade(g->live, value)) continue;
        start_node(g, value, g->order.count);
        g->order.at[g->order.count++] = value;
        const LirInst *inst = lir_inst(g->fn, value);
        if (inst->op == g->machine->copy_op && is_made_for_free(g->fn, inst->args[0])) continue; // from no register
        for (int a = inst->count - 1; a >= 0; a--)
            if (add_use(g, inst->args[a], 1)) add_edge(g, inst->args[a], value, a);
    }

    const LirInst *exit = lir_inst(g->fn, block->exit);
    for (int a = 0; a < exit->count; a++) add_use(g, exit->args[a], OUTLIVES);
    for (const LirEdge *edge = block->edges; edge < block->edges + block->edge_count; edge++)
        for (int i = 0; i < edge->args.count; i++)
            if (!is_remade(g->live, edge->args.at[i])) add_use(g, edge->args.at[i], OUTLIVES);
}

// Memory

static int flags_of(const BlockGraph *g, LirValue value) {
    return lir_op_info(g->fn, lir_inst(g->fn, value)->op).flags;
}

bool keeps_its_order(const BlockGraph *g, LirValue value) {
    int flags = flags_of(g, value);
    if (flags & (LIR_WRITES | LIR_FENCE)) return true;
    return flags & LIR_READS && lir_inst(g->fn, value)->access.is_volatile;
}

// The nearest of the writes and fences that a read cannot pass, going from the one at `from` by `step`; or 0.
static LirValue obstacle_for(const BlockGraph *g, LirValue read, LirList ordered, int from, int step) {
    for (int i = from; i >= 0 && i < ordered.count; i += step) {
        LirValue other = ordered.at[i];
        if ((i - from) * step == MAX_PASSED || flags_of(g, other) & LIR_FENCE) return other;
        if (lir_may_overlap(lir_inst(g->fn, read), lir_inst(g->fn, other))) return other;
    }
    return 0;
}

static void order_accesses(BlockGraph *g) {
    LirList ordered = {0};
    for (int i = 0; i < g->order.count; i++)
        if (keeps_its_order(g, g->order.at[i])) array_push(g->fn->arena, &ordered, g->order.at[i]);

    int passed = 0; // of those
    for (int i = 0; i < g->order.count; i++) {
        LirValue value = g->order.at[i];
        bool is_ordered = passed < ordered.count && ordered.at[passed] == value;
        if (!is_ordered && !(flags_of(g, value) & LIR_READS)) continue;
        LirValue before = passed ? ordered.at[passed - 1] : 0;
        if (!is_ordered && g->machine->is_in_order) before = obstacle_for(g, value, ordered, passed - 1, -1);
        if (before) add_edge(g, before, value, NO_OPERAND);

        LirValue after = is_ordered ? 0 : obstacle_for(g, value, ordered, passed, 1);
        if (after) add_edge(g, value, after, NO_OPERAND);
        passed += is_ordered;
    }
}

// Flags and registers

// What spoils the flags stays between the same two of their users, in any order with its like.
static void order_flags(BlockGraph *g) {
    LirValue last_user = 0;
    LirList spoilers = {0}; // since then
    for (int i = 0; i < g->order.count; i++) {
        LirValue value = g->order.at[i];
        Constraint constraint = g->machine->constraint(lir_inst(g->fn, value));
        if (!constraint.uses_flags && !constraint.spoils_flags) continue;
        if (last_user) add_edge(g, last_user, value, NO_OPERAND);
        if (constraint.spoils_flags) {
            array_push(g->fn->arena, &spoilers, value);
            continue;
        }
        while (spoilers.count) add_edge(g, array_pop(&spoilers), value, NO_OPERAND);
        last_user = value;
    }
}

// Whether an instruction is meant to take the register of its first operand: as a parameter's value for the next trip,
// or because it is tied and the other users have been given copies.
static bool overwrites_operand(const BlockGraph *g, LirValue value) {
    const LirInst *inst = lir_inst(g->fn, value);
    if (!inst->count || g->nodes[inst->args[0]].block != g->block + 1) return false;
    if (inst->args[0] == g->live->lives[value].goal) return true;
    return g->machine->is_in_order && inst->op != g->machine->copy_op && g->machine->constraint(inst).is_tied;
}

// It would need a copy if it came before the operand's other users.
static void keep_update_last(BlockGraph *g, LirValue value) {
    if (!overwrites_operand(g, value)) return;
    ScheduleNode *operand = &g->nodes[lir_inst(g->fn, value)->args[0]];
    if (operand->is_overwritten) return;
    operand->is_overwritten = true;
    for (int at = operand->edges_out; at; at = g->edges.at[at].next_out) { // by index, as the edges grow
        LirValue user = g->edges.at[at].to;
        if (g->nodes[user].index < g->nodes[value].index) add_edge(g, user, value, NO_OPERAND);
    }
}

// A core that reorders can fuse a comparison with the branch that follows it.
static void keep_comparison_last(BlockGraph *g) {
    const LirInst *exit = lir_inst(g->fn, g->fn->blocks.at[g->block].exit);
    if (g->machine->is_in_order || !g->order.count || !g->machine->constraint(exit).uses_flags) return;
    for (int i = 0; i + 1 < g->order.count; i++)
        if (!g->nodes[g->order.at[i]].edges_out) add_edge(g, g->order.at[i], array_last(&g->order), NO_OPERAND);
}

void add_ordering_edges(BlockGraph *g) {
    order_accesses(g);
    order_flags(g);
    keep_comparison_last(g);
    for (int i = 0; i < g->order.count; i++) keep_update_last(g, g->order.at[i]);
}

bool frees_a_register(const BlockGraph *g, LirValue value) {
    for_each_edge_in (edge, g, value) {
        bool is_last_use = is_operand(edge) && g->nodes[edge->from].uses_left == 1;
        if (is_last_use && class_of(g->fn, edge->from) == class_of(g->fn, value)) return true;
    }
    return false;
}

void restart_graph(BlockGraph *g) {
    for (int i = 0; i < g->inputs.count; i++) {
        ScheduleNode *node = &g->nodes[g->inputs.at[i]];
        node->uses_left = node->uses;
        node->has_run = true;
        node->last_user = -1;
    }
    for (int i = 0; i < g->order.count; i++) {
        ScheduleNode *node = &g->nodes[g->order.at[i]];
        node->index = i;
        node->uses_left = node->uses;
        node->has_run = false;
        node->last_user = -1;
        node->waiting = 0;
        for_each_edge_in (edge, g, g->order.at[i]) node->waiting += g->nodes[edge->from].index >= 0;
    }
}

void count_spare_registers(const BlockGraph *g, int *spare) {
    for (int c = 0; c < CLASS_COUNT; c++) spare[c] = register_count(g->machine, c);
    for (int i = 0; i < g->inputs.count; i++) spare[class_of(g->fn, g->inputs.at[i])]--;
}
