// From the options to what the AArch64 back end may use.
#include "api/aarch64.h"

#include "aarch64/aarch64.h"
#include "dialect/function.h"

// The name ends where its first extension begins.
static const A64Cpu *find_cpu(VrwCompiler *c, const char *what, const char *cpu) {
    ArenaMark mark = arena_mark(&c->ctx.scratch);
    Text name = arena_text(&c->ctx.scratch, (Text){cpu, (int)strcspn(cpu, "+")});
    const A64Cpu *row = find_row(c, what, name.at, a64_cpus.at, a64_cpus.count, sizeof *row);
    arena_release(&c->ctx.scratch, mark);
    return row;
}

static unsigned with_named(VrwCompiler *c, unsigned features, Text name, bool is_wanted) {
    ArenaMark mark = arena_mark(&c->ctx.scratch);
    const char *string = arena_text(&c->ctx.scratch, name).at;
    const A64Extension *extension =
        find_row(c, "feature", string, a64_extensions.at, a64_extensions.count, sizeof *extension);
    if (extension->is_essential && !is_wanted) misuse(c, "AArch64 code cannot do without '%s'", extension->name);
    arena_release(&c->ctx.scratch, mark);
    return with_extension(features, extension, is_wanted);
}

// +dotprod,-sve
static unsigned with_list(VrwCompiler *c, unsigned features, const char *list) {
    while (list && *(list += strspn(list, ", "))) {
        bool is_wanted = *list != '-';
        list += *list == '+' || *list == '-';
        Text name = {list, (int)strcspn(list, ", ")};
        features = with_named(c, features, name, is_wanted);
        list += name.count;
    }
    return features;
}

// cortex-a53+dotprod+nofp16
static unsigned features_of_cpu(VrwCompiler *c, const char *what, const char *cpu) {
    unsigned features = find_cpu(c, what, cpu)->features;
    for (const char *plus = strchr(cpu, '+'); plus; plus = strchr(plus + 1, '+')) {
        bool is_wanted = strncmp(plus, "+no", strlen("+no"));
        const char *extension = plus + strlen(is_wanted ? "+" : "+no");
        features = with_named(c, features, (Text){extension, (int)strcspn(extension, "+")}, is_wanted);
    }
    return features;
}

static const A64Platform *chosen_platform(const VrwCompiler *c) {
    return c->options.target ? a64_platform_of_triple(c->options.target) : a64_default_platform();
}

static const char *chosen_cpu(const VrwCompiler *c) {
    return c->options.cpu ? c->options.cpu : chosen_platform(c)->default_cpu;
}

static unsigned chosen_features(VrwCompiler *c) {
    return with_list(c, features_of_cpu(c, "AArch64 CPU", chosen_cpu(c)), c->options.features);
}

void check_aarch64_target(VrwCompiler *c, const char *triple) {
    if (a64_platform_of_triple(triple)) return;
    misuse(c, "unknown target '%s': try aarch64-linux-gnu, aarch64-linux-android, arm64-apple-macos or arm64-apple-ios",
           triple);
}

void check_aarch64_features(VrwCompiler *c, const char *list) { with_list(c, 0, list); }
void check_aarch64_cpu(VrwCompiler *c, const char *name) { features_of_cpu(c, "CPU", name); }
void check_aarch64_options(VrwCompiler *c) { chosen_features(c); }

static FeatureChoice feature_choice(VrwCompiler *c) {
    const A64Cpu *cpu = find_cpu(c, "AArch64 CPU", chosen_cpu(c));
    return (FeatureChoice){cpu, chosen_features(c), c->enabled_features};
}

static A64Options back_end_options(VrwCompiler *c) {
    return (A64Options){
        .features = feature_choice(c),
        .platform = chosen_platform(c),
        .bare_pointers = c->options.bare_pointers,
        .debug_lines = c->options.debug_lines,
        .checks_allocator = c->options.check_allocator,
        .checks_facts = c->options.check_facts,
        .symbol_suffix = c->options.symbol_suffix,
        .trace = log_if(c, c->options.print_after_all),
        .stats = log_if(c, c->options.stats),
    };
}

static void warn_of_each(VrwCompiler *c, Loc loc, unsigned lacking, const char *user) {
    if (lacking & FEATURE_SVE) lacking &= ~(unsigned)FEATURE_FP16; // which only comes with it
    for (int bit = 0; bit < FEATURE_COUNT; bit++)
        if (lacking >> bit & 1)
            diag_report(&c->ctx.diag, SEVERITY_WARNING, loc, "%s lacks %s, which %s", c->options.cpu, feature_name(bit),
                        user);
}

static void warn_of_function(void *user, Op *op) {
    VrwCompiler *c = user;
    if (!is_function(op) || !op_body(op, 0)) return;
    unsigned lacking = features_needed_by(op) & ~(chosen_features(c) | c->enabled_features);
    warn_of_each(c, op->loc, lacking, "this function needs: it will not run there");
}

static void warn_of_lacking_features(VrwCompiler *c, Op *module, FeatureChoice choice) {
    bool lacks_nothing = choice.of_cpu == low_mask(FEATURE_COUNT);
    if (!c->options.cpu || !strcmp(c->options.cpu, "generic") || lacks_nothing) return;
    warn_of_each(c, NO_LOC, choice.enabled & ~choice.of_cpu, "an --enable-arm flag allows: the code may not run there");
    op_walk(module, warn_of_function, c);
}

void emit_aarch64(VrwCompiler *c, Op *module, Buffer *out) {
    A64Options options = back_end_options(c);
    warn_of_lacking_features(c, module, options.features);
    a64_write_assembly(&c->ctx, module, &options, out);
}

void emit_header(VrwCompiler *c, Op *module, Buffer *out) {
    A64Options options = back_end_options(c);
    a64_write_header(&c->ctx, module, &options, out);
}
