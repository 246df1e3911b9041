// A block that does not fit in the registers is put in a new order, which is kept if it is better.
//
// Instructions are of two kinds. A lazy one, such as a load or a shuffle of loads, runs when another needs it, or as
// soon as running it frees a register. Among the first few of the others that could run, the next is the one that
// makes the fewest values, lazy ones included, for how near it brings its operands to their last use.
// Writes and fences keep their order. A read stays after them all, and sinks until one of them may overlap it.
#include "lir/regalloc/schedule.h"

enum {
    WINDOW = 32,         // candidates for each pick
    WINDOW_WORDS = 64,   // of `ready`, searched for them
    MAX_LAZY_DEPTH = 6,  // which bounds the recursion here
    MAX_ESTIMATED = 48,  // instructions that the cost of a candidate looks at
    MAX_PASSED = 128,    // writes that a read sinks past
    ONE_REGISTER = 1024, // as a cost
    OUTLIVES = 1 << 24,  // uses that stand for those after the block
    FOR_CONSTANTS = 4,   // registers: the peaks of liveness leave constants out
};

// `to` must wait for `from`. Links are indices into `edges`, where 0 ends a list.
typedef struct {
    LirValue from, to;
    int next_out, next_in;
    bool is_operand;
} Edge;

typedef struct {
    int block; // for which the rest holds, plus one
    int index; // in the block's old order; -1 for a value from elsewhere
    int edges_in, edges_out;
    int waiting; // edges from what has not run
    int blocked; // edges from what can be had only through a pick
    int uses, uses_left;
    int visit, depth;
    bool is_lazy, is_updated, has_run;
} Node;

typedef struct {
    LirFunction *fn;
    const Machine *machine;
    const Liveness *live;
    int block;
    LirList old, order;
    LirList inputs; // values from elsewhere that need a register
    LirList worth_trying;
    Node *nodes;
    Array(Edge) edges;
    uint64_t *ready; // a bit for each index
    int first_ready_word, visit, budget;
} Scheduler;

#define for_each_edge_in(edge, s, value) \
    for (const Edge *edge = &(s)->edges.at[(s)->nodes[value].edges_in]; edge->to; edge = &(s)->edges.at[edge->next_in])
#define for_each_edge_out(edge, s, value)                                          \
    for (const Edge *edge = &(s)->edges.at[(s)->nodes[value].edges_out]; edge->to; \
         edge = &(s)->edges.at[edge->next_out])

static bool makes_value(const Scheduler *s, LirValue value) { return s->nodes[value].uses > 0; }

static void add_edge(Scheduler *s, LirValue from, LirValue to, bool is_operand) {
    Node *source = &s->nodes[from], *target = &s->nodes[to];
    array_push(s->fn->arena, &s->edges, (Edge){from, to, source->edges_out, target->edges_in, is_operand});
    source->edges_out = target->edges_in = s->edges.count - 1;
    if (!source->has_run) target->blocked = ++target->waiting;
}

static void start_node(Scheduler *s, LirValue value, int index) {
    const Life *life = &s->live->lives[value];
    bool outlives = life->end >= s->live->blocks[s->block].exit && is_live_out_of(s->live, value, s->block);
    s->nodes[value] = (Node){s->block + 1, index, .uses = outlives ? OUTLIVES : 0, .has_run = index < 0};
}

// Outside loops a constant is made just before its use, and takes no room to speak of.
static bool add_use(Scheduler *s, LirValue value, int count) {
    if (is_remade(s->live, value) && s->fn->blocks.at[s->block].loop == NO_BLOCK) return false;
    if (s->nodes[value].block != s->block + 1) {
        start_node(s, value, -1);
        array_push(s->fn->arena, &s->inputs, value);
    }
    s->nodes[value].uses += s->nodes[value].uses < OUTLIVES ? count : 0;
    return true;
}

static void add_operands(Scheduler *s) {
    const LirBlock *block = &s->fn->blocks.at[s->block];
    for (int i = 0; i < s->old.count; i++) {
        const LirInst *inst = lir_inst(s->fn, s->old.at[i]);
        start_node(s, s->old.at[i], i);
        for (int a = inst->count - 1; a >= 0; a--)
            if (add_use(s, inst->args[a], 1)) add_edge(s, inst->args[a], s->old.at[i], true);
    }
    const LirInst *exit = lir_inst(s->fn, block->exit);
    for (int a = 0; a < exit->count; a++) add_use(s, exit->args[a], OUTLIVES);
    for (const LirEdge *edge = block->edges; edge < block->edges + block->edge_count; edge++)
        for (int i = 0; i < edge->args.count; i++)
            if (!is_remade(s->live, edge->args.at[i])) add_use(s, edge->args.at[i], OUTLIVES);
}

static int flags_of(const Scheduler *s, LirValue value) { return lir_op_info(s->fn, lir_inst(s->fn, value)->op).flags; }

static bool keeps_its_order(const Scheduler *s, LirValue value) {
    int flags = flags_of(s, value);
    return flags & (LIR_WRITES | LIR_FENCE) || (flags & LIR_READS && lir_inst(s->fn, value)->access.is_volatile);
}

