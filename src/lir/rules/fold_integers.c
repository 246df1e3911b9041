// Folding of neutral instructions. Only integers are computed: a float's rounding is left to the machine.
#include "lir/rules/rules.h"

static bool holds(LirCondition condition, uint64_t a, uint64_t b, int bits) {
    int64_t signed_a = sign_extend(a, bits), signed_b = sign_extend(b, bits);
    bool results[] = {a == b, (signed_a < signed_b), (signed_a > signed_b), (a < b), (a > b)};
    return results[condition / 2] != condition % 2;
}

static bool compute(LirOp op, uint64_t a, uint64_t b, int bits, uint64_t *result) {
    int64_t signed_a = sign_extend(a, bits), signed_b = sign_extend(b, bits);
    switch (op) {
    case LIR_ADD: *result = a + b; break;
    case LIR_SUB: *result = a - b; break;
    case LIR_MUL: *result = a * b; break;
    case LIR_SDIV: *result = signed_b == -1 || !b ? -a : (uint64_t)(signed_a / signed_b); break;
    case LIR_UDIV: *result = b ? a / b : 0; break;
    case LIR_AND: *result = a & b; break;
    case LIR_OR: *result = a | b; break;
    case LIR_XOR: *result = a ^ b; break;
    case LIR_SHL: *result = a << b % 64; break;
    case LIR_LSHR: *result = a >> b % 64; break;
    case LIR_ASHR: *result = (uint64_t)(signed_a >> b % 64); break;
    case LIR_SMIN: *result = (uint64_t)min64(signed_a, signed_b); break;
    case LIR_SMAX: *result = (uint64_t)max64(signed_a, signed_b); break;
    case LIR_UMIN: *result = a < b ? a : b; break;
    case LIR_UMAX: *result = a < b ? b : a; break;
    default: return false;
    }
    return true;
}

static const LirInst *shifted_by(const LirBuilder *b, LirValue value, LirOp op, LirType type, uint64_t distance) {
    const LirInst *shift = made_by(b->fn, value, op, type);
    uint64_t lane;
    if (!shift || !lir_constant_lane(b->fn, shift->args[1], lane_bits(type.lane), &lane)) return NULL;
    return lane == distance ? shift : NULL;
}

static LirValue become(LirBuilder *b, const LirInst *inst, LirOp op, LirValue left, uint64_t right) {
    return lir_emit(b, (LirInst){op, inst->type, LIR_ARGS(left, lir_constant(b, inst->type, right))});
}

// A field at the top of its lane needs only one shift to be extended.
static LirValue fold_top_field(LirBuilder *b, const LirInst *inst, uint64_t right) {
    LirValue left = inst->args[0];
    if (inst->op == LIR_AND && is_power_of_two(right + 1)) {
        int below = lane_bits(inst->type.lane) - log2_floor(right + 1);
        return shifted_by(b, left, LIR_LSHR, inst->type, (uint64_t)below) ? left : 0;
    }
    const LirInst *raised = inst->op == LIR_ASHR ? shifted_by(b, left, LIR_SHL, inst->type, right) : NULL;
    const LirInst *lowered = raised ? shifted_by(b, raised->args[0], LIR_LSHR, inst->type, right) : NULL;
    return lowered ? become(b, inst, LIR_ASHR, lowered->args[0], right) : 0;
}

