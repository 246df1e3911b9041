// The rules here are those that MLIR applies, in its order, since the printed text shows their result.
// A rule whose constants would overflow does not apply.
#include "ir/affine.h"

typedef const AffineExpr *Expr;

static uint64_t magnitude(int64_t n) { return n < 0 ? -(uint64_t)n : (uint64_t)n; }

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static bool is_constant(Expr expr) { return expr->kind == AFFINE_EXPR_CONSTANT; }
static bool equals(Expr expr, int64_t value) { return is_constant(expr) && expr->value == value; }
static bool is_by_constant(Expr expr, AffineKind kind) { return expr->kind == kind && is_constant(expr->right); }
static bool is_multiple_of(Expr expr, int64_t factor) { return expr->divisor % magnitude(factor) == 0; }

static uint64_t known_divisor(Expr expr) {
    Expr left = expr->left, right = expr->right;
    uint64_t product;
    switch (expr->kind) {
    case AFFINE_EXPR_CONSTANT: return magnitude(expr->value);
    case AFFINE_EXPR_ADD:
    case AFFINE_EXPR_MOD: return common_divisor(left->divisor, right->divisor);
    case AFFINE_EXPR_MUL: return __builtin_mul_overflow(left->divisor, right->divisor, &product) ? 1 : product;
    case AFFINE_EXPR_FLOORDIV:
    case AFFINE_EXPR_CEILDIV:
        if (!is_constant(right) || !right->value || !is_multiple_of(left, right->value)) return 1;
        return left->divisor / right->divisor;
    default: return 1;
    }
}

static bool same_expr(const void *item, const void *key) {
    Expr a = item, b = key;
    return a->kind == b->kind && a->value == b->value && a->left == b->left && a->right == b->right;
}

static Expr intern_expr(Context *ctx, AffineExpr key) {
    uint64_t hash = hash_pointer(hash_pointer(hash_word(key.kind + 1, (uint64_t)key.value), key.left), key.right);
    Expr found = table_find(&ctx->affine_exprs, hash, same_expr, &key);
    if (found) return found;
    key.depth = key.left ? 1 + (int)max64(key.left->depth, key.right->depth) : 0;
    key.has_dims = key.left ? key.left->has_dims || key.right->has_dims : key.kind == AFFINE_EXPR_DIM;
    key.divisor = known_divisor(&key);
    AffineExpr *expr = COPY_ARRAY(&ctx->arena, AffineExpr, &key, 1);
    table_add(&ctx->arena, &ctx->affine_exprs, hash, expr);
    return expr;
}

const AffineExpr *affine_leaf(Context *ctx, AffineKind kind, int64_t value) {
    return intern_expr(ctx, (AffineExpr){.kind = kind, .value = value});
}

static Expr constant(Context *ctx, int64_t value) { return affine_leaf(ctx, AFFINE_EXPR_CONSTANT, value); }
static Expr add(Context *ctx, Expr a, Expr b) { return affine_binary(ctx, AFFINE_EXPR_ADD, a, b); }
static Expr multiply(Context *ctx, Expr a, Expr b) { return affine_binary(ctx, AFFINE_EXPR_MUL, a, b); }
static Expr modulo(Context *ctx, Expr a, Expr b) { return affine_binary(ctx, AFFINE_EXPR_MOD, a, b); }

// False if the result is undefined or does not fit.
static bool compute(AffineKind kind, int64_t a, int64_t b, int64_t *result) {
    if (kind == AFFINE_EXPR_ADD) return !__builtin_add_overflow(a, b, result);
    if (kind == AFFINE_EXPR_MUL) return !__builtin_mul_overflow(a, b, result);
    if (kind == AFFINE_EXPR_MOD ? b < 1 : !b || (a == INT64_MIN && b == -1)) return false;
    int64_t rest = a % b;
    bool is_negative = (a < 0) != (b < 0);
    if (kind == AFFINE_EXPR_MOD) *result = rest < 0 ? rest + b : rest;
    if (kind == AFFINE_EXPR_FLOORDIV) *result = a / b - (rest && is_negative);
    if (kind == AFFINE_EXPR_CEILDIV) *result = a / b + (rest && !is_negative);
    return true;
}

// Each function from here to affine_binary gives NULL if no rule of its own applies.

static Expr fold(Context *ctx, AffineKind kind, int64_t a, int64_t b) {
    int64_t result = 0;
    return compute(kind, a, b, &result) ? constant(ctx, result) : NULL;
}

