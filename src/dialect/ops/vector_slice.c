// Ops that take a box of lanes out of a vector, or put one in.
#include "dialect/folding.h"
#include "dialect/rules.h"

static bool check_unit_strides(Context *ctx, const Op *op, int count) {
    Ints strides = op_ints(op, "strides");
    if (!check_count(ctx, op, "strides", strides.count, count)) return false;
    for (int i = 0; i < count; i++)
        if (strides.at[i] != 1)
            return op_error(ctx, op, "expects strides of 1, but found %lld", (long long)strides.at[i]);
    return true;
}

static bool check_within(Context *ctx, const Op *op, const Type *whole, int dim, int64_t offset, int64_t size) {
    if (offset >= 0 && size >= 1 && size <= whole->shape[dim] - offset) return true;
    return op_error(ctx, op, "expects a slice within dimension %d of %s, but found offset %lld and size %lld", dim,
                    type_text(ctx, whole), (long long)offset, (long long)size);
}

// That `slice` at `offsets` lies in the last dimensions of `whole`. Offsets that are missing at the end are 0.
static bool check_slice(Context *ctx, const Op *op, const Type *slice, const Type *whole, Ints offsets) {
    int outer = whole->rank - slice->rank;
    for (int dim = 0; dim < whole->rank; dim++) {
        int64_t size = dim < outer ? 1 : slice->shape[dim - outer];
        if (!check_within(ctx, op, whole, dim, dim < offsets.count ? offsets.at[dim] : 0, size)) return false;
        if (dim < outer || (!is_scalable_dim(whole, dim) && !is_scalable_dim(slice, dim - outer))) continue;
        if (!dims_equal(slice, dim - outer, whole, dim))
            return op_error(ctx, op, "expects a scalable dimension to be taken whole, but found %s in %s",
                            type_text(ctx, slice), type_text(ctx, whole));
    }
    return true;
}

static bool verify_extract_slice(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type;
    Ints offsets = op_ints(op, "offsets"), sizes = op_ints(op, "sizes");
    if (offsets.count != sizes.count || sizes.count > source->rank)
        return op_error(ctx, op, "expects as many offsets as sizes, and at most %d; but found %d and %d", source->rank,
                        offsets.count, sizes.count);
    int64_t shape[MAX_RANK];
    for (int dim = 0; dim < source->rank; dim++) shape[dim] = dim < sizes.count ? sizes.at[dim] : source->shape[dim];
    const Type *slice = vector_type(ctx, (Ints){shape, source->rank}, source->scalable, source->element);
    return check_unit_strides(ctx, op, sizes.count) && check_slice(ctx, op, slice, source, offsets) &&
           check_result(ctx, op, slice);
}

typedef enum { APART, INSIDE, ACROSS } Overlap;

// How the slice at `offsets` lies to the one that `insert` puts in. `inner` gets its offsets within that one.
static Overlap overlap(const Type *slice, Ints offsets, const Op *insert, int64_t *inner) {
    const Type *inserted = op_operand(insert, 0)->type;
    if (inserted->rank != slice->rank) return ACROSS;
    Ints starts = op_ints(insert, "offsets");
    Overlap found = INSIDE;
    for (int dim = 0; dim < slice->rank; dim++) {
        inner[dim] = (dim < offsets.count ? offsets.at[dim] : 0) - starts.at[dim];
        int64_t end = inner[dim] + slice->shape[dim];
        if (end <= 0 || inner[dim] >= inserted->shape[dim]) return APART;
        if (inner[dim] < 0 || end > inserted->shape[dim]) found = ACROSS;
    }
    return found;
}

static Fold fold_slice_of_inserts(Context *ctx, Op *op) {
    Ints offsets = op_ints(op, "offsets");
    const Op *insert = defined_by(op_operand(op, 0), VECTOR_INSERT_STRIDED_SLICE);
    for (int steps = 0; insert && steps < MAX_FOLDED_CHAIN; steps++) {
        int64_t inner[MAX_RANK];
        Overlap found = overlap(op_result(op, 0)->type, offsets, insert, inner);
        if (found == ACROSS) break;
        if (found == INSIDE) {
            use_set(&op->operands[0], op_operand(insert, 0));
            op_set_attr(ctx, op, "offsets", i64_list_attr(ctx, (Ints){inner, offsets.count}));
            return FOLDED_IN_PLACE;
        }
        insert = defined_by(op_operand(insert, 1), VECTOR_INSERT_STRIDED_SLICE);
    }
    return NO_FOLD;
}

