// What the registers hold as a block starts.
//
// A block starts as its last earlier predecessor ends, with each parameter where its argument lay. Other predecessors
// will move things into place on their edges. A loop also starts with what it uses from before, and with room for what
// it makes, so that reloads and spills happen outside it.
#include "lir/regalloc/assigner.h"

static bool starts_loop(const Assigner *a) { return current_block(a)->loop == a->block; }

static bool starts_loop_with_calls(const Assigner *a) {
    return starts_loop(a) && *a->next_call < loop_exit(&a->out.live, a->block);
}

static Holdings snapshot(const Assigner *a) {
    int count = 0;
    for (int c = 0; c < CLASS_COUNT; c++) count += set_size(a->held[c]);
    Holdings holdings = {NEW_ARRAY(a->out.fn->arena, Holding, count), 0};
    for (int c = 0; c < CLASS_COUNT; c++) {
        for_each_register (number, a->held[c]) {
            ValuePlace place = register_place(c, number);
            holdings.at[holdings.count++] = (Holding){a->holders[place], place};
        }
    }
    return holdings;
}

// Parameters

static void place_entry_params(Assigner *a) {
    const LirList *params = &current_block(a)->params;
    int taken[CLASS_COUNT] = {0};
    for (int i = 0; i < params->count; i++) {
        LirValue param = params->at[i];
        ValuePlace place = next_argument_place(a->out.fn, param, taken);
        a->out.homes[param] = NOWHERE;
        if (!life_of(a, param)->end) continue;
        assert(place <
               register_place(class_of(a->out.fn, param), a->out.machine->files[class_of(a->out.fn, param)].arguments));
        a->out.homes[param] = place;
        define(a, param, place);
    }
}

static bool can_stay_at(const Assigner *a, LirValue param, ValuePlace arrival) {
    RegisterClass class = class_of(a->out.fn, param);
    RegisterSet suitable = free_registers(a, class);
    if (starts_loop_with_calls(a) && can_outlive_calls(a, param)) suitable &= a->out.machine->files[class].preserved;
    return is_register(arrival) && suitable & register_bit(arrival);
}

// A parameter stays where its argument arrives if it can. One for which there is no room starts in its slot.
static void place_params(Assigner *a, const ValuePlace *arrivals) {
    const LirList *params = &current_block(a)->params;
    for (int i = 0; i < params->count; i++)
        if (can_stay_at(a, params->at[i], arrivals[i])) define(a, params->at[i], arrivals[i]);

    for (int i = 0; i < params->count; i++) {
        LirValue param = params->at[i];
        RegisterClass class = class_of(a->out.fn, param);
        RegisterSet spare = free_registers(a, class);
        if (!is_in_register(a, param) && spare) define(a, param, best_register(a, param, spare));

        ValuePlace home = life_of(a, param)->end ? source_of(a, param) : NOWHERE;
        a->out.homes[param] = home;
        a->out.is_spilled[param] = home == OUT_OF_REGISTERS;
        if (is_register(home)) a->carried[a->block][class] |= register_bit(home);
    }
}

// Loops

// Whether an operand comes from before the loop, lies in no register, and would be worth one.
static bool is_missing(const Assigner *a, const LirInst *user, int position) {
    LirValue value = user->args[position];
    if (life_of(a, value)->start >= a->position || is_in_register(a, value)) return false;
    if (!a->out.is_spilled[value] && !is_remade(&a->out.live, value)) return false;
    bool is_made_in_place =
        position == 0 && is_made_for_free(a->out.fn, value) && a->out.machine->constraint(user).is_tied;
    return !is_made_in_place;
}

static void add_missing_operands(Assigner *a, const LirBlock *block, LirList *missing) {
    for (int i = 0; i <= block->insts.count; i++) {
        const LirInst *inst = lir_inst(a->out.fn, inst_or_exit(block, i));
        for (int n = 0; n < inst->count; n++) {
            LirValue value = inst->args[n];
            if (a->wanted_by[value] == a->block || !is_missing(a, inst, n)) continue;
            a->wanted_by[value] = a->block;
            array_push(a->out.fn->arena, missing, value);
        }
    }
}

// Those of the blocks that belong to a loop itself, and not to one inside it.
static void add_missing_of_loop(Assigner *a, int loop, LirList *missing) {
    const LirBlock *blocks = a->out.fn->blocks.at;
    for (int b = loop; b <= blocks[loop].loop_end; b++) {
        if (blocks[b].loop == loop)
            add_missing_operands(a, &blocks[b], missing);
        else
            b = blocks[b].loop_end;
    }
}

// The loop's own come first, and then those of the loops just inside it. What finds no room here, those fetch for
// themselves. Looking no deeper keeps a nest linear.
static LirList find_missing(Assigner *a) {
    const LirBlock *blocks = a->out.fn->blocks.at;
    LirList missing = {0};
    add_missing_of_loop(a, a->block, &missing);
    for (int b = a->block; b <= blocks[a->block].loop_end; b++) {
        if (blocks[b].loop == a->block) continue;
        add_missing_of_loop(a, b, &missing);
        b = blocks[b].loop_end;
    }
    return missing;
}

// Evicts until `room` values of the class are left, those with the furthest use first.
static void keep_nearest(Assigner *a, RegisterClass class, int room) {
    while (a->held[class] && set_size(a->held[class]) > room) {
        LirValue victim = 0;
        for_each_register (number, a->held[class]) {
            LirValue value = a->holders[register_place(class, number)];
            if (!victim || *next_use(a, value) > *next_use(a, victim)) victim = value;
        }
        evict(a, victim);
    }
}

