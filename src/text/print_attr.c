// Attributes, and the aliases of maps and sets.
#include "text/number.h"
#include "text/parser.h"
#include "text/printer.h"

static void put_hex_byte(Buffer *out, unsigned char byte) {
    put_char(out, "0123456789ABCDEF"[byte >> 4]);
    put_char(out, "0123456789ABCDEF"[byte & 15]);
}

void put_escaped(Buffer *out, Text text) {
    for (int i = 0; i < text.count; i++) {
        char c = text.at[i];
        bool is_plain = c >= ' ' && c <= '~' && c != '"';
        if (!is_plain || c == '\\') put_char(out, '\\');
        if (is_plain)
            put_char(out, c);
        else
            put_hex_byte(out, (unsigned char)c);
    }
}

void print_quoted(Printer *p, Text text) {
    put_char(p->out, '"');
    put_escaped(p->out, text);
    put_char(p->out, '"');
}

void print_name(Printer *p, Text name) {
    bool is_keyword = name.count && starts_keyword(name.at[0]);
    for (int i = 1; i < name.count; i++) is_keyword &= is_keyword_char(name.at[i]);
    (is_keyword ? print_text : print_quoted)(p, name);
}

// False if it needs its type to be read back.
static bool print_scalar(Printer *p, const Type *type, uint64_t bits) {
    if (type->kind == TYPE_FLOAT) return put_float(p->out, type->format, bits);
    if (type->width == 1 && type->signedness == SIGNLESS)
        put_string(p->out, bits ? "true" : "false");
    else if (type->signedness == UNSIGNED || !type->width)
        put_uint(p->out, bits);
    else
        put_int(p->out, sign_extend(bits, type->width));
    return true;
}

void print_array_elements(Printer *p, const Attr *dense_array) {
    for (int i = 0; i < dense_array->ints.count; i++) {
        if (i) put_string(p->out, ", ");
        print_scalar(p, dense_array->type, (uint64_t)dense_array->ints.at[i]);
    }
}

static void print_rows(Printer *p, const Attr *dense, int dim, int64_t *lane) {
    if (dim == dense->type->rank) {
        print_scalar(p, dense->type->element, attr_lane(dense, (*lane)++));
        return;
    }
    put_char(p->out, '[');
    for (int64_t i = 0; i < dense->type->shape[dim]; i++) {
        if (i) put_string(p->out, ", ");
        print_rows(p, dense, dim + 1, lane);
    }
    put_char(p->out, ']');
}

// The elements' bytes, but those of i1 packed eight to a byte.
static void print_hex(Printer *p, const Attr *dense) {
    Text bytes = dense->text;
    int per_byte = dense->type->element->width == 1 ? 8 : 1;
    put_string(p->out, "\"0x");
    for (int64_t i = 0; i < bytes.count; i += per_byte) {
        unsigned byte = 0;
        for (int j = 0; j < per_byte && i + j < bytes.count; j++) byte |= (unsigned)(unsigned char)bytes.at[i + j] << j;
        put_hex_byte(p->out, (unsigned char)byte);
    }
    put_char(p->out, '"');
}

static void print_dense(Printer *p, const Attr *dense) {
    enum { MOST_SPELT_ELEMENTS = 100 };
    if (p->is_rehearsal) return;
    put_string(p->out, "dense<");
    if (dense->splat)
        print_scalar(p, dense->type->element, attr_lane(dense, 0));
    else if (dense->type->lanes > MOST_SPELT_ELEMENTS)
        print_hex(p, dense);
    else if (dense->type->lanes)
        print_rows(p, dense, 0, &(int64_t){0});
    put_char(p->out, '>');
}

static void print_dense_array(Printer *p, const Attr *array) {
    put_string(p->out, "array<");
    print_type(p, array->type);
    if (array->ints.count) put_string(p->out, ": ");
    print_array_elements(p, array);
    put_char(p->out, '>');
}

static void print_stride(Buffer *out, int64_t stride) {
    if (stride == DYNAMIC)
        put_char(out, '?');
    else
        put_int(out, stride);
}

static void print_strided(Buffer *out, const Attr *layout) {
    put_string(out, "strided<[");
    for (int i = 0; i < layout->ints.count; i++) {
        if (i) put_string(out, ", ");
        print_stride(out, layout->ints.at[i]);
    }
    put_string(out, layout->bits ? "], offset: " : "]");
    if (layout->bits) print_stride(out, (int64_t)layout->bits);
    put_char(out, '>');
}

void print_enum_case(Printer *p, const EnumDef *enumeration, uint64_t value) { put_enum(p->out, enumeration, value); }

static void print_enum(Buffer *out, const Attr *attr) {
    const EnumDef *enumeration = attr->enumeration;
    const char *dot = strchr(enumeration->name, '.');
    bool is_angled = enumeration->form == ENUM_ANGLED;
    put_char(out, '#');
    put_text(out, (Text){enumeration->name, (int)(dot - enumeration->name)});
    put_char(out, is_angled ? '.' : '<');
    put_string(out, dot + 1);
    put_char(out, is_angled ? '<' : ' ');
    put_enum(out, enumeration, attr->bits);
    put_char(out, '>');
}

