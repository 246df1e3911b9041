// Editing and walking the op graph. A new use goes to the head of its value's list, as in MLIR: the order of
// rewrites follows from it.
#include <limits.h>

#include "ir/op.h"

Block *region_add_block(Context *ctx, Region *region) {
    Block *block = NEW(&ctx->arena, Block);
    block->region = region;
    *(region->last ? &region->last->next : &region->first) = block;
    return region->last = block;
}

// Most values are results, which have no need of these words.
typedef struct {
    Value value;
    Block *block;
    Loc loc;
} GraphArgument;

Value *block_add_argument(Context *ctx, Block *block, const Type *type) {
    GraphArgument *argument = NEW(&ctx->arena, GraphArgument);
    *argument = (GraphArgument){{.type = type, .index = block->arguments.count}, block, NO_LOC};
    array_push(&ctx->arena, &block->arguments, &argument->value);
    return &argument->value;
}

Block *value_block(const Value *value) { return value->op ? value->op->block : ((const GraphArgument *)value)->block; }

Loc argument_loc(const Value *argument) {
    Loc loc = ((const GraphArgument *)argument)->loc;
    return loc == NO_LOC ? value_block(argument)->region->op->loc : loc;
}

void set_argument_loc(Value *argument, Loc loc) { ((GraphArgument *)argument)->loc = loc; }

enum { UNORDERED = 0 };

// Most ops are appended, and so never need renumbering.
static int order_at_end(const Block *block) {
    enum { GAP = 1 << 10 };
    if (!block->last) return GAP;
    return block->last->order == UNORDERED || block->last->order >= INT_MAX - GAP ? UNORDERED
                                                                                  : block->last->order + GAP;
}

void block_insert(Block *block, Op *before, Op *op) {
    op->block = block;
    op->order = before ? UNORDERED : order_at_end(block);
    op->next = before;
    op->previous = before ? before->previous : block->last;
    *(op->previous ? &op->previous->next : &block->first) = op;
    *(before ? &before->previous : &block->last) = op;
}

void op_unlink(Op *op) {
    if (!op->block) return;
    *(op->previous ? &op->previous->next : &op->block->first) = op->next;
    *(op->next ? &op->next->previous : &op->block->last) = op->previous;
    op->block = NULL;
    op->previous = op->next = NULL;
}

static void drop_operands(void *user, Op *op) {
    (void)user;
    for (int i = 0; i < op->operand_count; i++) use_set(&op->operands[i], NULL);
}

void op_erase(Op *op) {
    op_walk(op, drop_operands, NULL);
    op_unlink(op);
}

void use_set(Use *use, Value *value) {
    if (use->value) {
        *use->link = use->next;
        if (use->next) use->next->link = use->link;
    }
    use->value = value;
    if (!value) return;
    use->next = value->uses;
    use->link = &value->uses;
    if (use->next) use->next->link = &use->next;
    value->uses = use;
}

void op_erase_operand(Op *op, int index) {
    for (; index + 1 < op->operand_count; index++) use_set(&op->operands[index], op_operand(op, index + 1));
    use_set(&op->operands[--op->operand_count], NULL);
}

void value_replace_uses(Value *old, Value *replacement) {
    while (old != replacement && old->uses) use_set(old->uses, replacement);
}

// Spreads numbers evenly over a window around `op`. The window doubles until it has room, and a wider one must have
// more to spare, so that insertions at one place seldom renumber many ops.
static void renew_order(Op *op) {
    Op *first = op, *last = op;
    for (int64_t count = 1, reach = 0, least_gap = 1;; reach = count / 2 + 1, least_gap += 4) {
        for (int64_t i = 0; first->previous && (i < reach || first->previous->order == UNORDERED); i++, count++)
            first = first->previous;
        for (int64_t i = 0; last->next && (i < reach || last->next->order == UNORDERED); i++, count++)
            last = last->next;
        int64_t order = first->previous ? first->previous->order : 0;
        int64_t gap = ((last->next ? last->next->order : INT_MAX) - order) / (count + 1);
        if (gap < least_gap && (first->previous || last->next)) continue;
        for (Op *each = first; each != last->next; each = each->next) each->order = (int)(order += gap);
        return;
    }
}

bool op_is_before(Op *a, Op *b) {
    if (a->order == UNORDERED) renew_order(a);
    if (b->order == UNORDERED) renew_order(b);
    return a->order < b->order;
}

void op_walk(Op *op, void (*visit)(void *user, Op *op), void *user) {
    op_prefetch_later(op);
    visit(user, op);
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i])
            for_each_op (nested, block) op_walk(nested, visit, user);
}
