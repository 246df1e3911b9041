#include "lir/regalloc/timing.h"

// The pipe of a set that is free first.
static int first_free(const IssueState *state, PipeSet pipes) {
    int best = __builtin_ctz(pipes);
    for (unsigned rest = pipes & (pipes - 1U); rest; rest &= rest - 1) {
        int pipe = __builtin_ctz(rest);
        if (state->free_at[pipe] < state->free_at[best]) best = pipe;
    }
    return best;
}

int lir_issue_cycle(const IssueState *state, Timing timing, int ready) {
    bool needs_new_cycle = state->started == state->width || (timing.goes_first && state->started);
    int cycle = (int)max64(ready, state->cycle + needs_new_cycle);
    if (!timing.ends_apart) cycle = (int)max64(cycle, state->finished - timing.latency);
    for (int i = 0; i < COUNT_OF(timing.pipes); i++)
        if (timing.pipes[i]) cycle = (int)max64(cycle, state->free_at[first_free(state, timing.pipes[i])]);
    return cycle;
}

int lir_issue(IssueState *state, Timing timing, int ready) {
    int cycle = lir_issue_cycle(state, timing, ready);
    if (cycle > state->cycle) state->started = 0;
    state->cycle = cycle;
    state->started++;
    if (!timing.ends_apart) state->finished = cycle + timing.latency;
    if (timing.pipes[0]) state->free_at[first_free(state, timing.pipes[0])] = cycle + timing.busy;
    if (timing.pipes[1]) state->free_at[first_free(state, timing.pipes[1])] = cycle + 1;
    return cycle;
}
