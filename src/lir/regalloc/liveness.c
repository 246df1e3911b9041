// Finding lives, the pressure that they put on registers, and where each value would like to lie.
#include "lir/regalloc/liveness.h"

// Goes through all the uses in order.
typedef struct {
    Liveness *live;
    int position;
    Array(int) loops; // around the position, the outermost first
} UseWalk;
typedef void VisitUse(const UseWalk *walk, Life *life);

static inline void visit_each(const UseWalk *walk, VisitUse *visit, const LirValue *values, int count) {
    for (int i = 0; i < count; i++) visit(walk, &walk->live->lives[values[i]]);
}

// The arguments of an edge are used at the block's exit.
static inline void visit_uses(Liveness *live, VisitUse *visit) {
    const LirFunction *fn = live->fn;
    UseWalk walk = {live};
    for (int b = 0; b < fn->blocks.count; b++) {
        const LirBlock *block = &fn->blocks.at[b];
        while (walk.loops.count && fn->blocks.at[array_last(&walk.loops)].loop_end < b) walk.loops.count--;
        if (block->loop == b) array_push(fn->arena, &walk.loops, b);

        walk.position = live->blocks[b].start;
        for (int i = 0; i <= block->insts.count; i++) {
            const LirInst *inst = lir_inst(fn, inst_or_exit(block, i));
            walk.position++;
            visit_each(&walk, visit, inst->args, inst->count);
        }
        for (int e = 0; e < block->edge_count; e++)
            visit_each(&walk, visit, block->edges[e].args.at, block->edges[e].args.count);
    }
}

