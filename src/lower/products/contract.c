// Contractions that no pattern took, and outer products.
//
// Each step of the reduction spreads both operands over the accumulator's shape and multiplies whole vectors, so that
// a repeated lane becomes an instruction "by lane". One reduction loop may instead stay a dimension of those vectors,
// and is then reduced at the end: that suits a matrix times a vector, and is the only way for a scalable loop.
// A contraction that is too large to unroll becomes loops over copies of its operands on the stack.
#include "lower/memory/access.h"
#include "lower/products/dot.h"
#include "lower/values/compute.h"
#include "lower/values/masks.h"
#include "lower/values/move.h"

enum { MAX_UNROLLED_PRODUCTS = 1 << 16, MAX_CARRIED_PARTS = 16, NO_LOOP = -1 };

// An operand, and the loop that each of its dimensions runs along.
typedef struct {
    Val val;
    int loops[MAX_RANK];
    Staged staged; // if the contraction is not unrolled
} Factor;

typedef struct {
    Contraction nest;
    Factor factors[2], acc, mask;
    Dot dot;
    int deep_loop; // the reduction loop along which a step takes `depth` places, or NO_LOOP
    int64_t depth;
    int loops[MAX_RANK + 1], rank; // of a step's vectors: the accumulator's, then the deep loop
} Plan;

static Val multiply_add(Lowering *l, CombiningKind kind, Val a, Val b, Val acc) {
    if (acc.type && has_floats(a.type) && kind == COMBINE_ADD) return APPLY(l, LIR_FMA, a, b, acc);
    Val product = combined(l, COMBINE_MUL, a, b);
    return acc.type ? combined(l, kind, acc, product) : product;
}

static Val promoted(Lowering *l, Val val, const Type *element) {
    const Type *type = with_element(l->ctx, val.type, element);
    if (has_floats(val.type))
        return has_floats(element) ? to_format(l, val, element->format) : floats_to_ints(l, val, type, EXTEND_SIGN);
    return has_floats(element) ? ints_to_floats(l, val, element->format, EXTEND_SIGN)
                               : resized(l, val, type, EXTEND_SIGN);
}

static Factor factor_of(Val val, const AffineMap *map) {
    Factor factor = {val};
    for (int d = 0; d < rank_of(val.type); d++) factor.loops[d] = map ? affine_result_dim(map, d) : d;
    return factor;
}

static int dim_of(const Factor *factor, int loop) {
    for (int d = 0; d < rank_of(factor->val.type); d++)
        if (factor->loops[d] == loop) return d;
    return REPEATED;
}

static bool is_reduction(const Plan *plan, int loop) { return plan->nest.reductions >> loop & 1; }

// The loop that is contiguous in an operand.
static int last_loop(const Factor *factor) {
    const Type *type = factor->val.type;
    for (int d = rank_of(type) - 1; d >= 0; d--)
        if (!is_unit_dim(type, d)) return factor->loops[d];
    return NO_LOOP;
}

static const Type *step_type(Lowering *l, const Plan *plan, const Type *element, int64_t depth) {
    int64_t shape[MAX_RANK + 1];
    uint64_t scalable = 0;
    for (int d = 0; d < plan->rank; d++) {
        shape[d] = plan->loops[d] == plan->deep_loop ? depth : plan->nest.sizes[plan->loops[d]];
        scalable |= (plan->nest.scalable >> plan->loops[d] & 1) << d;
    }
    return vector_type(l->ctx, (Ints){shape, plan->rank}, scalable, scalar_of(element));
}

static Val spread_over_step(Lowering *l, const Plan *plan, const Factor *factor, const int64_t *place) {
    int along[MAX_RANK + 1];
    int64_t offsets[MAX_RANK];
    for (int d = 0; d < plan->rank; d++) along[d] = dim_of(factor, plan->loops[d]);
    for (int d = 0; d < rank_of(factor->val.type); d++) offsets[d] = place[factor->loops[d]];
    return rearranged(l, factor->val, step_type(l, plan, factor->val.type, plan->depth), along, offsets);
}

