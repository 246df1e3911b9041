// Arithmetic and comparison of integers.
#include "dialect/folding.h"
#include "dialect/rules.h"

// False where the quotient is undefined: for a divisor of 0, and for the lowest number over -1.
static bool divide_signed(int kind, int64_t a, int64_t b, int width, uint64_t *bits) {
    if (!b || (b == -1 && a == sign_extend(1ULL << (width - 1), width))) return false;
    int64_t quotient = a / b, remainder = a % b;
    bool is_negative = (a < 0) != (b < 0);
    if (kind == ARITH_CEILDIVSI && remainder && !is_negative) quotient++;
    if (kind == ARITH_FLOORDIVSI && remainder && is_negative) quotient--;
    *bits = (uint64_t)(kind == ARITH_REMSI ? remainder : quotient);
    return true;
}

static bool divide_unsigned(int kind, uint64_t a, uint64_t b, uint64_t *bits) {
    if (!b) return false;
    *bits = kind == ARITH_REMUI ? a % b : a / b + (kind == ARITH_CEILDIVUI && a % b);
    return true;
}

static bool shift(int kind, uint64_t a, uint64_t by, int width, uint64_t *bits) {
    if (by >= (uint64_t)width) return false;
    if (kind == ARITH_SHRSI)
        *bits = (uint64_t)(sign_extend(a, width) >> by);
    else
        *bits = kind == ARITH_SHLI ? a << by : a >> by;
    return true;
}

static bool integer_lane(const Op *op, int64_t lane, uint64_t *bits) {
    int width = result_width(op);
    uint64_t a = operand_lane(op, 0, lane), b = operand_lane(op, 1, lane);
    int64_t signed_a = sign_extend(a, width), signed_b = sign_extend(b, width);
    switch (op->kind) {
    case ARITH_ADDI: *bits = a + b; return true;
    case ARITH_SUBI: *bits = a - b; return true;
    case ARITH_MULI: *bits = a * b; return true;
    case ARITH_ANDI: *bits = a & b; return true;
    case ARITH_ORI: *bits = a | b; return true;
    case ARITH_XORI: *bits = a ^ b; return true;
    case ARITH_MAXSI: *bits = signed_a > signed_b ? a : b; return true;
    case ARITH_MINSI: *bits = signed_a < signed_b ? a : b; return true;
    case ARITH_MAXUI: *bits = a > b ? a : b; return true;
    case ARITH_MINUI: *bits = a < b ? a : b; return true;
    case ARITH_SHLI:
    case ARITH_SHRSI:
    case ARITH_SHRUI: return shift(op->kind, a, b, width, bits);
    case ARITH_DIVUI:
    case ARITH_CEILDIVUI:
    case ARITH_REMUI: return divide_unsigned(op->kind, a, b, bits);
    default: return divide_signed(op->kind, signed_a, signed_b, width, bits);
    }
}

typedef enum { NO_NUMBER, ZERO, ONE, ALL_ONES, LOWEST_SIGNED, HIGHEST_SIGNED } Number;

static bool is_number(const Value *value, Number number) {
    uint64_t bits;
    if (number == NO_NUMBER || !value_is_splat(value, &bits)) return false;
    uint64_t ones = low_mask(scalar_of(value->type)->width);
    const uint64_t numbers[] = {
        [ONE] = 1,
        [ALL_ONES] = ones,
        [LOWEST_SIGNED] = ones / 2 + 1,
        [HIGHEST_SIGNED] = ones / 2,
    };
    return bits == numbers[number];
}

