// The state of the walk that assigns registers, which three files share: registers.c chooses a register or frees one,
// assign.c goes through instructions, and entries.c decides how each block starts.
#pragma once

#include "lir/regalloc/assignment.h"

typedef struct {
    Assignment out;
    int block, position;
    const int *next_call; // among the positions of calls

    // For each value.
    int *cursors;       // how many of its uses are known to have passed
    int8_t *registers;  // or NOWHERE
    int8_t *favourites; // the register to come back to, or that a parameter is expected in
    int *wanted_by;     // the last loop that was found to use it

    LirValue holders[FIRST_SLOT]; // of the registers that are `held`
    RegisterSet held[CLASS_COUNT];
    RegisterSet locked[CLASS_COUNT];     // by the instruction at hand
    RegisterSet (*carried)[CLASS_COUNT]; // by the parameters of each loop
} Assigner;

static inline const Life *life_of(const Assigner *a, LirValue value) { return &a->out.live.lives[value]; }
static inline const LirBlock *current_block(const Assigner *a) { return &a->out.fn->blocks.at[a->block]; }
static inline bool is_in_register(const Assigner *a, LirValue value) { return a->registers[value] != NOWHERE; }

static inline ValuePlace source_of(const Assigner *a, LirValue value) {
    return is_in_register(a, value) ? (ValuePlace)a->registers[value] : OUT_OF_REGISTERS;
}

static inline RegisterSet free_registers(const Assigner *a, RegisterClass class) {
    return allocatable(a->out.machine, class) & ~a->held[class];
}

static inline void hold(Assigner *a, LirValue value, ValuePlace place) {
    a->holders[place] = value;
    a->registers[value] = (int8_t)place;
    a->held[class_of_place(place)] |= register_bit(place);
}

static inline void release(Assigner *a, LirValue value) {
    if (!is_in_register(a, value)) return;
    ValuePlace place = (ValuePlace)a->registers[value];
    a->held[class_of_place(place)] &= ~register_bit(place);
    a->registers[value] = NOWHERE;
}

// A value that nothing uses takes no register.
static inline void define(Assigner *a, LirValue value, ValuePlace place) {
    if (!life_of(a, value)->end) return;
    hold(a, value, place);
    a->favourites[value] = (int8_t)place;
}

// Releases a value that will be needed again.
static inline void evict(Assigner *a, LirValue value) {
    a->out.is_spilled[value] = !is_remade(&a->out.live, value);
    release(a, value);
}

// The position of the value's first use after the position at hand, among those of all its uses.
static inline const int *next_use(Assigner *a, LirValue value) {
    const int *uses = &a->out.live.uses[life_of(a, value)->first_use];
    while (uses[a->cursors[value]] <= a->position) a->cursors[value]++;
    return &uses[a->cursors[value]];
}

// A callee preserves only scalars, and a constant is not worth a preserved register.
static inline bool can_outlive_calls(const Assigner *a, LirValue value) {
    return lir_type(a->out.fn, value).form == FORM_SCALAR && !is_remade(&a->out.live, value);
}

// registers.c. The register where the value, or what it becomes, is expected; or none.
RegisterSet favourite_set(const Assigner *a, LirValue value);

// The best of some free registers.
ValuePlace best_register(const Assigner *a, LirValue value, RegisterSet choices);

// A free register among `allowed`, for which another value may have to be evicted.
ValuePlace find_register(Assigner *a, LirValue value, RegisterSet allowed);

// entries.c
void enter_block(Assigner *a);
void leave_block(Assigner *a);
