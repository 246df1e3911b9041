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
    const char *file_name; // NULL for the input
} Position;

// Where the op or argument at a place of our input says that it comes from, by the `loc(...)` that is written after it.
typedef struct {
    Loc loc, written;
    int file, line, column; // of its first position; line 0 if it has none
    Text name;              // its first, if it has one
} SourceOrigin;

// A line for debuggers: in the input, which is file 1, or in one of the origins' files, which follow it.
typedef struct {
    int file, line, column;
} DebugLine;

typedef struct Diag {
    const char *file_name;
    Text source;
    int first_line; // the number of the source's first line, as it may be one piece of a file
    struct {
        SourceOrigin *at;
        int count, capacity;
    } origins; // by `loc`, once the source has been read
    struct {
        Text *at;
        int count, capacity;
    } origin_files;
    bool has_origins_in_order;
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

// NULL if nothing was written there.
const SourceOrigin *diag_origin(const Diag *diag, Loc loc);

DebugLine diag_debug_line(Diag *diag, Loc loc);
static inline int diag_file_count(const Diag *diag) { return 1 + diag->origin_files.count; }
Text diag_file_name(const Diag *diag, int file);

// Messages are cut short at about 4,000 bytes. One about an op that has an origin is followed by a note of that.
void diag_report(Diag *diag, Severity severity, Loc loc, const char *format, ...) PRINTF_LIKE(4);
void diag_vreport(Diag *diag, Severity severity, Loc loc, const char *format, va_list args);

_Noreturn void diag_fail(Diag *diag, Loc loc, const char *format, ...) PRINTF_LIKE(3);

// Leaves after errors that have already been reported.
_Noreturn void diag_give_up(Diag *diag);
