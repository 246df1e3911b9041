// The three kinds of function keep the same facts under different attributes.
#include "dialect/function.h"

#include "dialect/llvm.h"

int function_workgroup_count(const Op *function) {
    return function->kind == GPU_FUNC ? (int)op_int(function, "workgroup_attributions") : 0;
}

bool function_is_public(const Op *function) {
    if (function->kind == LLVM_FUNC) {
        int64_t linkage = op_int(function, "linkage");
        return linkage != LINKAGE_INTERNAL && linkage != LINKAGE_PRIVATE;
    }
    const Attr *visibility = op_attr(function, "sym_visibility");
    return !visibility || text_is(visibility->text, "public");
}

bool function_is_kernel(const Op *function) {
    if (function->kind != LLVM_FUNC) return op_attr(function, "gpu.kernel");
    return op_attr(function, "nvvm.kernel") || op_int(function, "CConv") == CONVENTION_PTX_KERNEL;
}

static const Attr *entry_attr(const Op *function, const char *list_name, int index, const char *name) {
    const Attr *list = op_attr(function, list_name);
    return list && index < list->elements.count ? dictionary_get(list->elements.at[index], name) : NULL;
}

const Attr *function_argument_attr(const Op *function, int argument, const char *name) {
    if (!is_function(function)) return entry_attr(function, "arg_attrs", argument, name);
    int extra = argument - function_signature(function)->inputs.count, shared = function_workgroup_count(function);
    if (extra < 0) return entry_attr(function, "arg_attrs", argument, name);
    if (extra < shared) return entry_attr(function, "workgroup_attrib_attrs", extra, name);
    return entry_attr(function, "private_attrib_attrs", extra - shared, name);
}

const Attr *function_result_attr(const Op *function, int result, const char *name) {
    return entry_attr(function, "res_attrs", result, name);
}
