// Selection: the walk over a function, integer scalars, conditions, and the instructions that PTX has as they are.
#include "ptx/select/select.h"
#include "dialect/enums.h"

LirValue ptx_emit(Selector *s, LirInst inst) {
    inst.op = (uint16_t)ptx_opcode(inst.op);
    return lir_emit(&s->rebuild->builder, inst);
}

LirValue ptx_word(Selector *s, uint32_t bits) { return lir_constant(&s->rebuild->builder, LIR_I32, bits); }

LirValue ptx_register(Selector *s, LirValue value) {
    const LirInst *inst = new_inst(s, value);
    if (inst->block != NO_BLOCK) return value;
    return ptx_emit(s, (LirInst){PTX_MOVE, is_wide(inst->type) ? LIR_I64 : LIR_I32, LIR_ARGS(value)});
}

LirValue ptx_word_op_on(Selector *s, int op, const LirValue pair[2]) {
    return ptx_emit(s, (LirInst){(uint16_t)op, LIR_I32, LIR_ARGS(pair[0], pair[1])});
}

LirValue ptx_lop3(Selector *s, int table, LirValue a, LirValue b, LirValue c) {
    return ptx_emit(s, (LirInst){PTX_LOP3, LIR_I32, LIR_ARGS(a, b, c), .imm = table & 0xff});
}

// The instruction under its own opcode in PTX, with this result.
static LirValue select_as_it_is(Selector *s, const LirInst *inst, int op, LirType type) {
    LirInst selected = *inst;
    selected.op = (uint16_t)op;
    selected.type = type;
    selected.args = NEW_ARRAY(s->old->arena, LirValue, inst->count);
    for (int i = 0; i < inst->count; i++) {
        LirValue operand = ptx_operand(s, inst, i);
        selected.args[i] = is_half(inst->from) ? ptx_register(s, operand) : operand;
    }
    return ptx_emit(s, selected);
}

// The operand of a new value that this instruction made, or 0.
static LirValue operand_of(const Selector *s, LirValue value, int op) {
    const LirInst *inst = new_inst(s, value);
    return ptx_op(inst) == op ? inst->args[0] : 0;
}

static LirValue from_predicate(Selector *s, LirValue predicate) {
    return ptx_emit(s, (LirInst){PTX_FROM_PREDICATE, LIR_I32, LIR_ARGS(predicate)});
}

static LirValue to_predicate(Selector *s, LirValue condition) {
    LirValue predicate = operand_of(s, condition, PTX_FROM_PREDICATE);
    if (predicate) return predicate;
    return ptx_emit(s,
                    (LirInst){PTX_SETP, PTX_PREDICATE, LANE_I32, LIR_ARGS(condition, ptx_word(s, 0)), .imm = LIR_NE});
}

// Logic on conditions stays in predicates.
static LirValue select_logic(Selector *s, const LirInst *inst) {
    LirValue a = operand_of(s, ptx_operand(s, inst, 0), PTX_FROM_PREDICATE);
    LirValue b = operand_of(s, ptx_operand(s, inst, 1), PTX_FROM_PREDICATE);
    uint16_t op = (uint16_t)(PTX_PREDICATE_AND + inst->op - LIR_AND);
    if (a && b) return from_predicate(s, ptx_emit(s, (LirInst){op, PTX_PREDICATE, LIR_ARGS(a, b)}));
    uint64_t constant;
    if (a && inst->op == LIR_XOR && lir_constant_lane(s->old, inst->args[1], 32, &constant) && constant == 1)
        return from_predicate(s, ptx_emit(s, (LirInst){PTX_PREDICATE_NOT, PTX_PREDICATE, LIR_ARGS(a)}));
    return select_as_it_is(s, inst, inst->op, inst->type);
}

static LirValue select_choice(Selector *s, const LirInst *inst) {
    LirValue condition = ptx_operand(s, inst, 0), yes = ptx_operand(s, inst, 1), no = ptx_operand(s, inst, 2);
    if (inst->type.form == FORM_VECTOR) return ptx_lop3(s, LOP_CHOICE, condition, yes, no);
    LirType type = is_wide(inst->type) ? LIR_I64 : LIR_I32;
    return ptx_emit(s, (LirInst){LIR_SELECT, type, LIR_ARGS(to_predicate(s, condition), yes, no)});
}

