// Assigning registers, in one walk forward over the blocks.
//
// A value lies in one register at a time, or in none. When a class is full, the value whose next use is furthest gives
// up its register. A block starts as its last earlier predecessor ends, and a loop starts with what it uses in
// registers and with room for what it makes. A value prefers the register of the parameter that it becomes, and others
// avoid those of the loop at hand, so accumulators never move.
#include "lir/regalloc/assignment.h"
#include "lir/regalloc/schedule.h"

enum { MAX_GOAL_CHAIN = 8 };

typedef struct {
    Assignment out;
    int block, position;
    const int *next_call; // among the positions of calls
    int *cursors;         // for each value, how many of its uses are known to have passed
    int8_t *registers;    // for each value, or NOWHERE
    int8_t *favourites;   // the register to come back to, or that a parameter is expected in
    int *wanted_by;       // the last loop that was found to use each value
    LirValue holders[FIRST_SLOT];
    RegisterSet held[CLASS_COUNT];
    RegisterSet locked[CLASS_COUNT];     // by the instruction at hand
    RegisterSet (*carried)[CLASS_COUNT]; // by the parameters of each loop
} Assigner;

static const Life *life_of(const Assigner *a, LirValue value) { return &a->out.live.lives[value]; }

static void hold(Assigner *a, LirValue value, Place place) {
    a->holders[place] = value;
    a->registers[value] = (int8_t)place;
    a->held[place / CLASS_SIZE] |= register_bit(place);
}

static void release(Assigner *a, LirValue value) {
    Place place = (Place)a->registers[value];
    if (place == NOWHERE) return;
    a->held[place / CLASS_SIZE] &= ~register_bit(place);
    a->registers[value] = NOWHERE;
}

static void evict(Assigner *a, LirValue value) {
    a->out.is_spilled[value] = !is_remade(&a->out.live, value);
    release(a, value);
}

static Place source_of(const Assigner *a, LirValue value) {
    return a->registers[value] == NOWHERE ? OUT_OF_REGISTERS : (Place)a->registers[value];
}

static void add_step(Assigner *a, Step step) { array_push(a->out.fn->arena, &a->out.steps, step); }

// Uses

static const int *next_use(Assigner *a, LirValue value) {
    const int *uses = &a->out.live.uses[life_of(a, value)->first_use];
    while (uses[a->cursors[value]] <= a->position) a->cursors[value]++;
    return &uses[a->cursors[value]];
}

static bool dies_here(Assigner *a, LirValue value) {
    return *next_use(a, value) > a->out.live.blocks[a->block].exit && !is_live_out_of(&a->out.live, value, a->block);
}

// How little is lost by evicting a value: the distance to its next use, which may be in the loop's next round.
static int64_t remoteness(Assigner *a, LirValue value) {
    const int *use = next_use(a, value);
    int64_t distance = (int64_t)*use - a->position;
    int loop = a->out.fn->blocks.at[a->block].loop;
    if (loop != NO_BLOCK && *use > loop_exit(&a->out.live, loop) && a->cursors[value]) {
        int start = a->out.live.blocks[loop].start;
        if (use[-1] > start) distance = loop_exit(&a->out.live, loop) - a->position + use[-1] - start;
    }
    bool needs_no_store = a->out.is_spilled[value] || is_remade(&a->out.live, value);
    return needs_no_store ? 2 * distance : distance;
}

// Choosing registers

static RegisterSet free_registers(const Assigner *a, RegisterClass class) {
    return allocatable(a->out.machine, class) & ~a->held[class];
}

static RegisterSet narrowed(RegisterSet set, RegisterSet preferred) { return set & preferred ? set & preferred : set; }

static RegisterSet favourite_set(const Assigner *a, LirValue value) {
    for (int i = 0; value && i < MAX_GOAL_CHAIN; i++, value = life_of(a, value)->goal)
        if (a->favourites[value] != NOWHERE) return register_bit(a->favourites[value]);
    return 0;
}

static bool can_outlive_calls(const Assigner *a, LirValue value) {
    return lir_type(a->out.fn, value).form == FORM_SCALAR && !is_remade(&a->out.live, value);
}

