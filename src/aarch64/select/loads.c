// Loads, and what a load can do on the way: take only a part, extend it, or repeat it.
//
//   %1 = load %0                     ldrsh w1, [x0, #2]
//   %2 = sfield %1, 16 bits at 16
//
// The user of a load then loads for itself, and the first load is swept away if nothing else needs it.
#include "aarch64/select/select.h"
#include "lir/analysis/memory.h"

LirValue select_load(const A64Selector *s, LirValue old) {
    const LirInst *load = old_inst(s, old);
    if (is_governed(s, load)) return emit_access(s, load, A64_SVE_LD1, load->type, 0, mapped(s, load->args[1]));

    // An integer that is only shuffled into a vector has no need of a general register.
    const LirInst *user = old_inst(s, s->uses[old].user);
    bool is_only_shuffled = has_one_use(s, old) && user->op == LIR_LANES && !lir_is_int_scalar(user->type);
    LirType type = lir_is_int_scalar(load->type) && is_only_shuffled ? NEON_BYTES : load->type;
    return emit_access(s, load, A64_LDR, type, 0, 0);
}

// Whether `old` is a load that would read the same if it were done now.
static bool can_load_again(const A64Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    return inst->op == LIR_LOAD && !inst->access.is_volatile && s->notes[old].epoch == s->epoch;
}

// Loads `size` bytes of what was loaded before, or gives 0.
static LirValue load_part(const A64Selector *s, LirByte start, int size, A64Op op, LirType type) {
    if (!can_load_again(s, start.value)) return 0;
    LirInst part = *old_inst(s, start.value);
    bool is_fixed = part.type.form == FORM_SCALAR || part.type.form == FORM_VECTOR;
    if (!is_fixed || lir_has_predicate(&part) || start.byte + size > part.access.size) return 0;
    part.imm = (int64_t)((uint64_t)part.imm + (uint64_t)start.byte);
    part.access.size = (uint8_t)size;
    return emit_access(s, &part, op, type, 0, 0);
}

// A load beats a move from a vector, and an extension of a value that nothing else needs.
static LirValue load_field(const A64Selector *s, const LirInst *field) {
    LirValue source = field->args[0];
    int at = field->picks[0].at;
    int width = (int)field->imm;
    bool is_worth_it = has_one_use(s, source) || !lir_is_int_scalar(old_type(s, source));
    bool is_whole_bytes = at % 8 == 0 && width >= 8 && is_power_of_two((uint64_t)width);
    if (!is_worth_it || !is_whole_bytes) return 0;

    bool extends_sign = field->op == LIR_SFIELD && width < lane_bits(field->type.lane);
    return load_part(s, (LirByte){source, at / 8}, width / 8, extends_sign ? A64_LDR_SIGNED : A64_LDR, field->type);
}

// A load beats a shuffle, and a move to a general register.
static LirValue load_one_lane(const A64Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    int size = lane_bytes(inst->type.lane);
    LirByte lane;
    if (!repeats_lane(s, old, size, &lane)) return 0;
    return load_part(s, lane, size, A64_LDR, inst->type);
}

static LirValue load_repeated(const A64Selector *s, LirValue old) {
    LirValue source = old_inst(s, old)->args[0];
    if (!can_load_again(s, source) || !has_one_use(s, source)) return 0;
    int size = old_inst(s, source)->access.size;
    LirByte lane;
    if (size > 8 || !repeats_lane(s, old, size, &lane)) return 0;
    return load_part(s, lane, size, A64_LD1R, LIR_TYPE(FORM_VECTOR, int_lane(8 * size)));
}

// The upper half of what was loaded, where only a lower half is wanted. The loads have more time to spare than the
// pipes that shuffle.
static LirValue load_upper_half(const A64Selector *s, LirValue old) {
    enum { HALF_BYTES = MAX_VECTOR_BYTES / 2 };
    const LirInst *inst = old_inst(s, old);
    for (int i = 0; i < MAX_VECTOR_BYTES; i++) {
        bool is_wanted = inst->picks[i].source != PICK_UNDEFINED;
        if (is_wanted && (i >= HALF_BYTES || inst->picks[i].at != HALF_BYTES + i)) return 0;
    }
    return load_part(s, (LirByte){inst->args[0], HALF_BYTES}, HALF_BYTES, A64_LDR, inst->type);
}

static LirValue load_shuffled(const A64Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    if (inst->count != 1) return 0;
    if (inst->type.form == FORM_SCALAR) return load_one_lane(s, old);
    LirValue repeated = load_repeated(s, old);
    return repeated ? repeated : load_upper_half(s, old);
}

static LirValue load_splat(const A64Selector *s, const LirInst *splat) {
    int size = lane_bytes(splat->type.lane);
    LirByte lane;
    if (!repeats_lane(s, splat->args[0], size, &lane)) lane = (LirByte){splat->args[0]};
    return load_part(s, lane, size, A64_SVE_LD1R, splat->type);
}

// On SVE a narrow lane lies in a wide one, and is extended there by a mask or by two shifts.

static bool is_scalable_load(const A64Selector *s, LirValue value, LirType type) {
    const LirInst *load = old_inst(s, value);
    return type.form == FORM_SCALABLE && load->op == LIR_LOAD && lir_same_type(load->type, type);
}

// The load has done that already.
static LirValue load_with_zeros(const A64Selector *s, const LirInst *mask) {
    LirValue loaded = mask->args[0];
    if (!is_scalable_load(s, loaded, mask->type)) return 0;
    uint64_t loaded_bits = low_mask(8 * old_inst(s, loaded)->access.size);
    return has_constant(s, mask, LIR_AND, mask->type, loaded_bits) ? mapped(s, loaded) : 0;
}

static LirValue load_with_sign(const A64Selector *s, const LirInst *lowered) {
    LirType type = lowered->type;
    const LirInst *raised = old_inst(s, lowered->args[0]);
    if (raised->op != LIR_SHL || !is_scalable_load(s, raised->args[0], type)) return 0;
    const LirInst *load = old_inst(s, raised->args[0]);
    uint64_t spare = (uint64_t)(lane_bits(type.lane) - 8 * load->access.size);
    bool extends_sign =
        has_constant(s, raised, LIR_SHL, type, spare) && has_constant(s, lowered, LIR_ASHR, type, spare);
    if (!spare || !extends_sign || !can_load_again(s, raised->args[0])) return 0;
    return emit_access(s, load, A64_SVE_LD1S, type, 0, mapped(s, load->args[1]));
}

LirValue select_as_load(const A64Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    switch (inst->op) {
    case LIR_SFIELD:
    case LIR_UFIELD: return load_field(s, inst);
    case LIR_LANES: return load_shuffled(s, old);
    case LIR_SPLAT: return load_splat(s, inst);
    case LIR_REPEAT: return inst->imm ? 0 : load_part(s, (LirByte){inst->args[0]}, 16, A64_SVE_LD1RQ, inst->type);
    case LIR_AND: return load_with_zeros(s, inst);
    case LIR_ASHR: return load_with_sign(s, inst);
    default: return 0;
    }
}
