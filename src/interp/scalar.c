// The table of elementwise ops, and the formulas in it.
#include "interp/scalar.h"

#include <math.h>

#include "dialect/enums.h"
#include "dialect/llvm.h"
#include "interp/undefined.h"

// Traits: the attributes that an op has, and whether it computes a float, which may be a new NaN.
enum { WRAP_FLAGS = 1, EXACT_FLAG = 2, PREDICATE = 4, ARITHMETIC = 8 };

// Traits of the ops that follow undefined bits one by one.
enum {
    KEEPS_ORDER = 16, // setting a bit of an operand clears no bit of the result
    FLIPS = 32,       // each bit of an operand flips that of the result
    SHIFTS = 64,      // the second operand is an amount, not bits
};

// Promises, which go on from OVERFLOW_NSW and OVERFLOW_NUW.
enum { EXACT = 4, DISJOINT = 8, NOT_NEGATIVE = 16, NO_NAN = 32, NO_INFINITY = 64 };

typedef __int128 Wide;
typedef unsigned __int128 UnsignedWide;

static int64_t signed_a(const Calculation *c) { return sign_extend(c->a, c->from->width); }
static int64_t signed_b(const Calculation *c) { return sign_extend(c->b, c->from->width); }
static uint64_t sign_bit(const Type *type) { return 1ULL << (type->width - 1); }

static uint64_t poison(Calculation *c) {
    c->doubts |= POISON;
    return 0;
}

// Integers

// Takes the true result, for operands read as signed and as unsigned.
static uint64_t wrapped(Calculation *c, Wide as_signed, UnsignedWide as_unsigned) {
    uint64_t bits = zero_extend((uint64_t)as_unsigned, c->to->width);
    if (c->promises & OVERFLOW_NSW && as_signed != sign_extend(bits, c->to->width)) return poison(c);
    if (c->promises & OVERFLOW_NUW && as_unsigned != bits) return poison(c);
    return bits;
}

static uint64_t addi(Calculation *c) { return wrapped(c, (Wide)signed_a(c) + signed_b(c), (UnsignedWide)c->a + c->b); }
static uint64_t subi(Calculation *c) { return wrapped(c, (Wide)signed_a(c) - signed_b(c), (UnsignedWide)c->a - c->b); }
static uint64_t muli(Calculation *c) { return wrapped(c, (Wide)signed_a(c) * signed_b(c), (UnsignedWide)c->a * c->b); }
static uint64_t trunci(Calculation *c) { return wrapped(c, signed_a(c), c->a); }
static uint64_t extsi(Calculation *c) { return (uint64_t)signed_a(c); }
static uint64_t extui(Calculation *c) { return c->promises & NOT_NEGATIVE && signed_a(c) < 0 ? poison(c) : c->a; }
static uint64_t carry(Calculation *c) { return zero_extend(c->a + c->b, c->from->width) < c->a; }
static uint64_t high_signed(Calculation *c) { return (uint64_t)((Wide)signed_a(c) * signed_b(c) >> c->from->width); }
static uint64_t high_unsigned(Calculation *c) { return (uint64_t)((UnsignedWide)c->a * c->b >> c->from->width); }
static uint64_t andi(Calculation *c) { return c->a & c->b; }
static uint64_t ori(Calculation *c) { return c->promises & DISJOINT && c->a & c->b ? poison(c) : c->a | c->b; }
static uint64_t xori(Calculation *c) { return c->a ^ c->b; }
static uint64_t maxsi(Calculation *c) { return signed_a(c) > signed_b(c) ? c->a : c->b; }
static uint64_t minsi(Calculation *c) { return signed_a(c) < signed_b(c) ? c->a : c->b; }
static uint64_t maxui(Calculation *c) { return c->a > c->b ? c->a : c->b; }
static uint64_t minui(Calculation *c) { return c->a < c->b ? c->a : c->b; }
static uint64_t clamped(Wide value, Wide lowest, Wide highest) {
    return (uint64_t)(value < lowest ? lowest : value > highest ? highest : value);
}
static uint64_t saturated_signed(const Calculation *c, Wide value) {
    return clamped(value, -(Wide)sign_bit(c->to), (Wide)sign_bit(c->to) - 1);
}
static uint64_t sadd_sat(Calculation *c) { return saturated_signed(c, (Wide)signed_a(c) + signed_b(c)); }
static uint64_t ssub_sat(Calculation *c) { return saturated_signed(c, (Wide)signed_a(c) - signed_b(c)); }
static uint64_t uadd_sat(Calculation *c) { return clamped((Wide)c->a + c->b, 0, low_mask(c->to->width)); }
static uint64_t usub_sat(Calculation *c) { return clamped((Wide)c->a - c->b, 0, low_mask(c->to->width)); }
static uint64_t absi(Calculation *c) { return signed_a(c) < 0 ? -c->a : c->a; }
static uint64_t ctlz(Calculation *c) { return (uint64_t)(c->from->width - (c->a ? log2_floor(c->a) + 1 : 0)); }
static uint64_t cttz(Calculation *c) { return (uint64_t)(c->a ? __builtin_ctzll(c->a) : c->from->width); }
static uint64_t ctpop(Calculation *c) { return (uint64_t)__builtin_popcountll(c->a); }

