// Tidying the branches of a list of machine instructions. Each step is one walk over it.
//
//        b.ge  1                   b.lt  3
//        b     2                   add x0, x0, #1
//   1:   add x0, x0, #1       3:   ret
//        b     3
//   2:   b     3
//   3:   ret
#include "aarch64/code/code.h"

enum { MAX_JUMPS_FOLLOWED = 64 }; // a bound on compile time, which also ends an endless loop of jumps

static bool is_conditional(const A64Inst *inst) {
    return inst->op == A64_B_COND || inst->op == A64_CBZ || inst->op == A64_TBZ;
}

static bool has_target(const A64Inst *inst) { return inst->op == A64_B || is_conditional(inst); }

// For each label, the position of the first entry after it that is no label.
static int *find_destinations(const A64Code *code) {
    int *destinations = NEW_ARRAY(code->fn->arena, int, code->label_count);
    int next = code->insts.count;
    for (int i = code->insts.count - 1; i >= 0; i--) {
        if (code->insts.at[i].op == A64_LABEL)
            destinations[code->insts.at[i].label] = next;
        else
            next = i;
    }
    return destinations;
}

// A branch to a jump goes where that does. Of several labels in a row, the last is used.
static void skip_jumps(A64Code *code) {
    A64Inst *insts = code->insts.at;
    const int *destinations = find_destinations(code);
    for (A64Inst *inst = insts; inst < insts + code->insts.count; inst++) {
        if (!has_target(inst)) continue;
        const A64Inst *destination = &insts[destinations[inst->label]];
        for (int n = 0; n < MAX_JUMPS_FOLLOWED && destination->op == A64_B; n++)
            destination = &insts[destinations[destination->label]];
        inst->label = destination[-1].label;
    }
}

static void return_at_once(A64Code *code) {
    A64Inst *insts = code->insts.at;
    const int *destinations = find_destinations(code);
    for (A64Inst *inst = insts; inst < insts + code->insts.count; inst++)
        if (inst->op == A64_B && insts[destinations[inst->label]].op == A64_RET) inst->op = A64_RET;
}

// Drops the labels that no branch uses, and then what cannot be reached. What an unwinder is told always stays.
static void drop_unreachable(A64Code *code) {
    A64Inst *insts = code->insts.at;
    int *uses = NEW_ARRAY(code->fn->arena, int, code->label_count);
    for (int i = 0; i < code->insts.count; i++)
        if (has_target(&insts[i])) uses[insts[i].label]++;

    int kept = 0;
    bool is_reached = true;
    for (int i = 0; i < code->insts.count; i++) {
        const A64Inst *inst = &insts[i];
        if (inst->op == A64_LABEL) {
            if (!uses[inst->label]) continue;
            is_reached = true;
        } else if (!is_reached && a64_row(inst->op)->work != WORK_NONE) {
            if (has_target(inst)) uses[inst->label]--;
            continue;
        }
        if (a64_traits(inst->op) & NEVER_GOES_ON) is_reached = false;
        insts[kept++] = *inst;
    }
    code->insts.count = kept;
}

// Whether an entry is one of the labels that start at `next`.
static bool is_next(const A64Inst *next, const A64Inst *end, int label) {
    for (int n = 0; n < MAX_JUMPS_FOLLOWED && next < end && next->op == A64_LABEL; n++, next++)
        if (next->label == label) return true;
    return false;
}

// A branch to the next instruction goes away. One that only skips a jump takes the jump's place, turned round.
static void fall_through(A64Code *code) {
    A64Inst *end = code->insts.at + code->insts.count;
    A64Inst *kept = end; // the list is packed towards its end
    for (int i = code->insts.count - 1; i >= 0; i--) {
        A64Inst inst = code->insts.at[i];
        if (has_target(&inst) && is_next(kept, end, inst.label)) continue;
        bool skips_jump = is_conditional(&inst) && kept->op == A64_B && is_next(kept + 1, end, inst.label);
        if (skips_jump) {
            inst.high = opposite_condition(inst.high);
            inst.label = kept->label;
            kept++;
        }
        *--kept = inst;
    }
    code->insts.count = (int)(end - kept);
    memmove(code->insts.at, kept, (size_t)code->insts.count * sizeof *kept);
}

// How many entries of the list a conditional branch can pass. Any of those may yet become two instructions.
static int reach_of(A64Op op) {
    int bytes = op == A64_TBZ ? 1 << 15 : 1 << 20;
    return bytes / 8 - 1;
}

// A branch that might not reach its label skips a jump instead, which reaches 128 MiB.
static void lengthen_far_branches(A64Code *code) {
    if (code->insts.count < reach_of(A64_TBZ)) return;
    const int *destinations = find_destinations(code);
    const A64Inst *old = code->insts.at;
    int count = code->insts.count;
    memset(&code->insts, 0, sizeof code->insts);
    array_reserve(code->fn->arena, &code->insts, count);

    for (int i = 0; i < count; i++) {
        A64Inst inst = old[i];
        code->loc = inst.loc;
        int distance = is_conditional(&inst) ? destinations[inst.label] - i : 0;
        if (max64(distance, -distance) < reach_of(inst.op)) {
            add_inst(code, inst);
            continue;
        }
        inst.high = opposite_condition(inst.high);
        inst.label = new_label(code);
        add_inst(code, inst);
        add_jump(code, old[i].label);
        add_label(code, inst.label);
    }
}

void a64_tidy_branches(A64Code *code) {
    if (code->fn->blocks.count == 1) return;
    skip_jumps(code);
    drop_unreachable(code);
    fall_through(code);
    return_at_once(code);
    drop_unreachable(code);
    lengthen_far_branches(code);
}
