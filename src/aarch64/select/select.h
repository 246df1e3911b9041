// Selection: from neutral instructions to the machine's. It looks at the old function and builds the new one, so an
// instruction that all its users have absorbed is still selected, and is then swept away.
#pragma once

#include "aarch64/instructions.h"
#include "lir/builder.h"

LirFunction *a64_select(const LirFunction *fn);
bool a64_has(const LirTarget *target, LirOp op, LirType type, int detail);

// Whether a function with this signature takes or returns SVE registers, and so must preserve more of them.
bool has_sve_convention(const LirSymbol *function);

// The rest is for the files of selection.

typedef struct {
    int address_uses; // as an address with no offset
    int epoch;        // in which it was selected
    LirValue partner; // the store that this one makes a pair with
} Facts;

typedef struct {
    LirRebuild *rebuild;
    const LirFunction *old;
    unsigned features;
    const LirUses *uses;
    Facts *facts; // of each old value
    int epoch;    // it goes up with each block, and with whatever may write memory
} Selector;

static inline const LirInst *old_inst(const Selector *s, LirValue value) { return lir_inst(s->old, value); }
static inline const LirInst *new_inst(const Selector *s, LirValue value) {
    return lir_inst(s->rebuild->builder.fn, value);
}
static inline LirValue mapped(const Selector *s, LirValue old) { return lir_mapped(s->rebuild, old); }
static inline LirValue new_constant(const Selector *s, LirType type, uint64_t bits) {
    return lir_constant(&s->rebuild->builder, type, bits);
}
static inline LirValue all_true(const Selector *s) { return new_constant(s, LIR_TYPE(FORM_PREDICATE, LANE_I8), 1); }

// Adds the all-true predicate that an instruction needs, if it is one that MERGES.
LirValue emit(const Selector *s, LirInst inst);

// Whether an old instruction has this opcode and type, and `expected` in each lane of its second operand.
bool has_constant(const Selector *s, const LirInst *inst, LirOp op, LirType type, uint64_t expected);

// match.c. Gives 0 if no row fits.
LirValue select_by_table(const Selector *s, LirValue old);
bool table_has(unsigned features, LirOp op, LirType type, int detail);

// The lane of `size` bytes that an old LIR_LANES repeats, if it does.
bool repeats_lane(const Selector *s, LirValue old, int size, LirByte *lane);

// conditions.c
LirValue select_compare(const Selector *s, const LirInst *inst);
LirValue select_scalar_select(const Selector *s, const LirInst *inst);
LirValue select_branch(const Selector *s, const LirInst *inst);

// shuffle.c
LirValue select_lanes(const Selector *s, const LirInst *inst, LirType type);

// fields.c. The last two take new values.
LirValue select_field(const Selector *s, const LirInst *inst);
LirValue lane_in_general(const Selector *s, LirValue source, int byte, int size);
LirValue join_bytes(const Selector *s, const LirByte *bytes, int count);

// memory.c
void survey_accesses(Selector *s);
LirValue select_load(const Selector *s, LirValue old);
LirValue select_store(const Selector *s, LirValue old);

// A load that makes the value from memory, or 0.
LirValue select_as_load(const Selector *s, LirValue old);

// calls.c
void fetch_stack_params(const Selector *s);
LirValue select_call(const Selector *s, const LirInst *inst);
