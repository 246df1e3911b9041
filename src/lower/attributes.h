// No attribute is dropped in silence. These fail at an op that has one which generated code cannot honour.
#pragma once

#include "lower/lowering.h"

// Of any op: those that its row does not name.
void check_attributes(Lowering *l, const Op *op);

// Of a function or a call: all its own, and those of its arguments and results.
void check_calling_attributes(Lowering *l, const Op *op);
