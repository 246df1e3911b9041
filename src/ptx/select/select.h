// What the files of selection share.
//
// Selection makes a new function from the neutral one. An `inst`, or a value called `old`, belongs to the neutral
// function; all other values belong to the new one. A file may make an instruction that turns out not to be needed:
// the sweep at the end removes it.
#pragma once

#include "lir/builder.h"
#include "ptx/target.h"
#include "support/float.h"

// What a generic address points into.
typedef enum { FROM_GLOBAL, FROM_STACK, FROM_EITHER } PtxOrigin;

// An old load or store, as one piece of an access that moves `count` registers.
typedef struct {
    LirValue previous; // the piece before this one
    uint8_t position, count;
} PtxPiece;

typedef struct {
    const LirFunction *old;
    LirRebuild *rebuild;
    LirUses *uses;
    uint8_t *origins;   // a PtxOrigin for each old value
    Array(int) written; // the objects in global memory that some thread may write while the function runs
    PtxPiece *pieces;   // for each old load and store
} PtxSelector;

// select.c

LirFunction *ptx_select(const LirFunction *fn);

static inline const LirInst *old_inst(const PtxSelector *s, LirValue old) { return lir_inst(s->old, old); }
static inline const LirInst *new_inst(const PtxSelector *s, LirValue value) {
    return lir_inst(s->rebuild->builder.fn, value);
}

// The new value for an operand of an old instruction.
static inline LirValue ptx_operand(PtxSelector *s, const LirInst *inst, int index) {
    return lir_mapped(s->rebuild, inst->args[index]);
}

// `inst.op` is a LirOp or a PtxOp. Constant operands are printed as lanes of `from`.
LirValue ptx_emit(PtxSelector *s, LirInst inst);

// An old instruction's operands and immediates under this opcode, with a result of this type.
LirValue ptx_select_as(PtxSelector *s, const LirInst *inst, int op, LirType type);

// The same with its own type, and with its first `count` operands in registers.
LirValue ptx_select_with_registers(PtxSelector *s, const LirInst *inst, int op, int count);

// Constants of 32 and 64 bits.
LirValue ptx_word(PtxSelector *s, uint32_t bits);
LirValue ptx_wide_word(PtxSelector *s, uint64_t bits);

// `value` in a register, for the few operands that cannot be constants.
LirValue ptx_register(PtxSelector *s, LirValue value);

// The first operand of a new value, if an instruction with this opcode made it; else 0.
LirValue ptx_operand_if(const PtxSelector *s, LirValue value, int op);

// An operation on 32 bits.
LirValue ptx_word_op_on(PtxSelector *s, int op, const LirValue pair[2]);
#define ptx_word_op(s, op, a, b) ptx_word_op_on(s, op, (LirValue[]){a, b}) // braces fix the order of evaluation
LirValue ptx_word_op_with(PtxSelector *s, int op, LirValue a, uint32_t constant);

// Any function of three words, bit by bit. Its table is the same function of LOP_A, LOP_B and LOP_C.
LirValue ptx_lop3(PtxSelector *s, int table, LirValue a, LirValue b, LirValue c);
enum { LOP_A = 0xf0, LOP_B = 0xcc, LOP_C = 0xaa, LOP_CHOICE = (LOP_A & LOP_B) | (~LOP_A & LOP_C) };

// conditions.c

// A new condition, which is 0 or 1, as a predicate.
LirValue ptx_predicate(PtxSelector *s, LirValue condition);
LirValue ptx_condition(PtxSelector *s, LirValue predicate); // the other way
LirValue ptx_select_compare(PtxSelector *s, const LirInst *inst);
LirValue ptx_select_logic(PtxSelector *s, const LirInst *inst);
LirValue ptx_select_choice(PtxSelector *s, const LirInst *inst);

// integers.c

// An addition, subtraction, multiplication, shift or count of bits, on scalars.
LirValue ptx_select_integer(PtxSelector *s, LirValue old);

// narrow.c

// Arithmetic on 64 bits whose result fits in 32, as the extension of a word; or 0.
LirValue ptx_select_narrowed(PtxSelector *s, LirValue old);

// The predicate of a comparison of two such values; or 0.
LirValue ptx_compare_narrowed(PtxSelector *s, const LirInst *inst);

// The word that an old value of 64 bits is the extension of; or 0.
LirValue ptx_narrow_factor(PtxSelector *s, LirValue old, bool is_signed);

// permute.c

// The low (0) or high (1) 32 bits of a value of either size.
LirValue ptx_word_of(PtxSelector *s, LirValue value, int index);

// A word of these bytes of other words. SIGN_OF added to a byte's number gives copies of its top bit.
enum { SIGN_OF = 8 };
LirValue ptx_permute(PtxSelector *s, const LirByte wanted[4]);
LirValue ptx_select_lanes(PtxSelector *s, LirValue old);

// packed.c

// `lane` in each lane of a word: 0x0f0f0f0f for 0xf and 8 bits.
static inline uint32_t in_each_lane(uint64_t lane, int bits) {
    return (uint32_t)(lane * (UINT32_MAX / low_mask(bits)));
}

// Extends the low `width` bits of each lane of `bits` bits.
LirValue ptx_extend_lanes(PtxSelector *s, LirValue word, int bits, int width, bool is_signed);
LirValue ptx_select_packed(PtxSelector *s, const LirInst *inst);

// fields.c

LirValue ptx_select_field(PtxSelector *s, const LirInst *inst);

// A LIR_LANES of integers that were extended one by one, with all of them extended at once; or 0.
LirValue ptx_extend_together(PtxSelector *s, LirValue old);

// dot.c

// An integer sum with its small products as `dp4a`, if it has enough of them; or 0.
LirValue ptx_select_dot(PtxSelector *s, LirValue old);

// dequantize.c

// Fields with a float result. Or a LIR_FADD or LIR_FSUB, if it is a conversion or takes one's zero point; else 0.
LirValue ptx_select_conversion(PtxSelector *s, const LirInst *inst);

// floats.c

static inline int fraction_bits(LirLane lane) { return float_precision(lane_format(lane)) - 1; }
LirValue ptx_float(PtxSelector *s, LirType type, double value);

// An operation on floats of this type.
LirValue ptx_float_op(PtxSelector *s, int op, LirType type, LirValues operands);

// Two f32, rounded to a pair of f16 or bf16.
LirValue ptx_narrow_pair(PtxSelector *s, LirLane lane, LirValue low, LirValue high);
LirValue ptx_select_float(PtxSelector *s, const LirInst *inst);
LirValue ptx_select_to_integer(PtxSelector *s, const LirInst *inst);
LirValue ptx_select_fconvert(PtxSelector *s, const LirInst *inst);

// origins.c

void ptx_find_origins(PtxSelector *s);

// The space that an old access names, or that its generic address is known to lie in.
int ptx_space_of(const PtxSelector *s, const LirInst *access);

// read_only.c

void ptx_find_writes(PtxSelector *s);
bool ptx_is_read_only(const PtxSelector *s, const LirInst *load);

// memory.c

void ptx_plan_accesses(PtxSelector *s);
LirValue ptx_select_access(PtxSelector *s, LirValue old);
LirValue ptx_select_atomic(PtxSelector *s, const LirInst *inst);
LirValue ptx_select_stack_test(PtxSelector *s, const LirInst *inst);
