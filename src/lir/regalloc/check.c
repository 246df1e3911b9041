// The allocator's checker, for tests. It follows which value each place holds, forgets what two paths disagree on,
// and goes round until nothing changes. It takes nothing from liveness, so a fault there shows too.
#include "lir/regalloc/allocation.h"

typedef struct {
    const LirFunction *fn;
    const Machine *machine;
    const Allocation *allocation;
    int place_count;
    LirValue **entries; // what each block starts with; NULL until it has been reached
    bool changed;
} Checker;

static bool fits_slot(const Checker *c, LirValue value, Place slot) {
    LirForm form = lir_type(c->fn, value).form, room = c->allocation->slots.at[slot - FIRST_SLOT];
    return form <= room && (form == FORM_PREDICATE) == (room == FORM_PREDICATE);
}

static void replay_call(const Checker *c, const LirInst *inst, LirValue *state) {
    int taken[CLASS_COUNT] = {0};
    for (int i = 0; i < inst->count; i++) {
        Place place = next_argument_place(c->fn, inst->args[i], taken);
        assert(state[place] == inst->args[i]);
    }
    for (Place place = 0; place < FIRST_SLOT; place++) {
        bool is_preserved = c->machine->files[place / CLASS_SIZE].preserved & register_bit(place);
        if (!is_preserved || lir_type(c->fn, state[place]).form != FORM_SCALAR) state[place] = 0;
    }
}

static void replay_instruction(const Checker *c, Step step, LirValue *state) {
    const LirInst *inst = lir_inst(c->fn, step.value);
    if (inst->op == LIR_CALL || inst->op == LIR_RETURN) {
        replay_call(c, inst, state);
    } else if (inst->count) {
        Constraint constraint = c->machine->constraint(inst);
        for (int i = 0; i < inst->count; i++) assert(state[step.operands[i]] == inst->args[i]);
        assert(constraint.last_operand & register_bit(step.operands[inst->count - 1]));
        assert(!constraint.is_tied || step.to == step.operands[0]);
    }
    if (step.to == NOWHERE) return;
    assert(is_register(step.to) && step.to / CLASS_SIZE == (int)class_of(c->fn, step.value));
    state[step.to] = step.value;
}

// A vector that a scalar parameter's slot cuts short is whole enough for that parameter, but for nothing else.
static void replay(const Checker *c, StepRange range, LirValue *state, bool may_cut_short) {
    for (int i = range.first; i < range.end; i++) {
        Step step = c->allocation->steps.at[i];
        if (step.from == NOWHERE) {
            replay_instruction(c, step, state);
            continue;
        }
        assert(is_register(step.to) || is_register(step.from));
        assert(is_register(step.to) || may_cut_short || fits_slot(c, step.value, step.to));
        state[step.to] = state[step.from];
    }
}

static void follow_edge(Checker *c, const LirEdge *edge, LirValue *state) {
    const LirList *params = &c->fn->blocks.at[edge->target].params;
    const Place *homes = c->allocation->homes;
    for (int i = 0; i < params->count; i++) {
        if (homes[params->at[i]] == NOWHERE) continue;
        assert(state[homes[params->at[i]]] == edge->args.at[i]);
        state[homes[params->at[i]]] = params->at[i];
    }
    LirValue *entry = c->entries[edge->target];
    if (!entry) c->entries[edge->target] = COPY_ARRAY(c->fn->arena, LirValue, state, c->place_count);
    for (Place place = 0; entry && place < c->place_count; place++) {
        if (!entry[place] || entry[place] == state[place]) continue;
        entry[place] = 0;
        c->changed = true;
    }
}

// Each instruction runs once and in its order, unless it has no operands and so may run anywhere.
static void check_order(const Checker *c, const LirBlock *block, StepRange body) {
    int at = body.first;
    for (int i = 0; i <= block->insts.count; i++) {
        LirValue value = i < block->insts.count ? block->insts.at[i] : block->exit;
        const LirInst *inst = lir_inst(c->fn, value);
        if (!inst->count && !(lir_op_info(c->fn, inst->op).flags & LIR_FENCE)) continue;
        for (; c->allocation->steps.at[at].value != value; at++) assert(at + 1 < body.end);
        assert(c->allocation->steps.at[at].from == NOWHERE);
    }
    assert(at + 1 == body.end);
}

void lir_check_allocation(const LirFunction *fn, const Machine *machine, const Allocation *allocation) {
    ArenaMark mark = arena_mark(fn->arena);
    int place_count = FIRST_SLOT + allocation->slots.count, taken[CLASS_COUNT] = {0};
    Checker c = {fn, machine, allocation, place_count, NEW_ARRAY(fn->arena, LirValue *, fn->blocks.count), true};
    c.entries[0] = NEW_ARRAY(fn->arena, LirValue, place_count);
    for (int i = 0; i < fn->blocks.at[0].params.count; i++) {
        LirValue param = fn->blocks.at[0].params.at[i];
        RegisterClass class = class_of(fn, param);
        if (taken[class] < machine->files[class].arguments) c.entries[0][register_place(class, taken[class]++)] = param;
    }

    size_t size = (size_t)place_count * sizeof(LirValue);
    LirValue *state = arena_take(fn->arena, size), *on_edge = arena_take(fn->arena, size);
    while (c.changed) {
        c.changed = false;
        for (int b = 0; b < fn->blocks.count; b++) {
            const LirBlock *block = &fn->blocks.at[b];
            check_order(&c, block, allocation->blocks[b].body);
            replay(&c, allocation->blocks[b].body, memcpy(state, c.entries[b], size), false);
            for (int e = 0; e < block->edge_count; e++) {
                replay(&c, allocation->blocks[b].edges[e], memcpy(on_edge, state, size), true);
                follow_edge(&c, &block->edges[e], on_edge);
            }
        }
    }
    arena_release(fn->arena, mark);
}
