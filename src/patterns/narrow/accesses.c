// The patterns that take each access of a narrow memref apart into elements or rows.
#include "patterns/narrow/narrow.h"

// A vector in memory, whose dimensions stand in the memref's order.
typedef struct {
    Place start;
    int along[MAX_RANK]; // the memref's dimension for each of the vector's
    Row model;           // for each row, but that its mask and offsets are still the whole vector's
    Value *value;        // that is stored; or for a load, the lanes that the mask leaves out
    bool stores;
} Box;

static Value *index_of_access(Rewriter *rw, const Op *op, int dim) {
    Uses indices = op_group(op, "indices");
    if (op->kind < AFFINE_LOAD || op->kind > AFFINE_PREFETCH) return indices.at[dim].value;
    const AffineMap *map = op_attr(op, "map")->map;
    Value **operands = NEW_ARRAY(&rw->ctx->scratch, Value *, indices.count);
    for (int i = 0; i < indices.count; i++) operands[i] = indices.at[i].value;
    map = affine_map(rw->ctx, map->dim_count, map->symbol_count, (AffineExprs){map->results.at + dim, 1});
    return build_with(rw, AFFINE_APPLY, index_type(rw->ctx), (Values){operands, indices.count}, "map",
                      map_attr(rw->ctx, map));
}

static Place place_of_access(Rewriter *rw, const Op *op) {
    Value *base = op_value(op, "base");
    Place place = first_place(rw, source_of(rw, base));
    for (int d = 0; d < base->type->rank; d++) place = moved_along(rw, place, d, index_of_access(rw, op, d));
    return place;
}

static bool is_strided(const Type *memref) {
    int64_t strides[MAX_RANK], offset;
    return memref->rank != UNRANKED && memref_strides(memref, strides, &offset);
}

static bool is_candidate(const Value *base) { return is_narrow_memref(base->type) && is_strided(base->type); }

static bool access_element(Rewriter *rw, Op *op) {
    if (!is_candidate(op_value(op, "base"))) return false;
    Place place = place_of_access(rw, op);
    if (op->result_count) {
        remark(rw, op, "loads the element's byte");
        return replace_op(rw, op, load_narrow(rw, place));
    }
    remark(rw, op, "changes a part of a byte atomically, which is slow; store vectors of whole bytes");
    store_narrow(rw, place, op_value(op, "value"));
    return erase_op(rw, op);
}

static bool prefetch(Rewriter *rw, Op *op) {
    if (!is_candidate(op_value(op, "base"))) return false;
    Place place = place_of_access(rw, op);
    build_op(rw,
             (OpSpec){MEMREF_PREFETCH, .operands = VALUES(place.source.bytes, byte_at(rw, place)),
                      .attrs = NAMED({"isWrite", op_attr(op, "isWrite")}, {"isDataCache", op_attr(op, "isDataCache")},
                                     {"localityHint", op_attr(op, "localityHint")})});
    return erase_op(rw, op);
}

// Boxes

static const Type *as_rows(Context *ctx, const Type *type, int first_joined) {
    int64_t shape[MAX_RANK] = {1};
    for (int d = 0; d < type->rank; d++) shape[d] = type->shape[d];
    for (int d = first_joined + 1; d < type->rank; d++) shape[first_joined] *= shape[d];
    return vector_type(ctx, (Ints){shape, first_joined + 1}, type->scalable, type->element);
}

// Rows that follow one another in memory are one row. Gives the first of the dimensions that it stands for.
static int first_joined_dim(const Box *box) {
    const Type *type = box->value->type, *memref = box->start.source.memref->type;
    int first = (int)max64(type->rank - 1, 0);
    if (type->scalable || box->model.offsets || !first || static_stride(memref, box->along[first]) != 1) return first;
    for (int64_t length = type->shape[first]; first > 0; length *= type->shape[--first])
        if (type->shape[first - 1] != 1 && static_stride(memref, box->along[first - 1]) != length) break;
    return first;
}

static Value *reshaped(Rewriter *rw, Value *vector, const Type *shape) {
    return vector ? build_shape_cast(rw, vector, with_element(rw->ctx, shape, vector->type->element)) : NULL;
}

static Value *row_at(Rewriter *rw, Value *vector, Ints position) {
    return vector && position.count ? build_extract(rw, vector, position) : vector;
}

