// A truncation is a shuffle, which keeps the low half of each lane. A shift just before it can go into it:
//
//   uzp1 (ushr a, 3), (ushr b, 3)        shrn a, 3; shrn2 b, 3
//   uzp1 (ushr a, 8), (ushr b, 8)        uzp2 a, b
#include "aarch64/select/select.h"

static bool rounds(LirInst shift) { return shift.op == A64_URSHR || shift.op == A64_SRSHR; }

// By half of a lane at most, so that no bit that was shifted in is kept, and the sign does not matter.
static bool is_short_shift(LirInst inst, LirType narrow) {
    bool is_shift = inst.op == A64_USHR || inst.op == A64_SSHR || rounds(inst);
    return is_shift && lane_bytes(inst.type.lane) == 2 * lane_bytes(narrow.lane) && inst.imm <= lane_bits(narrow.lane);
}

static bool keeps_high_half(LirInst shift) { return !rounds(shift) && 2 * shift.imm == lane_bits(shift.type.lane); }

static A64Op narrowing_for(LirInst shift) { return rounds(shift) ? A64_RSHRN : A64_SHRN; }

static bool needs_high_half(const A64Selector *s, const LirInst *old) {
    for (int i = MAX_VECTOR_BYTES / 2; i < lir_pick_count(s->old, old); i++)
        if (old->picks[i].source != PICK_UNDEFINED) return true;
    return false;
}

static bool is_only_user_of_operands(const A64Selector *s, const LirInst *old) {
    for (int i = 0; i < old->count; i++)
        if (!has_one_use(s, old->args[i])) return false;
    return true;
}

LirValue with_shifts_taken_in(const A64Selector *s, const LirInst *old, LirValue shuffled) {
    LirInst unzip = *new_inst(s, shuffled);
    if (unzip.op != A64_UZP || unzip.high) return shuffled;
    LirType narrow = unzip.type;
    LirInst low = *new_inst(s, unzip.args[0]);
    LirInst high = *new_inst(s, unzip.args[1]);
    if (!is_short_shift(low, narrow) || !is_short_shift(high, narrow)) return shuffled;
    if (keeps_high_half(low) && keeps_high_half(high))
        return emit(s, (LirInst){A64_UZP, narrow, LIR_ARGS(low.args[0], high.args[0]), .high = 1});
    if (!is_only_user_of_operands(s, old)) return shuffled;

    LirLane wide = low.type.lane;
    LirValue half_done = emit(s, (LirInst){narrowing_for(low), narrow, wide, LIR_ARGS(low.args[0]), .imm = low.imm});
    if (!needs_high_half(s, old)) return half_done;
    return emit(
        s, (LirInst){narrowing_for(high), narrow, wide, LIR_ARGS(half_done, high.args[0]), .imm = high.imm, .high = 1});
}
