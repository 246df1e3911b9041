// Loads and stores: their address forms, and the extensions and repetitions that a load can do on the way.
//
// An access has a base, and then either an index that is shifted by `imm`, or an offset: `imm` bytes, or
// `access.scaled_offset` times the size of the access.
#include "aarch64/immediates.h"
#include "aarch64/select/select.h"

// The offsets that an instruction can hold: multiples of `unit` from `least` to `most` units.
typedef struct {
    int unit, least, most;
} Reach;

typedef struct {
    Reach bytes, scaled;
    int shifts; // a bit for each that an index may have
} AddressForms;

static bool reaches(Reach reach, int64_t offset) {
    return !offset || (reach.unit && offset % reach.unit == 0 && offset / reach.unit >= reach.least &&
                       offset / reach.unit <= reach.most);
}

static AddressForms forms_of(const LirInst *inst) {
    int size = inst->access.size, own_shift = 1 << log2_floor((uint64_t)max64(size, 1));
    int per_vscale = 16 * size / (lane_bits(inst->type.lane) / 8);
    switch (inst->op) {
    case A64_LD1R: return (AddressForms){0};
    case A64_SVE_LD1R: return (AddressForms){{size, 0, 63}};
    case A64_SVE_LD1RQ: return (AddressForms){{16, -8, 7}, .shifts = 1};
    case A64_SVE_LD1:
    case A64_SVE_LD1S:
    case A64_SVE_ST1: return (AddressForms){.scaled = {per_vscale, -8, 7}, .shifts = own_shift};
    default: break;
    }
    if (inst->type.form >= FORM_SCALABLE)
        return (AddressForms){.scaled = {inst->type.form == FORM_SCALABLE ? 16 : 2, -256, 255}};
    // An index that is shifted by 4 costs an extra micro-op.
    Reach bytes = inst->imm >= -256 && inst->imm < 256 ? (Reach){1, -256, 255} : (Reach){size, 0, 4095};
    return (AddressForms){bytes, .shifts = size == 16 ? 1 : 1 | own_shift};
}

static LirValue plus(const Selector *s, LirValue base, int64_t offset) {
    uint64_t size = offset < 0 ? -(uint64_t)offset : (uint64_t)offset;
    if (!offset) return base;
    uint16_t op = offset < 0 ? A64_SUB_IMM : A64_ADD_IMM;
    if (is_add_immediate(size)) return emit(s, (LirInst){op, LIR_I64, LIR_ARGS(base), .imm = (int64_t)size});
    return emit(s, (LirInst){A64_ADD, LIR_I64, LIR_ARGS(base, new_constant(s, LIR_I64, (uint64_t)offset))});
}

static const LirInst *made_in_block(const Selector *s, LirValue value, LirOp op) {
    const LirInst *inst = old_inst(s, value);
    if (inst->op != op || !lir_same_type(inst->type, LIR_I64)) return NULL;
    return inst->block == s->rebuild->builder.block ? inst : NULL;
}

// A sum may become a base and an index if it is needed for nothing else.
static const LirInst *sum_to_absorb(const Selector *s, LirValue address) {
    const LirInst *sum = made_in_block(s, address, LIR_ADD);
    bool is_only_address = s->facts[address].address_uses == s->uses[address].count;
    return sum && is_only_address && old_inst(s, sum->args[1])->op != LIR_CONST ? sum : NULL;
}

static bool add_indexed_address(const Selector *s, LirInst *inst, LirValue address, int shifts) {
    const LirInst *sum = sum_to_absorb(s, address);
    if (!sum) return false;
    LirValue base = sum->args[0], index = sum->args[1];
    uint64_t shift = 0;
    for (int side = 0; side < 2 && !shift; side++) {
        const LirInst *shifted = made_in_block(s, sum->args[side], LIR_SHL);
        uint64_t amount;
        if (!shifted || !lir_constant_lane(s->old, shifted->args[1], 64, &amount)) continue;
        if (amount > 4 || !(shifts >> amount & 1)) continue;
        base = sum->args[!side];
        index = shifted->args[0];
        shift = amount;
    }
    if (!(shifts >> shift & 1)) return false;
    inst->args[inst->count++] = mapped(s, base);
    inst->args[inst->count++] = mapped(s, index);
    inst->imm = (int64_t)shift;
    return true;
}

