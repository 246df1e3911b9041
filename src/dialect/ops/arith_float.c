// Arithmetic and comparison of floats.
#include <math.h>

#include "dialect/folding.h"

// Unlike fmax, it puts -0 below +0 on every host.
static double larger(double a, double b) { return a > b || (a == b && !signbit(a)) ? a : b; }

static double compute(int kind, double a, double b) {
    switch (kind) {
    case ARITH_ADDF: return a + b;
    case ARITH_SUBF: return a - b;
    case ARITH_MULF: return a * b;
    case ARITH_DIVF: return a / b;
    case ARITH_REMF: return fmod(a, b);
    case ARITH_MAXIMUMF:
    case ARITH_MAXNUMF: return larger(a, b);
    default: return -larger(-a, -b);
    }
}

static bool float_lane(const Op *op, int64_t lane, uint64_t *bits) {
    double a = operand_number(op, 0, lane), b = operand_number(op, 1, lane);
    return !isunordered(a, b) && round_to_result(op, compute(op->kind, a, b), bits);
}

// Whether x op value = x.
static bool is_neutral(int kind, const Value *value) {
    uint64_t bits;
    if (!value_is_splat(value, &bits)) return false;
    double number = float_to_double(scalar_of(value->type)->format, bits);
    switch (kind) {
    case ARITH_ADDF: return number == 0 && signbit(number);
    case ARITH_SUBF: return number == 0 && !signbit(number);
    case ARITH_MULF:
    case ARITH_DIVF: return number == 1;
    case ARITH_MAXIMUMF: return number == -INFINITY;
    case ARITH_MINIMUMF: return number == INFINITY;
    default: return false;
    }
}

static Fold fold_float(Context *ctx, Op *op) {
    if (is_neutral(op->kind, op_operand(op, 1))) return fold_to_value(op_operand(op, 0));
    if (op_has(op, COMMUTATIVE) && move_constant_right(op)) return FOLDED_IN_PLACE;
    return fold_elementwise(ctx, op, float_lane);
}

static Fold fold_extreme(Context *ctx, Op *op) {
    return op_operand(op, 0) == op_operand(op, 1) ? fold_to_value(op_operand(op, 0)) : fold_float(ctx, op);
}

static bool negate_lane(const Op *op, int64_t lane, uint64_t *bits) {
    FloatFormat format = scalar_of(op_result(op, 0)->type)->format;
    uint64_t source = operand_lane(op, 0, lane);
    *bits = float_with_sign(format, source, !float_is_negative(format, source));
    return true;
}

static Fold fold_negf(Context *ctx, Op *op) {
    const Op *inner = defined_by(op_operand(op, 0), ARITH_NEGF);
    return inner ? fold_to_value(op_operand(inner, 0)) : fold_elementwise(ctx, op, negate_lane);
}

static bool compare_lane(const Op *op, int64_t lane, uint64_t *bits) {
    enum { LESS = 1, EQUAL = 2, GREATER = 4 };
    static const uint8_t accepted[] = {
        [CMPF_OEQ] = EQUAL,
        [CMPF_OGT] = GREATER,
        [CMPF_OGE] = GREATER | EQUAL,
        [CMPF_OLT] = LESS,
        [CMPF_OLE] = LESS | EQUAL,
        [CMPF_ONE] = LESS | GREATER,
        [CMPF_ORD] = LESS | EQUAL | GREATER,
        [CMPF_UEQ] = EQUAL,
        [CMPF_UGT] = GREATER,
        [CMPF_UGE] = GREATER | EQUAL,
        [CMPF_ULT] = LESS,
        [CMPF_ULE] = LESS | EQUAL,
        [CMPF_UNE] = LESS | GREATER,
        [CMPF_TRUE] = LESS | EQUAL | GREATER,
    };
    int64_t predicate = op_int(op, "predicate");
    double a = operand_number(op, 0, lane), b = operand_number(op, 1, lane);
    int order = a < b ? LESS : a > b ? GREATER : EQUAL;
    *bits = isunordered(a, b) ? predicate >= CMPF_UEQ : (accepted[predicate] & order) != 0;
    return true;
}

static Fold fold_cmpf(Context *ctx, Op *op) { return fold_elementwise(ctx, op, compare_lane); }

#define OPERANDS "%lhs: like<float>, %rhs: type(lhs), #fastmath: arith.fastmath = none"
#define BINARY \
    PURE | ELEMENTWISE, OPERANDS " -> %result: type(lhs)", "%lhs, %rhs {fastmath<#fastmath>} {attrs} : type(lhs)"

const OpDef arith_float_ops[] = {
    {"arith.addf", ARITH_ADDF, COMMUTATIVE | BINARY, .fold = fold_float},
    {"arith.subf", ARITH_SUBF, BINARY, .fold = fold_float},
    {"arith.mulf", ARITH_MULF, COMMUTATIVE | BINARY, .fold = fold_float},
    {"arith.divf", ARITH_DIVF, BINARY, .fold = fold_float},
    {"arith.remf", ARITH_REMF, BINARY, .fold = fold_float},
    {"arith.maximumf", ARITH_MAXIMUMF, COMMUTATIVE | BINARY, .fold = fold_extreme},
    {"arith.minimumf", ARITH_MINIMUMF, COMMUTATIVE | BINARY, .fold = fold_extreme},
    {"arith.maxnumf", ARITH_MAXNUMF, COMMUTATIVE | BINARY, .fold = fold_extreme},
    {"arith.minnumf", ARITH_MINNUMF, COMMUTATIVE | BINARY, .fold = fold_extreme},
    {"arith.negf", ARITH_NEGF, PURE | ELEMENTWISE,
     "%source: like<float>, #fastmath: arith.fastmath = none -> %result: type(source)",
     "%source {fastmath<#fastmath>} {attrs} : type(source)", .fold = fold_negf},
    {"arith.cmpf", ARITH_CMPF, PURE | ELEMENTWISE, "#predicate: arith.cmpf, " OPERANDS " -> %result: bools(lhs)",
     "#predicate, %lhs, %rhs {fastmath<#fastmath>} {attrs} : type(lhs)", .fold = fold_cmpf},
    {0},
};
