// Assigning registers, in one walk forward over the blocks.
//
// A value lies in one register at a time, or in none. An instruction fetches the operands that lie in none, releases
// those that it is the last to use, and takes a register for its result. When a class is full, the value whose next use
// is furthest gives way. A value prefers the register of the parameter that it becomes, so accumulators never move.
#include "lir/regalloc/assigner.h"

static void add_step(Assigner *a, AllocatedStep step) { array_push(a->out.fn->arena, &a->out.steps, step); }

static void move_to(Assigner *a, LirValue value, ValuePlace to) {
    add_step(a, (AllocatedStep){value, to, source_of(a, value)});
    release(a, value);
    hold(a, value, to);
}

static bool dies_here(Assigner *a, LirValue value) {
    bool is_used_later_in_block = *next_use(a, value) <= a->out.live.blocks[a->block].exit;
    return !is_used_later_in_block && !is_live_out_of(&a->out.live, value, a->block);
}

// Instructions

// A locked register is not given up for another operand of the same instruction.
static void lock(Assigner *a, LirValue value) {
    ValuePlace place = source_of(a, value);
    if (is_register(place)) a->locked[class_of_place(place)] |= register_bit(place);
}

static void unlock_all(Assigner *a) { memset(a->locked, 0, sizeof a->locked); }

static ValuePlace fetch(Assigner *a, LirValue value, RegisterSet allowed) {
    ValuePlace from = source_of(a, value);
    bool is_well_placed = is_register(from) && register_bit(from) & allowed;
    if (!is_well_placed) {
        move_to(a, value, find_register(a, value, allowed));
        if (is_register(from)) a->locked[class_of_place(from)] &= ~register_bit(from);
    }
    lock(a, value);
    return source_of(a, value);
}

// Of two operands that commute, the result should overwrite one that dies, and best one that lies at its goal.
static void swap_if_better(Assigner *a, LirValue value, LirValue *args) {
    if (!dies_here(a, args[1])) return;
    bool second_is_at_goal =
        is_in_register(a, args[1]) && favourite_set(a, value) == register_bit(a->registers[args[1]]);
    if (dies_here(a, args[0]) && !second_is_at_goal) return;
    LirValue first = args[0];
    args[0] = args[1];
    args[1] = first;
}

// The register of a tied result, with its first operand in it. If that lives on, it is a copy.
static ValuePlace overwritable_operand(Assigner *a, LirValue value, const LirInst *inst) {
    LirValue first = inst->args[0];
    ValuePlace from = source_of(a, first);
    if (is_register(from) && dies_here(a, first)) return from;

    // The operand itself may be the one to give up its register, and then no copy is needed.
    unlock_all(a);
    for (int i = 1; i < inst->count; i++) lock(a, inst->args[i]);
    ValuePlace to = find_register(a, value, ALL_REGISTERS);
    if (to == from) return to;
    add_step(a, (AllocatedStep){first, to, is_made_for_free(a->out.fn, first) ? OUT_OF_REGISTERS : from});
    return to;
}

static void release_dying_operands(Assigner *a, const LirInst *inst) {
    for (int i = 0; i < inst->count; i++)
        if (dies_here(a, inst->args[i])) release(a, inst->args[i]);
}

static void assign_instruction(Assigner *a, LirValue value) {
    const LirFunction *fn = a->out.fn;
    const LirInst *inst = lir_inst(fn, value);
    int flags = lir_op_info(fn, inst->op).flags;
    Constraint constraint = a->out.machine->constraint(inst);
    assert(inst->count <= MAX_REGISTER_OPERANDS);
    if (constraint.is_tied && constraint.commutes) swap_if_better(a, value, inst->args);

    // The last operand is fetched first, as it may have the fewest choices.
    AllocatedStep step = {value, NOWHERE, NOWHERE};
    int last = inst->count - 1;
    int first = constraint.is_tied ? 1 : 0;
    for (int i = 0; i <= last; i++) lock(a, inst->args[i]);
    for (int i = last; i >= first; i--)
        step.operands[i] = (uint8_t)fetch(a, inst->args[i], i == last ? constraint.last_operand : ALL_REGISTERS);
    if (constraint.is_tied) {
        step.to = overwritable_operand(a, value, inst);
        step.operands[0] = (uint8_t)step.to;
    }
    unlock_all(a);

    bool is_exit = value == current_block(a)->exit; // its edges may still need them
    if (!is_exit) release_dying_operands(a, inst);
    bool is_store = (flags & (LIR_READS | LIR_WRITES)) == LIR_WRITES;
    bool has_result = inst->type.form != FORM_NONE && !is_store;
    if (has_result) {
        if (!constraint.is_tied) step.to = find_register(a, value, ALL_REGISTERS);
        define(a, value, step.to);
    }
    add_step(a, step);
}

