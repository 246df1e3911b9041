// MLIR's text, in and out.
#pragma once

#include "ir/op.h"
#include "support/buffer.h"

// Reads `ctx->diag.source`, which a zero byte must follow, and leaves on the first error.
// The module has not been verified.
Op *parse_module(Context *ctx);

typedef struct {
    bool generic;
    bool locations;
    bool local_scope;   // no aliases, and no resources
    bool hides_wrapper; // a module that the file only implied is left out
} PrintOptions;

// These use the `number` of values, blocks and ops. The custom form needs verified ops.
// In place of a module, print_module takes any op that is isolated from above and has no results.
void print_module(Context *ctx, Op *module, Buffer *out, PrintOptions options);
void print_dot(Context *ctx, Op *module, Buffer *out);
