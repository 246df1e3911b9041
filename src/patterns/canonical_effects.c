// Canonical forms of control flow and of memory accesses: what a constant decides is decided now.
#include "patterns/patterns.h"
#include "rewrite/build.h"

// Structured control flow

// Runs `block` once in the place of `op`: what it yields becomes the op's results.
static bool replace_with_block(Rewriter *rw, Op *op, Block *block) {
    if (!block) return erase_op(rw, op);
    while (block->first != block->last) insert_op(rw, block->first);
    for (int i = 0; i < op->result_count; i++) replace_value(rw, op_result(op, i), op_operand(block->last, i));
    return erase_op(rw, op);
}

static bool constant_if(Rewriter *rw, Op *op) {
    uint64_t truth;
    return value_is_splat(op_operand(op, 0), &truth) && replace_with_block(rw, op, op_body(op, !truth));
}

// The region or successor that a constant flag picks: 0 is the default, and the cases follow.
static int chosen_case(uint64_t flag, const Attr *cases) {
    int64_t count = !cases ? 0 : cases->kind == ATTR_DENSE ? cases->type->lanes : cases->ints.count;
    for (int i = 0; i < count; i++)
        if (flag == (cases->kind == ATTR_DENSE ? attr_lane(cases, i) : (uint64_t)cases->ints.at[i])) return i + 1;
    return 0;
}

static bool constant_index_switch(Rewriter *rw, Op *op) {
    uint64_t flag;
    if (!value_is_splat(op_operand(op, 0), &flag)) return false;
    return replace_with_block(rw, op, op_body(op, chosen_case(flag, op_attr(op, "cases"))));
}

static bool inline_region(Rewriter *rw, Op *op) {
    Block *block = op_body(op, 0);
    return !block->next && block->last->kind == SCF_YIELD && !op_attr(op, "no_inline") &&
           replace_with_block(rw, op, block);
}

static bool is_outside(const Value *value, const Block *block) { return !value->op || value->op->block != block; }

// A result that both branches only pass on is a select.
static bool if_to_select(Rewriter *rw, Op *op) {
    bool changed = false;
    for (int i = 0; i < op->result_count; i++) {
        Value *result = op_result(op, i);
        Value *taken = op_operand(op_body(op, 0)->last, i), *other = op_operand(op_body(op, 1)->last, i);
        if (!result->uses || !is_outside(taken, op_body(op, 0)) || !is_outside(other, op_body(op, 1))) continue;
        replace_value(rw, result, build(rw, ARITH_SELECT, result->type, VALUES(op_operand(op, 0), taken, other)));
        changed = true;
    }
    return changed && op_changed(rw, op);
}

enum { FOR_BOUND_COUNT = 3 };

// The trips of a loop if they are known to be 0 or 1; otherwise 2.
static int few_trips(const Op *loop) {
    Value *lower = op_value(loop, "lower"), *upper = op_value(loop, "upper");
    uint64_t from, to, step;
    if (lower == upper) return 0;
    if (!value_is_splat(lower, &from) || !value_is_splat(upper, &to)) return 2;
    // Flipping the sign bit puts signed numbers in unsigned order.
    uint64_t sign = op_attr(loop, "unsignedCmp") ? 0 : 1ULL << (lower->type->width - 1);
    from ^= sign, to ^= sign;
    if (to <= from) return 0;
    return value_is_splat(op_value(loop, "step"), &step) && !(step & sign) && step >= to - from ? 1 : 2;
}

static bool short_loop(Rewriter *rw, Op *op) {
    int trips = few_trips(op);
    if (trips > 1) return false;
    Block *body = op_body(op, 0);
    replace_value(rw, body->arguments.at[0], op_value(op, "lower"));
    for (int i = 0; i < op->result_count; i++)
        replace_value(rw, trips ? body->arguments.at[1 + i] : op_result(op, i), op_operand(op, FOR_BOUND_COUNT + i));
    return replace_with_block(rw, op, trips ? body : NULL);
}