// In a sum or a product, constants stand last and symbols after dimensions.
static Expr reorder(Context *ctx, AffineKind kind, Expr left, Expr right) {
    if (is_constant(left) || (!left->has_dims && right->has_dims)) return affine_binary(ctx, kind, right, left);
    return NULL;
}

// (x + 2) + 3 is x + 5, and (x + 2) + y is (x + y) + 2. Products go the same way.
static Expr sink_constant(Context *ctx, AffineKind kind, Expr left, Expr right) {
    if (!is_by_constant(left, kind)) return NULL;
    if (!is_constant(right)) return affine_binary(ctx, kind, affine_binary(ctx, kind, left->left, right), left->right);
    Expr both = fold(ctx, kind, left->right->value, right->value);
    return both ? affine_binary(ctx, kind, left->left, both) : NULL;
}

// x * 2 + x * 3 is x * 5.
static Expr merge_terms(Context *ctx, Expr left, Expr right) {
    bool left_scaled = is_by_constant(left, AFFINE_EXPR_MUL), right_scaled = is_by_constant(right, AFFINE_EXPR_MUL);
    Expr term = left_scaled ? left->left : left;
    if (term != (right_scaled ? right->left : right)) return NULL;
    Expr factor =
        fold(ctx, AFFINE_EXPR_ADD, left_scaled ? left->right->value : 1, right_scaled ? right->right->value : 1);
    return factor ? multiply(ctx, term, factor) : NULL;
}

static Expr simplify(Context *ctx, AffineKind kind, Expr left, Expr right);

// x - (x floordiv q) * q is x mod q, also where x is the last term of a sum.
static Expr find_remainder(Context *ctx, Expr left, Expr right) {
    if (right->kind != AFFINE_EXPR_MUL) return NULL;
    Expr scaled = right->left, factor = right->right;
    if (equals(factor, -1) && scaled->kind == AFFINE_EXPR_MUL) {
        Expr quotient = scaled->left;
        bool fits =
            quotient->kind == AFFINE_EXPR_FLOORDIV && quotient->left == left && quotient->right == scaled->right;
        return fits ? modulo(ctx, left, scaled->right) : NULL;
    }
    if (scaled->kind != AFFINE_EXPR_FLOORDIV) return NULL;
    Expr by = scaled->right;
    if (scaled->left == left && is_constant(by) && by->value > 0 && equals(factor, -by->value))
        return modulo(ctx, left, by);
    Expr last = left->kind == AFFINE_EXPR_ADD ? simplify(ctx, AFFINE_EXPR_ADD, left->right, right) : NULL;
    return last ? add(ctx, left->left, last) : NULL;
}

static Expr simplify_sum(Context *ctx, Expr left, Expr right) {
    if (equals(right, 0)) return left;
    Expr simpler = reorder(ctx, AFFINE_EXPR_ADD, left, right);
    if (!simpler) simpler = merge_terms(ctx, left, right);
    if (!simpler) simpler = sink_constant(ctx, AFFINE_EXPR_ADD, left, right);
    return simpler ? simpler : find_remainder(ctx, left, right);
}

static Expr simplify_product(Context *ctx, Expr left, Expr right) {
    if (left->has_dims && right->has_dims) return NULL;
    if (equals(right, 1)) return left;
    if (equals(right, 0)) return right;
    Expr simpler = reorder(ctx, AFFINE_EXPR_MUL, left, right);
    return simpler ? simpler : sink_constant(ctx, AFFINE_EXPR_MUL, left, right);
}

static bool has_multiple_term(Expr expr, int64_t factor) {
    return expr->kind == AFFINE_EXPR_ADD && (is_multiple_of(expr->left, factor) || is_multiple_of(expr->right, factor));
}

static Expr simplify_quotient(Context *ctx, AffineKind kind, Expr left, Expr right) {
    if (!is_constant(right) || !right->value) return NULL;
    if (right->value == 1) return left;
    if (is_by_constant(left, AFFINE_EXPR_MUL) && is_multiple_of(left->right, right->value)) {
        Expr factor = fold(ctx, kind, left->right->value, right->value);
        return factor ? multiply(ctx, left->left, factor) : NULL;
    }
    if (kind == AFFINE_EXPR_FLOORDIV && has_multiple_term(left, right->value))
        return add(ctx, affine_binary(ctx, kind, left->left, right), affine_binary(ctx, kind, left->right, right));
    return NULL;
}

