// An operation takes the narrowest lanes that the target has it for. Failing that, 16-bit floats are computed in
// wider ones, and anything else one lane at a time.
#include "lower/values/compute.h"

#include <math.h>

#include "dialect/llvm.h"
#include "lower/memory/access.h"
#include "lower/memory/memref.h"
#include "lower/values/move.h"

enum { MAX_OPERANDS = 3 };

Extension needed_extension(LirOp op) {
    if (lir_op_is(op, LIR_READS_SIGN)) return EXTEND_SIGN;
    return lir_op_is(op, LIR_READS_ZEROS) ? EXTEND_ZERO : EXTEND_NONE;
}

static bool is_half(const Type *type) { return has_floats(type) && width_of(type) == 16; }

static bool has_for(const Lowering *l, LirOp op, Layout layout) {
    if (op == LIR_COMPARE) return target_has(l, op, condition_layout(layout).type, layout.type.lane);
    if (target_has(l, op, layout.type, 0)) return true;
    bool is_half_float = lane_is_float(layout.type.lane) && lane_bits(layout.type.lane) == 16;
    return lir_neutral_ops[op].expand && !is_half_float && has_for(l, LIR_COMPARE, layout);
}

static LirValue emit_or_expand(Lowering *l, LirInst inst) {
    LirExpand *expansion = lir_neutral_ops[inst.op].expand;
    bool is_always_there = inst.type.form == FORM_SCALAR && !lir_op_is(inst.op, LIR_OPTIONAL);
    if (!expansion || is_always_there || target_has(l, inst.op, inst.type, 0)) return emit(l, inst);
    return expansion(&l->builder, &inst);
}

static bool find_layout(Lowering *l, LirOp op, const Type *type, Layout *layout) {
    int widest = has_floats(type) ? width_of(type) : 64;
    for (int container = container_of(width_of(type)); container <= widest; container *= 2) {
        *layout = layout_for(l, type, container);
        if (layout->type.form != FORM_SCALAR && has_for(l, op, *layout)) return true;
    }
    *layout = scalar_layout(type);
    bool is_optional = is_half(type) || lir_op_is(op, LIR_OPTIONAL);
    return !type->scalable && (!is_optional || has_for(l, op, *layout));
}

static LirValue *emit_each(Lowering *l, LirInst inst, const LirValue **operands, int operand_count, int count) {
    LirValue *results = NEW_ARRAY(l->arena, LirValue, count), args[MAX_OPERANDS];
    inst.args = args;
    inst.count = (uint16_t)operand_count;
    for (int r = 0; r < count; r++) {
        for (int i = 0; i < operand_count; i++) args[i] = operands[i][r];
        results[r] = emit_or_expand(l, inst);
    }
    return results;
}

Val map_registers(Lowering *l, LirInst inst, Vals operands, Layout layout, Extension wanted, const Type *result,
                  Layout result_layout) {
    const LirValue *registers[MAX_OPERANDS];
    for (int i = 0; i < operands.count; i++) registers[i] = registers_of(l, operands.at[i], layout, wanted);
    bool is_logic = lir_op_is(inst.op, LIR_BITWISE);
    Extension known = inst.op == LIR_COMPARE ? condition_extension(layout) : is_logic ? wanted : EXTEND_NONE;
    LirValue *results = emit_each(l, inst, registers, operands.count, register_count(result, layout));
    return val_of_registers(l, result, result_layout, results, known);
}

Layout layout_of_sums(const Lowering *l, LirLane lane, bool is_scalable) {
    int lanes = l->target->vector_bytes / lane_bytes(lane);
    if (is_scalable) return (Layout){LIR_TYPE(FORM_SCALABLE, lane), lanes};
    return (Layout){LIR_TYPE(lanes > 1 ? FORM_VECTOR : FORM_SCALAR, lane), lanes};
}

Val accumulated(Lowering *l, LirOp op, Val acc, Vals operands) {
    LirLane from = lane_of(operands.at[0].type);
    Layout sums = layout_of_sums(l, lane_of(acc.type), acc.type->scalable);
    LirForm form = acc.type->scalable ? FORM_SCALABLE : FORM_VECTOR;
    Layout narrow = {LIR_TYPE(form, from), l->target->vector_bytes / lane_bytes(from)};
    int count = register_count(acc.type, sums);

    LirValue *totals = COPY_ARRAY(l->arena, LirValue, registers_of(l, acc, sums, EXTEND_NONE), count);
    const LirValue *first = registers_of(l, operands.at[0], narrow, EXTEND_NONE);
    const LirValue *last = operands.count > 1 ? registers_of(l, operands.at[1], narrow, EXTEND_NONE) : first;
    for (int i = 0; i < count; i++) {
        LirValue args[] = {totals[i], first[i], last[i]};
        LirInst inst = {op, sums.type, from, .count = (uint16_t)(1 + operands.count), .args = args};
        inst.may_reorder = l->may_reorder && has_floats(acc.type);
        totals[i] = emit(l, inst);
    }
    return val_of_registers(l, acc.type, sums, totals, EXTEND_NONE);
}

