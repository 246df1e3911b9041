// Reductions and scans. A lane that is masked off takes the value that changes nothing.
#include "dialect/llvm.h"
#include "lower/memory/access.h"
#include "lower/products/product.h"
#include "lower/values/compute.h"
#include "lower/values/masks.h"
#include "lower/values/move.h"
#include "lower/values/spread.h"

LirOp combining_op(CombiningKind kind, const Type *type) {
    static const uint8_t ops[] = {
        [COMBINE_ADD] = LIR_ADD,           [COMBINE_MUL] = LIR_MUL,
        [COMBINE_AND] = LIR_AND,           [COMBINE_OR] = LIR_OR,
        [COMBINE_XOR] = LIR_XOR,           [COMBINE_MINUI] = LIR_UMIN,
        [COMBINE_MINSI] = LIR_SMIN,        [COMBINE_MAXUI] = LIR_UMAX,
        [COMBINE_MAXSI] = LIR_SMAX,        [COMBINE_MINNUMF] = LIR_FMINNUM,
        [COMBINE_MAXNUMF] = LIR_FMAXNUM,   [COMBINE_MINIMUMF] = LIR_FMINIMUM,
        [COMBINE_MAXIMUMF] = LIR_FMAXIMUM,
    };
    if (has_floats(type) && kind <= COMBINE_MUL) return kind == COMBINE_ADD ? LIR_FADD : LIR_FMUL;
    return ops[kind];
}

Val combined(Lowering *l, CombiningKind kind, Val a, Val b) { return APPLY(l, combining_op(kind, a.type), a, b); }

Val neutral_val(Lowering *l, CombiningKind kind, const Type *type) {
    LirOp op = combining_op(kind, type);
    FloatFormat format = scalar_of(type)->format;
    if (!has_floats(type)) return constant_val(l, type, lir_neutral_integer(op, width_of(type)));
    if (op == LIR_FADD && format == FLOAT_E8M0)
        lower_fail(l, "cannot be compiled: f8E8M0FNU has no zero for lanes that are off");
    return constant_val(l, type, lir_neutral_float(op, format));
}

static Val fold_in_order(Lowering *l, CombiningKind kind, Val start, Val val) {
    Walk walk = begin_walk(val.type);
    // With no branch in the body, unrolling costs one instruction a lane.
    walk.is_unrolled = !val.type->scalable && lane_count(val.type) <= 256;
    walk.carried = start;
    Staged staged = stage(l, &walk, val);
    while (next_lane(l, &walk)) walk.carried = combined(l, kind, walk.carried, staged_lane(l, staged, walk.lane));
    return walk.carried;
}

// The predicate of the lanes that hold a scalable value's own.
static LirValue own_lanes(Lowering *l, Layout layout) {
    LirValue all = lir_constant(&l->builder, condition_layout(layout).type, 1);
    return layout.per_register * lane_bits(layout.type.lane) == 128 ? all : cleaned_predicate(l, layout, all);
}

static Val sum_in_order(Lowering *l, Val start, Val val) {
    Layout layout = tightest_layout(l, val.type);
    bool has_no_addition = layout.type.lane == LANE_BF16 || has_small_floats(val.type);
    if (!val.type->scalable || has_no_addition) return fold_in_order(l, COMBINE_ADD, start, val);
    const LirValue *registers = registers_of(l, val, layout, EXTEND_NONE);
    LirValue sum = register_of(l, start, EXTEND_NONE);
    LirValue lanes = own_lanes(l, layout);
    for (int i = 0; i < register_count(val.type, layout); i++)
        sum = emit(l, (LirInst){LIR_FADD_IN_ORDER, scalar_layout(val.type).type, LIR_ARGS(sum, registers[i], lanes)});
    return val_of_register(l, start.type, sum);
}

