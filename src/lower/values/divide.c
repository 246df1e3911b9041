// Neon cannot divide integers, so a vector goes lane by lane. By a constant, it mostly need not:
//
//   x / 16      x >> 4                    if x is not negative; else it is first moved up by 15 where it is
//   x / 3       x * 43691 >> 17           if x has at most 15 bits
#include "lower/values/compute.h"
#include "lower/values/origins.h"

enum { SMALL_BITS = 15 }; // the product of such a dividend and the reciprocal fits in 31 bits

// The one positive number that a vector is divided by; or 0.
static uint64_t constant_divisor(Lowering *l, Val b) {
    uint64_t divisor;
    if (!is_vector(b.type) || !l->target->has_integer_vectors || !is_splat(l, b, &divisor)) return 0;
    return sign_extend(divisor, width_of(b.type)) > 0 ? divisor : 0;
}

static bool has_no_sign(Lowering *l, LirOp op, Val a) { return op == LIR_UDIV || facts_about(l, a).low >= 0; }

static Val with_constant(Lowering *l, LirOp op, Val a, uint64_t bits) {
    return apply_narrowly(l, op, a, constant_val(l, a.type, bits));
}

static Val shifted_towards_zero(Lowering *l, Val a, uint64_t divisor) {
    Val signs = with_constant(l, LIR_ASHR, a, (uint64_t)width_of(a.type) - 1);
    Val moved = apply_narrowly(l, LIR_ADD, a, with_constant(l, LIR_AND, signs, divisor - 1));
    return with_constant(l, LIR_ASHR, moved, (uint64_t)log2_floor(divisor));
}

// The reciprocal is rounded up. Its error, times any such dividend, is less than 1 / divisor.
static Val times_reciprocal(Lowering *l, Val a, uint64_t divisor) {
    int shift = SMALL_BITS + log2_floor(next_power_of_two(divisor));
    Val wide = resized(l, a, with_ints(l, a.type, 32), EXTEND_ZERO);
    Val scaled = apply_constant(l, LIR_MUL, wide, (1ULL << shift) / divisor + 1);
    return resized(l, apply_constant(l, LIR_LSHR, scaled, (uint64_t)shift), a.type, EXTEND_ZERO);
}

Val quotient_of(Lowering *l, LirOp op, Val a, Val b) {
    uint64_t divisor = constant_divisor(l, b);
    if (!divisor) return apply_narrowly(l, op, a, b);
    bool is_natural = has_no_sign(l, op, a);
    if (is_power_of_two(divisor) && is_natural) return with_constant(l, LIR_LSHR, a, (uint64_t)log2_floor(divisor));
    if (is_power_of_two(divisor)) return shifted_towards_zero(l, a, divisor);
    bool is_small = facts_fit(facts_about(l, a), SMALL_BITS, false) && divisor >> SMALL_BITS == 0;
    return is_natural && is_small ? times_reciprocal(l, a, divisor) : apply_narrowly(l, op, a, b);
}

Val remainder_of(Lowering *l, LirOp op, Val a, Val b, Val quotient) {
    uint64_t divisor = constant_divisor(l, b);
    if (divisor && is_power_of_two(divisor) && has_no_sign(l, op, a)) return with_constant(l, LIR_AND, a, divisor - 1);
    return APPLY(l, LIR_SUB, a, APPLY(l, LIR_MUL, quotient, b));
}
