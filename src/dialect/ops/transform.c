// The transform dialect: the scripts that --transform-interpreter runs. Their handles have opaque types.
#include "dialect/dialects.h"
#include "dialect/function.h"
#include "dialect/signature.h"

const EnumDef transform_interface = {"transform.interface", ENUM_I32, "LinalgOp TilingInterface LoopLikeInterface"};
const EnumDef transform_transpose_lowering = {"transform.transpose_lowering", ENUM_I32,
                                              "eltwise llvmintr shuffle_1d shuffle_16x16"};

static bool check_handle(Context *ctx, const Op *op, const Type *type) {
    if (type->kind == TYPE_OPAQUE &&
        (text_is(type->spelling, "!transform.any_op") || text_starts_with(type->spelling, "!transform.op<")))
        return true;
    return op_error(ctx, op, "expects a handle such as !transform.any_op, but found %s", type_text(ctx, type));
}

static bool verify_handles(Context *ctx, const Op *op) {
    return check_handle(ctx, op, op_operand(op, 0)->type) &&
           (!op->result_count || check_handle(ctx, op, op_result(op, 0)->type));
}

static bool verify_sequence(Context *ctx, const Op *op) {
    const Op *table = op_parent(op);
    if (table->kind && !op_attr(table, "transform.with_named_sequence"))
        return op_error(ctx, op, "must stand in a module with the attribute transform.with_named_sequence");
    if (!verify_function(ctx, op)) return false;
    const Block *body = op_body(op, 0);
    if (!body) return true;
    if (!body->last || body->last->kind != TRANSFORM_YIELD)
        return op_error(ctx, op, "expects to end in transform.yield");
    return check_types(ctx, body->last, "its operands", types_of_uses(ctx, op_all_operands(body->last)),
                       "the sequence's results", function_signature(op)->results);
}

static bool verify_apply_patterns(Context *ctx, const Op *op) {
    for (const Op *set = op_body(op, 0) ? op_body(op, 0)->first : NULL; set; set = set->next)
        if (set->kind && set->kind < TRANSFORM_CANONICALIZATION)
            return op_error(ctx, op, "expects only sets of patterns in its body, but found %.*s",
                            TEXT_ARG(op_name(set)));
    return verify_handles(ctx, op);
}

// clang-format off
const OpDef transform_ops[] = {
    {"transform.named_sequence", TRANSFORM_NAMED_SEQUENCE, ISOLATED | SYMBOL | SINGLE_BLOCK,
     "#sym_name: name, #sym_visibility?: string, " SIGNATURE_SLOTS ", $body?",
     .parse = parse_function, .print = print_function, .verify = verify_sequence},
    {"transform.yield", TRANSFORM_YIELD, TERMINATOR, "%operands*: opaque", "%operands {attrs} {: type(operands)}"},
    {"transform.structured.match", TRANSFORM_MATCH, 0,
     "%target, #ops?: [string], #interface?: transform.interface, #op_attrs?: dictionary, #filter_result_type?: type,"
     " #filter_operand_types?: [type] -> %result",
     "{ops`{`#ops`}`} {interface`{`#interface`}`} {`attributes` #op_attrs} {filter_result_type = #filter_result_type}"
     " {filter_operand_types = #filter_operand_types} in %target {attrs} : signature(operands, results)",
     .verify = verify_handles},
    {"transform.apply_patterns", TRANSFORM_APPLY_PATTERNS, SINGLE_BLOCK | NO_TERMINATOR | GRAPH_REGION,
     "%target, #apply_cse?: unit, #max_iterations: i64 = -1, #max_num_rewrites: i64 = -1, $patterns?",
     "to %target $patterns {attrs} : type(target)", .verify = verify_apply_patterns},
    {"transform.apply_cse", TRANSFORM_APPLY_CSE, 0, "%target", "to %target {attrs} : type(target)", .verify = verify_handles},

    {"transform.apply_patterns.canonicalization", TRANSFORM_CANONICALIZATION, 0, "", "{attrs}"},
    {"transform.apply_patterns.vector.lower_transpose", TRANSFORM_LOWER_TRANSPOSE, 0,
     "#lowering_strategy: transform.transpose_lowering = eltwise, #avx2_lowering_strategy: bool = false",
     "{lowering_strategy = #lowering_strategy} {avx2_lowering_strategy = #avx2_lowering_strategy} {attrs}"},
    {"transform.apply_patterns.arm_neon.vector_contract_to_i8mm", TRANSFORM_NEON_I8MM, 0, "", "{attrs}"},
    {"transform.apply_patterns.arm_neon.vector_contract_to_bfmmla", TRANSFORM_NEON_BFMMLA, 0, "", "{attrs}"},
    {"transform.apply_patterns.arm_sve.vector_contract_to_i8mm", TRANSFORM_SVE_I8MM, 0, "", "{attrs}"},
    {"transform.apply_patterns.arm_sve.vector_contract_to_bfmmla", TRANSFORM_SVE_BFMMLA, 0, "", "{attrs}"},
    {0},
};
// clang-format on
