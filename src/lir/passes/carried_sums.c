// A sum across lanes happens once, after its loop.
//
//   ^loop(%sum):                            ^loop(%parts):
//     %sum2 = add %sum, (reduce %v)    =>     %parts2 = add %parts, %v
//   ^after(%sum2)                           ^after:  add %first_sum, (reduce %parts2)
//
// So does a correction that many sums get from one part, as those of a tile do for a zero point.
// The same goes for any opcode whose order does not matter.
#include "lir/passes/gather_tree.h"
#include "lir/passes/passes.h"

// A part that this many sums have saves at least one instruction in each trip for the register that it takes.
enum { LEAST_SHARING = 3 };

// Sums that stay in the loop, and parts beside them. A few registers must be left for the factors.
enum { MAX_CARRIED = MAX_CARRIED_PARTS + 3 };

typedef struct {
    LirValue inside, after;
    LirOp op;
    LirLane lane;
} CarriedPart;

typedef struct {
    LirBuilder builder;
    const LirLoop *loop;
    Array(LirChain) chains;
    LirList shared;
    Array(CarriedPart) parts;
    Array(GatherNode) invariants; // that the loop passes on
} LoopSums;

static GatherTree empty_tree(const LoopSums *sums, const LirChain *chain) {
    return (GatherTree){
        sums->builder.fn, sums->loop, chain->op, chain->type.lane, {sums->shared.at, sums->shared.count}};
}

// What a link combines with that before it; 0 if it does more than that.
static LirValue term_of(const GatherTree *tree, LirLink link) {
    const LirInst *inst = lir_inst(tree->fn, link.value);
    return is_combination(tree, inst) && !link.makes_quiet ? inst->args[!link.position] : 0;
}

static void find_shared_parts(LoopSums *sums) {
    Arena *arena = sums->builder.fn->arena;
    LirList origins = {0};
    for (const LirChain *chain = sums->chains.at; chain < sums->chains.at + sums->chains.count; chain++) {
        GatherTree tree = empty_tree(sums, chain);
        for (int i = 0; i < chain->count; i++) {
            LirValue term = term_of(&tree, chain->links[i]);
            if (!term) continue;
            LirValue origin = origin_of_term(&tree, term);
            int count = 1;
            for (int n = 0; n < origins.count; n++) count += origins.at[n] == origin;
            if (count == LEAST_SHARING) array_push(arena, &sums->shared, origin);
            array_push(arena, &origins, origin);
        }
    }
}

// Parts

static LirValue combined(LoopSums *sums, LirOp op, LirType type, LirValue a, LirValue b) {
    uint64_t lane;
    bool is_minus_zero = op == LIR_FADD && lir_constant_lane(sums->builder.fn, b, lane_bits(type.lane), &lane) &&
                         lane == lir_neutral_float(op, lane_format(type.lane));
    if (is_minus_zero) return a;
    return lir_emit(&sums->builder,
                    (LirInst){op, type, .may_fuse = op == LIR_FADD, .may_reorder = true, LIR_ARGS(a, b)});
}

// total + part. A part is mostly a chain of accumulations that starts from zero, and can start from the total instead.
static LirValue added_to(LoopSums *sums, LirOp op, LirValue total, LirValue part) {
    const LirFunction *fn = sums->builder.fn;
    LirType type = lir_type(fn, total);
    LirValue chain[MAX_LINKS];
    int length = 0;
    bool is_sum = op == LIR_ADD || op == LIR_FADD;
    while (is_sum && length < MAX_LINKS && !lir_is_invariant(fn, sums->loop, part)) {
        const LirInst *link = lir_inst(fn, part);
        if (!lir_accumulator(link) || !lir_same_type(link->type, type)) break;
        chain[length++] = part;
        part = *lir_accumulator(link);
    }
    total = combined(sums, op, type, total, part);
    while (length) {
        LirInst link = *lir_inst(fn, chain[--length]);
        link.args = COPY_ARRAY(fn->arena, LirValue, link.args, link.count);
        *lir_accumulator(&link) = total;
        total = lir_emit(&sums->builder, link);
    }
    return total;
}

// Its sum over all trips, after the loop; 0 if the loop does not carry that yet.
static LirValue total_of_part(const LoopSums *sums, const GatherTree *tree, LirValue inside) {
    for (const CarriedPart *part = sums->parts.at; part < sums->parts.at + sums->parts.count; part++)
        if (part->inside == inside && part->op == tree->op && part->lane == tree->lane) return part->after;
    return 0;
}

static LirValue carry_part(LoopSums *sums, const GatherTree *tree, LirValue inside) {
    LirValue after = total_of_part(sums, tree, inside);
    if (after) return after;
    LirFunction *fn = sums->builder.fn;
    LirType type = type_of_part(tree, inside);
    LirValue nothing = lir_neutral_constant(&sums->builder, tree->op, type);
    LirValue next = added_to(sums, tree->op, lir_add_param(fn, sums->loop->back, nothing, nothing, type), inside);
    array_last(&sums->loop->back->args) = next;
    after = lir_add_param(fn, sums->loop->exit, next, nothing, type);
    array_push(fn->arena, &sums->parts, (CarriedPart){inside, after, tree->op, tree->lane});
    return after;
}

