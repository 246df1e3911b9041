// All that happens to a function after lowering, and what a back end gives to that.
#pragma once

#include "lir/lir.h"

struct RegisterAllocation;
struct LirMachine;

typedef struct {
    LirFunction *(*select)(void *user, const LirFunction *fn);
    // The registers and pipes that a function has. NULL if a later tool schedules and allocates, as ptxas does.
    const struct LirMachine *(*machine_for)(void *user, const LirFunction *fn);
    void (*write)(void *user, const LirFunction *fn, const struct RegisterAllocation *allocation);
    void *user;

    Buffer *trace; // takes the low IR after each step, unless it is NULL
    bool verifies; // the low IR after each step, and the allocation
    bool checks_facts;
} LirPipeline;

void lir_run_pipeline(const LirPipeline *pipeline, LirFunction *fn);
