// Lanes of which only some bits are defined, as when a field is written into memory that never was:
//
//   old = load        ????????
//   old & 0xf0        ????0000
//   ... | 0x05        ????0101
//
// Such a lane is UNDEFINED, and its `bits` say nothing where it is. It has no room for a mask of the others, so the
// machine numbers the masks that occur. Code that knows nothing of this passes the doubt on without the number, and
// so makes the whole of its result undefined.
#pragma once

#include "interp/machine.h"

// All ones for an ordinary lane, and none for poison.
uint64_t defined_bits(const Machine *m, LaneValue lane);

// `lane` with just these of its `width` bits defined. Poison stays poison.
LaneValue with_defined_bits(Machine *m, LaneValue lane, uint64_t defined, int width);
