// Lengauer and Tarjan's algorithm, with path compression and explicit stacks.
#include "ir/dominance.h"

typedef struct Vertex Vertex;

typedef struct Edge {
    Vertex *from;
    struct Edge *next;
} Edge;

// Vertices lie in an array in depth-first pre-order, so comparing their addresses compares their ages.
struct Vertex {
    int node;
    Edge *predecessors;
    int successors_left;
    Vertex *parent, *semidominator, *dominator;
    Vertex *ancestor, *best; // in the forest of finished vertices: the least semidominator on the way to `ancestor`
    Vertex *waiting, *next_waiting;
};

// Fills `vertices` in pre-order and `post_order`, and gives their count.
static int search(Arena *arena, const Successors *graph, int node_count, Vertex *vertices, Vertex **post_order) {
    Vertex **vertex_of = NEW_ARRAY(arena, Vertex *, node_count);
    int count = 0, finished = 0, node = 0;
    for (Vertex *from = NULL;;) {
        Vertex *to = vertex_of[node], *at = from;
        if (!to) {
            at = to = vertex_of[node] = &vertices[count++];
            *to = (Vertex){node, .successors_left = graph[node].count, .parent = from, .semidominator = to, .best = to};
        }
        if (from) to->predecessors = COPY_ARRAY(arena, Edge, (&(Edge){from, to->predecessors}), 1);
        for (from = at; from && !from->successors_left; from = from->parent) post_order[finished++] = from;
        if (!from) return count;
        node = graph[from->node].at[--from->successors_left];
    }
}

static Vertex *best_on_path(Vertex *vertex, Vertex **path) {
    int length = 0;
    for (Vertex *step = vertex; step->ancestor && step->ancestor->ancestor; step = step->ancestor)
        path[length++] = step;
    while (length) {
        Vertex *step = path[--length], *above = step->ancestor;
        if (above->best->semidominator < step->best->semidominator) step->best = above->best;
        step->ancestor = above->ancestor;
    }
    return vertex->best;
}

static void find_dominators(Arena *arena, Vertex *vertices, int count) {
    Vertex **path = NEW_ARRAY(arena, Vertex *, count);
    for (Vertex *vertex = vertices + count - 1; vertex > vertices; vertex--) {
        for (Edge *edge = vertex->predecessors; edge; edge = edge->next) {
            Vertex *candidate = best_on_path(edge->from, path)->semidominator;
            if (candidate < vertex->semidominator) vertex->semidominator = candidate;
        }
        vertex->next_waiting = vertex->semidominator->waiting;
        vertex->semidominator->waiting = vertex;

        Vertex *parent = vertex->ancestor = vertex->parent;
        for (Vertex *waiter = parent->waiting; waiter; waiter = waiter->next_waiting) {
            Vertex *best = best_on_path(waiter, path);
            waiter->dominator = best->semidominator < waiter->semidominator ? best : parent;
        }
        parent->waiting = NULL;
    }
    for (Vertex *vertex = vertices + 1; vertex < vertices + count; vertex++)
        if (vertex->dominator != vertex->semidominator) vertex->dominator = vertex->dominator->dominator;
}

// A dominator comes before its subtree in reverse post-order, so one pass backward sizes the subtrees and one
// forward places them.
static void lay_out_tree(Arena *arena, DominanceNode *nodes, int node_count, const int *order, int count) {
    for (int i = count - 1; i > 0; i--) nodes[nodes[order[i]].parent].count += nodes[order[i]].count;

    int *next_free = NEW_ARRAY(arena, int, node_count);
    for (int i = 0; i < count; i++) {
        DominanceNode *node = &nodes[order[i]];
        if (i) {
            node->first = next_free[node->parent];
            next_free[node->parent] += node->count;
        }
        next_free[order[i]] = node->first + 1;
    }
}

int find_dominator_tree(Arena *arena, const Successors *graph, int node_count, DominanceNode *nodes, int *order) {
    ArenaMark mark = arena_mark(arena);
    Vertex *vertices = NEW_ARRAY(arena, Vertex, node_count), **post_order = NEW_ARRAY(arena, Vertex *, node_count);
    int count = search(arena, graph, node_count, vertices, post_order);
    find_dominators(arena, vertices, count);
    for (int i = 0; i < count; i++) {
        const Vertex *vertex = post_order[count - 1 - i];
        order[i] = vertex->node;
        nodes[vertex->node] = (DominanceNode){.parent = i ? vertex->dominator->node : -1, .count = 1};
    }
    lay_out_tree(arena, nodes, node_count, order, count);
    arena_release(arena, mark);
    return count;
}

// Each block's number is its node.
static const Successors *graph_of(Arena *arena, const Region *region, int total) {
    Successors *graph = NEW_ARRAY(arena, Successors, total);
    for_each_block (block, region) {
        int count = block->last ? block->last->successor_count : 0;
        graph[block->number] = (Successors){NEW_ARRAY(arena, int, count), count};
        for (int i = 0; i < count; i++) graph[block->number].at[i] = op_successors(block->last)[i]->number;
    }
    return graph;
}

Dominance dominance_of(Arena *arena, const Region *region) {
    int total = 0;
    for_each_block (block, region) block->number = total++;
    if (!total) return (Dominance){0};

    Dominance dominance = {.blocks = NEW_ARRAY(arena, Block *, total),
                           .tree_order = NEW_ARRAY(arena, Block *, total),
                           .nodes = NEW_ARRAY(arena, DominanceNode, total)};
    ArenaMark mark = arena_mark(arena);
    DominanceNode *nodes = NEW_ARRAY(arena, DominanceNode, total);
    int *order = NEW_ARRAY(arena, int, total);
    dominance.count = find_dominator_tree(arena, graph_of(arena, region, total), total, nodes, order);

    Block **listed = NEW_ARRAY(arena, Block *, total);
    for_each_block (block, region) {
        listed[block->number] = block;
        block->number = UNREACHED;
    }
    for (int i = 0; i < dominance.count; i++) {
        DominanceNode node = nodes[order[i]];
        Block *block = dominance.blocks[i] = dominance.tree_order[node.first] = listed[order[i]];
        block->number = i;
        if (i) node.parent = listed[node.parent]->number;
        dominance.nodes[i] = node;
    }
    arena_release(arena, mark);
    return dominance;
}

bool block_dominates(const Dominance *dominance, const Block *a, const Block *b) {
    if (b->number == UNREACHED) return true;
    return a->number != UNREACHED && node_dominates(dominance->nodes[a->number], dominance->nodes[b->number]);
}
