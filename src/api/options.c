// Options, set by name.
#include <stdlib.h>

#include "api/aarch64.h"
#include "api/steps.h"
#include "ptx/ptx.h"

typedef enum { SWITCH, NUMBER, STRING } OptionKind;

typedef struct {
    const char *name;
    OptionKind kind;
    size_t offset;
    int least, most;                                  // of a number
    void (*check)(VrwCompiler *c, const char *value); // of a string; it leaves through misuse()
} Option;

static void check_symbol_suffix(VrwCompiler *c, const char *suffix) {
    if (suffix[strspn(suffix, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")])
        misuse(c, "a symbol suffix may hold only letters, digits and '_', and '%s' does not", suffix);
}

// Whether it suits the format is checked later.
static void check_cpu(VrwCompiler *c, const char *name) {
    if (!strncmp(name, "sm", 2))
        find_row(c, "GPU", name, ptx_gpus.at, ptx_gpus.count, sizeof *ptx_gpus.at);
    else
        check_aarch64_cpu(c, name);
}

static const Option options[] = {
    {"allow-unregistered-dialect", SWITCH, offsetof(Options, allow_unregistered)},
    {"borrow-text", SWITCH, offsetof(Options, borrow_text)},
    {"first-line", NUMBER, offsetof(Options, first_line), 1, 1 << 30},
    {"mlir-print-op-generic", SWITCH, offsetof(Options, print.generic)},
    {"mlir-print-debuginfo", SWITCH, offsetof(Options, print.locations)},
    {"mlir-print-local-scope", SWITCH, offsetof(Options, print.local_scope)},
    {"no-implicit-module", SWITCH, offsetof(Options, print.hides_wrapper)},
    {"target", STRING, offsetof(Options, target), .check = check_aarch64_target},
    {"mcpu", STRING, offsetof(Options, cpu), .check = check_cpu},
    {"dispatch", STRING, offsetof(Options, dispatch), .check = check_dispatch},
    {"mattr", STRING, offsetof(Options, features), .check = check_aarch64_features},
    {"bare-pointers", SWITCH, offsetof(Options, bare_pointers)},
    {"symbol-suffix", STRING, offsetof(Options, symbol_suffix), .check = check_symbol_suffix},
    {"g", SWITCH, offsetof(Options, debug_lines)},
    {"vscale", NUMBER, offsetof(Options, vscale), 1, 16},
    {"verify-rewrites", SWITCH, offsetof(Options, verify_rewrites)},
    {"remarks", SWITCH, offsetof(Options, remarks)},
    {"print-after-all", SWITCH, offsetof(Options, print_after_all)},
    {"mlir-print-ir-before-all", SWITCH, offsetof(Options, dumps_before_all)},
    {"mlir-print-ir-after-all", SWITCH, offsetof(Options, dumps_after_all)},
    {"mlir-print-ir-before", STRING, offsetof(Options, dumps_before), .check = check_step_names},
    {"mlir-print-ir-after", STRING, offsetof(Options, dumps_after), .check = check_step_names},
    {"verify-each", SWITCH, offsetof(Options, verify_each)},
    {"check-allocator", SWITCH, offsetof(Options, check_allocator)},
    {"check-facts", SWITCH, offsetof(Options, check_facts)},
    {"stats", SWITCH, offsetof(Options, stats)},
};

static bool read_switch(VrwCompiler *c, const Option *option, const char *value) {
    if (!value || !strcmp(value, "true") || !strcmp(value, "1")) return true;
    if (!strcmp(value, "false") || !strcmp(value, "0")) return false;
    misuse(c, "'%s' is true or false, not '%s'", option->name, value);
}

static int read_number(VrwCompiler *c, const Option *option, const char *value) {
    char *end;
    long number = strtol(value, &end, 10);
    if (end == value || *end || number < option->least || number > option->most)
        misuse(c, "'%s' is a number from %d to %d, not '%s'", option->name, option->least, option->most, value);
    return (int)number;
}

static const char *read_string(VrwCompiler *c, const Option *option, const char *value) {
    if (!*value) return NULL;
    if (option->check) option->check(c, value);
    return arena_text(&c->lasting, text_of(value)).at;
}

static void set_option(VrwCompiler *c, const Request *request) {
    const Option *option = FIND_ROW(c, "option", request->name, options);
    if (!request->value && option->kind != SWITCH) misuse(c, "'%s' needs a value", option->name);
    void *field = (char *)&c->options + option->offset;
    switch (option->kind) {
    case SWITCH: *(bool *)field = read_switch(c, option, request->value); break;
    case NUMBER: *(int *)field = read_number(c, option, request->value); break;
    case STRING: *(const char **)field = read_string(c, option, request->value); break;
    }
}

VrwStatus vrw_set_option(VrwCompiler *compiler, const char *name, const char *value) {
    return guarded(compiler, set_option, (Request){name, value});
}