static Expr simplify_remainder(Context *ctx, Expr left, Expr right) {
    if (!is_constant(right) || right->value < 1) return NULL;
    if (is_multiple_of(left, right->value)) return constant(ctx, 0);
    if (has_multiple_term(left, right->value))
        return modulo(ctx, is_multiple_of(left->left, right->value) ? left->right : left->left, right);
    if (is_by_constant(left, AFFINE_EXPR_MOD) && left->right->value > 0 && is_multiple_of(left->right, right->value))
        return modulo(ctx, left->left, right);
    return NULL;
}

static Expr simplify(Context *ctx, AffineKind kind, Expr left, Expr right) {
    if (is_constant(left) && is_constant(right)) return fold(ctx, kind, left->value, right->value);
    switch (kind) {
    case AFFINE_EXPR_ADD: return simplify_sum(ctx, left, right);
    case AFFINE_EXPR_MUL: return simplify_product(ctx, left, right);
    case AFFINE_EXPR_MOD: return simplify_remainder(ctx, left, right);
    default: return simplify_quotient(ctx, kind, left, right);
    }
}

const AffineExpr *affine_binary(Context *ctx, AffineKind kind, const AffineExpr *left, const AffineExpr *right) {
    Expr simpler = simplify(ctx, kind, left, right);
    if (simpler) return simpler;
    // Two dimensions, or two symbols, stand in the order of their positions.
    bool swap = (kind == AFFINE_EXPR_ADD || kind == AFFINE_EXPR_MUL) && left->kind >= AFFINE_EXPR_DIM &&
                left->kind == right->kind && left->value > right->value;
    return intern_expr(ctx, (AffineExpr){.kind = kind, .left = swap ? right : left, .right = swap ? left : right});
}

bool affine_evaluate(const AffineExpr *expr, int dim_count, const int64_t *inputs, int64_t *result) {
    if (expr->left) {
        int64_t left, right;
        return affine_evaluate(expr->left, dim_count, inputs, &left) &&
               affine_evaluate(expr->right, dim_count, inputs, &right) && compute(expr->kind, left, right, result);
    }
    *result = is_constant(expr) ? expr->value : inputs[expr->value + (expr->kind == AFFINE_EXPR_DIM ? 0 : dim_count)];
    return is_constant(expr) || *result != INT64_MIN;
}

static size_t size_of_results(const AffineMap *map) { return (size_t)map->results.count * sizeof(Expr); }

static bool same_map(const void *item, const void *key) {
    const AffineMap *a = item, *b = key;
    return a->dim_count == b->dim_count && a->symbol_count == b->symbol_count && a->results.count == b->results.count &&
           (!a->results.count || !memcmp(a->results.at, b->results.at, size_of_results(a)));
}

const AffineMap *affine_map(Context *ctx, int dim_count, int symbol_count, AffineExprs results) {
    AffineMap key = {dim_count, symbol_count, results};
    uint64_t hash = hash_word(hash_word(1, (uint64_t)dim_count), (uint64_t)symbol_count);
    for (int i = 0; i < results.count; i++) hash = hash_pointer(hash, results.at[i]);
    const AffineMap *found = table_find(&ctx->affine_maps, hash, same_map, &key);
    if (found) return found;
    key.results.at = COPY_ARRAY(&ctx->arena, Expr, results.at, results.count);
    AffineMap *map = COPY_ARRAY(&ctx->arena, AffineMap, &key, 1);
    table_add(&ctx->arena, &ctx->affine_maps, hash, map);
    return map;
}

const AffineMap *affine_minor_identity(Context *ctx, int dim_count, int result_count) {
    assert(result_count <= dim_count);
    bool is_small = dim_count < COUNT_OF(ctx->minor_identities);
    if (is_small && ctx->minor_identities[dim_count][result_count])
        return ctx->minor_identities[dim_count][result_count];
    ArenaMark mark = arena_mark(&ctx->scratch);
    Expr *results = NEW_ARRAY(&ctx->scratch, Expr, result_count);
    for (int i = 0; i < result_count; i++) results[i] = affine_leaf(ctx, AFFINE_EXPR_DIM, dim_count - result_count + i);
    const AffineMap *map = affine_map(ctx, dim_count, 0, (AffineExprs){results, result_count});
    arena_release(&ctx->scratch, mark);
    if (is_small) ctx->minor_identities[dim_count][result_count] = map;
    return map;
}

int affine_find_dim(const AffineMap *map, int dim) {
    for (int i = 0; i < map->results.count; i++)
        if (affine_result_dim(map, i) == dim) return i;
    return -1;
}
