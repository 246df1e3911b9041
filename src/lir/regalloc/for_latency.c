#include "lir/regalloc/dependences.h"
LirList order_for_latency(BlockGraph *g) { return g->order; }
