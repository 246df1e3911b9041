// Whether the threads of a block come to an op together. They do if nothing that differs among them decides the way:
//
//   scf.for %i = %block_id to %count step %grid_dim { A }         all come to A together
//   scf.if %thread_is_inside { B }                                some may pass B by
//
// "No" is always a safe answer.
#include "dialect/function.h"
#include "lower/gpu/gpu.h"

// Only a bound on compile time: a value is followed back through this many ops.
enum { MAX_DEPTH = 6 };

static bool is_same_in_all(const Value *value, int depth);

static bool are_same_in_all(Uses uses, int depth) {
    for (int i = 0; i < uses.count; i++)
        if (!is_same_in_all(uses.at[i].value, depth)) return false;
    return true;
}

static bool is_loop(const Op *op) { return op->kind == SCF_FOR || op->kind == AFFINE_FOR; }
static bool is_if(const Op *op) { return op->kind == SCF_IF || op->kind == AFFINE_IF; }

// The operands of a loop or a conditional that decide its way. A loop's initial values follow them.
static Uses deciding_operands(const Op *op) {
    Uses operands = op_all_operands(op);
    if (is_loop(op)) operands.count -= op_group(op, "inits").count;
    return operands;
}

static bool is_entry_of_kernel(const Block *block) {
    const Op *owner = block->region->op;
    return is_function(owner) && function_is_kernel(owner) && block == op_body(owner, 0);
}

static bool is_argument_same_in_all(const Value *argument, int depth) {
    const Block *block = value_block(argument);
    const Op *owner = block->region->op;
    if (is_entry_of_kernel(block)) return argument->index < function_signature(owner)->inputs.count;
    bool is_counter = is_loop(owner) && argument->index == 0;
    return is_counter && are_same_in_all(deciding_operands(owner), depth);
}

static bool tells_threads_apart(const Op *op) {
    switch (op->kind) {
    case GPU_THREAD_ID:
    case GPU_GLOBAL_ID:
    case GPU_LANE_ID:
    case GPU_SUBGROUP_ID:
    case NVVM_TID_X:
    case NVVM_TID_Y:
    case NVVM_TID_Z:
    case NVVM_LANEID: return true;
    default: return op_has(op, CONVERGENT);
    }
}

static bool is_same_in_all(const Value *value, int depth) {
    const Op *op = value->op;
    if (depth == MAX_DEPTH) return false;
    if (!op) return is_argument_same_in_all(value, depth + 1);
    if (!op_has(op, PURE) || op->region_count || tells_threads_apart(op)) return false;
    return are_same_in_all(op_all_operands(op), depth + 1);
}

bool is_reached_together(const Op *op) {
    if (op_attr(op, "uniform") && op_has(op, CONVERGENT)) return true;
    while (!is_entry_of_kernel(op->block)) {
        op = op_parent(op);
        if (!is_loop(op) && !is_if(op)) return false;
        if (!are_same_in_all(deciding_operands(op), 0)) return false;
    }
    return true;
}

bool is_reached_once(const Op *op) {
    while (is_if(op_parent(op))) op = op_parent(op);
    return is_entry_of_kernel(op->block);
}
