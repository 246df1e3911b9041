// What the last few ops that made an integer show about it, for the rewrites. Lowering asks the low IR instead.
#pragma once

#include "ir/op.h"
#include "support/facts.h"

// Of every lane of a value whose elements are integers of 1 to 64 bits.
IntFacts facts_of_value(const Value *value);
