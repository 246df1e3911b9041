// Combining the lanes of a value. Whole registers meet first, as that takes no shuffle:
//
//   a b c d | e f g h      =>      a+e b+f c+g d+h      =>      one instruction across, or neighbours in pairs
#include "lower/memory/access.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"
#include "lower/values/origins.h"

// With no branch in its body, a fold in order costs one instruction a lane, so it is unrolled further than other walks.
enum { MAX_UNROLLED_FOLD = 256 };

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

Val fold_in_order(Lowering *l, CombiningKind kind, Val start, Val val) {
    Walk walk = begin_walk(val.type);
    walk.is_unrolled = !val.type->scalable && lane_count(val.type) <= MAX_UNROLLED_FOLD;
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

Val sum_in_order(Lowering *l, Val start, Val val) {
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

// Integers that are still to be extended are added in pairs as they are widened, which halves the last dimension.
static Val widened_in_pairs(Lowering *l, Val val) {
    if (has_floats(val.type) || last_dim_size(val.type) % 2) return NO_VAL;
    Extension extension;
    Val narrow = unextended(l, val, &extension);
    int width = container_of(width_of(narrow.type));
    if (!extension || 2 * width > width_of(val.type)) return NO_VAL;

    const Type *type = with_last_dim(l->ctx, val.type, last_dim_size(val.type) / 2);
    const Type *sums = with_ints(l, type, 2 * width);
    LirOp op = extension == EXTEND_SIGN ? LIR_SADD_PAIRS : LIR_UADD_PAIRS;
    if (!target_has(l, op, tightest_layout(l, sums).type, int_lane(width))) return NO_VAL;
    narrow = resized(l, narrow, with_ints(l, val.type, width), extension);
    return resized(l, accumulated(l, op, constant_val(l, sums, 0), VALS(narrow)), type, extension);
}

// Reduces a fixed dimension to size 1. Whole registers meet in halves, and lanes within one in pairs of neighbours.
static Val reduce_fixed_dim(Lowering *l, CombiningKind kind, Val val, int dim) {
    Val odd_ones = NO_VAL;
    for (int64_t size; (size = val.type->shape[dim]) > 1;) {
        bool are_neighbours = !val.type->scalable && lane_count(vector_drop_front(l->ctx, val.type, dim)) == size;
        bool are_last = are_neighbours && dim == val.type->rank - 1;
        Val widened = kind == COMBINE_ADD && are_last ? widened_in_pairs(l, val) : NO_VAL;
        if (widened.type) {
            val = widened;
            continue;
        }
        bool is_within_register = are_neighbours && size <= tightest_layout(l, val.type).per_register;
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
