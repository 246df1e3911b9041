// Small integers, wherever in their registers they lie.
#pragma once

#include "ptx/select/select.h"

// The integer in `width` bits of an old value from bit `at`. It is undefined if the value is 0.
typedef struct {
    LirValue value;
    int at, width;
    bool is_signed;
} Field;

// One for each lane of a register. All have the same width and sign, and none crosses a multiple of 32 bits.
typedef struct {
    Field lanes[4];
    int count;
} Fields;

typedef struct {
    int64_t least, most;
} Range;

// trace.c

// Those of a LIR_SFIELD or LIR_UFIELD.
Fields ptx_fields_of(const Selector *s, const LirInst *inst);

// The same integers where they lay before they were moved, shifted, masked or extended, if they are still alike there.
Fields ptx_traced(const Selector *s, Fields fields);

bool ptx_are_constant(const Selector *s, const Fields *fields);
Range ptx_range_of(const Selector *s, Field field);

// LIR_ADD or LIR_SUB, if the fields are such a result of two narrower ones that cannot have wrapped; or LIR_NOTHING.
LirOp ptx_split_sum(const Selector *s, const Fields *sums, Fields *a, Fields *b);

// Whether an instruction converts fields to floats: as such, or as --llvm-optimize-for-nvvm-target spells it.
bool ptx_is_conversion(const Selector *s, const LirInst *inst, Fields *fields);

// fields.c

// The new word that holds a field.
LirValue ptx_word_of_field(Selector *s, Field field);

// Gives the bytes that bring each field into the low `room` bits of a lane of `bits` bits, among junk. Leaves in its
// `at` where in the lane it then starts.
void ptx_move_to_lanes(Selector *s, Fields *fields, int bits, int room, LirByte bytes[4]);

// The fields, each extended over its share of a word.
LirValue ptx_extract_to_lanes(Selector *s, Fields fields);

// The field, extended to a word.
LirValue ptx_extract(Selector *s, Field field);
