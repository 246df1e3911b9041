// Finding lives, the pressure that they put on registers, and where each value would like to lie.
#include "lir/regalloc/liveness.h"

// Goes through all the uses in order.
typedef struct {
    Liveness *live;
    int position;
    Array(int) loops; // around the position, the outermost first
} Walk;
typedef void VisitUse(const Walk *walk, Life *life);

static inline void visit_uses(Liveness *live, VisitUse *visit) {
    const LirFunction *fn = live->fn;
    Walk walk = {live};
    for (int b = 0; b < fn->blocks.count; b++) {
        const LirBlock *block = &fn->blocks.at[b];
        while (walk.loops.count && fn->blocks.at[array_last(&walk.loops)].loop_end < b) walk.loops.count--;
        if (block->loop == b) array_push(fn->arena, &walk.loops, b);
        walk.position = live->blocks[b].start;
        for (int i = 0; i <= block->insts.count; i++) {
            const LirInst *inst = lir_inst(fn, i < block->insts.count ? block->insts.at[i] : block->exit);
            walk.position++;
            for (int a = 0; a < inst->count; a++) visit(&walk, &live->lives[inst->args[a]]);
        }
        for (int e = 0; e < block->edge_count; e++)
            for (int i = 0; i < block->edges[e].args.count; i++) visit(&walk, &live->lives[block->edges[e].args.at[i]]);
    }
}

static void count_use(const Walk *walk, Life *life) {
    const Liveness *live = walk->live;
    life->use_count++;
    if (walk->position <= life->end) return;
    int low = 0; // the outermost loop that starts after the value does
    for (int high = walk->loops.count; low < high;) {
        int middle = (low + high) / 2;
        if (live->blocks[walk->loops.at[middle]].start > life->start)
            high = middle;
        else
            low = middle + 1;
    }
    life->end = low < walk->loops.count ? loop_exit(live, walk->loops.at[low]) : walk->position;
}

static void record_use(const Walk *walk, Life *life) {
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
            if (inst->count || lir_op_info(fn, inst->op).flags & LIR_FENCE)
                live->lives[block->insts.at[i]].start = position;
            if (inst->op == LIR_CALL && lir_inst(fn, block->exit)->op != LIR_TRAP)
                array_push(fn->arena, &live->calls, position);
        }
        live->blocks[b].exit = ++position;
        position++;
    }
    array_push(fn->arena, &live->calls, NEVER);
    live->position_count = position;
}

static void raise_peaks(int *peaks, const int *counts) {
    for (int c = 0; c < CLASS_COUNT; c++) peaks[c] = counts[c] > peaks[c] ? counts[c] : peaks[c];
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
    for (int b = fn->blocks.count - 1; b > 0; b--) {
        int loop = fn->blocks.at[b].loop, outer = fn->blocks.at[b].outer_loop;
        if (loop != NO_BLOCK) raise_peaks(live->blocks[loop].loop_peak, live->blocks[b].peak);
        if (loop == b && outer != NO_BLOCK) raise_peaks(live->blocks[outer].loop_peak, live->blocks[b].loop_peak);
    }
    arena_release(fn->arena, mark);
}

static void note_wishes(Liveness *live, const Machine *machine, LirValue value) {
    const LirInst *inst = lir_inst(live->fn, value);
    if (!inst->count) return;
    if (inst->op == LIR_CALL || inst->op == LIR_RETURN) {
        int taken[CLASS_COUNT] = {0};
        for (int a = 0; a < inst->count; a++)
            live->lives[inst->args[a]].unwanted = ~register_bit(taken[class_of(live->fn, inst->args[a])]++);
        return;
    }
    Constraint constraint = machine->constraint(inst);
    live->lives[inst->args[inst->count - 1]].unwanted |= ~constraint.last_operand;
    Life *first = &live->lives[inst->args[0]];
    if (!constraint.is_tied || first->goal) return;
    first->goal = live->lives[value].goal;
    first->unwanted |= live->lives[value].unwanted;
}

static void find_wishes(Liveness *live, const Machine *machine) {
    const LirFunction *fn = live->fn;
    for (int b = fn->blocks.count - 1; b >= 0; b--) {
        const LirBlock *block = &fn->blocks.at[b];
        for (const LirEdge *edge = block->edges; edge < block->edges + block->edge_count; edge++) {
            for (int i = 0; i < edge->args.count; i++) {
                Life *life = &live->lives[edge->args.at[i]];
                if (!life->goal || edge->target <= b) life->goal = fn->blocks.at[edge->target].params.at[i];
            }
        }
        note_wishes(live, machine, block->exit);
        for (int i = block->insts.count - 1; i >= 0; i--) note_wishes(live, machine, block->insts.at[i]);
    }
}

Liveness lir_liveness(const LirFunction *fn, const Machine *machine) {
    Liveness live = {fn, NEW_ARRAY(fn->arena, Life, fn->insts.count),
                     NEW_ARRAY(fn->arena, BlockLife, fn->blocks.count)};
    number_positions(&live);
    find_uses(&live);
    find_pressure(&live);
    find_wishes(&live, machine);
    return live;
}
