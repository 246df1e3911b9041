// The features that each function of a module needs: its own, and those of the module's functions that it may call.
#pragma once

#include "aarch64/code/code.h"
#include "support/table.h"

// It starts as {arena}.
typedef struct {
    Arena *arena;
    Table functions;
} A64Needs;

// In any order.
void a64_add_needs(A64Needs *needs, const A64Code *code);

// Once all functions have been added.
unsigned a64_needs_of(const A64Needs *needs, Text function);
