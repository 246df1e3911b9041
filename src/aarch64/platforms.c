// The rows of the platforms. Apple's rules are from "Writing ARM64 code for Apple platforms".
#include "aarch64/platforms.h"

enum { HWCAP = 16, HWCAP2 = 26 }; // entries of Linux's auxiliary vector

static const A64FeatureTest linux_tests[FEATURE_COUNT] = {
    {.entry = HWCAP, .mask = 1 << 10},  // ASIMDHP
    {.entry = HWCAP, .mask = 1 << 23},  // ASIMDFHM
    {.entry = HWCAP, .mask = 1 << 20},  // ASIMDDP
    {.entry = HWCAP2, .mask = 1 << 13}, // I8MM
    {.entry = HWCAP2, .mask = 1 << 14}, // BF16
    {.entry = HWCAP, .mask = 1 << 22},  // SVE
};

static const A64FeatureTest apple_tests[FEATURE_COUNT] = {
    {"hw.optional.arm.FEAT_FP16"}, {"hw.optional.arm.FEAT_FHM"},  {"hw.optional.arm.FEAT_DotProd"},
    {"hw.optional.arm.FEAT_I8MM"}, {"hw.optional.arm.FEAT_BF16"}, {"hw.optional.arm.FEAT_SVE"},
};

const A64Platform a64_elf = {
    .default_cpu = "generic",
    .feature_function = "getauxval",
    .feature_tests = linux_tests,
    .protects_branches = true,

    .symbol_prefix = "",
    .generated_prefix = ".L.",
    .label_prefix = ".L",
    .literal_prefix = ".L",

    .direct = {.page = {"", ""}, .offset = {":lo12:", ""}},
    .through_table = {.page = {":got:", ""}, .offset = {":got_lo12:", ""}},
    .public_may_be_replaced = true,

    .directives = {{".weak"}, ".weak", ".hidden", ".protected", .sve_convention = ".variant_pcs"},
    .has_types_and_sizes = true,
    .named_code_section = {".section \"", "\", \"ax\", %progbits"},
    .code_section = ".text",
    .data_section = ".data",
    .constant_section = ".section .rodata",
    .literal_section = ".section .rodata.cst16, \"aM\", %progbits, 16",

    // A linker keeps a protection only if every object claims it. Each function has a landing pad (BTI), signs a return
    // address that it stores (PAC), and returns where it was called from (GCS).
    .end_of_file = "\t.section .note.GNU-stack, \"\", %progbits\n"
                   "\t.section .note.gnu.property, \"a\"\n"
                   "\t.p2align 3\n"
                   "\t.word 4, 16, 5\n"
                   "\t.asciz \"GNU\"\n"
                   "\t.word 0xc0000000, 4, 7, 0 // BTI, PAC and GCS\n",
};

// Macs and phones differ only in the least CPU that they have. The linker sees a name that starts with `l`, but not
// one with `L`. An image moves by whole pages, of 16 KiB.
// clang-format off
#define APPLE_PLATFORM(cpu) {                                                                           \
    .default_cpu = (cpu),                                                                               \
    .feature_function = "sysctlbyname",                                                                 \
    .feature_tests = apple_tests,                                                                       \
    .packs_stack_arguments = true,                                                                      \
    .has_unnamed_on_stack = true,                                                                       \
    .extends_narrow_integers = true,                                                                    \
                                                                                                        \
    .symbol_prefix = "_",                                                                               \
    .generated_prefix = "l.",                                                                           \
    .label_prefix = "L",                                                                                \
    .literal_prefix = "l",                                                                              \
    .is_preprocessed = true,                                                                            \
                                                                                                        \
    .direct = {.page = {"", "@PAGE"}, .offset = {"", "@PAGEOFF"}},                                      \
    .through_table = {.page = {"", "@GOTPAGE"}, .offset = {"", "@GOTPAGEOFF"}},                         \
    .max_alignment = 1 << 14,                                                                           \
                                                                                                        \
    .directives = {{".globl", ".weak_definition"}, ".weak_reference", ".private_extern",                \
                   .zeros = ".zerofill __DATA,__bss,"},                                                 \
    .named_code_section = {".section ", ",regular,pure_instructions"},                                  \
    .has_segments = true,                                                                               \
    .code_section = ".text",                                                                            \
    .data_section = ".data",                                                                            \
    .constant_section = ".section __TEXT,__const",                                                      \
    .literal_section = ".section __TEXT,__literal16,16byte_literals",                                   \
    .end_of_file = "\t.subsections_via_symbols\n", /* the linker may strip each symbol's bytes alone */ \
}
// clang-format on

const A64Platform a64_macos = APPLE_PLATFORM("apple-m1");
const A64Platform a64_ios = APPLE_PLATFORM("apple-a7");

// The first row with a word that the triple holds decides. Those without a platform are for other formats or for
// pointers of 32 bits.
static const struct {
    const char *word;
    const A64Platform *platform;
} triple_words[] = {
    {"ilp32"},
    {"-windows"},
    {"-mingw"},
    {"-macos", &a64_macos},
    {"-darwin", &a64_macos},
    {"-apple-", &a64_ios},
    {"-linux", &a64_elf},
    {"-elf", &a64_elf},
    {"-none", &a64_elf},
    {"bsd", &a64_elf},
    {"-fuchsia", &a64_elf},
};

const A64Platform *a64_platform_of_triple(const char *triple) {
    Text architecture = {triple, (int)strcspn(triple, "-")};
    if (!text_is(architecture, "aarch64") && !text_is(architecture, "arm64")) return NULL;
    if (!triple[architecture.count]) return &a64_elf;
    for (int i = 0; i < COUNT_OF(triple_words); i++)
        if (strstr(triple, triple_words[i].word)) return triple_words[i].platform;
    return NULL;
}

const A64Platform *a64_default_platform(void) {
#ifdef __APPLE__
    return &a64_macos;
#else
    return &a64_elf;
#endif
}

bool is_reached_through_table(const A64Platform *platform, const LirSymbol *symbol) {
    if (!symbol->is_defined || symbol->is_weak) return true;
    return symbol->is_public && platform->public_may_be_replaced;
}
