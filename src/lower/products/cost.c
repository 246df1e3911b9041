// What a way of multiplying costs is read from the instructions that it made, so shuffles count as they really are.
// The unit is an eighth of the time that one pipe takes for one simple instruction.
#include "lower/products/product.h"
#include "lower/values/registers.h"
#include "lower/values/whole_rows.h"

enum {
    SIMPLE = 8,
    MULTIPLICATION = 16, // of integers, which Arm's cores do on half of their pipes
    TRIPS = 8,           // what is done once for a loop is taken to serve this many
};

typedef struct {
    const LirFunction *fn;
    LirValue first;
    bool *is_counted; // from `first` on
    LirList pending;
    int64_t total;
} CostCount;

static bool repeats_one_lane(const LirFunction *fn, const LirInst *inst, int size) {
    if (inst->op != LIR_LANES || inst->count != 1 || size == 1) return false; // no instruction takes a byte by lane
    for (int byte = 0; byte < lir_pick_count(fn, inst); byte++)
        if (inst->picks[byte].source != PICK_UNDEFINED && inst->picks[byte].at != inst->picks[0].at + byte % size)
            return false;
    return true;
}

static bool is_widening(const LirInst *inst) { return inst->op == LIR_SWIDEN || inst->op == LIR_UWIDEN; }

// Whether selection makes an operand part of its user: a repeated lane, a widening or a multiplication.
static bool is_absorbed(const LirFunction *fn, const LirInst *user, const LirInst *operand) {
    if (user->type.form == FORM_SCALABLE || user->op == LIR_LANES || lir_op_is(user->op, LIR_MAKES_TILE)) return false;
    if ((user->op == LIR_MUL || user->op == LIR_ADD) && is_widening(operand)) return true;
    if (user->op == LIR_ADD || user->op == LIR_FADD) return operand->op == LIR_LANES && operand->count <= 2;
    return repeats_one_lane(fn, operand, lane_bytes(is_widening(user) ? user->from : user->type.lane));
}

static int cost_of_inst(const LirFunction *fn, const LirInst *inst) {
    if (inst->block == NO_BLOCK) return 0;
    if (inst->op == LIR_MUL) return MULTIPLICATION;
    if (inst->op == LIR_ADD && lir_inst(fn, inst->args[1])->op == LIR_MUL) return 0;
    if (inst->op == LIR_REDUCE) return 2 * SIMPLE;
    if (inst->op != LIR_LANES) return SIMPLE;

    // Registers that are transposed together share their rounds of zips.
    int sources = 0;
    for (int i = 0; i < inst->count; i++) sources += lir_inst(fn, inst->args[i])->op != LIR_CONST;
    return SIMPLE * (int)max64(1, log2_floor(next_power_of_two((uint64_t)sources)));
}

static void visit(CostCount *count, LirValue value, bool is_free) {
    if (value < count->first || count->is_counted[value - count->first]) return;
    count->is_counted[value - count->first] = true;
    if (!is_free) count->total += cost_of_inst(count->fn, lir_inst(count->fn, value));
    array_push(count->fn->arena, &count->pending, value);
}

// Shuffles into and out of the tiles of an accumulator cancel from one product to the next, and round a loop.
static bool moves_tiles(const LirFunction *fn, const LirInst *inst) {
    bool is_move = inst->op == LIR_LANES || inst->op == LIR_UNZIP;
    return is_move && lir_op_is(lir_inst(fn, inst->args[0])->op, LIR_MAKES_TILE);
}

// Of what has not been counted before.
static int64_t cost_of_registers(CostCount *count, LirValues registers) {
    const LirFunction *fn = count->fn;
    count->total = 0;
    for (int i = 0; i < registers.count; i++)
        visit(count, registers.at[i], moves_tiles(fn, lir_inst(fn, registers.at[i])));
    while (count->pending.count) {
        const LirInst *inst = lir_inst(fn, array_pop(&count->pending));
        for (int i = 0; i < inst->count; i++) {
            const LirInst *operand = lir_inst(fn, inst->args[i]);
            bool makes_tile = !i && lir_op_is(inst->op, LIR_MAKES_TILE) && operand->op != inst->op;
            visit(count, inst->args[i], makes_tile || is_absorbed(fn, inst, operand));
        }
    }
    return count->total;
}

static LirValues resting_registers(Lowering *l, Val val) {
    if (!val.type) return (LirValues){0};
    val = with_rows_padded(l, val, kept_type(l, val));
    Layout layout = resting_layout(l, val.type);
    return (LirValues){registers_of(l, val, layout, EXTEND_NONE), register_count(val.type, layout)};
}

int64_t cost_of(Lowering *l, Outcome outcome, LirValue first, bool parts_are_carried) {
    LirValues parts = resting_registers(l, outcome.parts);
    LirValues result = resting_registers(l, outcome.result.val);
    const LirFunction *fn = l->builder.fn;
    CostCount count = {fn, first, NEW_ARRAY(l->arena, bool, fn->insts.count - first)};
    int64_t on_each_trip = cost_of_registers(&count, parts);
    int64_t rest = cost_of_registers(&count, result);
    bool is_put_off = parts_are_carried && parts.count && parts.count <= MAX_CARRIED_PARTS;
    return on_each_trip + (is_put_off ? rest / TRIPS : rest);
}
