// What differs between operating systems and their formats of object files. Each is one row.
#pragma once

#include "lir/lir.h"

// What an assembler wants around a symbol's name, for one part of its address.
typedef struct {
    const char *before, *after;
} A64Relocation;

// An address is made in two steps: that of its page, and then the offset in the page.
typedef struct {
    A64Relocation page, offset;
} A64Addressing;

typedef struct {
    const char *symbol_prefix;    // before the name that C has
    const char *generated_prefix; // before the name of data that the compiler made
    const char *label_prefix;

    A64Addressing direct;
    A64Addressing through_table; // of addresses, which the dynamic linker fills in
    bool public_may_be_replaced; // by another object's definition, so that even we reach it through that table

    const char *code_section, *data_section, *constant_section, *literal_section;
    const char *end_of_file;
} A64Platform;

extern const A64Platform a64_elf;

// Whether the symbol's address is loaded from the linker's table, rather than worked out from the code's own.
bool is_reached_through_table(const A64Platform *platform, const LirSymbol *symbol);
