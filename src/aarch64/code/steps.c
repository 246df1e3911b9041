// From the allocator's steps to machine instructions: the blocks in order, and one epilogue after the last.
//
// The moves of an edge lie beside its branch. Branches are made plainly here, and branches.c then tidies them:
//
//        b.ge  other
//        ...the moves of one edge
//        b     its target
//   other:
//        ...the moves of the other edge
//        b     its target
#include "aarch64/code/frame.h"

typedef struct {
    A64Code *code;
    const LirFunction *fn;
    const RegisterAllocation *allocation;
    A64Frame frame;
    int *literals; // for each value, its place among the literals plus one; NULL until there is one
    int epilogue;  // its label
    bool needs_epilogue;
} A64Expansion;

// An instruction of the target's own, on the step's registers.
static A64Inst on_registers(const LirInst *inst, AllocatedStep step) {
    A64Inst result = {inst->op,           inst->type,      (uint8_t)step.to, (uint8_t)inst->count,
                      .from = inst->from, .imm = inst->imm};
    memcpy(result.operands, step.operands, sizeof result.operands);
    if (a64_traits(inst->op) & (LIR_READS | LIR_WRITES))
        result.access = inst->access;
    else
        result.high = inst->high;
    return result;
}

// A scalar is copied with its whole register.
static void add_copy(A64Expansion *e, AllocatedStep move) {
    LirType type = lir_type(e->fn, move.value);
    if (type.form == FORM_SCALAR) type = lir_is_int_scalar(type) ? LIR_I64 : LIR_TYPE(FORM_VECTOR, LANE_I8);
    add_inst(e->code, (A64Inst){A64_MOV, type, move.to, A64_OPERANDS(move.from)});
}

static void add_literal(A64Expansion *e, LirValue value, ValuePlace to) {
    A64Code *code = e->code;
    if (!e->literals) e->literals = NEW_ARRAY(e->fn->arena, int, e->fn->insts.count);
    if (!e->literals[value]) {
        const LirInst *constant = lir_inst(e->fn, value);
        array_push(e->fn->arena, &code->literals, (A64Literal){(uint64_t)constant->imm, constant->high});
        e->literals[value] = code->literals.count;
    }
    int number = e->literals[value] - 1;
    add_inst(code, (A64Inst){A64_ADRP, LIR_I64, SCRATCH, .imm = number});
    add_inst(code,
             (A64Inst){A64_LDR_LITERAL, LIR_TYPE(FORM_VECTOR, LANE_I8), to, A64_OPERANDS(SCRATCH), .imm = number});
}

static void add_symbol_address(A64Expansion *e, ValuePlace to, const LirSymbol *symbol) {
    bool loads = is_reached_through_table(a64_target_of(e->fn)->platform, symbol);
    add_inst(e->code, (A64Inst){A64_ADRP, LIR_I64, to, .symbol = symbol});
    add_inst(e->code,
             (A64Inst){loads ? A64_LDR_ADDRESS : A64_ADD_IN_PAGE, LIR_I64, to, A64_OPERANDS(to), .symbol = symbol});
}

// The address of a callee that has no name is the last operand, and so follows the arguments.
static ValuePlace callee_register(const LirFunction *fn, const LirInst *call) {
    int general = 0;
    for (int i = 0; i < call->count; i++) general += class_of(fn, call->args[i]) == CLASS_GENERAL;
    return register_place(CLASS_GENERAL, general - 1);
}

// What follows a tail call is never reached, but an unwinder must take it to have the frame.
static void add_tail_call(A64Expansion *e, const LirInst *call) {
    add_inst(e->code, (A64Inst){A64_CFI_REMEMBER});
    add_epilogue(e->code, &e->frame);
    if (call->symbol) {
        add_inst(e->code, (A64Inst){A64_B_SYMBOL, .symbol = call->symbol});
    } else {
        add_general_move(e->code, SCRATCH, callee_register(e->fn, call)); // a landing pad takes a jump from no other
        add_inst(e->code, (A64Inst){A64_BR, A64_OPERANDS(SCRATCH)});
    }
    add_inst(e->code, (A64Inst){A64_CFI_RECALL});
}

