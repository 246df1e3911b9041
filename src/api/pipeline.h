// What a request to rewrite the module comes to: one step, or all those of a pipeline as mlir-opt spells it.
//
//   builtin.module(func.func(cse), canonicalize{top-down})       cse on each function, then canonicalize on the module
#pragma once

#include "api/steps.h"

// The names of the ops on the way from the module to those that a step works on, outermost first. "any" is any name.
typedef Span(const Text) Anchors;

typedef struct {
    Step step;
    Anchors anchors;
} Stage;
typedef Array(Stage) Pipeline;

// It lies in the scratch arena. What is wrong leaves through misuse().
Pipeline requested_pipeline(VrwCompiler *c, const Request *request);
