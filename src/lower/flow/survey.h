// A quick look at the ops of a body, before deciding whether to unroll, split or inline it.
#pragma once

#include "lower/lowering.h"

// No decision needs to know a greater weight than this, so the look ends there.
enum { TOO_HEAVY = 8192 };

typedef struct {
    int64_t weight;              // about how many instructions it makes
    int loop_depth;              // of the loops in it that are not unrolled
    bool has_bounds;             // a mask, a minimum, or a transfer that may overhang
    bool has_several_predicates; // some scalable vector fills more than one register
    bool has_writes;
    bool is_convergent;   // a GPU's threads must come to some op in it together, so it may not be copied
    bool needs_own_frame; // it takes stack, or makes a tail call
} BodySurvey;

// The bodies of the private functions that it calls count too.
BodySurvey survey_of(Lowering *l, const Region *body);

enum { UNKNOWN_TRIPS = -1 };
int64_t trip_count(int64_t lower, int64_t upper, int64_t step);
bool is_worth_unrolling(const Lowering *l, const Block *body, BodySurvey survey, int64_t trips);
