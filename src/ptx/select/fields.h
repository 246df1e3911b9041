// Fields: small integers, wherever in their registers they lie.
//
//   a word of weights     w7 w6 w5 w4 w3 w2 w1 w0        w2 is {.at = 8, .width = 4}
#pragma once

#include "lir/analysis/facts.h"
#include "ptx/select/select.h"

// The integer in `width` bits of an old value from bit `at`. It is undefined if the value is 0.
typedef struct {
    LirValue value;
    int at, width;
    bool is_signed;
} PtxField;

// One for each lane of a register. All have the same width and sign, and none crosses a multiple of 32 bits.
typedef struct {
    PtxField lanes[4];
    int count;
} PtxFields;

static inline bool is_field(const LirInst *inst) { return inst->op == LIR_SFIELD || inst->op == LIR_UFIELD; }

// trace.c

// Those of a LIR_SFIELD or LIR_UFIELD.
PtxFields ptx_fields_of(const PtxSelector *s, const LirInst *inst);

// The same integers where they lay before they were moved, shifted, masked or extended, if they are still alike there.
PtxFields ptx_traced(const PtxSelector *s, PtxFields fields);
PtxField ptx_traced_field(const PtxSelector *s, PtxField field);

bool ptx_are_constant(const PtxSelector *s, const PtxFields *fields);

// The bits of a field of a constant.
uint64_t ptx_constant_bits(const PtxSelector *s, PtxField field);

// As words: any integer of a field's width and sign, and the one that is in it.
IntFacts ptx_room_of(PtxField field);
IntFacts ptx_facts_of(const PtxSelector *s, PtxField field);

// LIR_ADD or LIR_SUB, if that made each field at the start of a lane; or LIR_NOTHING. Also gives its operands, traced.
LirOp ptx_operands_of_sum(const PtxSelector *s, const PtxFields *sums, PtxFields *a, PtxFields *b);

// The same, but only if no lane can have wrapped.
LirOp ptx_split_sum(const PtxSelector *s, const PtxFields *sums, PtxFields *a, PtxFields *b);

// conversions.c

// Whether an instruction converts fields to floats: as such, or as --llvm-optimize-for-nvvm-target spells it.
bool ptx_is_conversion(const PtxSelector *s, const LirInst *inst, PtxFields *fields);

// fields.c

// The new word that holds a field.
LirValue ptx_word_of_field(PtxSelector *s, PtxField field);

// Gives the bytes that bring each field into the low `room` bits of a lane of `bits` bits, among junk. Leaves in its
// `at` where in the lane it then starts.
void ptx_move_to_lanes(PtxSelector *s, PtxFields *fields, int bits, int room, LirByte bytes[4]);

// The fields, each extended over its share of a word.
LirValue ptx_extract_to_lanes(PtxSelector *s, PtxFields fields);

// The field, extended to a word.
LirValue ptx_extract(PtxSelector *s, PtxField field);
