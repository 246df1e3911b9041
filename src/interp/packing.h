// For trials of --emulate-narrow-types (dialect/packed.h): the same memory in the old layout and in the new.
#pragma once

#include "interp/memory.h"

// Sets `to` to a packed copy of the buffer of `view`, as an argument of that narrow type now is.
void pack_view(Machine *m, const View *view, const Type *narrow, View *to);

// A copy of the packed memory behind `packed`, as the view that `model` is of the old memory.
const View *unpacked_view(Machine *m, const View *packed, const Type *narrow, const View *model);
