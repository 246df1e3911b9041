// vector.scan: a running total along one dimension.
//
//   1 2 3 4      inclusive: 1 3 6 10      exclusive, from 0: 0 1 3 6
#include "lower/memory/access.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"

// Each lane takes the running value that the lane before it along the dimension left in `running`.
static void scan_lane_by_lane(Lowering *l, CombiningKind kind, Val source, Val initial, int dim) {
    bool is_inclusive = op_int(l->op, "inclusive");
    Walk walk = begin_walk(source.type);
    Staged from = stage(l, NULL, source);
    Staged running = stage(l, NULL, initial);
    Staged result = stage_empty(l, NULL, source.type);
    while (next_lane(l, &walk)) {
        LirValue index = walk_index(l, &walk, dim);
        LirValue stride = dim_stride(l, source.type, dim);
        LirValue line = word(l, 0);
        for (int d = 0; d < initial.type->rank; d++)
            line = word_add(l, line, word_mul(l, walk_index(l, &walk, d + (d >= dim)), dim_stride(l, initial.type, d)));
        LirValue is_first = word_compare(l, LIR_EQ, index, word(l, 0));
        LirValue place = is_inclusive ? walk.lane : word_select(l, is_first, walk.lane, word_sub(l, walk.lane, stride));
        Val lane = staged_lane(l, from, place);
        Val before = staged_lane(l, running, line);
        Val start = is_inclusive ? lane : before;
        Val now = chosen(l, val_of_condition(l, is_first), start, combined(l, kind, before, lane));
        set_staged_lane(l, running, line, now);
        set_staged_lane(l, result, walk.lane, now);
    }
    bind_results(l, l->op, VALS(unstage(l, result), unstage(l, running)));
}

// Only an exclusive scan starts from its initial value.
static void scan(Lowering *l, CombiningKind kind) {
    Val source = named_operand(l, "source");
    Val initial = named_operand(l, "acc");
    int dim = (int)op_int(l->op, "reduction_dim");
    if (is_scalable_dim(source.type, dim)) {
        scan_lane_by_lane(l, kind, source, initial, dim);
        return;
    }
    bool is_inclusive = op_int(l->op, "inclusive");
    Val result = undefined_val(l, source.type);
    Val running = is_inclusive ? slice_along(l, source, dim, 0, 1)
                               : retyped(l, initial, with_dim_size(l->ctx, source.type, dim, 1));
    int64_t offsets[MAX_RANK] = {0};
    for (; offsets[dim] < source.type->shape[dim]; offsets[dim]++) {
        if (offsets[dim])
            running = combined(l, kind, running, slice_along(l, source, dim, offsets[dim] - !is_inclusive, 1));
        result = overwritten(l, result, running, offsets, true);
    }
    bind_results(l, l->op, VALS(result, retyped(l, running, initial.type)));
}

bool lower_scan(Lowering *l, int kind) {
    if (kind == VECTOR_SCAN) scan(l, combining_kind(l));
    return kind == VECTOR_SCAN;
}
