#include "support/facts.h"
#include "unit.h"

// Narrow enough to try every integer that some facts allow.
enum { WIDTH = 5, VALUES = 1 << WIDTH, ROUNDS = 1500 };

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 33;
}

static bool allows(IntFacts facts, uint64_t bits) {
    bits = zero_extend(bits, facts.width);
    int64_t number = sign_extend(bits, facts.width);
    return !(bits & facts.zeros) && !(~bits & facts.ones) && facts.low <= number && number <= facts.high;
}

// Some known bits and a range, both true of one integer.
static IntFacts random_facts(uint64_t *state) {
    uint64_t bits = next_random(state) % VALUES;
    uint64_t known = next_random(state) % VALUES;
    known &= next_random(state);
    int64_t number = sign_extend(bits, WIDTH);
    int64_t low = max64(number - (int64_t)(next_random(state) % 12), -VALUES / 2);
    int64_t high = min64(number + (int64_t)(next_random(state) % 12), VALUES / 2 - 1);
    IntFacts facts = facts_both(facts_of_bits(~bits & known, bits & known, WIDTH), facts_between(low, high, WIDTH));
    assert_true(allows(facts, bits));
    return facts;
}

typedef enum { ADD, SUB, MUL, SDIV, UDIV, AND, OR, XOR, SHL, LSHR, ASHR, SMIN, SMAX, UMIN, UMAX, OPERATIONS } Operation;

static bool is_defined(Operation operation, int64_t b) {
    if (operation == SDIV || operation == UDIV) return b != 0;
    return operation < SHL || operation > ASHR || b < WIDTH;
}

static int64_t computed(Operation operation, int64_t a, int64_t b) {
    int64_t signed_a = sign_extend((uint64_t)a, WIDTH);
    int64_t signed_b = sign_extend((uint64_t)b, WIDTH);
    switch (operation) {
    case ADD: return a + b;
    case SUB: return a - b;
    case MUL: return a * b;
    case SDIV: return signed_a / signed_b;
    case UDIV: return a / b;
    case AND: return a & b;
    case OR: return a | b;
    case XOR: return a ^ b;
    case SHL: return a << b;
    case LSHR: return a >> b;
    case ASHR: return signed_a >> b;
    case SMIN: return min64(signed_a, signed_b);
    case SMAX: return max64(signed_a, signed_b);
    case UMIN: return min64(a, b);
    default: return max64(a, b);
    }
}

static void check_every_pair(Operation operation, IntFacts left, IntFacts right, IntFacts result) {
    for (int a = 0; a < VALUES; a++)
        for (int b = 0; b < VALUES && allows(left, (uint64_t)a); b++)
            if (allows(right, (uint64_t)b) && is_defined(operation, b))
                assert_true(allows(result, (uint64_t)computed(operation, a, b)));
}

TEST(facts_of_a_result_allow_every_result) {
    static FactsArithmetic *const rules[OPERATIONS] = {facts_add,  facts_sub,  facts_mul,  facts_sdiv, facts_udiv,
                                                       facts_and,  facts_or,   facts_xor,  facts_shl,  facts_lshr,
                                                       facts_ashr, facts_smin, facts_smax, facts_umin, facts_umax};
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        IntFacts left = random_facts(&seed);
        IntFacts right = random_facts(&seed);
        for (Operation operation = 0; operation < OPERATIONS; operation++)
            check_every_pair(operation, left, right, rules[operation](left, right));
    }
}

TEST(extensions_parts_and_unions_allow_what_went_in) {
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        IntFacts facts = random_facts(&seed);
        IntFacts either = facts_either(facts, random_facts(&seed));
        for (uint64_t bits = 0; bits < VALUES; bits++) {
            if (!allows(facts, bits)) continue;
            assert_true(allows(either, bits));
            assert_true(allows(facts_extended(facts, 64, false), bits));
            assert_true(allows(facts_extended(facts, 64, true), (uint64_t)sign_extend(bits, WIDTH)));
            for (int at = 0; at <= WIDTH - 3; at++) assert_true(allows(facts_of_part(facts, at, 3), bits >> at));
        }
    }
}

TEST(a_nibble_less_eight_fits_four_bits) {
    IntFacts nibble = facts_and(facts_any(32), facts_exactly(15, 32));
    IntFacts centred = facts_sub(nibble, facts_exactly(8, 32));
    assert_true(facts_fit(centred, 4, true));
    assert_false(facts_fit(centred, 3, true));
    assert_int_equal(facts_multiple(facts_shl(nibble, facts_exactly(2, 32)), 64), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(facts_of_a_result_allow_every_result),
        cmocka_unit_test(extensions_parts_and_unions_allow_what_went_in),
        cmocka_unit_test(a_nibble_less_eight_fits_four_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
