// Moving the first lanes of some rows, or those under a mask. Lanes that are not read are zeros.
#pragma once

#include "lower/memory/access.h"

// A fixed row has one dimension. A scalable one starts with its scalable dimension; if it has others, it has no gaps.
typedef struct {
    int count;
    Val *vals; // of one type. A read fills their lanes or registers
    const Address *addresses;
    const LirValue *strides; // of a row's dimensions
    const LirValue *bounds;  // likewise, or NULL for all lanes
    const Val *masks;        // one for each row, or NULL. Fixed rows need has_predicated_vectors for this
} Prefixes;

void read_prefixes(Lowering *l, Prefixes rows);
void write_prefixes(Lowering *l, Prefixes rows);

// Whether the end of a whole fixed row would take several accesses, where one with a predicate would do.
bool ends_awkwardly(Lowering *l, const Type *row, Address address);

// For a fixed mask of one register's lanes. Beyond those the predicate is anything.
LirValue predicate_of_mask(Lowering *l, Val mask, LirLane lane);
