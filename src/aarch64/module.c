// A module's assembly: each function's pipeline, the data, and what a toolchain expects around them.
#include <inttypes.h>

#include "aarch64/aarch64.h"
#include "aarch64/emit/function.h"
#include "aarch64/emit/names.h"
#include "aarch64/emit/symbols.h"
#include "aarch64/select/select.h"
#include "lower/lower.h"

typedef struct {
    Context *ctx;
    const A64Options *options;
    Buffer *out;
    unsigned declared_features; // by the last `.arch`
    int function_count;
    int64_t instructions, copies, spills, reloads;
} Module;

static void declare(void *user, const LirSymbol *symbol) {
    Module *m = user;
    check_symbol_name(&m->ctx->diag, symbol);
    if (symbol->is_function && has_sve_convention(symbol))
        put_symbol_directive(m->out, "\t.variant_pcs ", symbol, "\n");
    if (!symbol->is_defined) put_binding(m->out, symbol);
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

// Every extension here came with Armv8.2-A or later, and assemblers insist on that.
static void put_architecture(Module *m, unsigned features) {
    put_string(m->out, features ? "\t.arch armv8.2-a" : "\t.arch armv8-a");
    for (int i = 0; i < FEATURE_COUNT; i++)
        if (features & 1U << i) put_format(m->out, "+%s", feature_name(i));
    put_char(m->out, '\n');
    m->declared_features = features;
}

static void put_section(Buffer *out, const LirSymbol *function) {
    if (function->section.count)
        put_format(out, "\n\t.section \"%s\", \"ax\", %%progbits\n", function->section.at);
    else
        put_string(out, "\n\t.text\n");
    put_format(out, "\t.p2align %d\n", log2_floor((uint64_t)max64(function->alignment, 16)));
}

static const LirTarget *target_of(void *user, const Op *function) {
    Module *m = user;
    LirTarget target = a64_target(features_of_function(m->options->features, function));
    return COPY_ARRAY(&m->ctx->arena, LirTarget, &target, 1);
}

static LirFunction *select_instructions(void *user, const LirFunction *fn) {
    (void)user;
    return a64_select(fn);
}

static const Machine *machine_for(void *user, const LirFunction *fn) {
    const Module *m = user;
    (void)fn;
    return a64_machine(m->options->checks_allocator);
}

static void write_function(void *user, const LirFunction *fn, const Allocation *allocation) {
    Module *m = user;
    if (m->options->stats) count_steps(m, allocation);

    put_section(m->out, fn->symbol);
    if (fn->target->features != m->declared_features) put_architecture(m, fn->target->features);
    put_definition(m->out, fn->symbol);
    put_function(m->out, fn, allocation, m->function_count++, m->options->debug_lines);
}

// A linker keeps a protection only if every object claims it. Each function has a landing pad (BTI), signs a return
// address that it stores (PAC), and returns where it was called from (GCS).
static const char notes[] = "\n\t.section .note.GNU-stack, \"\", %progbits\n"
                            "\t.section .note.gnu.property, \"a\"\n"
                            "\t.p2align 3\n"
                            "\t.word 4, 16, 5\n"
                            "\t.asciz \"GNU\"\n"
                            "\t.word 0xc0000000, 4, 7, 0 // BTI, PAC and GCS\n";

void a64_write_assembly(Context *ctx, Op *module, const A64Options *options, Buffer *out) {
    LirTarget target = a64_target(options->features.of_cpu | options->features.enabled);
    Module m = {ctx, options, out};
    put_architecture(&m, target.features);
    if (options->debug_lines) {
        put_string(out, "\t.file 1 ");
        put_quoted_bytes(out, text_of(ctx->diag.file_name));
        put_char(out, '\n');
    }
    LowerOptions lowering = {
        .target = &target,
        .target_of = target_of,
        .bare_pointers = options->bare_pointers,
        .symbol_suffix = options->symbol_suffix,
        .pipeline = {select_instructions, machine_for, write_function, &m, options->trace, options->checks_allocator,
                     options->checks_facts},
        .declare = declare,
    };
    lower_module(ctx, module, &lowering);
    put_string(out, notes);
    if (!options->stats) return;
    put_format(options->stats, "%8" PRId64 "  instructions selected\n%8" PRId64 "  register copies\n", m.instructions,
               m.copies);
    put_format(options->stats, "%8" PRId64 "  spills\n%8" PRId64 "  reloads\n", m.spills, m.reloads);
}