static bool slice_lane(const Op *op, int64_t lane, uint64_t *bits) {
    const Type *source = op_operand(op, 0)->type, *slice = op_result(op, 0)->type;
    Ints offsets = op_ints(op, "offsets");
    int64_t from = 0, stride = 1;
    for (int dim = slice->rank - 1; dim >= 0; dim--) {
        from += (lane % slice->shape[dim] + (dim < offsets.count ? offsets.at[dim] : 0)) * stride;
        lane /= slice->shape[dim];
        stride *= source->shape[dim];
    }
    *bits = operand_lane(op, 0, from);
    return true;
}

static Fold fold_extract_slice(Context *ctx, Op *op) {
    Value *source = op_operand(op, 0);
    if (source->type == op_result(op, 0)->type) return fold_to_value(source);
    return value_numbers(source) ? fold_elementwise(ctx, op, slice_lane) : fold_slice_of_inserts(ctx, op);
}

static bool verify_insert_slice(Context *ctx, const Op *op) {
    const Type *slice = op_operand(op, 0)->type, *dest = op_operand(op, 1)->type;
    Ints offsets = op_ints(op, "offsets");
    return check_type(ctx, op, "the slice's element", slice->element, dest->element) &&
           check_range(ctx, op, "a slice of a rank", slice->rank, 1, dest->rank) &&
           check_one_per_dim(ctx, op, "offset", offsets.count, dest) && check_unit_strides(ctx, op, slice->rank) &&
           check_slice(ctx, op, slice, dest, offsets);
}

static Fold fold_insert_slice(Context *ctx, Op *op) {
    (void)ctx;
    return op_operand(op, 0)->type == op_operand(op, 1)->type ? fold_to_value(op_operand(op, 0)) : NO_FOLD;
}

// Whether the part lies within the whole depends on vscale, so that is left to run time.
static bool check_scalable_part(Context *ctx, const Op *op, const Type *part, const Type *whole) {
    int64_t position = op_int(op, "pos");
    if (position < 0 || position % part->lanes)
        return op_error(ctx, op, "expects a position that is 0 or a multiple of %lld, but found %lld",
                        (long long)part->lanes, (long long)position);
    return check_type(ctx, op, "the part's element", part->element, whole->element);
}

static bool verify_scalable_extract(Context *ctx, const Op *op) {
    return check_scalable_part(ctx, op, op_result(op, 0)->type, op_operand(op, 0)->type);
}

static bool verify_scalable_insert(Context *ctx, const Op *op) {
    return check_scalable_part(ctx, op, op_operand(op, 0)->type, op_operand(op, 1)->type);
}

const OpDef vector_slice_ops[] = {
    {"vector.extract_strided_slice", VECTOR_EXTRACT_STRIDED_SLICE, PURE,
     "%source: vector<... x _ x any>, #offsets: i64-list, #sizes: i64-list, #strides: i64-list -> %result: vector",
     "%source {attrs} : type(source) to type(result)", .verify = verify_extract_slice, .fold = fold_extract_slice},
    {"vector.insert_strided_slice", VECTOR_INSERT_STRIDED_SLICE, PURE,
     "%value: vector, %dest: vector<... x _ x any>, #offsets: i64-list, #strides: i64-list -> %result: type(dest)",
     "%value, %dest {attrs} : type(value) into type(dest)", .verify = verify_insert_slice, .fold = fold_insert_slice},
    {"vector.scalable.extract", VECTOR_SCALABLE_EXTRACT, PURE,
     "%source: vector<[n] x any>, #pos: i64 -> %result: vector<_ x any>",
     "%source[#pos] {attrs} : type(result) from type(source)", .verify = verify_scalable_extract},
    {"vector.scalable.insert", VECTOR_SCALABLE_INSERT, PURE,
     "%value: vector<_ x any>, %dest: vector<[n] x any>, #pos: i64 -> %result: type(dest)",
     "%value, %dest[#pos] {attrs} : type(value) into type(dest)", .verify = verify_scalable_insert},
    {0},
};
