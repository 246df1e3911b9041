#include "lower/flow/convention.h"

#include "lower/lowering.h"

static bool is_static_memref(const Type *type) {
    int64_t strides[MAX_RANK], offset;
    if (type->rank == UNRANKED || !memref_strides(type, strides, &offset) || offset == DYNAMIC) return false;
    for (int d = 0; d < type->rank; d++)
        if (type->shape[d] == DYNAMIC || strides[d] == DYNAMIC) return false;
    return true;
}

static bool fits_register(const Type *vector) {
    int width = width_of(vector);
    if (vector->rank != 1 || !is_power_of_two((uint64_t)vector->lanes) || vector->lanes > 16) return false;
    if (vector->scalable) return vector->lanes > 1 && vector->lanes * container_of(width) <= 128;
    return width == container_of(width) && (vector->lanes * width == 64 || vector->lanes * width == 128);
}

Passing passing_of(const LirTarget *target, bool bare_pointers, const Type *type) {
    if (type->kind == TYPE_MEMREF) return bare_pointers && is_static_memref(type) ? PASS_IN_REGISTER : PASS_AS_WORDS;
    return !is_vector(type) || (target->vector_bytes == 16 && fits_register(type)) ? PASS_IN_REGISTER : PASS_BY_POINTER;
}

bool returns_through_pointers(const LirTarget *target, bool bare_pointers, const Type *function) {
    Types results = function->results;
    return results.count > 1 || (results.count && passing_of(target, bare_pointers, results.at[0]) != PASS_IN_REGISTER);
}