// All lanes to a scalar with LIR_REDUCE, if the target has it and they fill their registers.
static Val reduce_across(Lowering *l, CombiningKind kind, Val val) {
    LirOp op = combining_op(kind, val.type);
    Layout layout = tightest_layout(l, val.type);
    if (layout.type.form == FORM_SCALAR || lane_count(val.type) % layout.per_register ||
        !target_has(l, LIR_REDUCE, layout.type, op) || !target_has(l, op, layout.type, 0))
        return NO_VAL;
    const LirValue *registers = registers_of(l, operand_for(l, op, val), layout, needed_extension(op));
    LirValue args[2] = {registers[0], val.type->scalable ? own_lanes(l, layout) : 0};
    for (int i = 1; i < register_count(val.type, layout); i++)
        args[0] = emit_binary(l, op, layout.type, args[0], registers[i]);
    LirType type = LIR_TYPE(FORM_VECTOR, layout.type.lane);
    LirValue total = emit(l, (LirInst){LIR_REDUCE, type, .count = args[1] ? 2 : 1, .args = args, .imm = op});
    return val_of_registers(l, val.type->element, (Layout){type, 1}, &total, EXTEND_NONE);
}

static Val slice_along(Lowering *l, Val val, int dim, int64_t first, int64_t size) {
    int64_t offsets[MAX_RANK];
    for (int d = 0; d < val.type->rank; d++) offsets[d] = d == dim ? first : 0;
    return sliced(l, val, with_dim_size(l->ctx, val.type, dim, size), offsets);
}

// Reduces a fixed dimension to size 1. Whole registers meet in halves, and lanes within one in pairs of neighbours.
static Val reduce_fixed_dim(Lowering *l, CombiningKind kind, Val val, int dim) {
    Val odd_ones = NO_VAL;
    for (int64_t size; (size = val.type->shape[dim]) > 1;) {
        bool is_within_register = !val.type->scalable && lane_count(vector_drop_front(l->ctx, val.type, dim)) == size &&
                                  size <= tightest_layout(l, val.type).per_register;
        bool is_one_line = is_within_register && lane_count(val.type) == size;
        Val total = is_one_line ? reduce_across(l, kind, val) : NO_VAL;
        if (total.type) {
            val = retyped(l, total, with_dim_size(l->ctx, val.type, dim, 1));
        } else if (size % 2) {
            Val last = slice_along(l, val, dim, size - 1, 1);
            odd_ones = odd_ones.type ? combined(l, kind, odd_ones, last) : last;
            val = slice_along(l, val, dim, 0, size - 1);
        } else if (is_within_register) {
            Val even = deinterleaved(l, val, 0);
            Val pairs = combined(l, kind, even, deinterleaved(l, val, 1));
            val = retyped(l, pairs, with_dim_size(l->ctx, val.type, dim, size / 2));
        } else {
            Val low = slice_along(l, val, dim, 0, size / 2);
            Val high = slice_along(l, val, dim, size / 2, size / 2);
            val = combined(l, kind, low, high);
        }
    }
    return odd_ones.type ? combined(l, kind, val, odd_ones) : val;
}

// Reduces the scalable dimension, which leaves a fixed vector.
static Val reduce_scalable_dim(Lowering *l, CombiningKind kind, Val val, int dim) {
    const Type *line_type = flat_type(l, val.type->shape[dim], true, val.type);
    Val result = new_lanes(l, flat_type(l, val.type->lanes / line_type->lanes, false, val.type));
    for (int i = 0; i < lane_count(result.type); i++) {
        int64_t offsets[MAX_RANK] = {0};
        for (int64_t d = val.type->rank - 1, rest = i; d >= 0; d--) {
            if (d == dim) continue;
            offsets[d] = rest % val.type->shape[d];
            rest /= val.type->shape[d];
        }
        Val line = rearranged(l, val, line_type, &dim, offsets);
        Val total = reduce_across(l, kind, line);
        if (!total.type) total = fold_in_order(l, kind, neutral_val(l, kind, line_type->element), line);
        result.lanes[i] = *total.lanes;
    }
    return result;
}

