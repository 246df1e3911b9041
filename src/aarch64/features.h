// What may be used beyond Armv8-A, and the CPUs and ops that allow it.
#pragma once

#include "ir/op.h"

typedef enum {
    FEATURE_FP16 = 1,
    FEATURE_FP16FML = 2,
    FEATURE_DOTPROD = 4,
    FEATURE_I8MM = 8,
    FEATURE_BF16 = 16,
    FEATURE_SVE = 32,
} Feature;
enum { FEATURE_COUNT = 6 };

// The assembler's name for the feature with this bit.
const char *feature_name(int bit);

typedef struct {
    const char *name;
    unsigned features;
    bool is_essential; // an extension that cannot be taken away
} NamedFeatures;
typedef Span(const NamedFeatures) FeatureTable;

// For --mcpu, and for --mattr, where a name stands for a feature and those that it implies.
extern const FeatureTable aarch64_cpus, aarch64_extensions;

// Taking an extension away also takes those that imply it.
unsigned with_extension(unsigned features, const NamedFeatures *extension, bool is_wanted);

// What the user has allowed.
typedef struct {
    unsigned of_cpu;  // by --mcpu and --mattr
    unsigned enabled; // by --enable-arm-*
} FeatureChoice;

// What a function's own Arm ops and scalable types cannot do without.
unsigned features_needed_by(const Op *function);

// All that one function may use. Its `target_cpu` and `target_features` go before the user's CPU.
unsigned features_of_function(FeatureChoice choice, const Op *function);
