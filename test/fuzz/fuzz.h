// What the libFuzzer targets share.
#pragma once

#include <stdint.h>

#include <vrw/vrw.h>

typedef struct {
    char *bytes; // from malloc
    size_t size, capacity;
} FuzzOutput;

// A random number below `count`.
size_t pick(uint64_t *state, size_t count);

// Unless it holds, shows the problem and the text, and aborts.
void require(bool holds, const char *problem, FuzzOutput text);

// A VrwDiagnosticFn that requires a location. `is_unexpected` points to a bool that says whether to show it.
void note(void *is_unexpected, const VrwDiagnostic *diagnostic);

// Requires that the module prints.
FuzzOutput printed(VrwCompiler *compiler, const char *format, const char *is_generic);

// Writes the module in `text` with a few other operands, and gives its size: 0 if it was not valid.
size_t change_operands(uint64_t *state, const char *text, size_t size, uint8_t *result, size_t max_size);

// Each target has its own. The mutator tries again, for a while, until this is true.
bool is_worth_trying(const uint8_t *data, size_t size);
