// A function as a list of machine instructions, with its registers and its frame settled. Each entry is one row of
// instructions.h. The writer of assembly prints the list, and the remark on a loop's cost reads it.
#pragma once

#include "aarch64/target.h"
#include "lir/regalloc/allocation.h"

// Its fields mean what those of a LirInst do, but that the result and the operands are registers.
typedef struct {
    uint16_t op;
    LirType type;
    uint8_t to;
    uint8_t count, operands[MAX_REGISTER_OPERANDS];
    uint8_t from;
    bool is_spill; // or a reload
    Loc loc;
    int label; // that it is, or that it branches to. Label n starts block n; the rest follow
    int64_t imm;
    union {
        uint64_t high;
        LirAccess access;
        const LirAsmPiece *line; // its first piece. `imm` is then the text's unique number
        const LirSymbol *symbol; // NULL in the address of a literal, which is then literals.at[imm]
    };
} A64Inst;

// The registers that an A64Inst reads: (A64Inst){A64_ADD, LIR_I64, sum, A64_OPERANDS(left, right)}
#define A64_OPERANDS(...) .operands = {__VA_ARGS__}, .count = sizeof((uint8_t[]){__VA_ARGS__})

// A vector constant that is loaded from memory.
typedef struct {
    uint64_t low, high;
} A64Literal;

typedef struct {
    const LirFunction *fn;
    Array(A64Inst) insts;
    Array(A64Literal) literals;
    int label_count;
    Loc loc; // that new instructions get
} A64Code;

// steps.c
A64Code a64_make_code(const LirFunction *fn, const RegisterAllocation *allocation);

// branches.c. Leaves no jump to a jump or to the next instruction, no label that nothing uses, and no branch that
// cannot reach its label.
void a64_tidy_branches(A64Code *code);

// pairs.c. Joins neighbouring loads of vectors, on a core that gains by it.
void a64_pair_loads(A64Code *code);

// cost.c. Remarks on what a trip of each innermost loop costs.
void a64_remark_on_loops(const A64Code *code);

// The rest is for the files that make the list.

static inline void add_inst(A64Code *code, A64Inst inst) {
    inst.loc = code->loc;
    array_push(code->fn->arena, &code->insts, inst);
}

static inline int new_label(A64Code *code) { return code->label_count++; }
static inline void add_label(A64Code *code, int label) { add_inst(code, (A64Inst){A64_LABEL, .label = label}); }
static inline void add_jump(A64Code *code, int label) { add_inst(code, (A64Inst){A64_B, .label = label}); }

static inline void add_general_move(A64Code *code, ValuePlace to, ValuePlace from) {
    add_inst(code, (A64Inst){A64_MOV, LIR_I64, to, A64_OPERANDS(from)});
}

// constants.c. Puts `value` in a general register, of which `type` says how many bits count.
void add_integer(A64Code *code, ValuePlace to, uint64_t value, LirType type);

// Makes a LIR_CONST in a register, with the help of the scratch register. If it is better loaded from memory, this adds
// nothing and gives false.
bool add_constant(A64Code *code, ValuePlace to, const LirInst *constant);
