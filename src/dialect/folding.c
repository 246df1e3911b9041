// Reading constants, and making the ones that ops fold to.
#include "dialect/folding.h"

#include <math.h>

static bool holds_numbers(const Type *type) { return type->lanes > 0 && has_bits(scalar_of(type)); }

// arith.constant has no scalars of type si8 or ui8.
static bool can_be_constant(const Type *type) { return holds_numbers(type) && type->signedness == SIGNLESS; }

const Attr *value_numbers(const Value *value) {
    const Attr *attr = value_constant(value);
    if (!attr || !holds_numbers(value->type)) return NULL;
    return attr->kind == ATTR_INTEGER || attr->kind == ATTR_FLOAT || attr->kind == ATTR_DENSE ? attr : NULL;
}

bool value_is_splat(const Value *value, uint64_t *bits) {
    const Attr *attr = value_numbers(value);
    if (!attr || (attr->kind == ATTR_DENSE && !attr->splat)) return false;
    *bits = attr_lane(attr, 0);
    return true;
}

bool value_is_splat_of(const Value *value, int64_t bits) {
    uint64_t found;
    return value_is_splat(value, &found) && found == zero_extend((uint64_t)bits, scalar_of(value->type)->width);
}

double operand_number(const Op *op, int operand, int64_t lane) {
    return float_to_double(scalar_of(op_operand(op, operand)->type)->format, operand_lane(op, operand, lane));
}

bool round_to_result(const Op *op, double number, uint64_t *bits) {
    *bits = float_from_double(scalar_of(op_result(op, 0)->type)->format, number);
    return !isnan(number);
}

Fold fold_to_splat(Context *ctx, const Op *op, uint64_t bits) {
    const Type *type = op_result(op, 0)->type;
    return can_be_constant(type) ? fold_to_constant(constant_attr(ctx, type, bits)) : NO_FOLD;
}

Fold fold_to_splat_of(Context *ctx, const Op *op, const Value *source) {
    uint64_t bits;
    return value_is_splat(source, &bits) ? fold_to_splat(ctx, op, bits) : NO_FOLD;
}

Fold fold_by_lane(Context *ctx, const Op *op, LaneRule *rule) {
    const Type *type = op_result(op, 0)->type;
    for (int i = 0; i < op->operand_count; i++)
        if (!value_numbers(op_operand(op, i))) return NO_FOLD;
    if (!can_be_constant(type) || type->scalable || type->lanes > MAX_FOLDED_LANES) return NO_FOLD;

    ArenaMark mark = arena_mark(&ctx->scratch);
    uint64_t *lanes = NEW_ARRAY(&ctx->scratch, uint64_t, type->lanes);
    int64_t known = 0;
    while (known < type->lanes && rule(op, known, &lanes[known])) known++;
    Fold fold = NO_FOLD;
    if (known == type->lanes)
        fold = fold_to_constant(known == 1 ? constant_attr(ctx, type, lanes[0]) : dense_attr(ctx, type, lanes));
    arena_release(&ctx->scratch, mark);
    return fold;
}

Fold fold_elementwise(Context *ctx, const Op *op, LaneRule *rule) {
    uint64_t bits;
    bool all_splats = can_be_constant(op_result(op, 0)->type);
    for (int i = 0; i < op->operand_count; i++) {
        if (is_poison(op_operand(op, i))) return FOLDED_TO_POISON;
        all_splats = all_splats && value_is_splat(op_operand(op, i), &bits);
    }
    if (!all_splats) return fold_by_lane(ctx, op, rule);
    return rule(op, 0, &bits) ? fold_to_splat(ctx, op, bits) : NO_FOLD;
}

Fold fold_past_producer(Op *op) {
    use_set(&op->operands[0], op_operand(op_operand(op, 0)->op, 0));
    return FOLDED_IN_PLACE;
}

Value *insert_before(Context *ctx, Op *op, OpSpec spec) {
    spec.loc = op->loc;
    Op *made = op_create(ctx, &spec);
    block_insert(op->block, op, made);
    return op_result(made, 0);
}

static bool is_constant(const Value *value) { return value->op && op_has(value->op, CONSTANT_LIKE); }

bool move_constant_right(Op *op) {
    Value *lhs = op_operand(op, 0), *rhs = op_operand(op, 1);
    if (!is_constant(lhs) || is_constant(rhs)) return false;
    use_set(&op->operands[0], rhs);
    use_set(&op->operands[1], lhs);
    return true;
}
