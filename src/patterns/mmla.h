// Matrix products in the one form that the MMLA instructions take, cut into their tiles.
// An instruction multiplies two tiles of 2 rows by `depth`, and adds the result to a tile of 2x2.
#pragma once

#include "rewrite/driver.h"

typedef struct {
    const char *name;
    int neon, sve; // op kinds
    int depth;
    bool reversed; // it takes the right side first, and so its 2x2 tile is transposed
} Mmla;

// acc[m, n] += lhs[m, k] * rhs[n, k], where N is even and K a multiple of the depth.
typedef struct {
    const Mmla *mmla;
    Value *lhs, *rhs, *acc;
} Product;

// M is even or 1. If it is 1, `lhs` and `acc` may lack that dimension.
Value *multiply_on_neon(Rewriter *rw, Product product);

// M is even. N is scalable and may be odd. `rhs` may also be KxN.
Value *multiply_on_sve(Rewriter *rw, Product product);
