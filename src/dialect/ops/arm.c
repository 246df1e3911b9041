// The arm_neon and arm_sve dialects: ops that stand for one instruction each.
#include "dialect/rules.h"
#include "dialect/vector.h"

// Each lane of the result sums four products of numbers a quarter as wide.
static bool verify_dot(Context *ctx, const Op *op) {
    const Type *acc = op_operand(op, 0)->type, *narrow = integer_type(ctx, acc->element->width / 4);
    Ints shape = op->kind == NEON_2D_SDOT ? INTS(acc->lanes, 4) : INTS(acc->lanes * 4);
    return check_type(ctx, op, "the factors", op_operand(op, 1)->type, vector_type(ctx, shape, acc->scalable, narrow));
}

static bool verify_smull(Context *ctx, const Op *op) {
    const Type *lhs = op_operand(op, 0)->type;
    if (lhs->lanes != 2 && lhs->lanes != 4 && lhs->lanes != 8)
        return op_error(ctx, op, "expects 2, 4 or 8 lanes, but found %s", type_text(ctx, lhs));
    return check_result(ctx, op, with_element(ctx, lhs, integer_type(ctx, 2 * lhs->element->width)));
}

static bool verify_masked(Context *ctx, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    return type->scalable || op_error(ctx, op, "expects a scalable vector, but found %s", type_text(ctx, type));
}

static const Type *svbool_type(Context *ctx, const Type *predicate) {
    return with_last_dim(ctx, predicate, SVBOOL_LANES);
}

static bool check_conversion(Context *ctx, const Op *op, const Type *predicate, const Type *svbool) {
    int64_t lanes = last_dim_size(predicate);
    if (predicate->scalable != 1ULL << (predicate->rank - 1) || SVBOOL_LANES % lanes)
        return op_error(ctx, op,
                        "expects a mask whose only scalable dimension is a last one of 1, 2, 4, 8 or 16; but found %s",
                        type_text(ctx, predicate));
    return check_type(ctx, op, "the svbool", svbool, svbool_type(ctx, predicate));
}

static bool verify_to_svbool(Context *ctx, const Op *op) {
    return check_conversion(ctx, op, op_operand(op, 0)->type, op_result(op, 0)->type);
}

static bool verify_from_svbool(Context *ctx, const Op *op) {
    return check_conversion(ctx, op, op_result(op, 0)->type, op_operand(op, 0)->type);
}

static void infer_svbool_result(Parser *p) {
    set_type(p, "result", svbool_type(parser_context(p), slot_type(p, "source")));
}

static void infer_svbool_source(Parser *p) {
    set_type(p, "source", svbool_type(parser_context(p), slot_type(p, "result")));
}

// Each is the traits, slots and format of a group of rows.
#define PRODUCT(acc, factor)                                                        \
    PURE, "%acc: type(result), %lhs: " factor ", %rhs: type(lhs) -> %result: " acc, \
        "%acc, %lhs, %rhs {attrs} : type(lhs) to type(result)"
#define NEON_DOT                                                                                           \
    PURE, "%acc: type(result), %lhs: vector, %rhs: type(lhs) -> %result: vector<2 x i32>|vector<4 x i32>", \
        "%acc, %lhs, %rhs {attrs} : type(lhs), type(rhs) to type(result)", .verify = verify_dot
#define SVE_DOT PRODUCT("vector<[4] x i32>|vector<[2] x i64>", "vector"), .verify = verify_dot
#define CONVERSION PURE, "%source: vector<... x [n] x i1> -> %result: vector<... x [n] x i1>"

// MLIR declares no effects for these, so they are neither shared nor removed.
#define MASKED(element)                                                                                          \
    ELEMENTWISE, "%mask: bools(result), %lhs: type(result), %rhs: type(result) -> %result: vector<" element ">", \
        "%mask, %lhs, %rhs {attrs} : type(mask), type(result)", .verify = verify_masked
#define INT "i8|i16|i32|i64"

const OpDef arm_ops[] = {
    {"arm_neon.intr.smmla", NEON_SMMLA, PRODUCT("vector<4 x i32>", "vector<16 x i8>")},
    {"arm_neon.intr.ummla", NEON_UMMLA, PRODUCT("vector<4 x i32>", "vector<16 x i8>")},
    {"arm_neon.intr.usmmla", NEON_USMMLA, PRODUCT("vector<4 x i32>", "vector<16 x i8>")},
    {"arm_neon.intr.bfmmla", NEON_BFMMLA, PRODUCT("vector<4 x f32>", "vector<8 x bf16>")},
    {"arm_neon.intr.sdot", NEON_SDOT, NEON_DOT},
    {"arm_neon.2d.sdot", NEON_2D_SDOT, NEON_DOT},
    {"arm_neon.intr.smull", NEON_SMULL, PURE, "%lhs: vector<n x i8|i16|i32>, %rhs: type(lhs) -> %result: vector",
     "%lhs, %rhs {attrs} : type(lhs) to type(result)", .verify = verify_smull},

    {"arm_sve.smmla", SVE_SMMLA, PRODUCT("vector<[4] x i32>", "vector<[16] x i8>")},
    {"arm_sve.ummla", SVE_UMMLA, PRODUCT("vector<[4] x i32>", "vector<[16] x i8>")},
    {"arm_sve.usmmla", SVE_USMMLA, PRODUCT("vector<[4] x i32>", "vector<[16] x i8>")},
    {"arm_sve.intr.bfmmla", SVE_BFMMLA, PRODUCT("vector<[4] x f32>", "vector<[8] x bf16>")},
    {"arm_sve.sdot", SVE_SDOT, SVE_DOT},
    {"arm_sve.udot", SVE_UDOT, SVE_DOT},
    {"arm_sve.dupq_lane", SVE_DUPQ_LANE, PURE,
     "%source: vector<[16] x i8>|vector<[8] x i16|f16|bf16>|vector<[4] x i32|f32>|vector<[2] x i64|f64>, #lane: i64 "
     "-> %result: type(source)",
     "%source[#lane] {attrs} : type(source)"},
    {"arm_sve.convert_to_svbool", SVE_CONVERT_TO_SVBOOL, CONVERSION, "%source {attrs} : type(source)",
     .verify = verify_to_svbool, .parse = infer_svbool_result},
    {"arm_sve.convert_from_svbool", SVE_CONVERT_FROM_SVBOOL, CONVERSION, "%source {attrs} : type(result)",
     .verify = verify_from_svbool, .parse = infer_svbool_source},
    {"arm_sve.masked.addi", SVE_MASKED_ADDI, MASKED(INT)},
    {"arm_sve.masked.subi", SVE_MASKED_SUBI, MASKED(INT)},
    {"arm_sve.masked.muli", SVE_MASKED_MULI, MASKED(INT)},
    {"arm_sve.masked.divi_signed", SVE_MASKED_DIVI_SIGNED, MASKED(INT)},
    {"arm_sve.masked.divi_unsigned", SVE_MASKED_DIVI_UNSIGNED, MASKED(INT)},
    {"arm_sve.masked.addf", SVE_MASKED_ADDF, MASKED("float")},
    {"arm_sve.masked.subf", SVE_MASKED_SUBF, MASKED("float")},
    {"arm_sve.masked.mulf", SVE_MASKED_MULF, MASKED("float")},
    {"arm_sve.masked.divf", SVE_MASKED_DIVF, MASKED("float")},
    {0},
};
