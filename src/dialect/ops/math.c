// The math dialect. Only the functions that have one right answer fold: the others are as the target's libm has them.
#include <math.h>

#include "dialect/folding.h"
#include "dialect/rules.h"

static bool math_lane(const Op *op, int64_t lane, uint64_t *bits) {
    int width = operand_width(op);
    FloatFormat format = scalar_of(op_operand(op, 0)->type)->format;
    uint64_t source = operand_lane(op, 0, lane), sign = 1ULL << (width - 1);
    switch (op->kind) {
    case MATH_ABSI: *bits = source & sign ? -source : source; return true;
    case MATH_CTLZ: *bits = (uint64_t)(source ? width - 1 - log2_floor(source) : width); return true;
    case MATH_CTTZ: *bits = (uint64_t)(source ? __builtin_ctzll(source) : width); return true;
    case MATH_CTPOP: *bits = (uint64_t)__builtin_popcountll(source); return true;
    case MATH_ABSF: *bits = float_with_sign(format, source, false); return true;
    case MATH_COPYSIGN:
        *bits = float_with_sign(format, source, float_is_negative(format, operand_lane(op, 1, lane)));
        return true;
    case MATH_ISFINITE: *bits = isfinite(operand_number(op, 0, lane)) != 0; return true;
    case MATH_ISINF: *bits = isinf(operand_number(op, 0, lane)) != 0; return true;
    case MATH_ISNAN: *bits = isnan(operand_number(op, 0, lane)) != 0; return true;
    case MATH_CEIL: return round_to_result(op, ceil(operand_number(op, 0, lane)), bits);
    case MATH_FLOOR: return round_to_result(op, floor(operand_number(op, 0, lane)), bits);
    case MATH_ROUND: return round_to_result(op, round(operand_number(op, 0, lane)), bits);
    case MATH_ROUNDEVEN: return round_to_result(op, nearbyint(operand_number(op, 0, lane)), bits);
    case MATH_TRUNC: return round_to_result(op, trunc(operand_number(op, 0, lane)), bits);
    case MATH_SQRT: return round_to_result(op, sqrt(operand_number(op, 0, lane)), bits);
    default: UNREACHABLE();
    }
}

static Fold fold_math(Context *ctx, Op *op) { return fold_elementwise(ctx, op, math_lane); }

static bool verify_fpowi(Context *ctx, const Op *op) {
    const Type *base = op_operand(op, 0)->type, *exponent = op_operand(op, 1)->type;
    return scalar_of(base) == base || scalar_of(exponent) != exponent ||
           check_type(ctx, op, "the exponent", exponent, with_element(ctx, base, exponent));
}

#define FAST_MATH ", #fastmath: arith.fastmath = none"
#define FLAGS_AND_ATTRS " {fastmath<#fastmath>} {attrs} : "

// Each is the traits, slots and format of a group of rows.
#define UNARY                                                                         \
    PURE | ELEMENTWISE, "%source: like<float>" FAST_MATH " -> %result: type(source)", \
        "%source" FLAGS_AND_ATTRS "type(source)"
#define BINARY                                                                                   \
    PURE | ELEMENTWISE, "%lhs: like<float>, %rhs: type(lhs)" FAST_MATH " -> %result: type(lhs)", \
        "%lhs, %rhs" FLAGS_AND_ATTRS "type(lhs)"
#define CLASSIFIER \
    PURE | ELEMENTWISE, "%source: like<float>" FAST_MATH " -> %result: bools(source)", "%source {attrs} : type(source)"
#define ON_INTEGERS \
    PURE | ELEMENTWISE, "%source: like<int|index> -> %result: type(source)", "%source {attrs} : type(source)"

