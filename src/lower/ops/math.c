// The ops of math that are no single instruction. A CPU calls libm, lane by lane. A GPU has no libm, and uses its
// approximate instructions where the op allows them.
#include <math.h>

#include "dialect/llvm.h"
#include "lower/flow/call.h"
#include "lower/memory/access.h"
#include "lower/values/compute.h"

// clang-format off
static const struct {
    uint16_t kind;
    char name[6];
} libm_functions[] = {
    {MATH_ACOS, "acos"}, {MATH_ACOSH, "acosh"}, {MATH_ASIN, "asin"}, {MATH_ASINH, "asinh"}, {MATH_ATAN, "atan"},
    {MATH_ATAN2, "atan2"}, {MATH_ATANH, "atanh"}, {MATH_CBRT, "cbrt"}, {MATH_COS, "cos"}, {MATH_COSH, "cosh"},
    {MATH_ERF, "erf"}, {MATH_ERFC, "erfc"}, {MATH_EXP, "exp"}, {MATH_EXP2, "exp2"}, {MATH_EXPM1, "expm1"},
    {MATH_LOG, "log"}, {MATH_LOG10, "log10"}, {MATH_LOG1P, "log1p"}, {MATH_LOG2, "log2"}, {MATH_POWF, "pow"},
    {MATH_SIN, "sin"}, {MATH_SINH, "sinh"}, {MATH_TAN, "tan"}, {MATH_TANH, "tanh"}, {ARITH_REMF, "fmod"},
};
// clang-format on

static const char *libm_name(int kind) {
    for (int i = 0; i < COUNT_OF(libm_functions); i++)
        if (libm_functions[i].kind == kind) return libm_functions[i].name;
    return NULL;
}

static Val call_libm(Lowering *l, Vals scalars, const void *name) {
    const Type *type = scalars.at[0].type;
    LirValue args[2];
    for (int i = 0; i < scalars.count; i++) args[i] = register_of(l, scalars.at[i], EXTEND_NONE);
    return val_of_register(l, type, call_libc(l, name, scalar_layout(type).type, (LirValues){args, scalars.count}));
}

// Long division, which is exact: the divisor is doubled until it passes the dividend, and then halved and taken off.
static Val exact_remainder(Lowering *l, Vals scalars, const void *unused) {
    (void)unused;
    Val x = scalars.at[0], size = APPLY(l, LIR_FABS, x), unit = APPLY(l, LIR_FABS, scalars.at[1]);
    Val is_finite = compared(l, LIR_FGT, float_val(l, x.type, INFINITY), size);
    Val is_defined = APPLY(l, LIR_AND, is_finite, compared_to(l, LIR_FGT, unit, 0));
    Label grow = {0}, shrink = {0}, done = {0};
    Val not_a_number = float_val(l, x.type, NAN);
    branch(l, condition_of(l, is_defined), &grow, VALS(unit), &done, VALS(not_a_number));

    Val step = enter_loop(l, &grow).at[0], twice = times(l, step, 2);
    branch(l, condition_of(l, compared(l, LIR_FGE, size, twice)), &grow, VALS(twice), &shrink, VALS(size, step));

    Vals state = enter_loop(l, &shrink);
    Val rest = chosen(l, compared(l, LIR_FGE, state.at[0], state.at[1]), apply(l, LIR_FSUB, state), state.at[0]);
    Val goes_on = compared(l, LIR_FGT, state.at[1], unit);
    Val halved = times(l, state.at[1], 0.5);
    branch(l, condition_of(l, goes_on), &shrink, VALS(rest, halved), &done, VALS(rest));
    return with_sign_of(l, enter(l, &done).at[0], x);
}

static Val transcendental(Lowering *l, int kind) {
    FloatFormat format = scalar_of(result_type(l))->format, working = format == FLOAT_F64 ? format : FLOAT_F32;
    Val wide[2] = {0};
    for (int i = 0; i < l->op->operand_count; i++) wide[i] = to_format(l, operand(l, i), working);
    Vals operands = {wide, l->op->operand_count};
    if (l->target->has_libc) {
        const char *name = arena_printf(l->arena, "%s%s", libm_name(kind), working == FLOAT_F32 ? "f" : "").at;
        if (is_vector(wide[0].type)) lower_remark(l, "calls %s for each lane", name);
        return to_format(l, lane_by_lane(l, wide[0].type, operands, call_libm, name), format);
    }
    if (kind == ARITH_REMF) return to_format(l, lane_by_lane(l, wide[0].type, operands, exact_remainder, NULL), format);
    if (!(op_fast_math(l->op) & FAST_AFN))
        lower_fail(l, "cannot be compiled: %s has it only as an approximation, which fastmath<afn> allows",
                   l->target->name);
    return to_format(l, approximated(l, kind, operands), format);
}

// One step of square-and-multiply on the product so far, the square, and the exponent's remaining bits.
static Vals power_step(Lowering *l, Vals state) {
    LirOp multiply = has_floats(state.at[0].type) ? LIR_FMUL : LIR_MUL;
    Val product = state.at[0], square = state.at[1], bits = state.at[2], *next = NEW_ARRAY(l->arena, Val, 3);
    Val is_odd = resized(l, bits, with_ints(l, bits.type, 1), EXTEND_NONE);
    next[0] = chosen(l, is_odd, APPLY(l, multiply, product, square), product);
    next[1] = APPLY(l, multiply, square, square);
    next[2] = width_of(bits.type) > 1 ? apply_constant(l, LIR_LSHR, bits, 1) : bits;
    return (Vals){next, 3};
}

