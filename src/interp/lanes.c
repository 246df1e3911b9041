// Ops that only move lanes. Most name two windows and a shape, and `move` does the rest.
#include "dialect/memory.h"
#include "interp/scalar.h"
#include "interp/undefined.h"
#include "interp/window.h"

static void move_dims(const Shape *shape, int dim, LaneValue *to, const int64_t *to_strides, const LaneValue *from,
                      const int64_t *from_strides) {
    for (int64_t i = 0; i < shape->sizes[dim]; i++) {
        if (dim + 1 == shape->rank)
            to[i * to_strides[dim]] = from[i * from_strides[dim]];
        else
            move_dims(shape, dim + 1, to + i * to_strides[dim], to_strides, from + i * from_strides[dim], from_strides);
    }
}

static inline void move(Shape shape, Window to, Window from) {
    if (shape.rank)
        move_dims(&shape, 0, to.first, to.strides, from.first, from.strides);
    else
        *to.first = *from.first;
}

static Shape line(int64_t count) { return (Shape){1, {count}}; }
static Window every(LaneValue *first, int64_t stride) { return (Window){first, {stride}}; }
static Window result_window(Machine *m, const Op *op) { return window_of(m, op_result(op, 0)); }

static void move_to_result(Machine *m, const Op *op, Window from) {
    move(shape_of(m, result_type(op)), result_window(m, op), from);
}

static void run_shape_cast(Machine *m, const Op *op) {
    copy_value(m, result_lanes(m, op), operand_lanes(m, op, 0), result_type(op));
}

static void run_broadcast(Machine *m, const Op *op) {
    Shape source = shape_of(m, operand_type(op, 0));
    Window whole = window_of(m, op_operand(op, 0)), from = {whole.first};
    int added = result_type(op)->rank - source.rank;
    for (int d = 0; d < source.rank; d++) from.strides[added + d] = source.sizes[d] == 1 ? 0 : whole.strides[d];
    move_to_result(m, op, from);
}

static void run_transpose(Machine *m, const Op *op) {
    Ints order = op_ints(op, "permutation");
    Window whole = window_of(m, op_operand(op, 0)), from = {whole.first};
    for (int d = 0; d < order.count; d++) from.strides[d] = whole.strides[order.at[d]];
    move_to_result(m, op, from);
}

// Both matrices are in column-major order.
static void run_matrix_transpose(Machine *m, const Op *op) {
    int64_t rows = op_int(op, "rows"), columns = op_int(op, "columns");
    move((Shape){2, {rows, columns}}, (Window){result_lanes(m, op), {columns, 1}},
         (Window){operand_lanes(m, op, 0), {1, rows}});
}

// Extracts and inserts. The piece is what they read or write, and lies in the last dimensions of the whole.
// Unrolled code is full of them and their pieces are small, so they do without windows, which take long to set up.

enum { OUTSIDE = -1 };

// The lanes from one position in a dimension to the next.
static int64_t stride_of(const Machine *m, const Type *vector, int dim) {
    int64_t stride = 1;
    while (++dim < vector->rank) stride *= dim_size(m, vector, dim);
    return stride;
}

static bool is_within(Machine *m, const Type *whole, int dim, LaneValue position) {
    m->strayed |= position.doubts & LOOSE;
    return !(position.doubts & UNUSABLE) && position.bits < (uint64_t)dim_size(m, whole, dim);
}

static int64_t start_at(Machine *m, const Type *whole, MixedList position) {
    int64_t start = 0;
    for (int d = 0; d < position.constants.count; d++) {
        const Value *dynamic = mixed_operand(position, d);
        LaneValue entry = dynamic ? *lanes_of(m, dynamic) : (LaneValue){(uint64_t)position.constants.at[d]};
        if (!is_within(m, whole, d, entry)) return OUTSIDE;
        start += (int64_t)entry.bits * stride_of(m, whole, d);
    }
    return start;
}

// The lane of the whole at which the piece starts. OUTSIDE if its position is poison or out of range.
static int64_t start_of_piece(Machine *m, const Op *op, const Type *whole, const Type *piece) {
    switch (op->kind) {
    case VECTOR_EXTRACT:
    case VECTOR_INSERT: return start_at(m, whole, op_mixed_list(op, "static_position", "dynamic_position"));
    case LLVM_EXTRACTELEMENT:
    case LLVM_INSERTELEMENT: {
        LaneValue position = *operand_lanes(m, op, op->operand_count - 1);
        return is_within(m, whole, 0, position) ? (int64_t)position.bits : OUTSIDE;
    }
    case VECTOR_SCALABLE_EXTRACT:
    case VECTOR_SCALABLE_INSERT: {
        int64_t start = op_int(op, "pos"), scale = piece->scalable ? m->vscale : 1;
        int64_t room = lane_count(m, whole) - lane_count(m, piece);
        return room >= 0 && start <= room / scale ? start * scale : OUTSIDE;
    }
    default: return start_at(m, whole, (MixedList){op_ints(op, "offsets"), .dynamic = DYNAMIC});
    }
}

