// The directives that define a symbol, and tell the linker about it.
//
//   memref.global @ones : memref<1000xf32> = dense<1.0>      .data
//                                                            .balign 4
//                                                            .globl ones
//                                                            .type ones, %object
//                                                          ones:
//                                                            .fill 1000, 4, 0x3f800000
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "aarch64/emit/names.h"
#include "aarch64/emit/output.h"

static const char *version_of(const A64Output *output, const LirSymbol *symbol) {
    return has_versions(symbol) ? output->version : NULL;
}

static void put_with_version(Buffer *out, Text name, const char *version) {
    put_text(out, name);
    if (version) put_format(out, ".%s", version);
}

static void put_name(const A64Output *output, const LirSymbol *symbol, const char *version, bool needs_quotes) {
    Buffer *out = output->out;
    if (symbol->is_generated) {
        put_string(out, output->platform->generated_prefix);
        put_with_version(out, symbol->name, version);
        return;
    }
    char first = symbol->name.at[0];
    bool may_be_a_macro = output->platform->is_preprocessed && (first == '_' || (first >= 'A' && first <= 'Z'));
    const char *quote = needs_quotes || may_be_a_macro || !is_c_identifier(symbol->name) ? "\"" : "";
    put_string(out, quote);
    put_string(out, output->platform->symbol_prefix);
    put_with_version(out, symbol->name, version);
    put_string(out, quote);
}

void put_symbol(const A64Output *output, const LirSymbol *symbol) {
    put_name(output, symbol, version_of(output, symbol), false);
}

// In an instruction, more names need quotes.
static void put_in_instruction(const A64Output *output, const LirSymbol *symbol, const char *version) {
    bool has_prefix = *output->platform->symbol_prefix;
    put_name(output, symbol, version, !has_prefix && may_be_a_keyword(symbol->name));
}

// A public function has one address, whichever version takes it.
void put_symbol_operand(const A64Output *output, const LirSymbol *symbol) {
    put_in_instruction(output, symbol, symbol->is_public ? NULL : version_of(output, symbol));
}

// A call stays within its version, unless another object may have the definition that counts.
void put_callee(const A64Output *output, const LirSymbol *symbol) {
    put_in_instruction(output, symbol, symbol->is_weak ? NULL : version_of(output, symbol));
}

// A directive and the symbol's name, and no more of the line.
static void start_directive(const A64Output *output, const char *directive, const LirSymbol *symbol) {
    put_char(output->out, '\t');
    put_string(output->out, directive);
    put_char(output->out, ' ');
    put_symbol(output, symbol);
}

static void put_directive(const A64Output *output, const char *directive, const LirSymbol *symbol) {
    if (!directive) return;
    start_directive(output, directive, symbol);
    put_char(output->out, '\n');
}

// Who sees a public symbol, whether it is defined here or not.
static void put_binding(const A64Output *output, const LirSymbol *symbol) {
    const A64Directives *directives = &output->platform->directives;
    if (symbol->is_weak && symbol->is_defined) {
        put_directive(output, directives->weak_definition[0], symbol);
        put_directive(output, directives->weak_definition[1], symbol);
    } else if (symbol->is_weak) {
        put_directive(output, directives->weak_reference, symbol);
    } else if (symbol->is_defined) {
        put_directive(output, ".globl", symbol);
    }
    if (symbol->visibility == VISIBILITY_HIDDEN) put_directive(output, directives->hidden, symbol);
    if (symbol->visibility == VISIBILITY_PROTECTED) put_directive(output, directives->protected, symbol);
}

void put_definition(const A64Output *output, const LirSymbol *symbol) {
    if (symbol->is_public && !version_of(output, symbol)) put_binding(output, symbol);
    if (output->platform->has_types_and_sizes) {
        start_directive(output, ".type", symbol);
        put_string(output->out, symbol->is_function ? ", %function\n" : ", %object\n");
    }
    put_symbol(output, symbol);
    put_string(output->out, ":\n");
}

void put_size(const A64Output *output, const LirSymbol *symbol) {
    if (!output->platform->has_types_and_sizes) return;
    start_directive(output, ".size", symbol);
    if (symbol->is_function) {
        put_string(output->out, ", .-");
        put_symbol(output, symbol);
    } else {
        put_format(output->out, ", %" PRId64, symbol->size);
    }
    put_char(output->out, '\n');
}

