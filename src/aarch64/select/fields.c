// Bringing bits and bytes together in a general register.
#include "aarch64/select/select.h"

static LirValue bit_field(const Selector *s, LirOp op, LirType type, LirValue source, int at, int width) {
    if (at + width > 32) type = LIR_I64;
    if (!at && width >= (type.lane == LANE_I64 ? 64 : 32)) return source;
    return emit(s, (LirInst){op == LIR_SFIELD ? A64_SBFX : A64_UBFX, type, LIR_ARGS(source), .imm = width,
                             .high = (uint64_t)at});
}

LirValue lane_in_general(const Selector *s, LirValue source, int byte, int size) {
    return emit(s, (LirInst){A64_UMOV, size == 8 ? LIR_I64 : LIR_I32, int_lane(8 * size), LIR_ARGS(source),
                             .imm = byte / size});
}

LirValue select_field(const Selector *s, const LirInst *inst) {
    LirValue source = mapped(s, inst->args[0]);
    int at = inst->picks[0].at, width = (int)inst->imm;
    if (lir_is_int_scalar(new_inst(s, source)->type)) return bit_field(s, inst->op, inst->type, source, at, width);
    int bits = 8;
    while (at % bits + width > bits) bits *= 2;
    if (inst->op == LIR_SFIELD && width == bits && bits < (inst->type.lane == LANE_I64 ? 64 : 32))
        return emit(s, (LirInst){A64_SMOV, inst->type, int_lane(bits), LIR_ARGS(source), .imm = at / bits});
    LirValue lane = lane_in_general(s, source, at / bits * bits / 8, bits / 8);
    return width == bits ? lane : bit_field(s, inst->op, inst->type, lane, at % bits, width);
}

// How many bytes from the first follow one another in one source.
static int run_length(const LirByte *bytes, int count) {
    int length = 1;
    while (length < count && bytes[length].value == bytes->value && bytes[length].byte == bytes->byte + length)
        length++;
    return length;
}

// Inserts each run of bytes into the first source that has some in place.
LirValue join_bytes(const Selector *s, const LirByte *bytes, int count) {
    LirValue base = 0;
    for (int i = count - 1; i >= 0; i--)
        if (bytes[i].value && bytes[i].byte == i) base = bytes[i].value;
    LirValue value = base;
    for (int at = 0, length; at < count; at += length) {
        LirByte start = bytes[at];
        length = run_length(bytes + at, count - at);
        if (!start.value || (start.value == base && start.byte == at)) continue;
        LirValue run = start.value;
        if (start.byte) run = emit(s, (LirInst){A64_LSR_IMM, LIR_I64, LIR_ARGS(run), .imm = 8 * start.byte});
        LirInst insert = {A64_BFI, LIR_I64, LIR_ARGS(value ? value : run, run), .imm = 8 * length};
        insert.high = 8 * (uint64_t)at;
        value = value || at ? emit(s, insert) : run;
    }
    return value;
}