static void remark_on_rows(Rewriter *rw, const Op *op, bool stores, bool are_whole_bytes) {
    if (are_whole_bytes)
        remark(rw, op, "becomes a %s of bytes", stores ? "store" : "load");
    else
        remark(rw, op, "takes a slow way; it is fast on unmasked rows that are known to start and end with a byte");
}

// Gives what is loaded.
static Value *access_box(Rewriter *rw, const Op *op, const Box *box) {
    const Type *type = box->value->type, *shape = as_rows(rw->ctx, type, first_joined_dim(box));
    Value *rows = reshaped(rw, box->value, shape), *result = rows;
    Value *masks = reshaped(rw, box->model.mask, shape), *offsets = reshaped(rw, box->model.offsets, shape);
    int64_t position[MAX_RANK];
    Ints at = {position, shape->rank - 1};
    bool are_whole_bytes = true;
    for (int64_t n = 0; n < shape->lanes / last_dim_size(shape); n++) {
        Row row = {box->start, box->along[max64(type->rank - 1, 0)], .is_compact = box->model.is_compact};
        for (int64_t d = at.count - 1, rest = n; d >= 0; rest /= shape->shape[d--]) {
            position[d] = rest % shape->shape[d];
            if (!offsets) row.start = moved_along(rw, row.start, box->along[d], build_index(rw, position[d]));
        }
        row.mask = row_at(rw, masks, at);
        row.offsets = row_at(rw, offsets, at);
        Value *lanes = row_at(rw, rows, at);
        are_whole_bytes &= row_is_whole_bytes(row, lanes->type);
        if (box->stores)
            store_row(rw, row, lanes);
        else
            result = at.count ? build_insert(rw, load_row(rw, row, lanes), result, at) : load_row(rw, row, lanes);
    }
    remark_on_rows(rw, op, box->stores, are_whole_bytes);
    return box->stores ? NULL : build_shape_cast(rw, result, type);
}

static Value *both(Rewriter *rw, Value *mask, Value *other) {
    return mask && other ? build_binary(rw, ARITH_ANDI, mask, other) : mask ? mask : other;
}

// The accesses other than transfers. Their vectors run along the memref's last dimensions.
static Value *access_vector(Rewriter *rw, const Op *op, Value *outer_mask) {
    bool has_offsets = op->kind == VECTOR_GATHER || op->kind == VECTOR_SCATTER;
    bool is_compact = op->kind == VECTOR_EXPANDLOAD || op->kind == VECTOR_COMPRESSSTORE;
    bool has_mask = has_offsets || is_compact || op->kind == VECTOR_MASKEDLOAD || op->kind == VECTOR_MASKEDSTORE;
    Box box = {place_of_access(rw, op), .stores = !op->result_count, .model.is_compact = is_compact};
    if (has_mask) box.model.mask = both(rw, op_value(op, "mask"), outer_mask);
    if (has_offsets) box.model.offsets = op_value(op, "index_vector");
    if (box.stores || has_mask)
        box.value = op_value(op, box.stores ? "value" : "pass_thru");
    else
        box.value = build_poison(rw, op_result(op, 0)->type);
    if (is_compact) {
        box.value = build_flatten(rw, box.value);
        box.model.mask = build_flatten(rw, box.model.mask);
    }

    int rank = box.value->type->rank, last = op_value(op, "base")->type->rank - 1;
    for (int d = 0; d < rank; d++) box.along[d] = (int)max64(last - (rank - 1 - d), 0);
    Value *loaded = access_box(rw, op, &box);
    return loaded ? build_shape_cast(rw, loaded, op_result(op, 0)->type) : NULL;
}

// Transfers. What one moves has the shape of its mask: the vector in the memref's order, without what is broadcast.

static Value *from_memory_order(Rewriter *rw, const Op *op, Value *box) {
    const AffineMap *map = transfer_map(op);
    const Type *type = with_element(rw->ctx, transfer_vector_type(op), box->type->element);
    int repeated = 0;
    for (int d = 0; d < type->rank; d++) repeated += transfer_mask_dim(map, d) < 0;
    if (repeated == type->rank) return build(rw, VECTOR_BROADCAST, type, VALUES(build_extract(rw, box, INTS(0))));

    int64_t order[MAX_RANK], inverse[MAX_RANK];
    for (int d = 0, next = 0; d < type->rank; d++) {
        order[d] = transfer_mask_dim(map, d) < 0 ? next++ : repeated + transfer_mask_dim(map, d);
        inverse[order[d]] = d;
    }
    if (repeated)
        box = build(rw, VECTOR_BROADCAST, vector_permuted(rw->ctx, type, (Ints){inverse, type->rank}), VALUES(box));
    return build_transpose(rw, box, (Ints){order, type->rank});
}