static bool has_room_for_parts(const LoopSums *sums, const GatherTree *tree, bool keeps_chain) {
    int parts = sums->parts.count;
    for (const GatherNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        parts += node->role == PART && !total_of_part(sums, tree, node->inside);
    return parts <= MAX_CARRIED_PARTS && parts + (keeps_chain ? sums->chains.count : 0) <= MAX_CARRIED;
}

// After the loop

// Where the loop is skipped, an invariant may not have been made.
static LirValue passed_on(LoopSums *sums, LirValue invariant) {
    LirFunction *fn = sums->builder.fn;
    LirType type = lir_type(fn, invariant);
    if (lir_inst(fn, invariant)->block == NO_BLOCK) return invariant;
    for (int i = 0; i < sums->invariants.count; i++)
        if (sums->invariants.at[i].inside == invariant) return sums->invariants.at[i].after;
    LirValue after = lir_add_param(fn, sums->loop->exit, invariant, lir_constant(&sums->builder, type, 0), type);
    array_push(fn->arena, &sums->invariants, (GatherNode){invariant, after, UNCHANGED});
    return after;
}

static LirValue copy_after_loop(LoopSums *sums, LirValue inside, LirList *copies) {
    LirFunction *fn = sums->builder.fn;
    LirInst inst = *lir_inst(fn, inside);
    inst.block = sums->loop->exit->target;
    array_push(fn->arena, copies, lir_new_inst(fn, &inst));
    return array_last(copies);
}

static void move_tree(LoopSums *sums, GatherTree *tree, LirList *copies) {
    const LirFunction *fn = sums->builder.fn;
    for (GatherNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        if (node->role == PART) node->after = carry_part(sums, tree, node->inside);
        if (node->role == UNCHANGED) node->after = passed_on(sums, node->inside);
        if (node->role != GATHERING) continue;
        node->after = copy_after_loop(sums, node->inside, copies);
        const LirInst *inst = lir_inst(fn, node->inside);
        for (int i = 0; i < inst->count; i++)
            lir_inst(fn, node->after)->args[i] = node_of_operand(tree, inst, i)->after;
    }
}

// The links that are put off follow the others, after the loop. What had the whole sum there names the last of them.
static void move_links(LoopSums *sums, const LirChain *chain, GatherTree *tree, const bool *is_put_off) {
    LirFunction *fn = sums->builder.fn;
    const LirLoop *loop = sums->loop;
    int after = loop->exit->target;
    LirList copies = {0};
    move_tree(sums, tree, &copies);

    LirValue whole = lir_replace_param(fn, after, chain->exit_position, (LirInst){LIR_SAME, chain->type, LIR_ARGS(0)});
    LirValue inside = chain->param;
    LirValue outside = fn->blocks.at[after].params.at[chain->exit_position];
    for (int i = 0; i < chain->count; i++) {
        LirLink link = chain->links[i];
        if (!is_put_off[i]) {
            lir_relink(fn, link, inside);
            inside = link.value;
            continue;
        }
        LirValue term = term_of(tree, link);
        link.value = copy_after_loop(sums, link.value, &copies);
        if (term) lir_inst(fn, link.value)->args[!link.position] = node_of_term(tree, term)->after;
        lir_relink(fn, link, outside);
        outside = link.value;
    }
    lir_inst(fn, whole)->args[0] = outside;
    array_push(fn->arena, &copies, whole);
    lir_prepend(fn, after, copies);

    loop->back->args.at[chain->position] = inside;
    loop->exit->args.at[chain->exit_position] = inside == chain->param ? loop->entry->args.at[chain->position] : inside;
}

static void put_off_links(LoopSums *sums, const LirChain *chain) {
    GatherTree tree = empty_tree(sums, chain);
    bool is_put_off[MAX_LINKS];
    bool keeps_chain = false;
    for (int i = 0; i < chain->count; i++) {
        LirValue term = term_of(&tree, chain->links[i]);
        is_put_off[i] = term && is_worth_putting_off(&tree, term);
        if (is_put_off[i] && !add_term(&tree, term)) return;
        keeps_chain |= !is_put_off[i] && !chain->links[i].makes_quiet;
    }
    if (!tree.node_count || !has_room_for_parts(sums, &tree, keeps_chain)) return;
    for (int i = 0; i < chain->count && !keeps_chain; i++) is_put_off[i] = true;
    sums->builder.loc = lir_inst(tree.fn, chain->links[0].value)->loc;
    move_links(sums, chain, &tree, is_put_off);
}

static void carry_sums_of_loop(LirFunction *fn, const LirLoop *loop, LirLazyUses *uses) {
    LoopSums sums = {{fn, loop->latch}, loop};
    LirChain chain;
    for (int i = 0; i < loop->back->args.count; i++)
        if (lir_find_chain(fn, uses, loop, i, &chain)) array_push(fn->arena, &sums.chains, chain);
    if (sums.chains.count > MAX_CARRIED_PARTS) return;
    find_shared_parts(&sums);
    for (int i = 0; i < sums.chains.count; i++) put_off_links(&sums, &sums.chains.at[i]);
}

void lir_carry_sums(LirFunction *fn) {
    LirLazyUses uses = {0};
    LirLoop loop;
    for (int b = 0; b < fn->blocks.count && fn->target->has_integer_vectors; b++)
        if (lir_find_loop(fn, b, &loop) && lir_has_plain_exit(fn, &loop)) carry_sums_of_loop(fn, &loop, &uses);
}
