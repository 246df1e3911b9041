// Moving bytes. `prmt` makes any word out of the eight bytes of two others: each nibble of its selector names one.
//
//   a = a3 a2 a1 a0        prmt.b32 d, a, b, 0x5140        d = b1 a1 b0 a0
//   b = b3 b2 b1 b0
//
// A word with more than two sources takes a `prmt` for each further one.
#include "ptx/select/select.h"

enum { IDENTITY = 0x3210, FIRST_OF_SECOND = 4 };
enum { NO_HALF = -1, LOW_HALF, HIGH_HALF };

LirValue ptx_word_of(PtxSelector *s, LirValue value, int index) {
    const LirInst *inst = new_inst(s, value);
    bool is_low = index == 0;
    if (!is_wide(inst->type)) return is_low ? value : ptx_word(s, 0);
    if (is_immediate(inst)) return ptx_word(s, (uint32_t)((uint64_t)inst->imm >> 32 * index));

    int op = ptx_op(inst);
    bool is_extension = op == PTX_ZERO_EXTEND || op == PTX_SIGN_EXTEND;
    if (op == PTX_JOIN_WORDS) return inst->args[index];
    if (is_extension && is_low) return inst->args[0];
    return ptx_emit(s, (LirInst){is_low ? PTX_LOW_WORD : PTX_HIGH_WORD, LIR_I32, LIR_ARGS(value)});
}

// The new word that holds a byte of an old value, and the byte's place in it.
static LirByte byte_of(PtxSelector *s, LirValue old, int byte) {
    LirByte source = lir_byte_source(s->old, old, byte);
    if (!source.value) return source;
    LirValue word = ptx_word_of(s, lir_mapped(s->rebuild, source.value), source.byte / 4);
    return (LirByte){word, source.byte % 4};
}

static uint32_t constant_byte(const LirInst *constant, int byte) {
    uint8_t bits = (uint8_t)((uint64_t)constant->imm >> 8 * (byte % SIGN_OF));
    if (byte < SIGN_OF) return bits;
    return 0xff * (bits >> 7);
}

// Has all constant bytes come from one word, which holds them in their places.
static void gather_constants(PtxSelector *s, LirByte *bytes) {
    uint32_t word = 0;
    bool is_constant[4];
    for (int i = 0; i < 4; i++) {
        const LirInst *source = new_inst(s, bytes[i].value);
        is_constant[i] = bytes[i].value && is_immediate(source);
        if (is_constant[i]) word |= constant_byte(source, bytes[i].byte) << 8 * i;
    }
    for (int i = 0; i < 4; i++)
        if (is_constant[i]) bytes[i] = (LirByte){ptx_word(s, word), i};
}

// Which half of one word two bytes are.
static int half_of(const LirByte *bytes) {
    bool are_neighbours = bytes[0].value && bytes[1].value == bytes[0].value && bytes[1].byte == bytes[0].byte + 1;
    if (are_neighbours && bytes[0].byte == 0) return LOW_HALF;
    if (are_neighbours && bytes[0].byte == 2) return HIGH_HALF;
    return NO_HALF;
}

// The moves of halves that ptxas folds into the instruction before or after, as it does no `prmt`; or 0.
static LirValue move_halves(PtxSelector *s, const LirByte *bytes) {
    int low = half_of(bytes);
    int high = half_of(bytes + 2);
    bool needs_only_low = !bytes[2].value && !bytes[3].value;
    if (low == HIGH_HALF && needs_only_low) return ptx_word_op_with(s, LIR_LSHR, bytes[0].value, 16);
    if (low == NO_HALF || high == NO_HALF) return 0;

    // Two floats that were rounded apart may as well be rounded into one pair.
    const LirInst *a = new_inst(s, bytes[0].value);
    const LirInst *b = new_inst(s, bytes[2].value);
    bool are_rounded = ptx_op(a) == PTX_NARROW_PAIR && ptx_op(b) == PTX_NARROW_PAIR;
    if (are_rounded && a->type.lane == b->type.lane)
        return ptx_narrow_pair(s, a->type.lane, a->args[low], b->args[high]);

    bool repeats_one_half = a == b && low == high;
    if (!repeats_one_half) return 0;
    PtxOp splat = low == LOW_HALF ? PTX_SPLAT_LOW : PTX_SPLAT_HIGH;
    return ptx_emit(s, (LirInst){splat, LIR_I32, LIR_ARGS(bytes[0].value)});
}

