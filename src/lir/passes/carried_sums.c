// A sum across lanes happens once, after its loop.
//
//   ^loop(%sum):                            ^loop(%parts):
//     %sum2 = add %sum, (reduce %v)    =>     %parts2 = add %parts, %v
//   ^after(%sum2)                           ^after:  add %first_sum, (reduce %parts2)
//
// The same goes for any opcode whose order does not matter, and for any tree of shuffles that gathers the lanes. In an
// integer sum, the tree may also subtract, and multiply by what no trip changes.
#include "lir/analysis/chains.h"
#include "lir/passes/passes.h"

// These only bound the time.
enum { MAX_TREE = 96, MAX_TREE_DEPTH = 12 };

typedef enum {
    GATHERING, // it moves to after the loop
    PART,      // a leaf that the loop sums up by itself
    START,     // the leaf that stands for all earlier trips
    UNCHANGED, // a leaf that is not summed: a factor, or a predicate
} GatherRole;

// A node of the tree that makes the sum of the next trip.
typedef struct {
    LirValue inside, after; // the same value in the loop and after it
    GatherRole role;
} GatherNode;

typedef struct {
    LirBuilder builder;
    const LirLoop *loop;
    const LirChain *chain;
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
    if (inst->type.lane != tree->lane) return false;
    return inst->op == tree->op ? may_be_reordered(inst) : tree->op == LIR_ADD && inst->op == LIR_SUB;
}

