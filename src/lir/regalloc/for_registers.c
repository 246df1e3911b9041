// An order for a block that does not fit in the registers.
//
//   a = load; b = load; c = load; d = load           a = load; b = load; x += a * b
//   x += a * b; y += c * d                           c = load; d = load; y += c * d
//
// Instructions are of two kinds. A lazy one, such as a load or a shuffle of loads, runs when another needs it, or as
// soon as running it frees a register. The others are picked: among the first few that could run, the next is the one
// that makes the fewest values, lazy ones included, for how near it brings its operands to their last use. What
// only a later group of results needs is picked early only if it costs nothing.
#include "lir/regalloc/dependences.h"

// Bounds on compile time.
enum {
    WINDOW = 32,        // candidates for each pick
    WINDOW_WORDS = 64,  // of `ready`, searched for them
    MAX_LAZY_DEPTH = 6, // of lazy instructions that feed one another, and so of the recursion here
    MAX_ESTIMATED = 48, // instructions that the cost of a candidate looks at
};

// The cost of a register. One of a class that has enough only breaks ties.
enum { SCARCE_REGISTER = 1 << 14, PLENTIFUL_REGISTER = 1 << 8 };

typedef struct {
    BlockGraph *graph;
    const bool *is_short; // of registers, for each class
    LirList order;
    LirList worth_trying; // instructions that may now free a register

    // For each instruction, by its index in the graph's order.
    int *blocked;    // its edges from what can be had only through a pick
    int *visits;     // the last estimate that counted it
    uint64_t *ready; // a bit: it could be picked

    int first_ready_word; // none before it has a bit set
    int visit, budget;    // of the estimate at hand
} RegisterScheduler;

// Laziness

// What continues an accumulation is never lazy, so that the picks decide how accumulations interleave. Nor is the only
// user of a value that is not: running it costs no register.
static int lazy_depth(const BlockGraph *g, LirValue value) {
    const LirInst *inst = lir_inst(g->fn, value);
    if (!g->nodes[value].edges_out || keeps_its_order(g, value)) return 0;
    Constraint constraint = g->machine->constraint(inst);
    bool accumulates = constraint.is_tied && inst->op != g->machine->copy_op;
    if (accumulates || constraint.uses_flags) return 0;

    bool is_read = lir_op_info(g->fn, inst->op).flags & LIR_READS;
    int deepest = 0;
    for_each_edge_in (edge, g, value) {
        const ScheduleNode *operand = &g->nodes[edge->from];
        if (!is_read && !operand->lazy_depth && operand->uses == 1) return 0;
        deepest = (int)max64(deepest, operand->lazy_depth);
    }
    return deepest < MAX_LAZY_DEPTH ? deepest + 1 : 0;
}

void find_lazy_instructions(BlockGraph *g) {
    for (int i = 0; i < g->order.count; i++)
        g->nodes[g->order.at[i]].lazy_depth = (uint8_t)lazy_depth(g, g->order.at[i]);
}

// Groups

static bool is_result(const BlockGraph *g, LirValue value) {
    const ScheduleNode *node = &g->nodes[value];
    return node->uses >= OUTLIVES || !node->edges_out || keeps_its_order(g, value);
}

// Gives how many there are.
static int find_groups(BlockGraph *g, int group_size) {
    int results = 0;
    for (int i = 0; i < g->order.count; i++) {
        LirValue value = g->order.at[i];
        g->nodes[value].group = is_result(g, value) ? results++ / group_size : INT_MAX;
    }
    for (int i = g->order.count - 1; i >= 0; i--) {
        ScheduleNode *node = &g->nodes[g->order.at[i]];
        for_each_edge_out (edge, g, g->order.at[i]) node->group = (int)min64(node->group, g->nodes[edge->to].group);
    }
    return results / group_size + 1;
}

// No instruction is in a later group than one that waits for it, so this keeps every edge.
static void sort_by_group(BlockGraph *g, int group_size) {
    int groups = find_groups(g, group_size);
    int *starts = NEW_ARRAY(g->fn->arena, int, groups + 1);
    for (int i = 0; i < g->order.count; i++) starts[g->nodes[g->order.at[i]].group + 1]++;
    for (int group = 0; group < groups; group++) starts[group + 1] += starts[group];

    LirValue *sorted = NEW_ARRAY(g->fn->arena, LirValue, g->order.count);
    for (int i = 0; i < g->order.count; i++) sorted[starts[g->nodes[g->order.at[i]].group]++] = g->order.at[i];
    g->order = (LirList){sorted, g->order.count, g->order.count};
}

static int group_at(const RegisterScheduler *s, int index) { return s->graph->nodes[s->graph->order.at[index]].group; }
static int index_of(const RegisterScheduler *s, LirValue value) { return s->graph->nodes[value].index; }
static bool is_lazy(const RegisterScheduler *s, LirValue value) { return s->graph->nodes[value].lazy_depth > 0; }
static bool has_run(const RegisterScheduler *s, LirValue value) { return s->graph->nodes[value].has_run; }

// What can be picked

static void unblock_users(RegisterScheduler *s, LirValue value);

