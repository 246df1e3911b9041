// Values of any type: constants, poison, and the choice between two.
#include "dialect/folding.h"
#include "dialect/rules.h"

static bool verify_constant(Context *ctx, const Op *op) {
    const Attr *value = op_attr(op, "value");
    const Type *type = op_result(op, 0)->type;
    if (type->signedness != SIGNLESS)
        return op_error(ctx, op, "expects a signless integer type, but found %s", type_text(ctx, type));
    bool kept_as_written = value->kind == ATTR_OPAQUE && value->text.at[0] != '#';
    if (value->kind != ATTR_INTEGER && value->kind != ATTR_FLOAT && value->kind != ATTR_DENSE && !kept_as_written)
        return op_error(ctx, op, "expects an integer, a float or elements, but found %s", attr_text(ctx, value));
    if (type->scalable && !value->splat)
        return op_error(ctx, op, "expects a splat for the scalable %s", type_text(ctx, type));
    return true;
}

// %c4, %c-1_i8, %true, %cst
static void name_constant(Buffer *name, const Value *result) {
    const Attr *value = op_attr(result->op, "value");
    const Type *type = result->type;
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_INDEX) {
        put_string(name, "cst");
    } else if (type->width == 1) {
        put_string(name, value->bits ? "true" : "false");
    } else {
        put_char(name, 'c');
        if (value->kind == ATTR_OPAQUE)
            put_text(name, value->text);
        else
            put_int(name, attr_int(value));
        if (type->kind == TYPE_INDEX) return;
        put_string(name, "_i");
        put_int(name, type->width);
    }
}

// One type is the result's. Of two, the first is the condition's.
static void parse_select(Parser *p) {
    const Type *condition = integer_type(parser_context(p), 1), *type = parse_type(p);
    if (accept(p, ",")) {
        condition = type;
        type = parse_type(p);
    }
    set_type(p, "condition", condition);
    set_type(p, "result", type);
}

static void print_select(Printer *p, const Op *op) {
    print_format(p, op, is_integer(op_operand(op, 0)->type, 1) ? " type(result)" : " type(condition), type(result)");
}

static bool verify_select(Context *ctx, const Op *op) {
    const Type *condition = op_operand(op, 0)->type, *type = op_result(op, 0)->type, *i1 = integer_type(ctx, 1);
    if (condition == i1) return true;
    return check_type(ctx, op, "the condition", condition, scalar_of(type) == type ? i1 : with_element(ctx, type, i1));
}

static bool select_lane(const Op *op, int64_t lane, uint64_t *bits) {
    *bits = operand_lane(op, operand_lane(op, 0, lane) ? 1 : 2, lane);
    return true;
}

static Fold fold_select(Context *ctx, Op *op) {
    Value *condition = op_operand(op, 0), *if_true = op_operand(op, 1), *if_false = op_operand(op, 2);
    uint64_t holds;
    if (value_is_splat(condition, &holds)) return fold_to_value(holds ? if_true : if_false);
    if (is_poison(if_true)) return fold_to_value(if_false);
    if (is_poison(if_false) || if_true == if_false) return fold_to_value(if_true);
    if (condition->type == if_true->type && value_is_splat_of(if_true, 1) && value_is_splat_of(if_false, 0))
        return fold_to_value(condition);
    return fold_by_lane(ctx, op, select_lane);
}

static bool verify_poison(Context *ctx, const Op *op) {
    const Attr *value = op_attr(op, "value");
    if (value->kind == ATTR_OPAQUE && text_is(value->text, "#ub.poison")) return true;
    return op_error(ctx, op, "expects #ub.poison, but found %s", attr_text(ctx, value));
}

const OpDef arith_value_ops[] = {
    {"arith.constant", ARITH_CONSTANT, PURE | CONSTANT_LIKE, "#value: any -> %result: type(value)", "{attrs} #value",
     .verify = verify_constant, .name_result = name_constant},
    {"arith.select", ARITH_SELECT, PURE | ELEMENTWISE,
     "%condition: like<i1>, %lhs: type(result), %rhs: type(result) -> %result", "%condition, %lhs, %rhs {attrs} :",
     .verify = verify_select, .parse = parse_select, .print = print_select, .fold = fold_select},
    {"ub.poison", UB_POISON, PURE | CONSTANT_LIKE, "#value: any = #ub.poison -> %result",
     "{attrs} {<#value>} : type(result)", .verify = verify_poison},
    {"ub.unreachable", UB_UNREACHABLE, TERMINATOR, "", "{attrs}"},
    {0},
};
