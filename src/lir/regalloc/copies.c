// Copies that are better made on purpose than where the allocator would find that it needs them.
//
// A copy is a tied instruction that does nothing. So the allocator moves its operand if that lives on, makes a constant
// in place, and else adds no code at all.
#include "lir/builder.h"
#include "lir/regalloc/schedule.h"

static LirValue new_copy(LirFunction *fn, const LirMachine *machine, int block, LirValue value, Loc loc) {
    LirType type = lir_type(fn, value);
    return lir_new_inst(fn, &(LirInst){machine->copy_op, type, LIR_ARGS(value), .block = block, .loc = loc});
}

// Loops that may run no trip
//
//   guard:  branch before(), after(0)              guard:  %sum = copy 0
//   before: jump loop(0)                                   branch before(), after(%sum)
//   loop:   branch loop(%next), after(%next)       before: jump loop(%sum)
//
// The sum then has its register before the branch, and neither edge needs a move.

// The edge by which a block leads to a loop, straight or by way of one more test; else NULL.
static LirEdge *entry_of_loop(LirFunction *fn, int number) {
    LirBlock *block = &fn->blocks.at[number];
    if (block->predecessors.count != 1 || block->edge_count != 1) return NULL;
    int next = block->edges[0].target;
    if (next <= number) return NULL;
    const LirBlock *test = &fn->blocks.at[next];
    if (test->loop != next && test->predecessors.count == 1 && test->edge_count == 2) next = test->edges[0].target;
    return next > number && fn->blocks.at[next].loop == next ? &block->edges[0] : NULL;
}

// A loop's results are in the order of what it carries. A wrong pair would only cost a move where the loop is skipped.
static void copy_before_guard(LirFunction *fn, const LirMachine *machine, int guard, LirEdge *entry, LirEdge *skip) {
    enum { MAX_PASSED = 8 }; // carried values in a row that are no results: a bound on compile time
    LirList *insts = &fn->blocks.at[guard].insts;
    LirInst branch = *lir_inst(fn, fn->blocks.at[guard].exit);
    LirValue comparison = 0; // which stays next to its branch
    if (machine->constraint(&branch).uses_flags) comparison = array_pop(insts);

    for (int result = 0, next = 0; result < skip->args.count; result++) {
        LirValue first = skip->args.at[result];
        int end = (int)min64(entry->args.count, next + MAX_PASSED);
        int carried = next;
        while (carried < end && entry->args.at[carried] != first) carried++;
        if (carried == end || first == comparison) continue;

        LirValue copy = new_copy(fn, machine, guard, first, branch.loc);
        array_push(fn->arena, insts, copy);
        entry->args.at[carried] = skip->args.at[result] = copy;
        next = carried + 1;
    }
    if (comparison) array_push(fn->arena, insts, comparison);
}

static void copy_before_guards(LirFunction *fn, const LirMachine *machine) {
    for (int b = 0; b < fn->blocks.count; b++) {
        LirBlock *block = &fn->blocks.at[b];
        for (int e = 0; e < 2 && block->edge_count == 2; e++) {
            LirEdge *entry = entry_of_loop(fn, block->edges[e].target);
            if (entry) copy_before_guard(fn, machine, b, entry, &block->edges[1 - e]);
        }
    }
}

// Tied operands
//
// A core that does not reorder would wait for a copy that came just before its use. As an instruction, it is scheduled
// like any other.

static void copy_tied_operands(LirFunction *fn, const LirMachine *machine, int number, LirUses *uses) {
    LirList old = fn->blocks.at[number].insts;
    LirList insts = {0};
    array_reserve(fn->arena, &insts, old.count);
    for (int i = 0; i < old.count; i++) {
        LirInst inst = *lir_inst(fn, old.at[i]);
        for (int a = 0; a < inst.count; a++) uses[inst.args[a]].count--;
        Constraint constraint = machine->constraint(&inst);
        if (constraint.is_tied && !constraint.commutes && inst.op != machine->copy_op) {
            const LirInst *first = lir_inst(fn, inst.args[0]);
            bool is_needed_again = uses[inst.args[0]].count > 0;
            bool is_from_outside_loop = first->block < fn->blocks.at[number].loop;
            if (is_needed_again || is_from_outside_loop || can_be_remade(fn, first)) {
                inst.args[0] = new_copy(fn, machine, number, inst.args[0], inst.loc);
                array_push(fn->arena, &insts, inst.args[0]);
            }
        }
        array_push(fn->arena, &insts, old.at[i]);
    }
    fn->blocks.at[number].insts = insts;
}

void lir_add_copies(LirFunction *fn, const LirMachine *machine) {
    copy_before_guards(fn, machine);
    if (!machine->is_in_order) return;
    LirUses *uses = lir_count_uses(fn); // which then count those that are still to come
    for (int b = 0; b < fn->blocks.count; b++) copy_tied_operands(fn, machine, b, uses);
}
