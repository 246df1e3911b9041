// The rows that choose an instruction for a tree of neutral ones.
#pragma once

#include "aarch64/instructions.h"

// A pattern lists a tree's nodes, each before its operands. An inner node is a LirOp, and these are the leaves.
// clang-format off
typedef enum {
    A = 0x100, B, C, // any value, which becomes that operand of the instruction

    // Added to one of those.
    LANE = 0x08,    // a lane that is repeated: the register that has it, and its number as `imm`
    SWIDE = 0x10,   // with LANE: and it was widened, before or after it was repeated
    UWIDE = 0x20,
    FWIDE = 0x40,
    NEGATED = 0x80, // the operand is the value's negation

    // The even and the odd lanes of two registers, which become the operands A and B.
    EVENS = 0x200, ODDS,

    // Constants that have the same value in each lane. Those that vary become `imm`.
    ZERO = 0x300, ONES, ADD_IMM, NEGATED_ADD_IMM, LOGIC_IMM, SHIFT_IMM,
    SHIFT_BACK, // equal to the shift before it, which together extend lanes of `from`
} Leaf;

enum { MAX_PATTERN = 8 };

// Sets of lanes, and sets of types made from them.
enum {
    I8 = 1 << LANE_I8, I16 = 1 << LANE_I16, I32 = 1 << LANE_I32, I64 = 1 << LANE_I64,
    F16 = 1 << LANE_F16, BF16 = 1 << LANE_BF16, F32 = 1 << LANE_F32, F64 = 1 << LANE_F64,
    INTEGERS = I8 | I16 | I32 | I64, FLOATS = F16 | F32 | F64, LANES = INTEGERS | FLOATS | BF16,
};
// clang-format on
#define OF_FORM(form, lanes) ((uint32_t)(lanes) << 8 * ((form)-FORM_SCALAR))

// With the features: FEATURE_FP16 is needed, but only if the result or `from` is f16.
enum { HALF = 0x80 };

typedef struct {
    uint16_t instruction;
    uint16_t pattern[MAX_PATTERN]; // of the operands
    uint32_t types;
    uint8_t features;
    uint64_t details; // the lanes that `from` may be, or a bit for a reduction's opcode; none means any
} Choice;
typedef Span(const Choice) Choices;

// For each neutral opcode. The first that fits wins, so a fused form stands above the plain one.
extern const Choices a64_choices[LIR_FIRST_TARGET_OP];
