// Conversions between types of number, lane by lane.
#include <math.h>

#include "dialect/folding.h"
#include "dialect/rules.h"

static const Type *element_of(const Type *type) { return type->element ? type->element : type; }

// What the cast needs of the two elements, if they fall short of it.
static const char *unmet_need(int kind, const Type *from, const Type *to) {
    switch (kind) {
    case ARITH_EXTSI:
    case ARITH_EXTUI:
    case ARITH_SCALING_EXTF:
    case ARITH_EXTF: return to->width > from->width ? NULL : "a result that is wider than the source";
    case ARITH_TRUNCI:
    case ARITH_SCALING_TRUNCF:
    case ARITH_TRUNCF: return to->width < from->width ? NULL : "a result that is narrower than the source";
    case ARITH_BITCAST: return to->width == from->width ? NULL : "a result that is as wide as the source";
    case ARITH_INDEX_CAST:
    case ARITH_INDEX_CASTUI: return to->kind != from->kind ? NULL : "a cast between an index and an integer";
    default: return NULL;
    }
}

static bool verify_cast(Context *ctx, const Op *op) {
    const Type *from = op_operand(op, 0)->type, *to = op_result(op, 0)->type;
    bool same_shape = from->kind == TYPE_MEMREF ? to->kind == TYPE_MEMREF && shapes_may_agree(from, to)
                                                : to == with_element(ctx, from, element_of(to));
    const char *need = same_shape ? unmet_need(op->kind, element_of(from), element_of(to)) : "one shape on both sides";
    return !need || refuse_cast(ctx, op, need);
}

// False if the number is out of range, which makes poison.
static bool float_to_int(double number, int width, bool is_signed, uint64_t *bits) {
    double whole = trunc(number), limit = ldexp(1, width - is_signed);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0))) return false;
    *bits = is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
    return true;
}

static bool cast_lane(const Op *op, int64_t lane, uint64_t *bits) {
    const Type *to = scalar_of(op_result(op, 0)->type);
    uint64_t source = operand_lane(op, 0, lane);
    switch (op->kind) {
    case ARITH_EXTSI:
    case ARITH_INDEX_CAST: *bits = (uint64_t)sign_extend(source, operand_width(op)); return true;
    case ARITH_SITOFP: *bits = float_from_int(to->format, sign_extend(source, operand_width(op))); return true;
    case ARITH_UITOFP: *bits = float_from_uint(to->format, source); return true;
    case ARITH_FPTOSI:
    case ARITH_FPTOUI: return float_to_int(operand_number(op, 0, lane), to->width, op->kind == ARITH_FPTOSI, bits);
    case ARITH_EXTF:
    case ARITH_TRUNCF: {
        double number = operand_number(op, 0, lane);
        return round_to_result(op, number, bits) && float_to_double(to->format, *bits) == number;
    }
    default: *bits = source; return true;
    }
}

static Fold fold_cast(Context *ctx, Op *op) { return fold_elementwise(ctx, op, cast_lane); }

static Fold fold_extension(Context *ctx, Op *op) {
    return defined_by(op_operand(op, 0), op->kind) ? fold_past_producer(op) : fold_cast(ctx, op);
}

static Fold fold_trunci(Context *ctx, Op *op) {
    const Op *inner = op_operand(op, 0)->op;
    if (!inner || (inner->kind != ARITH_EXTSI && inner->kind != ARITH_EXTUI && inner->kind != ARITH_TRUNCI))
        return fold_cast(ctx, op);
    if (operand_width(inner) == result_width(op)) return fold_to_value(op_operand(inner, 0));
    // A promise not to overflow says nothing of the bits that the inner op drops.
    return operand_width(inner) > result_width(op) && !op_int(op, "overflowFlags") ? fold_past_producer(op) : NO_FOLD;
}

