// The builders, which all come down to build_op. They trust their arguments: nothing is verified here.
#include "rewrite/build.h"

Op *build_op(Rewriter *rw, OpSpec spec) {
    spec.loc = rw->cursor->loc;
    return insert_op(rw, op_create(rw->ctx, &spec));
}

static Value *build_named(Rewriter *rw, int kind, const Type *type, Values operands, NamedAttrs attrs) {
    return op_result(build_op(rw, (OpSpec){kind, .operands = operands, .results = TYPES(type), .attrs = attrs}), 0);
}

Value *build(Rewriter *rw, int kind, const Type *type, Values operands) {
    return build_named(rw, kind, type, operands, (NamedAttrs){0});
}

Value *build_with(Rewriter *rw, int kind, const Type *type, Values operands, const char *name, const Attr *attr) {
    return build_named(rw, kind, type, operands, NAMED({name, attr}));
}

Op *build_copy(Rewriter *rw, const Op *op, const Type *type) {
    Op *copy = op_clone(rw->ctx, op, &(Table){0});
    copy->results[0].type = type;
    return insert_op(rw, copy);
}

Value *build_cast(Rewriter *rw, int kind, Value *value, const Type *element) {
    return build(rw, kind, with_element(rw->ctx, value->type, element), VALUES(value));
}

Value *build_constant_of(Rewriter *rw, const Attr *constant) {
    return build_with(rw, ARITH_CONSTANT, constant->type, (Values){0}, "value", constant);
}

Value *build_constant(Rewriter *rw, const Type *type, uint64_t bits) {
    return build_constant_of(rw, constant_attr(rw->ctx, type, bits));
}

Value *build_poison(Rewriter *rw, const Type *type) { return build(rw, UB_POISON, type, (Values){0}); }

Value *build_constant_mask(Rewriter *rw, const Type *type, const int64_t *bounds) {
    Ints sizes = {bounds, (int)max64(type->rank, 1)};
    return build_with(rw, VECTOR_CONSTANT_MASK, type, (Values){0}, "mask_dim_sizes", i64_array_attr(rw->ctx, sizes));
}

Value *build_extract(Rewriter *rw, Value *vector, Ints position) {
    const Type *type = vector_drop_front(rw->ctx, vector->type, position.count);
    return build_with(rw, VECTOR_EXTRACT, type, VALUES(vector), "static_position", i64_array_attr(rw->ctx, position));
}

Value *build_insert(Rewriter *rw, Value *value, Value *dest, Ints position) {
    return build_with(rw, VECTOR_INSERT, dest->type, VALUES(value, dest), "static_position",
                      i64_array_attr(rw->ctx, position));
}

static const Attr *unit_strides(Context *ctx, int count) {
    const Attr *ones[MAX_RANK], *one = i64_attr(ctx, 1);
    for (int i = 0; i < count; i++) ones[i] = one;
    return array_attr(ctx, (Attrs){ones, count});
}

Value *build_extract_slice(Rewriter *rw, Value *vector, Ints offsets, Ints sizes) {
    Context *ctx = rw->ctx;
    const Type *whole = vector->type;
    int64_t shape[MAX_RANK];
    for (int i = 0; i < whole->rank; i++) shape[i] = i < sizes.count ? sizes.at[i] : whole->shape[i];
    const Type *type = vector_type(ctx, (Ints){shape, whole->rank}, whole->scalable, whole->element);
    if (type == whole) return vector;
    return build_named(rw, VECTOR_EXTRACT_STRIDED_SLICE, type, VALUES(vector),
                       NAMED({"offsets", i64_list_attr(ctx, offsets)}, {"sizes", i64_list_attr(ctx, sizes)},
                             {"strides", unit_strides(ctx, sizes.count)}));
}

Value *build_insert_slice(Rewriter *rw, Value *slice, Value *dest, Ints offsets) {
    if (slice->type == dest->type) return slice;
    return build_named(
        rw, VECTOR_INSERT_STRIDED_SLICE, dest->type, VALUES(slice, dest),
        NAMED({"offsets", i64_list_attr(rw->ctx, offsets)}, {"strides", unit_strides(rw->ctx, slice->type->rank)}));
}

