// Finding conversions of small integers to floats. Lowering makes them as fields with a float result. But
// --llvm-optimize-for-nvvm-target has already spelt some out, a lane at a time:
//
//   bitcast(0x6400 + extui(x)) : f16  -  1024.0        is        uitofp(x) : f16
//
// Those are read back as conversions, so that the code is the same with the flag and without it.
#include "ptx/select/fields.h"

// The low `width` bits of each lane of an old value that is read as this type.
static PtxFields lanes_of(const PtxSelector *s, LirValue old, LirType type, int width, bool is_signed) {
    int bits = lane_bits(type.lane);
    PtxFields fields = {.count = 8 * lir_bytes(s->old->target, type) / bits};
    for (int i = 0; i < fields.count; i++) fields.lanes[i] = (PtxField){old, i * bits, width, is_signed};
    return fields;
}

static bool has_in_each_lane(const PtxSelector *s, const PtxFields *fields, uint64_t bits) {
    if (!ptx_are_constant(s, fields)) return false;
    for (int i = 0; i < fields->count; i++)
        if (ptx_constant_bits(s, fields->lanes[i]) != bits) return false;
    return true;
}

// Whether the bits of a float plus any integer of the range stay among the floats that are 1 apart.
static bool counts_in_ones(LirLane lane, uint64_t float_bits, IntFacts range) {
    int fraction = fraction_bits(lane);
    uint64_t exponent = float_from_uint(lane_format(lane), 1ULL << fraction) >> fraction;
    uint64_t least = float_bits + (uint64_t)range.low;
    uint64_t most = float_bits + (uint64_t)range.high;
    return least >> fraction == exponent && most >> fraction == exponent;
}

// float(bits(bias) + x) - bias
static bool is_added_to_bias(const PtxSelector *s, const LirInst *inst, PtxFields *x) {
    if (inst->op != LIR_FSUB) return false;
    int bits = lane_bits(inst->type.lane);
    PtxFields subtracted = lanes_of(s, inst->args[1], inst->type, bits, true);
    if (!ptx_are_constant(s, &subtracted)) return false;
    uint64_t bias = ptx_constant_bits(s, subtracted.lanes[0]);

    PtxFields sums = lanes_of(s, inst->args[0], inst->type, bits, true);
    PtxFields added;
    if (ptx_operands_of_sum(s, &sums, x, &added) != LIR_ADD) return false;
    if (!has_in_each_lane(s, &added, bias) || !has_in_each_lane(s, &subtracted, bias)) return false;

    PtxField any_lane = {0, 0, x->lanes[0].width, x->lanes[0].is_signed};
    if (any_lane.width > min64(fraction_bits(inst->type.lane), 32)) return false;
    return counts_in_ones(inst->type.lane, bias, ptx_room_of(any_lane));
}

// The first operand of an old value, if that has this opcode and a second with these 16 bits in each lane; or 0.
static LirValue with_constant(const PtxSelector *s, LirValue old, LirOp op, LirType type, uint16_t bits) {
    const LirInst *inst = old_inst(s, old);
    if (inst->op != op || inst->type.form != type.form) return 0;
    if (op == LIR_FSUB && inst->type.lane != type.lane) return 0;
    PtxFields second = lanes_of(s, inst->args[1], type, 16, false);
    return has_in_each_lane(s, &second, bits) ? inst->args[0] : 0;
}

// A byte is one bit too many for a bf16's fraction, so the flag lays it over the bits of 128.0 and splits that:
//
//   laid = byte | bits(128.0)
//   low  = laid without the byte's top bit         128 + the low seven bits
//   top  = laid without the low seven bits         128 or 256
//
// The signed byte is low - top, and the unsigned one low + (top - 256).
static bool is_split_at_top_bit(const PtxSelector *s, const LirInst *inst, PtxFields *x) {
    enum { BF16_128 = 0x4300, BF16_256 = 0x4380, WITHOUT_TOP_BIT = 0xff7f, WITHOUT_LOW_BITS = 0xff80 };
    LirType type = inst->type;
    if (type.lane != LANE_BF16) return false;

    bool is_signed = inst->op == LIR_FSUB;
    LirValue low = inst->args[0];
    LirValue top = inst->args[1];
    if (!is_signed) top = with_constant(s, top, LIR_FSUB, type, BF16_256);
    LirValue laid = with_constant(s, low, LIR_AND, type, WITHOUT_TOP_BIT);
    if (!laid || laid != with_constant(s, top, LIR_AND, type, WITHOUT_LOW_BITS)) return false;

    LirValue bytes = with_constant(s, laid, LIR_OR, type, BF16_128);
    PtxFields extended = ptx_traced(s, lanes_of(s, bytes, type, 16, false));
    *x = lanes_of(s, bytes, type, 8, is_signed);
    return extended.lanes[0].width <= 8;
}

static bool finds_converted(const PtxSelector *s, const LirInst *inst, PtxFields *fields) {
    if (inst->op == LIR_FADD || inst->op == LIR_FSUB)
        return is_added_to_bias(s, inst, fields) || is_split_at_top_bit(s, inst, fields);
    if (!is_field(inst) || !lane_is_float(inst->type.lane)) return false;
    *fields = ptx_fields_of(s, inst);
    return true;
}

bool ptx_is_conversion(const PtxSelector *s, const LirInst *inst, PtxFields *fields) {
    if (!finds_converted(s, inst, fields)) return false;
    *fields = ptx_traced(s, *fields);
    return true;
}