static Place best_register(const Assigner *a, LirValue value, RegisterSet choices) {
    RegisterClass class = class_of(a->out.fn, value);
    const RegisterFile *file = &a->out.machine->files[class];
    int loop = a->out.fn->blocks.at[a->block].loop;
    if (life_of(a, value)->end > *a->next_call && can_outlive_calls(a, value))
        choices = narrowed(choices, file->preserved);
    choices = narrowed(choices, favourite_set(a, value));
    choices = narrowed(choices, ~life_of(a, value)->unwanted);
    if (loop != NO_BLOCK) choices = narrowed(choices, ~a->carried[loop][class]);
    for (int tier = 0; tier < REGISTER_TIERS; tier++) choices = narrowed(choices, file->tiers[tier]);
    return register_place(class, __builtin_ctz(choices));
}

// A free register among `allowed`, for which another value may have to be evicted.
static Place find_register(Assigner *a, LirValue value, RegisterSet allowed) {
    RegisterClass class = class_of(a->out.fn, value);
    allowed &= allocatable(a->out.machine, class) & ~a->locked[class];
    assert(allowed);
    if (allowed & ~a->held[class]) return best_register(a, value, allowed & ~a->held[class]);
    Place victim = NOWHERE;
    int64_t furthest = -1;
    for_each_register (number, allowed) {
        int64_t distance = remoteness(a, a->holders[register_place(class, number)]);
        if (distance <= furthest) continue;
        furthest = distance;
        victim = register_place(class, number);
    }
    evict(a, a->holders[victim]);
    return victim;
}

// Instructions

static void lock(Assigner *a, LirValue value) {
    Place place = (Place)a->registers[value];
    if (place != NOWHERE) a->locked[place / CLASS_SIZE] |= register_bit(place);
}

static void fetch(Assigner *a, LirValue value, RegisterSet allowed) {
    Place from = source_of(a, value);
    if (from == OUT_OF_REGISTERS || !(register_bit(from) & allowed)) {
        Place to = find_register(a, value, allowed);
        if (from != OUT_OF_REGISTERS) a->locked[from / CLASS_SIZE] &= ~register_bit(from);
        release(a, value);
        hold(a, value, to);
        add_step(a, (Step){value, to, from});
    }
    lock(a, value);
}

static void define(Assigner *a, LirValue value, Place place) {
    if (!life_of(a, value)->end) return;
    hold(a, value, place);
    a->favourites[value] = (int8_t)place;
}

// Zeros and undefined values cost less to make than to copy.
static bool is_made_for_free(const LirFunction *fn, LirValue value) {
    const LirInst *inst = lir_inst(fn, value);
    return inst->op == LIR_UNDEF || (inst->op == LIR_CONST && !inst->imm && !inst->high);
}

static void swap_if_better(Assigner *a, LirValue value, LirValue *args) {
    bool second_is_at_goal =
        a->registers[args[1]] != NOWHERE && favourite_set(a, value) == register_bit(a->registers[args[1]]);
    if (!dies_here(a, args[1]) || (dies_here(a, args[0]) && !second_is_at_goal)) return;
    LirValue first = args[0];
    args[0] = args[1];
    args[1] = first;
}

// The register of a tied result, with its first operand in it.
static Place overwritable_operand(Assigner *a, LirValue value, const LirInst *inst) {
    LirValue first = inst->args[0];
    Place from = source_of(a, first);
    if (from != OUT_OF_REGISTERS && dies_here(a, first)) return from;
    memset(a->locked, 0, sizeof a->locked);
    for (int i = 1; i < inst->count; i++) lock(a, inst->args[i]);
    Place to = find_register(a, value, ALL_REGISTERS);
    if (to != from) add_step(a, (Step){first, to, is_made_for_free(a->out.fn, first) ? OUT_OF_REGISTERS : from});
    return to;
}

static void assign_instruction(Assigner *a, LirValue value) {
    const LirFunction *fn = a->out.fn;
    const LirInst *inst = lir_inst(fn, value);
    int flags = lir_op_info(fn, inst->op).flags, last = inst->count - 1;
    Constraint constraint = a->out.machine->constraint(inst);
    assert(inst->count <= MAX_REGISTER_OPERANDS);
    if (constraint.is_tied && flags & LIR_COMMUTES) swap_if_better(a, value, inst->args);

    Step step = {value, NOWHERE, NOWHERE};
    for (int i = 0; i <= last; i++) lock(a, inst->args[i]);
    for (int i = last; i >= (int)constraint.is_tied; i--) {
        fetch(a, inst->args[i], i == last ? constraint.last_operand : ALL_REGISTERS);
        step.operands[i] = (uint8_t)a->registers[inst->args[i]];
    }
    if (constraint.is_tied) {
        step.to = overwritable_operand(a, value, inst);
        step.operands[0] = (uint8_t)step.to;
    }
    memset(a->locked, 0, sizeof a->locked);
    if (value != fn->blocks.at[a->block].exit)
        for (int i = 0; i <= last; i++)
            if (dies_here(a, inst->args[i])) release(a, inst->args[i]);
    if (inst->type.form != FORM_NONE && !(flags & LIR_WRITES)) {
        if (!constraint.is_tied) step.to = find_register(a, value, ALL_REGISTERS);
        define(a, value, step.to);
    }
    add_step(a, step);
}

