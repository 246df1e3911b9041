// What stands behind the public handle, and the frame that every public function runs in.
#pragma once

#include "aarch64/features.h"
#include "ir/op.h"
#include "support/buffer.h"
#include "text/text.h"
#include "vrw/vrw.h"

// Each field is set by a row of api/options.c.
typedef struct {
    bool allow_unregistered, borrow_text;
    PrintOptions print;
    bool remarks, verify_rewrites, verify_each, print_after_all, stats;
    bool dumps_before_all, dumps_after_all;
    const char *dumps_before, *dumps_after; // lists of steps
    bool bare_pointers, debug_lines, check_allocator, check_facts;
    const char *target, *cpu, *dispatch, *features, *symbol_suffix; // NULL if they are empty
    int vscale, first_line;
} Options;

// A buffer that drains into one of the user's callbacks.
typedef struct {
    Buffer buffer;
    VrwWriteFn *write;
    void *user;
} Stream;

struct VrwCompiler {
    Context ctx;                 // made anew for each module
    Op *module;                  // NULL if there is none
    Array(Op *) libraries;       // of transform scripts, preloaded for this module
    unsigned enabled_features;   // of AArch64, by the steps that have run on the module
    unsigned waiting_features;   // of those, the ones whose rewrites are left to each version of "dispatch"
    unsigned announced_features; // by the steps that have been checked
    bool is_bound_for_aarch64;   // by the last format that has been checked or written
    Arena lasting;               // for what outlives a module
    Options options;
    VrwData data;
    A64Cpu host; // it has no name until "native" is asked for
    Stream out, log;
    VrwDiagnosticFn *on_diagnostic;
    void *user;
    VrwStatus status; // of the call in progress, should it fail
    jmp_buf exit;
};

// Frees the module, and all that was made for it.
void reset_context(VrwCompiler *c);

// The arguments of a public function, as far as it has them.
typedef struct {
    const char *name, *value;
    const char *text;
    size_t size;
    int *exit_status;
    const VrwData *data;
} Request;

typedef void Job(VrwCompiler *c, const Request *request);

// Runs `job` under the library's one setjmp. The job has failed if it jumps or reports an error.
VrwStatus guarded(VrwCompiler *c, Job *job, Request request);

// Leaves with VRW_MISUSE. Nothing may have been changed yet.
_Noreturn void misuse(VrwCompiler *c, const char *format, ...) PRINTF_LIKE(2);

// The row of this name, in a table whose rows start with their name. Any other name is a misuse.
const void *find_row(VrwCompiler *c, const char *what, const char *name, const void *rows, int count, size_t size);
#define FIND_ROW(c, what, name, table) find_row(c, what, name, table, COUNT_OF(table), sizeof((table)[0]))

#define WHITE_SPACE " \t\r\n"

// Takes the first item off a list with commas. It lies in the scratch arena.
const char *next_in_list(VrwCompiler *c, const char **list);

// The log if there is one and `wanted` is true, or else NULL.
static inline Buffer *log_if(VrwCompiler *c, bool wanted) { return wanted && c->log.write ? &c->log.buffer : NULL; }

// Leaves unless there is a module.
Op *require_module(VrwCompiler *c);

// Leaves unless the call has a function to write with.
Buffer *require_output(VrwCompiler *c);

// For "stats": the time now, and a line that says how long a piece of work has taken since.
double stats_start(const VrwCompiler *c);
void stats_finish(VrwCompiler *c, const char *work, double start);
