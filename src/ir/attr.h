// Attributes. They are interned, so equal attributes are the same pointer.
#pragma once

#include "ir/affine.h"
#include "ir/type.h"

typedef enum {
    ATTR_UNIT,
    ATTR_INTEGER,     // type, bits; `true` and `false` have type i1
    ATTR_FLOAT,       // type, bits
    ATTR_STRING,      // text, and a type if one was written
    ATTR_TYPE,        // type
    ATTR_ARRAY,       // elements
    ATTR_DICTIONARY,  // elements: names, which are strings, and values in turn, sorted by name
    ATTR_SYMBOL,      // text; elements: the nested references
    ATTR_DENSE,       // type, which is shaped; text: the elements' bytes, or one element's if `splat`
    ATTR_DENSE_ARRAY, // type: the element's; ints: sign-extended values, or the bits of floats
    ATTR_AFFINE_MAP,  // map
    ATTR_INTEGER_SET, // map: the constraints; ints: 1 for each that is an equality
    ATTR_STRIDED,     // ints: the strides; bits: the offset
    ATTR_ENUM,        // enumeration, bits
    ATTR_OPAQUE,      // text: the spelling; a type if it has one
} AttrKind;

// An enumeration of a dialect, such as #vector.kind<add>. It is spelt out with the rows, in ir/op_def.h.
typedef struct EnumDef EnumDef;

typedef Span(const Attr *const) Attrs;

struct Attr {
    AttrKind kind;
    bool splat;
    const Type *type;
    uint64_t bits; // zero above the type's width
    Text text;     // a zero byte follows it
    Ints ints;
    Attrs elements;
    const AffineMap *map;
    const EnumDef *enumeration;
    int depth;    // of nesting
    bool has_map; // it is or holds an affine map or set, which a module's text names by an alias
};

// Interns a copy of `key`, and works out its `depth` and `has_map`. Fields that its kind does not use are zero.
const Attr *intern_attr(Context *ctx, const Attr *key);

const Attr *unit_attr(Context *ctx);
const Attr *bool_attr(Context *ctx, bool value);
const Attr *i64_attr(Context *ctx, int64_t value);
const Attr *string_attr(Context *ctx, Text text);
const Attr *type_attr(Context *ctx, const Type *type);
const Attr *array_attr(Context *ctx, Attrs elements);
const Attr *map_attr(Context *ctx, const AffineMap *map);
const Attr *enum_attr(Context *ctx, const EnumDef *enumeration, uint64_t value);
const Attr *dense_array_attr(Context *ctx, const Type *element, Ints values);
const Attr *i32_array_attr(Context *ctx, Ints values); // array<i32: 1, 2>
const Attr *i64_array_attr(Context *ctx, Ints values); // array<i64: 1, 2>
const Attr *i64_list_attr(Context *ctx, Ints values);  // [1, 2]

// A constant of an integer, index or float type, or a splat of a vector of them.
const Attr *constant_attr(Context *ctx, const Type *type, uint64_t bits);

// A vector or tensor with these `type->lanes` elements. Equal elements make a splat.
const Attr *dense_attr(Context *ctx, const Type *type, const uint64_t *elements);

// A dense attribute gives each element whole bytes, the lowest first. An i1 takes one too.
static inline int dense_element_size(const Type *element) {
    if (element->kind == TYPE_COMPLEX) return 2 * dense_element_size(element->element);
    return element->width ? (element->width + 7) / 8 : 1;
}

// One lane of an integer, float or dense attribute. Any lane will do for a scalar or a splat.
uint64_t attr_lane(const Attr *attr, int64_t lane);

// The value of an integer attribute, sign-extended unless it is unsigned or an i1; or that of an enum.
int64_t attr_int(const Attr *attr);

// The values of a dense array, or of an array of integers: interning fills in the `ints` of both. None for NULL.
static inline Ints attr_ints(const Attr *attr) { return attr ? attr->ints : (Ints){0}; }

// The sum of the first `count` values of an array<i32>. Such arrays divide operands into groups, so the sums are kept.
static inline int64_t attr_sum(const Attr *sizes, int count) { return sizes->ints.at[sizes->ints.count + count]; }

// NULL if `dictionary` is NULL or lacks the name.
const Attr *dictionary_get(const Attr *dictionary, const char *name);
// A dictionary with `name` set to `attr`, or without it if that is NULL. An empty dictionary is NULL.
const Attr *dictionary_with(Context *ctx, const Attr *dictionary, Text name, const Attr *attr);