// A lazy instruction that could run is as good as one that has.
static void make_available(RegisterScheduler *s, LirValue value) {
    if (is_lazy(s, value)) {
        unblock_users(s, value);
        return;
    }
    int index = index_of(s, value);
    s->ready[index / 64] |= 1ULL << index % 64;
    s->first_ready_word = (int)min64(s->first_ready_word, index / 64);
}

static void unblock_users(RegisterScheduler *s, LirValue value) {
    for_each_edge_out (edge, s->graph, value)
        if (!--s->blocked[index_of(s, edge->to)]) make_available(s, edge->to);
}

// Running

static void note_remaining_users(RegisterScheduler *s, LirValue value) {
    for_each_edge_out (edge, s->graph, value)
        if (!has_run(s, edge->to)) array_push(s->graph->fn->arena, &s->worth_trying, edge->to);
}

static void run_alone(RegisterScheduler *s, LirValue value) {
    BlockGraph *g = s->graph;
    g->nodes[value].has_run = true;
    s->order.at[s->order.count++] = value;
    for_each_edge_out (edge, g, value)
        if (!--g->nodes[edge->to].waiting) array_push(g->fn->arena, &s->worth_trying, edge->to);
    for_each_edge_in (edge, g, value)
        if (is_operand(edge) && --g->nodes[edge->from].uses_left == 1) note_remaining_users(s, edge->from);
    if (!is_lazy(s, value)) unblock_users(s, value);
}

// Runs an instruction, with the lazy ones that it needs before it, and those that then cost nothing after it.
static void run(RegisterScheduler *s, LirValue value) {
    const BlockGraph *g = s->graph;
    for_each_edge_in (edge, g, value)
        if (is_operand(edge) && !has_run(s, edge->from)) run(s, edge->from);
    for_each_edge_in (edge, g, value)
        if (!has_run(s, edge->from)) run(s, edge->from);
    if (!has_run(s, value)) run_alone(s, value);

    while (s->worth_trying.count) {
        LirValue other = array_pop(&s->worth_trying);
        bool can_run = !has_run(s, other) && !g->nodes[other].waiting;
        if (can_run && is_lazy(s, other) && frees_a_register(g, other)) run_alone(s, other);
    }
}

// Picking

static int register_cost(const RegisterScheduler *s, LirValue value) {
    return s->is_short[class_of(s->graph->fn, value)] ? SCARCE_REGISTER : PLENTIFUL_REGISTER;
}

// A use of an operand that has n left earns back an n-th of its register.
static int cost_of_running(RegisterScheduler *s, LirValue value) {
    const BlockGraph *g = s->graph;
    int cost = makes_value(g, value) ? register_cost(s, value) : 0;
    s->visits[index_of(s, value)] = s->visit;
    for_each_edge_in (edge, g, value) {
        const ScheduleNode *source = &g->nodes[edge->from];
        if (--s->budget < 0) return MAX_ESTIMATED * SCARCE_REGISTER;
        if (!source->has_run && s->visits[source->index] != s->visit) cost += cost_of_running(s, edge->from);
        if (is_operand(edge)) cost -= register_cost(s, edge->from) / source->uses_left;
    }
    return cost;
}

static int estimate(RegisterScheduler *s, int index) {
    s->visit++;
    s->budget = MAX_ESTIMATED;
    return cost_of_running(s, s->graph->order.at[index]);
}

// The first candidate that costs nothing, or else the cheapest.
static int best_candidate(RegisterScheduler *s) {
    while (!s->ready[s->first_ready_word]) s->first_ready_word++;
    int end = (int)min64(s->first_ready_word + WINDOW_WORDS, divide_up(s->graph->order.count, 64));
    int best = 64 * s->first_ready_word + __builtin_ctzll(s->ready[s->first_ready_word]);
    int group = group_at(s, best);
    int least = INT_MAX;
    int seen = 0;
    for (int word = s->first_ready_word; word < end; word++) {
        for (uint64_t bits = s->ready[word]; bits; bits &= bits - 1) {
            int index = 64 * word + __builtin_ctzll(bits);
            int cost = estimate(s, index);
            if (cost < least && (cost <= 0 || group_at(s, index) == group)) {
                least = cost;
                best = index;
            }
            if (least <= 0 || ++seen == WINDOW) return best;
        }
    }
    return best;
}

void order_for_registers(BlockGraph *g, const bool *is_short, int group_size) {
    Arena *arena = g->fn->arena;
    int count = g->order.count;
    RegisterScheduler s = {g, is_short};
    s.blocked = NEW_ARRAY(arena, int, count);
    s.visits = NEW_ARRAY(arena, int, count);
    s.ready = NEW_ARRAY(arena, uint64_t, divide_up(count, 64));
    array_reserve(arena, &s.order, count);

    sort_by_group(g, group_size);
    restart_graph(g);
    for (int i = 0; i < count; i++) s.blocked[i] = g->nodes[g->order.at[i]].waiting;
    for (int i = 0; i < count; i++)
        if (!g->nodes[g->order.at[i]].waiting) make_available(&s, g->order.at[i]);
    while (s.order.count < count) {
        int index = best_candidate(&s);
        s.ready[index / 64] &= ~(1ULL << index % 64);
        run(&s, g->order.at[index]);
    }
    g->order = s.order;
}
