// The life of a compiler, and how diagnostics, output and failures reach the user.
#include "api/compiler.h"

#include <fenv.h>
#include <stdlib.h>
#include <time.h>

#include "dialect/dialects.h"
#include "support/suggest.h"

_Static_assert((int)SEVERITY_WARNING == VRW_SEVERITY_WARNING && (int)SEVERITY_REMARK == VRW_SEVERITY_REMARK &&
                   (int)SEVERITY_NOTE == VRW_SEVERITY_NOTE,
               "severities are passed on as they are");

static void drain(void *user, Text bytes) {
    Stream *stream = user;
    if (!stream->write(stream->user, bytes.at, (size_t)bytes.count)) diag_give_up(stream->buffer.arena->diag);
}

static void pass_on_diagnostic(void *user, Severity severity, Position position, const char *message) {
    VrwCompiler *c = user;
    buffer_flush(&c->log.buffer); // what led up to it comes first
    if (!c->on_diagnostic) return;
    VrwDiagnostic diagnostic = {
        .severity = (VrwSeverity)severity,
        .message = message,
        .file_name = c->status == VRW_MISUSE ? NULL : c->ctx.diag.file_name,
        .line = position.line,
        .column = position.column,
        .source_line = position.source_line.at,
        .source_line_size = (size_t)position.source_line.count,
    };
    if (position.file_name) diagnostic.file_name = position.file_name;
    c->on_diagnostic(c->user, &diagnostic);
}

void reset_context(VrwCompiler *c) {
    c->module = NULL;
    c->enabled_features = c->waiting_features = 0;
    memset(&c->libraries, 0, sizeof c->libraries);
    context_destroy(&c->ctx);
    context_init(&c->ctx, &all_dialects);
    c->ctx.diag.handler = pass_on_diagnostic;
    c->ctx.diag.user = c;
    c->ctx.diag.exit = &c->exit;
}

static VrwStatus attempt(VrwCompiler *c, Job *job, const Request *request) {
    c->status = VRW_ERROR;
    c->ctx.diag.error_count = 0;
    if (!setjmp(c->exit)) {
        job(c, request);
        if (c->ctx.diag.error_count) diag_give_up(&c->ctx.diag);
        buffer_flush(&c->out.buffer);
        buffer_flush(&c->log.buffer);
        return VRW_OK;
    }
    c->out.buffer.count = c->log.buffer.count = 0;
    arena_release(&c->ctx.scratch, (ArenaMark){0});
    return c->status;
}

// The caller may flush subnormals or round another way, which must not reach constants, folds and runs.
VrwStatus guarded(VrwCompiler *c, Job *job, Request request) {
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    VrwStatus status = attempt(c, job, &request);
    fesetenv(&callers);
    return status;
}

void misuse(VrwCompiler *c, const char *format, ...) {
    c->status = VRW_MISUSE;
    va_list args;
    va_start(args, format);
    diag_vreport(&c->ctx.diag, SEVERITY_ERROR, NO_LOC, format, args);
    va_end(args);
    diag_give_up(&c->ctx.diag);
}

static const char *row_name(const void *rows, int index, size_t size) {
    return *(const char *const *)((const char *)rows + (size_t)index * size);
}

const void *find_row(VrwCompiler *c, const char *what, const char *name, const void *rows, int count, size_t size) {
    if (!name) misuse(c, "the %s has no name", what);
    for (int i = 0; i < count; i++)
        if (!strcmp(name, row_name(rows, i, size))) return (const char *)rows + (size_t)i * size;

    Suggestion suggestion = {.word = text_of(name)};
    Buffer choices = {.arena = &c->ctx.scratch};
    for (int i = 0; i < count; i++) {
        suggestion_consider(&suggestion, row_name(rows, i, size));
        put_format(&choices, "%s%s", i ? ", " : "", row_name(rows, i, size));
    }
    if (suggestion.best) misuse(c, "unknown %s '%s'; did you mean '%s'?", what, name, suggestion.best);
    misuse(c, "unknown %s '%s'; the choices are %s", what, name, buffer_text(&choices).at);
}

const char *next_in_list(VrwCompiler *c, const char **list) {
    Text item = {*list, (int)strcspn(*list, ",")};
    *list += item.count + (item.at[item.count] == ',');
    return arena_text(&c->ctx.scratch, item).at;
}

Op *require_module(VrwCompiler *c) {
    if (!c->module) misuse(c, "there is no module: none has been parsed, or a step has failed");
    return c->module;
}

double stats_start(const VrwCompiler *c) {
    struct timespec now = {0};
    if (c->options.stats) timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void stats_finish(VrwCompiler *c, const char *work, double start) {
    Buffer *log = log_if(c, c->options.stats);
    if (log) put_format(log, "%8lld  microseconds in %s\n", (long long)((stats_start(c) - start) * 1e6), work);
}

const char *vrw_version(void) { return VRW_VERSION; }

VrwCompiler *vrw_create(VrwDiagnosticFn *on_diagnostic, void *user) {
    VrwCompiler *c = malloc(sizeof *c);
    if (!c) return NULL;
    *c = (VrwCompiler){
        .lasting.diag = &c->ctx.diag,
        .options = {.vscale = 1, .first_line = 1},
        .out.buffer = {&c->lasting, drain, &c->out},
        .log.buffer = {&c->lasting, drain, &c->log},
        .on_diagnostic = on_diagnostic,
        .user = user,
    };
    reset_context(c);
    return c;
}

void vrw_destroy(VrwCompiler *compiler) {
    if (!compiler) return;
    context_destroy(&compiler->ctx);
    arena_destroy(&compiler->lasting);
    free(compiler);
}

void vrw_set_log(VrwCompiler *compiler, VrwWriteFn *write, void *user) {
    compiler->log.write = write;
    compiler->log.user = user;
}
