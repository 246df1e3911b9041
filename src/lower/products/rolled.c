// A sum of products that is too large to unroll becomes loops over copies of its operands on the stack.
//
//   for m, k:   acc[m, *] += a[m, k] * b[k, *]        a row of the accumulator at a time
#include "lower/memory/access.h"
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"

typedef enum { FIRST, SECOND, ACC, MASK, OPERAND_COUNT } RolledOperand;

typedef struct {
    const SumOfProducts *product;
    Factor operands[OPERAND_COUNT];
    Staged copies[OPERAND_COUNT];
    int across;      // the loop that rows run along, or NO_LOOP
    const Type *row; // a scalar if there is none
    LirValue indices[MAX_RANK];
} RolledNest;

static Address place_of(Lowering *l, const RolledNest *nest, RolledOperand which) {
    const Factor *factor = &nest->operands[which];
    LirValue lane = word(l, 0);
    for (int d = 0; d < factor->loops.count; d++)
        if (factor->loops.at[d] != NO_LOOP)
            lane =
                word_add(l, lane, word_mul(l, nest->indices[factor->loops.at[d]], dim_stride(l, factor->val.type, d)));
    return staged_address(l, nest->copies[which], lane);
}

static Val load_row(Lowering *l, const RolledNest *nest, RolledOperand which) {
    const Type *element = scalar_of(nest->operands[which].val.type);
    const Type *type = with_element(l->ctx, nest->row, element);
    Address place = place_of(l, nest, which);
    if (runs_along(&nest->operands[which], nest->across)) return load_dense(l, type, place);
    return broadcast_val(l, load_dense(l, element, place), type);
}

static void update_row(Lowering *l, const RolledNest *nest) {
    Val a = load_row(l, nest, FIRST);
    Val b = load_row(l, nest, SECOND);
    Val acc = load_row(l, nest, ACC);
    Val next = multiply_add(l, nest->product->kind, a, b, acc);
    if (nest->operands[MASK].val.type) next = chosen(l, load_row(l, nest, MASK), next, acc);
    store_dense(l, next, place_of(l, nest, ACC));
}

static void update_rows(Lowering *l, RolledNest *nest, int loop) {
    const SumOfProducts *p = nest->product;
    if (loop == nest->across) nest->indices[loop++] = word(l, 0);
    if (loop == p->loop_count) {
        update_row(l, nest);
        return;
    }
    Loop counted;
    begin_count(l, &counted, scaled(l, p->sizes[loop], is_scalable_loop(p, loop)), (Vals){0});
    nest->indices[loop] = counted.index;
    update_rows(l, nest, loop + 1);
    end_loop(l, &counted, (Vals){0});
}

static Factor with_loop_last(Lowering *l, const SumOfProducts *p, Factor factor, int last) {
    if (!runs_along(&factor, last)) return factor;
    LoopList order = {0};
    for (int d = 0; d < factor.loops.count; d++)
        if (factor.loops.at[d] != NO_LOOP && factor.loops.at[d] != last) add_loop(&order, factor.loops.at[d]);
    add_loop(&order, last);
    return (Factor){factor_along(l, p, &factor, &order, NULL), order};
}

Factor multiply_in_loops(Lowering *l, const SumOfProducts *p) {
    RolledNest *nest = NEW(l->arena, RolledNest);
    *nest = (RolledNest){p, {p->factors[0], p->factors[1], p->acc, p->mask}, .across = NO_LOOP, .row = p->element};
    if (p->results.count && !p->scalable) {
        nest->across = p->results.at[p->results.count - 1];
        nest->row = flat_type(l, p->sizes[nest->across], false, p->element);
    }
    nest->operands[ACC] = (Factor){factor_along(l, p, &p->acc, &p->results, NULL), p->results};
    for (RolledOperand which = 0; which < OPERAND_COUNT && nest->operands[which].val.type; which++) {
        Factor *factor = &nest->operands[which];
        *factor = with_loop_last(l, p, *factor, nest->across);
        if (which == FIRST || which == SECOND) factor->val = widened(l, p, factor->val);
        nest->copies[which] = stage_empty(l, NULL, factor->val.type);
        store_dense(l, factor->val, nest->copies[which].address);
    }
    update_rows(l, nest, 0);
    return (Factor){unstage(l, nest->copies[ACC]), p->results};
}
