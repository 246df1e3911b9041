// Checks that the verifiers of several dialects share. Each gives false after it has reported an error at `op`.
#pragma once

#include "dialect/kinds.h"
#include "ir/op_def.h"
#include "text/syntax.h"

// These lists are in the scratch arena.
Types types_of_uses(Context *ctx, Uses uses);
Types types_of_results(Context *ctx, const Op *op);
Types types_of_arguments(Context *ctx, const Block *block);

// "expects WHAT to match SOURCE (i32, f32), but found (i32)"
bool check_types(Context *ctx, const Op *op, const char *what, Types found, const char *source, Types wanted);

// "expects the result to have type f32, but found i32"
bool check_type(Context *ctx, const Op *op, const char *what, const Type *found, const Type *wanted);

// "expects the number of WHAT to be 2, but found 1"
bool check_count(Context *ctx, const Op *op, const char *what, int64_t found, int64_t wanted);

// The same for the op's first result.
bool check_result(Context *ctx, const Op *op, const Type *wanted);

// "expects WHAT from 0 to 3, but found 4"
bool check_range(Context *ctx, const Op *op, const char *what, int64_t found, int64_t lowest, int64_t highest);

// There is one WHAT for each dimension of `type`.
bool check_one_per_dim(Context *ctx, const Op *op, const char *what, int count, const Type *type);

// The `base` is ranked, and there is one of the `indices` for each of its dimensions.
bool check_indices(Context *ctx, const Op *op);

// Each is a dimension of `type`, and none comes twice.
bool check_distinct_dims(Context *ctx, const Op *op, Ints dims, const Type *type);

// A vector is not scalable.
bool check_fixed(Context *ctx, const Op *op, const Type *vector);

// "expects NEED, but found SOURCE to RESULT", of an op that turns its first operand into its first result.
bool refuse_cast(Context *ctx, const Op *op, const char *need);

// A ranked memref has strides.
bool check_strided(Context *ctx, const Op *op, const Type *memref);

// The attribute `alignment`, if there is one, is a power of two.
bool check_alignment(Context *ctx, const Op *op);

// There are `dynamic_sizes` and `symbols` for all that the type of the first result leaves open.
bool check_new_buffer(Context *ctx, const Op *op);

// Two memrefs have one element type, and may have one shape.
bool check_copy(Context *ctx, const Op *op, const Type *source, const Type *dest);

// The attribute `branch_weights`, if there is one, has a weight for each successor.
bool check_branch_weights(Context *ctx, const Op *op);

// Whether an op around `op` has no row, so that rules about what stands around `op` count as met.
bool is_in_unknown_op(const Op *op);

static inline bool has_dialect_prefix(Text name) { return memchr(name.at, '.', (size_t)name.count); }

// What memref.prefetch and affine.prefetch have after their address.
#define PREFETCH_SLOTS "#isWrite: bool, #localityHint: i32, #isDataCache: bool"
void parse_prefetch_hints(Parser *p);
void print_prefetch_hints(Printer *p, const Op *op);
bool check_prefetch_hints(Context *ctx, const Op *op);