static bool shifts_too_far(const Calculation *c) { return c->b >= (uint64_t)c->from->width; }
static bool bad_right_shift(const Calculation *c) {
    return shifts_too_far(c) || (c->promises & EXACT && c->a & low_mask((int)c->b));
}

static uint64_t shli(Calculation *c) {
    return shifts_too_far(c) ? poison(c) : wrapped(c, signed_a(c) * ((Wide)1 << c->b), (UnsignedWide)c->a << c->b);
}
static uint64_t shrsi(Calculation *c) { return bad_right_shift(c) ? poison(c) : (uint64_t)(signed_a(c) >> c->b); }
static uint64_t shrui(Calculation *c) { return bad_right_shift(c) ? poison(c) : c->a >> c->b; }

typedef struct {
    Wide quotient, remainder;
} Division;

static Division divide(Calculation *c, Wide a, Wide b) {
    require_usable(c->m, (LaneValue){c->b, c->b_doubts}, "its divisor");
    if (!b) fault(c->m, "divides %s%llu by zero", a < 0 ? "-" : "", (unsigned long long)(a < 0 ? -a : a));
    if (b == -1 && c->a == sign_bit(c->from) && !(c->doubts & UNUSABLE))
        fault(c->m, "divides %lld by -1, which overflows", (long long)a);
    if (c->promises & EXACT && a % b) poison(c);
    return (Division){a / b, a % b};
}

static Division divide_signed(Calculation *c) { return divide(c, signed_a(c), signed_b(c)); }
static uint64_t divsi(Calculation *c) { return (uint64_t)divide_signed(c).quotient; }
static uint64_t remsi(Calculation *c) { return (uint64_t)divide_signed(c).remainder; }
static uint64_t divui(Calculation *c) { return (uint64_t)divide(c, c->a, c->b).quotient; }
static uint64_t remui(Calculation *c) { return (uint64_t)divide(c, c->a, c->b).remainder; }
static uint64_t ceildivui(Calculation *c) { return divui(c) + (remui(c) != 0); }
static uint64_t ceildivsi(Calculation *c) { return divsi(c) + (divide_signed(c).remainder * signed_b(c) > 0); }
static uint64_t floordivsi(Calculation *c) { return divsi(c) - (divide_signed(c).remainder * signed_b(c) < 0); }

static uint64_t ipowi(Calculation *c) {
    if (signed_b(c) < 0 && !c->a && !(c->doubts & UNUSABLE))
        fault(c->m, "raises 0 to the power %lld, which divides by zero", (long long)signed_b(c));
    if (signed_b(c) < 0 && c->a != 1 && signed_a(c) != -1) return 0;
    uint64_t power = 1;
    for (uint64_t square = c->a, rest = c->b; rest; rest >>= 1, square *= square)
        if (rest & 1) power *= square;
    return power;
}

// Comparisons: each predicate is the set of relations for which it holds.

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, AS_SIGNED = 16 };

