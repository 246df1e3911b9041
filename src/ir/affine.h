// Affine expressions and maps. They are interned, and simplified as they are built just as MLIR simplifies them.
#pragma once

#include "ir/context.h"

typedef enum {
    AFFINE_EXPR_ADD,
    AFFINE_EXPR_MUL,
    AFFINE_EXPR_MOD,
    AFFINE_EXPR_FLOORDIV,
    AFFINE_EXPR_CEILDIV,
    AFFINE_EXPR_CONSTANT,
    AFFINE_EXPR_DIM,
    AFFINE_EXPR_SYMBOL,
} AffineKind;

typedef struct AffineExpr AffineExpr;
struct AffineExpr {
    AffineKind kind;
    int depth;     // of nesting
    int64_t value; // a constant, or the position of a dimension or symbol
    const AffineExpr *left, *right;
    uint64_t divisor; // the largest number that is known to divide it; 0 for zero
    bool has_dims;
};

typedef Span(const AffineExpr *const) AffineExprs;

struct AffineMap {
    int dim_count, symbol_count;
    AffineExprs results;
};

const AffineExpr *affine_leaf(Context *ctx, AffineKind kind, int64_t value);

// Its callers keep the `depth` of what it gives within MAX_NESTING.
const AffineExpr *affine_binary(Context *ctx, AffineKind kind, const AffineExpr *left, const AffineExpr *right);

// `inputs` are the dimensions and then the symbols, with INT64_MIN for one that is unknown.
// False if the value is unknown or undefined, or does not fit in 64 bits.
bool affine_evaluate(const AffineExpr *expr, int dim_count, const int64_t *inputs, int64_t *result);

const AffineMap *affine_map(Context *ctx, int dim_count, int symbol_count, AffineExprs results);

// (d0, ..., dn) -> (the last `result_count` of them)
const AffineMap *affine_minor_identity(Context *ctx, int dim_count, int result_count);

// The dimension that a result is, or -1 if it is anything else.
static inline int affine_result_dim(const AffineMap *map, int result) {
    const AffineExpr *expr = map->results.at[result];
    return expr->kind == AFFINE_EXPR_DIM ? (int)expr->value : -1;
}

// The first result that is this dimension, or -1.
int affine_find_dim(const AffineMap *map, int dim);
