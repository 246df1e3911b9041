// Sizes in memory, address spaces, and where the sizes of a view come from.
#include "dialect/memory.h"

#include "dialect/dialects.h"
#include "dialect/llvm.h"
#include "dialect/vector.h"

static int64_t padded_bytes(int64_t bits) {
    return bits == DYNAMIC ? DYNAMIC : (int64_t)next_power_of_two((uint64_t)bits / 8 + (bits % 8 != 0));
}

int64_t size_in_memory(const Type *type) {
    if (is_llvm_array(type)) return dynamic_multiply(type->lanes, size_in_memory(type->element));
    if (!is_vector(type)) return type->width ? padded_bytes(type->width) : DYNAMIC;
    if (!type->element->width) return DYNAMIC;
    int64_t size = padded_bytes(bits_in_last_dim(type));
    for (int i = 0; i < type->rank - 1; i++) size = dynamic_multiply(size, type->shape[i]);
    return size;
}

int64_t buffer_alignment(const Type *element) {
    enum { HUGE_PAGE = 2 << 20 };
    while (is_llvm_array(element)) element = element->element;
    return (int64_t)next_power_of_two((uint64_t)min64(max64(size_in_memory(element), 1), HUGE_PAGE));
}

bool type_cast_keeps_layout(const Op *cast) {
    const Type *from = op_operand(cast, 0)->type, *to = op_result(cast, 0)->type;
    if (is_vector(from->element) == is_vector(to->element)) return true;
    const Type *vectors = is_vector(from->element) ? from : to, *vector = vectors->element;
    int64_t row = last_dim_size(vector), scalar_size = size_in_memory(vector->element);
    bool fills_bytes = vector->element->width == 8 * scalar_size || row == 1;
    bool is_one_row = vectors->lanes == 1 && vector->lanes == row;
    return fills_bytes && (is_power_of_two((uint64_t)row) || is_one_row);
}

int64_t address_space(const Type *type) {
    static const int gpu_spaces[] = {
        [GPU_SPACE_GLOBAL] = SPACE_GLOBAL, [GPU_SPACE_WORKGROUP] = SPACE_SHARED, [GPU_SPACE_PRIVATE] = SPACE_LOCAL};
    const Attr *space = type->memory_space;
    if (!space) return type->address_space;
    if (space->kind == ATTR_ENUM && space->enumeration == &gpu_address_space) return gpu_spaces[space->bits];
    return space->kind == ATTR_INTEGER ? attr_int(space) : SPACE_UNKNOWN;
}

int count_dynamic(Ints sizes) {
    int count = 0;
    for (int i = 0; i < sizes.count; i++) count += sizes.at[i] == DYNAMIC;
    return count;
}

Value *mixed_operand(MixedList list, int entry) {
    if (list.constants.at[entry] != list.dynamic) return NULL;
    int earlier = 0;
    for (int i = 0; i < entry; i++) earlier += list.constants.at[i] == list.dynamic;
    return list.operands.at[earlier].value;
}

// Sizes and strides are matched from the last, so that of two equal dimensions the first is dropped, as in MLIR.
uint64_t subview_dropped_dims(const Op *subview) {
    const Type *source = op_operand(subview, 0)->type, *result = op_result(subview, 0)->type;
    Ints sizes = op_ints(subview, "static_sizes"), steps = op_ints(subview, "static_strides");
    int64_t source_strides[MAX_RANK], result_strides[MAX_RANK], offset;
    memref_strides(source, source_strides, &offset);
    memref_strides(result, result_strides, &offset);
    uint64_t dropped = 0;
    for (int dim = source->rank - 1, kept = result->rank - 1; dim >= 0; dim--) {
        bool matches = kept >= 0 && sizes.at[dim] == result->shape[kept] &&
                       dynamic_multiply(source_strides[dim], steps.at[dim]) == result_strides[kept];
        if (matches || sizes.at[dim] != 1 || kept >= dim)
            kept--;
        else
            dropped |= 1ULL << dim;
    }
    return dropped;
}

Value *memref_dynamic_size(const Value *memref, int dim) {
    const Op *op = memref->op;
    switch (op && memref->type->shape[dim] == DYNAMIC ? op->kind : UNREGISTERED_OP) {
    case MEMREF_ALLOC:
    case MEMREF_ALLOCA:
    case MEMREF_VIEW:
        return mixed_operand((MixedList){type_shape(memref->type), op_group(op, "dynamic_sizes"), DYNAMIC}, dim);
    case MEMREF_SUBVIEW: {
        int earlier = count_dynamic((Ints){memref->type->shape, dim});
        return op_group(op, "sizes").at[earlier].value;
    }
    case MEMREF_REINTERPRET_CAST: return mixed_operand(op_mixed_list(op, "static_sizes", "sizes"), dim);
    default: return NULL;
    }
}

Value *before_memref_cast(Value *value) {
    const Op *cast = defined_by(value, MEMREF_CAST);
    return cast && op_operand(cast, 0)->type->rank != UNRANKED ? op_operand(cast, 0) : value;
}

Fold fold_memref_casts(Context *ctx, Op *op) {
    (void)ctx;
    Fold fold = NO_FOLD;
    bool is_store = op->kind == MEMREF_STORE || op->kind == AFFINE_STORE; // the value may be a memref too
    for (int i = is_store; i < op->operand_count; i++) {
        Value *source = before_memref_cast(op_operand(op, i));
        if (source == op_operand(op, i)) continue;
        use_set(&op->operands[i], source);
        fold = FOLDED_IN_PLACE;
    }
    return fold;
}
