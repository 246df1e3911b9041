// The addresses of loads and stores. An access has a base, and then an index or an offset:
//
//   ldr q0, [x0, #32]                  `imm` bytes
//   ldr s0, [x0, x1, lsl #2]           a second register, shifted by `imm`
//   ld1w {z0.s}, p0/z, [x0, #1, mul vl]     `access.scaled_offset` times the size of the access
//
// What an instruction's encoding cannot hold is added to the base first.
#include "aarch64/immediates.h"
#include "aarch64/select/select.h"
#include "lir/analysis/memory.h"

// The offsets that an instruction can hold: multiples of `unit`, from `least` to `most` units.
typedef struct {
    int unit, least, most;
} A64Reach;

typedef struct {
    A64Reach bytes;
    A64Reach scaled; // in bytes at vscale 1
    int shifts;      // a bit for each that an index may have
} A64AddressForms;

enum { UNSHIFTED = 1 << 0, MAX_SHIFT = 4, MOST_UNITS = 4095 };

static const A64Reach any_bytes = {1, -256, 255}; // for `ldur` and `stur`

static bool reaches(A64Reach reach, int64_t offset) {
    if (!offset) return true;
    if (!reach.unit || offset % reach.unit) return false;
    return offset / reach.unit >= reach.least && offset / reach.unit <= reach.most;
}

static A64AddressForms forms_of(const LirInst *inst) {
    int size = inst->access.size;
    int by_size = 1 << log2_floor((uint64_t)max64(size, 1));
    switch (inst->op) {
    case A64_LD1R: return (A64AddressForms){0};
    case A64_SVE_LD1R: return (A64AddressForms){.bytes = {size, 0, 63}};
    case A64_SVE_LD1RQ: return (A64AddressForms){.bytes = {16, -8, 7}, .shifts = UNSHIFTED};
    case A64_SVE_LD1:
    case A64_SVE_LD1S:
    case A64_SVE_ST1: {
        int lanes = MAX_VECTOR_BYTES / lane_bytes(inst->type.lane);
        return (A64AddressForms){.scaled = {lanes * size, -8, 7}, .shifts = by_size};
    }
    default: break;
    }
    if (inst->type.form == FORM_SCALABLE) return (A64AddressForms){.scaled = {16, -256, 255}};
    if (inst->type.form == FORM_PREDICATE) return (A64AddressForms){.scaled = {2, -256, 255}};

    A64Reach whole_units = {size, 0, MOST_UNITS};
    int shifts = size == 16 ? UNSHIFTED : UNSHIFTED | by_size; // a shift by 4 costs an extra micro-op
    return (A64AddressForms){.bytes = reaches(any_bytes, inst->imm) ? any_bytes : whole_units, .shifts = shifts};
}

// Indices

static const LirInst *made_in_block(const A64Selector *s, LirValue value, LirOp op) {
    const LirInst *inst = old_inst(s, value);
    if (inst->op != op || !lir_same_type(inst->type, LIR_I64)) return NULL;
    return inst->block == s->rebuild->builder.block ? inst : NULL;
}

// A sum may become a base and an index if it is needed for nothing else.
static const LirInst *sum_to_absorb(const A64Selector *s, LirValue address) {
    const LirInst *sum = made_in_block(s, address, LIR_ADD);
    if (!sum || old_inst(s, sum->args[1])->op == LIR_CONST) return NULL;
    bool is_only_address = s->notes[address].address_uses == s->uses[address].count;
    return is_only_address ? sum : NULL;
}

// If `value` is an index that is shifted by one of `shifts`, gives that shift. Else 0.
static int shift_of_index(const A64Selector *s, LirValue value, int shifts) {
    const LirInst *shifted = made_in_block(s, value, LIR_SHL);
    uint64_t amount;
    if (!shifted || !lir_constant_lane(s->old, shifted->args[1], 64, &amount)) return 0;
    return amount <= MAX_SHIFT && shifts >> amount & 1 ? (int)amount : 0;
}

static bool add_base_and_index(const A64Selector *s, LirInst *inst, LirValue address, int shifts) {
    const LirInst *sum = sum_to_absorb(s, address);
    if (!sum) return false;
    LirValue base = sum->args[0];
    LirValue index = sum->args[1];
    int shift = 0;
    for (int side = 0; side < 2 && !shift; side++) {
        shift = shift_of_index(s, sum->args[side], shifts);
        if (!shift) continue;
        base = sum->args[1 - side];
        index = old_inst(s, sum->args[side])->args[0];
    }
    if (!(shifts >> shift & 1)) return false;
    inst->args[inst->count++] = mapped(s, base);
    inst->args[inst->count++] = mapped(s, index);
    inst->imm = shift;
    return true;
}

