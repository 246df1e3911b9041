// One instruction as text. Most are spelt by their row in target.c:
//
//   "selp.b$t $d, $1, $2, $0"          selp.b32 %r3, %r1, 7, %p0;
//
// Accesses, calls and matrix products have too many forms for that, and are printed by code.
#include <inttypes.h>

#include "dialect/enums.h"
#include "ptx/emit/body.h"

// Every integer is computed in a whole register, and every f16 and bf16 in a pair.
static const char *type_suffix(LirLane lane) {
    static const char suffixes[][7] = {
        [LANE_I8] = "32",     [LANE_I16] = "32",      [LANE_I32] = "32",  [LANE_I64] = "64",
        [LANE_F16] = "f16x2", [LANE_BF16] = "bf16x2", [LANE_F32] = "f32", [LANE_F64] = "f64",
    };
    return suffixes[lane];
}

// With the letter of an integer type, which the condition decides.
static const char condition_names[][5] = {
    [LIR_EQ] = "eq.s",  [LIR_NE] = "ne.s",  [LIR_SLT] = "lt.s", [LIR_SGE] = "ge.s",        [LIR_SGT] = "gt.s",
    [LIR_SLE] = "le.s", [LIR_ULT] = "lt.u", [LIR_UGE] = "ge.u", [LIR_UGT] = "gt.u",        [LIR_ULE] = "le.u",
    [LIR_FEQ] = "eq.",  [LIR_FGT] = "gt.",  [LIR_FGE] = "ge.",  [LIR_FUNORDERED] = "nan.",
};

static const char shuffle_names[][5] = {
    [SHUFFLE_XOR] = "bfly", [SHUFFLE_DOWN] = "down", [SHUFFLE_UP] = "up", [SHUFFLE_IDX] = "idx"};

static void print_grid_register(Buffer *out, int64_t number) {
    static const char names[][7] = {
        [GRID_THREAD_ID] = "tid", [GRID_BLOCK_SIZE] = "ntid", [GRID_BLOCK_ID] = "ctaid", [GRID_SIZE] = "nctaid"};
    int64_t axis = number % 3;
    if (number == GRID_LANE_ID)
        put_string(out, "%laneid");
    else if (number == GRID_LAUNCH_BYTES)
        put_string(out, "%dynamic_smem_size");
    else
        put_format(out, "%%%s.%c", names[number - axis], "xyz"[axis]);
}

// How an atomic or a reduction combines, with its type: add.u32
static void print_combining(Buffer *out, const LirInst *inst) {
    static const char *const names[] = {
        [LIR_NOTHING] = "exch.b", [LIR_ADD] = "add.u",  [LIR_AND] = "and.b",  [LIR_OR] = "or.b",    [LIR_XOR] = "xor.b",
        [LIR_SMIN] = "min.s",     [LIR_SMAX] = "max.s", [LIR_UMIN] = "min.u", [LIR_UMAX] = "max.u", [LIR_FADD] = "add.",
    };
    LirLane lane = inst->type.lane;
    put_string(out, names[inst->imm]);
    if (is_half(lane))
        put_string(out, lane == LANE_F16 ? "noftz.f16" : "noftz.bf16");
    else
        put_string(out, type_suffix(lane));
}

// Only what is to stay in every cache goes to the first.
static const char *prefetch_level(int64_t hints) {
    enum { HIGHEST_LOCALITY = 3 };
    return (hints & HIGHEST_LOCALITY) == HIGHEST_LOCALITY ? "L1" : "L2";
}

// What $n stands for.
static void print_named(const PtxPrinter *p, const LirInst *inst) {
    switch (ptx_op(inst)) {
    case LIR_SLOT: put_format(p->out, "$slot%" PRId64, inst->imm); break;
    case LIR_ADDRESS: ptx_print_name(p->out, inst->symbol); break;
    case LIR_GRID: print_grid_register(p->out, inst->imm); break;
    case LIR_WARP_SHUFFLE: put_string(p->out, shuffle_names[inst->imm]); break;
    case LIR_PREFETCH: put_string(p->out, prefetch_level(inst->imm)); break;
    case LIR_COMPARE:
    case PTX_SETP: put_string(p->out, condition_names[inst->imm]); break;
    case LIR_TO_GENERIC:
    case LIR_FROM_GENERIC: put_string(p->out, ptx_space_name((int)inst->imm)); break;
    case LIR_ATOMIC:
    case LIR_WARP_REDUCE:
    case PTX_ATOMIC_ADD_HALF: print_combining(p->out, inst); break;
    default: put_int(p->out, inst->imm);
    }
}

