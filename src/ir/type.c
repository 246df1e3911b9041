// Interning types, deriving one from another, and the strides of memrefs.
#include "ir/attr.h"

bool types_equal(Types a, Types b) {
    for (int i = 0; i < a.count && a.count == b.count; i++)
        if (a.at[i] != b.at[i]) return false;
    return a.count == b.count;
}

static bool type_matches(const void *item, const void *key) {
    const Type *a = item, *b = key;
    return a->kind == b->kind && a->width == b->width && a->signedness == b->signedness && a->format == b->format &&
           a->address_space == b->address_space && a->element == b->element && a->rank == b->rank &&
           ints_equal(type_shape(a), type_shape(b)) && a->scalable == b->scalable && a->layout == b->layout &&
           a->memory_space == b->memory_space && types_equal(a->inputs, b->inputs) &&
           types_equal(a->results, b->results) && text_equal(a->spelling, b->spelling);
}

static uint64_t hash_type(const Type *type) {
    uint64_t hash = hash_word(type->kind, (uint64_t)type->width << 32 | type->signedness << 8 | type->format << 4);
    if (type->kind == TYPE_POINTER) return hash_word(hash, (uint64_t)type->address_space);
    if (type->spelling.count) return hash_word(hash, hash_text(type->spelling));
    if (type->element) {
        hash = hash_pointer(hash_word(hash, type->scalable), type->element);
        for (int i = 0; i < type->rank; i++) hash = hash_word(hash, (uint64_t)type->shape[i]);
        return type->kind == TYPE_VECTOR ? hash : hash_pointer(hash_pointer(hash, type->layout), type->memory_space);
    }
    for (int i = 0; i < type->inputs.count; i++) hash = hash_pointer(hash, type->inputs.at[i]);
    for (int i = 0; i < type->results.count; i++) hash = hash_pointer(~hash, type->results.at[i]);
    return hash;
}

int64_t dynamic_multiply(int64_t a, int64_t b) {
    if (!a || !b) return 0;
    int64_t product;
    return a == DYNAMIC || b == DYNAMIC || __builtin_mul_overflow(a, b, &product) ? DYNAMIC : product;
}

int64_t dynamic_add(int64_t a, int64_t b) {
    int64_t sum;
    return a == DYNAMIC || b == DYNAMIC || __builtin_add_overflow(a, b, &sum) ? DYNAMIC : sum;
}

static void take_in(Type *type, int depth, bool has_map) {
    type->depth = (int)max64(type->depth, depth + 1);
    type->has_map |= has_map;
}

static void sum_up_parts(Type *type) {
    type->depth = 1;
    type->has_map = false;
    if (type->element) take_in(type, type->element->depth, type->element->has_map);
    if (type->layout) take_in(type, type->layout->depth, type->layout->has_map);
    if (type->memory_space) take_in(type, type->memory_space->depth, type->memory_space->has_map);
    for (int i = 0; i < type->inputs.count; i++) take_in(type, type->inputs.at[i]->depth, type->inputs.at[i]->has_map);
    for (int i = 0; i < type->results.count; i++)
        take_in(type, type->results.at[i]->depth, type->results.at[i]->has_map);
}

const Type *intern_type(Context *ctx, const Type *key) {
    uint64_t hash = hash_type(key);
    Type *type = table_find(&ctx->types, hash, type_matches, key);
    if (type) return type;

    Arena *arena = &ctx->arena;
    type = COPY_ARRAY(arena, Type, key, 1);
    type->shape = COPY_ARRAY(arena, int64_t, key->shape, type_shape(key).count);
    type->inputs.at = COPY_ARRAY(arena, const Type *, key->inputs.at, key->inputs.count);
    type->results.at = COPY_ARRAY(arena, const Type *, key->results.at, key->results.count);
    if (key->spelling.count) type->spelling = arena_text(arena, key->spelling);
    type->printed = (Text){0};
    sum_up_parts(type);
    ctx->has_type_with_map |= type->has_map;
    ctx->has_memref_of_bools |= type->kind == TYPE_MEMREF && is_integer(type->element, 1);
    type->lanes = type->rank == UNRANKED ? DYNAMIC : 1;
    for (int i = 0; i < type->rank; i++) type->lanes = dynamic_multiply(type->lanes, type->shape[i]);
    table_add(arena, &ctx->types, hash, type);
    return type;
}

const Type *integer_type(Context *ctx, int width) {
    if (width < COUNT_OF(ctx->integer_types) && ctx->integer_types[width]) return ctx->integer_types[width];
    const Type *type = intern_type(ctx, &(Type){TYPE_INTEGER, width});
    if (width < COUNT_OF(ctx->integer_types)) ctx->integer_types[width] = type;
    return type;
}

const Type *index_type(Context *ctx) { return intern_type(ctx, &(Type){TYPE_INDEX, INDEX_WIDTH}); }

