// The index dialect: arithmetic on `index` alone. Each op has a twin in arith that gives its meaning (dialect/twins.h).
#include "dialect/dialects.h"
#include "dialect/rules.h"

const EnumDef index_predicate = {"index.cmp_predicate", ENUM_SPACED, "eq ne slt sle sgt sge ult ule ugt uge"};

// %idx5, %idx-1
static void name_constant(Buffer *name, const Value *result) {
    put_string(name, "idx");
    put_int(name, op_int(result->op, "value"));
}

static void name_bool(Buffer *name, const Value *result) {
    put_string(name, op_int(result->op, "value") ? "true" : "false");
}

static bool verify_cast(Context *ctx, const Op *op) {
    bool from_index = op_operand(op, 0)->type->kind == TYPE_INDEX,
         to_index = op_result(op, 0)->type->kind == TYPE_INDEX;
    return from_index != to_index || refuse_cast(ctx, op, "an index on one side and an integer on the other");
}

#define BINARY "%lhs: index, %rhs: index -> %result: index", "%lhs, %rhs {attrs}"
#define CAST                                                                                            \
    "%source: anyint|index -> %result: anyint|index", "%source {attrs} : type(source) to type(result)", \
        .verify = verify_cast

// clang-format off
const OpDef index_ops[] = {
    {"index.add", INDEX_ADD, PURE | COMMUTATIVE, BINARY},
    {"index.sub", INDEX_SUB, PURE, BINARY},
    {"index.mul", INDEX_MUL, PURE | COMMUTATIVE, BINARY},
    {"index.divs", INDEX_DIVS, PURE, BINARY},
    {"index.divu", INDEX_DIVU, PURE, BINARY},
    {"index.ceildivs", INDEX_CEILDIVS, PURE, BINARY},
    {"index.ceildivu", INDEX_CEILDIVU, PURE, BINARY},
    {"index.floordivs", INDEX_FLOORDIVS, PURE, BINARY},
    {"index.rems", INDEX_REMS, PURE, BINARY},
    {"index.remu", INDEX_REMU, PURE, BINARY},
    {"index.maxs", INDEX_MAXS, PURE | COMMUTATIVE, BINARY},
    {"index.maxu", INDEX_MAXU, PURE | COMMUTATIVE, BINARY},
    {"index.mins", INDEX_MINS, PURE | COMMUTATIVE, BINARY},
    {"index.minu", INDEX_MINU, PURE | COMMUTATIVE, BINARY},
    {"index.shl", INDEX_SHL, PURE, BINARY},
    {"index.shrs", INDEX_SHRS, PURE, BINARY},
    {"index.shru", INDEX_SHRU, PURE, BINARY},
    {"index.and", INDEX_AND, PURE | COMMUTATIVE, BINARY},
    {"index.or", INDEX_OR, PURE | COMMUTATIVE, BINARY},
    {"index.xor", INDEX_XOR, PURE | COMMUTATIVE, BINARY},
    {"index.casts", INDEX_CASTS, PURE, CAST},
    {"index.castu", INDEX_CASTU, PURE, CAST},
    {"index.cmp", INDEX_CMP, PURE,
     "#pred: index.cmp_predicate, %lhs: index, %rhs: index -> %result: i1", "#pred(%lhs, %rhs) {attrs}"},
    {"index.sizeof", INDEX_SIZEOF, PURE, "-> %result: index", "{attrs}"},
    {"index.constant", INDEX_CONSTANT, PURE | CONSTANT_LIKE,
     "#value: index -> %result: index", "{attrs} #value", .name_result = name_constant},
    {"index.bool.constant", INDEX_BOOL_CONSTANT, PURE | CONSTANT_LIKE,
     "#value: bool -> %result: i1", "{attrs} #value", .name_result = name_bool},
    {0},
};
// clang-format on