// Inline assembly

// The user's constraints and clobbers can leave no register at all.
static void require_choice(const Assigner *a, const LirInst *inst, RegisterClass class, RegisterSet allowed) {
    if (allowed & allocatable(a->out.machine, class) & ~a->locked[class]) return;
    diag_fail(a->out.fn->arena->diag, inst->loc, "this assembly's constraints and clobbers leave too few registers");
}

// They stay locked, so that no operand or result gets one.
static void vacate(Assigner *a, RegisterClass class, RegisterSet clobbers) {
    a->locked[class] = clobbers;
    for_each_register (number, clobbers & a->held[class]) {
        LirValue value = a->holders[register_place(class, number)];
        RegisterSet spare = free_registers(a, class) & ~clobbers;
        if (spare && !is_remade(&a->out.live, value))
            move_to(a, value, best_register(a, value, spare));
        else
            evict(a, value);
    }
}

// A value that is several operands has one register, which suits them all.
static ValuePlace fetch_for_assembly(Assigner *a, const LirInst *inst, LirValue value) {
    RegisterSet allowed = ALL_REGISTERS;
    for (int i = 0; i < inst->count; i++)
        if (inst->args[i] == value) allowed &= inst->assembly->operands[i]->registers;
    bool is_well_placed = is_in_register(a, value) && allowed & register_bit(source_of(a, value));
    if (!is_well_placed) require_choice(a, inst, class_of(a->out.fn, value), allowed);
    return fetch(a, value, allowed);
}

static ValuePlace assembly_result(Assigner *a, LirValue value, const LirInst *inst) {
    require_choice(a, inst, class_of(a->out.fn, value), inst->assembly->result->registers);
    return find_register(a, value, inst->assembly->result->registers);
}

// As overwritable_operand, but the text may write the result long before its end, so no other operand shares it.
static ValuePlace tied_assembly_result(Assigner *a, LirValue value, const LirInst *inst) {
    LirValue first = inst->args[0];
    bool is_needed = !dies_here(a, first);
    for (int i = 1; i < inst->count; i++) is_needed |= inst->args[i] == first;
    if (!is_needed) return fetch_for_assembly(a, inst, first);

    ValuePlace from = source_of(a, first);
    ValuePlace to = assembly_result(a, value, inst);
    if (to != from) add_step(a, (AllocatedStep){first, to, source_of(a, first)});
    return to;
}

static void assign_assembly(Assigner *a, LirValue value) {
    const LirInst *inst = lir_inst(a->out.fn, value);
    const LirAssembly *assembly = inst->assembly;
    for (int c = 0; c < CLASS_COUNT; c++) vacate(a, c, assembly->clobbers[c]);

    // What has the fewest choices chooses first.
    AllocatedStep step = {value, NOWHERE, NOWHERE};
    bool needs_result_now = assembly->is_tied || assembly->writes_early;
    for (int choices = 1; choices <= CLASS_SIZE; choices++) {
        for (int i = assembly->is_tied ? 1 : 0; i < inst->count; i++)
            if (set_size(assembly->operands[i]->registers) == choices)
                step.operands[i] = (uint8_t)fetch_for_assembly(a, inst, inst->args[i]);
        if (!needs_result_now || set_size(assembly->result->registers) != choices) continue;
        step.to = assembly->is_tied ? tied_assembly_result(a, value, inst) : assembly_result(a, value, inst);
        a->locked[class_of_place(step.to)] |= register_bit(step.to);
    }
    if (assembly->is_tied) step.operands[0] = (uint8_t)step.to;

    memcpy(a->locked, assembly->clobbers, sizeof a->locked);
    release_dying_operands(a, inst);
    if (assembly->result && step.to == NOWHERE) step.to = assembly_result(a, value, inst);
    if (assembly->result) define(a, value, step.to);
    unlock_all(a);
    add_step(a, step);
}

// Calls

