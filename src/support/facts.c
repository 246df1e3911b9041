// Each operation works out bits and range apart. Then each tightens the other: 0 to 15 has four zeros on top, and a
// multiple of 4 below 256 is at most 252.
#include "support/facts.h"

// Wide enough for any sum or product of two bounds.
typedef __int128 WideBound;

static int64_t most_signed(int width) { return (int64_t)low_mask(width - 1); }

IntFacts facts_any(int width) { return (IntFacts){width, .low = ~most_signed(width), .high = most_signed(width)}; }

IntFacts facts_exactly(uint64_t bits, int width) {
    int64_t number = sign_extend(bits, width);
    return (IntFacts){width, zero_extend(~bits, width), zero_extend(bits, width), number, number};
}

// How many of the low bits are all known.
static int known_low_bits(IntFacts facts) {
    uint64_t unknown = ~(facts.zeros | facts.ones);
    return unknown ? __builtin_ctzll(unknown) : 64;
}

// Facts that contradict each other belong to code that never runs. Nothing is then claimed.
static IntFacts tightened(IntFacts facts) {
    int width = facts.width;
    uint64_t sign = 1ULL << (width - 1);
    uint64_t unknown = zero_extend(~(facts.zeros | facts.ones), width);
    WideBound low = max64(facts.low, sign_extend(facts.ones | (unknown & sign), width));
    WideBound high = min64(facts.high, sign_extend(facts.ones | (unknown & ~sign), width));

    uint64_t fixed = low_mask(known_low_bits(facts));
    low += (facts.ones - (uint64_t)low) & fixed;
    high -= ((uint64_t)high - facts.ones) & fixed;
    if (low > high) return facts_any(width);

    uint64_t differing = (uint64_t)low ^ (uint64_t)high;
    uint64_t shared = zero_extend(differing ? ~low_mask(log2_floor(differing) + 1) : UINT64_MAX, width);
    uint64_t zeros = facts.zeros | (~(uint64_t)low & shared);
    uint64_t ones = facts.ones | ((uint64_t)low & shared);
    return zeros & ones ? facts_any(width) : (IntFacts){width, zeros, ones, (int64_t)low, (int64_t)high};
}

// A range that the width cannot hold has wrapped, and says nothing.
static IntFacts facts_from(uint64_t zeros, uint64_t ones, WideBound low, WideBound high, int width) {
    IntFacts facts = facts_any(width);
    facts.zeros = zero_extend(zeros, width);
    facts.ones = zero_extend(ones, width);
    if (low >= facts.low && high <= facts.high) {
        facts.low = (int64_t)low;
        facts.high = (int64_t)high;
    }
    return tightened(facts);
}

IntFacts facts_between(int64_t low, int64_t high, int width) { return facts_from(0, 0, low, high, width); }
IntFacts facts_of_bits(uint64_t zeros, uint64_t ones, int width) {
    return facts_from(zeros, ones, INT64_MIN, INT64_MAX, width);
}

IntFacts facts_either(IntFacts a, IntFacts b) {
    return (IntFacts){a.width, a.zeros & b.zeros, a.ones & b.ones, min64(a.low, b.low), max64(a.high, b.high)};
}

IntFacts facts_both(IntFacts a, IntFacts b) {
    if ((a.zeros | b.zeros) & (a.ones | b.ones)) return facts_any(a.width);
    return facts_from(a.zeros | b.zeros, a.ones | b.ones, max64(a.low, b.low), min64(a.high, b.high), a.width);
}

static bool has_one_sign(IntFacts facts) { return facts.low >= 0 || facts.high < 0; }

// The range without a sign.
static uint64_t least(IntFacts facts) {
    return has_one_sign(facts) ? zero_extend((uint64_t)facts.low, facts.width) : facts.ones;
}
static uint64_t most(IntFacts facts) {
    return zero_extend(has_one_sign(facts) ? (uint64_t)facts.high : ~facts.zeros, facts.width);
}

IntFacts facts_extended(IntFacts facts, int width, bool is_signed) {
    if (width == facts.width) return facts;
    if (is_signed) return facts_from(facts.zeros, facts.ones, facts.low, facts.high, width);
    return facts_from(facts.zeros | ~low_mask(facts.width), facts.ones, least(facts), most(facts), width);
}

IntFacts facts_of_part(IntFacts facts, int at, int width) {
    if (width == facts.width) return facts;
    return facts_from(facts.zeros >> at, facts.ones >> at, facts.low >> at, facts.high >> at, width);
}

// The low bits of a sum, difference or product follow from as many low bits of the operands.
static IntFacts with_low_bits(uint64_t bits, int count, WideBound low, WideBound high, int width) {
    return facts_from(~bits & low_mask(count), bits & low_mask(count), low, high, width);
}

static int known_in_both(IntFacts a, IntFacts b) { return (int)min64(known_low_bits(a), known_low_bits(b)); }

IntFacts facts_add(IntFacts a, IntFacts b) {
    return with_low_bits(a.ones + b.ones, known_in_both(a, b), (WideBound)a.low + b.low, (WideBound)a.high + b.high,
                         a.width);
}

