// An order for a core that does not reorder, with other work between each result and its use.
//
//   a = load; x += a * a; b = load; y += b * b           a = load; b = load; x += a * a; y += b * b
//
// It starts from an order that suits the registers, and takes instructions from a window at its front, each time the
// one that the core could start first. One may pass others only if there is a register for its result all the way. So
// the first of the window can always go, and the new order needs no spill that the old one did not.
#include "lir/regalloc/dependences.h"

// Enough for the loads of an unrolled loop's last copy to pass its first. It is also the bound on compile time.
enum { WINDOW = 96 };

// Where registers are few, what comes from far ahead can take those that the work at hand is about to need. So a loop
// is also tried with up to this many held back for the first instruction that wants one, and the fastest order is kept.
enum { MOST_HELD_BACK = 3 };

// For an instruction of the old order.
typedef struct {
    Timing timing;
    int height; // the cycles from its start until all that waits for it has ended
    int ready;  // the cycle in which it has the operands that have been made so far

    // The registers that it takes, less those that it frees, if all before it have run.
    int8_t growth[CLASS_COUNT];
} Candidate;

typedef struct {
    BlockGraph *graph;
    Candidate *candidates;
    int window[WINDOW]; // indices of the first instructions that have not run
    int window_size;
    int held_back;
    int spare[CLASS_COUNT];
    IssueState core;
} LatencyScheduler;

static Candidate *candidate_of(const LatencyScheduler *s, LirValue value) {
    return &s->candidates[s->graph->nodes[value].index];
}

static int latency_of(const LatencyScheduler *s, const Dependence *edge) {
    if (!is_operand(edge)) return 0;
    return latency_between(candidate_of(s, edge->from)->timing, candidate_of(s, edge->to)->timing, edge->operand);
}

static void find_heights(LatencyScheduler *s) {
    const BlockGraph *g = s->graph;
    for (int i = g->order.count - 1; i >= 0; i--) {
        LirValue value = g->order.at[i];
        Candidate *candidate = &s->candidates[i];
        candidate->timing = g->machine->timing(g->fn, lir_inst(g->fn, value));
        candidate->height = candidate->timing.latency;
        for_each_edge_out (edge, g, value)
            candidate->height = (int)max64(candidate->height, latency_of(s, edge) + candidate_of(s, edge->to)->height);
    }
}

// Registers

// Gives a value's register back at the last of its users that has not run, if it dies in this block.
static void credit_last_user(LatencyScheduler *s, LirValue value) {
    const BlockGraph *g = s->graph;
    ScheduleNode *node = &g->nodes[value];
    if (!node->uses_left || node->uses >= OUTLIVES) return;

    // The search is short after the first time: the last user was in the window, and so are all before it.
    int last = -1;
    if (node->last_user < 0) {
        for_each_edge_out (edge, g, value)
            if (is_operand(edge)) last = (int)max64(last, g->nodes[edge->to].index);
    } else {
        for (int w = 0; w < s->window_size; w++) {
            const LirInst *inst = lir_inst(g->fn, g->order.at[s->window[w]]);
            for (int i = 0; i < inst->count; i++)
                if (inst->args[i] == value) last = s->window[w];
        }
    }
    node->last_user = last;
    s->candidates[last].growth[class_of(g->fn, value)]--;
}

static void find_growth(LatencyScheduler *s) {
    const BlockGraph *g = s->graph;
    for (int i = 0; i < g->inputs.count; i++) credit_last_user(s, g->inputs.at[i]);
    for (int i = 0; i < g->order.count; i++) {
        LirValue value = g->order.at[i];
        if (makes_value(g, value)) s->candidates[i].growth[class_of(g->fn, value)]++;
        credit_last_user(s, value);
    }
}

// Choosing

static bool wants_register(const BlockGraph *g, LirValue value) {
    return makes_value(g, value) && !frees_a_register(g, value);
}

