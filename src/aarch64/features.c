// The CPUs and extensions that are known by name. Only features that selection uses are listed for them.
#include "aarch64/features.h"

#include "dialect/function.h"

enum {
    ARMV8_2 = FEATURE_FP16 | FEATURE_DOTPROD,
    ARMV8_4 = ARMV8_2 | FEATURE_FP16FML,
    ARMV8_6 = ARMV8_4 | FEATURE_I8MM | FEATURE_BF16,
    ARMV9 = ARMV8_6 | FEATURE_SVE,
    WITH_SVE = FEATURE_SVE | FEATURE_FP16,
};

// clang-format off
static const NamedFeatures cpus[] = {
    {"generic"}, {"cortex-a34"}, {"cortex-a35"}, {"cortex-a53"}, {"cortex-a57"}, {"cortex-a72"}, {"cortex-a73"},
    {"cortex-a55", ARMV8_2}, {"cortex-a65", ARMV8_2}, {"cortex-a65ae", ARMV8_2}, {"cortex-a75", ARMV8_2},
    {"cortex-a76", ARMV8_2}, {"cortex-a76ae", ARMV8_2}, {"cortex-a77", ARMV8_2}, {"cortex-a78", ARMV8_2},
    {"cortex-a78ae", ARMV8_2}, {"cortex-a78c", ARMV8_2}, {"cortex-x1", ARMV8_2}, {"cortex-x1c", ARMV8_2},
    {"cortex-r82", ARMV8_4}, {"cortex-r82ae", ARMV8_4},
    {"cortex-a320", ARMV9}, {"cortex-a510", ARMV9}, {"cortex-a520", ARMV9}, {"cortex-a520ae", ARMV9},
    {"cortex-a710", ARMV9}, {"cortex-a715", ARMV9}, {"cortex-a720", ARMV9}, {"cortex-a720ae", ARMV9},
    {"cortex-a725", ARMV9}, {"cortex-x2", ARMV9}, {"cortex-x3", ARMV9}, {"cortex-x4", ARMV9}, {"cortex-x925", ARMV9},
    {"c1-nano", ARMV9}, {"c1-pro", ARMV9}, {"c1-premium", ARMV9}, {"c1-ultra", ARMV9},

    {"neoverse-e1", ARMV8_2}, {"neoverse-n1", ARMV8_2}, {"neoverse-n2", ARMV9}, {"neoverse-n3", ARMV9},
    {"neoverse-v1", ARMV9}, {"neoverse-v2", ARMV9}, {"neoverse-v3", ARMV9}, {"neoverse-v3ae", ARMV9},
    {"neoverse-512tvb", ARMV9}, {"cobalt-100", ARMV9},

    {"cyclone"}, {"apple-a7"}, {"apple-a8"}, {"apple-a9"}, {"apple-a10"}, {"apple-a11", FEATURE_FP16},
    {"apple-a12", FEATURE_FP16}, {"apple-a13", ARMV8_4}, {"apple-a14", ARMV8_4}, {"apple-a15", ARMV8_6},
    {"apple-a16", ARMV8_6}, {"apple-a17", ARMV8_6}, {"apple-a18", ARMV8_6}, {"apple-a19", ARMV8_6},
    {"apple-m1", ARMV8_4}, {"apple-m2", ARMV8_6}, {"apple-m3", ARMV8_6}, {"apple-m4", ARMV8_6}, {"apple-m5", ARMV8_6},
    {"apple-s4", FEATURE_FP16}, {"apple-s5", FEATURE_FP16}, {"apple-s6", ARMV8_4}, {"apple-s7", ARMV8_4},
    {"apple-s8", ARMV8_4}, {"apple-s9", ARMV8_6}, {"apple-s10", ARMV8_6},

    {"ampere1", ARMV8_6}, {"ampere1a", ARMV8_6}, {"ampere1b", ARMV8_6}, {"ampere1c", ARMV9},
    {"a64fx", WITH_SVE}, {"fujitsu-monaka", ARMV9},
    {"carmel", FEATURE_FP16}, {"grace", ARMV9}, {"gb10", ARMV9}, {"olympus", ARMV9},
    {"falkor"}, {"kryo"}, {"saphira", FEATURE_DOTPROD}, {"oryon-1", ARMV8_6},
    {"exynos-m3"}, {"exynos-m4", ARMV8_2}, {"exynos-m5", ARMV8_2}, {"tsv110", ARMV8_4},
    {"thunderx"}, {"thunderxt81"}, {"thunderxt83"}, {"thunderxt88"}, {"thunderx2t99"}, {"thunderx3t110"},
};

