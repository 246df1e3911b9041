// The ops that only move lanes.
#include "lower/memory/access.h"
#include "lower/memory/memref.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"
#include "lower/values/spread.h"

static bool is_earlier_extract(Op *user, const Op *op) {
    bool is_extract = user->kind == VECTOR_EXTRACT || user->kind == VECTOR_EXTRACT_STRIDED_SLICE;
    return is_extract && user->block == op->block && op_is_before(user, (Op *)op);
}

// An insert may take over the map that an earlier one made, if all its other users have copied from it already.
// That keeps a chain of them linear.
static bool is_last_use(const Op *op, const Value *dest) {
    const Op *maker = dest->op;
    if (!maker || maker->block != op->block) return false;
    if (maker->kind != VECTOR_INSERT && maker->kind != VECTOR_INSERT_STRIDED_SLICE && maker->kind != LLVM_INSERTELEMENT)
        return false;
    for_each_use (use, dest)
        if (use->user != op && !is_earlier_extract(use->user, op)) return false;
    return true;
}

// The leading indices of an extract or insert.
typedef struct {
    int64_t offsets[MAX_RANK]; // if they are known
    LirValue lane;             // if they are not: the first that they reach
    bool is_poison;
} LanePlace;

static LanePlace place_at(Lowering *l, const Type *vector, LirValues indices) {
    LanePlace place = {0};
    bool is_static = true;
    for (int d = 0; d < indices.count; d++) {
        bool is_constant = is_known(l, indices.at[d], &place.offsets[d]);
        bool is_within = (uint64_t)place.offsets[d] < (uint64_t)vector->shape[d];
        place.is_poison |= is_constant && !is_within && !is_scalable_dim(vector, d);
        is_static &= is_constant && is_within;
    }
    if (is_static || place.is_poison) return place;
    // An index out of range gives poison, but must not reach past the slot.
    place.lane = word(l, 0);
    for (int d = 0; d < indices.count; d++) {
        LirValue index = word_op(l, LIR_UMIN, indices.at[d], word_plus(l, dim_size(l, vector, d), -1));
        place.lane = word_add(l, place.lane, word_mul(l, index, dim_stride(l, vector, d)));
    }
    return place;
}

static LanePlace place_of(Lowering *l, const Type *vector) {
    const Op *op = l->op;
    if (op->kind == LLVM_EXTRACTELEMENT || op->kind == LLVM_INSERTELEMENT)
        return place_at(l, vector, LIR_VALUES(word_of(l, named_operand(l, "position"), EXTEND_ZERO)));
    MixedList list = op_mixed_list(op, "static_position", "dynamic_position");
    return place_at(l, vector, words_of_list(l, list));
}

// A vector that is read many times, or in a loop, is stored once, where it was made.
static Staged copy_on_stack(Lowering *l, const Value *value, Val val) {
    Binding *binding = &l->values.at[value->number];
    bool is_read_once = !value->uses->next && binding->block == l->builder.block;
    if (is_read_once || val.type->scalable) return stage(l, NULL, val);
    if (!binding->copy) {
        int block = l->builder.block;
        l->builder.block = binding->block;
        Address slot = new_slot(l, dense_bytes(val.type), MAX_VECTOR_BYTES, false);
        store_dense(l, val, slot);
        binding->copy = COPY_ARRAY(l->arena, Address, &slot, 1);
        l->builder.block = block;
    }
    return (Staged){val, *binding->copy};
}

static Val extract(Lowering *l, Val source) {
    LanePlace place = place_of(l, source.type);
    if (place.is_poison) return undefined_val(l, result_type(l));
    if (place.lane) {
        Staged copy = copy_on_stack(l, op_operand(l->op, 0), source);
        return load_dense(l, result_type(l), staged_address(l, copy, place.lane));
    }
    // One lane may be asked for as a scalar or as a vector.
    bool is_one_lane = lane_count(result_type(l)) == 1 && !result_type(l)->scalable;
    const Type *type = is_one_lane ? source.type->element : result_type(l);
    return retyped(l, sliced(l, source, type, place.offsets), result_type(l));
}

static Val insert_slice(Lowering *l, const int64_t *offsets) {
    const Value *dest = op_value(l->op, "dest");
    Val part = named_operand(l, "value");
    return overwritten(l, val_of(l, dest), part, offsets, is_last_use(l->op, dest));
}

