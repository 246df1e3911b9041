// Integers that go up in equal steps along each row, as the indices of a gather often do:
//
//   %i + vector.step      is      %i, %i + 1, %i + 2, ...
//
// It is found in the instructions that made the lanes, so it does not matter how the ops spelt it.
#pragma once

#include "lower/lowering.h"

// Lane j of a row, extended with its sign, is firsts[row] + j * step.
typedef struct {
    const LirValue *firsts;
    int64_t step;
} RowProgressions;

// A row runs along the last dimension. With `ignores_negatives`, the answer need not hold for lanes that are negative.
bool find_row_progressions(Lowering *l, Val integers, bool ignores_negatives, RowProgressions *found);
