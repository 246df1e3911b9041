// What func.func, llvm.func and gpu.func have in common. A function's name is its symbol_name, and its body is
// op_body(function, 0), which is NULL for a declaration.
#pragma once

#include "dialect/kinds.h"
#include "dialect/llvm.h"

static inline bool is_function(const Op *op) {
    return op->kind == FUNC_FUNC || op->kind == LLVM_FUNC || op->kind == GPU_FUNC;
}

// Whether what memref.alloca takes in the op's body is freed at the end of that.
static inline bool is_allocation_scope(const Op *op) {
    bool is_loop = op->kind == SCF_FOR || op->kind == SCF_PARALLEL || op->kind == SCF_FORALL ||
                   op->kind == AFFINE_FOR || op->kind == AFFINE_PARALLEL;
    return is_function(op) || is_loop || op->kind == MEMREF_ALLOCA_SCOPE || op->kind == GPU_LAUNCH;
}

// Read its `inputs` and `results`. The body of a gpu.func has more arguments: its workgroup memrefs, then its private.
static inline const Type *function_signature(const Op *function) { return op_attr(function, "function_type")->type; }

// How many of the body's arguments after the inputs are workgroup memory.
int function_workgroup_count(const Op *function);

// What llvm.func has under this name, such as "section". Other functions may have it too, with or without "llvm.".
const Attr *function_attr(const Op *function, const char *name);

// The value of an entry ["name", "value"] in its `passthrough`; the name itself if it has none; NULL if it is absent.
const Attr *function_passthrough(const Op *function, const char *name);

// As it says, or else as its visibility implies.
Linkage function_linkage(const Op *function);

// Whether the output holds its code, and whether code outside the module may call it.
bool function_is_defined(const Op *function);
bool function_is_public(const Op *function);

// Whether it comes with an _mlir_ciface_ twin. An llvm.func keeps the attribute, but its twin is written out already.
static inline bool function_has_c_interface(const Op *function) {
    return function->kind != LLVM_FUNC && op_attr(function, "llvm.emit_c_interface");
}

// Whether it asks for the convention of --bare-pointers.
static inline bool function_has_bare_pointers(const Op *function) { return op_attr(function, "llvm.bareptr"); }

static inline bool must_be_tail_call(const Op *call) {
    const Attr *kind = op_attr(call, "TailCallKind");
    return kind && kind->enumeration == &llvm_tail_call && kind->bits == TAIL_CALL_REQUIRED;
}

// Whether it is an entry point on a GPU.
bool function_is_kernel(const Op *function);

// An attribute, such as "llvm.noalias", of an argument of the body or of a result. NULL if it is absent.
// A call has those of its arguments too.
const Attr *function_argument_attr(const Op *function, int argument, const char *name);
const Attr *function_result_attr(const Op *function, int result, const char *name);
