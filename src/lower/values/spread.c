#include "lower/values/spread.h"

#include "lower/values/move.h"
#include "lower/values/registers.h"

enum { MAX_OPERANDS = 3 };

static int *new_along(Lowering *l, int rank) {
    int *along = NEW_ARRAY(l->arena, int, rank);
    for (int d = 0; d < rank; d++) along[d] = REPEATED;
    return along;
}

Spread spread_of(Lowering *l, const Value *value) {
    const Binding *binding = &l->values.at[value->number];
    if (binding->spread) return *binding->spread;
    int *along = new_along(l, rank_of(value->type));
    uint64_t bits;
    if (is_vector(value->type) && value_is_splat(value, &bits))
        return (Spread){constant_val(l, value->type->element, bits), along};
    for (int d = 0; d < rank_of(value->type); d++)
        if (!is_unit_dim(value->type, d)) along[d] = d;
    return (Spread){binding->val, along};
}

Spread spread_further(Lowering *l, Spread spread, const Type *type, const int *along) {
    int *further = new_along(l, rank_of(type));
    for (int d = 0; d < rank_of(type); d++)
        if (along[d] != REPEATED) further[d] = spread.along[along[d]];
    return (Spread){spread.core, further};
}

static bool moves_nothing(Spread spread, const Type *type) {
    for (int d = 0; d < rank_of(type); d++)
        if (spread.along[d] != d && !is_unit_dim(type, d)) return false;
    return spread.core.type == type;
}

Val spread_out(Lowering *l, Spread spread, const Type *type) {
    if (moves_nothing(spread, type)) return spread.core;
    bool repeats = lane_count(type) > lane_count(spread.core.type);
    return rearranged(l, repeats ? settled(l, spread.core) : spread.core, type, spread.along, NULL);
}

bool set_spread_result(Lowering *l, Spread spread) {
    const Type *type = result_type(l);
    if (moves_nothing(spread, type)) return set_result(l, spread.core);
    set_result(l, type->scalable ? NO_VAL : spread_out(l, spread, type));
    int *along = new_along(l, rank_of(type));
    for (int d = 0; d < rank_of(type); d++)
        if (!is_unit_dim(type, d)) along[d] = spread.along[d];
    array_last(&l->values).spread = COPY_ARRAY(l->arena, Spread, (&(Spread){spread.core, along}), 1);
    return true;
}

// Some dimensions of the op's shape, in the order in which they are computed.
typedef struct {
    int count;
    int dims[MAX_RANK];
} DimOrder;

static uint64_t dims_in(Spread spread, int rank) {
    uint64_t dims = 0;
    for (int d = 0; d < rank; d++)
        if (spread.along[d] != REPEATED) dims |= 1ULL << d;
    return dims;
}

static DimOrder order_of_core(Spread spread, int rank) {
    DimOrder order = {0};
    for (int core_dim = 0; core_dim < rank_of(spread.core.type); core_dim++)
        for (int d = 0; d < rank; d++)
            if (spread.along[d] == core_dim) order.dims[order.count++] = d;
    return order;
}

// Rows of registers are free to move, and lanes in them are not. So a scalable dimension goes last.
static DimOrder usual_order(const Type *type, uint64_t dims) {
    DimOrder order = {0};
    for (int d = 0; d < type->rank; d++)
        if ((dims & ~type->scalable) >> d & 1) order.dims[order.count++] = d;
    if (dims & type->scalable) order.dims[order.count++] = fixed_rank(type);
    return order;
}

static bool are_same_order(const DimOrder *a, const DimOrder *b) {
    return a->count == b->count && !memcmp(a->dims, b->dims, (size_t)a->count * sizeof *a->dims);
}

// That of the operands that have every dimension, if they agree.
static DimOrder best_order(const Type *type, const Spread *operands, int count, uint64_t dims) {
    DimOrder best = {0};
    for (int i = 0; i < count; i++) {
        if (dims_in(operands[i], type->rank) != dims) continue;
        DimOrder own = order_of_core(operands[i], type->rank);
        if (best.count && !are_same_order(&own, &best)) return usual_order(type, dims);
        best = own;
    }
    return best.count ? best : usual_order(type, dims);
}

static const Type *core_type(Lowering *l, const Type *type, const DimOrder *order) {
    int64_t shape[MAX_RANK];
    uint64_t scalable = 0;
    for (int i = 0; i < order->count; i++) {
        shape[i] = type->shape[order->dims[i]];
        scalable |= (uint64_t)is_scalable_dim(type, order->dims[i]) << i;
    }
    return order->count ? vector_type(l->ctx, (Ints){shape, order->count}, scalable, type->element) : type->element;
}

// A fixed vector is better transposed before it is widened than after.
static bool gains_on_cores(const Lowering *l, const Type *core, const DimOrder *order) {
    const Type *type = result_type(l);
    if (lane_count(core) < lane_count(type) || type->scalable != core->scalable) return true;
    bool is_in_order = true;
    for (int i = 1; i < order->count; i++) is_in_order &= order->dims[i - 1] < order->dims[i];
    return !is_in_order && (type->scalable || width_of(type) <= width_of(op_operand(l->op, 0)->type));
}

static bool has_spread_operand(const Lowering *l) {
    bool has_one = false;
    for (int i = 0; i < l->op->operand_count; i++) {
        const Value *operand = op_operand(l->op, i);
        if (!is_vector(operand->type)) return false;
        has_one |= l->values.at[operand->number].spread != NULL;
    }
    return has_one;
}

bool lower_on_cores(Lowering *l, void (*lower)(Lowering *l)) {
    const Op *op = l->op;
    if (!goes_lane_by_lane(op) || op->operand_count > MAX_OPERANDS || !has_spread_operand(l)) return false;
    const Type *type = result_type(l);
    Spread operands[MAX_OPERANDS];
    uint64_t dims = 0;
    for (int i = 0; i < op->operand_count; i++) {
        operands[i] = spread_of(l, op_operand(op, i));
        dims |= dims_in(operands[i], type->rank);
    }
    DimOrder order = best_order(type, operands, op->operand_count, dims);
    const Type *core = core_type(l, type, &order);
    if (!gains_on_cores(l, core, &order)) return false;

    Val cores[MAX_OPERANDS];
    for (int i = 0; i < op->operand_count; i++) {
        const Type *shaped = with_element(l->ctx, core, op_operand(op, i)->type->element);
        cores[i] = spread_out(l, spread_further(l, operands[i], shaped, order.dims), shaped);
    }
    l->stand_ins = &(StandIns){cores, core};
    lower(l);
    Val result = l->stand_ins->result;
    l->stand_ins = NULL;

    int *along = new_along(l, type->rank);
    for (int i = 0; i < order.count; i++) along[order.dims[i]] = i;
    return set_spread_result(l, (Spread){result, along});
}
