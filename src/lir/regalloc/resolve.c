// The second half of register allocation. Spilled values get slots, which those with disjoint lives share, and the
// moves that happen at once, on edges and before calls, are put in an order that overwrites nothing too early.
#include "lir/regalloc/assignment.h"

typedef enum { FOR_CYCLES, FOR_BORROWING, PURPOSE_COUNT } Purpose;

typedef struct {
    const Assignment *in;
    Arena *arena;
    Allocation out;
    Place *slots;     // for each value that is spilled
    Place *registers; // for each value, at the exit of the block at hand; OUT_OF_REGISTERS for the rest
    Place spare_slots[PURPOSE_COUNT][FORM_PREDICATE + 1]; // 0 until one is needed
    bool has_scalable;                                    // so a borrowed vector register must be saved whole

    // The moves at hand.
    Array(Step) moves;
    Array(int) runnable;
    int *readers;                    // of each place, among the moves that have not run
    int *writer;                     // of each place: its move plus one, until that has run
    RegisterSet filled[CLASS_COUNT]; // with what they are to hold in the end
} Resolver;

static Place new_slot(Resolver *r, LirForm form) {
    array_push(r->arena, &r->out.slots, (uint8_t)form);
    return FIRST_SLOT + r->out.slots.count - 1;
}

static void assign_slots(Resolver *r) {
    const Assignment *in = r->in;
    const LirFunction *fn = in->fn;
    if (!memchr(in->is_spilled, true, (size_t)fn->insts.count)) return;
    // For each position, the values that start or end there, as lists through `next`.
    struct {
        LirValue starting, ending;
    } *heads = arena_zeroed(r->arena, size_of_many(in->live.position_count, sizeof *heads));
    LirValue *next = NEW_ARRAY(r->arena, LirValue, fn->insts.count);
    for (LirValue v = 0; v < fn->insts.count; v++) {
        if (!in->is_spilled[v]) continue;
        next[v] = heads[in->live.lives[v].start].starting;
        heads[in->live.lives[v].start].starting = v;
    }
    Array(Place) unused[FORM_PREDICATE + 1] = {0};
    for (int position = 0; position < in->live.position_count; position++) {
        for (LirValue v = heads[position].starting, after; v; v = after) {
            LirForm form = lir_type(fn, v).form;
            r->slots[v] = unused[form].count ? array_pop(&unused[form]) : new_slot(r, form);
            after = next[v];
            next[v] = heads[in->live.lives[v].end].ending;
            heads[in->live.lives[v].end].ending = v;
        }
        for (LirValue v = heads[position].ending; v; v = next[v])
            array_push(r->arena, &unused[lir_type(fn, v).form], r->slots[v]);
    }
}

static void add_step(Resolver *r, Step step) {
    if (is_register(step.to)) r->out.written[step.to / CLASS_SIZE] |= register_bit(step.to);
    array_push(r->arena, &r->out.steps, step);
}

// A move that comes from NOWHERE makes its value anew.
static Step with_source(const Resolver *r, Step move) {
    if (move.from != OUT_OF_REGISTERS) return move;
    assert(r->in->is_spilled[move.value] || is_remade(&r->in->live, move.value));
    move.from = r->in->is_spilled[move.value] ? r->slots[move.value] : NOWHERE;
    return move;
}

// Moves that happen at once

static Place spare_slot(Resolver *r, Purpose purpose, LirForm form) {
    Place *slot = &r->spare_slots[purpose][form];
    if (!*slot) *slot = new_slot(r, form);
    return *slot;
}

static Place unused_register(const Resolver *r, RegisterClass class) {
    for (int tier = 0; tier < REGISTER_TIERS; tier++)
        for_each_register (number, r->in->machine->files[class].tiers[tier] & ~r->filled[class])
            if (!r->readers[register_place(class, number)]) return register_place(class, number);
    return NOWHERE;
}

// A move with no register on either side goes through one, which is borrowed if none is unused.
static void add_move(Resolver *r, Step move) {
    if (is_register(move.to) || is_register(move.from)) {
        add_step(r, move);
        return;
    }
    RegisterClass class = class_of(r->in->fn, move.value);
    Place through = unused_register(r, class), saved = NOWHERE;
    if (through == NOWHERE) {
        through = register_place(class, __builtin_ctz(allocatable(r->in->machine, class)));
        LirForm widest[] = {FORM_SCALAR, r->has_scalable ? FORM_SCALABLE : FORM_VECTOR, FORM_PREDICATE};
        saved = spare_slot(r, FOR_BORROWING, widest[class]);
        add_step(r, (Step){0, saved, through});
    }
    add_step(r, (Step){move.value, through, move.from});
    add_step(r, (Step){move.value, move.to, through});
    if (saved != NOWHERE) add_step(r, (Step){0, through, saved});
}

static void plan_move(Resolver *r, Step move) {
    move = with_source(r, move);
    if (move.to == move.from) {
        if (is_register(move.to)) r->filled[move.to / CLASS_SIZE] |= register_bit(move.to);
        return;
    }
    array_push(r->arena, &r->moves, move);
    r->writer[move.to] = r->moves.count;
    if (move.from != NOWHERE) r->readers[move.from]++;
}

