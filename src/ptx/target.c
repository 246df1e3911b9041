// The GPUs, the instructions, and what lowering may ask for. An instruction is one row:
//
//   [LIR_SMIN] = {"min.s$t", WORDS}        it is spelt `min.s32 d, a, b`, and lowering may use it for i32 and i64
#include "ptx/target.h"
#include "ptx/ptx.h"

static const PtxGpu gpus[] = {
    {"sm_80", 80, "7.3"},    {"sm_86", 86, "7.3"},    {"sm_87", 87, "7.4"},    {"sm_88", 88, "9.0"},
    {"sm_89", 89, "7.8"},    {"sm_90", 90, "7.8"},    {"sm_90a", 90, "8.0"},   {"sm_100", 100, "8.6"},
    {"sm_100a", 100, "8.6"}, {"sm_100f", 100, "8.8"}, {"sm_103", 103, "8.8"},  {"sm_103a", 103, "8.8"},
    {"sm_103f", 103, "8.8"}, {"sm_110", 110, "9.0"},  {"sm_110a", 110, "9.0"}, {"sm_110f", 110, "9.0"},
    {"sm_120", 120, "8.7"},  {"sm_120a", 120, "8.7"}, {"sm_120f", 120, "8.8"}, {"sm_121", 121, "8.8"},
    {"sm_121a", 121, "8.8"}, {"sm_121f", 121, "8.8"},
};
const PtxGpus ptx_gpus = {gpus, COUNT_OF(gpus)};

// Sets of lanes. Those narrower than 32 bits include their vectors, for which selection may make several instructions.
enum {
    PACKED = 1 << LANE_I8 | 1 << LANE_I16,
    WORDS = 1 << LANE_I32 | 1 << LANE_I64,
    F16 = 1 << LANE_F16,
    HALVES = F16 | 1 << LANE_BF16,
    F32 = 1 << LANE_F32,
    FLOATS = F32 | 1 << LANE_F64,
    ANY = PACKED | WORDS | HALVES | FLOATS
};

typedef struct {
    const char *text;
    uint8_t lanes; // of the results for which lowering may use it
    uint16_t flags;
} PtxInstruction;

enum { ANY_EFFECT = LIR_READS | LIR_WRITES | LIR_FENCE };

