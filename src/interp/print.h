// What a program prints, in the words of mlir-runner, and the values in our messages.
#pragma once

#include "interp/memory.h"

Meaning *print_meaning(OpKind kind);

void output_text(Machine *m, const char *text);
void output_value(Machine *m, const Type *type, const LaneValue *lanes); // a scalar or a vector

// Runs one of the functions that MLIR's runner and libc would supply, and refuses any other.
void call_external(Machine *m, const Op *function, const LaneValue *arguments, LaneValue *result);

// With `all_digits`, floats that differ look different.
void put_scalar(Buffer *out, const Type *type, LaneValue lane, bool all_digits);

const char *ints_text(Machine *m, Ints ints);        // [1, 2]
const char *view_text(Machine *m, const View *view); // offset = 0 sizes = [2, 3] strides = [3, 1]
