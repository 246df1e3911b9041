// From the options to what the AArch64 back end may use.
#include "api/aarch64.h"

#include "aarch64/aarch64.h"
#include "api/steps.h"
#include "dialect/function.h"

static const A64Cpu *native_cpu(VrwCompiler *c) {
    if (!c->host.name && !a64_host_cpu(&c->host))
        misuse(c, "'native' is this machine's CPU, which is no AArch64 under Linux or macOS; name one, such as "
                  "neoverse-v2, or several with --dispatch");
    return &c->host;
}

// The name ends where its first extension begins.
static const A64Cpu *find_cpu(VrwCompiler *c, const char *what, const char *cpu) {
    Text name = {cpu, (int)strcspn(cpu, "+")};
    if (text_is(name, "native")) return native_cpu(c);
    ArenaMark mark = arena_mark(&c->ctx.scratch);
    name = arena_text(&c->ctx.scratch, name);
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

void check_aarch64_target(VrwCompiler *c, const char *triple) {
    if (a64_platform_of_triple(triple)) return;
    misuse(c, "unknown target '%s': try aarch64-linux-gnu, aarch64-linux-android, arm64-apple-macos or arm64-apple-ios",
           triple);
}

void check_aarch64_features(VrwCompiler *c, const char *list) { with_list(c, 0, list); }
void check_aarch64_cpu(VrwCompiler *c, const char *name) { features_of_cpu(c, "CPU", name); }

void check_aarch64_options(VrwCompiler *c) {
    if (c->options.cpu && c->options.dispatch) misuse(c, "'dispatch' names the CPUs itself, so give no 'mcpu' with it");
    features_of_cpu(c, "AArch64 CPU", chosen_cpu(c));
}

// cortex-a53+dotprod gives cortex_a53_dotprod
static const char *tag_of(Arena *arena, const char *cpu) {
    char *tag = COPY_ARRAY(arena, char, cpu, (int64_t)strlen(cpu) + 1);
    for (char *sign = strpbrk(tag, "+-"); sign; sign = strpbrk(sign, "+-")) *sign = '_';
    return tag;
}

void check_dispatch(VrwCompiler *c, const char *list) {
    enum { MAX_VERSIONS = 16 }; // a bound on compile time
    const char *earlier[MAX_VERSIONS];
    ArenaMark mark = arena_mark(&c->ctx.scratch);
    for (int count = 0; *list; count++) {
        if (count == MAX_VERSIONS) misuse(c, "'dispatch' takes at most %d CPUs", MAX_VERSIONS);
        const char *cpu = earlier[count] = next_in_list(c, &list);
        features_of_cpu(c, "AArch64 CPU", cpu);
        for (int i = 0; i < count; i++)
            if (!strcmp(earlier[i], cpu)) misuse(c, "'dispatch' names %s twice", cpu);
    }
    arena_release(&c->ctx.scratch, mark);
}

static A64Options back_end_options(VrwCompiler *c) {
    return (A64Options){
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

static A64Version version_for(VrwCompiler *c, Op *module, const char *cpu) {
    FeatureChoice choice = {find_cpu(c, "AArch64 CPU", cpu)};
    choice.of_cpu = with_list(c, features_of_cpu(c, "AArch64 CPU", cpu), c->options.features);
    choice.enabled = c->enabled_features;
    A64Version version = {module, choice, arena_text(&c->ctx.arena, text_of(cpu)).at};
    if (c->options.dispatch) {
        version.features.enabled &= choice.of_cpu;
        version.tag = tag_of(&c->ctx.arena, cpu);
    }
    unsigned rewrites = c->waiting_features & version.features.enabled;
    if (rewrites) {
        version.module = op_clone(&c->ctx, module, &(Table){0});
        run_steps_that_enable(c, rewrites, version.module);
    }
    return version;
}

// Warnings

typedef struct {
    Diag *diag;
    const A64Version *version;
} Warner;

static void warn_of_each(const Warner *w, Loc loc, unsigned lacking, const char *user) {
    if (lacking & FEATURE_SVE) lacking &= ~(unsigned)FEATURE_FP16; // which only comes with it
    for (int bit = 0; bit < FEATURE_COUNT; bit++)
        if (lacking >> bit & 1)
            diag_report(w->diag, SEVERITY_WARNING, loc, "%s lacks %s, which %s", w->version->cpu, feature_name(bit),
                        user);
}

static void warn_of_function(void *warner, Op *op) {
    const Warner *w = warner;
    if (!is_function(op) || !op_body(op, 0)) return;
    unsigned lacking = features_needed_by(op) & ~(w->version->features.of_cpu | w->version->features.enabled);
    warn_of_each(w, op->loc, lacking, "this function needs: it will not run there");
}

static void warn_of_lacking_features(VrwCompiler *c, const A64Version *version) {
    FeatureChoice choice = version->features;
    bool is_named = (c->options.cpu || c->options.dispatch) && strcmp(version->cpu, "generic") != 0;
    if (!is_named || choice.of_cpu == low_mask(FEATURE_COUNT)) return;
    Warner w = {&c->ctx.diag, version};
    warn_of_each(&w, NO_LOC, choice.enabled & ~choice.of_cpu,
                 "an --enable-arm flag allows: the code may not run there");
    op_walk(version->module, warn_of_function, &w);
}

// A version never runs if a later one fits wherever it does.
static void warn_of_order(VrwCompiler *c, A64Versions versions) {
    for (const A64Version *early = versions.at; early < versions.at + versions.count; early++)
        for (const A64Version *late = early + 1; late < versions.at + versions.count; late++) {
            if (late->features.of_cpu & ~early->features.of_cpu) continue;
            diag_report(&c->ctx.diag, SEVERITY_WARNING, NO_LOC,
                        "the version for %s never runs: %s needs no more features, and the last that fits is taken",
                        early->cpu, late->cpu);
            break;
        }
}

// The formats

void emit_aarch64(VrwCompiler *c, Op *module, Buffer *out) {
    ArenaMark mark = arena_mark(&c->ctx.scratch);
    Array(A64Version) versions = {0};
    for (const char *list = c->options.dispatch ? c->options.dispatch : chosen_cpu(c); *list;) {
        A64Version version = version_for(c, module, next_in_list(c, &list));
        warn_of_lacking_features(c, &version);
        array_push(&c->ctx.arena, &versions, version);
    }
    arena_release(&c->ctx.scratch, mark);

    A64Options options = back_end_options(c);
    warn_of_order(c, (A64Versions){versions.at, versions.count});
    a64_write_assembly(&c->ctx, (A64Versions){versions.at, versions.count}, &options, out);
}

void emit_header(VrwCompiler *c, Op *module, Buffer *out) {
    A64Options options = back_end_options(c);
    a64_write_header(&c->ctx, module, &options, out);
}
