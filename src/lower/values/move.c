// The lanes of a fixed vector, and the rows of a scalable one, are numbered in row-major order. A move finds for each
// of the result's the number that it had in the source:
//
//   a b c     transposed     a d        0 3
//   d e f                    b e   is   1 4
//                            c f        2 5
#include "lower/values/move.h"

#include "lower/memory/access.h"
#include "lower/values/compute.h"
#include "lower/values/masks.h"

static int fixed_count(const Type *type) { return lane_count(type) / (type->scalable ? row_lanes(type) : 1); }

// For each lane or row of `part`, its number in `whole`.
static int *places_in(Lowering *l, const Type *whole, const Type *part, const int *along, const int64_t *offsets) {
    int strides[MAX_RANK];
    int *places = arena_take(l->arena, (size_t)fixed_count(part) * sizeof *places);
    places[0] = 0;
    for (int d = fixed_rank(whole) - 1, stride = 1; d >= 0; stride *= (int)whole->shape[d--]) {
        strides[d] = stride;
        if (offsets) places[0] += (int)offsets[d] * stride;
    }
    for (int d = fixed_rank(part) - 1, done = 1; d >= 0; done *= (int)part->shape[d--]) {
        int stride = along[d] == REPEATED || is_unit_dim(part, d) ? 0 : strides[along[d]];
        for (int i = done; i < done * part->shape[d]; i++) places[i] = places[i - done] + stride;
    }
    return places;
}

// Whether each row of `part` is a whole row of `whole`.
static bool keeps_rows(const Type *whole, const Type *part, const int *along, const int64_t *offsets) {
    if (!whole->scalable || !part->scalable || row_lanes(whole) != row_lanes(part)) return false;
    if (offsets && offsets[fixed_rank(whole)]) return false;
    for (int d = 0; d < fixed_rank(part); d++)
        if (!is_unit_dim(part, d) && along[d] >= fixed_rank(whole)) return false;

    int previous = fixed_rank(whole) - 1;
    for (int d = fixed_rank(part); d < part->rank; d++) {
        if (is_unit_dim(part, d)) continue;
        if (along[d] <= previous || !dims_equal(part, d, whole, along[d])) return false;
        previous = along[d];
    }
    return true;
}

static bool repeats_in_rows(const Type *source, const Type *type, const int *along) {
    for (int d = fixed_rank(type); d < type->rank; d++)
        if (along[d] != REPEATED && !is_unit_dim(type, d)) return false;
    return !source->scalable;
}

// Several integers are extended together in their vector, rather than each in a general register.
static Val splat_rows(Lowering *l, Val source, const Type *type, const int *places) {
    if (lane_count(source.type) > 1 && !has_bools(type)) source = recut_lanes(l, source, source.type);
    Layout layout = tightest_layout(l, type);
    int count = register_count(type, layout);
    int per_row = count / fixed_count(type);
    LirValue *registers = NEW_ARRAY(l->arena, LirValue, count);
    for (int i = 0; i < count; i++) {
        Val scalar = {scalar_of(type), .lanes = &source.lanes[places[i / per_row]]};
        LirValue value = (layout.type.lane == LANE_I64 ? word_of : register_of)(l, scalar, EXTEND_NONE);
        registers[i] = emit(l, (LirInst){LIR_SPLAT, layout.type, LIR_ARGS(value)});
    }
    return val_of_scalable(l, type, layout, registers);
}

static Val moved_rows(Lowering *l, Val source, const Type *type, const int *places) {
    int per_row = row_lanes(type) / source.per_register;
    int count = fixed_count(type) * per_row;
    Val result = {type, .registers = NEW_ARRAY(l->arena, LirValue, count), .per_register = source.per_register};
    for (int i = 0; i < count; i++) result.registers[i] = source.registers[places[i / per_row] * per_row + i % per_row];
    return result;
}

// The number in `whole` of the lane that a walk over a part of it has reached.
static LirValue walked_place(Lowering *l, const Walk *walk, const Type *whole, const int *along,
                             const int64_t *offsets) {
    LirValue place = word(l, 0);
    for (int d = 0; offsets && d < rank_of(whole); d++)
        place = word_add(l, place, word_times(l, dim_stride(l, whole, d), offsets[d]));
    for (int d = 0; d < rank_of(walk->type); d++)
        if (along[d] != REPEATED)
            place = word_add(l, place, word_mul(l, walk_index(l, walk, d), dim_stride(l, whole, along[d])));
    return place;
}

