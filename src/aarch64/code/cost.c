// What a trip of a loop costs, by the model of cores.c, for --remarks.
//
// A core that reorders is held back by one of three things: how many instructions it can start in a cycle, its busiest
// pipes, or a chain of results from each trip to the next. A core that does not is simulated. Every load is taken to
// hit the cache, and every branch to be foreseen.
#include "aarch64/code/code.h"

// The simulation runs twice as many trips, and times the second half. A chain that repeats only every few trips has
// then settled.
enum { TIMED_TRIPS = 4 };

enum { FLAGS = FIRST_SLOT }; // their place among the registers

typedef Span(const A64Inst) A64Trip;

static const char *const unit_names[UNIT_COUNT] = {
    [UNIT_INTEGER] = "the integer pipes",
    [UNIT_INTEGER_MULTIPLY] = "the pipes for integer products, predicates and moves to vectors",
    [UNIT_BRANCH] = "the branch pipes",
    [UNIT_LOAD] = "the load pipes",
    [UNIT_STORE] = "the store pipes",
    [UNIT_VECTOR] = "the vector pipes",
    [UNIT_VECTOR_LOW] = "the vector pipes that divide, convert and multiply integers",
    [UNIT_VECTOR_HIGH] = "the vector pipes that shift",
};

static bool is_instruction(const A64Inst *inst) { return a64_row(inst->op)->work != WORK_NONE; }
static bool has_result(const A64Inst *inst) {
    return inst->type.form != FORM_NONE && !(a64_traits(inst->op) & LIR_WRITES);
}

static Timing timing_of(const A64Core *core, const A64Inst *inst) {
    bool is_zero = inst->op == A64_MOVI && !inst->imm;
    A64Work work = is_zero ? WORK_ZERO : a64_work_of(inst->op, inst->type, inst->from);
    Timing timing = a64_timing(core, work, a64_is_tied(inst->op, inst->type, inst->high));
    if (inst->op == A64_LDP) timing.busy *= 2;
    return timing;
}

// The cycles for which a trip keeps each pipe of a unit busy, with the work that no other pipe can take.
static double unit_cycles(const A64Core *core, A64Trip trip, A64Unit unit) {
    PipeSet pipes = core->pipes[unit];
    int busy = 0;
    for (const A64Inst *inst = trip.at; inst < trip.at + trip.count; inst++) {
        Timing timing = timing_of(core, inst);
        if (timing.pipes[0] && !(timing.pipes[0] & ~pipes)) busy += timing.busy;
        if (timing.pipes[1] && !(timing.pipes[1] & ~pipes)) busy++;
    }
    return busy ? (double)busy / __builtin_popcount(pipes) : 0;
}

// On a core that reorders, an instruction that takes two pipes, or one pipe twice, is split in two.
static double issue_cycles(const A64Core *core, A64Trip trip) {
    int slots = 0;
    for (const A64Inst *inst = trip.at; inst < trip.at + trip.count; inst++) {
        Timing timing = timing_of(core, inst);
        bool is_split = !core->is_in_order && (timing.pipes[1] || timing.busy == 2);
        slots += is_instruction(inst) + is_split;
    }
    return (double)slots / core->issue_width;
}

// The instruction that last wrote a register.
typedef struct {
    int start;
    Timing timing;
} A64Writer;

static int operands_ready(const A64Writer *writers, const A64Inst *inst, Timing timing) {
    int ready = 0;
    int first = inst->op == A64_LDP ? 1 : 0; // its first operand is a second result
    for (int i = first; i < inst->count; i++) {
        A64Writer writer = writers[inst->operands[i]];
        ready = (int)max64(ready, writer.start + latency_between(writer.timing, timing, i));
    }
    if (a64_traits(inst->op) & READS_FLAGS) ready = (int)max64(ready, writers[FLAGS].start + 1);
    return ready;
}

