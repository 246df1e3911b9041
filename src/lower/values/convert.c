// Conversions. Each rounds once: where a narrowing takes two steps, the first rounds to odd.
#include "lower/values/compute.h"
#include "lower/values/move.h"
#include "lower/values/origins.h"
#include "text/spelling.h"

Val resized(Lowering *l, Val integers, const Type *type, Extension extension) {
    int from = width_of(integers.type);
    int to = width_of(type);
    if (from == to) return retyped(l, integers, type);
    if (!type->scalable) return resize_lanes(l, integers, type, extension);
    if (to < from) return val_of_scalable(l, type, own_layout(integers), integers.registers);
    Layout layout = scalable_layout(l, type, container_of(to));
    return val_of_scalable(l, type, layout, scalable_registers(l, integers, layout, extension));
}

static int odd_factor(int width) { return width >> __builtin_ctz((unsigned)width); }

// Lanes that do not fill their registers are split or joined in halves, by arithmetic.
static Val recut_scalable(Lowering *l, Val val, const Type *type) {
    int to = width_of(type);
    val = retyped(l, val, flat_type(l, lane_count(val.type), true, integer_type(l->ctx, width_of(val.type))));
    if (odd_factor(width_of(val.type)) != odd_factor(to))
        lower_fail(l, "cannot be compiled: the lanes of %s are not made by halving or doubling",
                   type_text(l->ctx, type));
    for (int width; (width = width_of(val.type)) != to;) {
        const Type *next = with_ints(l, val.type, width > to ? width / 2 : width * 2);
        if (width > to) {
            Val high = apply_constant(l, LIR_LSHR, val, (uint64_t)width / 2);
            Val low = resized(l, val, next, EXTEND_NONE);
            val = interleaved(l, low, resized(l, high, next, EXTEND_NONE));
        } else {
            Val low = deinterleaved(l, val, 0);
            Val high = deinterleaved(l, val, 1);
            next = with_element(l->ctx, low.type, next->element);
            high = apply_constant(l, LIR_SHL, resized(l, high, next, EXTEND_NONE), (uint64_t)width);
            val = APPLY(l, LIR_OR, resized(l, low, next, EXTEND_ZERO), high);
        }
    }
    return retyped(l, val, type);
}

Val bitcast_val(Lowering *l, Val val, const Type *type) {
    int from = width_of(val.type);
    int to = width_of(type);
    if (from == to) return retyped(l, val, type);
    if (!type->scalable) return recut_lanes(l, val, type);
    if (from != container_of(from) || to != container_of(to) || row_lanes(type) * to % 128)
        return recut_scalable(l, val, type);
    return (Val){type, .registers = repacked(l, val, 128 / from).registers, .per_register = 128 / to};
}

// One instruction for each register, between lanes of one size or, in scalars and scalable registers, of any two.
static Val convert_directly(Lowering *l, LirOp op, Val val, const Type *type, Extension extension) {
    int container = container_of((int)max64(width_of(val.type), width_of(type)));
    Layout from = layout_for(l, val.type, container);
    Layout to = layout_for(l, type, container);
    bool fits = type->scalable || (to.type.form == FORM_VECTOR && from.per_register == to.per_register);
    if (!fits || !target_has(l, op, to.type, from.type.lane)) {
        if (type->scalable) return NO_VAL;
        from = scalar_layout(val.type);
        to = scalar_layout(type);
        bool is_always = op == LIR_FCONVERT ? from.type.lane != LANE_BF16 && to.type.lane != LANE_BF16
                                            : lane_bits(from.type.lane) >= 32 && lane_bits(to.type.lane) >= 32;
        // A way round through whole vectors of f32 beats one instruction for each lane.
        bool has_better_way = lane_count(type) > 1 && l->target->has_integer_vectors;
        if (!is_always && (has_better_way || !target_has(l, op, to.type, from.type.lane))) return NO_VAL;
    }
    return map_registers(l, (LirInst){op, to.type, from.type.lane}, VALS(val), from, extension, type, to);
}

// Whether the op's result is used only as scalars.
static bool is_only_taken_apart(const Op *op) {
    if (op->result_count != 1) return false;
    for_each_use (use, op_result(op, 0))
        if (use->user->kind != VECTOR_EXTRACT && use->user->kind != VECTOR_TO_ELEMENTS) return false;
    return true;
}

