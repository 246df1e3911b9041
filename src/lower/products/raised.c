// A factor that was shifted down is left where it was, and the sum is shifted instead.
//
//   low = x << 4 >> 4,  high = x >> 4                  low16 = x << 4,  high16 = x & 0xf0
//   sum = low . a + high . b                   =>      sum = (low16 . a + high16 . b) >> 4
//
// A conversion to floats then takes over the last shift. The sum must have the bits to spare.
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/origins.h"

// With this many bytes of a factor to each sum, what is saved pays for shifting the sums.
enum { BYTES_WORTH_A_SHIFT = 16 };

enum { MAX_CHAIN = 16 }; // only bounds the time

// Whether every lane was shifted down by one distance; if so, the lanes before that.
static int distance_shifted(Lowering *l, Val val, Val *before) {
    Val operands[2];
    uint64_t distance;
    if (!is_made_by(l, val, LIR_ASHR, operands) || !is_splat(l, operands[1], &distance)) return 0;
    *before = operands[0];
    return distance < 8 ? (int)distance : 0;
}

// The accumulator times 2^distance, if that takes no instruction.
static Val raised_accumulator(Lowering *l, Val acc, int distance) {
    uint64_t bits;
    if (is_splat(l, acc, &bits) && !bits) return acc;
    Val before;
    if (distance_shifted(l, acc, &before) != distance) return NO_VAL;
    return facts_multiple(facts_about(l, before), 1U << distance) == 1U << distance ? before : NO_VAL;
}

static bool has_room(Lowering *l, const SumOfProducts *p) {
    enum { MOST_OF_ONE_PRODUCT = 128 * 255 };
    IntFacts acc = facts_about(l, p->acc.val);
    int64_t products = 1;
    for (int loop = 0; loop < p->loop_count; loop++)
        if (is_reduction(p, loop)) products *= p->sizes[loop];
    return max64(acc.high, -acc.low) + products * MOST_OF_ONE_PRODUCT <= INT32_MAX;
}

// Whether the sums go on, through more products and moves, to nothing but a conversion to floats.
static bool is_converted_later(const Op *op) {
    for (int steps = 0; steps < MAX_CHAIN; steps++) {
        if (op->kind == ARITH_SITOFP) return true;
        bool passes_sums = op->kind == VECTOR_CONTRACT || op->kind == VECTOR_MULTI_REDUCTION ||
                           op->kind == VECTOR_REDUCTION || only_picks_lanes(op);
        const Use *use = passes_sums ? op_result(op, 0)->uses : NULL;
        if (!use || use->next) return false;
        op = use->user;
    }
    return false;
}

int raise_factor(Lowering *l, SumOfProducts *p) {
    bool has_byte_dots = l->target->has_integer_vectors && !p->scalable && has_dots(l, p, 4);
    if (!has_byte_dots || !p->acc.val.type || !factors_as_bytes(l, p).fit) return 0;
    for (int side = 0; side < 2; side++) {
        Val factor = p->factors[side].val;
        if (!facts_fit(facts_about(l, factor), 7, true)) continue;
        int64_t sums = lane_count(type_along(l, p, &p->results, p->element));
        if (lane_count(factor.type) < BYTES_WORTH_A_SHIFT * sums && !is_converted_later(l->op)) continue;

        Val bytes = resized(l, traced(l, factor), with_ints(l, factor.type, 8), EXTEND_NONE);
        bytes = recut_lanes(l, bytes, bytes.type); // so that nibbles are extended, by shifts
        int distance = distance_shifted(l, bytes, &bytes);
        if (!distance) continue;
        SumOfProducts raised = *p;
        raised.acc.val = raised_accumulator(l, p->acc.val, distance);
        bytes = apply_where_they_lie(l, LIR_AND, bytes, ~low_mask(distance)); // it folds away where it changes nothing
        if (!raised.acc.val.type || !bytes.type || !has_room(l, &raised)) continue;
        raised.factors[side].val = resized(l, bytes, factor.type, EXTEND_SIGN);
        *p = raised;
        return distance;
    }
    return 0;
}
