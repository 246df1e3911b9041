// The directives that define a symbol, and tell the linker about it.
#pragma once

#include "lir/lir.h"

// The symbol's name between two strings.
void put_symbol_directive(Buffer *out, const char *directive, const LirSymbol *symbol, const char *rest);

// Who sees a public symbol, whether it is defined here or not.
void put_binding(Buffer *out, const LirSymbol *symbol);

// Its binding, its type and its label.
void put_definition(Buffer *out, const LirSymbol *symbol);

// A whole global or string, in the section that suits it.
void put_data(Buffer *out, const LirSymbol *symbol);
