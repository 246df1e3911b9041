// A model of a core that issues instructions in order: when the next one could start, given those before it.
#pragma once

#include "support/base.h"

// A bit for each of a core's pipes.
typedef uint16_t PipeSet;
enum { MAX_PIPES = 16 };

typedef struct {
    uint8_t kind;             // of work, by the target's numbering
    uint8_t latency;          // cycles until another instruction can use the result
    uint8_t chained_latency;  // until one of the same kind can use it as one of its `chained_operands`
    uint8_t chained_operands; // a bit for each, such as the accumulator of a multiply-add
    bool goes_first;          // no other instruction can start before it in the same cycle
    bool ends_apart;          // from the order in which all others end
    uint8_t busy;             // cycles for which it occupies its first pipe. A second one is free again after one
    PipeSet pipes[2];         // it takes one pipe from each set that is not empty
} Timing;

// The cycles from the start of one instruction until another can have its result as this operand.
static inline int latency_between(Timing maker, Timing user, int operand) {
    bool is_chained = maker.kind == user.kind && user.chained_operands >> operand & 1;
    return is_chained ? maker.chained_latency : maker.latency;
}

typedef struct {
    int width;              // instructions that can start in one cycle
    int cycle;              // in which the last one started
    int started;            // how many did in that cycle
    int finished;           // the cycle in which the last one ends. None that follows may end earlier
    int free_at[MAX_PIPES]; // the first cycle in which each pipe can take another
} IssueState;

// The first cycle in which an instruction could start, if its operands are there in the cycle `ready`.
int lir_issue_cycle(const IssueState *state, Timing timing, int ready);

// Starts it then, and gives that cycle.
int lir_issue(IssueState *state, Timing timing, int ready);
