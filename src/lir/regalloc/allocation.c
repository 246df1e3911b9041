// The steps of register allocation, in order.
#include "lir/regalloc/assignment.h"
#include "lir/regalloc/schedule.h"

RegisterAllocation lir_allocate(LirFunction *fn, const LirMachine *machine) {
    lir_add_copies(fn, machine);
    ArenaMark mark = arena_mark(fn->arena);
    Liveness live = lir_liveness(fn, machine);
    if (lir_schedule(fn, machine, &live)) {
        arena_release(fn->arena, mark);
        live = lir_liveness(fn, machine);
    }
    Assignment assignment = lir_assign(fn, machine, &live);
    return lir_resolve(&assignment);
}
