// A quick look at the ops of a body, before deciding whether to unroll, split or inline it.
#pragma once

#include "lower/lowering.h"

// No decision needs to know a greater weight than this, so the look ends there.
enum { TOO_HEAVY = 4096 };

typedef struct {
    int64_t weight;          // its ops, where one of many lanes or products counts as several
    int64_t unrolled_weight; // the same with its loops unrolled; TOO_HEAVY if one's bounds are not written as constants
    int loop_depth;          // of the loops in it
    bool has_bounds;         // a mask, a minimum, or a transfer that may overhang
    bool has_writes;
    bool is_convergent;   // a GPU's threads must come to some op in it together, so it may not be copied
    bool needs_own_frame; // it takes stack, or makes a tail call
} BodySurvey;

// The bodies of the private functions that it calls count too.
BodySurvey survey_of(Lowering *l, const Region *body);
