// A sum of products with MMLA. One instruction multiplies two tiles of 2 rows by 8 bytes, and adds a 2x2 tile:
//
//   a0 ........     b0 ........     =>     a0.b0  a0.b1  a1.b0  a1.b1
//   a1 ........     b1 ........
//
// The loops are sorted into a batch, rows, columns and a depth, and each factor is brought into that form and padded.
// In a scalable register, the left tile is repeated and the right side's columns run on.
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"
#include "lower/values/origins.h"

typedef enum { BATCH, ROWS, COLUMNS, DEPTH, ROLE_COUNT } LoopRole;

typedef struct {
    const SumOfProducts *product;
    int left; // the factor that has the rows
    LoopList loops[ROLE_COUNT];
    SumOfProducts sorted; // a product whose loops are the roles
    LirOp op;
    bool is_reversed; // the instruction takes the right side first, and so its 2x2 tile is transposed
    int depth;        // of one instruction
} MatrixPlan;

// Beside scalable columns, the right side's other loops count as batches.
static void sort_loops(MatrixPlan *plan) {
    const SumOfProducts *p = plan->product;
    plan->left = p->scalable && runs_along(&p->factors[0], __builtin_ctzll(p->scalable));
    for (int i = 0; i < p->results.count; i++) {
        int loop = p->results.at[i];
        bool is_left = runs_along(&p->factors[plan->left], loop);
        bool is_column = p->scalable ? is_scalable_loop(p, loop) : !is_left;
        bool is_row = is_left && !runs_along(&p->factors[!plan->left], loop);
        add_loop(&plan->loops[is_column ? COLUMNS : is_row ? ROWS : BATCH], loop);
    }
    plan->loops[DEPTH] = reduction_loops(p);

    plan->sorted = (SumOfProducts){ROLE_COUNT, .scalable = p->scalable ? 1 << COLUMNS : 0};
    for (LoopRole role = 0; role < ROLE_COUNT; role++) {
        plan->sorted.sizes[role] = 1;
        for (int i = 0; i < plan->loops[role].count; i++) plan->sorted.sizes[role] *= p->sizes[plan->loops[role].at[i]];
    }
}

static MatrixPlan *plan_matrices(Lowering *l, const SumOfProducts *p, ByteFactors bytes) {
    MatrixPlan *plan = NEW(l->arena, MatrixPlan);
    plan->product = p;
    sort_loops(plan);
    bool left_has_sign = bytes.is_signed[plan->left];
    bool right_has_sign = bytes.is_signed[!plan->left];
    plan->depth = bytes.fit ? 8 : 4;
    plan->is_reversed = left_has_sign && !right_has_sign;
    if (!bytes.fit)
        plan->op = LIR_BFMMLA;
    else if (left_has_sign != right_has_sign)
        plan->op = LIR_USMMLA;
    else
        plan->op = left_has_sign ? LIR_SMMLA : LIR_UMMLA;
    return plan;
}

static LirType type_of_sums(const SumOfProducts *p) {
    return LIR_TYPE(p->scalable ? FORM_SCALABLE : FORM_VECTOR, lane_of(p->element));
}

bool can_use_matrices(Lowering *l, const SumOfProducts *p, ByteFactors bytes) {
    if (!p->reductions || p->scalable & p->reductions || p->mask.val.type) return false;
    if (!target_has(l, bytes.fit ? LIR_SMMLA : LIR_BFMMLA, type_of_sums(p), bytes.fit ? LANE_I8 : LANE_BF16))
        return false;
    if (!bytes.fit && !(l->options->allows_bf16_rounding && can_multiply_bf16(l, p))) return false;

    const MatrixPlan *plan = plan_matrices(l, p, bytes);
    const int64_t *sizes = plan->sorted.sizes;
    bool has_whole_registers =
        !p->scalable || (sizes[COLUMNS] % 4 == 0 && !runs_along(&p->factors[plan->left], plan->loops[COLUMNS].at[0]));
    bool is_mostly_padding = 2 * sizes[DEPTH] < plan->depth || sizes[ROWS] * sizes[COLUMNS] == 1;
    int64_t padded_lanes = sizes[BATCH] * (sizes[ROWS] + 1) * (sizes[COLUMNS] + 1);
    return has_whole_registers && !is_mostly_padding && padded_lanes <= MAX_LOWERED_LANES;
}

