// Lowering a module: each function is lowered, optimised and handed to the target, and its memory is then used again.
#include "dialect/function.h"
#include "dialect/global.h"
#include "lower/attributes.h"
#include "lower/flow/control.h"
#include "lower/memory/memref.h"
#include "lower/ops/simpler.h"
#include "lower/symbols.h"

// A gpu.func's body also takes its workgroup's memory and its own.
static Vals with_attributions(Lowering *l, const Op *function, Vals inputs) {
    const Block *entry = op_body(function, 0);
    Val *all = NEW_ARRAY(l->arena, Val, entry->arguments.count);
    for (int i = 0; i < inputs.count; i++) all[i] = inputs.at[i];
    for (int i = inputs.count; i < entry->arguments.count; i++) {
        const Type *type = entry->arguments.at[i]->type;
        require_compilable(l, type);
        if (type->lanes == DYNAMIC) lower_fail(l, "cannot be compiled: its own memory must have a static shape");
        int64_t alignment = wanted_alignment(l, function_argument_attr(function, i, "llvm.align"));
        if (i < inputs.count + function_workgroup_count(function))
            all[i] = memref_of_symbol(l, type, symbol_of_workgroup_memory(l, type, alignment));
        else
            all[i] = stack_memref(l, type, (Uses){0}, alignment);
    }
    return (Vals){all, entry->arguments.count};
}

// A function with a C interface has two symbols, and the one that has no body of its own calls the other.
static void define_function(Lowering *l, const Op *op, bool is_c_interface) {
    ArenaMark mark = arena_mark(l->arena);
    CallSignature signature = {function_signature(op), op, is_c_interface};
    CallSignature other = {signature.type, op, !is_c_interface};
    l->function = l->op = op;
    if (l->options->target_of) l->target = l->options->target_of(l->options->pipeline.user, op);
    l->builder = (LirBuilder){lir_new_function(l->arena, l->target, symbol_of_function(l, signature))};
    memset(&l->values, 0, sizeof l->values);
    memset(&l->temporaries, 0, sizeof l->temporaries);
    memset(&l->common_parts, 0, sizeof l->common_parts);
    l->inlining = (Table){0};
    l->vscale = 0;
    l->object_count = CONSTANT_OBJECT;
    lir_new_block(l->builder.fn);
    begin_op(l, op);

    Vals arguments = receive_arguments(l, signature);
    if (is_c_interface || !op_body(op, 0))
        return_values(l, call_function(l, symbol_of_function(l, other), 0, other, arguments));
    else
        lower_region(l, &op_regions(op)[0], with_attributions(l, op, arguments), NULL);
    lir_run_pipeline(&l->options->pipeline, l->builder.fn);
    arena_release(l->arena, mark);
}

static bool is_module(const Op *op) { return op->kind == BUILTIN_MODULE || op->kind == GPU_MODULE; }

static bool holds_gpu_module(const Op *module) {
    for_each_op (op, op_body(module, 0))
        if (op->kind == GPU_MODULE || (is_module(op) && holds_gpu_module(op))) return true;
    return false;
}

// The host's code is left out, and with it a kernel that has not been taken out of there.
static void warn_of_launch(void *ctx, Op *op) {
    if (op->kind != GPU_LAUNCH) return;
    diag_report(&((Context *)ctx)->diag, SEVERITY_WARNING, op->loc, "this kernel is left out: " OUTLINING_ADVICE);
}

static void lower_symbols(Lowering *l, const Op *module) {
    check_attributes(l, module);
    for_each_op (op, op_body(module, 0)) {
        l->op = op;
        if (op->kind == GPU_MODULE) require_gpu(l);
        if (is_module(op)) {
            lower_symbols(l, op);
        } else if (op->kind == TRANSFORM_NAMED_SEQUENCE) {
            continue;
        } else if (is_on_host(l, op)) {
            op_walk(op, warn_of_launch, l->ctx);
            bool is_kernel = is_function(op) && function_is_kernel(op) && op_body(op, 0);
            if (is_kernel) symbol_of_function(l, (CallSignature){function_signature(op), op});
        } else if (op->kind == MEMREF_GLOBAL) {
            if (op_attr(op, "initial_value")) symbol_of_global(l, op);
        } else if (op->kind == LLVM_GLOBAL) {
            if (global_is_defined(op) && function_is_public(op)) symbol_of_global(l, op);
        } else if (!is_function(op)) {
            lower_fail(l, "cannot be compiled outside a function");
        } else if (function_is_defined(op)) {
            define_function(l, op, false);
            if (function_has_c_interface(op) && !l->target->has_kernels) define_function(l, op, true);
        }
    }
}

void lower_module(Context *ctx, Op *module, const LowerOptions *options) {
    module = with_simpler_ops(ctx, module);
    ArenaMark mark = arena_mark(&ctx->scratch);
    Lowering l = {.ctx = ctx,
                  .options = options,
                  .target = options->target,
                  .index = index_type(ctx),
                  .i1 = integer_type(ctx, 1),
                  .symbols = {&ctx->arena},
                  .arena = &ctx->scratch};
    l.has_gpu_module = l.target->has_kernels && holds_gpu_module(module);
    lower_symbols(&l, module);
    for (int i = 0; i < l.wanted.count; i++) define_function(&l, l.wanted.at[i], false);
    arena_release(&ctx->scratch, mark);
}
