// The AArch64 back end: GNU-syntax assembly for a module, and the C header that declares its functions.
#pragma once

#include "aarch64/features.h"
#include "aarch64/platforms.h"
#include "support/buffer.h"

// The module as one CPU gets it. Unless the choice is left to run time there is one, which has no names.
typedef struct {
    Op *module;
    FeatureChoice features;
    const char *cpu; // as the user wrote it
    const char *tag; // the same as a C identifier, which its functions have after their names and a dot
} A64Version;
typedef Span(const A64Version) A64Versions;

typedef struct {
    const A64Platform *platform;
    bool bare_pointers, debug_lines;
    bool checks_allocator; // with few registers allowed, so that spilling is the common case
    bool checks_facts;
    const char *symbol_suffix; // or NULL
    Buffer *trace, *stats;     // take the low IR after each step, and counts, unless they are NULL
} A64Options;

// What cannot be compiled leaves through the context's diagnostics.
void a64_write_assembly(Context *ctx, A64Versions versions, const A64Options *options, Buffer *out);
void a64_write_header(Context *ctx, Op *module, const A64Options *options, Buffer *out);