static void remark_on_stack(Lowering *l, const Type *moved) {
    if (moved->scalable)
        lower_remark(l, "moves a scalable vector one lane at a time, through the stack; put its scalable dimension "
                        "last, or make the sizes after that powers of two");
}

static Val moved_by_lanes(Lowering *l, Val source, const Type *type, const int *along, const int64_t *offsets) {
    remark_on_stack(l, type);
    Walk walk = begin_walk(type);
    Staged from = stage(l, NULL, source);
    Staged result = stage_empty(l, &walk, type);
    while (next_lane(l, &walk)) {
        LirValue place = walked_place(l, &walk, source.type, along, offsets);
        set_staged_lane(l, result, walk.lane, staged_lane(l, from, place));
    }
    return unstage(l, result);
}

// The first register of a row is the only one whose lanes have numbers that are known. Gives NO_VAL for any other.
static Val lane_of_first_register(Lowering *l, Val source, const Type *type, const int64_t *offsets) {
    int last = source.type->rank - 1;
    int64_t lane = offsets ? offsets[last] : 0;
    bool is_one_lane = !type->scalable && lane_count(type) == 1 && !has_bools(type);
    if (!is_one_lane || fixed_rank(source.type) != last || lane >= source.per_register) return NO_VAL;

    int row = *places_in(l, source.type, scalar_of(type), NULL, offsets);
    LirValue whole = source.registers[row * row_lanes(source.type) / source.per_register];
    int at = (int)lane * lane_bits(own_layout(source).type.lane);
    Val result = new_lanes(l, type);
    result.lanes[0] = (Lane){whole, (uint8_t)at, (uint8_t)width_of(type)};
    return result;
}

Val rearranged(Lowering *l, Val source, const Type *type, const int *along, const int64_t *offsets) {
    if (!source.type->scalable && !type->scalable) {
        const int *places = places_in(l, source.type, type, along, offsets);
        Val result = {type, .lanes = arena_take(l->arena, (size_t)lane_count(type) * sizeof(Lane))};
        for (int i = 0, count = lane_count(type); i < count; i++) result.lanes[i] = source.lanes[places[i]];
        return result;
    }
    if (repeats_in_rows(source.type, type, along))
        return splat_rows(l, source, type, places_in(l, source.type, type, along, offsets));
    if (keeps_rows(source.type, type, along, offsets))
        return moved_rows(l, source, type, places_in(l, source.type, type, along, offsets));
    Val result = rewoven(l, source, type, along, offsets);
    if (!result.type && source.type->scalable) result = lane_of_first_register(l, source, type, offsets);
    return result.type ? result : moved_by_lanes(l, source, type, along, offsets);
}

static void find_broadcast_dims(const Type *source, const Type *type, int *along) {
    int added = rank_of(type) - rank_of(source);
    for (int d = 0; d < rank_of(type); d++)
        along[d] = d < added || is_unit_dim(source, d - added) ? REPEATED : d - added;
}

// Whether the two differ only in dimensions of size 1.
static bool find_reshaped_dims(const Type *source, const Type *type, int *along) {
    int next = 0;
    for (int d = 0; d < type->rank; d++) {
        along[d] = REPEATED;
        if (is_unit_dim(type, d)) continue;
        while (next < source->rank && is_unit_dim(source, next)) next++;
        if (next == source->rank || !dims_equal(source, next, type, d)) return false;
        along[d] = next++;
    }
    return true;
}

bool find_moved_dims(const Op *op, int *along) {
    const Type *source = op_operand(op, 0)->type;
    const Type *type = op->results[0].type;
    if (op->kind == VECTOR_SHAPE_CAST) return find_reshaped_dims(source, type, along);
    if (op->kind == VECTOR_BROADCAST) {
        find_broadcast_dims(source, type, along);
        return true;
    }
    Ints order = op_ints(op, "permutation");
    for (int d = 0; d < type->rank; d++) along[d] = (int)order.at[d];
    return true;
}

Val broadcast_val(Lowering *l, Val source, const Type *type) {
    int along[MAX_RANK];
    find_broadcast_dims(source.type, type, along);
    return rearranged(l, settled(l, source), type, along, NULL);
}

Val transposed(Lowering *l, Val source, Ints order) {
    int along[MAX_RANK];
    for (int d = 0; d < order.count; d++) along[d] = (int)order.at[d];
    return rearranged(l, source, vector_permuted(l->ctx, source.type, order), along, NULL);
}

