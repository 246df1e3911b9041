// What scheduling and register allocation know of a machine.
//
// Calls follow one rule: the operands of a LIR_CALL or LIR_RETURN, a call's result, and the entry's parameters each
// take the registers of their class in order from the first. Selection puts what does not fit on the stack.
#pragma once

#include "lir/lir.h"

typedef enum { CLASS_GENERAL, CLASS_VECTOR, CLASS_PREDICATE, CLASS_COUNT } RegisterClass;
enum { CLASS_SIZE = 32, REGISTER_TIERS = 3 };

// Registers of one class.
typedef uint32_t RegisterSet;
#define ALL_REGISTERS UINT32_MAX

typedef struct {
    RegisterSet tiers[REGISTER_TIERS]; // those that may be allocated, the cheapest first
    RegisterSet preserved;             // in these a scalar outlives a call
    int arguments;                     // how many parameters arrive in registers
} RegisterFile;

typedef struct {
    bool is_tied;             // the result overwrites the first operand
    RegisterSet last_operand; // where that may lie
} Constraint;

// Apart from calls, an instruction reads this many registers at most, and reads them all before it writes its result.
enum { MAX_REGISTER_OPERANDS = 4 };

typedef struct Machine {
    RegisterFile files[CLASS_COUNT];
    Constraint (*constraint)(const LirInst *inst);
} Machine;

static inline RegisterClass register_class(LirType type) {
    return type.form == FORM_PREDICATE ? CLASS_PREDICATE : lir_is_int_scalar(type) ? CLASS_GENERAL : CLASS_VECTOR;
}
static inline RegisterClass class_of(const LirFunction *fn, LirValue value) {
    return register_class(lir_type(fn, value));
}

static inline RegisterSet allocatable(const Machine *machine, RegisterClass class) {
    const RegisterSet *tiers = machine->files[class].tiers;
    return tiers[0] | tiers[1] | tiers[2];
}
static inline int register_count(const Machine *machine, RegisterClass class) {
    return __builtin_popcount(allocatable(machine, class));
}

static inline RegisterSet register_bit(int number) { return 1U << number % CLASS_SIZE; }

// Visits a copy of the set, from the lowest number.
#define for_each_register(number, set)                                                             \
    for (int number, rest_ = (int)(set); rest_ && (number = __builtin_ctz((unsigned)rest_), true); \
         rest_ &= ~(int)register_bit(number))
