// MLIR has hundreds of passes, but their names fall into a few families. A `*` at either end stands for any text.
#include "support/mlir_passes.h"

// clang-format off
static const char *const lowering_passes[] = {
    "*-to-llvm", "*-to-nvvm", "gpu-lower-to-nvvm-pipeline", "gpu-module-to-binary", "nvvm-attach-target",
    "convert-scf-to-cf", "convert-vector-to-scf", "convert-math-to-libm", "arm-neon-2d-to-intr", "lower-affine",
    "lower-vector-mask", "lower-vector-multi-reduction", "expand-strided-metadata", "reconcile-unrealized-casts",
};

static const char *const other_passes[] = {
    "affine-*", "amdgpu-*", "arith-*", "arm-sme-*", "async-*", "convert-*", "expand-*", "fold-*", "gpu-*", "linalg-*",
    "llvm-*", "loop-*", "lower-*", "math-*", "memref-*", "normalize-*", "nvgpu-*", "remove-*", "resolve-*", "scf-*",
    "spars*", "strip-*", "symbol-*", "test-*", "tosa-*", "transform-*", "buffer*", "*-bufferize", "*-buffer-deallocation",
    "*-empty-tensors", "control-flow-sink", "drop-equivalent-buffer-results", "duplicate-function-elimination",
    "empty-tensor-to-alloc-tensor", "enable-arm-streaming", "flatten-memref", "generate-runtime-verification", "inline",
    "int-range-optimizations", "lift-cf-to-scf", "mem2reg", "promote-buffers-to-stack", "sccp", "sroa",
};
// clang-format on

static bool matches(Text name, const char *pattern) {
    Text rest = text_of(pattern + 1);
    if (pattern[0] == '*')
        return name.count > rest.count && text_equal((Text){name.at + name.count - rest.count, rest.count}, rest);
    if (pattern[rest.count] == '*') return name.count > rest.count && !memcmp(name.at, pattern, (size_t)rest.count);
    return text_is(name, pattern);
}

const char *advice_for_mlir_pass(Text name) {
    for (int i = 0; i < COUNT_OF(lowering_passes); i++)
        if (matches(name, lowering_passes[i]))
            return "it is a step of MLIR's lowering to LLVM, all of which --emit=aarch64, --emit=ptx or --run replaces";
    for (int i = 0; i < COUNT_OF(other_passes); i++)
        if (matches(name, other_passes[i]))
            return "if it is a pass of MLIR's, run it in mlir-opt first: mlir-opt FILE --PASS | vrw-opt";
    return NULL;
}
