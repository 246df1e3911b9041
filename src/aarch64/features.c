// The extensions that are known by name, and what one function may use of them.
#include "aarch64/features.h"

#include "dialect/function.h"

// clang-format off
// The first six are in the order of their bits, and have the assembler's names. Those of no feature change nothing.
static const A64Extension extensions[] = {
    {"fp16", FEATURE_FP16}, {"fp16fml", FEATURE_FP16FML | FEATURE_FP16}, {"dotprod", FEATURE_DOTPROD},
    {"i8mm", FEATURE_I8MM}, {"bf16", FEATURE_BF16}, {"sve", WITH_SVE},
    {"fullfp16", FEATURE_FP16}, {"sve2", WITH_SVE},
    {"neon", .is_essential = true}, {"simd", .is_essential = true},
    {"fp", .is_essential = true}, {"fp-armv8", .is_essential = true},
    {"crc"}, {"crypto"}, {"lse"}, {"rdm"}, {"rcpc"}, {"aes"}, {"sha2"}, {"sha3"}, {"sm4"}, {"bti"}, {"pauth"},
    {"memtag"}, {"rng"}, {"ssbs"}, {"fcma"}, {"sme"}, {"sme2"},
};
// clang-format on

const A64Extensions a64_extensions = {extensions, COUNT_OF(extensions)};

const char *feature_name(int bit) { return extensions[bit].name; }

unsigned with_extension(unsigned features, const A64Extension *extension, bool is_wanted) {
    if (is_wanted) return features | extension->features;
    if (!strcmp(extension->name, "sve2")) return features; // SVE stays

    // Half floats go only if they are named, and then take along the extensions that stand on them.
    unsigned removed = extension->features & ~(unsigned)FEATURE_FP16;
    if (extension->features == FEATURE_FP16) removed = WITH_SVE | FEATURE_FP16FML;
    return features & ~removed;
}

static bool needs_vscale(const Type *type) {
    if (is_vector(type)) return type->scalable;
    for (int i = 0; i < type->inputs.count; i++)
        if (needs_vscale(type->inputs.at[i])) return true;
    for (int i = 0; i < type->results.count; i++)
        if (needs_vscale(type->results.at[i])) return true;
    return type->element && needs_vscale(type->element);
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

static const A64Extension *find_extension(Text name) {
    for (int i = 0; i < a64_extensions.count; i++)
        if (text_is(name, a64_extensions.at[i].name)) return &a64_extensions.at[i];
    return NULL;
}

// From a string such as "+sve,-i8mm", or from #llvm.target_features<["+sve", "-i8mm"]>. Other names change nothing.
static unsigned with_listed(unsigned features, const char *list) {
    for (const char *sign = strpbrk(list, "+-"); sign;) {
        Text name = {sign + 1, (int)strcspn(sign + 1, "\",")};
        const A64Extension *extension = find_extension(name);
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

// NULL if it names none that we know.
static const A64Cpu *own_cpu(const Op *function) {
    return a64_cpu_named(target_text(function, "target_cpu", "target-cpu"));
}

const A64Cpu *cpu_of_function(FeatureChoice choice, const Op *function) {
    const A64Cpu *cpu = own_cpu(function);
    return cpu ? cpu : choice.cpu;
}

unsigned features_of_function(FeatureChoice choice, const Op *function) {
    const A64Cpu *cpu = own_cpu(function);
    unsigned features = cpu ? cpu->features : choice.of_cpu;
    features = with_listed(features | choice.enabled, target_text(function, "target_features", "target-features"));
    return features | features_needed_by(function);
}
