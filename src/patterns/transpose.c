// vector.transpose as a shape cast, as shuffles, as LLVM's intrinsic, or piece by piece.
#include "patterns/patterns.h"
#include "rewrite/build.h"

// The sizes of the only two dimensions above 1, if the transposition exchanges them.
static bool is_matrix(const Type *type, Ints order, int64_t *rows, int64_t *columns) {
    int count = 0;
    for (int i = 0; i < type->rank; i++)
        if (type->shape[i] > 1) *(count++ ? columns : rows) = type->shape[i];
    return count == 2 && transpose_moves_lanes(type, order);
}

static Value *shuffle_once(Rewriter *rw, Value *matrix, int64_t rows, int64_t columns) {
    int64_t *mask = NEW_ARRAY(&rw->ctx->scratch, int64_t, matrix->type->lanes);
    for (int64_t i = 0; i < rows * columns; i++) mask[i] = i % rows * columns + i / rows;
    Value *flat = build_flatten(rw, matrix);
    return build_shuffle(rw, flat, flat, (Ints){mask, (int)(rows * columns)});
}

// Four rounds of 16 shuffles, each of which is one AVX-512 instruction on 32-bit lanes.
static Value *shuffle_16x16(Rewriter *rw, Value *source) {
    // A round pairs each row with the one `distance` on. Its masks, for the first and the second result of a pair,
    // are given for four lanes and `repeat` further on for each next four.
    static const struct {
        int distance, repeat;
        int64_t masks[2][4];
    } rounds[] = {
        {1, 4, {{0, 16, 1, 17}, {2, 18, 3, 19}}},
        {2, 4, {{0, 1, 16, 17}, {2, 3, 18, 19}}},
        {4, 8, {{0, 1, 2, 3}, {4, 5, 6, 7}}},
        {8, 8, {{0, 1, 2, 3}, {4, 5, 6, 7}}},
    };
    const Type *square = vector_type(rw->ctx, INTS(16, 16), 0, source->type->element);
    Value *matrix = build_shape_cast(rw, source, square), *rows[16], *next[16];
    for (int i = 0; i < 16; i++) rows[i] = build_extract(rw, matrix, INTS(i));

    for (int round = 0; round < COUNT_OF(rounds); round++) {
        int distance = rounds[round].distance;
        for (int i = 0; i < 16; i++) {
            // The results of a pair are neighbours in the first two rounds, and then take the pair's own places.
            int group = i / (2 * distance) * 2 * distance, place = i - group;
            int pair = group + (round < 2 ? place / 2 : place % distance);
            const int64_t *lanes = rounds[round].masks[round < 2 ? place % 2 : place / distance];
            int64_t mask[16];
            for (int lane = 0; lane < 16; lane++) mask[lane] = lanes[lane % 4] + lane / 4 * rounds[round].repeat;
            next[i] = build_shuffle(rw, rows[pair], rows[pair + distance], (Ints){mask, 16});
        }
        memcpy(rows, next, sizeof rows);
    }
    Value *result = build_poison(rw, square);
    for (int i = 0; i < 16; i++) result = build_insert(rw, rows[i], result, INTS(i));
    return result;
}

static bool suits_intrinsic(const Type *type) {
    const Type *element = type->element;
    return type->rank == 2 && (element->kind == TYPE_FLOAT ? element->format <= FLOAT_F64
                                                           : element->kind == TYPE_INTEGER && !element->signedness);
}

// The intrinsic's matrices are column-major, so its rows are the source's columns.
static Value *call_intrinsic(Rewriter *rw, Value *matrix) {
    const Type *i32 = integer_type(rw->ctx, 32);
    const int64_t *shape = matrix->type->shape;
    Value *flat = build_flatten(rw, matrix);
    NamedAttrs sizes = NAMED({"rows", constant_attr(rw->ctx, i32, (uint64_t)shape[1])},
                             {"columns", constant_attr(rw->ctx, i32, (uint64_t)shape[0])});
    OpSpec spec = {LLVM_MATRIX_TRANSPOSE, .operands = VALUES(flat), .results = TYPES(flat->type), .attrs = sizes};
    return op_result(build_op(rw, spec), 0);
}

// Trailing dimensions that stay in place move whole.
static Ints moving_dims(Ints order) {
    while (order.count && order.at[order.count - 1] == order.count - 1) order.count--;
    return order;
}

static int64_t piece_count(const Type *type, Ints order) {
    int64_t count = 1;
    for (int i = 0; i < moving_dims(order).count; i++) count *= type->shape[i];
    return count;
}

static Value *move_pieces(Rewriter *rw, Value *source, Ints order, const Type *type) {
    int rank = moving_dims(order).count;
    int64_t from[MAX_RANK] = {0}, to[MAX_RANK];
    Value *result = build_poison(rw, type);
    for (int64_t left = piece_count(source->type, order); left > 0; left--) {
        for (int i = 0; i < rank; i++) to[i] = from[order.at[i]];
        result = build_insert(rw, build_extract(rw, source, (Ints){from, rank}), result, (Ints){to, rank});
        for (int i = rank - 1; i >= 0 && ++from[i] == source->type->shape[i]; i--) from[i] = 0;
    }
    return result;
}

static bool lower_transpose(Rewriter *rw, Op *op) {
    Value *source = op_operand(op, 0), *moved;
    const Type *type = source->type, *result = op_result(op, 0)->type;
    Ints order = op_ints(op, "permutation");
    if (type->rank == 2 && !transpose_moves_lanes(type, order)) {
        remark(rw, op, "becomes a shape cast, as it moves only a dimension of size 1");
        return replace_op(rw, op, build_shape_cast(rw, source, result));
    }
    if (type->scalable) return decline(rw, op, "the lanes of a scalable vector cannot be listed");

    int64_t rows = 0, columns = 0;
    bool by_shuffle = rw->option >= TRANSPOSE_SHUFFLE_1D && is_matrix(type, order, &rows, &columns);
    if (type->lanes == DYNAMIC || piece_count(type, order) > MAX_UNROLL)
        return decline(rw, op, "it moves more than %d pieces; tile it with a loop", MAX_UNROLL);

    if (by_shuffle && rw->option == TRANSPOSE_SHUFFLE_16X16 && rows == 16 && columns == 16) {
        remark(rw, op, "becomes 64 shuffles of 16 lanes");
        moved = shuffle_16x16(rw, source);
    } else if (by_shuffle) {
        remark(rw, op, "becomes one shuffle");
        moved = shuffle_once(rw, source, rows, columns);
    } else if (rw->option == TRANSPOSE_INTRINSIC && suits_intrinsic(type)) {
        remark(rw, op, "becomes llvm.intr.matrix.transpose");
        moved = call_intrinsic(rw, source);
    } else {
        remark(rw, op, "becomes %lld extracts and inserts", (long long)piece_count(type, order));
        moved = move_pieces(rw, source, order, result);
    }
    return replace_op(rw, op, build_shape_cast(rw, moved, result));
}

const Pattern transpose_patterns[] = {{"lower-transpose", VECTOR_TRANSPOSE, lower_transpose}, {0}};
