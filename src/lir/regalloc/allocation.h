// Register allocation. Its result is a function's code as steps on registers and spill slots.
//
//   %3 = add %1, %2          slot 0 -> x4          %2 had been spilled
//                            x0 = add x3, x4
#pragma once

#include "lir/regalloc/liveness.h"

// Where a value can lie. A register is CLASS_SIZE * class + number, and spill slots follow them.
typedef int32_t ValuePlace;
enum { NOWHERE = -1, FIRST_SLOT = CLASS_COUNT * CLASS_SIZE };

static inline bool is_register(ValuePlace place) { return place >= 0 && place < FIRST_SLOT; }
static inline ValuePlace register_place(RegisterClass class, int number) { return CLASS_SIZE * (int)class + number; }
static inline RegisterClass class_of_place(ValuePlace place) { return (RegisterClass)((unsigned)place / CLASS_SIZE); }
static inline int number_of_place(ValuePlace place) { return (int)((unsigned)place % CLASS_SIZE); }

// Where the next operand of a call or return lies, or the entry's next parameter. `taken` counts those of each class.
static inline ValuePlace next_argument_place(const LirFunction *fn, LirValue value, int *taken) {
    RegisterClass class = class_of(fn, value);
    return register_place(class, taken[class]++);
}

// The instruction that makes `value` runs, or else the value moves. A move has a register on at least one side.
typedef struct {
    LirValue value;
    ValuePlace to;                           // NOWHERE if an instruction has no result
    ValuePlace from;                         // NOWHERE unless it is a move
    uint8_t operands[MAX_REGISTER_OPERANDS]; // those of a call or return lie where machine.h says
} AllocatedStep;

typedef struct {
    int first, end;
} StepRange;

typedef struct {
    StepRange body;     // its last step is the exit
    StepRange edges[2]; // the moves on the way to each successor
} BlockSteps;

typedef struct RegisterAllocation {
    Array(AllocatedStep) steps;
    BlockSteps *blocks;
    ValuePlace *homes;    // for a parameter, where it lies as its block starts; NOWHERE if it is not used
    Array(uint8_t) slots; // the LirForm that each is large enough for; a scalar has 8 bytes
    RegisterSet written[CLASS_COUNT];
} RegisterAllocation;

// It may reorder a block's instructions, and swap operands that commute.
RegisterAllocation lir_allocate(LirFunction *fn, const LirMachine *machine);

// Replays the steps on symbolic values, and asserts that every instruction finds its operands on every path.
void lir_check_allocation(const LirFunction *fn, const LirMachine *machine, const RegisterAllocation *allocation);
