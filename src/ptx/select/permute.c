// Moving bytes: `prmt` makes any word out of the bytes of two others.
#include "ptx/select/select.h"

LirValue ptx_word_of(Selector *s, LirValue value, int index) {
    const LirInst *inst = new_inst(s, value);
    if (!is_wide(inst->type)) return index ? ptx_word(s, 0) : value;
    if (inst->block == NO_BLOCK) return ptx_word(s, (uint32_t)((uint64_t)inst->imm >> 32 * index));
    int op = ptx_op(inst);
    if (op == PTX_JOIN_WORDS) return inst->args[index];
    if (!index && (op == PTX_ZERO_EXTEND || op == PTX_SIGN_EXTEND)) return inst->args[0];
    return ptx_emit(s, (LirInst){index ? PTX_HIGH_WORD : PTX_LOW_WORD, LIR_I32, LIR_ARGS(value)});
}

// The word that holds a byte of an old value, and the byte's place in it.
static LirByte byte_of(Selector *s, LirValue old, int byte) {
    LirByte source = lir_byte_source(s->old, old, byte);
    if (!source.value) return source;
    return (LirByte){ptx_word_of(s, lir_mapped(s->rebuild, source.value), source.byte / 4), source.byte % 4};
}

// Has all constant bytes come from one word, which holds them in their places.
static void gather_constants(Selector *s, LirByte *bytes) {
    uint32_t word = 0;
    bool is_constant[4];
    for (int i = 0; i < 4; i++) {
        const LirInst *source = new_inst(s, bytes[i].value);
        is_constant[i] = bytes[i].value && source->block == NO_BLOCK;
        uint32_t byte = (uint8_t)((uint64_t)source->imm >> 8 * (bytes[i].byte % SIGN_OF));
        if (is_constant[i]) word |= (bytes[i].byte >= SIGN_OF ? 0xff * (byte >> 7) : byte) << 8 * i;
    }
    for (int i = 0; i < 4; i++)
        if (is_constant[i]) bytes[i] = (LirByte){ptx_word(s, word), i};
}

// Which half of one word the two bytes are, or -1.
static int whole_half(const LirByte *bytes) {
    bool is_half = bytes[0].value && bytes[1].value == bytes[0].value && bytes[1].byte == bytes[0].byte + 1;
    return is_half && (bytes[0].byte == 0 || bytes[0].byte == 2) ? bytes[0].byte / 2 : -1;
}

// The moves of halves that ptxas folds into the instruction before or after, as it does no `prmt`; or 0.
static LirValue move_halves(Selector *s, const LirByte *bytes) {
    int low = whole_half(bytes), high = whole_half(bytes + 2);
    LirValue word = bytes[0].value;
    if (low == 1 && !bytes[2].value && !bytes[3].value) return ptx_word_op(s, LIR_LSHR, word, ptx_word(s, 16));
    if (low < 0 || high < 0) return 0;
    const LirInst *a = new_inst(s, word), *b = new_inst(s, bytes[2].value);
    if (ptx_op(a) == PTX_NARROW_PAIR && ptx_op(b) == PTX_NARROW_PAIR && a->type.lane == b->type.lane)
        return ptx_narrow_pair(s, a->type.lane, a->args[low], b->args[high]);
    if (a != b || low != high) return 0;
    return ptx_emit(s, (LirInst){low ? PTX_SPLAT_HIGH : PTX_SPLAT_LOW, LIR_I32, LIR_ARGS(word)});
}

static LirValue prmt(Selector *s, LirValue a, LirValue b, int selectors) {
    return ptx_emit(s, (LirInst){PTX_PRMT, LIR_I32, LIR_ARGS(a, b), .imm = selectors});
}

// Brings two bytes into one word. Each one's neighbour comes along, so that the word serves the next result as well:
// four words of a transpose then take 8 instructions, not 12.
static void bring_together(Selector *s, LirByte *a, LirByte *b) {
    int pair_a = a->byte & 2, pair_b = 4 + (b->byte & 2);
    LirValue word = prmt(s, a->value, b->value, pair_a | pair_b << 4 | (pair_a + 1) << 8 | (pair_b + 1) << 12);
    *a = (LirByte){word, (a->byte & SIGN_OF) + 2 * (a->byte & 1)};
    *b = (LirByte){word, (b->byte & SIGN_OF) + 2 * (b->byte & 1) + 1};
}

// Lists the distinct words that the bytes come from, and the bytes that are the only one from theirs.
static int find_sources(LirByte *bytes, LirValue *sources, LirByte **lone) {
    int count = 0;
    for (int i = 0; i < 4; i++) {
        int earlier = 0, equal = 0;
        for (int j = 0; j < 4; j++) {
            equal += bytes[j].value == bytes[i].value;
            earlier += j < i && bytes[j].value == bytes[i].value;
        }
        if (!bytes[i].value || earlier) continue;
        sources[count++] = bytes[i].value;
        if (equal == 1) *lone++ = &bytes[i];
    }
    return count;
}

LirValue ptx_permute(Selector *s, const LirByte wanted[4]) {
    LirByte bytes[4], *lone[4];
    memcpy(bytes, wanted, sizeof bytes);
    gather_constants(s, bytes);
    LirValue sources[4];
    int count;
    while ((count = find_sources(bytes, sources, lone)) > 2) bring_together(s, lone[0], lone[1]);
    if (!count) return ptx_word(s, 0);

    int selectors = 0;
    for (int i = 0; i < 4; i++)
        selectors |= (bytes[i].value ? bytes[i].byte + 4 * (bytes[i].value != sources[0]) : i) << 4 * i;
    if (selectors == 0x3210) return sources[0];
    LirValue moved = move_halves(s, bytes);
    return moved ? moved : prmt(s, sources[0], count == 2 ? sources[1] : ptx_word(s, 0), selectors);
}

static LirValue select_word(Selector *s, LirValue old, int index) {
    LirByte bytes[4];
    for (int i = 0; i < 4; i++) bytes[i] = byte_of(s, old, 4 * index + i);
    return ptx_permute(s, bytes);
}

LirValue ptx_select_lanes(Selector *s, LirValue old) {
    LirValue extended = ptx_extend_together(s, old);
    if (extended) return extended;
    LirValue low = select_word(s, old, 0);
    if (!is_wide(lir_type(s->old, old))) return low;
    return ptx_emit(s, (LirInst){PTX_JOIN_WORDS, LIR_I64, LIR_ARGS(low, select_word(s, old, 1))});
}