// If it multiplies the terms of an integer sum by what no trip changes, the position of that factor; else -1.
static int position_of_factor(const GatherTree *tree, const LirInst *inst) {
    if (tree->op != LIR_ADD || inst->type.lane != tree->lane || (inst->op != LIR_MUL && inst->op != LIR_SHL)) return -1;
    if (lir_is_invariant(tree->builder.fn, tree->loop, inst->args[1])) return 1;
    return inst->op == LIR_MUL && lir_is_invariant(tree->builder.fn, tree->loop, inst->args[0]) ? 0 : -1;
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

// As in a pairwise addition.
static bool combines_own_lanes(const GatherTree *tree, const LirInst *inst) {
    if (!combines(tree, inst)) return false;
    const LirInst *left = lir_inst(tree->builder.fn, inst->args[0]);
    const LirInst *right = lir_inst(tree->builder.fn, inst->args[1]);
    if (left == right || !moves_whole_lanes(tree, right)) return false;
    return right->args[0] == inst->args[0] || (moves_whole_lanes(tree, left) && left->args[0] == right->args[0]);
}

// Whether lanes of one register meet in this value, or on the way to it.
static bool gathers(const GatherTree *tree, LirValue value, int depth) {
    const LirFunction *fn = tree->builder.fn;
    const LirInst *inst = lir_inst(fn, value);
    if (depth == MAX_TREE_DEPTH || lir_is_invariant(fn, tree->loop, value)) return false;
    if (reduces(tree, inst)) return true;
    if (moves_whole_lanes(tree, inst)) return gathers(tree, inst->args[0], depth + 1);
    int factor = position_of_factor(tree, inst);
    if (factor >= 0) return gathers(tree, inst->args[!factor], depth + 1);
    if (!combines(tree, inst)) return false;
    if (combines_own_lanes(tree, inst) || gathers(tree, inst->args[0], depth + 1)) return true;
    return inst->args[1] != inst->args[0] && gathers(tree, inst->args[1], depth + 1);
}

static bool is_link(const GatherTree *tree, LirValue value) {
    for (int i = 0; i < tree->chain->count; i++)
        if (tree->chain->links[i] == value) return true;
    return false;
}

// One value may be both a factor and a term. Whether a term is GATHERING or a PART is for `collect` to find.
static GatherRole role_of_operand(const GatherTree *tree, const LirInst *user, int position) {
    if (user->args[position] == tree->chain->param) return START;
    bool is_predicate = user->op == LIR_REDUCE && position == 1;
    return is_predicate || position == position_of_factor(tree, user) ? UNCHANGED : GATHERING;
}

static GatherNode *find_node(GatherTree *tree, LirValue value, GatherRole role) {
    for (GatherNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        if (node->inside == value && (node->role == UNCHANGED) == (role == UNCHANGED)) return node;
    return NULL;
}

static LirType type_of_part(const GatherTree *tree, LirValue part) {
    return LIR_TYPE(lir_type(tree->builder.fn, part).form, tree->lane);
}

static bool can_be_part(const GatherTree *tree, LirValue value) {
    const LirTarget *target = tree->builder.fn->target;
    LirType type = type_of_part(tree, value);
    return type.form != FORM_SCALAR && target->has(target, tree->op, type, 0);
}

static bool add_node(GatherTree *tree, LirValue value, GatherRole role) {
    if (tree->node_count == MAX_TREE || (role == PART && !can_be_part(tree, value))) return false;
    tree->nodes[tree->node_count++] = (GatherNode){value, .role = role};
    tree->part_count += role == PART;
    return true;
}

// Adds a value that is GATHERING, after its operands. Gives false if the tree is too large, or has a leaf that the
// opcode cannot take.
static bool collect(GatherTree *tree, LirValue value, int depth) {
    const LirFunction *fn = tree->builder.fn;
    const LirInst *inst = lir_inst(fn, value);
    int deeper = is_link(tree, value) ? 0 : (int)min64(depth + 1, MAX_TREE_DEPTH);
    for (int i = 0; i < inst->count; i++) {
        LirValue operand = inst->args[i];
        GatherRole role = role_of_operand(tree, inst, i);
        if (find_node(tree, operand, role)) continue;
        bool is_paired = combines_own_lanes(tree, inst) && moves_whole_lanes(tree, lir_inst(fn, operand));
        if (role == GATHERING && !is_link(tree, operand) && !is_paired && !gathers(tree, operand, deeper)) role = PART;
        if (role == GATHERING ? !collect(tree, operand, deeper) : !add_node(tree, operand, role)) return false;
    }
    return add_node(tree, value, GATHERING);
}

static LirValue combined(GatherTree *tree, LirType type, LirValue a, LirValue b) {
    uint64_t lane;
    bool is_minus_zero = tree->op == LIR_FADD && lir_constant_lane(tree->builder.fn, b, lane_bits(type.lane), &lane) &&
                         lane == lir_neutral_float(LIR_FADD, lane_format(type.lane));
    if (is_minus_zero) return a;
    LirInst inst = {tree->op, type, .may_fuse = tree->op == LIR_FADD, .may_reorder = true, LIR_ARGS(a, b)};
    return lir_emit(&tree->builder, inst);
}

// total + part. A part is mostly a chain of accumulations that starts from zero, and can start from the total instead.
static LirValue added_to(GatherTree *tree, LirValue total, LirValue part) {
    const LirFunction *fn = tree->builder.fn;
    LirType type = type_of_part(tree, part);
    LirValue chain[MAX_LINKS];
    int length = 0;
    bool is_sum = tree->op == LIR_ADD || tree->op == LIR_FADD;
    while (is_sum && length < MAX_LINKS && !lir_is_invariant(fn, tree->loop, part)) {
        const LirInst *link = lir_inst(fn, part);
        if (!lir_accumulator(link) || !lir_same_type(link->type, type)) break;
        chain[length++] = part;
        part = *lir_accumulator(link);
    }
    total = combined(tree, type, total, part);
    while (length) {
        LirInst link = *lir_inst(fn, chain[--length]);
        link.args = COPY_ARRAY(fn->arena, LirValue, link.args, link.count);
        *lir_accumulator(&link) = total;
        total = lir_emit(&tree->builder, link);
    }
    return total;
}

static void carry_parts(GatherTree *tree) {
    LirFunction *fn = tree->builder.fn;
    const LirLoop *loop = tree->loop;
    for (GatherNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        if (node->role != PART) continue;
        LirType type = type_of_part(tree, node->inside);
        LirValue nothing = lir_neutral_constant(&tree->builder, tree->op, type);
        LirValue next = added_to(tree, lir_add_param(fn, loop->back, nothing, nothing, type), node->inside);
        array_last(&loop->back->args) = next;
        node->after = lir_add_param(fn, loop->exit, next, nothing, type);
    }
}

// The same value after the loop. Where the loop is skipped, it may not have been made.
static LirValue passed_on(GatherTree *tree, LirValue invariant) {
    LirFunction *fn = tree->builder.fn;
    LirType type = lir_type(fn, invariant);
    if (lir_inst(fn, invariant)->block == NO_BLOCK) return invariant;
    return lir_add_param(fn, tree->loop->exit, invariant, lir_constant(&tree->builder, type, 0), type);
}

// Copies the tree to the block after the loop. Its root takes the place of the parameter that had the sum.
static void gather_after_loop(GatherTree *tree, LirValue start) {
    LirFunction *fn = tree->builder.fn;
    int after = tree->loop->exit->target;
    int position = tree->chain->exit_position;
    GatherNode *root = &tree->nodes[tree->node_count - 1];
    tree->loop->exit->args.at[position] = start;
    root->after = lir_replace_param(fn, after, position, *lir_inst(fn, root->inside));

    LirList gathering = {0};
    for (GatherNode *node = tree->nodes; node <= root; node++) {
        if (node->role == START) node->after = fn->blocks.at[after].params.at[position];
        if (node->role == UNCHANGED) node->after = passed_on(tree, node->inside);
        if (node->role != GATHERING) continue;
        LirInst inst = *lir_inst(fn, node->inside);
        inst.block = after;
        if (node != root) node->after = lir_new_inst(fn, &inst);
        for (int i = 0; i < inst.count; i++)
            lir_inst(fn, node->after)->args[i] = find_node(tree, inst.args[i], role_of_operand(tree, &inst, i))->after;
        array_push(fn->arena, &gathering, node->after);
    }
    lir_prepend(fn, after, gathering);
}

// Whether each link combines that before it with a term, of which some gather lanes.
static bool has_gathered_terms(const GatherTree *tree) {
    const LirChain *chain = tree->chain;
    bool has_one = false;
    LirValue before = chain->param;
    for (int i = 0; i < chain->count; before = chain->links[i++]) {
        const LirInst *link = lir_inst(tree->builder.fn, chain->links[i]);
        if (!combines(tree, link)) return false;
        bool makes_quiet = link->op == LIR_FMINNUM || link->op == LIR_FMAXNUM;
        if (link->args[1] == before && (link->op == LIR_SUB || (link->args[0] == before && !makes_quiet))) return false;
        LirValue term = link->args[link->args[0] == before];
        has_one |= term != before && gathers(tree, term, 0);
    }
    return has_one;
}

static void carry_sums_of_loop(LirFunction *fn, const LirLoop *loop, LirLazyUses *uses) {
    int param_count = loop->back->args.count;
    for (int i = 0, parts = 0; i < param_count && param_count <= MAX_CARRIED_PARTS; i++) {
        LirValue sum = loop->back->args.at[i];
        const LirInst *last = lir_inst(fn, sum);
        LirChain chain;
        GatherTree tree = {{fn, loop->latch, last->loc}, loop, &chain, last->op, last->type.lane};
        if (tree.op == LIR_SUB) tree.op = LIR_ADD;
        if (!combines(&tree, last) || !lir_find_chain(fn, uses, loop, i, &chain)) continue;
        if (!has_gathered_terms(&tree) || !collect(&tree, sum, 0)) continue;
        parts += tree.part_count;
        if (parts > MAX_CARRIED_PARTS) return;
        carry_parts(&tree);
        gather_after_loop(&tree, loop->entry->args.at[i]);
    }
}

void lir_carry_sums(LirFunction *fn) {
    LirLazyUses uses = {0};
    LirLoop loop;
    for (int b = 0; b < fn->blocks.count && fn->target->has_integer_vectors; b++)
        if (lir_find_loop(fn, b, &loop) && lir_has_plain_exit(fn, &loop)) carry_sums_of_loop(fn, &loop, &uses);
}