// Puts the loops that steps go along first, so that an operand is transposed once, and while its lanes are narrow.
static void put_in_step_order(Lowering *l, const Plan *plan, Factor *factor) {
    const Type *type = factor->val.type;
    int64_t order[MAX_RANK];
    int count = 0;
    for (int d = 0; d < type->rank; d++)
        if (is_reduction(plan, factor->loops[d]) && factor->loops[d] != plan->deep_loop) order[count++] = d;
    for (int d = 0; d < plan->rank; d++)
        if (dim_of(factor, plan->loops[d]) != REPEATED) order[count++] = dim_of(factor, plan->loops[d]);
    if (type->scalable || count < type->rank) return;
    Factor old = *factor;
    for (int d = 0; d < count; d++) factor->loops[d] = old.loops[order[d]];
    factor->val = transposed(l, old.val, (Ints){order, count});
}

// Pads the factors with zeros to whole groups, as bytes.
static void prepare_for_dots(Lowering *l, Plan *plan, int loop) {
    plan->nest.sizes[loop] = round_up(plan->nest.sizes[loop], plan->dot.group);
    for (Factor *factor = plan->factors; factor < plan->factors + 2; factor++) {
        Val bytes = dot_bytes(l, plan->dot, factor != plan->factors, factor->val);
        Val zeros = constant_val(l, with_dim_size(l->ctx, bytes.type, dim_of(factor, loop), plan->nest.sizes[loop]), 0);
        factor->val = overwritten(l, zeros, bytes, NULL, true);
    }
}

// The reduction loop that is contiguous in an operand, or failing that the longest.
static int best_reduction_loop(const Plan *plan) {
    int best = NO_LOOP;
    for (int loop = 0; loop < plan->nest.loop_count; loop++)
        if (is_reduction(plan, loop) && (best == NO_LOOP || plan->nest.sizes[loop] > plan->nest.sizes[best]))
            best = loop;
    for (int i = 1; i >= 0; i--) {
        int loop = last_loop(&plan->factors[i]);
        if (loop != NO_LOOP && is_reduction(plan, loop) && plan->nest.sizes[loop] >= 4) best = loop;
    }
    return best;
}

// Whether to multiply along `loop`, `depth` lanes to a register, and to add up each register's lanes afterwards.
// That spares a transposition. It pays if that would serve few products, or if a loop can put off the adding.
static bool goes_deep(Lowering *l, const Plan *plan, int loop, const Type *acc, int depth) {
    const Factor *a = &plan->factors[0], *b = &plan->factors[1];
    int64_t size = plan->nest.sizes[loop];
    if (depth == plan->dot.group || last_loop(a) != loop || last_loop(b) != loop ||
        lane_count(acc) * size > MAX_LOWERED_LANES)
        return false;
    bool is_lopsided =
        min64(a->val.type->lanes, b->val.type->lanes) == size || lane_count(acc) < depth / plan->dot.group;
    bool is_carried = !op_operand(l->op, CONTRACT_ACC)->op && lane_count(acc) <= MAX_CARRIED_PARTS;
    return is_lopsided || (is_carried && plan->dot.group > 1 && size % depth == 0);
}

static void plan_reduction(Lowering *l, Plan *plan, int loop, const Type *acc) {
    Factor *a = &plan->factors[0], *b = &plan->factors[1];
    bool may_dot = plan->nest.kind == COMBINE_ADD && !plan->mask.val.type && dim_of(a, loop) != REPEATED &&
                   dim_of(b, loop) != REPEATED;
    if (may_dot) plan->dot = choose_dot(l, a->val, b->val);
    int per_register = tightest_layout(l, flat_type(l, 2, false, acc)).per_register;
    int depth = plan->dot.group * per_register;
    bool is_deep = goes_deep(l, plan, loop, acc, depth);
    if (!is_deep && plan->dot.group == 2) plan->dot.group = 1; // by lane, widening multiplications do as well
    if (plan->dot.group > 1) prepare_for_dots(l, plan, loop);
    if (!is_deep && plan->dot.group == 1) return;
    plan->deep_loop = loop;
    plan->depth = plan->dot.group;
    if (is_deep) plan->depth = plan->nest.sizes[loop] % depth ? plan->nest.sizes[loop] : depth;
}