static Val power(Lowering *l) {
    Val base = operand(l, 0), exponent = operand(l, 1);
    Val one = has_floats(base.type) ? float_val(l, base.type, 1) : constant_val(l, base.type, 1);
    int width = width_of(exponent.type);
    uint64_t known;
    bool is_constant = value_is_splat(op_operand(l->op, 1), &known);
    if (is_constant && sign_extend(known, width) < 0) known = zero_extend(-known, width);
    Vals state = VALS(one, base, is_constant ? constant_val(l, exponent.type, known) : APPLY(l, LIR_ABS, exponent));
    if (is_constant) {
        for (; known; known >>= 1) state = power_step(l, state);
    } else {
        Loop loop;
        begin_count(l, &loop, word(l, width), state);
        state = end_loop(l, &loop, power_step(l, loop.carried));
    }
    Val product = state.at[0], is_negative = compared_to(l, LIR_SLT, exponent, 0);
    if (has_floats(base.type)) return chosen(l, is_negative, APPLY(l, LIR_FDIV, one, product), product);
    // Only 1 and -1 have reciprocals that do not round to zero.
    Val vanishes = APPLY(l, LIR_AND, is_negative, compared_to(l, LIR_NE, APPLY(l, LIR_ABS, base), 1));
    return chosen(l, vanishes, constant_val(l, base.type, 0), product);
}

static Val classify(Lowering *l, int kind, Val x) {
    FloatFormat format = scalar_of(x.type)->format;
    uint64_t infinity = float_from_double(format, INFINITY), least_normal = 1ULL << (float_precision(format) - 1);
    Val size = apply_constant(l, LIR_AND, bits_of(l, x), low_mask(float_width(format) - 1));
    if (kind == MATH_ISNORMAL)
        return compared_to(l, LIR_ULT, apply_constant(l, LIR_SUB, size, least_normal), infinity - least_normal);
    return compared_to(l, kind == MATH_ISNAN ? LIR_UGT : kind == MATH_ISINF ? LIR_EQ : LIR_ULT, size, infinity);
}

static Val reciprocal_root(Lowering *l, Val x) {
    if (op_fast_math(l->op) & FAST_AFN && target_has(l, LIR_APPROX_RSQRT, scalar_layout(x.type).type, 0))
        return APPLY(l, LIR_APPROX_RSQRT, x);
    return APPLY(l, LIR_FDIV, float_val(l, x.type, 1), APPLY(l, LIR_FSQRT, x));
}

// A subnormal f32 becomes a zero of its sign.
static Val flushed(Lowering *l, Val x) {
    Val is_subnormal = compared(l, LIR_FGT, float_val(l, x.type, 0x1p-126), APPLY(l, LIR_FABS, x));
    return chosen(l, is_subnormal, times(l, x, 0), x);
}

static Val flushed_reciprocal(Lowering *l, Val x) {
    if (target_has(l, LIR_APPROX_RCP, scalar_layout(x.type).type, 0)) return APPLY(l, LIR_APPROX_RCP, x);
    return flushed(l, APPLY(l, LIR_FDIV, float_val(l, x.type, 1), flushed(l, x)));
}

static Val trailing_zeros(Lowering *l, Val x) {
    Val below_lowest = APPLY(l, LIR_AND, apply_constant(l, LIR_SUB, x, 1), inverted(l, x));
    return APPLY(l, LIR_SUB, constant_val(l, x.type, (uint64_t)width_of(x.type)), APPLY(l, LIR_CLZ, below_lowest));
}

static Val clamped(Lowering *l, Val x, Val low, Val high) {
    return APPLY(l, LIR_FMAXIMUM, APPLY(l, LIR_FMINIMUM, x, high), low);
}

bool lower_math(Lowering *l, int kind) {
    switch (kind) {
    case MATH_CTTZ: return set_result(l, trailing_zeros(l, operand(l, 0)));
    case MATH_COPYSIGN: return set_result(l, with_sign_of(l, operand(l, 0), operand(l, 1)));
    case MATH_RSQRT: return set_result(l, reciprocal_root(l, operand(l, 0)));
    case NVVM_RCP_APPROX: return set_result(l, flushed_reciprocal(l, operand(l, 0)));
    case MATH_CLAMPF: return set_result(l, clamped(l, operand(l, 0), operand(l, 1), operand(l, 2)));
    case MATH_FPOWI:
    case MATH_IPOWI: return set_result(l, power(l));
    case MATH_ISFINITE:
    case MATH_ISINF:
    case MATH_ISNAN:
    case MATH_ISNORMAL: return set_result(l, classify(l, kind, operand(l, 0)));
    case MATH_SINCOS:
        bind_value(l, op_result(l->op, 0), transcendental(l, MATH_SIN));
        bind_value(l, op_result(l->op, 1), transcendental(l, MATH_COS));
        return true;
    default: return libm_name(kind) && set_result(l, transcendental(l, kind));
    }
}
