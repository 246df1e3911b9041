// The known bits and the range of a value of the low IR. Anyone may ask, at any time: lowering, a fold, a pass.
//
//   %a = load                lir_facts(fn, %b, 0, 8)    is   0 to 15
//   %b = and %a, 15
//
// An answer is worked out when it is first wanted, from the rows of opcodes.c, and then kept. It holds wherever the
// value is, so moving an instruction never makes it false. What holds only in some place is in sums.h.
#pragma once

#include "lir/lir.h"

// Of the `width` bits from bit `at`. In a scalable register, they are those of every 16 bytes.
IntFacts lir_facts(const LirFunction *fn, LirValue value, int at, int width);

static inline IntFacts lir_word_facts(const LirFunction *fn, LirValue word) { return lir_facts(fn, word, 0, 64); }

// What is true of the lanes when a value is read as `type`. Lanes that come from undefined bytes are left out.
LirLaneFacts lir_lane_facts(const LirFunction *fn, LirValue value, LirType type);

// What is true of every one of them.
IntFacts lir_facts_of_all(const LirFunction *fn, LirValue value, LirType type);

// Gives a parameter, or a LIR_SAME, facts that its maker vouches for.
void lir_promise(LirFunction *fn, LirValue value, IntFacts facts);