// Every float result names its rounding: ptxas is free to fuse a `mul` and an `add` that do not.
static const PtxInstruction instructions[PTX_OP_COUNT] = {
    [LIR_SLOT] = {"cvta.local.u64 $d, $n"},
    [LIR_ADDRESS] = {"mov.u64 $d, $n", .flags = LIR_HAS_SYMBOL},
    [LIR_SFIELD] = {"bfe.s$t"},
    [LIR_UFIELD] = {"bfe.u$t"},

    [LIR_ADD] = {"add.s$t", PACKED | WORDS},
    [LIR_SUB] = {"sub.s$t", PACKED | WORDS},
    [LIR_MUL] = {"mul.lo.s$t", WORDS},
    [LIR_SDIV] = {"div.s$t", WORDS},
    [LIR_UDIV] = {"div.u$t", WORDS},
    [LIR_AND] = {"and.b$t", PACKED | WORDS},
    [LIR_OR] = {"or.b$t", PACKED | WORDS},
    [LIR_XOR] = {"xor.b$t", PACKED | WORDS},
    [LIR_SHL] = {"shl.b$t", PACKED | WORDS},
    [LIR_LSHR] = {"shr.u$t", PACKED | WORDS},
    [LIR_ASHR] = {"shr.s$t", PACKED | WORDS},
    [LIR_SMIN] = {"min.s$t", WORDS},
    [LIR_SMAX] = {"max.s$t", WORDS},
    [LIR_UMIN] = {"min.u$t", WORDS},
    [LIR_UMAX] = {"max.u$t", WORDS},
    [LIR_ABS] = {"abs.s$t", WORDS},
    [LIR_CLZ] = {"clz.b$f", WORDS},
    [LIR_POPCOUNT] = {"popc.b$f", WORDS},
    [LIR_SMULH] = {"mul.hi.s$t", WORDS},
    [LIR_UMULH] = {"mul.hi.u$t", WORDS},
    [LIR_SDOT] = {"dp4a.s32.s32 $d, $1, $2, $0"},
    [LIR_UDOT] = {"dp4a.u32.u32 $d, $1, $2, $0"},
    [LIR_USDOT] = {"dp4a.u32.s32 $d, $1, $2, $0"},

    [LIR_FADD] = {"add.rn.$t", HALVES | FLOATS},
    [LIR_FSUB] = {"sub.rn.$t", HALVES | FLOATS},
    [LIR_FMUL] = {"mul.rn.$t", HALVES | FLOATS},
    [LIR_FDIV] = {"div.rn.$t", F16 | FLOATS},
    [LIR_FMA] = {"fma.rn.$t", HALVES | FLOATS},
    [LIR_FNEG] = {"neg.$t", HALVES | FLOATS},
    [LIR_FABS] = {"abs.$t", HALVES | FLOATS},
    [LIR_FSQRT] = {"sqrt.rn.$t", FLOATS},
    [LIR_FMINNUM] = {"min.$t", HALVES | FLOATS},
    [LIR_FMAXNUM] = {"max.$t", HALVES | FLOATS},
    [LIR_FMINIMUM] = {"min.NaN.$t", HALVES | F32},
    [LIR_FMAXIMUM] = {"max.NaN.$t", HALVES | F32},
    [LIR_FLOOR] = {"cvt.rmi.$t.$t", FLOATS},
    [LIR_CEIL] = {"cvt.rpi.$t.$t", FLOATS},
    [LIR_TRUNC] = {"cvt.rzi.$t.$t", FLOATS},
    [LIR_ROUNDEVEN] = {"cvt.rni.$t.$t", FLOATS},
    [LIR_ROUND] = {.lanes = FLOATS},
    [LIR_APPROX_DIV] = {"div.full.f32", F32}, // div.approx would make 0 of 2^127 / 2^127
    [LIR_APPROX_RCP] = {"rcp.approx.ftz.f32", F32},
    [LIR_APPROX_RSQRT] = {"rsqrt.approx.f32", F32},
    [LIR_APPROX_EXP2] = {"ex2.approx.f32", F32},
    [LIR_APPROX_LOG2] = {"lg2.approx.f32", F32},
    [LIR_APPROX_SIN] = {"sin.approx.f32", F32},
    [LIR_APPROX_COS] = {"cos.approx.f32", F32},
    [LIR_APPROX_TANH] = {"tanh.approx.f32", F32},

    [LIR_COMPARE] = {"set.$nu32.$f"},
    [LIR_SELECT] = {"selp.b$t $d, $1, $2, $0", ANY},
    [LIR_SITOFP] = {"cvt.rn.$t.s$f", FLOATS},
    [LIR_UITOFP] = {"cvt.rn.$t.u$f", FLOATS},
    [LIR_FPTOSI] = {"cvt.rzi.s$t.$f"},
    [LIR_FPTOUI] = {"cvt.rzi.u$t.$f"},

    [LIR_LOAD] = {.flags = LIR_READS},
    [LIR_STORE] = {.flags = LIR_WRITES},
    [LIR_ATOMIC] = {"atom$s.$n $d, [$0], $1", .flags = ANY_EFFECT},
    [LIR_COMPARE_SWAP] = {"atom$s.cas.b$t $d, [$0], $1, $2", WORDS, ANY_EFFECT},
    [LIR_PREFETCH] = {"prefetch.$n [$0]", .flags = LIR_FENCE},
    [LIR_ALLOCA] = {"alloca.u64 $d, $0, $i;\n    cvta.local.u64 $d, $d", .flags = LIR_FENCE},
    [LIR_STACK_POINTER] = {"stacksave.u64 $d", .flags = LIR_FENCE},
    [LIR_RESTORE_STACK] = {"stackrestore.u64 $0", .flags = ANY_EFFECT},
    [LIR_CALL] = {.flags = ANY_EFFECT | LIR_HAS_SYMBOL},
    [LIR_ASM] = {"asm", .flags = ANY_EFFECT | LIR_HAS_ASSEMBLY},
    [LIR_PURE_ASM] = {"pure_asm", .flags = LIR_PINNED | LIR_HAS_ASSEMBLY},
    [LIR_GRID] = {"mov.u32 $d, $n"},
    [LIR_TO_GENERIC] = {"cvta$n.u64"},
    [LIR_FROM_GENERIC] = {"cvta.to$n.u64"},
    [LIR_IS_IN_STACK] = {"isspacep.local"},
    [LIR_BARRIER] = {"bar.sync 0", .flags = ANY_EFFECT},
    [LIR_WARP_BARRIER] = {"bar.warp.sync $0", .flags = ANY_EFFECT},
    [LIR_ACTIVE_LANES] = {"activemask.b32", .flags = LIR_FENCE},
    [LIR_LIVING_LANES] = {"vote.sync.ballot.b32 $d, 1, -1", .flags = LIR_FENCE},
    [LIR_WARP_SHUFFLE] = {"shfl.sync.$n.b32", .flags = LIR_FENCE},
    [LIR_WARP_REDUCE] = {"redux.sync.$n", .flags = LIR_FENCE},
    [LIR_WARP_MMA] = {.flags = LIR_FENCE},
    [LIR_LOAD_TILES] = {"ldmatrix.sync.aligned.m8n8.x$n.shared.b16 $r, [$0]", .flags = LIR_READS | LIR_FENCE},
    [LIR_LOAD_TRANSPOSED_TILES] = {"ldmatrix.sync.aligned.m8n8.x$n.trans.shared.b16 $r, [$0]",
                                   .flags = LIR_READS | LIR_FENCE},
    [LIR_START_COPY] = {"cp.async.ca.shared.global [$0], [$1], $n, $2", .flags = ANY_EFFECT},
    [LIR_START_UNCACHED_COPY] = {"cp.async.cg.shared.global [$0], [$1], $n, $2", .flags = ANY_EFFECT},
    [LIR_END_COPY_GROUP] = {"cp.async.commit_group", .flags = ANY_EFFECT},
    [LIR_WAIT_FOR_COPIES] = {"cp.async.wait_group $n", .flags = ANY_EFFECT},

    [PTX_MOVE] = {"mov.b$t"},
    [PTX_PRMT] = {"prmt.b32 $d, $0, $1, $i"},
    [PTX_LOP3] = {"lop3.b32 $d, $0, $1, $2, $i"},
    [PTX_SPLAT_LOW] = {"mov.b32 {%half, _}, $0;\n    mov.b32 $d, {%half, %half}"},
    [PTX_SPLAT_HIGH] = {"mov.b32 {_, %half}, $0;\n    mov.b32 $d, {%half, %half}"},
    [PTX_LOW_WORD] = {"cvt.u32.u64"},
    [PTX_HIGH_WORD] = {"mov.b64 {_, $d}, $0"},
    [PTX_JOIN_WORDS] = {"mov.b64 $d, {$0, $1}"},
    [PTX_ZERO_EXTEND] = {"cvt.u64.u32"},
    [PTX_SIGN_EXTEND] = {"cvt.s64.s32"},
    [PTX_MUL_WIDE_UNSIGNED] = {"mul.wide.u32"},
    [PTX_MUL_WIDE_SIGNED] = {"mul.wide.s32"},
    [PTX_MAD] = {"mad.lo.s32"},
    [PTX_ADD_SHIFTED] = {"shl.b64 $d, $1, $2;\n    add.s64 $d, $0, $d"},
    [PTX_SETP] = {"setp.$n$f"},
    [PTX_FROM_PREDICATE] = {"selp.b32 $d, 1, 0, $0"},
    [PTX_PREDICATE_AND] = {"and.pred"},
    [PTX_PREDICATE_OR] = {"or.pred"},
    [PTX_PREDICATE_XOR] = {"xor.pred"},
    [PTX_PREDICATE_NOT] = {"not.pred"},
    [PTX_WIDEN_F16] = {"cvt.$t.f16"},
    [PTX_WIDEN_F32] = {"cvt.f64.f32"},
    [PTX_NARROW_PAIR] = {"cvt.rn.$t.f32 $d, $1, $0"},
    [PTX_NARROW_F64] = {"cvt.rn.f32.f64"},
    [PTX_F64_TO_F16] = {"cvt.rn.f16.f64"},
    [PTX_CHOP_SIGNED] = {"cvt.rz.f32.s32"},
    [PTX_CHOP_UNSIGNED] = {"cvt.rz.f32.u32"},
    [PTX_RECIPROCAL] = {"rcp.rn.$t"},
    [PTX_ADD_TOWARDS_ZERO] = {"add.rz.$t"},
    [PTX_ATOMIC_ADD_HALF] = {"mov.b32 {%half, _}, $1;\n    atom$s.$n %half, [$0], %half;\n    cvt.u32.u16 $d, %half",
                             .flags = ANY_EFFECT},
};