static const struct {
    Number neutral;   // x op neutral = x
    Number absorbing; // x op absorbing = absorbing
    Number zeroing;   // x op zeroing = 0
    enum { GIVES_ANY, GIVES_ITSELF, GIVES_ZERO } with_itself;
} laws[ARITH_MINUI + 1] = {
    [ARITH_ADDI] = {ZERO},
    [ARITH_SUBI] = {ZERO, .with_itself = GIVES_ZERO},
    [ARITH_MULI] = {ONE, ZERO},
    [ARITH_DIVSI] = {ONE},
    [ARITH_DIVUI] = {ONE},
    [ARITH_CEILDIVSI] = {ONE},
    [ARITH_CEILDIVUI] = {ONE},
    [ARITH_FLOORDIVSI] = {ONE},
    [ARITH_REMSI] = {.zeroing = ONE},
    [ARITH_REMUI] = {.zeroing = ONE},
    [ARITH_ANDI] = {ALL_ONES, ZERO, .with_itself = GIVES_ITSELF},
    [ARITH_ORI] = {ZERO, ALL_ONES, .with_itself = GIVES_ITSELF},
    [ARITH_XORI] = {ZERO, .with_itself = GIVES_ZERO},
    [ARITH_SHLI] = {ZERO},
    [ARITH_SHRSI] = {ZERO},
    [ARITH_SHRUI] = {ZERO},
    [ARITH_MAXSI] = {LOWEST_SIGNED, HIGHEST_SIGNED, .with_itself = GIVES_ITSELF},
    [ARITH_MAXUI] = {ZERO, ALL_ONES, .with_itself = GIVES_ITSELF},
    [ARITH_MINSI] = {HIGHEST_SIGNED, LOWEST_SIGNED, .with_itself = GIVES_ITSELF},
    [ARITH_MINUI] = {ALL_ONES, ZERO, .with_itself = GIVES_ITSELF},
};

// The a of (a - b) + b, (a + b) - b or (a ^ b) ^ b, given the op, its inner term and b; or NULL.
static Value *undone(const Op *op, const Value *term, const Value *b) {
    int inverse = op->kind == ARITH_ADDI ? ARITH_SUBI : op->kind == ARITH_SUBI ? ARITH_ADDI : ARITH_XORI;
    const Op *inner = defined_by(term, inverse);
    if (!inner || (inverse == ARITH_XORI && op->kind != ARITH_XORI)) return NULL;
    if (op_operand(inner, 1) == b) return op_operand(inner, 0);
    return op_has(inner, COMMUTATIVE) && op_operand(inner, 0) == b ? op_operand(inner, 1) : NULL;
}

static Fold fold_integer(Context *ctx, Op *op) {
    Value *lhs = op_operand(op, 0), *rhs = op_operand(op, 1);
    bool commutes = op_has(op, COMMUTATIVE);
    if (is_number(rhs, laws[op->kind].neutral)) return fold_to_value(lhs);
    if (is_number(rhs, laws[op->kind].absorbing)) return fold_to_value(rhs);
    if (is_number(rhs, laws[op->kind].zeroing)) return fold_to_splat(ctx, op, 0);
    if (lhs == rhs && laws[op->kind].with_itself == GIVES_ITSELF) return fold_to_value(lhs);
    if (lhs == rhs && laws[op->kind].with_itself == GIVES_ZERO) return fold_to_splat(ctx, op, 0);

    Value *original = undone(op, lhs, rhs);
    if (!original && commutes) original = undone(op, rhs, lhs);
    if (original) return fold_to_value(original);
    if (commutes && move_constant_right(op)) return FOLDED_IN_PLACE;
    return fold_elementwise(ctx, op, integer_lane);
}

// %c4_vscale
static void name_product(Buffer *name, const Value *result) {
    for (int side = 0; side < 2; side++) {
        const Attr *factor = value_constant(op_operand(result->op, side));
        if (factor && factor->kind == ATTR_INTEGER && defined_by(op_operand(result->op, !side), VECTOR_VSCALE))
            put_format(name, "c%lld_vscale", (long long)attr_int(factor));
    }
}

static bool compare(IntPredicate predicate, uint64_t a, uint64_t b, int width) {
    int64_t signed_a = sign_extend(a, width), signed_b = sign_extend(b, width);
    switch (predicate) {
    case CMPI_EQ: return a == b;
    case CMPI_NE: return a != b;
    case CMPI_SLT: return signed_a < signed_b;
    case CMPI_SLE: return signed_a <= signed_b;
    case CMPI_SGT: return signed_a > signed_b;
    case CMPI_SGE: return signed_a >= signed_b;
    case CMPI_ULT: return a < b;
    case CMPI_ULE: return a <= b;
    case CMPI_UGT: return a > b;
    case CMPI_UGE: return a >= b;
    }
    UNREACHABLE();
}

static bool compare_lane(const Op *op, int64_t lane, uint64_t *bits) {
    IntPredicate predicate = (IntPredicate)op_int(op, "predicate");
    *bits = compare(predicate, operand_lane(op, 0, lane), operand_lane(op, 1, lane), operand_width(op));
    return true;
}

