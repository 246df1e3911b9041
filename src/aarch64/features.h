// What may be used beyond Armv8-A, and the CPUs and ops that allow it.
#pragma once

#include "aarch64/cores.h"
#include "ir/op.h"

typedef enum {
    FEATURE_FP16 = 1,
    FEATURE_FP16FML = 2,
    FEATURE_DOTPROD = 4,
    FEATURE_I8MM = 8,
    FEATURE_BF16 = 16,
    FEATURE_SVE = 32,
} A64Feature;
enum { FEATURE_COUNT = 6, WITH_SVE = FEATURE_SVE | FEATURE_FP16 };

// The assembler's name for the feature with this bit.
const char *feature_name(int bit);

// For --mcpu.
typedef struct {
    const char *name;
    unsigned features;
    const A64Core *core;
} A64Cpu;
typedef Span(const A64Cpu) A64Cpus;
extern const A64Cpus a64_cpus;
const A64Cpu *a64_cpu_named(const char *name); // or NULL

// For --mattr, where a name stands for a feature and those that it implies.
typedef struct {
    const char *name;
    unsigned features;
    bool is_essential; // it cannot be taken away
} A64Extension;
typedef Span(const A64Extension) A64Extensions;
extern const A64Extensions a64_extensions;

// Taking an extension away also takes those that imply it.
unsigned with_extension(unsigned features, const A64Extension *extension, bool is_wanted);

// What the user has allowed.
typedef struct {
    const A64Cpu *cpu;
    unsigned of_cpu;  // by --mcpu and --mattr
    unsigned enabled; // by --enable-arm-*
} FeatureChoice;

// What a function's own Arm ops and scalable types cannot do without.
unsigned features_needed_by(const Op *function);

// All that one function may use. Its `target_cpu` and `target_features` go before the user's CPU.
unsigned features_of_function(FeatureChoice choice, const Op *function);
const A64Cpu *cpu_of_function(FeatureChoice choice, const Op *function);
