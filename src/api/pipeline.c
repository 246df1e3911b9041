#include "api/pipeline.h"

enum { MAX_ANCHORS = 16 };

typedef struct {
    VrwCompiler *c;
    const char *rest;
    Text anchors[MAX_ANCHORS];
    int anchor_count;
    Pipeline pipeline;
} Reader;

static bool take(Reader *r, char mark) {
    r->rest += strspn(r->rest, WHITE_SPACE);
    if (*r->rest != mark) return false;
    r->rest++;
    return true;
}

static _Noreturn void wrong(Reader *r, const char *wanted) {
    if (!*r->rest) misuse(r->c, "the pipeline ends where it needs %s", wanted);
    misuse(r->c, "the pipeline needs %s before '%s'", wanted, r->rest);
}

static Text read_name(Reader *r) {
    r->rest += strspn(r->rest, WHITE_SPACE);
    Text name = {r->rest, (int)strcspn(r->rest, "(){}," WHITE_SPACE)};
    if (!name.count) wrong(r, "a name");
    r->rest += name.count;
    return arena_text(&r->c->ctx.scratch, name);
}

// All up to the brace that closes the one that was just read.
static const char *read_options(Reader *r) {
    const char *start = r->rest;
    for (int open = 1; open; r->rest++) {
        if (!*r->rest) wrong(r, "'}'");
        open += (*r->rest == '{') - (*r->rest == '}');
    }
    return arena_text(&r->c->ctx.scratch, (Text){start, (int)(r->rest - 1 - start)}).at;
}

static void add_stage(Reader *r, const char *name, const char *options) {
    Arena *arena = &r->c->ctx.scratch;
    Step step = requested_step(r->c, name, options);
    const Text *last = r->anchor_count ? &r->anchors[r->anchor_count - 1] : NULL;
    if (step.needs_module && last && !text_is(*last, "builtin.module"))
        misuse(r->c, "'%s' works on a builtin.module, not on %s", name, last->at);
    array_push(arena, &r->pipeline,
               (Stage){step, {COPY_ARRAY(arena, Text, r->anchors, r->anchor_count), r->anchor_count}});
}

static void read_list(Reader *r);

static void read_nested(Reader *r, Text anchor) {
    if (r->anchor_count == MAX_ANCHORS) misuse(r->c, "the pipeline is nested more than %d deep", MAX_ANCHORS);
    r->anchors[r->anchor_count++] = anchor;
    read_list(r);
    r->anchor_count--;
}

// What follows a '('.
static void read_list(Reader *r) {
    if (take(r, ')')) return;
    do {
        Text name = read_name(r);
        if (take(r, '('))
            read_nested(r, name);
        else
            add_stage(r, name.at, take(r, '{') ? read_options(r) : NULL);
    } while (take(r, ','));
    if (!take(r, ')')) wrong(r, "',' or ')'");
}

Pipeline requested_pipeline(VrwCompiler *c, const Request *request) {
    Reader r = {c, request->value ? request->value : ""};
    if (!request->name || strcmp(request->name, "pass-pipeline") != 0) {
        add_stage(&r, request->name, request->value);
        return r.pipeline;
    }
    Text outermost = read_name(&r);
    if (!take(&r, '(')) misuse(c, "a pipeline starts with the op that it runs on, as in 'builtin.module(cse)'");
    if (text_is(outermost, "builtin.module") || text_is(outermost, "any"))
        read_list(&r);
    else
        read_nested(&r, outermost); // the one op of a file, under "no-implicit-module"
    if (!take(&r, '\0')) wrong(&r, "to end");
    return r.pipeline;
}
