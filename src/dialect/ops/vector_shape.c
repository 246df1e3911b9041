// Ops that rearrange all the lanes of their vectors.
#include "dialect/folding.h"
#include "dialect/rules.h"

// Transpose

static bool verify_transpose(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type;
    Ints order = op_ints(op, "permutation");
    return check_one_per_dim(ctx, op, "entry of the permutation", order.count, source) &&
           check_distinct_dims(ctx, op, order, source) && check_result(ctx, op, vector_permuted(ctx, source, order));
}

bool transpose_moves_lanes(const Type *source, Ints order) {
    int64_t previous = 0;
    for (int i = 0; i < order.count; i++) {
        if (is_unit_dim(source, (int)order.at[i])) continue;
        if (order.at[i] < previous) return true;
        previous = order.at[i];
    }
    return false;
}

static bool moves_only_unit_dims(const Op *transpose) {
    return !transpose_moves_lanes(op_operand(transpose, 0)->type, op_ints(transpose, "permutation"));
}

static Fold fold_transpose(Context *ctx, Op *op) {
    Value *source = op_operand(op, 0);
    if (source->type == op_result(op, 0)->type && moves_only_unit_dims(op)) return fold_to_value(source);
    return is_poison(source) ? FOLDED_TO_POISON : fold_to_splat_of(ctx, op, source);
}

// Casts

static bool verify_shape_cast(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type, *result = op_result(op, 0)->type;
    if (source->element != result->element) return refuse_cast(ctx, op, "the same element on both sides");
    if (source->lanes != result->lanes) return refuse_cast(ctx, op, "the same number of lanes on both sides");
    return __builtin_popcountll(source->scalable) == __builtin_popcountll(result->scalable) ||
           refuse_cast(ctx, op, "the same number of scalable dimensions on both sides");
}

static bool same_lane(const Op *op, int64_t lane, uint64_t *bits) {
    *bits = operand_lane(op, 0, lane);
    return true;
}

static Fold fold_shape_cast(Context *ctx, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *type = op_result(op, 0)->type;
    if (source->type == type) return fold_to_value(source);
    if (defined_by(source, VECTOR_SHAPE_CAST)) return fold_past_producer(op);
    if (defined_by(source, VECTOR_TRANSPOSE) && moves_only_unit_dims(source->op)) return fold_past_producer(op);
    if (defined_by(source, VECTOR_BROADCAST) && op_operand(source->op, 0)->type == type)
        return fold_to_value(op_operand(source->op, 0));
    return fold_elementwise(ctx, op, same_lane);
}

static bool verify_bitcast(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type, *result = op_result(op, 0)->type;
    if (source->rank != result->rank) return refuse_cast(ctx, op, "the same rank on both sides");
    if (source->scalable != result->scalable) return refuse_cast(ctx, op, "the same scalable dimensions on both sides");
    for (int dim = 0; dim < source->rank - 1; dim++)
        if (source->shape[dim] != result->shape[dim])
            return refuse_cast(ctx, op, "the same leading dimensions on both sides");
    int64_t bits = bits_in_last_dim(source);
    return (bits > 0 && bits == bits_in_last_dim(result)) ||
           refuse_cast(ctx, op, "the same number of bits in the last dimension on both sides");
}

// Of splats, MLIR folds only those that widen from f16 to f32 or from one integer to another.
static Fold fold_bitcast(Context *ctx, Op *op) {
    Value *source = op_operand(op, 0);
    if (source->type == op_result(op, 0)->type) return fold_to_value(source);
    if (defined_by(source, VECTOR_BITCAST)) return fold_past_producer(op);

    const Type *from = source->type->element, *to = op_result(op, 0)->type->element;
    bool alike = (from->kind == TYPE_INTEGER && to->kind == TYPE_INTEGER) ||
                 (is_float(from, FLOAT_F16) && is_float(to, FLOAT_F32));
    uint64_t bits;
    if (!alike || to->width <= from->width || to->width % from->width || !value_is_splat(source, &bits)) return NO_FOLD;
    for (int filled = from->width; filled < 64; filled *= 2) bits |= bits << filled;
    return fold_to_splat(ctx, op, bits);
}

// Shuffles

const Type *with_dim_size(Context *ctx, const Type *vector, int dim, int64_t size) {
    int64_t shape[MAX_RANK];
    for (int i = 0; i < vector->rank; i++) shape[i] = vector->shape[i];
    shape[max64(dim, 0)] = size;
    return vector_type(ctx, (Ints){shape, (int)max64(vector->rank, 1)}, vector->scalable, vector->element);
}

static int64_t row_count(const Type *vector) { return vector->rank ? vector->shape[0] : 1; }

