// The second half of register allocation. Spilled values get slots, which those with disjoint lives share, and the
// moves that happen at once, on edges and before calls, are put in an order that overwrites nothing too early:
//
//   x0 -> x1, x1 -> x2        x1 -> x2, then x0 -> x1
//   x0 -> x1, x1 -> x0        x0 -> x9, then x1 -> x0, then x9 -> x1
#include "lir/regalloc/assignment.h"

// A slot that belongs to no value. It holds one of a cycle of moves, or what a register held while that is borrowed.
typedef enum { FOR_CYCLES, FOR_BORROWING, PURPOSE_COUNT } SparePurpose;

enum { FORM_COUNT = FORM_PREDICATE + 1 };

typedef struct {
    const Assignment *in;
    Arena *arena;
    RegisterAllocation out;
    ValuePlace *slots;     // for each value that is spilled
    ValuePlace *registers; // for each value, at the exit of the block at hand; OUT_OF_REGISTERS for the rest
    ValuePlace spare_slots[PURPOSE_COUNT][FORM_COUNT]; // 0 until one is needed
    bool has_scalable;                                 // so a borrowed vector register must be saved whole
    int handovers;                                     // that have been resolved

    // The moves at hand.
    Array(AllocatedStep) moves;
    Array(int) runnable;             // those whose destination no other still reads
    int *readers;                    // of each place, among the moves that have not run
    int *writer;                     // of each place: its move plus one, until that has run
    RegisterSet filled[CLASS_COUNT]; // with what they are to hold in the end
} Resolver;

static ValuePlace new_slot(Resolver *r, LirForm form) {
    array_push(r->arena, &r->out.slots, (uint8_t)form);
    return FIRST_SLOT + r->out.slots.count - 1;
}

// For each position, the spilled values whose lives start there and those whose lives end there, as linked lists.
typedef struct {
    LirValue *starting, *next_starting;
    LirValue *ending, *next_ending;
} SpilledLives;

static SpilledLives sort_spilled_lives(const Assignment *in) {
    Arena *arena = in->fn->arena;
    SpilledLives lists = {
        .starting = NEW_ARRAY(arena, LirValue, in->live.position_count),
        .ending = NEW_ARRAY(arena, LirValue, in->live.position_count),
        .next_starting = NEW_ARRAY(arena, LirValue, in->fn->insts.count),
        .next_ending = NEW_ARRAY(arena, LirValue, in->fn->insts.count),
    };
    for (LirValue v = 0; v < in->fn->insts.count; v++) {
        if (!in->is_spilled[v]) continue;
        const Life *life = &in->live.lives[v];
        lists.next_starting[v] = lists.starting[life->start];
        lists.starting[life->start] = v;
        lists.next_ending[v] = lists.ending[life->end];
        lists.ending[life->end] = v;
    }
    return lists;
}

static void assign_slots(Resolver *r) {
    const LirFunction *fn = r->in->fn;
    if (!memchr(r->in->is_spilled, true, (size_t)fn->insts.count)) return;
    SpilledLives lives = sort_spilled_lives(r->in);
    Array(ValuePlace) unused[FORM_COUNT] = {0};
    for (int position = 0; position < r->in->live.position_count; position++) {
        for (LirValue v = lives.starting[position]; v; v = lives.next_starting[v]) {
            LirForm form = lir_type(fn, v).form;
            r->slots[v] = unused[form].count ? array_pop(&unused[form]) : new_slot(r, form);
        }
        for (LirValue v = lives.ending[position]; v; v = lives.next_ending[v])
            array_push(r->arena, &unused[lir_type(fn, v).form], r->slots[v]);
    }
}

static void add_step(Resolver *r, AllocatedStep step) {
    if (is_register(step.to)) r->out.written[class_of_place(step.to)] |= register_bit(step.to);
    array_push(r->arena, &r->out.steps, step);
}

// A move that comes from NOWHERE makes its value anew.
static AllocatedStep with_source(const Resolver *r, AllocatedStep move) {
    if (move.from != OUT_OF_REGISTERS) return move;
    assert(r->in->is_spilled[move.value] || is_remade(&r->in->live, move.value));
    move.from = r->in->is_spilled[move.value] ? r->slots[move.value] : NOWHERE;
    return move;
}

// Moves that happen at once

static ValuePlace spare_slot(Resolver *r, SparePurpose purpose, LirForm form) {
    ValuePlace *slot = &r->spare_slots[purpose][form];
    if (!*slot) *slot = new_slot(r, form);
    return *slot;
}

static ValuePlace unused_register(const Resolver *r, RegisterClass class) {
    for (int tier = 0; tier < REGISTER_TIERS; tier++)
        for_each_register (number, r->in->machine->files[class].tiers[tier] & ~r->filled[class])
            if (!r->readers[register_place(class, number)]) return register_place(class, number);
    return NOWHERE;
}

