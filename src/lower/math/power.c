// Powers that need no logarithm: those with a whole exponent, and reciprocals.
//
//   x^11 = x * x^2 * x^8      The base is squared over and over, and each set bit of the exponent takes one square.
#include "lower/flow/blocks.h"
#include "lower/math/formula.h"
#include "lower/math/functions.h"

// What one step hands to the next.
enum { PRODUCT, SQUARE, BITS_LEFT, STATE_SIZE };

static Vals power_step(Lowering *l, Vals state) {
    Val product = state.at[PRODUCT];
    Val square = state.at[SQUARE];
    Val bits = state.at[BITS_LEFT];
    LirOp multiply = has_floats(product.type) ? LIR_FMUL : LIR_MUL;
    Val is_odd = resized(l, bits, with_ints(l, bits.type, 1), EXTEND_NONE);

    Val *next = NEW_ARRAY(l->arena, Val, STATE_SIZE);
    next[PRODUCT] = chosen(l, is_odd, APPLY(l, multiply, product, square), product);
    next[SQUARE] = APPLY(l, multiply, square, square);
    next[BITS_LEFT] = width_of(bits.type) > 1 ? apply_constant(l, LIR_LSHR, bits, 1) : bits;
    return (Vals){next, STATE_SIZE};
}

static Val one_of(Lowering *l, const Type *type) {
    return has_floats(type) ? float_val(l, type, 1) : constant_val(l, type, 1);
}

static Val power_by_loop(Lowering *l, Val base, Val exponent) {
    Vals first = VALS(one_of(l, base.type), base, APPLY(l, LIR_ABS, exponent));
    Loop loop;
    begin_count(l, &loop, word(l, width_of(exponent.type)), first);
    return end_loop(l, &loop, power_step(l, loop.carried)).at[PRODUCT];
}

static Val power_unrolled(Lowering *l, Val base, uint64_t exponent) {
    LirOp multiply = has_floats(base.type) ? LIR_FMUL : LIR_MUL;
    Val product = NO_VAL;
    for (Val square = base; exponent; exponent >>= 1) {
        if (exponent & 1) product = product.type ? APPLY(l, multiply, product, square) : square;
        square = APPLY(l, multiply, square, square);
    }
    return product.type ? product : one_of(l, base.type);
}

static Val reciprocal_of(Lowering *l, Val x) {
    if (has_floats(x.type)) return quotient_of(l, float_val(l, x.type, 1), x);
    Val is_unit = compared_to(l, LIR_EQ, APPLY(l, LIR_ABS, x), 1); // any other reciprocal rounds to zero
    return chosen(l, is_unit, x, constant_val(l, x.type, 0));
}

Val constant_power(Lowering *l, Val base, int64_t exponent) {
    if (exponent >= 0) return power_unrolled(l, base, (uint64_t)exponent);
    if (!has_floats(base.type)) return power_unrolled(l, reciprocal_of(l, base), -(uint64_t)exponent);
    return reciprocal_of(l, power_unrolled(l, base, -(uint64_t)exponent));
}

// An integer's reciprocal is taken first, since a power that wraps may be 1 or -1 though its base is not.
Val whole_power(Lowering *l, Val base, Val exponent) {
    Val is_negative = compared_to(l, LIR_SLT, exponent, 0);
    if (!has_floats(base.type)) return power_by_loop(l, chosen(l, is_negative, reciprocal_of(l, base), base), exponent);
    Val power = power_by_loop(l, base, exponent);
    return chosen(l, is_negative, reciprocal_of(l, power), power);
}

// One step of Newton's method, which doubles the digits:  guess * (3 - x guess^2) / 2.
// x * guess comes first, as guess^2 may overflow. It is a NaN for 0 and infinity, whose guesses are already right.
static Val better_inverse_root(Lowering *l, Val x, Val guess) {
    Val root = APPLY(l, LIR_FMAXNUM, product_of(l, x, guess), float_val(l, x.type, 0));
    return product_of(l, guess, APPLY(l, LIR_RSQRT_STEP, root, guess));
}

static Val approximate_inverse_root(Lowering *l, Val x) {
    if (target_has(l, LIR_APPROX_RSQRT, scalar_layout(x.type).type, 0)) return APPLY(l, LIR_APPROX_RSQRT, x);
    if (!target_has(l, LIR_RSQRT_GUESS, tightest_layout(l, x.type).type, 0)) return reciprocal_of(l, root_of(l, x));

    Val with_16_bits = better_inverse_root(l, x, APPLY(l, LIR_RSQRT_GUESS, x));
    return is_for_halves(l) ? with_16_bits : better_inverse_root(l, x, with_16_bits);
}

Val inverse_root(Lowering *l, Val x) {
    if (!(op_fast_math(l->op) & FAST_AFN)) return reciprocal_of(l, root_of(l, x));
    Val wide = is_for_halves(l) ? to_format(l, x, FLOAT_F32) : x;
    return to_format(l, approximate_inverse_root(l, wide), scalar_of(x.type)->format);
}

// A subnormal f32 becomes a zero of its sign.
static Val flushed(Lowering *l, Val x) {
    Val is_subnormal = is_below(l, size_of(l, x), 0x1p-126);
    return chosen(l, is_subnormal, times(l, x, 0), x);
}

Val flushed_reciprocal(Lowering *l, Val x) {
    if (target_has(l, LIR_APPROX_RCP, scalar_layout(x.type).type, 0)) return APPLY(l, LIR_APPROX_RCP, x);
    return flushed(l, reciprocal_of(l, flushed(l, x)));
}
