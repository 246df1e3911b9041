// PTX's instructions. Every value is a predicate or lies in a register of 32 or 64 bits. A scalar f16 or bf16 is the
// low half of a pair, and is computed as one.
#pragma once

#include "lir/assembly.h"

// What has no neutral opcode. The rest of PTX's instructions are known by the neutral ones that they carry out.
typedef enum {
    PTX_MOVE = LIR_FIRST_TARGET_OP,
    PTX_PRMT,      // bytes of a and b; each nibble of imm picks one, or with 8 added, copies of its sign
    PTX_LOP3,      // any function of the bits of a, b and c; imm is its truth table
    PTX_SPLAT_LOW, // a half of a in both halves, which costs nothing as the operand of an operation on pairs
    PTX_SPLAT_HIGH,
    PTX_LOW_WORD, // of 64 bits
    PTX_HIGH_WORD,
    PTX_JOIN_WORDS, // a is the low one
    PTX_ZERO_EXTEND,
    PTX_SIGN_EXTEND,
    PTX_MUL_WIDE_UNSIGNED,
    PTX_MUL_WIDE_SIGNED,
    PTX_MAD,
    PTX_ADD_SHIFTED, // a + (b << c)

    PTX_SETP,           // a LIR_COMPARE that gives a predicate
    PTX_FROM_PREDICATE, // 0 or 1
    PTX_PREDICATE_AND,
    PTX_PREDICATE_OR,
    PTX_PREDICATE_XOR,
    PTX_PREDICATE_NOT,

    PTX_WIDEN_F16,   // the low half of a
    PTX_WIDEN_F32,   // to f64
    PTX_NARROW_PAIR, // two f32 to a pair of halves; a becomes the low one
    PTX_NARROW_F64,  // to f32
    PTX_F64_TO_F16,
    PTX_CHOP_SIGNED, // a word to f32, towards zero
    PTX_CHOP_UNSIGNED,
    PTX_RECIPROCAL,
    PTX_ADD_TOWARDS_ZERO, // of floats
    PTX_ATOMIC_ADD_HALF,  // a LIR_ATOMIC on one f16 or bf16
    PTX_OP_COUNT
} PtxOp;

// An instruction's opcode after selection, so that the builder never takes it for a neutral one.
static inline int ptx_opcode(int op) { return op + LIR_FIRST_TARGET_OP; }
static inline int ptx_op(const LirInst *inst) { return inst->op - LIR_FIRST_TARGET_OP; }

// After selection a load or store moves access.size bytes as one, two or four pieces of the lane `from`, each in a
// register of its own.
static inline int ptx_piece_count(const LirInst *access) { return 8 * access->access.size / lane_bits(access->from); }

static inline int ptx_a_count(LirMma mma) { return mma.rows / 8 * mma.b_count; }

// How many registers an instruction fills. A LIR_RESULT stands for each after the first.
int ptx_result_count(const LirInst *inst);

#define PTX_PREDICATE LIR_TYPE(FORM_PREDICATE, LANE_I8)
#define PTX_F32 LIR_TYPE(FORM_SCALAR, LANE_F32)
static inline bool is_half(LirLane lane) { return lane == LANE_F16 || lane == LANE_BF16; }
static inline bool is_wide(LirType type) { return lane_bits(type.lane) == 64; }
static inline LirType ptx_register_type(LirType type) { return is_wide(type) ? LIR_I64 : LIR_I32; }

// A constant or an undefined value has no register. It is written out wherever it is used.
static inline bool is_immediate(const LirInst *inst) { return inst->block == NO_BLOCK; }

// An instruction's text, in which these stand for more:
//   $d  the result                          $t  the result's type: a float's name, or an integer's bits
//   $0  an operand, and so on               $f  the same for the lane `from`
//   $i  imm                                 $n  imm or the symbol, by name: a condition, a special register, ...
//   $r  all results, in braces              $s  the space of its access
// A text without operands takes the result and all of its operands, in order. NULL if it is printed by code.
const char *ptx_text(int op);

typedef struct {
    LirTarget lir;
    int generation;
} PtxTarget;

enum {
    FIRST_WITH_BF16_ARITHMETIC = 90, // before it, bf16 has only `fma`, `min` and `max`
    FIRST_WITH_TALL_F64_MMA = 90,    // before it, a product of f64 has only 8 rows
};

// emit/assembly.c
extern const LirAsmSyntax ptx_asm_syntax;

PtxTarget ptx_target(int generation);
static inline int ptx_generation(const LirTarget *target) { return ((const PtxTarget *)target)->generation; }