// All that a register of the class may hold.
static LirForm widest_form(const Resolver *r, RegisterClass class) {
    if (class == CLASS_GENERAL) return FORM_SCALAR;
    if (class == CLASS_PREDICATE) return FORM_PREDICATE;
    return r->has_scalable ? FORM_SCALABLE : FORM_VECTOR;
}

// A move with no register on either side goes through one, which is borrowed if none is unused.
static void add_move(Resolver *r, AllocatedStep move) {
    if (is_register(move.to) || is_register(move.from)) {
        add_step(r, move);
        return;
    }
    RegisterClass class = class_of(r->in->fn, move.value);
    ValuePlace through = unused_register(r, class);
    ValuePlace saved = NOWHERE;
    if (through == NOWHERE) {
        through = register_place(class, lowest_in(allocatable(r->in->machine, class)));
        saved = spare_slot(r, FOR_BORROWING, widest_form(r, class));
        add_step(r, (AllocatedStep){0, saved, through});
    }
    add_step(r, (AllocatedStep){move.value, through, move.from});
    add_step(r, (AllocatedStep){move.value, move.to, through});
    if (saved != NOWHERE) add_step(r, (AllocatedStep){0, through, saved});
}

static void mark_filled(Resolver *r, ValuePlace place) {
    if (is_register(place)) r->filled[class_of_place(place)] |= register_bit(place);
}

static void plan_move(Resolver *r, AllocatedStep move) {
    move = with_source(r, move);
    if (move.to == move.from) {
        mark_filled(r, move.to);
        return;
    }
    array_push(r->arena, &r->moves, move);
    r->writer[move.to] = r->moves.count;
    if (move.from != NOWHERE) r->readers[move.from]++;
}

static void stop_reading(Resolver *r, ValuePlace place) {
    if (place == NOWHERE) return;
    r->readers[place]--;
    if (!r->readers[place] && r->writer[place]) array_push(r->arena, &r->runnable, r->writer[place] - 1);
}

static void run_runnable(Resolver *r) {
    for (int i = 0; i < r->runnable.count; i++) {
        AllocatedStep move = r->moves.at[r->runnable.at[i]];
        add_move(r, move);
        r->writer[move.to] = 0;
        mark_filled(r, move.to);
        stop_reading(r, move.from);
    }
    r->runnable.count = 0;
}

// Puts the move's value aside, which lets its source be overwritten.
static void break_cycle(Resolver *r, AllocatedStep *move) {
    LirType type = lir_type(r->in->fn, move->value);
    ValuePlace from = move->from;
    ValuePlace aside = unused_register(r, register_class(type));
    if (aside == NOWHERE) aside = spare_slot(r, FOR_CYCLES, type.form);
    add_move(r, (AllocatedStep){move->value, aside, from});
    move->from = aside;
    r->readers[aside]++;
    stop_reading(r, from);
}

static StepRange run_planned_moves(Resolver *r) {
    int first = r->out.steps.count;
    for (int i = 0; i < r->moves.count; i++)
        if (!r->readers[r->moves.at[i].to]) array_push(r->arena, &r->runnable, i);
    run_runnable(r);

    // What is left waits in cycles.
    for (int i = 0; i < r->moves.count; i++) {
        if (!r->writer[r->moves.at[i].to]) continue;
        break_cycle(r, &r->moves.at[i]);
        run_runnable(r);
    }
    r->moves.count = 0;
    memset(r->filled, 0, sizeof r->filled);
    return (StepRange){first, r->out.steps.count};
}

// Blocks

static void plan_edge_move(Resolver *r, LirValue value, ValuePlace to) {
    ValuePlace from = r->registers[value];
    if (from != to && is_register(to) && is_made_for_free(r->in->fn, value)) from = OUT_OF_REGISTERS;
    plan_move(r, (AllocatedStep){value, to, from});
}

// The arguments go to the parameters' homes, and all else that lives on to where the target expects it.
static StepRange resolve_edge(Resolver *r, const LirEdge *edge) {
    const Assignment *in = r->in;
    const LirList *params = &in->fn->blocks.at[edge->target].params;
    for (int i = 0; i < params->count; i++) {
        ValuePlace home = r->out.homes[params->at[i]];
        if (home != NOWHERE) plan_edge_move(r, edge->args.at[i], home);
    }
    Holdings entry = in->blocks[edge->target].entry;
    for (int i = 0; i < entry.count; i++)
        if (is_live_into(&in->live, entry.at[i].value, edge->target))
            plan_edge_move(r, entry.at[i].value, entry.at[i].place);
    return run_planned_moves(r);
}

static void store_if_spilled(Resolver *r, LirValue value, ValuePlace place) {
    if (r->in->is_spilled[value] && is_register(place)) add_step(r, (AllocatedStep){value, r->slots[value], place});
}

