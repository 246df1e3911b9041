// Where small integers come from. A kernel may unpack its weights with bitcasts, or with shifts and masks, in lanes of
// any size. Followed back to the packed word, all of these are the same field:
//
//   extui(bitcast(w) : vector<8xi4>)[3]
//   (w >> 12) & 15                             {w, .at = 12, .width = 4}
//   extui(byte 1 of w) >> 4
#include "ptx/select/fields.h"

// Only a bound on compile time. The tests' longest way to unpack takes fewer.
enum { MAX_STEPS = 8 };

// The width that a field of more than 32 bits counts as: beyond all limits, yet far from overflow.
enum { TOO_WIDE = 40 };

PtxFields ptx_fields_of(const PtxSelector *s, const LirInst *inst) {
    PtxFields fields = {.count = lir_pick_count(s->old, inst)};
    for (int i = 0; i < fields.count; i++) {
        LirPick pick = inst->picks[i];
        fields.lanes[i] = (PtxField){0, pick.at, (int)inst->imm, inst->op == LIR_SFIELD};
        if (pick.source != PICK_UNDEFINED) fields.lanes[i].value = inst->args[pick.source];
    }
    return fields;
}

static bool is_constant(const PtxSelector *s, LirValue old) { return old_inst(s, old)->op == LIR_CONST; }

uint64_t ptx_constant_bits(const PtxSelector *s, PtxField field) {
    return zero_extend((uint64_t)old_inst(s, field.value)->imm >> field.at, field.width);
}

// The field is the low bits of `source`, or if that is narrower, all of it with its extension. Moves the field there,
// if it is still one field.
static bool move_to(PtxField *field, PtxField source) {
    if (source.width >= field->width) {
        source.width = field->width;
        source.is_signed = field->is_signed;
    } else if (source.is_signed && !field->is_signed) {
        return false; // it has some copies of a sign, and zeros above those
    }
    bool crosses_words = source.width <= 32 && source.at % 32 + source.width > 32;
    if (!source.value || source.width <= 0 || crosses_words) return false;
    *field = source;
    return true;
}

// A shuffle may have kept the field's bytes together.
static bool step_through_lanes(const PtxSelector *s, PtxField *field) {
    int first_byte = field->at / 8;
    int in_byte = field->at % 8;
    LirByte first = lir_byte_source(s->old, field->value, first_byte);
    for (int i = 1; 8 * i < in_byte + field->width; i++) {
        LirByte next = lir_byte_source(s->old, field->value, first_byte + i);
        if (next.value != first.value || next.byte != first.byte + i) return false;
    }
    return move_to(field, (PtxField){first.value, 8 * first.byte + in_byte, field->width});
}

static bool step_through_extension(const PtxSelector *s, PtxField *field, const LirInst *inst) {
    int bits = lane_bits(inst->type.lane);
    int in_lane = field->at % bits;
    PtxField source = ptx_fields_of(s, inst).lanes[field->at / bits];
    source.at += in_lane;
    source.width -= in_lane;
    return move_to(field, source);
}

// A mask must keep the field's low bits, and clear the rest.
static bool step_through_mask(const PtxSelector *s, PtxField *field, const LirInst *inst) {
    if (!is_constant(s, inst->args[1])) return false;
    uint64_t mask = ptx_constant_bits(s, (PtxField){inst->args[1], field->at, field->width});
    if (!is_power_of_two(mask + 1)) return false;
    return move_to(field, (PtxField){inst->args[0], field->at, log2_floor(mask + 1)});
}

static bool step_through_shift(const PtxSelector *s, PtxField *field, const LirInst *inst) {
    if (!is_constant(s, inst->args[1])) return false;
    int bits = lane_bits(inst->type.lane);
    int in_lane = field->at % bits;
    PtxField distance_field = {inst->args[1], field->at - in_lane, bits};
    int distance = (int)(ptx_constant_bits(s, distance_field) % (unsigned)bits);

    if (inst->op == LIR_SHL) {
        bool has_new_zeros = in_lane < distance;
        return !has_new_zeros && move_to(field, (PtxField){inst->args[0], field->at - distance, bits});
    }
    int up_to_top = bits - in_lane - distance;
    return move_to(field, (PtxField){inst->args[0], field->at + distance, up_to_top, inst->op == LIR_ASHR});
}

