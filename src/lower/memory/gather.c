// A gather takes the first of these ways that suits it. So does a scatter, which has no tables.
//
//   indices  i, i + 1, i + 2, i + 3     rows     a plain load, as any tile is
//   indices  i, i, i, i                 rows     one element, repeated
//   any, into a small memref            table    a look-up in registers: table.c
//   any, with SVE                       gather   ld1w {z0.s}, p0/z, [x0, z1.s, sxtw #2]
//   any                                 lanes    one load for each
#include "lower/memory/gather.h"

#include "lir/analysis/facts.h"
#include "lir/analysis/sums.h"
#include "lower/memory/memref.h"
#include "lower/memory/prefix.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"
#include "lower/values/origins.h"
#include "lower/values/progression.h"

// Each row, and each lane that needs no test, takes code of its own. This only bounds its size.
enum { MAX_UNROLLED_PARTS = 256 };

static LirValue last_stride(Lowering *l, const Scattered *lanes) {
    return stride_in_bytes(l, lanes->memref, lanes->memref.type->rank - 1);
}

static Address address_at(Lowering *l, const Scattered *lanes, LirValue index) {
    return advanced(l, lanes->tile->start, word_mul(l, index, last_stride(l, lanes)));
}

// NO_VAL if every lane is on.
static Val mask_of(Lowering *l, const Tile *tile) { return mask_of_tile(l, tile, bounded_dims(l, tile)); }

static Val with_pass_through(Lowering *l, const Tile *tile, Val val, Val pass_through) {
    Val is_on = mask_of(l, tile);
    return is_on.type ? chosen(l, is_on, val, pass_through) : val;
}

// By rows

static int row_count(const Type *type) { return lane_count(type) / (int)last_dim_size(type); }

// If so, a negative index is out of bounds.
static bool starts_at_first_element(Lowering *l, const Scattered *lanes) {
    for (int d = 0; d < lanes->memref.type->rank; d++)
        if (lanes->origin[d] != word(l, 0)) return false;
    return true;
}

static bool lies_in_tiles(Lowering *l, const Scattered *lanes, RowProgressions *rows) {
    const Type *type = lanes->tile->type;
    if (row_count(type) > MAX_UNROLLED_PARTS) return false;
    if (!find_row_progressions(l, lanes->indices, starts_at_first_element(l, lanes), rows)) return false;

    bool is_contiguous = word_times(l, last_stride(l, lanes), rows->step) == word(l, width_of(type) / 8);
    bool is_plain_strided_access = !type->scalable && has_every_lane_on(l, lanes->tile);
    return is_contiguous || !rows->step || is_plain_strided_access;
}

static void find_position(const Type *type, int row, int64_t *position) {
    position[type->rank - 1] = 0;
    for (int d = type->rank - 2; d >= 0; d--) {
        position[d] = row % type->shape[d];
        row /= (int)type->shape[d];
    }
}

static Val row_at(Lowering *l, Val val, const int64_t *position) {
    return sliced(l, val, vector_drop_front(l->ctx, val.type, val.type->rank - 1), position);
}

// A row that the bounds of another dimension leave out has a length of 0.
static Tile *tile_of_row(Lowering *l, const Scattered *lanes, LirValue first, int64_t step, const int64_t *position) {
    const Tile *all = lanes->tile;
    int last = all->type->rank - 1;
    Tile *tile = new_tile(l, vector_drop_front(l->ctx, all->type, last), address_at(l, lanes, first));
    tile->strides[0] = word_times(l, last_stride(l, lanes), step);
    tile->bounds[0] = all->bounds[last];
    for (int d = 0; d < last; d++) {
        LirValue is_on = word_compare(l, LIR_SGT, all->bounds[d], word(l, position[d]));
        tile->bounds[0] = word_select(l, is_on, tile->bounds[0], word(l, 0));
    }
    if (all->mask.type) tile->mask = row_at(l, all->mask, position);
    return tile;
}

