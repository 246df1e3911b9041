// Scalable vectors in memory, in forms that SVE can load and store.
#include "patterns/patterns.h"
#include "rewrite/build.h"

// Without this LLVM asks for more alignment than a frame's scalable part can give.
static bool align_alloca(Rewriter *rw, Op *op) {
    const Type *element = op_result(op, 0)->type->element;
    if (!is_vector(element) || !element->scalable || op_attr(op, "alignment")) return false;
    int alignment = is_integer(element->element, 1) ? 2 : 16;
    remark(rw, op, "is aligned to %d bytes", alignment);
    op_set_attr(rw->ctx, op, "alignment", i64_attr(rw->ctx, alignment));
    return op_changed(rw, op);
}

// Masks. Only a whole predicate register, an svbool, can be stored.

static bool is_partial_predicate(const Type *type) {
    if (!is_vector(type) || !type->rank || !is_integer(type->element, 1)) return false;
    int64_t lanes = last_dim_size(type);
    return type->scalable == 1ULL << (type->rank - 1) && lanes < SVBOOL_LANES && is_power_of_two((uint64_t)lanes);
}

static void widen_load(Rewriter *rw, Op *load, const Type *svbool) {
    rw->cursor = load;
    Value *wide = op_result(build_copy(rw, load, svbool), 0);
    replace_op(rw, load, build(rw, SVE_CONVERT_FROM_SVBOOL, op_result(load, 0)->type, VALUES(wide)));
}

static void widen_store(Rewriter *rw, Op *store, const Type *svbool) {
    rw->cursor = store;
    use_set(&store->operands[0], build(rw, SVE_CONVERT_TO_SVBOOL, svbool, VALUES(op_operand(store, 0))));
}

static _Noreturn void escapes(Context *ctx, const Op *allocation, const Op *user) {
    op_error(ctx, allocation, "holds masks that must be widened to svbool, but the buffer escapes");
    diag_report(&ctx->diag, SEVERITY_NOTE, user->loc,
                "'%.*s' uses it here; only load, store, dim, dealloc and vector.type_cast may",
                TEXT_ARG(op_name(user)));
    diag_give_up(&ctx->diag);
}

// The buffer and each view of it change their types in place, and their loads and stores convert.
static bool widen_masks(Rewriter *rw, Op *allocation) {
    Context *ctx = rw->ctx;
    if (!is_partial_predicate(op_result(allocation, 0)->type->element)) return false;
    remark(rw, allocation, "now holds whole predicates, and its loads and stores convert");

    Array(Value *) views = {0};
    array_push(&ctx->scratch, &views, op_result(allocation, 0));
    while (views.count) {
        Value *view = array_pop(&views);
        if (!is_partial_predicate(view->type->element)) escapes(ctx, allocation, view->op);
        const Type *svbool = with_last_dim(ctx, view->type->element, SVBOOL_LANES);
        view->type = with_element(ctx, view->type, svbool);
        for (Use *use = view->uses, *next; use; use = next) {
            next = use->next;
            Op *user = use->user;
            if (user->kind == MEMREF_LOAD || user->kind == AFFINE_LOAD)
                widen_load(rw, user, svbool);
            else if ((user->kind == MEMREF_STORE || user->kind == AFFINE_STORE) && use != &user->operands[0])
                widen_store(rw, user, svbool);
            else if (user->kind == VECTOR_TYPE_CAST)
                array_push(&ctx->scratch, &views, op_result(user, 0));
            else if (user->kind != MEMREF_DEALLOC && user->kind != MEMREF_DIM)
                escapes(ctx, allocation, user);
        }
    }
    return op_changed(rw, allocation);
}

// Reads. A register holds only a last dimension that is scalable, so those after it are collapsed into it.

// Whether the dimensions from `first` on are one run of elements. Those after `first` have static sizes.
static bool is_contiguous_from(const Type *memref, int first) {
    int64_t strides[MAX_RANK], offset, expected = 1;
    if (!memref_strides(memref, strides, &offset)) return false;
    for (int i = memref->rank - 1; i >= first; i--) {
        if (memref->shape[i] != 1 && strides[i] != expected) return false;
        if (i > first) expected *= memref->shape[i];
    }
    return true;
}

// Joins the dimensions from `first` on, of which those after it have `row` elements in all.
static Value *collapse_memref(Rewriter *rw, Value *memref, int first, int64_t row) {
    Context *ctx = rw->ctx;
    const Type *type = memref->type;
    int64_t dims[MAX_RANK], shape[MAX_RANK], strides[MAX_RANK], offset;
    const Attr *groups[MAX_RANK], *layout = NULL;
    for (int i = 0; i < type->rank; i++) dims[i] = i, shape[i] = type->shape[i];
    for (int i = 0; i <= first; i++) groups[i] = i64_list_attr(ctx, (Ints){dims + i, i < first ? 1 : type->rank - i});
    if (shape[first] != DYNAMIC) shape[first] *= row;
    if (type->layout && memref_strides(type, strides, &offset)) {
        int innermost = type->rank - 1;
        while (innermost > first && type->shape[innermost] == 1) innermost--;
        strides[first] = strides[innermost];
        layout = intern_attr(ctx, &(Attr){ATTR_STRIDED, .ints = {strides, first + 1}, .bits = (uint64_t)offset});
    }
    const Type *collapsed = memref_type(ctx, (Ints){shape, first + 1}, type->element, layout, type->memory_space);
    return build_with(rw, MEMREF_COLLAPSE_SHAPE, collapsed, VALUES(memref), "reassociation",
                      array_attr(ctx, (Attrs){groups, first + 1}));
}

