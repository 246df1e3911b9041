// A user's arrays as the arguments of a function, and its arguments and results as arrays again.
#pragma once

#include "interp/interp.h"
#include "interp/memory.h"

// A scalar, vector or memref of a running program. What a pointer was given is a memref too.
typedef struct {
    const Type *type;
    LaneValue *lanes;
} Datum;

// Sets the arguments of a function whose frame has just been pushed, and gives them. An input that does not fit is a
// located error.
Datum *pass_inputs(Machine *m, const Op *function, Inputs inputs);

// A row to a line.
void print_datum(Machine *m, Datum datum);

// It lies in the scratch arena. `name` is for errors.
Text datum_as_npy(Machine *m, Datum datum, const char *name);
