// Cuts a product into tiles, for Neon and for SVE. Ops are built in the order that gives MLIR's text.
#include "patterns/mmla.h"

#include "rewrite/build.h"

static Value *build_mmla(Rewriter *rw, const Mmla *mmla, Value *acc, Value *lhs, Value *rhs) {
    int kind = acc->type->scalable ? mmla->sve : mmla->neon;
    return build(rw, kind, acc->type, mmla->reversed ? VALUES(acc, rhs, lhs) : VALUES(acc, lhs, rhs));
}

// Neon

// The last `rank` of a row and a column.
static Ints for_rank(Ints pair, const Value *matrix) {
    return (Ints){pair.at + 2 - matrix->type->rank, matrix->type->rank};
}

static Value *cut_tile(Rewriter *rw, Value *matrix, Ints offsets, Ints sizes) {
    return build_extract_slice(rw, matrix, for_rank(offsets, matrix), for_rank(sizes, matrix));
}

// A tile that has one row of this length gets a second, of zeros.
static Value *with_two_rows(Rewriter *rw, Value *tile, int64_t length) {
    if (tile->type->lanes != length) return tile;
    Value *zeros = build_constant(rw, vector_type(rw->ctx, INTS(2, length), 0, tile->type->element), 0);
    return build_insert_slice(rw, tile, zeros, INTS(0, 0));
}

static Value *put_tile(Rewriter *rw, const Mmla *mmla, Value *sum, int64_t height, Value *result, Ints offsets) {
    Value *tile = build_shape_cast(rw, sum, vector_type(rw->ctx, INTS(2, 2), 0, sum->type->element));
    if (mmla->reversed) tile = build_transpose(rw, tile, INTS(1, 0));
    if (height == 1) tile = build_extract(rw, tile, INTS(0));
    return build_insert_slice(rw, tile, result, for_rank(offsets, result));
}

Value *multiply_on_neon(Rewriter *rw, Product product) {
    const Mmla *mmla = product.mmla;
    int64_t depth = mmla->depth, columns = product.rhs->type->shape[0], steps = product.rhs->type->shape[1] / depth;
    int64_t rows = product.acc->type->lanes / columns, height = min64(rows, 2);

    Value *result = build_constant(rw, product.acc->type, 0), *sum = NULL;
    for (int64_t m = 0; m < rows; m += 2) {
        for (int64_t n = 0; n < columns; n += 2) {
            for (int64_t k = 0; k < steps; k++) {
                Value *lhs = cut_tile(rw, product.lhs, INTS(m, k * depth), INTS(height, depth));
                Value *rhs = cut_tile(rw, product.rhs, INTS(n, k * depth), INTS(2, depth));
                if (k == 0) sum = cut_tile(rw, product.acc, INTS(m, n), INTS(height, 2));
                lhs = with_two_rows(rw, lhs, depth);
                sum = with_two_rows(rw, sum, 2);
                if (k == 0 && mmla->reversed) sum = build_transpose(rw, sum, INTS(1, 0));
                lhs = build_flatten(rw, lhs);
                rhs = build_flatten(rw, rhs);
                sum = build_mmla(rw, mmla, build_flatten(rw, sum), lhs, rhs);
                result = put_tile(rw, mmla, sum, height, result, INTS(m, n));
            }
        }
    }
    return result;
}

// SVE. Each 128 bits of a register hold one tile, so the left side is repeated and the right side runs on.

static Value *build_interleave(Rewriter *rw, Value *even, Value *odd) {
    return build(rw, VECTOR_INTERLEAVE, with_last_dim(rw->ctx, even->type, 2 * even->type->lanes), VALUES(even, odd));
}

// Deals the lanes out to `ways` hands, a power of two, which lie `stride` apart.
static void deal_lanes(Rewriter *rw, Value *flat, int64_t ways, Value **hands, int64_t stride) {
    if (ways == 1) {
        *hands = flat;
        return;
    }
    const Type *half = with_last_dim(rw->ctx, flat->type, flat->type->lanes / 2);
    Op *halves = build_op(rw, (OpSpec){VECTOR_DEINTERLEAVE, .operands = VALUES(flat), .results = TYPES(half, half)});
    for (int i = 0; i < 2; i++) deal_lanes(rw, op_result(halves, i), ways / 2, hands + i * stride, 2 * stride);
}

// One lane of each of `ways` rows in turn; they start at `first`, and lie `stride` apart.
static Value *weave_rows(Rewriter *rw, Value *matrix, int64_t ways, int64_t first, int64_t stride) {
    if (ways == 1) return build_extract(rw, matrix, INTS(first));
    Value *even = weave_rows(rw, matrix, ways / 2, first, 2 * stride);
    return build_interleave(rw, even, weave_rows(rw, matrix, ways / 2, first + stride, 2 * stride));
}

static Value *get_part(Rewriter *rw, Value *whole, int64_t position, int64_t lanes) {
    const Type *type = with_last_dim(rw->ctx, whole->type, lanes);
    return build_with(rw, VECTOR_SCALABLE_EXTRACT, type, VALUES(whole), "pos", i64_attr(rw->ctx, position));
}

static Value *set_part(Rewriter *rw, Value *part, Value *whole, int64_t position) {
    return build_with(rw, VECTOR_SCALABLE_INSERT, whole->type, VALUES(part, whole), "pos", i64_attr(rw->ctx, position));
}

static Value *lengthened(Rewriter *rw, Value *flat, int64_t lanes) {
    if (flat->type->lanes == lanes) return flat;
    return set_part(rw, flat, build_constant(rw, with_last_dim(rw->ctx, flat->type, lanes), 0), 0);
}