IntFacts facts_sub(IntFacts a, IntFacts b) {
    return with_low_bits(a.ones - b.ones, known_in_both(a, b), (WideBound)a.low - b.high, (WideBound)a.high - b.low,
                         a.width);
}

static int low_zeros(IntFacts facts) { return ~facts.zeros ? __builtin_ctzll(~facts.zeros) : 64; }

IntFacts facts_mul(IntFacts a, IntFacts b) {
    WideBound corners[] = {(WideBound)a.low * b.low, (WideBound)a.low * b.high, (WideBound)a.high * b.low,
                           (WideBound)a.high * b.high};
    WideBound low = corners[0];
    WideBound high = corners[0];
    for (int i = 1; i < COUNT_OF(corners); i++) {
        if (corners[i] < low) low = corners[i];
        if (corners[i] > high) high = corners[i];
    }
    int known = (int)max64(known_in_both(a, b), low_zeros(a) + low_zeros(b));
    return with_low_bits(a.ones * b.ones, known, low, high, a.width);
}

IntFacts facts_sdiv(IntFacts a, IntFacts b) {
    if (b.low <= 0) return facts_any(a.width);
    return facts_between(min64(a.low / b.low, a.low / b.high), max64(a.high / b.low, a.high / b.high), a.width);
}

IntFacts facts_udiv(IntFacts a, IntFacts b) {
    if (!least(b)) return facts_any(a.width);
    return facts_from(0, 0, least(a) / most(b), most(a) / least(b), a.width);
}

// Clearing bits makes no number greater, but for one that loses its sign.
IntFacts facts_and(IntFacts a, IntFacts b) {
    IntFacts facts = facts_of_bits(a.zeros | b.zeros, a.ones & b.ones, a.width);
    if (a.low >= 0) facts = facts_both(facts, facts_between(0, a.high, a.width));
    if (b.low >= 0) facts = facts_both(facts, facts_between(0, b.high, a.width));
    return facts;
}

// The fewest bits that hold it with a sign.
static int signed_width(IntFacts facts) {
    uint64_t magnitude = (uint64_t)max64(~facts.low, facts.high);
    return magnitude ? log2_floor(magnitude) + 2 : 1;
}

// Where both operands only repeat their signs, so does the result.
static IntFacts of_bitwise(uint64_t zeros, uint64_t ones, IntFacts a, IntFacts b) {
    IntFacts room = facts_any((int)max64(signed_width(a), signed_width(b)));
    return facts_from(zeros, ones, room.low, room.high, a.width);
}

IntFacts facts_or(IntFacts a, IntFacts b) { return of_bitwise(a.zeros & b.zeros, a.ones | b.ones, a, b); }

IntFacts facts_xor(IntFacts a, IntFacts b) {
    return of_bitwise((a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros), a, b);
}

static bool is_a_distance(IntFacts facts) { return facts.low >= 0 && facts.high < facts.width; }

static IntFacts shifted_left(IntFacts a, int by) {
    WideBound factor = (WideBound)1 << by;
    return facts_from(a.zeros << by | low_mask(by), a.ones << by, a.low * factor, a.high * factor, a.width);
}

static IntFacts shifted_right(IntFacts a, int by, bool is_signed) {
    return facts_extended(facts_of_part(a, by, a.width - by), a.width, is_signed);
}

IntFacts facts_shl(IntFacts a, IntFacts b) {
    if (!is_a_distance(b)) return facts_any(a.width);
    IntFacts facts = shifted_left(a, (int)b.low);
    for (int by = (int)b.low + 1; by <= b.high; by++) facts = facts_either(facts, shifted_left(a, by));
    return facts;
}

static IntFacts of_right_shift(IntFacts a, IntFacts b, bool is_signed) {
    if (!is_a_distance(b)) return facts_any(a.width);
    IntFacts facts = shifted_right(a, (int)b.low, is_signed);
    for (int by = (int)b.low + 1; by <= b.high; by++) facts = facts_either(facts, shifted_right(a, by, is_signed));
    return facts;
}

IntFacts facts_lshr(IntFacts a, IntFacts b) { return of_right_shift(a, b, false); }
IntFacts facts_ashr(IntFacts a, IntFacts b) { return of_right_shift(a, b, true); }

// Of a result that is one of the operands, and lies in this range.
static IntFacts one_of(IntFacts a, IntFacts b, WideBound low, WideBound high) {
    return facts_both(facts_either(a, b), facts_from(0, 0, low, high, a.width));
}

IntFacts facts_smin(IntFacts a, IntFacts b) { return one_of(a, b, min64(a.low, b.low), min64(a.high, b.high)); }
IntFacts facts_smax(IntFacts a, IntFacts b) { return one_of(a, b, max64(a.low, b.low), max64(a.high, b.high)); }
IntFacts facts_umin(IntFacts a, IntFacts b) { return one_of(a, b, 0, most(a) < most(b) ? most(a) : most(b)); }
IntFacts facts_umax(IntFacts a, IntFacts b) { return facts_either(a, b); }
