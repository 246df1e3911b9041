// Folding of comparisons, and of what follows from one: selects, minima and maxima.
//
//   %i is from 0 to 252      smin 4, (sub 256, %i)   is   4
#include "lir/analysis/facts.h"
#include "lir/analysis/sums.h"
#include "lir/rules/rules.h"

// The ways in which one integer may relate to another, as a set.
enum { LESS = 1, EQUAL = 2, GREATER = 4, ANY_ORDER = 7 };

typedef struct {
    uint8_t holds_for;
    bool is_unsigned;
    uint8_t swapped; // the condition that says the same of the operands the other way round
    uint8_t extreme; // the opcode that gives the first operand if the condition holds, and else the second
} ConditionRow;

static const ConditionRow conditions[] = {
    [LIR_EQ] = {EQUAL, false, LIR_EQ},
    [LIR_NE] = {LESS | GREATER, false, LIR_NE},
    [LIR_SLT] = {LESS, false, LIR_SGT, LIR_SMIN},
    [LIR_SLE] = {LESS | EQUAL, false, LIR_SGE, LIR_SMIN},
    [LIR_SGT] = {GREATER, false, LIR_SLT, LIR_SMAX},
    [LIR_SGE] = {GREATER | EQUAL, false, LIR_SLE, LIR_SMAX},
    [LIR_ULT] = {LESS, true, LIR_UGT, LIR_UMIN},
    [LIR_ULE] = {LESS | EQUAL, true, LIR_UGE, LIR_UMIN},
    [LIR_UGT] = {GREATER, true, LIR_ULT, LIR_UMAX},
    [LIR_UGE] = {GREATER | EQUAL, true, LIR_ULE, LIR_UMAX},
};

static int orders_of_ranges(IntFacts a, IntFacts b) {
    bool differ_in_a_bit = (a.zeros & b.ones) | (a.ones & b.zeros);
    int orders = 0;
    if (a.low < b.high) orders |= LESS;
    if (a.low <= b.high && b.low <= a.high && !differ_in_a_bit) orders |= EQUAL;
    if (a.high > b.low) orders |= GREATER;
    return orders;
}

static bool cannot_overflow(int64_t (*bounds)[2], bool subtracts) {
    int64_t result;
    for (int i = 0; i < 2; i++) {
        if (subtracts && __builtin_sub_overflow(bounds[i][0], bounds[i][1], &result)) return false;
        if (!subtracts && __builtin_add_overflow(bounds[i][0], bounds[i][1], &result)) return false;
    }
    return true;
}

// A difference of words may have wrapped. It has not, if getting from one word to the other by it cannot.
static int orders_by_difference(IntFacts a, IntFacts b, IntFacts difference) {
    bool is_true = cannot_overflow((int64_t[][2]){{b.low, difference.low}, {b.high, difference.high}}, false) ||
                   cannot_overflow((int64_t[][2]){{a.low, difference.high}, {a.high, difference.low}}, true) ||
                   cannot_overflow((int64_t[][2]){{a.low, b.high}, {a.high, b.low}}, true);
    return is_true ? orders_of_ranges(difference, facts_exactly(0, 64)) : ANY_ORDER;
}

static int possible_orders(const LirBuilder *b, LirType type, const LirValue *pair, bool is_unsigned) {
    bool are_words = lir_same_type(type, LIR_I64);
    IntFacts left = are_words ? lir_facts_here(b, pair[0]) : lir_facts_of_all(b->fn, pair[0], type);
    IntFacts right = are_words ? lir_facts_here(b, pair[1]) : lir_facts_of_all(b->fn, pair[1], type);
    if (is_unsigned && (left.low < 0 || right.low < 0)) {
        // With their top bits flipped, integers have the order with a sign that they had without.
        IntFacts top = facts_exactly(1ULL << (left.width - 1), left.width);
        return orders_of_ranges(facts_xor(left, top), facts_xor(right, top));
    }
    int orders = orders_of_ranges(left, right);
    if (are_words && !facts_are_exact(right))
        orders &= orders_by_difference(left, right, lir_difference_here(b, pair[0], pair[1]));
    return orders;
}

