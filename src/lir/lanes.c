// Making LIR_LANES in its one normal form: no operand is itself a LIR_LANES or undefined, constant bytes come from one
// constant that has them in place, and operands stand in the order of their first use.
#include "lir/builder.h"

enum { THE_CONSTANT = -1 }; // an operand whose bytes are not all known yet

// Bytes that lie side by side. Shuffles mostly move whole lanes, so they are traced a run at a time.
typedef struct {
    LirByte first;
    int count;
} Run;

// Where as much as possible of the start of `run` comes from.
static inline Run source_of(const LirFunction *fn, Run run) {
    for (;;) {
        const LirInst *inst = lir_inst(fn, run.first.value);
        int left = lir_bytes(fn->target, inst->type) - run.first.byte;
        if (inst->op == LIR_NOTHING || inst->op == LIR_UNDEF || left <= 0) return (Run){{0}, run.count};
        if (left < run.count) run.count = left;
        if (inst->op != LIR_LANES) return run;
        const LirPick *picks = inst->picks + run.first.byte;
        int count = 1;
        while (count < run.count && picks[count].source == picks->source && picks[count].at == picks->at + count)
            count++;
        run = (Run){{picks->source == PICK_UNDEFINED ? 0 : inst->args[picks->source], picks->at}, count};
    }
}

LirByte lir_byte_source(const LirFunction *fn, LirValue value, int byte) {
    return source_of(fn, (Run){{value, byte}, 1}).first;
}

static Run first_run(const LirByte *bytes, int most) {
    int count = 1;
    while (count < most && bytes[count].value == bytes->value && bytes[count].byte == bytes->byte + count) count++;
    return (Run){*bytes, count};
}

// Bits that are not `known` are zeros in `bits`.
typedef struct {
    uint64_t bits, known;
} Word;

// Gives how many of the bytes it has copied: those that lie in one word, or one lane of a scalable constant.
static int copy_constant_bytes(Word *words, int to, const LirInst *constant, Run run) {
    int unit = constant->type.form == FORM_SCALABLE ? lane_bits(constant->type.lane) / 8 : 8;
    int from = run.first.byte & (unit - 1);
    int count = (int)min64(run.count, min64(unit - from, 8 - to % 8));
    bool is_high = run.first.byte >= 8 && constant->type.form != FORM_SCALABLE;
    uint64_t mask = low_mask(8 * count);
    uint64_t bits = (is_high ? constant->high : (uint64_t)constant->imm) >> 8 * from;
    words[to / 8].bits |= (bits & mask) << to % 8 * 8;
    words[to / 8].known |= mask << to % 8 * 8;
    return count;
}

static bool merge(Word *into, Word a, Word b) {
    bool agree = !((a.bits ^ b.bits) & a.known & b.known);
    if (agree) *into = (Word){a.bits | b.bits, a.known | b.known};
    return agree;
}

// Bytes that are not known repeat the shortest pattern that the others allow, as that is the cheapest to make.
static LirValue constant_of_words(LirBuilder *b, LirType type, const Word *words) {
    int width = 8 * lir_bytes(b->fn->target, type);
    int period = 64;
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
    LirValue args[MAX_VECTOR_BYTES];
    LirPick picks[MAX_VECTOR_BYTES];
    Word constant[2] = {0};
    int count = 0;
    bool in_place = true;
    for (int i = 0, size = lir_bytes(fn->target, type); i < size;) {
        Run run = source_of(fn, first_run(bytes + i, size - i));
        if (!run.first.value) {
            while (run.count--) picks[i++] = (LirPick){PICK_UNDEFINED, 0};
            continue;
        }
        const LirInst *source = lir_inst(fn, run.first.value);
        if (source->op == LIR_CONST) run = (Run){{THE_CONSTANT, i}, copy_constant_bytes(constant, i, source, run)};
        int arg = 0;
        while (arg < count && args[arg] != run.first.value) arg++;
        if (arg == count) args[count++] = run.first.value;
        in_place &= run.first.byte == i;
        for (int j = 0; j < run.count; j++) picks[i++] = (LirPick){(uint8_t)arg, (uint8_t)(run.first.byte + j)};
    }
    for (int arg = 0; arg < count; arg++)
        if (args[arg] == THE_CONSTANT) args[arg] = constant_of_words(b, type, constant);
    if (!count) return lir_undefined(b, type);
    if (count == 1 && in_place && lir_same_file(fn->target, lir_type(fn, args[0]), type)) return args[0];
    // The lanes of a vector mean nothing to a shuffle, and one spelling lets equal shuffles be shared.
    if (type.form == FORM_VECTOR) type.lane = LANE_I8;
    return lir_emit(b, (LirInst){LIR_LANES, type, .count = (uint16_t)count, .args = args, .picks = picks});
}
