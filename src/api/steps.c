// The steps that rewrite a module, by the names of their flags.
#include "api/steps.h"

#include "aarch64/features.h"
#include "api/library.h"
#include "rewrite/cse.h"
#include "support/mlir_passes.h"

static void run_cse(VrwCompiler *c, const Step *step, Op *root, RewriteLog *log) {
    (void)step;
    eliminate_common_subexpressions(&c->ctx, root, log);
}

static void run_emulation(VrwCompiler *c, const Step *step, Op *root, RewriteLog *log) {
    (void)step;
    emulate_narrow_types(&c->ctx, root, log);
}

static void run_script(VrwCompiler *c, const Step *step, Op *root, RewriteLog *log) {
    ScriptChoice choice = {step->entry_point, step->root_tag, {c->libraries.at, c->libraries.count}};
    run_transform_script(&c->ctx, root, choice, log);
}

static void run_preload(VrwCompiler *c, const Step *step, Op *root, RewriteLog *log) {
    (void)root, (void)log;
    for (const char *rest = step->library_paths; *rest;) preload_library(c, next_in_list(c, &rest));
}

static void run_erase(VrwCompiler *c, const Step *step, Op *root, RewriteLog *log) {
    (void)c, (void)step, (void)log;
    erase_transform_scripts(root);
}

static const Step steps[] = {
    {"enable-arm-i8mm", {{contract_patterns, MMLA_BYTES}}, .features = FEATURE_I8MM},
    {"enable-arm-bf16", {{contract_patterns, MMLA_BF16}}, .features = FEATURE_BF16},
    {"enable-arm-neon"},
    {"enable-arm-sve"},
    {"lower-vector-transpose", {{transpose_patterns, TRANSPOSE_SHUFFLE_1D}}},
    {"bubble-vector-bitcast", {{bitcast_patterns, .backwards = true}}},
    {"arm-sve-legalize-vector-storage", {{sve_storage_patterns}}, .title = "LegalizeVectorStorage"},
    {"emulate-narrow-types", .run = run_emulation, .needs_module = true},
    {"llvm-optimize-for-nvvm-target", {{nvvm_patterns}}, .title = "NVVMOptimizeForTargetPass"},
    {"canonicalize", {CANONICAL_SETS}, .title = "Canonicalizer"},
    {"cse", .run = run_cse, .title = "CSE"},
    {"transform-interpreter", .run = run_script, .title = "InterpreterPass", .entry_point = "__transform_main"},
    {"transform-preload-library", .run = run_preload, .title = "PreloadLibraryPass", .library_paths = ""},
    {"test-transform-dialect-erase-schedule", .run = run_erase, .needs_module = true},
};

static const Step *find_step(VrwCompiler *c, const char *name) {
    for (int i = 0; name && i < COUNT_OF(steps); i++)
        if (!strcmp(name, steps[i].name)) return &steps[i];
    const char *advice = name ? advice_for_mlir_pass(text_of(name)) : NULL;
    if (advice) misuse(c, "unknown step '%s': %s", name, advice);
    return FIND_ROW(c, "step", name, steps);
}

void check_step_names(VrwCompiler *c, const char *names) {
    ArenaMark mark = arena_mark(&c->ctx.scratch);
    while (*names) find_step(c, next_in_list(c, &names));
    arena_release(&c->ctx.scratch, mark);
}

// Options

typedef struct {
    const char *name;
    TransposeStrategy strategy;
} Strategy;

static const Strategy strategies[] = {
    {"shuffle1d", TRANSPOSE_SHUFFLE_1D}, {"shuffle16x16", TRANSPOSE_SHUFFLE_16X16},
    {"eltwise", TRANSPOSE_ELTWISE},      {"llvmintr", TRANSPOSE_INTRINSIC},
    {"flat", TRANSPOSE_INTRINSIC},
};

static void set_strategy(VrwCompiler *c, Step *step, const char *value) {
    step->sets[0].option = (int)((const Strategy *)FIND_ROW(c, "strategy", value, strategies))->strategy;
}

static void set_simplification(VrwCompiler *c, Step *step, const char *value) {
    static const char *const levels[] = {"disabled", "normal", "aggressive"};
    step->sets[1].merges_blocks = FIND_ROW(c, "level of region-simplify", value, levels) != (const void *)levels;
}