static StepRange resolve_body(Resolver *r, int number) {
    const Assignment *in = r->in;
    const LirList *params = &in->fn->blocks.at[number].params;
    int first = r->out.steps.count;
    for (int i = 0; i < params->count; i++) store_if_spilled(r, params->at[i], r->out.homes[params->at[i]]);

    for (int i = in->blocks[number].body.first; i < in->blocks[number].body.end; i++) {
        bool starts_handover = r->handovers < in->handovers.count && in->handovers.at[r->handovers].first == i;
        if (starts_handover) {
            for (int end = in->handovers.at[r->handovers++].end; i < end; i++) plan_move(r, in->steps.at[i]);
            run_planned_moves(r);
        }
        AllocatedStep step = in->steps.at[i];
        add_step(r, with_source(r, step));
        if (step.from == NOWHERE) store_if_spilled(r, step.value, step.to);
    }
    return (StepRange){first, r->out.steps.count};
}

static void mark_needed(const Resolver *r, LirValue value, bool *is_needed) {
    if (is_register(r->registers[value])) is_needed[r->registers[value]] = true;
}

// Whether some moves overwrite nothing that a block's branch or one of its edges needs.
static bool spare_the_rest(const Resolver *r, int number, StepRange moves, const LirEdge *edge) {
    const LirInst *branch = lir_inst(r->in->fn, r->in->fn->blocks.at[number].exit);
    bool is_needed[FIRST_SLOT] = {0};
    for (int i = 0; i < branch->count; i++) mark_needed(r, branch->args[i], is_needed);
    for (int i = 0; i < edge->args.count; i++) mark_needed(r, edge->args.at[i], is_needed);
    Holdings entry = r->in->blocks[edge->target].entry;
    for (int i = 0; i < entry.count; i++) mark_needed(r, entry.at[i].value, is_needed);

    for (int i = moves.first; i < moves.end; i++) {
        ValuePlace to = r->out.steps.at[i].to;
        if (!is_register(to) || is_needed[to]) return false;
    }
    return true;
}

// The moves of the first edge go before the branch if they can, so that a loop needs no second jump.
static void hoist_moves_back(Resolver *r, int number) {
    const LirBlock *block = &r->in->fn->blocks.at[number];
    BlockSteps *steps = &r->out.blocks[number];
    StepRange moves = steps->edges[0];
    bool goes_back = block->edge_count == 2 && block->edges[0].target <= number;
    if (!goes_back || moves.first == moves.end || !spare_the_rest(r, number, moves, &block->edges[1])) return;

    AllocatedStep *at = r->out.steps.at;
    AllocatedStep branch = at[moves.first - 1];
    memmove(&at[moves.first - 1], &at[moves.first], (size_t)(moves.end - moves.first) * sizeof *at);
    at[moves.end - 1] = branch;
    steps->body.end = moves.end;
    steps->edges[0].first = moves.end;
}

static void resolve_block(Resolver *r, int number) {
    const LirBlock *block = &r->in->fn->blocks.at[number];
    BlockSteps *steps = &r->out.blocks[number];
    steps->body = resolve_body(r, number);

    Holdings exit = r->in->blocks[number].exit;
    for (int i = 0; i < exit.count; i++) r->registers[exit.at[i].value] = exit.at[i].place;
    for (int e = 0; e < block->edge_count; e++) steps->edges[e] = resolve_edge(r, &block->edges[e]);
    hoist_moves_back(r, number);
    for (int i = 0; i < exit.count; i++) r->registers[exit.at[i].value] = OUT_OF_REGISTERS;
}

RegisterAllocation lir_resolve(const Assignment *assignment) {
    const LirFunction *fn = assignment->fn;
    Resolver r = {assignment, fn->arena, .slots = NEW_ARRAY(fn->arena, ValuePlace, fn->insts.count),
                  .registers = NEW_ARRAY(fn->arena, ValuePlace, fn->insts.count)};
    r.out =
        (RegisterAllocation){.blocks = NEW_ARRAY(fn->arena, BlockSteps, fn->blocks.count), .homes = assignment->homes};
    memcpy(r.out.written, assignment->live.clobbered, sizeof r.out.written);
    assign_slots(&r);
    for (LirValue v = 0; v < fn->insts.count; v++) {
        r.registers[v] = OUT_OF_REGISTERS;
        r.has_scalable |= lir_type(fn, v).form == FORM_SCALABLE;
        if (r.out.homes[v] == OUT_OF_REGISTERS) r.out.homes[v] = r.slots[v];
    }

    int places = FIRST_SLOT + r.out.slots.count + PURPOSE_COUNT * FORM_COUNT;
    r.readers = NEW_ARRAY(fn->arena, int, places);
    r.writer = NEW_ARRAY(fn->arena, int, places);
    array_reserve(fn->arena, &r.out.steps, assignment->steps.count + r.out.slots.count + 2 * CLASS_SIZE);
    for (int b = 0; b < fn->blocks.count; b++) resolve_block(&r, b);
    return r.out;
}