static Val narrowed_factor(Lowering *l, Val factor) {
    if (has_floats(factor.type)) return as_bf16(l, factor);
    Val bytes = resized(l, traced(l, factor), with_ints(l, factor.type, 8), EXTEND_NONE);
    return bytes.type->scalable ? bytes : recut_lanes(l, bytes, bytes.type);
}

static LoopList loops_in_roles(const MatrixPlan *plan, const LoopList *roles) {
    LoopList loops = {0};
    for (int r = 0; r < roles->count; r++)
        for (int i = 0; i < plan->loops[roles->at[r]].count; i++) add_loop(&loops, plan->loops[roles->at[r]].at[i]);
    return loops;
}

// A factor of the sorted product: one dimension for each role, padded to whole tiles.
static Factor in_roles(Lowering *l, const MatrixPlan *plan, Factor factor, LoopList roles, uint64_t padding) {
    LoopList loops = loops_in_roles(plan, &roles);
    Val val = factor_along(l, plan->product, &factor, &loops, NULL);
    factor = (Factor){retyped(l, val, type_along(l, &plan->sorted, &roles, val.type)), roles};
    for (LoopRole role = ROWS; role < ROLE_COUNT; role++) {
        int64_t size = round_up(plan->sorted.sizes[role], role == DEPTH ? plan->depth : 2);
        factor = resized_along(l, &plan->sorted, factor, role, size, padding);
    }
    return factor;
}

// The tiles of one batch and one step along the depth. If that is the last dimension, 8 bytes move as one lane.
static Val tiles_of(Lowering *l, const MatrixPlan *plan, Factor side, LoopRole role, int64_t batch, int64_t step) {
    SumOfProducts slab = plan->sorted;
    slab.sizes[role] = round_up(slab.sizes[role], 2);
    slab.sizes[DEPTH] = plan->depth;
    int64_t place[ROLE_COUNT] = {[BATCH] = batch, [DEPTH] = step * plan->depth};
    LoopList rows_of_tiles = {2, {role, DEPTH}};
    if (!side.val.type->scalable || side.loops.at[side.loops.count - 1] != DEPTH)
        return factor_along(l, &slab, &side, &rows_of_tiles, place);

    const Type *tiles = type_along(l, &slab, &rows_of_tiles, side.val.type);
    const Type *words = with_ints(l, side.val.type, 64);
    side.val = bitcast_val(l, side.val, with_last_dim(l->ctx, words, last_dim_size(words) / plan->depth));
    place[DEPTH] = step;
    return bitcast_val(l, factor_along(l, &slab, &side, &(LoopList){1, {role}}, place), tiles);
}

// Two rows become tiles when their lanes take turns: in pairs, or singly if the tiles are transposed.
static Val in_turns(Lowering *l, const MatrixPlan *plan, Val sums) {
    int width = plan->is_reversed ? 32 : 64;
    int lanes = lane_count(sums.type) * 32 / width;
    return bitcast_val(l, sums, flat_type(l, lanes, sums.type->scalable, integer_type(l->ctx, width)));
}

static Val rows_to_tiles(Lowering *l, const MatrixPlan *plan, Val acc, int64_t batch, int64_t row) {
    const Type *type = vector_drop_front(l->ctx, acc.type, 2);
    Val upper = in_turns(l, plan, sliced(l, acc, type, (int64_t[]){batch, row, 0}));
    Val lower = in_turns(l, plan, sliced(l, acc, type, (int64_t[]){batch, row + 1, 0}));
    return bitcast_val(l, interleaved(l, upper, lower), with_last_dim(l->ctx, type, 2 * type->lanes));
}

static Val tiles_to_rows(Lowering *l, const MatrixPlan *plan, Val tiles, Val result, int64_t batch, int64_t row) {
    const Type *type = vector_drop_front(l->ctx, result.type, 2);
    for (int i = 0; i < 2; i++) {
        Val sums = bitcast_val(l, deinterleaved(l, in_turns(l, plan, tiles), i), type);
        result = overwritten(l, result, sums, (int64_t[]){batch, row + i, 0}, true);
    }
    return result;
}

static const LirValue *tile_registers(Lowering *l, Val tiles) {
    return registers_of(l, tiles, tightest_layout(l, tiles.type), EXTEND_NONE);
}