// What lives on after a call goes to a preserved register, or else is evicted.
static void clear_for_call(Assigner *a, RegisterClass class) {
    RegisterSet preserved = a->out.machine->files[class].preserved;
    RegisterSet spare = preserved & free_registers(a, class);
    for_each_register (number, a->held[class]) {
        ValuePlace place = register_place(class, number);
        LirValue value = a->holders[place];
        if (dies_here(a, value)) {
            release(a, value);
        } else if (can_outlive_calls(a, value) && preserved & register_bit(number)) {
            move_to(a, value, place); // which tells the other moves that this register is taken
        } else if (can_outlive_calls(a, value) && spare && !a->out.is_spilled[value]) {
            move_to(a, value, register_place(class, lowest_in(spare)));
            spare &= spare - 1;
        } else {
            evict(a, value);
        }
    }
}

// A result that must outlive the next call too makes way at once for that call's arguments.
static void preserve_result(Assigner *a, LirValue value) {
    RegisterClass class = class_of(a->out.fn, value);
    RegisterSet spare = a->out.machine->files[class].preserved & free_registers(a, class);
    if (life_of(a, value)->end > *a->next_call && can_outlive_calls(a, value) && spare)
        move_to(a, value, best_register(a, value, spare));
}

static void assign_call_or_return(Assigner *a, LirValue value) {
    const LirFunction *fn = a->out.fn;
    const LirInst *inst = lir_inst(fn, value);
    StepRange handover = {a->out.steps.count};
    int taken[CLASS_COUNT] = {0};
    for (int i = 0; i < inst->count; i++) {
        LirValue argument = inst->args[i];
        add_step(a, (AllocatedStep){argument, next_argument_place(fn, argument, taken), source_of(a, argument)});
    }
    for (int c = 0; c < CLASS_COUNT; c++) clear_for_call(a, c);
    handover.end = a->out.steps.count;
    if (handover.end > handover.first) array_push(fn->arena, &a->out.handovers, handover);

    ValuePlace result = NOWHERE;
    if (inst->op == LIR_CALL && inst->type.form != FORM_NONE) {
        result = register_place(class_of(fn, value), 0);
        define(a, value, result);
    }
    add_step(a, (AllocatedStep){value, result, NOWHERE});
    if (*a->next_call == a->position) a->next_call++;
    if (result != NOWHERE) preserve_result(a, value);
}

// The walk

static void assign_block(Assigner *a) {
    const LirBlock *block = current_block(a);
    a->position = a->out.live.blocks[a->block].start;
    enter_block(a);

    int first = a->out.steps.count;
    for (int i = 0; i <= block->insts.count; i++) {
        LirValue value = inst_or_exit(block, i);
        int op = lir_inst(a->out.fn, value)->op;
        a->position++;
        if (op == LIR_CALL || op == LIR_RETURN)
            assign_call_or_return(a, value);
        else if (lir_is_assembly(op))
            assign_assembly(a, value);
        else if (value == block->exit || !is_remade(&a->out.live, value))
            assign_instruction(a, value);
    }
    a->out.blocks[a->block].body = (StepRange){first, a->out.steps.count};
    leave_block(a);
}

static int8_t *all_nowhere(const LirFunction *fn) {
    return memset(arena_take(fn->arena, (size_t)fn->insts.count), NOWHERE, (size_t)fn->insts.count);
}

Assignment lir_assign(const LirFunction *fn, const LirMachine *machine, const Liveness *live) {
    Arena *arena = fn->arena;
    Assigner a = {.out = {fn, machine, *live}, .next_call = live->calls.at};
    a.out.blocks = NEW_ARRAY(arena, BlockAssignment, fn->blocks.count);
    a.out.homes = NEW_ARRAY(arena, ValuePlace, fn->insts.count);
    a.out.is_spilled = NEW_ARRAY(arena, bool, fn->insts.count);
    a.cursors = NEW_ARRAY(arena, int, fn->insts.count);
    a.registers = all_nowhere(fn);
    a.favourites = all_nowhere(fn);
    a.wanted_by = NEW_ARRAY(arena, int, fn->insts.count);
    a.carried = arena_zeroed(arena, size_of_many(fn->blocks.count, sizeof *a.carried));
    array_reserve(arena, &a.out.steps, live->position_count + live->position_count / 4);

    for (a.block = 0; a.block < fn->blocks.count; a.block++) assign_block(&a);
    return a.out;
}
