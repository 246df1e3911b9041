// From an op to its sum of products.
//
//   %p = arith.muli %a, %b : vector<4x8x16xi32>                  loops m, n and k; k is reduced
//   vector.multi_reduction <add>, %p, %acc [2]                   if %a was repeated along n, it runs along m and k
#include "dialect/llvm.h"
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/masks.h"
#include "lower/values/move.h"
#include "lower/values/origins.h"
#include "lower/values/spread.h"

Factor factor_of(Lowering *l, const Value *value, const int *loops) {
    Spread spread = spread_of(l, value);
    Factor factor = {spread.core, {rank_of(spread.core.type)}};
    for (int d = 0; d < factor.loops.count; d++) factor.loops.at[d] = NO_LOOP;
    for (int d = 0; d < rank_of(value->type); d++)
        if (spread.along[d] != REPEATED) factor.loops.at[spread.along[d]] = loops ? loops[d] : d;
    return factor;
}

// Floats stay narrow for as long as they can, since they may yet be transposed. A contraction extends with the sign.
static Val promoted(Lowering *l, Val val, const Type *element) {
    const Type *type = with_element(l->ctx, val.type, element);
    if (!has_floats(element))
        return has_floats(val.type) ? floats_to_ints(l, val, type, EXTEND_SIGN) : resized(l, val, type, EXTEND_SIGN);
    if (!has_floats(val.type)) return ints_to_floats(l, val, element->format, EXTEND_SIGN);
    if (width_of(val.type) >= width_of(element) || has_small_floats(val.type)) val = to_format(l, val, element->format);
    Val narrow;
    return is_made_by(l, val, LIR_FWIDEN, &narrow) ? narrow : val;
}

static bool finish(Lowering *l, SumOfProducts *p) {
    for (int side = 0; side < 2; side++) p->factors[side].val = promoted(l, p->factors[side].val, p->element);

    // Whatever a contraction's iterators are called, the loops that the result lacks are the ones that are reduced.
    p->reductions = low_mask(p->loop_count);
    for (int d = 0; d < p->results.count; d++) p->reductions &= ~(1ULL << p->results.at[d]);
    for (int loop = 0; loop < p->loop_count; loop++)
        if (p->sizes[loop] == 1 && !is_scalable_loop(p, loop)) p->reductions &= ~(1ULL << loop);

    const Value *mask = p->acc.val.type ? outer_mask(l) : NULL;
    Factor result = mask ? lower_masked_product(l, p, mask) : lower_product(l, p);
    int along[MAX_RANK];
    for (int d = 0; d < p->results.count; d++) along[d] = dim_of(&result, p->results.at[d]);
    return set_spread_result(l, (Spread){result.val, along});
}

// One loop for each dimension.
static SumOfProducts *new_product(Lowering *l, const Type *shape, CombiningKind kind) {
    SumOfProducts *p = NEW(l->arena, SumOfProducts);
    p->loop_count = shape->rank;
    memcpy(p->sizes, shape->shape, (size_t)shape->rank * sizeof *p->sizes);
    p->scalable = shape->scalable;
    p->kind = kind;
    p->element = scalar_of(result_type(l));
    return p;
}

static LoopList loops_of_map(const AffineMap *map) {
    LoopList loops = {0};
    for (int d = 0; d < map->results.count; d++) add_loop(&loops, affine_result_dim(map, d));
    return loops;
}

static bool lower_contract(Lowering *l) {
    Contraction nest = contraction_of(l->op);
    SumOfProducts *p = NEW(l->arena, SumOfProducts);
    *p = (SumOfProducts){nest.loop_count, .scalable = nest.scalable, .kind = nest.kind,
                         .element = scalar_of(result_type(l))};
    memcpy(p->sizes, nest.sizes, sizeof p->sizes);
    for (int side = 0; side < 2; side++) {
        LoopList loops = loops_of_map(nest.maps[side]);
        p->factors[side] = factor_of(l, op_operand(l->op, side), loops.at);
    }
    p->results = loops_of_map(nest.maps[CONTRACT_ACC]);
    p->acc = factor_of(l, op_operand(l->op, CONTRACT_ACC), p->results.at);
    return finish(l, p);
}

static bool lower_outer_product(Lowering *l) {
    SumOfProducts *p = new_product(l, result_type(l), combining_kind(l));
    for (int d = 0; d < p->loop_count; d++) add_loop(&p->results, d);
    for (int side = 0; side < 2; side++) p->factors[side] = factor_of(l, op_operand(l->op, side), &side);
    if (op_value(l->op, "acc")) p->acc = factor_of(l, op_value(l->op, "acc"), NULL);
    return finish(l, p);
}

bool lower_contraction(Lowering *l, int kind) {
    switch (kind) {
    case VECTOR_CONTRACT: return lower_contract(l);
    case VECTOR_OUTERPRODUCT: return lower_outer_product(l);
    default: return false;
    }
}

// Products that are then summed

// The operands of the op that made it, which serves scalable vectors too.
static bool find_factors_by_op(Lowering *l, const Value *terms, Factor *factors) {
    const Op *op = terms->op;
    int kind = op ? op_meaning(op) : 0;
    if (kind != ARITH_MULI && (kind != ARITH_MULF || !(op_fast_math(op) & FAST_CONTRACT))) return false;
    for (int side = 0; side < 2; side++) factors[side] = factor_of(l, op_operand(op, side), NULL);
    return true;
}

static bool repeats_along(Val val, int dim) {
    int64_t apart = 1;
    for (int d = dim + 1; d < val.type->rank; d++) apart *= val.type->shape[d];
    for (int64_t i = 0; i < val.type->lanes; i++)
        if (i / apart % val.type->shape[dim] && !is_same_lane(val.lanes[i], val.lanes[i - apart])) return false;
    return true;
}

