// Folding of arithmetic on integers. Floats are never computed here: their rounding is left to the machine.
//
//   add (add %a, 3), 4   is   add %a, 7
//   mul %a, 8            is   shl %a, 3
//   and %a, 255          is   %a, if that is known to be from 0 to 255
#include "lir/analysis/facts.h"
#include "lir/rules/rules.h"

static bool compute(LirOp op, uint64_t a, uint64_t b, int bits, uint64_t *result) {
    int64_t signed_a = sign_extend(a, bits);
    int64_t signed_b = sign_extend(b, bits);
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

static bool is_constant(const LirBuilder *b, LirValue value, LirType type, uint64_t expected) {
    uint64_t lane;
    return lir_constant_lane(b->fn, value, lane_bits(type.lane), &lane) && lane == expected;
}

static const LirInst *shifted_by(const LirBuilder *b, LirValue value, LirOp op, LirType type, uint64_t distance) {
    const LirInst *shift = made_by(b->fn, value, op, type);
    return shift && is_constant(b, shift->args[1], type, distance) ? shift : NULL;
}

static LirValue become(LirBuilder *b, const LirInst *inst, LirOp op, LirValue left, uint64_t right) {
    return lir_binary(b, op, inst->type, left, lir_constant(b, inst->type, right));
}

// Each of the following takes an instruction whose second operand is `right` in every lane.

// x + 0, x * 0 and the like.
static LirValue fold_identity(const LirInst *inst, uint64_t right) {
    bool is_ones = right == (inst->type.form == FORM_PREDICATE ? 1 : low_mask(lane_bits(inst->type.lane)));
    switch (inst->op) {
    case LIR_ADD:
    case LIR_XOR:
    case LIR_SHL:
    case LIR_LSHR:
    case LIR_ASHR: return right == 0 ? inst->args[0] : 0;
    case LIR_SDIV: return right == 1 ? inst->args[0] : 0;
    case LIR_MUL: return right == 0 ? inst->args[1] : 0;
    case LIR_AND: return right == 0 || is_ones ? inst->args[!is_ones] : 0;
    case LIR_OR: return right == 0 || is_ones ? inst->args[is_ones] : 0;
    default: return 0;
    }
}

static LirValue fold_to_cheaper(LirBuilder *b, const LirInst *inst, uint64_t right) {
    LirValue left = inst->args[0];
    if (inst->op == LIR_SUB) return become(b, inst, LIR_ADD, left, -right);
    if (inst->op == LIR_MUL && right == low_mask(lane_bits(inst->type.lane)))
        return lir_binary(b, LIR_SUB, inst->type, lir_constant(b, inst->type, 0), left);
    if ((inst->op != LIR_MUL && inst->op != LIR_UDIV) || !is_power_of_two(right)) return 0;

    const LirTarget *target = b->fn->target;
    if (inst->type.form == FORM_VECTOR && !target->has(target, LIR_SHL, inst->type, 0)) return 0;
    return become(b, inst, inst->op == LIR_MUL ? LIR_SHL : LIR_LSHR, left, (uint64_t)log2_floor(right));
}

// (x + 3) + 4
static LirValue fold_second_constant(LirBuilder *b, const LirInst *inst, uint64_t right) {
    const LirInst *inner = made_by(b->fn, inst->args[0], inst->op, inst->type);
    int bits = lane_bits(inst->type.lane);
    uint64_t first, both;
    if (!inner || !lir_op_is(inst->op, LIR_COMMUTES) || !lir_constant_lane(b->fn, inner->args[1], bits, &first))
        return 0;
    return compute(inst->op, first, right, bits, &both) ? become(b, inst, inst->op, inner->args[0], both) : 0;
}

// !(a < b) is a >= b, for integers.
static LirValue fold_opposite(LirBuilder *b, const LirInst *inst, uint64_t right) {
    const LirInst *compare = made_by(b->fn, inst->args[0], LIR_COMPARE, inst->type);
    if (inst->op != LIR_XOR || !compare || lane_is_float(compare->from) || right != lir_truth(inst->type)) return 0;
    LirInst opposite = *compare;
    opposite.imm ^= 1;
    return lir_emit(b, opposite);
}

// Two shifts extend the sign of a field. It may have that already, or lie at the top of its lane and need only one.
static LirValue fold_sign_extension(LirBuilder *b, const LirInst *inst, uint64_t right) {
    const LirInst *raised = shifted_by(b, inst->args[0], LIR_SHL, inst->type, right);
    if (inst->op != LIR_ASHR || !raised || right >= (uint64_t)lane_bits(inst->type.lane)) return 0;
    int width = lane_bits(inst->type.lane) - (int)right;
    LirValue field = raised->args[0];
    if (facts_fit(lir_facts_of_all(b->fn, field, inst->type), width, true)) return field;
    const LirInst *lowered = shifted_by(b, field, LIR_LSHR, inst->type, right);
    return lowered ? become(b, inst, LIR_ASHR, lowered->args[0], right) : 0;
}

// Masks and right shifts whose work is done already, or that leave nothing unknown.
static LirValue fold_by_facts(LirBuilder *b, const LirInst *inst, uint64_t right) {
    bool drops_bits = inst->op == LIR_AND || inst->op == LIR_LSHR || inst->op == LIR_ASHR;
    if (!drops_bits || inst->type.form == FORM_PREDICATE) return 0;
    IntFacts left = lir_facts_of_all(b->fn, inst->args[0], inst->type);
    if (facts_say_nothing(left)) return 0;
    if (inst->op == LIR_AND && (right | left.zeros) == low_mask(left.width)) return inst->args[0];
    IntFacts result = lir_neutral_ops[inst->op].arithmetic(left, facts_exactly(right, left.width));
    return facts_are_exact(result) ? lir_constant(b, inst->type, result.ones) : 0;
}

static LirValue fold_with_constant(LirBuilder *b, const LirInst *inst, uint64_t right) {
    int bits = lane_bits(inst->type.lane);
    uint64_t left, result;
    if (lir_constant_lane(b->fn, inst->args[0], bits, &left) && compute(inst->op, left, right, bits, &result))
        return lir_constant(b, inst->type, result);

    LirValue folded = fold_identity(inst, right);
    if (!folded) folded = fold_to_cheaper(b, inst, right);
    if (!folded) folded = fold_second_constant(b, inst, right);
    if (!folded) folded = fold_opposite(b, inst, right);
    if (!folded) folded = fold_sign_extension(b, inst, right);
    if (!folded) folded = fold_by_facts(b, inst, right);
    return folded;
}

// a - (a >> 3 << 3), which is how a remainder is lowered, is a & 7.
static LirValue fold_remainder(LirBuilder *b, const LirInst *inst) {
    const LirInst *multiple = made_by(b->fn, inst->args[1], LIR_SHL, inst->type);
    int bits = lane_bits(inst->type.lane);
    uint64_t distance;
    if (!multiple || !lir_constant_lane(b->fn, multiple->args[1], bits, &distance)) return 0;
    const LirInst *quotient = shifted_by(b, multiple->args[0], LIR_LSHR, inst->type, distance);
    if (!quotient || quotient->args[0] != inst->args[0] || distance >= (uint64_t)bits) return 0;
    return become(b, inst, LIR_AND, inst->args[0], low_mask((int)distance));
}

LirValue fold_integers(LirBuilder *b, LirInst *inst) {
    uint64_t right;
    if (lir_constant_lane(b->fn, inst->args[1], lane_bits(inst->type.lane), &right))
        return fold_with_constant(b, inst, right);
    if (inst->args[0] != inst->args[1]) return inst->op == LIR_SUB ? fold_remainder(b, inst) : 0;
    if (inst->op == LIR_SUB || inst->op == LIR_XOR) return lir_constant(b, inst->type, 0);
    return inst->op == LIR_AND || inst->op == LIR_OR ? inst->args[0] : 0;
}

// Without signs, a division by a power of two is one shift.
LirValue fold_signed_division(LirBuilder *b, LirInst *inst) {
    bool has_no_signs = lir_facts_of_all(b->fn, inst->args[0], inst->type).low >= 0 &&
                        lir_facts_of_all(b->fn, inst->args[1], inst->type).low >= 0;
    if (has_no_signs) inst->op = LIR_UDIV;
    return fold_integers(b, inst);
}

// A field that is known, or that is all there is to its scalar.
LirValue fold_field(LirBuilder *b, LirInst *inst) {
    if (!lir_is_int_scalar(inst->type) || inst->picks[0].source == PICK_UNDEFINED) return 0;
    LirValue source = inst->args[0];
    int at = inst->picks[0].at;
    int width = (int)inst->imm;
    bool is_signed = inst->op == LIR_SFIELD;

    IntFacts field = lir_facts(b->fn, source, at, width);
    if (facts_are_exact(field)) return lir_constant(b, inst->type, is_signed ? (uint64_t)field.low : field.ones);
    if (at || !lir_same_type(lir_type(b->fn, source), inst->type)) return 0;
    return facts_fit(lir_facts_of_all(b->fn, source, inst->type), width, is_signed) ? source : 0;
}
