// Rows that do not fill their registers are best left so:
//
//   vector<3x3xf32>     a b c _      and not      a b c d
//                       d e f _                   e f g h       which takes shuffles, there and back
//                       g h i _                   i _ _ _
#pragma once

#include "lower/lowering.h"

// The type with rows that are whole registers, or a power of two of bytes. It may be the same.
const Type *with_whole_rows(Lowering *l, const Type *type);

// The type in which to keep a value, and others like it: its own if its rows lie end to end already.
const Type *kept_type(Lowering *l, Val model);

// To and from such a type. The lanes that are added are undefined.
Val with_rows_padded(Lowering *l, Val val, const Type *padded);
Val with_rows_cut(Lowering *l, Val padded, const Type *type);

// If the op at hand is better done on padded rows, has `lower` do it so, and gives true.
bool lower_on_whole_rows(Lowering *l, void (*lower)(Lowering *l));
