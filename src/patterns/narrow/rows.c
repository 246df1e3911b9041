// Loads and stores of one element, or of one row, as accesses of bytes. No byte is touched that holds no lane.
//
//   bytes     [b a] [d c] [f e]        a row b c d e that starts in the middle of a byte is shifted across the bytes
//
// Another thread may be storing the neighbour of an element, so a part of a byte is written atomically.
#include "patterns/narrow/narrow.h"

static const Type *byte_type(Rewriter *rw) { return integer_type(rw->ctx, 8); }
static int per_byte(const Type *row) { return 8 / row->element->width; }

// The same bits. A scalar goes by way of a vector, whose bitcast takes signed integers too.
static Value *as_element(Rewriter *rw, Value *value, const Type *element) {
    if (scalar_of(value->type) == element) return value;
    if (is_vector(value->type)) return build_bitcast(rw, value, element);
    Value *lane = build(rw, VECTOR_BROADCAST, vector_type(rw->ctx, INTS(1), 0, value->type), VALUES(value));
    return build_extract(rw, build_bitcast(rw, lane, element), INTS(0));
}

static Value *compared(Rewriter *rw, IntPredicate predicate, Value *a, uint64_t bits) {
    const Type *type = with_element(rw->ctx, a->type, integer_type(rw->ctx, 1));
    return build_with(rw, ARITH_CMPI, type, VALUES(a, build_constant(rw, a->type, bits)), "predicate",
                      i64_attr(rw->ctx, predicate));
}

static Value *lane_at(Rewriter *rw, Value *vector, Value *lane) {
    return build_with(rw, VECTOR_EXTRACT, vector->type->element, VALUES(vector, lane), "static_position",
                      i64_array_attr(rw->ctx, INTS(DYNAMIC)));
}

static Value *with_lane(Rewriter *rw, Value *vector, Value *lane, Value *element) {
    return build_with(rw, VECTOR_INSERT, vector->type, VALUES(element, vector, lane), "static_position",
                      i64_array_attr(rw->ctx, INTS(DYNAMIC)));
}

static Value *lane_count_of(Rewriter *rw, const Type *row) {
    Value *count = build_index(rw, row->lanes);
    return row->scalable ? build_binary(rw, ARITH_MULI, build(rw, VECTOR_VSCALE, count->type, (Values){0}), count)
                         : count;
}

// One element

static Value *load_byte(Rewriter *rw, Place place) {
    Value *index = byte_at(rw, place);
    return build(rw, MEMREF_LOAD, byte_type(rw), VALUES(place.source.bytes, index));
}

Value *load_narrow(Rewriter *rw, Place place) {
    Value *byte = load_byte(rw, place);
    Value *lowered = build_binary(rw, ARITH_SHRUI, byte, bit_at(rw, place));
    Value *bits = build_cast(rw, ARITH_TRUNCI, lowered, integer_type(rw->ctx, place.source.width));
    return as_element(rw, bits, place.source.memref->type->element);
}

// `value` has no bit set outside `field`.
static void store_field(Rewriter *rw, Value *bytes, Value *index, Value *field, Value *value) {
    Value *others = build_binary_with(rw, ARITH_XORI, field, UINT8_MAX);
    build_with(rw, MEMREF_ATOMIC_RMW, value->type, VALUES(others, bytes, index), "kind",
               i64_attr(rw->ctx, ATOMIC_ANDI));
    build_with(rw, MEMREF_ATOMIC_RMW, value->type, VALUES(value, bytes, index), "kind", i64_attr(rw->ctx, ATOMIC_ORI));
}

void store_narrow(Rewriter *rw, Place place, Value *value) {
    int width = place.source.width;
    Value *bit = bit_at(rw, place);
    Value *bits = as_element(rw, value, integer_type(rw->ctx, width));
    Value *wide = build_cast(rw, ARITH_EXTUI, bits, byte_type(rw));
    Value *raised = build_binary(rw, ARITH_SHLI, wide, bit);
    Value *field = build_binary(rw, ARITH_SHLI, build_constant(rw, byte_type(rw), low_mask(width)), bit);
    store_field(rw, place.source.bytes, byte_at(rw, place), field, raised);
}

// A lane at a time

typedef struct {
    OpenOp loop;
    Value *lane, *is_on;
    Place place;
    Value *next_position; // of a compact row
} LaneWalk;

