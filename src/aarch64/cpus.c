// The CPUs that are known by name. Each has the features that selection uses, and the core of cores.c that it is most
// like.
#include "aarch64/features.h"

enum {
    ARMV8 = 0,
    ARMV8_2 = FEATURE_FP16 | FEATURE_DOTPROD,
    ARMV8_4 = ARMV8_2 | FEATURE_FP16FML,
    ARMV8_6 = ARMV8_4 | FEATURE_I8MM | FEATURE_BF16,
    ARMV9 = ARMV8_6 | FEATURE_SVE,
};

#define A55 (&a64_cortex_a55)
#define A510 (&a64_cortex_a510)
#define N1 (&a64_neoverse_n1)
#define N2 (&a64_neoverse_n2)
#define V2 (&a64_neoverse_v2)

// clang-format off
static const A64Cpu cpus[] = {
    {"generic", ARMV8, N2},               {"cortex-a34", ARMV8, A55},           {"cortex-a35", ARMV8, A55},
    {"cortex-a53", ARMV8, A55},           {"cortex-a57", ARMV8, N1},            {"cortex-a72", ARMV8, N1},
    {"cortex-a73", ARMV8, N1},            {"cortex-a55", ARMV8_2, A55},         {"cortex-a65", ARMV8_2, N1},
    {"cortex-a65ae", ARMV8_2, N1},        {"cortex-a75", ARMV8_2, N1},          {"cortex-a76", ARMV8_2, N1},
    {"cortex-a76ae", ARMV8_2, N1},        {"cortex-a77", ARMV8_2, N1},          {"cortex-a78", ARMV8_2, N1},
    {"cortex-a78ae", ARMV8_2, N1},        {"cortex-a78c", ARMV8_2, N1},         {"cortex-x1", ARMV8_2, V2},
    {"cortex-x1c", ARMV8_2, V2},          {"cortex-r82", ARMV8_4, A55},         {"cortex-r82ae", ARMV8_4, A55},
    {"cortex-a320", ARMV9, A510},         {"cortex-a510", ARMV9, A510},         {"cortex-a520", ARMV9, A510},
    {"cortex-a520ae", ARMV9, A510},       {"cortex-a710", ARMV9, N2},           {"cortex-a715", ARMV9, N2},
    {"cortex-a720", ARMV9, N2},           {"cortex-a720ae", ARMV9, N2},         {"cortex-a725", ARMV9, N2},
    {"cortex-x2", ARMV9, V2},             {"cortex-x3", ARMV9, V2},             {"cortex-x4", ARMV9, V2},
    {"cortex-x925", ARMV9, V2},           {"c1-nano", ARMV9, A510},             {"c1-pro", ARMV9, N2},
    {"c1-premium", ARMV9, V2},            {"c1-ultra", ARMV9, V2},

    {"neoverse-e1", ARMV8_2, N1},         {"neoverse-n1", ARMV8_2, N1},         {"neoverse-n2", ARMV9, N2},
    {"neoverse-n3", ARMV9, N2},           {"neoverse-v1", ARMV9, V2},           {"neoverse-v2", ARMV9, V2},
    {"neoverse-v3", ARMV9, V2},           {"neoverse-v3ae", ARMV9, V2},         {"neoverse-512tvb", ARMV9, V2},
    {"cobalt-100", ARMV9, N2},

    {"cyclone", ARMV8, V2},               {"apple-a7", ARMV8, V2},              {"apple-a8", ARMV8, V2},
    {"apple-a9", ARMV8, V2},              {"apple-a10", ARMV8, V2},             {"apple-a11", FEATURE_FP16, V2},
    {"apple-a12", FEATURE_FP16, V2},      {"apple-a13", ARMV8_4, V2},           {"apple-a14", ARMV8_4, V2},
    {"apple-a15", ARMV8_6, V2},           {"apple-a16", ARMV8_6, V2},           {"apple-a17", ARMV8_6, V2},
    {"apple-a18", ARMV8_6, V2},           {"apple-a19", ARMV8_6, V2},           {"apple-m1", ARMV8_4, V2},
    {"apple-m2", ARMV8_6, V2},            {"apple-m3", ARMV8_6, V2},            {"apple-m4", ARMV8_6, V2},
    {"apple-m5", ARMV8_6, V2},            {"apple-s4", FEATURE_FP16, V2},       {"apple-s5", FEATURE_FP16, V2},
    {"apple-s6", ARMV8_4, V2},            {"apple-s7", ARMV8_4, V2},            {"apple-s8", ARMV8_4, V2},
    {"apple-s9", ARMV8_6, V2},            {"apple-s10", ARMV8_6, V2},

    {"ampere1", ARMV8_6, N2},             {"ampere1a", ARMV8_6, N2},            {"ampere1b", ARMV8_6, N2},
    {"ampere1c", ARMV9, N2},              {"a64fx", WITH_SVE, N1},              {"fujitsu-monaka", ARMV9, N2},
    {"carmel", FEATURE_FP16, N1},         {"grace", ARMV9, V2},                 {"gb10", ARMV9, V2},
    {"olympus", ARMV9, V2},               {"falkor", ARMV8, N1},                {"kryo", ARMV8, N1},
    {"saphira", FEATURE_DOTPROD, N1},     {"oryon-1", ARMV8_6, V2},             {"exynos-m3", ARMV8, N1},
    {"exynos-m4", ARMV8_2, N1},           {"exynos-m5", ARMV8_2, N1},           {"tsv110", ARMV8_4, N1},
    {"thunderx", ARMV8, A55},             {"thunderxt81", ARMV8, A55},          {"thunderxt83", ARMV8, A55},
    {"thunderxt88", ARMV8, A55},          {"thunderx2t99", ARMV8, N1},          {"thunderx3t110", ARMV8, N1},
};
// clang-format on

const A64Cpus a64_cpus = {cpus, COUNT_OF(cpus)};

const A64Cpu *a64_cpu_named(const char *name) {
    for (int i = 0; *name && i < COUNT_OF(cpus); i++)
        if (!strcmp(name, cpus[i].name)) return &cpus[i];
    return NULL;
}
