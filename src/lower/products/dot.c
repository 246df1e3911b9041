// Products of bytes, summed in groups into lanes of i32.
//
//   in fours    sdot                          acc[0] += a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
//   in pairs    smull, and then sadalp        on a CPU without dot products
//   singly      smull, and then saddw         where no two lie side by side
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/origins.h"

static Layout layout_of_sums(const Lowering *l, bool is_scalable) {
    int lanes = l->target->vector_bytes / 4;
    if (is_scalable) return (Layout){LIR_TYPE(FORM_SCALABLE, LANE_I32), lanes};
    return (Layout){LIR_TYPE(lanes > 1 ? FORM_VECTOR : FORM_SCALAR, LANE_I32), lanes};
}

// Factors that have a bit to spare count as whichever suits the other.
ByteFactors factors_as_bytes(Lowering *l, const SumOfProducts *p) {
    ByteFactors bytes = {0};
    if (!is_integer(p->element, 32) || p->kind != COMBINE_ADD || p->mask.val.type || !p->acc.val.type) return bytes;
    IntFacts facts[] = {facts_about(l, p->factors[0].val), facts_about(l, p->factors[1].val)};
    bool are_unsigned = facts_fit(facts[0], 8, false) && facts_fit(facts[1], 8, false);
    bytes.fit = true;
    for (int i = 0; i < 2; i++) {
        bytes.is_signed[i] = !are_unsigned && facts_fit(facts[i], 8, true);
        bytes.fit &= facts_fit(facts[i], 8, bytes.is_signed[i]);
    }
    return bytes;
}

bool has_dots(Lowering *l, const SumOfProducts *p, int group) {
    LirType sums = layout_of_sums(l, p->scalable).type;
    return group == 4 ? target_has(l, LIR_SDOT, sums, LANE_I8) : target_has(l, LIR_SADD_PAIRS, sums, LANE_I16);
}

// u * s = (u - 128) * s - (-128) * s, where both factors have signs.
static bool needs_bias(const Lowering *l, ByteFactors bytes, int group, bool is_scalable) {
    bool has_mixed_dot = target_has(l, LIR_USDOT, layout_of_sums(l, is_scalable).type, LANE_I8);
    return group == 4 && bytes.is_signed[0] != bytes.is_signed[1] && !has_mixed_dot;
}

Val dot_bytes(Lowering *l, const SumOfProducts *p, ByteFactors bytes, int group, int side) {
    Val factor = traced(l, p->factors[side].val);
    Val low = resized(l, factor, with_ints(l, factor.type, 8), EXTEND_NONE);
    if (needs_bias(l, bytes, group, p->scalable) && !bytes.is_signed[side])
        return apply_constant(l, LIR_XOR, low, 0x80);
    return low.type->scalable ? low : recut_lanes(l, low, low.type);
}

// Each register of `acc` takes one of each operand.
static Val accumulate(Lowering *l, LirOp op, Val acc, Vals operands) {
    LirLane from = lane_of(operands.at[0].type);
    Layout sums = layout_of_sums(l, acc.type->scalable);
    LirForm form = acc.type->scalable ? FORM_SCALABLE : FORM_VECTOR;
    Layout narrow = {LIR_TYPE(form, from), l->target->vector_bytes / lane_bytes(from)};
    int count = register_count(acc.type, sums);

    LirValue *totals = COPY_ARRAY(l->arena, LirValue, registers_of(l, acc, sums, EXTEND_NONE), count);
    const LirValue *first = registers_of(l, operands.at[0], narrow, EXTEND_NONE);
    const LirValue *last = operands.count > 1 ? registers_of(l, operands.at[1], narrow, EXTEND_NONE) : first;
    for (int i = 0; i < count; i++) {
        LirValue args[] = {totals[i], first[i], last[i]};
        totals[i] = emit(l, (LirInst){op, sums.type, from, .count = (uint16_t)(1 + operands.count), .args = args});
    }
    return val_of_registers(l, acc.type, sums, totals, EXTEND_NONE);
}

// The product of two bytes always fits in 16 bits.
static Val add_narrow_products(Lowering *l, ByteFactors bytes, int group, Val a, Val b, Val acc) {
    const Type *halves = with_ints(l, a.type, 16);
    a = resized(l, a, halves, bytes.is_signed[0] ? EXTEND_SIGN : EXTEND_ZERO);
    b = resized(l, b, halves, bytes.is_signed[1] ? EXTEND_SIGN : EXTEND_ZERO);
    bool has_sign = bytes.is_signed[0] || bytes.is_signed[1];
    Val products = APPLY(l, LIR_MUL, a, b);
    if (group == 2) return accumulate(l, has_sign ? LIR_SADD_PAIRS : LIR_UADD_PAIRS, acc, VALS(products));
    return APPLY(l, LIR_ADD, acc, resized(l, products, acc.type, has_sign ? EXTEND_SIGN : EXTEND_ZERO));
}

Val add_dots(Lowering *l, ByteFactors bytes, int group, Val a, Val b, Val acc) {
    if (group < 4) return add_narrow_products(l, bytes, group, a, b, acc);
    if (bytes.is_signed[0] == bytes.is_signed[1])
        return accumulate(l, bytes.is_signed[0] ? LIR_SDOT : LIR_UDOT, acc, VALS(a, b));

    Val without_sign = bytes.is_signed[0] ? b : a;
    Val with_sign = bytes.is_signed[0] ? a : b;
    if (!needs_bias(l, bytes, group, acc.type->scalable))
        return accumulate(l, LIR_USDOT, acc, VALS(without_sign, with_sign));
    Val zero = constant_val(l, acc.type, 0);
    Val excess = accumulate(l, LIR_SDOT, zero, VALS(constant_val(l, with_sign.type, 0x80), with_sign));
    return APPLY(l, LIR_SUB, accumulate(l, LIR_SDOT, acc, VALS(without_sign, with_sign)), excess);
}