// The loop carries the vector, and how many lanes have been on.
static LaneWalk begin_lanes(Rewriter *rw, Row row, Value *vector) {
    Value *count = lane_count_of(rw, vector->type);
    LaneWalk walk = {open_loop(rw, count, VALUES(vector, build_index(rw, 0)))};
    walk.lane = loop_counter(walk.loop);
    walk.is_on = row.mask ? lane_at(rw, row.mask, walk.lane) : build_constant(rw, integer_type(rw->ctx, 1), 1);
    Value *position = loop_carried(walk.loop, 1);
    walk.next_position =
        build_binary(rw, ARITH_ADDI, position, build_cast(rw, ARITH_INDEX_CASTUI, walk.is_on, count->type));

    Value *steps = row.is_compact ? position : walk.lane;
    if (row.offsets) steps = lane_at(rw, row.offsets, walk.lane);
    if (steps->type != count->type)
        steps = build_cast(rw, ARITH_INDEX_CAST, as_element(rw, steps, integer_type(rw->ctx, steps->type->width)),
                           count->type);
    walk.place = moved_along(rw, row.start, row.dim, steps);
    return walk;
}

static Value *load_by_lane(Rewriter *rw, Row row, Value *others) {
    LaneWalk walk = begin_lanes(rw, row, others);
    Value *so_far = loop_carried(walk.loop, 0);
    OpenOp if_on = open_if_else(rw, walk.is_on, so_far);
    close_op(rw, if_on, VALUES(with_lane(rw, so_far, walk.lane, load_narrow(rw, walk.place))));
    close_op(rw, walk.loop, VALUES(op_result(if_on.op, 0), walk.next_position));
    return op_result(walk.loop.op, 0);
}

static void store_by_lane(Rewriter *rw, Row row, Value *value) {
    LaneWalk walk = begin_lanes(rw, row, value);
    OpenOp if_on = open_if(rw, walk.is_on);
    store_narrow(rw, walk.place, lane_at(rw, value, walk.lane));
    close_op(rw, if_on, (Values){0});
    close_op(rw, walk.loop, VALUES(value, walk.next_position));
}

// As bytes

// A scalable vector can be neither padded nor shifted.
static bool lies_in_a_run(Row row, const Type *type) {
    if (row.offsets || row.is_compact) return false;
    bool is_one_lane = type->lanes == 1 && !type->scalable;
    if (!is_one_lane && static_stride(row.start.source.memref->type, row.dim) != 1) return false;
    return !type->scalable || (!row.start.elements && type->lanes % per_byte(type) == 0);
}

bool row_is_whole_bytes(Row row, const Type *type) {
    return lies_in_a_run(row, type) && !row.mask && !row.start.elements && type->lanes % per_byte(type) == 0;
}

static const Type *bytes_for(Rewriter *rw, const Type *row) {
    return vector_type(rw->ctx, INTS(divide_up(row->lanes, per_byte(row))), row->scalable, byte_type(rw));
}

// With zeros up to the end of the last byte.
static Value *packed(Rewriter *rw, Value *row) {
    const Type *padded = with_last_dim(rw->ctx, row->type, round_up(row->type->lanes, per_byte(row->type)));
    if (padded != row->type) row = build_insert_slice(rw, row, build_constant(rw, padded, 0), INTS(0));
    return build_bitcast(rw, row, byte_type(rw));
}

static Value *unpacked(Rewriter *rw, Value *bytes, const Type *type) {
    Value *row = build_bitcast(rw, bytes, type->element);
    return row->type == type ? row : build_extract_slice(rw, row, INTS(0), INTS(type->lanes));
}

// `count` lanes from lane `first` on of a followed by b.
static Value *lanes_from(Rewriter *rw, Value *a, Value *b, int64_t first, int64_t count) {
    int64_t *lanes = NEW_ARRAY(&rw->ctx->scratch, int64_t, count);
    for (int64_t i = 0; i < count; i++) lanes[i] = first + i;
    return build_shuffle(rw, a, b, (Ints){lanes, (int)count});
}

// Each of `near` shifted by some bits, and filled from `far`. Those go 8 - bits the other way, which may be 8.
static Value *funnelled(Rewriter *rw, int shift, Value *near, Value *far, Value *bits) {
    int opposite = shift == ARITH_SHLI ? ARITH_SHRUI : ARITH_SHLI;
    Value *by = build(rw, VECTOR_BROADCAST, near->type, VALUES(bits));
    Value *rest = build_binary_with(rw, ARITH_XORI, by, 7);
    Value *filling = build_binary(rw, opposite, build_binary_with(rw, opposite, far, 1), rest);
    return build_binary(rw, ARITH_ORI, build_binary(rw, shift, near, by), filling);
}

// Packed lanes as they lie in memory, which may take one byte more.
static Value *spread_out(Rewriter *rw, Value *bytes, Place start) {
    if (!start.elements) return bytes;
    int64_t count = bytes->type->lanes + 1;
    Value *zero = build_constant(rw, with_last_dim(rw->ctx, bytes->type, 1), 0);
    Value *own = lanes_from(rw, bytes, zero, 0, count), *before = lanes_from(rw, zero, bytes, 0, count);
    return funnelled(rw, ARITH_SHLI, own, before, bit_at(rw, start));
}