Val reduced(Lowering *l, CombiningKind kind, Val val, uint64_t dims) {
    for (int d = 0; d < val.type->rank; d++)
        if (dims >> d & 1 && !is_scalable_dim(val.type, d)) val = reduce_fixed_dim(l, kind, val, d);
    return dims & val.type->scalable ? reduce_scalable_dim(l, kind, val, __builtin_ctzll(val.type->scalable)) : val;
}

// The source with its dimensions in the order of its core's, or as they are. `order` gets the first's for each.
static Val in_own_order(Lowering *l, const Value *source, int *order) {
    Spread spread = spread_of(l, source);
    const Type *type = source->type;
    int count = 0;
    for (int d = 0; d < type->rank; d++)
        if (spread.along[d] == REPEATED && !is_scalable_dim(type, d)) order[count++] = d;
    for (int core_dim = 0; core_dim < rank_of(spread.core.type); core_dim++)
        for (int d = 0; d < type->rank; d++)
            if (spread.along[d] == core_dim) order[count++] = d;
    if (count < type->rank) order[count] = fixed_rank(type);

    int64_t dims[MAX_RANK];
    for (int d = 0; d < type->rank; d++) dims[d] = order[d];
    type = vector_permuted(l->ctx, type, (Ints){dims, type->rank});
    return spread_out(l, spread_further(l, spread, type, order), type);
}

// The lanes that count, in the same order; NO_VAL for all. Along a dimension that is kept, it may not matter.
static Val counted_lanes(Lowering *l, const Type *type, const int *order, uint64_t reduced_dims) {
    const Value *mask = outer_mask(l);
    if (!mask) return NO_VAL;
    type = with_ints(l, type, 1);
    LirValue given[MAX_RANK], bounds[MAX_RANK];
    if (!type->rank) return retyped(l, val_of(l, mask), type);
    if (!find_mask_bounds(l, mask, given))
        return spread_out(l, spread_further(l, spread_of(l, mask), type, order), type);

    uint64_t dims = 0;
    for (int d = 0; d < type->rank; d++) {
        bounds[d] = given[order[d]];
        int result_dim = __builtin_popcountll(~reduced_dims & low_mask(order[d]));
        bool matters =
            reduced_dims >> order[d] & 1 || !hides_only_unused(mask, order[d], op_result(l->op, 0), result_dim);
        if (matters && !reaches_end(l, type, d, bounds[d])) dims |= 1ULL << d;
    }
    return dims ? mask_below_along(l, type, bounds, dims) : NO_VAL;
}

static Val masked_source(Lowering *l, CombiningKind kind, uint64_t dims, int *order) {
    Val source = in_own_order(l, op_value(l->op, "source"), order);
    Val counts = counted_lanes(l, source.type, order, dims);
    return counts.type ? chosen(l, counts, source, neutral_val(l, kind, source.type)) : source;
}

static bool reduce_in_any_order(Lowering *l, CombiningKind kind, uint64_t dims, Val acc) {
    const Type *type = result_type(l);
    int order[MAX_RANK];
    Val source = masked_source(l, kind, dims, order);
    uint64_t own_dims = 0;
    int along[MAX_RANK];
    int64_t kept_dims[MAX_RANK];
    int kept = 0;
    for (int d = 0; d < source.type->rank; d++) {
        own_dims |= (dims >> order[d] & 1) << d;
        if (dims >> order[d] & 1) continue;
        kept_dims[kept] = __builtin_popcountll(~dims & low_mask(order[d]));
        along[kept_dims[kept]] = kept;
        kept++;
    }
    l->may_reorder = true;
    const Type *own_type = is_vector(type) ? vector_permuted(l->ctx, type, (Ints){kept_dims, kept}) : type;
    Val total = spread_out(l, (Spread){retyped(l, reduced(l, kind, source, own_dims), own_type), along}, type);
    return set_result(l, acc.type ? combined(l, kind, acc, total) : total);
}

