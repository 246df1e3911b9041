// The slow way for a partial tile, which can do anything: each lane is tested, and then moved.
//
//   if every lane is on:  move the whole vector
//   else for each lane:   if it is on, move it
#include "lower/memory/partial.h"
#include "lower/values/compute.h"

// Beside the whole vector, a walk is rare, and so is kept small unless it has no more lanes than this.
enum { MAX_RARE_UNROLLED_LANES = 4 };

// Reads if `val` is the padding, or writes it.
static Val walk_tile(Lowering *l, const Tile *tile, Val val, bool is_store, bool is_kept_small) {
    Walk walk = begin_walk(tile->type);
    walk.is_unrolled &= !is_kept_small;
    Staged given = stage(l, &walk, val);
    Staged result = is_store ? given : stage_empty(l, &walk, tile->type);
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

static LirValue has_every_lane(Lowering *l, const Tile *tile) {
    const Type *type = tile->type;
    if (type->scalable) return truth(l, false);

    // Where lanes move one at a time anyway, the test would gain nothing.
    bool is_only_lane_aligned = l->target->needs_alignment && tile->start.alignment <= width_of(type) / 8;
    if (lane_count(type) == 1 || is_only_lane_aligned) return truth(l, false);

    LirValue has_all = truth(l, true);
    for (int d = 0; d < type->rank; d++)
        has_all = both(l, has_all, word_compare(l, LIR_SGE, tile->bounds[d], word(l, type->shape[d])));
    if (!tile->mask.type) return has_all;

    Val mask = retyped(l, tile->mask, flat_type(l, lane_count(type), false, l->i1));
    return both(l, has_all, condition_of(l, retyped(l, reduced(l, COMBINE_MINUI, mask, 1), l->i1)));
}

static void remark_on_walk(Lowering *l, const Tile *tile) {
    if (l->target->has_kernels) return; // a thread's lanes are registers, so this is the usual way there
    if (tile->type->scalable)
        lower_remark(l, "moves one lane at a time, as its scalable dimension is not contiguous in memory; make it so");
    else if (tile->mask.type && !l->target->has_predicated_vectors)
        lower_remark(l, "moves one lane at a time unless all are on, as its mask is no set of bounds; "
                        "make that with vector.create_mask, or name a CPU with SVE");
    else
        lower_remark(l, "moves one lane at a time unless all are on, as it has too many rows, or a mask on lanes "
                        "that are not contiguous; use smaller tiles along the memref's last dimension");
}

static Val move_by_lanes(Lowering *l, const Tile *tile, Val val, bool is_store) {
    if (lane_count(tile->type) > 1 || tile->type->scalable) remark_on_walk(l, tile);
    LirValue is_whole = has_every_lane(l, tile);
    if (is_whole == truth(l, false)) return walk_tile(l, tile, val, is_store, false);

    Val result = NO_VAL;
    Vals results = {&result, !is_store};
    Fork fork = begin_fork(l, is_whole);
    if (is_store)
        store_strided(l, val, tile->start, tile->strides, NO_VAL);
    else
        result = load_strided(l, tile->type, tile->start, tile->strides, NO_VAL);
    else_fork(l, &fork, results);
    bool is_kept_small = lane_count(tile->type) > MAX_RARE_UNROLLED_LANES && !l->target->has_slow_stack;
    result = walk_tile(l, tile, val, is_store, is_kept_small);
    results = end_fork(l, &fork, results);
    return is_store ? NO_VAL : results.at[0];
}

Val read_by_lanes(Lowering *l, const Tile *tile, Val padding) { return move_by_lanes(l, tile, padding, false); }
void write_by_lanes(Lowering *l, const Tile *tile, Val val) { move_by_lanes(l, tile, val, true); }
