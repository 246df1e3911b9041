// An scf.while often counts as an scf.for does, and then as much is known of its counter.
//
//   scf.while (%i = %c0) { scf.condition(%i < 256) %i }          %i is a multiple of 4, from 0 to 259
//   do { ^bb0(%j):  scf.yield %j + 4 }
#include "dialect/enums.h"
#include "lir/analysis/facts.h"
#include "lower/flow/control.h"
#include "lower/values/registers.h"

// -1 if the block has no such argument.
static int position_among_arguments(const Block *block, const Value *value) {
    for (int i = 0; i < block->arguments.count; i++)
        if (block->arguments.at[i] == value) return i;
    return -1;
}

// The constant that each trip adds to a carried value; or 0.
static int64_t step_of(const Op *loop, int position) {
    const Block *test = op_body(loop, 0);
    const Block *body = op_body(loop, 1);
    const Op *sum = defined_by(op_operand(body->last, position), ARITH_ADDI);
    uint64_t step;
    if (!sum || !value_is_splat(op_operand(sum, 1), &step) || step > INT32_MAX) return 0;
    int passed = position_among_arguments(body, op_operand(sum, 0));
    return passed >= 0 && op_operand(test->last, 1 + passed) == test->arguments.at[position] ? (int64_t)step : 0;
}

static int64_t greatest_bound(Lowering *l, const Block *test, const Value *bound) {
    uint64_t number;
    if (value_is_splat(bound, &number)) return (int64_t)number;
    return value_block(bound) == test ? INT64_MAX : lir_word_facts(l->builder.fn, index_of(l, bound)).high;
}

void find_counter_of_while(Lowering *l, const Op *loop, Vals inits, Vals carried) {
    const Block *test = op_body(loop, 0);
    const Op *compare = defined_by(op_operand(test->last, 0), ARITH_CMPI);
    if (!compare || op_int(compare, "predicate") != CMPI_SLT || op_operand(compare, 0)->type != l->index) return;
    int position = position_among_arguments(test, op_operand(compare, 0));
    int64_t step = position < 0 ? 0 : step_of(loop, position);
    if (!step) return;

    IntFacts start = lir_word_facts(l->builder.fn, word_of(l, inits.at[position], EXTEND_NONE));
    uint64_t kept = (uint64_t)(step & -step) - 1;
    IntFacts facts = facts_of_bits(start.zeros & kept, start.ones & kept, 64);
    int64_t last;
    bool may_wrap = __builtin_add_overflow(greatest_bound(l, test, op_operand(compare, 1)), step - 1, &last);
    if (!may_wrap) facts = facts_both(facts, facts_between(start.low, max64(start.high, last), 64));
    lir_promise(l->builder.fn, carried.at[position].lanes->value, facts);
}
