// Neon cannot divide integers, so a vector goes lane by lane. By a constant, it mostly need not:
//
//   x / 16      x >> 4                    if x is not negative; else it is first moved up by 15 where it is
//   x / 3       x * 43691 >> 17           if x has at most 15 bits
//
// Floats it can divide, but in ten times as long as it multiplies them:
//
//   x / 8       x * 0.125                 which is exact
//   x / y       x * (1 / y)               under `arcp`, if one reciprocal serves several divisions
#include <math.h>

#include "dialect/llvm.h"
#include "lower/values/compute.h"
#include "lower/values/origins.h"
#include "lower/values/spread.h"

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

// Floats

// Of one constant, if that is a normal number that may stand for the division; else NO_VAL.
static Val constant_reciprocal(Lowering *l, const Type *type, uint64_t bits) {
    FloatFormat format = scalar_of(type)->format;
    double divisor = float_to_double(format, bits);
    double reciprocal = float_to_double(format, float_from_double(format, 1 / divisor));
    bool is_normal = isfinite(reciprocal) && fabs(reciprocal) >= float_least_normal(format);
    bool is_exact = fabs(frexp(divisor, &(int){0})) == 0.5;
    return is_normal && (is_exact || op_fast_math(l->op) & FAST_ARCP) ? float_val(l, type, reciprocal) : NO_VAL;
}

static bool is_made_in(const Block *block, const Value *value) {
    if (value->op) return value->op->block == block;
    return value->index < block->arguments.count && block->arguments.at[value->index] == value;
}

// Whether the op lies in a loop, and the value is made before that.
static bool is_invariant(const Op *op, const Value *value) {
    for (; op_parent(op) && !is_made_in(op->block, value); op = op_parent(op)) {
        int kind = op_parent(op)->kind;
        if (kind == SCF_FOR || kind == AFFINE_FOR || kind == SCF_WHILE || kind == SCF_PARALLEL) return true;
    }
    return false;
}

static Val reciprocal_of(Lowering *l, Val val) { return APPLY(l, LIR_FDIV, float_val(l, val.type, 1), val); }

// NO_VAL if it would serve only one division.
static Val shared_reciprocal(Lowering *l, Val divisor) {
    const Value *value = op_operand(l->op, 1);
    Spread spread = spread_of(l, value);
    if (!l->stand_ins && lane_count(spread.core.type) < lane_count(value->type))
        return spread_out(l, (Spread){reciprocal_of(l, spread.core), spread.along}, value->type);
    return is_invariant(l->op, value) ? reciprocal_of(l, divisor) : NO_VAL;
}

Val float_quotient(Lowering *l, Val a, Val b) {
    int flags = op_fast_math(l->op);
    uint64_t bits;
    Val reciprocal = NO_VAL;
    if (has_float_lanes(b.type) && is_splat(l, b, &bits))
        reciprocal = constant_reciprocal(l, b.type, bits);
    else if (has_float_lanes(b.type) && flags & FAST_ARCP)
        reciprocal = shared_reciprocal(l, b);
    l->may_fuse = flags & FAST_CONTRACT;
    if (reciprocal.type) return APPLY(l, LIR_FMUL, a, reciprocal);

    bool may_estimate = flags & FAST_AFN && scalar_of(a.type)->format == FLOAT_F32;
    bool can_estimate = target_has(l, LIR_APPROX_DIV, LIR_TYPE(FORM_SCALAR, LANE_F32), 0);
    return APPLY(l, may_estimate && can_estimate ? LIR_APPROX_DIV : LIR_FDIV, a, b);
}
