// From the options to what the AArch64 back end may use.
#include "api/aarch64.h"

#include "aarch64/aarch64.h"
#include "dialect/kinds.h"
#include "patterns/patterns.h"

static const NamedFeatures *find_features(VrwCompiler *c, const char *what, const char *name, FeatureTable table) {
    return find_row(c, what, name, table.at, table.count, sizeof *table.at);
}

static unsigned with_list(VrwCompiler *c, unsigned features, const char *list) {
    ArenaMark mark = arena_mark(&c->ctx.scratch);
    while (list && *(list += strspn(list, ", "))) {
        bool is_wanted = *list != '-';
        list += *list == '+' || *list == '-';
        Text name = arena_text(&c->ctx.scratch, (Text){list, (int)strcspn(list, ", ")});
        const NamedFeatures *extension = find_features(c, "feature", name.at, aarch64_extensions);
        if (extension->is_essential && !is_wanted) misuse(c, "AArch64 code cannot do without '%s'", name.at);
        features = with_extension(features, extension, is_wanted);
        list += name.count;
    }
    arena_release(&c->ctx.scratch, mark);
    return features;
}

static unsigned chosen_features(VrwCompiler *c) {
    unsigned features = c->options.cpu ? find_features(c, "AArch64 CPU", c->options.cpu, aarch64_cpus)->features : 0;
    return with_list(c, features, c->options.features);
}

void check_aarch64_features(VrwCompiler *c, const char *list) { with_list(c, 0, list); }
void check_aarch64_options(VrwCompiler *c) { c->announced_features |= chosen_features(c) & FEATURE_I8MM; }

static A64Options back_end_options(VrwCompiler *c, Op *module) {
    return (A64Options){chosen_features(c) | c->enabled_features | features_needed_by(module),
                        .bare_pointers = c->options.bare_pointers,
                        .debug_lines = c->options.debug_lines,
                        .checks_allocator = c->options.check_allocator,
                        .symbol_suffix = c->options.symbol_suffix,
                        .trace = log_if(c, c->options.print_after_all),
                        .stats = log_if(c, c->options.stats)};
}

static void find_contraction(void *found, Op *op) { *(bool *)found |= op->kind == VECTOR_CONTRACT; }

// Integer MMLA is exact, so it is used unasked.
static Op *with_integer_mmla(VrwCompiler *c, Op *module) {
    bool has_contraction = false;
    op_walk(module, find_contraction, &has_contraction);
    if (!has_contraction) return module;
    module = op_clone(&c->ctx, module, &(Table){0});
    PatternSet patterns = {contract_patterns, MMLA_LEAN | MMLA_BYTES};
    if (c->enabled_features & FEATURE_BF16) patterns.option |= MMLA_SHARES_WORK;
    apply_patterns(&c->ctx, module, PATTERN_SETS(patterns), &(RewriteLog){c->options.remarks});
    return module;
}

void emit_aarch64(VrwCompiler *c, Op *module, Buffer *out) {
    A64Options options = back_end_options(c, module);
    if (options.features & ~c->enabled_features & FEATURE_I8MM) module = with_integer_mmla(c, module);
    a64_write_assembly(&c->ctx, module, &options, out);
}

void emit_header(VrwCompiler *c, Op *module, Buffer *out) {
    A64Options options = back_end_options(c, module);
    a64_write_header(&c->ctx, module, &options, out);
}
