// The one question about memory: do two accesses touch the same bytes?
//
//   store (%a + 4 * %i + 16) size 16
//   load  (%a + 4 * %i + 20) size 4      lies 4 bytes into the store
//   load  (%a + 4 * %i)      size 16     is apart from it
//   load  (%b + 4 * %i)      size 16     is apart if %a and %b are objects that cannot overlap, and else unknown
//
// The answer is read from the two LirAccess alone, so it can still be had after selection.
#pragma once

#include "lir/lir.h"

// Gives each access its origin, start and span. They relate two accesses if the earlier dominates the later.
void lir_locate_accesses(LirFunction *fn);

// Whether it is a load or a store, of any target, rather than a call or a barrier.
static inline bool lir_is_access(const LirFunction *fn, const LirInst *inst) {
    int flags = lir_op_info(fn, inst->op).flags;
    return flags & (LIR_READS | LIR_WRITES) && !(flags & LIR_FENCE);
}

// The bytes from the first that a LIR_LOAD or LIR_STORE may touch to the last, at vscale 1.
int lir_span(const LirInst *inst);

bool lir_objects_may_overlap(int a, int b);
bool lir_may_overlap(const LirInst *a, const LirInst *b);

// Whether all that `inner` may touch lies in the span of `outer`.
bool lir_lies_within(const LirInst *inner, const LirInst *outer);

// Of a LIR_LOAD or LIR_STORE.
static inline bool lir_has_predicate(const LirInst *access) {
    return access->count > (access->op == LIR_STORE ? 2 : 1);
}

// Whether a LIR_LOAD or LIR_STORE moves all of its span: it has no predicate, or one that is all true.
bool lir_moves_every_lane(const LirFunction *fn, const LirInst *access);

// What one instruction needs that does the work of two, where the second's bytes follow the first's.
static inline LirAccess lir_joined_access(LirAccess first, LirAccess second) {
    if (first.origin != second.origin || second.start != first.start + first.span) first.origin = NO_ORIGIN;
    first.span += second.span;
    return first;
}
