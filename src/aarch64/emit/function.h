// The assembly of one function whose registers have been allocated.
#pragma once

#include "lir/regalloc/allocation.h"

// `number` tells its labels from those of other functions.
void put_function(Buffer *out, const LirFunction *fn, const Allocation *allocation, int number, bool debug_lines);
