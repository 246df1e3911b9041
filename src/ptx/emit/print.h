// Writing PTX. The names that we make up start with '$' or '%', and no public name may.
#pragma once

#include "ptx/target.h"

// Whether PTX can spell the name as it is.
bool ptx_is_plain_name(Text name);
void ptx_print_name(Buffer *out, const LirSymbol *symbol);

// From `.entry` or `.func` to the end of the parameters.
void ptx_print_signature(Buffer *out, const LirSymbol *symbol);

// Declares a parameter or result by this name, followed by `number` unless that is negative.
void ptx_print_param(Buffer *out, LirType type, bool is_kernel, const char *name, int number);

// The bits that such a parameter has. A function's narrow integers have 32, as the CUDA ABI says.
static inline int ptx_param_bits(LirType type, bool is_kernel) {
    return !is_kernel && type.lane < LANE_I32 ? 32 : lane_bits(type.lane);
}

const char *ptx_space_name(int space);

// The braces and what is between them, for a function after selection. `lines` is NULL unless `.loc` is wanted.
void ptx_print_body(Buffer *out, const LirFunction *fn, Diag *lines);