// {%r1, %r2}
static void print_results(const PtxPrinter *p, LirValue value) {
    put_char(p->out, '{');
    for (int i = 0; i < ptx_result_count(lir_inst(p->fn, value)); i++) {
        if (i > 0) put_string(p->out, ", ");
        ptx_print_register(p, value, i);
    }
    put_char(p->out, '}');
}

// Likewise for operands.
static void print_values(const PtxPrinter *p, const LirValue *values, int count) {
    put_char(p->out, '{');
    for (int i = 0; i < count; i++) {
        if (i > 0) put_string(p->out, ", ");
        ptx_print_value(p, values[i], LANE_I32);
    }
    put_char(p->out, '}');
}

// What a `$` and this letter stand for.
static void print_placeholder(const PtxPrinter *p, LirValue value, char letter) {
    const LirInst *inst = lir_inst(p->fn, value);
    switch (letter) {
    case 'd': ptx_print_register(p, value, 0); break;
    case 't': put_string(p->out, type_suffix(inst->type.lane)); break;
    case 'f': put_string(p->out, type_suffix(inst->from)); break;
    case 'i': put_format(p->out, "0x%" PRIX64, (uint64_t)inst->imm); break;
    case 'n': print_named(p, inst); break;
    case 'r': print_results(p, value); break;
    case 's': put_string(p->out, ptx_space_name(inst->access.space)); break;
    default: ptx_print_value(p, inst->args[letter - '0'], inst->from);
    }
}

static void print_from_row(const PtxPrinter *p, LirValue value) {
    const LirInst *inst = lir_inst(p->fn, value);
    const char *text = ptx_text(ptx_op(inst));
    for (const char *at = text; *at; at++) {
        if (*at == '$')
            print_placeholder(p, value, *++at);
        else
            put_char(p->out, *at);
    }

    bool spells_operands = strchr(text, ' ');
    if (spells_operands || inst->type.form == FORM_NONE) return;
    put_char(p->out, ' ');
    ptx_print_register(p, value, 0);
    for (int i = 0; i < inst->count; i++) {
        put_string(p->out, ", ");
        ptx_print_value(p, inst->args[i], inst->from);
    }
}

// [%rd1+16]
static void print_address(const PtxPrinter *p, const LirInst *inst) {
    put_char(p->out, '[');
    ptx_print_register(p, inst->args[0], 0);
    if (inst->imm) put_format(p->out, "+%" PRId64, inst->imm);
    put_char(p->out, ']');
}

// .volatile.global.v4.b32
static void print_access_suffixes(const PtxPrinter *p, const LirInst *inst) {
    int space = inst->access.space;
    bool others_can_write = space != SPACE_LOCAL && space != SPACE_CONSTANT;
    if (inst->access.is_volatile && others_can_write) put_string(p->out, ".volatile");
    put_string(p->out, ptx_space_name(space));
    if (inst->access.is_read_only) put_string(p->out, ".nc");
    if (ptx_piece_count(inst) > 1) put_format(p->out, ".v%d", ptx_piece_count(inst));
    put_format(p->out, ".b%d ", lane_bits(inst->from));
}

static void print_load(const PtxPrinter *p, LirValue value) {
    const LirInst *inst = lir_inst(p->fn, value);
    put_string(p->out, "ld");
    print_access_suffixes(p, inst);
    if (ptx_piece_count(inst) == 1)
        ptx_print_register(p, value, 0);
    else
        print_results(p, value);
    put_string(p->out, ", ");
    print_address(p, inst);
}

static void print_store(const PtxPrinter *p, const LirInst *inst) {
    put_string(p->out, "st");
    print_access_suffixes(p, inst);
    print_address(p, inst);
    put_string(p->out, ", ");
    if (ptx_piece_count(inst) == 1)
        ptx_print_value(p, inst->args[1], LANE_I32);
    else
        print_values(p, inst->args + 1, ptx_piece_count(inst));
}

