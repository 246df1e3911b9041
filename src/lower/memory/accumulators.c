#include "lower/memory/accumulators.h"

#include "lir/analysis/memory.h"
#include "lower/memory/memref.h"
#include "lower/memory/overlap.h"
#include "lower/values/whole_rows.h"

// Twice the vector registers: what is spilled of that costs no more than it did in its memref.
enum { MAX_ACCUMULATED_BYTES = 1024 };

// The quick look

static bool follows_counter(const Value *value, const Block *body, int depth) {
    enum { MAX_DEPTH = 3 };
    if (value == body->arguments.at[0]) return true;
    const Op *op = value->op;
    bool is_address = value->type->kind == TYPE_MEMREF || value->type->kind == TYPE_INDEX;
    if (!op || !is_address || depth == MAX_DEPTH) return false;
    for (int i = 0; i < op->operand_count; i++)
        if (follows_counter(op_operand(op, i), body, depth + 1)) return true;
    return false;
}

static bool may_write_one_place_in(const Block *block, const Block *body) {
    for_each_op (op, block) {
        for (int i = 0; i < op->region_count; i++)
            if (op_body(op, i) && may_write_one_place_in(op_body(op, i), body)) return true;
        bool takes_memref = false;
        bool moves = false;
        for (int i = 0; i < op->operand_count && !op->result_count; i++) {
            takes_memref |= op_operand(op, i)->type->kind == TYPE_MEMREF;
            moves |= follows_counter(op_operand(op, i), body, 0);
        }
        if (takes_memref && !moves) return true;
    }
    return false;
}

bool may_write_one_place(const Block *body) { return may_write_one_place_in(body, body); }

// Gathering the accesses of each place

static bool is_invariant_tile(const Lowering *l, const Rehearsal *rehearsal, const Tile *tile) {
    bool holds = is_invariant(l, rehearsal, tile->start.base) && !tile->mask.type && !tile->start.is_volatile;
    for (int d = 0; d < tile_rank(tile); d++)
        holds &= is_invariant(l, rehearsal, tile->strides[d]) && is_invariant(l, rehearsal, tile->bounds[d]);
    return holds;
}

static bool are_same_tile(const Tile *a, const Tile *b) {
    bool holds = a->type == b->type && a->is_one_element == b->is_one_element && !a->mask.type && !b->mask.type &&
                 a->start.base == b->start.base && a->start.offset == b->start.offset;
    for (int d = 0; holds && d < tile_rank(a); d++)
        holds = a->strides[d] == b->strides[d] && a->bounds[d] == b->bounds[d];
    return holds;
}

static Accumulator *accumulator_at(Accumulators *all, const Tile *tile) {
    for (Accumulator *known = all->at; known < all->at + all->count; known++)
        if (are_same_tile(known->tile, tile)) return known;
    return NULL;
}

static bool has_op(const Accumulator *accumulator, const Op *op) {
    for (int i = 0; i < accumulator->ops.count; i++)
        if (accumulator->ops.at[i] == op) return true;
    return false;
}

static void gather_places(Lowering *l, const Rehearsal *rehearsal, Accumulators *all) {
    int64_t bytes = 0;
    for (const TileAccess *access = rehearsal->accesses.at; access < rehearsal->accesses.at + rehearsal->accesses.count;
         access++) {
        const Tile *tile = access->tile;
        if (!access->is_write || !is_invariant_tile(l, rehearsal, tile) || accumulator_at(all, tile)) continue;
        bytes += dense_bytes(tile->type);
        if (all->count == MAX_ACCUMULATORS || bytes > MAX_ACCUMULATED_BYTES) break;
        all->at[all->count++] = (Accumulator){tile};
    }
    for (const TileAccess *access = rehearsal->accesses.at; access < rehearsal->accesses.at + rehearsal->accesses.count;
         access++) {
        Accumulator *accumulator = accumulator_at(all, access->tile);
        if (!accumulator) continue;
        if (!has_op(accumulator, access->op)) array_push(l->arena, &accumulator->ops, access->op);
        accumulator->is_read |= !access->is_write;
        if (access->is_write && !accumulator->is_always_written)
            accumulator->is_always_written = runs_on_every_trip(l, rehearsal, access->block);
    }
}

// An op that was unrolled or inlined may reach other places too, and then cannot be sent to one slot.
static bool has_its_ops_to_itself(const Rehearsal *rehearsal, const Accumulator *accumulator) {
    for (const TileAccess *access = rehearsal->accesses.at; access < rehearsal->accesses.at + rehearsal->accesses.count;
         access++)
        if (has_op(accumulator, access->op) && !are_same_tile(access->tile, accumulator->tile)) return false;
    return true;
}

