#include "lower/values/origins.h"

#include "lir/analysis/facts.h"
#include "lower/values/compute.h"

static IntFacts facts_of_lane(const Lowering *l, Lane lane, int width) {
    IntFacts bits = lir_facts(l->builder.fn, lane.value, lane.at, (int)min64(lane.width, width));
    return facts_extended(bits, width, lane.extension == EXTEND_SIGN);
}

static IntFacts facts_about_scalable(const Lowering *l, Val val) {
    Layout layout = own_layout(val);
    int width = width_of(val.type);
    if (layout.type.form == FORM_PREDICATE) return facts_any(width);
    IntFacts all = lir_facts_of_all(l->builder.fn, val.registers[0], layout.type);
    for (int i = 1; i < register_count(val.type, layout); i++)
        all = facts_either(all, lir_facts_of_all(l->builder.fn, val.registers[i], layout.type));
    return facts_of_part(all, 0, width);
}

// A lane that is undefined may as well be like the others.
IntFacts facts_about(const Lowering *l, Val val) {
    if (val.type->scalable) return facts_about_scalable(l, val);
    int width = width_of(val.type);
    IntFacts all = {0};
    for (int i = 0, count = lane_count(val.type); i < count; i++) {
        Lane lane = val.lanes[i];
        if (!lane.value || (i && is_same_lane(lane, val.lanes[i - 1]))) continue;
        IntFacts facts = facts_of_lane(l, lane, width);
        all = all.width ? facts_either(all, facts) : facts;
        if (facts_say_nothing(all)) break;
    }
    return all.width ? all : facts_any(width);
}

bool is_splat(Lowering *l, Val val, uint64_t *bits) {
    IntFacts facts = facts_about(l, val);
    *bits = facts.ones;
    return facts_are_exact(facts);
}

static bool step_through_shuffle(const LirFunction *fn, Lane *lane) {
    LirByte first = lir_byte_source(fn, lane->value, lane->at / 8);
    int bytes = (int)divide_up(lane->at % 8 + lane->width, 8);
    for (int i = 1; i < bytes; i++) {
        LirByte next = lir_byte_source(fn, lane->value, lane->at / 8 + i);
        if (next.value != first.value || next.byte != first.byte + i) return false;
    }
    bool is_well_placed = 8 * first.byte % container_of(lane->width) == 0;
    if (!first.value || !is_well_placed || lir_type(fn, first.value).form == FORM_SCALABLE) return false;
    lane->value = first.value;
    lane->at = (uint8_t)(8 * first.byte + lane->at % 8);
    return true;
}

// The lane starts at what was `source` before that was extended. It is a lane of an element of `width` bits.
static bool step_through_extension(Lane *lane, Lane source, int width) {
    if (lane->width <= source.width) {
        *lane = (Lane){source.value, source.at, lane->width, lane->extension};
        return true;
    }
    bool has_zeros_above_sign =
        source.extension == EXTEND_SIGN && lane->extension == EXTEND_ZERO && lane->width < width;
    if (!has_zeros_above_sign) *lane = source;
    return !has_zeros_above_sign;
}

// Where lane `at` / `bits` of a widening came from.
static int place_before_widening(const LirFunction *fn, const LirInst *widening, int at) {
    return (int)widening->imm * 4 * fn->target->vector_bytes + at / 2;
}

static bool step_back(const LirFunction *fn, Lane *lane, int width) {
    const LirInst *inst = lir_inst(fn, lane->value);
    if (inst->op == LIR_LANES) return step_through_shuffle(fn, lane);
    int bits = lane_bits(inst->type.lane);
    if (lane->at % bits || lane->width > bits || lane_is_float(inst->type.lane)) return false;

    Extension extension = inst->op == LIR_SWIDEN || inst->op == LIR_SFIELD ? EXTEND_SIGN : EXTEND_ZERO;
    if ((inst->op == LIR_SWIDEN || inst->op == LIR_UWIDEN) && inst->type.form == FORM_VECTOR) {
        Lane source = {inst->args[0], (uint8_t)place_before_widening(fn, inst, lane->at), (uint8_t)(bits / 2),
                       extension};
        return step_through_extension(lane, source, width);
    }
    bool is_field = inst->op == LIR_SFIELD || inst->op == LIR_UFIELD;
    if (!is_field || inst->type.form != FORM_SCALAR || lane->at || inst->picks[0].source == PICK_UNDEFINED)
        return false;
    return step_through_extension(lane, (Lane){inst->args[0], inst->picks[0].at, (uint8_t)inst->imm, extension}, width);
}

