// The ops of arith, and those of other dialects that mean the same.
#include "dialect/llvm.h"
#include "ir/resource.h"
#include "lower/memory/memref.h"
#include "lower/values/compute.h"

// clang-format off
static const uint8_t direct_ops[OP_KIND_COUNT] = {
    [ARITH_ADDI] = LIR_ADD, [ARITH_SUBI] = LIR_SUB, [ARITH_MULI] = LIR_MUL,
    [ARITH_DIVSI] = LIR_SDIV, [ARITH_DIVUI] = LIR_UDIV,
    [ARITH_ANDI] = LIR_AND, [ARITH_ORI] = LIR_OR, [ARITH_XORI] = LIR_XOR,
    [ARITH_SHLI] = LIR_SHL, [ARITH_SHRSI] = LIR_ASHR, [ARITH_SHRUI] = LIR_LSHR,
    [ARITH_MINSI] = LIR_SMIN, [ARITH_MAXSI] = LIR_SMAX, [ARITH_MINUI] = LIR_UMIN, [ARITH_MAXUI] = LIR_UMAX,
    [MATH_CTLZ] = LIR_CLZ, [MATH_CTPOP] = LIR_POPCOUNT,

    [ARITH_ADDF] = LIR_FADD, [ARITH_SUBF] = LIR_FSUB, [ARITH_MULF] = LIR_FMUL,
    [ARITH_NEGF] = LIR_FNEG, [MATH_ABSF] = LIR_FABS, [MATH_SQRT] = LIR_FSQRT, [MATH_FMA] = LIR_FMA, [VECTOR_FMA] = LIR_FMA,
    [ARITH_MINIMUMF] = LIR_FMINIMUM, [ARITH_MAXIMUMF] = LIR_FMAXIMUM,
    [ARITH_MINNUMF] = LIR_FMINNUM, [ARITH_MAXNUMF] = LIR_FMAXNUM,
    [MATH_FLOOR] = LIR_FLOOR, [MATH_CEIL] = LIR_CEIL, [MATH_TRUNC] = LIR_TRUNC,
    [MATH_ROUND] = LIR_ROUND, [MATH_ROUNDEVEN] = LIR_ROUNDEVEN,
};

static const uint8_t int_conditions[] = {
    [CMPI_EQ] = LIR_EQ, [CMPI_NE] = LIR_NE,
    [CMPI_SLT] = LIR_SLT, [CMPI_SLE] = LIR_SLE, [CMPI_SGT] = LIR_SGT, [CMPI_SGE] = LIR_SGE,
    [CMPI_ULT] = LIR_ULT, [CMPI_ULE] = LIR_ULE, [CMPI_UGT] = LIR_UGT, [CMPI_UGE] = LIR_UGE,
};

// Each unordered predicate is the opposite of an ordered one.
static const uint8_t ordered_opposites[] = {
    [CMPF_UEQ] = CMPF_ONE, [CMPF_UGT] = CMPF_OLE, [CMPF_UGE] = CMPF_OLT, [CMPF_ULT] = CMPF_OGE,
    [CMPF_ULE] = CMPF_OGT, [CMPF_UNE] = CMPF_OEQ, [CMPF_ORD] = CMPF_UNO, [CMPF_TRUE] = CMPF_FALSE,
};
// clang-format on

static Val compare_floats(Lowering *l, FloatPredicate predicate, Val a, Val b) {
    switch (predicate) {
    case CMPF_FALSE: return constant_val(l, result_type(l), 0);
    case CMPF_OEQ: return compared(l, LIR_FEQ, a, b);
    case CMPF_OGT: return compared(l, LIR_FGT, a, b);
    case CMPF_OGE: return compared(l, LIR_FGE, a, b);
    case CMPF_OLT: return compared(l, LIR_FGT, b, a);
    case CMPF_OLE: return compared(l, LIR_FGE, b, a);
    case CMPF_ONE: return APPLY(l, LIR_OR, compared(l, LIR_FGT, a, b), compared(l, LIR_FGT, b, a));
    case CMPF_UNO: return compared(l, LIR_FUNORDERED, a, b);
    default: return inverted(l, compare_floats(l, ordered_opposites[predicate], a, b));
    }
}

