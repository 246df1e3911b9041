// A scalable tile is moved under predicates. For a fixed one, a test picks between the whole vector and a walk.
#include "lower/memory/partial.h"

#include "lir/analysis/sums.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"

Tile *new_tile(Lowering *l, const Type *type, Address start) {
    Tile *tile = arena_take(l->arena, sizeof *tile);
    tile->type = type;
    tile->start = start;
    tile->mask = NO_VAL;
    for (int d = 0; d < type->rank; d++) tile->bounds[d] = dim_size(l, type, d);
    return tile;
}

static bool is_unbounded(Lowering *l, const Tile *tile, int dim) {
    if (is_scalable_dim(tile->type, dim)) return tile->bounds[dim] == dim_size(l, tile->type, dim);
    return lir_facts_here(&l->builder, tile->bounds[dim]).low >= tile->type->shape[dim];
}

static uint64_t bounded_dims(Lowering *l, const Tile *tile) {
    uint64_t dims = 0;
    for (int d = 0; d < tile->type->rank; d++) dims |= (uint64_t)!is_unbounded(l, tile, d) << d;
    return dims;
}

void mask_tile(Lowering *l, Tile *tile, const Value *mask) {
    LirValue bounds[MAX_RANK];
    if (!mask || mask_is_full(mask)) return;
    // The mask spans the tile's first dimensions: the others are those of a memref's elements. If a transfer has no
    // dimension of its own, its mask has one lane, which stands for all.
    bool spans = mask->type->rank && tile->type->rank && dims_equal(mask->type, 0, tile->type, 0);
    int spanned = spans ? mask->type->rank : 0;
    if (spanned && find_mask_bounds(l, mask, bounds)) {
        for (int d = 0; d < spanned; d++)
            tile->bounds[d] = is_unbounded(l, tile, d) ? bounds[d] : word_op(l, LIR_SMIN, tile->bounds[d], bounds[d]);
        return;
    }
    int along[MAX_RANK];
    for (int d = 0; d < tile->type->rank; d++) along[d] = d < spanned ? d : REPEATED;
    Val lanes = rearranged(l, val_of(l, mask), with_ints(l, tile->type, 1), along, NULL);
    tile->mask = tile->mask.type ? APPLY(l, LIR_AND, tile->mask, lanes) : lanes;
}

Val load_if(Lowering *l, LirValue condition, Address address, Val fallback) {
    if (condition == truth(l, false)) return fallback;
    if (condition == truth(l, true)) return load_value(l, fallback.type, address);
    Fork fork = begin_fork(l, condition);
    else_fork(l, &fork, VALS(load_value(l, fallback.type, address)));
    return end_fork(l, &fork, VALS(fallback)).at[0];
}

void store_if(Lowering *l, LirValue condition, Val scalar, Address address) {
    if (condition == truth(l, true)) store_value(l, scalar, address);
    if (condition == truth(l, true) || condition == truth(l, false)) return;
    Fork fork = begin_fork(l, condition);
    store_value(l, scalar, address);
    else_fork(l, &fork, (Vals){0});
    end_fork(l, &fork, (Vals){0});
}

// Reads if `val` is the fallback, or writes it. A way that is rarely taken is kept small.
static Val walk_tile(Lowering *l, const Tile *tile, Val val, bool is_store, bool is_rare) {
    Walk walk = begin_walk(tile->type);
    walk.is_unrolled &= !is_rare || l->target->has_slow_stack;
    Staged given = stage(l, &walk, val), result = is_store ? given : stage_empty(l, &walk, tile->type);
    Staged mask = stage(l, &walk, tile->mask.type ? tile->mask : constant_val(l, l->i1, 1));
    uint64_t bounded = bounded_dims(l, tile);
    while (next_lane(l, &walk)) {
        LirValue is_on = condition_of(l, staged_lane(l, mask, walk.lane));
        Address address = tile->start;
        for (int d = 0; d < tile->type->rank; d++) {
            LirValue index = walk_index(l, &walk, d);
            if (bounded >> d & 1) is_on = both(l, is_on, word_compare(l, LIR_SLT, index, tile->bounds[d]));
            address = advanced(l, address, word_mul(l, index, tile->strides[d]));
        }
        Val lane = staged_lane(l, given, walk.lane);
        if (is_store)
            store_if(l, is_on, lane, address);
        else
            set_staged_lane(l, result, walk.lane, load_if(l, is_on, address, lane));
    }
    return is_store ? NO_VAL : unstage(l, result);
}