// Removes the operands from `first` on that belong to results which are not kept.
static void keep_operands(Op *op, int first, const bool *kept) {
    int count = first;
    for (int i = first; i < op->operand_count; i++)
        if (kept[i - first]) use_set(&op->operands[count++], op_operand(op, i));
    while (op->operand_count > count) op_erase_operand(op, op->operand_count - 1);
}

// Which of a loop's carried values this is; -1 if it is none of them.
static int carried_index(const Block *body, const Value *value) {
    return !value->op && value_block(value) == body ? value->index - 1 : -1;
}

static bool is_only_yielded(const Block *body, const Value *value) {
    for_each_use (use, value)
        if (use->user != body->last) return false;
    return true;
}

// A carried value is needed if the body reads it, or yields it as one that is needed.
static void keep_needed_carried_values(const Block *body, bool *kept) {
    int count = body->last->operand_count;
    for (int i = 0; i < count; i++) kept[i] |= !is_only_yielded(body, body->arguments.at[1 + i]);
    for (int i = 0; i < count; i++) {
        if (!kept[i]) continue;
        int source = carried_index(body, op_operand(body->last, i));
        for (; source >= 0 && !kept[source]; source = carried_index(body, op_operand(body->last, source)))
            kept[source] = true;
    }
}

// Drops the results of a branch or a loop that nothing reads. A loop's are also read by its next trip.
static bool drop_unused_results(Rewriter *rw, Op *op) {
    Block *loop = op->kind == SCF_FOR ? op_body(op, 0) : NULL;
    bool *kept = NEW_ARRAY(&rw->ctx->scratch, bool, op->result_count);
    for (int i = 0; i < op->result_count; i++) kept[i] = op_result(op, i)->uses != NULL;
    if (loop) keep_needed_carried_values(loop, kept);

    int count = 0;
    for (int i = 0; i < op->result_count; i++) {
        if (!kept[i]) continue;
        Value *carried = loop ? loop->arguments.at[1 + i] : NULL;
        if (loop) (loop->arguments.at[1 + count] = carried)->index = 1 + count;
        op_result(op, count)->type = op_result(op, i)->type;
        value_replace_uses(op_result(op, i), op_result(op, count++));
    }
    if (count == op->result_count) return false;
    op->result_count = count;
    for (int i = 0; i < op->region_count; i++) keep_operands(op_body(op, i)->last, 0, kept);
    if (loop) {
        keep_operands(op, FOR_BOUND_COUNT, kept);
        loop->arguments.count = 1 + count;
    }
    return op_changed(rw, op);
}

// A carried value that no trip changes is its initial value. Those that it is yielded as may then follow.
static bool invariant_carried_value(Rewriter *rw, Op *op) {
    Block *body = op_body(op, 0);
    Op *yield = body->last;
    Array(int) candidates = {0};
    for (int i = op->result_count; i--;) array_push(&rw->ctx->scratch, &candidates, i);

    bool changed = false;
    while (candidates.count) {
        int i = array_pop(&candidates);
        Value *initial = op_operand(op, FOR_BOUND_COUNT + i), *carried = body->arguments.at[1 + i];
        bool is_invariant = op_operand(yield, i) == carried || op_operand(yield, i) == initial;
        if (!is_invariant || (!carried->uses && !op_result(op, i)->uses)) continue;
        for_each_use (use, carried)
            if (use->user == yield) array_push(&rw->ctx->scratch, &candidates, (int)(use - yield->operands));
        replace_value(rw, carried, initial);
        replace_value(rw, op_result(op, i), initial);
        changed = true;
    }
    return changed && op_changed(rw, op);
}

// Branches. The driver erases the blocks that they no longer reach, and merges what is left.