// Offsets. These two give the new base, and leave in `inst` what it can hold.

static LirValue plus(const A64Selector *s, LirValue base, int64_t offset) {
    if (!offset) return base;
    uint64_t size = offset < 0 ? -(uint64_t)offset : (uint64_t)offset;
    A64Op op = offset < 0 ? A64_SUB_IMM : A64_ADD_IMM;
    if (is_add_immediate(size)) return emit(s, (LirInst){op, LIR_I64, LIR_ARGS(base), .imm = (int64_t)size});
    return emit(s, (LirInst){A64_ADD, LIR_I64, LIR_ARGS(base, new_constant(s, LIR_I64, (uint64_t)offset))});
}

static LirValue fit_scaled_offset(const A64Selector *s, LirInst *inst, LirValue base, A64Reach reach) {
    static const A64Reach of_addvl = {16, -32, 31};
    int offset = inst->access.scaled_offset;
    if (!offset) return base;
    if (reaches(reach, offset)) {
        inst->access.scaled_offset = (int16_t)(offset / reach.unit);
        return base;
    }
    inst->access.scaled_offset = 0;
    if (reaches(of_addvl, offset)) return emit(s, (LirInst){A64_ADDVL, LIR_I64, LIR_ARGS(base), .imm = offset / 16});
    LirValue vscale = emit_vscale(s);
    return emit(s, (LirInst){A64_MADD, LIR_I64, LIR_ARGS(base, vscale, new_constant(s, LIR_I64, (uint64_t)offset))});
}

// What is left of an offset once a multiple of the reach's whole length is taken away, if the reach has that.
static bool wrap_into(A64Reach reach, int64_t offset, int64_t *low) {
    uint64_t length = (uint64_t)reach.unit * (uint64_t)(reach.most - reach.least + 1);
    int64_t start = (int64_t)reach.unit * reach.least;
    if (!length) return false;
    *low = (int64_t)(((uint64_t)offset - (uint64_t)start) % length) + start;
    return reaches(reach, *low);
}

// Only the high part of a large offset goes to the base, so that neighbours share it.
static LirValue fit_offset(const A64Selector *s, LirInst *inst, LirValue base, A64Reach reach) {
    int64_t offset = inst->imm;
    if (reaches(reach, offset)) return base;
    int64_t low;
    bool has_ldur = reach.most == MOST_UNITS;
    if (!wrap_into(reach, offset, &low) && !(has_ldur && wrap_into(any_bytes, offset, &low))) low = 0;
    inst->imm = low;
    return plus(s, base, (int64_t)((uint64_t)offset - (uint64_t)low));
}

static void add_address(const A64Selector *s, LirInst *inst, LirValue address) {
    A64AddressForms forms = forms_of(inst);
    bool has_offset = inst->imm || inst->access.scaled_offset;
    if (!has_offset && add_base_and_index(s, inst, address, forms.shifts)) return;

    LirValue base = fit_scaled_offset(s, inst, mapped(s, address), forms.scaled);
    inst->args[inst->count++] = fit_offset(s, inst, base, forms.bytes);
}

LirValue emit_access(const A64Selector *s, const LirInst *old, A64Op op, LirType type, LirValue stored, LirValue mask) {
    LirValue args[MAX_REGISTER_OPERANDS];
    LirInst inst = {op, type, .args = args, .imm = old->imm, .access = old->access};
    if (stored) args[inst.count++] = stored;
    add_address(s, &inst, old->args[0]);
    if (a64_traits(op) & GOVERNED) args[inst.count++] = mask ? mask : all_true(s);
    return emit(s, inst);
}

bool is_governed(const A64Selector *s, const LirInst *access) {
    if (access->type.form != FORM_SCALABLE) return lir_has_predicate(access);
    bool is_all_true = is_constant(s, access->args[access->count - 1], lane_bits(access->type.lane), 1);
    bool moves_whole_lanes = access->access.size == lane_bytes(access->type.lane);
    return !is_all_true || !moves_whole_lanes || sum_to_absorb(s, access->args[0]);
}
