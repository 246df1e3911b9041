// Where small integers come from. A kernel may unpack its weights with bitcasts, or with shifts and masks, in lanes of
// any size; followed back to the packed word, all of these are the same fields.
#include "ptx/select/fields.h"

Fields ptx_fields_of(const Selector *s, const LirInst *inst) {
    Fields fields = {.count = lir_pick_count(s->old, inst)};
    for (int i = 0; i < fields.count; i++) {
        LirPick pick = inst->picks[i];
        LirValue value = pick.source == PICK_UNDEFINED ? 0 : inst->args[pick.source];
        fields.lanes[i] = (Field){value, pick.at, (int)inst->imm, inst->op == LIR_SFIELD};
    }
    return fields;
}

static bool is_constant(const Selector *s, LirValue old) { return old_inst(s, old)->op == LIR_CONST; }

static uint64_t constant_bits(const Selector *s, LirValue old, int at, int width) {
    return zero_extend((uint64_t)old_inst(s, old)->imm >> at, width);
}

// Moves the field to a place that has only its first `available` bits. The others were zeros, or copies of the sign.
static bool move(Field *field, LirValue value, int at, int available, bool was_signed) {
    bool is_cut = available < field->width;
    int width = is_cut ? available : field->width;
    if (!value || width <= 0 || (is_cut && was_signed && !field->is_signed)) return false;
    if (width <= 32 && at % 32 + width > 32) return false;
    *field = (Field){value, at, width, is_cut ? was_signed : field->is_signed};
    return true;
}

static bool step_through_lanes(const Selector *s, Field *field) {
    LirByte first = lir_byte_source(s->old, field->value, field->at / 8);
    for (int i = 1; 8 * i < field->at % 8 + field->width; i++) {
        LirByte next = lir_byte_source(s->old, field->value, field->at / 8 + i);
        if (next.value != first.value || next.byte != first.byte + i) return false;
    }
    return move(field, first.value, 8 * first.byte + field->at % 8, field->width, false);
}

// The instruction on integers that made the field within one of its lanes, or NULL.
static const LirInst *maker_of(const Selector *s, Field field) {
    const LirInst *inst = old_inst(s, field.value);
    int bits = lane_bits(inst->type.lane);
    bool is_within = field.at % bits + field.width <= bits && field.at < 8 * lir_bytes(s->old->target, inst->type);
    return field.value && is_within && !lane_is_float(inst->type.lane) ? inst : NULL;
}

static bool step_back(const Selector *s, Field *field) {
    if (old_inst(s, field->value)->op == LIR_LANES) return step_through_lanes(s, field);
    const LirInst *inst = maker_of(s, *field);
    if (!inst) return false;
    int bits = lane_bits(inst->type.lane), offset = field->at % bits;
    if (inst->op == LIR_SFIELD || inst->op == LIR_UFIELD) {
        Field source = ptx_fields_of(s, inst).lanes[field->at / bits];
        return move(field, source.value, source.at + offset, source.width - offset, source.is_signed);
    }
    if (inst->op < LIR_AND || inst->op > LIR_ASHR || !is_constant(s, inst->args[1])) return false;
    if (inst->op == LIR_AND) {
        uint64_t mask = constant_bits(s, inst->args[1], field->at, field->width);
        return is_power_of_two(mask + 1) && move(field, inst->args[0], field->at, log2_floor(mask + 1), false);
    }
    int amount = (int)(constant_bits(s, inst->args[1], field->at - offset, bits) % (unsigned)bits);
    if (inst->op == LIR_SHL) return amount <= offset && move(field, inst->args[0], field->at - amount, bits, false);
    bool goes_right = inst->op == LIR_LSHR || inst->op == LIR_ASHR;
    return goes_right && move(field, inst->args[0], field->at + amount, bits - offset - amount, inst->op == LIR_ASHR);
}

// Lanes may take different numbers of steps, as a shift by zero has been folded away.
Fields ptx_traced(const Selector *s, Fields fields) {
    enum { MAX_STEPS = 8 };
    Fields traced = fields;
    const Field *model = NULL;
    for (Field *field = traced.lanes; field < traced.lanes + traced.count; field++) {
        for (int step = 0; step < MAX_STEPS && step_back(s, field);) step++;
        if (!field->value) continue;
        if (model && (field->width != model->width || field->is_signed != model->is_signed)) return fields;
        model = field;
    }
    for (int i = 0; i < traced.count && model; i++)
        if (!traced.lanes[i].value) traced.lanes[i] = (Field){0, 0, model->width, model->is_signed};
    return traced;
}

bool ptx_are_constant(const Selector *s, const Fields *fields) {
    for (int i = 0; i < fields->count; i++)
        if (!is_constant(s, fields->lanes[i].value)) return false;
    return true;
}

// A field of more than 32 bits counts as one of 40: beyond all limits, yet far from overflow.
Range ptx_range_of(const Selector *s, Field field) {
    if (is_constant(s, field.value) && field.width <= 32) {
        uint64_t bits = constant_bits(s, field.value, field.at, field.width);
        int64_t number = field.is_signed ? sign_extend(bits, field.width) : (int64_t)bits;
        return (Range){number, number};
    }
    int64_t count = 1LL << (field.width > 32 ? 40 : field.width), least = field.is_signed ? -count / 2 : 0;
    return (Range){least, least + count - 1};
}

