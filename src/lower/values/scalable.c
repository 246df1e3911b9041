// Scalable values into registers. Changing the lanes that a register holds is a round of unpacks or of unzips.
#include "lower/values/registers.h"
#include "text/spelling.h"

int row_lanes(const Type *type) {
    int64_t lanes = 1;
    for (int d = __builtin_ctzll(type->scalable); d < type->rank; d++) lanes *= type->shape[d];
    return (int)lanes;
}

static LirLane share_lane(int per_register) { return int_lane((int)min64(64, 128 / per_register)); }

Layout scalable_layout(Lowering *l, const Type *type, int container) {
    if (!is_power_of_two(type->scalable))
        lower_fail(l, "cannot be compiled: it needs %s, and no register has two scalable dimensions",
                   type_text(l->ctx, type));
    int row = row_lanes(type);
    int per_register = (int)min64(row & -row, 128 / container);
    return (Layout){LIR_TYPE(FORM_SCALABLE, has_float_lanes(type) ? lane_of(type) : share_lane(per_register)),
                    per_register};
}

Layout own_layout(Val val) {
    LirForm form = has_bools(val.type) ? FORM_PREDICATE : FORM_SCALABLE;
    return (Layout){LIR_TYPE(form, share_lane(val.per_register)), val.per_register};
}

static LirValue permute(Lowering *l, LirOp op, LirType type, LirValue a, LirValue b, int half) {
    const LirFunction *fn = l->builder.fn;
    if (lir_inst(fn, a)->op == LIR_UNDEF && lir_inst(fn, b)->op == LIR_UNDEF) return a;
    return emit(l, (LirInst){op, type, LIR_ARGS(a, b), .imm = half});
}

LirValue spaced_out(Lowering *l, Layout layout, LirValue adjacent) {
    if (layout.per_register > 1) return adjacent;
    return permute(l, LIR_ZIP, LIR_TYPE(layout.type.form, LANE_I64), adjacent, adjacent, 0);
}

LirValue closed_up(Lowering *l, Layout layout, LirValue value) {
    if (layout.per_register > 1) return value;
    return permute(l, LIR_UNZIP, LIR_TYPE(layout.type.form, LANE_I64), value, value, 0);
}

LirValue weave(Lowering *l, LirOp op, Layout layout, LirValue a, LirValue b, int half) {
    if (layout.per_register > 1) return permute(l, op, layout.type, a, b, half);
    // Each operand is half a register of lanes, so both results fit in one.
    if (op == LIR_ZIP) {
        LirValue first = closed_up(l, layout, a);
        LirValue zipped = permute(l, LIR_ZIP, layout.type, first, closed_up(l, layout, b), 0);
        return permute(l, LIR_ZIP, layout.type, zipped, zipped, half);
    }
    LirValue joined = permute(l, LIR_UNZIP, layout.type, a, b, 0);
    return spaced_out(l, layout, permute(l, LIR_UNZIP, layout.type, joined, joined, half));
}

// A register whose lanes are all alike stays so when they get more room or less. Gives 0 for any other.
static LirValue uniform_as(Lowering *l, LirValue value, LirType from, LirType to, Extension extension) {
    LirInst inst = *lir_inst(l->builder.fn, value);
    int bits = lane_bits(from.lane);
    uint64_t lane;
    if (inst.op == LIR_UNDEF) return value;
    if (!lir_constant_lane(l->builder.fn, value, bits, &lane)) return 0;
    bool is_signed = extension == EXTEND_SIGN && to.form != FORM_PREDICATE;
    return lir_constant(&l->builder, to, is_signed ? (uint64_t)sign_extend(lane, bits) : lane);
}

// Twice the registers. Lanes that fill their share of one are extended to fill the new.
static Val halved(Lowering *l, Val val, Extension extension) {
    Layout from = own_layout(val);
    Val result = {val.type, .per_register = val.per_register / 2};
    LirType to = own_layout(result).type;
    int count = register_count(val.type, own_layout(result));
    result.registers = NEW_ARRAY(l->arena, LirValue, count);
    for (int i = 0; i < count; i++) {
        LirValue whole = val.registers[i / 2];
        LirValue half = uniform_as(l, whole, from.type, to, extension);
        LirOp op = extension == EXTEND_SIGN ? LIR_SWIDEN : LIR_UWIDEN;
        if (!half && result.per_register == 1) half = permute(l, LIR_ZIP, to, whole, whole, i % 2);
        result.registers[i] = half ? half : emit(l, (LirInst){op, to, from.type.lane, LIR_ARGS(whole), .imm = i % 2});
    }
    return result;
}

