#include "lower/products/dot.h"

#include "lower/values/compute.h"
#include "lower/values/origins.h"

static Layout layout_of_sums(const Lowering *l) {
    int lanes = l->target->vector_bytes / 4;
    return (Layout){LIR_TYPE(lanes > 1 ? FORM_VECTOR : FORM_SCALAR, LANE_I32), lanes};
}

static bool has_dot(const Lowering *l, LirOp op) { return target_has(l, op, layout_of_sums(l).type, LANE_I8); }

Dot choose_dot(Lowering *l, Val a, Val b) {
    Dot dot = {.group = 1};
    if (!is_integer(a.type->element, 32)) return dot;
    // Lanes that have a bit to spare count as whichever suits the other factor.
    IntFacts facts[] = {facts_about(l, a), facts_about(l, b)};
    bool are_unsigned = facts_fit(facts[0], 8, false) && facts_fit(facts[1], 8, false);
    for (int i = 0; i < 2; i++) {
        dot.signs[i] = !are_unsigned && facts_fit(facts[i], 8, true) ? EXTEND_SIGN : EXTEND_ZERO;
        if (!facts_fit(facts[i], 8, dot.signs[i] == EXTEND_SIGN)) return dot;
    }
    if (target_has(l, LIR_SADD_PAIRS, layout_of_sums(l).type, LANE_I16)) dot.group = 2;
    if (has_dot(l, LIR_SDOT)) dot.group = 4;
    return dot;
}

static bool needs_bias(const Lowering *l, Dot dot) {
    return dot.group == 4 && dot.signs[0] != dot.signs[1] && !has_dot(l, LIR_USDOT);
}

Val dot_bytes(Lowering *l, Dot dot, int side, Val factor) {
    Val bytes = resized(l, factor, with_ints(l, factor.type, 8), EXTEND_NONE);
    if (needs_bias(l, dot) && dot.signs[side] == EXTEND_ZERO) return apply_constant(l, LIR_XOR, bytes, 0x80);
    return recut_lanes(l, bytes, bytes.type);
}

// Each register of `acc` takes one of each operand.
static Val accumulate(Lowering *l, LirOp op, Val acc, Vals operands) {
    LirLane from = lane_of(operands.at[0].type);
    Layout sums = layout_of_sums(l);
    Layout narrow = {LIR_TYPE(FORM_VECTOR, from), 8 * l->target->vector_bytes / lane_bits(from)};
    LirValue *totals = fixed_registers(l, acc, sums, EXTEND_NONE);
    const LirValue *first = registers_of(l, operands.at[0], narrow, EXTEND_NONE);
    const LirValue *last = operands.count > 1 ? registers_of(l, operands.at[1], narrow, EXTEND_NONE) : first;
    for (int i = 0; i < register_count(acc.type, sums); i++) {
        LirValue args[] = {totals[i], first[i], last[i]};
        totals[i] = emit(l, (LirInst){op, sums.type, from, .count = (uint16_t)(1 + operands.count), .args = args});
    }
    return val_of_registers(l, acc.type, sums, totals, EXTEND_NONE);
}

Val add_dots(Lowering *l, Dot dot, Val a, Val b, Val acc) {
    bool is_signed = dot.signs[0] == EXTEND_SIGN || dot.signs[1] == EXTEND_SIGN;
    if (dot.group == 2) {
        // The product of two bytes always fits in 16 bits.
        const Type *halves = with_ints(l, a.type, 16);
        Val products = APPLY(l, LIR_MUL, resized(l, a, halves, dot.signs[0]), resized(l, b, halves, dot.signs[1]));
        return accumulate(l, is_signed ? LIR_SADD_PAIRS : LIR_UADD_PAIRS, acc, VALS(products));
    }
    if (dot.signs[0] == dot.signs[1]) return accumulate(l, is_signed ? LIR_SDOT : LIR_UDOT, acc, VALS(a, b));
    Val u = dot.signs[0] == EXTEND_ZERO ? a : b, s = dot.signs[0] == EXTEND_ZERO ? b : a;
    if (!needs_bias(l, dot)) return accumulate(l, LIR_USDOT, acc, VALS(u, s));
    // u * s = (u - 128) * s - (-128) * s, and dot_bytes has taken off the 128.
    Val zero = constant_val(l, acc.type, 0);
    Val excess = accumulate(l, LIR_SDOT, zero, VALS(constant_val(l, s.type, 0x80), s));
    return APPLY(l, LIR_SUB, accumulate(l, LIR_SDOT, acc, VALS(u, s)), excess);
}
