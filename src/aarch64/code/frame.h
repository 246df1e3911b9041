// A function's stack frame, from the highest address down:
//
//   the caller's stack arguments
//   the fixed part: slots, spill slots, saved registers, and last x29 and x30      <- x29
//   the scalable part: saved SVE registers, spill slots, slots
//   whatever LIR_ALLOCA takes
//   stack arguments for callees                                                    <- sp
//
// x29 and x30 are the frame record. A function that has only the fixed part and calls nothing does without it.
// No 4 KiB of a frame go untouched as it grows, so it cannot step over a guard page.
#pragma once

#include "aarch64/code/code.h"

enum { STACK_ALIGNMENT = 16, RECORD_SIZE = 16 };

typedef struct {
    const LirFunction *fn;
    const RegisterAllocation *allocation;
    bool has_record;
    bool is_dynamic;                    // it has a LIR_ALLOCA
    RegisterSet saved[CLASS_COUNT];     // in the fixed part, 8 bytes of each
    RegisterSet saved_sve[CLASS_COUNT]; // whole, in the scalable part
    int64_t fixed_size, outgoing_size;
    int64_t scalable_size; // in bytes at vscale 1

    // The offsets of the function's slots and of the allocator's. Those in the scalable part are negative, and count
    // bytes at vscale 1.
    int64_t *slots, *spills;
} A64Frame;

// frame.c
A64Frame lay_out_frame(const LirFunction *fn, const RegisterAllocation *allocation);
static inline bool frame_is_empty(const A64Frame *frame) { return !frame->fixed_size; }

// The bytes of a spill slot; for SVE, at vscale 1.
int spill_size(LirForm form);

// stack.c. The prologue starts with the function's landing pad. The epilogue leaves only the jump to be added.
void add_prologue(A64Code *code, const A64Frame *frame);
void add_epilogue(A64Code *code, const A64Frame *frame);

// A move with a slot on one side.
void add_spill(A64Code *code, const A64Frame *frame, AllocatedStep move);

// These spell out the instructions of the same names.
void add_slot_address(A64Code *code, const A64Frame *frame, ValuePlace to, int slot);
void add_alloca(A64Code *code, const A64Frame *frame, ValuePlace to, ValuePlace size, int64_t alignment);
void add_load_argument(A64Code *code, const A64Frame *frame, const LirInst *inst, ValuePlace to);
void add_store_argument(A64Code *code, const LirInst *inst, ValuePlace from);