static uint64_t cmpi(Calculation *c) {
    static const uint8_t holds[] = {
        [CMPI_EQ] = EQUAL,
        [CMPI_NE] = LESS | GREATER,
        [CMPI_SLT] = AS_SIGNED | LESS,
        [CMPI_SLE] = AS_SIGNED | LESS | EQUAL,
        [CMPI_SGT] = AS_SIGNED | GREATER,
        [CMPI_SGE] = AS_SIGNED | GREATER | EQUAL,
        [CMPI_ULT] = LESS,
        [CMPI_ULE] = LESS | EQUAL,
        [CMPI_UGT] = GREATER,
        [CMPI_UGE] = GREATER | EQUAL,
    };
    bool less = holds[c->mode] & AS_SIGNED ? signed_a(c) < signed_b(c) : c->a < c->b;
    return (holds[c->mode] & (less ? LESS : c->a == c->b ? EQUAL : GREATER)) != 0;
}

static double real(const Calculation *c, uint64_t bits) { return float_to_double(c->from->format, bits); }

static uint64_t cmpf(Calculation *c) {
    static const uint8_t holds[] = {
        [CMPF_OEQ] = EQUAL,
        [CMPF_OGT] = GREATER,
        [CMPF_OGE] = GREATER | EQUAL,
        [CMPF_OLT] = LESS,
        [CMPF_OLE] = LESS | EQUAL,
        [CMPF_ONE] = LESS | GREATER,
        [CMPF_ORD] = LESS | EQUAL | GREATER,
        [CMPF_UEQ] = UNORDERED | EQUAL,
        [CMPF_UGT] = UNORDERED | GREATER,
        [CMPF_UGE] = UNORDERED | GREATER | EQUAL,
        [CMPF_ULT] = UNORDERED | LESS,
        [CMPF_ULE] = UNORDERED | LESS | EQUAL,
        [CMPF_UNE] = UNORDERED | LESS | GREATER,
        [CMPF_UNO] = UNORDERED,
        [CMPF_TRUE] = UNORDERED | LESS | EQUAL | GREATER,
    };
    double a = real(c, c->a), b = real(c, c->b);
    return (holds[c->mode] & (a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED)) != 0;
}

// Floats

bool is_nan(const Type *type, uint64_t bits) {
    return type->kind == TYPE_FLOAT && isnan(float_to_double(type->format, bits));
}

LaneValue exposed(const Type *type, LaneValue lane) {
    if (is_nan(type, lane.bits)) lane.doubts |= LOOSE;
    return lane;
}

bool is_exact_sum(double a, double b, double sum) {
    return !isfinite(a) || !isfinite(b) || (sum - a == b && sum - b == a);
}

static double addf(double a, double b) { return a + b; }
static double subf(double a, double b) { return a - b; }
static double mulf(double a, double b) { return a * b; }
static double divf(double a, double b) { return a / b; }
static double minimum(double a, double b) { return isnan(a) || a < b || (a == b && signbit(a)) ? a : b; }
static double maximum(double a, double b) { return isnan(a) || a > b || (a == b && !signbit(a)) ? a : b; }
static double minnum(double a, double b) { return isnan(a) ? b : isnan(b) ? a : minimum(a, b); }
static double maxnum(double a, double b) { return isnan(a) ? b : isnan(b) ? a : maximum(a, b); }
static double round_even(double a) { return fabs(a - trunc(a)) == 0.5 ? 2 * round(a / 2) : round(a); }

static uint64_t encoded(const Calculation *c, double value) { return float_from_double(c->to->format, value); }
static double rounded(const Calculation *c, double value) { return float_to_double(c->to->format, encoded(c, value)); }

static bool is_negative(const Calculation *c, uint64_t bits) { return float_is_negative(c->from->format, bits); }
static uint64_t negf(Calculation *c) { return float_with_sign(c->from->format, c->a, !is_negative(c, c->a)); }
static uint64_t absf(Calculation *c) { return float_with_sign(c->from->format, c->a, false); }
static uint64_t fused(Calculation *c) { return float_fma(c->from->format, c->a, c->b, c->c); }
static uint64_t rsqrt(Calculation *c) { return encoded(c, 1 / rounded(c, sqrt(real(c, c->a)))); }
static uint64_t tests_nan(Calculation *c) { return is_nan(c->from, c->a); }
static uint64_t tests_infinite(Calculation *c) { return isinf(real(c, c->a)) != 0; }
static uint64_t tests_finite(Calculation *c) { return isfinite(real(c, c->a)) != 0; }
static uint64_t tests_normal(Calculation *c) {
    return tests_finite(c) && fabs(real(c, c->a)) >= float_least_normal(c->from->format);
}

