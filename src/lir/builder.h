// The builder adds instructions to a function. It folds neutral ones, shares equal pure ones, and once the flow is
// known, hoists them out of loops. With lir_sweep, that is the whole scalar optimiser.
#pragma once

#include "lir/lir.h"
#include "support/table.h"

typedef struct LirAssumption LirAssumption;

struct LirBuilder {
    LirFunction *fn;
    int block; // that instructions go to
    Loc loc;   // that they get
    Table shared;
    bool knows_flow;              // so it shares and hoists across blocks
    const int *invariants_go_to;  // before that is known: a block that dominates all later ones so far, or NULL
    const LirAssumption *assumed; // the latest: see analysis/sums.h
};

LirFunction *lir_new_function(Arena *arena, const LirTarget *target, const LirSymbol *symbol);
int lir_new_block(LirFunction *fn);
LirValue lir_new_param(LirFunction *fn, int block, LirType type);

// Adds a copy of `inst`, operands and picks included, to the function but to no block.
LirValue lir_new_inst(LirFunction *fn, const LirInst *inst);

// The value of `inst`, which is new only if it has to be. Its `block` and `loc` are the builder's to fill in.
LirValue lir_emit(LirBuilder *b, LirInst inst);

// Ends the builder's block with `inst`. Its edges are the caller's to fill in.
void lir_exit(LirBuilder *b, LirInst inst);

// The operands of a LirInst: lir_emit(b, (LirInst){LIR_ZIP, type, LIR_ARGS(x, y), .imm = 1})
#define LIR_ARGS(...) .args = (LirValue[]){__VA_ARGS__}, .count = sizeof((LirValue[]){__VA_ARGS__}) / sizeof(LirValue)

// `bits` in every lane.
LirValue lir_constant(LirBuilder *b, LirType type, uint64_t bits);
LirValue lir_neutral_constant(LirBuilder *b, LirOp op, LirType type); // which changes nothing under that opcode
LirValue lir_undefined(LirBuilder *b, LirType type);

static inline LirValue lir_binary(LirBuilder *b, LirOp op, LirType type, LirValue left, LirValue right) {
    return lir_emit(b, (LirInst){op, type, LIR_ARGS(left, right)});
}

int lir_pick_count(const LirFunction *fn, const LirInst *inst);

// One byte of a value. Value 0 leaves the byte undefined.
typedef struct {
    LirValue value;
    int byte;
} LirByte;

// A scalar or vector of these bytes. It looks through other LIR_LANES, so a shuffle and its inverse cancel.
LirValue lir_lanes(LirBuilder *b, LirType type, const LirByte *bytes);

// Where a byte comes from, past any LIR_LANES.
LirByte lir_byte_source(const LirFunction *fn, LirValue value, int byte);

// edit.c

// Turns a parameter into `inst`, which keeps its number and so its users. A new parameter takes its place.
// The instruction is then the caller's to put at the start of the block.
LirValue lir_replace_param(LirFunction *fn, int block, int position, LirInst inst);

// Gives the edge's target one more parameter. That edge passes `arg`, and every other `elsewhere`.
LirValue lir_add_param(LirFunction *fn, const LirEdge *edge, LirValue arg, LirValue elsewhere, LirType type);
void lir_prepend(LirFunction *fn, int block, LirList insts);
void lir_drop_from(LirList *list, const bool *is_dropped);

// `replacement` has for each value another, which may have been replaced in turn, or 0. This is the end of that chain.
LirValue lir_replaced(LirValue *replacement, LirValue value);

// Does that to all operands and arguments. `replacement` covers the first `count` values.
void lir_substitute(LirFunction *fn, const LirValue *replacement, int count);

// rebuild.c

// Steps after lowering make a new function from an old one, with the same blocks, parameters, edges and slots.
typedef struct LirRebuild LirRebuild;

// Emits what stands for an old value through r->builder, and returns it. It is called on each instruction in turn,
// exits too, and on a constant or undefined value when lir_mapped is asked for it. It may return 0 for an
// instruction whose every user will look through it, or that has no value. For an exit it emits the new one last.
typedef LirValue LirTranslate(LirRebuild *r, LirValue old);

struct LirRebuild {
    LirBuilder builder;
    const LirFunction *old;
    LirTranslate *translate;
    void *user;
    LirValue *mapped;
};

// The result is swept.
LirFunction *lir_rebuild(const LirFunction *old, LirTranslate *translation, void *user);
LirValue lir_mapped(LirRebuild *r, LirValue old);

// The translation that keeps an instruction as it is, with its operands mapped.
LirValue lir_copy(LirRebuild *r, LirValue old);

// For each value, how many operands and edge arguments it is, and the last instruction or exit that has it as one.
typedef struct {
    int count;
    LirValue user;
} LirUses;
LirUses *lir_count_uses(const LirFunction *fn);
