// How symbols and strings are written.
#pragma once

#include "aarch64/platforms.h"

bool is_c_identifier(Text name);

// Whether a declaration of this name in our header would not compile, in C or in C++.
bool is_reserved_in_c(Arena *arena, const char *name);

// A parameter must also keep clear of the C library's macros, whose headers the user may include first.
bool is_unfit_for_parameter(Arena *arena, const char *name);

// Leaves unless the platform's assemblers can spell the symbol's name and section, and its loader can align it.
void check_symbol(Diag *diag, const A64Platform *platform, const LirSymbol *symbol);

// Whether an assembler might read it, in an instruction, as a register or a shift.
bool may_be_a_keyword(Text name);

// In double quotes, with escapes.
void put_quoted_bytes(Buffer *out, Text bytes);
