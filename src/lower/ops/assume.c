// llvm.intr.assume. What its condition says of integers holds until the end of its block.
//
//   n >= 1 && n % 4 == 0       a loop to n needs no guard, and in steps of 4 it has no partial tile
#include "dialect/enums.h"
#include "dialect/twins.h"
#include "lir/analysis/sums.h"
#include "lower/flow/blocks.h"
#include "lower/values/registers.h"

enum { MAX_CONJUNCTIONS = 6 }; // one within another: a bound on compile time

static int kind_of_maker(const Value *value) { return value->op ? op_meaning(value->op) : UNREGISTERED_OP; }

static bool is_constant(Lowering *l, const Value *value, int64_t *number) {
    return is_known(l, index_of(l, value), number);
}

static bool is_natural(Lowering *l, LirValue word) { return lir_facts_here(&l->builder, word).low >= 0; }

static void assume_order(Lowering *l, LirCondition order, LirValue lesser, LirValue greater) {
    assume_condition(l, word_compare(l, order, lesser, greater), true);
}

// Below a number that is not negative, unsigned order is signed order from zero.
static void assume_unsigned_order(Lowering *l, LirCondition order, LirValue lesser, LirValue greater) {
    if (!is_natural(l, greater)) return;
    assume_order(l, LIR_SLE, word(l, 0), lesser);
    assume_order(l, order, lesser, greater);
}

// The value is zero. If it is a remainder, its dividend is a multiple.
static void assume_no_remainder(Lowering *l, const Value *value) {
    int kind = kind_of_maker(value);
    int64_t divisor;
    if (kind != ARITH_REMSI && kind != ARITH_REMUI && kind != ARITH_ANDI) return;
    if (!is_constant(l, op_operand(value->op, 1), &divisor) || divisor <= 0 || divisor > INT32_MAX) return;
    if (kind == ARITH_ANDI) divisor++;

    LirValue dividend = index_of(l, op_operand(value->op, 0));
    bool holds_for_word = is_power_of_two((uint64_t)divisor) || (kind != ARITH_ANDI && is_natural(l, dividend));
    if (holds_for_word) lir_assume(&l->builder, word_remainder(l, dividend, word(l, divisor)), 0, 0);
}

// Narrower integers are taken with their signs, as the bounds of loops are.
static void assume_comparison(Lowering *l, const Op *compare) {
    if (op_operand(compare, 0)->type->kind == TYPE_POINTER) return;
    LirValue a = index_of(l, op_operand(compare, 0));
    LirValue b = index_of(l, op_operand(compare, 1));
    switch (op_int(compare, "predicate")) {
    case CMPI_SLT: assume_order(l, LIR_SLT, a, b); break;
    case CMPI_SLE: assume_order(l, LIR_SLE, a, b); break;
    case CMPI_SGT: assume_order(l, LIR_SLT, b, a); break;
    case CMPI_SGE: assume_order(l, LIR_SLE, b, a); break;
    case CMPI_ULT: assume_unsigned_order(l, LIR_SLT, a, b); break;
    case CMPI_ULE: assume_unsigned_order(l, LIR_SLE, a, b); break;
    case CMPI_UGT: assume_unsigned_order(l, LIR_SLT, b, a); break;
    case CMPI_UGE: assume_unsigned_order(l, LIR_SLE, b, a); break;
    case CMPI_EQ:
        lir_assume(&l->builder, word_sub(l, a, b), 0, 0);
        if (b == word(l, 0)) assume_no_remainder(l, op_operand(compare, 0));
        break;
    default: break;
    }
}

static void assume_true(Lowering *l, const Value *condition, int depth) {
    int kind = kind_of_maker(condition);
    if (kind == ARITH_CMPI) assume_comparison(l, condition->op);
    if (kind != ARITH_ANDI || depth == MAX_CONJUNCTIONS) return;
    assume_true(l, op_operand(condition->op, 0), depth + 1);
    assume_true(l, op_operand(condition->op, 1), depth + 1);
}

bool lower_assume(Lowering *l, int kind) {
    if (kind != LLVM_ASSUME) return false;
    assume_true(l, op_operand(l->op, 0), 0);
    return true;
}