static bool is_zero_or_undefined(const Lowering *l, Val val) {
    LirValue first = val.type->scalable ? val.registers[0] : val.lanes->value;
    for (int i = 0; val.type->scalable && i < register_count(val.type, own_layout(val)); i++)
        if (val.registers[i] != first) return false;
    const LirInst *inst = lir_inst(l->builder.fn, first);
    return !first || inst->op == LIR_UNDEF || (inst->op == LIR_CONST && !inst->imm && !inst->high);
}

// Its bounds and its mask in one; NO_VAL if no lane is left out.
static Val whole_mask(Lowering *l, const Tile *tile) {
    if (!bounded_dims(l, tile)) return tile->mask;
    Val within = mask_below(l, with_ints(l, tile->type, 1), tile->bounds);
    return tile->mask.type ? APPLY(l, LIR_AND, within, tile->mask) : within;
}

static Val move_scalable(Lowering *l, const Tile *tile, Val val, bool is_store) {
    if (!lies_in_rows(l, tile->type, tile->strides)) return walk_tile(l, tile, val, is_store, false);
    Val mask = whole_mask(l, tile);
    if (is_store) {
        store_strided(l, val, tile->start, tile->strides, mask);
        return NO_VAL;
    }
    Val loaded = load_strided(l, tile->type, tile->start, tile->strides, mask);
    if (!mask.type || is_zero_or_undefined(l, val)) return loaded;
    return chosen(l, mask, loaded, broadcast_val(l, val, tile->type));
}

// The part of the tile that its constant bounds leave; NULL if that is nothing.
static const Type *static_part(Lowering *l, const Tile *tile) {
    const Type *type = tile->type;
    for (int d = 0; d < type->rank; d++) {
        int64_t bound;
        if (!is_known(l, tile->bounds[d], &bound) || bound >= type->shape[d]) continue;
        if (bound <= 0) return NULL;
        type = with_dim_size(l->ctx, type, d, bound);
    }
    return type;
}

static Val leading_part(Lowering *l, Val val, const Type *part) {
    if (lane_count(part) == lane_count(val.type)) return val;
    return sliced(l, val, with_element(l->ctx, part, val.type->element), NULL);
}

static LirValue has_every_lane(Lowering *l, const Tile *tile, const Type *part) {
    LirValue has_all = truth(l, true);
    for (int d = 0; d < part->rank; d++)
        has_all = both(l, has_all, word_compare(l, LIR_SGE, tile->bounds[d], word(l, part->shape[d])));
    if (!tile->mask.type) return has_all;
    // Where lanes move one at a time anyway, the test would gain nothing.
    if (lane_count(part) == 1 || (l->target->needs_alignment && tile->start.alignment <= width_of(part) / 8))
        return truth(l, false);
    Val mask = leading_part(l, tile->mask, part);
    mask = retyped(l, mask, flat_type(l, lane_count(part), false, l->i1));
    return both(l, has_all, condition_of(l, retyped(l, reduced(l, COMBINE_MINUI, mask, 1), l->i1)));
}

static Val move_whole(Lowering *l, const Tile *tile, const Type *part, Val val, bool is_store) {
    if (is_store) {
        store_strided(l, leading_part(l, val, part), tile->start, tile->strides, NO_VAL);
        return NO_VAL;
    }
    Val loaded = load_strided(l, part, tile->start, tile->strides, NO_VAL);
    return part == tile->type ? loaded : overwritten(l, broadcast_val(l, val, tile->type), loaded, NULL, true);
}

static Val move_fixed(Lowering *l, const Tile *tile, Val val, bool is_store) {
    const Type *part = static_part(l, tile);
    if (!part) return broadcast_val(l, val, tile->type);
    LirValue is_whole = has_every_lane(l, tile, part);
    if (is_whole == truth(l, true)) return move_whole(l, tile, part, val, is_store);
    if (is_whole == truth(l, false)) return walk_tile(l, tile, val, is_store, false);
    Fork fork = begin_fork(l, is_whole);
    Val result = move_whole(l, tile, part, val, is_store);
    else_fork(l, &fork, (Vals){&result, !is_store});
    result = walk_tile(l, tile, val, is_store, lane_count(tile->type) > 4);
    Vals joined = end_fork(l, &fork, (Vals){&result, !is_store});
    return is_store ? NO_VAL : joined.at[0];
}

Val read_tile(Lowering *l, const Tile *tile, Val fallback) {
    return (tile->type->scalable ? move_scalable : move_fixed)(l, tile, fallback, false);
}

void write_tile(Lowering *l, const Tile *tile, Val val) {
    (tile->type->scalable ? move_scalable : move_fixed)(l, tile, val, true);
}
