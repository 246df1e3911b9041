// How long a buffer on the stack may be used.
#pragma once

#include "lower/lowering.h"

// Whether a loop around the op that makes this memref may carry it, or a view of it, into its next trip.
// If not, each trip can use the same memory.
bool may_outlive_its_trip(Lowering *l, const Value *memref);

// Whether a new buffer is only read, written and freed, right here. Then nothing can tell where it lies.
bool never_escapes(const Value *memref);
