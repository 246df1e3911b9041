#pragma once

#include "ir/op.h"

// The module itself, or a copy in which the ops that lowering does not know are spelt with ops that it knows.
Op *with_simpler_ops(Context *ctx, Op *module);
