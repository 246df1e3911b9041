// One walk down the dominator tree, with a table of the ops in scope. A read repeats another only if both stand in one
// block with no write between them: an op's `number` names that stretch of its block, and is 0 if it reads nothing.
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

// Two ops under comparison, and which value of the first's regions stands for which of the second's.
typedef struct {
    Arena *arena;
    const Op *op;
    Table twins;
} Comparison;

static bool are_twins(const Comparison *comparison, const Value *a, const Value *b) {
    return a == b || map_get(&comparison->twins, a) == b;
}

static bool same_operands(const Comparison *comparison, const Op *a, const Op *b) {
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

static bool same_op(Comparison *comparison, const Op *a, const Op *b);

static bool same_region(Comparison *comparison, const Region *left, const Region *right) {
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

static bool same_op(Comparison *comparison, const Op *a, const Op *b) {
    if (a->info != b->info || a->result_count != b->result_count || a->region_count != b->region_count) return false;
    if (!same_attrs(a, b) || !same_operands(comparison, a, b)) return false;
    for (int i = 0; i < a->result_count; i++)
        if (op_result(a, i)->type != op_result(b, i)->type) return false;
    for (int i = 0; i < a->region_count; i++)
        if (!same_region(comparison, &op_regions(a)[i], &op_regions(b)[i])) return false;
    return true;
}

static bool repeats(const void *item, const void *key) {
    Comparison comparison = *(const Comparison *)key;
    const Op *earlier = item;
    return earlier->number == comparison.op->number && same_op(&comparison, earlier, comparison.op);
}

static bool is_inside(const Value *value, const Op *root) {
    const Op *owner = value_block(value)->region->op;
    while (owner && owner != root) owner = op_parent(owner);
    return owner != NULL;
}

// Values from inside `root` differ between equal ops, so they are left out. A sum lets operands commute.
static uint64_t hash_op(const Op *op, const Op *root) {
    uint64_t hash = hash_pointer((uintptr_t)op->discardable, op->info), operands = 0;
    for (int i = 0; i < op->info->slots[SLOT_ATTR].count; i++) hash = hash_pointer(hash, attr_in_slot(op, i));
    for (int i = 0; i < op->operand_count; i++)
        if (op == root || !is_inside(op_operand(op, i), root)) operands += hash_pointer(0, op_operand(op, i));
    hash = hash_word(hash, operands);
    if (op->result_count) hash = hash_pointer(hash, op_result(op, 0)->type);
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i])
            for_each_op (nested, block) hash = hash_word(hash, hash_op(nested, root));
    return hash;
}

static void share(Cse *cse, Op *op) {
    Arena *arena = &cse->ctx->scratch;
    uint64_t hash = hash_word(hash_op(op, op), (uint64_t)op->number);
    Op *earlier = table_find(&cse->known, hash, repeats, &(Comparison){arena, op});
    if (!earlier) {
        table_add(arena, &cse->known, hash, op);
        array_push(arena, &cse->added, (TableEntry){hash, op});
        return;
    }
    for (int i = 0; i < op->result_count; i++) value_replace_uses(op_result(op, i), op_result(earlier, i));
    op_erase(op);
    log_count(cse->ctx, cse->log, "cse");
}

static void forget_since(Cse *cse, int count) {
    while (cse->added.count > count) {
        TableEntry entry = array_pop(&cse->added);
        table_remove(&cse->known, entry.hash, entry.item);
    }
}

static void simplify_regions(Cse *cse, Op *op);

static void simplify_block(Cse *cse, Block *block, bool only_scopes) {
    int stretch = ++cse->stretch_count;
    for (Op *op = block->first, *next; op; op = next) {
        next = op->next;
        if (op->region_count && (!only_scopes || op_has(op, ISOLATED))) simplify_regions(cse, op);
        if (only_scopes || op_has(op, TERMINATOR)) continue;
        if (op_is_dead(op)) {
            op_erase(op);
            log_count(cse->ctx, cse->log, "erase-unused");
            continue;
        }
        unsigned effects = op_effects(op);
        if (effects & WRITES && op->kind != MEMREF_DEALLOC) stretch = ++cse->stretch_count;
        op->number = effects ? stretch : 0;
        if (!effects || (effects == READS && !op->region_count)) share(cse, op);
    }
}

static void simplify_region(Cse *cse, Region *region) {
    bool only_scopes = region_has_forward_use(region);
    int known_outside = cse->added.count;
    if (region->first != region->last) {
        Dominance dominance = dominance_of(&cse->ctx->scratch, region);
        int *known_after = NEW_ARRAY(&cse->ctx->scratch, int, dominance.count);
        for (int i = 0; i < dominance.count; i++) {
            Block *block = dominance.tree_order[i];
            if (i) forget_since(cse, known_after[dominance.nodes[block->number].parent]);
            simplify_block(cse, block, only_scopes);
            known_after[block->number] = cse->added.count;
        }
    } else if (region->first) {
        simplify_block(cse, region->first, only_scopes);
    }
    forget_since(cse, known_outside);
}

static void simplify_regions(Cse *cse, Op *op) {
    // A masked op is not its unmasked twin, though MLIR 22 takes it for that.
    if (op->kind == VECTOR_MASK) return;
    if (op->kind == UNREGISTERED_OP || op_has(op, ISOLATED)) {
        eliminate_common_subexpressions(cse->ctx, op, cse->log);
        return;
    }
    for (int i = 0; i < op->region_count; i++) simplify_region(cse, &op_regions(op)[i]);
}

void eliminate_common_subexpressions(Context *ctx, Op *root, RewriteLog *log) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Cse cse = {ctx, log};
    for (int i = 0; i < root->region_count; i++) simplify_region(&cse, &op_regions(root)[i]);
    arena_release(&ctx->scratch, mark);
}