typedef struct {
    const Type *whole, *piece;
    LaneValue *next; // of the piece
    bool inserts;
} Exchange;

// Copies the piece's dimensions from `dim` on, a row at a time, to or from the lanes of the whole at `place`.
static void exchange(const Machine *m, Exchange *e, int dim, LaneValue *place) {
    int64_t size = dim < e->piece->rank ? dim_size(m, e->piece, dim) : 1;
    if (dim + 1 >= e->piece->rank) {
        memmove(e->inserts ? place : e->next, e->inserts ? e->next : place, (size_t)size * sizeof *place);
        e->next += size;
        return;
    }
    int64_t stride = stride_of(m, e->whole, e->whole->rank - e->piece->rank + dim);
    for (int64_t i = 0; i < size; i++) exchange(m, e, dim + 1, place + i * stride);
}

static void move_piece(Machine *m, const Op *op, const Value *whole, const Value *piece, bool inserts) {
    int64_t start = start_of_piece(m, op, whole->type, piece->type);
    if (start == OUTSIDE)
        fill_result(m, op, POISON_LANE);
    else
        exchange(m, &(Exchange){whole->type, piece->type, lanes_of(m, piece), inserts}, 0, lanes_of(m, whole) + start);
}

static void run_extract(Machine *m, const Op *op) { move_piece(m, op, op_operand(op, 0), op_result(op, 0), false); }

static void run_insert(Machine *m, const Op *op) {
    int piece_index = op->kind == LLVM_INSERTELEMENT;
    copy_value(m, result_lanes(m, op), operand_lanes(m, op, 1 - piece_index), result_type(op));
    move_piece(m, op, op_result(op, 0), op_operand(op, piece_index), true);
}

// Other moves

// The mask picks rows of the two operands. That of a scalable shuffle repeats.
static void run_shuffle(Machine *m, const Op *op) {
    Ints mask = op_ints(op, "mask");
    int64_t rows = dim_size(m, result_type(op), 0), row_size = lane_count(m, result_type(op)) / rows;
    int64_t first_rows = lane_count(m, operand_type(op, 0)) / row_size;
    for (int64_t row = 0; row < rows; row++) {
        int64_t chosen = mask.at[row % mask.count];
        Window from = every(&POISON_LANE, 0);
        if (chosen >= 0) from = every(operand_lanes(m, op, 0) + chosen * row_size, 1);
        if (chosen >= first_rows) from = every(operand_lanes(m, op, 1) + (chosen - first_rows) * row_size, 1);
        move(line(row_size), every(result_lanes(m, op) + row * row_size, 1), from);
    }
}

static void run_interleave(Machine *m, const Op *op) {
    Shape half = line(lane_count(m, operand_type(op, 0)));
    for (int i = 0; i < 2; i++) move(half, every(result_lanes(m, op) + i, 2), every(operand_lanes(m, op, i), 1));
}

static void run_deinterleave(Machine *m, const Op *op) {
    Shape half = line(lane_count(m, result_type(op)));
    for (int i = 0; i < 2; i++)
        move(half, every(lanes_of(m, op_result(op, i)), 1), every(operand_lanes(m, op, 0) + i, 2));
}

static void run_from_elements(Machine *m, const Op *op) {
    for (int i = 0; i < op->operand_count; i++) result_lanes(m, op)[i] = *operand_lanes(m, op, i);
}

static void run_to_elements(Machine *m, const Op *op) {
    for (int i = 0; i < op->result_count; i++) *lanes_of(m, op_result(op, i)) = operand_lanes(m, op, 0)[i];
}

// One 128-bit segment goes to all. A segment that the vector does not have is zero.
static void run_dupq_lane(Machine *m, const Op *op) {
    int64_t segment = op_int(op, "lane"), size = result_type(op)->lanes;
    fill_result(m, op, (LaneValue){0});
    if (segment >= 0 && segment < m->vscale)
        move((Shape){2, {m->vscale, size}}, (Window){result_lanes(m, op), {size, 1}},
             (Window){operand_lanes(m, op, 0) + segment * size, {0, 1}});
}