static void find_last_dims(const Type *whole, const Type *part, int *along) {
    for (int d = 0; d < rank_of(part); d++) along[d] = d + rank_of(whole) - rank_of(part);
}

Val sliced(Lowering *l, Val source, const Type *type, const int64_t *offsets) {
    int along[MAX_RANK];
    find_last_dims(source.type, type, along);
    return rearranged(l, source, type, along, offsets);
}

Val slice_along(Lowering *l, Val val, int dim, int64_t first, int64_t size) {
    int64_t offsets[MAX_RANK];
    for (int d = 0; d < val.type->rank; d++) offsets[d] = d == dim ? first : 0;
    return sliced(l, val, with_dim_size(l->ctx, val.type, dim, size), offsets);
}

static Val with_rows_overwritten(Lowering *l, Val dest, Val part, const int *places, bool may_change_dest) {
    dest = repacked(l, dest, part.per_register);
    int per_row = row_lanes(part.type) / part.per_register;
    if (!may_change_dest)
        dest.registers = COPY_ARRAY(l->arena, LirValue, dest.registers, fixed_count(dest.type) * per_row);
    for (int i = 0; i < fixed_count(part.type) * per_row; i++)
        dest.registers[places[i / per_row] * per_row + i % per_row] = part.registers[i];
    return dest;
}

Val with_lane_set(Lowering *l, Val row, Val scalar, LirValue lane) {
    const Type *mask = with_ints(l, row.type, 1);
    LirValue next = word_plus(l, lane, 1);
    Val is_it = mask_below(l, mask, &next);
    if (lane != word(l, 0)) is_it = APPLY(l, LIR_XOR, is_it, mask_below(l, mask, &lane));
    return chosen(l, is_it, broadcast_val(l, scalar, row.type), row);
}

Val overwritten(Lowering *l, Val dest, Val part, const int64_t *offsets, bool may_change_dest) {
    int along[MAX_RANK];
    find_last_dims(dest.type, part.type, along);
    if (!dest.type->scalable) {
        const int *places = places_in(l, dest.type, part.type, along, offsets);
        if (!may_change_dest) dest.lanes = COPY_ARRAY(l->arena, Lane, dest.lanes, lane_count(dest.type));
        for (int i = 0, count = lane_count(part.type); i < count; i++) dest.lanes[places[i]] = part.lanes[i];
        return dest;
    }
    if (keeps_rows(dest.type, part.type, along, offsets))
        return with_rows_overwritten(l, dest, part, places_in(l, dest.type, part.type, along, offsets),
                                     may_change_dest);

    int last = dest.type->rank - 1;
    if (!is_vector(part.type) && fixed_rank(dest.type) == last) {
        int64_t *start = COPY_ARRAY(l->arena, int64_t, offsets, last + 1);
        start[last] = 0;
        Val row = sliced(l, dest, vector_drop_front(l->ctx, dest.type, last), start);
        return overwritten(l, dest, with_lane_set(l, row, part, word(l, offsets[last])), start, may_change_dest);
    }
    remark_on_stack(l, part.type);
    Walk walk = begin_walk(part.type);
    Staged from = stage(l, &walk, part);
    Staged result = stage(l, NULL, dest);
    while (next_lane(l, &walk)) {
        Val lane = staged_lane(l, from, walk.lane);
        set_staged_lane(l, result, walked_place(l, &walk, dest.type, along, offsets), lane);
    }
    return unstage(l, result);
}

Val iota(Lowering *l, const Type *type) {
    if (!type->scalable) {
        Val result = new_lanes(l, type);
        for (int i = 0; i < lane_count(type); i++) result.lanes[i] = *constant_val(l, type->element, (uint64_t)i).lanes;
        return result;
    }
    Layout layout = tightest_layout(l, type);
    LirValue first = spaced_out(l, layout, emit(l, (LirInst){LIR_IOTA, layout.type}));
    LirValue *registers = NEW_ARRAY(l->arena, LirValue, register_count(type, layout));
    for (int i = 0; i < register_count(type, layout); i++) {
        LirValue start = scaled(l, (int64_t)i * layout.per_register, true);
        LirValue starts = emit(l, (LirInst){LIR_SPLAT, layout.type, LIR_ARGS(start)});
        registers[i] = emit_binary(l, LIR_ADD, layout.type, first, starts);
    }
    return val_of_scalable(l, type, layout, registers);
}
