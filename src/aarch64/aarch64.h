// The AArch64 back end: GNU-syntax ELF assembly for a module, and the C header that declares its functions.
#pragma once

#include "aarch64/features.h"
#include "aarch64/platforms.h"
#include "support/buffer.h"

typedef struct {
    FeatureChoice features;
    const A64Platform *platform;
    bool bare_pointers, debug_lines;
    bool checks_allocator; // with few registers allowed, so that spilling is the common case
    bool checks_facts;
    const char *symbol_suffix; // or NULL
    Buffer *trace, *stats;     // take the low IR after each step, and counts, unless they are NULL
} A64Options;

// What cannot be compiled leaves through the context's diagnostics.
void a64_write_assembly(Context *ctx, Op *module, const A64Options *options, Buffer *out);
void a64_write_header(Context *ctx, Op *module, const A64Options *options, Buffer *out);
