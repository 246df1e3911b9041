// A module's assembly: each function's way through the back end, and what a toolchain expects around them.
#include <inttypes.h>

#include "aarch64/aarch64.h"
#include "aarch64/emit/dispatch.h"
#include "aarch64/emit/names.h"
#include "aarch64/needs.h"
#include "aarch64/select/select.h"
#include "lower/lower.h"

typedef struct {
    int64_t instructions, copies, spills, reloads;
} A64Counts;

typedef struct {
    Context *ctx;
    const A64Options *options;
    A64Output output;
    A64Versions versions;
    const A64Version *version; // the one at hand
    Table globals;             // that an earlier version has declared
    Array(A64Dispatched) dispatched;
    A64Needs needs;             // of the version at hand
    unsigned declared_features; // by the last `.arch`
    LirMachine machine;         // of the function at hand
    A64Counts counts;
    A64ChoiceSet *chosen; // NULL unless the compiler's own tests want it
} A64Module;

static void count_steps(A64Counts *counts, const RegisterAllocation *allocation) {
    for (int i = 0; i < allocation->steps.count; i++) {
        AllocatedStep step = allocation->steps.at[i];
        if (step.from == NOWHERE)
            counts->instructions++;
        else if (!is_register(step.to))
            counts->spills++;
        else if (!is_register(step.from))
            counts->reloads++;
        else
            counts->copies++;
    }
}

static void put_counts(Buffer *stats, A64Counts counts) {
    put_format(stats, "%8" PRId64 "  instructions selected\n", counts.instructions);
    put_format(stats, "%8" PRId64 "  register copies\n", counts.copies);
    put_format(stats, "%8" PRId64 "  spills\n", counts.spills);
    put_format(stats, "%8" PRId64 "  reloads\n", counts.reloads);
}

// Every extension here came with Armv8.2-A or later, and assemblers insist on that.
static void put_architecture(A64Module *m, unsigned features) {
    Buffer *out = m->output.out;
    put_string(out, features ? "\t.arch armv8.2-a" : "\t.arch armv8-a");
    for (int bit = 0; bit < FEATURE_COUNT; bit++)
        if (features >> bit & 1) put_format(out, "+%s", feature_name(bit));
    put_char(out, '\n');
    m->declared_features = features;
}

// What lowering and the pipeline call, in that order

static const LirTarget *target_of(void *user, const Op *function) {
    const A64Module *m = user;
    FeatureChoice choice = m->version->features;
    A64Target *target = NEW(&m->ctx->arena, A64Target);
    *target =
        a64_target(m->options->platform, cpu_of_function(choice, function), features_of_function(choice, function));
    return &target->lir;
}

static void declare(void *user, const LirSymbol *symbol) {
    A64Module *m = user;
    check_symbol(&m->ctx->diag, m->options->platform, symbol);
    if (m->version->tag) check_name_beside_dispatch(&m->ctx->diag, m->options->platform, m->versions, symbol);

    bool is_shared = m->version->tag && symbol->is_defined && !has_versions(symbol);
    if (is_shared && table_find_named(&m->globals, hash_text(symbol->name), symbol->name)) return;
    if (is_shared) table_add(&m->ctx->arena, &m->globals, hash_text(symbol->name), (void *)symbol);
    put_declaration(&m->output, symbol);
}

static LirFunction *select_instructions(void *user, const LirFunction *fn) {
    A64Module *m = user;
    return a64_select(fn, m->chosen);
}

static const LirMachine *machine_for(void *user, const LirFunction *fn) {
    A64Module *m = user;
    m->machine = a64_machine(a64_target_of(fn), m->options->checks_allocator);
    return &m->machine;
}

// Every version has the same public functions, so the first lists them.
static void note_for_dispatch(A64Module *m, const A64Code *code) {
    Arena *arena = &m->ctx->arena;
    const LirSymbol *symbol = code->fn->symbol;
    a64_add_needs(&m->needs, code);
    if (m->version != m->versions.at || !symbol->is_public) return;
    unsigned *needs = NEW_ARRAY(arena, unsigned, m->versions.count);
    array_push(arena, &m->dispatched, (A64Dispatched){*symbol, has_sve_convention(symbol), needs});
}

static void write_function(void *user, const LirFunction *fn, const RegisterAllocation *allocation) {
    A64Module *m = user;
    A64Code code = a64_make_code(fn, allocation);
    a64_pair_loads(&code);
    a64_tidy_branches(&code);
    if (m->ctx->diag.wants_remarks) a64_remark_on_loops(&code);
    if (m->options->stats) count_steps(&m->counts, allocation);

    if (m->version->tag) note_for_dispatch(m, &code);

    put_code_section(&m->output, fn->symbol);
    if (fn->target->features != m->declared_features) put_architecture(m, fn->target->features);
    put_function(&m->output, &code);
    m->output.function_number++;
}

static void write_version(A64Module *m, const A64Version *version) {
    const A64Options *options = m->options;
    FeatureChoice choice = version->features;
    A64Target target = a64_target(options->platform, choice.cpu, choice.of_cpu | choice.enabled);
    m->version = version;
    m->output.version = version->tag;
    m->needs = (A64Needs){&m->ctx->arena};
    LowerOptions lowering = {
        .target = &target.lir,
        .target_of = target_of,
        .bare_pointers = options->bare_pointers,
        .allows_bf16_rounding = choice.enabled & FEATURE_BF16,
        .symbol_suffix = options->symbol_suffix,
        .pipeline = {select_instructions, machine_for, write_function, m, options->trace, options->checks_allocator,
                     options->checks_facts},
        .declare = declare,
    };
    lower_module(m->ctx, version->module, &lowering);
    m->output.version = NULL;
    for (int i = 0; i < m->dispatched.count; i++) {
        A64Dispatched *function = &m->dispatched.at[i];
        function->needs[version - m->versions.at] = a64_needs_of(&m->needs, function->symbol.name);
    }
}

void a64_write_assembly(Context *ctx, A64Versions versions, const A64Options *options, Buffer *out) {
    A64Module m = {ctx, options, {out, options->platform, options->debug_lines}, versions};
    if (options->stats && options->checks_allocator) m.chosen = NEW(&ctx->arena, A64ChoiceSet);
    put_architecture(&m, versions.at->features.of_cpu | versions.at->features.enabled);
    for (int file = 1; options->debug_lines && file <= diag_file_count(&ctx->diag); file++) {
        put_format(out, "\t.file %d ", file);
        put_quoted_bytes(out, diag_file_name(&ctx->diag, file));
        put_char(out, '\n');
    }

    for (int i = 0; i < versions.count; i++) write_version(&m, &versions.at[i]);
    put_dispatch(&m.output, &ctx->arena, versions, (A64DispatchedList){m.dispatched.at, m.dispatched.count});

    put_format(out, "\n%s", options->platform->end_of_file);
    if (options->stats) put_counts(options->stats, m.counts);
    if (m.chosen) put_unchosen_rows(options->stats, m.chosen);
}