const OpDef math_ops[] = {
    {"math.absf", MATH_ABSF, UNARY, .fold = fold_math},
    {"math.ceil", MATH_CEIL, UNARY, .fold = fold_math},
    {"math.floor", MATH_FLOOR, UNARY, .fold = fold_math},
    {"math.round", MATH_ROUND, UNARY, .fold = fold_math},
    {"math.roundeven", MATH_ROUNDEVEN, UNARY, .fold = fold_math},
    {"math.trunc", MATH_TRUNC, UNARY, .fold = fold_math},
    {"math.sqrt", MATH_SQRT, UNARY, .fold = fold_math},
    {"math.rsqrt", MATH_RSQRT, UNARY},
    {"math.cbrt", MATH_CBRT, UNARY},
    {"math.exp", MATH_EXP, UNARY},
    {"math.exp2", MATH_EXP2, UNARY},
    {"math.expm1", MATH_EXPM1, UNARY},
    {"math.log", MATH_LOG, UNARY},
    {"math.log2", MATH_LOG2, UNARY},
    {"math.log10", MATH_LOG10, UNARY},
    {"math.log1p", MATH_LOG1P, UNARY},
    {"math.sin", MATH_SIN, UNARY},
    {"math.cos", MATH_COS, UNARY},
    {"math.tan", MATH_TAN, UNARY},
    {"math.asin", MATH_ASIN, UNARY},
    {"math.acos", MATH_ACOS, UNARY},
    {"math.atan", MATH_ATAN, UNARY},
    {"math.sinh", MATH_SINH, UNARY},
    {"math.cosh", MATH_COSH, UNARY},
    {"math.tanh", MATH_TANH, UNARY},
    {"math.asinh", MATH_ASINH, UNARY},
    {"math.acosh", MATH_ACOSH, UNARY},
    {"math.atanh", MATH_ATANH, UNARY},
    {"math.erf", MATH_ERF, UNARY},
    {"math.erfc", MATH_ERFC, UNARY},
    {"math.atan2", MATH_ATAN2, BINARY},
    {"math.copysign", MATH_COPYSIGN, BINARY, .fold = fold_math},
    {"math.powf", MATH_POWF, BINARY},
    {"math.isfinite", MATH_ISFINITE, CLASSIFIER, .fold = fold_math},
    {"math.isinf", MATH_ISINF, CLASSIFIER, .fold = fold_math},
    {"math.isnan", MATH_ISNAN, CLASSIFIER, .fold = fold_math},
    {"math.isnormal", MATH_ISNORMAL, CLASSIFIER},
    {"math.absi", MATH_ABSI, ON_INTEGERS, .fold = fold_math},
    {"math.ctlz", MATH_CTLZ, ON_INTEGERS, .fold = fold_math},
    {"math.cttz", MATH_CTTZ, ON_INTEGERS, .fold = fold_math},
    {"math.ctpop", MATH_CTPOP, ON_INTEGERS, .fold = fold_math},
    {"math.ipowi", MATH_IPOWI, PURE | ELEMENTWISE, "%lhs: like<int|index>, %rhs: type(lhs) -> %result: type(lhs)",
     "%lhs, %rhs {attrs} : type(lhs)"},
    {"math.fpowi", MATH_FPOWI, PURE | ELEMENTWISE,
     "%lhs: like<float>, %rhs: like<int|index>" FAST_MATH " -> %result: type(lhs)",
     "%lhs, %rhs" FLAGS_AND_ATTRS "type(lhs), type(rhs)", .verify = verify_fpowi},
    {"math.fma", MATH_FMA, PURE | ELEMENTWISE,
     "%lhs: like<float>, %rhs: type(lhs), %acc: type(lhs)" FAST_MATH " -> %result: type(lhs)",
     "%lhs, %rhs, %acc" FLAGS_AND_ATTRS "type(lhs)"},
    {"math.clampf", MATH_CLAMPF, PURE | ELEMENTWISE,
     "%source: like<float>, %lower: type(source), %upper: type(source)" FAST_MATH " -> %result: type(source)",
     "%source to [%lower, %upper]" FLAGS_AND_ATTRS "type(source)"},
    {"math.sincos", MATH_SINCOS, PURE | ELEMENTWISE | NAMED_RESULTS,
     "%source: like<float>" FAST_MATH " -> %sin: type(source), %cos: type(source)",
     "%source" FLAGS_AND_ATTRS "type(source)"},
    {0},
};
