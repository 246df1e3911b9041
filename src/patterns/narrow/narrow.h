// What the parts of --emulate-narrow-types share. dialect/packed.h has the layout.
//
// It works in two rounds. First, patterns turn each access into accesses of bytes, which reach the memref through a
// stand-in, `unrealized_conversion_cast %narrow : ... to memref<?xi8>`. Then types.c changes all types at once, and
// puts the real bytes in the stand-ins' place.
#pragma once

#include "dialect/packed.h"
#include "patterns/patterns.h"
#include "rewrite/build.h"

extern const Pattern narrow_access_patterns[];

// places.c

// The numbers of a narrow memref, and the stand-in for its bytes.
typedef struct {
    Value *memref, *bytes;
    Op *metadata; // its memref.extract_strided_metadata
    int width;
} Source;
Source source_of(Rewriter *rw, Value *memref);
Value *source_size(Rewriter *rw, Source source, int dim);
int64_t static_stride(const Type *memref, int dim); // may be DYNAMIC

// Where an element lies: some whole bytes in, and then some elements further, unless it is known to start a byte.
typedef struct {
    Source source;
    Value *whole_bytes;
    Value *elements; // or NULL
} Place;
Place first_place(Rewriter *rw, Source source);
Place moved_along(Rewriter *rw, Place place, int dim, Value *steps);
Place moved_by_elements(Rewriter *rw, Place place, int64_t count);
Value *byte_at(Rewriter *rw, Place place); // the index of its byte
Value *bit_at(Rewriter *rw, Place place);  // its first bit in that, as an i8

// rows.c

// A 1-D access. Its lanes lie along a dimension of the memref, one after another unless it says otherwise.
typedef struct {
    Place start;
    int dim;
    Value *mask;     // or NULL
    Value *offsets;  // of a gather or scatter
    bool is_compact; // the lanes that are on lie side by side
} Row;

Value *load_narrow(Rewriter *rw, Place place);
void store_narrow(Rewriter *rw, Place place, Value *value);

// Whether the row takes the fast way, which is one plain access of bytes.
bool row_is_whole_bytes(Row row, const Type *type);

// `others` has the lanes that the mask leaves out; without a mask it only gives the type.
Value *load_row(Rewriter *rw, Row row, Value *others);
void store_row(Rewriter *rw, Row row, Value *value);