// Adds one step to `sums`, which has a row of tiles for each two rows.
static void multiply_tiles(Lowering *l, const MatrixPlan *plan, Val left, Val right, LirValue **sums) {
    LirType type = type_of_sums(plan->product);
    LirLane from = lane_of(left.type);
    const LirValue *rows = tile_registers(l, left);
    const LirValue *columns = tile_registers(l, right);
    for (int m = 0; m < left.type->shape[0] / 2; m++) {
        LirValue a = rows[m];
        if (type.form == FORM_SCALABLE) a = emit(l, (LirInst){LIR_REPEAT, LIR_TYPE(FORM_SCALABLE, from), LIR_ARGS(a)});
        for (int n = 0; n < right.type->shape[0] / 2; n++) {
            LirValue first = plan->is_reversed ? columns[n] : a;
            LirValue second = plan->is_reversed ? a : columns[n];
            sums[m][n] = emit(l, (LirInst){plan->op, type, from, LIR_ARGS(sums[m][n], first, second)});
        }
    }
}

static Val multiply_batch(Lowering *l, const MatrixPlan *plan, const Factor *sides, Val acc, int64_t batch,
                          Val result) {
    int pairs = (int)acc.type->shape[1] / 2;
    const Type *type = flat_type(l, 2 * acc.type->shape[2], acc.type->scalable, acc.type);
    Layout layout = tightest_layout(l, type);
    LirValue **sums = NEW_ARRAY(l->arena, LirValue *, pairs);
    for (int m = 0; m < pairs; m++) {
        const LirValue *start = tile_registers(l, rows_to_tiles(l, plan, acc, batch, 2L * m));
        sums[m] = COPY_ARRAY(l->arena, LirValue, start, register_count(type, layout));
    }
    for (int64_t step = 0; step < divide_up(plan->sorted.sizes[DEPTH], plan->depth); step++) {
        Val left = tiles_of(l, plan, sides[0], ROWS, batch, step);
        multiply_tiles(l, plan, left, tiles_of(l, plan, sides[1], COLUMNS, batch, step), sums);
    }
    for (int m = 0; m < pairs; m++)
        result = tiles_to_rows(l, plan, val_of_registers(l, type, layout, sums[m], EXTEND_NONE), result, batch, 2L * m);
    return result;
}

Outcome use_matrices(Lowering *l, const SumOfProducts *p, ByteFactors bytes) {
    const MatrixPlan *plan = plan_matrices(l, p, bytes);
    Factor left = p->factors[plan->left];
    Factor right = p->factors[!plan->left];
    left.val = narrowed_factor(l, left.val);
    right.val = narrowed_factor(l, right.val);

    // A scalable dimension is dear to move, so it stays last, or stays before whole steps of the depth.
    int64_t steps = plan->sorted.sizes[DEPTH] / plan->depth;
    bool has_whole_steps = plan->sorted.sizes[DEPTH] % plan->depth == 0 && is_power_of_two((uint64_t)steps);
    bool depth_goes_last = !p->scalable || (has_whole_steps && last_loop(&right) != plan->loops[COLUMNS].at[0]);
    LoopList right_roles =
        depth_goes_last ? (LoopList){3, {BATCH, COLUMNS, DEPTH}} : (LoopList){3, {BATCH, DEPTH, COLUMNS}};

    uint64_t left_zero = bytes.fit ? 0 : bf16_padding(true);
    Factor sides[] = {in_roles(l, plan, left, (LoopList){3, {BATCH, ROWS, DEPTH}}, left_zero),
                      in_roles(l, plan, right, right_roles, 0)};
    LoopList roles = {3, {BATCH, ROWS, COLUMNS}};
    Val acc = in_roles(l, plan, p->acc, roles, 0).val;

    Val sums = undefined_val(l, acc.type);
    for (int64_t batch = 0; batch < acc.type->shape[0]; batch++)
        sums = multiply_batch(l, plan, sides, acc, batch, sums);
    sums = sliced(l, sums, type_along(l, &plan->sorted, &roles, sums.type), NULL);
    LoopList loops = loops_in_roles(plan, &roles);
    return (Outcome){{retyped(l, sums, type_along(l, p, &loops, sums.type)), loops}};
}
