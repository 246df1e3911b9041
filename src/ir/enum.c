// The cases of enumerations, read from their definitions' strings.
#include <stdlib.h>

#include "ir/op_info.h"

typedef struct {
    Text name;
    uint64_t value;
    const char *rest;
} EnumCase;

// `c` starts as {0}.
static bool next_case(const EnumDef *enumeration, EnumCase *c) {
    const char *at = c->rest ? c->rest : enumeration->cases;
    if (!*at) return false;
    if (c->rest) c->value = enumeration->flag_separator && c->value ? c->value * 2 : c->value + 1;
    c->name.at = at;
    while (*at && *at != ' ' && *at != '=') at++;
    c->name.count = (int)(at - c->name.at);
    if (*at == '=') c->value = strtoull(at + 1, NULL, 0);
    while (*at && *at++ != ' ') continue;
    c->rest = at;
    return true;
}

const EnumDef *find_enum(const Dialects *dialects, Text name) {
    for (const EnumDef *const *each = dialects->enums; *each; each++)
        if (text_is(name, (*each)->name)) return *each;
    return NULL;
}

const Attr *enum_case_attr(Context *ctx, const EnumDef *enumeration, uint64_t value) {
    if (enumeration->form == ENUM_ANGLED || enumeration->form == ENUM_SPACED) return enum_attr(ctx, enumeration, value);
    return constant_attr(ctx, integer_type(ctx, enumeration->form == ENUM_I32 ? 32 : 64), value);
}

bool enum_value(const EnumDef *enumeration, Text name, uint64_t *value) {
    for (EnumCase c = {0}; next_case(enumeration, &c);) {
        if (!text_equal(c.name, name)) continue;
        *value = c.value;
        return true;
    }
    return false;
}

bool enum_holds(const EnumDef *enumeration, uint64_t value) {
    for (EnumCase c = {0}; next_case(enumeration, &c);) {
        if (c.value == value) return true;
        if (enumeration->flag_separator) value &= ~c.value;
    }
    return enumeration->flag_separator && !value;
}

void put_enum(Buffer *out, const EnumDef *enumeration, uint64_t value) {
    for (EnumCase c = {0}; next_case(enumeration, &c);) {
        bool is_member = enumeration->flag_separator && c.value && (value & c.value) == c.value;
        if (c.value != value && !is_member) continue;
        put_text(out, c.name);
        if (!(value &= ~c.value)) return;
        put_string(out, enumeration->flag_separator);
    }
}

void put_enum_cases(Buffer *out, const EnumDef *enumeration) {
    for (EnumCase c = {0}; next_case(enumeration, &c);) {
        if (c.name.at != enumeration->cases) put_string(out, *c.rest ? ", " : " or ");
        put_text(out, c.name);
    }
}
