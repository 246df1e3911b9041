// The reference interpreter, and the check of rewrites against it. Both use the `number` of values and ops.
#pragma once

#include "ir/op.h"
#include "support/buffer.h"

// An argument's value: `text` such as "2x3xf16=1", or the bytes of a .npy file, which `text` then names.
typedef struct {
    const char *text;
    const uint8_t *file;
    size_t file_size;
} Input;
typedef Span(const Input) Inputs;

// An argument, by its name in the source, or a result, as "result0". It is printed unless `is_saved`.
typedef struct {
    const char *name;
    bool is_saved;
    Text file; // set by the run; it lies in the scratch arena
} Output;
typedef Span(Output) Outputs;

// A call of a function of the top-level module.
typedef struct {
    const char *function; // NULL for the only public one
    Inputs inputs;
    int vscale;
} Call;

// The function that `name` means in a Call. If there is none with a body, that is a located error.
const Op *find_entry(Context *ctx, const Op *module, const char *name);

// Gives the exit status that the function asks for. The caller releases the scratch arena.
// If the program goes wrong, this flushes `out` and leaves with a located error.
int run_function(Context *ctx, Op *module, Call call, Outputs outputs, Buffer *out);

// Runs each function that differs between two copies of a module on generated inputs, and leaves with an error if
// one behaves differently. `rewrite` names what was done to `after`, and `work` is how many steps a run may take.
// `given`, unless it is NULL, is a call to compare first, which may take any number of steps.
void verify_rewrite(Context *ctx, Op *before, Op *after, const char *rewrite, int64_t work, const Call *given);
enum { USUAL_WORK = 1 << 25 };
