// Both sides of a call, by the rule of lower/flow/convention.h.
#pragma once

#include "lower/memory/access.h"

// A function's type, and which of its two conventions is meant. Without an op, it is one that is called indirectly.
typedef struct {
    const Type *type;
    const Op *op;
    bool is_c_interface;
} CallSignature;

// callee.c

// Fills in the symbol's parameters and result. The op at hand is the function, or a call of it.
void describe_function(Lowering *l, LirSymbol *symbol, CallSignature signature);

// Makes the entry block's parameters, and gives the arguments that they stand for.
Vals receive_arguments(Lowering *l, CallSignature signature);
void return_values(Lowering *l, Vals vals);

// call.c

// `pointer` is 0 unless the call is indirect.
Vals call_function(Lowering *l, const LirSymbol *symbol, LirValue pointer, CallSignature signature, Vals arguments);

// A function of libc or libm.
LirValue call_libc(Lowering *l, const char *name, LirType result, LirValues arguments);
void call_variadic_libc(Lowering *l, const char *name, int named_count, LirValues arguments);
