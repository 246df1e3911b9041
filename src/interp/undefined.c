// The numbering of masks. Number 0 is the mask in which no bit is defined.
#include "interp/undefined.h"

enum { MAX_MASKS = 1 << 22 }; // only a bound on memory: fields at fixed places need a handful

uint64_t defined_bits(const Machine *m, LaneValue lane) {
    if (!(lane.doubts & UNUSABLE)) return UINT64_MAX;
    if (lane.doubts & POISON || !lane.mask_number) return 0;
    return m->masks.at[lane.mask_number - 1];
}

typedef struct {
    uint64_t mask;
    uint32_t number;
} NumberedMask;

static bool has_mask(const void *item, const void *mask) {
    return ((const NumberedMask *)item)->mask == *(const uint64_t *)mask;
}

static uint32_t number_of_mask(Machine *m, uint64_t mask) {
    if (!mask) return 0;
    uint64_t hash = hash_word(0, mask);
    const NumberedMask *known = table_find(&m->mask_numbers, hash, has_mask, &mask);
    if (known) return known->number;

    if (m->masks.count == MAX_MASKS)
        refuse(m, "makes more than the interpreter's %d patterns of undefined bits", MAX_MASKS);
    Arena *arena = &m->ctx->scratch;
    array_push(arena, &m->masks, mask);
    NumberedMask numbered = {mask, (uint32_t)m->masks.count};
    table_add(arena, &m->mask_numbers, hash, COPY_ARRAY(arena, NumberedMask, &numbered, 1));
    return numbered.number;
}

LaneValue with_defined_bits(Machine *m, LaneValue lane, uint64_t defined, int width) {
    defined = zero_extend(defined, width);
    uint64_t bits = lane.bits & defined;
    if (lane.doubts & POISON || defined == low_mask(width)) return (LaneValue){bits, lane.doubts & ~UNDEFINED};
    return (LaneValue){bits, lane.doubts | UNDEFINED, number_of_mask(m, defined)};
}
