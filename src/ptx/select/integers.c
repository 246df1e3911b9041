// Integer scalars that narrow.c has left. Arithmetic on 64 bits is written in the forms that ptxas turns into one
// instruction:
//
//   pointer + i * 4, for a small i        mul.wide.u32 %rd1, %r0, 4       one IMAD.WIDE for both
//                                         add.s64 %rd2, %rd0, %rd1
#include "ptx/select/select.h"

// The constant that an old instruction multiplies 64 bits by, also as a shift; or 0.
static uint64_t constant_factor(const PtxSelector *s, const LirInst *inst) {
    bool scales = inst->op == LIR_MUL || inst->op == LIR_SHL;
    uint64_t number;
    if (!scales || !is_wide(inst->type) || !lir_constant_lane(s->old, inst->args[1], 64, &number)) return 0;
    if (inst->op == LIR_MUL) return number;
    return 1ULL << number % 64;
}

// An old value times a constant.
typedef struct {
    LirValue value;
    uint64_t factor;
} PtxScaled;

// An index is often scaled twice, by a stride and by an element's size. ptxas joins only one scaling with the addition
// of a pointer, so the two become one here.
static PtxScaled as_scaled(const PtxSelector *s, const LirInst *inst) {
    PtxScaled scaled = {inst->args[0], constant_factor(s, inst)};
    const LirInst *inner = old_inst(s, scaled.value);
    if (!constant_factor(s, inner)) return scaled;
    return (PtxScaled){inner->args[0], scaled.factor * constant_factor(s, inner)};
}

// A product of two words takes one machine instruction, and one of 64 bits four.
static LirValue wide_product(PtxSelector *s, LirValue a, LirValue b, bool is_signed) {
    PtxOp op = is_signed ? PTX_MUL_WIDE_SIGNED : PTX_MUL_WIDE_UNSIGNED;
    return ptx_emit(s, (LirInst){op, LIR_I64, LIR_ARGS(a, b)});
}

// Or 0, if one of the two is no word.
static LirValue scale_word(PtxSelector *s, PtxScaled scaled) {
    for (int is_signed = false; is_signed <= true; is_signed++) {
        if (!facts_fit(facts_exactly(scaled.factor, 64), 32, is_signed)) continue;
        LirValue word = ptx_narrow_factor(s, scaled.value, is_signed);
        if (word) return wide_product(s, word, ptx_word(s, (uint32_t)scaled.factor), is_signed);
    }
    return 0;
}

static LirValue select_scaling(PtxSelector *s, const LirInst *inst) {
    PtxScaled scaled = as_scaled(s, inst);
    LirValue product = scale_word(s, scaled);
    if (product) return product;

    LirValue value = lir_mapped(s->rebuild, scaled.value);
    if (!is_power_of_two(scaled.factor))
        return ptx_emit(s, (LirInst){LIR_MUL, LIR_I64, LIR_ARGS(value, ptx_wide_word(s, scaled.factor))});
    LirValue distance = ptx_word(s, (uint32_t)log2_floor(scaled.factor));
    return ptx_emit(s, (LirInst){LIR_SHL, LIR_I64, LIR_ARGS(value, distance)});
}

// The second operand of a sum of 64 bits. Even if it would fit in a word, its scaling is free here.
static LirValue wide_addend(PtxSelector *s, const LirInst *sum) {
    const LirInst *addend = old_inst(s, sum->args[1]);
    if (constant_factor(s, addend)) return select_scaling(s, addend);
    return ptx_operand(s, sum, 1);
}

// Each address gets a shift of its own, as ptxas does not join one that has two users with their additions.
static LirValue select_add(PtxSelector *s, const LirInst *inst) {
    if (!is_wide(inst->type)) return ptx_select_as(s, inst, LIR_ADD, inst->type);
    LirValue first = ptx_operand(s, inst, 0);
    LirValue second = wide_addend(s, inst);
    LirInst shift = *new_inst(s, second);
    if (ptx_op(&shift) != LIR_SHL || shift.block != inst->block)
        return ptx_emit(s, (LirInst){LIR_ADD, LIR_I64, LIR_ARGS(first, second)});
    return ptx_emit(s, (LirInst){PTX_ADD_SHIFTED, LIR_I64, LIR_ARGS(first, shift.args[0], shift.args[1])});
}

static LirValue select_multiply(PtxSelector *s, const LirInst *inst) {
    for (int is_signed = false; is_signed <= true && is_wide(inst->type); is_signed++) {
        LirValue a = ptx_narrow_factor(s, inst->args[0], is_signed);
        LirValue b = ptx_narrow_factor(s, inst->args[1], is_signed);
        if (a && b) return wide_product(s, a, b, is_signed);
    }
    return ptx_select_as(s, inst, LIR_MUL, inst->type);
}

// The distance has 32 bits, whatever is shifted.
static LirValue select_shift(PtxSelector *s, const LirInst *inst) {
    LirValue value = ptx_operand(s, inst, 0);
    LirValue distance = ptx_word_of(s, ptx_operand(s, inst, 1), 0);
    return ptx_emit(s, (LirInst){inst->op, inst->type, LIR_ARGS(value, distance)});
}

// The count has 32 bits, whatever is counted.
static LirValue select_count(PtxSelector *s, const LirInst *inst) {
    LirValue value = ptx_operand(s, inst, 0);
    LirValue count = ptx_emit(s, (LirInst){inst->op, LIR_I32, inst->type.lane, LIR_ARGS(value)});
    if (!is_wide(inst->type)) return count;
    return ptx_emit(s, (LirInst){PTX_ZERO_EXTEND, LIR_I64, LIR_ARGS(count)});
}

LirValue ptx_select_integer(PtxSelector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    if (constant_factor(s, inst)) return select_scaling(s, inst);
    switch (inst->op) {
    case LIR_ADD: return select_add(s, inst);
    case LIR_MUL: return select_multiply(s, inst);
    case LIR_SHL:
    case LIR_LSHR:
    case LIR_ASHR: return select_shift(s, inst);
    case LIR_CLZ:
    case LIR_POPCOUNT: return select_count(s, inst);
    default: return ptx_select_as(s, inst, inst->op, inst->type);
    }
}
