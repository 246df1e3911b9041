// The instructions that make the terms of a loop's sum, as far as they could as well work on the sum of all trips:
//
//   %v = sdot 0, %a, %b           a part, which the loop can sum up by itself
//   %r = reduce %v                these two gather its lanes and scale them
//   %t = mul %r, %invariant
//
// Lanes may be gathered by any tree of shuffles. In an integer sum, the tree may also subtract, and multiply by what no
// trip changes.
#pragma once

#include "lir/analysis/chains.h"

enum { MAX_TREE = 96 }; // only bounds the time

typedef enum {
    GATHERING, // it can move to after the loop
    PART,
    UNCHANGED, // a leaf that is not summed: a factor, or a predicate
} GatherRole;

typedef struct {
    LirValue inside, after; // the same value in the loop and after it
    GatherRole role;
} GatherNode;

typedef struct {
    const LirFunction *fn;
    const LirLoop *loop;
    LirOp op;
    LirLane lane;
    LirValues shared;           // parts that many of the loop's sums have
    GatherNode nodes[MAX_TREE]; // operands first
    int node_count;
} GatherTree;

// Whether it is the tree's opcode on two values, or a subtraction in an integer sum.
bool is_combination(const GatherTree *tree, const LirInst *inst);

// A term before it was scaled or its lanes were moved.
LirValue origin_of_term(const GatherTree *tree, LirValue term);

// Whether the loop would do less if it only summed up the term's parts: their lanes are gathered, or they are shared.
bool is_worth_putting_off(const GatherTree *tree, LirValue term);

// Gives false if the tree grows too large, or has a part that the opcode cannot take.
bool add_term(GatherTree *tree, LirValue term);

// Of a term that has been added, and of an operand of an instruction that is GATHERING.
GatherNode *node_of_term(GatherTree *tree, LirValue term);
GatherNode *node_of_operand(GatherTree *tree, const LirInst *user, int position);

static inline LirType type_of_part(const GatherTree *tree, LirValue part) {
    return LIR_TYPE(lir_type(tree->fn, part).form, tree->lane);
}