static uint64_t copy_sign(Calculation *c) {
    c->doubts |= exposed(c->from, (LaneValue){c->b}).doubts;
    return float_with_sign(c->from->format, c->a, is_negative(c, c->b));
}

static uint64_t clampf(Calculation *c) {
    double low = real(c, c->b), high = real(c, c->c);
    return low > high ? poison(c) : encoded(c, maximum(minimum(real(c, c->a), high), low));
}

static uint64_t fpowi(Calculation *c) {
    int64_t exponent = sign_extend(c->b, c->exponent_width);
    double power = 1, square = real(c, c->a);
    for (uint64_t rest = exponent < 0 ? -(uint64_t)exponent : c->b; rest; rest >>= 1) {
        if (rest & 1) power = rounded(c, power * square);
        square = rounded(c, square * square);
    }
    return encoded(c, exponent < 0 ? 1 / power : power);
}

// The hardware may be one unit in the last place away from this.
static uint64_t reciprocal_flushed(Calculation *c) {
    double a = real(c, c->a), result = 1 / (fabs(a) < 0x1p-126 ? copysign(0, a) : a);
    return encoded(c, fabs(result) < 0x1p-126 ? copysign(0, result) : result);
}

// Conversions

static uint64_t resize(Calculation *c) { return float_from_double_rounded(c->to->format, real(c, c->a), c->mode); }
static uint64_t sitofp(Calculation *c) { return float_from_int(c->to->format, signed_a(c)); }
static uint64_t uitofp(Calculation *c) { return float_from_uint(c->to->format, extui(c)); }

static uint64_t fptosi(Calculation *c) {
    double whole = trunc(real(c, c->a)), end = ldexp(1, c->to->width - 1);
    return whole >= -end && whole < end ? (uint64_t)(int64_t)whole : poison(c);
}

static uint64_t fptoui(Calculation *c) {
    double whole = trunc(real(c, c->a));
    return whole >= 0 && whole < ldexp(1, c->to->width) ? (uint64_t)whole : poison(c);
}

#define UNARY(function) .traits = ARITHMETIC, .unary = function
#define BINARY(function) .traits = ARITHMETIC, .binary = function
#define LIBM_UNARY(function) UNARY(function), .unary_f32 = function##f
#define LIBM_BINARY(function) BINARY(function), .binary_f32 = function##f

