// Products of bytes, summed in groups into lanes of i32.
#pragma once

#include "lower/lowering.h"

typedef struct {
    int group;          // 4 with dot products, 2 with pairwise additions, and 1 if there is no such way
    Extension signs[2]; // of the factors
} Dot;

// The best way for these factors, which are i32 if they have one.
Dot choose_dot(Lowering *l, Val a, Val b);

// `acc` plus the products of bytes, each group of neighbours into one lane.
Val add_dots(Lowering *l, Dot dot, Val a, Val b, Val acc);

// A factor as the bytes that add_dots takes.
Val dot_bytes(Lowering *l, Dot dot, int side, Val factor);