static Value *to_memory_order(Rewriter *rw, const Op *op, Value *vector, const Type *box) {
    if (!vector->type->rank) return build_shape_cast(rw, vector, box);
    int64_t order[MAX_RANK];
    for (int d = 0; d < box->rank; d++) order[transfer_mask_dim(transfer_map(op), d)] = d;
    return build_transpose(rw, vector, (Ints){order, box->rank});
}

// Sets the box's dimensions, and gives the mask of what lies inside the memref; NULL if all is promised to.
static Value *lay_out_transfer(Rewriter *rw, const Op *op, const Type *mask_type, Box *box) {
    const AffineMap *map = transfer_map(op);
    Value *bounds[MAX_RANK];
    bool is_clipped = false;
    for (int d = 0; d < map->results.count; d++) {
        int own = transfer_mask_dim(map, d), dim = affine_result_dim(map, d);
        if (own < 0) continue;
        box->along[own] = dim;
        is_clipped |= !transfer_in_bounds(op, d);
        Value *size = source_size(rw, box->start.source, dim);
        bounds[own] = transfer_in_bounds(op, d) ? build_index(rw, INT32_MAX)
                                                : build_binary(rw, ARITH_SUBI, size, index_of_access(rw, op, dim));
    }
    return is_clipped ? build(rw, VECTOR_CREATE_MASK, mask_type, (Values){bounds, mask_type->rank}) : NULL;
}

static Value *transfer(Rewriter *rw, const Op *op, Value *outer_mask) {
    const Type *vector = transfer_vector_type(op), *mask_type = transfer_mask_type(rw->ctx, vector, transfer_map(op));
    const Type *type = with_element(rw->ctx, mask_type, vector->element);
    Box box = {place_of_access(rw, op), .stores = op->kind == VECTOR_TRANSFER_WRITE};
    Value *inside = lay_out_transfer(rw, op, mask_type, &box);
    box.model.mask = both(rw, both(rw, op_value(op, "mask"), outer_mask), inside);
    box.value = box.stores ? to_memory_order(rw, op, op_value(op, "value"), type)
                           : build(rw, VECTOR_BROADCAST, type, VALUES(op_value(op, "padding")));
    Value *loaded = access_box(rw, op, &box);
    return loaded ? from_memory_order(rw, op, loaded) : NULL;
}

static bool is_transfer(const Op *op) { return op->kind == VECTOR_TRANSFER_READ || op->kind == VECTOR_TRANSFER_WRITE; }

static bool has_rows(Rewriter *rw, const Op *op) {
    const Type *type = (op->result_count ? op_result(op, 0) : op_value(op, "value"))->type;
    const Type *memref = op_value(op, "base")->type;
    if (type->element != memref->element)
        return decline(rw, op, "its vector and its memref must have the same elements");
    if (is_transfer(op)) type = transfer_mask_type(rw->ctx, type, transfer_map(op));
    if (type->lanes > MAX_UNROLL) return decline(rw, op, "it has more than %d lanes", MAX_UNROLL);
    if (type->scalable && type->scalable != 1ULL << (type->rank - 1))
        return decline(rw, op, "only its last dimension in memory may be scalable");
    bool has_offsets = op->kind == VECTOR_GATHER || op->kind == VECTOR_SCATTER;
    bool is_one_lane = type->rank <= 1 && type->lanes == 1 && !type->scalable;
    bool fits = has_offsets ? memref->rank > 0 : type->rank <= memref->rank || is_one_lane;
    return fits || decline(rw, op, "its memref must have as many dimensions as its vector");
}

// `whole` is the access, or the vector.mask around it.
static bool access_rows(Rewriter *rw, Op *whole) {
    bool is_masked = whole->kind == VECTOR_MASK;
    Op *op = is_masked ? masked_op(whole) : whole;
    if (is_masked && (!op || (!is_transfer(op) && op->kind != VECTOR_GATHER))) return false;
    if (!is_candidate(op_value(op, "base")) || !has_rows(rw, op)) return false;

    Value *mask = is_masked ? op_operand(whole, 0) : NULL, *passed = is_masked ? op_value(whole, "pass_thru") : NULL;
    Value *loaded = (is_transfer(op) ? transfer : access_vector)(rw, op, mask);
    if (!loaded) return erase_op(rw, whole);
    if (passed && is_transfer(op)) mask = from_memory_order(rw, op, mask);
    return replace_op(rw, whole, passed ? build(rw, ARITH_SELECT, loaded->type, VALUES(mask, loaded, passed)) : loaded);
}

