// Inline assembly: what a target allows, and one use of it. Lowering reads the user's text and constraints, so the
// back ends need only choose registers and fill in their names.
//
//   "add $0, $1, ${2:w}, uxtw"     is     "add "  result  ", "  operand 0  ", "  operand 1 as w  ", uxtw"  end of line
#pragma once

#include "lir/lir.h"

enum { MAX_ASM_OPERANDS = 8, ASM_REGISTER_CLASSES = 3 };

// A target may have several rows with one code, for different forms.
typedef struct {
    const char *code;
    LirType type;       // of the register, though a vector's lanes may be any
    int bits;           // that a scalar or a vector may have at most
    uint32_t registers; // that may be chosen
    const char *views;  // the letters that may follow the colon in ${0:w}; the first stands for none
} LirAsmConstraint;

typedef enum {
    ASM_TEXT,
    ASM_RESULT,
    ASM_OPERAND,
    ASM_UNIQUE, // a number that no other copy of the text has, for its labels
    ASM_END_OF_LINE,
} LirAsmPieceKind;

typedef struct {
    LirAsmPieceKind kind;
    Text text;
    int operand;
    char view;
} LirAsmPiece;

typedef struct LirAssembly {
    Array(LirAsmPiece) pieces;                          // the last ends a line
    const LirAsmConstraint *result;                     // or NULL
    const LirAsmConstraint *operands[MAX_ASM_OPERANDS]; // as many as the instruction has
    bool is_tied;                                       // the result starts as the first operand, in its register
    bool writes_early;                                  // the result, before it has read all of its operands
    uint32_t clobbers[ASM_REGISTER_CLASSES];            // for each RegisterClass
} LirAssembly;

typedef struct LirAsmSyntax {
    Span(const LirAsmConstraint) constraints;
    bool (*add_clobber)(LirAssembly *assembly, Text name); // false if it may not be one; NULL if there are none
} LirAsmSyntax;

static inline bool lir_is_assembly(int op) { return op == LIR_ASM || op == LIR_PURE_ASM; }
