// The cores' pipes and latencies, for instructions on whole Neon registers with 32-bit lanes.
//
// The figures are those of LLVM 22's scheduling models, as `llvm-mca` prints them, rounded to one row for each kind of
// work. No figure here was measured on hardware.
#include "aarch64/cores.h"

// clang-format off
//                               latency, unit, busy, chained, second unit
static const A64Timing neoverse[WORK_KINDS] = {
    [WORK_LOGIC]            = { 2, UNIT_VECTOR,           1},
    [WORK_ADD]              = { 2, UNIT_VECTOR,           1},
    [WORK_PERMUTE]          = { 2, UNIT_VECTOR,           1},
    [WORK_SHIFT]            = { 2, UNIT_VECTOR_HIGH,      1},
    [WORK_MULTIPLY]         = { 4, UNIT_VECTOR_LOW,       1, 1},
    [WORK_DIVIDE]           = {10, UNIT_VECTOR_LOW,      10},
    [WORK_CONVERT]          = { 4, UNIT_VECTOR_LOW,       2},
    [WORK_LOAD]             = { 6, UNIT_LOAD,             1},
    [WORK_STORE]            = { 2, UNIT_VECTOR,           1, 0, UNIT_STORE},
    [WORK_STORE_PAIR]       = { 2, UNIT_VECTOR,           2, 0, UNIT_STORE},
    [WORK_CONSTANT]         = { 2, UNIT_VECTOR,           1},
    [WORK_ZERO]             = { 0, UNIT_NONE}, // renaming does it
    [WORK_LOOK_UP]          = { 2, UNIT_VECTOR,           1},
    [WORK_LONG_SHIFT]       = { 4, UNIT_VECTOR_HIGH,      1, 1},
    [WORK_MULTIPLY_LONG]    = { 4, UNIT_VECTOR_LOW,       1, 1},
    [WORK_DOT]              = { 3, UNIT_VECTOR,           1, 1},
    [WORK_BF16_DOT]         = { 5, UNIT_VECTOR,           1, 3},
    [WORK_BF16_MATRIX]      = { 6, UNIT_VECTOR,           1, 4},
    [WORK_FLOAT_ADD]        = { 2, UNIT_VECTOR,           1},
    [WORK_FLOAT_MULTIPLY]   = { 3, UNIT_VECTOR,           1},
    [WORK_FMA]              = { 4, UNIT_VECTOR,           1, 2},
    [WORK_SCALAR_CONVERT]   = { 3, UNIT_VECTOR_LOW,       1},
    [WORK_REDUCE]           = { 4, UNIT_VECTOR_HIGH,      1},
    [WORK_LOAD_LANE]        = { 8, UNIT_LOAD,             1, 0, UNIT_VECTOR},
    [WORK_GATHER]           = {10, UNIT_LOAD,             6},
    [WORK_SCATTER]          = { 4, UNIT_STORE,            4},
    [WORK_PREDICATE]        = { 3, UNIT_INTEGER_MULTIPLY, 2},
    [WORK_TO_VECTOR]        = { 3, UNIT_INTEGER_MULTIPLY, 2},
    [WORK_TO_GENERAL]       = { 2, UNIT_VECTOR,           1},
    [WORK_INTEGER]          = { 1, UNIT_INTEGER,          1},
    [WORK_INTEGER_MULTIPLY] = { 2, UNIT_INTEGER_MULTIPLY, 1, 1},
    [WORK_INTEGER_DIVIDE]   = {12, UNIT_INTEGER_MULTIPLY, 12},
    [WORK_INTEGER_LOAD]     = { 4, UNIT_LOAD,             1},
    [WORK_INTEGER_STORE]    = { 1, UNIT_STORE,            1},
    [WORK_COUNT]            = { 2, UNIT_INTEGER_MULTIPLY, 1},
    [WORK_BRANCH]           = { 1, UNIT_BRANCH,           1},
};

