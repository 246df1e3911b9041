// The functions of the math dialect that are no single instruction, on whole values.
#pragma once

#include "lower/lowering.h"

// libm.c

// The name of libm's function on doubles for an op of this kind, or NULL if libm is not asked for such ops.
const char *libm_name(int kind);

// Calls that function for each lane. The operands are f32 or f64.
Val by_libm(Lowering *l, int kind, Vals operands);

// approximate.c

// Whether the target has formulas for floats of this type.
bool can_approximate(const Lowering *l, const Type *type);

// The inline formula for an op that has a libm_name. The operands are f32 or f64. The op at hand may have narrower
// floats, and then gets a shorter formula.
Val approximated(Lowering *l, int kind, Vals operands);

// remainder.c

Val remainder_by_division(Lowering *l, Vals operands);

// power.c

// The base has integers or floats.
Val whole_power(Lowering *l, Val base, Val exponent);
Val constant_power(Lowering *l, Val base, int64_t exponent);

Val inverse_root(Lowering *l, Val x);

// 1 / x, with zeros in place of subnormals, before and after.
Val flushed_reciprocal(Lowering *l, Val x);
