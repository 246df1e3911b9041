// How --emulate-narrow-types lays out a memref of 2- or 4-bit elements. Element n of a buffer lies in byte n / 2 or
// n / 4, from the low bits up.
//
//   memref<3x8xi4>                        memref<12xi8>                          flat, as in MLIR
//   memref<?x8xi4>                        memref<?xi8>
//   memref<?x?xi4, strided<[?, 1]>>       memref<?x?xi8, strided<[?, 1]>>        a window
//
// A window points to the packed bytes, but its sizes, strides and offset go on counting elements. So it needs no
// further numbers, and every view of it stays the op that it was. Nothing is loaded or stored through it.
#pragma once

#include "ir/attr.h"

static inline bool is_narrow_memref(const Type *type) {
    return type->kind == TYPE_MEMREF && !is_vector(type->element) &&
           (type->element->width == 2 || type->element->width == 4);
}

static inline int elements_per_byte(const Type *narrow) { return 8 / narrow->element->width; }

// Whether the number of its bytes tells all that its type does not. Then it is flat where it crosses a call.
bool packs_flat(const Type *narrow);

// The elements for one step along its first dimension; DYNAMIC if that is not known.
int64_t elements_in_row(const Type *memref);

const Type *flat_bytes_type(Context *ctx, const Type *narrow);
const Type *window_type(Context *ctx, const Type *narrow);
