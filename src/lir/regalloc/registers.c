// Choosing a register for a value, and choosing the value that gives one up.
#include "lir/regalloc/assigner.h"

enum { MAX_GOAL_CHAIN = 8 }; // a bound on compile time: a nest has one link for each of its loops

RegisterSet favourite_set(const Assigner *a, LirValue value) {
    for (int i = 0; value && i < MAX_GOAL_CHAIN; i++) {
        if (a->favourites[value] != NOWHERE) return register_bit(a->favourites[value]);
        value = life_of(a, value)->goal;
    }
    return 0;
}

// A preference that leaves no choice is ignored.
static RegisterSet preferring(RegisterSet choices, RegisterSet preferred) {
    return choices & preferred ? choices & preferred : choices;
}

// The strongest preference comes first.
ValuePlace best_register(const Assigner *a, LirValue value, RegisterSet choices) {
    RegisterClass class = class_of(a->out.fn, value);
    const RegisterChoices *file = &a->out.machine->files[class];
    const Life *life = life_of(a, value);
    int loop = current_block(a)->loop;

    if (life->end > *a->next_call && can_outlive_calls(a, value)) choices = preferring(choices, file->preserved);
    choices = preferring(choices, favourite_set(a, value));
    choices = preferring(choices, ~life->unwanted);
    choices = preferring(choices, ~a->out.live.clobbered[class]);
    if (loop != NO_BLOCK) choices = preferring(choices, ~a->carried[loop][class]);
    for (int tier = 0; tier < REGISTER_TIERS; tier++) choices = preferring(choices, file->tiers[tier]);
    return register_place(class, lowest_in(choices));
}

// The distance to a value's next use, which may be in the loop's next trip.
static int64_t distance_to_use(Assigner *a, LirValue value) {
    const int *use = next_use(a, value);
    int loop = current_block(a)->loop;
    bool was_used = a->cursors[value] > 0;
    if (loop != NO_BLOCK && was_used) {
        int start = a->out.live.blocks[loop].start;
        int exit = loop_exit(&a->out.live, loop);
        int last_use = use[-1];
        if (*use > exit && last_use > start) return (exit - a->position) + (last_use - start);
    }
    return (int64_t)*use - a->position;
}

// How little is lost by evicting a value. One that needs no store costs half as much.
static int64_t remoteness(Assigner *a, LirValue value) {
    bool needs_no_store = a->out.is_spilled[value] || is_remade(&a->out.live, value);
    int64_t distance = distance_to_use(a, value);
    return needs_no_store ? 2 * distance : distance;
}

ValuePlace find_register(Assigner *a, LirValue value, RegisterSet allowed) {
    RegisterClass class = class_of(a->out.fn, value);
    allowed &= allocatable(a->out.machine, class) & ~a->locked[class];
    assert(allowed);
    RegisterSet free = allowed & ~a->held[class];
    if (free) return best_register(a, value, free);

    ValuePlace victim = NOWHERE;
    int64_t furthest = -1;
    for_each_register (number, allowed) {
        ValuePlace place = register_place(class, number);
        int64_t distance = remoteness(a, a->holders[place]);
        if (distance <= furthest) continue;
        furthest = distance;
        victim = place;
    }
    evict(a, a->holders[victim]);
    return victim;
}