// What lives on after a call goes to a preserved register, or else is evicted.
static void clear_for_call(Assigner *a) {
    for (int c = 0; c < CLASS_COUNT; c++) {
        RegisterSet preserved = a->out.machine->files[c].preserved, spare = preserved & free_registers(a, c);
        for_each_register (number, a->held[c]) {
            Place from = register_place(c, number), to = from;
            LirValue value = a->holders[from];
            bool stays = preserved & register_bit(number);
            if (dies_here(a, value)) {
                release(a, value);
            } else if (!can_outlive_calls(a, value) || (!stays && (!spare || a->out.is_spilled[value]))) {
                evict(a, value);
            } else {
                if (!stays) to = register_place(c, __builtin_ctz(spare));
                spare &= ~register_bit(to);
                release(a, value);
                hold(a, value, to);
                add_step(a, (Step){value, to, from});
            }
        }
    }
}

static void assign_call_or_return(Assigner *a, LirValue value) {
    const LirFunction *fn = a->out.fn;
    const LirInst *inst = lir_inst(fn, value);
    int first = a->out.steps.count, taken[CLASS_COUNT] = {0};
    for (int i = 0; i < inst->count; i++)
        add_step(a, (Step){inst->args[i], next_argument_place(fn, inst->args[i], taken), source_of(a, inst->args[i])});
    clear_for_call(a);
    if (a->out.steps.count > first) array_push(fn->arena, &a->out.handovers, (StepRange){first, a->out.steps.count});
    bool has_result = inst->op == LIR_CALL && inst->type.form != FORM_NONE;
    Place result = has_result ? register_place(class_of(fn, value), 0) : NOWHERE;
    if (has_result) define(a, value, result);
    add_step(a, (Step){value, result, NOWHERE});
    a->next_call += *a->next_call == a->position;
}

// Blocks

static Holdings snapshot(const Assigner *a) {
    int count = 0;
    for (int c = 0; c < CLASS_COUNT; c++) count += __builtin_popcount(a->held[c]);
    Holdings holdings = {NEW_ARRAY(a->out.fn->arena, Holding, count), 0};
    for (int c = 0; c < CLASS_COUNT; c++)
        for_each_register (number, a->held[c])
            holdings.at[holdings.count++] = (Holding){a->holders[register_place(c, number)], register_place(c, number)};
    return holdings;
}

// Adds to `missing` the operands from before the loop that lie in no register. Inner loops fetch their own.
static void find_missing(Assigner *a, LirList *missing) {
    const LirFunction *fn = a->out.fn;
    for (int b = a->block; b <= fn->blocks.at[a->block].loop_end; b++) {
        const LirBlock *block = &fn->blocks.at[b];
        if (block->loop != a->block) {
            b = block->loop_end;
            continue;
        }
        for (int i = 0; i <= block->insts.count; i++) {
            const LirInst *inst = lir_inst(fn, i < block->insts.count ? block->insts.at[i] : block->exit);
            for (int n = 0; n < inst->count; n++) {
                LirValue value = inst->args[n];
                if (life_of(a, value)->start >= a->position || a->registers[value] != NOWHERE) continue;
                if (a->wanted_by[value] == a->block) continue;
                if (!a->out.is_spilled[value] && !is_remade(&a->out.live, value)) continue;
                if (!n && is_made_for_free(fn, value) && a->out.machine->constraint(inst).is_tied) continue;
                a->wanted_by[value] = a->block;
                array_push(fn->arena, missing, value);
            }
        }
    }
}

