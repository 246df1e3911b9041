// A function's stack frame, from the highest address down:
//
//   the caller's stack arguments
//   the fixed part: slots, spill slots, saved registers, and last x29 and x30      <- x29
//   the scalable part: saved SVE registers, spill slots, slots
//   whatever LIR_ALLOCA takes
//   stack arguments for callees                                                    <- sp
//
// A function that has only the fixed part and calls nothing does without x29. No 4 KiB of a frame go untouched as it
// grows, so it cannot step over a guard page.
#pragma once

#include "lir/regalloc/allocation.h"

typedef struct {
    Buffer *out;
    const LirFunction *fn;
    const Allocation *allocation;
    bool has_record, is_dynamic;
    RegisterSet saved[CLASS_COUNT]; // in the fixed part, 8 bytes of each
    RegisterSet saved_sve[CLASS_COUNT];
    int64_t fixed_size, outgoing_size;
    int64_t scalable_size;   // in bytes at vscale 1
    int64_t *slots, *spills; // their offsets; those in the scalable part are negative, and count bytes at vscale 1
} Frame;

Frame lay_out_frame(const LirFunction *fn, const Allocation *allocation, Buffer *out);
static inline bool frame_is_empty(const Frame *frame) { return !frame->fixed_size; }

// The first starts with the function's landing pad. The second leaves only the jump to be written.
void put_prologue(const Frame *frame);
void put_epilogue(const Frame *frame);

// A move with a slot on one side.
void put_spill(const Frame *frame, Step move);

// These write the instructions of the same names.
void put_slot_address(const Frame *frame, int number, int slot);
void put_alloca(const Frame *frame, int number, int size_register, int64_t alignment);
void put_stack_argument(const Frame *frame, const LirInst *inst, Place place);