static void add_address(const Selector *s, LirInst *inst, LirValue address) {
    AddressForms forms = forms_of(inst);
    int scaled = inst->access.scaled_offset;
    if (!inst->imm && !scaled && add_indexed_address(s, inst, address, forms.shifts)) return;

    LirValue base = mapped(s, address);
    if (reaches(forms.scaled, scaled)) {
        inst->access.scaled_offset = (int16_t)(scaled ? scaled / forms.scaled.unit : 0);
    } else {
        LirValue vscale = emit(s, (LirInst){A64_VSCALE, LIR_I64}), factor = new_constant(s, LIR_I64, (uint64_t)scaled);
        base = emit(s, (LirInst){A64_MADD, LIR_I64, LIR_ARGS(base, vscale, factor)});
        inst->access.scaled_offset = 0;
    }
    // Neighbours share the base that the high part of a large offset gives.
    if (!reaches(forms.bytes, inst->imm)) {
        int64_t low = inst->imm & 0xfff;
        if (!reaches(forms.bytes, low)) low = forms.bytes.most == 4095 ? inst->imm & 0xff : 0;
        base = plus(s, base, inst->imm - low);
        inst->imm = low;
    }
    inst->args[inst->count++] = base;
}

// `old` with another opcode and type. `stored` and `mask` are new values, or 0.
static LirValue emit_access(const Selector *s, const LirInst *old, A64Op op, LirType type, LirValue stored,
                            LirValue mask) {
    LirValue args[MAX_REGISTER_OPERANDS] = {stored};
    LirInst inst = {(uint16_t)op, type, .count = stored != 0, .args = args, .imm = old->imm, .access = old->access};
    add_address(s, &inst, old->args[0]);
    if (a64_instruction(op)->flags & GOVERNED) args[inst.count++] = mask ? mask : all_true(s);
    return emit(s, inst);
}

// Whether an SVE access needs a predicate. A whole register moves without, unless an index is of use.
static bool is_governed(const Selector *s, const LirInst *inst) {
    if (inst->type.form != FORM_SCALABLE) return false;
    uint64_t lane;
    int bits = lane_bits(inst->type.lane);
    bool is_all_true = lir_constant_lane(s->old, inst->args[inst->count - 1], bits, &lane) && lane;
    return !is_all_true || 8 * inst->access.size != bits || sum_to_absorb(s, inst->args[0]);
}

// Loads

LirValue select_load(const Selector *s, LirValue old) {
    const LirInst *load = old_inst(s, old), *user = old_inst(s, s->uses[old].user);
    if (is_governed(s, load)) return emit_access(s, load, A64_SVE_LD1, load->type, 0, mapped(s, load->args[1]));
    // An integer that is only shuffled into a vector has no need of a general register.
    bool is_for_vector = lir_is_int_scalar(load->type) && s->uses[old].count == 1 && user->op == LIR_LANES &&
                         !lir_is_int_scalar(user->type);
    return emit_access(s, load, A64_LDR, is_for_vector ? LIR_TYPE(FORM_VECTOR, LANE_I8) : load->type, 0, 0);
}

// Whether `old` is a load that would read the same if it were done now.
static bool can_load_again(const Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    return inst->op == LIR_LOAD && !inst->access.is_volatile && s->facts[old].epoch == s->epoch;
}

// Loads `size` bytes of what was loaded before, or gives 0.
static LirValue load_part(const Selector *s, LirByte start, int size, A64Op op, LirType type) {
    LirInst part = *old_inst(s, start.value);
    if (!can_load_again(s, start.value) || part.type.form >= FORM_SCALABLE || start.byte + size > part.access.size)
        return 0;
    part.imm = (int64_t)((uint64_t)part.imm + (uint64_t)start.byte);
    part.access.size = (uint8_t)size;
    return emit_access(s, &part, op, type, 0, 0);
}

// A load beats a move from a vector, and an extension that nothing else needs.
static LirValue load_field(const Selector *s, const LirInst *inst) {
    int at = inst->picks[0].at, width = (int)inst->imm;
    bool is_worth_it = s->uses[inst->args[0]].count == 1 || !lir_is_int_scalar(lir_type(s->old, inst->args[0]));
    if (!is_worth_it || at % 8 || width < 8 || !is_power_of_two((uint64_t)width)) return 0;
    bool extends_sign = inst->op == LIR_SFIELD && width < lane_bits(inst->type.lane);
    return load_part(s, (LirByte){inst->args[0], at / 8}, width / 8, extends_sign ? A64_LDR_SIGNED : A64_LDR,
                     inst->type);
}

static LirValue load_lane(const Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    LirByte lane;
    if (inst->type.form == FORM_SCALAR) {
        int size = lane_bits(inst->type.lane) / 8;
        bool is_worth_it = s->uses[inst->args[0]].count == 1 || lir_is_int_scalar(inst->type);
        return is_worth_it && repeats_lane(s, old, size, &lane) ? load_part(s, lane, size, A64_LDR, inst->type) : 0;
    }
    int size = old_inst(s, inst->args[0])->access.size;
    if (!can_load_again(s, inst->args[0]) || s->uses[inst->args[0]].count > 1 || size > 8 ||
        !repeats_lane(s, old, size, &lane))
        return 0;
    return load_part(s, lane, size, A64_LD1R, LIR_TYPE(FORM_VECTOR, int_lane(8 * size)));
}