typedef struct {
    const char *step, *name;
    void (*set)(VrwCompiler *c, Step *step, const char *value);
    size_t string; // or else the field that it sets; 0 if it only says how hard MLIR's driver should try
} StepOption;

static const StepOption step_options[] = {
    {"lower-vector-transpose", "strategy", set_strategy},
    {"canonicalize", "region-simplify", set_simplification},
    {"canonicalize", "top-down"},
    {"canonicalize", "max-iterations"},
    {"canonicalize", "max-num-rewrites"},
    {"canonicalize", "test-convergence"},
    {"transform-interpreter", "entry-point", .string = offsetof(Step, entry_point)},
    {"transform-interpreter", "debug-payload-root-tag", .string = offsetof(Step, root_tag)},
    {"transform-interpreter", "disable-expensive-checks"},
    {"transform-preload-library", "transform-library-paths", .string = offsetof(Step, library_paths)},
};

static void set_option(VrwCompiler *c, Step *step, const char *name, const char *value) {
    Buffer choices = {&c->ctx.scratch};
    for (const StepOption *option = step_options; option < step_options + COUNT_OF(step_options); option++) {
        if (strcmp(option->step, step->name) != 0) continue;
        put_format(&choices, "%s%s", choices.count ? ", " : "", option->name);
        if (strcmp(option->name, name) != 0) continue;
        if (option->set) option->set(c, step, value);
        if (option->string) *(const char **)((char *)step + option->string) = value;
        return;
    }
    if (!choices.count) misuse(c, "'%s' takes no value", step->name);
    misuse(c, "'%s' has no option '%s'; the choices are %s", step->name, name, buffer_text(&choices).at);
}

// Up to white space or one of `stops`, or all that stands in quotes or braces.
static const char *next_word(VrwCompiler *c, const char **rest, const char *stops) {
    const char *start = *rest;
    bool is_wrapped = *start == '"' || *start == '\'' || *start == '{';
    const char *end = is_wrapped ? strchr(start + 1, *start == '{' ? '}' : *start) : start + strcspn(start, stops);
    if (!end) misuse(c, "the %c in '%s' is never closed", *start, start);
    *rest = end + is_wrapped;
    return arena_text(&c->ctx.scratch, (Text){start + is_wrapped, (int)(end - start) - is_wrapped}).at;
}

Step requested_step(VrwCompiler *c, const char *name, const char *argument) {
    Step step = *find_step(c, name);
    if (!argument) return step;
    if (step.sets[0].patterns == transpose_patterns && !strchr(argument, '=')) {
        set_strategy(c, &step, argument);
        return step;
    }
    const char *rest = *argument == '{' ? next_word(c, &argument, "") : argument;
    while (*(rest += strspn(rest, WHITE_SPACE))) {
        const char *option = next_word(c, &rest, "=" WHITE_SPACE);
        bool has_value = *rest == '=';
        rest += has_value;
        set_option(c, &step, option, has_value ? next_word(c, &rest, WHITE_SPACE) : "");
    }
    return step;
}

static void run_now(VrwCompiler *c, Step step, Op *root) {
    Buffer *stats = log_if(c, c->options.stats);
    RewriteLog log = {c->options.remarks, stats != NULL};
    if (step.features && c->announced_features & ~step.features) step.sets[0].option |= MMLA_SHARES_WORK;
    if (step.features && c->is_bound_for_aarch64) step.sets[0].option |= MMLA_LEAVES_BF16_VECTORS;
    if (step.run) step.run(c, &step, root, &log);
    PatternSets sets = {step.sets, !!step.sets[0].patterns + !!step.sets[1].patterns};
    if (sets.count) apply_patterns(&c->ctx, root, sets, &log);
    for (int i = 0; i < log.tallies.count; i++)
        put_format(stats, "%8lld  %s\n", (long long)log.tallies.at[i].count, log.tallies.at[i].name);
}

// Under "dispatch" a feature is for some versions only, so its step waits until those are made.
void run_step(VrwCompiler *c, Step step, Op *root) {
    c->enabled_features |= step.features;
    if (step.features && c->options.dispatch)
        c->waiting_features |= step.features;
    else
        run_now(c, step, root);
}

void run_steps_that_enable(VrwCompiler *c, unsigned features, Op *module) {
    for (int i = 0; i < COUNT_OF(steps); i++)
        if (steps[i].features & features) run_now(c, steps[i], module);
}
