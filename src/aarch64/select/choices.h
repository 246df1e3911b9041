// The rows that choose an instruction for a tree of neutral ones. Under LIR_ADD,
//
//   {A64_SMLAL, {A, LIR_MUL, LIR_SWIDEN, B, LIR_SWIDEN, C}, WIDE}
//
// says that add(A, mul(swiden(B), swiden(C))) is `smlal A, B, C`, for Neon registers with lanes of 16 bits or more.
#pragma once

#include "aarch64/select/select.h"

// A pattern lists a tree's nodes, each before its operands. An inner node is a LirOp, and these are the leaves.
// clang-format off
typedef enum {
    A = 0x100, B, C, // any value, which becomes that operand of the instruction. Twice a letter is twice the same

    // Added to one of those.
    SPENT = 0x04,   // nothing else needs it, so the instruction may overwrite it
    LANE = 0x08,    // a lane that is repeated: the register that has it, and its number as `imm`
    SWIDE = 0x10,   // with LANE: and it was widened, before or after it was repeated
    UWIDE = 0x20,
    FWIDE = 0x40,
    NEGATED = 0x80, // the operand is the value's negation

    CONDITION = 0x1ff, // a scalar comparison, or an `and`, `or` or negation of such, that has no other use

    // The even and the odd lanes of two registers, which become the operands A and B.
    EVENS = 0x200, ODDS,

    // Constants that have the same value in each lane. Those that vary become `imm`.
    ZERO = 0x300, ONES, ANY_IMM, ADD_IMM, NEGATED_ADD_IMM, LOGIC_IMM, SHIFT_IMM,
    SHIFT_BACK, // equal to the shift before it, which together extend lanes of `from`
} A64Leaf;

enum { MAX_PATTERN = 8 };

// Sets of lanes, and sets of types made from them.
enum {
    I8 = 1 << LANE_I8, I16 = 1 << LANE_I16, I32 = 1 << LANE_I32, I64 = 1 << LANE_I64,
    F16 = 1 << LANE_F16, BF16 = 1 << LANE_BF16, F32 = 1 << LANE_F32, F64 = 1 << LANE_F64,
    INTEGERS = I8 | I16 | I32 | I64, FLOATS = F16 | F32 | F64, LANES = INTEGERS | FLOATS | BF16,
};
// clang-format on
#define OF_FORM(form, lanes) ((uint32_t)(lanes) << 8 * ((form)-FORM_SCALAR))

// Among a row's features: FEATURE_FP16 is needed, but only if the result or `from` is f16.
enum { HALF = 1 << 15 };

// What a pattern has found.
typedef struct {
    LirValue root;        // the old value that it stands for
    LirValue operands[3]; // old values, for A, B and C
    int64_t imm;
    int half;     // that the widenings agree on, or NO_HALF
    uint8_t from; // the lanes that they widen, or else the root's `from`
    bool negates_last;
    const uint16_t *next; // node of the pattern
} A64Match;
enum { NO_HALF = -1 };

// Emits the instructions for a match. One that is tried as a row that MAY_DO can decline, by giving 0.
typedef LirValue A64Sequence(const A64Selector *s, const A64Match *m);

typedef struct {
    uint16_t instruction;          // or SEVERAL, or MAY_DO
    uint16_t pattern[MAX_PATTERN]; // of the operands
    uint32_t types;
    uint16_t features;
    uint64_t details; // the lanes that `from` may be, or REDUCES_BY an opcode; none means any
    A64Sequence *by;  // for those two
} A64Choice;
typedef Span(const A64Choice) A64Choices;

enum { SEVERAL, MAY_DO };

// A reduction's detail is its opcode, which may be too large a number for a bit.
#define IS_OPCODE (1ULL << 63)
#define REDUCES_BY(op) (IS_OPCODE | (op))

// For each neutral opcode. The first that fits wins, so a fused form stands above the plain one.
extern const A64Choices a64_choices[LIR_FIRST_TARGET_OP];

// conditions.c
bool is_own_condition(const A64Selector *s, LirValue value);
A64Sequence chain_of_conditions, scalar_select, scalar_extreme, scalar_abs;

// sequences.c
A64Sequence multiply_64_by_lanes, count_bits, add_four_floats, make_vscale, multiple_of_vscale, repeat_quad;
A64Sequence zip_with_zeros, look_up_low_nibbles, clamp_at_zero, extreme_of_words, convert_shifted, convert_and_scale;
A64Sequence convert_lane, multiply_halves, multiply_by_half_of_pair;

// fixed_point.c
A64Sequence multiply_long_by_splat, saturate_by_clamp, saturate_and_narrow, shift_and_round, shift_product;

// masks.c
A64Sequence merge_under_predicate;

// bit_fields.c
A64Sequence insert_bit_field;
