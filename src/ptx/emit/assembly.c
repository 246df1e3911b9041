// Inline assembly. The text gets registers of its own, with the types that its constraints name, so it may write its
// result at any time. ptxas removes the copies.
//
//   "ex2.approx.f16 $0, $1;", "=h,h"          .reg .b16 %asm7_0;
//                                             cvt.u16.u32 %asm7_0, %r1;
//                                             .reg .b16 %asm7_r;
//                                             ex2.approx.f16 %asm7_r, %asm7_0;
//                                             cvt.u32.u16 %r2, %asm7_r;
#include "lir/assembly.h"

#include "ptx/emit/body.h"

// clang-format off
static const LirAsmConstraint constraints[] = {
    {"b", {FORM_SCALAR, LANE_I32}, 1,  .views = ""},
    {"c", {FORM_SCALAR, LANE_I32}, 16, .views = ""},
    {"h", {FORM_SCALAR, LANE_I32}, 16, .views = ""},
    {"r", {FORM_SCALAR, LANE_I32}, 32, .views = ""},
    {"f", {FORM_SCALAR, LANE_I32}, 32, .views = ""},
    {"l", {FORM_SCALAR, LANE_I64}, 64, .views = ""},
    {"d", {FORM_SCALAR, LANE_I64}, 64, .views = ""},
};
// clang-format on

const LirAsmSyntax ptx_asm_syntax = {{constraints, COUNT_OF(constraints)}};

// A type of register, and the instructions that fill one from ours and empty it again, with their constant operands.
typedef struct {
    const char *type;
    const char *fill, *fill_constants;
    const char *empty, *empty_constants;
} PtxAsmRegister;

static PtxAsmRegister register_for(const LirAsmConstraint *constraint) {
    switch (constraint->bits) {
    case 1: return (PtxAsmRegister){"pred", "setp.ne.b32", ", 0", "selp.b32", ", 1, 0"};
    case 16: return (PtxAsmRegister){"b16", "cvt.u16.u32", "", "cvt.u32.u16", ""};
    case 32: return (PtxAsmRegister){"b32", "mov.b32", "", "mov.b32", ""};
    default: return (PtxAsmRegister){"b64", "mov.b64", "", "mov.b64", ""};
    }
}

enum { RESULT = -1 }; // in the place of an operand's position

static const char *name_of(const PtxPrinter *p, LirValue value, int position) {
    if (position == RESULT) return arena_printf(p->fn->arena, "%%asm%d_r", value).at;
    return arena_printf(p->fn->arena, "%%asm%d_%d", value, position).at;
}

static void declare(const PtxPrinter *p, const LirAsmConstraint *constraint, const char *name) {
    put_format(p->out, "    .reg .%s %s;\n", register_for(constraint).type, name);
}

static void fill(const PtxPrinter *p, const LirAsmConstraint *constraint, const char *name, LirValue source) {
    PtxAsmRegister kind = register_for(constraint);
    put_format(p->out, "    %s %s, ", kind.fill, name);
    ptx_print_value(p, source, LANE_I32);
    put_format(p->out, "%s;\n", kind.fill_constants);
}

static void empty(const PtxPrinter *p, const LirAsmConstraint *constraint, const char *name, LirValue destination) {
    PtxAsmRegister kind = register_for(constraint);
    put_format(p->out, "    %s ", kind.empty);
    ptx_print_register(p, destination, 0);
    put_format(p->out, "%s, %s;\n", kind.empty_constants, name);
}

static void print_text(const PtxPrinter *p, LirValue value, const LirAssembly *assembly) {
    for (int i = 0; i < assembly->pieces.count; i++) {
        const LirAsmPiece *piece = &assembly->pieces.at[i];
        if (i == 0 || piece[-1].kind == ASM_END_OF_LINE) put_string(p->out, "    ");
        switch (piece->kind) {
        case ASM_TEXT: put_text(p->out, piece->text); break;
        case ASM_RESULT: put_string(p->out, name_of(p, value, RESULT)); break;
        case ASM_OPERAND: put_string(p->out, name_of(p, value, piece->operand)); break;
        case ASM_UNIQUE: put_int(p->out, value); break;
        case ASM_END_OF_LINE: put_char(p->out, '\n'); break;
        }
    }
}

void ptx_print_assembly(const PtxPrinter *p, LirValue value) {
    const LirInst *inst = lir_inst(p->fn, value);
    const LirAssembly *assembly = inst->assembly;
    const char *result = name_of(p, value, RESULT);
    for (int i = 0; i < inst->count; i++) {
        const char *name = i == 0 && assembly->is_tied ? result : name_of(p, value, i);
        declare(p, assembly->operands[i], name);
        fill(p, assembly->operands[i], name, inst->args[i]);
    }
    if (assembly->result && !assembly->is_tied) declare(p, assembly->result, result);
    print_text(p, value, assembly);
    if (assembly->result) empty(p, assembly->result, result, value);
}