static void keep_if(Accumulators *all, const bool *is_kept) {
    int kept = 0;
    for (int i = 0; i < all->count; i++)
        if (is_kept[i]) all->at[kept++] = all->at[i];
    all->count = kept;
}

// What else the loop touches

typedef Array(int) Objects;

static void add_object(Lowering *l, Objects *objects, int object) {
    for (int i = 0; i < objects->count; i++)
        if (objects->at[i] == object) return;
    array_push(l->arena, objects, object);
}

static Objects other_objects(Lowering *l, const Rehearsal *rehearsal, Accumulators *all) {
    Objects objects = {0};
    const TileAccess *access = rehearsal->accesses.at;
    const TileAccess *end = access + rehearsal->accesses.count;
    for (LirValue value = rehearsal->first; value < rehearsal->end; value++) {
        while (access < end && access->end <= value) access++;
        const LirInst *inst = lir_inst(l->builder.fn, value);
        if (!lir_op_is(inst->op, LIR_READS | LIR_WRITES)) continue;
        if (access < end && access->first <= value && accumulator_at(all, access->tile)) continue;
        add_object(l, &objects, lir_is_access(l->builder.fn, inst) ? inst->access.object : ANY_OBJECT);
    }
    return objects;
}

// The condition under which nothing else touches one accumulator.
static LirValue is_alone(Lowering *l, const Accumulators *all, const Accumulator *accumulator, Objects others) {
    const Tile *tile = accumulator->tile;
    LirValue holds = has_distinct_lanes(l, tile);
    for (int i = 0; i < others.count; i++)
        holds = both(l, holds, objects_are_apart(l, tile->start.object, others.at[i]));
    for (const Accumulator *other = all->at; other < all->at + all->count; other++) {
        if (other == accumulator) continue;
        bool is_in_order = other < accumulator; // so that the two ask in the same words
        holds = both(l, holds, tiles_are_apart(l, is_in_order ? other->tile : tile, is_in_order ? tile : other->tile));
    }
    return holds;
}

Accumulators *find_accumulators(Lowering *l, const Rehearsal *rehearsal) {
    if (!rehearsal->accesses.count) return NULL;
    Accumulators *all = NEW(l->arena, Accumulators);
    gather_places(l, rehearsal, all);
    bool is_kept[MAX_ACCUMULATORS] = {0};
    for (int i = 0; i < all->count; i++)
        is_kept[i] =
            all->at[i].is_read && all->at[i].is_always_written && has_its_ops_to_itself(rehearsal, &all->at[i]);
    keep_if(all, is_kept);

    // One that is dropped becomes something else that the loop touches, so the rest are asked again.
    for (int asked = -1; asked != all->count; keep_if(all, is_kept)) {
        asked = all->count;
        if (!asked) return NULL;
        Objects others = other_objects(l, rehearsal, all);
        all->are_apart = truth(l, true);
        for (int i = 0; i < all->count; i++) {
            LirValue holds = is_alone(l, all, &all->at[i], others);
            is_kept[i] = holds != truth(l, false);
            all->are_apart = both(l, all->are_apart, holds);
        }
    }
    return all;
}

// Moving them

Val read_accumulator(Lowering *l, const Accumulator *accumulator) {
    return with_rows_cut(l, load_dense(l, accumulator->kept_as, accumulator->slot), accumulator->tile->type);
}

void write_accumulator(Lowering *l, const Accumulator *accumulator, Val val) {
    store_dense(l, with_rows_padded(l, val, accumulator->kept_as), accumulator->slot);
}

void load_accumulators(Lowering *l, Accumulators *accumulators) {
    for (Accumulator *each = accumulators->at; each < accumulators->at + accumulators->count; each++) {
        Val first = read_memory(l, each->tile, NO_VAL);
        each->kept_as = kept_type(l, first);
        each->slot = new_slot(l, dense_bytes(each->kept_as), MAX_VECTOR_BYTES, first.type->scalable);
        write_accumulator(l, each, first);
    }
    accumulators->outer = l->accumulators;
    l->accumulators = accumulators;
}

void store_accumulators(Lowering *l, const Accumulators *accumulators) {
    l->accumulators = accumulators->outer;
    for (const Accumulator *each = accumulators->at; each < accumulators->at + accumulators->count; each++)
        write_memory(l, each->tile, read_accumulator(l, each));
}

const Accumulator *accumulator_at_hand(const Lowering *l) {
    for (const Accumulators *all = l->accumulators; all; all = all->outer)
        for (const Accumulator *each = all->at; each < all->at + all->count; each++)
            if (has_op(each, l->op)) return each;
    return NULL;
}
