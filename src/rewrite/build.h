// Builders for patterns. Each puts its op at the rewriter's cursor and works out the result's type.
// Those that reshape give their operand back if there is nothing to do.
#pragma once

#include "dialect/vector.h"
#include "rewrite/driver.h"

// `spec` needs no location.
Op *build_op(Rewriter *rw, OpSpec spec);

// An op with one result, and no attribute or one.
Value *build(Rewriter *rw, int kind, const Type *type, Values operands);
Value *build_with(Rewriter *rw, int kind, const Type *type, Values operands, const char *name, const Attr *attr);

// The same op again, with one result of this type.
Op *build_copy(Rewriter *rw, const Op *op, const Type *type);

// An op of one operand that converts it to `element`, lane by lane.
Value *build_cast(Rewriter *rw, int kind, Value *value, const Type *element);

Value *build_constant_of(Rewriter *rw, const Attr *constant);
Value *build_constant(Rewriter *rw, const Type *type, uint64_t bits);
Value *build_poison(Rewriter *rw, const Type *type);
Value *build_constant_mask(Rewriter *rw, const Type *type, const int64_t *bounds); // one for each dimension

Value *build_extract(Rewriter *rw, Value *vector, Ints position);
Value *build_insert(Rewriter *rw, Value *value, Value *dest, Ints position);
Value *build_extract_slice(Rewriter *rw, Value *vector, Ints offsets, Ints sizes);
Value *build_insert_slice(Rewriter *rw, Value *slice, Value *dest, Ints offsets);
Value *build_shuffle(Rewriter *rw, Value *a, Value *b, Ints mask);
Value *build_transpose(Rewriter *rw, Value *vector, Ints order);
Value *build_shape_cast(Rewriter *rw, Value *vector, const Type *type);
Value *build_flatten(Rewriter *rw, Value *vector);

// The last dimension grows or shrinks to hold the same bits, which must make whole elements.
Value *build_bitcast(Rewriter *rw, Value *vector, const Type *element);

static inline Value *build_index(Rewriter *rw, int64_t number) {
    return build_constant(rw, index_type(rw->ctx), (uint64_t)number);
}
static inline Value *build_binary(Rewriter *rw, int kind, Value *a, Value *b) {
    return build(rw, kind, a->type, VALUES(a, b));
}
static inline Value *build_binary_with(Rewriter *rw, int kind, Value *a, uint64_t bits) {
    return build_binary(rw, kind, a, build_constant(rw, a->type, bits));
}

// An scf.for from 0 by 1, or an scf.if without an else region. The cursor stays in the body until it is ended.
typedef struct {
    Op *op, *outer_cursor;
} OpenOp;
OpenOp open_loop(Rewriter *rw, Value *count, Values inits);
OpenOp open_if(Rewriter *rw, Value *condition);
OpenOp open_if_else(Rewriter *rw, Value *condition, Value *otherwise); // with one result
void close_op(Rewriter *rw, OpenOp open, Values yielded);

static inline Value *loop_counter(OpenOp loop) { return op_body(loop.op, 0)->arguments.at[0]; }
static inline Value *loop_carried(OpenOp loop, int index) { return op_body(loop.op, 0)->arguments.at[1 + index]; }
