// What the two halves of register allocation share. assign.c decides which values lie in which registers. Then
// resolve.c gives slots to the spilled ones and finds the moves that this takes.
#pragma once

#include "lir/regalloc/allocation.h"

// As the source of a move: the value's slot, or if it is remade, its instruction.
enum { OUT_OF_REGISTERS = -2 };

typedef struct {
    LirValue value;
    ValuePlace place;
} Holding;
typedef Span(Holding) Holdings;

typedef struct {
    Holdings entry, exit; // what the registers hold as it starts, and as it ends
    StepRange body;
} BlockAssignment;

typedef struct {
    const LirFunction *fn;
    const LirMachine *machine;
    Liveness live;
    Array(AllocatedStep) steps;
    Array(StepRange) handovers; // runs of moves that happen at once, in which a value that stays moves to itself
    BlockAssignment *blocks;
    ValuePlace *homes; // as in RegisterAllocation, but that a parameter without a register is OUT_OF_REGISTERS
    bool *is_spilled;  // then it is stored where it is defined, and so its slot holds it on every path
} Assignment;

Assignment lir_assign(const LirFunction *fn, const LirMachine *machine, const Liveness *live);
RegisterAllocation lir_resolve(const Assignment *assignment);
