// scf.for and affine.for. One loop may become, from the outside in:
//
//   if its accumulators overlap nothing:     load them                    accumulators.h
//     the trips whose tiles are whole        unrolled, if they are few    split.h
//     the trips that are left                mostly one, and so no loop
//     store the accumulators
//   else: the loop as it was written
#include "lir/analysis/sums.h"
#include "lower/flow/split.h"
#include "lower/flow/survey.h"
#include "lower/memory/accumulators.h"
#include "lower/values/registers.h"

// Each split doubles the code within, so only the innermost loops of a nest are split: enough for the three of a
// matrix product and a batch. The weight bounds all the copies together.
enum { MAX_SPLIT_DEPTH = 4, MAX_SPLIT_WEIGHT = 32768 };

// A loop, or a run of its trips.
typedef struct {
    ForLoop loop;
    BodySurvey survey;
    const TileEdges *whole; // that are known to be far enough in these trips, or NULL
} Trips;

Vals lower_trip(Lowering *l, ForLoop loop, LirValue index, Vals carried) {
    Value *counter = loop.body->arguments.at[0];
    bind_value(l, counter, val_of_registers(l, counter->type, (Layout){LIR_I64, 1}, &index, loop.extension));
    return lower_block(l, loop.body, carried);
}

static Vals lower_one_of(Lowering *l, const Trips *trips, LirValue index, Vals carried) {
    const LirAssumption *outside = l->builder.assumed;
    if (trips->whole) assume_whole_trip(l, trips->whole, index);
    Vals next = lower_trip(l, trips->loop, index, carried);
    l->builder.assumed = outside;
    return next;
}

// How many there are, if they are to be unrolled; else UNKNOWN_TRIPS.
static int64_t unrolled_count(Lowering *l, const Trips *trips) {
    Bounds bounds = trips->loop.bounds;
    int64_t lower, upper, step;
    if (!is_known(l, bounds.lower, &lower) || !is_known(l, bounds.upper, &upper) || !is_known(l, bounds.step, &step))
        return UNKNOWN_TRIPS;
    if (trips->loop.extension == EXTEND_SIGN && upper <= lower) return 0;
    int64_t count = trip_count(lower, upper, step);
    if (count == UNKNOWN_TRIPS) return count;
    return is_worth_unrolling(l, trips->loop.body, trips->survey, count) ? count : UNKNOWN_TRIPS;
}

// How far the upper bound can lie above `start`, which is not negative; or INT64_MAX.
static int64_t most_left(Lowering *l, const Trips *trips, LirValue start) {
    bool cannot_wrap = lir_facts_here(&l->builder, start).low >= 0 && trips->loop.extension == EXTEND_SIGN;
    return cannot_wrap ? lir_difference_here(&l->builder, trips->loop.bounds.upper, start).high : INT64_MAX;
}

static bool is_one_step_at_most(Lowering *l, const Trips *trips, int64_t distance) {
    return distance < INT64_MAX && distance <= lir_facts_here(&l->builder, trips->loop.bounds.step).low;
}

// The upper bound is at most `distance` above the lower, and that is no more than a step.
static Vals lower_lone_trip(Lowering *l, const Trips *trips, int64_t distance, Vals carried) {
    Bounds bounds = trips->loop.bounds;
    LirValue runs = word_compare(l, LIR_SLT, bounds.lower, bounds.upper);
    if (distance <= 0 || runs == truth(l, false)) return carried;
    if (runs == truth(l, true)) return lower_one_of(l, trips, bounds.lower, carried);

    const LirAssumption *outside = l->builder.assumed;
    Label trip = {0};
    Label after = {0};
    branch(l, runs, &trip, (Vals){0}, &after, carried);
    enter(l, &trip);
    lir_assume(&l->builder, word_sub(l, bounds.upper, bounds.lower), 1, distance);
    jump(l, &after, lower_one_of(l, trips, bounds.lower, carried));
    l->builder.assumed = outside;
    return enter(l, &after);
}

static Vals lower_trips(Lowering *l, const Trips *trips, Vals carried) {
    Bounds bounds = trips->loop.bounds;
    int64_t count = unrolled_count(l, trips);
    for (int64_t trip = 0; trip < count; trip++)
        carried = lower_one_of(l, trips, word_add(l, bounds.lower, word_times(l, bounds.step, trip)), carried);
    if (count >= 0) return carried;

    int64_t distance = most_left(l, trips, bounds.lower);
    if (is_one_step_at_most(l, trips, distance)) return lower_lone_trip(l, trips, distance, carried);
    Loop loop;
    begin_loop(l, &loop, bounds, trips->loop.extension == EXTEND_SIGN ? LIR_SLT : LIR_ULT, carried);
    return end_loop(l, &loop, lower_one_of(l, trips, loop.index, loop.carried));
}

// The first value of the counter that is not below `end`.
static LirValue first_trip_from(Lowering *l, Bounds bounds, LirValue end) {
    LirValue beyond = word_op(l, LIR_SMAX, word_add(l, end, word_plus(l, bounds.step, -1)), bounds.lower);
    LirValue steps = word_op(l, LIR_UDIV, word_sub(l, beyond, bounds.lower), bounds.step);
    return word_add(l, bounds.lower, word_mul(l, steps, bounds.step));
}

