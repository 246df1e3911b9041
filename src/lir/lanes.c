// Making LIR_LANES in its one normal form: no operand is itself a LIR_LANES or undefined, constant bytes come from one
// constant that has them in place, and operands stand in the order of their first use.
#include "lir/builder.h"

enum { THE_CONSTANT = -1 }; // an operand whose bytes are not all known yet

static inline LirByte source_of(const LirFunction *fn, LirByte at) {
    for (;;) {
        const LirInst *inst = lir_inst(fn, at.value);
        if (inst->op == LIR_NOTHING || inst->op == LIR_UNDEF || at.byte >= lir_bytes(fn->target, inst->type))
            return (LirByte){0};
        if (inst->op != LIR_LANES) return at;
        LirPick pick = inst->picks[at.byte];
        at = (LirByte){pick.source == PICK_UNDEFINED ? 0 : inst->args[pick.source], pick.at};
    }
}

LirByte lir_byte_source(const LirFunction *fn, LirValue value, int byte) {
    return source_of(fn, (LirByte){value, byte});
}

// Bits that are not `known` are zeros in `bits`.
typedef struct {
    uint64_t bits, known;
} Word;

static void copy_constant_byte(Word *words, unsigned to, const LirInst *constant, unsigned from) {
    if (constant->type.form == FORM_SCALABLE) from %= (unsigned)lane_bits(constant->type.lane) / 8;
    uint64_t byte = (uint8_t)((from < 8 ? (uint64_t)constant->imm : constant->high) >> from % 8 * 8);
    words[to / 8].bits |= byte << to % 8 * 8;
    words[to / 8].known |= 0xffULL << to % 8 * 8;
}

static bool merge(Word *into, Word a, Word b) {
    bool agree = !((a.bits ^ b.bits) & a.known & b.known);
    if (agree) *into = (Word){a.bits | b.bits, a.known | b.known};
    return agree;
}

// Bytes that are not known repeat the shortest pattern that the others allow, as that is the cheapest to make.
static LirValue constant_of_words(LirBuilder *b, LirType type, const Word *words) {
    int width = 8 * lir_bytes(b->fn->target, type), period = 64;
    Word pattern;
    if (lir_is_int_scalar(type) || !merge(&pattern, words[0], words[1]))
        return lir_emit(b, (LirInst){LIR_CONST, type, .imm = (int64_t)words[0].bits, .high = words[1].bits});
    for (; period > 8; period /= 2) {
        Word low = {zero_extend(pattern.bits, period / 2), zero_extend(pattern.known, period / 2)};
        if (!merge(&pattern, low, (Word){pattern.bits >> period / 2, pattern.known >> period / 2})) break;
    }
    for (; period < 64; period *= 2) pattern.bits |= pattern.bits << period;
    return lir_emit(b, (LirInst){LIR_CONST, type, .imm = (int64_t)zero_extend(pattern.bits, width),
                                 .high = width > 64 ? pattern.bits : 0});
}

LirValue lir_lanes(LirBuilder *b, LirType type, const LirByte *bytes) {
    const LirFunction *fn = b->fn;
    LirValue args[MAX_VECTOR_BYTES], previous = 0;
    LirPick picks[MAX_VECTOR_BYTES];
    Word constant[2] = {0};
    int count = 0, arg = 0, previous_size = 0;
    bool in_place = true;
    for (int i = 0, size = lir_bytes(fn->target, type); i < size; i++) {
        LirByte source = bytes[i];
        if (source.value != previous || source.byte >= previous_size) { // most bytes lie beside the one before
            source = source_of(fn, source);
            picks[i] = (LirPick){PICK_UNDEFINED, 0};
            if (!source.value) continue;
            const LirInst *inst = lir_inst(fn, source.value);
            if (inst->op == LIR_CONST) {
                copy_constant_byte(constant, (unsigned)i, inst, (unsigned)source.byte);
                source = (LirByte){THE_CONSTANT, i};
            }
            for (arg = 0; arg < count && args[arg] != source.value;) arg++;
            if (arg == count) args[count++] = source.value;
            previous = source.value;
            previous_size = lir_bytes(fn->target, inst->type);
        }
        picks[i] = (LirPick){(uint8_t)arg, (uint8_t)source.byte};
        in_place &= source.byte == i;
    }
    for (arg = 0; arg < count; arg++)
        if (args[arg] == THE_CONSTANT) args[arg] = constant_of_words(b, type, constant);
    if (!count) return lir_undefined(b, type);
    if (count == 1 && in_place && lir_same_file(fn->target, lir_type(fn, args[0]), type)) return args[0];
    // The lanes of a vector mean nothing to a shuffle, and one spelling lets equal shuffles be shared.
    if (type.form == FORM_VECTOR) type.lane = LANE_I8;
    return lir_emit(b, (LirInst){LIR_LANES, type, .count = (uint16_t)count, .args = args, .picks = picks});
}
