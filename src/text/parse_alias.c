// Aliases (#map, !tile), and the types and attributes of dialects that are known by their spelling alone.
// An alias is replaced by what it stands for, so its definition is not printed again. Two kinds keep their name and
// their definition: a location that serves as an attribute, and a long alias inside text that is kept as it is written.
#include "text/parser.h"

// Aliases of aliases can stand for text that is exponential in their own.
enum { MOST_ALIAS_BYTES = 1 << 24 };

// Debug information is a graph of aliases, which spelt out would be a tree. This only bounds the size of the output.
enum { LONGEST_SPELT_ALIAS = 512 };

Alias *find_alias(const Parser *p, Text name) { return table_find_named(&p->ctx->file.aliases, hash_text(name), name); }

void parse_alias_definition(Parser *p) {
    Loc loc = here(p);
    Alias alias = {parse_sigil_name(p)};
    if (memchr(alias.name.at, '.', (size_t)alias.name.count))
        parse_error(p, loc, "an alias cannot have a '.' in its name, as that marks a dialect's");
    if (find_alias(p, alias.name)) parse_error(p, loc, "the alias '%.*s' is defined twice", TEXT_ARG(alias.name));
    expect_char(p, '=');
    p->alias_bytes = 0;
    if (alias.name.at[0] == '!') {
        alias.type = parse_type(p);
    } else if (next_is(p, "loc")) {
        const char *start = p->at;
        parse_location_of(p, NO_LOC);
        alias.location = text_since(p, start);
    } else {
        alias.attr = parse_attr(p);
    }
    alias.size = p->alias_bytes + (here(p) - loc);
    if (p->alias_bytes > MOST_ALIAS_BYTES + (int64_t)here(p))
        parse_error(p, loc, "the aliases in this one stand for more than %d MB of text", MOST_ALIAS_BYTES >> 20);
    table_add(&p->ctx->arena, &p->ctx->file.aliases, hash_text(alias.name),
              COPY_ARRAY(&p->ctx->arena, Alias, &alias, 1));
}

bool names_alias(Text name) { return name.at[name.count] != '<' && !memchr(name.at, '.', (size_t)name.count); }

static Alias *require_alias(Parser *p, Text name) {
    Alias *alias = find_alias(p, name);
    if (!alias) parse_error(p, loc_at(p, name.at), "the alias '%.*s' is not defined", TEXT_ARG(name));
    return alias;
}

static Text fit_to_print(Parser *p, Text text);

static Text spelt_out(Parser *p, const Alias *alias) {
    if (alias->location.count) return fit_to_print(p, alias->location);
    return text_of(alias->type ? type_text(p->ctx, alias->type) : attr_text(p->ctx, alias->attr));
}

// Has the alias defined in the output, after those that it uses. Gives its name there.
static Text keep_definition(Parser *p, Alias *alias) {
    if (alias->kept_name.count) return alias->kept_name;
    enter_nesting(p);
    Text meaning = spelt_out(p, alias);
    leave_nesting(p);

    Context *ctx = p->ctx;
    if (strstr(meaning.at, "dense_resource")) ctx->file.has_hidden_blob_uses = true;
    bool is_printers_name = text_starts_with(alias->name, "#map") || text_starts_with(alias->name, "#set");
    alias->kept_name = arena_printf(&ctx->arena, "%.*s%s", TEXT_ARG(alias->name), is_printers_name ? "$kept" : "");
    Text definition = arena_printf(&ctx->arena, "%s = %.*s\n", alias->kept_name.at, TEXT_ARG(meaning));
    array_push(&ctx->arena, &ctx->file.kept_aliases, definition);
    return alias->kept_name;
}

const Alias *use_alias(Parser *p, Text name) {
    Alias *alias = require_alias(p, name);
    if (alias->location.count && !alias->attr)
        alias->attr = intern_attr(p->ctx, &(Attr){ATTR_OPAQUE, .text = keep_definition(p, alias)});
    p->alias_bytes += alias->size;
    return alias;
}

void note_location_alias(Parser *p, Text name) {
    if (!find_alias(p, name)) array_push(&p->ctx->arena, &p->later_locations, name);
}

