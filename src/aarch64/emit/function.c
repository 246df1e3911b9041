// Writing a function: its label, its instructions, and then the vector constants that it loads.
#include <inttypes.h>

#include "aarch64/emit/output.h"

enum { FUNCTION_ALIGNMENT = 16 }; // as much as a core fetches at once, at the least

void put_code_section(const A64Output *output, const LirSymbol *function) {
    A64Around named = output->platform->named_code_section;
    if (function->section.count)
        put_format(output->out, "\n\t%s%s%s\n", named.before, function->section.at, named.after);
    else
        put_format(output->out, "\n\t%s\n", output->platform->code_section);
    put_format(output->out, "\t.p2align %d\n", log2_floor((uint64_t)max64(function->alignment, FUNCTION_ALIGNMENT)));
}

static void put_local_name(const A64Output *output, const char *prefix, const char *kind, int number) {
    put_string(output->out, prefix);
    put_int(output->out, output->function_number);
    put_string(output->out, kind);
    put_int(output->out, number);
}

void put_label(const A64Output *output, int label) {
    put_local_name(output, output->platform->label_prefix, "_", label);
}

void put_literal_label(const A64Output *output, int literal) {
    put_local_name(output, output->platform->literal_prefix, "_c", literal);
}

// `last` is the location that was last written.
static void put_location(const A64Output *output, const A64Code *code, Loc loc, Loc *last) {
    if (!output->debug_lines || loc == *last || loc == NO_LOC) return;
    *last = loc;
    DebugLine at = diag_debug_line(code->fn->arena->diag, loc);
    put_format(output->out, "\t.loc %d %d %d\n", at.file, at.line, at.column);
}

static void put_literals(const A64Output *output, const A64Code *code) {
    if (!code->literals.count) return;
    put_format(output->out, "\t%s\n\t.p2align 4\n", output->platform->literal_section);
    for (int i = 0; i < code->literals.count; i++) {
        A64Literal literal = code->literals.at[i];
        put_literal_label(output, i);
        put_format(output->out, ":\n\t.xword %#" PRIx64 ", %#" PRIx64 "\n", literal.low, literal.high);
    }
}

void put_function(const A64Output *output, const A64Code *code) {
    Buffer *out = output->out;
    const LirSymbol *symbol = code->fn->symbol;
    Loc last = NO_LOC;
    put_definition(output, symbol);
    put_location(output, code, symbol->loc, &last);
    put_string(out, "\t.cfi_startproc\n");
    for (const A64Inst *inst = code->insts.at; inst < code->insts.at + code->insts.count; inst++) {
        put_location(output, code, inst->loc, &last);
        put_instruction(output, inst);
    }
    put_string(out, "\t.cfi_endproc\n");
    put_size(output, symbol);
    put_literals(output, code);
}
