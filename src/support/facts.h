// What is known of an integer without running the program: some of its bits, and a range.
//
//   x & 15          bits 0000????   from 0 to 15
//   (x & 15) - 8    bits ????????   from -8 to 7
//   (x & 15) << 2   bits 00????00   from 0 to 60
//
// Arithmetic wraps, as the machine's does. So facts hold whatever a program promises, even of a value that is poison.
#pragma once

#include "support/base.h"

typedef struct {
    int width;            // 1 to 64
    uint64_t zeros, ones; // the bits that are known; none above `width`
    int64_t low, high;    // of the integer with a sign
} IntFacts;

IntFacts facts_any(int width);
IntFacts facts_exactly(uint64_t bits, int width);
IntFacts facts_between(int64_t low, int64_t high, int width); // any, if the width cannot hold these
IntFacts facts_of_bits(uint64_t zeros, uint64_t ones, int width);

// Of an integer for which one of these holds, and of one for which both do.
IntFacts facts_either(IntFacts a, IntFacts b);
IntFacts facts_both(IntFacts a, IntFacts b);

IntFacts facts_extended(IntFacts facts, int width, bool is_signed);

// Of the `width` bits from bit `at`.
IntFacts facts_of_part(IntFacts facts, int at, int width);

// Operands have one width. A shift by that or more, or a division by zero, may give anything.
typedef IntFacts FactsArithmetic(IntFacts a, IntFacts b);
FactsArithmetic facts_add, facts_sub, facts_mul, facts_sdiv, facts_udiv, facts_and, facts_or, facts_xor, facts_shl,
    facts_lshr, facts_ashr, facts_smin, facts_smax, facts_umin, facts_umax;

static inline bool facts_are_exact(IntFacts facts) { return facts.low == facts.high; }
static inline bool facts_say_nothing(IntFacts facts) {
    return !facts.zeros && !facts.ones && facts.high == (int64_t)low_mask(facts.width - 1) && facts.low == ~facts.high;
}

// Whether the integer is the extension of its low `width` bits.
static inline bool facts_fit(IntFacts facts, int width, bool is_signed) {
    if (width >= facts.width) return true;
    int64_t most = (int64_t)low_mask(width - is_signed);
    return facts.low >= (is_signed ? ~most : 0) && facts.high <= most;
}

// The largest power of two that is known to divide it, up to `most`.
static inline uint64_t facts_multiple(IntFacts facts, uint64_t most) {
    return 1ULL << __builtin_ctzll(~facts.zeros | most);
}
