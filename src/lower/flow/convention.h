// How values cross a call, before the target assigns registers. The C header spells out the same rule.
//
// A function has at most one result, in a register. If its results are anything else, it returns nothing, and takes
// before its other parameters one pointer for each result, through which it writes it.
#pragma once

#include "ir/type.h"
#include "lir/lir.h"

typedef enum {
    // Scalars, pointers and functions; where the target's vectors have 16 bytes, vectors of one dimension with 64 or
    // 128 bits of 8-, 16-, 32- or 64-bit lanes, and scalable vectors and masks of one dimension that fit one register;
    // under --bare-pointers, a memref whose sizes, strides and offset are static, as its aligned pointer.
    PASS_IN_REGISTER,
    // A memref is its descriptor's words, each a parameter: allocated pointer, aligned pointer, offset, sizes and
    // strides; if it is unranked, its rank and a pointer to such a descriptor. As a result it is a struct of them.
    PASS_AS_WORDS,
    // Any other vector is a pointer to its lanes in row-major order, each in the low bits of 1, 2, 4 or 8 bytes.
    // The callee only reads an argument's.
    PASS_BY_POINTER,
} Passing;

Passing passing_of(const LirTarget *target, bool bare_pointers, const Type *type);

// Whether a function of this type writes its results through pointers.
bool returns_through_pointers(const LirTarget *target, bool bare_pointers, const Type *function);

// `llvm.emit_c_interface` adds _mlir_ciface_NAME, which differs in two ways: a memref argument is a pointer to its
// descriptor, and results that are written through pointers are the members of one struct, with one pointer to it.
