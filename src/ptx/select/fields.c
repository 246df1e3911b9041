// Taking fields out of their words: into a register of their own, or into the lanes of one.
//
//   bits 0 to 3, unsigned                          and.b32 d, w, 15
//   bits 28 to 31, signed                          shr.s32 d, w, 28
//   bytes 0 and 1, signed, into two halves         prmt.b32 d, w, 0, 0x9180
#include "ptx/select/fields.h"

LirValue ptx_word_of_field(PtxSelector *s, PtxField field) {
    return ptx_word_of(s, lir_mapped(s->rebuild, field.value), field.at / 32);
}

// One lane of ptx_move_to_lanes; `bytes` are that lane's.
static void move_to_lane(PtxSelector *s, PtxField *field, int bits, int room, LirByte *bytes) {
    LirValue word = 0;
    int in_word = 0;
    if (field->value) {
        word = ptx_word_of_field(s, *field);
        in_word = field->at % 32;
    }

    // Whole bytes or halves move where that will do, so that a field's neighbours can share the instruction.
    int moved_bits = bits == 32 && field->width != 8 ? 16 : 8;
    int in_lane = in_word % bits;
    if (in_lane + field->width > room) in_lane = in_word % moved_bits;
    int first_byte = (in_word - in_lane) / 8;
    if (in_lane + field->width > room) {
        word = ptx_word_op_with(s, LIR_LSHR, word, (uint32_t)in_lane);
        in_lane = 0;
    }

    field->at = in_lane;
    int64_t byte_count = divide_up(max64(moved_bits, in_lane + field->width), 8);
    for (int i = 0; i < byte_count; i++) bytes[i] = (LirByte){word, first_byte + i};
}

void ptx_move_to_lanes(PtxSelector *s, PtxFields *fields, int bits, int room, LirByte bytes[4]) {
    memset(bytes, 0, 4 * sizeof *bytes);
    for (int i = 0; i < fields->count; i++) move_to_lane(s, &fields->lanes[i], bits, room, &bytes[i * bits / 8]);
}

// What stands above a byte once it is extended.
static LirByte extension_of(PtxSelector *s, LirByte byte, bool is_signed) {
    if (is_signed) return (LirByte){byte.value, SIGN_OF + byte.byte};
    return (LirByte){ptx_word(s, 0)};
}

LirValue ptx_extract_to_lanes(PtxSelector *s, PtxFields fields) {
    int bits = 32 / fields.count;
    int width = fields.lanes[0].width;
    bool is_signed = fields.lanes[0].is_signed;
    LirByte bytes[4];
    ptx_move_to_lanes(s, &fields, bits, width, bytes);

    // The `prmt` that moves a whole byte can also extend it.
    bool widens_bytes = width == 8 && bits != 8;
    if (!widens_bytes) return ptx_extend_lanes(s, ptx_permute(s, bytes), bits, width, is_signed);
    bytes[1] = extension_of(s, bytes[0], is_signed);
    bytes[3] = extension_of(s, bytes[2], is_signed);
    return ptx_permute(s, bytes);
}

// The lanes of an old word, if it is read as lanes of this many bits.
static PtxFields lanes_of_word(const PtxSelector *s, LirValue old, int bits) {
    PtxFields fields = {.count = 32 / bits};
    for (int i = 0; i < fields.count; i++) fields.lanes[i] = (PtxField){0, i * bits, bits, true};
    for (int byte = 0; byte < 4; byte++)
        if (lir_byte_source(s->old, old, byte).value) fields.lanes[8 * byte / bits].value = old;
    return fields;
}

LirValue ptx_extend_together(PtxSelector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    if (inst->type.form != FORM_VECTOR || inst->count < 2) return 0;
    for (int i = 0; i < inst->count; i++)
        if (!is_field(old_inst(s, inst->args[i]))) return 0;

    for (int bits = 8; bits <= 16; bits *= 2) {
        PtxFields fields = ptx_traced(s, lanes_of_word(s, old, bits));
        if (fields.lanes[0].width < bits) return ptx_extract_to_lanes(s, fields);
    }
    return 0;
}

static LirValue bit_field(PtxSelector *s, LirType type, LirValue value, PtxField field) {
    LirValue at = ptx_word(s, (uint32_t)field.at);
    LirValue width = ptx_word(s, (uint32_t)field.width);
    LirOp op = field.is_signed ? LIR_SFIELD : LIR_UFIELD;
    return ptx_emit(s, (LirInst){op, type, LIR_ARGS(value, at, width)});
}

// Whether a new word has only zeros above this many bits. A narrow load fills its register with them.
static bool is_zero_above(const PtxSelector *s, LirValue word, int width) {
    const LirInst *inst = new_inst(s, word);
    if (ptx_op(inst) == PTX_FROM_PREDICATE) return true;
    return ptx_op(inst) == LIR_LOAD && lane_bits(inst->from) <= width;
}

// `bfe` is the last resort, as ptxas makes two instructions of it.
LirValue ptx_extract(PtxSelector *s, PtxField field) {
    if (!field.value) return ptx_word(s, 0);
    LirValue word = ptx_word_of_field(s, field);
    field.at %= 32;
    if (field.width == 32) return word;

    bool is_at_top = field.at + field.width == 32;
    if (is_at_top) return ptx_word_op_with(s, field.is_signed ? LIR_ASHR : LIR_LSHR, word, (uint32_t)field.at);

    if (field.at == 0 && !field.is_signed) {
        if (is_zero_above(s, word, field.width)) return word;
        return ptx_word_op_with(s, LIR_AND, word, (uint32_t)low_mask(field.width));
    }

    bool is_whole_byte = field.width == 8 && field.at % 8 == 0;
    if (!is_whole_byte) return bit_field(s, LIR_I32, word, field);
    LirByte byte = {word, field.at / 8};
    LirByte above = extension_of(s, byte, field.is_signed);
    return ptx_permute(s, (LirByte[]){byte, above, above, above});
}

LirValue ptx_select_field(PtxSelector *s, const LirInst *inst) {
    PtxField field = ptx_fields_of(s, inst).lanes[0];
    if (field.width > 32 && field.value) return bit_field(s, LIR_I64, lir_mapped(s->rebuild, field.value), field);

    LirValue word = ptx_extract(s, field);
    if (!is_wide(inst->type)) return word;
    PtxOp extension = field.is_signed ? PTX_SIGN_EXTEND : PTX_ZERO_EXTEND;
    return ptx_emit(s, (LirInst){extension, LIR_I64, LIR_ARGS(word)});
}
