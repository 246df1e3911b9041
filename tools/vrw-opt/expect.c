#include "expect.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#include "report.h"
#include "support/byte_order_mark.h"

enum { UNKNOWN_LINE = 0, NEXT_PLAIN_LINE = -1 };

struct Expectation {
    VrwDiagnostic comment; // where it stands, with the severity that it expects
    int line;              // on which it expects it
    char *text;
    regex_t *pattern; // NULL unless the text holds regular expressions
    bool met;
};

static void complain(Expectations *expectations, VrwDiagnostic where, const char *format, const char *text) {
    char message[8192];
    snprintf(message, sizeof message, format, severity_name(where.severity), text);
    where.severity = VRW_SEVERITY_ERROR;
    where.message = message;
    print_diagnostic(&where);
    expectations->failed = true;
}

static bool skip(const char **at, const char *word) {
    if (strncmp(*at, word, strlen(word))) return false;
    *at += strlen(word);
    return true;
}

// NULL if the text does not make a regular expression.
static regex_t *compile_pattern(const char *text) {
    char *expression = allocated(malloc(2 * strlen(text) + 1)), *out = expression;
    bool inside = false;
    while (*text) {
        if (!(inside && !strncmp(text, "}}}", 3)) && skip(&text, inside ? "}}" : "{{")) {
            *out++ = inside ? ')' : '(';
            inside = !inside;
            continue;
        }
        if (!inside && strchr("\\^$.|?*+()[{", *text)) *out++ = '\\';
        *out++ = *text++;
    }
    *out = 0;
    regex_t *pattern = allocated(malloc(sizeof *pattern));
    bool is_wrong = regcomp(pattern, expression, REG_EXTENDED | REG_NOSUB);
    free(expression);
    if (!is_wrong) return pattern;
    free(pattern);
    return NULL;
}

static int read_target_line(const char **at, int line, int last_plain_line) {
    if (skip(at, "@above")) return last_plain_line;
    if (skip(at, "@below")) return NEXT_PLAIN_LINE;
    if (skip(at, "@unknown")) return UNKNOWN_LINE;
    if (!skip(at, "@")) return line;
    char *end;
    long distance = strtol(*at, &end, 10);
    *at = end;
    return line + (int)max64(-line, min64(distance, INT32_MAX - line));
}

// `at` follows "expected-" in a line without trailing space. False if what follows is no expectation.
static bool read_expectation(Expectations *expectations, const char *at, VrwDiagnostic comment, int last_plain_line) {
    while (!skip(&at, severity_name(comment.severity)))
        if (comment.severity++ == VRW_SEVERITY_NOTE) return false;
    bool has_pattern = skip(&at, "-re");
    at += strspn(at, " ");
    int line = read_target_line(&at, comment.line, last_plain_line);
    at += strspn(at, " ");
    if (!skip(&at, "{{") || strlen(at) < 2 || strcmp(at + strlen(at) - 2, "}}")) return false;

    Expectation expectation = {comment, line, allocated(strndup(at, strlen(at) - 2))};
    if (has_pattern && !(expectation.pattern = compile_pattern(expectation.text)))
        complain(expectations, comment, "the expected %s \"%s\" has a wrong regular expression", expectation.text);
    if (!expectations->count || is_power_of_two((uint64_t)expectations->count))
        expectations->at = allocated(realloc(expectations->at, (2 * expectations->count + 1) * sizeof expectation));
    expectations->at[expectations->count++] = expectation;
    return true;
}

static bool read_line(Expectations *expectations, Text line, int number, int last_plain_line) {
    while (line.count && strchr(" \t\r", line.at[line.count - 1])) line.count--;
    char *copy = allocated(strndup(line.at, (size_t)line.count));
    bool found = false;
    for (const char *at = copy; !found && (at = strstr(at, "expected-")); at++) {
        VrwDiagnostic comment = {.file_name = expectations->file_name,
                                 .line = number,
                                 .column = (int)(at - copy) + 1,
                                 .source_line = line.at,
                                 .source_line_size = (size_t)line.count};
        found = read_expectation(expectations, at + strlen("expected-"), comment, last_plain_line);
    }
    free(copy);
    return found;
}

static int by_line(const void *a, const void *b) {
    const Expectation *first = a, *second = b;
    return first->line != second->line ? first->line - second->line : first->comment.line - second->comment.line;
}

void read_expectations(Expectations *expectations, Text source) {
    source = without_byte_order_mark(source);
    int last_plain_line = 0, settled = 0;
    for (int number = 1; source.count > 0; number++) {
        const char *end = memchr(source.at, '\n', (size_t)source.count);
        Text line = {source.at, end ? (int)(end - source.at) : source.count};
        source = (Text){line.at + line.count + (end != NULL), source.count - line.count - 1};
        if (read_line(expectations, line, number, last_plain_line)) continue;
        last_plain_line = number;
        for (; settled < expectations->count; settled++)
            if (expectations->at[settled].line == NEXT_PLAIN_LINE) expectations->at[settled].line = number;
    }
    if (expectations->count) qsort(expectations->at, (size_t)expectations->count, sizeof(Expectation), by_line);
}

static int first_on_line(const Expectations *expectations, int line) {
    int low = 0, high = expectations->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (expectations->at[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool matches(const Expectation *expectation, const VrwDiagnostic *diagnostic) {
    if (expectation->comment.severity != diagnostic->severity) return false;
    if (expectation->pattern) return !regexec(expectation->pattern, diagnostic->message, 0, NULL, 0);
    return strstr(diagnostic->message, expectation->text);
}

// One comment may stand for several diagnostics, but one that is still unmet has the first claim.
void match_diagnostic(Expectations *expectations, const VrwDiagnostic *diagnostic) {
    bool tells_origin =
        diagnostic->severity == VRW_SEVERITY_NOTE && !diagnostic->source_line; // it is about no line of ours
    if (tells_origin) return;
    bool expected = expectations->allows_others;
    for (int i = first_on_line(expectations, diagnostic->line); i < expectations->count; i++) {
        Expectation *expectation = &expectations->at[i];
        if (expectation->line != diagnostic->line) break;
        if (!matches(expectation, diagnostic)) continue;
        expected = true;
        if (expectation->met) continue;
        expectation->met = true;
        break;
    }
    if (!expected) complain(expectations, *diagnostic, "unexpected %s: %s", diagnostic->message);
}

bool finish_expectations(Expectations *expectations) {
    for (int i = 0; i < expectations->count; i++) {
        Expectation *expectation = &expectations->at[i];
        if (!expectation->met)
            complain(expectations, expectation->comment, "expected %s \"%s\" was not produced", expectation->text);
        if (expectation->pattern) regfree(expectation->pattern);
        free(expectation->pattern);
        free(expectation->text);
    }
    free(expectations->at);
    return !expectations->failed;
}