static void add_call(A64Expansion *e, const LirInst *call) {
    if (call->imm == CALL_IS_TAIL)
        add_tail_call(e, call);
    else if (call->symbol)
        add_inst(e->code, (A64Inst){A64_BL, .symbol = call->symbol});
    else
        add_inst(e->code, (A64Inst){A64_BLR, A64_OPERANDS(callee_register(e->fn, call))});
}

// It acquires and releases. It becomes instructions only now, since a spill between the two accesses could make the
// second fail for ever.
static void add_compare_swap(A64Code *code, const LirInst *inst, AllocatedStep step) {
    ValuePlace address = step.operands[0];
    ValuePlace expected = step.operands[1];
    ValuePlace wanted = step.operands[2];
    int again = new_label(code);
    int done = new_label(code);
    add_label(code, again);
    add_inst(code, (A64Inst){A64_LDAXR, inst->type, SCRATCH, A64_OPERANDS(address), .access = inst->access});
    add_inst(code, (A64Inst){A64_EOR, inst->type, SECOND_SCRATCH, A64_OPERANDS(SCRATCH, expected)});
    add_inst(code,
             (A64Inst){A64_CBZ, A64_OPERANDS(SECOND_SCRATCH), .from = inst->type.lane, .high = NE, .label = done});
    add_inst(code,
             (A64Inst){A64_STLXR, inst->type, SECOND_SCRATCH, A64_OPERANDS(wanted, address), .access = inst->access});
    add_inst(code, (A64Inst){A64_CBZ, A64_OPERANDS(SECOND_SCRATCH), .from = LANE_I32, .high = NE, .label = again});
    add_label(code, done);
    add_general_move(code, step.to, SCRATCH);
}

static void add_assembly(A64Code *code, const LirInst *inst, AllocatedStep step) {
    A64Inst line = {A64_ASM_LINE, inst->type, (uint8_t)step.to, (uint8_t)inst->count, .imm = step.value};
    memcpy(line.operands, step.operands, sizeof line.operands);
    for (int i = 0; i < inst->assembly->pieces.count; i++) {
        line.line = &inst->assembly->pieces.at[i];
        if (i == 0 || line.line[-1].kind == ASM_END_OF_LINE) add_inst(code, line);
    }
}

// A core can fuse a copy with the SVE instruction that overwrites it, if the copy is spelt `movprfx` and is no other
// operand of that instruction.
static void add_with_prefix(A64Code *code, A64Inst inst) {
    bool can_take_prefix = a64_traits(inst.op) & MERGES && inst.type.form == FORM_SCALABLE;
    bool is_unary = inst.count == 2; // with its predicate
    A64Inst *copy = can_take_prefix && code->insts.count ? &array_last(&code->insts) : NULL;
    bool is_scalable_copy = copy && copy->op == A64_MOV && copy->type.form == FORM_SCALABLE;
    if (is_scalable_copy && copy->to == inst.to) {
        bool is_read_again = memchr(&inst.operands[1], inst.to, inst.count - 1U);
        if (!is_read_again) copy->op = A64_MOVPRFX;
        if (is_unary) inst.operands[0] = copy->operands[0];
    }
    add_inst(code, inst);
}

