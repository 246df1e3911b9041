#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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

static bool continues_character(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

// The input's bytes must not command the terminal, nor start a line that looks like another diagnostic.
static void print_harmless(char byte) {
    bool is_control = ((unsigned char)byte < ' ' && byte != '\t') || byte == 0x7F;
    fputc(is_control ? '?' : byte, stderr);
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

    fputs(start ? "..." : "", stderr);
    for (int i = start; i < end; i++) print_harmless(line[i]);
    fprintf(stderr, "%s\n%s", end < size ? "..." : "", start ? "   " : "");
    for (int i = start; i < caret; i++)
        if (!continues_character(line[i])) fputc(line[i] == '\t' ? '\t' : ' ', stderr);
    fputs(color ? GREEN "^" PLAIN "\n" : "^\n", stderr);
}

void print_diagnostic(const VrwDiagnostic *diagnostic) {
    bool color = wants_color();
    fputs(color ? BOLD : "", stderr);
    print_harmless_string(diagnostic->file_name ? diagnostic->file_name : "vrw-opt");
    if (diagnostic->line) fprintf(stderr, ":%d:%d", diagnostic->line, diagnostic->column);
    fprintf(stderr, ": %s%s: %s", color ? severities[diagnostic->severity].color : "",
            severity_name(diagnostic->severity), color ? BOLD : "");
    print_harmless_string(diagnostic->message);
    fputs(color ? PLAIN "\n" : "\n", stderr);
    if (diagnostic->line) print_source_line(diagnostic, color);
    fflush(stderr);
}

void quit(VrwStatus status, const char *format, ...) {
    char message[8192];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    print_diagnostic(&(VrwDiagnostic){VRW_SEVERITY_ERROR, message});
    exit((int)status);
}

void *allocated(void *memory) {
    if (!memory) quit(VRW_ERROR, "out of memory");
    return memory;
}
