// A carried sum stays in parts.
//
// A loop that adds up the lanes of some registers on every trip, as a matrix times a vector does, need only add to
// those registers, and add up their lanes once when it ends. Integers wrap, so the order cannot matter.
#include "lir/builder.h"
#include "lir/passes/passes.h"

enum { MAX_PARTS = 24, MAX_TREE = 64, MAX_TREE_DEPTH = 12, MAX_CHAIN = 64 };

// A node of the tree of shuffles and additions that gathers the parts, which are its leaves.
typedef struct {
    LirValue inside, after; // the same value in the loop and after it
    bool is_part;
} Node;

typedef struct {
    LirBuilder builder;
    LirType type;
    Node nodes[MAX_TREE]; // operands first
    int node_count, part_count;
} Tree;

static bool moves_whole_lanes(const LirFunction *fn, const LirInst *inst, LirType type) {
    if (inst->op != LIR_LANES || inst->type.form != FORM_VECTOR) return false;
    for (int i = 0, size = lane_bits(type.lane) / 8; i < MAX_VECTOR_BYTES; i++) {
        LirPick pick = inst->picks[i], first = inst->picks[i - i % size];
        if (pick.source != first.source) return false;
        if (pick.source == PICK_UNDEFINED) continue;
        if (first.at % size || pick.at != first.at + i % size ||
            lir_type(fn, inst->args[pick.source]).form != FORM_VECTOR)
            return false;
    }
    return true;
}

static bool adds_shuffles(const LirFunction *fn, const LirInst *inst, LirType type) {
    return inst->op == LIR_ADD && lir_same_type(inst->type, type) &&
           moves_whole_lanes(fn, lir_inst(fn, inst->args[0]), type) &&
           moves_whole_lanes(fn, lir_inst(fn, inst->args[1]), type);
}

static Node *find_node(Tree *t, LirValue value) {
    for (int i = 0; i < t->node_count; i++)
        if (t->nodes[i].inside == value) return &t->nodes[i];
    return NULL;
}

static bool collect(Tree *t, LirValue value, int depth) {
    const LirFunction *fn = t->builder.fn;
    const LirInst *inst = lir_inst(fn, value);
    if (find_node(t, value)) return true;
    bool gathers = adds_shuffles(fn, inst, t->type) || moves_whole_lanes(fn, inst, t->type);
    bool is_part = !gathers || depth == MAX_TREE_DEPTH;
    for (int i = 0; i < inst->count && !is_part; i++)
        if (!collect(t, inst->args[i], depth + 1)) return false;
    if (t->node_count == MAX_TREE) return false;
    t->nodes[t->node_count++] = (Node){value, .is_part = is_part};
    t->part_count += is_part;
    return true;
}

static bool accumulates(const LirInst *inst) { return lir_op_is(inst->op, LIR_ACCUMULATES); }

// total + part. A part is mostly a chain of accumulations that starts from zero, and can start from the total instead.
static LirValue added_to(Tree *t, LirValue total, LirValue part) {
    const LirFunction *fn = t->builder.fn;
    LirValue chain[MAX_CHAIN];
    int length = 0;
    for (; length < MAX_CHAIN && accumulates(lir_inst(fn, part)) && lir_same_type(lir_type(fn, part), t->type);
         part = lir_inst(fn, part)->args[0])
        chain[length++] = part;
    total = lir_emit(&t->builder, (LirInst){LIR_ADD, t->type, LIR_ARGS(total, part)});
    while (length) {
        LirInst link = *lir_inst(fn, chain[--length]);
        link.args = COPY_ARRAY(fn->arena, LirValue, link.args, link.count);
        link.args[0] = total;
        total = lir_emit(&t->builder, link);
    }
    return total;
}