// Halves or doubles the floats of a fixed vector, a register at a time.
static Val step_floats(Lowering *l, Val val, const Type *type) {
    Layout from = tightest_layout(l, val.type);
    Layout to = tightest_layout(l, type);
    LirOp op = to.per_register > from.per_register ? LIR_FNARROW : LIR_FWIDEN;
    bool is_one_step = to.per_register == 2 * from.per_register || from.per_register == 2 * to.per_register;
    if (to.type.form != FORM_VECTOR || !is_one_step || !target_has(l, op, to.type, from.type.lane)) return NO_VAL;
    if (op == LIR_FNARROW) return narrowed(l, op, val, type);
    bool is_no_quicker = 2 * lane_count(type) <= to.per_register; // a whole register takes as long as two scalars
    if (is_no_quicker && is_only_taken_apart(l->op)) return NO_VAL;
    const LirValue *sources = registers_of(l, val, from, EXTEND_NONE);
    LirValue *results = NEW_ARRAY(l->arena, LirValue, register_count(type, to));
    for (int i = 0; i < register_count(type, to); i++)
        results[i] = emit(l, (LirInst){op, to.type, from.type.lane, LIR_ARGS(sources[i / 2]), .imm = i % 2});
    return val_of_registers(l, type, to, results, EXTEND_NONE);
}

Val narrowed(Lowering *l, LirOp op, Val val, const Type *type) {
    Layout from = tightest_layout(l, val.type);
    Layout to = tightest_layout(l, type);
    const LirValue *sources = registers_of(l, val, from, EXTEND_NONE);
    LirValue *results = NEW_ARRAY(l->arena, LirValue, register_count(type, to));
    for (int i = 0, count = register_count(val.type, from); i < count; i += 2) {
        LirValue second = i + 1 < count ? sources[i + 1] : lir_undefined(&l->builder, from.type);
        results[i / 2] = emit(l, (LirInst){op, to.type, from.type.lane, LIR_ARGS(sources[i], second)});
    }
    return val_of_registers(l, type, to, results, EXTEND_NONE);
}

static bool lies_in_order(Val val) {
    for (int i = 0; i < lane_count(val.type); i++)
        if (val.lanes[i].at % 64 != i * width_of(val.type) % 64) return false;
    return true;
}

// As a shuffle with zeros, it is one with any move before it. As an instruction, its lanes can be repeated for nothing.
static Val bf16_to_f32(Lowering *l, Val val) {
    const Type *type = with_floats(l, val.type, FLOAT_F32);
    Val widened = !type->scalable && lies_in_order(val) ? step_floats(l, val, type) : NO_VAL;
    if (widened.type) return widened;
    Val bits = bits_of(l, val);
    if (!type->scalable) return recut_lanes(l, interleaved(l, constant_val(l, bits.type, 0), bits), type);
    return retyped(l, apply_constant(l, LIR_SHL, resized(l, bits, with_ints(l, type, 32), EXTEND_NONE), 16), type);
}

// Of a register that was shifted left by half a lane, the operand; else 0.
static LirValue before_raising(const Lowering *l, LirValue value, int half) {
    const LirInst *inst = lir_inst(l->builder.fn, value);
    uint64_t distance;
    bool is_shift = inst->op == LIR_SHL && lane_bits(inst->type.lane) == 2 * half;
    bool is_raised =
        is_shift && lir_constant_lane(l->builder.fn, inst->args[1], 2 * half, &distance) && distance == (uint64_t)half;
    return is_raised ? inst->args[0] : 0;
}

Val high_halves(Lowering *l, Val integers) {
    int half = width_of(integers.type) / 2;
    const Type *type = with_ints(l, integers.type, half);
    if (!type->scalable) {
        Val halves = recut_lanes(l, integers, flat_type(l, 2L * lane_count(type), false, type));
        return traced(l, retyped(l, deinterleaved(l, halves, 1), type));
    }
    Layout layout = own_layout(integers);
    Val lowered = val_of_scalable(l, type, layout, integers.registers);
    for (LirValue *each = lowered.registers; each < lowered.registers + register_count(type, layout); each++) {
        LirValue source = lane_bits(layout.type.lane) == 2 * half ? before_raising(l, *each, half) : 0;
        *each = source ? source : emit_with_constant(l, LIR_LSHR, layout.type, *each, (uint64_t)half);
    }
    return lowered;
}

static Val f32_to_bf16(Lowering *l, Val val) {
    Val bits = bits_of(l, val);
    Val is_odd = apply_constant(l, LIR_AND, apply_constant(l, LIR_LSHR, bits, 16), 1);
    Val rounded = APPLY(l, LIR_ADD, apply_constant(l, LIR_ADD, bits, 0x7fff), is_odd);
    Val whole = chosen(l, compared(l, LIR_FUNORDERED, val, val), apply_constant(l, LIR_OR, bits, 0x400000), rounded);
    return retyped(l, high_halves(l, whole), with_floats(l, val.type, FLOAT_BF16));
}

// A narrowing towards zero, as bits, and whether it lost anything.
typedef struct {
    Val nearest, bits, is_inexact;
} Chopped;

