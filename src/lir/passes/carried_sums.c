// A sum across lanes happens once, after its loop.
//
//   ^loop(%sum):                            ^loop(%parts):
//     %sum2 = add %sum, (reduce %v)    =>     %parts2 = add %parts, %v
//   ^after(%sum2)                           ^after:  add %first_sum, (reduce %parts2)
//
// The same goes for any opcode whose order does not matter, and for any tree of shuffles that gathers the lanes.
#include "lir/analysis/loops.h"
#include "lir/builder.h"
#include "lir/passes/passes.h"

// These only bound the time.
enum { MAX_TREE = 64, MAX_TREE_DEPTH = 12, MAX_CHAIN = 64 };

// A node of the tree that gathers the parts, which are its leaves.
typedef struct {
    LirValue inside, after; // the same value in the loop and after it
    bool is_part;
} GatherNode;

typedef struct {
    LirBuilder builder;
    const LirLoop *loop;
    LirOp op;
    LirLane lane;
    GatherNode nodes[MAX_TREE]; // operands first
    int node_count, part_count;
} GatherTree;

static bool may_be_reordered(const LirInst *inst) {
    bool rounds = inst->op == LIR_FADD || inst->op == LIR_FMUL;
    return lir_op_is(inst->op, LIR_ASSOCIATES) || (rounds && inst->may_reorder);
}

static bool combines(const GatherTree *tree, const LirInst *inst) {
    return inst->op == tree->op && inst->type.lane == tree->lane && may_be_reordered(inst);
}

static bool moves_whole_lanes(const GatherTree *tree, const LirInst *inst) {
    if (inst->op != LIR_LANES) return false;
    int size = lane_bytes(tree->lane);
    for (int byte = 0; byte < lir_pick_count(tree->builder.fn, inst); byte++) {
        LirPick pick = inst->picks[byte];
        LirPick first = inst->picks[byte - byte % size];
        if (pick.source != first.source) return false;
        if (pick.source == PICK_UNDEFINED) continue;
        if (first.at % size || pick.at != first.at + byte % size) return false;
    }
    return true;
}

static bool reduces(const GatherTree *tree, const LirInst *inst) {
    if (inst->op != LIR_REDUCE || inst->imm != tree->op || inst->type.lane != tree->lane) return false;
    return inst->count == 1 || lir_inst(tree->builder.fn, inst->args[1])->op == LIR_CONST;
}

// Whether lanes of one register meet in this value, or on the way to it.
static bool gathers(const GatherTree *tree, LirValue value, int depth) {
    const LirFunction *fn = tree->builder.fn;
    const LirInst *inst = lir_inst(fn, value);
    if (depth == MAX_TREE_DEPTH || lir_is_invariant(fn, tree->loop, value)) return false;
    if (reduces(tree, inst)) return true;
    if (moves_whole_lanes(tree, inst)) return gathers(tree, inst->args[0], depth + 1);
    if (!combines(tree, inst)) return false;
    const LirInst *left = lir_inst(fn, inst->args[0]);
    const LirInst *right = lir_inst(fn, inst->args[1]);
    if (left == right) return gathers(tree, inst->args[0], depth + 1); // which makes a NaN quiet
    if (!moves_whole_lanes(tree, right)) return false;
    return right->args[0] == inst->args[0] || (moves_whole_lanes(tree, left) && left->args[0] == right->args[0]);
}

static GatherNode *find_node(GatherTree *tree, LirValue value) {
    for (int i = 0; i < tree->node_count; i++)
        if (tree->nodes[i].inside == value) return &tree->nodes[i];
    return NULL;
}

static LirType type_of_part(const GatherTree *tree, LirValue part) {
    return LIR_TYPE(lir_type(tree->builder.fn, part).form, tree->lane);
}

// Gives false if the tree is too large, or has a leaf that the opcode cannot take.
static bool collect(GatherTree *tree, LirValue value, bool is_operand_of_gathering, int depth) {
    const LirFunction *fn = tree->builder.fn;
    const LirInst *inst = lir_inst(fn, value);
    if (find_node(tree, value)) return true;
    bool is_part = !gathers(tree, value, depth) && !(is_operand_of_gathering && moves_whole_lanes(tree, inst));
    if (is_part &&
        (inst->type.form == FORM_SCALAR || !fn->target->has(fn->target, tree->op, type_of_part(tree, value), 0)))
        return false;

    int operands = inst->op == LIR_REDUCE ? 1 : inst->count;
    for (int i = 0; i < operands && !is_part; i++)
        if (!collect(tree, inst->args[i], inst->op == tree->op, (int)min64(depth + 1, MAX_TREE_DEPTH))) return false;
    if (tree->node_count == MAX_TREE) return false;
    tree->nodes[tree->node_count++] = (GatherNode){value, .is_part = is_part};
    tree->part_count += is_part;
    return true;
}

static LirValue combined(GatherTree *tree, LirType type, LirValue a, LirValue b) {
    LirInst inst = {tree->op, type, .may_fuse = tree->op == LIR_FADD, .may_reorder = true, LIR_ARGS(a, b)};
    return lir_emit(&tree->builder, inst);
}

// total + part. A part is mostly a chain of accumulations that starts from zero, and can start from the total instead.
static LirValue added_to(GatherTree *tree, LirValue total, LirValue part) {
    const LirFunction *fn = tree->builder.fn;
    LirType type = type_of_part(tree, part);
    LirValue chain[MAX_CHAIN];
    int length = 0;
    while (tree->op == LIR_ADD && length < MAX_CHAIN && !lir_is_invariant(fn, tree->loop, part)) {
        const LirInst *link = lir_inst(fn, part);
        if (!lir_op_is(link->op, LIR_ACCUMULATES) || !lir_same_type(link->type, type)) break;
        chain[length++] = part;
        part = link->args[0];
    }
    total = combined(tree, type, total, part);
    while (length) {
        LirInst link = *lir_inst(fn, chain[--length]);
        link.args = COPY_ARRAY(fn->arena, LirValue, link.args, link.count);
        link.args[0] = total;
        total = lir_emit(&tree->builder, link);
    }
    return total;
}

