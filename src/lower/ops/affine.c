// Affine maps as arithmetic on words.
#include "lower/memory/memref.h"
#include "lower/values/registers.h"

// The logarithm of a constant that is a power of two; else -1.
static int known_shift(const Lowering *l, LirValue value) {
    int64_t known;
    return is_known(l, value, &known) && is_power_of_two((uint64_t)known) ? log2_floor((uint64_t)known) : -1;
}

// Here and in `modulo`, the divisor is positive.
static LirValue floor_divide(Lowering *l, LirValue a, LirValue b) {
    if (known_shift(l, b) >= 0) return word_op(l, LIR_ASHR, a, word(l, known_shift(l, b)));
    // Flipping the bits of a negative number before and after makes the division round down.
    LirValue sign = word_op(l, LIR_ASHR, a, word(l, 63));
    return word_op(l, LIR_XOR, word_op(l, LIR_SDIV, word_op(l, LIR_XOR, a, sign), b), sign);
}

static LirValue modulo(Lowering *l, LirValue a, LirValue b) {
    if (known_shift(l, b) >= 0) return word_op(l, LIR_AND, a, word_plus(l, b, -1));
    return word_sub(l, a, word_mul(l, floor_divide(l, a, b), b));
}

static LirValue evaluate(Lowering *l, const AffineExpr *expr, const LirValue *dims, const LirValue *symbols) {
    if (expr->kind == AFFINE_EXPR_CONSTANT) return word(l, expr->value);
    if (!expr->left) return (expr->kind == AFFINE_EXPR_DIM ? dims : symbols)[expr->value];
    LirValue a = evaluate(l, expr->left, dims, symbols);
    const AffineExpr *right = expr->right;
    if (expr->kind == AFFINE_EXPR_ADD && right->kind == AFFINE_EXPR_MUL &&
        right->right == affine_leaf(l->ctx, AFFINE_EXPR_CONSTANT, -1))
        return word_sub(l, a, evaluate(l, right->left, dims, symbols));
    LirValue b = evaluate(l, right, dims, symbols);
    switch (expr->kind) {
    case AFFINE_EXPR_ADD: return word_add(l, a, b);
    case AFFINE_EXPR_MUL: return word_mul(l, a, b);
    case AFFINE_EXPR_FLOORDIV: return floor_divide(l, a, b);
    case AFFINE_EXPR_CEILDIV:
        return word_add(l, floor_divide(l, a, b), word_op(l, LIR_UMIN, modulo(l, a, b), word(l, 1)));
    default: return modulo(l, a, b);
    }
}

LirValues affine_results(Lowering *l, const AffineMap *map, Uses operands) {
    const LirValue *inputs = words_of_uses(l, operands).at;
    LirValue *results = NEW_ARRAY(l->arena, LirValue, map->results.count);
    for (int i = 0; i < map->results.count; i++)
        results[i] = evaluate(l, map->results.at[i], inputs, inputs + map->dim_count);
    return (LirValues){results, map->results.count};
}

LirValue affine_extreme(Lowering *l, LirOp op, const AffineMap *map, Uses operands) {
    LirValues results = affine_results(l, map, operands);
    LirValue extreme = results.at[0];
    for (int i = 1; i < results.count; i++) extreme = word_op(l, op, extreme, results.at[i]);
    return extreme;
}

bool lower_affine(Lowering *l, int kind) {
    if (kind != AFFINE_APPLY && kind != AFFINE_MIN && kind != AFFINE_MAX) return false;
    const AffineMap *map = op_attr(l->op, "map")->map;
    LirValue result = affine_extreme(l, kind == AFFINE_MAX ? LIR_SMAX : LIR_SMIN, map, op_all_operands(l->op));
    return set_result(l, val_of_index(l, result));
}
