// Conditions under which memory does not overlap. Each is a constant where that is known, false where no test could
// show it, and else a few comparisons of addresses.
#pragma once

#include "lower/memory/partial.h"

// Makes an argument or a global an object of its own that may overlap others, so that objects_are_apart can test it.
void make_part_of_common(Lowering *l, Val memref);

// The object of a view that may reach past the elements of its source.
static inline int unbounded_object(int object) { return object >= FIRST_COMMON_PART ? COMMON_OBJECT : object; }

LirValue objects_are_apart(Lowering *l, int a, int b);
LirValue tiles_are_apart(Lowering *l, const Tile *a, const Tile *b);

// That no two lanes of a tile share a byte, as they do if a stride is zero.
LirValue has_distinct_lanes(Lowering *l, const Tile *tile);