static Lane traced_lane(const Lowering *l, Lane lane, int width) {
    if (lane.width >= width) lane = (Lane){lane.value, lane.at, (uint8_t)width};
    while (lane.value && step_back(l->builder.fn, &lane, width)) continue;
    return lane;
}

Val traced(const Lowering *l, Val val) {
    if (val.type->scalable) return val;
    Val result = new_lanes(l, val.type);
    for (int i = 0; i < lane_count(val.type); i++) result.lanes[i] = traced_lane(l, val.lanes[i], width_of(val.type));
    return result;
}

static const Type *type_of_lane(Lowering *l, LirLane lane) {
    if (lane_is_float(lane)) return float_type(l->ctx, lane_format(lane));
    return integer_type(l->ctx, lane_bits(lane));
}

// The instruction of which this is one whole lane, if it has this opcode.
static const LirInst *maker_of(const Lowering *l, Lane lane, LirOp op, const Type *type) {
    const LirInst *inst = lir_inst(l->builder.fn, lane.value);
    int bits = lane_bits(inst->type.lane);
    bool is_whole = lane.width == bits && bits == width_of(type) && lane.at % bits == 0 &&
                    lane.at < 8 * lir_bytes(l->target, inst->type);
    bool must_round = lir_op_is(op, LIR_FUSES) && !inst->may_fuse;
    return inst->op == op && inst->type.lane == lane_of(type) && is_whole && !must_round ? inst : NULL;
}

static bool are_registers_made_by(Lowering *l, Val val, LirOp op, Val *operands) {
    Layout layout = own_layout(val);
    bool fills_registers = val.per_register * width_of(val.type) == 8 * MAX_VECTOR_BYTES;
    if (!lir_neutral_ops[op].arithmetic || !fills_registers) return false;
    int count = register_count(val.type, layout);
    for (int n = 0; n < 2; n++) operands[n] = val_of_scalable(l, val.type, layout, val.registers);
    for (int r = 0; r < count; r++) {
        const LirInst *inst = lir_inst(l->builder.fn, val.registers[r]);
        if (inst->op != op || !lir_same_type(inst->type, layout.type)) return false;
        for (int n = 0; n < 2; n++) operands[n].registers[r] = inst->args[n];
    }
    return true;
}

bool is_made_by(Lowering *l, Val val, LirOp op, Val *operands) {
    if (val.type->scalable) return are_registers_made_by(l, val, op, operands);
    const LirInst *first = maker_of(l, traced_lane(l, val.lanes[0], width_of(val.type)), op, val.type);
    if (!first) return false;
    LirLane from = lir_op_is(op, LIR_ARITHMETIC) ? first->type.lane : first->from;
    const Type *type = with_element(l->ctx, val.type, type_of_lane(l, from));
    for (int n = 0; n < first->count; n++) operands[n] = new_lanes(l, type);

    for (int i = 0; i < lane_count(val.type); i++) {
        Lane lane = traced_lane(l, val.lanes[i], width_of(val.type));
        const LirInst *inst = maker_of(l, lane, op, val.type);
        if (!inst || inst->from != first->from) return false;
        int at = op == LIR_FWIDEN ? place_before_widening(l->builder.fn, inst, lane.at) : lane.at;
        for (int n = 0; n < inst->count; n++) {
            Lane operand = {inst->args[n], (uint8_t)at, (uint8_t)lane_bits(from)};
            operands[n].lanes[i] = traced_lane(l, operand, operand.width);
        }
    }
    return true;
}

bool find_exact_operands(Lowering *l, Val integers, LirOp op, Val *operands) {
    Extension extension;
    Val narrow = unextended(l, integers, &extension);
    if (!is_made_by(l, narrow, op, operands)) return false;
    if (!extension) return true;
    for (int i = 0; i < 2; i++) operands[i] = resized(l, operands[i], integers.type, EXTEND_SIGN);
    IntFacts exact = lir_neutral_ops[op].arithmetic(facts_about(l, operands[0]), facts_about(l, operands[1]));
    return facts_fit(exact, width_of(narrow.type), extension == EXTEND_SIGN);
}

Val unextended(Lowering *l, Val val, Extension *extension) {
    *extension = EXTEND_NONE;
    if (val.type->scalable) return val;
    Lane first = traced_lane(l, val.lanes[0], width_of(val.type));
    if (!first.value || first.width >= width_of(val.type)) return val;

    Val narrow = new_lanes(l, with_ints(l, val.type, first.width));
    for (int i = 0; i < lane_count(val.type); i++) {
        Lane lane = traced_lane(l, val.lanes[i], width_of(val.type));
        if (lane.width != first.width || lane.extension != first.extension) return val;
        narrow.lanes[i] = (Lane){lane.value, lane.at, lane.width};
    }
    *extension = first.extension;
    return narrow;
}