static void plan_steps(Lowering *l, Plan *plan, const Type *acc) {
    const Contraction *nest = &plan->nest;
    if (nest->reductions && !nest->scalable) plan_reduction(l, plan, best_reduction_loop(plan), acc);
    if (nest->scalable & nest->reductions) {
        plan->deep_loop = __builtin_ctzll(nest->scalable & nest->reductions);
        plan->depth = nest->sizes[plan->deep_loop];
    }
    int across = plan->rank ? plan->loops[plan->rank - 1] : NO_LOOP;
    if (plan->deep_loop != NO_LOOP) plan->loops[plan->rank++] = plan->deep_loop;
    for (Factor *factor = plan->factors; factor < plan->factors + 2 && plan->dot.group == 1; factor++) {
        if (dim_of(factor, across) != REPEATED) put_in_step_order(l, plan, factor);
        factor->val = settled(l, factor->val);
    }
}

// Moves `place` on to the next step; false after the last.
static bool next_step(const Plan *plan, int64_t *place) {
    for (int loop = plan->nest.loop_count - 1; loop >= 0; loop--) {
        if (!is_reduction(plan, loop)) continue;
        place[loop] += loop == plan->deep_loop ? plan->depth : 1;
        if (place[loop] < plan->nest.sizes[loop]) return true;
        place[loop] = 0;
    }
    return false;
}

static Val unrolled(Lowering *l, Plan *plan) {
    Val acc = plan->acc.val;
    plan_steps(l, plan, acc.type);

    CombiningKind kind = plan->nest.kind;
    const Type *partial_type = step_type(l, plan, acc.type, plan->depth / plan->dot.group);
    bool is_deep = partial_type->lanes > lane_count(acc.type) || partial_type->scalable > acc.type->scalable;
    Val partial = is_deep ? NO_VAL : retyped(l, acc, partial_type);
    if (is_deep && (plan->dot.group > 1 || plan->mask.val.type)) partial = neutral_val(l, kind, partial_type);
    int64_t place[MAX_RANK] = {0};
    do {
        Val a = spread_over_step(l, plan, &plan->factors[0], place);
        Val b = spread_over_step(l, plan, &plan->factors[1], place);
        Val next = plan->dot.group > 1 ? add_dots(l, plan->dot, a, b, partial) : multiply_add(l, kind, a, b, partial);
        partial = plan->mask.val.type ? chosen(l, spread_over_step(l, plan, &plan->mask, place), next, partial) : next;
    } while (next_step(plan, place));
    if (!is_deep) return retyped(l, partial, acc.type);
    return combined(l, kind, acc, retyped(l, reduced(l, kind, partial, 1ULL << (plan->rank - 1)), acc.type));
}

static Address place_of(Lowering *l, const Factor *factor, const LirValue *indices) {
    LirValue lane = word(l, 0);
    for (int d = 0; d < rank_of(factor->val.type); d++)
        lane = word_add(l, lane, word_mul(l, indices[factor->loops[d]], dim_stride(l, factor->val.type, d)));
    return staged_address(l, factor->staged, lane);
}

// The loops around a row of the accumulator, which runs along `across` if that is a loop.
typedef struct {
    const Plan *plan;
    int across;
    const Type *row;
    LirValue indices[MAX_RANK];
} Rows;

static Val load_row(Lowering *l, const Rows *rows, const Factor *factor) {
    const Type *element = scalar_of(factor->val.type), *type = with_element(l->ctx, rows->row, element);
    Address place = place_of(l, factor, rows->indices);
    return dim_of(factor, rows->across) == REPEATED ? broadcast_val(l, load_dense(l, element, place), type)
                                                    : load_dense(l, type, place);
}