static Val divided(Lowering *l, int kind, Val a, Val b) {
    bool is_signed = kind != ARITH_REMUI && kind != ARITH_CEILDIVUI;
    LirOp op = is_signed ? LIR_SDIV : LIR_UDIV;
    Val quotient = quotient_of(l, op, a, b);
    Val rest = remainder_of(l, op, a, b, quotient);
    if (kind == ARITH_REMSI || kind == ARITH_REMUI) return rest;
    bool rounds_down = kind == ARITH_FLOORDIVSI;
    Val is_off = compared_to(l, LIR_NE, rest, 0);
    if (is_signed) { // it was rounded towards zero, which is the wrong way for quotients of one sign
        Val signs = APPLY(l, LIR_XOR, rest, b);
        is_off = APPLY(l, LIR_AND, is_off, compared_to(l, rounds_down ? LIR_SLT : LIR_SGE, signs, 0));
    }
    return APPLY(l, rounds_down ? LIR_SUB : LIR_ADD, quotient, resized(l, is_off, a.type, EXTEND_ZERO));
}

static void multiply_extended(Lowering *l, Extension extension) {
    const Type *type = result_type(l);
    int width = width_of(type);
    const Type *wide = with_ints(l, type, (int)min64(container_of(2 * width), 64));
    Val a = resized(l, operand(l, 0), wide, extension);
    Val b = resized(l, operand(l, 1), wide, extension);
    Val low = APPLY(l, LIR_MUL, a, b);
    Val high = width < 64 ? apply_constant(l, LIR_LSHR, low, (uint64_t)width) : NO_VAL;
    if (width > 32) {
        Val top = APPLY(l, extension == EXTEND_SIGN ? LIR_SMULH : LIR_UMULH, a, b);
        top = apply_constant(l, LIR_SHL, top, 64 - (uint64_t)width);
        high = high.type ? APPLY(l, LIR_OR, high, top) : top;
    }
    bind_results(l, l->op, VALS(resized(l, low, type, EXTEND_NONE), resized(l, high, type, EXTEND_NONE)));
}

static Val convert(Lowering *l, int kind, Val val, const Type *type) {
    FloatFormat format = scalar_of(type)->format;
    if (type->kind == TYPE_MEMREF) {
        if (size_in_memory(type->element) != size_in_memory(val.type->element))
            lower_fail(l, "cannot be compiled: it changes the size of a memref's elements");
        return (Val){type, .memref = val.memref};
    }
    switch (kind) {
    case ARITH_EXTSI:
    case ARITH_INDEX_CAST: return resized(l, val, type, EXTEND_SIGN);
    case ARITH_EXTUI:
    case ARITH_INDEX_CASTUI: return resized(l, val, type, EXTEND_ZERO);
    case ARITH_TRUNCI: return truncated(l, val, type);
    case ARITH_EXTF: return to_format(l, val, format);
    case ARITH_TRUNCF:
        if (l->op->kind != ARITH_TRUNCF) return to_format(l, val, format); // llvm.fptrunc has no modes
        return to_format_rounded(l, val, format, (Rounding)op_int(l->op, "roundingmode"));
    case ARITH_SITOFP: return ints_to_floats(l, val, format, EXTEND_SIGN);
    case ARITH_UITOFP: return ints_to_floats(l, val, format, EXTEND_ZERO);
    case ARITH_FPTOSI: return quantized(l, val, type, EXTEND_SIGN);
    case ARITH_FPTOUI: return quantized(l, val, type, EXTEND_ZERO);
    default: return bitcast_val(l, val, type);
    }
}

static Val convert_scaled(Lowering *l, Val floats, Val scale) {
    FloatFormat format = scalar_of(result_type(l))->format;
    if (l->op->kind == ARITH_SCALING_EXTF) return scaled_up(l, floats, scale, format);
    return scaled_down(l, floats, scale, format, (Rounding)op_int(l->op, "roundingmode"));
}