// Evicts until `room` values of the class are left, those with the furthest use first.
static void keep_nearest(Assigner *a, RegisterClass class, int room) {
    while (a->held[class] && __builtin_popcount(a->held[class]) > room) {
        LirValue victim = 0;
        for_each_register (number, a->held[class]) {
            LirValue value = a->holders[register_place(class, number)];
            if (!victim || *next_use(a, value) > *next_use(a, victim)) victim = value;
        }
        evict(a, victim);
    }
}

static bool starts_loop_with_calls(const Assigner *a) {
    return a->out.fn->blocks.at[a->block].loop == a->block && *a->next_call < loop_exit(&a->out.live, a->block);
}

// Leaves room for the values of the class that the loop makes, and strikes from `missing` those that then do not fit.
static void make_room_for_loop(Assigner *a, RegisterClass class, LirList missing) {
    const BlockLife *loop = &a->out.live.blocks[a->block];
    int room = register_count(a->out.machine, class) - (loop->loop_peak[class] - loop->entering[class]);
    RegisterSet preserved = a->out.machine->files[class].preserved;
    int used = 0, wanted = 0;
    for_each_register (number, a->held[class]) {
        LirValue value = a->holders[register_place(class, number)];
        bool outlives_calls = preserved & register_bit(number) && can_outlive_calls(a, value);
        if (starts_loop_with_calls(a) && !outlives_calls)
            evict(a, value);
        else
            used += *next_use(a, value) <= loop_exit(&a->out.live, a->block);
    }
    for (int i = 0; i < missing.count; i++) wanted += missing.at[i] && class_of(a->out.fn, missing.at[i]) == class;
    room -= used + wanted > room; // those that are left out pass through one register
    for (int i = 0; i < missing.count; i++) {
        if (!missing.at[i] || class_of(a->out.fn, missing.at[i]) != class) continue;
        if (room > used)
            room--;
        else
            missing.at[i] = 0;
    }
    keep_nearest(a, class, room);
}

static void place_entry_params(Assigner *a) {
    const LirList *params = &a->out.fn->blocks.at[0].params;
    int taken[CLASS_COUNT] = {0};
    for (int i = 0; i < params->count; i++) {
        LirValue param = params->at[i];
        Place place = next_argument_place(a->out.fn, param, taken);
        a->out.homes[param] = life_of(a, param)->end ? place : NOWHERE;
        if (!life_of(a, param)->end) continue;
        assert(place % CLASS_SIZE < a->out.machine->files[class_of(a->out.fn, param)].arguments);
        define(a, param, place);
    }
}

// A parameter stays where its argument arrives if it can. One for which there is no room starts in its slot.
static void place_params(Assigner *a, const Place *arrivals) {
    const LirFunction *fn = a->out.fn;
    const LirBlock *block = &fn->blocks.at[a->block];
    for (int i = 0; i < block->params.count; i++) {
        LirValue param = block->params.at[i];
        RegisterClass class = class_of(fn, param);
        RegisterSet suitable = free_registers(a, class);
        if (starts_loop_with_calls(a) && can_outlive_calls(a, param))
            suitable &= a->out.machine->files[class].preserved;
        if (arrivals[i] != OUT_OF_REGISTERS && suitable & register_bit(arrivals[i])) define(a, param, arrivals[i]);
    }
    for (int i = 0; i < block->params.count; i++) {
        LirValue param = block->params.at[i];
        RegisterSet spare = free_registers(a, class_of(fn, param));
        if (a->registers[param] == NOWHERE && spare) define(a, param, best_register(a, param, spare));
        a->out.homes[param] = life_of(a, param)->end ? source_of(a, param) : NOWHERE;
        a->out.is_spilled[param] = a->out.homes[param] == OUT_OF_REGISTERS;
        if (a->registers[param] != NOWHERE)
            a->carried[a->block][class_of(fn, param)] |= register_bit(a->registers[param]);
    }
}

static void enter_loop(Assigner *a, const Place *arrivals) {
    LirList missing = {0};
    if (!starts_loop_with_calls(a)) find_missing(a, &missing);
    for (int c = 0; c < CLASS_COUNT; c++) make_room_for_loop(a, c, missing);
    place_params(a, arrivals);
    for (int i = 0; i < missing.count; i++) {
        RegisterSet spare = free_registers(a, class_of(a->out.fn, missing.at[i]));
        if (missing.at[i] && spare) hold(a, missing.at[i], best_register(a, missing.at[i], spare));
    }
}

