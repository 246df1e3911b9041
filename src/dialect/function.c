// The three kinds of function keep the same facts under different attributes.
#include "dialect/function.h"

#include <stdio.h>

#include "ir/symbol.h"

int function_workgroup_count(const Op *function) {
    return function->kind == GPU_FUNC ? (int)op_int(function, "workgroup_attributions") : 0;
}

const Attr *function_attr(const Op *function, const char *name) {
    const Attr *attr = op_attr(function, name);
    if (attr || !function->discardable) return attr;
    char prefixed[32];
    snprintf(prefixed, sizeof prefixed, "llvm.%s", name);
    return op_attr(function, prefixed);
}

const Attr *function_passthrough(const Op *function, const char *name) {
    const Attr *entries = function_attr(function, "passthrough");
    for (int i = 0; entries && i < entries->elements.count; i++) {
        const Attr *entry = entries->elements.at[i];
        Attrs parts = entry->elements.count ? entry->elements : (Attrs){&entry, 1};
        if (text_is(parts.at[0]->text, name)) return parts.at[parts.count - 1];
    }
    return NULL;
}

Linkage function_linkage(const Op *function) {
    const Attr *linkage = function_attr(function, "linkage");
    if (linkage && linkage->enumeration == &llvm_linkage) return (Linkage)linkage->bits;
    return symbol_is_public(function) || !op_body(function, 0) ? LINKAGE_EXTERNAL : LINKAGE_INTERNAL;
}

bool function_is_defined(const Op *function) {
    return op_body(function, 0) && function_linkage(function) != LINKAGE_AVAILABLE_EXTERNALLY;
}

bool function_is_public(const Op *function) {
    Linkage linkage = function_linkage(function);
    return linkage != LINKAGE_INTERNAL && linkage != LINKAGE_PRIVATE;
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
