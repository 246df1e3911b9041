// Integer lanes of 8 and 16 bits, computed together in their word. Masks keep carries and shifted bits in their lanes.
#include "ptx/select/select.h"

static LirValue masked(Selector *s, LirValue word, int bits, uint64_t lane_mask) {
    return ptx_word_op(s, LIR_AND, word, ptx_word(s, in_each_lane(lane_mask, bits)));
}

// Multiplying a sign bit by 0b11...10 fills the rest of its lane, and no more.
LirValue ptx_extend_lanes(Selector *s, LirValue word, int bits, int width, bool is_signed) {
    if (width == bits) return word;
    LirValue field = masked(s, word, bits, low_mask(width));
    if (!is_signed) return field;
    LirValue signs = masked(s, word, bits, 1U << (width - 1)), fill = ptx_word(s, (2U << (bits - width)) - 2);
    return ptx_emit(s, (LirInst){PTX_MAD, LIR_I32, LIR_ARGS(signs, fill, field)});
}

// The top bit of each lane is left out of the sum, and put right afterwards.
static LirValue add_lanes(Selector *s, LirOp op, int bits, LirValue a, LirValue b) {
    uint32_t top = in_each_lane(1U << (bits - 1), bits);
    LirValue tops = ptx_word(s, top), rest = ptx_word(s, ~top);
    LirValue left = op == LIR_ADD ? ptx_word_op(s, LIR_AND, a, rest) : ptx_word_op(s, LIR_OR, a, tops);
    LirValue sum = ptx_word_op(s, (int)op, left, ptx_word_op(s, LIR_AND, b, rest));
    int flips = (op == LIR_ADD ? LOP_A ^ LOP_B : ~(LOP_A ^ LOP_B)) & LOP_C;
    return ptx_word_op(s, LIR_XOR, sum, ptx_lop3(s, flips, a, b, tops));
}

static LirValue shift_lanes(Selector *s, LirOp op, int bits, LirValue word, int amount) {
    LirValue shifted = ptx_word_op(s, op == LIR_SHL ? LIR_SHL : LIR_LSHR, word, ptx_word(s, (uint32_t)amount));
    if (op == LIR_SHL) return masked(s, shifted, bits, low_mask(bits - amount) << amount);
    return ptx_extend_lanes(s, shifted, bits, bits - amount, op == LIR_ASHR);
}

// Each bit of a lane's amount decides on one shift by a power of two.
static LirValue shift_each_lane(Selector *s, LirOp op, int bits, LirValue word, LirValue amounts) {
    for (int bit = 0; 1 << bit < bits; bit++) {
        LirValue as_sign = ptx_word_op(s, LIR_SHL, amounts, ptx_word(s, 7U - (uint32_t)bit));
        LirByte signs[4];
        for (int i = 0; i < 4; i++) signs[i] = (LirByte){as_sign, SIGN_OF + i - i % (bits / 8)};
        LirValue mask = ptx_permute(s, signs);
        word = ptx_lop3(s, LOP_CHOICE, mask, shift_lanes(s, op, bits, word, 1 << bit), word);
    }
    return word;
}

LirValue ptx_select_packed(Selector *s, const LirInst *inst) {
    int bits = lane_bits(inst->type.lane);
    LirValue a = ptx_operand(s, inst, 0), b = ptx_operand(s, inst, 1);
    if (inst->op == LIR_ADD || inst->op == LIR_SUB) return add_lanes(s, inst->op, bits, a, b);
    if (inst->op < LIR_SHL) return ptx_word_op(s, inst->op, a, b);
    uint64_t amount;
    if (!lir_constant_lane(s->old, inst->args[1], bits, &amount)) return shift_each_lane(s, inst->op, bits, a, b);
    return shift_lanes(s, inst->op, bits, a, (int)amount % bits);
}