// `dim` is the vector's scalable dimension, and `first` the memref's dimension that it runs along.
static Value *read_collapsed(Rewriter *rw, const Op *op, int dim, int first) {
    Context *ctx = rw->ctx;
    const Type *type = op_result(op, 0)->type;
    int64_t row = vector_drop_front(ctx, type, dim + 1)->lanes;
    Value *operands[MAX_RANK + 2] = {collapse_memref(rw, op_value(op, "base"), first, row)};
    for (int i = 0; i <= first; i++) operands[1 + i] = op_group(op, "indices").at[i].value;
    Value *index = operands[1 + first];
    if (!value_is_splat_of(index, 0)) {
        // A row far past the end gives padding, so its index may not wrap around. No memref has 2^62 elements.
        if (!transfer_in_bounds(op, dim))
            index = build(rw, ARITH_MINSI, index->type,
                          VALUES(index, build_constant(rw, index->type, (1ULL << 62) / (uint64_t)row)));
        Value *scale = build_constant(rw, index->type, (uint64_t)row);
        operands[1 + first] = build(rw, ARITH_MULI, index->type, VALUES(index, scale));
    }
    operands[first + 2] = op_value(op, "padding");

    const Type *front = vector_type(ctx, (Ints){type->shape, dim + 1}, type->scalable, type->element);
    const Attr *in_bounds = array_attr(ctx, (Attrs){op_attr(op, "in_bounds")->elements.at, dim + 1});
    const Attr *map = map_attr(ctx, affine_minor_identity(ctx, first + 1, dim + 1));
    OpSpec read = {VECTOR_TRANSFER_READ, .operands = {operands, first + 3}, .group_sizes = INTS(1, first + 1, 1, 0),
                   .results = TYPES(with_last_dim(ctx, front, type->shape[dim] * row)),
                   .attrs = NAMED({"permutation_map", map}, {"in_bounds", in_bounds})};
    return op_result(build_op(rw, read), 0);
}

static bool collapse_read(Rewriter *rw, Op *op) {
    if (op->kind == VECTOR_MASK && (!(op = masked_op(op)) || op->kind != VECTOR_TRANSFER_READ)) return false;
    const Type *type = op_result(op, 0)->type, *base = op_value(op, "base")->type;
    if (!type->scalable || type->scalable == 1ULL << (type->rank - 1)) return false;
    if (!is_power_of_two(type->scalable)) return decline(rw, op, "two scalable dimensions cannot become one");
    if (enclosing_mask(op) || op_value(op, "mask")) return decline(rw, op, "a mask cannot be collapsed");
    if (base->kind != TYPE_MEMREF || is_vector(base->element))
        return decline(rw, op, "it must read a memref of scalars");
    if (type->rank > base->rank || transfer_map(op) != affine_minor_identity(rw->ctx, base->rank, type->rank))
        return decline(rw, op, "it must not permute or broadcast");

    int dim = log2_floor(type->scalable), first = base->rank - type->rank + dim;
    for (int i = 1; dim + i < type->rank; i++)
        if (base->shape[first + i] != type->shape[dim + i] || !transfer_in_bounds(op, dim + i))
            return decline(rw, op, "after the scalable dimension it must read whole rows of a static size, in bounds");
    int64_t elements;
    if (type->lanes == DYNAMIC ||
        (base->shape[first] != DYNAMIC && __builtin_mul_overflow(base->shape[first], type->lanes, &elements)))
        return decline(rw, op, "its sizes overflow");
    if (!is_contiguous_from(base, first))
        return decline(rw, op, "the rows that it reads must follow one another in memory");

    remark(rw, op, "now reads its rows as one scalable dimension");
    return replace_op(rw, op, build_shape_cast(rw, read_collapsed(rw, op, dim, first), type));
}

// clang-format off
const Pattern sve_storage_patterns[] = {
    {"sve-align-alloca", MEMREF_ALLOCA, align_alloca},
    {"sve-widen-masks", MEMREF_ALLOCA, widen_masks},
    {"sve-widen-masks", MEMREF_ALLOC, widen_masks},
    {"sve-collapse-read", VECTOR_TRANSFER_READ, collapse_read},
    {"sve-collapse-read", VECTOR_MASK, collapse_read},
    {0},
};
// clang-format on