static Val insert(Lowering *l) {
    LanePlace place = place_of(l, result_type(l));
    if (place.is_poison) return undefined_val(l, result_type(l));
    if (!place.lane) return insert_slice(l, place.offsets);
    Val part = named_operand(l, "value");
    Val dest = named_operand(l, "dest");
    if (dest.type->scalable && dest.type->rank == 1 && !is_vector(part.type))
        return with_lane_set(l, dest, part, place.lane);
    Staged staged = stage(l, NULL, dest);
    store_dense(l, part, staged_address(l, staged, place.lane));
    return unstage(l, staged);
}

static const int64_t *slice_offsets(const Lowering *l, const Type *vector) {
    Ints given = op_ints(l->op, "offsets");
    int64_t *offsets = NEW_ARRAY(l->arena, int64_t, vector->rank);
    for (int d = 0; d < given.count; d++) offsets[d] = given.at[d];
    return offsets;
}

// The matrix lies column by column.
static Val transpose_matrix(Lowering *l, Val flat) {
    int64_t rows = op_int(l->op, "rows"), columns = op_int(l->op, "columns");
    Val matrix = retyped(l, flat, vector_type(l->ctx, INTS(columns, rows), 0, flat.type->element));
    return retyped(l, transposed(l, matrix, INTS(1, 0)), flat.type);
}

static Val shuffle(Lowering *l, Val first, Val second) {
    const Type *type = result_type(l);
    // A scalable shuffle can only repeat the first lane.
    if (type->scalable) return broadcast_val(l, rearranged(l, first, type->element, NULL, NULL), type);
    Ints mask = op_ints(l->op, "mask");
    Val result = new_lanes(l, type);
    ptrdiff_t row = lane_count(type) / mask.count;
    ptrdiff_t first_rows = lane_count(first.type) / row;
    for (int i = 0; i < mask.count; i++) {
        if (mask.at[i] < 0) continue;
        bool is_first = mask.at[i] < first_rows;
        const Lane *from = is_first ? first.lanes + mask.at[i] * row : second.lanes + (mask.at[i] - first_rows) * row;
        memcpy(result.lanes + i * row, from, (size_t)row * sizeof *from);
    }
    return result;
}

// A fixed part of a scalable vector may lie past its end, which gives poison, so the slot has room to spare.
static Staged stage_with_room(Lowering *l, Val whole, const Type *part, Address *place) {
    Staged staged = stage_empty(l, NULL, with_dim_size(l->ctx, whole.type, 0, whole.type->lanes + part->lanes));
    staged.val.type = whole.type;
    store_dense(l, whole, staged.address);
    *place = staged_address(l, staged, word_op(l, LIR_UMIN, word(l, op_int(l->op, "pos")), dim_size(l, whole.type, 0)));
    return staged;
}

static Val extract_scalable_part(Lowering *l, Val whole) {
    const Type *type = result_type(l);
    int64_t position = op_int(l->op, "pos");
    if (!type->scalable) {
        Address place;
        stage_with_room(l, whole, type, &place);
        return load_dense(l, type, place);
    }
    if (position < 0 || position > whole.type->lanes - type->lanes) return undefined_val(l, type);
    whole = repacked_for(l, whole, type);
    return val_of_scalable(l, type, own_layout(whole), whole.registers + position / whole.per_register);
}

static Val insert_fixed_part(Lowering *l, Val part, Val whole) {
    Layout layout = own_layout(whole);
    bool fills_first_quadword = !op_int(l->op, "pos") && part.type->lanes == whole.per_register &&
                                part.type->lanes * width_of(part.type) == 128;
    if (!fills_first_quadword) {
        Address place;
        Staged staged = stage_with_room(l, whole, part.type, &place);
        store_dense(l, part, place);
        return unstage(l, staged);
    }
    LirValue vector = *registers_of(l, part, tightest_layout(l, part.type), EXTEND_NONE);
    LirValue zero = word(l, 0);
    LirValue first = emit_binary(l, LIR_WHILE, condition_layout(layout).type, zero, word(l, part.type->lanes));
    LirValue repeated = emit(l, (LirInst){LIR_REPEAT, layout.type, LIR_ARGS(vector)});
    whole = val_of_scalable(l, whole.type, layout, whole.registers);
    whole.registers[0] = emit(l, (LirInst){LIR_SELECT, layout.type, LIR_ARGS(first, repeated, whole.registers[0])});
    return whole;
}

