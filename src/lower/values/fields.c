// Weights that are packed into wide words are often unpacked there. That only picks bits, so it is a new map of lanes:
//
//   (word word word ...) >> (0 4 8 ...) & 15            the nibbles of the word, extended with zeros
//   (word word word ...) << (28 24 20 ...) >> 28        the same with their signs
//
// They are then unpacked in bytes, sixteen to an instruction.
#include "lower/values/compute.h"
#include "lower/values/origins.h"

enum { LEAST_LANES = 16 }; // fewer take no longer in wide lanes

// A lane as some word that was shifted. A shift by nothing has left no instruction.
typedef struct {
    Lane word;
    int distance;
} ShiftedLane;

static ShiftedLane before_shift(Lowering *l, Val val, int index, bool goes_up) {
    Val lane = traced(l, (Val){val.type->element, .lanes = &val.lanes[index]});
    Val shift[2];
    uint64_t distance;
    bool is_shift = goes_up ? is_made_by(l, lane, LIR_SHL, shift)
                            : is_made_by(l, lane, LIR_LSHR, shift) || is_made_by(l, lane, LIR_ASHR, shift);
    if (!is_shift || !is_splat(l, shift[1], &distance) || distance >= (uint64_t)width_of(val.type))
        return (ShiftedLane){*lane.lanes};
    return (ShiftedLane){*shift[0].lanes, (int)distance};
}

// The low `width` bits of each lane, or with `goes_up` the high ones and their sign. Gives NO_VAL unless each field lay
// within one byte, or if the first word gives only one: then it is as well shifted where it is.
static Val fields_of(Lowering *l, Val val, int width, bool goes_up) {
    Val fields = new_lanes(l, val.type);
    ShiftedLane first = before_shift(l, val, 0, goes_up);
    bool shares_word = false;
    for (int i = 0; i < lane_count(val.type); i++) {
        ShiftedLane lane = before_shift(l, val, i, goes_up);
        int start = goes_up ? width_of(val.type) - lane.distance - width : lane.distance;
        int at = lane.word.at + start;
        if (!lane.word.value || start < 0 || start + width > lane.word.width || at % 8 + width > 8) return NO_VAL;
        fields.lanes[i] = (Lane){lane.word.value, (uint8_t)at, (uint8_t)width, goes_up ? EXTEND_SIGN : EXTEND_ZERO};
        shares_word |= is_same_lane(lane.word, first.word) && lane.distance != first.distance;
    }
    return shares_word ? fields : NO_VAL;
}

Val as_bit_fields(Lowering *l, LirOp op, Val a, Val b) {
    const Type *type = a.type;
    bool may_gain = l->target->has_integer_vectors && !type->scalable && lane_count(type) >= LEAST_LANES;
    uint64_t constant;
    if ((op != LIR_AND && op != LIR_ASHR) || !may_gain || width_of(type) <= 8 || !is_splat(l, b, &constant))
        return NO_VAL;
    bool goes_up = op == LIR_ASHR;
    if (!before_shift(l, a, 0, goes_up).distance && !before_shift(l, a, lane_count(type) - 1, goes_up).distance)
        return NO_VAL;

    if (goes_up)
        return constant < (uint64_t)width_of(type) ? fields_of(l, a, width_of(type) - (int)constant, true) : NO_VAL;
    bool is_low_mask = constant && constant <= UINT8_MAX && is_power_of_two(constant + 1);
    return is_low_mask ? fields_of(l, a, log2_floor(constant + 1), false) : NO_VAL;
}

// How many different registers its lanes lie in, up to `most` and one. All must be whole bytes of vectors.
static int byte_registers(const Lowering *l, Val bytes, LirValue *registers, int most) {
    int count = 0;
    for (const Lane *lane = bytes.lanes; lane < bytes.lanes + lane_count(bytes.type) && count <= most; lane++) {
        if (lane->width != 8 || lir_type(l->builder.fn, lane->value).form != FORM_VECTOR) return most + 1;
        int known = count - 1;
        while (known >= 0 && registers[known] != lane->value) known--;
        if (known < 0) registers[count++] = lane->value;
    }
    return count;
}

Val apply_where_they_lie(Lowering *l, LirOp op, Val bytes, uint64_t constant) {
    enum { MAX_REGISTERS = 32 }; // only bounds the time
    LirType type = LIR_TYPE(FORM_VECTOR, LANE_I8);
    int most = (int)min64(divide_up(lane_count(bytes.type), MAX_VECTOR_BYTES), MAX_REGISTERS);
    LirValue registers[MAX_REGISTERS + 1];
    Val result = recut_lanes(l, bytes, bytes.type);
    if (!target_has(l, op, type, 0) || byte_registers(l, result, registers, most) > most) return NO_VAL;
    for (Lane *lane = result.lanes; lane < result.lanes + lane_count(result.type); lane++)
        lane->value = emit_with_constant(l, op, type, lane->value, constant);
    return result;
}
