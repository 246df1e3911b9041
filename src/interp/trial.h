// A trial runs one function before and after a rewrite on the same generated inputs, and compares all that they do.
#pragma once

#include "interp/memory.h"

enum { BEFORE, AFTER };

// Trials are numbered from 0. They take the styles of input in turn, and the vscales too.
enum { INPUT_STYLES = 12, VSCALE_COUNT = 5, TRIAL_COUNT = INPUT_STYLES * VSCALE_COUNT * 8 };

int trial_vscale(int trial);

// Fills in the arguments of a function whose frame has just been pushed. They depend only on `trial`, and on the types
// that the function had before the rewrite.
void generate_inputs(Machine *m, const Op *function, const Op *before, int trial);

// An argument that is a memref, or the bytes behind one that is a pointer.
typedef struct {
    const View *view;
    const Type *type; // a memref's
} Contents;
Contents contents_of(Machine *m, const Value *argument);

// The functions and globals of a module by their location, which no rewrite changes.
Op *find_counterpart(const Table *by_location, const Op *op);

// Only loose lanes differ in runs that are UNDECIDED.
typedef enum { AGREE, UNDECIDED, DIFFER } Verdict;

// Compares the results, the output, and the memory of arguments and globals of two machines that have finished.
// If they DIFFER, `difference` says where.
Verdict compare_runs(Machine *const runs[2], const Table by_location[2], Buffer *difference);
