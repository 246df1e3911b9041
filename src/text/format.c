#include "text/format.h"

#include "text/parser.h"

typedef struct {
    Context *ctx;
    Format *format;
    RowText at;
} Compiler;

static const Slot *named_slot(Compiler *c, SlotKind kind) {
    const char *start = c->at += strspn(c->at, " ");
    while (is_keyword_char(*c->at)) c->at++;
    const Slot *slot = find_slot(c->format->info, kind, (Text){start, (int)(c->at - start)});
    assert(slot && "a format names a slot that its row lacks");
    if (kind == SLOT_ATTR) c->format->named_attrs |= 1ULL << slot->index;
    return slot;
}

static const Slot *typed_slot(Compiler *c, SlotKind *kind) {
    Text name = row_word(&c->at);
    for (*kind = SLOT_OPERAND; *kind <= SLOT_RESULT; ++*kind) {
        const Slot *slot = find_slot(c->format->info, *kind, name);
        if (slot) return slot;
    }
    *kind = text_is(name, "results") ? SLOT_RESULT : SLOT_OPERAND;
    assert((*kind == SLOT_RESULT || text_is(name, "operands")) && "a format names a slot that its row lacks");
    return NULL;
}

static Elisions compile_elisions(const OpInfo *info, RowText *names) {
    Elisions elisions = {.names = *names};
    for (;;) {
        bool is_kept = row_accept(names, "+");
        Text name = row_word(names);
        if (!name.count) return elisions;
        const Slot *slot = find_slot(info, SLOT_ATTR, name);
        if (slot) *(is_kept ? &elisions.kept : &elisions.elided) |= 1ULL << slot->index;
    }
}

static FormatStep *compile_steps(Compiler *c, int spaces);

static void compile_braces(Compiler *c, FormatStep *step) {
    RowText after = c->at;
    Text word = row_word(&after);
    if ((text_is(word, "attrs") || text_is(word, "attributes")) && *after != '{') {
        step->kind = STEP_ATTRS;
        if (text_is(word, "attributes")) step->text = text_of("attributes");
        c->at = after;
        step->elisions = compile_elisions(c->format->info, &c->at);
    } else {
        step->kind = STEP_GROUP;
        step->then = compile_steps(c, step->spaces);
        const FormatStep *anchor = step->then;
        while (anchor->kind == STEP_TOKEN || anchor->kind == STEP_ATTRS || anchor->kind == STEP_GROUP)
            anchor = anchor->next;
        step->slot = anchor->slot;
        step->slot_kind = anchor->slot_kind;
    }
    step->spaces = 0;
    row_accept(&c->at, "}");
}

static bool compile_directive(Compiler *c, FormatStep *step) {
    static const char *const directives[] = {[STEP_QUOTED] = "quoted(",
                                             [STEP_TYPES] = "type(",
                                             [STEP_SIGNATURE] = "signature(",
                                             [STEP_MIXED] = "mixed(",
                                             [STEP_AFFINE] = "affine("};
    int kind = STEP_QUOTED;
    while (kind < COUNT_OF(directives) && !row_accept(&c->at, directives[kind])) kind++;
    if (kind == COUNT_OF(directives)) return false;
    step->kind = (StepKind)kind;
    step->slot = kind == STEP_QUOTED ? named_slot(c, SLOT_ATTR) : typed_slot(c, &step->slot_kind);
    if (row_accept(&c->at, ","))
        step->second = kind == STEP_SIGNATURE ? typed_slot(c, &(SlotKind){0}) : named_slot(c, SLOT_ATTR);
    row_accept(&c->at, ")");
    return true;
}

static bool compile_angled_enum(Compiler *c, FormatStep *step) {
    Compiler ahead = *c;
    if (!row_accept(&ahead.at, "<#")) return false;
    const Slot *slot = named_slot(&ahead, SLOT_ATTR);
    if (slot->attr_rule.kind != RULE_ENUM || !row_accept(&ahead.at, ">")) return false;
    *c = ahead;
    step->kind = STEP_ANGLED_ENUM;
    step->slot = slot;
    return true;
}

