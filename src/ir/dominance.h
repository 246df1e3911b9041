// Dominance in a graph, such as the blocks of one region, in near-linear time on any control flow.
#pragma once

#include "ir/op.h"

typedef struct {
    int parent;       // the immediate dominator's number; -1 for the entry
    int first, count; // its subtree is this run of the tree's pre-order, and it comes first there
} DominanceNode;

static inline bool node_dominates(DominanceNode a, DominanceNode b) {
    return b.first >= a.first && b.first < a.first + a.count;
}

// A graph is the successors of each node. Node 0 is its entry.
typedef Span(int) Successors;

// Fills in the `nodes` that the entry reaches, lists them in reverse post-order in `order`, and gives their count.
int find_dominator_tree(Arena *arena, const Successors *graph, int node_count, DominanceNode *nodes, int *order);

typedef struct {
    int count;            // of the blocks that the entry reaches
    Block **blocks;       // those blocks in reverse post-order; a branch's first successor tends to come first
    Block **tree_order;   // the same, in pre-order of the dominator tree
    DominanceNode *nodes; // by block number
} Dominance;

enum { UNREACHED = -1 };

// Sets each block's `number` to its place in `blocks`, or to UNREACHED. The result holds while those numbers do.
// A block's successors are those of its last op, and must lie in the region.
Dominance dominance_of(Arena *arena, const Region *region);

// A block dominates itself, and every block dominates one that is not reached.
bool block_dominates(const Dominance *dominance, const Block *a, const Block *b);
