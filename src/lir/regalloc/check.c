// The allocator's checker, for tests. It follows which value each place holds, forgets what two paths disagree on,
// and goes round until nothing changes. It takes nothing from liveness, so a fault there shows too.
#include "lir/regalloc/allocation.h"

typedef struct {
    const LirFunction *fn;
    const LirMachine *machine;
    const RegisterAllocation *allocation;
    int place_count;
    LirValue **entries; // what each block starts with; NULL until it has been reached
    bool changed;
} AllocationChecker;

static bool fits_slot(const AllocationChecker *c, LirValue value, ValuePlace slot) {
    LirForm form = lir_type(c->fn, value).form;
    LirForm room = c->allocation->slots.at[slot - FIRST_SLOT];
    if (form == FORM_PREDICATE || room == FORM_PREDICATE) return form == room;
    return form <= room; // a scalar, a vector, a scalable register
}

static void replay_call(const AllocationChecker *c, const LirInst *inst, LirValue *state) {
    int taken[CLASS_COUNT] = {0};
    for (int i = 0; i < inst->count; i++) {
        ValuePlace place = next_argument_place(c->fn, inst->args[i], taken);
        assert(state[place] == inst->args[i]);
    }
    for (ValuePlace place = 0; place < FIRST_SLOT; place++) {
        bool is_preserved = c->machine->files[class_of_place(place)].preserved & register_bit(place);
        if (!is_preserved || lir_type(c->fn, state[place]).form != FORM_SCALAR) state[place] = 0;
    }
}

static void replay_assembly(const LirInst *inst, AllocatedStep step, LirValue *state) {
    const LirAssembly *assembly = inst->assembly;
    for (int c = 0; c < CLASS_COUNT; c++)
        for_each_register (number, assembly->clobbers[c]) {
            state[register_place(c, number)] = 0;
            assert(step.to != register_place(c, number));
        }
    for (int i = 0; i < inst->count; i++) {
        assert(assembly->operands[i]->registers & register_bit(step.operands[i]));
        assert(!assembly->writes_early || (assembly->is_tied && i == 0) || step.to != step.operands[i]);
    }
    assert(!assembly->result || assembly->result->registers & register_bit(step.to));
}

static void replay_instruction(const AllocationChecker *c, AllocatedStep step, LirValue *state) {
    const LirInst *inst = lir_inst(c->fn, step.value);
    if (lir_is_assembly(inst->op)) replay_assembly(inst, step, state);
    if (inst->op == LIR_CALL || inst->op == LIR_RETURN) {
        replay_call(c, inst, state);
    } else if (inst->count) {
        Constraint constraint = c->machine->constraint(inst);
        for (int i = 0; i < inst->count; i++) assert(state[step.operands[i]] == inst->args[i]);
        assert(constraint.last_operand & register_bit(step.operands[inst->count - 1]));
        assert(!constraint.is_tied || step.to == step.operands[0]);
    }
    if (step.to == NOWHERE) return;
    assert(is_register(step.to) && class_of_place(step.to) == class_of(c->fn, step.value));
    state[step.to] = step.value;
}

// A vector that a scalar parameter's slot cuts short is whole enough for that parameter, but for nothing else.
static void replay(const AllocationChecker *c, StepRange range, LirValue *state, bool may_cut_short) {
    for (int i = range.first; i < range.end; i++) {
        AllocatedStep step = c->allocation->steps.at[i];
        if (step.from == NOWHERE) {
            replay_instruction(c, step, state);
            continue;
        }
        assert(is_register(step.to) || is_register(step.from));
        assert(is_register(step.to) || may_cut_short || fits_slot(c, step.value, step.to));
        state[step.to] = state[step.from];
    }
}

static void follow_edge(AllocationChecker *c, const LirEdge *edge, LirValue *state) {
    const LirList *params = &c->fn->blocks.at[edge->target].params;
    const ValuePlace *homes = c->allocation->homes;
    for (int i = 0; i < params->count; i++) {
        if (homes[params->at[i]] == NOWHERE) continue;
        assert(state[homes[params->at[i]]] == edge->args.at[i]);
        state[homes[params->at[i]]] = params->at[i];
    }
    LirValue *entry = c->entries[edge->target];
    if (!entry) {
        c->entries[edge->target] = COPY_ARRAY(c->fn->arena, LirValue, state, c->place_count);
        return;
    }
    for (ValuePlace place = 0; place < c->place_count; place++) {
        if (!entry[place] || entry[place] == state[place]) continue;
        entry[place] = 0;
        c->changed = true;
    }
}

// Each instruction runs once and in its order, unless it has no operands and so may run anywhere.
static void check_order(const AllocationChecker *c, const LirBlock *block, StepRange body) {
    int at = body.first;
    for (int i = 0; i <= block->insts.count; i++) {
        LirValue value = inst_or_exit(block, i);
        if (can_be_remade(c->fn, lir_inst(c->fn, value))) continue;
        for (; c->allocation->steps.at[at].value != value; at++) assert(at + 1 < body.end);
        assert(c->allocation->steps.at[at].from == NOWHERE);
    }
    assert(at + 1 == body.end);
}

static LirValue *state_at_entry(const AllocationChecker *c) {
    LirValue *state = NEW_ARRAY(c->fn->arena, LirValue, c->place_count);
    const LirList *params = &c->fn->blocks.at[0].params;
    int taken[CLASS_COUNT] = {0};
    for (int i = 0; i < params->count; i++) {
        RegisterClass class = class_of(c->fn, params->at[i]);
        if (taken[class] < c->machine->files[class].arguments)
            state[register_place(class, taken[class]++)] = params->at[i];
    }
    return state;
}

static void check_block(AllocationChecker *c, int number, LirValue *state, LirValue *on_edge) {
    const LirBlock *block = &c->fn->blocks.at[number];
    const BlockSteps *steps = &c->allocation->blocks[number];
    size_t size = (size_t)c->place_count * sizeof *state;
    check_order(c, block, steps->body);
    memcpy(state, c->entries[number], size);
    replay(c, steps->body, state, false);
    for (int e = 0; e < block->edge_count; e++) {
        memcpy(on_edge, state, size);
        replay(c, steps->edges[e], on_edge, true);
        follow_edge(c, &block->edges[e], on_edge);
    }
}

void lir_check_allocation(const LirFunction *fn, const LirMachine *machine, const RegisterAllocation *allocation) {
    ArenaMark mark = arena_mark(fn->arena);
    AllocationChecker c = {fn, machine, allocation, .place_count = FIRST_SLOT + allocation->slots.count};
    c.entries = NEW_ARRAY(fn->arena, LirValue *, fn->blocks.count);
    c.entries[0] = state_at_entry(&c);

    LirValue *state = NEW_ARRAY(fn->arena, LirValue, c.place_count);
    LirValue *on_edge = NEW_ARRAY(fn->arena, LirValue, c.place_count);
    do {
        c.changed = false;
        for (int b = 0; b < fn->blocks.count; b++) check_block(&c, b, state, on_edge);
    } while (c.changed);
    arena_release(fn->arena, mark);
}
