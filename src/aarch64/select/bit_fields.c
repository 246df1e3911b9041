// Joining two fields of bits in each lane, as the formats of quantised weights need. One instruction shifts one of them
// and inserts it, and one mask at the end serves both.
//
//   (low & 15) | ((high & 3) << 4)            sli low, high, #4
//                                             and low, low, 63
#include "aarch64/select/choices.h"

enum { MAX_PEELED = 4 }; // a shift down, a mask, a shift up and another mask

// (source << shift) & mask, where a negative shift goes right.
typedef struct {
    LirValue source; // old
    int shift;
    uint64_t mask;    // the bits that may be ones
    uint64_t shifted; // those that may be ones before the mask
    int instructions; // that only this field needs
} A64BitField;

static uint64_t shift_bits(uint64_t bits, int shift, int width) {
    if (shift <= -width || shift >= width) return 0;
    return zero_extend(shift < 0 ? bits >> -shift : bits << shift, width);
}

static A64BitField field_of(const A64Selector *s, LirValue value, LirType type) {
    int width = lane_bits(type.lane);
    A64BitField field = {value, .mask = low_mask(width)};
    bool is_own = true;
    for (int n = 0; n < MAX_PEELED; n++) {
        const LirInst *inst = old_inst(s, field.source);
        bool is_shift = inst->op == LIR_SHL || inst->op == LIR_LSHR;
        uint64_t constant;
        if ((!is_shift && inst->op != LIR_AND) || !lir_same_type(inst->type, type)) break;
        if (!lir_constant_lane(s->old, inst->args[1], width, &constant)) break;
        if (is_shift && constant >= (uint64_t)width) break;

        int shift = 0;
        if (is_shift) shift = inst->op == LIR_SHL ? (int)constant : -(int)constant;
        uint64_t kept = is_shift ? shift_bits(low_mask(width), shift, width) : constant;
        field.mask &= shift_bits(kept, field.shift, width);
        field.shift += shift;
        is_own &= has_one_use(s, field.source);
        field.instructions += is_own;
        field.source = inst->args[0];
    }
    uint64_t possible = zero_extend(~old_facts(s, field.source, type).zeros, width);
    field.shifted = shift_bits(possible, field.shift, width);
    field.mask &= field.shifted;
    return field;
}

static LirValue emit_shift(const A64Selector *s, LirValue old, int shift, LirType type) {
    LirValue value = mapped(s, old);
    if (!shift) return value;
    return emit(s, (LirInst){shift < 0 ? A64_USHR : A64_SHL, type, LIR_ARGS(value), .imm = max64(shift, -shift)});
}

// `low` has only bits below those of `high`. Gives 0 if nothing would be saved.
static LirValue join_fields(const A64Selector *s, A64BitField low, A64BitField high, LirType type) {
    int width = lane_bits(type.lane);
    int border = __builtin_ctzll(high.mask);
    bool inserts_low = low.shift < 0 && width + low.shift <= border; // it comes from the top of its source
    if (inserts_low) border = width + low.shift;

    uint64_t wanted = low.mask | high.mask;
    uint64_t joined = (low.shifted & low_mask(border)) | (high.shifted & ~low_mask(border));
    bool needs_mask = joined & ~wanted;
    A64BitField kept = inserts_low ? high : low;
    A64BitField inserted = inserts_low ? low : high;
    int shift_before = inserts_low ? 0 : high.shift - border;
    int instructions = 1 + needs_mask + (kept.shift != 0) + (shift_before != 0);
    if (instructions >= 1 + low.instructions + high.instructions) return 0;

    LirValue into = emit_shift(s, kept.source, kept.shift, type);
    LirValue from = emit_shift(s, inserted.source, shift_before, type);
    LirInst insert = {A64_SLI, type, LIR_ARGS(into, from), .imm = border};
    if (inserts_low) insert = (LirInst){A64_SRI, type, .count = 2, .args = insert.args, .imm = width - border};
    LirValue value = emit(s, insert);
    return needs_mask ? emit(s, (LirInst){A64_AND, type, LIR_ARGS(value, new_constant(s, type, wanted))}) : value;
}

static bool lies_below(A64BitField low, A64BitField high) {
    return low.mask && high.mask && log2_floor(low.mask) < __builtin_ctzll(high.mask);
}

LirValue insert_bit_field(const A64Selector *s, const A64Match *m) {
    LirType type = old_type(s, m->root);
    A64BitField a = field_of(s, m->operands[0], type);
    A64BitField b = field_of(s, m->operands[1], type);
    if (lies_below(a, b)) return join_fields(s, a, b, type);
    return lies_below(b, a) ? join_fields(s, b, a, type) : 0;
}