// The 32 bits that a wide value is the extension of, or 0.
static LirValue before_extension(Selector *s, LirValue value, PtxOp extension) {
    const LirInst *inst = new_inst(s, value);
    if (inst->op != LIR_CONST) return operand_of(s, value, (int)extension);
    bool fits = inst->imm == (extension == PTX_SIGN_EXTEND ? (int64_t)(int32_t)inst->imm : (uint32_t)inst->imm);
    return fits ? ptx_word(s, (uint32_t)inst->imm) : 0;
}

// A wide product of two words, or 0. It is one machine instruction, the addition of a pointer included; a product of
// 64 bits is three more.
static LirValue wide_product(Selector *s, LirValue a, LirValue b) {
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        PtxOp extension = is_signed ? PTX_SIGN_EXTEND : PTX_ZERO_EXTEND;
        LirValue x = before_extension(s, a, extension), y = before_extension(s, b, extension);
        uint16_t op = is_signed ? PTX_MUL_WIDE_SIGNED : PTX_MUL_WIDE_UNSIGNED;
        if (x && y) return ptx_emit(s, (LirInst){op, LIR_I64, LIR_ARGS(x, y)});
    }
    return 0;
}

// The constant that an old instruction multiplies by, also as a shift; or 0.
static uint64_t constant_factor(const Selector *s, const LirInst *inst) {
    uint64_t number;
    bool scales = (inst->op == LIR_MUL || inst->op == LIR_SHL) && is_wide(inst->type);
    if (!scales || !lir_constant_lane(s->old, inst->args[1], 64, &number)) return 0;
    return inst->op == LIR_MUL ? number : 1ULL << number % 64;
}

// An index is often scaled twice, and ptxas joins only one scaling with the addition of a pointer.
static LirValue select_scaling(Selector *s, const LirInst *inst) {
    uint64_t factor = constant_factor(s, inst), inner = constant_factor(s, old_inst(s, inst->args[0]));
    if (inner) inst = old_inst(s, inst->args[0]), factor *= inner;
    LirValue value = ptx_operand(s, inst, 0), by = lir_constant(&s->rebuild->builder, LIR_I64, factor);
    LirValue product = wide_product(s, value, by);
    if (product) return product;
    if (!is_power_of_two(factor)) return ptx_emit(s, (LirInst){LIR_MUL, LIR_I64, LIR_ARGS(value, by)});
    return ptx_emit(s, (LirInst){LIR_SHL, LIR_I64, LIR_ARGS(value, ptx_word(s, (uint32_t)log2_floor(factor)))});
}

// Each address gets a shift of its own, as ptxas does not join one that has two users.
static LirValue select_add(Selector *s, const LirInst *inst) {
    const LirInst *scaled = new_inst(s, ptx_operand(s, inst, 1));
    if (!is_wide(inst->type) || ptx_op(scaled) != LIR_SHL || scaled->block != inst->block)
        return select_as_it_is(s, inst, LIR_ADD, inst->type);
    return ptx_emit(
        s, (LirInst){PTX_ADD_SHIFTED, LIR_I64, LIR_ARGS(ptx_operand(s, inst, 0), scaled->args[0], scaled->args[1])});
}

static LirValue select_multiply(Selector *s, const LirInst *inst) {
    if (!is_wide(inst->type)) return select_as_it_is(s, inst, LIR_MUL, inst->type);
    LirValue first = ptx_operand(s, inst, 0), product = wide_product(s, first, ptx_operand(s, inst, 1));
    return product ? product : select_as_it_is(s, inst, LIR_MUL, inst->type);
}

// The amount has 32 bits, whatever is shifted.
static LirValue select_shift(Selector *s, const LirInst *inst) {
    LirValue value = ptx_operand(s, inst, 0), amount = ptx_word_of(s, ptx_operand(s, inst, 1), 0);
    return ptx_emit(s, (LirInst){inst->op, inst->type, LIR_ARGS(value, amount)});
}

