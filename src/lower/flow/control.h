// Regions, with any control flow.
#pragma once

#include "lower/flow/blocks.h"

// Lowers a function's body, or with a label for what it yields, an scf.execute_region's.
void lower_region(Lowering *l, const Region *region, Vals arguments, Label *yield);
