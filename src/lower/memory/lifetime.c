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
    Table seen;
    Array(const Value *) pending;
} Search;

static void reach(Search *s, const Value *value) {
    if (value->type->kind != TYPE_MEMREF || map_get(&s->seen, value)) return;
    map_put(s->arena, &s->seen, value, s);
    array_push(s->arena, &s->pending, value);
}

static void reach_arguments(Search *s, const Block *block) {
    for (int i = 0; block && i < block->arguments.count; i++) reach(s, block->arguments.at[i]);
}

// An op that is given the memref may hand it to its regions, and back as any result.
static void reach_through(Search *s, const Op *op) {
    for (int i = 0; i < op->result_count; i++) reach(s, op_result(op, i));
    for (int i = 0; i < op->region_count; i++) reach_arguments(s, op_body(op, i));
}

// The block directly in `region` that holds `op`, however deeply; or NULL.
static const Block *block_around(const Op *op, const Region *region) {
    while (op && op->block && op->block->region != region) op = op_parent(op);
    return op ? op->block : NULL;
}

// The blocks of the regions around the op at hand are numbered in reverse post-order.
static bool passes_to_next_trip(Search *s, const Use *use) {
    const Op *exit = use->user, *parent = op_parent(exit);
    const Block *around_maker = block_around(s->maker, exit->block->region);
    for (int i = 0; i < exit->successor_count; i++) {
        Uses passed = op_successor_operands(exit, i);
        if (use < passed.at || use >= passed.at + passed.count) continue;
        const Block *target = op_successors(exit)[i];
        if (around_maker && target->number <= around_maker->number) return true;
        reach(s, target->arguments.at[use - passed.at]);
    }
    if (exit->successor_count || is_function(parent)) return false;

    bool repeats = parent->kind == SCF_FOR || parent->kind == AFFINE_FOR || exit->kind == SCF_REDUCE;
    if (parent->kind == SCF_WHILE && exit->kind == SCF_YIELD) {
        repeats = true;
        if (!around_maker) around_maker = block_around(s->maker, &op_regions(parent)[0]);
    }
    if (repeats && around_maker) return true;
    reach_through(s, parent);
    return false;
}

bool may_outlive_its_trip(Lowering *l, const Value *memref) {
    ArenaMark mark = arena_mark(l->arena);
    Search s = {l->arena, memref->op};
    bool outlives = false;
    reach(&s, memref);
    while (s.pending.count && !outlives) {
        const Value *view = array_pop(&s.pending);
        for_each_use (use, view) {
            if (op_has(use->user, TERMINATOR))
                outlives |= passes_to_next_trip(&s, use);
            else
                reach_through(&s, use->user);
        }
    }
    arena_release(l->arena, mark);
    return outlives;
}
