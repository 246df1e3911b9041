// How long each kind of work takes on a core, and which pipes it occupies. A few cores stand for all the CPUs.
#pragma once

#include "aarch64/instructions.h"
#include "lir/regalloc/timing.h"

// A set of pipes that can do the same work. Some are subsets of others: the pipes that shift are vector pipes.
typedef enum {
    UNIT_NONE,
    UNIT_INTEGER,
    UNIT_INTEGER_MULTIPLY,
    UNIT_BRANCH,
    UNIT_LOAD,
    UNIT_STORE,
    UNIT_VECTOR,
    UNIT_VECTOR_LOW,  // on a big core, the half of them that multiplies integers, converts and divides; else a divider
    UNIT_VECTOR_HIGH, // on a big core, the half that shifts; else the pipes that multiply and add floats
    UNIT_COUNT
} A64Unit;

typedef struct {
    uint8_t latency;     // cycles until another instruction can use the result
    uint8_t unit, busy;  // it occupies one of the unit's pipes, for so many cycles
    uint8_t chained;     // the latency if the result is only added to, by the same kind of work; 0 if no shorter
    uint8_t second_unit; // of which it also takes a pipe, for one cycle
    bool goes_first;     // no other instruction can start before it in the same cycle
    bool ends_apart;     // those that follow may end before it
} A64Timing;

typedef struct {
    const char *name;
    bool is_in_order;
    bool pairs_loads; // an `ldp` of two vectors costs it less than two `ldr`
    int issue_width;  // instructions in a cycle
    PipeSet pipes[UNIT_COUNT];
    const A64Timing *timings; // for each A64Work
    uint64_t half_speed;      // a bit for each that keeps its pipe busy for twice as long as that says
} A64Core;

extern const A64Core a64_cortex_a55, a64_cortex_a510, a64_neoverse_n1, a64_neoverse_n2, a64_neoverse_v2;

Timing a64_timing(const A64Core *core, A64Work work, bool is_tied);
