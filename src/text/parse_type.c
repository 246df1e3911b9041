// Types.
#include "text/parser.h"

enum { WIDEST_INTEGER = (1 << 24) - 1 };

// Those of FLOAT_OTHER.
static const struct {
    const char *name;
    int width;
} other_floats[] = {{"f80", 80}, {"f128", 128}, {"tf32", 19}};

static bool float_named(Text name, Type *key) {
    for (FloatFormat format = 0; format < FLOAT_OTHER; format++) {
        if (!text_is(name, float_layouts[format].name)) continue;
        *key = (Type){TYPE_FLOAT, float_width(format), .format = format};
        return true;
    }
    for (int i = 0; i < COUNT_OF(other_floats); i++) {
        if (!text_is(name, other_floats[i].name)) continue;
        *key = (Type){TYPE_FLOAT, other_floats[i].width, .format = FLOAT_OTHER, .spelling = name};
        return true;
    }
    return false;
}

static bool integer_named(Text name, Type *key) {
    Signedness signedness = name.at[0] == 's' ? SIGNED : name.at[0] == 'u' ? UNSIGNED : SIGNLESS;
    int i = signedness != SIGNLESS;
    if (name.count < i + 2 || name.at[i] != 'i') return false;
    *key = (Type){TYPE_INTEGER, .signedness = signedness};
    while (++i < name.count && is_digit(name.at[i]))
        key->width = (int)min64(key->width * 10 + (name.at[i] - '0'), WIDEST_INTEGER + 1);
    return i == name.count;
}

// Fills in as much of the type as its keyword tells.
static bool type_named(Text name, Type *key) {
    static const char *const keywords[] = {
        [TYPE_INDEX] = "index",     [TYPE_VECTOR] = "vector", [TYPE_MEMREF] = "memref", [TYPE_TENSOR] = "tensor",
        [TYPE_COMPLEX] = "complex", [TYPE_TUPLE] = "tuple",   [TYPE_NONE] = "none"};
    if (!name.count || integer_named(name, key)) return name.count;
    for (int kind = 0; kind < COUNT_OF(keywords); kind++) {
        if (!keywords[kind] || !text_is(name, keywords[kind])) continue;
        *key = (Type){(TypeKind)kind, kind == TYPE_INDEX ? INDEX_WIDTH : 0};
        return true;
    }
    return float_named(name, key);
}

bool next_is_type(const Parser *p) {
    return peek(p) == '!' || peek(p) == '(' || type_named(peek_keyword(p), &(Type){0});
}

static int64_t parse_size(Parser *p, const Type *key) {
    Loc loc = here(p);
    if (accept_char(p, '?')) {
        if (key->kind == TYPE_VECTOR) parse_error(p, loc, "a vector's sizes must be static; a scalable one is [n]");
        return DYNAMIC;
    }
    if (!is_digit(peek(p))) expected(p, "a size");
    int64_t size = 0;
    for (; is_digit(peek(p)); p->at++)
        if (__builtin_mul_overflow(size, 10, &size) || __builtin_add_overflow(size, peek(p) - '0', &size))
            parse_error(p, loc, "this size does not fit in 64 bits");
    advance_to(p, p->at);
    if (!size && key->kind == TYPE_VECTOR) parse_error(p, loc, "a vector's sizes must be positive");
    return size;
}

static void parse_shape(Parser *p, Type *key, int64_t *sizes) {
    key->shape = sizes;
    if (key->kind != TYPE_VECTOR && accept_char(p, '*')) {
        key->rank = UNRANKED;
        expect_char(p, 'x');
        return;
    }
    while (is_digit(peek(p)) || peek(p) == '?' || (peek(p) == '[' && key->kind == TYPE_VECTOR)) {
        if (key->rank == MAX_RANK) parse_error(p, here(p), "a type has at most %d dimensions", MAX_RANK);
        bool is_scalable = accept_char(p, '[');
        key->scalable |= (uint64_t)is_scalable << key->rank;
        sizes[key->rank++] = parse_size(p, key);
        if (is_scalable) expect_char(p, ']');
        expect_char(p, 'x');
    }
}

static const Type *parse_element(Parser *p, TypeKind container) {
    enum {
        NUMBERS = 1 << TYPE_INTEGER | 1 << TYPE_FLOAT,
        SCALARS = NUMBERS | 1 << TYPE_INDEX | 1 << TYPE_POINTER | 1 << TYPE_OPAQUE,
        VALUES = SCALARS | 1 << TYPE_COMPLEX | 1 << TYPE_VECTOR,
    };
    static const struct {
        const char *name;
        unsigned kinds;
    } containers[] = {[TYPE_VECTOR] = {"vector", SCALARS},
                      [TYPE_MEMREF] = {"memref", VALUES | 1 << TYPE_MEMREF},
                      [TYPE_TENSOR] = {"tensor", VALUES},
                      [TYPE_COMPLEX] = {"complex number", NUMBERS}};
    Loc loc = here(p);
    const Type *element = parse_type(p);
    if (!(containers[container].kinds >> element->kind & 1))
        parse_error(p, loc, "a %s cannot hold %s", containers[container].name, type_text(p->ctx, element));
    return element;
}

