#include "lower/flow/split.h"

#include "lir/analysis/facts.h"
#include "lir/analysis/sums.h"

// No tile is larger, and arithmetic on numbers up to this cannot overflow.
enum { MAX_TILE = 1 << 20 };

// Minima of minima are taken apart this far.
enum { MAX_NESTED_MINIMA = 3 };

static void add_edge(Lowering *l, TileEdges *edges, TileEdge edge) {
    for (TileEdge *known = edges->edges; known < edges->edges + edges->count; known++) {
        if (known->room != edge.room || known->pace != edge.pace) continue;
        known->least = word_op(l, LIR_SMAX, known->least, edge.least);
        return;
    }
    if (edges->count < MAX_EDGES) edges->edges[edges->count++] = edge;
}

static bool is_minimum_of_words(const LirInst *inst) {
    return (inst->op == LIR_SMIN || inst->op == LIR_UMIN) && lir_same_type(inst->type, LIR_I64);
}

static void wish_at_least(Lowering *l, const Rehearsal *rehearsal, TileEdges *edges, LirValue value, LirValue least,
                          int depth) {
    LirInst inst = *lir_inst(l->builder.fn, value);
    if (is_minimum_of_words(&inst)) {
        for (int i = 0; i < 2 && depth < MAX_NESTED_MINIMA; i++)
            wish_at_least(l, rehearsal, edges, inst.args[i], least, depth + 1);
        return;
    }
    LirSum room = lir_sum_of(l->builder.fn, value);
    uint64_t pace = -lir_factor_in(&room, rehearsal->index);
    if (!pace || pace > MAX_TILE) return;
    lir_add_sum(&room, pace, &(LirSum){.count = 1, .terms = {{rehearsal->index, 1}}});
    for (int i = 0; i < room.count; i++)
        if (!is_invariant(l, rehearsal, room.terms[i].value)) return;
    add_edge(l, edges, (TileEdge){lir_emit_sum(&l->builder, &room), least, (int64_t)pace});
}

// A constant, or a multiple of vscale.
static bool is_size_of_tile(Lowering *l, const Rehearsal *rehearsal, LirValue size) {
    if (!is_invariant(l, rehearsal, size)) return false;
    IntFacts facts = lir_word_facts(l->builder.fn, size);
    LirSum sum = lir_sum_of(l->builder.fn, size);
    bool is_scaled = sum.count == 1 && sum.terms[0].value == l->vscale;
    return (!sum.count || is_scaled) && facts.low > 0 && facts.high <= MAX_TILE;
}

TileEdges find_tile_edges(Lowering *l, const Rehearsal *rehearsal) {
    TileEdges edges = {0};
    for (LirValue value = rehearsal->first; value < rehearsal->end; value++) {
        LirInst inst = *lir_inst(l->builder.fn, value);
        if (!is_minimum_of_words(&inst) || is_invariant(l, rehearsal, value)) continue;
        for (int side = 0; side < 2; side++)
            if (is_size_of_tile(l, rehearsal, inst.args[side]))
                wish_at_least(l, rehearsal, &edges, inst.args[1 - side], inst.args[side], 0);
    }
    return edges;
}

// Whether a whole trip has room for a step, so that the counter cannot wrap after it.
static bool ends_a_step_early(Lowering *l, const TileEdges *edges, Bounds bounds) {
    for (const TileEdge *edge = edges->edges; edge < edges->edges + edges->count; edge++)
        if (edge->pace == 1 && word_compare(l, LIR_SGE, edge->least, bounds.step) == truth(l, true)) return true;
    return false;
}

// Neither the room nor the counter is negative in a whole trip, so nothing here or in the wishes wraps.
LirValue end_of_whole_trips(Lowering *l, const TileEdges *edges, Bounds bounds) {
    LirValue end = bounds.upper;
    for (const TileEdge *edge = edges->edges; edge < edges->edges + edges->count; edge++) {
        LirValue room = word_op(l, LIR_SMAX, edge->room, word(l, 0));
        LirValue last_room = word_plus(l, word_sub(l, room, edge->least), edge->pace);
        end = word_op(l, LIR_SMIN, end, word_op(l, LIR_SDIV, last_room, word(l, edge->pace)));
    }
    int64_t longest_step = lir_facts_here(&l->builder, bounds.step).high;
    LirValue limit = word(l, INT64_MAX - (longest_step - 1));
    if (!ends_a_step_early(l, edges, bounds)) end = word_op(l, LIR_SMIN, end, limit);
    LirValue starts_below_zero = word_compare(l, LIR_SLT, bounds.lower, word(l, 0));
    return word_select(l, starts_below_zero, bounds.lower, end);
}

void assume_whole_trip(Lowering *l, const TileEdges *edges, LirValue index) {
    for (const TileEdge *edge = edges->edges; edge < edges->edges + edges->count; edge++) {
        int64_t most = lir_facts_here(&l->builder, edge->room).high;
        int64_t least = lir_word_facts(l->builder.fn, edge->least).low;
        LirValue left = word_sub(l, edge->room, word_times(l, index, edge->pace));
        lir_assume(&l->builder, left, least, most);
        if (edge->least != word(l, least)) lir_assume(&l->builder, word_sub(l, left, edge->least), 0, most);
    }
}
