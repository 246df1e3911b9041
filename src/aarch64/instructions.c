// The table of instructions, and the machine as the low IR sees it.
#include "aarch64/instructions.h"

#include "aarch64/select/select.h"

#define A64_ROW(name, ...) {#name, __VA_ARGS__},
static const Instruction instructions[] = {A64_INSTRUCTIONS(A64_ROW)};

const Instruction *a64_instruction(int op) { return &instructions[op - LIR_FIRST_TARGET_OP]; }

static LirOpInfo op_info(int op) {
    return (LirOpInfo){a64_instruction(op)->name, a64_instruction(op)->flags & NEUTRAL_FLAGS};
}

LirTarget a64_target(unsigned features) {
    return (LirTarget){
        "AArch64",
        16,
        features,
        .has_libc = true,
        .has_all_calls = true,
        .has_arm_ops = true,
        .has_scalable = true,
        .has_integer_vectors = true,
        .has_indexed_addresses = true,
        .has_condition_flags = true,
        .minds_signalling_nans = true,
        .has = a64_has,
        .op_info = op_info,
    };
}

static Constraint constraint(const LirInst *inst) {
    int flags = inst->op < LIR_FIRST_TARGET_OP ? 0 : a64_instruction(inst->op)->flags;
    bool is_tied =
        flags & TIED || (flags & MERGES && inst->type.form == FORM_SCALABLE) || (flags & NARROWS && inst->high);
    bool is_low = flags & BY_ELEMENT && (lane_bits(inst->type.lane) == 16 || lane_bits(inst->from) == 16);
    return (Constraint){is_tied, is_low ? 0xffff : ALL_REGISTERS};
}

#define RANGE(first, last) (RegisterSet)((2ULL << (last)) - (1ULL << (first)))

// x16 and x17 are scratch, x18 is the platform's, and x29 and x30 make the frame record. v16 and up come first, which
// leaves the low ones to operands by lane. Only p0 to p7 can govern an instruction.
static const Machine whole = {
    {{{RANGE(0, 15), RANGE(19, 28)}, RANGE(19, 28), ARGUMENT_REGISTERS},
     {{RANGE(16, 31), RANGE(0, 7), RANGE(8, 15)}, RANGE(8, 15), ARGUMENT_REGISTERS},
     {{RANGE(0, 3), RANGE(4, 7)}, 0, ARGUMENT_PREDICATES}},
    constraint,
};

static const Machine few = {
    {{{RANGE(0, 2), RANGE(19, 20)}, RANGE(19, 28), ARGUMENT_REGISTERS},
     {{RANGE(16, 16), RANGE(0, 2), RANGE(8, 8)}, RANGE(8, 15), ARGUMENT_REGISTERS},
     {{RANGE(0, 1), RANGE(4, 4)}, 0, ARGUMENT_PREDICATES}},
    constraint,
};

const Machine *a64_machine(bool few_registers) { return few_registers ? &few : &whole; }
