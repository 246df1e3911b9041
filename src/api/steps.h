// The steps that rewrite a module, and their options.
#pragma once

#include "api/compiler.h"
#include "patterns/patterns.h"

typedef struct Step Step;
struct Step {
    const char *name;
    PatternSet sets[2];
    void (*run)(VrwCompiler *c, const Step *step, Op *root, RewriteLog *log); // in place of patterns
    unsigned features;                                                        // that it allows in AArch64 code
    const char *title;                                                        // that MLIR's dumps give it
    bool needs_module; // it changes signatures, so it cannot work on one function alone

    // What its options say
    const char *entry_point, *root_tag, *library_paths;
};

// `argument` is NULL, or options as mlir-opt takes them: `a=1 b`. What is wrong leaves through misuse().
// The step's strings lie in the scratch arena.
Step requested_step(VrwCompiler *c, const char *name, const char *argument);

// Leaves through misuse() unless each name in a list with commas is a step's.
void check_step_names(VrwCompiler *c, const char *names);

// `root` is the module, or an op in it that is isolated from above.
void run_step(VrwCompiler *c, Step step, Op *root);
void run_steps_that_enable(VrwCompiler *c, unsigned features, Op *module);