static Fold fold_cmpi(Context *ctx, Op *op) {
    static const IntPredicate mirrored[] = {CMPI_EQ,  CMPI_NE,  CMPI_SGT, CMPI_SGE, CMPI_SLT,
                                            CMPI_SLE, CMPI_UGT, CMPI_UGE, CMPI_ULT, CMPI_ULE};
    IntPredicate predicate = (IntPredicate)op_int(op, "predicate");
    if (op_operand(op, 0) == op_operand(op, 1)) return fold_to_splat(ctx, op, compare(predicate, 0, 0, 1));
    if (!move_constant_right(op)) return fold_elementwise(ctx, op, compare_lane);
    op_set_attr(ctx, op, "predicate", enum_case_attr(ctx, &int_predicate_enum, mirrored[predicate]));
    return FOLDED_IN_PLACE;
}

#define OPERANDS "%lhs: like<int|index>, %rhs: type(lhs)"

// Each is the traits, slots, format and folder of a group of rows.
#define PLAIN \
    PURE | ELEMENTWISE, OPERANDS " -> %result: type(lhs)", "%lhs, %rhs {attrs} : type(lhs)", .fold = fold_integer
#define WITH_OVERFLOW                                                                             \
    PURE | ELEMENTWISE, OPERANDS ", #overflowFlags: arith.overflow = none -> %result: type(lhs)", \
        "%lhs, %rhs {overflow<#overflowFlags>} {attrs} : type(lhs)", .fold = fold_integer
#define WITH_EXACT                                                          \
    PURE | ELEMENTWISE, OPERANDS ", #isExact?: unit -> %result: type(lhs)", \
        "%lhs, %rhs {exact #isExact} {attrs} : type(lhs)", .fold = fold_integer
#define WIDE_PRODUCT                                                                                    \
    PURE | ELEMENTWISE | COMMUTATIVE | NAMED_RESULTS, OPERANDS " -> %low: type(lhs), %high: type(lhs)", \
        "%lhs, %rhs {attrs} : type(lhs)"

const OpDef arith_integer_ops[] = {
    {"arith.addi", ARITH_ADDI, COMMUTATIVE | WITH_OVERFLOW},
    {"arith.subi", ARITH_SUBI, WITH_OVERFLOW},
    {"arith.muli", ARITH_MULI, COMMUTATIVE | WITH_OVERFLOW, .name_result = name_product},
    {"arith.divsi", ARITH_DIVSI, WITH_EXACT},
    {"arith.divui", ARITH_DIVUI, WITH_EXACT},
    {"arith.ceildivsi", ARITH_CEILDIVSI, PLAIN},
    {"arith.ceildivui", ARITH_CEILDIVUI, PLAIN},
    {"arith.floordivsi", ARITH_FLOORDIVSI, PLAIN},
    {"arith.remsi", ARITH_REMSI, PLAIN},
    {"arith.remui", ARITH_REMUI, PLAIN},
    {"arith.andi", ARITH_ANDI, COMMUTATIVE | PLAIN},
    {"arith.ori", ARITH_ORI, COMMUTATIVE | PLAIN},
    {"arith.xori", ARITH_XORI, COMMUTATIVE | PLAIN},
    {"arith.shli", ARITH_SHLI, WITH_OVERFLOW},
    {"arith.shrsi", ARITH_SHRSI, WITH_EXACT},
    {"arith.shrui", ARITH_SHRUI, WITH_EXACT},
    {"arith.maxsi", ARITH_MAXSI, COMMUTATIVE | PLAIN},
    {"arith.maxui", ARITH_MAXUI, COMMUTATIVE | PLAIN},
    {"arith.minsi", ARITH_MINSI, COMMUTATIVE | PLAIN},
    {"arith.minui", ARITH_MINUI, COMMUTATIVE | PLAIN},
    {"arith.mulsi_extended", ARITH_MULSI_EXTENDED, WIDE_PRODUCT},
    {"arith.mului_extended", ARITH_MULUI_EXTENDED, WIDE_PRODUCT},
    {"arith.addui_extended", ARITH_ADDUI_EXTENDED, PURE | ELEMENTWISE | COMMUTATIVE | NAMED_RESULTS,
     OPERANDS " -> %sum: type(lhs), %overflow: like<i1>", "%lhs, %rhs {attrs} : type(lhs), type(overflow)"},
    {"arith.cmpi", ARITH_CMPI, PURE | ELEMENTWISE, "#predicate: arith.cmpi, " OPERANDS " -> %result: bools(lhs)",
     "#predicate, %lhs, %rhs {attrs} : type(lhs)", .fold = fold_cmpi},
    {0},
};
