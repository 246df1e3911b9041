#include "lower/values/whole_rows.h"

#include "lower/values/move.h"
#include "lower/values/registers.h"

enum { MAX_OPERANDS = 3 };

const Type *with_whole_rows(Lowering *l, const Type *type) {
    if (rank_of(type) < 2 || type->scalable || !l->target->has_integer_vectors) return type;
    int64_t row = last_dim_size(type);
    int64_t per_register = 8 * l->target->vector_bytes / container_of(width_of(type));
    int64_t padded = row < per_register ? (int64_t)next_power_of_two((uint64_t)row) : round_up(row, per_register);
    if (padded == row || row == type->lanes || type->lanes / row * padded > MAX_LOWERED_LANES) return type;
    return with_last_dim(l->ctx, type, padded);
}

static bool has_packed_rows(const Lowering *l, Val val) {
    const Lane *second_row = val.lanes + last_dim_size(val.type);
    Lane before = second_row[-1];
    bool is_computed = before.value && lir_inst(l->builder.fn, before.value)->op != LIR_CONST;
    return is_computed && second_row->value == before.value && second_row->at == before.at + container_of(before.width);
}

const Type *kept_type(Lowering *l, Val model) {
    const Type *padded = with_whole_rows(l, model.type);
    return padded == model.type || has_packed_rows(l, model) ? model.type : padded;
}

Val with_rows_padded(Lowering *l, Val val, const Type *padded) {
    if (lane_count(padded) == lane_count(val.type)) return val;
    return overwritten(l, new_lanes(l, with_element(l->ctx, padded, val.type->element)), val, NULL, true);
}

Val with_rows_cut(Lowering *l, Val padded, const Type *type) {
    return padded.type == type ? padded : sliced(l, padded, type, NULL);
}

// A call of libm for each lane would be made for the padding too.
static bool may_call_libm(const Op *op) { return text_starts_with(op_name(op), "math.") || op->kind == ARITH_REMF; }

bool lower_on_whole_rows(Lowering *l, void (*lower)(Lowering *l)) {
    const Op *op = l->op;
    if (!goes_lane_by_lane(op) || op->operand_count > MAX_OPERANDS) return false;
    const Type *type = result_type(l);
    const Type *padded = with_whole_rows(l, has_bools(type) && op->operand_count ? op_operand(op, 0)->type : type);
    if (lane_count(padded) == lane_count(type) || may_call_libm(op)) return false;

    Val operands[MAX_OPERANDS];
    for (int i = 0; i < op->operand_count; i++) {
        operands[i] = operand(l, i);
        if (!is_vector(operands[i].type) || has_packed_rows(l, operands[i])) return false;
        operands[i] = with_rows_padded(l, operands[i], padded);
    }
    l->stand_ins = &(StandIns){operands, with_element(l->ctx, padded, type->element)};
    lower(l);
    Val result = l->stand_ins->result;
    l->stand_ins = NULL;
    return set_result(l, with_rows_cut(l, result, type));
}
