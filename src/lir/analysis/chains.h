// A value that a loop only adds to, or combines with others by one opcode whose order does not matter. Each link of the
// chain is the one user of that before it.
//
//   ^loop(%sum):
//     %1 = sdot %sum, %a, %b           the links
//     %2 = add %c, %1
//     branch ^loop(%2), ^after(%2)     nothing else sees the last
#pragma once

#include "lir/analysis/loops.h"
#include "lir/builder.h"

enum { MAX_LINKS = 64 }; // only bounds the time

typedef struct {
    LirValue value;
    int position;     // of the link before it among its operands
    bool makes_quiet; // it is the minimum or maximum of that and itself, which changes only a signalling NaN
} LirLink;

typedef struct {
    LirOp op; // LIR_ADD or LIR_FADD for any kind of sum
    LirType type;
    LirValue param;
    int position, exit_position; // among the loop's parameters, and the arguments of its exit
    LirLink links[MAX_LINKS];
    int count;
} LirChain;

// The uses of each value, counted when they are first needed. It knows nothing of values that are made later.
typedef struct {
    const LirUses *of;
    int count;
} LirLazyUses;

// Whether it gives the same however its operands and those of its like are grouped and ordered, or may be taken to.
bool lir_may_be_reordered(const LirInst *inst);

// Whether a loop has a block after it, in which its chains can be finished.
bool lir_has_plain_exit(const LirFunction *fn, const LirLoop *loop);

// Among its arguments, or -1.
int lir_position_in(const LirEdge *edge, LirValue value);

// Whether a chain starts at that parameter of such a loop.
bool lir_find_chain(const LirFunction *fn, LirLazyUses *uses, const LirLoop *loop, int position, LirChain *chain);

// Makes a link follow another value.
void lir_relink(LirFunction *fn, LirLink link, LirValue before);