static void evict_what_calls_would_spoil(Assigner *a, RegisterClass class) {
    RegisterSet preserved = a->out.machine->files[class].preserved;
    for_each_register (number, a->held[class]) {
        LirValue value = a->holders[register_place(class, number)];
        if (!(preserved & register_bit(number)) || !can_outlive_calls(a, value)) evict(a, value);
    }
}

static int count_used_in_loop(Assigner *a, RegisterClass class) {
    int used = 0;
    for_each_register (number, a->held[class])
        used += *next_use(a, a->holders[register_place(class, number)]) <= loop_exit(&a->out.live, a->block);
    return used;
}

// Leaves room for the values of the class that the loop makes, and strikes from `missing` those that then do not fit.
static void make_room_for_loop(Assigner *a, RegisterClass class, LirList missing) {
    const BlockLife *loop = &a->out.live.blocks[a->block];
    int made_in_loop = loop->loop_peak[class] - loop->entering[class];
    int room = register_count(a->out.machine, class) - made_in_loop;
    if (starts_loop_with_calls(a)) evict_what_calls_would_spoil(a, class);

    int used = count_used_in_loop(a, class);
    int wanted = 0;
    for (int i = 0; i < missing.count; i++) wanted += missing.at[i] && class_of(a->out.fn, missing.at[i]) == class;
    if (used + wanted > room) room--; // those that are left out pass through one register

    for (int i = 0; i < missing.count; i++) {
        if (!missing.at[i] || class_of(a->out.fn, missing.at[i]) != class) continue;
        if (room > used)
            room--;
        else
            missing.at[i] = 0;
    }
    keep_nearest(a, class, room);
}

static void enter_loop(Assigner *a, const ValuePlace *arrivals) {
    LirList missing = {0};
    if (!starts_loop_with_calls(a)) missing = find_missing(a);
    for (int c = 0; c < CLASS_COUNT; c++) make_room_for_loop(a, c, missing);
    place_params(a, arrivals);
    for (int i = 0; i < missing.count; i++) {
        LirValue value = missing.at[i];
        RegisterSet spare = free_registers(a, class_of(a->out.fn, value));
        if (value && spare) hold(a, value, best_register(a, value, spare));
    }
}

// Any block

static bool is_held_after(const Assigner *a, int block, LirValue value) {
    Holdings exit = a->out.blocks[block].exit;
    for (int i = 0; i < exit.count; i++)
        if (exit.at[i].value == value) return true;
    return false;
}

// A life is one interval, so it may cover a block that the value does not reach on every path. What only one arm of a
// fork has made again or reloaded is dropped too, or the other arm would have to fetch it on its way out.
static bool is_on_every_path(const Assigner *a, LirValue value, int predecessor) {
    int dominator = current_block(a)->dominator;
    if (!is_remade(&a->out.live, value)) {
        if (lir_inst(a->out.fn, value)->block > dominator) return false;
        if (!a->out.is_spilled[value]) return true;
    }
    return predecessor == dominator || is_held_after(a, dominator, value);
}

// Takes over what lives on from the last earlier predecessor. Gives where its arguments lie.
static const ValuePlace *inherit_registers(Assigner *a) {
    const LirFunction *fn = a->out.fn;
    const LirBlock *block = current_block(a);
    int predecessor = block->predecessors.count - 1;
    while (block->predecessors.at[predecessor] >= a->block) predecessor--;
    Holdings before = a->out.blocks[block->predecessors.at[predecessor]].exit;
    for (int i = 0; i < before.count; i++) hold(a, before.at[i].value, before.at[i].place);

    const LirList *args = &lir_incoming_edge(fn, a->block, predecessor)->args;
    ValuePlace *arrivals = NEW_ARRAY(fn->arena, ValuePlace, args->count);
    for (int i = 0; i < args->count; i++) arrivals[i] = source_of(a, args->at[i]);

    for (int i = 0; i < before.count; i++) {
        LirValue value = before.at[i].value;
        bool lives_on = is_on_every_path(a, value, block->predecessors.at[predecessor]);
        if (!lives_on || !is_live_into(&a->out.live, value, a->block)) release(a, value);
    }
    return arrivals;
}

void enter_block(Assigner *a) {
    if (a->block == 0) {
        place_entry_params(a);
        return;
    }
    const ValuePlace *arrivals = inherit_registers(a);
    if (starts_loop(a))
        enter_loop(a, arrivals);
    else
        place_params(a, arrivals);

    Holdings entry = snapshot(a);
    a->out.blocks[a->block].entry = entry;
    if (!starts_loop(a)) return;
    for (int i = 0; i < entry.count; i++) a->favourites[entry.at[i].value] = (int8_t)entry.at[i].place;
}

// The first argument to reach a parameter shows the later ones where to lie.
static void suggest_homes(Assigner *a, const LirEdge *edge) {
    for (int i = 0; i < edge->args.count; i++) {
        LirValue param = a->out.fn->blocks.at[edge->target].params.at[i];
        LirValue arg = edge->args.at[i];
        if (!favourite_set(a, param) && !is_remade(&a->out.live, arg)) a->favourites[param] = a->registers[arg];
    }
}

void leave_block(Assigner *a) {
    const LirBlock *block = current_block(a);
    for (int e = 0; e < block->edge_count; e++) suggest_homes(a, &block->edges[e]);
    Holdings exit = snapshot(a);
    a->out.blocks[a->block].exit = exit;
    for (int i = 0; i < exit.count; i++) release(a, exit.at[i].value);
}
