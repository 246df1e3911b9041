// Finding the trips of a loop whose tiles are whole.
//
//   for i = 0 to n step 4                     for i = 0 to n - 3 step 4       here min(4, n - i) is 4
//     ... min(4, n - i) ...           =>        ...
//                                             if any are left: ...            here n - i is from 1 to 3
//
// Every mask and every overhang comes down to such a minimum, so that is all that is looked for.
#pragma once

#include "lower/flow/rehearsal.h"

// Each costs a minimum before the loop. A tile seldom has more than two edges that move with one counter.
enum { MAX_EDGES = 6 };

// A wish that  room - pace * counter >= least.  Only the counter changes from trip to trip.
typedef struct {
    LirValue room, least;
    int64_t pace;
} TileEdge;

typedef struct {
    int count;
    TileEdge edges[MAX_EDGES];
} TileEdges;

TileEdges find_tile_edges(Lowering *l, const Rehearsal *rehearsal);

// The counter below which all wishes are true. It is at most the loop's upper bound, and adding a step cannot wrap it.
LirValue end_of_whole_trips(Lowering *l, const TileEdges *edges, Bounds bounds);

void assume_whole_trip(Lowering *l, const TileEdges *edges, LirValue index);