static LirValue has_lane_on(Lowering *l, const Tile *row) {
    if (!row->mask.type) return word_compare(l, LIR_SGT, row->bounds[0], word(l, 0));
    Val any = reduced(l, COMBINE_OR, mask_of(l, row), UINT64_MAX);
    return condition_of(l, retyped(l, any, l->i1));
}

static Val repeated_element(Lowering *l, const Tile *row, Val pass_through) {
    LirValue is_wanted = has_lane_on(l, row);
    Val element = load_if(l, is_wanted, row->start, undefined_val(l, row->type->element));
    return with_pass_through(l, row, broadcast_val(l, element, row->type), pass_through);
}

static Val gathered_by_rows(Lowering *l, const Scattered *lanes, RowProgressions rows, Val pass_through) {
    const Type *type = lanes->tile->type;
    Val result = undefined_val(l, type);
    for (int r = 0; r < row_count(type); r++) {
        int64_t position[MAX_RANK];
        find_position(type, r, position);
        const Tile *tile = tile_of_row(l, lanes, rows.firsts[r], rows.step, position);
        Val padding = row_at(l, pass_through, position);
        Val row = rows.step ? read_memory(l, tile, padding) : repeated_element(l, tile, padding);
        result = overwritten(l, result, row, position, true);
    }
    return result;
}

static void scatter_by_rows(Lowering *l, const Scattered *lanes, RowProgressions rows, Val val) {
    for (int r = 0; r < row_count(val.type); r++) {
        int64_t position[MAX_RANK];
        find_position(val.type, r, position);
        const Tile *tile = tile_of_row(l, lanes, rows.firsts[r], rows.step, position);
        write_memory(l, tile, row_at(l, val, position));
    }
}

// By the target's gathers and scatters

// The indices as counts of elements, in 32 bits if they can be: a register then holds twice as many.
static Val element_offsets(Lowering *l, const Scattered *lanes) {
    const Type *memref = lanes->memref.type;
    LirValue stride = lanes->memref.memref->strides[memref->rank - 1];
    const Type *words = with_ints(l, lanes->indices.type, 64);
    if (stride != word(l, 1)) {
        Val strides = broadcast_val(l, val_of_index(l, stride), words);
        return APPLY(l, LIR_MUL, resized(l, lanes->indices, words, EXTEND_SIGN), strides);
    }
    bool is_small_memref = !memref->layout && memref->lanes != DYNAMIC && memref->lanes <= INT32_MAX;
    bool fit_32_bits = is_small_memref || facts_fit(facts_about(l, lanes->indices), 32, true);
    int width = fit_32_bits && width_of(memref->element) <= 32 ? 32 : 64;
    return resized(l, lanes->indices, with_ints(l, words, width), EXTEND_SIGN);
}

static const LirValue *predicates_of_scalable(Lowering *l, const Tile *tile, Layout layout) {
    Val mask = mask_of(l, tile);
    if (!mask.type) mask = constant_val(l, with_ints(l, tile->type, 1), 1);
    Layout conditions = condition_layout(layout);
    int count = register_count(tile->type, layout);
    LirValue *predicates = COPY_ARRAY(l->arena, LirValue, registers_of(l, mask, conditions, EXTEND_NONE), count);
    bool has_gaps = layout.per_register == 1; // every other doubleword is no lane
    for (int r = 0; has_gaps && r < count; r++) predicates[r] = cleaned_predicate(l, conditions, predicates[r]);
    return predicates;
}

// A fixed vector is only the start of the machine's register, so each predicate ends with its lanes.
static const LirValue *predicates_of_fixed(Lowering *l, const Tile *tile, Layout layout) {
    Val mask = mask_of(l, tile);
    LirType type = LIR_TYPE(FORM_PREDICATE, layout.type.lane);
    int count = register_count(tile->type, layout);
    LirValue *predicates = NEW_ARRAY(l->arena, LirValue, count);
    for (int r = 0; r < count; r++) {
        int first = r * layout.per_register;
        int length = (int)min64(layout.per_register, lane_count(tile->type) - first);
        predicates[r] = emit(l, (LirInst){LIR_WHILE, type, LIR_ARGS(word(l, 0), word(l, length))});
        if (!mask.type) continue;
        Val share = {flat_type(l, length, false, mask.type), .lanes = mask.lanes + first};
        predicates[r] = emit_binary(l, LIR_AND, type, predicate_of_mask(l, share, layout.type.lane), predicates[r]);
    }
    return predicates;
}

