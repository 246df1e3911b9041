// Which bytes of its operands an instruction needs, for some bytes of its result.
//
//   zip a, b  =  a0 b0 a1 b1     If only lanes 0 and 2 are needed, b is not.
#include "lir/analysis/memory.h"
#include "lir/rules/rules.h"

// The bytes of every other lane, from lane `parity` on.
static ByteSet alternate_lanes(const LirInst *inst, int parity) {
    int size = lane_bytes(inst->type.lane);
    return (ByteSet)(ALL_BYTES / ((1U << size) + 1) << parity * size);
}

void needs_of_lanes(const LirFunction *fn, const LirInst *inst, ByteSet result, ByteSet *operands) {
    for (int i = 0; i < inst->count; i++) operands[i] = 0;
    for (int byte = 0, count = lir_pick_count(fn, inst); byte < count; byte++) {
        LirPick pick = inst->picks[byte];
        if (result >> byte & 1 && pick.source != PICK_UNDEFINED) operands[pick.source] |= 1U << pick.at;
    }
}

void needs_of_zip(const LirFunction *fn, const LirInst *inst, ByteSet result, ByteSet *operands) {
    (void)fn;
    for (int i = 0; i < 2 && inst->type.form == FORM_SCALABLE; i++)
        if (!(result & alternate_lanes(inst, i))) operands[i] = 0;
}

void needs_of_unzip(const LirFunction *fn, const LirInst *inst, ByteSet result, ByteSet *operands) {
    (void)fn, (void)result;
    if (inst->type.form == FORM_SCALABLE) operands[0] = operands[1] = alternate_lanes(inst, (int)inst->imm);
}

// Lane (row, column) of a tile comes from half `row` of the first factor and half `column` of the second.
void needs_of_mmla(const LirFunction *fn, const LirInst *inst, ByteSet result, ByteSet *operands) {
    enum { FIRST_COLUMN = 0x0f0f, SECOND_COLUMN = 0xf0f0, LOW_HALF = 0x00ff, HIGH_HALF = 0xff00 };
    (void)fn, (void)inst;
    operands[0] = whole_lanes(result, 4);
    operands[1] = whole_lanes(result, 8);
    operands[2] = 0;
    if (result & FIRST_COLUMN) operands[2] |= LOW_HALF;
    if (result & SECOND_COLUMN) operands[2] |= HIGH_HALF;
}

void needs_of_halves(const LirFunction *fn, const LirInst *inst, ByteSet result, ByteSet *operands) {
    int half = fn->target->vector_bytes / 2;
    for (int i = 0; i < inst->count; i++)
        if (!zero_extend(result >> i * half, half)) operands[i] = 0;
}

void needs_of_widening(const LirFunction *fn, const LirInst *inst, ByteSet result, ByteSet *operands) {
    int half = fn->target->vector_bytes / 2;
    if (inst->type.form != FORM_VECTOR) return;
    result = whole_lanes(result, lane_bytes(inst->type.lane));
    operands[0] = 0;
    for (int byte = 0; byte < half; byte++)
        if (result >> 2 * byte & 1) operands[0] |= 1U << (inst->imm * half + byte);
}

void needs_of_store(const LirFunction *fn, const LirInst *inst, ByteSet result, ByteSet *operands) {
    (void)fn, (void)result;
    if (inst->type.form == FORM_VECTOR && !lir_has_predicate(inst)) operands[1] = (ByteSet)low_mask(inst->access.size);
}
