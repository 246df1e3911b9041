// The func dialect.
#include "dialect/dialects.h"
#include "dialect/function.h"
#include "dialect/signature.h"

static bool verify_func(Context *ctx, const Op *op) {
    if (!op_body(op, 0) && symbol_is_public(op))
        return op_error(ctx, op, "has no body, so it cannot be public: write 'func.func private'");
    return verify_function(ctx, op);
}

static bool check_call(Context *ctx, const Op *op, const Type *callee) {
    return check_call_types(ctx, op, types_of_uses(ctx, op_group(op, "operands")), callee);
}

static bool verify_callee(Context *ctx, const Op *op, Symbols *symbols) {
    const Op *callee = find_function(ctx, op, symbols, "callee", FUNC_FUNC);
    return callee && check_call(ctx, op, function_signature(callee));
}

static void parse_call_indirect(Parser *p) {
    const Type *type = slot_type(p, "callee");
    if (type->kind != TYPE_FUNCTION)
        parse_error(p, parser_op_loc(p), "expected a function type, found %s", type_text(parser_context(p), type));
    set_types(p, "operands", type->inputs);
    set_types(p, "results", type->results);
}

static bool verify_call_indirect(Context *ctx, const Op *op) { return check_call(ctx, op, op_operand(op, 0)->type); }

static bool verify_constant(Context *ctx, const Op *op, Symbols *symbols) {
    const Op *function = find_function(ctx, op, symbols, "value", FUNC_FUNC);
    return function && check_result(ctx, op, function_signature(function));
}

// clang-format off
const OpDef func_ops[] = {
    {"func.func", FUNC_FUNC, ISOLATED | SYMBOL | DEFAULT_DIALECT | AFFINE_SCOPE,
     "#sym_name: name, #sym_visibility?: string, " SIGNATURE_SLOTS ", #no_inline?: unit, $body",
     .parse = parse_function, .print = print_function, .verify = verify_func},
    {"func.return", FUNC_RETURN, PURE | TERMINATOR,
     "%operands*",
     "{attrs} {%operands : type(operands)}", .parents = {FUNC_FUNC}, .verify = verify_return},
    {"func.call", FUNC_CALL, 0,
     "#callee: symbol, %operands*, #arg_attrs?: [dictionary], #res_attrs?: [dictionary], #no_inline?: unit -> %results*",
     "#callee(%operands) {attrs} : signature(operands, results)", .verify_symbols = verify_callee},
    {"func.call_indirect", FUNC_CALL_INDIRECT, 0,
     "%callee: function, %operands*, #arg_attrs?: [dictionary], #res_attrs?: [dictionary] -> %results*",
     "%callee(%operands) {attrs} : type(callee)", .parse = parse_call_indirect, .verify = verify_call_indirect},
    {"func.constant", FUNC_CONSTANT, PURE | CONSTANT_LIKE | NAMED_RESULTS,
     "#value: symbol -> %f",
     "{attrs} #value : type(f)", .verify_symbols = verify_constant},
    {0},
};
// clang-format on