static const Formula formulas[] = {
    [ARITH_ADDI] = {addi, WRAP_FLAGS},
    [ARITH_SUBI] = {subi, WRAP_FLAGS},
    [ARITH_MULI] = {muli, WRAP_FLAGS},
    [ARITH_DIVSI] = {divsi, EXACT_FLAG},
    [ARITH_DIVUI] = {divui, EXACT_FLAG},
    [ARITH_CEILDIVSI] = {ceildivsi},
    [ARITH_CEILDIVUI] = {ceildivui},
    [ARITH_FLOORDIVSI] = {floordivsi},
    [ARITH_REMSI] = {remsi},
    [ARITH_REMUI] = {remui},
    [ARITH_ANDI] = {andi, KEEPS_ORDER},
    [ARITH_ORI] = {ori, KEEPS_ORDER},
    [ARITH_XORI] = {xori, FLIPS},
    [ARITH_SHLI] = {shli, WRAP_FLAGS | KEEPS_ORDER | SHIFTS},
    [ARITH_SHRSI] = {shrsi, EXACT_FLAG | KEEPS_ORDER | SHIFTS},
    [ARITH_SHRUI] = {shrui, EXACT_FLAG | KEEPS_ORDER | SHIFTS},
    [ARITH_MAXSI] = {maxsi},
    [ARITH_MAXUI] = {maxui},
    [ARITH_MINSI] = {minsi},
    [ARITH_MINUI] = {minui},
    [ARITH_ADDUI_EXTENDED] = {addi, .second = &(const Formula){carry}},
    [ARITH_MULSI_EXTENDED] = {muli, .second = &(const Formula){high_signed}},
    [ARITH_MULUI_EXTENDED] = {muli, .second = &(const Formula){high_unsigned}},
    [ARITH_ADDF] = {BINARY(addf)},
    [ARITH_SUBF] = {BINARY(subf)},
    [ARITH_MULF] = {BINARY(mulf)},
    [ARITH_DIVF] = {BINARY(divf)},
    [ARITH_REMF] = {BINARY(fmod)},
    [ARITH_NEGF] = {negf},
    [ARITH_MAXIMUMF] = {BINARY(maximum)},
    [ARITH_MINIMUMF] = {BINARY(minimum)},
    [ARITH_MAXNUMF] = {BINARY(maxnum)},
    [ARITH_MINNUMF] = {BINARY(minnum)},
    [ARITH_CMPI] = {cmpi, PREDICATE},
    [ARITH_CMPF] = {cmpf, PREDICATE},
    [ARITH_EXTSI] = {extsi, KEEPS_ORDER},
    [ARITH_EXTUI] = {extui, KEEPS_ORDER},
    [ARITH_TRUNCI] = {trunci, WRAP_FLAGS | KEEPS_ORDER},
    [ARITH_EXTF] = {resize, ARITHMETIC},
    [ARITH_TRUNCF] = {resize, ARITHMETIC},
    [ARITH_SITOFP] = {sitofp},
    [ARITH_UITOFP] = {uitofp},
    [ARITH_FPTOSI] = {fptosi},
    [ARITH_FPTOUI] = {fptoui},
    [ARITH_INDEX_CAST] = {extsi, KEEPS_ORDER},
    [ARITH_INDEX_CASTUI] = {extui, KEEPS_ORDER},

    [MATH_ABSF] = {absf},
    [MATH_ABSI] = {absi},
    [MATH_ACOS] = {LIBM_UNARY(acos)},
    [MATH_ACOSH] = {LIBM_UNARY(acosh)},
    [MATH_ASIN] = {LIBM_UNARY(asin)},
    [MATH_ASINH] = {LIBM_UNARY(asinh)},
    [MATH_ATAN] = {LIBM_UNARY(atan)},
    [MATH_ATAN2] = {LIBM_BINARY(atan2)},
    [MATH_ATANH] = {LIBM_UNARY(atanh)},
    [MATH_CBRT] = {LIBM_UNARY(cbrt)},
    [MATH_CEIL] = {UNARY(ceil)},
    [MATH_CLAMPF] = {clampf, ARITHMETIC},
    [MATH_COPYSIGN] = {copy_sign},
    [MATH_COS] = {LIBM_UNARY(cos)},
    [MATH_COSH] = {LIBM_UNARY(cosh)},
    [MATH_CTLZ] = {ctlz},
    [MATH_CTPOP] = {ctpop},
    [MATH_CTTZ] = {cttz},
    [MATH_ERF] = {LIBM_UNARY(erf)},
    [MATH_ERFC] = {LIBM_UNARY(erfc)},
    [MATH_EXP] = {LIBM_UNARY(exp)},
    [MATH_EXP2] = {LIBM_UNARY(exp2)},
    [MATH_EXPM1] = {LIBM_UNARY(expm1)},
    [MATH_FLOOR] = {UNARY(floor)},
    [MATH_FMA] = {fused, ARITHMETIC},
    [MATH_FPOWI] = {fpowi, ARITHMETIC},
    [MATH_IPOWI] = {ipowi},
    [MATH_ISFINITE] = {tests_finite},
    [MATH_ISINF] = {tests_infinite},
    [MATH_ISNAN] = {tests_nan},
    [MATH_ISNORMAL] = {tests_normal},
    [MATH_LOG] = {LIBM_UNARY(log)},
    [MATH_LOG10] = {LIBM_UNARY(log10)},
    [MATH_LOG1P] = {LIBM_UNARY(log1p)},
    [MATH_LOG2] = {LIBM_UNARY(log2)},
    [MATH_POWF] = {LIBM_BINARY(pow)},
    [MATH_ROUND] = {UNARY(round)},
    [MATH_ROUNDEVEN] = {UNARY(round_even)},
    [MATH_RSQRT] = {rsqrt, ARITHMETIC},
    [MATH_SIN] = {LIBM_UNARY(sin)},
    [MATH_SINCOS] = {LIBM_UNARY(sin), .second = &formulas[MATH_COS]},
    [MATH_SINH] = {LIBM_UNARY(sinh)},
    [MATH_SQRT] = {UNARY(sqrt)},
    [MATH_TAN] = {LIBM_UNARY(tan)},
    [MATH_TANH] = {LIBM_UNARY(tanh)},
    [MATH_TRUNC] = {UNARY(trunc)},

    [LLVM_SADD_SAT] = {sadd_sat},
    [LLVM_UADD_SAT] = {uadd_sat},
    [LLVM_SSUB_SAT] = {ssub_sat},
    [LLVM_USUB_SAT] = {usub_sat},
};