// The first six are in the order of their bits, and have the assembler's names. Those of no feature change nothing.
static const NamedFeatures extensions[] = {
    {"fp16", FEATURE_FP16}, {"fp16fml", FEATURE_FP16FML | FEATURE_FP16}, {"dotprod", FEATURE_DOTPROD},
    {"i8mm", FEATURE_I8MM}, {"bf16", FEATURE_BF16}, {"sve", WITH_SVE},
    {"fullfp16", FEATURE_FP16}, {"sve2", WITH_SVE},
    {"neon", .is_essential = true}, {"simd", .is_essential = true},
    {"fp", .is_essential = true}, {"fp-armv8", .is_essential = true},
    {"crc"}, {"crypto"}, {"lse"}, {"rdm"}, {"rcpc"}, {"aes"}, {"sha2"}, {"sha3"}, {"sm4"}, {"bti"}, {"pauth"},
    {"memtag"}, {"rng"}, {"ssbs"}, {"fcma"}, {"sme"}, {"sme2"},
};
// clang-format on

const FeatureTable aarch64_cpus = {cpus, COUNT_OF(cpus)}, aarch64_extensions = {extensions, COUNT_OF(extensions)};

const char *feature_name(int bit) { return extensions[bit].name; }

unsigned with_extension(unsigned features, const NamedFeatures *extension, bool is_wanted) {
    if (is_wanted) return features | extension->features;
    if (!extension->features || !strcmp(extension->name, "sve2")) return features;
    if (extension->features == FEATURE_FP16) return features & ~(unsigned)(WITH_SVE | FEATURE_FP16FML);
    return features & ~(extension->features & ~(unsigned)FEATURE_FP16);
}

static bool needs_vscale(const Type *type) {
    for (int i = 0; i < type->inputs.count; i++)
        if (needs_vscale(type->inputs.at[i])) return true;
    for (int i = 0; i < type->results.count; i++)
        if (needs_vscale(type->results.at[i])) return true;
    return type->scalable || (type->element && needs_vscale(type->element));
}

static unsigned features_of_kind(int kind) {
    switch (kind) {
    case NEON_SMMLA:
    case NEON_UMMLA:
    case NEON_USMMLA:
    case SVE_SMMLA:
    case SVE_UMMLA:
    case SVE_USMMLA: return FEATURE_I8MM;
    case NEON_BFMMLA:
    case SVE_BFMMLA: return FEATURE_BF16;
    case NEON_SDOT:
    case NEON_2D_SDOT: return FEATURE_DOTPROD;
    case VECTOR_VSCALE: return WITH_SVE;
    default: return 0;
    }
}

static void add_needs(void *user, Op *op) {
    unsigned *features = user;
    *features |= features_of_kind(op->kind);
    if (is_function(op) && needs_vscale(function_signature(op))) *features |= WITH_SVE;
    for (int i = 0; i < op->result_count; i++)
        if (needs_vscale(op_result(op, i)->type)) *features |= WITH_SVE;
}

unsigned features_needed_by(const Op *function) {
    unsigned features = 0;
    op_walk((Op *)function, add_needs, &features);
    return features;
}

static const NamedFeatures *find_named(FeatureTable table, Text name) {
    for (int i = 0; i < table.count; i++)
        if (text_is(name, table.at[i].name)) return &table.at[i];
    return NULL;
}

// From a string such as "+sve,-i8mm", or from #llvm.target_features<["+sve", "-i8mm"]>. Other names change nothing.
static unsigned with_listed(unsigned features, const char *list) {
    for (const char *sign = strpbrk(list, "+-"); sign;) {
        Text name = {sign + 1, (int)strcspn(sign + 1, "\",")};
        const NamedFeatures *extension = find_named(aarch64_extensions, name);
        if (extension) features = with_extension(features, extension, *sign == '+');
        sign = strpbrk(name.at + name.count, "+-");
    }
    return features;
}

// The text of what llvm.func has as an attribute, and once had in `passthrough`; empty if it has neither.
static const char *target_text(const Op *function, const char *name, const char *name_in_llvm) {
    const Attr *attr = function_attr(function, name);
    if (!attr) attr = function_passthrough(function, name_in_llvm);
    return attr && attr->text.at ? attr->text.at : "";
}

unsigned features_of_function(FeatureChoice choice, const Op *function) {
    const char *cpu_name = target_text(function, "target_cpu", "target-cpu");
    const NamedFeatures *cpu = *cpu_name ? find_named(aarch64_cpus, text_of(cpu_name)) : NULL;
    unsigned features = (cpu ? cpu->features : choice.of_cpu) | choice.enabled;
    features = with_listed(features, target_text(function, "target_features", "target-features"));
    return features | features_needed_by(function);
}