// Seventeen digits give back any double. The point is written apart, as printf's follows the locale.
static void put_repeated_double(Buffer *out, int64_t times, double number) {
    char text[40];
    snprintf(text, sizeof text, "%+.16e", number);
    const char *fraction = strchr(text, 'e') - 16;
    put_format(out, "\t.dcb.d %" PRId64 ", %.2s.%s\n", times, text, fraction);
}

// An assembler spells out a `.rept` in memory, so that is the last resort, and then in small pieces.
// `.fill` takes a value of four bytes at most, and `.dcb.d` only what can be written as a number.
static void put_splat(Buffer *out, Text element, int64_t size) {
    enum { PIECE = 4096 };
    uint64_t bits = 0;
    for (int i = 0; i < element.count; i++) bits |= (uint64_t)(uint8_t)element.at[i] << 8 * i;
    int64_t times = size / element.count;
    double number = float_to_double(FLOAT_F64, bits);

    if (bits <= UINT32_MAX) {
        put_format(out, "\t.fill %" PRId64 ", %d, %#" PRIx64 "\n", times, element.count, bits);
    } else if (bits >> 32 == (uint32_t)bits) {
        put_format(out, "\t.fill %" PRId64 ", 4, %#" PRIx64 "\n", 2 * times, bits >> 32);
    } else if (isnormal(number)) {
        put_repeated_double(out, times, number);
    } else {
        put_format(out, "\t.rept %" PRId64 "\n\t.rept %d\n", times / PIECE, PIECE);
        put_format(out, "\t.xword %#" PRIx64 "\n\t.endr\n\t.endr\n", bits);
        put_format(out, "\t.rept %" PRId64 "\n\t.xword %#" PRIx64 "\n\t.endr\n", times % PIECE, bits);
    }
}

static void put_bytes(Buffer *out, Text bytes) {
    enum { BYTES_IN_A_LINE = 64 };
    for (int at = 0; at < bytes.count; at += BYTES_IN_A_LINE) {
        put_string(out, "\t.ascii ");
        put_quoted_bytes(out, (Text){bytes.at + at, (int)min64(BYTES_IN_A_LINE, bytes.count - at)});
        put_char(out, '\n');
    }
}

static void put_zeros_by_directive(const A64Output *output, const LirSymbol *symbol) {
    put_char(output->out, '\n');
    if (symbol->is_public) put_binding(output, symbol);
    start_directive(output, output->platform->directives.zeros, symbol);
    int alignment_bits = log2_floor((uint64_t)max64(symbol->alignment, 1));
    put_format(output->out, ", %" PRId64 ", %d\n", max64(symbol->size, 1), alignment_bits);
}

// A whole global or string, in the section that suits it.
static void put_data(const A64Output *output, const LirSymbol *symbol) {
    Buffer *out = output->out;
    Text contents = lir_is_all_zeros(symbol) ? (Text){0} : symbol->contents;
    bool has_directive = output->platform->directives.zeros;
    bool is_plain_buffer = !contents.count && !symbol->is_constant && !symbol->is_weak;
    if (has_directive && is_plain_buffer) {
        put_zeros_by_directive(output, symbol);
        return;
    }
    const char *section = contents.count || has_directive ? output->platform->data_section : ".bss";
    if (symbol->is_constant) section = output->platform->constant_section;
    put_format(out, "\n\t%s\n\t.balign %" PRId64 "\n", section, max64(symbol->alignment, 1));
    put_definition(output, symbol);

    if (contents.count == symbol->size)
        put_bytes(out, contents);
    else if (contents.count)
        put_splat(out, contents, symbol->size);
    else
        put_format(out, "\t.zero %" PRId64 "\n", symbol->size);
    put_size(output, symbol);
}

void put_sve_convention(const A64Output *output, const LirSymbol *function) {
    put_directive(output, output->platform->directives.sve_convention, function);
}

void put_declaration(const A64Output *output, const LirSymbol *symbol) {
    if (symbol->is_function && has_sve_convention(symbol)) put_sve_convention(output, symbol);
    if (!symbol->is_defined)
        put_binding(output, symbol);
    else if (!symbol->is_function)
        put_data(output, symbol);
}
