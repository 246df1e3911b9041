// Attributes.
#include <stdlib.h>

#include "text/parser.h"

static int compare_entries(const void *a, const void *b) {
    const Entry *first = a, *second = b;
    int order = text_compare(first->name, second->name);
    return order ? order : first->loc < second->loc ? -1 : 1;
}

void sort_entries(Parser *p, Entries entries) {
    qsort(entries.at, (size_t)entries.count, sizeof(Entry), compare_entries);
    for (int i = 1; i < entries.count; i++)
        if (text_equal(entries.at[i - 1].name, entries.at[i].name))
            parse_error(p, entries.at[i].loc, "the attribute '%.*s' is given twice", TEXT_ARG(entries.at[i].name));
}

Entries parse_entries(Parser *p) {
    Entries entries = {0};
    bool is_sorted = true;
    for (bool more = list_starts(p, '{', '}'); more; more = list_goes_on(p, '}')) {
        Entry entry = {.loc = here(p)};
        if (peek(p) != '"' && !starts_keyword(peek(p))) expected(p, "an attribute's name");
        entry.name = peek(p) == '"' ? parse_string(p) : parse_keyword(p);
        if (!entry.name.count) parse_error(p, entry.loc, "an attribute's name cannot be empty");
        entry.attr = accept_char(p, '=') ? parse_attr(p) : unit_attr(p->ctx);
        is_sorted &= !entries.count || text_compare(array_last(&entries).name, entry.name) < 0;
        array_push(scratch(p), &entries, entry);
    }
    if (!is_sorted) sort_entries(p, entries);
    return entries;
}

const Attr *dictionary_of(Parser *p, Entries entries) {
    const Attr **elements = NEW_ARRAY(scratch(p), const Attr *, 2 * (int64_t)entries.count), **next = elements;
    for (int i = 0; i < entries.count; i++) {
        *next++ = string_attr(p->ctx, entries.at[i].name);
        *next++ = entries.at[i].attr;
    }
    return intern_attr(p->ctx, &(Attr){ATTR_DICTIONARY, .elements = {elements, 2 * entries.count}});
}

const Attr *parse_dictionary(Parser *p) { return dictionary_of(p, parse_entries(p)); }

static const Attr *parse_array(Parser *p) {
    Memo memo = recall(p, text_through(p, ']'));
    if (memo.meaning) return memo.meaning;
    Array(const Attr *) elements = {0};
    for (bool more = list_starts(p, '[', ']'); more; more = list_goes_on(p, ']')) {
        const Attr *element = parse_attr(p);
        array_push(scratch(p), &elements, element);
    }
    return remember(p, memo, array_attr(p->ctx, (Attrs){elements.at, elements.count}));
}

static const Attr *parse_symbol(Parser *p) {
    Text root = parse_symbol_name(p);
    Array(const Attr *) nested = {0};
    while (accept(p, "::")) {
        const Attr *leaf = intern_attr(p->ctx, &(Attr){ATTR_SYMBOL, .text = parse_symbol_name(p)});
        array_push(scratch(p), &nested, leaf);
    }
    return intern_attr(p->ctx, &(Attr){ATTR_SYMBOL, .text = root, .elements = {nested.at, nested.count}});
}

static const Attr *with_optional_type(Parser *p, AttrKind kind, Text text) {
    const Type *type = accept_char(p, ':') ? parse_type(p) : NULL;
    return intern_attr(p->ctx, &(Attr){kind, .type = type && type->kind != TYPE_NONE ? type : NULL, .text = text});
}

uint64_t parse_enum_case(Parser *p, const EnumDef *enumeration) {
    const char *separator = enumeration->flag_separator;
    uint64_t all = 0, value;
    do {
        Loc loc = here(p);
        Text name = peek(p) == '"' ? parse_string(p) : starts_keyword(peek(p)) ? parse_keyword(p) : (Text){0};
        if (!enum_value(enumeration, name, &value)) {
            Buffer cases = {scratch(p)};
            put_enum_cases(&cases, enumeration);
            if (!name.at) expected(p, buffer_text(&cases).at);
            parse_error(p, loc, "expected %s, found '%.*s'", buffer_text(&cases).at, TEXT_ARG(name));
        }
        all |= value;
    } while (separator && accept_char(p, separator[separator[0] == ' ']));
    return all;
}

// #vector.kind<add>, or #gpu<dim x>; NULL if it is no enumeration.
static const Attr *parse_enum(Parser *p, Text name) {
    const char *start = p->previous_end;
    name = (Text){name.at + 1, name.count - 1};
    bool is_inside = !memchr(name.at, '.', (size_t)name.count);
    if (is_inside && accept_char(p, '<') && starts_keyword(peek(p))) {
        Text mnemonic = parse_keyword(p);
        name = arena_printf(scratch(p), "%.*s.%.*s", TEXT_ARG(name), TEXT_ARG(mnemonic));
    }
    const EnumDef *enumeration = find_enum(p->ctx->dialects, name);
    if (!enumeration || enumeration->form > ENUM_SPACED) {
        advance_to(p, start);
        return NULL;
    }
    if (enumeration->form == ENUM_ANGLED) expect_char(p, '<');
    uint64_t value = parse_enum_case(p, enumeration);
    if (enumeration->form == ENUM_ANGLED) expect_char(p, '>');
    if (is_inside) expect_char(p, '>');
    return enum_attr(p->ctx, enumeration, value);
}

