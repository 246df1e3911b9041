// How PTX spells symbols, spaces and parameters. The names that we make up start with '$' or '%', and no public name
// may.
#pragma once

#include "ptx/target.h"

// Whether PTX can spell the name as it is.
bool ptx_is_plain_name(Text name);
void ptx_print_name(Buffer *out, const LirSymbol *symbol);

// ".global" and so on; "" for a generic address.
const char *ptx_space_name(int space);

// ".visible " and so on; "" for a symbol that only this file sees.
const char *ptx_linkage(const LirSymbol *symbol);

// From `.entry` or `.func` to the end of the parameters.
void ptx_print_signature(Buffer *out, const LirSymbol *symbol);

// A parameter's name: `stem`, and then `number` unless that is UNNUMBERED.
typedef struct {
    const char *stem;
    int number;
} PtxParamName;
enum { UNNUMBERED = -1 };

void ptx_print_param_name(Buffer *out, PtxParamName name);
void ptx_declare_param(Buffer *out, LirType type, bool is_kernel, PtxParamName name);

// The bits that a parameter has. A function's narrow integers have 32, as the CUDA ABI says.
int ptx_param_bits(LirType type, bool is_kernel);
