// Looking back from a value: what is known of its lanes, and what made them. Moves in between hide nothing, so
//
//   %m = arith.maxsi %x, %zero
//   %t = vector.transpose %m
//
// shows %t as the maximum of a transposed %x and zeros.
#pragma once

#include "lower/values/registers.h"

// What is known of every lane, read as an integer.
IntFacts facts_about(const Lowering *l, Val val);

// Whether all lanes are one constant; if so, its bits.
bool is_splat(Lowering *l, Val val, uint64_t *bits);

// The same value, with each lane where it was made, and with the extensions since then still to come.
Val traced(const Lowering *l, Val val);

// Whether every lane came from an instruction `op`; if so, its operands in the same shape. Of a scalable vector, only
// arithmetic on two integers is seen.
// For a conversion, their elements are of the type that it converted from. Float arithmetic counts only if it may fuse.
bool is_made_by(Lowering *l, Val val, LirOp op, Val *operands);

// Whether every lane came from `op`, perhaps in narrower lanes where it did not wrap; if so, its two operands.
bool find_exact_operands(Lowering *l, Val integers, LirOp op, Val *operands);

// The value before its extension, if all its lanes are one extension of some width; else the value itself.
Val unextended(Lowering *l, Val val, Extension *extension);
