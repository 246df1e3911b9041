// An address is a sum of words and a constant. Addresses with the same words have one origin, and the constant is
// the start.
#include "lir/analysis/memory.h"

#include "lir/analysis/sums.h"

// Constants further apart than this have different origins, so that a start fits its field.
enum { REACH = 1 << 30 };

typedef struct {
    LirSum sum;
    bool is_scalable; // starts and spans from it count bytes at vscale 1
    int number;
} AddressOrigin;

static uint64_t hash_origin(const AddressOrigin *origin) {
    uint64_t hash = origin->sum.constant;
    for (int i = 0; i < origin->sum.count; i++) // in any order
        hash += hash_word((uint64_t)origin->sum.terms[i].value, origin->sum.terms[i].factor << 32);
    return hash_word(0, hash);
}

static bool is_same_origin(const void *item, const void *wanted) {
    const AddressOrigin *a = item;
    const AddressOrigin *b = wanted;
    if (a->is_scalable != b->is_scalable || a->sum.constant != b->sum.constant || a->sum.count != b->sum.count)
        return false;
    for (int i = 0; i < a->sum.count; i++)
        if (lir_factor_in(&b->sum, a->sum.terms[i].value) != a->sum.terms[i].factor) return false;
    return true;
}

static int number_of(LirFunction *fn, Table *origins, AddressOrigin *origin) {
    uint64_t hash = hash_origin(origin);
    const AddressOrigin *known = table_find(origins, hash, is_same_origin, origin);
    if (known) return known->number;
    if (origins->count == UINT16_MAX) return NO_ORIGIN;
    origin->number = (int)origins->count + 1;
    table_add(fn->arena, origins, hash, COPY_ARRAY(fn->arena, AddressOrigin, origin, 1));
    return origin->number;
}

// Takes the multiple of vscale out of a sum, and gives its factor.
static uint64_t take_scaled_part(const LirFunction *fn, LirSum *sum) {
    uint64_t factor = 0;
    for (int i = sum->count - 1; i >= 0; i--) {
        if (lir_inst(fn, sum->terms[i].value)->op != LIR_VSCALE) continue;
        factor += sum->terms[i].factor;
        sum->terms[i] = sum->terms[--sum->count];
    }
    return factor;
}

int lir_span(const LirInst *inst) {
    bool has_size_of_lane = lir_has_predicate(inst);
    return inst->access.size * (has_size_of_lane ? MAX_VECTOR_BYTES / lane_bytes(inst->type.lane) : 1);
}

static void locate(LirFunction *fn, Table *origins, LirInst *inst, const LirSum *address) {
    AddressOrigin origin = {*address, inst->type.form >= FORM_SCALABLE};
    origin.sum.constant += (uint64_t)inst->imm;
    uint64_t start;
    if (origin.is_scalable) {
        start = take_scaled_part(fn, &origin.sum) + (uint64_t)inst->access.scaled_offset;
    } else {
        start = (origin.sum.constant + REACH / 2) % REACH - REACH / 2;
        origin.sum.constant -= start;
    }
    bool mixes_units = !origin.is_scalable && inst->access.scaled_offset;
    bool is_near = start + REACH / 2 < REACH;
    inst->access.origin = (uint16_t)(is_near && !mixes_units ? number_of(fn, origins, &origin) : NO_ORIGIN);
    inst->access.start = (int32_t)start;
    inst->access.span = (uint16_t)lir_span(inst);
}

void lir_locate_accesses(LirFunction *fn) {
    ArenaMark mark = arena_mark(fn->arena);
    Table origins = {0};
    LirValue base = 0;
    LirSum address;
    for (const LirBlock *block = fn->blocks.at; block < fn->blocks.at + fn->blocks.count; block++) {
        for (int i = 0; i < block->insts.count; i++) {
            LirInst *inst = lir_inst(fn, block->insts.at[i]);
            if (inst->op != LIR_LOAD && inst->op != LIR_STORE) continue;
            if (inst->args[0] != base) address = lir_sum_of(fn, base = inst->args[0]);
            locate(fn, &origins, inst, &address);
        }
    }
    arena_release(fn->arena, mark);
}

static bool is_in_common(int object) { return object == COMMON_OBJECT || object >= FIRST_COMMON_PART; }

bool lir_objects_may_overlap(int a, int b) {
    return a == b || a == ANY_OBJECT || b == ANY_OBJECT || (is_in_common(a) && is_in_common(b));
}

static bool have_one_origin(LirAccess a, LirAccess b) {
    return a.origin != NO_ORIGIN && a.origin == b.origin && a.space == b.space;
}

bool lir_may_overlap(const LirInst *a, const LirInst *b) {
    LirAccess first = a->access;
    LirAccess second = b->access;
    if (first.is_volatile && second.is_volatile) return true;
    if (!lir_objects_may_overlap(first.object, second.object)) return false;
    if (!have_one_origin(first, second)) return true;
    return first.start < second.start + second.span && second.start < first.start + first.span;
}

bool lir_lies_within(const LirInst *inner, const LirInst *outer) {
    LirAccess small = inner->access;
    LirAccess large = outer->access;
    if (!have_one_origin(small, large)) return false;
    return large.start <= small.start && small.start + small.span <= large.start + large.span;
}

bool lir_moves_every_lane(const LirFunction *fn, const LirInst *access) {
    if (!lir_has_predicate(access)) return true;
    uint64_t is_on;
    return lir_constant_lane(fn, access->args[access->count - 1], lane_bits(access->type.lane), &is_on) && is_on;
}
