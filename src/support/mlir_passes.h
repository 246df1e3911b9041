#pragma once

#include "support/base.h"

// What to do instead, if the name looks like that of a pass of mlir-opt's that we lack; else NULL.
const char *advice_for_mlir_pass(Text name);