// Its two vector pipes have 64 bits each, so most work on a whole register takes two cycles.
static const A64Timing cortex_a55[WORK_KINDS] = {
    [WORK_LOGIC]            = { 1, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_ADD]              = { 2, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_PERMUTE]          = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_SHIFT]            = { 2, UNIT_VECTOR,           1},
    [WORK_MULTIPLY]         = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_DIVIDE]           = {13, UNIT_VECTOR_LOW,      10},
    [WORK_CONVERT]          = { 4, UNIT_VECTOR,           1},
    [WORK_LOAD]             = { 3, UNIT_LOAD,             1},
    [WORK_STORE]            = { 1, UNIT_STORE,            1},
    [WORK_STORE_PAIR]       = { 1, UNIT_STORE,            1},
    [WORK_CONSTANT]         = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_ZERO]             = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_LOOK_UP]          = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_LONG_SHIFT]       = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_MULTIPLY_LONG]    = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_DOT]              = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_BF16_DOT]         = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_BF16_MATRIX]      = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_FLOAT_ADD]        = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_FLOAT_MULTIPLY]   = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_FMA]              = { 4, UNIT_VECTOR_HIGH,      1, 3, .ends_apart = true},
    [WORK_SCALAR_CONVERT]   = { 4, UNIT_VECTOR,           1},
    [WORK_REDUCE]           = { 4, UNIT_VECTOR,           2, .goes_first = true},
    [WORK_LOAD_LANE]        = { 4, UNIT_LOAD,             1},
    [WORK_GATHER]           = { 7, UNIT_LOAD,             4}, // it has no SVE: these two are never used
    [WORK_SCATTER]          = { 1, UNIT_STORE,            4},
    [WORK_PREDICATE]        = { 2, UNIT_VECTOR,           1},
    [WORK_TO_VECTOR]        = { 3, UNIT_VECTOR,           1},
    [WORK_TO_GENERAL]       = { 4, UNIT_VECTOR,           1},
    [WORK_INTEGER]          = { 3, UNIT_INTEGER,          1, 1},
    [WORK_INTEGER_MULTIPLY] = { 4, UNIT_INTEGER_MULTIPLY, 1},
    [WORK_INTEGER_DIVIDE]   = { 8, UNIT_INTEGER_MULTIPLY, 8},
    [WORK_INTEGER_LOAD]     = { 3, UNIT_LOAD,             1},
    [WORK_INTEGER_STORE]    = { 1, UNIT_STORE,            1},
    [WORK_COUNT]            = { 1, UNIT_INTEGER,          1},
    [WORK_BRANCH]           = { 1, UNIT_BRANCH,           1},
};

static const A64Timing cortex_a510[WORK_KINDS] = {
    [WORK_LOGIC]            = { 3, UNIT_VECTOR,           1},
    [WORK_ADD]              = { 3, UNIT_VECTOR,           1},
    [WORK_PERMUTE]          = { 4, UNIT_VECTOR,           1},
    [WORK_SHIFT]            = { 3, UNIT_VECTOR,           1},
    [WORK_MULTIPLY]         = { 4, UNIT_VECTOR,           1},
    [WORK_DIVIDE]           = {13, UNIT_VECTOR_LOW,      10},
    [WORK_CONVERT]          = { 4, UNIT_VECTOR,           1},
    [WORK_LOAD]             = { 2, UNIT_LOAD,             1},
    [WORK_STORE]            = { 1, UNIT_STORE,            1},
    [WORK_STORE_PAIR]       = { 1, UNIT_STORE,            1},
    [WORK_CONSTANT]         = { 4, UNIT_VECTOR,           1},
    [WORK_ZERO]             = { 4, UNIT_VECTOR,           1},
    [WORK_LOOK_UP]          = { 4, UNIT_VECTOR,           1},
    [WORK_LONG_SHIFT]       = { 4, UNIT_VECTOR,           1},
    [WORK_MULTIPLY_LONG]    = { 4, UNIT_VECTOR,           1},
    [WORK_DOT]              = { 4, UNIT_VECTOR,           1},
    [WORK_BF16_DOT]         = { 4, UNIT_VECTOR,           1},
    [WORK_BF16_MATRIX]      = { 4, UNIT_VECTOR,           1},
    [WORK_FLOAT_ADD]        = { 4, UNIT_VECTOR,           1},
    [WORK_FLOAT_MULTIPLY]   = { 4, UNIT_VECTOR,           1},
    [WORK_FMA]              = { 4, UNIT_VECTOR_HIGH,      1, 3, .ends_apart = true},
    [WORK_SCALAR_CONVERT]   = { 4, UNIT_VECTOR,           1},
    [WORK_REDUCE]           = { 4, UNIT_VECTOR,           1},
    [WORK_LOAD_LANE]        = { 3, UNIT_LOAD,             1},
    [WORK_GATHER]           = { 7, UNIT_LOAD,             7},
    [WORK_SCATTER]          = { 1, UNIT_STORE,            8},
    [WORK_PREDICATE]        = { 2, UNIT_INTEGER_MULTIPLY, 1},
    [WORK_TO_VECTOR]        = { 3, UNIT_VECTOR,           1},
    [WORK_TO_GENERAL]       = { 4, UNIT_VECTOR,           1},
    [WORK_INTEGER]          = { 1, UNIT_INTEGER,          1},
    [WORK_INTEGER_MULTIPLY] = { 5, UNIT_INTEGER_MULTIPLY, 2},
    [WORK_INTEGER_DIVIDE]   = {16, UNIT_INTEGER_MULTIPLY, 16},
    [WORK_INTEGER_LOAD]     = { 2, UNIT_LOAD,             1},
    [WORK_INTEGER_STORE]    = { 1, UNIT_STORE,            1},
    [WORK_COUNT]            = { 1, UNIT_INTEGER,          1},
    [WORK_BRANCH]           = { 1, UNIT_BRANCH,           1},
};