static void update_rows(Lowering *l, Rows *rows, int loop) {
    const Plan *plan = rows->plan;
    if (loop == rows->across) rows->indices[loop++] = word(l, 0);
    if (loop < plan->nest.loop_count) {
        Loop counted;
        begin_count(l, &counted, scaled(l, plan->nest.sizes[loop], plan->nest.scalable >> loop & 1), (Vals){0});
        rows->indices[loop] = counted.index;
        update_rows(l, rows, loop + 1);
        end_loop(l, &counted, (Vals){0});
        return;
    }
    Val a = load_row(l, rows, &plan->factors[0]), b = load_row(l, rows, &plan->factors[1]);
    Val acc = load_row(l, rows, &plan->acc);
    Val next = multiply_add(l, plan->nest.kind, a, b, acc);
    if (plan->mask.val.type) next = chosen(l, load_row(l, rows, &plan->mask), next, acc);
    store_dense(l, next, place_of(l, &plan->acc, rows->indices));
}

static Val rolled(Lowering *l, Plan *plan) {
    const Type *type = plan->acc.val.type;
    bool has_rows = plan->rank && !plan->nest.scalable;
    Rows rows = {plan, has_rows ? plan->loops[plan->rank - 1] : NO_LOOP,
                 has_rows ? flat_type(l, last_dim_size(type), false, type) : scalar_of(type)};
    Factor *all[] = {&plan->factors[0], &plan->factors[1], &plan->acc, &plan->mask};
    for (int i = 0; i < COUNT_OF(all) && all[i]->val.type; i++) {
        if (all[i] != &plan->acc) put_in_step_order(l, plan, all[i]);
        all[i]->staged = stage_empty(l, NULL, all[i]->val.type);
        store_dense(l, all[i]->val, all[i]->staged.address);
    }
    update_rows(l, &rows, 0);
    return unstage(l, plan->acc.staged);
}

static Val contract(Lowering *l) {
    Plan *plan = NEW(l->arena, Plan);
    *plan = (Plan){contraction_of(l->op), .dot.group = 1, .deep_loop = NO_LOOP, .depth = 1};
    Contraction *nest = &plan->nest;
    plan->acc = factor_of(operand(l, CONTRACT_ACC), nest->maps[CONTRACT_ACC]);
    for (int i = 0; i < 2; i++)
        plan->factors[i] = factor_of(promoted(l, operand(l, i), scalar_of(result_type(l))), nest->maps[i]);
    if (outer_mask(l)) plan->mask = factor_of(val_of(l, outer_mask(l)), NULL);

    // Whatever their iterators are called, the loops that the result lacks are the ones that are reduced.
    nest->reductions = low_mask(nest->loop_count);
    for (; plan->rank < rank_of(result_type(l)); plan->rank++) {
        plan->loops[plan->rank] = plan->acc.loops[plan->rank];
        nest->reductions &= ~(1ULL << plan->loops[plan->rank]);
    }
    int64_t products = 1;
    for (int loop = 0; loop < nest->loop_count && products <= MAX_UNROLLED_PRODUCTS; loop++)
        products *= nest->sizes[loop];
    bool has_step_type = nest->loop_count < MAX_RANK && (!nest->scalable || is_power_of_two(nest->scalable));
    return products <= MAX_UNROLLED_PRODUCTS && has_step_type ? unrolled(l, plan) : rolled(l, plan);
}

static Val outer_product(Lowering *l) {
    const Type *type = result_type(l);
    Val acc = named_operand(l, "acc");
    Val a = rearranged(l, settled(l, operand(l, 0)), type, (int[]){0, REPEATED}, NULL);
    Val result = multiply_add(l, combining_kind(l), a, broadcast_val(l, operand(l, 1), type), acc);
    return acc.type && outer_mask(l) ? chosen(l, val_of(l, outer_mask(l)), result, acc) : result;
}

bool lower_contraction(Lowering *l, int kind) {
    switch (kind) {
    case VECTOR_CONTRACT: return set_result(l, contract(l));
    case VECTOR_OUTERPRODUCT: return set_result(l, outer_product(l));
    default: return false;
    }
}
