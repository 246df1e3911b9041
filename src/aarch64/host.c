// The CPU that the compiler itself runs on, for --mcpu=native.
#define _DARWIN_C_SOURCE // NOLINT(bugprone-reserved-identifier): for sysctlbyname
#include "aarch64/platforms.h"

#if defined __aarch64__ && defined __APPLE__
#include <sys/sysctl.h>

static bool passes(A64FeatureTest test) {
    int answer = 0;
    sysctlbyname(test.name, &answer, &(size_t){sizeof answer}, NULL, 0);
    return answer;
}

// One model serves all of Apple's cores.
static const char *core_name(void) { return "apple-m1"; }

#elif defined __aarch64__ && defined __linux__
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

static bool passes(A64FeatureTest test) { return getauxval((unsigned long)test.entry) & test.mask; }

// clang-format off
// Arm's own cores, by the part number in MIDR_EL1.
static const struct {
    long part;
    const char *name;
} parts[] = {
    {0xd03, "cortex-a53"},  {0xd04, "cortex-a35"},  {0xd05, "cortex-a55"},  {0xd07, "cortex-a57"},
    {0xd08, "cortex-a72"},  {0xd09, "cortex-a73"},  {0xd0a, "cortex-a75"},  {0xd0b, "cortex-a76"},
    {0xd0c, "neoverse-n1"}, {0xd0d, "cortex-a77"},  {0xd40, "neoverse-v1"}, {0xd41, "cortex-a78"},
    {0xd44, "cortex-x1"},   {0xd46, "cortex-a510"}, {0xd47, "cortex-a710"}, {0xd48, "cortex-x2"},
    {0xd49, "neoverse-n2"}, {0xd4d, "cortex-a715"}, {0xd4e, "cortex-x3"},   {0xd4f, "neoverse-v2"},
    {0xd80, "cortex-a520"}, {0xd81, "cortex-a720"}, {0xd82, "cortex-x4"},   {0xd84, "neoverse-v3"},
    {0xd85, "cortex-x925"}, {0xd87, "cortex-a725"}, {0xd8e, "neoverse-n3"},
};
// clang-format on

static long number_after(const char *line, const char *label, long otherwise) {
    const char *colon = strchr(line, ':');
    return colon && !strncmp(line, label, strlen(label)) ? strtol(colon + 1, NULL, 0) : otherwise;
}

// Where the cores differ, the big ones are listed last.
static const char *core_name(void) {
    enum { ARM = 0x41 };
    long implementer = 0;
    long part = 0;
    FILE *file = fopen("/proc/cpuinfo", "r");
    for (char line[256]; file && fgets(line, sizeof line, file);) {
        implementer = number_after(line, "CPU implementer", implementer);
        part = number_after(line, "CPU part", part);
    }
    if (file) fclose(file);
    for (int i = 0; implementer == ARM && i < COUNT_OF(parts); i++)
        if (parts[i].part == part) return parts[i].name;
    return "generic";
}

#else
static bool passes(A64FeatureTest test) { return (void)test, false; }
static const char *core_name(void) { return NULL; }
#endif

bool a64_host_cpu(A64Cpu *cpu) {
    const char *name = core_name();
    if (!name) return false;
    const A64Platform *platform = a64_default_platform();
    *cpu = *a64_cpu_named(name);
    cpu->features = features_of_every_machine(platform);
    for (int feature = 0; feature < FEATURE_COUNT; feature++)
        if (passes(platform->feature_tests[feature])) cpu->features |= 1U << feature;
    return true;
}
