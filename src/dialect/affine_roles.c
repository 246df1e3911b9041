#include "dialect/affine_roles.h"

#include "dialect/rules.h"

// Nothing later relies on roles, so a value that is computed by more ops than this passes unexamined.
enum { ROLE_BUDGET = 64 };

static Role role_of(const Value *value, int *budget);

static bool is_top_level(const Value *value) { return op_has(value_block(value)->region->op, AFFINE_SCOPE); }

static bool is_counter(const Value *argument) {
    int loop = value_block(argument)->region->op->kind;
    return loop == AFFINE_PARALLEL || (loop == AFFINE_FOR && argument->index == 0);
}

static Role role_of_size(const Op *dim_op) {
    const Value *memref = op_operand(dim_op, 0);
    return is_top_level(memref) || memref->op ? SYMBOL_VALUE : NOT_AFFINE;
}

static Role role_of(const Value *value, int *budget) {
    if (value->type->kind != TYPE_INDEX) return NOT_AFFINE;
    const Op *op = value->op;
    if (is_top_level(value) || (op && !op->kind) || --*budget < 0) return SYMBOL_VALUE;
    if (!op) return is_counter(value) ? DIMENSION : NOT_AFFINE;
    if (!op_has(op, PURE)) return NOT_AFFINE;
    if (op->kind == MEMREF_DIM && op->operand_count) return role_of_size(op);
    Role least = SYMBOL_VALUE;
    for (int i = 0; i < op->operand_count; i++) least = (Role)min64(least, role_of(op_operand(op, i), budget));
    bool is_affine = op->kind == AFFINE_APPLY || op->kind == AFFINE_LINEARIZE || op->kind == AFFINE_DELINEARIZE;
    return least == DIMENSION && !is_affine ? NOT_AFFINE : least;
}

Role operand_role(const Use *use) { return role_of(use->value, &(int){ROLE_BUDGET}); }

bool check_input_count(Context *ctx, const Op *op, const AffineMap *map, Uses inputs) {
    return check_count(ctx, op, "operands for its map", inputs.count, map->dim_count + map->symbol_count);
}

bool check_inputs(Context *ctx, const Op *op, const AffineMap *map, Uses inputs) {
    if (!check_input_count(ctx, op, map, inputs)) return false;
    for (int i = 0; i < inputs.count; i++) {
        bool is_dim = i < map->dim_count;
        if (operand_role(&inputs.at[i]) >= (is_dim ? DIMENSION : SYMBOL_VALUE) || is_in_unknown_op(op)) continue;
        return op_error(ctx, op, "expects %s %d to be %s", is_dim ? "dimension" : "symbol",
                        is_dim ? i : i - map->dim_count,
                        is_dim ? "an induction variable of affine.for, a symbol, or an affine.apply of those"
                               : "a value that is the same throughout the function");
    }
    return true;
}
