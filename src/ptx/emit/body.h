// Printing a function's body, after selection.
#pragma once

#include "ptx/emit/names.h"

// The braces and what is between them. `lines` is NULL unless `.loc` is wanted.
void ptx_print_body(Buffer *out, const LirFunction *fn, Diag *lines);

// The rest is what body.c, instructions.c, branches.c and guards.c share.

enum { IF_TRUE = 0, IF_FALSE = 1 }; // of a branch's two edges

typedef enum { PREDICATE_FILE, WORD_FILE, WIDE_FILE, REGISTER_FILE_COUNT } PtxRegisterFile;

// A value that a loop carries has one register, from before the loop to after it.
typedef struct {
    LirValue owner;         // of the register, if that is another value
    const LirEdge *set_for; // an edge that need not set it, as it holds the right value already
    bool is_lent;           // of a load: a parameter has its register
} PtxSharing;

typedef struct {
    Buffer *out;
    const LirFunction *fn;
    int *registers;      // for each value, its first. A load has one for each piece, and a block's parameter a spare
    int *used_until;     // for each value: the block after the last that uses it, or 0
    PtxSharing *sharing; // for each value
    bool *uses_slot;     // for each of the function's slots
    int register_counts[REGISTER_FILE_COUNT];
    bool needs_half; // the register %half
    LirValue guard;  // of the block that is being printed, or 0
    Diag *lines;
    Loc last_loc;
} PtxPrinter;

// The `index`-th of a value's registers.
void ptx_print_register(const PtxPrinter *p, LirValue value, int index);

// A register, or a constant as a lane of this type wants it. An undefined value is zero.
void ptx_print_value(const PtxPrinter *p, LirValue value, LirLane lane);

// Fills in `sharing`.
void ptx_share_registers(PtxPrinter *p);

// The predicate that a block's instructions are guarded by, in place of the branch around it; or 0.
LirValue ptx_guard_of(const LirFunction *fn, int number);
void ptx_share_with_guarded_loads(PtxPrinter *p, int number);

// The indent of a line, and `guard` if there is one.
void ptx_start_guarded_line(const PtxPrinter *p);

// Each of these prints whole lines.
void ptx_print_instruction(const PtxPrinter *p, LirValue value);
void ptx_print_assembly(const PtxPrinter *p, LirValue value);
void ptx_print_return(const PtxPrinter *p, const LirInst *exit);
void ptx_print_exit(const PtxPrinter *p, int block);
