// Where assembly goes, and what its spelling depends on.
#pragma once

#include "aarch64/code/code.h"

typedef struct {
    Buffer *out;
    const A64Platform *platform;
    bool debug_lines;
    int function_number; // of the one at hand, which tells its labels from those of the others
    const char *version; // the tag of the one at hand, or NULL
} A64Output;

// Whether each version of the module has its own. They share the user's data.
static inline bool has_versions(const LirSymbol *symbol) {
    return symbol->is_defined && (symbol->is_function || symbol->is_generated);
}

// function.c
void put_code_section(const A64Output *output, const LirSymbol *function);
void put_function(const A64Output *output, const A64Code *code);
void put_label(const A64Output *output, int label);
void put_literal_label(const A64Output *output, int literal);

// spelling.c. Fills in the text of the instruction's row.
void put_instruction(const A64Output *output, const A64Inst *inst);

// symbols.c. In a label or a directive; as an address in an instruction; and as what an instruction calls.
void put_symbol(const A64Output *output, const LirSymbol *symbol);
void put_symbol_operand(const A64Output *output, const LirSymbol *symbol);
void put_callee(const A64Output *output, const LirSymbol *symbol);

// What the assembler must know of a symbol before any function uses it. For data, that is all of it.
void put_declaration(const A64Output *output, const LirSymbol *symbol);
void put_sve_convention(const A64Output *output, const LirSymbol *function);

// What goes before a symbol's bytes, which is its binding, its type and its label; and what goes after them.
void put_definition(const A64Output *output, const LirSymbol *symbol);
void put_size(const A64Output *output, const LirSymbol *symbol);
