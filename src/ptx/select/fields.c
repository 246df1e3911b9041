// Small integers out of their words, into a register of their own or into the lanes of one.
#include "ptx/select/fields.h"

LirValue ptx_word_of_field(Selector *s, Field field) {
    return ptx_word_of(s, lir_mapped(s->rebuild, field.value), field.at / 32);
}

// Whole bytes or halves move where that will do, so that a field's neighbours can share the instruction.
void ptx_move_to_lanes(Selector *s, Fields *fields, int bits, int room, LirByte bytes[4]) {
    memset(bytes, 0, 4 * sizeof *bytes);
    for (int i = 0; i < fields->count; i++) {
        Field *field = &fields->lanes[i];
        LirValue word = field->value ? ptx_word_of_field(s, *field) : 0;
        int at = word ? field->at % 32 : 0, step = bits == 32 && field->width != 8 ? 16 : 8;
        field->at = at % bits + field->width <= room ? at % bits : at % step;
        int first_byte = (at - field->at) / 8;
        if (field->at + field->width > room) {
            word = ptx_word_op(s, LIR_LSHR, word, ptx_word(s, (uint32_t)field->at));
            field->at = 0;
        }
        for (int byte = 0; 8 * byte < max64(step, field->at + field->width); byte++)
            bytes[i * bits / 8 + byte] = (LirByte){word, first_byte + byte};
    }
}

LirValue ptx_extract_to_lanes(Selector *s, Fields fields) {
    int bits = 32 / fields.count;
    Field model = fields.lanes[0];
    LirByte bytes[4];
    ptx_move_to_lanes(s, &fields, bits, model.width, bytes);
    if (model.width != 8 || bits == 8)
        return ptx_extend_lanes(s, ptx_permute(s, bytes), bits, model.width, model.is_signed);
    for (int i = 0; i < 4; i += 2)
        bytes[i + 1] = model.is_signed ? (LirByte){bytes[i].value, SIGN_OF + bytes[i].byte} : (LirByte){ptx_word(s, 0)};
    return ptx_permute(s, bytes);
}

LirValue ptx_extend_together(Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    for (int i = 0; i < inst->count; i++) {
        const LirInst *source = old_inst(s, inst->args[i]);
        if ((source->op != LIR_SFIELD && source->op != LIR_UFIELD) || inst->type.form != FORM_VECTOR) return 0;
    }
    for (int bits = 8; bits <= 16; bits *= 2) {
        Fields fields = {.count = 32 / bits};
        for (int byte = 0; byte < 4; byte++) {
            Field *lane = &fields.lanes[8 * byte / bits];
            bool is_defined = lane->value || lir_byte_source(s->old, old, byte).value;
            *lane = (Field){is_defined ? old : 0, 8 * byte / bits * bits, bits, true};
        }
        fields = ptx_traced(s, fields);
        if (fields.lanes[0].width < bits && inst->count > 1) return ptx_extract_to_lanes(s, fields);
    }
    return 0;
}

static LirValue bit_field(Selector *s, LirType type, LirValue value, Field field) {
    LirValue at = ptx_word(s, (uint32_t)field.at), width = ptx_word(s, (uint32_t)field.width);
    return ptx_emit(s, (LirInst){field.is_signed ? LIR_SFIELD : LIR_UFIELD, type, LIR_ARGS(value, at, width)});
}

// Whether a new word is known to have only zeros above this many bits.
static bool is_zero_above(const Selector *s, LirValue word, int width) {
    const LirInst *inst = new_inst(s, word);
    return ptx_op(inst) == PTX_FROM_PREDICATE || (ptx_op(inst) == LIR_LOAD && lane_bits(inst->from) <= width);
}

LirValue ptx_extract(Selector *s, Field field) {
    if (!field.value) return ptx_word(s, 0);
    LirValue word = ptx_word_of_field(s, field);
    field.at %= 32;
    if (field.width == 32) return word;
    if (field.at + field.width == 32)
        return ptx_word_op(s, field.is_signed ? LIR_ASHR : LIR_LSHR, word, ptx_word(s, (uint32_t)field.at));
    if (!field.is_signed && !field.at) {
        if (is_zero_above(s, word, field.width)) return word;
        return ptx_word_op(s, LIR_AND, word, ptx_word(s, (uint32_t)low_mask(field.width)));
    }
    if (field.width != 8 || field.at % 8) return bit_field(s, LIR_I32, word, field);
    LirByte rest = field.is_signed ? (LirByte){word, SIGN_OF + field.at / 8} : (LirByte){ptx_word(s, 0)};
    return ptx_permute(s, (LirByte[]){{word, field.at / 8}, rest, rest, rest});
}

LirValue ptx_select_field(Selector *s, const LirInst *inst) {
    Field field = ptx_fields_of(s, inst).lanes[0];
    if (field.width > 32 && field.value) return bit_field(s, LIR_I64, lir_mapped(s->rebuild, field.value), field);
    LirValue word = ptx_extract(s, field);
    if (!is_wide(inst->type)) return word;
    return ptx_emit(s, (LirInst){field.is_signed ? PTX_SIGN_EXTEND : PTX_ZERO_EXTEND, LIR_I64, LIR_ARGS(word)});
}
