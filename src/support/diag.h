// Diagnostics, and the one way out: an error that cannot be returned is reported and then jumps to `exit`.
// Arenas own all memory, so the jump leaks nothing.
#pragma once

#include <setjmp.h>
#include <stdarg.h>

#include "support/base.h"

// A byte offset into the source text.
typedef uint32_t Loc;
#define NO_LOC UINT32_MAX

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_REMARK, SEVERITY_NOTE } Severity;

// Lines and columns count from 1. Line 0 stands for NO_LOC.
typedef struct {
    int line, column;
    Text source_line;
} Position;

typedef struct Diag {
    const char *file_name;
    Text source;
    int first_line; // the number of the source's first line, as it may be one piece of a file
    void (*handler)(void *user, Severity severity, Position position, const char *message);
    void *user;
    int error_count;
    bool wants_remarks; // about the code that is generated
    jmp_buf *exit;
    struct Arena *arena; // for `line_ends`
    struct {
        int *at, count, capacity;
    } line_ends; // as far as look-ups have gone: the offset of each newline, and at last the source's size
} Diag;

void diag_set_source(Diag *diag, const char *file_name, Text source, int first_line);
Position diag_position(Diag *diag, Loc loc);

// Messages are cut short at about 4,000 bytes.
void diag_report(Diag *diag, Severity severity, Loc loc, const char *format, ...) PRINTF_LIKE(4);
void diag_vreport(Diag *diag, Severity severity, Loc loc, const char *format, va_list args);

_Noreturn void diag_fail(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3);

// Leaves after errors that have already been reported.
_Noreturn void diag_give_up(Diag *diag);
