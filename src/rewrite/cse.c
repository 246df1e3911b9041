// One walk down the dominator tree, with a table of the ops in scope. A read repeats another only if both stand in one
// block with no write between them: an op's `number` names that stretch of its block, and is 0 if it reads nothing.
//
// Two equal ops with regions hold different values, so those cannot be hashed by address. A value's `number` is
// therefore a hash of how it is computed, and the walk hashes each op once, on its way out.
#include "rewrite/cse.h"

#include "dialect/kinds.h"
#include "ir/dominance.h"
#include "ir/op_info.h"
#include "rewrite/effects.h"

typedef struct {
    Context *ctx;
    RewriteLog *log;
    Table known;
    Array(TableEntry) added; // the entries of `known`, oldest first
    int stretch_count;
} Cse;

// What an op needs to know of the ops inside it.
typedef struct {
    uint64_t hash;
    unsigned effects;
    bool has_branches; // regions of several blocks are not compared
} RegionContents;

// What the walk does with the ops of a region.
typedef enum {
    SIMPLIFY,
    ONLY_HASH,   // a masked op is not its unmasked twin, though MLIR 22 takes it for that
    ONLY_SCOPES, // a value may depend on itself here, so only isolated ops are entered
} Mode;

// Two ops under comparison, and which value of the first's regions stands for which of the second's.
typedef struct {
    Arena *arena;
    const Op *op;
    Table twins;
} OpComparison;

static bool are_twins(const OpComparison *comparison, const Value *a, const Value *b) {
    return a == b || map_get(&comparison->twins, a) == b;
}

static bool same_operands(const OpComparison *comparison, const Op *a, const Op *b) {
    if (a->operand_count != b->operand_count) return false;
    if (op_has(a, COMMUTATIVE) && a->operand_count == 2 && are_twins(comparison, op_operand(a, 0), op_operand(b, 1)) &&
        are_twins(comparison, op_operand(a, 1), op_operand(b, 0)))
        return true;
    for (int i = 0; i < a->operand_count; i++)
        if (!are_twins(comparison, op_operand(a, i), op_operand(b, i))) return false;
    return true;
}

static const Attr *attr_in_slot(const Op *op, int index) {
    return slot_attrs(op)[index] ? slot_attrs(op)[index] : op->info->slots[SLOT_ATTR].at[index].default_attr;
}

static bool same_attrs(const Op *a, const Op *b) {
    for (int i = 0; i < a->info->slots[SLOT_ATTR].count; i++)
        if (attr_in_slot(a, i) != attr_in_slot(b, i)) return false;
    return a->discardable == b->discardable;
}

static bool same_op(OpComparison *comparison, const Op *a, const Op *b);

static bool same_region(OpComparison *comparison, const Region *left, const Region *right) {
    const Block *a = left->first, *b = right->first;
    if (!a || !b) return a == b;
    if (a->next || b->next || a->arguments.count != b->arguments.count) return false;
    for (int i = 0; i < a->arguments.count; i++) {
        if (a->arguments.at[i]->type != b->arguments.at[i]->type) return false;
        map_put(comparison->arena, &comparison->twins, a->arguments.at[i], b->arguments.at[i]);
    }
    const Op *x = a->first, *y = b->first;
    for (; x && y && same_op(comparison, x, y); x = x->next, y = y->next)
        for (int i = 0; i < x->result_count; i++)
            map_put(comparison->arena, &comparison->twins, op_result(x, i), op_result(y, i));
    return !x && !y;
}

static bool same_op(OpComparison *comparison, const Op *a, const Op *b) {
    if (a->info != b->info || a->result_count != b->result_count || a->region_count != b->region_count) return false;
    if (!same_attrs(a, b) || !same_operands(comparison, a, b)) return false;
    for (int i = 0; i < a->result_count; i++)
        if (op_result(a, i)->type != op_result(b, i)->type) return false;
    for (int i = 0; i < a->region_count; i++)
        if (!same_region(comparison, &op_regions(a)[i], &op_regions(b)[i])) return false;
    return true;
}

static bool repeats(const void *item, const void *key) {
    OpComparison comparison = *(const OpComparison *)key;
    const Op *earlier = item;
    return earlier->number == comparison.op->number && same_op(&comparison, earlier, comparison.op);
}

static uint64_t hash_identity(const Value *value) { return hash_pointer(0, value); }
static uint64_t hash_computation(const Value *value) { return hash_word(0, (uint32_t)value->number); }

// All of an op but its regions.
static inline uint64_t hash_header(const Op *op, uint64_t (*hash_operand)(const Value *)) {
    uint64_t hash = hash_pointer((uintptr_t)op->discardable, op->info);
    for (int i = 0; i < op->info->slots[SLOT_ATTR].count; i++) hash = hash_pointer(hash, attr_in_slot(op, i));
    for (int i = 0; i < op->result_count; i++) hash = hash_pointer(hash, op_result(op, i)->type);
    if (op_has(op, COMMUTATIVE) && op->operand_count == 2)
        return hash_word(hash, hash_operand(op_operand(op, 0)) + hash_operand(op_operand(op, 1)));
    for (int i = 0; i < op->operand_count; i++) hash = hash_word(hash, hash_operand(op_operand(op, i)));
    return hash;
}

// An op with regions is shared only if it is pure. So a value can have a twin only inside such an op; any other is told
// apart by its address.
static bool may_have_twins(const Op *owner) { return op_has(owner, RECURSIVE_EFFECTS); }

