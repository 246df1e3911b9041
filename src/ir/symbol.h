// Symbols: the ops that a symbol table, such as a module, holds by name.
#pragma once

#include "ir/op.h"

// An index of the tables that have been searched. It starts as {arena}, and holds until a symbol is added or erased.
typedef struct {
    Arena *arena;
    Table entries;
} Symbols;

// The op that `reference` names, as seen from `from`; NULL if there is none.
Op *symbol_lookup(Symbols *symbols, const Op *from, const Attr *reference);

// The first op of this name that stands directly in `table`; NULL if there is none.
Op *symbol_in(Symbols *symbols, const Op *table, Text name);

// The first op in `table` that has the name of an earlier one; NULL if there is none.
Op *symbol_redefinition(Symbols *symbols, const Op *table);

// Its `sym_name`; no text if the op is no symbol.
Text symbol_name(const Op *op);

static inline bool symbol_is_public(const Op *op) {
    const Attr *visibility = op_attr(op, "sym_visibility");
    return !visibility || text_is(visibility->text, "public");
}
