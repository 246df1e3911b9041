// Finds a diagnostic's line and column, and hands it to the handler.
#include "support/diag.h"

#include <stdio.h>

#include "support/arena.h"

void diag_set_source(Diag *diag, const char *file_name, Text source, int first_line) {
    diag->file_name = file_name;
    diag->source = source;
    diag->first_line = first_line;
    diag->line_ends.count = 0;
}

// The source is scanned once, however many look-ups there are and in whatever order.
static void find_lines_through(Diag *diag, int offset) {
    Text source = diag->source;
    int end = diag->line_ends.count ? array_last(&diag->line_ends) : -1;
    while (end < offset) {
        const char *newline = memchr(source.at + end + 1, '\n', (size_t)(source.count - end - 1));
        end = newline ? (int)(newline - source.at) : source.count;
        array_push(diag->arena, &diag->line_ends, end);
    }
}

static int lines_before(const Diag *diag, int offset) {
    int low = 0, high = diag->line_ends.count - 1;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (diag->line_ends.at[middle] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Position diag_position(Diag *diag, Loc loc) {
    if (loc == NO_LOC) return (Position){0};
    int offset = (int)min64(loc, diag->source.count);
    find_lines_through(diag, offset);

    int index = lines_before(diag, offset);
    int start = index ? diag->line_ends.at[index - 1] + 1 : 0;
    Text line = {diag->source.at + start, diag->line_ends.at[index] - start};
    if (line.count && line.at[line.count - 1] == '\r') line.count--;
    return (Position){diag->first_line + index, offset - start + 1, line};
}

void diag_vreport(Diag *diag, Severity severity, Loc loc, const char *format, va_list args) {
    char message[4096]; // on the stack, as lack of memory must be reported too
    vsnprintf(message, sizeof message, format, args);
    diag->error_count += severity == SEVERITY_ERROR;
    if (diag->handler) diag->handler(diag->user, severity, diag_position(diag, loc), message);
}

void diag_report(Diag *diag, Severity severity, Loc loc, const char *format, ...) {
    va_list args;
    va_start(args, format);
    diag_vreport(diag, severity, loc, format, args);
    va_end(args);
}

void diag_fail(Diag *diag, Loc loc, const char *format, ...) {
    va_list args;
    va_start(args, format);
    diag_vreport(diag, SEVERITY_ERROR, loc, format, args);
    va_end(args);
    diag_give_up(diag);
}

void diag_give_up(Diag *diag) { longjmp(*diag->exit, 1); }