// Gives a block one more parameter. `edge` passes `arg` for it, and every other edge zero.
static LirValue add_param(Tree *t, const LirEdge *edge, LirValue arg) {
    LirFunction *fn = t->builder.fn;
    for (int i = 0; i < fn->blocks.at[edge->target].predecessors.count; i++) {
        LirEdge *incoming = lir_incoming_edge(fn, edge->target, i);
        LirValue passed = incoming == edge && arg ? arg : lir_constant(&t->builder, t->type, 0);
        array_push(fn->arena, &incoming->args, passed);
    }
    return lir_new_param(fn, edge->target, t->type);
}

static void carry_parts(Tree *t, LirEdge *back, LirEdge *exit, int result_position, LirValue start) {
    LirFunction *fn = t->builder.fn;
    for (Node *node = t->nodes; node < t->nodes + t->node_count; node++) {
        if (!node->is_part) continue;
        LirValue next = added_to(t, add_param(t, back, 0), node->inside);
        array_last(&back->args) = next;
        node->after = add_param(t, exit, next);
    }
    exit->args.at[result_position] = start;

    LirList prologue = {0};
    for (Node *node = t->nodes; node < t->nodes + t->node_count; node++) {
        if (node->is_part) continue;
        LirInst inst = *lir_inst(fn, node->inside);
        inst.block = exit->target;
        node->after = lir_new_inst(fn, &inst);
        for (int i = 0; i < inst.count; i++) lir_inst(fn, node->after)->args[i] = find_node(t, inst.args[i])->after;
        array_push(fn->arena, &prologue, node->after);
    }
    LirValue result = lir_replace_param(fn, exit->target, result_position,
                                        (LirInst){LIR_ADD, t->type, LIR_ARGS(0, array_last(&prologue))});
    lir_inst(fn, result)->args[0] = fn->blocks.at[exit->target].params.at[result_position];
    array_push(fn->arena, &prologue, result);
    lir_prepend(fn, exit->target, prologue);
}

static int position_in(const LirEdge *edge, LirValue value) {
    for (int i = 0; i < edge->args.count; i++)
        if (edge->args.at[i] == value) return i;
    return -1;
}

// The sum must be seen by nothing but its own addition and the two edges at the loop's end.
static void carry_sums_of_loop(LirFunction *fn, const LirUses **uses, int header) {
    LirBlock *block = &fn->blocks.at[header], *latch = &fn->blocks.at[block->loop_end];
    if (block->predecessors.count != 2 || block->predecessors.at[0] != block->dominator || latch->edge_count != 2)
        return;
    LirEdge *back = &latch->edges[0], *exit = &latch->edges[1];
    if (back->target != header || exit->target <= block->loop_end || fn->blocks.at[exit->target].loop == exit->target)
        return;
    for (int i = 0, count = block->params.count, parts = 0; i < count && count <= MAX_PARTS; i++) {
        LirValue param = block->params.at[i], sum = back->args.at[i];
        const LirInst *add = lir_inst(fn, sum);
        if (add->op != LIR_ADD || add->type.form != FORM_VECTOR || add->args[0] != param ||
            !adds_shuffles(fn, lir_inst(fn, add->args[1]), add->type))
            continue;
        Tree tree = {{fn, block->loop_end, add->loc}, add->type};
        int position = position_in(exit, sum);
        if (!*uses) *uses = lir_count_uses(fn);
        if ((*uses)[param].count != 1 || (*uses)[sum].count != 2 || position < 0 || !collect(&tree, add->args[1], 0))
            continue;
        parts += tree.part_count;
        if (parts <= MAX_PARTS) carry_parts(&tree, back, exit, position, lir_incoming_edge(fn, header, 0)->args.at[i]);
    }
}

void lir_carry_sums(LirFunction *fn) {
    const LirUses *uses = NULL; // until a loop needs them
    for (int b = 0; b < fn->blocks.count && fn->target->has_integer_vectors; b++)
        if (fn->blocks.at[b].loop == b) carry_sums_of_loop(fn, &uses, b);
}
