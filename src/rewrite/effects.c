// An op's effects are its row's, but for volatile loads and accesses of tensors.
#include "rewrite/effects.h"

#include "dialect/kinds.h"

unsigned op_own_effects(const Op *op) {
    switch (op->kind) {
    case LLVM_LOAD: return op_attr(op, "volatile_") || op_int(op, "ordering") ? ALL_EFFECTS : READS;
    case VECTOR_TRANSFER_READ:
    case VECTOR_TRANSFER_WRITE:
    case VECTOR_GATHER:
    case VECTOR_SCATTER:
        if (op_value(op, "base")->type->kind == TYPE_TENSOR) return 0;
        break;
    default: break;
    }
    return op_has(op, PURE | ALL_EFFECTS | RECURSIVE_EFFECTS) ? op->traits & ALL_EFFECTS : ALL_EFFECTS;
}

bool op_is_unused(const Op *op) {
    for (int i = 0; i < op->result_count; i++)
        if (op->results[i].uses) return false;
    return !op_has(op, TERMINATOR | SYMBOL);
}

static bool is_used_early(Op *op, const Value *result) {
    for_each_use (use, result) {
        Op *user = use->user;
        while (user && user->block != op->block) user = op_parent(user);
        if (user && !op_is_before(op, user)) return true;
    }
    return false;
}

bool region_has_forward_use(const Region *region) {
    if (region->op->kind != UNREGISTERED_OP && !op_has(region->op, GRAPH_REGION)) return false;
    for_each_block (block, region)
        for_each_op (op, block)
            for (int i = 0; i < op->result_count; i++)
                if (is_used_early(op, op_result(op, i))) return true;
    return false;
}
