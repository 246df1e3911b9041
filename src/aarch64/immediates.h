// Which constants fit in an instruction.
#pragma once

#include "support/base.h"

// The low `bits` bits of a value, over and over.
uint64_t repeated_bits(uint64_t value, int bits);

// For add, sub and cmp: 12 bits, which may be shifted left by 12.
bool is_add_immediate(uint64_t value);

// For and, orr and eor on `bits` bits: one run of ones, rotated within an element that repeats, such as 0x0f0f0f0f.
bool is_logical_immediate(uint64_t value, int bits);