// The other way round. `front` is the first bytes, and `last` holds the one after them, if that is needed.
static Value *drawn_in(Rewriter *rw, Value *front, Value *last, Place start) {
    Value *after = lanes_from(rw, front, last, 1, front->type->lanes);
    return funnelled(rw, ARITH_SHRUI, front, after, bit_at(rw, start));
}

// For each byte, the bits that belong to lanes which are on.
static Value *fields_of(Rewriter *rw, Row row, const Type *type) {
    const Type *integers = with_element(rw->ctx, type, integer_type(rw->ctx, type->element->width));
    Value *lanes =
        row.mask ? build(rw, ARITH_EXTSI, integers, VALUES(row.mask)) : build_constant(rw, integers, UINT64_MAX);
    return spread_out(rw, packed(rw, lanes), row.start);
}

static Value *load_unmasked(Rewriter *rw, Row row, const Type *type) {
    Place start = row.start;
    Value *index = byte_at(rw, start);
    Value *bytes = build(rw, VECTOR_LOAD, bytes_for(rw, type), VALUES(start.source.bytes, index));
    if (!start.elements) return bytes;
    Value *last = load_byte(rw, moved_by_elements(rw, start, type->lanes - 1));
    return drawn_in(rw, bytes, build(rw, VECTOR_BROADCAST, with_last_dim(rw->ctx, bytes->type, 1), VALUES(last)),
                    start);
}

static Value *load_masked(Rewriter *rw, Row row, const Type *type) {
    Value *fields = fields_of(rw, row, type), *first = byte_at(rw, row.start);
    Value *is_needed = compared(rw, CMPI_NE, fields, 0), *zeros = build_constant(rw, fields->type, 0);
    Value *bytes = build(rw, VECTOR_MASKEDLOAD, fields->type, VALUES(row.start.source.bytes, first, is_needed, zeros));
    if (!row.start.elements) return bytes;
    int64_t count = bytes->type->lanes - 1;
    Value *front = build_extract_slice(rw, bytes, INTS(0), INTS(count));
    return drawn_in(rw, front, build_extract_slice(rw, bytes, INTS(count), INTS(1)), row.start);
}

Value *load_row(Rewriter *rw, Row row, Value *others) {
    const Type *type = others->type;
    if (!lies_in_a_run(row, type)) return load_by_lane(rw, row, others);
    if (!row.mask) return unpacked(rw, load_unmasked(rw, row, type), type);
    return build(rw, ARITH_SELECT, type, VALUES(row.mask, unpacked(rw, load_masked(rw, row, type), type), others));
}

// Seldom is there more than one at each end, and mostly none.
static void store_partial_bytes(Rewriter *rw, Place start, Value *first, Value *fields, Value *bytes) {
    Value *has_some = compared(rw, CMPI_NE, fields, 0);
    Value *is_partial = build_binary(rw, ARITH_ANDI, has_some, compared(rw, CMPI_NE, fields, UINT8_MAX));
    const Attr *any = enum_attr(rw->ctx, &combining_kind_enum, COMBINE_OR);
    OpenOp if_any =
        open_if(rw, build_with(rw, VECTOR_REDUCTION, is_partial->type->element, VALUES(is_partial), "kind", any));
    OpenOp loop = open_loop(rw, lane_count_of(rw, fields->type), (Values){0});
    Value *lane = loop_counter(loop);
    OpenOp if_this = open_if(rw, lane_at(rw, is_partial, lane));
    Value *field = lane_at(rw, fields, lane), *index = build_binary(rw, ARITH_ADDI, first, lane);
    store_field(rw, start.source.bytes, index, field, lane_at(rw, bytes, lane));
    close_op(rw, if_this, (Values){0});
    close_op(rw, loop, (Values){0});
    close_op(rw, if_any, (Values){0});
}

void store_row(Rewriter *rw, Row row, Value *value) {
    const Type *type = value->type;
    if (!lies_in_a_run(row, type)) {
        store_by_lane(rw, row, value);
        return;
    }
    Value *first = byte_at(rw, row.start), *memory = row.start.source.bytes;
    if (row_is_whole_bytes(row, type)) {
        build_op(rw, (OpSpec){VECTOR_STORE, .operands = VALUES(packed(rw, value), memory, first)});
        return;
    }
    value = as_element(rw, value, integer_type(rw->ctx, type->element->width));
    if (row.mask) // a lane that is off may be poison, which must not reach its neighbour
        value = build(rw, ARITH_SELECT, value->type, VALUES(row.mask, value, build_constant(rw, value->type, 0)));
    Value *bytes = spread_out(rw, packed(rw, value), row.start), *fields = fields_of(rw, row, type);
    build_op(rw, (OpSpec){VECTOR_MASKEDSTORE,
                          .operands = VALUES(memory, first, compared(rw, CMPI_EQ, fields, UINT8_MAX), bytes)});
    store_partial_bytes(rw, row.start, first, fields, bytes);
}
