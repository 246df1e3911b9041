// Choosing among the versions of a function when the program runs.
#pragma once

#include "aarch64/aarch64.h"
#include "aarch64/emit/output.h"

// A public function, whose own name leads to one of its versions.
typedef struct {
    LirSymbol symbol;
    bool has_sve_convention;
    unsigned *needs; // the features of each version
} A64Dispatched;
typedef Span(const A64Dispatched) A64DispatchedList;

// Leaves if the symbol has a name that the versions or the choice among them need.
void check_name_beside_dispatch(Diag *diag, const A64Platform *platform, A64Versions versions, const LirSymbol *symbol);

void put_dispatch(const A64Output *output, Arena *arena, A64Versions versions, A64DispatchedList functions);