// An operation on integers whose second operand is `right` in every lane.
static LirValue fold_with_constant(LirBuilder *b, LirInst *inst, uint64_t right) {
    LirOp op = inst->op;
    LirValue left = inst->args[0];
    int bits = lane_bits(inst->type.lane);
    uint64_t ones = inst->type.form == FORM_PREDICATE ? 1 : low_mask(bits), other, result;
    if (lir_constant_lane(b->fn, left, bits, &other) && compute(op, other, right, bits, &result))
        return lir_constant(b, inst->type, result);

    bool is_shift = op == LIR_SHL || op == LIR_LSHR || op == LIR_ASHR;
    if (!right && (op == LIR_ADD || op == LIR_OR || op == LIR_XOR || is_shift)) return left;
    if ((right == ones && op == LIR_AND) || (right == 1 && op == LIR_SDIV)) return left;
    if ((!right && (op == LIR_AND || op == LIR_MUL)) || (right == ones && op == LIR_OR)) return inst->args[1];
    if (op == LIR_MUL && right == ones)
        return lir_emit(b, (LirInst){LIR_SUB, inst->type, LIR_ARGS(lir_constant(b, inst->type, 0), left)});
    if (op == LIR_SUB) return become(b, inst, LIR_ADD, left, -right);
    bool can_shift = inst->type.form != FORM_VECTOR || b->fn->target->has(b->fn->target, LIR_SHL, inst->type, 0);
    if ((op == LIR_MUL || op == LIR_UDIV) && is_power_of_two(right) && can_shift)
        return become(b, inst, op == LIR_MUL ? LIR_SHL : LIR_LSHR, left, (uint64_t)log2_floor(right));

    const LirInst *inner = made_by(b->fn, left, op, inst->type);
    bool associates = lir_op_info(b->fn, op).flags & LIR_COMMUTES;
    if (inner && associates && lir_constant_lane(b->fn, inner->args[1], bits, &other) &&
        compute(op, other, right, bits, &result))
        return become(b, inst, op, inner->args[0], result);

    const LirInst *compare = op == LIR_XOR ? made_by(b->fn, left, LIR_COMPARE, inst->type) : NULL;
    if (compare && compare->imm < LIR_FEQ && right == (inst->type.form == FORM_VECTOR ? ones : 1)) {
        LirInst opposite = *compare;
        opposite.imm ^= 1;
        return lir_emit(b, opposite);
    }
    return fold_top_field(b, inst, right);
}

LirValue fold_integers(LirBuilder *b, LirInst *inst) {
    uint64_t right;
    if (lir_constant_lane(b->fn, inst->args[1], lane_bits(inst->type.lane), &right))
        return fold_with_constant(b, inst, right);
    for (int side = 0; inst->op == LIR_ADD && side < 2; side++) {
        const LirInst *negation = made_by(b->fn, inst->args[side], LIR_SUB, inst->type);
        if (negation && lir_constant_lane(b->fn, negation->args[0], lane_bits(inst->type.lane), &right) && !right)
            return lir_emit(b, (LirInst){LIR_SUB, inst->type, LIR_ARGS(inst->args[!side], negation->args[1])});
    }
    if (inst->args[0] != inst->args[1]) return 0;
    if (inst->op == LIR_SUB || inst->op == LIR_XOR) return lir_constant(b, inst->type, 0);
    return inst->op == LIR_AND || inst->op == LIR_OR ? inst->args[0] : 0;
}

LirValue fold_compare(LirBuilder *b, LirInst *inst) {
    int bits = lane_bits(inst->from);
    uint64_t left, right;
    if (inst->imm >= LIR_FEQ || !lir_constant_lane(b->fn, inst->args[0], bits, &left)) return 0;
    if (lir_constant_lane(b->fn, inst->args[1], bits, &right)) {
        uint64_t result = holds((LirCondition)inst->imm, left, right, bits);
        return lir_constant(b, inst->type, inst->type.form == FORM_VECTOR ? -result : result);
    }
    static const LirCondition swapped[] = {LIR_EQ,  LIR_NE,  LIR_SGT, LIR_SLE, LIR_SLT,
                                           LIR_SGE, LIR_UGT, LIR_ULE, LIR_ULT, LIR_UGE};
    LirValue constant = inst->args[0];
    inst->args[0] = inst->args[1];
    inst->args[1] = constant;
    inst->imm = swapped[inst->imm];
    return 0;
}

LirValue fold_select(LirBuilder *b, LirInst *inst) {
    uint64_t condition;
    int bits = inst->type.form == FORM_SCALAR ? 32 : lane_bits(inst->type.lane);
    if (lir_constant_lane(b->fn, inst->args[0], bits, &condition)) return inst->args[condition ? 1 : 2];
    if (inst->args[1] == inst->args[2] || lir_inst(b->fn, inst->args[2])->op == LIR_UNDEF) return inst->args[1];
    return 0;
}

LirValue fold_field(LirBuilder *b, LirInst *inst) {
    if (!lir_is_int_scalar(inst->type) || inst->picks[0].source == PICK_UNDEFINED) return 0;
    const LirInst *source = lir_inst(b->fn, inst->args[0]);
    if (source->op != LIR_CONST || source->type.form == FORM_SCALABLE) return 0;
    int at = inst->picks[0].at, width = (int)inst->imm;
    uint64_t field = zero_extend((at < 64 ? (uint64_t)source->imm : source->high) >> at % 64, width);
    return lir_constant(b, inst->type, inst->op == LIR_SFIELD ? (uint64_t)sign_extend(field, width) : field);
}
