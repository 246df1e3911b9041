// Integer scalars. A GPU's registers have 32 bits, so arithmetic on an index costs two instructions or more. This file
// writes it in the forms that ptxas turns into one:
//
//   pointer + zext(i) * 4      mul.wide.u32 %rd1, %r0, 4       one IMAD.WIDE for both
//                              add.s64 %rd2, %rd0, %rd1
#include "ptx/select/select.h"

// The word that a new wide value is this extension of, or 0.
static LirValue before_extension(PtxSelector *s, LirValue value, PtxOp extension) {
    const LirInst *inst = new_inst(s, value);
    if (inst->op != LIR_CONST) return ptx_operand_if(s, value, (int)extension);

    uint32_t low = (uint32_t)inst->imm;
    int64_t extended = extension == PTX_SIGN_EXTEND ? sign_extend(low, 32) : low;
    if (extended != inst->imm) return 0;
    return ptx_word(s, low);
}

// The product as that of two words, or 0. A product of 64 bits takes three more machine instructions.
static LirValue wide_product(PtxSelector *s, LirValue a, LirValue b) {
    static const struct {
        PtxOp extension, product;
    } ways[] = {{PTX_ZERO_EXTEND, PTX_MUL_WIDE_UNSIGNED}, {PTX_SIGN_EXTEND, PTX_MUL_WIDE_SIGNED}};

    for (int i = 0; i < COUNT_OF(ways); i++) {
        LirValue x = before_extension(s, a, ways[i].extension);
        LirValue y = before_extension(s, b, ways[i].extension);
        if (x && y) return ptx_emit(s, (LirInst){ways[i].product, LIR_I64, LIR_ARGS(x, y)});
    }
    return 0;
}

// The constant that an old instruction multiplies 64 bits by, also as a shift; or 0.
static uint64_t constant_factor(const PtxSelector *s, const LirInst *inst) {
    bool scales = inst->op == LIR_MUL || inst->op == LIR_SHL;
    uint64_t number;
    if (!scales || !is_wide(inst->type) || !lir_constant_lane(s->old, inst->args[1], 64, &number)) return 0;
    if (inst->op == LIR_MUL) return number;
    return 1ULL << number % 64;
}

// An index is often scaled twice, by a stride and by an element's size. ptxas joins only one scaling with the addition
// of a pointer, so the two become one here.
static LirValue select_scaling(PtxSelector *s, const LirInst *inst) {
    uint64_t factor = constant_factor(s, inst);
    const LirInst *inner = old_inst(s, inst->args[0]);
    if (constant_factor(s, inner)) {
        factor *= constant_factor(s, inner);
        inst = inner;
    }

    LirValue value = ptx_operand(s, inst, 0);
    LirValue by = ptx_wide_word(s, factor);
    LirValue product = wide_product(s, value, by);
    if (product) return product;
    if (!is_power_of_two(factor)) return ptx_emit(s, (LirInst){LIR_MUL, LIR_I64, LIR_ARGS(value, by)});

    LirValue distance = ptx_word(s, (uint32_t)log2_floor(factor));
    return ptx_emit(s, (LirInst){LIR_SHL, LIR_I64, LIR_ARGS(value, distance)});
}

// Each address gets a shift of its own, as ptxas does not join one that has two users with their additions.
static LirValue select_add(PtxSelector *s, const LirInst *inst) {
    const LirInst *second = new_inst(s, ptx_operand(s, inst, 1));
    bool adds_shifted = is_wide(inst->type) && ptx_op(second) == LIR_SHL && second->block == inst->block;
    if (!adds_shifted) return ptx_select_as(s, inst, LIR_ADD, inst->type);

    LirValue value = second->args[0];
    LirValue distance = second->args[1];
    LirValue first = ptx_operand(s, inst, 0);
    return ptx_emit(s, (LirInst){PTX_ADD_SHIFTED, LIR_I64, LIR_ARGS(first, value, distance)});
}

static LirValue select_multiply(PtxSelector *s, const LirInst *inst) {
    if (is_wide(inst->type)) {
        LirValue a = ptx_operand(s, inst, 0);
        LirValue b = ptx_operand(s, inst, 1);
        LirValue product = wide_product(s, a, b);
        if (product) return product;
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
