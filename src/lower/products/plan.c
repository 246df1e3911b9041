// The one planner of products. Each way that applies is emitted and priced, and the cheapest is kept. The others are
// left without users, and are swept away.
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"

// More products than the first become loops. Above the second, the first way that applies is taken, to save time.
enum { MAX_UNROLLED_PRODUCTS = 1 << 16, MAX_COMPARED_PRODUCTS = 1 << 13 };

typedef struct {
    const char *name;
    int products; // in each four bytes of sums, by one instruction
    bool uses_matrices;
    StepWay steps;
} ProductWay;

// The densest first. Of two that cost the same, the earlier is kept.
static const ProductWay ways[] = {
    {"MMLA", 8, .uses_matrices = true},
    {"dot products by lane", 4, .steps = {BYTE_FACTORS, 4}},
    {"dot products along its rows", 4, .steps = {BYTE_FACTORS, 4, .is_deep = true}},
    {"widening multiplications and pairwise additions", 2, .steps = {BYTE_FACTORS, 2, .is_deep = true}},
    {"products of bf16 pairs by lane", 2, .steps = {BF16_FACTORS, 2}},
    {"products of bf16 pairs along its rows", 2, .steps = {BF16_FACTORS, 2, .is_deep = true}},
    {"multiply-adds by lane", 1, .steps = {WIDENED_FACTORS, 1}},
    {"multiply-adds by lane, on padded rows", 1, .steps = {WIDENED_FACTORS, 1, .pads_rows = true}},
    {"narrow multiplications and widening additions", 1, .steps = {BYTE_FACTORS, 1}},
    {"multiply-adds along its rows", 1, .steps = {WIDENED_FACTORS, 1, .is_deep = true}},
};

static int64_t product_count(const SumOfProducts *p) {
    int64_t count = 1;
    for (int loop = 0; loop < p->loop_count && count <= MAX_UNROLLED_PRODUCTS; loop++) count *= p->sizes[loop];
    return count;
}

static bool applies(Lowering *l, const SumOfProducts *p, ByteFactors bytes, const ProductWay *way) {
    return way->uses_matrices ? can_use_matrices(l, p, bytes) : can_go_by_steps(l, p, bytes, way->steps);
}

// The cost of its arithmetic alone, if no lane is wasted.
static int64_t least_cost(const Lowering *l, const SumOfProducts *p, const ProductWay *way) {
    int64_t bits = product_count(p) * container_of(width_of(p->element));
    return 8 * bits / (8L * l->target->vector_bytes * way->products);
}

// Whether the accumulator comes straight from a loop's last trip: see lir/passes/carried_sums.c.
static bool is_carried(const Lowering *l, const SumOfProducts *p) {
    const LirFunction *fn = l->builder.fn;
    Val acc = p->acc.val;
    if (!acc.type) return false;
    const LirInst *maker = lir_inst(fn, acc.type->scalable ? acc.registers[0] : acc.lanes[0].value);
    if (maker->op == LIR_PARAM) return maker->block != 0;
    return maker->op == LIR_LOAD && l->accumulators && lir_inst(fn, maker->args[0])->op == LIR_SLOT;
}

// A way that has been emitted.
typedef struct {
    const ProductWay *way;
    Factor result;
    LirValue first, end; // of its instructions
    int64_t cost;
} TriedWay;

// Instructions that multiply matrices are counted, and named as the rewrites name them.
static void remark_on_way(Lowering *l, const TriedWay *tried) {
    const LirFunction *fn = l->builder.fn;
    int count = 0;
    LirOp op = 0;
    for (LirValue value = tried->first; value < tried->end; value++) {
        if (!lir_op_is(lir_inst(fn, value)->op, LIR_MAKES_TILE)) continue;
        op = lir_inst(fn, value)->op;
        count++;
    }
    if (count)
        lower_remark(l, "becomes %d %s", count, lir_op_info(fn, op).name);
    else if (tried->way->products > 1)
        lower_remark(l, "becomes %s", tried->way->name);
}

// Changes `best` if some way is cheaper.
static void try_ways(Lowering *l, const SumOfProducts *p, ByteFactors bytes, TriedWay *best) {
    const ProductWay *possible[COUNT_OF(ways)];
    int count = 0;
    for (const ProductWay *way = ways; way < ways + COUNT_OF(ways); way++)
        if (applies(l, p, bytes, way)) possible[count++] = way;
    if (product_count(p) > MAX_COMPARED_PRODUCTS) count = 1;

    for (int i = 0; i < count; i++) {
        const ProductWay *way = possible[i];
        if (least_cost(l, p, way) >= best->cost) continue;
        LirValue first = l->builder.fn->insts.count;
        Outcome outcome = way->uses_matrices ? use_matrices(l, p, bytes) : go_by_steps(l, p, bytes, way->steps);
        int64_t cost = count > 1 ? cost_of(l, outcome, p->first, is_carried(l, p)) : 0;
        if (cost < best->cost) *best = (TriedWay){way, outcome.result, first, l->builder.fn->insts.count, cost};
    }
}

static Factor in_cheapest_way(Lowering *l, const SumOfProducts *p) {
    ByteFactors bytes = factors_as_bytes(l, p);
    TriedWay best = {.cost = INT64_MAX};
    try_ways(l, p, bytes, &best);
    SumOfProducts reordered = *p;
    if (best.cost && follow_registers(l, &reordered)) try_ways(l, &reordered, bytes, &best);

    remark_on_way(l, &best);
    if (!bytes.fit && p->reductions && is_integer(p->element, 32) && has_dots(l, p, 4))
        lower_remark(l, "multiplies lanes of 32 bits; dot products need factors that are seen to have 8 bits or fewer");
    return best.result;
}

Factor lower_product(Lowering *l, SumOfProducts *p) {
    bool has_step_type = p->loop_count < MAX_RANK && (!p->scalable || is_power_of_two(p->scalable));
    if (product_count(p) > MAX_UNROLLED_PRODUCTS || !has_step_type) {
        lower_remark(l,
                     "becomes loops over copies on the stack, as it has over %d products or two scalable loops; "
                     "tile it",
                     MAX_UNROLLED_PRODUCTS);
        return multiply_in_loops(l, p);
    }
    // This may be slow, and so is not left to each way that is tried.
    Factor *operands[] = {&p->factors[0], &p->factors[1], &p->acc, &p->mask};
    for (int i = 0; i < COUNT_OF(operands); i++)
        if (operands[i]->val.type && !is_weavable(operands[i]->val.type))
            *operands[i] = with_scalable_last(l, p, *operands[i]);

    if (!p->first) p->first = l->builder.fn->insts.count;
    Factor result;
    if (lower_without_offsets(l, p, &result)) return result;
    SumOfProducts raised = *p;
    int distance = raise_factor(l, &raised);
    result = in_cheapest_way(l, &raised);
    if (distance) result.val = apply_constant(l, LIR_ASHR, result.val, (uint64_t)distance);
    return result;
}
