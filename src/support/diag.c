// Finds a diagnostic's line and column, and hands it to the handler.
#include "support/diag.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/arena.h"

void diag_set_source(Diag *diag, const char *file_name, Text source, int first_line) {
    diag->file_name = file_name;
    diag->source = source;
    diag->first_line = first_line;
    memset(&diag->line_ends, 0, sizeof diag->line_ends);
    memset(&diag->origins, 0, sizeof diag->origins);
    memset(&diag->origin_files, 0, sizeof diag->origin_files);
    diag->has_origins_in_order = false;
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

static int compare_with_origin(const void *key, const void *item) {
    Loc loc = *(const Loc *)key, other = ((const SourceOrigin *)item)->loc;
    return (loc > other) - (loc < other);
}

const SourceOrigin *diag_origin(const Diag *diag, Loc loc) {
    if (!diag->has_origins_in_order) return NULL;
    return bsearch(&loc, diag->origins.at, (size_t)diag->origins.count, sizeof(SourceOrigin), compare_with_origin);
}

enum { INPUT_FILE = 1, FIRST_ORIGIN_FILE };

DebugLine diag_debug_line(Diag *diag, Loc loc) {
    const SourceOrigin *origin = diag_origin(diag, loc);
    if (origin && origin->line) return (DebugLine){FIRST_ORIGIN_FILE + origin->file, origin->line, origin->column};
    Position position = diag_position(diag, loc);
    return (DebugLine){INPUT_FILE, position.line, position.column};
}

Text diag_file_name(const Diag *diag, int file) {
    return file == INPUT_FILE ? text_of(diag->file_name) : diag->origin_files.at[file - FIRST_ORIGIN_FILE];
}

static void note_origin(Diag *diag, const SourceOrigin *origin) {
    char message[256] = "it comes from here";
    if (origin->name.count) snprintf(message, sizeof message, "it comes from \"%.*s\"", TEXT_ARG(origin->name));
    Position position = {origin->line, origin->column};
    if (origin->line) position.file_name = diag->origin_files.at[origin->file].at;
    if (origin->line || origin->name.count) diag->handler(diag->user, SEVERITY_NOTE, position, message);
}

void diag_vreport(Diag *diag, Severity severity, Loc loc, const char *format, va_list args) {
    char message[4096]; // on the stack, as lack of memory must be reported too
    vsnprintf(message, sizeof message, format, args);
    diag->error_count += severity == SEVERITY_ERROR;
    if (!diag->handler) return;
    diag->handler(diag->user, severity, diag_position(diag, loc), message);
    const SourceOrigin *origin = severity == SEVERITY_NOTE ? NULL : diag_origin(diag, loc);
    if (origin) note_origin(diag, origin);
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