static void stop_reading(Resolver *r, Place place) {
    if (place != NOWHERE && !--r->readers[place] && r->writer[place])
        array_push(r->arena, &r->runnable, r->writer[place] - 1);
}

static void run_runnable(Resolver *r) {
    for (int i = 0; i < r->runnable.count; i++) {
        Step move = r->moves.at[r->runnable.at[i]];
        add_move(r, move);
        r->writer[move.to] = 0;
        if (is_register(move.to)) r->filled[move.to / CLASS_SIZE] |= register_bit(move.to);
        stop_reading(r, move.from);
    }
    r->runnable.count = 0;
}

static void break_cycle(Resolver *r, Step *move) {
    LirType type = lir_type(r->in->fn, move->value);
    Place from = move->from, aside = unused_register(r, register_class(type));
    if (aside == NOWHERE) aside = spare_slot(r, FOR_CYCLES, type.form);
    add_move(r, (Step){move->value, aside, from});
    move->from = aside;
    r->readers[aside]++;
    stop_reading(r, from);
}

static StepRange run_planned_moves(Resolver *r) {
    int first = r->out.steps.count;
    for (int i = 0; i < r->moves.count; i++)
        if (!r->readers[r->moves.at[i].to]) array_push(r->arena, &r->runnable, i);
    run_runnable(r);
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

static void plan_edge_move(Resolver *r, LirValue value, Place to) {
    plan_move(r, (Step){value, to, r->registers[value]});
}

static StepRange resolve_edge(Resolver *r, const LirEdge *edge) {
    const Assignment *in = r->in;
    const LirList *params = &in->fn->blocks.at[edge->target].params;
    for (int i = 0; i < params->count; i++)
        if (r->out.homes[params->at[i]] != NOWHERE) plan_edge_move(r, edge->args.at[i], r->out.homes[params->at[i]]);
    Holdings entry = in->blocks[edge->target].entry;
    for (int i = 0; i < entry.count; i++)
        if (is_live_into(&in->live, entry.at[i].value, edge->target))
            plan_edge_move(r, entry.at[i].value, entry.at[i].place);
    return run_planned_moves(r);
}

static void store_if_spilled(Resolver *r, LirValue value, Place place) {
    if (r->in->is_spilled[value] && is_register(place)) add_step(r, (Step){value, r->slots[value], place});
}

static void resolve_block(Resolver *r, int number, int *handover) {
    const Assignment *in = r->in;
    const LirBlock *block = &in->fn->blocks.at[number];
    BlockSteps *steps = &r->out.blocks[number];
    steps->body.first = r->out.steps.count;
    for (int i = 0; i < block->params.count; i++)
        store_if_spilled(r, block->params.at[i], r->out.homes[block->params.at[i]]);
    for (int i = in->blocks[number].body.first; i < in->blocks[number].body.end; i++) {
        if (*handover < in->handovers.count && in->handovers.at[*handover].first == i) {
            for (; i < in->handovers.at[*handover].end; i++) plan_move(r, in->steps.at[i]);
            run_planned_moves(r);
            ++*handover;
        }
        Step step = in->steps.at[i];
        add_step(r, with_source(r, step));
        if (step.from == NOWHERE) store_if_spilled(r, step.value, step.to);
    }
    steps->body.end = r->out.steps.count;

    Holdings exit = in->blocks[number].exit;
    for (int i = 0; i < exit.count; i++) r->registers[exit.at[i].value] = exit.at[i].place;
    for (int e = 0; e < block->edge_count; e++) steps->edges[e] = resolve_edge(r, &block->edges[e]);
    for (int i = 0; i < exit.count; i++) r->registers[exit.at[i].value] = OUT_OF_REGISTERS;
}

Allocation lir_resolve(const Assignment *assignment) {
    const LirFunction *fn = assignment->fn;
    Resolver r = {assignment, fn->arena, .slots = NEW_ARRAY(fn->arena, Place, fn->insts.count),
                  .registers = NEW_ARRAY(fn->arena, Place, fn->insts.count)};
    r.out = (Allocation){.blocks = NEW_ARRAY(fn->arena, BlockSteps, fn->blocks.count), .homes = assignment->homes};
    assign_slots(&r);
    for (LirValue v = 0; v < fn->insts.count; v++) {
        r.registers[v] = OUT_OF_REGISTERS;
        r.has_scalable |= lir_type(fn, v).form == FORM_SCALABLE;
        if (r.out.homes[v] == OUT_OF_REGISTERS) r.out.homes[v] = r.slots[v];
    }
    int places = FIRST_SLOT + r.out.slots.count + (int)(sizeof r.spare_slots / sizeof(Place));
    r.readers = NEW_ARRAY(fn->arena, int, places);
    r.writer = NEW_ARRAY(fn->arena, int, places);
    array_reserve(fn->arena, &r.out.steps, assignment->steps.count + r.out.slots.count + 2 * CLASS_SIZE);
    for (int b = 0, handover = 0; b < fn->blocks.count; b++) resolve_block(&r, b, &handover);
    return r.out;
}