const char *ptx_text(int op) { return instructions[op].text; }

// An instruction that is printed by code has no text to be known by.
static const char *name_of(int op) {
    switch (op) {
    case LIR_LOAD: return "ld";
    case LIR_STORE: return "st";
    case LIR_CALL: return "call";
    case LIR_WARP_MMA: return "mma";
    case LIR_RESULT: return "result";
    default: return instructions[op].text;
    }
}

static LirOpInfo op_info(int opcode) {
    int op = opcode - LIR_FIRST_TARGET_OP;
    return (LirOpInfo){name_of(op), instructions[op].flags};
}

int ptx_result_count(const LirInst *inst) {
    switch (ptx_op(inst)) {
    case LIR_LOAD: return ptx_piece_count(inst);
    case LIR_LOAD_TILES:
    case LIR_LOAD_TRANSPOSED_TILES: return (int)inst->imm;
    case LIR_WARP_MMA: return inst->count - ptx_a_count(inst->mma) - inst->mma.b_count;
    default: return inst->type.form != FORM_NONE;
    }
}

static bool is_among(LirLane lane, int lanes) { return lanes >> lane & 1; }

// Only pairs of halves are compared as vectors.
static bool can_compare(const LirTarget *target, bool is_scalar, LirLane lane) {
    if (is_scalar) return is_among(lane, WORDS | FLOATS);
    if (lane == LANE_BF16) return ptx_generation(target) >= FIRST_WITH_BF16_ARITHMETIC;
    return lane == LANE_F16;
}

