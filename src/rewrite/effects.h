// What rewrites may assume about an op.
#pragma once

#include "ir/op_def.h"

enum { ALL_EFFECTS = READS | WRITES | ALLOCATES };

// The READS, WRITES and ALLOCATES of an op. One that may do anything has all three. One with RECURSIVE_EFFECTS has
// those of the ops in its regions too, which the caller adds: it can remember them, so that a nest is not walked at
// each level.
unsigned op_own_effects(const Op *op);

// Whether nothing refers to the op. Unless it writes, nothing would miss it then.
bool op_is_unused(const Op *op);

// Whether a value of the region is used before its definition, as a graph region allows. Such a value may depend on
// itself, and so rewrites leave the region alone.
bool region_has_forward_use(const Region *region);
