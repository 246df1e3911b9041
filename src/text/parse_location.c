// Reads locations (text/location.h) in three ways: it checks their syntax, finds their origins, and builds them whole.
#include <stdlib.h>

#include "text/location.h"
#include "text/parser.h"

// "file":1, "file":1:2, "file":1:2 to :9, "file":1:2 to 3:9
static void parse_numbers(Parser *p, Location *position) {
    int64_t *numbers = position->numbers;
    numbers[0] = parse_int(p);
    position->number_count = 1;
    if (accept_char(p, ':')) numbers[position->number_count++] = parse_int(p);
    if (!accept(p, "to")) return;
    bool has_last_line = peek(p) != ':';
    numbers[2] = has_last_line ? parse_int(p) : numbers[0];
    expect_char(p, ':');
    numbers[3] = parse_int(p);
    position->number_count = has_last_line ? 4 : 3;
}

// A parser that stands within the `loc(` at this place.
static Parser parser_within(Context *ctx, const char *location, int depth) {
    Text source = ctx->diag.source;
    Parser p = {ctx, location, source.at + source.count, location, .depth = depth};
    expect(&p, "loc");
    expect_char(&p, '(');
    return p;
}

// The syntax

static void skip_body(Parser *p) {
    enter_nesting(p);
    if (peek(p) == '#') {
        note_location_alias(p, parse_sigil_name(p));
    } else if (peek(p) == '"') {
        parse_string(p);
        if (accept_char(p, ':')) {
            parse_numbers(p, &(Location){0});
        } else if (accept_char(p, '(')) {
            skip_body(p);
            expect_char(p, ')');
        }
    } else if (accept(p, "callsite")) {
        expect_char(p, '(');
        skip_body(p);
        expect(p, "at");
        skip_body(p);
        expect_char(p, ')');
    } else if (accept(p, "fused")) {
        if (peek(p) == '<') skip_angled_text(p);
        for (bool more = list_starts(p, '[', ']'); more; more = list_goes_on(p, ']')) skip_body(p);
    } else if (!accept(p, "unknown")) {
        expected(p, "a location");
    }
    leave_nesting(p);
}

void parse_location_of(Parser *p, Loc owner) {
    Loc start = here(p);
    if (!accept(p, "loc")) return;
    expect_char(p, '(');
    skip_body(p);
    expect_char(p, ')');
    if (owner != NO_LOC) array_push(&p->ctx->arena, &p->ctx->diag.origins, (SourceOrigin){owner, start});
}

// Origins

typedef struct {
    Text name;
    int number;
} File;

static int file_number(Context *ctx, Table *files, Text name) {
    const File *known = table_find_named(files, hash_text(name), name);
    if (known) return known->number;
    File file = {arena_text(&ctx->arena, name), ctx->diag.origin_files.count};
    array_push(&ctx->arena, &ctx->diag.origin_files, file.name);
    table_add(&ctx->scratch, files, hash_text(name), COPY_ARRAY(&ctx->scratch, File, &file, 1));
    return file.number;
}

static int as_line_or_column(int64_t number) { return number < 0 || number > INT32_MAX ? 0 : (int)number; }

static void take_first(SourceOrigin *origin, const SourceOrigin *other) {
    if (!origin->name.count) origin->name = other->name;
    origin->file = other->file;
    origin->line = other->line;
    origin->column = other->column;
}

// The syntax has been checked, so this only looks through the tokens for the first name and the first position.
static void find_origin(Context *ctx, Table *files, const char *location, int depth, SourceOrigin *origin) {
    Parser parser = parser_within(ctx, location, depth), *p = &parser;
    for (int open = 1; open && !origin->line;) {
        if (peek(p) == '#') {
            Alias *alias = find_alias(p, parse_sigil_name(p));
            if (!alias->origin && alias->location.count && depth < MAX_NESTING) {
                alias->origin = NEW(&ctx->arena, SourceOrigin);
                find_origin(ctx, files, alias->location.at, depth + 1, alias->origin);
            }
            if (alias->origin) take_first(origin, alias->origin);
        } else if (peek(p) == '"') {
            Text text = parse_string(p);
            Location position = {0};
            if (accept_char(p, ':')) parse_numbers(p, &position);
            if (!position.number_count && !origin->name.count) origin->name = arena_text(&ctx->arena, text);
            origin->line = text.count ? as_line_or_column(position.numbers[0]) : 0;
            origin->column = as_line_or_column(position.numbers[1]);
            if (origin->line) origin->file = file_number(ctx, files, text);
        } else if (peek(p) == '<') {
            skip_angled_text(p);
        } else {
            open += (peek(p) == '(') - (peek(p) == ')');
            advance_to(p, p->at + 1);
        }
    }
}

static int compare_origins(const void *left, const void *right) {
    const SourceOrigin *a = left, *b = right;
    return (a->loc > b->loc) - (a->loc < b->loc);
}

void find_origins(Context *ctx) {
    Diag *diag = &ctx->diag;
    if (!diag->origins.count) return;
    ArenaMark mark = arena_mark(&ctx->scratch);
    Table files = {0};
    for (SourceOrigin *origin = diag->origins.at; origin < diag->origins.at + diag->origins.count; origin++)
        find_origin(ctx, &files, diag->source.at + origin->written, 0, origin);
    qsort(diag->origins.at, (size_t)diag->origins.count, sizeof(SourceOrigin), compare_origins);
    diag->has_origins_in_order = true;
    arena_release(&ctx->scratch, mark);
}

