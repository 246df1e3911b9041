// Interning attributes, and packing and reading the elements of constants.
#include "ir/attr.h"

// An array's `ints` follow from its elements, so they take no part in its identity.
static Ints own_ints(const Attr *attr) { return attr->kind == ATTR_ARRAY ? (Ints){0} : attr->ints; }

static bool attr_matches(const void *item, const void *key) {
    const Attr *a = item, *b = key;
    if (a->kind != b->kind || a->type != b->type || a->bits != b->bits || a->splat != b->splat || a->map != b->map ||
        a->enumeration != b->enumeration || a->elements.count != b->elements.count)
        return false;
    for (int i = 0; i < a->elements.count; i++)
        if (a->elements.at[i] != b->elements.at[i]) return false;
    return text_equal(a->text, b->text) && ints_equal(own_ints(a), own_ints(b));
}

static uint64_t hash_attr(const Attr *attr) {
    uintptr_t pointers = (uintptr_t)attr->type ^ (uintptr_t)attr->map ^ (uintptr_t)attr->enumeration;
    uint64_t hash = hash_word(hash_word(attr->kind, pointers), attr->bits);
    if (attr->text.count) hash = hash_bytes(hash, attr->text.at, (size_t)attr->text.count);
    for (int i = 0; i < own_ints(attr).count; i++) hash = hash_word(hash + 1, (uint64_t)attr->ints.at[i]);
    for (int i = 0; i < attr->elements.count; i++) hash = hash_pointer(hash, attr->elements.at[i]);
    return hash;
}

static Ints ints_of_elements(Arena *arena, Attrs elements) {
    for (int i = 0; i < elements.count; i++)
        if (elements.at[i]->kind != ATTR_INTEGER) return (Ints){0};
    int64_t *ints = NEW_ARRAY(arena, int64_t, elements.count);
    for (int i = 0; i < elements.count; i++) ints[i] = attr_int(elements.at[i]);
    return (Ints){ints, elements.count};
}

static int64_t *with_running_sums(Arena *arena, Ints values) {
    int64_t *all = NEW_ARRAY(arena, int64_t, 2 * (int64_t)values.count + 1), *sums = all + values.count;
    for (int i = 0; i < values.count; i++) sums[i + 1] = sums[i] + (all[i] = values.at[i]);
    return all;
}

const Attr *intern_attr(Context *ctx, const Attr *key) {
    uint64_t hash = hash_attr(key);
    Attr *attr = table_find(&ctx->attrs, hash, attr_matches, key);
    if (attr) return attr;

    Arena *arena = &ctx->arena;
    attr = COPY_ARRAY(arena, Attr, key, 1);
    attr->text = key->text.count ? arena_text(arena, key->text) : text_of("");
    attr->elements.at = COPY_ARRAY(arena, const Attr *, key->elements.at, key->elements.count);
    if (key->kind == ATTR_ARRAY)
        attr->ints = ints_of_elements(arena, key->elements);
    else if (key->kind == ATTR_DENSE_ARRAY && is_integer(key->type, 32))
        attr->ints.at = with_running_sums(arena, key->ints);
    else
        attr->ints.at = COPY_ARRAY(arena, int64_t, key->ints.at, key->ints.count);
    attr->has_map = key->map || (key->type && key->type->has_map);
    for (int i = 0; i < key->elements.count; i++) attr->has_map |= key->elements.at[i]->has_map;
    int64_t depth = key->type ? key->type->depth : 0;
    for (int i = 0; i < key->elements.count; i++) depth = max64(depth, key->elements.at[i]->depth);
    attr->depth = (int)depth + 1;
    table_add(arena, &ctx->attrs, hash, attr);
    return attr;
}

const Attr *unit_attr(Context *ctx) { return intern_attr(ctx, &(Attr){ATTR_UNIT}); }
const Attr *bool_attr(Context *ctx, bool value) { return constant_attr(ctx, integer_type(ctx, 1), value); }
const Attr *string_attr(Context *ctx, Text text) { return intern_attr(ctx, &(Attr){ATTR_STRING, .text = text}); }
const Attr *type_attr(Context *ctx, const Type *type) { return intern_attr(ctx, &(Attr){ATTR_TYPE, .type = type}); }

const Attr *i64_attr(Context *ctx, int64_t value) {
    bool is_small = value >= 0 && value < COUNT_OF(ctx->small_i64s);
    if (is_small && ctx->small_i64s[value]) return ctx->small_i64s[value];
    const Attr *attr = constant_attr(ctx, integer_type(ctx, 64), (uint64_t)value);
    if (is_small) ctx->small_i64s[value] = attr;
    return attr;
}

const Attr *array_attr(Context *ctx, Attrs elements) {
    return intern_attr(ctx, &(Attr){ATTR_ARRAY, .elements = elements});
}

const Attr *map_attr(Context *ctx, const AffineMap *map) {
    return intern_attr(ctx, &(Attr){ATTR_AFFINE_MAP, .map = map});
}