void check_location_aliases(Parser *p) {
    for (int i = 0; i < p->later_locations.count; i++) require_alias(p, p->later_locations.at[i]);
}

// What takes an alias's place in text that is kept. A location is spelt one way inside another and one way outside,
// but its name serves for both.
static Text stand_in_for(Parser *p, Alias *alias) {
    if (alias->location.count || alias->size > LONGEST_SPELT_ALIAS) return keep_definition(p, alias);
    p->alias_bytes += alias->size;
    return spelt_out(p, alias);
}

// The text without carriage returns, and without aliases that the output will not define.
static Text fit_to_print(Parser *p, Text text) {
    Buffer out = {scratch(p)};
    bool is_quoted = false;
    for (const char *at = text.at, *end = at + text.count, *next; at < end; at = next) {
        next = at + 1 + (is_quoted && *at == '\\');
        if (*at == '\r' && !is_quoted) continue;
        is_quoted ^= *at == '"';
        bool is_name = !is_quoted && (*at == '#' || *at == '!');
        while (is_name && next < end && is_name_char(*next)) next++;
        Text piece = {at, (int)(min64(next - at, end - at))};
        Alias *alias = is_name && names_alias(piece) ? find_alias(p, piece) : NULL;
        put_text(&out, alias ? stand_in_for(p, alias) : piece);
        if (out.count > MOST_ALIAS_BYTES + (int64_t)here(p))
            parse_error(p, loc_at(p, at), "these aliases stand for more than %d MB of text", MOST_ALIAS_BYTES >> 20);
    }
    return buffer_text(&out);
}

Text kept_since(Parser *p, const char *start) {
    Text kept = fit_to_print(p, text_since(p, start));
    if (strstr(kept.at, "dense_resource")) p->ctx->file.has_hidden_blob_uses = true;
    return kept;
}

Text parse_angled_text(Parser *p) {
    const char *start = p->at;
    skip_angled_text(p);
    return kept_since(p, start);
}

static bool has_rows(const Dialects *dialects, Text dialect) {
    for (const OpDef *const *table = dialects->tables; *table; table++)
        for (const OpDef *def = *table; def->name; def++)
            if (!strncmp(def->name, dialect.at, (size_t)dialect.count) && def->name[dialect.count] == '.') return true;
    return false;
}

// Whether `#dialect<body>` can be written `#dialect.body`, as MLIR then prints it.
static bool is_plain_body(Text body) {
    int i = 0;
    while (i < body.count && is_keyword_char(body.at[i]) && body.at[i] != '$') i++;
    if (!i || !is_letter(body.at[0]) || i == body.count) return i && is_letter(body.at[0]);
    // The first `<` must be the one that the last `>` closes.
    for (int depth = 0, j = i; body.at[i] == '<' && j < body.count && body.at[j] != '"'; j++) {
        depth += (body.at[j] == '<') - (body.at[j] == '>' && body.at[j - 1] != '-');
        if (!depth) return j == body.count - 1;
    }
    return false;
}

Text parse_dialect_spelling(Parser *p, Text name) {
    const char *dot = memchr(name.at, '.', (size_t)name.count);
    Text dialect = {name.at + 1, (dot ? (int)(dot - name.at) : name.count) - 1};
    if (!starts_keyword(dialect.at[0]) || memchr(dialect.at, '-', (size_t)dialect.count))
        parse_error(p, loc_at(p, name.at), "'%.*s' cannot be the name of a dialect", TEXT_ARG(dialect));
    if (!p->ctx->allow_unregistered && !has_rows(p->ctx->dialects, dialect))
        parse_error(p, loc_at(p, name.at),
                    "'%.*s' is of the unknown dialect '%.*s'; --allow-unregistered-dialect passes it through",
                    TEXT_ARG(name), TEXT_ARG(dialect));
    if (*p->previous_end != '<') return name;
    Text angled = parse_angled_text(p), body = {angled.at + 1, angled.count - 2};
    bool is_dotted = !dot && is_plain_body(body);
    Buffer spelling = {scratch(p)};
    put_text(&spelling, name);
    if (is_dotted) put_char(&spelling, '.');
    put_text(&spelling, is_dotted ? body : angled);
    return buffer_text(&spelling);
}