// Copies

// A row goes in pieces of this many elements, which fill a register of 4-bit ones.
enum { COPIED_PIECE = 32 };

static void copy_row(Rewriter *rw, Place from, Place to, int dim) {
    const Type *piece = vector_type(rw->ctx, INTS(COPIED_PIECE), 0, from.source.memref->type->element);
    Value *size = source_size(rw, from.source, dim);
    OpenOp pieces = open_loop(rw, build_binary_with(rw, ARITH_CEILDIVSI, size, COPIED_PIECE), (Values){0});
    Value *first = build_binary_with(rw, ARITH_MULI, loop_counter(pieces), COPIED_PIECE), *mask = NULL;
    if (from.source.memref->type->shape[dim] % COPIED_PIECE || from.source.memref->type->shape[dim] == DYNAMIC)
        mask = build(rw, VECTOR_CREATE_MASK, with_element(rw->ctx, piece, integer_type(rw->ctx, 1)),
                     VALUES(build_binary(rw, ARITH_SUBI, size, first)));
    Row source = {moved_along(rw, from, dim, first), dim, mask}, target = {moved_along(rw, to, dim, first), dim, mask};
    store_row(rw, target, load_row(rw, source, build_poison(rw, piece)));
    close_op(rw, pieces, (Values){0});
}

static void copy_from(Rewriter *rw, Place from, Place to, int dim) {
    int rank = from.source.memref->type->rank;
    if (!rank) {
        store_narrow(rw, to, load_narrow(rw, from));
    } else if (dim == rank - 1) {
        copy_row(rw, from, to, dim);
    } else {
        OpenOp loop = open_loop(rw, source_size(rw, from.source, dim), (Values){0});
        from = moved_along(rw, from, dim, loop_counter(loop));
        copy_from(rw, from, moved_along(rw, to, dim, loop_counter(loop)), dim + 1);
        close_op(rw, loop, (Values){0});
    }
}

static bool copy(Rewriter *rw, Op *op) {
    if (!is_candidate(op_operand(op, 0)) || !is_candidate(op_operand(op, 1))) return false;
    remark(rw, op, "becomes loops over its rows");
    Place from = first_place(rw, source_of(rw, op_operand(op, 0)));
    copy_from(rw, from, first_place(rw, source_of(rw, op_operand(op, 1))), 0);
    return erase_op(rw, op);
}

// clang-format off
const Pattern narrow_access_patterns[] = {
    {"narrow-element", MEMREF_LOAD, access_element},      {"narrow-element", MEMREF_STORE, access_element},
    {"narrow-element", AFFINE_LOAD, access_element},      {"narrow-element", AFFINE_STORE, access_element},
    {"narrow-rows", VECTOR_LOAD, access_rows},            {"narrow-rows", VECTOR_STORE, access_rows},
    {"narrow-rows", AFFINE_VECTOR_LOAD, access_rows},     {"narrow-rows", AFFINE_VECTOR_STORE, access_rows},
    {"narrow-rows", VECTOR_MASKEDLOAD, access_rows},      {"narrow-rows", VECTOR_MASKEDSTORE, access_rows},
    {"narrow-rows", VECTOR_TRANSFER_READ, access_rows},   {"narrow-rows", VECTOR_TRANSFER_WRITE, access_rows},
    {"narrow-rows", VECTOR_GATHER, access_rows},          {"narrow-rows", VECTOR_SCATTER, access_rows},
    {"narrow-rows", VECTOR_EXPANDLOAD, access_rows},      {"narrow-rows", VECTOR_COMPRESSSTORE, access_rows},
    {"narrow-rows", VECTOR_MASK, access_rows},
    {"narrow-prefetch", MEMREF_PREFETCH, prefetch},       {"narrow-prefetch", AFFINE_PREFETCH, prefetch},
    {"narrow-copy", MEMREF_COPY, copy},
    {0},
};
// clang-format on
