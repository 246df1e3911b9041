// A word, which is a scalar i64, as a sum of multiples of other words. That shows how two of them are related:
//
//   %a = add %n, -3
//   %b = shl %i, 2            %c  is  %n - 4 * %i - 3
//   %c = sub %a, %b
//
// Sums wrap as words do. Lowering may also assume a range for one, such as n - i >= 4 in a loop's whole trips. The
// builder folds by that until lowering takes it back.
#pragma once

#include "lir/builder.h"

// Addresses of four dimensions have this many; a longer sum keeps some of its parts whole.
enum { MAX_TERMS = 6 };

typedef struct {
    LirValue value;
    uint64_t factor;
} LirTerm;

typedef struct {
    uint64_t constant;
    int count;
    LirTerm terms[MAX_TERMS]; // of different values, and none with a factor of zero
} LirSum;

LirSum lir_sum_of(const LirFunction *fn, LirValue word);

// sum += factor * other. False if that has too many terms.
bool lir_add_sum(LirSum *sum, uint64_t factor, const LirSum *other);

// The factor of a value in a sum, which may be 0.
uint64_t lir_factor_in(const LirSum *sum, LirValue value);

LirValue lir_emit_sum(LirBuilder *b, const LirSum *sum);

// Takes the word to lie in this range in all that is emitted from now on. It ends when `b->assumed` is set back.
void lir_assume(LirBuilder *b, LirValue word, int64_t low, int64_t high);

// What is known of a word, or of `left` - `right`, where the builder now is.
IntFacts lir_facts_here(const LirBuilder *b, LirValue word);
IntFacts lir_difference_here(const LirBuilder *b, LirValue left, LirValue right);
