#include "aarch64/platforms.h"

const A64Platform a64_elf = {
    .symbol_prefix = "",
    .generated_prefix = ".L.",
    .label_prefix = ".L",

    .direct = {.page = {"", ""}, .offset = {":lo12:", ""}},
    .through_table = {.page = {":got:", ""}, .offset = {":got_lo12:", ""}},
    .public_may_be_replaced = true,

    .code_section = ".text",
    .data_section = ".data",
    .constant_section = ".section .rodata",
    .literal_section = ".section .rodata.cst16, \"aM\", %progbits, 16",

    // A linker keeps a protection only if every object claims it. Each function has a landing pad (BTI), signs a return
    // address that it stores (PAC), and returns where it was called from (GCS).
    .end_of_file = "\t.section .note.GNU-stack, \"\", %progbits\n"
                   "\t.section .note.gnu.property, \"a\"\n"
                   "\t.p2align 3\n"
                   "\t.word 4, 16, 5\n"
                   "\t.asciz \"GNU\"\n"
                   "\t.word 0xc0000000, 4, 7, 0 // BTI, PAC and GCS\n",
};

bool is_reached_through_table(const A64Platform *platform, const LirSymbol *symbol) {
    if (!symbol->is_defined || symbol->is_weak) return true;
    return symbol->is_public && platform->public_may_be_replaced;
}