// Sums of integers saturate, as they do when MLIR lowers the op.
static void print_mma(const PtxPrinter *p, LirValue value) {
    static const char factor_names[][5] = {
        [MMA_S4] = "s4",   [MMA_U4] = "u4",     [MMA_S8] = "s8",     [MMA_U8] = "u8",
        [MMA_F16] = "f16", [MMA_BF16] = "bf16", [MMA_TF32] = "tf32", [MMA_F64] = "f64"};
    static const char sum_names[][4] = {[LANE_I32] = "s32", [LANE_F16] = "f16", [LANE_F32] = "f32", [LANE_F64] = "f64"};
    const LirInst *inst = lir_inst(p->fn, value);
    LirMma mma = inst->mma;
    const char *factors = factor_names[mma.factors];
    const char *sums = sum_names[mma.sums];
    put_format(p->out, "mma.sync.aligned.m%dn8k%d.row.col", mma.rows, mma.depth);
    if (mma.sums == LANE_I32) put_string(p->out, ".satfinite");
    put_format(p->out, ".%s.%s.%s.%s\n        ", sums, factors, factors, sums);
    print_results(p, value);

    int counts[] = {ptx_a_count(mma), mma.b_count, ptx_result_count(inst)};
    const LirValue *operands = inst->args;
    for (int i = 0; i < COUNT_OF(counts); i++) {
        put_string(p->out, ", ");
        print_values(p, operands, counts[i]);
        operands += counts[i];
    }
}

static void print_param_store(const PtxPrinter *p, LirType type, PtxParamName name, LirValue value) {
    put_format(p->out, "st.param.b%d [", ptx_param_bits(type, false));
    ptx_print_param_name(p->out, name);
    put_string(p->out, "], ");
    ptx_print_value(p, value, LANE_I32);
    put_string(p->out, ";\n");
}

static void print_argument(const PtxPrinter *p, const LirInst *call, int index) {
    LirType type = call->symbol->parameters.at[index].type;
    PtxParamName name = {"$arg", index};
    put_string(p->out, "        ");
    ptx_declare_param(p->out, type, false, name);
    put_string(p->out, ";\n        ");
    print_param_store(p, type, name, call->args[index]);
}

// Arguments and the result pass through parameters that a block of their own declares.
static void print_call(const PtxPrinter *p, LirValue value) {
    const LirInst *inst = lir_inst(p->fn, value);
    const LirSymbol *callee = inst->symbol;
    put_string(p->out, "    {\n");
    for (int i = 0; i < inst->count; i++) print_argument(p, inst, i);

    put_string(p->out, "        ");
    if (callee->result.form == FORM_NONE) {
        put_string(p->out, "call ");
    } else {
        ptx_declare_param(p->out, callee->result, false, (PtxParamName){"$returned", UNNUMBERED});
        put_string(p->out, ";\n        call ($returned), ");
    }
    ptx_print_name(p->out, callee);
    put_string(p->out, ", (");
    for (int i = 0; i < inst->count; i++) {
        if (i > 0) put_string(p->out, ", ");
        put_format(p->out, "$arg%d", i);
    }
    put_string(p->out, ");\n");

    if (inst->type.form != FORM_NONE) {
        put_format(p->out, "        ld.param.b%d ", ptx_param_bits(callee->result, false));
        ptx_print_register(p, value, 0);
        put_string(p->out, ", [$returned];\n");
    }
    put_string(p->out, "    }\n");
}

void ptx_print_return(const PtxPrinter *p, const LirInst *exit) {
    if (exit->count) {
        put_string(p->out, "    ");
        print_param_store(p, p->fn->symbol->result, (PtxParamName){"$result", UNNUMBERED}, exit->args[0]);
    }
    put_string(p->out, "    ret;\n");
}

void ptx_print_instruction(const PtxPrinter *p, LirValue value) {
    const LirInst *inst = lir_inst(p->fn, value);
    if (ptx_op(inst) == LIR_CALL) {
        print_call(p, value);
        return;
    }
    if (lir_is_assembly(ptx_op(inst))) {
        ptx_print_assembly(p, value);
        return;
    }
    ptx_start_guarded_line(p);
    switch (ptx_op(inst)) {
    case LIR_LOAD: print_load(p, value); break;
    case LIR_STORE: print_store(p, inst); break;
    case LIR_WARP_MMA: print_mma(p, value); break;
    default: print_from_row(p, value);
    }
    put_string(p->out, ";\n");
}