// The cycles of a trip. Each instruction waits for its operands and, on a core that does not reorder, for its turn.
static double simulated_cycles(const A64Core *core, A64Trip trip) {
    A64Writer writers[FLAGS + 1] = {0};
    A64Writer halfway[FLAGS + 1];
    IssueState state = {.width = core->issue_width};
    for (int n = 0; n < 2 * TIMED_TRIPS; n++) {
        if (n == TIMED_TRIPS) memcpy(halfway, writers, sizeof writers);
        for (const A64Inst *inst = trip.at; inst < trip.at + trip.count; inst++) {
            if (!is_instruction(inst)) continue;
            A64Writer writer = {.timing = timing_of(core, inst)};
            writer.start = operands_ready(writers, inst, writer.timing);
            if (core->is_in_order) writer.start = lir_issue(&state, writer.timing, writer.start);
            if (has_result(inst)) writers[inst->to] = writer;
            if (inst->op == A64_LDP) writers[inst->operands[0]] = writer;
            if (a64_traits(inst->op) & SETS_FLAGS) writers[FLAGS] = writer;
        }
    }
    int64_t slowest = 0;
    for (int i = 0; i < COUNT_OF(writers); i++) slowest = max64(slowest, writers[i].start - halfway[i].start);
    return (double)slowest / TIMED_TRIPS;
}

typedef struct {
    double cycles;
    const char *cause;
} A64Bound;

static void raise_bound(A64Bound *bound, double cycles, const char *cause) {
    if (cycles > bound->cycles) *bound = (A64Bound){cycles, cause};
}

// In tenths, as printf's point follows the locale.
static const char *decimal(Arena *arena, double number) {
    long long tenths = (long long)(10 * number + 0.5);
    if (tenths % 10 == 0) return arena_printf(arena, "%lld", tenths / 10).at;
    return arena_printf(arena, "%lld.%lld", tenths / 10, tenths % 10).at;
}

static void remark_on_loop(const A64Code *code, A64Trip trip, int copies) {
    const A64Cpu *cpu = a64_target_of(code->fn)->cpu;
    const A64Core *core = cpu->core;
    int instructions = 0;
    int spills = 0;
    int calls = 0;
    int branches = 0;
    bool has_assembly = false;
    for (const A64Inst *inst = trip.at; inst < trip.at + trip.count; inst++) {
        instructions += is_instruction(inst);
        spills += inst->is_spill;
        calls += inst->op == A64_BL || inst->op == A64_BLR;
        has_assembly |= inst->op == A64_ASM_LINE;
        branches += a64_row(inst->op)->work == WORK_BRANCH;
    }

    A64Bound busiest = {0};
    for (A64Unit unit = UNIT_INTEGER; unit < UNIT_COUNT; unit++)
        raise_bound(&busiest, unit_cycles(core, trip, unit), unit_names[unit]);
    A64Bound bound = busiest;
    raise_bound(&bound, issue_cycles(core, trip), "the number of instructions");
    raise_bound(&bound, simulated_cycles(core, trip),
                core->is_in_order ? "waiting for results" : "a chain of results from trip to trip");

    Arena *arena = code->fn->arena;
    Buffer text = {arena};
    put_format(&text, "a trip takes %s cycles in a model of %s, bound by %s: %d instructions, %d spills and reloads",
               decimal(arena, bound.cycles), core->name, bound.cause, instructions, spills);
    if (bound.cause != busiest.cause)
        put_format(&text, "; busiest are %s, for %s", busiest.cause, decimal(arena, busiest.cycles));
    if (copies) put_format(&text, "; it is unrolled, and does %d trips of the source's loop", copies);
    if (branches > calls + 1) put_string(&text, "; every path through the loop is counted");
    if (calls) put_string(&text, "; what it calls is not counted");
    if (has_assembly) put_string(&text, "; each line of inline assembly is counted as one integer instruction");
    diag_report(arena->diag, SEVERITY_REMARK, trip.at[trip.count - 1].loc, "%s", buffer_text(&text).at);
}

// A loop runs from a block's label to a branch back to it. It is innermost if no earlier one ends inside it.
void a64_remark_on_loops(const A64Code *code) {
    int *positions = NEW_ARRAY(code->fn->arena, int, code->label_count); // of the labels so far, plus one
    int last_end = 0;
    for (int i = 0; i < code->insts.count; i++) {
        const A64Inst *inst = &code->insts.at[i];
        if (inst->op == A64_LABEL) positions[inst->label] = i + 1;
        bool goes_to_block =
            a64_row(inst->op)->work == WORK_BRANCH && inst->label && inst->label < code->fn->blocks.count;
        int start = goes_to_block ? positions[inst->label] : 0;
        if (!start) continue;
        if (start > last_end)
            remark_on_loop(code, (A64Trip){&code->insts.at[start], i + 1 - start},
                           code->fn->blocks.at[inst->label].copies);
        last_end = i + 1;
    }
}