static Chopped chop(Lowering *l, Val val, FloatFormat format) {
    Val nearest = to_format(l, val, format);
    Val bits = bits_of(l, nearest);
    Val size = APPLY(l, LIR_FABS, val);
    Val new_size = APPLY(l, LIR_FABS, to_format(l, nearest, scalar_of(val.type)->format));
    Val grew = compared(l, LIR_FGT, new_size, size);
    Val shrank = compared(l, LIR_FGT, size, new_size);
    return (Chopped){nearest, APPLY(l, LIR_SUB, bits, resized(l, grew, bits.type, EXTEND_ZERO)),
                     APPLY(l, LIR_OR, grew, shrank)};
}

static Val f64_to_odd_f32(Lowering *l, Val val) {
    Chopped c = chop(l, val, FLOAT_F32);
    return retyped(l, APPLY(l, LIR_OR, c.bits, resized(l, c.is_inexact, c.bits.type, EXTEND_ZERO)), c.nearest.type);
}

Val to_format(Lowering *l, Val floats, FloatFormat format) {
    FloatFormat from = scalar_of(floats.type)->format;
    if (from == format) return floats;
    if (float_is_small(format)) return to_format_rounded(l, floats, format, ROUND_NEAREST_EVEN);
    if (float_is_small(from)) return from_small_floats(l, floats, format);
    if (from == FLOAT_BF16) return to_format(l, bf16_to_f32(l, floats), format);
    if (from == FLOAT_F16 && format != FLOAT_F32) return to_format(l, to_format(l, floats, FLOAT_F32), format);
    const Type *type = with_floats(l, floats.type, format);
    Val result = type->scalable ? NO_VAL : step_floats(l, floats, type);
    if (!result.type) result = convert_directly(l, LIR_FCONVERT, floats, type, EXTEND_NONE);
    if (result.type) return result;
    return from == FLOAT_F64 ? to_format(l, f64_to_odd_f32(l, floats), format) : f32_to_bf16(l, floats);
}

Val to_format_rounded(Lowering *l, Val floats, FloatFormat format, Rounding rounding) {
    if (float_is_small(format) && scalar_of(floats.type)->format != format) {
        Val singles = width_of(floats.type) == 64 ? f64_to_odd_f32(l, floats) : to_format(l, floats, FLOAT_F32);
        return to_small_floats(l, singles, format, rounding);
    }
    if (rounding == ROUND_NEAREST_EVEN || float_is_small(format)) return to_format(l, floats, format);
    Chopped c = chop(l, floats, format);
    Val inner = retyped(l, c.bits, c.nearest.type);
    Val outer = retyped(l, apply_constant(l, LIR_ADD, c.bits, 1), inner.type);
    if (rounding == ROUND_TO_ZERO) return inner;
    if (rounding == ROUND_NEAREST_AWAY) {
        FloatFormat from = scalar_of(floats.type)->format;
        Val below = APPLY(l, LIR_FSUB, floats, to_format(l, inner, from));
        Val above = APPLY(l, LIR_FSUB, to_format(l, outer, from), floats);
        return chosen(l, compared(l, LIR_FEQ, below, above), outer, c.nearest);
    }
    Val goes_outward = compared_to(l, rounding == ROUND_UP ? LIR_SGE : LIR_SLT, c.bits, 0);
    return chosen(l, APPLY(l, LIR_AND, c.is_inexact, goes_outward), outer, inner);
}

// Converts narrow integers where they lie in their words, on a target that can.
static Val convert_fields(Lowering *l, Val val, const Type *type, Extension extension) {
    if (type->scalable || width_of(val.type) == 64) return NO_VAL;
    val = resized(l, val, with_ints(l, type, 64), extension);
    Lane model = val.lanes[0];
    for (int i = 0; i < lane_count(type); i++)
        if (!val.lanes[i].value || val.lanes[i].width != model.width || val.lanes[i].extension != model.extension)
            return NO_VAL;
    LirOp op = model.extension == EXTEND_SIGN ? LIR_SFIELD : LIR_UFIELD;
    Layout layout = tightest_layout(l, type);
    if (!target_has(l, op, layout.type, model.width)) return NO_VAL;

    LirValue *results = NEW_ARRAY(l->arena, LirValue, register_count(type, layout));
    for (int r = 0; r < register_count(type, layout); r++) {
        LirValue sources[MAX_VECTOR_BYTES];
        LirPick picks[MAX_VECTOR_BYTES];
        LirInst inst = {op, layout.type, .args = sources, .imm = model.width, .picks = picks};
        for (int i = 0; i < layout.per_register; i++) {
            Lane lane = val.lanes[min64(r * layout.per_register + i, lane_count(type) - 1)];
            if (!inst.count || sources[inst.count - 1] != lane.value) sources[inst.count++] = lane.value;
            picks[i] = (LirPick){(uint8_t)(inst.count - 1), lane.at};
        }
        results[r] = emit(l, inst);
    }
    return val_of_registers(l, type, layout, results, EXTEND_NONE);
}

