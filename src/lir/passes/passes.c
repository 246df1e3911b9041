#include "lir/passes/passes.h"

void lir_finish_step(const LirFunction *fn, const char *step, Buffer *trace, bool verifies) {
    if (trace) {
        put_format(trace, "// -----// Low IR After %s //----- //\n", step);
        lir_print(fn, trace);
    }
    if (verifies) lir_verify(fn);
}

LirFunction *lir_optimize(LirFunction *fn, Buffer *trace, bool verifies) {
    lir_analyze_flow(fn);
    lir_release_stack(fn);
    lir_finish_step(fn, "lowering", trace, verifies);

    ByteSet *needed = lir_needed_bytes(fn);
    if (lir_carry_tiles(fn, needed)) needed = lir_needed_bytes(fn);
    fn = lir_keep_needed(fn, needed);
    lir_finish_step(fn, "carrying tiles, sharing and hoisting", trace, verifies);

    lir_carry_sums(fn);
    fn = lir_reduce_addresses(fn);
    lir_finish_step(fn, "carrying sums and reducing addresses", trace, verifies);
    return fn;
}
