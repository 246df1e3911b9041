// Predecessors, dominators, and the loops that the order of the blocks shows.
#include "lir/lir.h"

static void find_dominators(LirFunction *fn) {
    int count = fn->blocks.count;
    DominanceNode *tree = NEW_ARRAY(fn->arena, DominanceNode, count);
    ArenaMark mark = arena_mark(fn->arena);
    Successors *graph = NEW_ARRAY(fn->arena, Successors, count);
    for (int b = 0; b < count; b++) {
        const LirBlock *block = &fn->blocks.at[b];
        int targets[] = {block->edges[0].target, block->edges[1].target};
        graph[b] = (Successors){COPY_ARRAY(fn->arena, int, targets, 2), block->edge_count};
    }
    find_dominator_tree(fn->arena, graph, count, tree, NEW_ARRAY(fn->arena, int, count));
    arena_release(fn->arena, mark);
    for (int b = 0; b < count; b++) fn->blocks.at[b].dominator = tree[b].parent;
    fn->dominance = tree;
}

static void find_loops(LirFunction *fn) {
    LirBlock *blocks = fn->blocks.at;
    Array(int) later = {0}; // the outermost loops after the block at hand, the nearest last
    for (int b = fn->blocks.count - 1; b > 0; b--) {
        int end = array_last(&blocks[b].predecessors);
        if (end < b) continue;
        while (later.count && array_last(&later) <= end) end = (int)max64(end, blocks[array_pop(&later)].loop_end);
        blocks[b].loop_end = end;
        array_push(fn->arena, &later, b);
    }
    for (int b = 0, loop = NO_BLOCK; b < fn->blocks.count; b++) {
        while (loop != NO_BLOCK && blocks[loop].loop_end < b) loop = blocks[loop].outer_loop;
        if (blocks[b].loop_end != NO_BLOCK) {
            blocks[b].outer_loop = loop;
            loop = b;
        }
        blocks[b].loop = loop;
    }
}

void lir_analyze_flow(LirFunction *fn) {
    LirBlock *blocks = fn->blocks.at;
    for (int b = 0; b < fn->blocks.count; b++) {
        memset(&blocks[b].predecessors, 0, sizeof blocks[b].predecessors);
        blocks[b].loop_end = blocks[b].outer_loop = NO_BLOCK;
    }
    for (int b = 0; b < fn->blocks.count; b++)
        for (int e = 0; e < blocks[b].edge_count; e++)
            array_push(fn->arena, &blocks[blocks[b].edges[e].target].predecessors, b);
    find_dominators(fn);
    find_loops(fn);
}

LirEdge *lir_incoming_edge(const LirFunction *fn, int block, int predecessor) {
    const int *predecessors = fn->blocks.at[block].predecessors.at;
    LirBlock *from = &fn->blocks.at[predecessors[predecessor]];
    bool is_second = predecessor && predecessors[predecessor - 1] == predecessors[predecessor];
    return &from->edges[is_second || from->edges[0].target != block];
}