// Whole locations, simplified as MLIR simplifies them

static bool is_same_location(const void *item, const void *key) {
    const Location *a = item, *b = key;
    if (a->kind != b->kind || a->number_count != b->number_count || a->parts.count != b->parts.count) return false;
    for (int i = 0; i < a->parts.count; i++)
        if (a->parts.at[i] != b->parts.at[i]) return false;
    return text_equal(a->text, b->text) && !memcmp(a->numbers, b->numbers, sizeof a->numbers);
}

static const Location *intern_location(Locations *all, Location key) {
    uint64_t hash = hash_bytes(hash_text(key.text), key.numbers, sizeof key.numbers);
    key.depth = 1;
    key.size = 1;
    for (int i = 0; i < key.parts.count; i++) {
        hash = hash_pointer(hash, key.parts.at[i]);
        key.depth = (int)max64(key.depth, key.parts.at[i]->depth + 1);
        key.size = min64(key.size + key.parts.at[i]->size, INT32_MAX);
    }
    Location *location = table_find(&all->interned, hash, is_same_location, &key);
    if (location) return location;
    Arena *arena = &all->ctx->scratch;
    key.parts.at = COPY_ARRAY(arena, const Location *, key.parts.at, key.parts.count);
    location = COPY_ARRAY(arena, Location, &key, 1);
    table_add(arena, &all->interned, hash, location);
    return location;
}

static const Location *parse_body(Parser *p, Locations *all);

static const Location *parse_alias(Parser *p, Locations *all) {
    Loc loc = here(p);
    Alias *alias = find_alias(p, parse_sigil_name(p));
    if (!alias->location.count) parse_error(p, loc, "expected a location, but '%.*s' is none", TEXT_ARG(alias->name));
    const Location *known = map_get(&all->of_alias, alias);
    if (known) return known;
    Parser definition = parser_within(p->ctx, alias->location.at, p->depth);
    const Location *location = parse_body(&definition, all);
    map_put(scratch(p), &all->of_alias, alias, (void *)location);
    return location;
}

static const Location *parse_position_or_name(Parser *p, Locations *all) {
    Location key = {LOCATION_NAME, parse_string(p)};
    const Location *named = NULL;
    if (accept_char(p, ':')) {
        key.kind = LOCATION_POSITION;
        parse_numbers(p, &key);
    } else if (accept_char(p, '(')) {
        named = parse_body(p, all);
        expect_char(p, ')');
        key.parts.at = &named;
        key.parts.count = named->kind != LOCATION_UNKNOWN;
    }
    return intern_location(all, key);
}

static const Location *parse_call(Parser *p, Locations *all) {
    expect_char(p, '(');
    const Location *callee = parse_body(p, all);
    expect(p, "at");
    const Location *parts[] = {callee, parse_body(p, all)};
    expect_char(p, ')');
    return intern_location(all, (Location){LOCATION_CALL, .parts = {parts, 2}});
}

// Each part counts once, an unknown one not at all, and one that is fused in the same way gives its own parts.
static const Location *parse_fused(Parser *p, Locations *all) {
    Text metadata = peek(p) == '<' ? parse_angled_text(p) : (Text){0};
    Array(const Location *) parts = {0};
    Table seen = {0};
    for (bool more = list_starts(p, '[', ']'); more; more = list_goes_on(p, ']')) {
        const Location *listed = parse_body(p, all);
        bool is_alike = listed->kind == LOCATION_FUSED && text_equal(listed->text, metadata);
        for (int i = 0; i < (is_alike ? listed->parts.count : 1); i++) {
            const Location *part = is_alike ? listed->parts.at[i] : listed;
            if (part->kind == LOCATION_UNKNOWN || map_get(&seen, part)) continue;
            map_put(scratch(p), &seen, part, (void *)part);
            array_push(scratch(p), &parts, part);
        }
    }
    if (!parts.count) array_push(scratch(p), &parts, intern_location(all, (Location){LOCATION_UNKNOWN}));
    if (parts.count == 1 && !metadata.count) return parts.at[0];
    return intern_location(all, (Location){LOCATION_FUSED, metadata, .parts = {parts.at, parts.count}});
}

static const Location *parse_any(Parser *p, Locations *all) {
    if (peek(p) == '#') return parse_alias(p, all);
    if (peek(p) == '"') return parse_position_or_name(p, all);
    if (accept(p, "callsite")) return parse_call(p, all);
    if (accept(p, "fused")) return parse_fused(p, all);
    expect(p, "unknown");
    return intern_location(all, (Location){LOCATION_UNKNOWN});
}

static const Location *parse_body(Parser *p, Locations *all) {
    Loc loc = here(p);
    enter_nesting(p);
    const Location *location = parse_any(p, all);
    leave_nesting(p);
    check_depth(p, loc, location->depth);
    return location;
}

const Location *position_as_location(Locations *all, Loc loc) {
    Diag *diag = &all->ctx->diag;
    Position position = diag_position(diag, loc);
    return intern_location(
        all,
        (Location){LOCATION_POSITION, text_of(diag->file_name), {position.line, position.column}, .number_count = 2});
}

const Location *location_of(Locations *all, Loc loc) {
    const SourceOrigin *origin = diag_origin(&all->ctx->diag, loc);
    if (!origin) return position_as_location(all, loc);
    Parser p = parser_within(all->ctx, all->ctx->diag.source.at + origin->written, 0);
    return parse_body(&p, all);
}
