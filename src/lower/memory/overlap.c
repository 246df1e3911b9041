// All that is compared is the stretch from the first byte to the last, so rows that interleave count as overlapping.
//
//   a  |-----------|                    apart if  b - a >= size of a  and  a - b >= size of b,  without signs
//   b                 |------|
#include "lower/memory/overlap.h"

#include "lir/analysis/memory.h"
#include "lower/memory/memref.h"

typedef struct {
    LirValue first, bytes;
    LirValue is_valid; // a condition: no stride goes backwards
} Stretch;

void make_part_of_common(Lowering *l, Val memref) {
    if (memref.memref->object != COMMON_OBJECT || memref.type->rank == UNRANKED) return;
    if (FIRST_COMMON_PART + l->common_parts.count > UINT16_MAX) return;
    memref.memref->object = FIRST_COMMON_PART + l->common_parts.count;
    array_push(l->arena, &l->common_parts, memref);
}

// Adds a dimension. If that has no element, nothing is touched, and it does not matter what comes out.
static void lengthen(Lowering *l, Stretch *stretch, LirValue size, LirValue stride) {
    stretch->bytes = word_add(l, stretch->bytes, word_mul(l, word_plus(l, size, -1), stride));
    stretch->is_valid = both(l, stretch->is_valid, word_compare(l, LIR_SGE, stride, word(l, 0)));
}

static Stretch stretch_of_memref(Lowering *l, Val memref) {
    LirValue first = pointer_of(l, element_address(l, memref, NULL));
    Stretch stretch = {first, bytes_in_memory(l, memref.type->element), truth(l, true)};
    if (!memref.type->layout && memref.type->rank) { // rows without gaps
        stretch.bytes = word_mul(l, memref.memref->sizes[0], stride_in_bytes(l, memref, 0));
        return stretch;
    }
    for (int d = 0; d < memref.type->rank; d++)
        lengthen(l, &stretch, memref.memref->sizes[d], stride_in_bytes(l, memref, d));
    return stretch;
}

static Stretch stretch_of_lane(Lowering *l, const Tile *tile) {
    LirValue first = pointer_of(l, tile->start);
    return (Stretch){first, bytes_in_memory(l, tile->is_one_element ? tile->type : scalar_of(tile->type)),
                     truth(l, true)};
}

static Stretch stretch_of_tile(Lowering *l, const Tile *tile) {
    Stretch stretch = stretch_of_lane(l, tile);
    for (int d = 0; d < tile_rank(tile); d++)
        if (!is_unit_dim(tile->type, d)) lengthen(l, &stretch, tile->bounds[d], tile->strides[d]);
    return stretch;
}

static LirValue ends_before(Lowering *l, Stretch a, Stretch b) {
    return both(l, a.is_valid, word_compare(l, LIR_UGE, word_sub(l, b.first, a.first), a.bytes));
}

static LirValue stretches_are_apart(Lowering *l, Stretch a, Stretch b) {
    LirValue a_is_clear = ends_before(l, a, b);
    return both(l, a_is_clear, ends_before(l, b, a));
}

static const Val *memref_of_part(const Lowering *l, int object) {
    return object >= FIRST_COMMON_PART ? &l->common_parts.at[object - FIRST_COMMON_PART] : NULL;
}

LirValue objects_are_apart(Lowering *l, int a, int b) {
    if (!lir_objects_may_overlap(a, b)) return truth(l, true);
    if (a == b || !memref_of_part(l, a) || !memref_of_part(l, b)) return truth(l, false);
    Val first = *memref_of_part(l, (int)min64(a, b));
    Val second = *memref_of_part(l, (int)max64(a, b));
    if (space_of(l, first.type) != space_of(l, second.type)) return truth(l, false); // their addresses do not compare
    Stretch stretch = stretch_of_memref(l, first);
    return stretches_are_apart(l, stretch, stretch_of_memref(l, second));
}

LirValue tiles_are_apart(Lowering *l, const Tile *a, const Tile *b) {
    if (a->start.object != b->start.object) return objects_are_apart(l, a->start.object, b->start.object);
    if (a->start.space != b->start.space) return truth(l, false);
    Stretch first = stretch_of_tile(l, a);
    return stretches_are_apart(l, first, stretch_of_tile(l, b));
}

// Each row must start after the one before has ended.
LirValue has_distinct_lanes(Lowering *l, const Tile *tile) {
    LirValue holds = truth(l, true);
    if (tile->has_distinct_elements) return holds;
    Stretch row = stretch_of_lane(l, tile);
    for (int d = tile_rank(tile) - 1; d >= 0; d--) {
        if (is_unit_dim(tile->type, d)) continue;
        holds = both(l, holds, word_compare(l, LIR_SGE, tile->strides[d], row.bytes));
        lengthen(l, &row, tile->bounds[d], tile->strides[d]);
    }
    return holds;
}