// What the instructions for each register of a vector need.
typedef struct {
    Layout layout;
    LirValue base;
    const LirValue *offsets, *predicates;
    LirAccess access;
} ScatteredOperands;

static ScatteredOperands operands_of(Lowering *l, const Tile *tile, Val offsets) {
    ScatteredOperands operands = {.layout = tightest_layout(l, offsets.type)};
    operands.offsets = registers_of(l, offsets, operands.layout, EXTEND_SIGN);
    if (tile->type->scalable)
        operands.predicates = predicates_of_scalable(l, tile, operands.layout);
    else
        operands.predicates = predicates_of_fixed(l, tile, operands.layout);
    operands.base = pointer_of(l, tile->start);
    operands.access.size = (uint8_t)(width_of(tile->type) / 8);
    operands.access.alignment = 1;
    operands.access.object = (uint16_t)tile->start.object;
    return operands;
}

// A gather of only two lanes takes longer than two loads, unless it saves their tests.
static bool suits_instructions(Lowering *l, const Tile *tile) {
    const Type *type = tile->type;
    if (type->scalable) return true;
    if (!has_gathers(l, type) || lane_count(type) == 1) return false;
    bool has_two_to_a_register = width_of(type) == 64;
    return !has_two_to_a_register || !has_every_lane_on(l, tile);
}

static Val gathered_at_offsets(Lowering *l, const Tile *tile, Val offsets) {
    const Type *type = tile->type;
    ScatteredOperands o = operands_of(l, tile, offsets);
    int count = register_count(type, o.layout);
    LirValue *loaded = NEW_ARRAY(l->arena, LirValue, count);
    for (int r = 0; r < count; r++) {
        LirInst inst = {LIR_GATHER, o.layout.type, LIR_ARGS(o.base, o.offsets[r], o.predicates[r]), .access = o.access};
        loaded[r] = emit(l, inst);
    }
    const Type *integers = with_ints(l, type, width_of(type));
    return retyped(l, val_of_registers(l, integers, o.layout, loaded, EXTEND_NONE), type);
}

static Val gathered_with_instructions(Lowering *l, const Scattered *lanes, Val pass_through) {
    Val val = gathered_at_offsets(l, lanes->tile, element_offsets(l, lanes));
    uint64_t bits;
    bool passes_zeros = is_splat(l, pass_through, &bits) && !bits; // which the lanes that are off have already
    return passes_zeros ? val : with_pass_through(l, lanes->tile, val, pass_through);
}

static void scatter_at_offsets(Lowering *l, const Tile *tile, Val offsets, Val val) {
    ScatteredOperands o = operands_of(l, tile, offsets);
    const LirValue *stored = registers_of(l, bits_of(l, val), o.layout, EXTEND_NONE);
    for (int r = 0; r < register_count(val.type, o.layout); r++)
        emit(l, (LirInst){LIR_SCATTER, o.layout.type, LIR_ARGS(stored[r], o.base, o.offsets[r], o.predicates[r]),
                          .access = o.access});
}

