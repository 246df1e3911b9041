// Scheduling: putting each block's instructions in a better order.
//
// Any core gains if a block fits in the registers, as none can undo a spill. A core that does not reorder also needs
// other work between each result and its use.
#pragma once

#include "lir/regalloc/liveness.h"

// copies.c. Comes before liveness.
void lir_add_copies(LirFunction *fn, const LirMachine *machine);

// If it returns true, `live` no longer holds.
bool lir_schedule(LirFunction *fn, const LirMachine *machine, const Liveness *live);
