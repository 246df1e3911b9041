// A value that a loop only works on, as it does on a sum. Each link of the chain is the one user of that before it.
//
//   ^loop(%sum):
//     %1 = sdot %sum, %a, %b           the links
//     %2 = add %1, %c
//     branch ^loop(%2), ^after(%2)     nothing else sees the last
#pragma once

#include "lir/analysis/loops.h"
#include "lir/builder.h"

enum { MAX_LINKS = 64 }; // only bounds the time

typedef struct {
    LirValue param;
    LirValue links[MAX_LINKS];
    int count;
    int exit_position; // among the arguments of the loop's exit
} LirChain;

// The uses of each value, counted when they are first needed. It knows nothing of values that are made later.
typedef struct {
    const LirUses *of;
    int count;
} LirLazyUses;

// Whether a loop has a block after it, in which its chains can be finished.
bool lir_has_plain_exit(const LirFunction *fn, const LirLoop *loop);

// Whether such a chain starts at that parameter of such a loop. A link may have the one before it as two operands.
bool lir_find_chain(const LirFunction *fn, LirLazyUses *uses, const LirLoop *loop, int position, LirChain *chain);