const Formula *formula_of(OpKind kind) {
    static const Formula reciprocal = {reciprocal_flushed, ARITHMETIC};
    if (kind == NVVM_RCP_APPROX) return &reciprocal;
    if (kind == VECTOR_FMA) return &formulas[MATH_FMA];
    if ((int)kind >= COUNT_OF(formulas)) return NULL;
    const Formula *formula = &formulas[kind];
    return formula->of_bits || formula->unary || formula->binary ? formula : NULL;
}

Calculation plain_calculation(Machine *m, OpKind kind, const Type *from, const Type *to) {
    return (Calculation){m, formula_of(kind), from, to};
}

static unsigned promises_of(const Op *op, unsigned traits) {
    if (traits & WRAP_FLAGS) return (unsigned)op_int(op, "overflowFlags");
    if (traits & EXACT_FLAG) return op_attr(op, "isExact") ? EXACT : 0;
    if (op->kind == LLVM_OR) return op_attr(op, "isDisjoint") ? DISJOINT : 0;
    if (op->kind == LLVM_ZEXT || op->kind == LLVM_UITOFP) return op_attr(op, "nonNeg") ? NOT_NEGATIVE : 0;
    int64_t fast = scalar_of(operand_type(op, 0))->kind == TYPE_FLOAT ? op_fast_math(op) : 0;
    return (fast & FAST_NNAN ? NO_NAN : 0) | (fast & FAST_NINF ? NO_INFINITY : 0);
}

static Calculation calculation_of(Machine *m, const Op *op, int result) {
    Calculation c =
        plain_calculation(m, op_meaning(op), scalar_of(operand_type(op, 0)), scalar_of(op_result(op, result)->type));
    if (result) c.formula = c.formula->second;
    c.promises = promises_of(op, c.formula->traits);
    if (c.formula->traits & PREDICATE) c.mode = op_predicate(op);
    if (op->kind == ARITH_TRUNCF) c.mode = op_int(op, "roundingmode");
    if (op->kind == MATH_FPOWI) c.exponent_width = scalar_of(operand_type(op, 1))->width;
    return c;
}

Calculation *op_calculations(Machine *m, const Op *op) {
    Calculation *calculations = m->prepared.at[op->number];
    if (calculations) return calculations;
    calculations = NEW_ARRAY(&m->ctx->scratch, Calculation, op->result_count);
    for (int i = 0; i < op->result_count; i++) calculations[i] = calculation_of(m, op, i);
    return m->prepared.at[op->number] = calculations;
}

static uint64_t apply_real_function(const Calculation *c) {
    const Formula *f = c->formula;
    double a = real(c, c->a), b = real(c, c->b);
    if (c->from->format != FLOAT_F64 && f->unary_f32) return encoded(c, f->unary_f32((float)a));
    if (c->from->format != FLOAT_F64 && f->binary_f32) return encoded(c, f->binary_f32((float)a, (float)b));
    return encoded(c, f->unary ? f->unary(a) : f->binary(a, b));
}

