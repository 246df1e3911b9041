// Selection: the walk that turns each neutral instruction into PTX's, and the helpers that make them.
//
//   v3 = smin.i32 v1, v2       min.s32 %r3, %r1, %r2
//
// Most are like that one, and keep their opcode and operands. The switch at the end hands the others to their files.
#include "ptx/select/select.h"

LirValue ptx_emit(PtxSelector *s, LirInst inst) {
    inst.op = (uint16_t)ptx_opcode(inst.op);
    return lir_emit(&s->rebuild->builder, inst);
}

LirValue ptx_word(PtxSelector *s, uint32_t bits) { return lir_constant(&s->rebuild->builder, LIR_I32, bits); }

LirValue ptx_wide_word(PtxSelector *s, uint64_t bits) { return lir_constant(&s->rebuild->builder, LIR_I64, bits); }

LirValue ptx_register(PtxSelector *s, LirValue value) {
    const LirInst *inst = new_inst(s, value);
    if (!is_immediate(inst)) return value;
    return ptx_emit(s, (LirInst){PTX_MOVE, ptx_register_type(inst->type), LIR_ARGS(value)});
}

LirValue ptx_operand_if(const PtxSelector *s, LirValue value, int op) {
    const LirInst *inst = new_inst(s, value);
    return ptx_op(inst) == op ? inst->args[0] : 0;
}

LirValue ptx_word_op_on(PtxSelector *s, int op, const LirValue pair[2]) {
    return ptx_emit(s, (LirInst){(uint16_t)op, LIR_I32, LIR_ARGS(pair[0], pair[1])});
}

LirValue ptx_word_op_with(PtxSelector *s, int op, LirValue a, uint32_t constant) {
    return ptx_word_op(s, op, a, ptx_word(s, constant));
}

LirValue ptx_lop3(PtxSelector *s, int table, LirValue a, LirValue b, LirValue c) {
    return ptx_emit(s, (LirInst){PTX_LOP3, LIR_I32, LIR_ARGS(a, b, c), .imm = table & 0xff});
}

static LirValue select_with(PtxSelector *s, LirInst inst, int in_registers) {
    LirValue *args = NEW_ARRAY(s->old->arena, LirValue, inst.count);
    for (int i = 0; i < inst.count; i++) {
        args[i] = ptx_operand(s, &inst, i);
        if (i < in_registers) args[i] = ptx_register(s, args[i]);
    }
    inst.args = args;
    return ptx_emit(s, inst);
}

LirValue ptx_select_as(PtxSelector *s, const LirInst *inst, int op, LirType type) {
    LirInst selected = *inst;
    selected.op = (uint16_t)op;
    selected.type = type;
    bool has_no_constants = is_half(inst->from); // PTX has no way to write them
    return select_with(s, selected, has_no_constants ? inst->count : 0);
}

LirValue ptx_select_with_registers(PtxSelector *s, const LirInst *inst, int op, int count) {
    LirInst selected = *inst;
    selected.op = (uint16_t)op;
    return select_with(s, selected, count);
}

static LirValue select_branch(PtxSelector *s, const LirInst *inst) {
    LirValue predicate = ptx_predicate(s, ptx_operand(s, inst, 0));
    return lir_emit(&s->rebuild->builder, (LirInst){LIR_BRANCH, LIR_ARGS(predicate)});
}

static LirValue select_instruction(LirRebuild *rebuild, LirValue old) {
    PtxSelector *s = rebuild->user;
    s->rebuild = rebuild;
    const LirInst *inst = old_inst(s, old);
    bool is_packed = inst->type.form == FORM_VECTOR;

    LirValue dot = ptx_select_dot(s, old);
    if (dot) return dot;
    LirValue narrowed = ptx_select_narrowed(s, old);
    if (narrowed) return narrowed;
    if (lir_op_is(inst->op, LIR_ARITHMETIC) && lane_is_float(inst->type.lane)) return ptx_select_float(s, inst);

    switch (inst->op) {
    case LIR_UNDEF:
    case LIR_CONST:
    case LIR_JUMP:
    case LIR_RETURN:
    case LIR_TRAP: return lir_copy(rebuild, old);
    case LIR_BRANCH: return select_branch(s, inst);

    case LIR_LANES: return ptx_select_lanes(s, old);
    case LIR_SFIELD:
    case LIR_UFIELD:
        if (lane_is_float(inst->type.lane)) return ptx_select_conversion(s, inst);
        return ptx_select_field(s, inst);

    case LIR_ADD:
    case LIR_SUB:
    case LIR_MUL:
    case LIR_SHL:
    case LIR_LSHR:
    case LIR_ASHR:
    case LIR_CLZ:
    case LIR_POPCOUNT:
        if (is_packed) return ptx_select_packed(s, inst);
        return ptx_select_integer(s, old);
    case LIR_AND:
    case LIR_OR:
    case LIR_XOR:
        if (is_packed) return ptx_select_packed(s, inst);
        return ptx_select_logic(s, inst);

    case LIR_COMPARE: return ptx_select_compare(s, inst);
    case LIR_SELECT: return ptx_select_choice(s, inst);
    case LIR_FPTOSI:
    case LIR_FPTOUI: return ptx_select_to_integer(s, inst);
    case LIR_FCONVERT: return ptx_select_fconvert(s, inst);

    case LIR_LOAD:
    case LIR_STORE: return ptx_select_access(s, old);
    case LIR_ATOMIC:
    case LIR_COMPARE_SWAP: return ptx_select_atomic(s, inst);
    case LIR_IS_IN_STACK: return ptx_select_stack_test(s, inst);

    // An address cannot be a constant, nor can the operand of a reduction or of a matrix product.
    case LIR_PREFETCH:
    case LIR_TO_GENERIC:
    case LIR_FROM_GENERIC:
    case LIR_LOAD_TILES:
    case LIR_LOAD_TRANSPOSED_TILES:
    case LIR_WARP_REDUCE: return ptx_select_with_registers(s, inst, inst->op, 1);
    case LIR_START_COPY:
    case LIR_START_UNCACHED_COPY: return ptx_select_with_registers(s, inst, inst->op, 2);
    case LIR_ASM:
    case LIR_PURE_ASM:
    case LIR_WARP_MMA: return ptx_select_with_registers(s, inst, inst->op, inst->count);
    default: return ptx_select_as(s, inst, inst->op, inst->type);
    }
}

LirFunction *ptx_select(const LirFunction *fn) {
    PtxSelector s = {.old = fn, .uses = lir_count_uses(fn)};
    ptx_find_origins(&s);
    ptx_find_writes(&s);
    ptx_plan_accesses(&s);
    return lir_rebuild(fn, select_instruction, &s);
}