static void add_memory_order(Scheduler *s) {
    LirList ordered = {0};
    for (int i = 0; i < s->old.count; i++)
        if (keeps_its_order(s, s->old.at[i])) array_push(s->fn->arena, &ordered, s->old.at[i]);
    for (int i = 0, next = 0; i < s->old.count; i++) {
        LirValue value = s->old.at[i];
        bool is_ordered = next < ordered.count && ordered.at[next] == value;
        if (!is_ordered && !(flags_of(s, value) & LIR_READS)) continue;
        if (next) add_edge(s, ordered.at[next - 1], value, false);
        next += is_ordered;
        for (int later = next; !is_ordered && later < ordered.count; later++) {
            LirValue other = ordered.at[later];
            if (later - next < MAX_PASSED && !(flags_of(s, other) & LIR_FENCE) &&
                !lir_may_overlap(lir_inst(s->fn, value), lir_inst(s->fn, other)))
                continue;
            add_edge(s, value, other, false);
            break;
        }
    }
}

// What overwrites a parameter for the loop's next round would need a copy if it came before its other uses.
static void keep_update_last(Scheduler *s, LirValue value) {
    LirValue param = s->live->lives[value].goal;
    const LirInst *inst = lir_inst(s->fn, value);
    if (!inst->count || inst->args[0] != param || s->nodes[param].is_updated) return;
    s->nodes[param].is_updated = true;
    for (int at = s->nodes[param].edges_out; at; at = s->edges.at[at].next_out) {
        LirValue user = s->edges.at[at].to;
        if (s->nodes[user].index < s->nodes[value].index) add_edge(s, user, value, false);
    }
}

// What continues an accumulation is never lazy, so that the picks decide how accumulations interleave.
static void find_lazy(Scheduler *s, LirValue value) {
    Node *node = &s->nodes[value];
    if (!node->edges_out || keeps_its_order(s, value)) return;
    bool is_read = flags_of(s, value) & LIR_READS;
    if (s->machine->constraint(lir_inst(s->fn, value)).is_tied) return;
    int depth = 0;
    for_each_edge_in (edge, s, value) {
        const Node *operand = &s->nodes[edge->from];
        if (!is_read && !operand->is_lazy && operand->uses == 1) return;
        if (operand->is_lazy && operand->depth > depth) depth = operand->depth;
    }
    node->depth = depth + 1;
    node->is_lazy = node->depth <= MAX_LAZY_DEPTH;
}

static void unblock_users(Scheduler *s, LirValue value);

static void make_available(Scheduler *s, LirValue value) {
    const Node *node = &s->nodes[value];
    if (node->is_lazy) {
        unblock_users(s, value);
        return;
    }
    s->ready[node->index / 64] |= 1ULL << node->index % 64;
    if (node->index / 64 < s->first_ready_word) s->first_ready_word = node->index / 64;
}

static void unblock_users(Scheduler *s, LirValue value) {
    for_each_edge_out (edge, s, value)
        if (!--s->nodes[edge->to].blocked) make_available(s, edge->to);
}

static void run_alone(Scheduler *s, LirValue value) {
    Node *node = &s->nodes[value];
    node->has_run = true;
    s->order.at[s->order.count++] = value;
    for_each_edge_out (edge, s, value)
        if (!--s->nodes[edge->to].waiting) array_push(s->fn->arena, &s->worth_trying, edge->to);
    for_each_edge_in (edge, s, value) {
        Node *operand = &s->nodes[edge->from];
        if (!edge->is_operand || --operand->uses_left != 1) continue;
        for_each_edge_out (use, s, edge->from)
            if (!s->nodes[use->to].has_run) array_push(s->fn->arena, &s->worth_trying, use->to);
    }
    if (!node->is_lazy) unblock_users(s, value);
}

static bool frees_a_register(const Scheduler *s, LirValue value) {
    for_each_edge_in (edge, s, value)
        if (edge->is_operand && s->nodes[edge->from].uses_left == 1 &&
            class_of(s->fn, edge->from) == class_of(s->fn, value))
            return true;
    return false;
}

static void run(Scheduler *s, LirValue value) {
    for_each_edge_in (edge, s, value)
        if (edge->is_operand && !s->nodes[edge->from].has_run) run(s, edge->from);
    for_each_edge_in (edge, s, value)
        if (!s->nodes[edge->from].has_run) run(s, edge->from);
    if (!s->nodes[value].has_run) run_alone(s, value);
    while (s->worth_trying.count) {
        LirValue other = array_pop(&s->worth_trying);
        const Node *node = &s->nodes[other];
        if (node->is_lazy && !node->has_run && !node->waiting && frees_a_register(s, other)) run_alone(s, other);
    }
}

static int cost_of_running(Scheduler *s, LirValue value) {
    int cost = makes_value(s, value) ? ONE_REGISTER : 0;
    s->nodes[value].visit = s->visit;
    for_each_edge_in (edge, s, value) {
        const Node *operand = &s->nodes[edge->from];
        if (--s->budget < 0) return MAX_ESTIMATED * ONE_REGISTER;
        if (!operand->has_run && operand->visit != s->visit) cost += cost_of_running(s, edge->from);
        if (edge->is_operand) cost -= ONE_REGISTER / operand->uses_left;
    }
    return cost;
}

