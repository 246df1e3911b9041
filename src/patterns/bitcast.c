// Moves a vector.bitcast to where its vector is smaller: below the extracts that read it, and above the inserts that
// feed it.
#include "patterns/patterns.h"
#include "rewrite/build.h"

// How many elements of `fine` make one of `coarse`; 0 unless that is a whole number.
static int64_t elements_in_one(const Type *fine, const Type *coarse) {
    return last_dim_size(fine) % last_dim_size(coarse) ? 0 : last_dim_size(fine) / last_dim_size(coarse);
}

// Copies offsets or sizes, in units of `ratio` if they reach the last dimension. False if that splits a unit.
static bool scale_down(Ints list, int rank, int64_t ratio, int64_t *scaled) {
    for (int i = 0; i < list.count; i++) scaled[i] = i == rank - 1 ? list.at[i] / ratio : list.at[i];
    return list.count < rank || list.at[rank - 1] % ratio == 0;
}

//   %halves = vector.bitcast %v : vector<4xf32> to vector<8xf16>
//   %x = vector.extract %halves[3]
// reads %v[1], casts that alone to vector<2xf16>, and takes its lane 1.
static bool below_extract(Rewriter *rw, Op *op) {
    Op *cast = defined_by(op_operand(op, 0), VECTOR_BITCAST);
    if (!cast) return false;
    Value *source = op_operand(cast, 0);
    const Type *packed = source->type->element, *cast_type = op_result(cast, 0)->type;
    Ints position = op_ints(op, "static_position");
    if (source->type->lanes == 1) return false; // it is as small as can be
    if (cast_type->rank != 1 || is_vector(op_result(op, 0)->type))
        return decline(rw, op, "it must take a scalar from a bitcast of one dimension");
    if (position.at[0] < 0) return decline(rw, op, "its position must be a constant");
    int64_t ratio = elements_in_one(cast_type, source->type);
    if (!ratio) return decline(rw, op, "the lane does not lie within one element of the bitcast's source");
    if (!has_bits(packed)) return decline(rw, op, "the bitcast's source has elements that are only read and printed");

    remark(rw, op, "now reads the bitcast's source, and only one element is cast");
    Value *element = build_extract(rw, source, INTS(position.at[0] / ratio));
    Value *zero = build_constant(rw, vector_type(rw->ctx, INTS(1), 0, packed), 0);
    Value *lanes = build_bitcast(rw, build_insert(rw, element, zero, INTS(0)), cast_type->element);
    return replace_op(rw, op, build_extract(rw, lanes, INTS(position.at[0] % ratio)));
}

static bool below_extract_slice(Rewriter *rw, Op *op) {
    Op *cast = defined_by(op_operand(op, 0), VECTOR_BITCAST);
    if (!cast) return false;
    Value *source = op_operand(cast, 0);
    const Type *cast_type = op_result(cast, 0)->type;
    int64_t ratio = elements_in_one(cast_type, source->type), offsets[MAX_RANK], sizes[MAX_RANK];
    if (!ratio) return decline(rw, op, "the bitcast must cut each element into a whole number of lanes");
    Ints old_offsets = op_ints(op, "offsets");
    if (!scale_down(old_offsets, cast_type->rank, ratio, offsets) ||
        !scale_down(op_ints(op, "sizes"), cast_type->rank, ratio, sizes))
        return decline(rw, op, "its last offset and size must be multiples of %lld", (long long)ratio);

    remark(rw, op, "now reads the bitcast's source, and only the slice is cast");
    Value *slice =
        build_extract_slice(rw, source, (Ints){offsets, old_offsets.count}, (Ints){sizes, old_offsets.count});
    return replace_op(rw, op, build_bitcast(rw, slice, cast_type->element));
}

static bool above_insert(Rewriter *rw, Op *op) {
    Op *insert = defined_by(op_operand(op, 0), VECTOR_INSERT);
    if (!insert) return false;
    const Type *whole = op_operand(op, 0)->type, *type = op_result(op, 0)->type;
    if (whole->rank < 2 && whole->lanes == 1) return false; // as below_extract leaves it
    if (op_operand(insert, 0)->type->rank == 0) return decline(rw, op, "the insert before it must insert a vector");

    remark(rw, op, "moves above the insert");
    Value *value = build_bitcast(rw, op_operand(insert, 0), type->element);
    Value *dest = build_bitcast(rw, op_operand(insert, 1), type->element);
    Op *copy = build_copy(rw, insert, type);
    use_set(&copy->operands[0], value);
    use_set(&copy->operands[1], dest);
    return replace_op(rw, op, op_result(copy, 0));
}

static bool above_insert_slice(Rewriter *rw, Op *op) {
    Op *insert = defined_by(op_operand(op, 0), VECTOR_INSERT_STRIDED_SLICE);
    if (!insert) return false;
    Value *slice = op_operand(insert, 0), *dest = op_operand(insert, 1);
    const Type *type = op_result(op, 0)->type;
    int64_t ratio = elements_in_one(dest->type, type), offsets[MAX_RANK];
    if (!ratio) return decline(rw, op, "it must join a whole number of lanes into each element");
    if (slice->type->rank != type->rank) return decline(rw, op, "the inserted slice must have the rank of the whole");
    if (!scale_down(op_ints(insert, "offsets"), type->rank, ratio, offsets) || last_dim_size(slice->type) % ratio)
        return decline(rw, op, "the inserted slice's last offset and size must be multiples of %lld", (long long)ratio);

    remark(rw, op, "moves above the inserted slice");
    slice = build_bitcast(rw, slice, type->element);
    dest = build_bitcast(rw, dest, type->element);
    return replace_op(rw, op, build_insert_slice(rw, slice, dest, (Ints){offsets, type->rank}));
}

const Pattern bitcast_patterns[] = {
    {"bitcast-below-extract", VECTOR_EXTRACT, below_extract},
    {"bitcast-below-extract-slice", VECTOR_EXTRACT_STRIDED_SLICE, below_extract_slice},
    {"bitcast-above-insert", VECTOR_BITCAST, above_insert},
    {"bitcast-above-insert-slice", VECTOR_BITCAST, above_insert_slice},
    {0},
};
