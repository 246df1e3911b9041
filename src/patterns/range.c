#include "patterns/range.h"

#include "dialect/vector.h"

// Nothing is kept between questions, so this bounds the time that one takes.
enum { MAX_DEPTH = 6 };

static FactsArithmetic *arithmetic_of(int kind) {
    switch (kind) {
    case ARITH_ADDI: return facts_add;
    case ARITH_SUBI: return facts_sub;
    case ARITH_MULI: return facts_mul;
    case ARITH_ANDI: return facts_and;
    case ARITH_ORI: return facts_or;
    case ARITH_XORI: return facts_xor;
    case ARITH_SHLI: return facts_shl;
    case ARITH_SHRUI: return facts_lshr;
    case ARITH_SHRSI: return facts_ashr;
    case ARITH_MINSI: return facts_smin;
    case ARITH_MAXSI: return facts_smax;
    case ARITH_MINUI: return facts_umin;
    default: return NULL;
    }
}

static IntFacts facts_of_constant(const Attr *constant, int width) {
    IntFacts facts = facts_exactly(attr_lane(constant, 0), width);
    bool has_many = constant->kind == ATTR_DENSE && !constant->splat;
    for (int64_t i = 1; has_many && i < constant->type->lanes; i++)
        facts = facts_either(facts, facts_exactly(attr_lane(constant, i), width));
    return facts;
}

static IntFacts facts_within(const Value *value, int depth) {
    const Op *op = value->op;
    int width = scalar_of(value->type)->width;
    const Attr *constant = value_constant(value);
    if (constant && (constant->kind == ATTR_INTEGER || constant->kind == ATTR_DENSE))
        return facts_of_constant(constant, width);
    if (!op || depth == MAX_DEPTH) return facts_any(width);

    if (only_picks_lanes(op)) return facts_within(op_operand(op, 0), depth + 1);
    if (op->kind == ARITH_EXTSI || op->kind == ARITH_EXTUI) {
        if (!has_bits(scalar_of(op_operand(op, 0)->type))) return facts_any(width);
        return facts_extended(facts_within(op_operand(op, 0), depth + 1), width, op->kind == ARITH_EXTSI);
    }
    FactsArithmetic *arithmetic = arithmetic_of(op->kind);
    if (!arithmetic) return facts_any(width);
    return arithmetic(facts_within(op_operand(op, 0), depth + 1), facts_within(op_operand(op, 1), depth + 1));
}

IntFacts facts_of_value(const Value *value) { return facts_within(value, 0); }