static void spell_map_or_set(Printer *p, const Attr *attr) {
    if (attr->kind == ATTR_AFFINE_MAP) {
        put_string(p->out, "affine_map<");
        print_affine_map(p, attr->map);
    } else {
        put_string(p->out, "affine_set<");
        print_integer_set(p, attr);
    }
    put_char(p->out, '>');
}

static void print_alias(Printer *p, const Attr *attr, int number) {
    put_text(p->out, attr->kind == ATTR_AFFINE_MAP ? text_of("#map") : text_of("#set"));
    if (number) put_int(p->out, number);
}

void print_alias_definitions(Printer *p) {
    for (const Aliases *list = p->aliases; list < p->aliases + COUNT_OF(p->aliases); list++)
        for (int i = 0; i < list->count; i++) {
            print_alias(p, list->at[i], i);
            put_string(p->out, " = ");
            spell_map_or_set(p, list->at[i]);
            put_char(p->out, '\n');
        }
}

static void print_map_or_set(Printer *p, const Attr *attr) {
    const int *number = map_get(&p->alias_numbers, attr);
    if (number) {
        print_alias(p, attr, *number);
    } else if (p->is_rehearsal && !p->options.local_scope) {
        Arena *arena = &p->ctx->scratch;
        Aliases *list = &p->aliases[attr->kind == ATTR_INTEGER_SET];
        map_put(arena, &p->alias_numbers, attr, COPY_ARRAY(arena, int, &list->count, 1));
        array_push(arena, list, attr);
    } else {
        spell_map_or_set(p, attr);
    }
}

void print_named_attr(Printer *p, Text name, const Attr *attr) {
    print_name(p, name);
    if (attr->kind == ATTR_UNIT) return;
    put_string(p->out, " = ");
    print_attr(p, attr);
}

static void print_elements(Printer *p, const Attr *attr) {
    bool is_array = attr->kind == ATTR_ARRAY;
    const Attr *const *elements = attr->elements.at;
    put_char(p->out, is_array ? '[' : '{');
    for (int i = 0; i < attr->elements.count; i += is_array ? 1 : 2) {
        if (i) put_string(p->out, ", ");
        if (is_array)
            print_nested_attr(p, elements[i]);
        else
            print_named_attr(p, elements[i]->text, elements[i + 1]);
    }
    put_char(p->out, is_array ? ']' : '}');
}

static void print_symbol(Printer *p, const Attr *symbol) {
    put_char(p->out, '@');
    print_name(p, symbol->text);
    for (int i = 0; i < symbol->elements.count; i++) {
        put_string(p->out, "::");
        print_symbol(p, symbol->elements.at[i]);
    }
}

void print_attr_without_type(Printer *p, const Attr *attr) {
    switch (attr->kind) {
    case ATTR_UNIT: put_string(p->out, "unit"); break;
    case ATTR_INTEGER:
    case ATTR_FLOAT: print_scalar(p, attr->type, attr->bits); break;
    case ATTR_STRING: print_quoted(p, attr->text); break;
    case ATTR_TYPE: print_type(p, attr->type); break;
    case ATTR_ARRAY:
    case ATTR_DICTIONARY: print_elements(p, attr); break;
    case ATTR_SYMBOL: print_symbol(p, attr); break;
    case ATTR_DENSE: print_dense(p, attr); break;
    case ATTR_DENSE_ARRAY: print_dense_array(p, attr); break;
    case ATTR_AFFINE_MAP:
    case ATTR_INTEGER_SET: print_map_or_set(p, attr); break;
    case ATTR_STRIDED: print_strided(p->out, attr); break;
    case ATTR_ENUM: print_enum(p->out, attr); break;
    case ATTR_OPAQUE:
        put_text(p->out, attr->text);
        note_resource_use(p, attr);
        break;
    }
}

void print_attr(Printer *p, const Attr *attr) {
    print_attr_without_type(p, attr);
    const Type *type = attr->type;
    if (!type || attr->kind == ATTR_TYPE || attr->kind == ATTR_DENSE_ARRAY) return;
    if (attr->kind == ATTR_INTEGER && is_integer(type, 1) && type->signedness == SIGNLESS) return;
    put_string(p->out, " : ");
    print_type(p, type);
}

void print_nested_attr(Printer *p, const Attr *attr) {
    bool is_i64 = attr->kind == ATTR_INTEGER && is_integer(attr->type, 64) && attr->type->signedness == SIGNLESS;
    if (!is_i64 && !(attr->kind == ATTR_FLOAT && is_float(attr->type, FLOAT_F64)))
        print_attr(p, attr);
    else if (!print_scalar(p, attr->type, attr->bits))
        put_string(p->out, " : f64");
}

const char *attr_text(Context *ctx, const Attr *attr) {
    Buffer out = {&ctx->arena};
    print_attr(&(Printer){ctx, &out}, attr);
    return buffer_text(&out).at;
}
