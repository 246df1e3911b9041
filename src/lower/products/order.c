// A sum may take its products in any order, so it takes them as the larger factor has them in its registers.
//
//   nibbles of a row     w0 w1 | w2 w3 | ...     are unpacked to     w0 w2 w4 ...     and     w1 w3 w5 ...
//
// To put those in order again would take shuffles for every row. The other factor is shuffled instead, once.
#include <stdlib.h>

#include "lower/products/product.h"
#include "lower/values/origins.h"

static int larger_side(const SumOfProducts *p) {
    return lane_count(p->factors[1].val.type) >= lane_count(p->factors[0].val.type);
}

LoopList reduction_loops(const SumOfProducts *p) {
    const Factor *larger = &p->factors[larger_side(p)];
    LoopList loops = {0};
    for (int loop = 0; loop < p->loop_count; loop++)
        if (is_reduction(p, loop) && !runs_along(larger, loop)) add_loop(&loops, loop);
    for (int d = 0; d < larger->loops.count; d++) {
        int loop = larger->loops.at[d];
        if (loop != NO_LOOP && is_reduction(p, loop)) add_loop(&loops, loop);
    }
    return loops;
}

typedef struct {
    int64_t place; // in the registers
    int index;     // along the loop
} PlacedLane;

// Fields that share bytes are unpacked into one register for each position in the byte.
static int64_t place_of(Lane lane) { return (int64_t)lane.value << 16 | lane.at % 8 << 8 | lane.at; }

static int by_place(const void *first, const void *second) {
    const PlacedLane *a = first;
    const PlacedLane *b = second;
    if (a->place == b->place) return a->index - b->index;
    return a->place < b->place ? -1 : 1;
}

static Val in_order(Lowering *l, const Factor *factor, int loop, const PlacedLane *order) {
    const Type *type = factor->val.type;
    int dim = dim_of(factor, loop);
    int apart = 1;
    for (int d = dim + 1; d < type->rank; d++) apart *= (int)type->shape[d];

    Val result = new_lanes(l, type);
    for (int i = 0; i < lane_count(type); i++) {
        int index = i / apart % (int)type->shape[dim];
        result.lanes[i] = factor->val.lanes[i + (order[index].index - index) * apart];
    }
    return result;
}

bool follow_registers(Lowering *l, SumOfProducts *p) {
    const Factor *larger = &p->factors[larger_side(p)];
    LoopList reductions = reduction_loops(p);
    if (p->scalable || p->mask.val.type || !reductions.count) return false;
    int loop = reductions.at[reductions.count - 1];
    if (!runs_along(&p->factors[0], loop) || !runs_along(&p->factors[1], loop)) return false;

    int count = (int)p->sizes[loop];
    Val first_row = traced(l, factor_along(l, p, larger, &(LoopList){1, {loop}}, NULL));
    PlacedLane *order = NEW_ARRAY(l->arena, PlacedLane, count);
    bool is_in_order = true;
    for (int i = 0; i < count; i++) {
        order[i] = (PlacedLane){place_of(first_row.lanes[i]), i};
        is_in_order &= i == 0 || order[i - 1].place <= order[i].place;
    }
    if (is_in_order) return false;

    qsort(order, (size_t)count, sizeof *order, by_place);
    for (int side = 0; side < 2; side++) p->factors[side].val = in_order(l, &p->factors[side], loop, order);
    return true;
}
