// What the vector dialect's ops mean, as far as patterns, interpreter and lowering all need to know.
// The ops given to these functions have been verified.
#pragma once

#include "dialect/enums.h"
#include "dialect/kinds.h"
#include "ir/op.h"

// Shapes

// A position or a shuffle's index that stands for poison.
enum { POISON_POSITION = -1 };

static inline bool is_unit_dim(const Type *vector, int dim) {
    return vector->shape[dim] == 1 && !is_scalable_dim(vector, dim);
}

static inline bool dims_equal(const Type *a, int a_dim, const Type *b, int b_dim) {
    return a->shape[a_dim] == b->shape[b_dim] && is_scalable_dim(a, a_dim) == is_scalable_dim(b, b_dim);
}

// 1 for a scalar or a 0-D vector.
static inline int64_t last_dim_size(const Type *type) { return type->rank ? type->shape[type->rank - 1] : 1; }

// DYNAMIC if they are too many to count.
static inline int64_t bits_in_last_dim(const Type *type) {
    return dynamic_multiply(is_vector(type) ? last_dim_size(type) : 1, scalar_of(type)->width);
}

// `vector` with another size in one dimension. A 0-D vector becomes 1-D, whatever `dim` is.
const Type *with_dim_size(Context *ctx, const Type *vector, int dim, int64_t size);
static inline const Type *with_last_dim(Context *ctx, const Type *vector, int64_t size) {
    return with_dim_size(ctx, vector, vector->rank - 1, size);
}

// Whether each lane of the op's results is a lane of its first operand.
static inline bool only_picks_lanes(const Op *op) {
    return op->kind == VECTOR_BROADCAST || op->kind == VECTOR_DEINTERLEAVE || op->kind == VECTOR_EXTRACT ||
           op->kind == VECTOR_EXTRACT_STRIDED_SLICE || op->kind == VECTOR_SHAPE_CAST || op->kind == VECTOR_TRANSPOSE;
}

// Constants

// Whether `value` is a constant scalar or splat of at most 64 bits; if so, these are its bits.
bool value_is_splat(const Value *value, uint64_t *bits);

// Whether `value` is such a constant, with these bits below its width. So -1 stands for all ones.
bool value_is_splat_of(const Value *value, int64_t bits);

// Transfers: vector.transfer_read and vector.transfer_write

// The vector that is read or written. If the base's elements are vectors, its last dimensions are theirs.
const Type *transfer_vector_type(const Op *op);

// Result d is the base's dimension along which the vector's dimension d runs, or the constant 0 if it is broadcast.
const AffineMap *transfer_map(const Op *op);

// Whether the op promises that result `dim` of its map stays within the base.
bool transfer_in_bounds(const Op *op, int dim);

// A transfer's mask has a dimension for each result of the map that is no broadcast, in the order of the base's
// dimensions, or is vector<1xi1> if there is none. This is the mask's dimension for result `dim`; -1 for a broadcast.
int transfer_mask_dim(const AffineMap *map, int dim);
const Type *transfer_mask_type(Context *ctx, const Type *vector, const AffineMap *map);

// Transposes

// Whether this order of a vector's dimensions changes that of its lanes: it does not if it moves only those of size 1.
bool transpose_moves_lanes(const Type *source, Ints order);

// Contractions

enum { CONTRACT_LHS, CONTRACT_RHS, CONTRACT_ACC, CONTRACT_OPERAND_COUNT };

// The loop nest of a vector.contract. Each map's results are distinct loops.
typedef struct {
    const AffineMap *maps[CONTRACT_OPERAND_COUNT];
    int loop_count;
    int64_t sizes[MAX_RANK];
    uint64_t scalable, reductions; // a bit for each loop
    CombiningKind kind;
} Contraction;

Contraction contraction_of(const Op *op);

// Masks

// The mask of a vector.mask has the shape of a contraction's loops, of a reduction's source, of the result of an outer
// product or a gather, or of a transfer's own mask.

// The op inside a vector.mask; NULL if it only yields.
static inline Op *masked_op(const Op *mask) {
    Op *first = op_body(mask, 0)->first;
    return first->next ? first : NULL;
}

// The vector.mask around `op`, or NULL.
static inline Op *enclosing_mask(const Op *op) {
    Op *parent = op_parent(op);
    return parent && parent->kind == VECTOR_MASK ? parent : NULL;
}

// The dimension of a vector.mask's mask that decides which lanes pass through along dimension `dim` of its result;
// -1 if there is none. The two differ where a transfer permutes or broadcasts.
int mask_dim_of_result(const Op *mask, int dim);

// An svbool is a whole predicate register of SVE: vector<[16]xi1>.
enum { SVBOOL_LANES = 16 };

// Whether every lane of a mask, or none, is known to be set, at any vscale.
bool mask_is_full(const Value *mask);
bool mask_is_empty(const Value *mask);