// How far the upper bound can lie above the first trip from `end`, if there is one such trip at most; else INT64_MAX.
static int64_t reach_of_last_trip(Lowering *l, Bounds bounds, LirValue end) {
    LirValue left = word_sub(l, bounds.upper, end);
    IntFacts facts = lir_facts_here(&l->builder, left);
    bool cannot_wrap = lir_facts_here(&l->builder, bounds.lower).low >= 0 && facts.low >= 0;
    if (!cannot_wrap || word_compare(l, LIR_SLE, left, bounds.step) != truth(l, true)) return INT64_MAX;
    LirValue distance = word_sub(l, bounds.upper, first_trip_from(l, bounds, end));
    return min64(facts.high, lir_facts_here(&l->builder, distance).high);
}

static Vals lower_split(Lowering *l, const Trips *all, const TileEdges *edges, Vals carried) {
    Bounds bounds = all->loop.bounds;
    LirValue end = end_of_whole_trips(l, edges, bounds);
    int64_t reach = reach_of_last_trip(l, bounds, end);

    Trips whole = *all;
    whole.whole = edges;
    whole.loop.bounds.upper = end;
    carried = lower_trips(l, &whole, carried);

    Trips rest = *all;
    rest.loop.bounds.lower = first_trip_from(l, bounds, end);
    return reach == INT64_MAX ? lower_trips(l, &rest, carried) : lower_lone_trip(l, &rest, reach, carried);
}

static Vals lower_fast(Lowering *l, const Trips *all, const TileEdges *edges, Vals carried) {
    return edges->count ? lower_split(l, all, edges, carried) : lower_trips(l, all, carried);
}

// Memory that overlaps is rare, so this is kept small, and nothing is worked out for it beforehand.
static Vals lower_as_written(Lowering *l, const Trips *all, Vals carried) {
    LirFunction *fn = l->builder.fn;
    int first_block = l->builder.block;
    l->keeps_loops_plain = true;
    carried = lower_trips(l, all, carried);
    l->keeps_loops_plain = false;
    for (int b = first_block; b < fn->blocks.count; b++) fn->blocks.at[b].is_rare = true;
    return carried;
}

static Vals lower_with_accumulators(Lowering *l, const Trips *all, const TileEdges *edges, Accumulators *accumulators,
                                    Vals inits) {
    Bounds bounds = all->loop.bounds;
    const LirAssumption *outside = l->builder.assumed;
    Label after = {0};
    Label overlapping = {0};

    // A loop that never runs may not touch them.
    LirValue runs = word_compare(l, all->loop.extension == EXTEND_SIGN ? LIR_SLT : LIR_ULT, bounds.lower, bounds.upper);
    go_on_if(l, runs, &after, inits);
    assume_condition(l, runs, true);
    go_on_if(l, accumulators->are_apart, &overlapping, (Vals){0});

    load_accumulators(l, accumulators);
    Vals results = lower_fast(l, all, edges, inits);
    store_accumulators(l, accumulators);
    jump(l, &after, results);

    if (overlapping.arrivals.count) {
        enter(l, &overlapping);
        jump(l, &after, lower_as_written(l, all, inits));
    }
    l->builder.assumed = outside;
    return enter(l, &after);
}

static bool may_split(Lowering *l, const Trips *all) {
    BodySurvey survey = all->survey;
    if (!survey.has_bounds || survey.is_convergent || all->loop.extension != EXTEND_SIGN) return false;
    IntFacts step = lir_facts_here(&l->builder, all->loop.bounds.step);
    if (step.low <= 0 || step.high > INT32_MAX) return false;

    // A step that is a multiple of vscale goes with predicates, which cost little unless each trip makes several.
    // Its whole trips end at a division, which would not leave the outer loops if they made the start, as a sparse
    // row's.
    bool has_fixed_start = is_known(l, all->loop.bounds.lower, &(int64_t){0});
    bool gains_with_vscale = !survey.loop_depth && survey.has_several_predicates && has_fixed_start;
    if (!facts_are_exact(step) && !gains_with_vscale) return false;
    return survey.loop_depth < MAX_SPLIT_DEPTH && survey.weight << (survey.loop_depth + 1) <= MAX_SPLIT_WEIGHT;
}

static bool may_accumulate(const Trips *all) {
    return all->survey.has_writes && all->survey.loop_depth < MAX_SPLIT_DEPTH && may_write_one_place(all->loop.body);
}

Vals lower_for(Lowering *l, ForLoop loop, Vals inits) {
    Trips all = {loop, survey_of(l, loop.body->region)};
    int64_t count = unrolled_count(l, &all);
    bool is_plain = l->rehearsal || l->keeps_loops_plain || all.survey.weight >= TOO_HEAVY;
    bool has_one_trip = count == 0 || count == 1 || is_one_step_at_most(l, &all, most_left(l, &all, loop.bounds.lower));
    if (is_plain || has_one_trip) return lower_trips(l, &all, inits);
    bool splits = count < 0 && may_split(l, &all);
    bool accumulates = may_accumulate(&all);
    if (!splits && !accumulates) return lower_trips(l, &all, inits);

    Rehearsal *rehearsal = rehearse(l, loop, inits);
    TileEdges edges = splits ? find_tile_edges(l, rehearsal) : (TileEdges){0};
    Accumulators *accumulators = accumulates ? find_accumulators(l, rehearsal) : NULL;
    end_rehearsal(l, rehearsal);
    if (accumulators && all.survey.is_convergent && accumulators->are_apart != truth(l, true)) accumulators = NULL;
    if (accumulators) return lower_with_accumulators(l, &all, &edges, accumulators, inits);
    return lower_fast(l, &all, &edges, inits);
}
