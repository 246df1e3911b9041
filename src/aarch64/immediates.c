#include "aarch64/immediates.h"

uint64_t repeated_bits(uint64_t value, int bits) {
    value = zero_extend(value, bits);
    for (; bits < 64; bits *= 2) value |= value << bits;
    return value;
}

bool is_add_immediate(uint64_t value) { return !(value & ~0xfffULL) || !(value & ~0xfff000ULL); }

bool is_logical_immediate(uint64_t value, int bits) {
    value = repeated_bits(value, bits);
    int element = 2;
    while (repeated_bits(value, element) != value) element *= 2;

    // Going round the element, one run has two ends.
    uint64_t rotated = value >> 1 | value << 63;
    uint64_t ends = zero_extend(value ^ rotated, element);
    return __builtin_popcountll(ends) == 2;
}
