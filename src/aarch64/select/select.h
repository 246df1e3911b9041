// Selection: from neutral instructions to the machine's.
//
//   %3 = mul %1, %2                  %4 = MADD %0, %1, %2
//   %4 = add %0, %3
//
// It looks at the old function and builds a new one, so "old" and "new" say which of the two a value belongs to. An
// instruction that all its users have absorbed, like %3, is still selected, and is then swept away.
#pragma once

#include "aarch64/instructions.h"
#include "aarch64/target.h"
#include "lir/analysis/facts.h"
#include "lir/builder.h"

// For each neutral opcode, a bit for each of its rows in choices.c.
typedef struct {
    uint32_t of_op[LIR_FIRST_TARGET_OP];
} A64ChoiceSet;

// Adds to `chosen`, unless that is NULL, the rows whose instructions are in the result.
LirFunction *a64_select(const LirFunction *fn, A64ChoiceSet *chosen);
void put_unchosen_rows(Buffer *out, const A64ChoiceSet *chosen);

bool a64_has(const LirTarget *target, LirOp op, LirType type, int detail);

// The rest is for the files of selection.

// What is known of an old value.
typedef struct {
    int address_uses; // as an address with no offset
    int half_stores;  // of one half of its bytes
    int epoch;        // in which it was selected
    uint32_t choice;  // the bit of the row that was chosen for it, if any was
    LirValue partner; // the store that this one makes a pair with
} A64ValueNotes;

typedef struct {
    LirRebuild *rebuild;
    const LirFunction *old;
    unsigned features;
    const LirUses *uses;
    A64ValueNotes *notes;
    const LirValue *new_values; // for each old one
    int epoch;                  // it goes up with each block, and with whatever may write memory
} A64Selector;

static inline const LirInst *old_inst(const A64Selector *s, LirValue value) { return lir_inst(s->old, value); }
static inline LirType old_type(const A64Selector *s, LirValue value) { return lir_type(s->old, value); }
static inline bool has_one_use(const A64Selector *s, LirValue old) { return s->uses[old].count == 1; }

// What is true of every lane, when an old value is read as `type`.
static inline IntFacts old_facts(const A64Selector *s, LirValue old, LirType type) {
    return lir_facts_of_all(s->old, old, type);
}

static inline const LirInst *new_inst(const A64Selector *s, LirValue value) {
    return lir_inst(s->rebuild->builder.fn, value);
}

// The new value that stands for an old one.
static inline LirValue mapped(const A64Selector *s, LirValue old) { return lir_mapped(s->rebuild, old); }

static inline LirValue new_constant(const A64Selector *s, LirType type, uint64_t bits) {
    return lir_constant(&s->rebuild->builder, type, bits);
}
static inline LirValue all_true(const A64Selector *s) { return new_constant(s, LIR_TYPE(FORM_PREDICATE, LANE_I8), 1); }
static inline LirValue minus_zeros(const A64Selector *s, LirType type) {
    return lir_neutral_constant(&s->rebuild->builder, LIR_FADD, type);
}

#define NEON_BYTES LIR_TYPE(FORM_VECTOR, LANE_I8)

// Sixteen bytes, the first eight in `low`.
static inline LirValue new_bytes(const A64Selector *s, uint64_t low, uint64_t high) {
    return lir_emit(&s->rebuild->builder, (LirInst){LIR_CONST, NEON_BYTES, .imm = (int64_t)low, .high = high});
}

// Adds the all-true predicate that an instruction needs, if it is one that MERGES.
LirValue emit(const A64Selector *s, LirInst inst);

// Whether an old value is a constant with `expected` in each lane of so many bits.
bool is_constant(const A64Selector *s, LirValue old, int bits, uint64_t expected);

// Whether an old instruction has this opcode and type, and `expected` in each lane of its second operand.
bool has_constant(const A64Selector *s, const LirInst *inst, LirOp op, LirType type, uint64_t expected);

// match.c. Gives 0 if no row fits.
LirValue select_by_table(const A64Selector *s, LirValue old);
bool table_has(unsigned features, LirOp op, LirType type, int detail);

// The lane of `size` bytes that an old LIR_LANES repeats, if it does.
bool repeats_lane(const A64Selector *s, LirValue old, int size, LirByte *lane);

// conditions.c
LirValue select_branch(const A64Selector *s, const LirInst *inst);
LirValue select_scalar_condition(const A64Selector *s, LirValue old);

// An instruction that reads the flags has their setter as its last operand, which keeps that alive until this.
void forget_flag_operands(LirFunction *fn);

// sequences.c
LirValue emit_vscale(const A64Selector *s);

// fixed_point.c. Where a byte of a new value lay before its lane was extended, if it was.
LirByte before_extension(const A64Selector *s, LirByte byte);

// narrowing.c. `shuffled` is the new value for an old LIR_LANES. Gives that, or the same from fewer instructions.
LirValue with_shifts_taken_in(const A64Selector *s, const LirInst *old, LirValue shuffled);

// complex.c. Gives 0 unless an old LIR_LANES puts together the parts of a product.
LirValue multiply_complex(const A64Selector *s, LirValue old);

// masks.c
LirValue select_lanes_compare(const A64Selector *s, const LirInst *inst);
A64Condition machine_condition(LirCondition condition);

// shuffle.c
LirValue select_lanes(const A64Selector *s, const LirInst *inst, LirType type);

// fields.c. The last two take new values.
LirValue select_field(const A64Selector *s, const LirInst *inst);
LirValue lane_in_general(const A64Selector *s, LirValue source, int byte, int size);
LirValue join_bytes(const A64Selector *s, const LirByte *bytes, int count);

// addresses.c. Emits an old access with another opcode and type. `stored` and `mask` are new values, or 0.
LirValue emit_access(const A64Selector *s, const LirInst *old, A64Op op, LirType type, LirValue stored, LirValue mask);

// Whether an SVE access needs a predicate. A whole register moves without, unless an index is of use.
bool is_governed(const A64Selector *s, const LirInst *access);

// loads.c
LirValue select_load(const A64Selector *s, LirValue old);

// A load that makes the value straight from memory, or 0.
LirValue select_as_load(const A64Selector *s, LirValue old);

// stores.c
void survey_accesses(A64Selector *s);
LirValue select_store(const A64Selector *s, LirValue old);

// calls.c
void fetch_stack_params(const A64Selector *s);
LirValue select_call(const A64Selector *s, const LirInst *inst);
