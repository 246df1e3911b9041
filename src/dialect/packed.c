#include "dialect/packed.h"

#include "dialect/memory.h"

int64_t elements_in_row(const Type *memref) {
    int64_t count = 1;
    for (int d = 1; d < memref->rank; d++) count = dynamic_multiply(count, memref->shape[d]);
    return count;
}

bool packs_flat(const Type *narrow) {
    if (narrow->layout || narrow->rank == UNRANKED) return false;
    int64_t row = elements_in_row(narrow);
    if (!narrow->rank || narrow->shape[0] != DYNAMIC)
        return narrow->lanes != DYNAMIC && !count_dynamic(type_shape(narrow));
    return row > 0 && row % elements_per_byte(narrow) == 0;
}

const Type *flat_bytes_type(Context *ctx, const Type *narrow) {
    int per_byte = elements_per_byte(narrow);
    bool is_known = narrow->lanes != DYNAMIC && !narrow->layout;
    int64_t bytes = is_known ? narrow->lanes / per_byte + (narrow->lanes % per_byte != 0) : DYNAMIC;
    return memref_type(ctx, INTS(bytes), integer_type(ctx, 8), NULL, narrow->memory_space);
}

const Type *window_type(Context *ctx, const Type *narrow) { return with_element(ctx, narrow, integer_type(ctx, 8)); }