static void infer_shuffle_result(Parser *p) {
    int rows = attr_ints(slot_attr(p, "mask")).count;
    set_type(p, "result", with_dim_size(parser_context(p), slot_type(p, "lhs"), 0, rows));
}

static bool verify_shuffle(Context *ctx, const Op *op) {
    const Type *lhs = op_operand(op, 0)->type, *rhs = op_operand(op, 1)->type;
    Ints mask = op_ints(op, "mask");
    if (!check_fixed(ctx, op, lhs)) return false;
    if (!check_type(ctx, op, "the second operand", rhs, lhs->rank ? with_dim_size(ctx, lhs, 0, row_count(rhs)) : lhs))
        return false;
    if (!mask.count) return op_error(ctx, op, "expects a mask that is not empty");
    int64_t last_row = row_count(lhs) - 1 + min64(row_count(rhs), INT64_MAX - row_count(lhs));
    for (int i = 0; i < mask.count; i++)
        if (!check_range(ctx, op, "an entry of the mask", mask.at[i], POISON_POSITION, last_row)) return false;
    return check_result(ctx, op, with_dim_size(ctx, lhs, 0, mask.count));
}

static bool counts_up_from(Ints mask, int64_t first) {
    for (int i = 0; i < mask.count; i++)
        if (mask.at[i] - i != first) return false;
    return true;
}

static bool shuffle_lane(const Op *op, int64_t lane, uint64_t *bits) {
    int64_t from = max64(op_ints(op, "mask").at[lane], 0), lhs_lanes = op_operand(op, 0)->type->lanes;
    *bits = from < lhs_lanes ? operand_lane(op, 0, from) : operand_lane(op, 1, from - lhs_lanes);
    return true;
}

static Fold fold_shuffle(Context *ctx, Op *op) {
    Value *lhs = op_operand(op, 0), *rhs = op_operand(op, 1);
    const Type *type = op_result(op, 0)->type;
    Ints mask = op_ints(op, "mask");
    if (lhs->type == type && counts_up_from(mask, 0)) return fold_to_value(lhs);
    if (rhs->type == type && counts_up_from(mask, row_count(lhs->type))) return fold_to_value(rhs);
    if (is_poison(lhs) && is_poison(rhs)) return FOLDED_TO_POISON;
    return lhs->type->rank == 1 ? fold_by_lane(ctx, op, shuffle_lane) : NO_FOLD;
}

static bool verify_interleave(Context *ctx, const Op *op) {
    const Type *half = op_operand(op, 0)->type;
    return check_range(ctx, op, "a last dimension", last_dim_size(half), 1, INT64_MAX / 2) &&
           check_result(ctx, op, with_last_dim(ctx, half, 2 * last_dim_size(half)));
}

static bool verify_deinterleave(Context *ctx, const Op *op) {
    const Type *whole = op_operand(op, 0)->type;
    if (last_dim_size(whole) % 2)
        return op_error(ctx, op, "expects a last dimension of even size, but found %s", type_text(ctx, whole));
    return check_result(ctx, op, with_last_dim(ctx, whole, last_dim_size(whole) / 2));
}

const OpDef vector_shape_ops[] = {
    {"vector.transpose", VECTOR_TRANSPOSE, PURE, "%source: vector, #permutation: i64-array -> %result: vector",
     "%source, #permutation {attrs} : type(source) to type(result)", .verify = verify_transpose,
     .fold = fold_transpose},
    {"vector.shape_cast", VECTOR_SHAPE_CAST, PURE, "%source: vector -> %result: vector",
     "%source {attrs} : type(source) to type(result)", .verify = verify_shape_cast, .fold = fold_shape_cast},
    {"vector.bitcast", VECTOR_BITCAST, PURE, "%source: vector -> %result: vector",
     "%source {attrs} : type(source) to type(result)", .verify = verify_bitcast, .fold = fold_bitcast},
    {"vector.shuffle", VECTOR_SHUFFLE, PURE, "%lhs: vector, %rhs: vector, #mask: i64-array -> %result: vector",
     "%lhs, %rhs #mask {attrs} : type(lhs), type(rhs)", .verify = verify_shuffle, .parse = infer_shuffle_result,
     .fold = fold_shuffle},
    {"vector.interleave", VECTOR_INTERLEAVE, PURE, "%lhs: vector, %rhs: type(lhs) -> %result: vector",
     "%lhs, %rhs {attrs} : type(lhs) -> type(result)", .verify = verify_interleave},
    {"vector.deinterleave", VECTOR_DEINTERLEAVE, PURE | NAMED_RESULTS,
     "%source: vector -> %res1: vector, %res2: type(res1)", "%source {attrs} : type(source) -> type(res1)",
     .verify = verify_deinterleave},
    {0},
};
