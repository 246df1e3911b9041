// Making a constant in a register, in as few instructions as the encodings allow.
//
//   0x12345678         mov w0, #0x5678          4 x 1.5     fmov v0.4s, #1.5
//                      movk w0, #0x1234, ...    16 x 15     movi v0.16b, #15
#include "aarch64/code/code.h"
#include "aarch64/immediates.h"
#include "support/float.h"

enum { PIECE = 16 }; // bits that one `mov` or `movk` brings

static uint16_t piece_at(uint64_t value, int at) { return (uint16_t)(value >> at); }

// What `mov` makes to start with. It takes a logical immediate, or one piece among zeros or among ones.
static uint64_t first_move(uint64_t value, int bits) {
    if (is_logical_immediate(value, bits)) return value;
    int zeros = 0;
    int ones = 0;
    for (int at = 0; at < bits; at += PIECE) {
        zeros += piece_at(value, at) == 0;
        ones += piece_at(value, at) == UINT16_MAX;
    }
    uint64_t background = ones > zeros ? UINT64_MAX : 0;
    uint64_t differing = zero_extend(value ^ background, bits);
    if (!differing) return value;

    int lowest = __builtin_ctzll(differing) / PIECE * PIECE;
    return background ^ (differing & low_mask(PIECE) << lowest);
}

void add_integer(A64Code *code, ValuePlace to, uint64_t value, LirType type) {
    int bits = lane_bits(type.lane);
    uint64_t made = first_move(value, bits);
    add_inst(code, (A64Inst){A64_MOV_IMM, type, to, .imm = sign_extend(made, bits)});
    for (int at = 0; at < bits; at += PIECE) {
        if (piece_at(value, at) == piece_at(made, at)) continue;
        add_inst(code,
                 (A64Inst){A64_MOVK, type, to, A64_OPERANDS(to), .imm = piece_at(value, at), .high = (uint64_t)at});
    }
}

// The smallest lanes that repeat to give `word`.
static LirLane repeating_lane(uint64_t word) {
    int bits = 8;
    while (repeated_bits(word, bits) != word) bits *= 2;
    return int_lane(bits);
}

// The functions that follow fill in `inst`, which has its type, if one instruction can repeat `word` in a register.

// A float with three bits of exponent and four of mantissa. Those are all multiples of 1/128.
static bool as_float_immediate(A64Inst *inst, uint64_t word) {
    int bits = lane_bits(inst->type.lane);
    if (bits < 32) return false;
    int lower_mantissa_bits = bits == 32 ? 19 : 48;
    if (zero_extend(word, lower_mantissa_bits)) return false;

    double value = float_to_double(bits == 32 ? FLOAT_F32 : FLOAT_F64, zero_extend(word, bits));
    double size = value < 0 ? -value : value;
    if (!(size >= 0.125 && size <= 31)) return false;
    inst->op = A64_FMOV_IMM;
    inst->imm = (int64_t)(value * 128);
    return true;
}

// One byte of each lane, among zeros.
static bool as_shifted_byte(A64Inst *inst, A64Op op, uint64_t word) {
    int bits = lane_bits(inst->type.lane);
    uint64_t lane = zero_extend(word, bits);
    for (int shift = 0; shift < bits; shift += 8) {
        if (lane & ~(0xffULL << shift)) continue;
        inst->op = op;
        inst->imm = (int64_t)(lane >> shift);
        inst->high = (uint64_t)shift;
        return true;
    }
    return false;
}

// One byte of each 32-bit lane, with ones below it and zeros above. Its inverse gives minus infinity.
static bool as_byte_over_ones(A64Inst *inst, A64Op op, uint64_t word) {
    for (int shift = 8; shift <= 16 && inst->type.lane == LANE_I32; shift += 8) {
        uint32_t byte = (uint32_t)word >> shift;
        if (byte > UINT8_MAX || zero_extend(word, shift) != low_mask(shift)) continue;
        *inst = (A64Inst){op, inst->type, inst->to, .imm = byte, .high = (uint64_t)shift};
        return true;
    }
    return false;
}

static bool as_neon_immediate(A64Inst *inst, uint64_t word) {
    bool is_mask_of_bytes = (word & 0x0101010101010101U) * 0xff == word;
    if (is_mask_of_bytes) {
        *inst = (A64Inst){A64_MOVI, LIR_TYPE(FORM_VECTOR, LANE_I64), inst->to, .imm = (int64_t)word};
        return true;
    }
    if (inst->type.lane == LANE_I64) return false;
    if (as_shifted_byte(inst, A64_MOVI, word) || as_shifted_byte(inst, A64_MVNI, ~word)) return true;
    return as_byte_over_ones(inst, A64_MOVI_MSL, word) || as_byte_over_ones(inst, A64_MVNI_MSL, ~word);
}

static bool as_sve_immediate(A64Inst *inst, uint64_t word) {
    int64_t lane = sign_extend(word, lane_bits(inst->type.lane));
    bool is_byte = lane == (int8_t)lane;
    bool is_shifted_byte = lane == (int16_t)lane && !(lane & 0xff);
    if (!is_byte && !is_shifted_byte && !is_logical_immediate(word, 64)) return false;
    inst->op = is_byte || is_shifted_byte ? A64_DUP_IMM : A64_DUPM;
    inst->imm = lane;
    return true;
}

static bool add_repeated(A64Code *code, ValuePlace to, bool is_scalable, uint64_t word) {
    if (!word) is_scalable = false; // Neon's zero fills the whole register, and a core can make it by renaming
    LirType type = LIR_TYPE(is_scalable ? FORM_SCALABLE : FORM_VECTOR, repeating_lane(word));
    A64Inst inst = {.type = type, .to = to};
    bool is_immediate = is_scalable ? as_sve_immediate(&inst, word) : as_neon_immediate(&inst, word);
    if (is_immediate || as_float_immediate(&inst, word)) {
        add_inst(code, inst);
        return true;
    }
    bool is_wide = type.lane == LANE_I64;
    if (is_wide && !is_scalable) return false; // up to five instructions, where a load takes two

    add_integer(code, SCRATCH, zero_extend(word, lane_bits(type.lane)), is_wide ? LIR_I64 : LIR_I32);
    add_inst(code, (A64Inst){A64_DUP_GENERAL, type, to, A64_OPERANDS(SCRATCH)});
    return true;
}

bool add_constant(A64Code *code, ValuePlace to, const LirInst *constant) {
    LirType type = constant->type;
    uint64_t word = (uint64_t)constant->imm;
    if (type.form == FORM_PREDICATE) {
        add_inst(code, (A64Inst){word ? A64_PTRUE : A64_PFALSE, type, to});
        return true;
    }
    if (lir_is_int_scalar(type)) {
        add_integer(code, to, word, type.lane == LANE_I64 ? LIR_I64 : LIR_I32);
        return true;
    }
    if (type.form == FORM_VECTOR) return constant->high == word && add_repeated(code, to, false, word);
    return add_repeated(code, to, type.form == FORM_SCALABLE, repeated_bits(word, lane_bits(type.lane)));
}
