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

// The pipes that an instruction would take.
static PipeSet chosen_pipes(const IssueState *state, Timing timing) {
    PipeSet chosen = 0;
    for (int i = 0; i < COUNT_OF(timing.pipes); i++) {
        PipeSet candidates = timing.pipes[i] & ~chosen;
        if (candidates) chosen |= 1U << first_free(state, candidates);
    }
    return chosen;
}

int lir_issue_cycle(const IssueState *state, Timing timing, int ready) {
    bool needs_new_cycle = state->started == state->width || (timing.goes_first && state->started);
    int cycle = (int)max64(ready, state->cycle + needs_new_cycle);
    cycle = (int)max64(cycle, state->finished - timing.latency);
    for (unsigned rest = chosen_pipes(state, timing); rest; rest &= rest - 1)
        cycle = (int)max64(cycle, state->free_at[__builtin_ctz(rest)]);
    return cycle;
}

int lir_issue(IssueState *state, Timing timing, int ready) {
    int cycle = lir_issue_cycle(state, timing, ready);
    if (cycle > state->cycle) state->started = 0;
    state->cycle = cycle;
    state->started++;
    state->finished = cycle + timing.latency;
    for (unsigned rest = chosen_pipes(state, timing); rest; rest &= rest - 1)
        state->free_at[__builtin_ctz(rest)] = cycle + timing.busy;
    return cycle;
}
