// Folding of an integer sum or difference whose operands are sums themselves.
//
//   add %a, (sdot 0, %b, %c)                  is   sdot %a, %b, %c
//   sub (reduce %a), (shl (reduce %b), 5)     is   reduce (sub %a, (shl %b, 5))
#include "lir/rules/rules.h"

static bool starts_from_zero(const LirFunction *fn, const LirInst *inst, LirType type) {
    uint64_t start;
    if (!lir_op_is(inst->op, LIR_ACCUMULATES) || !lir_same_type(inst->type, type)) return false;
    return lir_constant_lane(fn, inst->args[0], lane_bits(type.lane), &start) && start == 0;
}

static LirValue fold_into_accumulation(LirBuilder *b, const LirInst *sum) {
    for (int side = 1; side >= 0; side--) {
        if (!starts_from_zero(b->fn, lir_inst(b->fn, sum->args[side]), sum->type)) continue;
        LirInst term = *lir_inst(b->fn, sum->args[side]);
        term.args = COPY_ARRAY(b->fn->arena, LirValue, term.args, term.count);
        term.args[0] = sum->args[!side];
        return lir_emit(b, term);
    }
    return 0;
}

// A scalar that is the sum of a vector's lanes, times a constant.
typedef struct {
    LirValue vector; // 0 if it is no such thing
    uint64_t factor;
} LaneSum;

static LaneSum as_lane_sum(const LirFunction *fn, LirValue scalar, LirType type) {
    const LirInst *inst = lir_inst(fn, scalar);
    int bits = lane_bits(type.lane);
    uint64_t factor = 1;
    bool is_scaled = (inst->op == LIR_MUL || inst->op == LIR_SHL) && lir_same_type(inst->type, type);
    if (is_scaled && lir_constant_lane(fn, inst->args[1], bits, &factor)) {
        if (inst->op == LIR_SHL) factor = 1ULL << factor % 64;
        inst = lir_inst(fn, inst->args[0]);
    }
    if (inst->op != LIR_LANES || inst->count != 1 || !lir_same_type(inst->type, type)) return (LaneSum){0};
    for (int byte = 0; byte < bits / 8; byte++)
        if (inst->picks[byte].source != 0 || inst->picks[byte].at != byte) return (LaneSum){0};

    const LirInst *reduction = made_by(fn, inst->args[0], LIR_REDUCE, LIR_TYPE(FORM_VECTOR, type.lane));
    bool sums_a_vector = reduction && reduction->imm == LIR_ADD && reduction->count == 1;
    return sums_a_vector ? (LaneSum){reduction->args[0], factor} : (LaneSum){0};
}

static LirValue fold_lane_sums(LirBuilder *b, const LirInst *inst) {
    if (inst->type.lane != LANE_I32) return 0; // not every CPU multiplies wider lanes
    LaneSum sums[] = {as_lane_sum(b->fn, inst->args[0], inst->type), as_lane_sum(b->fn, inst->args[1], inst->type)};
    if (!sums[0].vector || !sums[1].vector) return 0;

    LirType type = LIR_TYPE(FORM_VECTOR, LANE_I32);
    for (int side = 0; side < 2; side++) {
        LirValue factor = lir_constant(b, type, sums[side].factor);
        sums[side].vector = lir_binary(b, LIR_MUL, type, sums[side].vector, factor);
    }
    LirValue lanes = lir_binary(b, inst->op, type, sums[0].vector, sums[1].vector);
    LirValue total = lir_emit(b, (LirInst){LIR_REDUCE, type, LIR_ARGS(lanes), .imm = LIR_ADD});
    return lir_lanes(b, inst->type, (LirByte[]){{total, 0}, {total, 1}, {total, 2}, {total, 3}});
}

LirValue fold_sum(LirBuilder *b, LirInst *inst) {
    LirValue folded = fold_integers(b, inst);
    if (folded || lir_inst(b->fn, inst->args[1])->op == LIR_CONST) return folded;
    if (inst->op == LIR_ADD) folded = fold_into_accumulation(b, inst);
    if (!folded && inst->type.form == FORM_SCALAR) folded = fold_lane_sums(b, inst);
    return folded;
}