// So has a count of bits.
static LirValue select_count(Selector *s, const LirInst *inst) {
    LirValue count = ptx_emit(s, (LirInst){inst->op, LIR_I32, inst->type.lane, LIR_ARGS(ptx_operand(s, inst, 0))});
    return is_wide(inst->type) ? ptx_emit(s, (LirInst){PTX_ZERO_EXTEND, LIR_I64, LIR_ARGS(count)}) : count;
}

// The first `width` threads of the warp take part. shfl wants the last lane that may be read, or going up, the first.
static LirValue select_warp_shuffle(Selector *s, const LirInst *inst) {
    LirValue width = ptx_operand(s, inst, 2), bound, members;
    uint64_t known;
    if (lir_constant_lane(s->old, inst->args[2], 32, &known)) {
        bound = ptx_word(s, (uint32_t)known - 1);
        members = ptx_word(s, (uint32_t)low_mask((int)min64((int64_t)known, 32)));
    } else {
        bound = ptx_word_op(s, LIR_SUB, width, ptx_word(s, 1));
        members = ptx_word_op(s, LIR_LSHR, ptx_word(s, UINT32_MAX), ptx_word_op(s, LIR_SUB, ptx_word(s, 32), width));
    }
    if (inst->imm == SHUFFLE_UP) bound = ptx_word(s, 0);
    LirValue value = ptx_operand(s, inst, 0), offset = ptx_operand(s, inst, 1);
    return ptx_emit(s, (LirInst){inst->op, inst->type, LIR_ARGS(value, offset, bound, members), .imm = inst->imm});
}

static LirValue select_instruction(LirRebuild *rebuild, LirValue old) {
    Selector *s = rebuild->user;
    s->rebuild = rebuild;
    const LirInst *inst = old_inst(s, old);
    bool is_vector = inst->type.form == FORM_VECTOR;
    if (inst->op >= LIR_ADD && inst->op <= LIR_ASHR && is_vector) return ptx_select_packed(s, inst);
    if (inst->op >= LIR_FADD && inst->op <= LIR_APPROX_TANH) return ptx_select_float(s, inst);
    LirValue dot = ptx_select_dot(s, old);
    if (dot) return dot;
    if (constant_factor(s, inst)) return select_scaling(s, inst);
    switch (inst->op) {
    case LIR_UNDEF:
    case LIR_CONST:
    case LIR_JUMP:
    case LIR_RETURN:
    case LIR_TRAP: return lir_copy(rebuild, old);
    case LIR_BRANCH:
        return lir_emit(&rebuild->builder, (LirInst){LIR_BRANCH, LIR_ARGS(to_predicate(s, ptx_operand(s, inst, 0)))});
    case LIR_LANES: return ptx_select_lanes(s, old);
    case LIR_SFIELD:
    case LIR_UFIELD: return lane_is_float(inst->type.lane) ? ptx_select_conversion(s, inst) : ptx_select_field(s, inst);
    case LIR_ADD: return select_add(s, inst);
    case LIR_MUL: return select_multiply(s, inst);
    case LIR_AND:
    case LIR_OR:
    case LIR_XOR: return select_logic(s, inst);
    case LIR_SHL:
    case LIR_LSHR:
    case LIR_ASHR: return select_shift(s, inst);
    case LIR_CLZ:
    case LIR_POPCOUNT: return select_count(s, inst);
    case LIR_COMPARE:
        if (is_vector) return select_as_it_is(s, inst, LIR_COMPARE, inst->type);
        return from_predicate(s, select_as_it_is(s, inst, PTX_SETP, PTX_PREDICATE));
    case LIR_SELECT: return select_choice(s, inst);
    case LIR_FCONVERT: return ptx_select_fconvert(s, inst);
    case LIR_LOAD:
    case LIR_STORE: return ptx_select_access(s, old);
    case LIR_PREFETCH:
        return ptx_emit(s,
                        (LirInst){LIR_PREFETCH, LIR_ARGS(ptx_register(s, ptx_operand(s, inst, 0))), .imm = inst->imm});
    case LIR_WARP_SHUFFLE: return select_warp_shuffle(s, inst);
    default: return select_as_it_is(s, inst, inst->op, inst->type);
    }
}

LirFunction *ptx_select(const LirFunction *fn) {
    Selector s = {.old = fn, .uses = lir_count_uses(fn)};
    ptx_plan_accesses(&s);
    return lir_rebuild(fn, select_instruction, &s);
}
