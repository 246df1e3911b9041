// The builtin dialect.
#include "dialect/dialects.h"
#include "dialect/rules.h"

static bool verify_module(Context *ctx, const Op *op) {
    for (int i = 0; op->discardable && i < op->discardable->elements.count; i += 2) {
        Text name = op->discardable->elements.at[i]->text;
        if (!has_dialect_prefix(name))
            return op_error(ctx, op, "expects attributes whose names start with a dialect's, but found '%s'", name.at);
    }
    return check_count(ctx, op, "arguments of its body", op_body(op, 0)->arguments.count, 0);
}

static bool verify_cast(Context *ctx, const Op *op) {
    return op->result_count || op_error(ctx, op, "expects at least one result");
}

static bool has_result_types(const Op *op, Uses values) {
    for (int i = 0; i < values.count && values.count == op->result_count; i++)
        if (values.at[i].value->type != op->results[i].type) return false;
    return values.count == op->result_count;
}

// The operands of a cast whose results are exactly `values`, or else `values`.
static Uses before_cast(Uses values) {
    Op *cast = values.count ? defined_by(values.at[0].value, BUILTIN_UNREALIZED_CONVERSION_CAST) : NULL;
    if (!cast || cast->result_count != values.count) return values;
    for (int i = 0; i < values.count; i++)
        if (values.at[i].value != op_result(cast, i)) return values;
    return op_all_operands(cast);
}

static Fold fold_cast(Context *ctx, Op *op) {
    Uses sources = op_all_operands(op);
    if (!has_result_types(op, sources)) sources = before_cast(sources);
    if (!has_result_types(op, sources)) return NO_FOLD;
    Fold *each = NEW_ARRAY(&ctx->arena, Fold, sources.count);
    for (int i = 0; i < sources.count; i++) each[i] = fold_to_value(sources.at[i].value);
    return (Fold){FOLD_EACH, .each = each};
}

// clang-format off
const OpDef builtin_ops[] = {
    {"builtin.module", BUILTIN_MODULE,
     ISOLATED | SYMBOL | SYMBOL_TABLE | SINGLE_BLOCK | NO_TERMINATOR | GRAPH_REGION | DEFAULT_DIALECT | AFFINE_SCOPE,
     "#sym_name?: name, #sym_visibility?: string, $body",
     "{#sym_name} {attributes} $body", .verify = verify_module},
    {"builtin.unrealized_conversion_cast", BUILTIN_UNREALIZED_CONVERSION_CAST, PURE,
     "%operands* -> %results*",
     "{%operands : type(operands)} to type(results) {attrs}", .verify = verify_cast, .fold = fold_cast},
    {0},
};
// clang-format on