// Without `reassoc`, floats are added or multiplied in turn.
static bool lower_vector_reduction(Lowering *l, CombiningKind kind) {
    const Type *type = result_type(l);
    Val acc = named_operand(l, "acc");
    bool rounds = has_floats(type) && kind <= COMBINE_MUL;
    if (rounds && !acc.type) acc = float_val(l, type, kind == COMBINE_MUL);
    if (rounds && !(op_fast_math(l->op) & FAST_REASSOC)) {
        Val source = masked_source(l, kind, UINT64_MAX, &(int){0});
        return set_result(l, kind == COMBINE_ADD ? sum_in_order(l, acc, source) : fold_in_order(l, kind, acc, source));
    }
    return lower_as_sum_of_products(l, UINT64_MAX) || reduce_in_any_order(l, kind, UINT64_MAX, acc);
}

static bool lower_multi_reduction(Lowering *l, CombiningKind kind) {
    Ints list = op_ints(l->op, "reduction_dims");
    uint64_t dims = 0;
    for (int i = 0; i < list.count; i++) dims |= 1ULL << list.at[i];
    return lower_as_sum_of_products(l, dims) || reduce_in_any_order(l, kind, dims, named_operand(l, "acc"));
}

// Each lane takes the running value that the lane before it along the dimension left in `running`.
static void scan_lane_by_lane(Lowering *l, CombiningKind kind, Val source, Val initial, int dim) {
    bool is_inclusive = op_int(l->op, "inclusive");
    Walk walk = begin_walk(source.type);
    Staged from = stage(l, NULL, source);
    Staged running = stage(l, NULL, initial);
    Staged result = stage_empty(l, NULL, source.type);
    while (next_lane(l, &walk)) {
        LirValue index = walk_index(l, &walk, dim);
        LirValue stride = dim_stride(l, source.type, dim);
        LirValue line = word(l, 0);
        for (int d = 0; d < initial.type->rank; d++)
            line = word_add(l, line, word_mul(l, walk_index(l, &walk, d + (d >= dim)), dim_stride(l, initial.type, d)));
        LirValue is_first = word_compare(l, LIR_EQ, index, word(l, 0));
        LirValue place = is_inclusive ? walk.lane : word_select(l, is_first, walk.lane, word_sub(l, walk.lane, stride));
        Val lane = staged_lane(l, from, place);
        Val before = staged_lane(l, running, line);
        Val start = is_inclusive ? lane : before;
        Val now = chosen(l, val_of_condition(l, is_first), start, combined(l, kind, before, lane));
        set_staged_lane(l, running, line, now);
        set_staged_lane(l, result, walk.lane, now);
    }
    bind_results(l, l->op, VALS(unstage(l, result), unstage(l, running)));
}

// Only an exclusive scan starts from its initial value.
static void scan(Lowering *l, CombiningKind kind) {
    Val source = named_operand(l, "source"), initial = named_operand(l, "acc");
    int dim = (int)op_int(l->op, "reduction_dim");
    if (is_scalable_dim(source.type, dim)) {
        scan_lane_by_lane(l, kind, source, initial, dim);
        return;
    }
    bool is_inclusive = op_int(l->op, "inclusive");
    Val result = undefined_val(l, source.type);
    Val running = is_inclusive ? slice_along(l, source, dim, 0, 1)
                               : retyped(l, initial, with_dim_size(l->ctx, source.type, dim, 1));
    int64_t offsets[MAX_RANK] = {0};
    for (; offsets[dim] < source.type->shape[dim]; offsets[dim]++) {
        if (offsets[dim])
            running = combined(l, kind, running, slice_along(l, source, dim, offsets[dim] - !is_inclusive, 1));
        result = overwritten(l, result, running, offsets, true);
    }
    bind_results(l, l->op, VALS(result, retyped(l, running, initial.type)));
}

bool lower_reduction(Lowering *l, int kind) {
    switch (kind) {
    case VECTOR_REDUCTION: return lower_vector_reduction(l, combining_kind(l));
    case VECTOR_MULTI_REDUCTION: return lower_multi_reduction(l, combining_kind(l));
    case VECTOR_SCAN: scan(l, combining_kind(l)); return true;
    default: return false;
    }
}