// The instruction on integers that made the field within one of its lanes, or NULL.
static const LirInst *maker_of(const PtxSelector *s, PtxField field) {
    const LirInst *inst = old_inst(s, field.value);
    if (!field.value || lane_is_float(inst->type.lane)) return NULL;
    int bits = lane_bits(inst->type.lane);
    bool is_in_one_lane = field.at % bits + field.width <= bits;
    bool was_made = field.at < 8 * lir_bytes(s->old->target, inst->type);
    return is_in_one_lane && was_made ? inst : NULL;
}

// Moves the field one instruction back, if it can.
static bool step_back(const PtxSelector *s, PtxField *field) {
    if (old_inst(s, field->value)->op == LIR_LANES) return step_through_lanes(s, field);
    const LirInst *inst = maker_of(s, *field);
    if (!inst) return false;
    switch (inst->op) {
    case LIR_SFIELD:
    case LIR_UFIELD: return step_through_extension(s, field, inst);
    case LIR_AND: return step_through_mask(s, field, inst);
    case LIR_SHL:
    case LIR_LSHR:
    case LIR_ASHR: return step_through_shift(s, field, inst);
    default: return false;
    }
}

PtxField ptx_traced_field(const PtxSelector *s, PtxField field) {
    for (int step = 0; step < MAX_STEPS; step++)
        if (!step_back(s, &field)) break;
    return field;
}

// Lanes may take different numbers of steps, as a shift by zero has been folded away.
PtxFields ptx_traced(const PtxSelector *s, PtxFields fields) {
    PtxFields traced = fields;
    const PtxField *model = NULL;
    for (int i = 0; i < fields.count; i++) {
        PtxField *lane = &traced.lanes[i];
        *lane = ptx_traced_field(s, *lane);
        if (!lane->value) continue;
        bool differs = model && (lane->width != model->width || lane->is_signed != model->is_signed);
        if (differs) return fields;
        model = lane;
    }
    if (!model) return traced;

    for (int i = 0; i < traced.count; i++)
        if (!traced.lanes[i].value) traced.lanes[i] = (PtxField){0, 0, model->width, model->is_signed};
    return traced;
}

bool ptx_are_constant(const PtxSelector *s, const PtxFields *fields) {
    for (int i = 0; i < fields->count; i++)
        if (!is_constant(s, fields->lanes[i].value)) return false;
    return true;
}

IntFacts ptx_room_of(PtxField field) {
    int width = field.width > 32 ? TOO_WIDE : field.width;
    return facts_extended(facts_any(width), 64, field.is_signed);
}

IntFacts ptx_facts_of(const PtxSelector *s, PtxField field) {
    if (field.width > 32 || !field.value) return ptx_room_of(field);
    return facts_extended(lir_facts(s->old, field.value, field.at, field.width), 64, field.is_signed);
}

LirOp ptx_operands_of_sum(const PtxSelector *s, const PtxFields *sums, PtxFields *a, PtxFields *b) {
    LirOp op = old_inst(s, sums->lanes[0].value)->op;
    if (op != LIR_ADD && op != LIR_SUB) return LIR_NOTHING;

    a->count = sums->count;
    b->count = sums->count;
    for (int i = 0; i < sums->count; i++) {
        PtxField sum = sums->lanes[i];
        const LirInst *inst = maker_of(s, sum);
        if (!inst || inst->op != op) return LIR_NOTHING;
        bool may_hold_carry = sum.at % lane_bits(inst->type.lane) != 0;
        if (may_hold_carry) return LIR_NOTHING;
        a->lanes[i] = (PtxField){inst->args[0], sum.at, sum.width, true};
        b->lanes[i] = (PtxField){inst->args[1], sum.at, sum.width, true};
    }
    *a = ptx_traced(s, *a);
    *b = ptx_traced(s, *b);
    return op;
}

LirOp ptx_split_sum(const PtxSelector *s, const PtxFields *sums, PtxFields *a, PtxFields *b) {
    LirOp op = ptx_operands_of_sum(s, sums, a, b);
    if (op == LIR_NOTHING) return op;
    for (int i = 0; i < sums->count; i++) {
        IntFacts x = ptx_facts_of(s, a->lanes[i]);
        IntFacts y = ptx_facts_of(s, b->lanes[i]);
        IntFacts sum = op == LIR_ADD ? facts_add(x, y) : facts_sub(x, y);
        IntFacts room = ptx_room_of(sums->lanes[i]);
        bool may_wrap = sum.low < room.low || sum.high > room.high;
        if (may_wrap) return LIR_NOTHING;
    }
    return op;
}
