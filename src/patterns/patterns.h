// The families of rewrites, each a table for the greedy driver. docs/rewrites.md shows what they do.
#pragma once

#include "rewrite/driver.h"

// No pattern unrolls one op into more steps than this, or spells out more lanes.
enum { MAX_UNROLL = 1 << 16 };

// vector.contract to MMLA ops. The set's option is a union of these.
extern const Pattern contract_patterns[];
enum {
    MMLA_NEON_BYTES = 1 << 0,
    MMLA_NEON_BF16 = 1 << 1,
    MMLA_SVE_BYTES = 1 << 2,
    MMLA_SVE_BF16 = 1 << 3,
    MMLA_BYTES = MMLA_NEON_BYTES | MMLA_SVE_BYTES,
    MMLA_BF16 = MMLA_NEON_BF16 | MMLA_SVE_BF16,
    // The contractions of the other families are another step's, and so get no remark.
    MMLA_SHARES_WORK = 1 << 4,
    // Where one side is a lone vector, bfmmla wastes half of its work. The back end then has bfdot to choose too.
    MMLA_LEAVES_BF16_VECTORS = 1 << 5,
};

// The set's option is the strategy, numbered as in a transform script.
extern const Pattern transpose_patterns[];
typedef enum {
    TRANSPOSE_ELTWISE,
    TRANSPOSE_INTRINSIC,
    TRANSPOSE_SHUFFLE_1D,
    TRANSPOSE_SHUFFLE_16X16
} TransposeStrategy;

extern const Pattern bitcast_patterns[], sve_storage_patterns[], nvvm_patterns[];

// Together these are --canonicalize.
extern const Pattern canonical_value_patterns[], canonical_effect_patterns[];
// clang-format off
#define CANONICAL_SETS {canonical_value_patterns}, {canonical_effect_patterns, .merges_blocks = true}
// clang-format on

// Packs the module's memrefs of 2- and 4-bit elements into bytes.
void emulate_narrow_types(Context *ctx, Op *module, RewriteLog *log);

// Which script to run, and on what.
typedef struct {
    const char *entry_point;
    const char *root_tag;      // the transform.target_tag of the op that it starts from; NULL for the module
    Span(Op *const) libraries; // to look in if the module has no such script
} ScriptChoice;

void run_transform_script(Context *ctx, Op *module, ScriptChoice choice, RewriteLog *log);
void erase_transform_scripts(Op *module);