// Hosts differ in the NaN that they make. This is the first one among the operands, made quiet, or else a positive one.
static uint64_t chosen_nan(const Calculation *c) {
    const uint64_t operands[] = {c->a, c->exponent_width ? 0 : c->b, c->c};
    uint64_t quiet = float_nan(c->to->format);
    for (int i = 0; i < COUNT_OF(operands); i++)
        if (is_nan(c->from, operands[i])) return encoded(c, real(c, operands[i])) | quiet;
    return quiet;
}

static bool breaks_fast_math(const Calculation *c, const Type *type, uint64_t bits) {
    if (type->kind != TYPE_FLOAT) return false;
    double value = float_to_double(type->format, bits);
    return (c->promises & NO_NAN && isnan(value)) || (c->promises & NO_INFINITY && isinf(value));
}

// The formula, with the rules for NaNs and for fast-math flags.
static uint64_t of_floats(Calculation *c) {
    uint64_t bits = c->formula->of_bits ? c->formula->of_bits(c) : apply_real_function(c);
    if (c->formula->traits & ARITHMETIC && is_nan(c->to, bits)) bits = chosen_nan(c);
    if (c->promises & (NO_NAN | NO_INFINITY) &&
        (breaks_fast_math(c, c->to, bits) || breaks_fast_math(c, c->from, c->a) ||
         (!c->exponent_width && breaks_fast_math(c, c->from, c->b)) || breaks_fast_math(c, c->from, c->c)))
        poison(c);
    return bits;
}

// The formula's result if the operands' unknown bits are those of `filling`.
static uint64_t with_filling(Calculation *c, uint64_t unknown_a, uint64_t unknown_b, uint64_t filling) {
    c->a = (c->a & ~unknown_a) | (filling & unknown_a);
    c->b = (c->b & ~unknown_b) | (filling & unknown_b);
    return c->formula->of_bits(c);
}

// Which bits of a result are defined, when some of an operand's are not. If the formula keeps order, those that are
// the same with all unknown bits clear and with all of them set are the same whatever they are.
static LaneValue follow_undefined_bits(Calculation *c, LaneValue a, LaneValue b, LaneValue result) {
    c->a = a.bits;
    c->b = b.bits;
    c->doubts = result.doubts;
    unsigned traits = c->formula->traits;
    uint64_t unknown_a = zero_extend(~defined_bits(c->m, a), c->from->width);
    uint64_t unknown_b = zero_extend(~defined_bits(c->m, b), c->from->width);
    uint64_t defined = 0;
    if (traits & SHIFTS && unknown_b) {
        poison(c); // it may shift too far
    } else if (traits & FLIPS) {
        defined = ~(unknown_a | unknown_b);
    } else if (traits & KEEPS_ORDER) {
        uint64_t lowest = with_filling(c, unknown_a, unknown_b, 0);
        uint64_t highest = with_filling(c, unknown_a, unknown_b, UINT64_MAX);
        defined = ~(lowest ^ highest);
    }
    return with_defined_bits(c->m, (LaneValue){result.bits, c->doubts}, defined, c->to->width);
}

void calculate_lanes(Calculation *c, int64_t count, const LaneValue *const operands[3], LaneValue *results) {
    uint64_t (*formula)(Calculation *) = c->from->kind == TYPE_FLOAT ? of_floats : c->formula->of_bits;
    uint64_t kept_bits = low_mask(c->to->width);
    const LaneValue *first = operands[0], *second = operands[1], *third = operands[2];
    unsigned all_doubts = 0;
    for (int64_t i = 0; i < count; i++) {
        c->a = first[i].bits;
        c->doubts = first[i].doubts;
        if (second) {
            c->b = second[i].bits;
            c->doubts |= c->b_doubts = second[i].doubts;
        }
        if (third) {
            c->c = third[i].bits;
            c->doubts |= third[i].doubts;
        }
        uint64_t bits = formula(c) & kept_bits;
        results[i] = (LaneValue){bits, c->doubts};
        all_doubts |= c->doubts;
    }
    if (!(all_doubts & UNDEFINED)) return;
    for (int64_t i = 0; i < count; i++)
        if (results[i].doubts & UNDEFINED)
            results[i] = follow_undefined_bits(c, first[i], second ? second[i] : (LaneValue){0}, results[i]);
}