const Type *float_type(Context *ctx, FloatFormat format) {
    return intern_type(ctx, &(Type){TYPE_FLOAT, float_width(format), .format = format});
}

const Type *vector_type(Context *ctx, Ints shape, uint64_t scalable, const Type *element) {
    Type key = {TYPE_VECTOR, .element = element, .rank = shape.count, .shape = shape.at, .scalable = scalable};
    return intern_type(ctx, &key);
}

static bool is_identity_layout(const Attr *layout) {
    if (layout->kind != ATTR_AFFINE_MAP || layout->map->dim_count != layout->map->results.count) return false;
    for (int i = 0; i < layout->map->dim_count; i++)
        if (affine_result_dim(layout->map, i) != i) return false;
    return true;
}

const Type *memref_type(Context *ctx, Ints shape, const Type *element, const Attr *layout, const Attr *memory_space) {
    Type key = {TYPE_MEMREF, .element = element, .rank = shape.count, .shape = shape.at};
    if (layout && !is_identity_layout(layout)) key.layout = layout;
    if (memory_space && (memory_space->kind != ATTR_INTEGER || memory_space->bits)) key.memory_space = memory_space;
    return intern_type(ctx, &key);
}

const Type *function_type(Context *ctx, Types inputs, Types results) {
    return intern_type(ctx, &(Type){TYPE_FUNCTION, .inputs = inputs, .results = results});
}

const Type *with_element(Context *ctx, const Type *type, const Type *element) {
    if (type->kind != TYPE_VECTOR && type->kind != TYPE_MEMREF && type->kind != TYPE_TENSOR) return element;
    Type key = *type;
    key.element = element;
    return intern_type(ctx, &key);
}

const Type *vector_drop_front(Context *ctx, const Type *vector, int count) {
    if (count == vector->rank) return vector->element;
    Ints shape = {vector->shape + count, vector->rank - count};
    return vector_type(ctx, shape, vector->scalable >> count, vector->element);
}

const Type *vector_permuted(Context *ctx, const Type *vector, Ints order) {
    int64_t shape[MAX_RANK];
    uint64_t scalable = 0;
    for (int i = 0; i < order.count; i++) {
        shape[i] = vector->shape[order.at[i]];
        scalable |= (uint64_t)is_scalable_dim(vector, (int)order.at[i]) << i;
    }
    return vector_type(ctx, (Ints){shape, order.count}, scalable, vector->element);
}

static int64_t constant_or_dynamic(const AffineExpr *expr) {
    return expr->kind == AFFINE_EXPR_CONSTANT ? expr->value : DYNAMIC;
}

// Adds the terms of `expr`, times `factor`, to the strides and the offset.
static bool add_terms(const AffineExpr *expr, int64_t factor, int64_t *strides, int64_t *offset) {
    if (expr->kind == AFFINE_EXPR_ADD)
        return add_terms(expr->left, factor, strides, offset) && add_terms(expr->right, factor, strides, offset);
    if (expr->kind == AFFINE_EXPR_DIM) {
        strides[expr->value] = dynamic_add(strides[expr->value], factor);
        return true;
    }
    if (!expr->has_dims) {
        *offset = dynamic_add(*offset, dynamic_multiply(factor, constant_or_dynamic(expr)));
        return true;
    }
    if (expr->kind != AFFINE_EXPR_MUL) return false;
    const AffineExpr *term = expr->left, *scale = expr->right;
    if (scale->has_dims) term = expr->right, scale = expr->left;
    return add_terms(term, dynamic_multiply(factor, constant_or_dynamic(scale)), strides, offset);
}

bool memref_strides(const Type *memref, int64_t *strides, int64_t *offset) {
    const Attr *layout = memref->layout;
    *offset = 0;
    if (!layout) {
        for (int64_t i = memref->rank - 1, stride = 1; i >= 0; i--) {
            strides[i] = stride;
            stride = memref->shape[i] ? dynamic_multiply(stride, memref->shape[i]) : DYNAMIC;
        }
        return true;
    }
    for (int i = 0; i < memref->rank; i++) strides[i] = layout->kind == ATTR_STRIDED ? layout->ints.at[i] : 0;
    if (layout->kind == ATTR_STRIDED) {
        *offset = (int64_t)layout->bits;
        return true;
    }
    return layout->kind == ATTR_AFFINE_MAP && layout->map->results.count == 1 &&
           add_terms(layout->map->results.at[0], 1, strides, offset);
}

bool shapes_may_agree(const Type *a, const Type *b) {
    if (a->rank == UNRANKED || b->rank == UNRANKED) return true;
    for (int i = 0; i < a->rank && a->rank == b->rank; i++)
        if (a->shape[i] != b->shape[i] && a->shape[i] != DYNAMIC && b->shape[i] != DYNAMIC) return false;
    return a->rank == b->rank;
}