static Val constant(Lowering *l, const Type *type, const Attr *attr) {
    if (!attr || (attr->kind != ATTR_INTEGER && attr->kind != ATTR_FLOAT && attr->kind != ATTR_DENSE))
        lower_fail(l, "cannot be compiled: its value is " UNREADABLE_VALUE);
    return val_of_attr(l, type, attr);
}

Val poison_val(Lowering *l, const Type *type) {
    if (type->kind != TYPE_MEMREF) return undefined_val(l, type);
    LirValue *words = NEW_ARRAY(l->arena, LirValue, memref_word_count(type));
    for (int i = 0; i < memref_word_count(type); i++) words[i] = word(l, 0);
    return memref_of_words(l, type, words, ANY_OBJECT);
}

static Val of_several_operands(Lowering *l, int kind) {
    const Val *x = all_operands(l).at;
    if (kind == ARITH_DIVSI || kind == ARITH_DIVUI) return quotient_of(l, direct_ops[kind], x[0], x[1]);
    if (lir_neutral_ops[direct_ops[kind]].arithmetic) return apply_narrowly(l, direct_ops[kind], x[0], x[1]);
    switch (kind) {
    case ARITH_DIVF: return float_quotient(l, x[0], x[1]);
    case ARITH_CMPI: return compared_narrowly(l, int_conditions[op_int(l->op, "predicate")], x[0], x[1]);
    case ARITH_CMPF: return compare_floats(l, (FloatPredicate)op_int(l->op, "predicate"), x[0], x[1]);
    case ARITH_SELECT: return chosen_narrowly(l, x[0], x[1], x[2]);
    case ARITH_SCALING_EXTF:
    case ARITH_SCALING_TRUNCF: return convert_scaled(l, x[0], x[1]);
    default: return divided(l, kind, x[0], x[1]);
    }
}

bool lower_elementwise(Lowering *l, int kind) {
    const Op *op = l->op;
    if (lir_neutral_ops[direct_ops[kind]].arithmetic) return set_result(l, of_several_operands(l, kind));
    if (kind == ARITH_DIVF) return set_result(l, of_several_operands(l, kind));
    if (kind == MATH_ABSI) return set_result(l, absolute_narrowly(l, operand(l, 0)));
    if (direct_ops[kind]) {
        l->may_fuse = op_fast_math(op) & FAST_CONTRACT && kind >= ARITH_ADDF && kind <= ARITH_MULF;
        l->may_reorder = op_fast_math(op) & FAST_REASSOC;
        return set_result(l, apply(l, direct_ops[kind], all_operands(l)));
    }
    if ((kind >= ARITH_EXTSI && kind <= ARITH_BITCAST) || kind == VECTOR_BITCAST)
        return set_result(l, convert(l, kind, operand(l, 0), result_type(l)));
    switch (kind) {
    case ARITH_CONSTANT:
        return set_result(l, constant(l, result_type(l), with_resource_read(l->ctx, op_attr(op, "value"))));
    case LLVM_CONSTANT: return set_result(l, constant(l, result_type(l), llvm_constant_value(l->ctx, op)));
    case LLVM_ZERO: return set_result(l, constant_val(l, result_type(l), 0));
    case LLVM_UNDEF:
    case UB_POISON: return set_result(l, poison_val(l, result_type(l)));
    case ARITH_CMPI:
    case ARITH_CMPF:
    case ARITH_SELECT:
    case ARITH_SCALING_EXTF:
    case ARITH_SCALING_TRUNCF:
    case ARITH_REMSI:
    case ARITH_REMUI:
    case ARITH_CEILDIVSI:
    case ARITH_CEILDIVUI:
    case ARITH_FLOORDIVSI: return set_result(l, of_several_operands(l, kind));
    case ARITH_MULSI_EXTENDED: multiply_extended(l, EXTEND_SIGN); return true;
    case ARITH_MULUI_EXTENDED: multiply_extended(l, EXTEND_ZERO); return true;
    case ARITH_ADDUI_EXTENDED: {
        Val sum = APPLY(l, LIR_ADD, operand(l, 0), operand(l, 1));
        bind_results(l, op, VALS(sum, compared(l, LIR_ULT, sum, operand(l, 0))));
        return true;
    }
    default: return false;
    }
}
