#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t pick(uint64_t *state, size_t count) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % count;
}

void require(bool holds, const char *problem, FuzzOutput text) {
    if (holds) return;
    fprintf(stderr, "%s:\n%.*s\n", problem, (int)text.size, text.bytes);
    abort();
}

void note(void *is_unexpected, const VrwDiagnostic *diagnostic) {
    // A warning may be about the options, and a note about a location that is only a name.
    if (diagnostic->severity != VRW_SEVERITY_ERROR && !diagnostic->line) return;
    if (*(bool *)is_unexpected || !diagnostic->line)
        fprintf(stderr, "%d:%d: %s\n", diagnostic->line, diagnostic->column, diagnostic->message);
    require(diagnostic->line, "a diagnostic has no location", (FuzzOutput){"", 0});
}

static bool append(void *user, const char *bytes, size_t size) {
    FuzzOutput *output = user;
    if (size > output->capacity - output->size) {
        output->capacity = 2 * (output->size + size); // ASan's realloc always copies
        output->bytes = realloc(output->bytes, output->capacity);
        if (!output->bytes) abort();
    }
    memcpy(output->bytes + output->size, bytes, size);
    output->size += size;
    return true;
}

FuzzOutput printed(VrwCompiler *compiler, const char *format, const char *is_generic) {
    FuzzOutput output = {0};
    vrw_set_option(compiler, "mlir-print-op-generic", is_generic);
    require(vrw_emit(compiler, format, append, &output) == VRW_OK, "a module does not print", (FuzzOutput){"", 0});
    return output;
}
