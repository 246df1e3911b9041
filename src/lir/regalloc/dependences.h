// What must come before what in one block, for the schedulers.
//
// An instruction follows its operands. Writes and fences keep their order, and so do the users of the condition flags.
// A read may sink until it meets a write that may overlap it. For a core that does not reorder, it may rise so too.
#pragma once

#include "lir/regalloc/liveness.h"

enum { OUTLIVES = 1 << 24 }; // uses that stand for those after the block

// `to` must wait for `from`. Links are indices into the graph's edges, where 0 ends a list.
typedef struct {
    LirValue from, to;
    int next_out, next_in;
    int operand; // the position of `from` among those of `to`, or NO_OPERAND if the edge only keeps an order
} Dependence;
enum { NO_OPERAND = -1 };

typedef struct {
    int block; // for which the rest holds, plus one
    int index; // in the graph's `order`; -1 for a value from elsewhere
    int edges_in, edges_out;
    int uses;            // as an operand in the block, plus OUTLIVES if it is needed after
    bool is_overwritten; // by an instruction that waits for its other users
    uint8_t lazy_depth;  // 0 unless it is lazy: see for_registers.c
    int group;           // the first group of the block's results that needs it

    // As a scheduler goes. restart_graph sets them.
    int uses_left;
    int waiting; // edges from what has not run
    bool has_run;
    int last_user; // the index of the last that has not run; -1 until it is looked for
} ScheduleNode;

typedef struct {
    LirFunction *fn;
    const LirMachine *machine;
    const Liveness *live;
    int block;
    ScheduleNode *nodes; // for each value of the function
    Array(Dependence) edges;
    LirList order;  // the block's instructions, but those that are remade
    LirList inputs; // values from elsewhere that need a register
} BlockGraph;

#define for_each_edge_in(edge, graph, value)                                                    \
    for (const Dependence *edge = &(graph)->edges.at[(graph)->nodes[value].edges_in]; edge->to; \
         edge = &(graph)->edges.at[edge->next_in])
#define for_each_edge_out(edge, graph, value)                                                    \
    for (const Dependence *edge = &(graph)->edges.at[(graph)->nodes[value].edges_out]; edge->to; \
         edge = &(graph)->edges.at[edge->next_out])

static inline bool is_operand(const Dependence *edge) { return edge->operand != NO_OPERAND; }
static inline bool makes_value(const BlockGraph *graph, LirValue value) { return graph->nodes[value].uses > 0; }

// The graph is made in two steps, as its operands alone tell whether the block needs a new order.
void add_operand_edges(BlockGraph *graph);
void add_ordering_edges(BlockGraph *graph);

// Whether it is a write, a fence or a volatile read.
bool keeps_its_order(const BlockGraph *graph, LirValue value);

// Whether, if it ran now, it would be the last user of a register that its result could take.
bool frees_a_register(const BlockGraph *graph, LirValue value);

// Makes it as if no instruction of the block had run.
void restart_graph(BlockGraph *graph);

// For each class, the registers that are free as the block starts.
void count_spare_registers(const BlockGraph *graph, int *spare);

// for_registers.c. The first needs the operands' edges, and no others yet.
void find_lazy_instructions(BlockGraph *graph);

// These two give the graph a new order, and leave the old list as it was. The first makes the block's results in
// groups of so many, and minds the classes that are short of registers.
void order_for_registers(BlockGraph *graph, const bool *is_short, int group_size);
enum { ONE_GROUP = INT_MAX };

// for_latency.c
void order_for_latency(BlockGraph *graph);