static Factor without_repeats(Lowering *l, const SumOfProducts *p, Val val) {
    Factor whole = {val};
    LoopList kept = {0};
    for (int d = 0; d < val.type->rank; d++) {
        add_loop(&whole.loops, d);
        if (!repeats_along(val, d)) add_loop(&kept, d);
    }
    return (Factor){factor_along(l, p, &whole, &kept, NULL), kept};
}

// The operands of the instructions that made its lanes, wherever these have been moved since. Products may also have
// been extended since, if they did not wrap before.
static bool find_factors_by_lanes(Lowering *l, SumOfProducts *p, Val terms) {
    Val operands[2];
    bool are_products = has_floats(terms.type) ? is_made_by(l, terms, LIR_FMUL, operands)
                                               : find_exact_operands(l, terms, LIR_MUL, operands);
    if (!are_products) return false;
    for (int side = 0; side < 2; side++) p->factors[side] = without_repeats(l, p, operands[side]);
    return true;
}

// The multiplications that were made for the terms are left behind, so a way that makes the same must pay for them.
static LirValue first_multiplication(const Lowering *l, Val terms) {
    if (terms.type->scalable) return 0;
    terms = traced(l, terms);
    LirValue first = l->builder.fn->insts.count;
    for (int i = 0; i < lane_count(terms.type); i++)
        if (lir_inst(l->builder.fn, terms.lanes[i].value)->op == LIR_MUL)
            first = (LirValue)min64(first, terms.lanes[i].value);
    return first;
}

// A sum of bytes is a dot product with ones.
static bool find_bytes_and_ones(Lowering *l, SumOfProducts *p, Factor terms) {
    if (!is_integer(p->element, 32) || !has_dots(l, p, 4)) return false;
    p->factors[0] = terms;
    p->factors[1] = (Factor){constant_val(l, p->factors[0].val.type, 1), p->factors[0].loops};
    return fits_byte(l, terms.val);
}

bool lower_as_sum_of_products(Lowering *l, uint64_t reduced_dims) {
    const Value *terms = op_value(l->op, "source");
    const Value *acc = op_value(l->op, "acc");
    if (combining_kind(l) != COMBINE_ADD || !terms->type->rank || has_small_floats(terms->type)) return false;
    SumOfProducts *p = new_product(l, terms->type, COMBINE_ADD);
    bool has_factors = find_factors_by_op(l, terms, p->factors);
    if (!has_factors && !terms->type->scalable) has_factors = find_factors_by_lanes(l, p, val_of(l, terms));
    if (!has_factors && !find_bytes_and_ones(l, p, factor_of(l, terms, NULL))) return false;
    if (has_factors) p->first = first_multiplication(l, spread_of(l, terms).core);

    for (int d = 0; d < p->loop_count; d++)
        if (!(reduced_dims >> d & 1)) add_loop(&p->results, d);
    p->acc = acc ? factor_of(l, acc, p->results.at) : (Factor){constant_val(l, p->element, 0)};
    return finish(l, p);
}

// Products that are added lane by lane, and summed later

enum { GROUP = 4 };

// The terms, with each row cut into groups of neighbours. Gives NULL unless they are bytes or products of bytes.
static SumOfProducts *in_groups(Lowering *l, Val terms, Val acc) {
    int rank = terms.type->rank;
    int64_t shape[MAX_RANK];
    memcpy(shape, terms.type->shape, (size_t)rank * sizeof *shape);
    shape[rank - 1] /= GROUP;
    shape[rank] = GROUP;
    Factor grouped = {retyped(l, terms, vector_type(l->ctx, (Ints){shape, rank + 1}, 0, terms.type->element))};
    for (int d = 0; d <= rank; d++) add_loop(&grouped.loops, d);

    SumOfProducts *p = new_product(l, grouped.val.type, COMBINE_ADD);
    p->reductions = 1ULL << rank;
    p->first = first_multiplication(l, terms);
    for (int d = 0; d < rank; d++) add_loop(&p->results, d);
    p->acc = (Factor){sliced(l, acc, type_along(l, p, &p->results, p->element), NULL), p->results};
    bool has_factors = find_factors_by_lanes(l, p, grouped.val) || find_bytes_and_ones(l, p, grouped);
    return has_factors && has_dots(l, p, GROUP) && factors_as_bytes(l, p).fit ? p : NULL;
}

// `acc` plus the terms. The first lanes of each row take all the sums, and the others stay as they were.
static Val regrouped_sum(Lowering *l, Val terms, Val acc) {
    uint64_t bits;
    SumOfProducts *p = is_splat(l, terms, &bits) ? NULL : in_groups(l, terms, acc);
    if (!p) return NO_VAL;
    Factor sums = lower_product(l, p);
    return overwritten(l, acc, factor_along(l, p, &sums, &p->results, NULL), NULL, false);
}

bool lower_as_regrouped_sum(Lowering *l) {
    const Type *type = result_type(l);
    if (!rank_of(type) || type->scalable || type->rank >= MAX_RANK - 1 || !is_integer(type->element, 32)) return false;
    if (last_dim_size(type) % GROUP || !is_only_summed(op_result(l->op, 0))) return false;
    Val left = operand(l, 0);
    Val right = operand(l, 1);
    Val left_alone = regrouped_sum(l, left, constant_val(l, type, 0));
    Val sum = regrouped_sum(l, right, left_alone.type ? left_alone : left);
    if (!sum.type && left_alone.type) sum = APPLY(l, LIR_ADD, right, left_alone);
    return sum.type && set_result(l, sum);
}