// An svbool has a lane for each byte. A narrower predicate owns the first lane of each of its elements, and the
// others are clear.
static void run_convert_svbool(Machine *m, const Op *op) {
    int64_t from = lane_count(m, operand_type(op, 0)), to = lane_count(m, result_type(op)), count = min64(from, to);
    fill_result(m, op, (LaneValue){0});
    move(line(count), every(result_lanes(m, op), to / count), every(operand_lanes(m, op, 0), from / count));
}

// A mask is a corner of set lanes. One of rank 0 has a single bound.
static void run_make_mask(Machine *m, const Op *op) {
    const Type *type = result_type(op);
    Shape corner = type->rank ? shape_of(m, type) : line(1);
    LaneValue set = {1}, clear = {0};

    for (int d = 0; d < corner.rank; d++) {
        LaneValue bound = op->kind == VECTOR_CREATE_MASK ? *operand_lanes(m, op, d)
                                                         : (LaneValue){(uint64_t)op_ints(op, "mask_dim_sizes").at[d]};
        if (op->kind == VECTOR_CONSTANT_MASK && is_scalable_dim(type, d)) bound.bits *= (uint64_t)m->vscale;
        corner.sizes[d] = min64(corner.sizes[d], (int64_t)bound.bits);

        set.doubts = clear.doubts |= bound.doubts;
    }
    fill_result(m, op, clear);
    move(corner, result_window(m, op), (Window){&set});
}

// The lanes are one string of bits, the first lane lowest. A result lane has the doubts of all that it overlaps,
// but each undefined bit stays one bit.
static void run_bitcast(Machine *m, const Op *op) {
    const Type *from = scalar_of(operand_type(op, 0)), *to = scalar_of(result_type(op));
    const LaneValue *source = operand_lanes(m, op, 0);
    if (to->kind == TYPE_MEMREF) refuse(m, "cannot run on memrefs");
    for (int64_t i = lane_count(m, result_type(op)); i--;) {
        LaneValue lane = {0};
        uint64_t undefined = 0;
        for (int done = 0; done < to->width;) {
            int64_t bit = i * to->width + done;
            int shift = (int)(bit % from->width);
            LaneValue piece = exposed(from, source[bit / from->width]);
            lane = (LaneValue){lane.bits | piece.bits >> shift << done, lane.doubts | piece.doubts};
            if (piece.doubts & UNDEFINED)
                undefined |= zero_extend(~defined_bits(m, piece), from->width) >> shift << done;
            done += from->width - shift;
        }
        lane.bits = zero_extend(lane.bits, to->width);
        result_lanes(m, op)[i] = lane.doubts & UNDEFINED ? with_defined_bits(m, lane, ~undefined, to->width) : lane;
    }
}

Meaning *lanes_meaning(OpKind kind) {
    switch (kind) {
    case VECTOR_SHAPE_CAST: return run_shape_cast;
    case VECTOR_BROADCAST: return run_broadcast;
    case VECTOR_TRANSPOSE: return run_transpose;
    case LLVM_MATRIX_TRANSPOSE: return run_matrix_transpose;
    case VECTOR_EXTRACT:
    case VECTOR_EXTRACT_STRIDED_SLICE:
    case VECTOR_SCALABLE_EXTRACT:
    case LLVM_EXTRACTELEMENT: return run_extract;
    case VECTOR_INSERT:
    case VECTOR_INSERT_STRIDED_SLICE:
    case VECTOR_SCALABLE_INSERT:
    case LLVM_INSERTELEMENT: return run_insert;
    case VECTOR_SHUFFLE:
    case LLVM_SHUFFLEVECTOR: return run_shuffle;
    case VECTOR_INTERLEAVE: return run_interleave;
    case VECTOR_DEINTERLEAVE: return run_deinterleave;
    case VECTOR_FROM_ELEMENTS: return run_from_elements;
    case VECTOR_TO_ELEMENTS: return run_to_elements;
    case SVE_DUPQ_LANE: return run_dupq_lane;
    case SVE_CONVERT_TO_SVBOOL:
    case SVE_CONVERT_FROM_SVBOOL: return run_convert_svbool;
    case VECTOR_CREATE_MASK:
    case VECTOR_CONSTANT_MASK: return run_make_mask;
    case ARITH_BITCAST:
    case VECTOR_BITCAST: return run_bitcast;
    default: return NULL;
    }
}
