// What differs between operating systems and their formats of object files. Each is one row.
#pragma once

#include "aarch64/features.h"
#include "lir/lir.h"

// What an assembler wants around a name.
typedef struct {
    const char *before, *after;
} A64Around;

// An address is made in two steps: that of its page, and then the offset in the page.
typedef struct {
    A64Around page, offset;
} A64Addressing;

// Directives that are followed by a symbol's name. NULL where the format needs none.
typedef struct {
    const char *weak_definition[2]; // one or two
    const char *weak_reference;
    const char *hidden, *protected;
    const char *sve_convention;
    const char *zeros; // which also defines it, with its size and alignment
} A64Directives;

// How a program asks whether its machine has a feature: by a name, or else for the bits of a mask in a numbered entry.
typedef struct {
    const char *name;
    int entry;
    unsigned mask;
} A64FeatureTest;

typedef struct {
    // The machine.
    const char *default_cpu;             // the least that it may have
    const char *feature_function;        // of the C library
    const A64FeatureTest *feature_tests; // by the feature's bit

    // Calls.
    bool packs_stack_arguments;   // each takes its own size, rather than 8 bytes at least
    bool has_unnamed_on_stack;    // those of a variadic call, even if registers are left
    bool extends_narrow_integers; // the sender does, to 32 bits, and the receiver may rely on that
    bool protects_branches;       // functions have landing pads, and sign a return address that they store

    // Names.
    const char *symbol_prefix;    // before the name that C has
    const char *generated_prefix; // before the name of data that the compiler made
    const char *label_prefix, *literal_prefix;
    bool is_preprocessed; // its assembly, so that a name may be taken for a macro

    // Addresses.
    A64Addressing direct;
    A64Addressing through_table; // of addresses, which the dynamic linker fills in
    bool public_may_be_replaced; // by another object's definition, so that even we reach it through that table
    int64_t max_alignment;       // 0 if the loader honours any

    // The object file.
    A64Directives directives;
    bool has_types_and_sizes; // of symbols
    const char *code_section, *data_section, *constant_section, *literal_section;
    A64Around named_code_section;
    bool has_segments; // so a section's name is "segment,section"
    const char *end_of_file;
} A64Platform;

extern const A64Platform a64_elf, a64_macos, a64_ios;

// For a name such as aarch64-linux-gnu or arm64-apple-macos14. NULL if we have no row for it.
const A64Platform *a64_platform_of_triple(const char *triple);

// Apple's on a Mac, and else ELF.
const A64Platform *a64_default_platform(void);

static inline unsigned features_of_every_machine(const A64Platform *platform) {
    return a64_cpu_named(platform->default_cpu)->features;
}

// host.c. False if this machine is no AArch64 under Linux or macOS.
bool a64_host_cpu(A64Cpu *cpu);

// Whether the symbol's address is loaded from the linker's table, rather than worked out from the code's own.
bool is_reached_through_table(const A64Platform *platform, const LirSymbol *symbol);
