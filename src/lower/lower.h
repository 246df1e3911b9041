// Lowering: from the op graph to optimised, neutral low IR, one function at a time.
#pragma once

#include "ir/op.h"
#include "lir/pipeline.h"

typedef struct {
    const LirTarget *target;
    bool bare_pointers;
    bool allows_bf16_rounding; // that of bfdot and bfmmla, which is their own
    const char *symbol_suffix; // or NULL
    LirPipeline pipeline;      // whose `user` the callbacks here get too

    // What one function may use, if that is not always `target`. The answer lasts until lowering ends.
    const LirTarget *(*target_of)(void *user, const Op *function);

    // `declare` sees each symbol once, before any function that refers to it or is it goes down the pipeline.
    // A function, and all that is taken from its arena, lasts until it is written; symbols, until lowering ends.
    void (*declare)(void *user, const LirSymbol *symbol);
} LowerOptions;

// What cannot be compiled leaves through the context's diagnostics. For a GPU, a module that has gpu.modules is
// lowered as those, the kernels beside them, and what these use. For a CPU, a gpu.module is refused.
void lower_module(Context *ctx, Op *module, const LowerOptions *options);