// A narrow integer is put below the high half of a float whose last bit is worth 1, and that float is taken off:
//
//   the byte 0x17 as an f16      0x6417 is 1024 + 23
//
// The shuffle that does it takes the place of the last widening. An integer with a sign is first moved up to have none.
static Val convert_by_subtraction(Lowering *l, Val val, const Type *type, Extension extension) {
    FloatFormat format = scalar_of(type)->format;
    Layout layout = tightest_layout(l, type);
    bool is_slow = l->target->has_slow_conversions && (format == FLOAT_F16 || format == FLOAT_F32);
    bool pays_for_constants = lane_count(type) >= 2 * layout.per_register;
    if (!is_slow || type->scalable || !pays_for_constants || !target_has(l, LIR_FSUB, layout.type, 0)) return NO_VAL;

    bool has_no_sign = extension == EXTEND_ZERO;
    Val narrow = unextended(l, resized(l, val, with_ints(l, type, 64), extension), &extension);
    int width = container_of(width_of(narrow.type));
    int half = width_of(type) / 2;
    bool may_be_huge = has_no_sign && extension == EXTEND_SIGN; // a negative i64
    if (!extension || may_be_huge || width > half) return NO_VAL;
    narrow = resized(l, narrow, with_ints(l, type, width), extension);
    uint64_t bias = extension == EXTEND_SIGN && facts_about(l, narrow).low < 0 ? 1ULL << (width - 1) : 0;
    Val low = resized(l, apply_constant(l, LIR_ADD, narrow, bias), with_ints(l, type, half), EXTEND_ZERO);

    uint64_t base = float_from_uint(format, 1ULL << (float_precision(format) - 1));
    Val sum = recut_lanes(l, interleaved(l, low, constant_val(l, low.type, base >> half)), type);
    return APPLY(l, LIR_FSUB, sum, constant_val(l, type, base + bias));
}

// An i64 with the bits that f64 might lose gathered in the lowest that it keeps, where they still decide a rounding.
static Val with_sticky_bit(Lowering *l, Val val, Extension extension) {
    enum { LOST = 0x7ff };
    const uint64_t small = 1ULL << 40;
    Val is_small = extension == EXTEND_SIGN ? compared_to(l, LIR_ULT, apply_constant(l, LIR_ADD, val, small), 2 * small)
                                            : compared_to(l, LIR_ULT, val, small);
    Val carried = apply_constant(l, LIR_ADD, apply_constant(l, LIR_AND, val, LOST), LOST);
    return chosen(l, is_small, val, apply_constant(l, LIR_AND, APPLY(l, LIR_OR, val, carried), ~(uint64_t)LOST));
}

Val ints_to_floats(Lowering *l, Val integers, FloatFormat format, Extension extension) {
    const Type *type = with_floats(l, integers.type, format);
    LirOp op = extension == EXTEND_SIGN ? LIR_SITOFP : LIR_UITOFP;
    int width = width_of(integers.type);
    if (!float_is_small(format)) {
        Val result = convert_fields(l, integers, type, extension);
        if (!result.type) result = convert_by_subtraction(l, integers, type, extension);
        if (!result.type) result = convert_directly(l, op, integers, type, extension);
        if (result.type) return result;
    }

    // f32 holds exactly every integer that is finite as an f16.
    if (format == FLOAT_F16 || width <= 24)
        return to_format(l, ints_to_floats(l, integers, FLOAT_F32, extension), format);
    if (width > 53) integers = with_sticky_bit(l, resized(l, integers, with_ints(l, type, 64), extension), extension);
    return to_format(l, ints_to_floats(l, integers, FLOAT_F64, extension), format);
}

Val floats_to_ints(Lowering *l, Val floats, const Type *type, Extension extension) {
    if (has_small_floats(floats.type)) floats = to_format(l, floats, FLOAT_F32);
    LirOp op = extension == EXTEND_SIGN ? LIR_FPTOSI : LIR_FPTOUI;
    int width = (int)max64(container_of(width_of(type)), width_of(floats.type));
    Layout halves = tightest_layout(l, floats.type);
    bool has_halves =
        halves.type.form == FORM_VECTOR && target_has(l, op, LIR_TYPE(FORM_VECTOR, LANE_I16), halves.type.lane);
    if (width == 16 && !has_halves) width = 32;
    if (width > 16) floats = to_format(l, floats, width == 64 ? FLOAT_F64 : FLOAT_F32);
    return resized(l, convert_directly(l, op, floats, with_ints(l, type, width), EXTEND_NONE), type, EXTEND_NONE);
}