// Gives the edge's target one more parameter. That edge passes `arg`, and every other the value that changes nothing.
static LirValue add_param(GatherTree *tree, const LirEdge *edge, LirValue arg, LirType type) {
    LirFunction *fn = tree->builder.fn;
    uint64_t bits = lane_is_float(type.lane) ? lir_neutral_float(tree->op, lane_format(type.lane))
                                             : lir_neutral_integer(tree->op, lane_bits(type.lane));
    LirValue neutral = lir_constant(&tree->builder, type, bits);
    for (int i = 0; i < fn->blocks.at[edge->target].predecessors.count; i++) {
        LirEdge *incoming = lir_incoming_edge(fn, edge->target, i);
        array_push(fn->arena, &incoming->args, incoming == edge && arg ? arg : neutral);
    }
    return lir_new_param(fn, edge->target, type);
}

static void carry_parts(GatherTree *tree) {
    const LirLoop *loop = tree->loop;
    for (GatherNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        if (!node->is_part) continue;
        LirType type = type_of_part(tree, node->inside);
        LirValue next = added_to(tree, add_param(tree, loop->back, 0, type), node->inside);
        array_last(&loop->back->args) = next;
        node->after = add_param(tree, loop->exit, next, type);
    }
}

// Copies the tree to the block after the loop, and combines it there with what the sum started as.
static void gather_after_loop(GatherTree *tree, LirInst sum, int position, LirValue start) {
    LirFunction *fn = tree->builder.fn;
    int after = tree->loop->exit->target;
    LirList gathering = {0};
    for (GatherNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        if (node->is_part) continue;
        LirInst inst = *lir_inst(fn, node->inside);
        inst.block = after;
        node->after = lir_new_inst(fn, &inst);
        for (int i = 0; i < (inst.op == LIR_REDUCE ? 1 : inst.count); i++)
            lir_inst(fn, node->after)->args[i] = find_node(tree, inst.args[i])->after;
        array_push(fn->arena, &gathering, node->after);
    }
    tree->loop->exit->args.at[position] = start;
    LirValue result = lir_replace_param(fn, after, position, sum);
    lir_inst(fn, result)->args[0] = fn->blocks.at[after].params.at[position];
    lir_inst(fn, result)->args[1] = array_last(&gathering);
    array_push(fn->arena, &gathering, result);
    lir_prepend(fn, after, gathering);
}

static int position_in(const LirEdge *edge, LirValue value) {
    for (int i = 0; i < edge->args.count; i++)
        if (edge->args.at[i] == value) return i;
    return -1;
}

// The operand that is combined with the parameter, if nothing else sees either that or the sum; else 0.
static LirValue term_of(const LirFunction *fn, const LirUses *uses, LirValue param, LirValue sum) {
    const LirInst *inst = lir_inst(fn, sum);
    const LirInst *user = lir_inst(fn, uses[param].user);
    bool is_made_quiet = uses[param].count == 2 && user->op == inst->op && user->args[0] == user->args[1];
    if (is_made_quiet && (inst->op == LIR_FMINNUM || inst->op == LIR_FMAXNUM)) param = uses[param].user;
    if (uses[param].count != 1 || uses[sum].count != 2) return 0;
    if (inst->args[0] == param) return inst->args[1];
    return inst->args[1] == param ? inst->args[0] : 0;
}

static void carry_sums_of_loop(LirFunction *fn, const LirLoop *loop, const LirUses **uses, int *uses_count) {
    int after = loop->exit->target;
    int param_count = loop->back->args.count;
    if (after <= loop->latch || fn->blocks.at[after].loop == after || param_count > MAX_CARRIED_PARTS) return;
    for (int i = 0, parts = 0; i < param_count; i++) {
        LirValue param = fn->blocks.at[loop->header].params.at[i];
        LirValue sum = loop->back->args.at[i];
        LirInst inst = *lir_inst(fn, sum);
        GatherTree tree = {{fn, loop->latch, inst.loc}, loop, inst.op, inst.type.lane};
        if (!may_be_reordered(&inst) || (!gathers(&tree, inst.args[0], 0) && !gathers(&tree, inst.args[1], 0)))
            continue;
        if (!*uses) {
            *uses_count = fn->insts.count;
            *uses = lir_count_uses(fn);
        }
        if (param >= *uses_count || sum >= *uses_count) continue;

        LirValue term = term_of(fn, *uses, param, sum);
        int position = position_in(loop->exit, sum);
        if (!term || position < 0 || !gathers(&tree, term, 0) || !collect(&tree, term, false, 0)) continue;
        parts += tree.part_count;
        if (parts > MAX_CARRIED_PARTS) return;
        carry_parts(&tree);
        gather_after_loop(&tree, inst, position, loop->entry->args.at[i]);
    }
}

void lir_carry_sums(LirFunction *fn) {
    const LirUses *uses = NULL; // until a loop needs them
    int uses_count = 0;
    LirLoop loop;
    for (int b = 0; b < fn->blocks.count && fn->target->has_integer_vectors; b++)
        if (lir_find_loop(fn, b, &loop) && loop.exit) carry_sums_of_loop(fn, &loop, &uses, &uses_count);
}