static Text compile_token(Compiler *c) {
    bool is_quoted = row_accept(&c->at, "`");
    const char *start = c->at;
    if (is_quoted)
        c->at = strchr(start, '`');
    else if (starts_keyword(*start))
        while (is_keyword_char(*c->at)) c->at++;
    else if (!row_accept(&c->at, "->") && !row_accept(&c->at, "..."))
        c->at++;
    Text token = arena_text(&c->ctx->arena, (Text){start, (int)(c->at - start)});
    c->at += is_quoted;
    return token;
}

static void compile_step(Compiler *c, FormatStep *step) {
    static const char sigils[] = {[SLOT_OPERAND] = '%', [SLOT_ATTR] = '#', [SLOT_REGION] = '$', [SLOT_SUCCESSOR] = '^'};
    const char *sigil = memchr(sigils, *c->at, sizeof sigils);
    if (sigil) {
        c->at++;
        step->kind = STEP_SLOT;
        step->slot = named_slot(c, (SlotKind)(sigil - sigils));
    } else if (row_accept(&c->at, "{")) {
        compile_braces(c, step);
    } else if (!compile_directive(c, step) && !compile_angled_enum(c, step)) {
        step->text = compile_token(c);
        for (; *step->text.at == ' '; step->text.at++, step->text.count--) step->spaces++;
        step->is_mark = step->text.count == 1 && !starts_keyword(step->text.at[0]);
    }
}

static FormatStep *compile_steps(Compiler *c, int spaces) {
    FormatStep head = {0}, *last = &head;
    for (;; spaces = 0) {
        for (; *c->at == ' '; c->at++) spaces++;
        bool has_ended = !*c->at || *c->at == '}';
        if (has_ended && !spaces) return (FormatStep *)head.next;
        FormatStep *step = NEW(&c->ctx->arena, FormatStep);
        step->spaces = spaces;
        if (!has_ended) compile_step(c, step); // else it is an empty token, for the spaces
        // A unit attribute has no text, and so no space before it.
        if (step->kind == STEP_SLOT && step->slot->kind == SLOT_ATTR && step->slot->attr_rule.kind == RULE_UNIT)
            step->spaces = 0;
        last->next = step;
        last = step;
    }
}

static void compile_format(Context *ctx, Format *format) {
    const char *source = format->source;
    bool follows_name = source == format->info->def->format && *source && *source != '(';
    format->first = compile_steps(&(Compiler){ctx, format, source}, follows_name);
}

static void compile_attrs_format(Context *ctx, Format *format) {
    FormatStep step = {STEP_ATTRS, .elisions = compile_elisions(format->info, &(RowText){format->source})};
    format->first = COPY_ARRAY(&ctx->arena, FormatStep, &step, 1);
}

static bool is_same_format(const void *item, const void *key) {
    const Format *a = item, *b = key;
    return a->info == b->info && a->source == b->source && a->is_elisions == b->is_elisions;
}

static __attribute__((noinline)) const Format *add_format(Context *ctx, uint64_t hash, Format key) {
    Format *format = COPY_ARRAY(&ctx->arena, Format, &key, 1);
    (key.is_elisions ? compile_attrs_format : compile_format)(ctx, format);
    table_add(&ctx->arena, &ctx->formats, hash, format);
    return format;
}

static inline const Format *compiled(Context *ctx, const OpInfo *info, const char *source, bool is_elisions) {
    uint64_t hash = hash_pointer((uintptr_t)info << 16, source);
    const Format *format = table_find(&ctx->formats, hash, is_same_format, &(Format){info, source, is_elisions});
    return format ? format : add_format(ctx, hash, (Format){info, source, is_elisions});
}

const Format *compiled_format(Context *ctx, const OpInfo *info, const char *source) {
    return compiled(ctx, info, source, false);
}
const Format *compiled_elisions(Context *ctx, const OpInfo *info, const char *names) {
    return compiled(ctx, info, names, true);
}
