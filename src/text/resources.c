// Reads and prints the resources at the end of a file (ir/resource.h).
// As in MLIR, a blob is printed only if the module uses it, and blobs stand in the order of their first use.
#include "ir/resource.h"
#include "text/parser.h"
#include "text/printer.h"

static Text parse_key(Parser *p) {
    Text key = peek(p) == '"' ? parse_string(p) : parse_keyword(p);
    return arena_text(&p->ctx->arena, key);
}

// The key is the attribute's one element.
const Attr *parse_resource_attr(Parser *p, const Type *type) {
    expect_char(p, '<');
    const Attr *key = string_attr(p->ctx, parse_key(p));
    expect_char(p, '>');
    if (!type) type = parse_elements_type(p);
    Buffer text = {scratch(p)};
    put_string(&text, "dense_resource<");
    print_name(&(Printer){p->ctx, &text}, key->text);
    put_char(&text, '>');
    return intern_attr(p->ctx, &(Attr){ATTR_OPAQUE, .type = type, .text = buffer_text(&text), .elements = {&key, 1}});
}

static void check_blob(Parser *p, Loc loc, Text value) {
    bool is_hex = text_starts_with(value, "\"0x") && value.count % 2 == 0;
    for (int i = (int)strlen("\"0x"); is_hex && i < value.count - 1; i++) is_hex = is_hex_digit(value.at[i]);
    if (!is_hex || value.count < (int)strlen("\"0x04000000\""))
        parse_error(p, loc, "expected a blob: \"0x\", and in hex four bytes of alignment and then the data");
}

static void parse_entry(Parser *p, Text section, Text owner) {
    Loc loc = here(p);
    Resource resource = {parse_key(p), section, owner};
    expect_char(p, ':');
    const char *start = p->at;
    if (!accept(p, "true") && !accept(p, "false")) parse_string(p);
    resource.value = text_since(p, start);
    if (is_blob(&resource)) check_blob(p, loc_at(p, start), resource.value);
    if (!add_resource(p->ctx, resource)) parse_error(p, loc, "the resource '%s' is given twice", resource.key.at);
}

// {-# section: { owner: { key: value, ... }, ... }, ... #-}
void parse_resources(Parser *p) {
    advance_to(p, p->at + strlen("{-#"));
    for (bool more = !next_is(p, "#-}"); more; more = accept_char(p, ',')) {
        Text section = parse_key(p);
        expect_char(p, ':');
        for (bool owners = list_starts(p, '{', '}'); owners; owners = list_goes_on(p, '}')) {
            Text owner = parse_key(p);
            expect_char(p, ':');
            for (bool keys = list_starts(p, '{', '}'); keys; keys = list_goes_on(p, '}'))
                parse_entry(p, section, owner);
        }
    }
    expect(p, "#-}");
}

static void add_to_printed(Printer *p, Resource *resource) {
    if (map_get(&p->printed_resources, resource)) return;
    map_put(&p->ctx->scratch, &p->printed_resources, resource, resource);
    array_push(&p->ctx->scratch, &p->resources, resource);
}

void note_resource_use(Printer *p, const Attr *attr) {
    Resource *blob = p->namer && !p->is_rehearsal ? blob_of(p->ctx, attr) : NULL;
    if (blob) add_to_printed(p, blob);
}

static void print_value_of(Printer *p, const Resource *resource) {
    if (!is_blob(resource)) {
        put_text(p->out, resource->value);
        return;
    }
    put_string(p->out, "\"0x");
    for (int i = (int)strlen("\"0x"); i < resource->value.count - 1; i++)
        put_char(p->out, "0123456789ABCDEF"[hex_value(resource->value.at[i])]);
    put_char(p->out, '"');
}

void print_resources(Printer *p) {
    Context *ctx = p->ctx;
    for (int i = 0; i < ctx->file.resources.count; i++)
        if (is_blob(ctx->file.resources.at[i]) && ctx->file.has_hidden_blob_uses)
            add_to_printed(p, ctx->file.resources.at[i]);
    for (int i = 0; i < ctx->file.resources.count; i++)
        if (!is_blob(ctx->file.resources.at[i])) add_to_printed(p, ctx->file.resources.at[i]);

    if (p->options.local_scope) return;
    const Resource *last = NULL;
    for (int i = 0; i < p->resources.count; last = p->resources.at[i++]) {
        const Resource *resource = p->resources.at[i];
        bool opens_section = !last || !text_equal(last->section, resource->section);
        bool opens_owner = opens_section || !text_equal(last->owner, resource->owner);
        if (last && opens_owner) put_string(p->out, "\n    }");
        if (last && opens_section) put_string(p->out, "\n  }");
        put_string(p->out, last ? ",\n" : "{-#\n");
        if (opens_section) {
            put_string(p->out, "  ");
            print_name(p, resource->section);
            put_string(p->out, ": {\n");
        }
        if (opens_owner) {
            put_string(p->out, "    ");
            print_name(p, resource->owner);
            put_string(p->out, ": {\n");
        }
        put_string(p->out, "      ");
        print_name(p, resource->key);
        put_string(p->out, ": ");
        print_value_of(p, resource);
    }
    if (last) put_string(p->out, "\n    }\n  }\n#-}\n\n");
}