static LirValue pick(Scheduler *s) {
    while (!s->ready[s->first_ready_word]) s->first_ready_word++;
    int end = (int)min64(s->first_ready_word + WINDOW_WORDS, divide_up(s->old.count, 64));
    int best = 0, least = INT_MAX, seen = 0;
    for (int word = s->first_ready_word; word < end && seen < WINDOW && least > 0; word++) {
        for (uint64_t bits = s->ready[word]; bits && seen < WINDOW && least > 0; bits &= bits - 1, seen++) {
            int index = 64 * word + __builtin_ctzll(bits);
            s->visit++;
            s->budget = MAX_ESTIMATED;
            int cost = cost_of_running(s, s->old.at[index]);
            if (cost >= least) continue;
            least = cost;
            best = index;
        }
    }
    s->ready[best / 64] &= ~(1ULL << best % 64);
    return s->old.at[best];
}

static void renew_uses(Scheduler *s, const LirList *values) {
    for (int i = 0; i < values->count; i++) s->nodes[values->at[i]].uses_left = s->nodes[values->at[i]].uses;
}

// How many registers an order lacks, summed over its instructions.
static int64_t shortage(Scheduler *s, const LirList *order) {
    int spare[CLASS_COUNT];
    for (int c = 0; c < CLASS_COUNT; c++) spare[c] = register_count(s->machine, c);
    for (int i = 0; i < s->inputs.count; i++) spare[class_of(s->fn, s->inputs.at[i])]--;
    renew_uses(s, &s->inputs);
    renew_uses(s, order);
    int64_t total = 0;
    for (int i = 0; i < order->count; i++) {
        LirValue value = order->at[i];
        for_each_edge_in (edge, s, value)
            if (edge->is_operand && !--s->nodes[edge->from].uses_left) spare[class_of(s->fn, edge->from)]++;
        spare[class_of(s->fn, value)] -= makes_value(s, value);
        for (int c = 0; c < CLASS_COUNT; c++) total += max64(0, -spare[c]);
    }
    renew_uses(s, &s->inputs);
    renew_uses(s, order);
    return total;
}

static bool schedule_block(Scheduler *s) {
    Arena *arena = s->fn->arena;
    LirList *insts = &s->fn->blocks.at[s->block].insts;
    array_reserve(arena, &s->old, insts->count);
    array_reserve(arena, &s->order, insts->count);
    for (int i = 0; i < insts->count; i++)
        if (!is_remade(s->live, insts->at[i])) s->old.at[s->old.count++] = insts->at[i];
    array_push(arena, &s->edges, (Edge){0});
    add_operands(s);
    int64_t lacking = shortage(s, &s->old);
    if (!lacking) return false;

    for (int i = 0; i < s->old.count; i++) find_lazy(s, s->old.at[i]);
    add_memory_order(s);
    if (lir_has_fixed_last(s->fn, s->block))
        for (int i = 0; i + 1 < s->old.count; i++)
            if (!s->nodes[s->old.at[i]].edges_out) add_edge(s, s->old.at[i], array_last(&s->old), false);
    for (int i = 0; i < s->old.count; i++) keep_update_last(s, s->old.at[i]);
    s->ready = NEW_ARRAY(arena, uint64_t, divide_up(s->old.count, 64));
    for (int i = 0; i < s->old.count; i++)
        if (!s->nodes[s->old.at[i]].waiting) make_available(s, s->old.at[i]);
    while (s->order.count < s->old.count) run(s, pick(s));
    if (shortage(s, &s->order) >= lacking) return false;

    int remade = 0;
    for (int i = 0; i < insts->count; i++)
        if (is_remade(s->live, insts->at[i])) insts->at[remade++] = insts->at[i];
    memcpy(insts->at + remade, s->order.at, (size_t)s->order.count * sizeof(LirValue));
    return true;
}

static bool may_lack_registers(const Machine *machine, const BlockLife *block) {
    for (int c = 0; c < CLASS_COUNT; c++)
        if (block->peak[c] + FOR_CONSTANTS > register_count(machine, c)) return true;
    return false;
}

bool lir_schedule(LirFunction *fn, const Machine *machine, const Liveness *live) {
    ArenaMark mark = arena_mark(fn->arena);
    Node *nodes = NULL;
    bool changed = false;
    for (int b = 0; b < fn->blocks.count; b++) {
        if (!may_lack_registers(machine, &live->blocks[b])) continue;
        if (!nodes) nodes = NEW_ARRAY(fn->arena, Node, fn->insts.count);
        ArenaMark block_mark = arena_mark(fn->arena);
        changed |= schedule_block(&(Scheduler){fn, machine, live, b, .nodes = nodes});
        arena_release(fn->arena, block_mark);
    }
    arena_release(fn->arena, mark);
    return changed;
}