static void add_instruction(A64Expansion *e, AllocatedStep step) {
    A64Code *code = e->code;
    const LirInst *inst = lir_inst(e->fn, step.value);
    if (!can_be_remade(e->fn, inst)) code->loc = inst->loc; // a constant belongs to the line that needs it
    switch (inst->op) {
    case LIR_UNDEF:
    case A64_COPY: break;
    case LIR_CONST:
        if (!add_constant(code, step.to, inst)) add_literal(e, step.value, step.to);
        break;
    case LIR_SLOT: add_slot_address(code, &e->frame, step.to, (int)inst->imm); break;
    case LIR_ADDRESS: add_symbol_address(e, step.to, inst->symbol); break;
    case LIR_ALLOCA: add_alloca(code, &e->frame, step.to, step.operands[0], inst->imm); break;
    case LIR_CALL: add_call(e, inst); break;
    case LIR_COMPARE_SWAP: add_compare_swap(code, inst, step); break;
    case LIR_ASM:
    case LIR_PURE_ASM: add_assembly(code, inst, step); break;
    case A64_LOAD_ARGUMENT: add_load_argument(code, &e->frame, inst, step.to); break;
    case A64_STORE_ARGUMENT: add_store_argument(code, inst, step.operands[0]); break;
    default: add_with_prefix(code, on_registers(inst, step));
    }
}

static void add_steps(A64Expansion *e, StepRange range) {
    for (int i = range.first; i < range.end; i++) {
        AllocatedStep step = e->allocation->steps.at[i];
        if (step.from == NOWHERE)
            add_instruction(e, step);
        else if (is_register(step.from) && is_register(step.to))
            add_copy(e, step);
        else
            add_spill(e->code, &e->frame, step);
    }
}

static void add_edge(A64Expansion *e, int block, int edge) {
    add_steps(e, e->allocation->blocks[block].edges[edge]);
    add_jump(e->code, e->fn->blocks.at[block].edges[edge].target);
}

// The edge to the next block comes last, so that its jump goes away.
static void add_branch(A64Expansion *e, int block, A64Inst branch) {
    int last = e->fn->blocks.at[block].edges[0].target == block + 1 ? 0 : 1;
    if (last == 1) branch.high = opposite_condition(branch.high);
    branch.label = new_label(e->code);
    add_inst(e->code, branch);
    add_edge(e, block, !last);
    add_label(e->code, branch.label);
    add_edge(e, block, last);
}

static void add_return(A64Expansion *e) {
    if (frame_is_empty(&e->frame) || e->fn->blocks.count == 1) {
        add_epilogue(e->code, &e->frame);
        add_inst(e->code, (A64Inst){A64_RET});
        return;
    }
    add_jump(e->code, e->epilogue);
    e->needs_epilogue = true;
}

static void add_block(A64Expansion *e, int block) {
    StepRange body = e->allocation->blocks[block].body;
    AllocatedStep last = e->allocation->steps.at[--body.end];
    if (block > 0) add_label(e->code, block);
    add_steps(e, body);

    const LirInst *exit = lir_inst(e->fn, last.value);
    e->code->loc = exit->loc;
    switch (exit->op) {
    case LIR_JUMP: add_edge(e, block, 0); break;
    case LIR_TRAP: add_inst(e->code, (A64Inst){A64_BRK}); break;
    case LIR_RETURN: add_return(e); break;
    default: add_branch(e, block, on_registers(exit, last));
    }
}

A64Code a64_make_code(const LirFunction *fn, const RegisterAllocation *allocation) {
    enum { ROOM_FOR_FRAME = 64, ROOM_FOR_EXIT = 4 }; // only to spare the list from growing
    A64Code code = {fn, .label_count = fn->blocks.count, .loc = fn->symbol->loc};
    array_reserve(fn->arena, &code.insts, allocation->steps.count + ROOM_FOR_FRAME + ROOM_FOR_EXIT * fn->blocks.count);
    A64Expansion e = {&code, fn, allocation, lay_out_frame(fn, allocation), .epilogue = new_label(&code)};

    add_prologue(&code, &e.frame);
    for (int block = 0; block < fn->blocks.count; block++) add_block(&e, block);
    if (e.needs_epilogue) {
        add_label(&code, e.epilogue);
        add_epilogue(&code, &e.frame);
        add_inst(&code, (A64Inst){A64_RET});
    }
    return code;
}
