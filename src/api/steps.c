// The steps that rewrite a module, by the names of their flags.
#include "api/steps.h"

#include "aarch64/features.h"
#include "patterns/patterns.h"
#include "rewrite/cse.h"

typedef struct {
    const char *name;
    PatternSet sets[2];
    void (*run)(Context *ctx, Op *module, RewriteLog *log); // in place of patterns
    unsigned features;                                      // that it allows in AArch64 code
} Step;

static const Step steps[] = {
    {"enable-arm-i8mm", {{contract_patterns, MMLA_BYTES}}, .features = FEATURE_I8MM},
    {"enable-arm-bf16", {{contract_patterns, MMLA_BF16}}, .features = FEATURE_BF16},
    {"enable-arm-neon"},
    {"enable-arm-sve"},
    {"lower-vector-transpose", {{transpose_patterns, TRANSPOSE_SHUFFLE_1D}}},
    {"bubble-vector-bitcast", {{bitcast_patterns, .backwards = true}}},
    {"arm-sve-legalize-vector-storage", {{sve_storage_patterns}}},
    {"llvm-optimize-for-nvvm-target", {{nvvm_patterns}}},
    {"canonicalize", {CANONICAL_SETS}},
    {"cse", .run = eliminate_common_subexpressions},
    {"transform-interpreter", .run = run_transform_script},
    {"test-transform-dialect-erase-schedule", .run = erase_transform_scripts},
};

typedef struct {
    const char *name;
    TransposeStrategy strategy;
} Strategy;

static const Strategy strategies[] = {
    {"shuffle1d", TRANSPOSE_SHUFFLE_1D}, {"shuffle16x16", TRANSPOSE_SHUFFLE_16X16},
    {"eltwise", TRANSPOSE_ELTWISE},      {"llvmintr", TRANSPOSE_INTRINSIC},
    {"flat", TRANSPOSE_INTRINSIC},
};

static Step requested_step(VrwCompiler *c, const Request *request) {
    Step step = *(const Step *)FIND_ROW(c, "step", request->name, steps);
    if (!request->value) return step;
    if (step.sets[0].patterns != transpose_patterns) misuse(c, "'%s' takes no value", step.name);
    step.sets[0].option = (int)((const Strategy *)FIND_ROW(c, "strategy", request->value, strategies))->strategy;
    return step;
}

void check_step(VrwCompiler *c, const Request *request) {
    c->announced_features |= requested_step(c, request).features;
}

void run_step(VrwCompiler *c, const Request *request, Op *module) {
    Step step = requested_step(c, request);
    Buffer *stats = log_if(c, c->options.stats);
    RewriteLog log = {c->options.remarks, stats != NULL};
    c->enabled_features |= step.features;
    if (step.features && c->announced_features & ~step.features) step.sets[0].option |= MMLA_SHARES_WORK;
    if (step.run) step.run(&c->ctx, module, &log);
    PatternSets sets = {step.sets, !!step.sets[0].patterns + !!step.sets[1].patterns};
    if (sets.count) apply_patterns(&c->ctx, module, sets, &log);
    for (int i = 0; i < log.tallies.count; i++)
        put_format(stats, "%8lld  %s\n", (long long)log.tallies.at[i].count, log.tallies.at[i].name);
}