static const Type *parse_layout_and_space(Parser *p, Type *key) {
    while (accept_char(p, ',')) {
        Loc loc = here(p);
        const Attr *attr = parse_attr(p);
        if (key->memory_space) parse_error(p, loc, "the memory space comes last in a memref");
        if (attr->kind == ATTR_AFFINE_MAP || attr->kind == ATTR_STRIDED) {
            int rank = attr->map ? attr->map->dim_count : attr->ints.count;
            if (key->rank == UNRANKED) parse_error(p, loc, "an unranked memref has no layout");
            if (key->layout) parse_error(p, loc, "a memref has one layout");
            if (rank != key->rank)
                parse_error(p, loc, "this layout has %d dimensions, but the memref has %d", rank, key->rank);
            key->layout = attr;
        } else if (attr->kind == ATTR_INTEGER || attr->kind == ATTR_STRING || attr->kind == ATTR_DICTIONARY ||
                   attr->kind == ATTR_ENUM || attr->kind == ATTR_OPAQUE) {
            key->memory_space = attr;
        } else {
            parse_error(p, loc, "this is neither a layout nor a memory space");
        }
    }
    const Type *ranked = memref_type(p->ctx, type_shape(key), key->element, key->layout, key->memory_space);
    key->memory_space = ranked->memory_space;
    return key->rank == UNRANKED ? intern_type(p->ctx, key) : ranked;
}

static const Type *parse_shaped(Parser *p, Type key) {
    int64_t sizes[MAX_RANK];
    Loc loc = here(p);
    parse_shape(p, &key, sizes);
    key.element = parse_element(p, key.kind);
    if (key.kind == TYPE_MEMREF) return parse_layout_and_space(p, &key);
    if (key.kind == TYPE_TENSOR && key.rank != UNRANKED && accept_char(p, ',')) key.layout = parse_attr(p);
    const Type *type = intern_type(p->ctx, &key);
    if (is_vector(type) && type->lanes == DYNAMIC) parse_error(p, loc, "the number of lanes does not fit in 64 bits");
    return type;
}

static const Type *parse_builtin_type(Parser *p) {
    Type key;
    Loc loc = here(p);
    if (!type_named(peek_keyword(p), &key)) expected(p, "a type");
    parse_keyword(p);
    if (key.width > WIDEST_INTEGER) parse_error(p, loc, "an integer has at most %d bits", WIDEST_INTEGER);
    if (key.kind <= TYPE_FLOAT || key.kind == TYPE_NONE) return intern_type(p->ctx, &key);

    expect_char(p, '<');
    if (key.kind == TYPE_COMPLEX) key.element = parse_element(p, TYPE_COMPLEX);
    if (key.kind == TYPE_TUPLE && peek(p) != '>') key.inputs = parse_types(p);
    const Type *type =
        key.kind == TYPE_COMPLEX || key.kind == TYPE_TUPLE ? intern_type(p->ctx, &key) : parse_shaped(p, key);
    expect_char(p, '>');
    return type;
}

const Type *parse_pointer(Parser *p) {
    int64_t space = 0;
    if (accept_char(p, '<')) {
        Loc loc = here(p);
        if (next_is_type(p)) parse_error(p, loc, "pointers have had no element type since MLIR 18: write !llvm.ptr");
        space = parse_int(p);
        if (space < 0 || space >> 24) parse_error(p, loc, "an address space is a number of 24 bits");
        expect_char(p, '>');
    }
    return intern_type(p->ctx, &(Type){TYPE_POINTER, 64, .address_space = (int)space});
}

static const Type *parse_dialect_type(Parser *p) {
    Text name = parse_sigil_name(p);
    if (names_alias(name)) return use_alias(p, name)->type;
    if (text_is(name, "!llvm.ptr")) return parse_pointer(p);
    const Type *type = p->ctx->dialects->parse_type(p, (Text){name.at + 1, name.count - 1});
    return type ? type : intern_type(p->ctx, &(Type){TYPE_OPAQUE, .spelling = parse_dialect_spelling(p, name)});
}

const Type *parse_nested(Parser *p, const Type *(*parse)(Parser *p)) {
    enter_nesting(p);
    const Type *type = parse(p);
    leave_nesting(p);
    return type;
}

Types parse_types(Parser *p) {
    Array(const Type *) types = {0};
    do {
        const Type *type = parse_type(p);
        array_push(scratch(p), &types, type);
    } while (accept_char(p, ','));
    return (Types){types.at, types.count};
}

static Types parse_parenthesized_types(Parser *p) {
    if (!list_starts(p, '(', ')')) return (Types){0};
    Types types = parse_types(p);
    list_goes_on(p, ')');
    return types;
}

Types parse_result_types(Parser *p) {
    if (peek(p) == '(') return parse_parenthesized_types(p);
    const Type *type = parse_type(p);
    return (Types){COPY_ARRAY(scratch(p), const Type *, &type, 1), 1};
}

const Type *parse_function_type(Parser *p) {
    if (peek(p) == '!') {
        Loc loc = here(p);
        const Type *type = parse_type(p);
        if (type->kind == TYPE_FUNCTION) return type;
        parse_error(p, loc, "expected a function type, found %s", type_text(p->ctx, type));
    }
    Types inputs = parse_parenthesized_types(p);
    expect(p, "->");
    return function_type(p->ctx, inputs, parse_result_types(p));
}

const Type *parse_type(Parser *p) {
    bool may_be_shaped = peek(p) == 'v' || peek(p) == 'm' || peek(p) == 't';
    Memo memo = recall(p, may_be_shaped ? text_through(p, '>') : peek_keyword(p));
    if (memo.meaning) return memo.meaning;
    enter_nesting(p);
    const Type *type = peek(p) == '('   ? parse_function_type(p)
                       : peek(p) == '!' ? parse_dialect_type(p)
                                        : parse_builtin_type(p);
    leave_nesting(p);
    check_depth(p, loc_at(p, memo.spelling.at), type->depth);
    return remember(p, memo, type);
}
