// What a kernel says about how it will be launched.
#pragma once

#include "ptx/target.h"

// The directives between its parameters and its body. Fails if the GPU cannot honour one.
void ptx_print_launch_directives(Context *ctx, Buffer *out, const LirFunction *kernel);