// A bf16 is widened by a shift, and is made only from an f32.
static bool can_convert(LirLane from, LirLane to) {
    if (to == LANE_BF16) return from == LANE_F32;
    return from != LANE_BF16;
}

// What `redux` and `atom` can do to integers.
static bool is_integer_reduction(int op) {
    bool is_extreme = op == LIR_SMIN || op == LIR_SMAX || op == LIR_UMIN || op == LIR_UMAX;
    return op == LIR_ADD || is_extreme || lir_op_is(op, LIR_BITWISE);
}

static bool has_atomic(const LirTarget *target, LirLane lane, int op) {
    if (!lane_is_float(lane)) return op == LIR_NOTHING || is_integer_reduction(op);
    if (lane == LANE_BF16 && ptx_generation(target) < FIRST_WITH_BF16_ARITHMETIC) return false;
    return op == LIR_FADD;
}

static bool has_mma(const LirTarget *target, LirLane sums, int rows) {
    return sums != LANE_F64 || rows == 8 || ptx_generation(target) >= FIRST_WITH_TALL_F64_MMA;
}

static bool has(const LirTarget *target, LirOp op, LirType type, int detail) {
    bool is_scalar = type.form == FORM_SCALAR;
    bool is_narrow_integer = is_scalar && is_among(type.lane, PACKED);
    if (is_narrow_integer && op != LIR_SELECT) return false;
    switch (op) {
    case LIR_SFIELD:
    case LIR_UFIELD:
        if (lane_is_float(type.lane)) return detail <= 32;
        return is_scalar;
    case LIR_COMPARE: return can_compare(target, is_scalar, (LirLane)detail);
    case LIR_FPTOSI:
    case LIR_FPTOUI: return is_scalar && is_among((LirLane)detail, FLOATS);
    case LIR_FCONVERT: return is_scalar && can_convert((LirLane)detail, type.lane);
    case LIR_ATOMIC: return has_atomic(target, type.lane, detail);
    case LIR_WARP_REDUCE: return is_integer_reduction(detail);
    case LIR_WARP_MMA: return has_mma(target, type.lane, detail);
    case LIR_SDOT:
    case LIR_UDOT:
    case LIR_USDOT: return type.lane == LANE_I32 && detail == LANE_I8;
    default: return is_among(type.lane, instructions[op].lanes);
    }
}

PtxTarget ptx_target(int generation) {
    LirTarget target = {
        "PTX",
        .vector_bytes = 4,
        .has_kernels = true,
        .has_memory_spaces = true,
        .has_one_register_file = true,
        .has_slow_stack = true,
        .has_many_registers = true,
        .needs_alignment = true,
        .has = has,
        .op_info = op_info,
        .asm_syntax = &ptx_asm_syntax,
    };
    return (PtxTarget){target, generation};
}