static Val doubled(Lowering *l, Val val) {
    Val result = {val.type, .per_register = val.per_register * 2};
    Layout to = own_layout(result);
    result.registers = NEW_ARRAY(l->arena, LirValue, register_count(val.type, to));
    for (int i = 0; i < register_count(val.type, to); i++) {
        LirValue low = val.registers[2 * i];
        LirValue high = val.registers[2 * i + 1];
        LirValue whole = low == high ? uniform_as(l, low, own_layout(val).type, to.type, EXTEND_NONE) : 0;
        result.registers[i] = whole ? whole : permute(l, LIR_UNZIP, to.type, low, high, 0);
    }
    return result;
}

Val repacked(Lowering *l, Val val, int per_register) {
    while (val.per_register < per_register) val = doubled(l, val);
    while (val.per_register > per_register) val = halved(l, val, EXTEND_NONE);
    return val;
}

Val repacked_for(Lowering *l, Val val, const Type *type) {
    return repacked(l, val, (int)min64(val.per_register, scalable_layout(l, type, 8).per_register));
}

static Val extended_in_place(Lowering *l, Val val, Extension extension) {
    Layout layout = own_layout(val);
    int count = register_count(val.type, layout);
    int width = width_of(val.type);
    uint64_t spare = (uint64_t)(lane_bits(layout.type.lane) - width);
    val.registers = COPY_ARRAY(l->arena, LirValue, val.registers, count);
    for (LirValue *r = val.registers; r < val.registers + count; r++) {
        if (extension == EXTEND_ZERO) {
            *r = emit_with_constant(l, LIR_AND, layout.type, *r, low_mask(width));
        } else {
            *r = emit_with_constant(l, LIR_SHL, layout.type, *r, spare);
            *r = emit_with_constant(l, LIR_ASHR, layout.type, *r, spare);
        }
    }
    return val;
}

static const LirValue *mask_as_integers(Lowering *l, Val mask, Layout layout, Extension wanted) {
    int count = register_count(mask.type, layout);
    LirValue *registers = COPY_ARRAY(l->arena, LirValue, repacked(l, mask, layout.per_register).registers, count);
    LirValue on = lir_constant(&l->builder, layout.type, wanted == EXTEND_SIGN ? UINT64_MAX : 1);
    LirValue off = lir_constant(&l->builder, layout.type, 0);
    for (int i = 0; i < count; i++)
        registers[i] = emit(l, (LirInst){LIR_SELECT, layout.type, LIR_ARGS(registers[i], on, off)});
    return registers;
}

const LirValue *scalable_registers(Lowering *l, Val val, Layout layout, Extension wanted) {
    if (has_bools(val.type) && layout.type.form == FORM_SCALABLE) return mask_as_integers(l, val, layout, wanted);
    if (!wanted || has_bools(val.type) || has_float_lanes(val.type))
        return repacked(l, val, layout.per_register).registers;
    while (val.per_register < layout.per_register) val = doubled(l, val);
    val = extended_in_place(l, val, wanted);
    while (val.per_register > layout.per_register) val = halved(l, val, wanted);
    return val.registers;
}

static LirValue nonzero_lanes(Lowering *l, LirLane lane, LirValue integers) {
    LirValue zero = lir_constant(&l->builder, LIR_TYPE(FORM_SCALABLE, lane), 0);
    return emit(l,
                (LirInst){LIR_COMPARE, LIR_TYPE(FORM_PREDICATE, lane), lane, LIR_ARGS(integers, zero), .imm = LIR_NE});
}

Val val_of_scalable(Lowering *l, const Type *type, Layout layout, const LirValue *registers) {
    int count = register_count(type, layout);
    Val val = {type, .registers = COPY_ARRAY(l->arena, LirValue, registers, count),
               .per_register = layout.per_register};
    if (!has_bools(type) || layout.type.form == FORM_PREDICATE) return val;
    for (LirValue *r = val.registers; r < val.registers + count; r++)
        *r = nonzero_lanes(l, layout.type.lane, emit_with_constant(l, LIR_AND, layout.type, *r, 1));
    return val;
}

LirValue cleaned_predicate(Lowering *l, Layout layout, LirValue predicate) {
    if (layout.per_register == 16) return predicate;
    LirType integers = LIR_TYPE(FORM_SCALABLE, share_lane(layout.per_register));
    LirValue ones = lir_constant(&l->builder, integers, 1);
    LirValue zero = lir_constant(&l->builder, integers, 0);
    if (layout.per_register == 1) ones = permute(l, LIR_ZIP, integers, ones, zero, 0);
    return emit_binary(l, LIR_AND, LIR_TYPE(FORM_PREDICATE, LANE_I8), predicate, nonzero_lanes(l, LANE_I8, ones));
}
