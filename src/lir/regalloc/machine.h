// What scheduling and register allocation know of a machine.
//
// Calls follow one rule: the operands of a LIR_CALL or LIR_RETURN, a call's result, and the entry's parameters each
// take the registers of their class in order from the first. Selection puts what does not fit on the stack.
#pragma once

#include "lir/assembly.h"
#include "lir/regalloc/timing.h"

typedef enum { CLASS_GENERAL, CLASS_VECTOR, CLASS_PREDICATE, CLASS_COUNT } RegisterClass;
enum { CLASS_SIZE = 32, REGISTER_TIERS = 3 };
static_assert((int)CLASS_COUNT == (int)ASM_REGISTER_CLASSES, "assembly may clobber any class");

// Registers of one class.
typedef uint32_t RegisterSet;
#define ALL_REGISTERS UINT32_MAX

typedef struct {
    RegisterSet tiers[REGISTER_TIERS]; // those that may be allocated, the cheapest first
    RegisterSet preserved;             // in these a scalar outlives a call
    int arguments;                     // how many parameters arrive in registers
} RegisterChoices;

typedef struct {
    bool is_tied;             // the result overwrites the first operand
    bool commutes;            // or it may as well overwrite the second, if the two are swapped
    bool uses_flags;          // it sets the condition flags for a later instruction, or reads them
    bool spoils_flags;        // it must not come between such a pair
    RegisterSet last_operand; // where that may lie
} Constraint;

// Apart from calls, an instruction reads this many registers at most. Unless it is inline assembly that says otherwise,
// it reads them all before it writes its result.
enum { MAX_REGISTER_OPERANDS = MAX_ASM_OPERANDS };

typedef struct LirMachine {
    const RegisterChoices *files; // for each class
    Constraint (*constraint)(const LirInst *inst);
    uint16_t copy_op; // an instruction that is tied and pinned, and does nothing

    bool is_in_order; // its core waits for each instruction's operands before it looks at the next
    int issue_width;
    Timing (*timing)(const LirFunction *fn, const LirInst *inst);
} LirMachine;

static inline RegisterClass register_class(LirType type) {
    if (type.form == FORM_PREDICATE) return CLASS_PREDICATE;
    return lir_is_int_scalar(type) ? CLASS_GENERAL : CLASS_VECTOR;
}
static inline RegisterClass class_of(const LirFunction *fn, LirValue value) {
    return register_class(lir_type(fn, value));
}

// An instruction that needs nothing, such as a constant, is made again wherever it is needed, and is never spilled.
static inline bool can_be_remade(const LirFunction *fn, const LirInst *inst) {
    return !inst->count && !(lir_op_info(fn, inst->op).flags & (LIR_FENCE | LIR_PINNED));
}

// Zeros and undefined values cost less to make than to copy.
static inline bool is_made_for_free(const LirFunction *fn, LirValue value) {
    const LirInst *inst = lir_inst(fn, value);
    return inst->op == LIR_UNDEF || (inst->op == LIR_CONST && !inst->imm && !inst->high);
}

static inline int set_size(RegisterSet set) { return __builtin_popcount(set); }
static inline int lowest_in(RegisterSet set) { return __builtin_ctz(set); }
static inline RegisterSet register_bit(int number) { return 1U << (unsigned)number % CLASS_SIZE; }

static inline RegisterSet allocatable(const LirMachine *machine, RegisterClass class) {
    const RegisterSet *tiers = machine->files[class].tiers;
    return tiers[0] | tiers[1] | tiers[2];
}
static inline int register_count(const LirMachine *machine, RegisterClass class) {
    return set_size(allocatable(machine, class));
}

// Visits a copy of the set, from the lowest number.
#define for_each_register(number, set)                                                         \
    for (int number, rest_ = (int)(set); rest_ && (number = lowest_in((unsigned)rest_), true); \
         rest_ &= ~(int)register_bit(number))

// A block's instructions, and then its exit as the one at `insts.count`.
static inline LirValue inst_or_exit(const LirBlock *block, int index) {
    return index < block->insts.count ? block->insts.at[index] : block->exit;
}
