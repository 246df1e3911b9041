// What is known of a tile's bounds cuts it down first. If the rest is whole, it is plain loads or stores. If not, it
// moves by rows where it can, and else by lanes. Padding is then put where the way has not left it already.
#include "lower/memory/partial.h"

#include "lir/analysis/sums.h"
#include "lower/memory/accumulators.h"
#include "lower/values/compute.h"
#include "lower/values/masks.h"
#include "lower/values/move.h"
#include "lower/values/origins.h"

Tile *new_element_tile(Lowering *l, const Type *type, Address start) {
    Tile tile = {type, start, .is_one_element = true};
    return COPY_ARRAY(l->arena, Tile, &tile, 1);
}

Tile *new_tile(Lowering *l, const Type *type, Address start) {
    Tile tile = {type, start, .strides = NEW_ARRAY(l->arena, LirValue, type->rank),
                 .bounds = NEW_ARRAY(l->arena, LirValue, type->rank)};
    for (int d = 0; d < type->rank; d++) tile.bounds[d] = dim_size(l, type, d);
    return COPY_ARRAY(l->arena, Tile, &tile, 1);
}

void bound_tile(Lowering *l, Tile *tile, int dim, LirValue bound) {
    tile->bounds[dim] = word_op(l, LIR_SMIN, bound, tile->bounds[dim]);
}

void mask_tile(Lowering *l, Tile *tile, const Value *mask) {
    if (!mask || mask_is_full(mask)) return;
    // The mask spans the tile's first dimensions: the others are those of a memref's elements. If a transfer has no
    // dimension of its own, its mask has one lane, which stands for all.
    bool spans = mask->type->rank && tile->type->rank && dims_equal(mask->type, 0, tile->type, 0);
    int spanned = spans ? mask->type->rank : 0;
    LirValue bounds[MAX_RANK];
    if (spanned && find_mask_bounds(l, mask, bounds)) {
        for (int d = 0; d < spanned; d++) bound_tile(l, tile, d, bounds[d]);
        return;
    }
    int along[MAX_RANK];
    for (int d = 0; d < tile->type->rank; d++) along[d] = d < spanned ? d : REPEATED;
    Val given = val_of(l, mask);
    Val lanes = rearranged(l, given, with_ints(l, tile->type, 1), along, NULL);
    tile->mask = tile->mask.type ? APPLY(l, LIR_AND, tile->mask, lanes) : lanes;
}

void put_scalable_dim_last(Lowering *l, Tile *tile, int *along, int count) {
    const Type *type = tile->type;
    int dim = fixed_rank(type);
    if (!type->scalable || dim == type->rank - 1 || !is_power_of_two(type->scalable)) return;
    if (lies_in_rows(l, type, tile->strides) && !(bounded_dims(l, tile) >> (dim + 1))) return;

    int64_t order[MAX_RANK];
    LirValue stride = tile->strides[dim];
    LirValue bound = tile->bounds[dim];
    for (int d = 0; d < type->rank - 1; d++) {
        order[d] = d + (d >= dim);
        tile->strides[d] = tile->strides[order[d]];
        tile->bounds[d] = tile->bounds[order[d]];
    }
    order[type->rank - 1] = dim;
    tile->strides[type->rank - 1] = stride;
    tile->bounds[type->rank - 1] = bound;
    tile->type = vector_permuted(l->ctx, type, (Ints){order, type->rank});
    if (tile->mask.type) tile->mask = transposed(l, tile->mask, (Ints){order, type->rank});
    for (int i = 0; i < count; i++) along[i] = along[i] == dim ? type->rank - 1 : along[i] - (along[i] > dim);
}

uint64_t bounded_dims(Lowering *l, const Tile *tile) {
    uint64_t dims = 0;
    for (int d = 0; d < tile_rank(tile); d++)
        if (!reaches_end(l, tile->type, d, tile->bounds[d])) dims |= 1ULL << d;
    return dims;
}

Val mask_of_tile(Lowering *l, const Tile *tile, uint64_t dims) {
    if (!dims) return tile->mask;
    Val within = mask_below_along(l, with_ints(l, tile->type, 1), tile->bounds, dims);
    return tile->mask.type ? APPLY(l, LIR_AND, within, tile->mask) : within;
}

Val load_if(Lowering *l, LirValue condition, Address address, Val fallback) {
    if (condition == truth(l, false)) return fallback;
    if (condition == truth(l, true)) return load_value(l, fallback.type, address);
    Label after = {0};
    go_on_if(l, condition, &after, VALS(fallback));
    return rejoin(l, &after, VALS(load_value(l, fallback.type, address))).at[0];
}

