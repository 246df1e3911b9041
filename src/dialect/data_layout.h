// A module may say how its target lays out data. We know one layout: little-endian, with 64-bit indices and pointers.
#pragma once

#include "ir/op.h"

// What the op's own attributes say against that, such as "index does not have 64 bits"; or NULL.
const char *data_layout_obstacle(const Op *op);