const Attr *enum_attr(Context *ctx, const EnumDef *enumeration, uint64_t value) {
    return intern_attr(ctx, &(Attr){ATTR_ENUM, .enumeration = enumeration, .bits = value});
}

const Attr *dense_array_attr(Context *ctx, const Type *element, Ints values) {
    return intern_attr(ctx, &(Attr){ATTR_DENSE_ARRAY, .type = element, .ints = values});
}

const Attr *i32_array_attr(Context *ctx, Ints values) { return dense_array_attr(ctx, integer_type(ctx, 32), values); }
const Attr *i64_array_attr(Context *ctx, Ints values) { return dense_array_attr(ctx, integer_type(ctx, 64), values); }

const Attr *i64_list_attr(Context *ctx, Ints values) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    const Attr **elements = NEW_ARRAY(&ctx->scratch, const Attr *, values.count);
    for (int i = 0; i < values.count; i++) elements[i] = i64_attr(ctx, values.at[i]);
    const Attr *list = array_attr(ctx, (Attrs){elements, values.count});
    arena_release(&ctx->scratch, mark);
    return list;
}

static const Attr *pack_elements(Context *ctx, const Type *type, const uint64_t *elements, int64_t count) {
    int size = dense_element_size(type->element), width = type->element->width;
    if (count > INT32_MAX / size) diag_fail(&ctx->diag, NO_LOC, "a constant is larger than 2 GB");
    ArenaMark mark = arena_mark(&ctx->scratch);
    char *bytes = arena_zeroed(&ctx->scratch, (size_t)(count * size));
    for (int64_t i = 0; i < count; i++)
        for (int byte = 0; byte < min64(size, 8); byte++)
            bytes[i * size + byte] = (char)(zero_extend(elements[i], width) >> 8 * byte);
    const Attr *attr = intern_attr(ctx, &(Attr){ATTR_DENSE, count == 1, type, .text = {bytes, (int)count * size}});
    arena_release(&ctx->scratch, mark);
    return attr;
}

const Attr *constant_attr(Context *ctx, const Type *type, uint64_t bits) {
    if (scalar_of(type) != type) return pack_elements(ctx, type, &bits, 1);
    AttrKind kind = type->kind == TYPE_FLOAT ? ATTR_FLOAT : ATTR_INTEGER;
    return intern_attr(ctx, &(Attr){kind, .type = type, .bits = zero_extend(bits, type->width)});
}

const Attr *dense_attr(Context *ctx, const Type *type, const uint64_t *elements) {
    int64_t equal = min64(type->lanes, 1);
    while (equal < type->lanes && !zero_extend(elements[equal] ^ elements[0], type->element->width)) equal++;
    return pack_elements(ctx, type, elements, equal && equal == type->lanes ? 1 : type->lanes);
}

uint64_t attr_lane(const Attr *attr, int64_t lane) {
    if (attr->kind != ATTR_DENSE) return attr->bits;
    int size = dense_element_size(attr->type->element);
    const unsigned char *bytes = (const unsigned char *)attr->text.at + (attr->splat ? 0 : lane * size);
    uint64_t bits = 0;
    for (int64_t byte = min64(size, 8) - 1; byte >= 0; byte--) bits = bits << 8 | bytes[byte];
    return zero_extend(bits, attr->type->element->width);
}

int64_t attr_int(const Attr *attr) {
    const Type *type = attr->type;
    bool is_signed = attr->kind == ATTR_INTEGER && type->signedness != UNSIGNED && type->width > 1 && type->width < 64;
    return is_signed ? sign_extend(attr->bits, type->width) : (int64_t)attr->bits;
}

const Attr *dictionary_get(const Attr *dictionary, const char *name) {
    for (int i = 0; dictionary && i < dictionary->elements.count; i += 2)
        if (text_is(dictionary->elements.at[i]->text, name)) return dictionary->elements.at[i + 1];
    return NULL;
}

const Attr *dictionary_with(Context *ctx, const Attr *dictionary, Text name, const Attr *attr) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Attrs old = dictionary ? dictionary->elements : (Attrs){0};
    const Attr **elements = NEW_ARRAY(&ctx->scratch, const Attr *, old.count + 2);
    int count = 0, i = 0;
    for (; i < old.count && text_compare(old.at[i / 2 * 2]->text, name) < 0; i++) elements[count++] = old.at[i];
    if (i < old.count && text_equal(old.at[i]->text, name)) i += 2;
    if (attr) {
        elements[count++] = string_attr(ctx, name);
        elements[count++] = attr;
    }
    while (i < old.count) elements[count++] = old.at[i++];
    dictionary = count ? intern_attr(ctx, &(Attr){ATTR_DICTIONARY, .elements = {elements, count}}) : NULL;
    arena_release(&ctx->scratch, mark);
    return dictionary;
}
