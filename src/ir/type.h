// Types. They are interned, so equal types are the same pointer.
#pragma once

#include "ir/context.h"
#include "support/float.h"

typedef enum {
    TYPE_INTEGER,
    TYPE_INDEX,
    TYPE_FLOAT,
    TYPE_VECTOR,
    TYPE_MEMREF,
    TYPE_TENSOR,
    TYPE_FUNCTION,
    TYPE_POINTER,
    TYPE_COMPLEX,
    TYPE_TUPLE,
    TYPE_NONE,
    TYPE_OPAQUE, // a dialect's type, known by its spelling alone
} TypeKind;

typedef enum { SIGNLESS, SIGNED, UNSIGNED } Signedness;

typedef Span(const Type *const) Types;
#define TYPES(...) SPAN_OF(Types, const Type *const, __VA_ARGS__)

// A size, stride, offset or position that is known only at run time.
#define DYNAMIC INT64_MIN

// A result that is unknown or overflows is DYNAMIC. Zero times anything is zero.
int64_t dynamic_add(int64_t a, int64_t b);
int64_t dynamic_multiply(int64_t a, int64_t b);

enum { UNRANKED = -1, MAX_RANK = 64, INDEX_WIDTH = 64 };

struct Type {
    TypeKind kind;
    int width; // in bits, of an integer, index, float or pointer
    Signedness signedness;
    FloatFormat format;
    int address_space; // of a pointer

    const Type *element;  // of a vector, memref, tensor or complex
    int rank;             // UNRANKED for memref<*x...> and tensor<*x...>
    const int64_t *shape; // `rank` sizes
    uint64_t scalable;    // bit d is set if a vector's dimension d is multiplied by vscale
    int64_t lanes;        // the product of the shape at vscale 1; DYNAMIC if that is unknown; 1 for a scalar
    const Attr *layout;   // a memref's layout, NULL for the identity; a tensor's encoding
    const Attr *memory_space;

    Types inputs, results; // of a function; a tuple's members are its `inputs`
    Text spelling;         // of an opaque type, or a float of FLOAT_OTHER
    int depth;             // of nesting
    bool has_map;          // it holds an affine map or set, which a module's text names by an alias
    Text printed;          // kept here by the printer
};

// Interns a copy of `key`, and works out its `lanes`, `depth` and `has_map`.
// Fields that its kind does not use are zero.
const Type *intern_type(Context *ctx, const Type *key);

const Type *integer_type(Context *ctx, int width);
const Type *index_type(Context *ctx);
const Type *float_type(Context *ctx, FloatFormat format);
const Type *vector_type(Context *ctx, Ints shape, uint64_t scalable, const Type *element);
const Type *memref_type(Context *ctx, Ints shape, const Type *element, const Attr *layout, const Attr *memory_space);
const Type *function_type(Context *ctx, Types inputs, Types results);

// A shaped type with another element, or `element` itself if `type` is a scalar.
const Type *with_element(Context *ctx, const Type *type, const Type *element);

// What is left of a vector without its first `count` dimensions: its element if none is.
const Type *vector_drop_front(Context *ctx, const Type *vector, int count);
const Type *vector_permuted(Context *ctx, const Type *vector, Ints order);

static inline Ints type_shape(const Type *type) { return (Ints){type->shape, type->rank < 0 ? 0 : type->rank}; }
static inline bool is_vector(const Type *type) { return type->kind == TYPE_VECTOR; }
static inline bool is_scalable_dim(const Type *type, int dim) { return type->scalable >> dim & 1; }

// The element of a vector or tensor; any other type itself.
static inline const Type *scalar_of(const Type *type) {
    return type->kind == TYPE_VECTOR || type->kind == TYPE_TENSOR ? type->element : type;
}
static inline bool is_integer(const Type *type, int width) {
    return type->kind == TYPE_INTEGER && type->width == width;
}
static inline bool has_small_floats(const Type *type) { return float_is_small(scalar_of(type)->format); }
static inline bool is_float(const Type *type, FloatFormat format) {
    return type->kind == TYPE_FLOAT && type->format == format;
}

// Whether it is a number that 1 to 64 bits hold. Only those are folded, rewritten, run and compiled: i0, wider integers
// and the remaining floats are text only.
static inline bool has_bits(const Type *type) {
    if (type->kind == TYPE_FLOAT) return type->format != FLOAT_OTHER;
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_INDEX) && type->width >= 1 && type->width <= 64;
}

// A ranked memref's strides and offset, in elements; each may be DYNAMIC. False if its layout is not strided.
bool memref_strides(const Type *memref, int64_t *strides, int64_t *offset);

// Whether the shapes are the same but for what is dynamic or unranked.
bool shapes_may_agree(const Type *a, const Type *b);

bool types_equal(Types a, Types b);