static void cut_registers(Rewriter *rw, Value *flat, int64_t lanes, Value **registers, int64_t count) {
    for (int64_t i = 0; i < count; i++) registers[i] = get_part(rw, flat, i * lanes, lanes);
}

static Value *repeat_tile(Rewriter *rw, Value *matrix, int64_t row) {
    static const int64_t in_order[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Value *upper = build_extract(rw, matrix, INTS(row)), *lower = build_extract(rw, matrix, INTS(row + 1));
    Value *tile = build_shuffle(rw, upper, lower, (Ints){in_order, 2 * (int)upper->type->lanes});
    const Type *type = vector_type(rw->ctx, type_shape(tile->type), 1, tile->type->element);
    Value *first = set_part(rw, tile, build_poison(rw, type), 0);
    return build_with(rw, SVE_DUPQ_LANE, type, VALUES(first), "lane", i64_attr(rw->ctx, 0));
}

// For each step along K, the right side's Nx`depth` slab, flattened.
static Value **cut_slabs(Rewriter *rw, Value *rhs, int64_t depth, int64_t steps) {
    Value **slabs = NEW_ARRAY(&rw->ctx->scratch, Value *, steps);
    const Type *type = rhs->type;
    if (is_scalable_dim(type, 1)) {
        for (int64_t k = 0; k < steps; k++) slabs[k] = weave_rows(rw, rhs, depth, k * depth, 1);
    } else if (steps > 1 && is_power_of_two((uint64_t)steps)) {
        deal_lanes(rw, build_bitcast(rw, build_flatten(rw, rhs), integer_type(rw->ctx, 64)), steps, slabs, 1);
        for (int64_t k = 0; k < steps; k++) slabs[k] = build_bitcast(rw, slabs[k], type->element);
    } else {
        for (int64_t k = 0; k < steps; k++)
            slabs[k] = build_flatten(rw, build_extract_slice(rw, rhs, INTS(0, k * depth), INTS(type->shape[0], depth)));
    }
    return slabs;
}

// Two rows become tiles when their lanes take turns: in pairs, or singly if the tiles are transposed.
static const Type *unit_of_turns(Context *ctx, Product product) {
    return product.mmla->reversed ? product.acc->type->element : integer_type(ctx, 64);
}

static void rows_to_tiles(Rewriter *rw, Product product, int64_t row, Value **tiles, int64_t count) {
    Value *rows[2];
    for (int i = 0; i < 2; i++) rows[i] = lengthened(rw, build_extract(rw, product.acc, INTS(row + i)), 2 * count);
    for (int i = 0; i < 2; i++) rows[i] = build_bitcast(rw, rows[i], unit_of_turns(rw->ctx, product));
    Value *flat = build_bitcast(rw, build_interleave(rw, rows[0], rows[1]), product.acc->type->element);
    cut_registers(rw, flat, 4, tiles, count);
}

static Value *tiles_to_rows(Rewriter *rw, Product product, Value **tiles, int64_t count, Value *result, int64_t row) {
    Value *flat = build_poison(rw, with_last_dim(rw->ctx, tiles[0]->type, 4 * count)), *rows[2];
    for (int64_t i = 0; i < count; i++) flat = set_part(rw, tiles[i], flat, 4 * i);
    deal_lanes(rw, build_bitcast(rw, flat, unit_of_turns(rw->ctx, product)), 2, rows, 1);
    for (int i = 0; i < 2; i++) rows[i] = build_bitcast(rw, rows[i], result->type->element);
    int64_t columns = result->type->shape[1];
    for (int i = 0; i < 2; i++)
        result = build_insert(rw, columns % 2 ? get_part(rw, rows[i], 0, columns) : rows[i], result, INTS(row + i));
    return result;
}

Value *multiply_on_sve(Rewriter *rw, Product product) {
    Arena *scratch = &rw->ctx->scratch;
    int64_t depth = product.mmla->depth, steps = product.lhs->type->shape[1] / depth;
    int64_t down = product.acc->type->shape[0] / 2, across = divide_up(product.acc->type->shape[1], 2);
    Value **lhs = NEW_ARRAY(scratch, Value *, (steps * down)), **rhs = NEW_ARRAY(scratch, Value *, (steps * across));
    Value **sums = NEW_ARRAY(scratch, Value *, (down * across));

    for (int64_t k = 0; k < steps; k++) {
        Value *slab = build_extract_slice(rw, product.lhs, INTS(0, k * depth), INTS(2 * down, depth));
        for (int64_t m = 0; m < down; m++) lhs[k * down + m] = repeat_tile(rw, slab, 2 * m);
    }
    Value **slabs = cut_slabs(rw, product.rhs, depth, steps);
    for (int64_t k = 0; k < steps; k++)
        cut_registers(rw, lengthened(rw, slabs[k], 2 * depth * across), 2 * depth, rhs + k * across, across);
    for (int64_t m = 0; m < down; m++) rows_to_tiles(rw, product, 2 * m, sums + m * across, across);

    for (int64_t k = 0; k < steps; k++)
        for (int64_t i = 0; i < down * across; i++)
            sums[i] = build_mmla(rw, product.mmla, sums[i], lhs[k * down + i / across], rhs[k * across + i % across]);

    Value *result = build_poison(rw, product.acc->type);
    for (int64_t m = 0; m < down; m++) result = tiles_to_rows(rw, product, sums + m * across, across, result, 2 * m);
    return result;
}
