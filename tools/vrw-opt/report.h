// Diagnostics on standard error, in colour if that is a terminal.
#pragma once

#include "support/base.h"
#include "vrw/vrw.h"

const char *severity_name(VrwSeverity severity);
void print_diagnostic(const VrwDiagnostic *diagnostic);

// These print a diagnostic that is not about the input's text. `quit` prints an error, and ends the program.
void report(VrwSeverity severity, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void quit(VrwStatus status, const char *format, ...) PRINTF_LIKE(2);

// Its argument, unless that is the NULL of a failed allocation.
void *allocated(void *memory);
