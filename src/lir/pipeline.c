// The steps from a lowered function to its text, in order.
#include "lir/pipeline.h"

#include "lir/analysis/memory.h"
#include "lir/passes/passes.h"
#include "lir/regalloc/allocation.h"

static void after(const LirPipeline *pipeline, const LirFunction *fn, const char *step) {
    if (pipeline->trace) {
        put_format(pipeline->trace, "// -----// Low IR After %s //----- //\n", step);
        lir_print(fn, pipeline->trace);
    }
    if (pipeline->verifies) lir_verify(fn);
}

void lir_run_pipeline(const LirPipeline *pipeline, LirFunction *fn) {
    lir_analyze_flow(fn);
    lir_release_stack(fn);
    after(pipeline, fn, "lowering");
    if (pipeline->checks_facts) fn = lir_check_facts(fn);

    lir_drop_idle_parameters(fn);
    if (lir_promote_slots(fn)) {
        lir_drop_idle_parameters(fn);
        lir_pass_loop_results(fn);
    }
    after(pipeline, fn, "promoting slots and dropping parameters");

    ByteSet *needed = lir_needed_bytes(fn);
    if (lir_carry_tiles(fn, needed)) needed = lir_needed_bytes(fn);
    fn = lir_keep_needed(fn, needed);
    after(pipeline, fn, "carrying tiles, sharing and hoisting");

    lir_locate_accesses(fn);
    lir_hoist_loads(fn);
    lir_forward_stores(fn);
    after(pipeline, fn, "hoisting loads and forwarding stores");

    lir_carry_sums(fn);
    fn = lir_reduce_addresses(fn);
    lir_align_offsets(fn);
    after(pipeline, fn, "carrying sums and reducing addresses");

    if (!fn->target->has_condition_flags) fn = lir_test_pointers(fn);
    after(pipeline, fn, "testing pointers");

    lir_unroll_loops(fn);
    lir_split_sums(fn);
    after(pipeline, fn, "unrolling and splitting sums");

    fn = pipeline->select(pipeline->user, fn);
    after(pipeline, fn, "selection");
    if (!pipeline->machine_for) {
        pipeline->write(pipeline->user, fn, NULL);
        return;
    }

    const LirMachine *machine = pipeline->machine_for(pipeline->user, fn);
    RegisterAllocation allocation = lir_allocate(fn, machine);
    after(pipeline, fn, "scheduling");
    if (pipeline->verifies) lir_check_allocation(fn, machine, &allocation);

    pipeline->write(pipeline->user, fn, &allocation);
}
