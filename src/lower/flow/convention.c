// Which way a value of each type crosses a call.
//
//   f32, vector<4xf32>, vector<[4]xf32>      in a register
//   memref<?xf32>                            as five words
//   vector<8xf32>, vector<2x2xf32>           by pointer
#include "lower/flow/convention.h"

#include "lower/lowering.h"

enum { NEON_BYTES = 16, NEON_BITS = 8 * NEON_BYTES };

static bool is_static_memref(const Type *type) {
    if (type->rank == UNRANKED) return false;
    int64_t strides[MAX_RANK], offset;
    if (!memref_strides(type, strides, &offset) || offset == DYNAMIC) return false;
    for (int d = 0; d < type->rank; d++)
        if (type->shape[d] == DYNAMIC || strides[d] == DYNAMIC) return false;
    return true;
}

// Whether it is one of the vector types of AAPCS64.
static bool fits_register(const Type *vector) {
    bool is_short_line = vector->rank == 1 && vector->lanes <= NEON_BYTES;
    if (!is_short_line || !is_power_of_two((uint64_t)vector->lanes)) return false;

    int container = container_of(width_of(vector));
    int64_t bits = vector->lanes * container;
    if (vector->scalable) return vector->lanes > 1 && bits <= NEON_BITS;
    bool fills_its_lanes = width_of(vector) == container;
    return fills_its_lanes && (bits == NEON_BITS || bits == NEON_BITS / 2);
}

Passing passing_of(const LirTarget *target, bool bare_pointers, const Type *type) {
    if (type->kind == TYPE_MEMREF) {
        bool is_one_pointer = bare_pointers && is_static_memref(type);
        return is_one_pointer ? PASS_IN_REGISTER : PASS_AS_WORDS;
    }
    if (!is_vector(type)) return PASS_IN_REGISTER;
    if (target->vector_bytes == NEON_BYTES && fits_register(type)) return PASS_IN_REGISTER;
    return PASS_BY_POINTER;
}

bool returns_through_pointers(const LirTarget *target, bool bare_pointers, const Type *function) {
    Types results = function->results;
    if (results.count != 1) return results.count > 1;
    return passing_of(target, bare_pointers, results.at[0]) != PASS_IN_REGISTER;
}
