// Finds that nothing sees the lanes of a row apart, only their sum.
//
//   %sums = scf.for ... iter_args(%acc = %zero) {
//     %next = arith.addi %acc, %products              Each product may go to any lane, so four may go to one.
//     scf.yield %next
//   }
//   vector.reduction <add>, %sums
#include "lower/products/product.h"

// These only bound the time.
enum { MAX_VALUES = 32, MAX_USES = 96 };

typedef struct {
    const Value *seen[MAX_VALUES];
    int seen_count, use_count;
} SumSearch;

static bool is_summed(SumSearch *search, const Value *value);

static bool is_summed_when_carried(SumSearch *search, const Op *loop, int position) {
    return is_summed(search, op_body(loop, 0)->arguments.at[1 + position]) &&
           is_summed(search, op_result(loop, position));
}

static bool sums_rows(const Op *reduction, int operand) {
    if (operand || enclosing_mask(reduction) || op_int(reduction, "kind") != COMBINE_ADD) return false;
    if (reduction->kind == VECTOR_REDUCTION) return true;
    Ints reduced = op_ints(reduction, "reduction_dims");
    for (int i = 0; i < reduced.count; i++)
        if (reduced.at[i] == op_operand(reduction, 0)->type->rank - 1) return true;
    return false;
}

static bool is_summed_by(SumSearch *search, const Use *use) {
    const Op *op = use->user;
    int operand = (int)(use - op->operands);
    switch (op->kind) {
    case ARITH_ADDI: return is_summed(search, op_result(op, 0));
    case VECTOR_REDUCTION:
    case VECTOR_MULTI_REDUCTION: return sums_rows(op, operand);
    case SCF_FOR:
    case AFFINE_FOR: return is_summed_when_carried(search, op, (int)(use - op_group(op, "inits").at));
    case SCF_YIELD:
    case AFFINE_YIELD: {
        const Op *parent = op_parent(op);
        if (parent->kind == SCF_IF) return is_summed(search, op_result(parent, operand));
        return (parent->kind == SCF_FOR || parent->kind == AFFINE_FOR) &&
               is_summed_when_carried(search, parent, operand);
    }
    default: return false;
    }
}

static bool is_summed(SumSearch *search, const Value *value) {
    for (int i = 0; i < search->seen_count; i++)
        if (search->seen[i] == value) return true;
    if (search->seen_count == MAX_VALUES) return false;
    search->seen[search->seen_count++] = value;
    for_each_use (use, value)
        if (++search->use_count > MAX_USES || !is_summed_by(search, use)) return false;
    return true;
}

bool is_only_summed(const Value *value) { return is_summed(&(SumSearch){0}, value); }