static Fold fold_truncf(Context *ctx, Op *op) {
    const Op *inner = defined_by(op_operand(op, 0), ARITH_EXTF);
    const Type *type = op_result(op, 0)->type;
    FloatFormat narrow = scalar_of(type)->format, wide = scalar_of(op_operand(op, 0)->type)->format;
    bool is_exact = narrow != FLOAT_OTHER && wide != FLOAT_OTHER && float_holds_all(wide, narrow);
    bool comes_back = inner && op_operand(inner, 0)->type == type && is_exact;
    return comes_back ? fold_to_value(op_operand(inner, 0)) : fold_cast(ctx, op);
}

static Fold fold_bitcast(Context *ctx, Op *op) {
    return op_operand(op, 0)->type == op_result(op, 0)->type ? fold_to_value(op_operand(op, 0)) : fold_cast(ctx, op);
}

// The traits, slots, format and verifier of a cast. `attrs` and `flags` are more of its slots and of its format.
#define CAST_WITH(from, to, attrs, flags)                          \
    PURE | ELEMENTWISE, "%source: " from attrs " -> %result: " to, \
        "%source" flags " {attrs} : type(source) to type(result)", .verify = verify_cast
#define CAST(from, to) CAST_WITH(from, to, "", "")

// A conversion of floats that also multiplies or divides by a power of two.
#define SCALING_CAST(attrs, flags)                                                                                \
    PURE | ELEMENTWISE,                                                                                           \
        "%source: like<float>, %scale: like<float>" attrs ", #fastmath?: arith.fastmath -> %result: like<float>", \
        "%source, %scale" flags " {fastmath<#fastmath>} {attrs} : type(source), type(scale) to type(result)",     \
        .verify = verify_cast

#define INT "like<int>"
#define FLOAT "like<float>"
#define INT_OR_INDEX "like<int|index>|memref<int|index>"
#define INT_OR_FLOAT "like<int|float>|memref<int|float>"

const OpDef arith_cast_ops[] = {
    {"arith.extsi", ARITH_EXTSI, CAST(INT, INT), .fold = fold_extension},
    {"arith.extui", ARITH_EXTUI, CAST(INT, INT), .fold = fold_extension},
    {"arith.trunci", ARITH_TRUNCI,
     CAST_WITH(INT, INT, ", #overflowFlags: arith.overflow = none", " {overflow<#overflowFlags>}"),
     .fold = fold_trunci},
    {"arith.extf", ARITH_EXTF, CAST_WITH(FLOAT, FLOAT, ", #fastmath?: arith.fastmath", " {fastmath<#fastmath>}"),
     .fold = fold_cast},
    {"arith.truncf", ARITH_TRUNCF,
     CAST_WITH(FLOAT, FLOAT, ", #roundingmode?: arith.rounding, #fastmath?: arith.fastmath",
               " {#roundingmode} {fastmath<#fastmath>}"),
     .fold = fold_truncf},
    {"arith.scaling_extf", ARITH_SCALING_EXTF, SCALING_CAST("", "")},
    {"arith.scaling_truncf", ARITH_SCALING_TRUNCF,
     SCALING_CAST(", #roundingmode?: arith.rounding", " {#roundingmode}")},
    {"arith.sitofp", ARITH_SITOFP, CAST(INT, FLOAT), .fold = fold_cast},
    {"arith.uitofp", ARITH_UITOFP, CAST(INT, FLOAT), .fold = fold_cast},
    {"arith.fptosi", ARITH_FPTOSI, CAST(FLOAT, INT), .fold = fold_cast},
    {"arith.fptoui", ARITH_FPTOUI, CAST(FLOAT, INT), .fold = fold_cast},
    {"arith.index_cast", ARITH_INDEX_CAST, CAST(INT_OR_INDEX, INT_OR_INDEX), .fold = fold_cast},
    {"arith.index_castui", ARITH_INDEX_CASTUI, CAST(INT_OR_INDEX, INT_OR_INDEX), .fold = fold_cast},
    {"arith.bitcast", ARITH_BITCAST, CAST(INT_OR_FLOAT, INT_OR_FLOAT), .fold = fold_bitcast},
    {0},
};
