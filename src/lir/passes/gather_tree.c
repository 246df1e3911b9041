#include "lir/passes/gather_tree.h"

enum { MAX_DEPTH = 12 }; // only bounds the time

bool is_combination(const GatherTree *tree, const LirInst *inst) {
    if (inst->type.lane != tree->lane) return false;
    return inst->op == tree->op ? lir_may_be_reordered(inst) : tree->op == LIR_ADD && inst->op == LIR_SUB;
}

// If it multiplies the terms of an integer sum by what no trip changes, the position of that factor; else -1.
static int position_of_factor(const GatherTree *tree, const LirInst *inst) {
    bool multiplies = inst->op == LIR_MUL || inst->op == LIR_SHL;
    if (!multiplies || tree->op != LIR_ADD || inst->type.lane != tree->lane) return -1;
    if (lir_is_invariant(tree->fn, tree->loop, inst->args[1])) return 1;
    return inst->op == LIR_MUL && lir_is_invariant(tree->fn, tree->loop, inst->args[0]) ? 0 : -1;
}

static bool moves_whole_lanes(const GatherTree *tree, const LirInst *inst) {
    if (inst->op != LIR_LANES) return false;
    int size = lane_bytes(tree->lane);
    for (int byte = 0; byte < lir_pick_count(tree->fn, inst); byte++) {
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
    return inst->count == 1 || lir_inst(tree->fn, inst->args[1])->op == LIR_CONST;
}

// As in a pairwise addition.
static bool combines_own_lanes(const GatherTree *tree, const LirInst *inst) {
    if (!is_combination(tree, inst)) return false;
    const LirInst *left = lir_inst(tree->fn, inst->args[0]);
    const LirInst *right = lir_inst(tree->fn, inst->args[1]);
    if (left == right || !moves_whole_lanes(tree, right)) return false;
    return right->args[0] == inst->args[0] || (moves_whole_lanes(tree, left) && left->args[0] == right->args[0]);
}

// The operand that a value of the loop only scales or moves, or 0.
static LirValue operand_passed_on(const GatherTree *tree, LirValue value) {
    const LirInst *inst = lir_inst(tree->fn, value);
    if (lir_is_invariant(tree->fn, tree->loop, value)) return 0;
    if (moves_whole_lanes(tree, inst)) return inst->args[0];
    int factor = position_of_factor(tree, inst);
    return factor < 0 ? 0 : inst->args[!factor];
}

LirValue origin_of_term(const GatherTree *tree, LirValue term) {
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        LirValue operand = operand_passed_on(tree, term);
        if (!operand) break;
        term = operand;
    }
    return term;
}

// Whether lanes of one register meet in this value, or on the way to it.
static bool gathers(const GatherTree *tree, LirValue value, int depth) {
    value = origin_of_term(tree, value);
    const LirInst *inst = lir_inst(tree->fn, value);
    if (depth == MAX_DEPTH || lir_is_invariant(tree->fn, tree->loop, value)) return false;
    if (reduces(tree, inst) || combines_own_lanes(tree, inst)) return true;
    if (!is_combination(tree, inst)) return false;
    if (gathers(tree, inst->args[0], depth + 1)) return true;
    return inst->args[1] != inst->args[0] && gathers(tree, inst->args[1], depth + 1);
}

static bool is_shared(const GatherTree *tree, LirValue part) {
    for (int i = 0; i < tree->shared.count; i++)
        if (tree->shared.at[i] == part) return true;
    return false;
}

bool is_worth_putting_off(const GatherTree *tree, LirValue term) {
    return is_shared(tree, origin_of_term(tree, term)) || gathers(tree, term, 0);
}

// One value may be both a factor and a term.
static GatherNode *find_node(GatherTree *tree, LirValue value, bool is_unchanged) {
    for (GatherNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        if (node->inside == value && (node->role == UNCHANGED) == is_unchanged) return node;
    return NULL;
}

static bool is_unchanged_operand(const GatherTree *tree, const LirInst *user, int position) {
    bool is_predicate = user->op == LIR_REDUCE && position == 1;
    return is_predicate || position == position_of_factor(tree, user);
}

GatherNode *node_of_term(GatherTree *tree, LirValue term) { return find_node(tree, term, false); }

GatherNode *node_of_operand(GatherTree *tree, const LirInst *user, int position) {
    return find_node(tree, user->args[position], is_unchanged_operand(tree, user, position));
}

static bool can_be_part(const GatherTree *tree, LirValue value) {
    const LirTarget *target = tree->fn->target;
    LirType type = type_of_part(tree, value);
    return type.form != FORM_SCALAR && target->has(target, tree->op, type, 0);
}

static bool add_node(GatherTree *tree, LirValue value, GatherRole role) {
    if (tree->node_count == MAX_TREE || (role == PART && !can_be_part(tree, value))) return false;
    tree->nodes[tree->node_count++] = (GatherNode){value, .role = role};
    return true;
}

// `is_paired` if its user combines it with other lanes of the same registers.
static bool collect(GatherTree *tree, LirValue value, bool is_paired, int depth) {
    const LirInst *inst = lir_inst(tree->fn, value);
    if (node_of_term(tree, value)) return true;
    bool leads_to_shared = operand_passed_on(tree, value) && is_shared(tree, origin_of_term(tree, value));
    bool makes_pairs = is_paired && moves_whole_lanes(tree, inst);
    bool moves_on = leads_to_shared || makes_pairs || gathers(tree, value, 0);
    if (!moves_on || depth == MAX_TREE) return add_node(tree, value, PART);

    for (int i = 0; i < inst->count; i++) {
        if (node_of_operand(tree, inst, i)) continue;
        bool is_added = is_unchanged_operand(tree, inst, i)
                            ? add_node(tree, inst->args[i], UNCHANGED)
                            : collect(tree, inst->args[i], combines_own_lanes(tree, inst), depth + 1);
        if (!is_added) return false;
    }
    return add_node(tree, value, GATHERING);
}

bool add_term(GatherTree *tree, LirValue term) { return collect(tree, term, false, 0); }