// Masks are combined in the lanes that their comparison left them in.
static Val apply_to_masks(Lowering *l, LirOp op, Vals masks) {
    const Type *type = masks.at[0].type;
    Layout layout = scalar_layout(type);
    if (type->scalable) {
        layout = own_layout(masks.at[masks.at[1].per_register < masks.at[0].per_register]);
    } else if (l->target->has_integer_vectors) {
        layout = layout_for(l, type, container_of((int)max64(masks.at[0].lanes->width, masks.at[1].lanes->width)));
        if (layout.type.form == FORM_SCALAR) layout = scalar_layout(type);
    }
    return map_registers(l, (LirInst){op, layout.type}, masks, layout, condition_extension(layout), type, layout);
}

Val with_sign_of(Lowering *l, Val magnitude, Val sign) {
    if (has_small_floats(sign.type)) { // a zero may have no negative twin
        Val wide = to_format(l, magnitude, FLOAT_F32);
        return to_format(l, with_sign_of(l, wide, to_format(l, sign, FLOAT_F32)), scalar_of(sign.type)->format);
    }
    uint64_t rest = low_mask(width_of(sign.type) - 1);
    Val bits = bits_of(l, magnitude);
    Val sign_bits = bits_of(l, sign);
    if (target_has(l, LIR_MERGE_BITS, tightest_layout(l, bits.type).type, 0))
        bits = APPLY(l, LIR_MERGE_BITS, bits, sign_bits, constant_val(l, bits.type, ~rest));
    else
        bits = APPLY(l, LIR_OR, apply_constant(l, LIR_AND, bits, rest), apply_constant(l, LIR_AND, sign_bits, ~rest));
    return retyped(l, bits, magnitude.type);
}

// The product is exact in f64. The sum is rounded to odd, so that rounding it again to 16 bits does no harm.
static Val fuse_halves(Lowering *l, Val a, Val b, Val c) {
    Val product = APPLY(l, LIR_FMUL, a, b);
    Val sum = APPLY(l, LIR_FADD, product, c);
    Val of_c = APPLY(l, LIR_FSUB, sum, product);
    Val of_product = APPLY(l, LIR_FSUB, sum, of_c);
    Val error = APPLY(l, LIR_FADD, APPLY(l, LIR_FSUB, product, of_product), APPLY(l, LIR_FSUB, c, of_c));
    Val went_outward = apply_constant(l, LIR_LSHR, APPLY(l, LIR_XOR, bits_of(l, sum), bits_of(l, error)), 63);
    Val odd = apply_constant(l, LIR_OR, APPLY(l, LIR_SUB, bits_of(l, sum), went_outward), 1);
    return chosen(l, compared_to(l, LIR_FGT, APPLY(l, LIR_FABS, error), 0), retyped(l, odd, sum.type), sum);
}

// For floats of 16 bits or fewer.
static Val apply_in_wider_floats(Lowering *l, LirOp op, Vals operands) {
    Val first = operands.at[0];
    Val wide[MAX_OPERANDS] = {0};
    if (op == LIR_FNEG && is_half(first.type))
        return retyped(l, apply_constant(l, LIR_XOR, bits_of(l, first), 0x8000), first.type);
    if (op == LIR_FABS && is_half(first.type))
        return retyped(l, apply_constant(l, LIR_AND, bits_of(l, first), 0x7fff), first.type);
    FloatFormat format = scalar_of(first.type)->format;
    for (int i = 0; i < operands.count; i++)
        wide[i] = to_format(l, operands.at[i], op == LIR_FMA ? FLOAT_F64 : FLOAT_F32);
    // An f16 sum that f64 cannot hold is nowhere near a tie.
    if (op == LIR_FMA && format == FLOAT_BF16) return to_format(l, fuse_halves(l, wide[0], wide[1], wide[2]), format);
    return to_format(l, apply(l, op, (Vals){wide, operands.count}), format);
}

static Val apply_to_lane(Lowering *l, Vals scalars, const void *op) { return apply(l, *(const LirOp *)op, scalars); }

static Val expand(Lowering *l, LirOp op, Vals operands) {
    Val a = operands.at[0];
    if (is_half(a.type)) return apply_in_wider_floats(l, op, operands);
    if (!a.type->scalable) lower_fail(l, "cannot be compiled: %s has no instruction for it", l->target->name);
    return lane_by_lane(l, a.type, operands, apply_to_lane, &op);
}

// Whether a register holds a number, or the result of arithmetic, which is never a signalling NaN.
static bool is_quiet(const Lowering *l, LirValue value, const Type *type) {
    const LirInst *inst = lir_inst(l->builder.fn, value);
    uint64_t bits;
    if (lir_constant_lane(l->builder.fn, value, width_of(type), &bits))
        return !isnan(float_to_double(scalar_of(type)->format, bits));
    return lir_op_is(inst->op, LIR_QUIETS) && inst->type.lane == lane_of(type);
}