Value *build_shuffle(Rewriter *rw, Value *a, Value *b, Ints mask) {
    const Type *type = with_dim_size(rw->ctx, a->type, 0, mask.count);
    return build_with(rw, VECTOR_SHUFFLE, type, VALUES(a, b), "mask", i64_array_attr(rw->ctx, mask));
}

Value *build_transpose(Rewriter *rw, Value *vector, Ints order) {
    const Type *type = vector_permuted(rw->ctx, vector->type, order);
    return build_with(rw, VECTOR_TRANSPOSE, type, VALUES(vector), "permutation", i64_array_attr(rw->ctx, order));
}

Value *build_shape_cast(Rewriter *rw, Value *vector, const Type *type) {
    return vector->type == type ? vector : build(rw, VECTOR_SHAPE_CAST, type, VALUES(vector));
}

Value *build_flatten(Rewriter *rw, Value *vector) {
    const Type *type = vector->type;
    return build_shape_cast(rw, vector, vector_type(rw->ctx, INTS(type->lanes), type->scalable != 0, type->element));
}

Value *build_bitcast(Rewriter *rw, Value *vector, const Type *element) {
    const Type *type = vector->type;
    if (type->element == element) return vector;
    int64_t size = last_dim_size(type) * type->element->width / element->width;
    return build(rw, VECTOR_BITCAST, with_last_dim(rw->ctx, with_element(rw->ctx, type, element), size),
                 VALUES(vector));
}

// The block only yields these.
static Op *add_body(Rewriter *rw, Op *op, int region, Values yielded) {
    Op *yield = op_create(rw->ctx, &(OpSpec){SCF_YIELD, op->loc, .operands = yielded});
    block_insert(region_add_block(rw->ctx, &op_regions(op)[region]), NULL, yield);
    return yield;
}

static OpenOp enter_body(Rewriter *rw, Op *op, Values placeholders) {
    OpenOp open = {op, rw->cursor};
    rw->cursor = add_body(rw, op, 0, placeholders);
    return open;
}

OpenOp open_loop(Rewriter *rw, Value *count, Values inits) {
    Value **operands = NEW_ARRAY(&rw->ctx->scratch, Value *, 3 + inits.count);
    const Type **types = NEW_ARRAY(&rw->ctx->scratch, const Type *, inits.count);
    operands[0] = build_index(rw, 0);
    operands[1] = count;
    operands[2] = build_index(rw, 1);
    for (int i = 0; i < inits.count; i++) {
        operands[3 + i] = inits.at[i];
        types[i] = inits.at[i]->type;
    }
    Op *op = build_op(rw, (OpSpec){SCF_FOR, .operands = {operands, 3 + inits.count}, .results = {types, inits.count},
                                   .region_count = 1});
    OpenOp loop = enter_body(rw, op, inits);
    block_add_argument(rw->ctx, op_body(op, 0), count->type);
    for (int i = 0; i < inits.count; i++) block_add_argument(rw->ctx, op_body(op, 0), types[i]);
    return loop;
}

OpenOp open_if(Rewriter *rw, Value *condition) {
    return enter_body(rw, build_op(rw, (OpSpec){SCF_IF, .operands = VALUES(condition), .region_count = 2}),
                      (Values){0});
}

OpenOp open_if_else(Rewriter *rw, Value *condition, Value *otherwise) {
    Op *op = build_op(
        rw, (OpSpec){SCF_IF, .operands = VALUES(condition), .results = TYPES(otherwise->type), .region_count = 2});
    add_body(rw, op, 1, VALUES(otherwise));
    return enter_body(rw, op, VALUES(otherwise));
}

void close_op(Rewriter *rw, OpenOp open, Values yielded) {
    for (int i = 0; i < yielded.count; i++) use_set(&rw->cursor->operands[i], yielded.at[i]);
    rw->cursor = open.outer_cursor;
}