static void number_value(Value *value, bool may_have_twin, uint64_t origin) {
    value->number = (int)(may_have_twin ? hash_word(origin, (uint64_t)value->index) : hash_identity(value));
}

// Gives whether the op repeats an earlier one, and is gone.
static bool share(Cse *cse, Op *op, uint64_t contents_hash) {
    Arena *arena = &cse->ctx->scratch;
    uint64_t hash = hash_word(hash_header(op, hash_identity), contents_hash + (uint64_t)op->number);
    Op *earlier = table_find(&cse->known, hash, repeats, &(OpComparison){arena, op});
    if (!earlier) {
        table_add(arena, &cse->known, hash, op);
        array_push(arena, &cse->added, (TableEntry){hash, op});
        return false;
    }
    for (int i = 0; i < op->result_count; i++) value_replace_uses(op_result(op, i), op_result(earlier, i));
    op_erase(op);
    log_count(cse->ctx, cse->log, "cse");
    return true;
}

static void forget_since(Cse *cse, int count) {
    while (cse->added.count > count) {
        TableEntry entry = array_pop(&cse->added);
        table_remove(&cse->known, entry.hash, entry.item);
    }
}

static RegionContents visit_regions(Cse *cse, Op *op, Mode mode);

// Gives whether the op is gone. `stretch` is that of its block at this point.
static bool simplify_op(Cse *cse, Op *op, RegionContents inside, unsigned effects, int *stretch) {
    if (op_has(op, TERMINATOR)) return false;
    if (op_is_unused(op) && !(effects & WRITES)) {
        op_erase(op);
        log_count(cse->ctx, cse->log, "erase-unused");
        return true;
    }
    if (effects & WRITES && op->kind != MEMREF_DEALLOC) *stretch = ++cse->stretch_count;
    op->number = effects ? *stretch : 0;
    bool is_shareable = !effects || (effects == READS && !op->region_count);
    return is_shareable && !inside.has_branches && share(cse, op, inside.hash);
}

// Adds the ops that stay to `contents`.
static void visit_block(Cse *cse, Block *block, Mode mode, RegionContents *contents) {
    bool is_hashed = may_have_twins(block->region->op);
    for (int i = 0; i < block->arguments.count; i++) number_value(block->arguments.at[i], is_hashed, contents->hash);
    int stretch = ++cse->stretch_count;
    for (Op *op = block->first, *next; op; op = next) {
        next = op->next;
        RegionContents inside = {0};
        if (op->region_count && (mode != ONLY_SCOPES || op_has(op, ISOLATED))) inside = visit_regions(cse, op, mode);
        unsigned effects = op_own_effects(op) | (op_has(op, RECURSIVE_EFFECTS) ? inside.effects : 0);
        if (mode == SIMPLIFY && simplify_op(cse, op, inside, effects, &stretch)) continue;

        uint64_t hash = is_hashed ? hash_word(hash_header(op, hash_computation), inside.hash) : 0;
        for (int i = 0; i < op->result_count; i++) number_value(op_result(op, i), is_hashed && !effects, hash);
        contents->hash = hash_word(contents->hash, hash);
        contents->effects |= effects;
        contents->has_branches |= inside.has_branches;
    }
}

// A block knows the ops of those that dominate it. One that is never reached is left as it is.
static void visit_branching_region(Cse *cse, Region *region, Mode mode, RegionContents *contents) {
    Dominance dominance = dominance_of(&cse->ctx->scratch, region);
    int *known_after = NEW_ARRAY(&cse->ctx->scratch, int, dominance.count);
    for (int i = 0; i < dominance.count; i++) {
        Block *block = dominance.tree_order[i];
        if (i) forget_since(cse, known_after[dominance.nodes[block->number].parent]);
        visit_block(cse, block, mode, contents);
        known_after[block->number] = cse->added.count;
    }
    contents->has_branches = true;
    if (!op_has(region->op, RECURSIVE_EFFECTS)) return;
    for_each_block (block, region)
        if (block->number == UNREACHED) visit_block(cse, block, ONLY_HASH, contents); // for its effects
}

static void visit_region(Cse *cse, Region *region, Mode mode, RegionContents *contents) {
    if (mode == SIMPLIFY && region_has_forward_use(region)) mode = ONLY_SCOPES;
    int known_outside = cse->added.count;
    if (region->first != region->last)
        visit_branching_region(cse, region, mode, contents);
    else if (region->first)
        visit_block(cse, region->first, mode, contents);
    forget_since(cse, known_outside);
}

static RegionContents visit_regions(Cse *cse, Op *op, Mode mode) {
    if (op->kind == UNREGISTERED_OP || op_has(op, ISOLATED)) {
        if (mode != ONLY_HASH) eliminate_common_subexpressions(cse->ctx, op, cse->log);
        return (RegionContents){0};
    }
    RegionContents contents = {hash_header(op, hash_computation)};
    for (int i = 0; i < op->region_count; i++)
        visit_region(cse, &op_regions(op)[i], op->kind == VECTOR_MASK ? ONLY_HASH : mode, &contents);
    return contents;
}

void eliminate_common_subexpressions(Context *ctx, Op *root, RewriteLog *log) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Cse cse = {ctx, log};
    for (int i = 0; i < root->region_count; i++)
        visit_region(&cse, &op_regions(root)[i], SIMPLIFY, &(RegionContents){0});
    arena_release(&ctx->scratch, mark);
}