// Of two vectors, one is hardly ever known to win unless it is a constant. To ask would take a tenth of a compilation.
LirValue fold_extreme(LirBuilder *b, LirInst *inst) {
    if (inst->type.form != FORM_SCALAR && lir_inst(b->fn, inst->args[1])->op != LIR_CONST)
        return fold_integers(b, inst);
    int orders = possible_orders(b, inst->type, inst->args, lir_op_is(inst->op, LIR_READS_ZEROS));
    bool is_minimum = inst->op == LIR_SMIN || inst->op == LIR_UMIN;
    int first_wins = is_minimum ? LESS : GREATER;
    int second_wins = is_minimum ? GREATER : LESS;
    if (!(orders & first_wins)) return inst->args[1];
    if (!(orders & second_wins)) return inst->args[0];
    return fold_integers(b, inst);
}

static LirValue truth(LirBuilder *b, LirType type, bool holds) {
    return lir_constant(b, type, holds ? lir_truth(type) : 0);
}

// A scalar that is 0 or 1 is its own condition.
static LirValue fold_test_of_condition(LirBuilder *b, const LirInst *inst) {
    uint64_t right;
    LirValue left = inst->args[0];
    bool is_equality = inst->imm == LIR_EQ || inst->imm == LIR_NE;
    if (!is_equality || inst->type.form != FORM_SCALAR || !lir_same_type(lir_type(b->fn, left), LIR_I32)) return 0;
    if (!lir_constant_lane(b->fn, inst->args[1], 32, &right) || right > 1) return 0;
    if (!facts_fit(lir_facts(b->fn, left, 0, 32), 1, false)) return 0;
    bool is_opposite = (inst->imm == LIR_EQ) != (right == 1);
    return lir_binary(b, LIR_XOR, LIR_I32, left, lir_constant(b, LIR_I32, is_opposite));
}

LirValue fold_compare(LirBuilder *b, LirInst *inst) {
    if (lane_is_float(inst->from)) return 0;
    if (lir_inst(b->fn, inst->args[0])->op == LIR_CONST) {
        LirValue constant = inst->args[0];
        inst->args[0] = inst->args[1];
        inst->args[1] = constant;
        inst->imm = conditions[inst->imm].swapped;
    }
    const ConditionRow *condition = &conditions[inst->imm];
    LirType compared = LIR_TYPE(inst->type.form == FORM_PREDICATE ? FORM_SCALABLE : inst->type.form, inst->from);
    int orders = possible_orders(b, compared, inst->args, condition->is_unsigned);
    if (!(orders & ~condition->holds_for)) return truth(b, inst->type, true);
    if (!(orders & condition->holds_for)) return truth(b, inst->type, false);
    return fold_test_of_condition(b, inst);
}

// a < b ? a : b
static LirValue fold_to_extreme(LirBuilder *b, const LirInst *inst) {
    const LirInst *compare = lir_inst(b->fn, inst->args[0]);
    bool compares_such = compare->op == LIR_COMPARE && compare->from == inst->type.lane &&
                         compare->type.form == lir_condition_type(inst->type).form;
    if (!compares_such || lane_is_float(inst->type.lane)) return 0;

    for (int first = 0; first < 2; first++) {
        if (inst->args[1] != compare->args[first] || inst->args[2] != compare->args[1 - first]) continue;
        LirOp op = conditions[first ? conditions[compare->imm].swapped : compare->imm].extreme;
        if (op && b->fn->target->has(b->fn->target, op, inst->type, 0))
            return lir_binary(b, op, inst->type, inst->args[1], inst->args[2]);
    }
    return 0;
}

LirValue fold_select(LirBuilder *b, LirInst *inst) {
    uint64_t condition;
    int bits = lane_bits(lir_condition_type(inst->type).lane);
    if (lir_constant_lane(b->fn, inst->args[0], bits, &condition)) return inst->args[condition ? 1 : 2];
    if (inst->args[1] == inst->args[2] || lir_inst(b->fn, inst->args[2])->op == LIR_UNDEF) return inst->args[1];
    return fold_to_extreme(b, inst);
}
