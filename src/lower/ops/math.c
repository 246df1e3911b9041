// The ops of math that are no single instruction. Some are a few exact ones, and the others are chosen here:
//
//   math.exp %x                 calls expf for each lane; a GPU has no libm, and refuses it
//   math.exp %x fastmath<afn>   is an inline formula from lower/math
#include <math.h>

#include "dialect/llvm.h"
#include "lower/math/functions.h"
#include "lower/values/compute.h"

// Each multiplication may add half an ulp, and this keeps a power within the bound that the general formula has.
enum { MAX_MULTIPLIED_EXPONENT = 64 };

static bool may_approximate(const Lowering *l) { return op_fast_math(l->op) & FAST_AFN; }

// Whether the math.powf at hand has a small whole number as its exponent, as in GELU's x^3; if so, that number.
static bool has_small_exponent(const Lowering *l, int64_t *exponent) {
    uint64_t bits;
    if (!value_is_splat(op_operand(l->op, 1), &bits)) return false;
    double number = float_to_double(scalar_of(result_type(l))->format, bits);
    if (number != trunc(number) || fabs(number) > MAX_MULTIPLIED_EXPONENT) return false;
    *exponent = (int64_t)number;
    return true;
}

static Val function_of_wide(Lowering *l, int kind, Vals operands) {
    if (kind == ARITH_REMF)
        return l->target->has_libc ? by_libm(l, kind, operands) : remainder_by_division(l, operands);

    int64_t exponent;
    if (may_approximate(l) && kind == MATH_POWF && has_small_exponent(l, &exponent))
        return constant_power(l, operands.at[0], exponent);
    if (may_approximate(l) && can_approximate(l, result_type(l))) return approximated(l, kind, operands);
    if (l->target->has_libc) return by_libm(l, kind, operands);
    lower_fail(l, "cannot be compiled: %s has it only as an approximation, which fastmath<afn> allows",
               l->target->name);
}

// One of libm's functions. Floats of 16 bits or fewer go through f32.
static Val function(Lowering *l, int kind) {
    FloatFormat format = scalar_of(result_type(l))->format;
    FloatFormat working = format == FLOAT_F64 ? FLOAT_F64 : FLOAT_F32;
    Val wide[2] = {0};
    for (int i = 0; i < l->op->operand_count; i++) wide[i] = to_format(l, operand(l, i), working);
    return to_format(l, function_of_wide(l, kind, (Vals){wide, l->op->operand_count}), format);
}

static Val power(Lowering *l, Val base, const Value *exponent) {
    uint64_t bits;
    if (value_is_splat(exponent, &bits)) return constant_power(l, base, sign_extend(bits, width_of(exponent->type)));
    return whole_power(l, base, operand(l, 1));
}

// Without its sign, a float's bits count up through zero, the subnormals, the normals, infinity and the NaNs.
static Val classify(Lowering *l, int kind, Val x) {
    double least_normal_number = float_least_normal(scalar_of(x.type)->format);
    if (has_small_floats(x.type)) x = to_format(l, x, FLOAT_F32);
    FloatFormat format = scalar_of(x.type)->format;
    uint64_t infinity = float_overflow(format);
    uint64_t least_normal = float_from_double(format, least_normal_number);
    Val size = apply_constant(l, LIR_AND, bits_of(l, x), low_mask(float_width(format) - 1));
    switch (kind) {
    case MATH_ISNAN: return compared_to(l, LIR_UGT, size, infinity);
    case MATH_ISINF: return compared_to(l, LIR_EQ, size, infinity);
    case MATH_ISFINITE: return compared_to(l, LIR_ULT, size, infinity);
    default: return compared_to(l, LIR_ULT, apply_constant(l, LIR_SUB, size, least_normal), infinity - least_normal);
    }
}

static Val trailing_zeros(Lowering *l, Val x) {
    Val below_lowest_one = APPLY(l, LIR_AND, apply_constant(l, LIR_SUB, x, 1), inverted(l, x));
    Val width = constant_val(l, x.type, (uint64_t)width_of(x.type));
    return APPLY(l, LIR_SUB, width, APPLY(l, LIR_CLZ, below_lowest_one));
}

static Val clamped(Lowering *l, Vals operands) {
    enum { VALUE, LOW, HIGH };
    return APPLY(l, LIR_FMAXIMUM, APPLY(l, LIR_FMINIMUM, operands.at[VALUE], operands.at[HIGH]), operands.at[LOW]);
}

static Val copied_sign(Lowering *l, Vals operands) { return with_sign_of(l, operands.at[0], operands.at[1]); }

bool lower_math(Lowering *l, int kind) {
    switch (kind) {
    case MATH_CTTZ: return set_result(l, trailing_zeros(l, operand(l, 0)));
    case MATH_COPYSIGN: return set_result(l, copied_sign(l, all_operands(l)));
    case MATH_RSQRT: return set_result(l, inverse_root(l, operand(l, 0)));
    case NVVM_RCP_APPROX: return set_result(l, flushed_reciprocal(l, operand(l, 0)));
    case MATH_CLAMPF: return set_result(l, clamped(l, all_operands(l)));
    case MATH_FPOWI:
    case MATH_IPOWI: return set_result(l, power(l, operand(l, 0), op_operand(l->op, 1)));
    case MATH_ISFINITE:
    case MATH_ISINF:
    case MATH_ISNAN:
    case MATH_ISNORMAL: return set_result(l, classify(l, kind, operand(l, 0)));
    case MATH_SINCOS:
        bind_value(l, op_result(l->op, 0), function(l, MATH_SIN));
        bind_value(l, op_result(l->op, 1), function(l, MATH_COS));
        return true;
    default: return libm_name(kind) && set_result(l, function(l, kind));
    }
}
