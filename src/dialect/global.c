#include "dialect/global.h"

#include "dialect/function.h"
#include "dialect/memory.h"
#include "ir/resource.h"

// Arrays within arrays, and vectors whose lanes leave no gap, are one row of scalars.
static const Type *flat_memref(Context *ctx, const Type *type, const Attr *space) {
    int64_t count = 1;
    for (; is_llvm_array(type); type = type->element) count = dynamic_multiply(count, type->lanes);
    if (count == DYNAMIC || size_in_memory(type) == DYNAMIC) return NULL;
    if (is_vector(type) && !type->scalable && 8 * size_in_memory(type) == type->lanes * type->element->width &&
        type->element->width % 8 == 0) {
        count = dynamic_multiply(count, type->lanes);
        type = type->element;
    }
    return count == DYNAMIC ? NULL : memref_type(ctx, INTS(count), type, NULL, space);
}

const Type *global_type(Context *ctx, const Op *global) {
    if (global->kind == MEMREF_GLOBAL) return op_attr(global, "type")->type;
    int64_t space = op_int(global, "addr_space");
    return flat_memref(ctx, op_attr(global, "global_type")->type, space ? i64_attr(ctx, space) : NULL);
}

bool global_is_defined(const Op *global) {
    if (global->kind == MEMREF_GLOBAL) return op_attr(global, "initial_value") || !symbol_is_public(global);
    int64_t linkage = op_int(global, "linkage");
    if (linkage == LINKAGE_AVAILABLE_EXTERNALLY || linkage == LINKAGE_EXTERN_WEAK) return false;
    return linkage != LINKAGE_EXTERNAL || op_attr(global, "value") || op_body(global, 0);
}

static const Attr *fitting_elements(Context *ctx, const Attr *value, const Type *memref) {
    const Attr *dense = with_resource_read(ctx, value);
    if (dense->kind != ATTR_DENSE || dense->type->lanes != memref->lanes) return NULL;
    bool fits = !is_vector(memref->element) && dense->type->element->width == memref->element->width;
    return fits ? dense : NULL;
}

static const Attr *llvm_global_value(Context *ctx, const Op *global, const Type *memref) {
    const Attr *value = op_attr(global, "value");
    const Type *element = scalar_of(memref->element);
    const Type *row = intern_type(ctx, &(Type){TYPE_TENSOR, .element = element, .rank = 1, .shape = memref->shape});
    if (op_body(global, 0)) {
        const Op *maker = op_operand(op_body(global, 0)->last, 0)->op;
        if (maker && maker->kind == LLVM_ZERO) return constant_attr(ctx, row, 0);
        if (maker && (maker->kind == LLVM_UNDEF || maker->kind == LLVM_POISON)) return unit_attr(ctx);
        if (!maker || maker->kind != LLVM_CONSTANT) return NULL;
        value = op_attr(maker, "value");
    }
    if (!value) return unit_attr(ctx);
    if (value->kind == ATTR_STRING) {
        bool fits = element->width == 8 && value->text.count == row->lanes;
        return fits ? intern_attr(ctx, &(Attr){ATTR_DENSE, .type = row, .text = value->text}) : NULL;
    }
    bool is_number = value->kind == ATTR_INTEGER ? element->kind == TYPE_INTEGER : value->type == element;
    if (is_number && memref->lanes == 1 && value->kind != ATTR_OPAQUE && element == memref->element)
        return constant_attr(ctx, row, (uint64_t)attr_int(value));
    return fitting_elements(ctx, value, memref);
}

const Attr *global_value(Context *ctx, const Op *global) {
    const Type *memref = global_type(ctx, global);
    if (global->kind == LLVM_GLOBAL) return llvm_global_value(ctx, global, memref);
    const Attr *value = op_attr(global, "initial_value");
    return !value || value->kind == ATTR_UNIT ? unit_attr(ctx) : fitting_elements(ctx, value, memref);
}

int64_t global_alignment(const Op *global) {
    const Type *element =
        global->kind == MEMREF_GLOBAL ? op_attr(global, "type")->type->element : op_attr(global, "global_type")->type;
    return max64(op_int(global, "alignment"), buffer_alignment(element));
}
