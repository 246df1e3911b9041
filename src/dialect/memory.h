// How values lie in memory, and the lists of sizes and positions that views of it are made with.
#pragma once

#include "ir/op_def.h"

// The bytes from one element of an array to the next, as LLVM lays it out: a scalar, or the last dimension of a vector,
// is padded to a power of two. A scalable vector takes vscale times as much for each scalable dimension.
// DYNAMIC for a type that has no size, or one that does not fit in 64 bits.
int64_t size_in_memory(const Type *type);

// Whether a scalar leaves bits of its bytes unused. LLVM packs a vector of those, so that vector and scalar accesses
// would disagree. An i1 has a byte to itself in both, as front ends store booleans.
static inline bool has_padding_in_memory(const Type *scalar) {
    return scalar->width != 1 && scalar->width != 8 * size_in_memory(scalar);
}
#define PADDED_ELEMENTS_ADVICE                                                                                     \
    "cannot access a vector in a memref of %s, whose elements are padded: load bytes and vector.bitcast them, or " \
    "pack 2- and 4-bit elements with --emulate-narrow-types"

// What a new buffer or a global of such elements is aligned to, if it asks for no more: their size, as a power of two.
int64_t buffer_alignment(const Type *element);

// Whether both sides of a vector.type_cast have each number at the same place. They have not if only one of them pads
// its rows, as vector<2x3xi32> does and memref<2x3xi32> does not.
bool type_cast_keeps_layout(const Op *cast);
#define TYPE_CAST_ADVICE \
    "the vector and the memref pad their rows differently; use vector.transfer_read and transfer_write"

// As NVVM numbers them.
enum { SPACE_GENERIC = 0, SPACE_GLOBAL = 1, SPACE_SHARED = 3, SPACE_CONSTANT = 4, SPACE_LOCAL = 5, SPACE_UNKNOWN = -1 };

// That of a memref or a pointer.
int64_t address_space(const Type *type);

// A list such as [%i, 4, %j]: a constant for each entry, and an operand for each constant that is `dynamic`.
typedef struct {
    Ints constants;
    Uses operands;
    int64_t dynamic;
} MixedList;

// For example, op_mixed_list(subview, "static_sizes", "sizes"). `output_shape` and `offsets`, `strides` go alike.
static inline MixedList op_mixed_list(const Op *op, const char *constants, const char *operands) {
    return (MixedList){op_ints(op, constants), op_group(op, operands), DYNAMIC};
}

static inline MixedList getelementptr_indices(const Op *op) {
    return (MixedList){op_ints(op, "rawConstantIndices"), op_group(op, "indices"), INT32_MIN};
}

// The operand that gives an entry; NULL if its constant does.
Value *mixed_operand(MixedList list, int entry);

// A bit for each dimension of a subview's source that its result lacks.
uint64_t subview_dropped_dims(const Op *subview);

int count_dynamic(Ints sizes);

// The operand of an allocation or a view that gives a dynamic size of its result; NULL if there is none.
Value *memref_dynamic_size(const Value *memref, int dim);

// The source of the memref.cast that gives this value, if that is ranked; or else the value itself.
Value *before_memref_cast(Value *value);
// A folder for accesses: it takes the operands from before their casts.
Fold fold_memref_casts(Context *ctx, Op *op);