static LirValue prmt(PtxSelector *s, LirValue a, LirValue b, int selector) {
    return ptx_emit(s, (LirInst){PTX_PRMT, LIR_I32, LIR_ARGS(a, b), .imm = selector});
}

// Brings two bytes into one word, by interleaving the halves that they lie in. That word then serves the next result
// as well: four words of a transpose take 8 instructions, not 12.
static void bring_together(PtxSelector *s, LirByte *a, LirByte *b) {
    int half_a = a->byte & 2;
    int half_b = FIRST_OF_SECOND + (b->byte & 2);
    int selector = half_a | half_b << 4 | (half_a + 1) << 8 | (half_b + 1) << 12;
    LirValue word = prmt(s, a->value, b->value, selector);
    *a = (LirByte){word, (a->byte & SIGN_OF) + 2 * (a->byte & 1)};
    *b = (LirByte){word, (b->byte & SIGN_OF) + 2 * (b->byte & 1) + 1};
}

// The distinct words that four bytes come from, and the bytes that are the only one from theirs.
typedef struct {
    LirValue words[4];
    int word_count;
    LirByte *lone[4];
    int lone_count;
} PtxSources;

static int count_from(const LirByte *bytes, int count, LirValue word) {
    int found = 0;
    for (int i = 0; i < count; i++) found += bytes[i].value == word;
    return found;
}

static PtxSources find_sources(LirByte *bytes) {
    PtxSources sources = {0};
    for (int i = 0; i < 4; i++) {
        LirValue word = bytes[i].value;
        bool is_new = word && count_from(bytes, i, word) == 0;
        if (!is_new) continue;
        sources.words[sources.word_count++] = word;
        if (count_from(bytes, 4, word) == 1) sources.lone[sources.lone_count++] = &bytes[i];
    }
    return sources;
}

// A byte that is undefined stays where it is in the first source.
static int selector_for(const LirByte *bytes, LirValue first_source) {
    int selector = 0;
    for (int i = 0; i < 4; i++) {
        int nibble = bytes[i].byte;
        if (bytes[i].value != first_source) nibble += FIRST_OF_SECOND;
        if (!bytes[i].value) nibble = i;
        selector |= nibble << 4 * i;
    }
    return selector;
}

LirValue ptx_permute(PtxSelector *s, const LirByte wanted[4]) {
    LirByte bytes[4];
    memcpy(bytes, wanted, sizeof bytes);
    gather_constants(s, bytes);

    // Four bytes from three words or more leave at least two alone.
    PtxSources sources = find_sources(bytes);
    while (sources.word_count > 2) {
        bring_together(s, sources.lone[0], sources.lone[1]);
        sources = find_sources(bytes);
    }
    if (sources.word_count == 0) return ptx_word(s, 0);

    int selector = selector_for(bytes, sources.words[0]);
    if (selector == IDENTITY) return sources.words[0];
    LirValue moved = move_halves(s, bytes);
    if (moved) return moved;
    if (sources.word_count == 1) sources.words[1] = ptx_word(s, 0);
    return prmt(s, sources.words[0], sources.words[1], selector);
}

static LirValue select_word(PtxSelector *s, LirValue old, int index) {
    LirByte bytes[4];
    for (int i = 0; i < 4; i++) bytes[i] = byte_of(s, old, 4 * index + i);
    return ptx_permute(s, bytes);
}

LirValue ptx_select_lanes(PtxSelector *s, LirValue old) {
    LirValue extended = ptx_extend_together(s, old);
    if (extended) return extended;

    LirValue low = select_word(s, old, 0);
    if (!is_wide(lir_type(s->old, old))) return low;
    LirValue high = select_word(s, old, 1);
    return ptx_emit(s, (LirInst){PTX_JOIN_WORDS, LIR_I64, LIR_ARGS(low, high)});
}