void store_if(Lowering *l, LirValue condition, Val scalar, Address address) {
    if (condition == truth(l, false)) return;
    Label after = {0};
    go_on_if(l, condition, &after, (Vals){0});
    store_value(l, scalar, address);
    rejoin(l, &after, (Vals){0});
}

static Val leading_part(Lowering *l, Val val, const Type *part) {
    if (!val.type || !is_vector(val.type) || lane_count(part) == lane_count(val.type)) return val;
    return sliced(l, val, with_element(l->ctx, part, val.type->element), NULL);
}

// Leaves out what lies beyond the most that each bound can be. Gives false if that is all.
static bool cut_down(Lowering *l, Tile *tile) {
    for (int d = 0; d < fixed_rank(tile->type); d++) {
        int64_t most = lir_facts_here(&l->builder, tile->bounds[d]).high;
        if (most <= 0) return false;
        if (most < tile->type->shape[d]) tile->type = with_dim_size(l->ctx, tile->type, d, most);
    }
    tile->mask = leading_part(l, tile->mask, tile->type);
    return true;
}

static bool is_undefined(const Lowering *l, Val padding) {
    if (!padding.type) return true;
    int count = padding.type->scalable ? register_count(padding.type, own_layout(padding)) : lane_count(padding.type);
    for (int i = 0; i < count; i++) {
        LirValue value = padding.type->scalable ? padding.registers[i] : padding.lanes[i].value;
        if (value && lir_inst(l->builder.fn, value)->op != LIR_UNDEF) return false;
    }
    return true;
}

// `loaded` with the padding in the lanes that are left out along `dims`, or by the mask.
static Val padded(Lowering *l, const Tile *tile, Val loaded, Val padding, uint64_t dims) {
    Val is_on = is_undefined(l, padding) ? NO_VAL : mask_of_tile(l, tile, dims & ~tile->unpadded_dims);
    return is_on.type ? chosen(l, is_on, loaded, broadcast_val(l, padding, tile->type)) : loaded;
}

static Val read_cut_down(Lowering *l, const Tile *tile, Val padding) {
    if (!can_move_by_rows(l, tile))
        return read_by_lanes(l, tile, padding.type ? padding : undefined_val(l, tile->type));
    uint64_t zeroed_dims;
    Val loaded = read_by_rows(l, tile, &zeroed_dims);
    uint64_t dims = bounded_dims(l, tile);
    if (!dims && !tile->mask.type) return loaded;

    uint64_t bits;
    bool pads_with_zeros = padding.type && is_splat(l, padding, &bits) && !bits;
    if (pads_with_zeros && tile->mask.type) return loaded;
    return padded(l, tile, loaded, padding, pads_with_zeros ? dims & ~zeroed_dims : dims);
}

Val read_memory(Lowering *l, const Tile *tile, Val padding) {
    if (tile->is_one_element) return load_value(l, tile->type, tile->start);
    Tile part = *tile;
    bool has_lanes = cut_down(l, &part);
    if (has_lanes && part.type == tile->type) return read_cut_down(l, tile, padding);

    Val all = padding.type ? broadcast_val(l, padding, tile->type) : undefined_val(l, tile->type);
    if (!has_lanes) return all;
    return overwritten(l, all, read_cut_down(l, &part, leading_part(l, padding, part.type)), NULL, true);
}

void write_memory(Lowering *l, const Tile *tile, Val val) {
    Tile part = *tile;
    if (tile->is_one_element)
        store_value(l, val, tile->start);
    else if (!cut_down(l, &part))
        return;
    else if (can_move_by_rows(l, &part))
        write_by_rows(l, &part, leading_part(l, val, part.type));
    else
        write_by_lanes(l, &part, leading_part(l, val, part.type));
}

static TileAccess begin_access(const Lowering *l, const Tile *tile, bool is_write) {
    return (TileAccess){l->op, tile, is_write, l->builder.block, l->builder.fn->insts.count};
}

static void end_access(Lowering *l, TileAccess access) {
    access.end = l->builder.fn->insts.count;
    if (l->rehearsal) array_push(l->arena, &l->rehearsal->accesses, access);
}

Val read_tile(Lowering *l, const Tile *tile, Val padding) {
    const Accumulator *accumulator = accumulator_at_hand(l);
    if (accumulator) {
        Val held = read_accumulator(l, accumulator);
        return padded(l, tile, held, padding, bounded_dims(l, tile));
    }
    TileAccess access = begin_access(l, tile, false);
    Val val = read_memory(l, tile, padding);
    end_access(l, access);
    return val;
}

void write_tile(Lowering *l, const Tile *tile, Val val) {
    const Accumulator *accumulator = accumulator_at_hand(l);
    if (accumulator) {
        write_accumulator(l, accumulator, val);
        return;
    }
    TileAccess access = begin_access(l, tile, true);
    write_memory(l, tile, val);
    end_access(l, access);
}
