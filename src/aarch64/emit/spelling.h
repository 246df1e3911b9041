// How instructions are written.
#pragma once

#include "lir/regalloc/allocation.h"

// Fills in the text of the instruction's row, with the registers of `step`.
void put_instruction(Buffer *out, const LirInst *inst, Step step);

const char *condition_name(int condition);
