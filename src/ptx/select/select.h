// What the files of selection share. An `inst` or a value called `old` is the neutral function's; all other values
// are the new one's. Selection makes whatever an instruction may be needed for, and leaves the unused to the sweep.
#pragma once

#include "lir/builder.h"
#include "ptx/target.h"
#include "support/float.h"

// A load or store, as one piece of an access that moves `count` registers.
typedef struct {
    LirValue previous; // the piece before this one
    uint8_t position, count;
} Piece;

typedef struct {
    const LirFunction *old;
    LirRebuild *rebuild;
    LirUses *uses;
    uint8_t *origins; // for each old value: what it points into, if it is a generic address
    Piece *pieces;    // for each old load and store
} Selector;

LirFunction *ptx_select(const LirFunction *fn);

static inline const LirInst *old_inst(const Selector *s, LirValue old) { return lir_inst(s->old, old); }
static inline const LirInst *new_inst(const Selector *s, LirValue v) { return lir_inst(s->rebuild->builder.fn, v); }
static inline LirValue ptx_operand(Selector *s, const LirInst *inst, int i) {
    return lir_mapped(s->rebuild, inst->args[i]);
}

// `inst.op` is a LirOp or a PtxOp. Constant operands are printed as lanes of `from`.
LirValue ptx_emit(Selector *s, LirInst inst);
LirValue ptx_word(Selector *s, uint32_t bits);

// `value` in a register, for the few operands that cannot be constants.
LirValue ptx_register(Selector *s, LirValue value);

// An operation on 32 bits.
LirValue ptx_word_op_on(Selector *s, int op, const LirValue pair[2]);
#define ptx_word_op(s, op, a, b) ptx_word_op_on(s, op, (LirValue[]){a, b}) // braces fix the order of evaluation
LirValue ptx_lop3(Selector *s, int table, LirValue a, LirValue b, LirValue c);

// The truth tables of lop3's operands, which combine as the operands are to.
enum { LOP_A = 0xf0, LOP_B = 0xcc, LOP_C = 0xaa, LOP_CHOICE = (LOP_A & LOP_B) | (~LOP_A & LOP_C) };

// permute.c

// The low or high 32 bits of a value of either size.
LirValue ptx_word_of(Selector *s, LirValue value, int index);

// A word of these bytes of other words. SIGN_OF added to a byte's number gives copies of its top bit.
enum { SIGN_OF = 8 };
LirValue ptx_permute(Selector *s, const LirByte wanted[4]);
LirValue ptx_select_lanes(Selector *s, LirValue old);

// packed.c

// `lane` in each lane of a word.
static inline uint32_t in_each_lane(uint64_t lane, int bits) {
    return (uint32_t)(lane * (UINT32_MAX / low_mask(bits)));
}

// Extends the low `width` bits of each lane of `bits` bits.
LirValue ptx_extend_lanes(Selector *s, LirValue word, int bits, int width, bool is_signed);
LirValue ptx_select_packed(Selector *s, const LirInst *inst);

// fields.c

LirValue ptx_select_field(Selector *s, const LirInst *inst);

// A LIR_LANES of integers that were extended one by one, with all of them extended at once; or 0.
LirValue ptx_extend_together(Selector *s, LirValue old);

// dot.c

// An integer sum with its small products as `dp4a`, if it has enough of them; or 0.
LirValue ptx_select_dot(Selector *s, LirValue old);

// dequantize.c

// Fields with a float result. Or a LIR_FADD or LIR_FSUB, if it is a conversion or takes one's zero point; else 0.
LirValue ptx_select_conversion(Selector *s, const LirInst *inst);

// floats.c

static inline FloatFormat lane_format(LirLane lane) { return (FloatFormat)(lane - LANE_F16); }
static inline int fraction_bits(LirLane lane) { return float_precision(lane_format(lane)) - 1; }
LirValue ptx_float(Selector *s, LirType type, double value);

// An operation on floats of this type.
LirValue ptx_float_op(Selector *s, int op, LirType type, LirValues operands);
LirValue ptx_narrow_pair(Selector *s, LirLane lane, LirValue low, LirValue high);
LirValue ptx_select_float(Selector *s, const LirInst *inst);
LirValue ptx_select_fconvert(Selector *s, const LirInst *inst);

// memory.c

void ptx_plan_accesses(Selector *s);
LirValue ptx_select_access(Selector *s, LirValue old);
