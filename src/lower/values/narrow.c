// Integers that were widened only to be worked on are worked on first, where facts show that the result fits.
//
//   addi (extui (a & 15)), (extui (b & 15)) : i32    is    extsi (addi (a & 15), (b & 15) : i8)
//
// That is one instruction where i32 lanes take four, and the extension may never be needed.
#include "lower/values/compute.h"
#include "lower/values/origins.h"

// The width to which a value can be truncated for nothing: its lanes are constant, or yet to be extended.
// One lane over and over costs an instruction at any width.
static int free_width(const Lowering *l, Val val) {
    int width = 0;
    bool is_one_lane = true;
    for (const Lane *lane = val.lanes; lane < val.lanes + lane_count(val.type); lane++) {
        if (!lane->value || lir_inst(l->builder.fn, lane->value)->op == LIR_CONST) continue;
        width = (int)max64(width, lane->width);
        is_one_lane &= lane->value == val.lanes->value && lane->at == val.lanes->at;
        if (!is_one_lane && width >= width_of(val.type)) break;
    }
    return is_one_lane ? 0 : width;
}

// Whether the low bits of the result come from the low bits of the operands alone.
static bool wraps(LirOp op) { return op == LIR_SHL || !lir_op_is(op, LIR_READS_SIGN | LIR_READS_ZEROS); }

// The opcode that does the same to the operands' low `width` bits, or LIR_NOTHING.
static LirOp narrow_opcode(LirOp op, IntFacts a, IntFacts b, int width) {
    static const uint8_t without_sign[LIR_FIRST_TARGET_OP] = {
        [LIR_ASHR] = LIR_LSHR, [LIR_SMIN] = LIR_UMIN, [LIR_SMAX] = LIR_UMAX, [LIR_SDIV] = LIR_UDIV};
    bool is_shift = op == LIR_SHL || op == LIR_LSHR || op == LIR_ASHR;
    if (is_shift && (b.low < 0 || b.high >= width)) return LIR_NOTHING;
    if (wraps(op)) return op;
    if (facts_fit(a, width, false) && facts_fit(b, width, false)) return without_sign[op] ? without_sign[op] : op;
    return lir_op_is(op, LIR_READS_SIGN) && facts_fit(a, width, true) && facts_fit(b, width, true) ? op : LIR_NOTHING;
}

// The narrowest lanes that both can be given for nothing; 0 if those are no narrower than their own.
static int least_container(const Lowering *l, Val a, Val b) {
    bool is_fixed_vector = lane_count(a.type) > 1 && !a.type->scalable;
    if (!is_fixed_vector || has_floats(a.type) || !l->target->has_integer_vectors) return 0;
    int width = free_width(l, a);
    if (width < width_of(a.type)) width = (int)max64(width, free_width(l, b));
    return width && 2 * container_of(width) <= width_of(a.type) ? container_of(width) : 0;
}

// If both values can be given narrower lanes for nothing, and fit those with one extension, gives them that.
static Extension narrow_both(Lowering *l, Val *pair) {
    int width = is_vector(pair->type) ? least_container(l, pair[0], pair[1]) : 0;
    if (!width) return EXTEND_NONE;
    IntFacts first = facts_about(l, pair[0]);
    IntFacts either = facts_either(first, facts_about(l, pair[1]));
    bool is_signed = !facts_fit(either, width, false);
    if (!facts_fit(either, width, is_signed)) return EXTEND_NONE;
    for (int i = 0; i < 2; i++) pair[i] = resized(l, pair[i], with_ints(l, pair[i].type, width), EXTEND_NONE);
    return is_signed ? EXTEND_SIGN : EXTEND_ZERO;
}

// An extension with the sign keeps both orders. After one with zeros, they are both that without a sign.
Val compared_narrowly(Lowering *l, LirCondition condition, Val a, Val b) {
    Val pair[] = {a, b};
    bool is_signed = condition >= LIR_SLT && condition <= LIR_SLE;
    if (narrow_both(l, pair) == EXTEND_ZERO && is_signed) condition += LIR_ULT - LIR_SLT;
    return compared_pair(l, condition, pair);
}

Val chosen_narrowly(Lowering *l, Val condition, Val a, Val b) {
    Val pair[] = {a, b};
    Extension extension = narrow_both(l, pair);
    Val result = chosen(l, condition, pair[0], pair[1]);
    return extension ? resized(l, result, a.type, extension) : result;
}

Val absolute_narrowly(Lowering *l, Val val) {
    const Type *type = val.type;
    Val terms[2];
    Extension extension = find_exact_operands(l, val, LIR_SUB, terms) ? narrow_both(l, terms) : EXTEND_NONE;
    if (extension) {
        Val greater = apply(l, extension == EXTEND_SIGN ? LIR_SMAX : LIR_UMAX, (Vals){terms, 2});
        Val smaller = apply(l, extension == EXTEND_SIGN ? LIR_SMIN : LIR_UMIN, (Vals){terms, 2});
        return resized(l, APPLY(l, LIR_SUB, greater, smaller), type, EXTEND_ZERO);
    }

    int width = least_container(l, val, val);
    if (!width || !facts_fit(facts_about(l, val), width, true)) return APPLY(l, LIR_ABS, val);
    return resized(l, APPLY(l, LIR_ABS, resized(l, val, with_ints(l, type, width), EXTEND_NONE)), type, EXTEND_ZERO);
}

// Fields of bytes are unpacked into one register for each place in the byte, and may as well stay there.
static Val apply_lazily(Lowering *l, LirOp op, Val a, Val b) {
    bool are_bytes = is_vector(a.type) && !a.type->scalable && width_of(a.type) == 8 && l->target->has_integer_vectors;
    uint64_t constant;
    bool are_fields = are_bytes && a.lanes->width < 8 && is_splat(l, b, &constant);
    Val result = are_fields ? apply_where_they_lie(l, op, a, constant) : NO_VAL;
    return result.type ? result : APPLY(l, op, a, b);
}

Val apply_narrowly(Lowering *l, LirOp op, Val a, Val b) {
    const Type *type = a.type;
    Val fields = as_bit_fields(l, op, a, b);
    if (fields.type) return fields;
    int least_width = least_container(l, a, b);
    if (!least_width) return apply_lazily(l, op, a, b);

    IntFacts left = facts_about(l, a);
    IntFacts right = facts_about(l, b);
    IntFacts result = lir_neutral_ops[op].arithmetic(left, right);
    for (int width = least_width; width < width_of(type); width *= 2) {
        bool is_signed = !facts_fit(result, width, false);
        LirOp narrow_op = narrow_opcode(op, left, right, width);
        if (!narrow_op || !facts_fit(result, width, is_signed)) continue;
        const Type *narrow = with_ints(l, type, width);
        Val narrow_a = resized(l, a, narrow, EXTEND_NONE);
        Val low = apply_lazily(l, narrow_op, narrow_a, resized(l, b, narrow, EXTEND_NONE));
        return resized(l, low, type, is_signed ? EXTEND_SIGN : EXTEND_ZERO);
    }
    return APPLY(l, op, a, b);
}