// The opcode that made each field at the start of a lane, if that is a sum or difference; and its operands, traced.
static LirOp operands_of_sum(const Selector *s, const Fields *sums, Fields *a, Fields *b) {
    LirOp op = old_inst(s, sums->lanes[0].value)->op;
    if (op != LIR_ADD && op != LIR_SUB) return LIR_NOTHING;
    a->count = b->count = sums->count;
    for (int i = 0; i < sums->count; i++) {
        Field sum = sums->lanes[i];
        const LirInst *inst = maker_of(s, sum);
        if (!inst || inst->op != op || sum.at % lane_bits(inst->type.lane)) return LIR_NOTHING;
        a->lanes[i] = (Field){inst->args[0], sum.at, sum.width, true};
        b->lanes[i] = (Field){inst->args[1], sum.at, sum.width, true};
    }
    *a = ptx_traced(s, *a);
    *b = ptx_traced(s, *b);
    return op;
}

LirOp ptx_split_sum(const Selector *s, const Fields *sums, Fields *a, Fields *b) {
    LirOp op = operands_of_sum(s, sums, a, b);
    for (int i = 0; i < sums->count && op; i++) {
        Range x = ptx_range_of(s, a->lanes[i]), y = ptx_range_of(s, b->lanes[i]),
              room = ptx_range_of(s, sums->lanes[i]);
        if (op == LIR_SUB) y = (Range){-y.most, -y.least};
        if (x.least + y.least < room.least || x.most + y.most > room.most) return LIR_NOTHING;
    }
    return op;
}

// The lanes of an old value that is read as this type.
static Fields lanes_of(const Selector *s, LirValue old, LirType type, int width, bool is_signed) {
    Fields fields = {.count = 8 * lir_bytes(s->old->target, type) / lane_bits(type.lane)};
    for (int i = 0; i < fields.count; i++) fields.lanes[i] = (Field){old, i * lane_bits(type.lane), width, is_signed};
    return fields;
}

static bool has_each_lane(const Selector *s, const Fields *fields, uint64_t bits) {
    for (const Field *field = fields->lanes; field < fields->lanes + fields->count; field++)
        if (!is_constant(s, field->value) || constant_bits(s, field->value, field->at, field->width) != bits)
            return false;
    return true;
}

// float(bits(bias) + x) - bias, where the sum stays among the floats that are 1 apart.
static bool is_added_to_bias(const Selector *s, const LirInst *inst, Fields *x) {
    if (inst->op != LIR_FSUB || !is_constant(s, inst->args[1])) return false;
    int bits = lane_bits(inst->type.lane), fraction = fraction_bits(inst->type.lane);
    uint64_t bias = constant_bits(s, inst->args[1], 0, bits);
    Fields sums = lanes_of(s, inst->args[0], inst->type, bits, true), addends;
    Fields subtracted = lanes_of(s, inst->args[1], inst->type, bits, true);
    if (operands_of_sum(s, &sums, x, &addends) != LIR_ADD || x->lanes[0].width > min64(fraction, 32)) return false;
    Range range = ptx_range_of(s, (Field){0, 0, x->lanes[0].width, x->lanes[0].is_signed});
    uint64_t least = float_from_uint(lane_format(inst->type.lane), 1ULL << fraction);
    return has_each_lane(s, &addends, bias) && has_each_lane(s, &subtracted, bias) &&
           (bias + (uint64_t)range.least) >> fraction == least >> fraction &&
           (bias + (uint64_t)range.most) >> fraction == least >> fraction;
}

// The first operand of an old value, if that has this opcode and a second with these 16 bits in each lane; or 0.
static LirValue with_constant(const Selector *s, LirValue old, LirOp op, LirType type, uint16_t bits) {
    const LirInst *inst = old_inst(s, old);
    if (inst->op != op || inst->type.form != type.form || (op == LIR_FSUB && inst->type.lane != type.lane)) return 0;
    Fields second = lanes_of(s, inst->args[1], type, 16, false);
    return has_each_lane(s, &second, bits) ? inst->args[0] : 0;
}

// A byte is laid over the bits of the bf16 128. `low` is that without the byte's top bit, and `top` with it alone.
// The signed byte is low - top, and the unsigned one low + (top - 256).
static bool is_split_at_top_bit(const Selector *s, const LirInst *inst, Fields *x) {
    enum { BF16_128 = 0x4300, BF16_256 = 0x4380, WITHOUT_TOP_BIT = 0xff7f, WITHOUT_LOW_BITS = 0xff80 };
    LirType type = inst->type;
    LirValue top = inst->op == LIR_FSUB ? inst->args[1] : with_constant(s, inst->args[1], LIR_FSUB, type, BF16_256);
    LirValue laid = with_constant(s, inst->args[0], LIR_AND, type, WITHOUT_TOP_BIT);
    if (type.lane != LANE_BF16 || !laid || laid != with_constant(s, top, LIR_AND, type, WITHOUT_LOW_BITS)) return false;
    LirValue bytes = with_constant(s, laid, LIR_OR, type, BF16_128);
    Field extended = ptx_traced(s, lanes_of(s, bytes, type, 16, false)).lanes[0];
    *x = lanes_of(s, bytes, type, 8, inst->op == LIR_FSUB);
    return extended.width <= 8;
}

bool ptx_is_conversion(const Selector *s, const LirInst *inst, Fields *fields) {
    if (inst->op == LIR_FADD || inst->op == LIR_FSUB) {
        if (!is_added_to_bias(s, inst, fields) && !is_split_at_top_bit(s, inst, fields)) return false;
    } else {
        if ((inst->op != LIR_SFIELD && inst->op != LIR_UFIELD) || !lane_is_float(inst->type.lane)) return false;
        *fields = ptx_fields_of(s, inst);
    }
    *fields = ptx_traced(s, *fields);
    return true;
}
