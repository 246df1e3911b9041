// A memref.global or an llvm.mlir.global, as the memref that it is or that lies in memory as it does.
#pragma once

#include "ir/op.h"

// NULL if its type has no such layout, as a struct has not.
const Type *global_type(Context *ctx, const Op *global);

// Whether this module provides its memory. No other can, if it is private.
bool global_is_defined(const Op *global);

// Its elements as a dense attribute; the unit attribute if they are undefined; NULL if they cannot be read.
const Attr *global_value(Context *ctx, const Op *global);

// What it asks for, or what its type needs if that is more.
int64_t global_alignment(const Op *global);
