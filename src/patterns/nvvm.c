// Conversions and divisions that are slow on NVIDIA's GPUs, as plain logic and arithmetic in the llvm dialect.
#include "dialect/enums.h"
#include "patterns/patterns.h"
#include "rewrite/build.h"

static Value *constant_of(Rewriter *rw, const Type *type, const Attr *attr) {
    return build_with(rw, LLVM_CONSTANT, type, (Values){0}, "value", attr);
}

static Value *constant(Rewriter *rw, const Type *type, uint64_t bits) {
    return constant_of(rw, type, constant_attr(rw->ctx, type, bits));
}

static Value *binary(Rewriter *rw, int kind, Value *a, Value *b) { return build(rw, kind, a->type, VALUES(a, b)); }

// From M = 2^(precision - 1) up to 2M the floats are the integers, in the order of their bits.
// So adding to the bits of `bias`, a float in that range, adds to its value.
static Value *add_to_bias(Rewriter *rw, int extension, Value *source, const Type *type, uint64_t bias) {
    const Type *element = scalar_of(type);
    uint64_t bits = float_from_uint(element->format, bias);
    Value *wide = build_cast(rw, extension, source, integer_type(rw->ctx, element->width));
    Value *sum = build_cast(rw, LLVM_BITCAST, binary(rw, LLVM_ADD, wide, constant(rw, wide->type, bits)), element);
    return binary(rw, LLVM_FSUB, sum, constant(rw, type, bits));
}

// A source as wide as the precision is laid over the bits of M, and its top bit lands in the exponent. Without that
// bit the float is `low`, M plus the other bits. With it alone the float is `top`, M or 2M.
static Value *split_at_top_bit(Rewriter *rw, bool is_signed, Value *source, const Type *type, uint64_t m) {
    const Type *element = scalar_of(type);
    Value *wide = build_cast(rw, LLVM_ZEXT, source, integer_type(rw->ctx, element->width));
    wide = binary(rw, LLVM_OR, wide, constant(rw, wide->type, float_from_uint(element->format, m)));
    Value *top = binary(rw, LLVM_AND, wide, constant(rw, wide->type, -m));
    Value *low = binary(rw, LLVM_AND, wide, constant(rw, wide->type, ~m));
    top = build_cast(rw, LLVM_BITCAST, top, element);
    low = build_cast(rw, LLVM_BITCAST, low, element);
    if (is_signed) return binary(rw, LLVM_FSUB, low, top);
    Value *twice_m = constant(rw, type, float_from_uint(element->format, 2 * m));
    return binary(rw, LLVM_FADD, low, binary(rw, LLVM_FSUB, top, twice_m));
}

static bool expand_int_to_float(Rewriter *rw, Op *op) {
    Value *source = op_operand(op, 0);
    const Type *type = op_result(op, 0)->type;
    FloatFormat format = scalar_of(type)->format;
    if (format > FLOAT_F64) return decline(rw, op, "its result must be f16, bf16, f32 or f64");
    if (!has_bits(scalar_of(source->type))) return decline(rw, op, "its source is only read and printed");
    int width = scalar_of(source->type)->width, precision = float_precision(format);
    uint64_t m = 1ULL << (precision - 1);
    if (width > precision) return decline(rw, op, "its source has %d bits, and the mantissa only %d", width, precision);
    if (width == precision && float_from_uint(format, m) & m)
        return decline(rw, op, "this float has room for a source of %d bits, not %d", precision - 1, width);

    remark(rw, op, "becomes bit operations and a subtraction, all exact");
    bool is_signed = op->kind == LLVM_SITOFP;
    if (width == precision) return replace_op(rw, op, split_at_top_bit(rw, is_signed, source, type, m));
    // 1.5M leaves room on both sides, but not for all of an unsigned source that is just one bit narrower.
    uint64_t bias = !is_signed && width == precision - 1 ? m : m + m / 2;
    return replace_op(rw, op, add_to_bias(rw, is_signed ? LLVM_SEXT : LLVM_ZEXT, source, type, bias));
}

// MLIR spells these two constants with an unsigned attribute.
static Value *word(Rewriter *rw, uint32_t bits) {
    const Type *unsigned_type = intern_type(rw->ctx, &(Type){TYPE_INTEGER, 32, UNSIGNED});
    return constant_of(rw, integer_type(rw->ctx, 32), constant_attr(rw->ctx, unsigned_type, bits));
}

static Value *equals(Rewriter *rw, Value *a, Value *b) {
    return build_with(rw, LLVM_ICMP, integer_type(rw->ctx, 1), VALUES(a, b), "predicate", i64_attr(rw->ctx, CMPI_EQ));
}

// a * (1 / b) in f32, and one Newton step unless that is zero, subnormal, infinite or NaN.
static bool expand_half_division(Rewriter *rw, Op *op) {
    const Type *type = op_result(op, 0)->type, *f32 = float_type(rw->ctx, FLOAT_F32);
    if (!is_float(scalar_of(type), FLOAT_F16)) return false;
    if (is_vector(type)) return decline(rw, op, "the reciprocal takes only scalars");

    remark(rw, op, "becomes a reciprocal in f32 with one correction");
    Value *a = build_cast(rw, LLVM_FPEXT, op_operand(op, 0), f32);
    Value *b = build_cast(rw, LLVM_FPEXT, op_operand(op, 1), f32);
    Value *reciprocal = build_cast(rw, NVVM_RCP_APPROX, b, f32);
    Value *estimate = binary(rw, LLVM_FMUL, a, reciprocal);
    Value *residual = build(rw, LLVM_FMA, f32, VALUES(estimate, build_cast(rw, LLVM_FNEG, b, f32), a));
    Value *corrected = build(rw, LLVM_FMA, f32, VALUES(residual, reciprocal, estimate));

    Value *exponent_mask = word(rw, 0x7f800000);
    Value *exponent = binary(rw, LLVM_AND, build_cast(rw, LLVM_BITCAST, estimate, exponent_mask->type), exponent_mask);
    Value *is_tiny = equals(rw, exponent, word(rw, 0));
    Value *is_special = binary(rw, LLVM_OR, is_tiny, equals(rw, exponent, exponent_mask));
    Value *quotient = build(rw, LLVM_SELECT, f32, VALUES(is_special, estimate, corrected));
    return replace_op(rw, op, build_cast(rw, LLVM_FPTRUNC, quotient, type));
}

const Pattern nvvm_patterns[] = {
    {"nvvm-int-to-float", LLVM_SITOFP, expand_int_to_float},
    {"nvvm-int-to-float", LLVM_UITOFP, expand_int_to_float},
    {"nvvm-half-division", LLVM_FDIV, expand_half_division},
    {0},
};
