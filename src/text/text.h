// MLIR's text, in and out.
#pragma once

#include "ir/op.h"
#include "support/buffer.h"

// Reads `ctx->diag.source`, which a zero byte must follow, and leaves on the first error.
// The module has not been verified.
Op *parse_module(Context *ctx);

// These use the `number` of values, blocks and ops. The custom form needs verified ops.
void print_module(Context *ctx, Op *module, Buffer *out, bool generic);
void print_dot(Context *ctx, Op *module, Buffer *out);
