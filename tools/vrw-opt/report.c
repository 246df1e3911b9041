#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "descriptors.h"

static const struct {
    const char *name, *color;
} severities[] = {
    [VRW_SEVERITY_ERROR] = {"error", "\033[1;31m"},
    [VRW_SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [VRW_SEVERITY_REMARK] = {"remark", "\033[1;34m"},
    [VRW_SEVERITY_NOTE] = {"note", "\033[1;36m"},
};

#define BOLD "\033[0;1m"
#define GREEN "\033[1;32m"
#define PLAIN "\033[0m"

const char *severity_name(VrwSeverity severity) { return severities[severity].name; }

static bool wants_color(void) {
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(no_color && *no_color) && !(terminal && !strcmp(terminal, "dumb")) && isatty(STDERR_FILENO);
}

// A diagnostic is gathered here and written in one piece. stdio would lose what a non-blocking pipe does not take.
static struct {
    char bytes[16384];
    size_t count;
} pending;

static void flush_pending(void) {
    write_all(STDERR_FILENO, pending.bytes, pending.count); // a failure has nowhere to be told
    pending.count = 0;
}

static void print_char(char byte) {
    if (pending.count == sizeof pending.bytes) flush_pending();
    pending.bytes[pending.count++] = byte;
}

static void print(const char *string) {
    while (*string) print_char(*string++);
}

static void print_style(const char *style, bool color) {
    if (color) print(style);
}

static bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

// The input's bytes must not command the terminal, nor start a line that looks like another diagnostic.
static void print_harmless(char byte) {
    bool is_control = ((unsigned char)byte < ' ' && byte != '\t') || byte == 0x7F;
    print_char(is_control ? '?' : byte);
}

static void print_harmless_string(const char *string) {
    while (*string) print_harmless(*string++);
}

// Of a very long line, such as generated code has, only the part around the column is shown.
static void print_source_line(const VrwDiagnostic *diagnostic, bool color) {
    enum { CONTEXT = 400 };
    const char *line = diagnostic->source_line;
    int size = (int)diagnostic->source_line_size, caret = (int)min64(diagnostic->column - 1, size);
    int start = (int)max64(caret - CONTEXT, 0), end = (int)min64(caret + CONTEXT, size);
    while (start > 0 && start < caret && continues_character(line[start])) start++;
    while (end < size && end > caret && continues_character(line[end])) end--;

    if (memchr(line + start, 0, (size_t)(end - start))) return; // binary data, such as bytecode

    if (start) print("...");
    for (int i = start; i < end; i++) print_harmless(line[i]);
    print(end < size ? "...\n" : "\n");

    if (start) print("   ");
    for (int i = start; i < caret; i++)
        if (!continues_character(line[i])) print_char(line[i] == '\t' ? '\t' : ' ');
    print(color ? GREEN "^" PLAIN "\n" : "^\n");
}

void print_diagnostic(const VrwDiagnostic *diagnostic) {
    bool color = wants_color();
    char position[32] = "";
    if (diagnostic->line) snprintf(position, sizeof position, ":%d:%d", diagnostic->line, diagnostic->column);

    print_style(BOLD, color);
    print_harmless_string(diagnostic->file_name ? diagnostic->file_name : "vrw-opt");
    print(position);
    print(": ");
    print_style(severities[diagnostic->severity].color, color);
    print(severity_name(diagnostic->severity));
    print(": ");
    print_style(BOLD, color);
    print_harmless_string(diagnostic->message);
    print_style(PLAIN, color);
    print("\n");
    if (diagnostic->source_line) print_source_line(diagnostic, color);
    flush_pending();
}

static void print_formatted(VrwSeverity severity, const char *format, va_list args) {
    char message[8192];
    vsnprintf(message, sizeof message, format, args);
    print_diagnostic(&(VrwDiagnostic){severity, message});
}

void report(VrwSeverity severity, const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_formatted(severity, format, args);
    va_end(args);
}

void quit(VrwStatus status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_formatted(VRW_SEVERITY_ERROR, format, args);
    va_end(args);
    exit((int)status);
}

void *allocated(void *memory) {
    if (!memory) quit(VRW_ERROR, "out of memory");
    return memory;
}
