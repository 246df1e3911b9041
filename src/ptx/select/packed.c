// Integer lanes of 8 and 16 bits, computed together in their word. Masks keep carries and shifted bits in their lanes:
//
//   four bytes, each shifted right by 4        shr.u32 %r1, %r0, 4
//                                              and.b32 %r2, %r1, 0x0F0F0F0F
#include "ptx/select/select.h"

static LirValue masked(PtxSelector *s, LirValue word, int bits, uint64_t lane_mask) {
    return ptx_word_op_with(s, LIR_AND, word, in_each_lane(lane_mask, bits));
}

LirValue ptx_extend_lanes(PtxSelector *s, LirValue word, int bits, int width, bool is_signed) {
    if (width == bits) return word;
    LirValue fields = masked(s, word, bits, low_mask(width));
    if (!is_signed) return fields;

    // Multiplying a sign bit by 0b11...10 fills the rest of its lane, and no more.
    LirValue signs = masked(s, word, bits, 1U << (width - 1));
    LirValue fill = ptx_word(s, (2U << (bits - width)) - 2);
    return ptx_emit(s, (LirInst){PTX_MAD, LIR_I32, LIR_ARGS(signs, fill, fields)});
}

// The top bit of each lane is cleared, so that it takes the lane's carry. The operands' own are then added without one.
static LirValue add_lanes(PtxSelector *s, int bits, LirValue a, LirValue b) {
    uint32_t tops = in_each_lane(1U << (bits - 1), bits);
    LirValue rest_of_a = ptx_word_op_with(s, LIR_AND, a, ~tops);
    LirValue rest_of_b = ptx_word_op_with(s, LIR_AND, b, ~tops);
    LirValue sum = ptx_word_op(s, LIR_ADD, rest_of_a, rest_of_b);
    LirValue flips = ptx_lop3(s, (LOP_A ^ LOP_B) & LOP_C, a, b, ptx_word(s, tops));
    return ptx_word_op(s, LIR_XOR, sum, flips);
}

// Likewise, but the top bit of each of a's lanes is set, so that it gives the lane's borrow.
static LirValue subtract_lanes(PtxSelector *s, int bits, LirValue a, LirValue b) {
    uint32_t tops = in_each_lane(1U << (bits - 1), bits);
    LirValue raised_a = ptx_word_op_with(s, LIR_OR, a, tops);
    LirValue rest_of_b = ptx_word_op_with(s, LIR_AND, b, ~tops);
    LirValue difference = ptx_word_op(s, LIR_SUB, raised_a, rest_of_b);
    LirValue flips = ptx_lop3(s, ~(LOP_A ^ LOP_B) & LOP_C, a, b, ptx_word(s, tops));
    return ptx_word_op(s, LIR_XOR, difference, flips);
}

static LirValue shift_lanes(PtxSelector *s, LirOp op, int bits, LirValue word, int distance) {
    int kept_bits = bits - distance;
    if (op == LIR_SHL) {
        LirValue raised = ptx_word_op_with(s, LIR_SHL, word, (uint32_t)distance);
        return masked(s, raised, bits, low_mask(kept_bits) << distance);
    }
    LirValue lowered = ptx_word_op_with(s, LIR_LSHR, word, (uint32_t)distance);
    return ptx_extend_lanes(s, lowered, bits, kept_bits, op == LIR_ASHR);
}

// All ones in each lane that has this bit set: the bit is moved to the top of its byte, and `prmt` spreads that.
static LirValue lanes_with_bit(PtxSelector *s, LirValue word, int bits, int bit) {
    LirValue as_sign = ptx_word_op_with(s, LIR_SHL, word, 7U - (uint32_t)bit);
    LirByte signs[4];
    for (int i = 0; i < 4; i++) {
        int lowest_of_lane = i - i % (bits / 8);
        signs[i] = (LirByte){as_sign, SIGN_OF + lowest_of_lane};
    }
    return ptx_permute(s, signs);
}

// Each bit of a lane's distance decides on one shift by a power of two.
static LirValue shift_each_lane(PtxSelector *s, LirOp op, int bits, LirValue word, LirValue distances) {
    for (int bit = 0; 1 << bit < bits; bit++) {
        LirValue moves = lanes_with_bit(s, distances, bits, bit);
        LirValue shifted = shift_lanes(s, op, bits, word, 1 << bit);
        word = ptx_lop3(s, LOP_CHOICE, moves, shifted, word);
    }
    return word;
}

// The word is shifted by each of the constant's distances, and each lane is taken from its own.
static LirValue shift_by_constants(PtxSelector *s, LirOp op, int bits, LirValue word, uint64_t distances) {
    LirByte bytes[4];
    uint32_t kept = 0;
    for (int i = 0; i < 4; i++) {
        int lane_start = 8 * i - 8 * i % bits;
        int distance = (int)(zero_extend(distances >> lane_start, bits) % (unsigned)bits);
        bytes[i] = (LirByte){word, i};
        if (distance && op == LIR_ASHR) bytes[i].value = shift_lanes(s, op, bits, word, distance);
        if (distance && op != LIR_ASHR) bytes[i].value = ptx_word_op_with(s, op, word, (uint32_t)distance);
        kept |= (uint32_t)(low_mask(bits - distance) << (op == LIR_SHL ? distance : 0)) << lane_start;
    }
    LirValue shifted = ptx_permute(s, bytes);
    return op == LIR_ASHR ? shifted : ptx_word_op_with(s, LIR_AND, shifted, kept);
}

static LirValue select_shift(PtxSelector *s, const LirInst *inst, LirValue word, LirValue distances) {
    int bits = lane_bits(inst->type.lane);
    const LirInst *amounts = old_inst(s, inst->args[1]);
    if (amounts->op == LIR_CONST) return shift_by_constants(s, inst->op, bits, word, (uint64_t)amounts->imm);
    return shift_each_lane(s, inst->op, bits, word, distances);
}

LirValue ptx_select_packed(PtxSelector *s, const LirInst *inst) {
    int bits = lane_bits(inst->type.lane);
    LirValue a = ptx_operand(s, inst, 0);
    LirValue b = ptx_operand(s, inst, 1);
    switch (inst->op) {
    case LIR_ADD: return add_lanes(s, bits, a, b);
    case LIR_SUB: return subtract_lanes(s, bits, a, b);
    case LIR_AND:
    case LIR_OR:
    case LIR_XOR: return ptx_word_op(s, inst->op, a, b);
    default: return select_shift(s, inst, a, b);
    }
}
