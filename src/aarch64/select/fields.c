// Bringing bits and bytes together in a general register.
//
//   ufield of 4 bits at 12, of a vector      umov w0, v0.b[1]
//                                            ubfx w0, w0, #4, #4
#include "aarch64/select/select.h"

static int register_bits(LirType type) { return type.lane == LANE_I64 ? 64 : 32; }

// An instruction that writes 32 bits of a general register clears the rest, and a load clears all above what it reads.
static bool has_zeros_from(const A64Selector *s, LirValue value, int bit) {
    const LirInst *inst = new_inst(s, value);
    if (inst->op == A64_LDR) return 8 * inst->access.size == bit;
    bool is_instruction = inst->op >= LIR_FIRST_TARGET_OP && inst->op != A64_LOAD_ARGUMENT;
    return bit == 32 && is_instruction && lir_same_type(inst->type, LIR_I32);
}

static LirValue bit_field(const A64Selector *s, const LirInst *field, LirValue source, int at) {
    int width = (int)field->imm;
    LirType type = at + width > 32 ? LIR_I64 : field->type;
    if (!at && width >= register_bits(type)) return source;
    if (!at && field->op == LIR_UFIELD && has_zeros_from(s, source, width)) return source;
    A64Op op = field->op == LIR_SFIELD ? A64_SBFX : A64_UBFX;
    return emit(s, (LirInst){op, type, LIR_ARGS(source), .imm = width, .high = (uint64_t)at});
}

LirValue lane_in_general(const A64Selector *s, LirValue source, int byte, int size) {
    LirType type = size == 8 ? LIR_I64 : LIR_I32;
    return emit(s, (LirInst){A64_UMOV, type, int_lane(8 * size), LIR_ARGS(source), .imm = byte / size});
}

LirValue select_field(const A64Selector *s, const LirInst *inst) {
    LirValue source = mapped(s, inst->args[0]);
    int at = inst->picks[0].at;
    int width = (int)inst->imm;
    if (lir_is_int_scalar(new_inst(s, source)->type)) return bit_field(s, inst, source, at);

    int bits = 8; // of the smallest lane that holds the field
    while (at % bits + width > bits) bits *= 2;
    bool is_whole_lane = width == bits;
    if (is_whole_lane && inst->op == LIR_SFIELD && bits < register_bits(inst->type))
        return emit(s, (LirInst){A64_SMOV, inst->type, int_lane(bits), LIR_ARGS(source), .imm = at / bits});

    LirValue lane = lane_in_general(s, source, (at - at % bits) / 8, bits / 8);
    return is_whole_lane ? lane : bit_field(s, inst, lane, at % bits);
}

// How many bytes from the first follow one another in one source.
static int run_length(const LirByte *bytes, int count) {
    int length = 1;
    while (length < count && bytes[length].value == bytes->value && bytes[length].byte == bytes->byte + length)
        length++;
    return length;
}

// The first source that has some bytes where they are wanted, or 0.
static LirValue source_in_place(const LirByte *bytes, int count) {
    for (int i = 0; i < count; i++)
        if (bytes[i].value && bytes[i].byte == i) return bytes[i].value;
    return 0;
}

// `into` is 0 if no byte is in place yet.
static LirValue insert_run(const A64Selector *s, LirValue into, int at, LirByte start, int length) {
    LirValue run = start.value;
    if (start.byte) run = emit(s, (LirInst){A64_LSR_IMM, LIR_I64, LIR_ARGS(run), .imm = 8 * start.byte});
    if (!into && !at) return run;
    if (!into) into = run;
    return emit(s, (LirInst){A64_BFI, LIR_I64, LIR_ARGS(into, run), .imm = 8 * length, .high = 8 * (uint64_t)at});
}

LirValue join_bytes(const A64Selector *s, const LirByte *bytes, int count) {
    LirValue base = source_in_place(bytes, count);
    LirValue value = base;
    for (int at = 0; at < count;) {
        LirByte start = bytes[at];
        int length = run_length(bytes + at, count - at);
        bool is_in_place = start.value == base && start.byte == at;
        if (start.value && !is_in_place) value = insert_run(s, value, at, start, length);
        at += length;
    }
    return value;
}