static const Attr *parse_dialect_attr(Parser *p) {
    Text name = parse_sigil_name(p);
    if (names_alias(name)) return use_alias(p, name)->attr;
    const Attr *attr = parse_enum(p, name);
    return attr ? attr : with_optional_type(p, ATTR_OPAQUE, parse_dialect_spelling(p, name));
}

static int64_t parse_stride(Parser *p) {
    Loc loc = here(p);
    if (accept_char(p, '?')) return DYNAMIC;
    int64_t stride = parse_int(p);
    if (stride == DYNAMIC) parse_error(p, loc, "this number does not fit in 63 bits");
    return stride;
}

static const Attr *parse_strided(Parser *p) {
    Array(int64_t) strides = {0};
    int64_t offset = 0;
    expect_char(p, '<');
    for (bool more = list_starts(p, '[', ']'); more; more = list_goes_on(p, ']')) {
        int64_t stride = parse_stride(p);
        array_push(scratch(p), &strides, stride);
    }
    if (accept_char(p, ',')) {
        expect(p, "offset");
        expect_char(p, ':');
        offset = parse_stride(p);
    }
    expect_char(p, '>');
    return intern_attr(p->ctx, &(Attr){ATTR_STRIDED, .bits = (uint64_t)offset, .ints = {strides.at, strides.count}});
}

const Type *parse_elements_type(Parser *p) {
    expect_char(p, ':');
    Loc loc = here(p);
    const Type *type = parse_type(p);
    if (!is_vector(type) && type->kind != TYPE_TENSOR && type->kind != TYPE_MEMREF)
        parse_error(p, loc, "elements need a type with a shape, not %s", type_text(p->ctx, type));
    return type;
}

// Sparse constants are kept as they are written.
const Attr *parse_elements(Parser *p, const Type *type) {
    const char *start = p->at;
    if (accept(p, "dense")) return parse_dense(p, type);
    if (accept(p, "dense_resource")) return parse_resource_attr(p, type);
    if (!accept(p, "sparse")) expected(p, "dense<...>");
    skip_angled_text(p);
    Text spelling = kept_since(p, start);
    return intern_attr(p->ctx, &(Attr){ATTR_OPAQUE, .type = type ? type : parse_elements_type(p), .text = spelling});
}

static const Attr *parse_kept_attr(Parser *p) {
    const char *start = p->at;
    if (accept(p, "distinct")) {
        expect_char(p, '[');
        parse_int(p);
        expect_char(p, ']');
        skip_angled_text(p);
    } else {
        parse_location_of(p, NO_LOC);
    }
    return intern_attr(p->ctx, &(Attr){ATTR_OPAQUE, .text = kept_since(p, start)});
}

static const Attr *parse_keyword_attr(Parser *p) {
    if (accept(p, "true")) return bool_attr(p->ctx, true);
    if (accept(p, "false")) return bool_attr(p->ctx, false);
    if (accept(p, "unit")) return unit_attr(p->ctx);
    if (accept(p, "array")) return parse_dense_array(p);
    if (accept(p, "strided")) return parse_strided(p);
    if (next_is(p, "dense") || next_is(p, "sparse") || next_is(p, "dense_resource")) return parse_elements(p, NULL);
    if (next_is(p, "loc") || next_is(p, "distinct")) return parse_kept_attr(p);
    bool is_map = accept(p, "affine_map");
    if (is_map || accept(p, "affine_set")) {
        expect_char(p, '<');
        const Attr *attr = is_map ? map_attr(p->ctx, parse_affine_map(p)) : parse_integer_set(p);
        expect_char(p, '>');
        return attr;
    }
    if (!next_is_type(p)) expected(p, "an attribute");
    return type_attr(p->ctx, parse_type(p));
}

static const Attr *parse_any_attr(Parser *p) {
    switch (peek(p)) {
    case '[': return parse_array(p);
    case '{': return parse_dictionary(p);
    case '@': return parse_symbol(p);
    case '#': return parse_dialect_attr(p);
    case '"': return with_optional_type(p, ATTR_STRING, parse_string(p));
    default: return is_digit(peek(p)) || peek(p) == '-' ? parse_number_attr(p, NULL) : parse_keyword_attr(p);
    }
}

const Attr *parse_attr(Parser *p) {
    Loc loc = here(p);
    enter_nesting(p);
    const Attr *attr = parse_any_attr(p);
    leave_nesting(p);
    check_depth(p, loc, attr->depth);
    return attr;
}
