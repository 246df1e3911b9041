// A module's assembly: each function's pipeline, the data, and what a toolchain expects around them.
#include <inttypes.h>

#include "aarch64/aarch64.h"
#include "aarch64/function.h"
#include "aarch64/names.h"
#include "aarch64/select.h"
#include "lir/optimize.h"
#include "lower/lower.h"

enum { BYTES_IN_A_LINE = 64 };

typedef struct {
    Context *ctx;
    const A64Options *options;
    Buffer *out;
    int function_count;
    int64_t instructions, copies, spills, reloads;
} Module;

static void put_directive(Buffer *out, const char *directive, const LirSymbol *symbol, const char *rest) {
    put_string(out, directive);
    put_symbol(out, symbol);
    put_string(out, rest);
}

static void put_definition(Buffer *out, const LirSymbol *symbol) {
    if (symbol->is_public) put_directive(out, "\t.globl ", symbol, "\n");
    put_directive(out, "\t.type ", symbol, symbol->is_function ? ", %function\n" : ", %object\n");
    put_directive(out, "", symbol, ":\n");
}

static void put_data(Buffer *out, const LirSymbol *symbol) {
    Text contents = lir_is_all_zeros(symbol) ? (Text){0} : symbol->contents;
    const char *section = symbol->is_constant ? ".section .rodata" : contents.count ? ".data" : ".bss";
    put_format(out, "\n\t%s\n\t.balign %" PRId64 "\n", section, max64(symbol->alignment, 1));
    put_definition(out, symbol);
    int64_t times = contents.count ? symbol->size / contents.count : 0;
    if (times > 1) put_format(out, "\t.rept %" PRId64 "\n", times);
    for (int at = 0; times && at < contents.count; at += BYTES_IN_A_LINE) {
        put_string(out, "\t.ascii ");
        put_quoted_bytes(out, (Text){contents.at + at, (int)min64(BYTES_IN_A_LINE, contents.count - at)});
        put_char(out, '\n');
    }
    if (times > 1) put_string(out, "\t.endr\n");
    if (!times && symbol->size) put_format(out, "\t.zero %" PRId64 "\n", symbol->size);
    put_directive(out, "\t.size ", symbol, ", ");
    put_format(out, "%" PRId64 "\n", symbol->size);
}

static void declare(void *user, const LirSymbol *symbol) {
    Module *m = user;
    check_symbol_name(&m->ctx->diag, symbol);
    if (symbol->is_function && has_sve_convention(symbol)) put_directive(m->out, "\t.variant_pcs ", symbol, "\n");
    if (!symbol->is_function && symbol->is_defined) put_data(m->out, symbol);
}

static void count_steps(Module *m, const Allocation *allocation) {
    for (const Step *step = allocation->steps.at; step < allocation->steps.at + allocation->steps.count; step++) {
        if (step->from == NOWHERE)
            m->instructions++;
        else if (!is_register(step->to))
            m->spills++;
        else if (!is_register(step->from))
            m->reloads++;
        else
            m->copies++;
    }
}

static void define(void *user, LirFunction *neutral) {
    Module *m = user;
    const Machine *machine = a64_machine(m->options->checks_allocator);
    LirFunction *fn = a64_select(neutral);
    lir_finish_step(fn, "selection", m->options->trace, m->options->checks_allocator);
    Allocation allocation = lir_allocate(fn, machine);
    lir_finish_step(fn, "scheduling", m->options->trace, m->options->checks_allocator);
    if (m->options->checks_allocator) lir_check_allocation(fn, machine, &allocation);
    if (m->options->stats) count_steps(m, &allocation);

    put_string(m->out, "\n\t.text\n\t.p2align 4\n");
    put_definition(m->out, fn->symbol);
    put_function(m->out, fn, &allocation, m->function_count++, m->options->debug_lines);
}

// Every extension here came with Armv8.2-A or later, and assemblers insist on that.
static void put_architecture(Buffer *out, unsigned features) {
    put_string(out, features ? "\t.arch armv8.2-a" : "\t.arch armv8-a");
    for (int i = 0; i < aarch64_extensions.count; i++) {
        if (features & 1U << i) put_format(out, "+%s", aarch64_extensions.at[i].name);
    }
    put_char(out, '\n');
}

static const char notes[] = "\n\t.section .note.GNU-stack, \"\", %progbits\n"
                            "\t.section .note.gnu.property, \"a\"\n"
                            "\t.p2align 3\n"
                            "\t.word 4, 16, 5\n"
                            "\t.asciz \"GNU\"\n"
                            "\t.word 0xc0000000, 4, 1, 0 // every function has a BTI landing pad\n";

void a64_write_assembly(Context *ctx, Op *module, const A64Options *options, Buffer *out) {
    A64Target target = a64_target(options->features);
    Module m = {ctx, options, out};
    put_architecture(out, target.features);
    if (options->debug_lines) {
        put_string(out, "\t.file 1 ");
        put_quoted_bytes(out, text_of(ctx->diag.file_name));
        put_char(out, '\n');
    }
    LowerOptions lowering = {
        .target = &target.lir,
        .bare_pointers = options->bare_pointers,
        .symbol_suffix = options->symbol_suffix,
        .trace = options->trace,
        .verifies = options->checks_allocator,
        .declare = declare,
        .define = define,
        .user = &m,
    };
    lower_module(ctx, module, &lowering);
    put_string(out, notes);
    if (!options->stats) return;
    put_format(options->stats, "%8" PRId64 "  instructions selected\n%8" PRId64 "  register copies\n", m.instructions,
               m.copies);
    put_format(options->stats, "%8" PRId64 "  spills\n%8" PRId64 "  reloads\n", m.spills, m.reloads);
}