static bool is_all_quiet(const Lowering *l, Val val) {
    int count = val.type->scalable ? register_count(val.type, own_layout(val)) : lane_count(val.type);
    for (int i = 0; i < count; i++) {
        if (!val.type->scalable && val.lanes[i].extension) return false;
        if (!is_quiet(l, val.type->scalable ? val.registers[i] : val.lanes[i].value, val.type)) return false;
    }
    return true;
}

// A CPU's minimum of a number and a signalling NaN is a NaN, as IEEE 754-2008 has it. MLIR's is the number.
Val operand_for(Lowering *l, LirOp op, Val val) {
    bool minds_signals = (op == LIR_FMINNUM || op == LIR_FMAXNUM) && l->target->minds_signalling_nans;
    if (!minds_signals || op_fast_math(l->op) & FAST_NNAN || is_all_quiet(l, val)) return val;
    Layout layout;
    find_layout(l, op, val.type, &layout);
    return map_registers(l, (LirInst){op, layout.type}, VALS(val, val), layout, EXTEND_NONE, val.type, layout);
}

Val apply(Lowering *l, LirOp op, Vals operands) {
    const Type *type = operands.at[0].type;
    if (has_bools(type) && lir_op_is(op, LIR_BITWISE)) return apply_to_masks(l, op, operands);
    if (has_small_floats(type)) return apply_in_wider_floats(l, op, operands);
    Layout layout;
    if (!find_layout(l, op, type, &layout)) return expand(l, op, operands);
    LirInst inst = {op, layout.type, .may_fuse = l->may_fuse && lir_op_is(op, LIR_FUSES)};
    inst.may_reorder = l->may_reorder && has_floats(type) && lir_op_is(op, LIR_FUSES | LIR_ACCUMULATES);
    inst.ignores_zero_signs = inst.may_fuse && op_fast_math(l->op) & FAST_NSZ;
    Val ready[MAX_OPERANDS] = {0};
    for (int i = 0; i < operands.count; i++) ready[i] = operand_for(l, op, operands.at[i]);
    Val result = map_registers(l, inst, (Vals){ready, operands.count}, layout, needed_extension(op), type, layout);
    int spare_bits = lane_bits(layout.type.lane) - width_of(type);
    return op == LIR_CLZ ? apply_constant(l, LIR_SUB, result, (uint64_t)spare_bits) : result;
}

static bool is_extended_by(Val val, Extension extension) {
    return !val.type->scalable && val.lanes->extension == extension;
}

Val compared_pair(Lowering *l, LirCondition condition, const Val pair[2]) {
    Val a = pair[0];
    Val b = pair[1];
    Layout layout;
    if (has_small_floats(a.type) || !find_layout(l, LIR_COMPARE, a.type, &layout))
        return compared(l, condition, to_format(l, a, FLOAT_F32), to_format(l, b, FLOAT_F32));
    bool is_signed = condition <= LIR_NE ? is_extended_by(a, EXTEND_SIGN) : condition <= LIR_SLE;
    Extension wanted = has_floats(a.type) ? EXTEND_NONE : is_signed ? EXTEND_SIGN : EXTEND_ZERO;
    Layout conditions = condition_layout(layout);
    LirInst inst = {LIR_COMPARE, conditions.type, layout.type.lane, .imm = condition};
    if (a.type->scalable) inst.type.lane = int_lane(lane_bits(layout.type.lane));
    return map_registers(l, inst, VALS(a, b), layout, wanted, with_ints(l, a.type, 1), conditions);
}

static Val chosen_memref(Lowering *l, LirValue condition, Val a, Val b) {
    LirValues first = memref_words(l, a);
    LirValues second = memref_words(l, b);
    LirValue *words = NEW_ARRAY(l->arena, LirValue, first.count);
    for (int i = 0; i < first.count; i++) words[i] = word_select(l, condition, first.at[i], second.at[i]);
    return memref_of_words(l, a.type, words, ANY_OBJECT);
}

Val chosen_among(Lowering *l, const Val vals[3]) {
    Val condition = vals[0];
    Val a = vals[1];
    Val b = vals[2];
    if (a.type->kind == TYPE_MEMREF) return chosen_memref(l, condition_of(l, condition), a, b);
    if (!is_vector(condition.type)) condition = broadcast_val(l, condition, with_ints(l, a.type, 1));
    Layout layout;
    find_layout(l, LIR_SELECT, with_ints(l, a.type, width_of(a.type)), &layout);
    if (layout.type.form == FORM_SCALAR && !is_half(a.type)) layout = scalar_layout(a.type);
    Layout conditions = condition_layout(layout);
    const LirValue *operands[] = {registers_of(l, condition, conditions, condition_extension(conditions)),
                                  registers_of(l, a, layout, EXTEND_NONE), registers_of(l, b, layout, EXTEND_NONE)};
    LirValue *results = emit_each(l, (LirInst){LIR_SELECT, layout.type}, operands, 3, register_count(a.type, layout));
    return val_of_registers(l, a.type, layout, results, EXTEND_NONE);
}