static bool constant_branch(Rewriter *rw, Op *op) {
    uint64_t flag;
    if (!value_is_splat(op_operand(op, 0), &flag)) return false;
    int successor = op->kind == CF_SWITCH ? chosen_case(flag, op_attr(op, "case_values")) : !flag;
    Uses uses = op_successor_operands(op, successor);
    Value **operands = NEW_ARRAY(&rw->ctx->scratch, Value *, uses.count);
    for (int i = 0; i < uses.count; i++) operands[i] = uses.at[i].value;
    build_op(rw, (OpSpec){CF_BR, .operands = {operands, uses.count}, .successors = {&op_successors(op)[successor], 1}});
    return erase_op(rw, op);
}

static bool true_assertion(Rewriter *rw, Op *op) {
    return value_is_splat_of(op_operand(op, 0), -1) && erase_op(rw, op);
}

// Memory

// A buffer that is only stored to and freed.
static bool unread_buffer(Rewriter *rw, Op *op) {
    Value *buffer = op_result(op, 0);
    for_each_use (use, buffer)
        if (use->user->kind != MEMREF_DEALLOC && (use->user->kind != MEMREF_STORE || use == use->user->operands))
            return false;
    while (buffer->uses) erase_op(rw, buffer->uses->user);
    return erase_op(rw, op);
}

static bool empty_access(Rewriter *rw, Op *op) {
    if (!mask_is_empty(op_value(op, "mask")) || op_value(op, "base")->type->kind != TYPE_MEMREF) return false;
    return op->result_count ? replace_op(rw, op, op_value(op, "pass_thru")) : erase_op(rw, op);
}

// The mask is a transfer's last operand.
static bool full_transfer(Rewriter *rw, Op *op) {
    Value *mask = op_value(op, "mask");
    if (!mask || !mask_is_full(mask)) return false;
    const int64_t *sizes = op_ints(op, "operandSegmentSizes").at;
    op_set_attr(rw->ctx, op, "operandSegmentSizes", i32_array_attr(rw->ctx, INTS(sizes[0], sizes[1], sizes[2], 0)));
    op_erase_operand(op, op->operand_count - 1);
    return op_changed(rw, op);
}

static bool full_mask_region(Rewriter *rw, Op *op) {
    bool has_effect = masked_op(op) || op->operand_count > 1;
    return (!has_effect || mask_is_full(op_operand(op, 0))) && replace_with_block(rw, op, op_body(op, 0));
}

const Pattern canonical_effect_patterns[] = {
    {"constant-if", SCF_IF, constant_if},
    {"if-to-select", SCF_IF, if_to_select},
    {"drop-unused-results", SCF_IF, drop_unused_results},
    {"constant-index-switch", SCF_INDEX_SWITCH, constant_index_switch},
    {"drop-unused-results", SCF_INDEX_SWITCH, drop_unused_results},
    {"inline-region", SCF_EXECUTE_REGION, inline_region},
    {"short-loop", SCF_FOR, short_loop},
    {"invariant-carried-value", SCF_FOR, invariant_carried_value},
    {"drop-unused-results", SCF_FOR, drop_unused_results},
    {"constant-branch", CF_COND_BR, constant_branch},
    {"constant-branch", CF_SWITCH, constant_branch},
    {"true-assertion", CF_ASSERT, true_assertion},
    {"unread-buffer", MEMREF_ALLOC, unread_buffer},
    {"unread-buffer", MEMREF_ALLOCA, unread_buffer},
    {"empty-access", VECTOR_MASKEDLOAD, empty_access},
    {"empty-access", VECTOR_MASKEDSTORE, empty_access},
    {"empty-access", VECTOR_GATHER, empty_access},
    {"empty-access", VECTOR_SCATTER, empty_access},
    {"empty-access", VECTOR_EXPANDLOAD, empty_access},
    {"empty-access", VECTOR_COMPRESSSTORE, empty_access},
    {"full-transfer", VECTOR_TRANSFER_READ, full_transfer},
    {"full-transfer", VECTOR_TRANSFER_WRITE, full_transfer},
    {"full-mask-region", VECTOR_MASK, full_mask_region},
    {0},
};