Val move_strided_row(Lowering *l, const Type *type, Val val, Address start, LirValue stride, Val mask) {
    lower_remark(l, "gathers or scatters its lanes, as its scalable dimension is not contiguous in memory; make it so");
    Tile *tile = new_tile(l, type, start);
    tile->mask = mask;
    LirValue apart = word_op(l, LIR_ASHR, stride, word(l, log2_floor((uint64_t)width_of(type) / 8)));
    IntFacts lanes = lir_word_facts(l->builder.fn, dim_size(l, type, 0));
    bool fit_32_bits = facts_fit(facts_mul(lir_word_facts(l->builder.fn, apart), lanes), 32, true);
    const Type *offsets = with_ints(l, type, fit_32_bits && width_of(type) <= 32 ? 32 : 64);
    Val steps = broadcast_val(l, resized(l, val_of_index(l, apart), offsets->element, EXTEND_NONE), offsets);
    Val places = APPLY(l, LIR_MUL, iota(l, offsets), steps);
    if (!val.type) return gathered_at_offsets(l, tile, places);
    scatter_at_offsets(l, tile, places, val);
    return NO_VAL;
}

// By lanes

static void remark_on_lanes(Lowering *l, const Scattered *lanes) {
    if (!lanes->indices.type)
        lower_remark(l, "moves one lane at a time; under a mask from vector.create_mask, use a masked load or store");
    else if (l->target->has_scalable && !has_gathers(l, lanes->tile->type) && lane_count(lanes->tile->type) > 1)
        lower_remark(l, "moves one lane at a time; consecutive indices, a small table or a CPU with SVE avoid that");
}

// `given` is stored, or else fills the lanes that are off.
static Val move_by_lanes(Lowering *l, const Scattered *lanes, Val given, bool is_store) {
    remark_on_lanes(l, lanes);
    const Type *type = lanes->tile->type;
    bool has_indices = lanes->indices.type;
    Val mask = mask_of(l, lanes->tile);
    Walk walk = begin_walk(type);
    if (!mask.type && !type->scalable && lane_count(type) <= MAX_UNROLLED_PARTS) walk.is_unrolled = true;

    Staged on = stage(l, &walk, mask.type ? mask : constant_val(l, l->i1, 1));
    Staged values = stage(l, &walk, given);
    Staged indices = has_indices ? stage(l, &walk, lanes->indices) : (Staged){0};
    Staged result = is_store ? values : stage_empty(l, &walk, type);
    if (!has_indices) walk.carried = constant_val(l, l->index, 0); // the lanes that have been on
    while (next_lane(l, &walk)) {
        Val is_on = staged_lane(l, on, walk.lane);
        Val value = staged_lane(l, values, walk.lane);
        Val index = has_indices ? staged_lane(l, indices, walk.lane) : walk.carried;
        Address address = address_at(l, lanes, word_of(l, index, EXTEND_SIGN));
        if (is_store)
            store_if(l, condition_of(l, is_on), value, address);
        else
            set_staged_lane(l, result, walk.lane, load_if(l, condition_of(l, is_on), address, value));
        if (!has_indices) walk.carried = APPLY(l, LIR_ADD, walk.carried, resized(l, is_on, l->index, EXTEND_ZERO));
    }
    return is_store ? NO_VAL : unstage(l, result);
}

// The choice

Val gather(Lowering *l, Scattered lanes, Val pass_through) {
    if (!lanes.indices.type) return move_by_lanes(l, &lanes, pass_through, false);

    RowProgressions rows;
    if (lies_in_tiles(l, &lanes, &rows)) return gathered_by_rows(l, &lanes, rows, pass_through);
    Val found = gathered_from_table(l, &lanes);
    if (found.type) return with_pass_through(l, lanes.tile, found, pass_through);
    if (suits_instructions(l, lanes.tile)) return gathered_with_instructions(l, &lanes, pass_through);
    return move_by_lanes(l, &lanes, pass_through, false);
}

void scatter(Lowering *l, Scattered lanes, Val val) {
    RowProgressions rows;
    if (lanes.indices.type && lies_in_tiles(l, &lanes, &rows) && rows.step)
        scatter_by_rows(l, &lanes, rows, val);
    else if (lanes.indices.type && suits_instructions(l, lanes.tile))
        scatter_at_offsets(l, lanes.tile, element_offsets(l, &lanes), val);
    else
        move_by_lanes(l, &lanes, val, true);
}