static void enter_block(Assigner *a) {
    const LirFunction *fn = a->out.fn;
    const LirBlock *block = &fn->blocks.at[a->block];
    int predecessor = block->predecessors.count - 1;
    while (block->predecessors.at[predecessor] >= a->block) predecessor--;
    Holdings before = a->out.blocks[block->predecessors.at[predecessor]].exit;
    for (int i = 0; i < before.count; i++) hold(a, before.at[i].value, before.at[i].place);

    const LirList *args = &lir_incoming_edge(fn, a->block, predecessor)->args;
    Place *arrivals = NEW_ARRAY(fn->arena, Place, args->count);
    for (int i = 0; i < args->count; i++) arrivals[i] = source_of(a, args->at[i]);
    for (int i = 0; i < before.count; i++) {
        LirValue value = before.at[i].value;
        bool dominates = is_remade(&a->out.live, value) || lir_inst(fn, value)->block <= block->dominator;
        if (!dominates || !is_live_into(&a->out.live, value, a->block)) release(a, value);
    }

    if (block->loop == a->block)
        enter_loop(a, arrivals);
    else
        place_params(a, arrivals);
    Holdings entry = a->out.blocks[a->block].entry = snapshot(a);
    if (block->loop == a->block)
        for (int i = 0; i < entry.count; i++) a->favourites[entry.at[i].value] = (int8_t)entry.at[i].place;
}

// The first argument to reach a parameter shows the later ones where to lie.
static void leave_block(Assigner *a) {
    const LirFunction *fn = a->out.fn;
    const LirBlock *block = &fn->blocks.at[a->block];
    for (const LirEdge *edge = block->edges; edge < block->edges + block->edge_count; edge++) {
        for (int i = 0; i < edge->args.count; i++) {
            LirValue param = fn->blocks.at[edge->target].params.at[i], arg = edge->args.at[i];
            if (!favourite_set(a, param) && !is_remade(&a->out.live, arg)) a->favourites[param] = a->registers[arg];
        }
    }
    Holdings exit = a->out.blocks[a->block].exit = snapshot(a);
    for (int i = 0; i < exit.count; i++) release(a, exit.at[i].value);
}

static void assign_block(Assigner *a) {
    const LirBlock *block = &a->out.fn->blocks.at[a->block];
    a->position = a->out.live.blocks[a->block].start;
    if (a->block)
        enter_block(a);
    else
        place_entry_params(a);
    int first = a->out.steps.count;
    for (int i = 0; i <= block->insts.count; i++) {
        LirValue value = i < block->insts.count ? block->insts.at[i] : block->exit;
        int op = lir_inst(a->out.fn, value)->op;
        a->position++;
        if (op == LIR_CALL || op == LIR_RETURN)
            assign_call_or_return(a, value);
        else if (value == block->exit || !is_remade(&a->out.live, value))
            assign_instruction(a, value);
    }
    a->out.blocks[a->block].body = (StepRange){first, a->out.steps.count};
    leave_block(a);
}

static int8_t *all_nowhere(const LirFunction *fn) {
    return memset(arena_take(fn->arena, (size_t)fn->insts.count), NOWHERE, (size_t)fn->insts.count);
}

Allocation lir_allocate(LirFunction *fn, const Machine *machine) {
    Arena *arena = fn->arena;
    ArenaMark mark = arena_mark(arena);
    Liveness live = lir_liveness(fn, machine);
    if (lir_schedule(fn, machine, &live)) {
        arena_release(arena, mark);
        live = lir_liveness(fn, machine);
    }
    Assigner a = {.out = {fn, machine, live, .blocks = NEW_ARRAY(arena, BlockAssignment, fn->blocks.count),
                          .homes = NEW_ARRAY(arena, Place, fn->insts.count),
                          .is_spilled = NEW_ARRAY(arena, bool, fn->insts.count)},
                  .next_call = live.calls.at,
                  .cursors = NEW_ARRAY(arena, int, fn->insts.count),
                  .registers = all_nowhere(fn),
                  .favourites = all_nowhere(fn),
                  .wanted_by = NEW_ARRAY(arena, int, fn->insts.count),
                  .carried = arena_zeroed(arena, size_of_many(fn->blocks.count, sizeof *a.carried))};
    array_reserve(arena, &a.out.steps, live.position_count + live.position_count / 4);
    for (a.block = 0; a.block < fn->blocks.count; a.block++) assign_block(&a);
    return lir_resolve(&a.out);
}
