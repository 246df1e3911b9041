// Scheduling for registers, not for latency: the cores that matter reorder for themselves.
#pragma once

#include "lir/regalloc/liveness.h"

// Reorders the blocks that need more registers than there are. If it returns true, `live` no longer holds.
bool lir_schedule(LirFunction *fn, const Machine *machine, const Liveness *live);