// The outermost of the loops around the walk that start after a position, or NO_BLOCK.
static int outermost_loop_after(const UseWalk *walk, int position) {
    int low = 0;
    int high = walk->loops.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (walk->live->blocks[walk->loops.at[middle]].start > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low < walk->loops.count ? walk->loops.at[low] : NO_BLOCK;
}

static void count_use(const UseWalk *walk, Life *life) {
    life->use_count++;
    if (walk->position <= life->end) return;
    int loop = outermost_loop_after(walk, life->start);
    life->end = loop == NO_BLOCK ? walk->position : loop_exit(walk->live, loop);
}

static void record_use(const UseWalk *walk, Life *life) {
    walk->live->uses[life->first_use + life->use_count++] = walk->position;
}

static void find_uses(Liveness *live) {
    visit_uses(live, count_use);
    int total = 0;
    Life *end = live->lives + live->fn->insts.count;
    for (Life *life = live->lives; life < end; life++) {
        life->first_use = total;
        total += life->use_count + 1;
        life->use_count = 0;
    }
    live->uses = NEW_ARRAY(live->fn->arena, int, total);
    visit_uses(live, record_use);
    for (const Life *life = live->lives; life < end; life++) live->uses[life->first_use + life->use_count] = NEVER;
}

static void number_positions(Liveness *live) {
    const LirFunction *fn = live->fn;
    int position = 0;
    for (int v = 0; v < fn->insts.count; v++) live->lives[v].start = EVERYWHERE;
    for (int b = 0; b < fn->blocks.count; b++) {
        const LirBlock *block = &fn->blocks.at[b];
        live->blocks[b].start = position;
        for (int i = 0; i < block->params.count; i++) live->lives[block->params.at[i]].start = position;
        for (int i = 0; i < block->insts.count; i++) {
            const LirInst *inst = lir_inst(fn, block->insts.at[i]);
            position++;
            if (!can_be_remade(fn, inst)) live->lives[block->insts.at[i]].start = position;
            bool is_outlived = inst->op == LIR_CALL && lir_inst(fn, block->exit)->op != LIR_TRAP;
            if (is_outlived) array_push(fn->arena, &live->calls, position);
        }
        live->blocks[b].exit = ++position;
        position++;
    }
    array_push(fn->arena, &live->calls, NEVER);
    live->position_count = position;
}

static void raise_peaks(int *peaks, const int *counts) {
    for (int c = 0; c < CLASS_COUNT; c++) peaks[c] = (int)max64(peaks[c], counts[c]);
}

// A result may take the register of an operand that dies, so a life does not count at its last position.
static void find_pressure(Liveness *live) {
    const LirFunction *fn = live->fn;
    ArenaMark mark = arena_mark(fn->arena);
    int(*change)[CLASS_COUNT] = arena_zeroed(fn->arena, size_of_many(live->position_count, sizeof *change));
    for (int v = 0; v < fn->insts.count; v++) {
        if (is_remade(live, v) || !live->lives[v].end) continue;
        change[live->lives[v].start][class_of(fn, v)]++;
        change[live->lives[v].end][class_of(fn, v)]--;
    }
    int counts[CLASS_COUNT] = {0};
    for (BlockLife *block = live->blocks; block < live->blocks + fn->blocks.count; block++) {
        memcpy(block->entering, counts, sizeof counts);
        for (int position = block->start; position <= block->exit; position++) {
            for (int c = 0; c < CLASS_COUNT; c++) counts[c] += change[position][c];
            raise_peaks(block->peak, counts);
        }
    }
    arena_release(fn->arena, mark);
}

// Backwards, so that a loop's peak is whole when the loop around it takes it.
static void find_loop_peaks(Liveness *live) {
    for (int b = live->fn->blocks.count - 1; b > 0; b--) {
        const LirBlock *block = &live->fn->blocks.at[b];
        if (block->loop != NO_BLOCK) raise_peaks(live->blocks[block->loop].loop_peak, live->blocks[b].peak);
        if (block->loop == b && block->outer_loop != NO_BLOCK)
            raise_peaks(live->blocks[block->outer_loop].loop_peak, live->blocks[b].loop_peak);
    }
}

static void note_assembly(Liveness *live, const LirInst *inst) {
    for (int c = 0; c < CLASS_COUNT; c++) live->clobbered[c] |= inst->assembly->clobbers[c];
    for (int a = 0; a < inst->count; a++)
        live->lives[inst->args[a]].unwanted |= ~inst->assembly->operands[a]->registers;
}

// What an instruction would like of its operands.
static void note_wishes(Liveness *live, const LirMachine *machine, LirValue value) {
    const LirInst *inst = lir_inst(live->fn, value);
    if (lir_is_assembly(inst->op)) note_assembly(live, inst);
    if (!inst->count) return;
    if (inst->op == LIR_CALL || inst->op == LIR_RETURN) {
        int taken[CLASS_COUNT] = {0};
        for (int a = 0; a < inst->count; a++) {
            int number = taken[class_of(live->fn, inst->args[a])]++;
            live->lives[inst->args[a]].unwanted = ~register_bit(number);
        }
        return;
    }
    Constraint constraint = machine->constraint(inst);
    live->lives[inst->args[inst->count - 1]].unwanted |= ~constraint.last_operand;

    // A tied operand lies where the result will, and so takes over its wishes.
    Life *first = &live->lives[inst->args[0]];
    if (!constraint.is_tied || first->goal) return;
    first->goal = live->lives[value].goal;
    first->unwanted |= live->lives[value].unwanted;
}

// A backward edge has the last word, as a move there would run on every trip.
static void note_goals(Liveness *live, int block, const LirEdge *edge) {
    bool is_backward = edge->target <= block;
    for (int i = 0; i < edge->args.count; i++) {
        Life *life = &live->lives[edge->args.at[i]];
        if (!life->goal || is_backward) life->goal = live->fn->blocks.at[edge->target].params.at[i];
    }
}

static void find_wishes(Liveness *live, const LirMachine *machine) {
    const LirFunction *fn = live->fn;
    for (int b = fn->blocks.count - 1; b >= 0; b--) {
        const LirBlock *block = &fn->blocks.at[b];
        for (int e = 0; e < block->edge_count; e++) note_goals(live, b, &block->edges[e]);
        for (int i = block->insts.count; i >= 0; i--) note_wishes(live, machine, inst_or_exit(block, i));
    }
}

Liveness lir_liveness(const LirFunction *fn, const LirMachine *machine) {
    Liveness live = {fn};
    live.lives = NEW_ARRAY(fn->arena, Life, fn->insts.count);
    live.blocks = NEW_ARRAY(fn->arena, BlockLife, fn->blocks.count);
    number_positions(&live);
    find_uses(&live);
    find_pressure(&live);
    find_loop_peaks(&live);
    find_wishes(&live, machine);
    return live;
}