// Each pipe of a core is a bit.
enum {
    I0 = 1 << 0, I1 = 1 << 1, I2 = 1 << 2, I3 = 1 << 3, M0 = 1 << 4, M1 = 1 << 5, B0 = 1 << 6, B1 = 1 << 7,
    L0 = 1 << 8, L1 = 1 << 9, L2 = 1 << 10, V0 = 1 << 11, V1 = 1 << 12, V2 = 1 << 13, V3 = 1 << 14, D0 = 1 << 15,
};

const A64Core a64_cortex_a55 = {"cortex-a55", .is_in_order = true, .issue_width = 2, .timings = cortex_a55, .pipes = {
    [UNIT_INTEGER] = I0 | I1, [UNIT_INTEGER_MULTIPLY] = M0, [UNIT_BRANCH] = B0,
    [UNIT_LOAD] = L0, [UNIT_STORE] = L1,
    [UNIT_VECTOR] = V0 | V1, [UNIT_VECTOR_LOW] = D0, [UNIT_VECTOR_HIGH] = V2 | V3,
}};

const A64Core a64_cortex_a510 = {"cortex-a510", .is_in_order = true, .issue_width = 3, .timings = cortex_a510, .pipes = {
    [UNIT_INTEGER] = I0 | I1 | I2, [UNIT_INTEGER_MULTIPLY] = M0, [UNIT_BRANCH] = B0,
    [UNIT_LOAD] = L0 | L1, [UNIT_STORE] = L0,
    [UNIT_VECTOR] = V0 | V1, [UNIT_VECTOR_LOW] = D0, [UNIT_VECTOR_HIGH] = V2 | V3,
}};

// LLVM's model issues 3 instructions in a cycle. Arm gives 4.
const A64Core a64_neoverse_n1 = {"neoverse-n1", .pairs_loads = true, .issue_width = 4, .timings = neoverse,
                                 .half_speed = 1ULL << WORK_MULTIPLY | 1ULL << WORK_STORE | 1ULL << WORK_STORE_PAIR, .pipes = {
    [UNIT_INTEGER] = I0 | I1 | M0, [UNIT_INTEGER_MULTIPLY] = M0, [UNIT_BRANCH] = B0,
    [UNIT_LOAD] = L0 | L1, [UNIT_STORE] = L0 | L1,
    [UNIT_VECTOR] = V0 | V1, [UNIT_VECTOR_LOW] = V0, [UNIT_VECTOR_HIGH] = V1,
}};

const A64Core a64_neoverse_n2 = {"neoverse-n2", .issue_width = 5, .timings = neoverse, .pipes = {
    [UNIT_INTEGER] = I0 | I1 | M0 | M1, [UNIT_INTEGER_MULTIPLY] = M0 | M1, [UNIT_BRANCH] = B0 | B1,
    [UNIT_LOAD] = L0 | L1 | L2, [UNIT_STORE] = L0 | L1,
    [UNIT_VECTOR] = V0 | V1, [UNIT_VECTOR_LOW] = V0, [UNIT_VECTOR_HIGH] = V1,
}};

// LLVM's model issues 6 instructions in a cycle, a figure that is tuned for its scheduler. Arm gives 8.
const A64Core a64_neoverse_v2 = {"neoverse-v2", .issue_width = 8, .timings = neoverse, .pipes = {
    [UNIT_INTEGER] = I0 | I1 | I2 | I3 | M0 | M1, [UNIT_INTEGER_MULTIPLY] = M0 | M1, [UNIT_BRANCH] = B0 | B1,
    [UNIT_LOAD] = L0 | L1 | L2, [UNIT_STORE] = L0 | L1,
    [UNIT_VECTOR] = V0 | V1 | V2 | V3, [UNIT_VECTOR_LOW] = V0 | V2, [UNIT_VECTOR_HIGH] = V1 | V3,
}};
// clang-format on

Timing a64_timing(const A64Core *core, A64Work work, bool is_tied) {
    A64Timing row = core->timings[work];
    uint8_t chained_operands = work == WORK_INTEGER ? UINT8_MAX : is_tied; // all of them, or an accumulator
    return (Timing){
        .kind = (uint8_t)work,
        .latency = row.latency,
        .chained_latency = row.chained ? row.chained : row.latency,
        .chained_operands = chained_operands,
        .busy = core->half_speed >> work & 1 ? 2 * row.busy : row.busy,
        .goes_first = row.goes_first,
        .ends_apart = row.ends_apart,
        .pipes = {core->pipes[row.unit], core->pipes[row.second_unit]},
    };
}
