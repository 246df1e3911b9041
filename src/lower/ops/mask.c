// Masks that are made from bounds, and vector.mask. Each op that can be masked asks for its own mask.
#include "lower/values/compute.h"
#include "lower/values/move.h"

static Val scalable_line_below(Lowering *l, const Type *type, LirValue bound) {
    Layout layout = condition_layout(tightest_layout(l, type));
    LirValue *predicates = NEW_ARRAY(l->arena, LirValue, register_count(type, layout));
    for (int i = 0; i < register_count(type, layout); i++) {
        LirValue first = scaled(l, (int64_t)i * layout.per_register, true);
        predicates[i] = spread(l, layout, emit_binary(l, LIR_WHILE, layout.type, first, bound));
    }
    return val_of_scalable(l, type, layout, predicates);
}

// The lanes' numbers are as wide as one register allows, since wide lanes are what a mask mostly selects.
static int counting_width(const Lowering *l, int lanes) {
    if (lanes <= 4 || lanes > INT16_MAX || !l->target->has_integer_vectors) return 32;
    return lanes <= 8 || lanes > INT8_MAX ? 16 : 8;
}

static Val fixed_line_below(Lowering *l, const Type *type, LirValue bound) {
    int lanes = lane_count(type);
    const Type *numbers = with_ints(l, type, counting_width(l, lanes));
    bound = word_clamp(l, bound, word(l, lanes));
    int64_t known;
    if (is_known(l, bound, &known)) {
        Val off = constant_val(l, type, 0);
        return known ? overwritten(l, off, constant_val(l, with_dim_size(l->ctx, type, 0, known), 1), NULL, true) : off;
    }
    Val limit = resized(l, val_of_index(l, bound), numbers->element, EXTEND_NONE);
    return compared(l, LIR_SLT, iota(l, numbers), broadcast_val(l, limit, numbers));
}

static Val fixed_dim_below(Lowering *l, const Type *type, int dim, LirValue bound) {
    int along[MAX_RANK];
    for (int d = 0; d < type->rank; d++) along[d] = d == dim ? 0 : REPEATED;
    return rearranged(l, fixed_line_below(l, flat_type(l, type->shape[dim], false, type), bound), type, along, NULL);
}

// The dimensions after the scalable one lie with it in one line.
static Val scalable_dim_below(Lowering *l, const Type *type, int dim, LirValue bound) {
    int64_t inner = row_lanes(type) / type->shape[dim];
    if (inner > 1) bound = word_times(l, word_clamp(l, bound, dim_size(l, type, dim)), inner);
    Val line = scalable_line_below(l, flat_type(l, row_lanes(type), true, type), bound);
    return broadcast_val(l, retyped(l, line, vector_drop_front(l->ctx, type, dim)), type);
}

Val mask_below(Lowering *l, const Type *type, const LirValue *bounds) {
    Val mask = NO_VAL;
    for (int d = 0; d < type->rank; d++) {
        if (bounds[d] == dim_size(l, type, d)) continue;
        Val spanning = is_scalable_dim(type, d) ? scalable_dim_below(l, type, d, bounds[d])
                                                : fixed_dim_below(l, type, d, bounds[d]);
        mask = mask.type ? APPLY(l, LIR_AND, mask, spanning) : spanning;
    }
    return mask.type ? mask : constant_val(l, type, 1);
}

bool find_mask_bounds(Lowering *l, const Value *mask, LirValue *bounds) {
    const Op *op = mask->op;
    if (!op || (op->kind != VECTOR_CREATE_MASK && op->kind != VECTOR_CONSTANT_MASK)) return false;
    for (int d = 0; d < max64(mask->type->rank, 1); d++)
        bounds[d] = op->kind == VECTOR_CREATE_MASK
                        ? index_of(l, op_operand(op, d))
                        : scaled(l, op_ints(op, "mask_dim_sizes").at[d], is_scalable_dim(mask->type, d));
    return true;
}

const Value *outer_mask(const Lowering *l) {
    const Op *around = enclosing_mask(l->op);
    return around && !mask_is_full(op_operand(around, 0)) ? op_operand(around, 0) : NULL;
}

static Val mask_of_bounds(Lowering *l, const Type *type) {
    LirValue bounds[MAX_RANK];
    find_mask_bounds(l, op_result(l->op, 0), bounds);
    return retyped(l, mask_below(l, type->rank ? type : flat_type(l, 1, false, type), bounds), type);
}

static void lower_masked_region(Lowering *l, const Op *op) {
    Val mask = operand(l, 0), pass_thru = named_operand(l, "pass_thru");
    const Block *body = op_body(op, 0);
    lower_ops(l, body);
    begin_op(l, op);
    Vals results = vals_of(l, op_all_operands(body->last));
    if (!pass_thru.type) {
        bind_results(l, op, results);
        return;
    }
    int along[MAX_RANK];
    for (int d = 0; d < rank_of(pass_thru.type); d++) along[d] = mask_dim_of_result(op, d);
    Val is_on = rearranged(l, mask, with_ints(l, pass_thru.type, 1), along, NULL);
    set_result(l, chosen(l, is_on, results.at[0], pass_thru));
}

bool lower_mask(Lowering *l, int kind) {
    switch (kind) {
    case VECTOR_MASK: lower_masked_region(l, l->op); return true;
    case VECTOR_CREATE_MASK:
    case VECTOR_CONSTANT_MASK: return set_result(l, mask_of_bounds(l, result_type(l)));
    default: return false;
    }
}
