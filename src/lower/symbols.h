// The module's symbols. Each is declared to the target when it is first asked for.
#pragma once

#include "lower/flow/call.h"

const LirSymbol *symbol_of_function(Lowering *l, CallSignature signature);
const LirSymbol *symbol_of_global(Lowering *l, const Op *global);
const LirSymbol *symbol_of_libc(Lowering *l, const char *name);

// Constant text, followed by a zero.
const LirSymbol *symbol_of_string(Lowering *l, Text text);

// Constant numbers of `size` bytes each. Equal tables share one symbol.
const LirSymbol *symbol_of_table(Lowering *l, const uint64_t *numbers, int count, int size);

// New memory that a GPU's workgroup shares.
const LirSymbol *symbol_of_workgroup_memory(Lowering *l, const Type *memref, int64_t alignment);

// The shared memory whose size a launch gives.
const LirSymbol *symbol_of_launch_memory(Lowering *l);

// int vprintf(const char *format, void *arguments), which CUDA's driver provides.
const LirSymbol *symbol_of_vprintf(Lowering *l);

// Whether the op stands beside the gpu.modules rather than in one, and so is compiled only if a kernel needs it.
bool is_on_host(const Lowering *l, const Op *op);

// The op's result as the address of a function (calls.c).
Val function_value(Lowering *l, const Op *function);

static inline LirValue address_of(Lowering *l, const LirSymbol *symbol) {
    return emit(l, (LirInst){LIR_ADDRESS, LIR_I64, .symbol = symbol});
}
