// Affine maps as arithmetic on words.
//
//   affine.min (d0)[s0] -> (s0 - d0, 8)      is      smin (sub %s0, %d0), 8
//
// An affine division rounds down or up, where the machine's rounds toward zero. Its divisor is always positive.
#include "lower/memory/memref.h"
#include "lower/values/registers.h"

// Whether a word is a constant power of two; if so, its logarithm.
static bool is_known_power_of_two(const Lowering *l, LirValue value, int *shift) {
    int64_t known;
    if (!is_known(l, value, &known) || !is_power_of_two((uint64_t)known)) return false;
    *shift = log2_floor((uint64_t)known);
    return true;
}

static LirValue floor_divide(Lowering *l, LirValue dividend, LirValue divisor) {
    int shift;
    if (is_known_power_of_two(l, divisor, &shift)) return word_op(l, LIR_ASHR, dividend, word(l, shift));

    // Flipping the bits of a negative number before and after makes the division round down:  -7 / 2  is  ~(6 / 2).
    LirValue ones_if_negative = word_op(l, LIR_ASHR, dividend, word(l, 63));
    LirValue flipped = word_op(l, LIR_XOR, dividend, ones_if_negative);
    LirValue quotient = word_op(l, LIR_SDIV, flipped, divisor);
    return word_op(l, LIR_XOR, quotient, ones_if_negative);
}

// Never negative.
static LirValue modulo(Lowering *l, LirValue dividend, LirValue divisor) {
    if (is_known_power_of_two(l, divisor, &(int){0})) return word_op(l, LIR_AND, dividend, word_plus(l, divisor, -1));
    LirValue quotient = floor_divide(l, dividend, divisor);
    return word_sub(l, dividend, word_mul(l, quotient, divisor));
}

static LirValue ceiling_divide(Lowering *l, LirValue dividend, LirValue divisor) {
    LirValue rounded_down = floor_divide(l, dividend, divisor);
    LirValue one_if_inexact = word_op(l, LIR_UMIN, modulo(l, dividend, divisor), word(l, 1));
    return word_add(l, rounded_down, one_if_inexact);
}

typedef struct {
    const LirValue *dims, *symbols;
} AffineInputs;

// An affine expression has no subtraction. It spells a - b as a + b * -1.
static bool is_subtraction(Lowering *l, const AffineExpr *expr) {
    if (expr->kind != AFFINE_EXPR_ADD || expr->right->kind != AFFINE_EXPR_MUL) return false;
    return expr->right->right == affine_leaf(l->ctx, AFFINE_EXPR_CONSTANT, -1);
}

static LirValue evaluate(Lowering *l, const AffineExpr *expr, AffineInputs inputs) {
    if (expr->kind == AFFINE_EXPR_CONSTANT) return word(l, expr->value);
    if (expr->kind == AFFINE_EXPR_DIM) return inputs.dims[expr->value];
    if (expr->kind == AFFINE_EXPR_SYMBOL) return inputs.symbols[expr->value];

    LirValue left = evaluate(l, expr->left, inputs);
    if (is_subtraction(l, expr)) return word_sub(l, left, evaluate(l, expr->right->left, inputs));
    LirValue right = evaluate(l, expr->right, inputs);
    switch (expr->kind) {
    case AFFINE_EXPR_ADD: return word_add(l, left, right);
    case AFFINE_EXPR_MUL: return word_mul(l, left, right);
    case AFFINE_EXPR_FLOORDIV: return floor_divide(l, left, right);
    case AFFINE_EXPR_CEILDIV: return ceiling_divide(l, left, right);
    default: return modulo(l, left, right);
    }
}

LirValues affine_results(Lowering *l, const AffineMap *map, Uses operands) {
    const LirValue *words = words_of_uses(l, operands).at;
    AffineInputs inputs = {.dims = words, .symbols = words + map->dim_count};
    LirValue *results = NEW_ARRAY(l->arena, LirValue, map->results.count);
    for (int i = 0; i < map->results.count; i++) results[i] = evaluate(l, map->results.at[i], inputs);
    return (LirValues){results, map->results.count};
}

LirValue affine_extreme(Lowering *l, LirOp op, const AffineMap *map, Uses operands) {
    LirValues results = affine_results(l, map, operands);
    LirValue extreme = results.at[0];
    for (int i = 1; i < results.count; i++) extreme = word_op(l, op, extreme, results.at[i]);
    return extreme;
}

static Val extreme_of_own_map(Lowering *l, LirOp op) {
    const AffineMap *map = op_attr(l->op, "map")->map;
    return val_of_index(l, affine_extreme(l, op, map, op_all_operands(l->op)));
}

bool lower_affine(Lowering *l, int kind) {
    switch (kind) {
    case AFFINE_APPLY: // its map has one result, which is also the least
    case AFFINE_MIN: return set_result(l, extreme_of_own_map(l, LIR_SMIN));
    case AFFINE_MAX: return set_result(l, extreme_of_own_map(l, LIR_SMAX));
    default: return false;
    }
}
