// What later folders need to know of NVIDIA's GPUs and their ops.
#pragma once

#include "ir/type.h"

// The threads of a warp, which the gpu dialect calls a subgroup.
enum { WARP_SIZE = 32 };

// A token only orders asynchronous copies in the op graph. It holds nothing.
bool is_async_token(const Type *type);