// Gives a position in the window. Among those that could start as soon, it is the one that the most waits for.
static int choose(const LatencyScheduler *s) {
    const BlockGraph *g = s->graph;
    int spare[CLASS_COUNT];
    int room[CLASS_COUNT]; // the fewest spare registers at any of the instructions that a candidate would pass
    int held_back[CLASS_COUNT] = {0};
    memcpy(spare, s->spare, sizeof spare);
    memcpy(room, s->spare, sizeof room);

    int best = 0;
    int best_cycle = INT_MAX;
    for (int w = 0; w < s->window_size; w++) {
        LirValue value = g->order.at[s->window[w]];
        const Candidate *candidate = &s->candidates[s->window[w]];
        bool can_run = !g->nodes[value].waiting;
        if (can_run && w > 0 && wants_register(g, value)) {
            RegisterClass class = class_of(g->fn, value);
            can_run = room[class] > held_back[class];
            held_back[class] = s->held_back;
        }
        if (can_run) {
            int cycle = lir_issue_cycle(&s->core, candidate->timing, candidate->ready);
            bool is_higher = candidate->height > s->candidates[s->window[best]].height;
            if (cycle < best_cycle || (cycle == best_cycle && is_higher)) {
                best = w;
                best_cycle = cycle;
            }
        }
        for (int c = 0; c < CLASS_COUNT; c++) {
            spare[c] -= candidate->growth[c];
            room[c] = (int)min64(room[c], spare[c]);
        }
    }
    return best;
}

static void run(LatencyScheduler *s, int index) {
    BlockGraph *g = s->graph;
    LirValue value = g->order.at[index];
    int cycle = lir_issue(&s->core, s->candidates[index].timing, s->candidates[index].ready);
    for_each_edge_out (edge, g, value) {
        Candidate *user = candidate_of(s, edge->to);
        user->ready = (int)max64(user->ready, cycle + latency_of(s, edge));
        g->nodes[edge->to].waiting--;
    }

    if (makes_value(g, value)) s->spare[class_of(g->fn, value)]--;
    for_each_edge_in (edge, g, value)
        if (is_operand(edge) && !--g->nodes[edge->from].uses_left) s->spare[class_of(g->fn, edge->from)]++;
    for_each_edge_in (edge, g, value)
        if (is_operand(edge) && g->nodes[edge->from].last_user == index) credit_last_user(s, edge->from);
}

// Gives the cycles that it takes.
static int order_holding_back(BlockGraph *g, int held_back) {
    int count = g->order.count;
    LatencyScheduler s = {g, NEW_ARRAY(g->fn->arena, Candidate, count), .core = {.width = g->machine->issue_width}};
    s.held_back = held_back;
    restart_graph(g);
    count_spare_registers(g, s.spare);
    find_heights(&s);
    find_growth(&s);

    LirList order = {0};
    array_reserve(g->fn->arena, &order, count);
    for (int next = 0; order.count < count;) {
        while (s.window_size < WINDOW && next < count) s.window[s.window_size++] = next++;
        int chosen = choose(&s);
        int index = s.window[chosen];
        s.window_size--;
        memmove(&s.window[chosen], &s.window[chosen + 1], (size_t)(s.window_size - chosen) * sizeof *s.window);
        run(&s, index);
        order.at[order.count++] = g->order.at[index];
    }
    g->order = order;
    return s.core.finished;
}

void order_for_latency(BlockGraph *g) {
    LirList given = g->order;
    LirList best = given;
    int least = INT_MAX;
    bool is_in_loop = g->fn->blocks.at[g->block].loop != NO_BLOCK;
    for (int held_back = 0; held_back <= (is_in_loop ? MOST_HELD_BACK : 0); held_back++) {
        g->order = given;
        int cycles = order_holding_back(g, held_back);
        if (cycles >= least) continue;
        least = cycles;
        best = g->order;
    }
    g->order = best;
}
