// The neutral steps between lowering and selection.
#pragma once

#include "lir/lir.h"

// Makes each loop that takes stack give it back, unless the next trip may need it.
void lir_release_stack(LirFunction *fn);

// Rebuilds the function so that it faults if any of its facts is false.
LirFunction *lir_check_facts(LirFunction *fn);

// Puts the contents of slots in registers, where their addresses allow. Gives whether it did.
bool lir_promote_slots(LirFunction *fn);

void lir_drop_idle_parameters(LirFunction *fn);

// Makes what each loop carries leave it as a parameter.
void lir_pass_loop_results(LirFunction *fn);

// These two need lir_locate_accesses.
void lir_forward_stores(LirFunction *fn);
void lir_hoist_loads(LirFunction *fn);

// For each value, the bytes that anything needs.
ByteSet *lir_needed_bytes(const LirFunction *fn);

// Rebuilds the function with no more than those.
LirFunction *lir_keep_needed(const LirFunction *fn, ByteSet *needed);

// Makes block parameters carry tiles as the instructions that make them lay them out. The shuffles that this adds
// cancel the old ones when the function is next rebuilt. Gives whether it changed anything.
bool lir_carry_tiles(LirFunction *fn, const ByteSet *needed);

// Makes loops carry the parts of a sum across lanes, and add them up at the end. It leaves dead code behind.
void lir_carry_sums(LirFunction *fn);

// Makes a loop keep several sums where it would wait for one. There must be no dead code.
void lir_split_sums(LirFunction *fn);

// Rebuilds the function with the constant parts of addresses in their instructions, and in loops, with one pointer for
// each stream of accesses. Invariants must have been hoisted.
LirFunction *lir_reduce_addresses(const LirFunction *fn);

// Moves the pointers that loops carry so that whole vectors lie at multiples of their size from them.
void lir_align_offsets(LirFunction *fn);

// Makes a loop that only counts in order to end test one of its pointers instead. It may rebuild the function.
LirFunction *lir_test_pointers(LirFunction *fn);

// Repeats the body of each small loop of one block, up to the target's `unrolled_size`.
void lir_unroll_loops(LirFunction *fn);
