// Follows a memref forward through views, selects, calls, yields and branches:
//
//   scf.for ... {                                   scf.while (%old = ...) ... do {
//     %m = scf.if ... { yield memref.alloca }         %m = memref.alloca
//   }                                                 scf.yield %m
//   dead when its trip ends                         }  outlives its trip
#include "lower/memory/lifetime.h"

#include "dialect/function.h"
#include "ir/dominance.h"

typedef struct {
    Arena *arena;
    const Op *maker;
    Table seen;                   // the values that may be this memref, or a view of it
    Array(const Value *) pending; // those whose uses are still to be looked at
} LifetimeSearch;

static void reach(LifetimeSearch *s, const Value *value) {
    if (value->type->kind != TYPE_MEMREF || map_get(&s->seen, value)) return;
    map_put(s->arena, &s->seen, value, s);
    array_push(s->arena, &s->pending, value);
}

// An op that is given the memref may hand it to its regions, and back as any result.
static void reach_through(LifetimeSearch *s, const Op *op) {
    for (int i = 0; i < op->result_count; i++) reach(s, op_result(op, i));
    for (int r = 0; r < op->region_count; r++) {
        const Block *entry = op_body(op, r);
        if (!entry) continue;
        for (int i = 0; i < entry->arguments.count; i++) reach(s, entry->arguments.at[i]);
    }
}

// The block directly in `region` that holds `op`, however deeply; or NULL.
static const Block *block_around(const Op *op, const Region *region) {
    while (op && op->block && op->block->region != region) op = op_parent(op);
    return op ? op->block : NULL;
}

// The blocks of the regions around the op at hand are numbered in reverse post-order. So a branch to the maker's block,
// or to an earlier one, may lead to the maker again.
static bool branches_back_to_maker(LifetimeSearch *s, const Use *use) {
    const Op *exit = use->user;
    const Block *around_maker = block_around(s->maker, exit->block->region);
    for (int i = 0; i < exit->successor_count; i++) {
        Uses passed = op_successor_operands(exit, i);
        bool is_passed_along = use >= passed.at && use < passed.at + passed.count;
        if (!is_passed_along) continue;
        const Block *target = op_successors(exit)[i];
        if (around_maker && target->number <= around_maker->number) return true;
        reach(s, target->arguments.at[use - passed.at]);
    }
    return false;
}

// Whether this end of a region hands its operands to the next trip of a loop that holds the maker.
static bool ends_trip_of_maker(const LifetimeSearch *s, const Op *exit) {
    const Op *loop = op_parent(exit);
    bool holds_maker = block_around(s->maker, exit->block->region);
    if (loop->kind == SCF_WHILE) {
        bool condition_holds_maker = block_around(s->maker, &op_regions(loop)[0]);
        return exit->kind == SCF_YIELD && (holds_maker || condition_holds_maker);
    }
    bool repeats = loop->kind == SCF_FOR || loop->kind == AFFINE_FOR || exit->kind == SCF_REDUCE;
    return repeats && holds_maker;
}

// If the use does not take the memref into a next trip, this reaches the values that it does go on to.
static bool passes_to_next_trip(LifetimeSearch *s, const Use *use) {
    const Op *user = use->user;
    if (!op_has(user, TERMINATOR)) {
        reach_through(s, user);
        return false;
    }
    if (user->successor_count) return branches_back_to_maker(s, use);
    if (is_function(op_parent(user))) return false;
    if (ends_trip_of_maker(s, user)) return true;
    reach_through(s, op_parent(user));
    return false;
}

bool may_outlive_its_trip(Lowering *l, const Value *memref) {
    ArenaMark mark = arena_mark(l->arena);
    LifetimeSearch s = {l->arena, memref->op};
    bool outlives = false;
    reach(&s, memref);
    while (s.pending.count && !outlives) {
        const Value *view = array_pop(&s.pending);
        for_each_use (use, view) outlives |= passes_to_next_trip(&s, use);
    }
    arena_release(l->arena, mark);
    return outlives;
}

// Views of views are followed this far.
enum { MAX_VIEW_DEPTH = 8 };

static bool is_only_accessed(const Value *view, int depth);

static bool only_accesses(const Op *user, int depth) {
    switch (user->kind) {
    case AFFINE_LOAD:
    case AFFINE_STORE:
    case AFFINE_VECTOR_LOAD:
    case AFFINE_VECTOR_STORE:
    case MEMREF_COPY:
    case MEMREF_DIM:
    case MEMREF_LOAD:
    case MEMREF_STORE:
    case VECTOR_GATHER:
    case VECTOR_LOAD:
    case VECTOR_MASKEDLOAD:
    case VECTOR_MASKEDSTORE:
    case VECTOR_STORE:
    case VECTOR_TRANSFER_READ:
    case VECTOR_TRANSFER_WRITE: return true;
    case MEMREF_CAST:
    case MEMREF_COLLAPSE_SHAPE:
    case MEMREF_EXPAND_SHAPE:
    case MEMREF_SUBVIEW:
    case VECTOR_TYPE_CAST: return depth < MAX_VIEW_DEPTH && is_only_accessed(op_result(user, 0), depth + 1);
    case MEMREF_DEALLOC: return depth == 0;
    default: return false;
    }
}

static bool is_only_accessed(const Value *view, int depth) {
    for_each_use (use, view)
        if (!only_accesses(use->user, depth)) return false;
    return true;
}

bool never_escapes(const Value *memref) { return is_only_accessed(memref, 0); }
