// AArch64 as the neutral parts see it: what lowering may ask for, and the registers and timings that allocation has.
#pragma once

#include "aarch64/features.h"
#include "aarch64/platforms.h"
#include "lir/regalloc/machine.h"

typedef struct {
    LirTarget lir;
    const A64Platform *platform;
    const A64Cpu *cpu;
} A64Target;

A64Target a64_target(const A64Platform *platform, const A64Cpu *cpu, unsigned features);
static inline const A64Target *a64_target_of(const LirFunction *fn) { return (const A64Target *)fn->target; }

enum { ARGUMENT_REGISTERS = 8, ARGUMENT_PREDICATES = 4 };

// The general registers that are never allocated. The two scratch registers serve while one step of the allocation is
// spelt out in several instructions. x18 is the platform's.
enum { SCRATCH = 16, SECOND_SCRATCH = 17, FRAME_POINTER = 29, LINK_REGISTER = 30, STACK_POINTER = 31 };

// With `few_registers`, spilling is the common case.
LirMachine a64_machine(const A64Target *target, bool few_registers);

// Those that a callee leaves as it found them; of a vector register, only the low 64 bits.
RegisterSet a64_preserved_registers(RegisterClass class);

static inline bool is_sve_register(LirType type) { return type.form == FORM_SCALABLE || type.form == FORM_PREDICATE; }

// assembly.c
extern const LirAsmSyntax a64_asm_syntax;

// Whether a function with this signature takes or returns SVE registers, and so must preserve more of them.
bool has_sve_convention(const LirSymbol *function);
