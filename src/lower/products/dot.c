// Products of bytes, summed in groups into lanes of i32.
//
//   in fours    sdot                          acc[0] += a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
//   in pairs    smull, and then sadalp        on a CPU without dot products
//   singly      smull, and then saddw         where no two lie side by side
//
// In the last two ways, products that are small enough are first added up in 16 bits, as by smlal.
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/origins.h"

static bool has_sign(ByteFactors bytes) { return bytes.is_signed[0] || bytes.is_signed[1]; }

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
    if (!bytes.fit) return bytes;
    IntFacts product = facts_mul(facts[0], facts[1]);
    int64_t largest = max64(max64(product.high, -product.low), 1);
    bytes.products_in_16_bits = (has_sign(bytes) ? INT16_MAX : UINT16_MAX) / largest;
    return bytes;
}

bool has_dots(Lowering *l, const SumOfProducts *p, int group) {
    LirType sums = layout_of_sums(l, LANE_I32, p->scalable).type;
    return group == 4 ? target_has(l, LIR_SDOT, sums, LANE_I8) : target_has(l, LIR_SADD_PAIRS, sums, LANE_I16);
}

// u * s = (u - 128) * s - (-128) * s, where both factors have signs.
static bool needs_bias(const Lowering *l, ByteFactors bytes, int group, bool is_scalable) {
    bool has_mixed_dot = target_has(l, LIR_USDOT, layout_of_sums(l, LANE_I32, is_scalable).type, LANE_I8);
    return group == 4 && bytes.is_signed[0] != bytes.is_signed[1] && !has_mixed_dot;
}

Val dot_bytes(Lowering *l, const SumOfProducts *p, ByteFactors bytes, int group, int side) {
    Val factor = traced(l, p->factors[side].val);
    Val low = resized(l, factor, with_ints(l, factor.type, 8), EXTEND_NONE);
    if (needs_bias(l, bytes, group, p->scalable) && !bytes.is_signed[side])
        return apply_constant(l, LIR_XOR, low, 0x80);
    return low.type->scalable ? low : recut_lanes(l, low, low.type);
}

static Val add_in_fours(Lowering *l, ByteFactors bytes, Val a, Val b, Val acc) {
    if (bytes.is_signed[0] == bytes.is_signed[1])
        return accumulated(l, bytes.is_signed[0] ? LIR_SDOT : LIR_UDOT, acc, VALS(a, b));

    Val without_sign = bytes.is_signed[0] ? b : a;
    Val with_sign = bytes.is_signed[0] ? a : b;
    if (!needs_bias(l, bytes, 4, acc.type->scalable))
        return accumulated(l, LIR_USDOT, acc, VALS(without_sign, with_sign));
    Val zero = constant_val(l, acc.type, 0);
    Val excess = accumulated(l, LIR_SDOT, zero, VALS(constant_val(l, with_sign.type, 0x80), with_sign));
    return APPLY(l, LIR_SUB, accumulated(l, LIR_SDOT, acc, VALS(without_sign, with_sign)), excess);
}

// The product of two bytes always fits in 16 bits.
static Val narrow_products(Lowering *l, ByteFactors bytes, Val a, Val b) {
    const Type *halves = with_ints(l, a.type, 16);
    a = resized(l, a, halves, bytes.is_signed[0] ? EXTEND_SIGN : EXTEND_ZERO);
    b = resized(l, b, halves, bytes.is_signed[1] ? EXTEND_SIGN : EXTEND_ZERO);
    return APPLY(l, LIR_MUL, a, b);
}

Val finished_sums(Lowering *l, ByteSums *sums) {
    if (!sums->recent_count) return sums->total;
    sums->recent_count = 0;
    bool is_signed = has_sign(sums->bytes);
    if (sums->group == 2)
        return accumulated(l, is_signed ? LIR_SADD_PAIRS : LIR_UADD_PAIRS, sums->total, VALS(sums->recent));
    Val wide = resized(l, sums->recent, sums->total.type, is_signed ? EXTEND_SIGN : EXTEND_ZERO);
    return APPLY(l, LIR_ADD, sums->total, wide);
}

void add_dots(Lowering *l, ByteSums *sums, Val a, Val b) {
    if (sums->group == 4) {
        sums->total = add_in_fours(l, sums->bytes, a, b, sums->total);
        return;
    }
    Val products = narrow_products(l, sums->bytes, a, b);
    sums->recent = sums->recent_count ? APPLY(l, LIR_ADD, sums->recent, products) : products;
    if (++sums->recent_count >= sums->bytes.products_in_16_bits) sums->total = finished_sums(l, sums);
}