static LirValue load_splat(const Selector *s, const LirInst *inst) {
    int size = lane_bits(inst->type.lane) / 8;
    LirByte lane;
    if (!repeats_lane(s, inst->args[0], size, &lane)) lane = (LirByte){inst->args[0]};
    return load_part(s, lane, size, A64_SVE_LD1R, inst->type);
}

// On SVE a narrow lane is extended in place, by a mask or by two shifts.
static LirValue load_extended(const Selector *s, const LirInst *inst) {
    const LirInst *operand = old_inst(s, inst->args[0]);
    LirValue loaded = operand->op == LIR_SHL ? operand->args[0] : inst->args[0];
    const LirInst *load = old_inst(s, loaded);
    if (load->op != LIR_LOAD || !lir_same_type(load->type, inst->type)) return 0;
    int bits = 8 * load->access.size;
    uint64_t spare = (uint64_t)(lane_bits(load->type.lane) - bits);
    if (operand == load && has_constant(s, inst, LIR_AND, load->type, low_mask(bits))) return mapped(s, loaded);
    bool extends_sign =
        has_constant(s, operand, LIR_SHL, load->type, spare) && has_constant(s, inst, LIR_ASHR, load->type, spare);
    if (!spare || !extends_sign || !can_load_again(s, loaded)) return 0;
    return emit_access(s, load, A64_SVE_LD1S, load->type, 0, mapped(s, load->args[1]));
}

LirValue select_as_load(const Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    switch (inst->op) {
    case LIR_SFIELD:
    case LIR_UFIELD: return load_field(s, inst);
    case LIR_LANES: return inst->count == 1 ? load_lane(s, old) : 0;
    case LIR_SPLAT: return load_splat(s, inst);
    case LIR_REPEAT: return inst->imm ? 0 : load_part(s, (LirByte){inst->args[0]}, 16, A64_SVE_LD1RQ, inst->type);
    case LIR_AND:
    case LIR_ASHR: return inst->type.form == FORM_SCALABLE ? load_extended(s, inst) : 0;
    default: return 0;
    }
}

// Stores

static bool is_plain_store(const LirInst *inst) {
    return inst->op == LIR_STORE && inst->type.form < FORM_SCALABLE && !inst->access.is_volatile &&
           !inst->access.scaled_offset;
}

static bool can_pair(const LirInst *first, const LirInst *second) {
    if (!is_plain_store(first) || !is_plain_store(second) || !lir_same_type(first->type, second->type)) return false;
    int size = first->access.size;
    if (size < 8 || size != second->access.size || first->access.object != second->access.object) return false;
    return first->args[0] == second->args[0] && reaches((Reach){size, -64, 63}, first->imm) &&
           second->imm == first->imm + size;
}

// The first store of a pair waits for the second.
static LirValue select_pair(const Selector *s, const LirInst *inst, const LirInst *partner) {
    if (inst->imm < partner->imm) return 0;
    LirValue first = mapped(s, partner->args[1]), second = mapped(s, inst->args[1]), base = mapped(s, inst->args[0]);
    LirInst pair = {A64_STP, inst->type, LIR_ARGS(first, second, base), .imm = partner->imm, .access = partner->access};
    return emit(s, pair);
}

void survey_accesses(Selector *s) {
    for (const LirBlock *block = s->old->blocks.at; block < s->old->blocks.at + s->old->blocks.count; block++) {
        LirValue previous = 0;
        for (int i = 0; i < block->insts.count; i++) {
            LirValue value = block->insts.at[i];
            const LirInst *inst = old_inst(s, value);
            if (inst->op < LIR_LOAD) continue; // it is pure
            if (inst->op <= LIR_STORE && !inst->imm && !inst->access.scaled_offset)
                s->facts[inst->args[0]].address_uses++;
            if (!s->facts[previous].partner && can_pair(old_inst(s, previous), inst)) {
                s->facts[previous].partner = value;
                s->facts[value].partner = previous;
            }
            previous = value;
        }
    }
}

LirValue select_store(const Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old), *maker = old_inst(s, inst->args[1]);
    if (s->facts[old].partner) return select_pair(s, inst, old_inst(s, s->facts[old].partner));
    LirValue value = mapped(s, inst->args[1]);
    if (is_governed(s, inst)) return emit_access(s, inst, A64_SVE_ST1, inst->type, value, mapped(s, inst->args[2]));
    // Lanes are stored from the file that they lie in.
    LirType type = inst->type;
    if (lir_is_int_scalar(type) && maker->op == LIR_LANES && !lir_is_int_scalar(lir_type(s->old, maker->args[0]))) {
        type = LIR_TYPE(FORM_VECTOR, LANE_I8);
        value = select_lanes(s, maker, type);
    }
    return emit_access(s, inst, A64_STR, type, value, 0);
}