static Val insert_scalable_part(Lowering *l, Val part, Val whole) {
    int64_t position = op_int(l->op, "pos");
    if (!part.type->scalable) return insert_fixed_part(l, part, whole);
    if (position < 0 || position > whole.type->lanes - part.type->lanes) return undefined_val(l, whole.type);
    Layout layout = own_layout((Val){part.type, .per_register = (int)min64(part.per_register, whole.per_register)});
    whole = val_of_scalable(l, whole.type, layout, registers_of(l, whole, layout, EXTEND_NONE));
    memcpy(whole.registers + position / layout.per_register, registers_of(l, part, layout, EXTEND_NONE),
           (size_t)register_count(part.type, layout) * sizeof(LirValue));
    return whole;
}

static Val from_elements(Lowering *l) {
    Val result = new_lanes(l, result_type(l));
    for (int i = 0; i < l->op->operand_count; i++) result.lanes[i] = *operand(l, i).lanes;
    return result;
}

static bool move_dims(Lowering *l) {
    const Value *source = op_operand(l->op, 0);
    int along[MAX_RANK];
    bool is_cast_of_plain = l->op->kind == VECTOR_SHAPE_CAST && !l->values.at[source->number].spread;
    if (is_cast_of_plain || !find_moved_dims(l->op, along))
        return set_result(l, retyped(l, operand(l, 0), result_type(l)));
    return set_spread_result(l, spread_further(l, spread_of(l, source), result_type(l), along));
}

static Val of_two_vectors(Lowering *l, int kind) {
    const Val *pair = all_operands(l).at;
    if (kind == VECTOR_SCALABLE_INSERT) return insert_scalable_part(l, pair[0], pair[1]);
    if (kind == VECTOR_INTERLEAVE) return retyped(l, interleaved(l, pair[0], pair[1]), result_type(l));
    return shuffle(l, pair[0], pair[1]);
}

bool lower_move(Lowering *l, int kind) {
    const Op *op = l->op;
    switch (kind) {
    case VECTOR_SHAPE_CAST:
    case VECTOR_BROADCAST:
    case VECTOR_TRANSPOSE: return move_dims(l);
    case LLVM_MATRIX_TRANSPOSE: return set_result(l, transpose_matrix(l, operand(l, 0)));
    case LLVM_EXTRACTELEMENT:
    case VECTOR_EXTRACT: return set_result(l, extract(l, operand(l, 0)));
    case LLVM_INSERTELEMENT:
    case VECTOR_INSERT: return set_result(l, insert(l));
    case VECTOR_EXTRACT_STRIDED_SLICE:
        return set_result(l, sliced(l, operand(l, 0), result_type(l), slice_offsets(l, result_type(l))));
    case VECTOR_INSERT_STRIDED_SLICE: return set_result(l, insert_slice(l, slice_offsets(l, result_type(l))));
    case VECTOR_SCALABLE_EXTRACT: return set_result(l, extract_scalable_part(l, operand(l, 0)));
    case VECTOR_SCALABLE_INSERT:
    case LLVM_SHUFFLEVECTOR:
    case VECTOR_SHUFFLE:
    case VECTOR_INTERLEAVE: return set_result(l, of_two_vectors(l, kind));
    case VECTOR_DEINTERLEAVE:
        for (int i = 0; i < 2; i++)
            bind_value(l, op_result(op, i), retyped(l, deinterleaved(l, operand(l, 0), i), result_type(l)));
        return true;
    case VECTOR_FROM_ELEMENTS: return set_result(l, from_elements(l));
    case VECTOR_TO_ELEMENTS:
        for (int i = 0; i < op->result_count; i++)
            bind_value(l, op_result(op, i), (Val){result_type(l), .lanes = operand(l, 0).lanes + i});
        return true;
    case LLVM_STEPVECTOR:
    case VECTOR_STEP: return set_result(l, iota(l, result_type(l)));
    case VECTOR_VSCALE:
        if (!l->target->has_scalable) lower_fail(l, "cannot be compiled: %s has no scalable vectors", l->target->name);
        return set_result(l, val_of_index(l, scaled(l, 1, true)));
    default: return false;
    }
}
